"""Finds the zarrs that `--leaf` names."""

from collections.abc import Iterator
from contextlib import suppress

from conformance.errors import CannotRun
from conformance.inspection.hive.cells import ancestor
from conformance.inspection.hive.tree import ABSENT, RootMoc, Zarr, product_roots, products, read_all
from conformance.inspection.model import Findings
from reference.mortie.hive.documents import join
from reference.mortie.hive.ids import id_of_key
from reference.mortie.hive.names import COLUMN_SUFFIX, ZARR_SUFFIX, leaf_path
from reference.mortie.hive.paths import is_digit_component, node_path
from reference.mortie.hive.reader import Product
from reference.mortie.layout import BASE_COMPONENTS, POINT_MARK
from reference.requirement import Rejected
from reference.storage import Missing, Store


def choose(found: Findings, store: Store, place: str) -> list[tuple[Product, Zarr]]:
    """`place` is ID or ID_WINDOW, or a path at or below a node. Either may start with a product."""
    # A report on several datasets puts the dataset's name and a colon first.
    parts = place.strip().rpartition(": ")[2].partition(", ")[0].strip("/").split("/")
    roots = product_roots(store)
    if parts[0] in roots and len(parts) > 1:
        roots = [parts.pop(0)]
    chosen = []
    for product, _ in products(found, store, roots):
        for paths in _candidates(product, parts, place):
            zarrs = [Zarr(path) for path in paths]
            zarrs = [
                zarr
                for zarr in read_all(product, zarrs)
                if (zarr.role != ABSENT and zarr.shard) or _holds(product, zarr)
            ]
            if zarrs:
                chosen += [(product, zarr) for zarr in zarrs]
                break
    if not chosen and not found.faults:
        hint = "Without --leaf, inspect names some; --report FILE.geojson lists every shard."
        raise CannotRun(f"The store has no leaf {place}. {hint}")
    return chosen


def _holds(product: Product, zarr: Zarr) -> bool:
    """Whether a folder without a zarr.json is there all the same."""
    with suppress(Missing):
        return product.store.can_list and bool(product.store.children(join(product.root, zarr.path)))
    return False


def _candidates(product: Product, parts: list[str], place: str) -> Iterator[list[str]]:
    """Yield the paths that may be meant, the likeliest first."""
    manifest, window = product.manifest, ""
    if ends := [index for index, part in enumerate(parts) if part.endswith(ZARR_SUFFIX)]:
        yield ["/".join(parts[: ends[0] + 1])]
        if ends[0]:
            return
    if len(parts) > 1 and parts[0] in BASE_COMPONENTS:
        cell = id_of_key(parts[0] + "".join(filter(is_digit_component, parts[1:])))
    else:
        name, _, window = parts[0].removesuffix(ZARR_SUFFIX).partition("_")
        cell = id_of_key(name.removesuffix(POINT_MARK))
    if cell is None:
        raise CannotRun(
            f"--leaf {place} names no leaf. Give its decimal id, or a place as a finding prints it."
        )
    for shard in dict.fromkeys([cell, ancestor(cell, manifest.shard_order)]):
        try:
            yield [leaf_path(manifest, shard, window)] if window else _in_node(product, shard)
        except Rejected:
            return  # This product can have no such window.


def _in_node(product: Product, shard: str) -> list[str]:
    if not product.store.can_list:
        if (labels := RootMoc.of(product).labels(product)) is None:
            raise CannotRun(
                f"Plain HTTP cannot list the windows of {shard}. Name one: --leaf {shard}_WINDOW."
            )
        return [leaf_path(product.manifest, shard, label) for label in labels]
    node = node_path(shard, product.manifest.grouping)
    names = [name for name, is_folder in product.store.children(join(product.root, node)) if is_folder]
    zarrs = [f"{node}/{name}" for name in names if name.endswith(ZARR_SUFFIX)]
    return [path for path in zarrs if not path.endswith(COLUMN_SUFFIX)] or zarrs
