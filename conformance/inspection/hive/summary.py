"""The summary of a hive store, from its manifests, a listing and the stamps. No chunk is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from conformance.inspection.hive.arrays import Inside
from conformance.inspection.hive.cells import ancestor, cell_feature, centre_of, convention_of, order_for
from conformance.inspection.hive.tree import DAMAGED, DEBRIS, Tree, Zarr, moc_key, product_roots, products
from conformance.inspection.model import Document, Inspection, Picture, Span, period, stated
from conformance.inspection.periods import MOST_REGIONS, gap_facts
from conformance.progress import Progress
from conformance.text import counted
from reference.mortie import fast
from reference.mortie.hive.documents import object_at
from reference.mortie.hive.manifest import SPECS
from reference.mortie.hive.stamps import COLUMN, OVERVIEW
from reference.storage import Store

_LARGEST = 3


def summarise_store(found: Inspection, store: Store, progress: Progress) -> None:
    roots = product_roots(store)
    described = [
        _product(found, Tree.of(found, product, progress), document)
        for product, document in products(found, store, roots)
    ]
    found.facts = {"products": described} if roots != [""] else next(iter(described), {})
    if not store.can_list:
        found.notes.append(
            "Plain HTTP cannot list, so this has only the leaves that a sound root MOC leads to, "
            "the arrays that a stamp names, and no sizes."
        )


def _product(found: Inspection, tree: Tree, document: Document) -> Document:
    product, leaves = tree.product, tree.leaves
    manifest, can_list = product.manifest, product.store.can_list
    inside = Inside.of(found, product, leaves[0].path, leaves[0].read(product)) if leaves else Inside("")
    convention, shards = convention_of(inside.latitude), {leaf.shard for leaf in leaves}
    spans = _spans(tree, order_for(shards, MOST_REGIONS), convention)
    found.pictures.append(
        Picture(
            f"Shards of {product.root}" if product.root else "Shards",
            "shard",
            lambda most: _shards(tree, order_for(shards, most), convention),
            "cells",
            spans,
        )
    )
    roles = Counter(zarr.role for zarr in tree.zarrs)
    largest = sorted(leaves, key=lambda leaf: -sum(leaf.sizes.values()))[:_LARGEST] if can_list else []
    counts = {
        "shards": len(shards),
        "windows": len({leaf.window for leaf in leaves}) if manifest.windowed else None,
        "leaves": len(leaves),
        "occupied_cells": sum(leaf.cells or 0 for leaf in leaves),
    }
    return stated(
        {
            "name": product.root,
            "format": SPECS[manifest.version],
            "source": stated(object_at(document, "dataset")),
            "orders": {"shard": manifest.shard_order, "cell": manifest.cell_order},
            "path_grouping": manifest.grouping,
            "latitude": (inside.latitude or "not recorded") if leaves else None,
            "extent": _extent(sorted(shards), convention) if shards else None,
            "schedule": manifest.schedule,
            "time": spans and period(min(each.start for each in spans), max(each.end for each in spans)),
            **gap_facts(spans),
            **(counts if tree.is_known else {}),
            "other_zarrs": {role: roles[role] for role in (OVERVIEW, COLUMN, DEBRIS, DAMAGED) if roles[role]},
            "root_moc": _root_moc(found, tree),
            "total_bytes": _total(tree) if can_list else None,
            "largest_leaves": [
                {"leaf": leaf.path, "cells": leaf.cells, "bytes": sum(leaf.sizes.values())}
                for leaf in largest
            ],
            "arrays_of_the_first_leaf": inside.rows(),
        }
    )


def _total(tree: Tree) -> int:
    return sum(tree.files.values()) + sum(sum(zarr.sizes.values()) for zarr in tree.zarrs)


def _root_moc(found: Inspection, tree: Tree) -> Document | str:
    if tree.moc.fault:
        found.add(moc_key(tree.product), tree.moc.fault)
    if (ranges := tree.moc.ranges) is None:
        return "damaged" if tree.moc.fault else "none"
    shards = tree.shards
    both = sum(shard in ranges for shard in shards)
    differences = {"without_a_leaf": ranges.count - both, "omitted": len(shards) - both}
    if any(differences.values()):
        found.notes.append(
            f"{moc_key(tree.product)} disagrees with the leaves on "
            f"{counted(sum(differences.values()), 'shard')}. `conformance repair` names them."
        )
    return {"shards": ranges.count} | {key: count for key, count in differences.items() if count}


def _extent(shards: list[str], convention: str) -> Document:
    """West is more than east across the antimeridian."""
    lats, lons = fast.cell_corners(fast.from_decimal(shards), convention)
    wests = lons[:, 3]
    easts = wests + (lons[:, 1] - wests) % 360
    order = np.argsort(wests)
    # Twice round the world, so that the second round starts with all that reaches past 360.
    starts = np.concatenate([wests[order], wests[order] + 360])
    reached = np.maximum.accumulate(np.concatenate([easts[order], easts[order] + 360]))
    widest = len(shards) + int(np.argmax((starts[1:] - reached[:-1])[len(shards) - 1 :]))
    west, east = (starts[widest] + 180) % 360 - 180, 180 - (180 - reached[widest - 1]) % 360
    if starts[widest] - reached[widest - 1] < 1e-9:
        west, east = -180, 180
    edges = {"west": west, "south": lats.min(), "east": east, "north": lats.max()}
    return {side: round(float(edge), 6) for side, edge in edges.items()}


def _window(tree: Tree, leaf: Zarr) -> tuple[int, int] | None:
    if leaf.window is not None:
        start, end = tree.product.manifest.window(leaf.window)
        return 1000 * start, 1000 * end
    return leaf.times and (1000 * leaf.times[0], 1000 * (leaf.times[1] + 1))


def _spans(tree: Tree, order: int, convention: str) -> Counter[Span]:
    centres = {
        cell: centre_of(cell, convention) for cell in {ancestor(each.shard, order) for each in tree.leaves}
    }
    regions = {cell: (centre["lon"], centre["lat"]) for cell, centre in centres.items()}
    windows = ((leaf, _window(tree, leaf)) for leaf in tree.leaves)
    return Counter(Span(regions[ancestor(leaf.shard, order)], *window) for leaf, window in windows if window)


def _shards(tree: Tree, order: int, convention: str) -> Iterator[Document]:
    grouped = defaultdict(list)
    for leaf in tree.leaves:
        grouped[ancestor(leaf.shard, order)].append(leaf)
    for cell, leaves in grouped.items():
        times = [time for leaf in leaves for time in _window(tree, leaf) or ()]
        properties = {
            "product": tree.product.root,
            "leaves": len(leaves),
            "cells": sum(leaf.cells or 0 for leaf in leaves),
            "bytes": sum(sum(leaf.sizes.values()) for leaf in leaves) or None,
            **(period(min(times), max(times)) if times else {}),
        }
        yield cell_feature(cell, convention, **stated(properties))
