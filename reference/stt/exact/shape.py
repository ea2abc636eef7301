"""What a layer's schemas and TILE_META keys say together, before any value is read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from reference.jsontext import NotJson, parse_json
from reference.requirement import Rejected
from reference.stt.constants import (
    CORE_COLUMNS,
    EXTENSION_NAME,
    QUANT_KEY,
    VERTEX_VALUE_COLUMNS,
    Capability,
    GeometryKind,
)
from reference.stt.exact.tile_meta import Affine, Form, is_number
from reference.stt.faults import brief
from reference.stt.features import NUMBER, TEXT, vector_type
from reference.stt.requirements import frame, payload

NESTING = {GeometryKind.POINT: 0, GeometryKind.LINESTRING: 1, GeometryKind.POLYGON: 2}
COMPONENTS = {pa.float32(): "f32", pa.uint8(): "u8"}
_KINDS = {f"geoarrow.{kind}".encode(): kind for kind in GeometryKind}
_INDEX_TYPES = (pa.uint16(), pa.int32())


@dataclass(frozen=True)
class Shape:
    kind: GeometryKind
    width: int
    """Coordinates in a position: 2 or 3."""
    grid: tuple[Affine, ...] | None
    """One affine for each axis, if the coordinates are quantized."""
    core: tuple[str, ...]
    """The reserved columns that are stored."""
    properties: Mapping[str, str]
    form: Form

    @property
    def capabilities(self) -> set[Capability]:
        """All that a reader needs but `triangles-partial`, which shows only in the values."""
        used = {
            Capability.ATTR_QUANT: any(name in self.properties for name in self.form.quantized),
            Capability.COORD_QUANT: self.grid is not None,
            Capability.ELEVATION_FOLD: self.width == 3,
            Capability.TIME_DELTA: self.form.compact_start or self.form.end is not None,
            Capability.VERTEX_TIME_FEATURE_ANCHOR: self.form.feature_anchored and "vertex_time" in self.core,
            Capability.VERTEX_VALUE_QUANT: bool(self.form.quantized_vertex_values),
        }
        return {capability for capability, is_used in used.items() if is_used}


def shape_of(core: pa.Schema, props: pa.Schema | None, form: Form) -> Shape:
    """Refuse a layer that cannot be decoded. Columns that CORE does not reserve are left out."""
    fields = {field.name: field for field in core if field.name in CORE_COLUMNS}
    if len(fields) < sum(name in CORE_COLUMNS for name in core.names):
        raise Rejected(frame.CORE_ORDER, "a CORE column is repeated", actual=brief(core.names))
    types = {name: field.type for name, field in fields.items()}
    _require_times(types, form)
    _require_type(types, "id", pa.uint64())
    if "geometry" not in fields:
        raise Rejected(payload.GEOMETRY, "the layer has no geometry column")
    kind, width, leaf = _geometry(fields["geometry"])
    _require_vertex_time(types, form)
    _require_vertex_values(types, form)
    _require_items(types, "triangles", pa.uint16(), pa.uint32())
    _require_items(types, "part_offsets", pa.uint32())
    grid = _grid(fields["geometry"], width, leaf)
    return Shape(kind, width, grid, tuple(fields), {} if props is None else _properties(props, form), form)


def _require_type(types: Mapping[str, Any], name: str, expected: pa.DataType) -> None:
    if types.get(name) != expected:
        actual = str(types.get(name, "no column"))
        raise Rejected(payload.CORE_TYPES, f"{name} is missing or mistyped", str(expected), actual)


def _item_type(kind: pa.DataType) -> Any:
    return kind.value_type if pa.types.is_list(kind) else None


def _require_items(types: Mapping[str, Any], name: str, *allowed: pa.DataType) -> None:
    if name in types and _item_type(types[name]) not in allowed:
        expected = "a list of " + " or ".join(map(str, allowed))
        raise Rejected(payload.CORE_TYPES, f"{name} is mistyped", expected, str(types[name]))


def _require_times(types: Mapping[str, Any], form: Form) -> None:
    compact = {"start_time": form.compact_start, "end_time": form.end is not None}
    for name, is_compact in compact.items():
        stored = None if name == "end_time" and form.end == "zero" else pa.uint32()
        if is_compact != (types.get(name) == stored) and (is_compact or name in types):
            expected = str(stored or "no column") if is_compact else "int64"
            message = f"{name} is not in the form that TILE_META declares"
            raise Rejected(frame.TIME_COLUMNS, message, expected, str(types.get(name, "no column")))
        if not is_compact:
            _require_type(types, name, pa.int64())


def _require_vertex_time(types: Mapping[str, Any], form: Form) -> None:
    allowed = [pa.int64()]
    if form.layer_anchored or form.feature_anchored:
        allowed = [pa.uint16(), pa.uint32()] if form.layer_anchored else [pa.uint16()]
    if "vertex_time" in types and _item_type(types["vertex_time"]) not in allowed:
        expected = "a list of " + " or ".join(map(str, allowed))
        message = "vertex_time is not in the form that TILE_META declares"
        raise Rejected(frame.VERTEX_TIME_FORMS, message, expected, str(types["vertex_time"]))


def _require_vertex_values(types: Mapping[str, Any], form: Form) -> None:
    for name in form.quantized_vertex_values:
        if name not in VERTEX_VALUE_COLUMNS or name not in types or _item_type(types[name]) != pa.uint16():
            message = f"vq names {brief(name)}, which is not a per-vertex UInt16 column of this layer"
            raise Rejected(frame.VQ_COLUMNS, message)
    for name in VERTEX_VALUE_COLUMNS:
        if name not in form.quantized_vertex_values:
            _require_items(types, name, pa.float32())


def _geometry(field: pa.Field) -> tuple[GeometryKind, int, pa.DataType]:
    name = (field.metadata or {}).get(EXTENSION_NAME, b"")
    if name not in _KINDS:
        expected = ", ".join(known.decode() for known in _KINDS)
        raise Rejected(payload.GEOMETRY, "geometry has no known GeoArrow name", expected, brief(name)[1:])
    kind, position, depth = _KINDS[name], field.type, 0
    while pa.types.is_list(position):
        position, depth = position.value_type, depth + 1
    widths = (2, 3) if kind == GeometryKind.POINT else (2,)
    if (
        depth != NESTING[kind]
        or not pa.types.is_fixed_size_list(position)
        or position.list_size not in widths
    ):
        raise Rejected(payload.GEOMETRY, f"geometry is not laid out as a {kind}", actual=str(field.type))
    return kind, position.list_size, position.value_type


def _grid(field: pa.Field, width: int, leaf: pa.DataType) -> tuple[Affine, ...] | None:
    text = field.metadata.get(QUANT_KEY)
    if leaf != (pa.float64() if text is None else pa.int32()):
        message = f"the coordinates are {leaf} {'without' if text is None else 'with'} stt:quant"
        raise Rejected(payload.COORD_QUANT, message, "double without it, or int32 with it")
    if text is None:
        return None
    try:
        document = parse_json(text)
    except NotJson as error:
        raise Rejected(payload.COORD_QUANT, f"stt:quant is not JSON: {error.cause}") from None
    grid = []
    for axis in "xyz"[:width]:
        origin, step = (
            document.get(k) if isinstance(document, dict) else None for k in (f"{axis}0", f"s{axis}")
        )
        if origin is None or step is None or not (is_number(origin) and is_number(step) and step > 0):
            message = f"stt:quant lacks an origin or a positive step for {axis}"
            raise Rejected(payload.COORD_QUANT, message, actual=brief(document))
        grid.append(Affine(float(origin), float(step)))
    return tuple(grid)


def _properties(schema: pa.Schema, form: Form) -> dict[str, str]:
    quantized = set(form.quantized)
    found = {field.name: _property_type(field, field.name in quantized) for field in schema}
    if len(found) < len(schema):
        raise Rejected(payload.PROPERTY_TYPES, "two properties have one name", actual=brief(schema.names))
    return found


def _property_type(field: pa.Field, quantized: bool) -> str:
    kind, name = field.type, brief(field.name)
    if quantized != (kind in _INDEX_TYPES):
        message = f"property {name} is {kind} and is {'' if quantized else 'not '}listed in qa"
        raise Rejected(payload.ATTR_QUANT, message)
    if quantized or kind == pa.float64():
        return NUMBER
    if kind == pa.string():
        return TEXT
    if pa.types.is_dictionary(kind) and (kind.index_type, kind.value_type) == (pa.uint16(), pa.string()):
        return TEXT
    if pa.types.is_fixed_size_list(kind) and kind.value_type in COMPONENTS and kind.list_size > 0:
        return vector_type(COMPONENTS[kind.value_type], kind.list_size)
    raise Rejected(payload.PROPERTY_TYPES, f"property {name} has a type that STT lacks", actual=str(kind))
