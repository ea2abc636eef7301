"""Writes stores of every version and schedule as mappings of objects, the same bytes on every machine."""

import hashlib
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from reference import units
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.bitmap import COVERAGE_NAME, Bitmap, bitmap_of_ranks, encode_bitmap
from reference.mortie.hive.box import box_of_bitmap
from reference.mortie.hive.dggs import AUTHALIC, MORTON, dggs_attributes
from reference.mortie.hive.documents import Document, dump, join
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.manifest import MANIFEST_NAME, SPECS, Manifest, manifest_document, parse_manifest
from reference.mortie.hive.names import COLUMN_SUFFIX, ZARR_SUFFIX, check_product_name, leaf_path
from reference.mortie.hive.paths import node_path
from reference.mortie.hive.ranges import MOC_SPEC, ranges_document, ranges_of
from reference.mortie.hive.stamps import BITMAP, COLUMN, FULL, METADATA_NAME, STAMP_KEY, combined_hash
from reference.mortie.hive.windows import ALL, render_time
from reference.mortie.layout import BODY_TUPLES, PREFIX_SHIFT
from reference.mortie.requirements import coverage, hive, leaf_data
from reference.requirement import Rejected

Objects = dict[str, bytes]

_WRITTEN_AT = "2026-01-01T00:00:00+00:00"
_STRUCT_CODES = {"uint64": "Q", "int64": "q", "int32": "i", "float32": "f", "float64": "d"}


@dataclass(frozen=True)
class Field:
    """An array with one value for each cell of the shard."""

    data_type: str
    values: Sequence[float]
    attributes: Document = field(default_factory=dict)


@dataclass(frozen=True)
class Draft:
    """A zarr to write. It gets the arrays `morton` and `count`, which is 1 in each occupied cell."""

    shard: str
    ranks: Sequence[int]
    """Of the occupied cells."""
    window: str | None = None
    _: KW_ONLY
    encoding: str | None = BITMAP
    """BITMAP, FULL, or None for only a box."""
    role: str | None = None
    """OVERVIEW or COLUMN. Either has as many cells as a leaf at the manifest's shard order."""
    stamped: bool = True
    """False gives debris."""
    version: str | None = None
    """A run-* name, for a versioned leaf."""
    latitude: str = AUTHALIC
    fields: Mapping[str, Field] = field(default_factory=dict)
    times: tuple[int, int] | None = None
    """The first and the last second of a windowed leaf's data. By default, those of its window."""


def write_store(manifest: Manifest, drafts: Iterable[Draft], root_moc: bool = True) -> Objects:
    document = manifest_document(manifest)
    parse_manifest(document)
    objects = {MANIFEST_NAME: dump(document)}
    listed = []
    for draft in drafts:
        path = path_of(manifest, draft)
        if f"{path}/{METADATA_NAME}" in objects:
            raise Rejected(hive.ONE_LEAF, f"{path} is to be written twice")
        objects |= under(path, write_zarr(manifest, draft))
        if draft.stamped and draft.role is None and order_of_id(draft.shard) == manifest.shard_order:
            listed.append(draft)
    if root_moc:
        objects[COVERAGE_NAME] = dump(root_moc_document(manifest, listed))
    return objects


def write_products(products: Mapping[str, Objects]) -> Objects:
    """Put stores under one multi-product root."""
    objects: Objects = {}
    for name, product in products.items():
        objects |= under(check_product_name(name), product)
    return objects


def under(folder: str, objects: Mapping[str, bytes]) -> Objects:
    return {join(folder, key): data for key, data in objects.items()}


def path_of(manifest: Manifest, draft: Draft) -> str:
    if draft.role is None:
        return leaf_path(manifest, draft.shard, draft.window)
    suffix = COLUMN_SUFFIX if draft.role == COLUMN else ZARR_SUFFIX
    return f"{node_path(draft.shard, manifest.grouping)}/{draft.window or ALL}{suffix}"


def write_zarr(manifest: Manifest, draft: Draft) -> Objects:
    """Return the objects of one leaf, overview or column, by key from its own root."""
    depth = manifest.cell_order - (manifest.shard_order if draft.role else order_of_id(draft.shard))
    if depth < 0:
        raise Rejected(coverage.ENVELOPE_ORDER, f"the shard {draft.shard} is finer than the store's cells")
    bitmap = bitmap_of_ranks(draft.ranks, depth)
    objects, digests = _cell_group(draft, bitmap)
    stamp = stamp_document(manifest, draft, bitmap.count())
    stamp["content_hashes"] = {"arrays": digests, "combined": combined_hash(digests.values())}
    attributes: Document = {"role": draft.role} if draft.role else {}
    if draft.role is None:
        stamp["coverage"] = envelope_document(manifest, draft, bitmap)
        if draft.encoding == BITMAP:
            objects[COVERAGE_NAME] = encode_bitmap(bitmap)
    if draft.version:
        objects = under(draft.version, objects | {METADATA_NAME: _group(attributes | {STAMP_KEY: stamp})})
        stamp["current"] = draft.version
    return objects | {METADATA_NAME: _group(attributes | ({STAMP_KEY: stamp} if draft.stamped else {}))}


