"""One tile, from its directory entry down to its features. Of a damaged one, as much as can be read."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from conformance.inspection.antimeridian import geometry_of, on_the_globe
from conformance.inspection.model import Document, Findings, Inspection, Picture, period, stated
from conformance.inspection.stt.choosing import choose
from conformance.inspection.stt.columns import columns_of
from conformance.inspection.stt.index import Index, reading
from conformance.report.binary import byte_rows
from conformance.validate.engine.accidents import accident_of
from conformance.validate.engine.kind import Dataset
from conformance.validate.stt.places import address, bytes_picture
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.bundle import BundleStore
from reference.stt.constants import VERTEX_VALUE_COLUMNS, GeometryKind, SchemaRef, Tag
from reference.stt.exact.compression import open_blob
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import Frame, FrameLayer, Section, decode_frame, encode_frame, padding
from reference.stt.exact.grid import tile_box
from reference.stt.exact.hilbert import in_grid
from reference.stt.exact.layer import decode_layer
from reference.stt.exact.objects import crc32c
from reference.stt.exact.streams import read_template, splices
from reference.stt.features import Feature
from reference.stt.requirements.objects import BLOB_RANGE

_LAYER_COUNT = slice(4, 6)
_FILLER = 1 << 24
_TAG_NAMES = {tag.value: tag.name for tag in Tag}


def show_tile(found: Inspection, dataset: Dataset, place: str) -> None:
    found.subject = "tile"
    if not (index := Index.of(found, dataset)) or (chosen := choose(index, place)) is None:
        return
    entry, name = Entry(**chosen.records()[0]), address(chosen, 0)
    square = entry.zoom, entry.x, entry.y
    found.facts = stated(
        {
            "tile": name.removeprefix("tile "),
            "extent": {k: round(v, 7) for k, v in tile_box(*square)._asdict().items()}
            if in_grid(*square)
            else None,
            "time": period(entry.time_start, entry.time_end),
            "feature_count": entry.feature_count,
            "pack": next((pack.key for pack in index.manifest.packs[entry.pack_id :]), None),
            "offset": entry.offset,
            "bytes": entry.length,
            "inflated": entry.uncompressed_size,
            "crc32c": f"{entry.crc32c:#010x}",
        }
    )
    payload = _payload(found, index, entry, name)
    layers = found.facts["layers"] = []
    if payload is not None:
        start = _LAYER_COUNT.stop
        for layer in _frame_layers(found, payload, name):
            sections, end = _sections(layer, start)
            if end > len(payload):
                layer = _cut_short(layer, sections, payload)
            # The frame's own fault already explains a layer that is cut short.
            layers.append(_layer(found if end <= len(payload) else Findings(), index, layer, sections, name))
            start = end
        found.notes.append("The offsets of sections count from the start of the inflated tile.")
    rows = [(layer["name"], row) for layer in layers for row in layer.get("features", ())]
    found.pictures.append(Picture("Features", "feature", lambda most: _geojson(rows[:most])))


def _payload(found: Inspection, index: Index, entry: Entry, name: str) -> bytes | None:
    key, compressed = found.facts.get("pack"), index.manifest.compressed
    place = f"{key or index.manifest.directory.key}, byte {entry.offset}, {name}"
    with reading(found, place):
        if key is None:
            raise Rejected(
                BLOB_RANGE, f"the entry names pack {entry.pack_id}, which the manifest does not list"
            )
        limits.TILE_BYTES.check(entry.length)
        stored = index.store.read_range(key, entry.offset, entry.length) if entry.length else b""
        if isinstance(index.store, BundleStore) and key in index.store.header.objects:
            found.facts["bundle_offset"] = index.store.header.objects[key].offset + entry.offset
        try:
            return open_blob(stored, entry.blob, compressed, found.reporter(place))
        except Rejected as refusal:
            found.add(place, refusal)
        is_whole = index.store.size(key) == index.manifest.packs[entry.pack_id].length
        if not is_whole and (accident := accident_of(index.store, key)):
            found.notes.append(f"{key} is {accident}.")
        # The entry may be what is wrong, so try again without believing it.
        trusting = entry.blob._replace(
            length=len(stored), crc32c=crc32c(stored), uncompressed_size=limits.TILE_BYTES.value
        )
        with suppress(ValueError):
            return open_blob(stored, trusting, compressed)
        found.facts["stored_bytes"] = _dump(stored, 0)
    return None


def _frame_layers(found: Inspection, payload: bytes, name: str) -> tuple[FrameLayer, ...]:
    try:
        return decode_frame(payload, found.reporter(name)).layers
    except Rejected as refusal:
        found.add(name, refusal)
        found.facts["bytes_at_the_fault"] = _dump(payload, refusal.offset or 0)

    def first(count: int, filler: int = 0) -> tuple[FrameLayer, ...] | None:
        with suppress(Rejected):
            head = encode_frame(Frame(()))[: _LAYER_COUNT.start] + count.to_bytes(2, "little")
            return decode_frame(head + payload[_LAYER_COUNT.stop :] + bytes(filler)).layers
        return None

    declared = int.from_bytes(payload[_LAYER_COUNT], "little")
    whole = bisect_left(range(declared + 1), True, key=lambda count: first(count) is None) - 1
    # With zeros for its missing end, a layer that is cut short still shows its table of sections.
    return first(min(whole + 1, declared), _FILLER) or first(whole) or ()


def _cut_short(layer: FrameLayer, rows: list[Document], payload: bytes) -> FrameLayer:
    sections = []
    for (tag, _), row in zip(layer.sections, rows, strict=True):
        sections.append(Section(tag, data := payload[row["offset"] : row["offset"] + row["bytes"]]))
        row["present"] = len(data)
    return replace(layer, sections=tuple(sections))


def _dump(data: bytes, offset: int) -> list[Document]:
    near = Rejected(BLOB_RANGE, "", offset=min(offset, len(data) - 1))
    return [
        {
            "offset": int(row.offset),
            "hex": " ".join(cell[0] for cell in row.cells),
            "text": "".join(cell[1] for cell in row.cells),
        }
        for row in byte_rows(bytes_picture(data, near))
    ]


def _sections(layer: FrameLayer, start: int) -> tuple[list[Document], int]:
    """Return where each section is, and where the next layer starts."""
    hashes = len((layer.core_hash or "") + (layer.props_hash or "")) // 2
    # The name with its length, two schema references, and the table with its count.
    offset = start + 2 + len(layer.name.encode()) + 2 + hashes + 1 + 5 * len(layer.sections)
    rows = []
    for tag, data in layer.sections:
        offset += padding(offset)
        rows.append({"section": _TAG_NAMES.get(tag, f"tag {tag}"), "offset": offset, "bytes": len(data)})
        offset += len(data)
    return rows, offset + padding(offset)


def _layer(found: Findings, index: Index, layer: FrameLayer, sections: list[Document], name: str) -> Document:
    templates, place = index.manifest.templates, f"{name}, layer {layer.name}"
    columns, decoded = [], None
    with suppress(Rejected):
        for splice in filter(None, splices(layer, templates)):
            columns += columns_of(read_template(splice.template).schema)
    with found.past(place):
        decoded = decode_layer(layer, templates, found.reporter(place))
    with suppress(Rejected):
        # The geometry may have outlived the properties.
        decoded = decoded or decode_layer(replace(layer, props_ref=SchemaRef.ABSENT), templates)
    facts = {
        "core_schema": layer.core_hash,
        "props_schema": layer.props_hash,
        "tile_meta": (layer.section(Tag.TILE_META) or b"").decode(errors="replace"),
        "sections": sections,
        "columns": columns,
        "features": decoded and [_feature(decoded.kind, each) for each in decoded.features],
    }
    return {"name": layer.name, **stated(facts)}


def _feature(kind: GeometryKind, each: Feature) -> Document:
    coordinates = _lists(each.geometry)
    if kind == GeometryKind.POLYGON:
        parts = pairwise([*(each.part_offsets or (0,)), len(coordinates)])
        geometry = geometry_of("Polygon", [coordinates[start:stop] for start, stop in parts])
    else:
        geometry = geometry_of("Point" if kind == GeometryKind.POINT else "LineString", [coordinates])
    extras = {name: getattr(each, name) for name in ("vertex_time", *VERTEX_VALUE_COLUMNS, "triangles")}
    return {
        "id": str(each.id),
        **period(each.start_time, each.end_time),
        "geometry": geometry,
        **stated({"properties": dict(each.properties), **extras}),
    }


def _lists(nested: Any) -> Any:
    return [_lists(each) for each in nested] if isinstance(nested, tuple) else nested


def _geojson(rows: list[tuple[str, Document]]) -> Iterator[Document]:
    for layer, row in rows:
        own = {
            f"stt:{key}": value for key, value in row.items() if key not in ("id", "geometry", "properties")
        }
        properties = row.get("properties", {}) | {"stt:layer": layer} | own
        yield {
            "type": "Feature",
            "id": row["id"],
            "geometry": on_the_globe(row["geometry"]),
            "properties": properties,
        }
