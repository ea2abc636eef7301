"""A layer's CORE batch, and the TILE_META keys that go with it (sections 5.2.3 to 5.2.6)."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from reference.requirement import Rejected
from reference.stt.constants import (
    CRS84,
    EXTENSION_METADATA,
    EXTENSION_NAME,
    I32_MAX,
    QUANT_KEY,
    U16_MAX,
    U32_MAX,
    VERTEX_VALUE_COLUMNS,
)
from reference.stt.exact.layer import to_float32
from reference.stt.exact.shape import NESTING
from reference.stt.exact.tile_meta import Affine
from reference.stt.features import Feature, Layer, positions
from reference.stt.requirements import payload
from reference.stt.writer import quantize
from reference.stt.writer.options import WriteOptions

Column = tuple[pa.Field, list[Any]]
Meta = dict[str, Any]

_CRS = json.dumps({"crs": CRS84, "crs_type": "authority_code"}, separators=(",", ":"))


def core_batch(layer: Layer, options: WriteOptions, meta: Meta) -> pa.RecordBatch:
    """Encode the features in the order given, and add to `meta` the keys that the columns need."""
    features = layer.features
    columns = [
        (pa.field("id", pa.uint64(), False), [feature.id for feature in features]),
        *_times(features, options, meta),
        _geometry(layer, options),
        *_vertex_time(features, options, meta),
        *_vertex_values(layer, options, meta),
        *_polygon_columns(features),
    ]
    metadata = {"stt:geometry": f"geoarrow.{layer.kind}", "stt:layer": layer.name}
    if any(field.name == "triangles" for field, _ in columns):
        metadata["stt:has_triangles"] = "true"
    schema = pa.schema([field for field, _ in columns], metadata)
    return pa.record_batch([pa.array(values, field.type) for field, values in columns], schema=schema)


def _times(features: Sequence[Feature], options: WriteOptions, meta: Meta) -> Iterator[Column]:
    starts = [feature.start_time for feature in features]
    durations = [feature.end_time - feature.start_time for feature in features]
    compact = options.compact_times and bool(features)
    if features:
        meta["t0"] = min(starts)
    if compact and max(starts) - min(starts) <= U32_MAX:
        meta["st"] = "u32"
        yield pa.field("start_time", pa.uint32(), False), [start - meta["t0"] for start in starts]
    else:
        yield pa.field("start_time", pa.int64(), False), starts
    if compact and not any(durations):
        meta["et"] = "zero"
    elif compact and all(0 <= duration <= U32_MAX for duration in durations):
        meta["et"] = "dur32"
        yield pa.field("end_time", pa.uint32(), False), durations
    else:
        yield pa.field("end_time", pa.int64(), False), [feature.end_time for feature in features]


def _geometry(layer: Layer, options: WriteOptions) -> Column:
    widths = {len(vertex) for feature in layer.features for vertex in positions(layer.kind, feature.geometry)}
    width, depth = max(widths, default=2), NESTING[layer.kind]
    if len(widths) > 1 or width not in ((2,) if depth else (2, 3)):
        raise ValueError(f"layer {layer.name!r} needs positions of 2 coordinates, or only points of 3")
    values = [feature.geometry for feature in layer.features]
    leaf, metadata = pa.float64(), {EXTENSION_METADATA: _CRS}
    if options.coordinate_precision_m is not None:
        grid = quantize.coordinate_grid(options.coordinate_precision_m)[:width]
        leaf, metadata = pa.int32(), {QUANT_KEY: quantize.grid_text(grid)}
        values = [_on_grid(geometry, depth, grid) for geometry in values]
        if width == 3 and not all(-I32_MAX - 1 <= point[2] <= I32_MAX for point in values):
            raise Rejected(payload.GRID, f"an altitude in layer {layer.name!r} is past 32 bits on the grid")
    kind = pa.list_(pa.field("xyz"[:width], leaf, False), width)
    for name in ("vertices", "rings")[:depth]:
        kind = pa.list_(pa.field(name, kind, False))
    return pa.field("geometry", kind, False, {EXTENSION_NAME: f"geoarrow.{layer.kind}"} | metadata), values


def _on_grid(geometry: Sequence[Any], depth: int, grid: Sequence[Affine]) -> tuple[Any, ...]:
    if depth:
        return tuple(_on_grid(part, depth - 1, grid) for part in geometry)
    return tuple(map(quantize.index_of, geometry, grid))


def _vertex_time(features: Sequence[Feature], options: WriteOptions, meta: Meta) -> Iterator[Column]:
    if all(feature.vertex_time is None for feature in features):
        return
    item, key, step, origin = _vertex_time_form(features, options.vertex_time_precision_ms)
    if key:
        meta[key] = step if origin is None else [origin, step]
    anchors = (feature.start_time if origin is None else origin for feature in features)
    values = [
        feature.vertex_time and [(time - anchor) // step for time in feature.vertex_time]
        for feature, anchor in zip(features, anchors, strict=True)
    ]
    yield pa.field("vertex_time", pa.list_(item)), values


def _vertex_time_form(features: Sequence[Feature], ceiling: int) -> tuple[pa.DataType, str, int, int | None]:
    """Return the item type, the TILE_META key, the step, and the origin unless each feature has its own."""
    times = [time for feature in features for time in feature.vertex_time or ()]
    own = [time - feature.start_time for feature in features for time in feature.vertex_time or ()]
    if times:
        span, ceiling = max(times) - min(times), min(ceiling, U32_MAX)
        if (step := _step(span, U16_MAX)) <= ceiling:
            return pa.uint16(), "vt", step, min(times)
        if min(own) >= 0 and max(own) > 0 and (step := _step(max(own), U16_MAX)) <= ceiling:
            return pa.uint16(), "vtf", step, None
        if (step := _step(span, U32_MAX)) <= ceiling:
            return pa.uint32(), "vt", step, min(times)
    return pa.int64(), "", 1, 0


def _step(span: int, levels: int) -> int:
    return max(1, -(-span // levels))


def _vertex_values(layer: Layer, options: WriteOptions, meta: Meta) -> Iterator[Column]:
    for name in VERTEX_VALUE_COLUMNS:
        lists = [getattr(feature, name) for feature in layer.features]
        if all(values is None for values in lists):
            continue
        if name == "vertex_value_matrix":
            if not layer.value_buckets:
                raise ValueError(f"layer {layer.name!r} has a value matrix, so it needs value_buckets")
            meta["vb"] = layer.value_buckets
        lists = [values and [to_float32(value) for value in values] for values in lists]
        if options.quantize_vertex_values:
            affine = quantize.vertex_value_affine([value for values in lists for value in values or ()])
            meta.setdefault("vq", {})[name] = list(affine)
            lists = [values and [quantize.vertex_value_index(v, affine) for v in values] for values in lists]
        yield pa.field(name, pa.list_(pa.uint16() if options.quantize_vertex_values else pa.float32())), lists


def _polygon_columns(features: Sequence[Feature]) -> Iterator[Column]:
    triangles = [feature.triangles or () for feature in features]
    if any(triangles):
        narrow = max(index for indices in triangles for index in indices) <= U16_MAX
        yield pa.field("triangles", pa.list_(pa.uint16() if narrow else pa.uint32()), False), triangles
    if any(len(feature.part_offsets) > 1 for feature in features):
        yield pa.field("part_offsets", pa.list_(pa.uint32()), False), [f.part_offsets for f in features]
