"""Tiles and features as they travel, and their conversion to and from the reference's model."""

from collections.abc import Callable, Mapping
from typing import Any

from conformance.wire import F64, I64, INT, TEXT, U64, list_of, optional, record
from reference.stt.constants import GeometryKind
from reference.stt.features import Feature, Layer, Tile, Value

Form = Mapping[str, Any]

_ADDRESS = {"zoom": INT, "x": INT, "y": INT, "time_start": I64, "variant_id": INT, "bucket_ms": optional(U64)}
ADDRESS = record(**_ADDRESS)
LISTING = record(**_ADDRESS, time_end=I64, cover_t_min=optional(I64), feature_count=INT)
FEATURE = record(
    id=U64,
    start_time=I64,
    end_time=I64,
    geometry=list_of(list_of(list_of(F64))),
    values=list_of(
        optional(record(number=optional(F64), text=optional(TEXT), vector=optional(list_of(F64))))
    ),
    vertex_time=optional(list_of(I64)),
    vertex_value=optional(list_of(F64)),
    vertex_value_matrix=optional(list_of(F64)),
    triangles=optional(list_of(INT)),
    part_offsets=optional(list_of(INT)),
)
LAYER = record(
    name=TEXT,
    kind=TEXT,
    columns=list_of(record(name=TEXT, type=TEXT)),
    value_buckets=optional(INT),
    features=list_of(FEATURE),
)
TILE = record(**_ADDRESS, layers=list_of(LAYER))

ABOUT_ADDRESSES = (
    "`bucket_ms` is the width of a temporal LOD tile; for the base tier it is null or the base width."
)
ABOUT_TILES = (
    f"{ABOUT_ADDRESSES} A layer's `kind` is point, linestring or polygon, and `value_buckets` is the `vb` "
    "of its matrix. `columns` lists its properties, each of type number, text, f32[N] or u8[N], and a "
    "feature's `values` has one item per column: null, or a record with just that type's field set "
    "(`vector` for the last two). `geometry` is a list of rings of positions in degrees: [[[lon, lat]]] "
    "for a point, which may have an altitude too, one ring for a line, and all rings of all parts for a "
    "polygon. Times are absolute Unix ms, and nothing is quantized. A per-vertex list or `triangles` is "
    "null where the column is absent or the feature's list is null or empty, and `part_offsets` is null or "
    "[0] for a feature of one part."
)


def address_of(form: Form) -> tuple[Any, ...]:
    return tuple(form[name] for name in _ADDRESS)


def address_form(item: object) -> dict[str, Any]:
    """Take the address of a `Tile` or of a directory entry."""
    return {name: getattr(item, name) for name in _ADDRESS}


def listing_form(entry: object) -> dict[str, Any]:
    return address_form(entry) | {
        name: getattr(entry, name) for name in ("time_end", "cover_t_min", "feature_count")
    }


def tile_form(tile: Tile) -> dict[str, Any]:
    return address_form(tile) | {"layers": [_layer_form(layer) for layer in tile.layers]}


def tile_from(form: Form) -> Tile:
    return Tile(**{name: form[name] for name in _ADDRESS}, layers=tuple(map(_layer_from, form["layers"])))


def _layer_form(layer: Layer) -> Form:
    return {
        "name": layer.name,
        "kind": str(layer.kind),
        "columns": [{"name": name, "type": kind} for name, kind in layer.columns.items()],
        "value_buckets": layer.value_buckets,
        "features": [_feature_form(feature, layer) for feature in layer.features],
    }


_RINGS: dict[GeometryKind, Callable[[Any], list[Any]]] = {
    GeometryKind.POINT: lambda point: [[list(point)]],
    GeometryKind.LINESTRING: lambda line: [list(map(list, line))],
    GeometryKind.POLYGON: lambda rings: [list(map(list, ring)) for ring in rings],
}
_GEOMETRY: dict[GeometryKind, Callable[[list[Any]], tuple[Any, ...]]] = {
    GeometryKind.POINT: lambda rings: tuple(rings[0][0]),
    GeometryKind.LINESTRING: lambda rings: tuple(map(tuple, rings[0])),
    GeometryKind.POLYGON: lambda rings: tuple(tuple(map(tuple, ring)) for ring in rings),
}


def _feature_form(feature: Feature, layer: Layer) -> Form:
    return {
        "id": feature.id,
        "start_time": feature.start_time,
        "end_time": feature.end_time,
        "geometry": _RINGS[layer.kind](feature.geometry),
        "values": list(map(_value_form, map(feature.properties.get, layer.columns))),
        "vertex_time": list(feature.vertex_time) if feature.vertex_time else None,
        "vertex_value": list(feature.vertex_value) if feature.vertex_value else None,
        "vertex_value_matrix": list(feature.vertex_value_matrix) if feature.vertex_value_matrix else None,
        "triangles": list(feature.triangles) if feature.triangles else None,
        "part_offsets": list(feature.part_offsets) if len(feature.part_offsets) > 1 else None,
    }


def _value_form(value: Value) -> Form | None:
    if value is None:
        return None
    if isinstance(value, tuple):
        return {"number": None, "text": None, "vector": list(value)}
    number, text = (None, value) if isinstance(value, str) else (value, None)
    return {"number": number, "text": text, "vector": None}


def _layer_from(form: Form) -> Layer:
    kind = GeometryKind(form["kind"])
    columns = {column["name"]: column["type"] for column in form["columns"]}
    features = tuple(_feature_from(feature, kind, list(columns)) for feature in form["features"])
    return Layer(form["name"], kind, features, columns, form["value_buckets"])


def _feature_from(form: Form, kind: GeometryKind, names: list[str]) -> Feature:
    return Feature(
        form["id"],
        form["start_time"],
        form["end_time"],
        _GEOMETRY[kind](form["geometry"]),
        dict(zip(names, map(value_from, form["values"]), strict=True)),
        _tuple_of(form["vertex_time"]),
        _tuple_of(form["vertex_value"]),
        _tuple_of(form["vertex_value_matrix"]),
        _tuple_of(form["triangles"]),
        tuple(form["part_offsets"] or (0,)),
    )


def _tuple_of(items: list[Any] | None) -> tuple[Any, ...] | None:
    return tuple(items) if items else None


def value_from(form: Form | None) -> Value:
    if form is None:
        return None
    if form["vector"] is not None:
        return tuple(form["vector"])
    value: Value = form["number"] if form["text"] is None else form["text"]
    return value
