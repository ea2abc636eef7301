"""The products of a store and the zarrs of each, from a listing and their root metadata."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from itertools import islice

from conformance.inspection.model import Document, Findings
from conformance.inspection.sizes import sizes
from conformance.progress import Progress
from conformance.validate.hive.probing import window_labels
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import is_integer, join
from reference.mortie.hive.manifest import MANIFEST_NAME, parse_manifest
from reference.mortie.hive.names import ZARR_SUFFIX, leaf_path, parse_leaf_path
from reference.mortie.hive.paths import node_id
from reference.mortie.hive.ranges import Ranges, parse_ranges
from reference.mortie.hive.reader import Product, read_manifest, read_metadata, read_root_moc
from reference.mortie.hive.roots import has_digit_tree, has_manifest
from reference.mortie.hive.stamps import VERSION_PREFIX, role_of, stamp_of
from reference.mortie.hive.windows import CALENDAR_SCHEDULES, parse_time_range
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.limits import PROBED_LEAVES
from reference.requirement import Rejected
from reference.storage import Store

LEAF, DEBRIS, DAMAGED, ABSENT = "leaf", "debris", "damaged", "absent"
_ROUND = 1024


@dataclass(slots=True)
class Zarr:
    path: str
    """From the product's root."""
    sizes: dict[str, int] = field(default_factory=dict)
    """The bytes in each of its run-* folders, and under "" the rest. Empty if the store cannot list."""
    role: str = ABSENT
    shard: str = ""
    window: str | None = None
    cells: int | None = None
    times: tuple[int, int] | None = None
    current: object = None
    fault: Rejected | None = None

    def read(self, product: Product) -> Document:
        """Fill in what its metadata says, and return that."""
        metadata = None
        try:
            self.shard = node_id(self.path.rpartition("/")[0], product.manifest.grouping)
            metadata = read_metadata(product.store, join(product.root, self.path))
            if (stamp := stamp_of(metadata or {})) is None:
                self.role = DEBRIS if self.sizes or metadata is not None else ABSENT
                return metadata or {}
            self.role = role_of(metadata or {}) or LEAF
            self.cells = cells if is_integer(cells := stamp.get("cells_with_data")) and cells >= 0 else None
            self.times, self.current = parse_time_range(stamp.get("time_range")), stamp.get("current")
            if self.role == LEAF:
                self.window = parse_leaf_path(product.manifest, self.path)[1]
        except Rejected as refusal:
            self.role, self.fault = DAMAGED, refusal.with_traceback(None)
        return metadata or {}


@dataclass
class RootMoc:
    document: Document | None = None
    ranges: Ranges | None = None
    fault: Rejected | None = None

    @classmethod
    def of(cls, product: Product) -> "RootMoc":
        moc = cls()
        try:
            moc.document = read_root_moc(product.store, product.root)
            moc.ranges = None if moc.document is None else parse_ranges(moc.document)
        except Rejected as refusal:
            moc.fault = refusal
        return moc

    @property
    def times(self) -> tuple[int, int] | None:
        return parse_time_range((self.document or {}).get("time_range"))

    def labels(self, product: Product) -> list[str | None] | None:
        """The windows to ask a server for, or None if there is no way to know."""
        if product.manifest.schedule in CALENDAR_SCHEDULES and not self.times:
            return None
        with suppress(Rejected):
            return window_labels(product.manifest, self.times)
        return None


@dataclass
class Tree:
    product: Product
    moc: RootMoc
    zarrs: list[Zarr] = field(default_factory=list)
    files: dict[str, int] = field(default_factory=dict)
    """The size of each object outside the zarrs, by its key from the product's root."""
    is_known: bool = True
    """False where the server cannot list and the root MOC does not say what to ask for."""

    @classmethod
    def of(cls, found: Findings, product: Product, progress: Progress) -> "Tree":
        tree = cls(product, RootMoc.of(product))
        tree._list(progress) if product.store.can_list else tree._probe()
        progress.begin("Reading stamps", len(tree.zarrs))
        for zarr in read_all(product, tree.zarrs):
            progress.advance(1)
            if zarr.fault:
                found.add(join(product.root, zarr.path), zarr.fault)
        return tree

    @property
    def leaves(self) -> list[Zarr]:
        return [zarr for zarr in self.zarrs if zarr.role == LEAF]

    @property
    def shards(self) -> set[str]:
        """Those that the root MOC should list."""
        digits = self.product.manifest.shard_order + 1
        return {leaf.shard for leaf in self.leaves if len(leaf.shard.lstrip("-")) == digits}

    def _list(self, progress: Progress) -> None:
        root, zarrs = self.product.root, dict[str, Zarr]()
        progress.begin("Listing", None)
        for key, size in sizes(self.product.store, root):
            progress.advance(1)
            key = key[len(root) + bool(root) :]
            stem, suffix, rest = key.partition(f"{ZARR_SUFFIX}/")
            if suffix and key.partition("/")[0] in BASE_COMPONENTS:
                zarr = zarrs.get(stem) or zarrs.setdefault(stem, Zarr(stem + ZARR_SUFFIX))
                version = rest.partition("/")[0] if rest.startswith(VERSION_PREFIX) else ""
                zarr.sizes[version] = zarr.sizes.get(version, 0) + size
            else:
                self.files[key] = size
        self.zarrs = sorted(zarrs.values(), key=lambda zarr: zarr.path)

    def _probe(self) -> None:
        ranges, labels = self.moc.ranges, self.moc.labels(self.product)
        if ranges is None or (labels is None and ranges.runs):
            self.is_known = False
        elif labels:
            PROBED_LEAVES.check(ranges.count * len(labels))
            manifest = self.product.manifest
            self.zarrs = [
                Zarr(leaf_path(manifest, shard, each)) for shard in ranges.shards() for each in labels
            ]


def read_all(product: Product, zarrs: Iterable[Zarr]) -> Iterator[Zarr]:
    context, waiting = copy_context(), iter(zarrs)

    def read(zarr: Zarr) -> Zarr:
        # A thread does not inherit the limits.
        context.copy().run(zarr.read, product)
        return zarr

    with ThreadPoolExecutor(product.store.concurrency) as pool:
        while part := list(islice(waiting, _ROUND)):
            yield from (pool.map if product.store.concurrency > 1 else map)(read, part)


def product_roots(store: Store) -> list[str]:
    """Return [""] for a bare store. A product that has lost its manifest is still one."""
    if not store.can_list or has_manifest(store, "") or has_digit_tree(store, ""):
        return [""]
    folders = [child.name for child in store.children("") if child.is_folder]
    return [name for name in folders if has_manifest(store, name) or has_digit_tree(store, name)] or [""]


def products(found: Findings, store: Store, roots: list[str]) -> Iterator[tuple[Product, Document]]:
    for root in roots:
        opened = None
        with found.past(join(root, MANIFEST_NAME)):
            document = read_manifest(store, root)
            opened = Product(store, root, parse_manifest(document)), document
        if opened:
            yield opened


def moc_key(product: Product) -> str:
    return join(product.root, COVERAGE_NAME)
