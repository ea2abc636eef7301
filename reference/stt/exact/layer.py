"""From a tile's payload to canonical features (sections 5.2.4 to 5.2.6 and the tile payload page)."""

import math
import struct
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from reference import units
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.constants import I64_MAX, NO_VALUE, VERTEX_VALUE_COLUMNS, Tag
from reference.stt.exact.frame import FrameLayer, decode_frame
from reference.stt.exact.shape import NESTING, Shape, shape_of
from reference.stt.exact.streams import Splice, check_tail, read_table, read_template, splices
from reference.stt.exact.tile_meta import Affine, TileMeta, decode_tile_meta
from reference.stt.faults import Report, brief, ignore
from reference.stt.features import Feature, Layer, Value
from reference.stt.requirements import payload as rules
from reference.stt.requirements.time import NON_NEGATIVE


def decode_payload(
    payload: bytes, templates: Mapping[str, bytes], report: Report = ignore
) -> tuple[Layer, ...]:
    return tuple(decode_layer(layer, templates, report) for layer in decode_frame(payload, report).layers)


def decode_layer(layer: FrameLayer, templates: Mapping[str, bytes], report: Report = ignore) -> Layer:
    meta = decode_tile_meta(layer.section(Tag.TILE_META), report)
    core, props = (splice and _read(splice, report) for splice in splices(layer, templates))
    assert core is not None
    shape = shape_of(core.schema, None if props is None else props.schema, meta.form)
    core = core.select(shape.core)
    require_decodable(core, props)
    columns = {name: _values(props[name]) for name in shape.properties} if props is not None else {}
    features = (
        _feature(
            row, {name: _property(name, values[i], meta) for name, values in columns.items()}, shape, meta
        )
        for i, row in enumerate(core.to_pylist())
    )
    buckets = meta.vb if "vertex_value_matrix" in shape.core else None
    return Layer(layer.name, shape.kind, tuple(features), shape.properties, buckets)


def require_decodable(core: pa.Table, props: pa.Table | None) -> None:
    """Refuse unequal row counts, and nulls that stand for nothing. `core` has only reserved columns."""
    if props is not None and props.num_rows != core.num_rows:
        raise Rejected(
            rules.ROW_COUNTS, "CORE and PROPS differ in rows", core.num_rows, props.num_rows, unit=units.ROWS
        )
    values = 0
    for table in (core,) if props is None else (core, props):
        for field, column in zip(table.schema, table.columns, strict=True):
            name = field.name
            # pyarrow reads a null in a column that is declared non-null, and arrow-rs does not.
            nullable = field.nullable and (table is props or name in ("vertex_time", *VERTEX_VALUE_COLUMNS))
            for depth, level in (pair for chunk in column.chunks for pair in enumerate(_levels(chunk))):
                if level.null_count and (depth or not nullable):
                    raise Rejected(rules.NULLABILITY, f"column {brief(name)} holds a null where none may be")
                values += len(level)
    limits.LAYER_VALUES.check(values)


def _levels(array: pa.Array) -> Iterator[pa.Array]:
    yield array
    if array.type.num_fields:
        yield from _levels(items_of(array))


def items_of(lists: pa.Array) -> pa.Array:
    """Return `lists.flatten()`, where possible without loading pyarrow.compute, which is slow to import."""
    # An array without rows may have no offset either, on which pyarrow's `flatten` crashes.
    if not len(lists):
        return lists.values[:0]
    if lists.null_count:
        return lists.flatten()
    if pa.types.is_fixed_size_list(lists.type):
        return lists.values.slice(lists.offset * lists.type.list_size, len(lists) * lists.type.list_size)
    return lists.values[lists.offsets[0].as_py() : lists.offsets[-1].as_py()]


def _read(splice: Splice, report: Report) -> pa.Table:
    check_tail(read_template(splice.template, report), splice.tail, report)
    return read_table(splice.template + splice.tail)


def _values(column: pa.ChunkedArray) -> list[Any]:
    if not pa.types.is_dictionary(column.type):
        return list(column.to_pylist())
    # pyarrow would copy a category for each row, which a small tile can turn into terabytes.
    values = []
    for chunk in column.chunks:
        categories = chunk.dictionary.to_pylist()
        values += [None if key is None else categories[key] for key in chunk.indices.to_pylist()]
    return values


def _feature(row: Mapping[str, Any], properties: dict[str, Value], shape: Shape, meta: TileMeta) -> Feature:
    start = _start_time(row, meta)
    return Feature(
        id=row["id"],
        start_time=start,
        end_time=_end_time(row, start, meta),
        geometry=_geometry(row["geometry"], NESTING[shape.kind], shape.grid),
        properties=properties,
        vertex_time=_vertex_time(row.get("vertex_time"), start, meta),
        vertex_value=_vertex_values(row.get("vertex_value"), meta.vq.get("vertex_value")),
        vertex_value_matrix=_vertex_values(
            row.get("vertex_value_matrix"), meta.vq.get("vertex_value_matrix")
        ),
        triangles=tuple(row.get("triangles", ())) or None,
        part_offsets=tuple(row.get("part_offsets", (0,))),
    )


def _time(value: int) -> int:
    if value > I64_MAX:
        raise Rejected(NON_NEGATIVE, "a time overflows 64 bits", actual=value, unit=units.MILLISECONDS)
    return value


def _start_time(row: Mapping[str, Any], meta: TileMeta) -> int:
    anchor = meta.t0 if meta.st == "u32" and meta.t0 is not None else 0
    return _time(anchor + row["start_time"])


def _end_time(row: Mapping[str, Any], start: int, meta: TileMeta) -> int:
    if meta.et == "zero":
        return start
    return _time(start + row["end_time"] if meta.et == "dur32" else row["end_time"])


def _geometry(stored: list[Any], depth: int, grid: tuple[Affine, ...] | None) -> tuple[Any, ...]:
    if depth:
        return tuple(_geometry(part, depth - 1, grid) for part in stored)
    if grid is None:
        return tuple(stored)
    return tuple(axis.origin + index * axis.step for index, axis in zip(stored, grid, strict=True))


def _vertex_time(stored: list[int] | None, start: int, meta: TileMeta) -> tuple[int, ...] | None:
    if stored is None:
        return None
    origin, step = meta.vt or ((0, 1) if meta.vtf is None else (start, meta.vtf))
    return tuple(_time(origin + delta * step) for delta in stored)


def _vertex_values(stored: list[float] | None, affine: Affine | None) -> tuple[float, ...] | None:
    if stored is None:
        return None
    if affine is None:
        return tuple(stored)
    return tuple(math.nan if q == NO_VALUE else to_float32(affine.origin + q * affine.step) for q in stored)


def to_float32(value: float) -> float:
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.copysign(math.inf, value)


def _property(name: str, stored: Any, meta: TileMeta) -> Value:
    if stored is None or isinstance(stored, str):
        return stored
    if isinstance(stored, list):
        return tuple(map(float, stored))
    affine = meta.qa.get(name)
    return float(stored if affine is None else affine.origin + stored * affine.step)
