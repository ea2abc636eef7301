"""A plain reader: which leaves of a store are committed, and which cells they cover."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from reference.mortie.hive.bitmap import COVERAGE_NAME, Bitmap, decode_bitmap
from reference.mortie.hive.dggs import common_latitude, parse_dggs
from reference.mortie.hive.documents import Document, join, object_at, parse_object
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest, parse_manifest
from reference.mortie.hive.names import check_product_name, parse_leaf_path
from reference.mortie.hive.nodes import Kind, classify
from reference.mortie.hive.paths import node_id
from reference.mortie.hive.ranges import Ranges, parse_ranges
from reference.mortie.hive.roots import has_manifest
from reference.mortie.hive.stamps import (
    BITMAP,
    FULL,
    METADATA_NAME,
    parse_envelope,
    role_of,
    stamp_of,
    version_of,
)
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.limits import BITMAP_BYTES, METADATA_BYTES, ROOT_MOC_BYTES
from reference.mortie.requirements.coverage import BITMAP_PRESENT, ROOT_KEYS
from reference.mortie.requirements.hive import CURRENT_VERSION, MANIFEST, ROOT_FORMS
from reference.mortie.requirements.leaf_data import CELL_GROUP, ZARR_METADATA
from reference.requirement import Rejected
from reference.storage import Missing, NotAnObject, Store


@dataclass(frozen=True)
class Leaf:
    """A committed source leaf."""

    path: str
    """From the product root."""
    shard: str
    window: str | None
    stamp: Document


@dataclass(frozen=True)
class Product:
    store: Store
    root: str
    """The product's name, or "" for a bare store."""
    manifest: Manifest

    def zarrs(self) -> Iterator[str]:
        """Walk the digit tree, and yield the path of every *.zarr in ascending order of node."""
        present = {child.name for child in self.store.children(self.root) if child.is_folder}
        for base in BASE_COMPONENTS:
            if base in present:
                yield from self._zarrs_under(base)

    def _zarrs_under(self, node: str) -> Iterator[str]:
        node_id(node, self.manifest.grouping)
        children = self.store.children(join(self.root, node))
        kinds = {f"{node}/{child.name}": classify(self.manifest, child) for child in children}
        yield from (path for path, kind in kinds.items() if kind is Kind.ZARR)
        for path, kind in kinds.items():
            if kind is Kind.DIGITS:
                yield from self._zarrs_under(path)

    def metadata(self, path: str) -> Document:
        return read_metadata(self.store, join(self.root, path)) or {}

    def debris(self) -> list[str]:
        return [path for path in self.zarrs() if stamp_of(self.metadata(path)) is None]

    def leaves(self) -> Iterator[Leaf]:
        """Yield the committed source leaves: no debris, overviews or columns."""
        for path in self.zarrs():
            metadata = self.metadata(path)
            stamp = stamp_of(metadata)
            if stamp is not None and role_of(metadata) is None:
                yield Leaf(path, *parse_leaf_path(self.manifest, path), stamp)

    def data_path(self, leaf: Leaf) -> str:
        """Return the folder that holds the leaf's groups and bitmap."""
        path = join(leaf.path, version_of(leaf.stamp))
        if path != leaf.path and stamp_of(self.metadata(path)) is None:
            raise Rejected(CURRENT_VERSION, f"{path} is the current version but has no stamp")
        return path

    def cells(self, leaf: Leaf) -> Iterator[str]:
        """Yield the occupied cells in ascending order; where there is only a box, all the cells in it."""
        envelope = parse_envelope(leaf.stamp, self.manifest, leaf.shard)
        if envelope.encoding == BITMAP:
            bitmap, _ = read_bitmap(self.store, join(self.root, self.data_path(leaf)), envelope.depth)
            yield from bitmap.cells(leaf.shard)
            return
        for member in [leaf.shard] if envelope.encoding == FULL else sorted(envelope.members):
            depth = envelope.depth - (len(member) - len(leaf.shard))
            yield from (descendant(member, rank, depth) for rank in range(4**depth))

    def latitude(self) -> str | None:
        """Return the one convention that the leaves record, if any does."""
        return common_latitude(filter(None, map(self._latitude_of, self.leaves())))

    def _latitude_of(self, leaf: Leaf) -> str | None:
        order = order_of_id(leaf.shard) + parse_envelope(leaf.stamp, self.manifest, leaf.shard).depth
        if not (group := self.metadata(f"{self.data_path(leaf)}/{order}")):
            raise Rejected(CELL_GROUP, f"{leaf.path} has no group {order}")
        return parse_dggs(object_at(group, "attributes"), order)

    def root_moc(self) -> Ranges | None:
        document = read_root_moc(self.store, self.root)
        return None if document is None else parse_ranges(document)


def product_names(store: Store) -> list[str]:
    """Return the products of a multi-product root. A bare store has none."""
    if has_manifest(store, ""):
        return []
    names = []
    for child in store.children(""):
        with suppress(Rejected):
            if child.is_folder and has_manifest(store, check_product_name(child.name)):
                names.append(child.name)
    return names


def open_product(store: Store, name: str | None = None) -> Product:
    """Open a bare store, or the product `name` of a multi-product root."""
    root = "" if name is None else check_product_name(name)
    if root and has_manifest(store, ""):
        raise Rejected(ROOT_FORMS, f"the root has a manifest, so it is one store and has no product {name}")
    return Product(store, root, parse_manifest(read_manifest(store, root)))


def read_manifest(store: Store, root: str) -> Document:
    try:
        return parse_object(store.read(join(root, MANIFEST_NAME), METADATA_BYTES), MANIFEST)
    except Missing as error:
        raise Rejected(MANIFEST, f"there is no manifest: {error}") from None


def read_root_moc(store: Store, root: str) -> Document | None:
    try:
        return parse_object(store.read(join(root, COVERAGE_NAME), ROOT_MOC_BYTES), ROOT_KEYS)
    except NotAnObject as error:
        raise Rejected(ROOT_KEYS, str(error)) from None
    except Missing:
        return None


def read_metadata_bytes(store: Store, folder: str) -> bytes | None:
    try:
        return store.read(f"{folder}/{METADATA_NAME}", METADATA_BYTES)
    except NotAnObject as error:
        raise Rejected(ZARR_METADATA, str(error)) from None
    except Missing:
        return None


def read_metadata(store: Store, folder: str) -> Document | None:
    """Return the zarr.json of a group or an array, or None if it has none."""
    data = read_metadata_bytes(store, folder)
    return None if data is None else parse_object(data, ZARR_METADATA, allow_nan=True)


def read_bitmap(store: Store, folder: str, depth: int) -> tuple[Bitmap, int]:
    """Return the bitmap and its stored size."""
    try:
        payload = store.read(f"{folder}/{COVERAGE_NAME}", BITMAP_BYTES)
    except Missing as error:
        raise Rejected(BITMAP_PRESENT, f"the encoding is bitmap, but {error}") from None
    return decode_bitmap(payload, depth), len(payload)
