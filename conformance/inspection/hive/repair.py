"""The root MOC from the stamps (§7.3), and the objects that no stamp accounts for."""

import json
import time
from collections import Counter
from collections.abc import Iterator

from conformance.errors import CannotRun
from conformance.inspection.hive.tree import (
    DAMAGED,
    DEBRIS,
    Tree,
    moc_key,
    product_roots,
    products,
)
from conformance.inspection.model import Document, Repair
from conformance.progress import Progress
from conformance.text import counted
from conformance.validate.hive.root_moc import Run, without
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import join, object_at
from reference.mortie.hive.ids import id_of_nested, nested_of
from reference.mortie.hive.manifest import MANIFEST_NAME
from reference.mortie.hive.nodes import Kind, classify, described_zarr
from reference.mortie.hive.ranges import Ranges, ranges_document, ranges_of
from reference.mortie.hive.windows import render_time
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.limits import ROOT_MOC_BYTES
from reference.storage import Child, Store

_REASONS = {DAMAGED: "its leaf cannot be read", DEBRIS: "its leaf has no stamp"}
_NAMED_RUNS = 20


def derive_root_mocs(made: Repair, store: Store, progress: Progress) -> None:
    for product, _ in products(made, store, product_roots(store)):
        tree = Tree.of(made, product, progress)
        if not store.can_list:
            if not tree.is_known or (tree.zarrs and not tree.leaves):
                raise CannotRun(
                    "Plain HTTP cannot list, and the root MOC leads to no leaves. "
                    "Repair the store through its bucket or a local copy."
                )
            made.notes.append(
                "Plain HTTP cannot list, so only the shards and windows in the old root MOC were asked for. "
                "To find omitted ones, repair the store through its bucket or a local copy."
            )
        _derive(made, tree)
        made.unreferenced += sorted(_unreferenced(tree), key=lambda each: each["key"])


def _derive(made: Repair, tree: Tree) -> None:
    product, old, shards = tree.product, tree.moc, tree.shards
    key, order = moc_key(product), product.manifest.shard_order
    ranges, changes = ranges_of(shards, order), []
    if old.ranges is None or old.ranges.order != order:
        cause = old.fault.message if old.fault else "its order is not the shard order"
        was = f"the old one is at fault: {cause}" if old.fault or old.ranges else "there was none"
        changes.append(f"lists {counted(ranges.count, 'shard')}; {was}")
        if old.fault or old.ranges:
            made.notes.append(f"The old {key} cannot be compared, so any shards that are lost are not known.")
    else:
        if added := list(without(ranges.runs, old.ranges.runs)):
            names = ", ".join(_name(run, order) for run in added[:_NAMED_RUNS])
            changes.append(f"adds {_count(added)}: {names}{', ...' * (len(added) > _NAMED_RUNS)}")
        if dropped := list(without(old.ranges.runs, ranges.runs)):
            changes.append(f"drops {_count(dropped)}")
            made.dropped += _dropped(tree, dropped)
    if others := len({leaf.shard for leaf in tree.leaves} - shards):
        made.notes.append(f"{key} cannot list the {counted(others, 'shard')} of another order than {order}.")
    document = dict(old.document or {}) | ranges_document(ranges)
    changes += _set_times(document, tree, is_rewritten=bool(changes))
    made.changes[key] = changes
    if not changes:
        made.files[key] = product.store.read(key, ROOT_MOC_BYTES)
        return
    if listed := object_at(object_at(document, "temporal"), "shards"):
        document["temporal"]["shards"] = {shard: word for shard, word in listed.items() if shard in shards}
        made.notes.append(
            f"The temporal block of {key} is its writer's. It was kept, less any dropped shards."
        )
    document |= {"source": "refresh", "generated_at": render_time(int(time.time()))}
    made.files[key] = json.dumps(document, indent=1).encode() + b"\n"


def _set_times(document: Document, tree: Tree, is_rewritten: bool) -> Iterator[str]:
    """A reader that cannot list finds the windows by this range, so it must reach every leaf's."""
    stated, before, times = document.get("time_range"), tree.moc.times, list[int]()
    for leaf in tree.leaves:
        if leaf.times:
            times += leaf.times
        elif leaf.window is not None:
            start, end = tree.product.manifest.window(leaf.window)
            is_reached = before and before[0] < end and start <= before[1]
            times += (
                [max(start, before[0]), min(end - 1, before[1])]
                if before and is_reached
                else [start, end - 1]
            )
    spans_them = before and (not times or before[0] <= min(times) <= max(times) <= before[1])
    if not is_rewritten and (spans_them or stated is None):
        return
    if times and (min(times), max(times)) != before:
        document["time_range"] = [render_time(min(times)), render_time(max(times))]
        yield f"sets time_range to {' to '.join(document['time_range'])}"
    elif not before and stated is not None:
        del document["time_range"]
        yield "removes time_range, which is not two times in order"


def _name(run: Run, order: int) -> str:
    return " to ".join(id_of_nested(end, order) for end in dict.fromkeys(run))


def _count(runs: list[Run]) -> str:
    return counted(sum(last - first + 1 for first, last in runs), "shard")


def _dropped(tree: Tree, runs: list[Run]) -> Iterator[Document]:
    order = tree.product.manifest.shard_order
    gone, explained = Ranges(order, tuple(runs)), {}
    for zarr in tree.zarrs:
        if zarr.role in _REASONS and zarr.shard and zarr.shard in gone:
            explained[nested_of(zarr.shard)] = _REASONS[zarr.role]
    singles = sorted((nested, nested) for nested in explained)
    for first, last in sorted([*singles, *without(runs, singles)]):
        yield {
            **({"product": tree.product.root} if tree.product.root else {}),
            "shards": _name((first, last), order),
            "count": last - first + 1,
            "because": explained.get(first, "there is no leaf"),
        }


def _unreferenced(tree: Tree) -> Iterator[Document]:
    def row(path: str, size: int, what: str) -> Document:
        return {"key": join(tree.product.root, path), "bytes": size, "what": what}

    for zarr in tree.zarrs:
        if zarr.role == DEBRIS:
            yield row(f"{zarr.path}/", sum(zarr.sizes.values()), "a zarr with no stamp")
        elif zarr.role != DAMAGED:
            spare = {name: size for name, size in zarr.sizes.items() if name not in ("", zarr.current)}
            yield from (
                row(f"{zarr.path}/{n}/", size, "a version that is not current") for n, size in spare.items()
            )
    present = {zarr.path for zarr in tree.zarrs if zarr.role != DEBRIS}
    beside: Counter[str] = Counter()
    for key, size in tree.files.items():
        node, _, name = key.rpartition("/")
        if (top := key.partition("/")[0]) not in BASE_COMPONENTS or not node:
            beside[f"{top}/" if node else top] += size
        elif classify(tree.product.manifest, Child(name, False)) not in (Kind.SIDECAR, Kind.ZAGG_SIDECAR):
            yield row(key, size, "a file that the layout does not name")
        elif (
            described := described_zarr(node.replace("/", ""), name)
        ) and f"{node}/{described}" not in present:
            yield row(key, size, "a sidecar with no stamped zarr")
    for name in beside.keys() - {MANIFEST_NAME, COVERAGE_NAME}:
        yield row(name, beside[name], "outside the layout, but its writer may need it")
