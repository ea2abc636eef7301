"""Datasets with one fault deep inside, sealed so that it reaches the decoder of that part."""

import struct
from dataclasses import replace
from typing import Any

from conformance.forge.edits import Edit, overwriting
from conformance.forge.stt.arrow import F64, I32, I64
from conformance.forge.stt.columns import list_column
from conformance.forge.stt.edits import each_entry, each_section, each_table
from conformance.forge.stt.layers import StoredLayer
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import payloads
from conformance.suite.stt.specimens.containers import PAGED, PLAIN
from reference.stt.constants import END_OF_STREAM, I64_MAX, Tag
from reference.stt.exact.frame import Frame
from reference.stt.requirements import directory, frame, objects, payload, time

_NAME_AT = 8
_CORE_REFERENCE_AT = _NAME_AT + len("default")


def _first_tile(specimen: Specimen) -> Specimen:
    return replace(specimen, pieces=specimen.pieces[:1])


_CODED, _GRID, _MATRIX, _STEPS, _TRIANGLES = map(
    _first_tile,
    (payloads.TAIL_DICTIONARIES, payloads.GRID, payloads.MATRIX, payloads.SHORT_STEPS, payloads.TRIANGLES),
)


def _declared(name: str, **changes: Any) -> Edit[StoredLayer]:
    """Change a CORE column's field and keep its values."""
    return lambda layer: layer.with_core(
        layer.core[name]._replace(field=replace(layer.core[name].field, **changes))
    )


def _geometry_with(key: str, value: str | None) -> Edit[StoredLayer]:
    def edit(layer: StoredLayer) -> StoredLayer:
        metadata = {**layer.core["geometry"].field.metadata, key: value}
        return _declared("geometry", metadata={k: v for k, v in metadata.items() if v is not None})(layer)

    return edit


def _items(name: str, kind: str) -> Edit[StoredLayer]:
    return lambda layer: layer.with_core(
        list_column(name, kind, layer.core[name].values, layer.core[name].field.nullable)
    )


def _non_null_properties(layer: StoredLayer) -> StoredLayer:
    props = {name: it._replace(field=replace(it.field, nullable=False)) for name, it in layer.props.items()}
    return replace(layer, props=props)


def _without(tag: Tag) -> Edit[Frame]:
    return each_table(lambda table: tuple(section for section in table if section.tag != tag))


def _swapped(tag: Tag, layout: str, old: tuple[int, ...], new: tuple[int, ...]) -> Edit[Frame]:
    """Replace the last buffer of a section that holds these numbers."""

    def edit(data: bytes) -> bytes:
        return overwriting(data.rindex(struct.pack(layout, *old)), struct.pack(layout, *new))(data)

    return each_section(tag, edit)


INTACT = [
    PLAIN.but("bytes-after-last-layer", frame.LAYOUT, payload=lambda data: data + bytes(8)),
    PLAIN.but("no-tile-meta", frame.META_JSON, frame=_without(Tag.TILE_META)),
    PLAIN.but(
        "no-end-marker",
        frame.SPLICE,
        frame=each_section(Tag.CORE_BATCH, lambda data: data.removesuffix(END_OF_STREAM)),
    ),
]
"""As in `damaged`, their features can still be read."""

CONTAINERS = [
    PAGED.but(
        "leaf-miscounted",
        directory.LEAF_COUNT,
        root=lambda root: replace(root, pages=(root.pages[0], replace(root.pages[1], entry_count=2))),
    ),
    PLAIN.but("zstd-cut", objects.ZSTD_FRAME, blob=lambda data: data[:-9]),
    PLAIN.but(
        "zstd-garbled", objects.ZSTD_FRAME, blob=lambda data: overwriting(6, bytes([data[6] | 4]))(data)
    ),
    PLAIN.but(
        "blob-short-of-its-size",
        objects.BLOB_SIZE,
        entries=each_entry(uncompressed_size=lambda entry: entry.uncompressed_size + 8),
    ),
]
FRAMES = [
    PLAIN.but("name-not-utf8", frame.LAYOUT, payload=overwriting(_NAME_AT, b"\xff")),
    PLAIN.but("core-reference-2", frame.SECTIONS, payload=overwriting(_CORE_REFERENCE_AT, b"\x02")),
    PLAIN.but("no-core-batch", frame.SECTIONS, frame=_without(Tag.CORE_BATCH)),
    PLAIN.but("repeated-tag", frame.TAG_ORDER, frame=each_table(lambda table: (*table, table[-1]))),
]
TILE_META = [
    PLAIN.but("tile-meta-cut", frame.META_JSON, frame=each_section(Tag.TILE_META, lambda text: text[:-1])),
    PLAIN.but("tile-meta-list", frame.META_JSON, frame=each_section(Tag.TILE_META, lambda text: b"[]")),
    payloads.QUANTIZED.but(
        "affine-without-step", frame.META_JSON, layer=lambda layer: layer.with_meta(qa={"level": [0.0]})
    ),
    _STEPS.but("time-step-0", frame.VERTEX_TIME_FORMS, layer=lambda layer: layer.with_meta(vt=[0, 0])),
    _MATRIX.but("matrix-of-0-buckets", payload.MATRIX, layer=lambda layer: layer.with_meta(vb=0)),
    payloads.DURATIONS.but(
        "times-overflow", time.NON_NEGATIVE, layer=lambda layer: layer.with_meta(t0=I64_MAX)
    ),
]
SCHEMAS = [
    PLAIN.but("float-times", payload.CORE_TYPES, layer=_declared("end_time", type=F64)),
    PLAIN.but(
        "unknown-geometry", payload.GEOMETRY, layer=_geometry_with("ARROW:extension:name", "geoarrow.box")
    ),
    PLAIN.but(
        "points-named-polygons",
        payload.GEOMETRY,
        layer=_geometry_with("ARROW:extension:name", "geoarrow.polygon"),
    ),
    _GRID.but("indices-without-grid", payload.COORD_QUANT, layer=_geometry_with("stt:quant", None)),
    _GRID.but(
        "grid-without-steps", payload.COORD_QUANT, layer=_geometry_with("stt:quant", '{"x0":0,"y0":0}')
    ),
    _STEPS.but("steps-without-origin", frame.VERTEX_TIME_FORMS, layer=lambda layer: layer.with_meta(vt=None)),
    _STEPS.but("signed-steps", frame.VERTEX_TIME_FORMS, layer=_items("vertex_time", I64)),
    _TRIANGLES.but("signed-triangles", payload.CORE_TYPES, layer=_items("triangles", I32)),
]
STREAMS = [
    PLAIN.but(
        "no-record-batch", payload.ARROW_STREAM, frame=each_section(Tag.CORE_BATCH, lambda _: END_OF_STREAM)
    ),
    PLAIN.but(
        "null-start",
        payload.NULLABILITY,
        layer=lambda layer: layer.with_values("start_time", lambda times: [times[0], None]),
    ),
    PLAIN.but("null-where-none-is-declared", payload.NULLABILITY, layer=_non_null_properties),
    payloads.LINES.but(
        "offset-past-vertices",
        payload.ARROW_STREAM,
        frame=_swapped(Tag.CORE_BATCH, "<4i", (0, 3, 5, 9), (0, 3, 1 << 30, 9)),
    ),
    _CODED.but(
        "key-past-dictionary",
        payload.ARROW_STREAM,
        frame=_swapped(Tag.PROPS_BATCH, "<4H", (1, 0, 1, 0), (1, 0, 60_000, 0)),
    ),
]
