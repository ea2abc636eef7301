"""The rules for a layer's Arrow schemas that a reader can do without."""

from collections.abc import Iterator
from functools import lru_cache

import pyarrow as pa

from conformance.report.findings import Severity
from conformance.validate.stt.summary import Layout, Recurring
from reference.jsontext import parse_json
from reference.stt.constants import CORE_COLUMNS, CRS84, EXTENSION_METADATA, GeometryKind
from reference.stt.exact.shape import Shape
from reference.stt.fast.columns import shape_of_kind
from reference.stt.fast.grouping import Kind, template_of
from reference.stt.faults import brief
from reference.stt.requirements import frame, payload

SCHEMA_RULES = (
    *(
        frame.CORE_ORDER,
        frame.CORE_CLOSED,
        frame.PROPS_WHEN_NEEDED,
        frame.META_KEYS_USED,
        frame.META_PER_TILE,
    ),
    *(payload.NULLABILITY, payload.CRS, payload.SCHEMA_METADATA, payload.COLUMN_FITS_GEOMETRY),
    *(payload.MATRIX_ALONE, payload.METADATA_SORTED, payload.TEMPORAL_METADATA),
)
_NON_NULL = "id", "start_time", "end_time", "geometry", "triangles", "part_offsets"
_ONLY_FOR = {
    "vertex_time": GeometryKind.LINESTRING,
    "triangles": GeometryKind.POLYGON,
    "part_offsets": GeometryKind.POLYGON,
}
_PER_TILE_KEYS = {
    *(b"stt:qa", b"stt:time_offset_ms", b"stt:vertex_value_buckets", b"stt:vertex_time_origin_ms"),
    *(b"stt:vertex_time_step_ms", b"stt:vertex_time_feature_step_ms"),
}


@lru_cache(maxsize=256)
def schema_faults(kind: Kind, migrated: bool) -> list[Recurring]:
    shape, schemas = shape_of_kind(kind), _schemas(kind)
    faults = (
        *_column_faults(shape, *schemas),
        *_unused_keys(shape),
        *_crs_faults(shape, schemas[0].field("geometry"), migrated),
        *_label_faults(kind.name, shape, schemas[0]),
        *(fault for schema in schemas for fault in _metadata_faults(schema)),
    )
    return [
        fault._replace(message=f"in layer {brief(kind.name)}, {fault.message}")
        for fault in dict.fromkeys(faults)
    ]


@lru_cache(maxsize=256)
def layout_of(kind: Kind, is_summary: bool) -> Layout:
    shape, (core, *props) = shape_of_kind(kind), _schemas(kind)
    fields = [
        *(field for field in core if field.name in CORE_COLUMNS[3:]),
        *(field for schema in props for field in schema),
    ]
    storage = tuple(sorted(f"{field.name}: {field.type}" for field in fields))
    return Layout(is_summary, kind.name, shape.kind, tuple(sorted(shape.properties.items())), storage)


def _schemas(kind: Kind) -> list[pa.Schema]:
    return [template_of(data)[0].schema for data in (kind.core, kind.props) if data is not None]


def _column_faults(shape: Shape, core: pa.Schema, props: pa.Schema | None = None) -> Iterator[Recurring]:
    if list(shape.core) != [name for name in CORE_COLUMNS if name in shape.core]:
        yield Recurring(frame.CORE_ORDER, f"the CORE columns come in the order {', '.join(shape.core)}")
    if foreign := [name for name in core.names if name not in CORE_COLUMNS]:
        yield Recurring(frame.CORE_CLOSED, f"CORE holds the unreserved columns {brief(foreign)}")
    if reserved := [name for name in shape.properties if name in CORE_COLUMNS]:
        yield Recurring(frame.CORE_CLOSED, f"PROPS holds the reserved columns {reserved}")
    if props is not None and not len(props):
        yield Recurring(frame.PROPS_WHEN_NEEDED, "the PROPS batch has no columns")
    for name in shape.core:
        if name in _NON_NULL and core.field(name).nullable:
            yield Recurring(payload.NULLABILITY, f"{name} is declared nullable")
        if _ONLY_FOR.get(name, shape.kind) != shape.kind:
            yield Recurring(payload.COLUMN_FITS_GEOMETRY, f"{name} is stored beside {shape.kind} geometry")
    if "vertex_time" in shape.core and "vertex_value_matrix" in shape.core:
        yield Recurring(payload.MATRIX_ALONE, "vertex_time is stored beside vertex_value_matrix")


def _unused_keys(shape: Shape) -> Iterator[Recurring]:
    form = shape.form
    if stray := [name for name in form.quantized if name not in shape.properties]:
        yield Recurring(frame.META_KEYS_USED, f"qa names {brief(stray)}, which PROPS lacks")
    if (form.layer_anchored or form.feature_anchored) and "vertex_time" not in shape.core:
        yield Recurring(frame.META_KEYS_USED, "TILE_META has a vertex time step, and there is no vertex_time")
    if form.has_buckets and "vertex_value_matrix" not in shape.core:
        yield Recurring(frame.META_KEYS_USED, "TILE_META has vb, and there is no vertex_value_matrix")


def _crs_faults(shape: Shape, geometry: pa.Field, migrated: bool) -> Iterator[Recurring]:
    try:
        stated = parse_json(geometry.metadata.get(EXTENSION_METADATA) or b"{}")
    except ValueError:
        stated = None
    if not isinstance(stated, dict):
        yield Recurring(payload.CRS, "the GeoArrow metadata is not a JSON object")
    elif stated.get("crs", CRS84) != CRS84:
        yield Recurring(payload.CRS, f"the CRS is {brief(stated['crs'])}, not {CRS84}")
    elif "crs" not in stated and shape.grid is None:
        yield Recurring(payload.CRS, "the geometry states no CRS", Severity.WARNING if migrated else None)


def _label_faults(name: str, shape: Shape, core: pa.Schema) -> Iterator[Recurring]:
    has_triangles = "triangles" in shape.core
    labels = {
        "stt:layer": name,
        "stt:geometry": f"geoarrow.{shape.kind}",
        "stt:has_triangles": str(has_triangles).lower(),
    }
    for key, expected in labels.items():
        stated = (core.metadata or {}).get(key.encode(), b"false" if key == "stt:has_triangles" else b"")
        if stated != expected.encode():
            yield Recurring(
                payload.SCHEMA_METADATA,
                f"{key} is {brief(stated.decode(errors='replace'))}, not {brief(expected)}",
            )


def _metadata_faults(schema: pa.Schema) -> Iterator[Recurring]:
    for keys in (list(holder.metadata or ()) for holder in (schema, *schema)):
        if keys != sorted(keys):
            yield Recurring(payload.METADATA_SORTED, "Arrow metadata keys are not in order")
        for key in keys:
            if key in _PER_TILE_KEYS:
                yield Recurring(frame.META_PER_TILE, f"the schema holds the per-tile key {key.decode()}")
            elif key.startswith(b"visgl:temporal-"):
                yield Recurring(payload.TEMPORAL_METADATA, "the schema holds visgl:temporal-* keys")