def _cell_group(draft: Draft, bitmap: Bitmap) -> tuple[Objects, dict[str, str]]:
    order = order_of_id(draft.shard) + bitmap.depth
    occupied = set(draft.ranks)
    fields = {
        MORTON: Field("uint64", words_of(draft.shard, bitmap.depth, range(bitmap.size))),
        "count": Field("int32", [int(rank in occupied) for rank in range(bitmap.size)]),
        **draft.fields,
    }
    objects = {f"{order}/{METADATA_NAME}": _group(dggs_attributes(order, draft.latitude))}
    digests = {}
    for name, array in fields.items():
        if len(array.values) != bitmap.size:
            raise Rejected(
                leaf_data.CELL_AXIS,
                f"{name} has another length",
                bitmap.size,
                len(array.values),
                unit=units.CELLS,
            )
        chunk = struct.pack(f"<{bitmap.size}{_STRUCT_CODES[array.data_type]}", *array.values)
        objects |= under(f"{order}/{name}", {METADATA_NAME: _array(array), "c/0": chunk})
        digests[f"{order}/{name}"] = hashlib.sha256(chunk).hexdigest()
    return objects, digests


def words_of(shard: str, depth: int, ranks: range) -> Sequence[int]:
    order = order_of_id(shard) + depth
    if order > BODY_TUPLES:
        return [from_decimal(descendant(shard, rank, depth)) for rank in ranks]
    first, step = from_decimal(descendant(shard, 0, depth)), 1 << PREFIX_SHIFT - 2 * order
    return range(first + ranks.start * step, first + ranks.stop * step, step)


def stamp_document(manifest: Manifest, draft: Draft, cells: int) -> Document:
    stamp: Document = {
        "spec": SPECS[manifest.version],
        "complete": True,
        "cells_with_data": cells,
        "granule_count": 1,
        "written_at": _WRITTEN_AT,
    }
    if manifest.windowed:
        stamp["window"] = draft.window or ALL
    if draft.window is not None:
        stated = [render_time(time) for time in draft.times or ()]
        stamp["time_range"] = stated or _time_range(manifest, [draft.window])
    if manifest.version == 3:
        stamp["shard_key"] = draft.shard
    return stamp


def envelope_document(manifest: Manifest, draft: Draft, bitmap: Bitmap) -> Document:
    if draft.encoding == FULL and bitmap.count() != bitmap.size:
        raise Rejected(
            coverage.FULL, f"{draft.shard} has empty cells", bitmap.size, bitmap.count(), unit=units.CELLS
        )
    envelope = {
        "spec": MOC_SPEC,
        "box": box_of_bitmap(draft.shard, bitmap),
        "cell_order": manifest.cell_order,
    }
    if draft.encoding:
        envelope["encoding"] = draft.encoding
    if draft.encoding == BITMAP:
        envelope |= {
            "sidecar": COVERAGE_NAME,
            "nbytes": len(encode_bitmap(bitmap)),
            "raw_nbytes": len(bitmap.raw),
        }
    return envelope


def root_moc_document(manifest: Manifest, leaves: Sequence[Draft]) -> Document:
    document = ranges_document(ranges_of((leaf.shard for leaf in leaves), manifest.shard_order))
    if labels := {leaf.window for leaf in leaves if leaf.window is not None}:
        document["time_range"] = _time_range(manifest, labels)
    return document


def _time_range(manifest: Manifest, labels: Iterable[str]) -> list[str]:
    starts, ends = zip(*map(manifest.window, labels), strict=True)
    return [render_time(min(starts)), render_time(max(ends) - 1)]


def _group(attributes: Document) -> bytes:
    return dump({"zarr_format": 3, "node_type": "group", "attributes": attributes})


def _array(array: Field) -> bytes:
    shape = [len(array.values)]
    return dump(
        {
            "zarr_format": 3,
            "node_type": "array",
            "shape": shape,
            "data_type": array.data_type,
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": shape}},
            "chunk_key_encoding": {"name": "default"},
            "fill_value": 0,
            "codecs": [{"name": "bytes", "configuration": {"endian": "little"}}],
            "dimension_names": ["cells"],
            "attributes": array.attributes,
        }
    )
