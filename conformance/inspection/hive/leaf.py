"""One leaf, from its stamp down to its chunks and cells. Of a damaged one, as much as can be read."""

from collections.abc import Iterator
from itertools import islice

from conformance.inspection.hive.arrays import Inside
from conformance.inspection.hive.cells import ancestor, cell_feature, centre_of, convention_of, order_for
from conformance.inspection.hive.choosing import choose
from conformance.inspection.hive.tree import ABSENT, DEBRIS, LEAF, Zarr
from conformance.inspection.hive.values import Values
from conformance.inspection.model import Document, Inspection, Picture, period, stated
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.documents import join
from reference.mortie.hive.ids import descendant, order_of_id, rank_in
from reference.mortie.hive.reader import Product, read_bitmap
from reference.mortie.hive.stamps import BITMAP, FULL, Envelope, parse_envelope, stamp_of
from reference.storage import Store

MOST_CELLS = 65_536
_STAMP_KEYS = ("written_at", "granule_count", "current")


def show_leaves(found: Inspection, store: Store, place: str) -> None:
    found.subject = "leaf"
    found.facts["zarrs"] = [_zarr(found, product, zarr) for product, zarr in choose(found, store, place)]


def _zarr(found: Inspection, product: Product, zarr: Zarr) -> Document:
    name, metadata = join(product.root, zarr.path), zarr.read(product)
    if zarr.fault:
        found.add(name, zarr.fault)
    stamp, inside = stamp_of(metadata) or {}, Inside.of(found, product, zarr.path, metadata)
    convention = convention_of(inside.latitude)
    envelope, cells = None, list[str]()
    if zarr.role == LEAF:
        with found.past(name):
            envelope = parse_envelope(stamp, product.manifest, zarr.shard)
            cells = list(islice(_occupied(product, inside, zarr.shard, envelope), MOST_CELLS + 1))
    if len(cells) > MOST_CELLS:
        cells.pop()
        found.notes.append(f"Only the first {MOST_CELLS:,} cells of {name} are listed and drawn.")
    values = Values(found, product.store, inside, [rank_in(zarr.shard, cell) for cell in cells])
    for array in inside.arrays:
        values.read(array, 4**envelope.depth if envelope else -1)
    rows = [
        {"cell": cell, "rank": rank, **stated({"properties": values.by_rank.get(rank)})}
        for cell, rank in zip(cells, values.ranks, strict=True)
    ]
    if zarr.shard:
        outlined = envelope.members if envelope else [zarr.shard]
        shapes = rows or [{"cell": cell} for cell in outlined]
        found.pictures.append(Picture(name, "cell", lambda most: _features(name, shapes, convention, most)))
    return stated(
        {
            "name": name,
            "role": DEBRIS if zarr.role == ABSENT else zarr.role,
            "shard": zarr.shard,
            "word": zarr.shard and str(from_decimal(zarr.shard)),
            "centre": zarr.shard and centre_of(zarr.shard, convention),
            "latitude": inside.latitude,
            "window": zarr.window,
            "time": zarr.times and period(*(1000 * time for time in zarr.times)),
            **{key: stamp[key] for key in _STAMP_KEYS if isinstance(stamp.get(key), str | int)},
            "occupied_cells": zarr.cells,
            "coverage": envelope and {"encoding": envelope.encoding or "box only", "box": envelope.members},
            "total_bytes": inside.objects and sum(inside.objects.values()),
            "arrays": inside.rows(),
            "chunks": values.chunks,
            "cells": rows,
        }
    )


def _occupied(product: Product, inside: Inside, shard: str, envelope: Envelope) -> Iterator[str]:
    """A box alone does not say which of its cells are occupied."""
    if envelope.encoding == BITMAP:
        yield from read_bitmap(product.store, inside.folder, envelope.depth)[0].cells(shard)
    elif envelope.encoding == FULL:
        yield from (descendant(shard, rank, envelope.depth) for rank in range(4**envelope.depth))


def _features(leaf: str, rows: list[Document], convention: str, most: int | None) -> Iterator[Document]:
    cells = {row["cell"] for row in rows}
    if (order := order_for(cells, most)) < max(map(order_of_id, cells), default=0):
        rows = [{"cell": cell} for cell in sorted({ancestor(cell, order) for cell in cells})]
    for row in rows:
        shape = cell_feature(row["cell"], convention, leaf=leaf)
        yield shape | {"properties": row.get("properties", {}) | shape["properties"]}
