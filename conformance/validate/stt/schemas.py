"""The rules for a layer's Arrow schemas that a reader can do without."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

import pyarrow as pa

from conformance.report.findings import Findings, Severity
from conformance.validate.engine.rules import PASSED, Check, Rule, Subject, Verdicts, rule
from conformance.validate.stt.summary import Layout, Recurring, Spot, Summary
from reference.jsontext import parse_json
from reference.requirement import Requirement
from reference.stt.constants import CORE_COLUMNS, CRS84, EXTENSION_METADATA, GeometryKind
from reference.stt.fast.columns import shape_of_kind
from reference.stt.fast.grouping import Kind, template_of
from reference.stt.faults import brief
from reference.stt.requirements import frame, payload

_NON_NULL = "id", "start_time", "end_time", "geometry", "triangles", "part_offsets"
_ONLY_FOR = {
    "vertex_time": GeometryKind.LINESTRING,
    "triangles": GeometryKind.POLYGON,
    "part_offsets": GeometryKind.POLYGON,
}
_PER_TILE_KEYS = {
    b"stt:qa",
    b"stt:time_offset_ms",
    b"stt:vertex_value_buckets",
    b"stt:vertex_time_origin_ms",
    b"stt:vertex_time_step_ms",
    b"stt:vertex_time_feature_step_ms",
}


@dataclass
class Schemas(Subject):
    """The schemas that some layers share. Each is judged once, and a fault is shown at its first tile."""

    findings: Findings
    kind: Kind
    migrated: bool
    summary: Summary
    spot: Spot
    layers: int

    def __post_init__(self) -> None:
        self.known = _known(self.kind, self.migrated)
        self.shape, self.schemas = shape_of_kind(self.kind), _schemas(self.kind)

    def verdicts(self, rule: Rule) -> list[Check]:
        if rule not in self.known:
            faults = {
                each.message: each for each in rule.check(self) if isinstance(each, Check) and each.broken
            }
            self.known[rule] = [*(replace(fault, things=0) for fault in faults.values()), PASSED]
        return self.known[rule]

    def record(self, requirement: Requirement, check: Check) -> None:
        message = f"in layer {brief(self.kind.name)}, {check.message}"
        self.summary.note(Recurring(requirement, message, check.severity), self.spot, self.layers)

    def _metadata_keys(self) -> list[list[bytes]]:
        return [list(holder.metadata or ()) for schema in self.schemas for holder in (schema, *schema)]

    @rule(frame.CORE_ORDER)
    def core_order(self) -> Verdicts:
        core = list(self.shape.core)
        ordered = [name for name in CORE_COLUMNS if name in core]
        yield Check(core != ordered, f"the CORE columns come in the order {', '.join(core)}")

    @rule(frame.CORE_CLOSED)
    def core_closed(self) -> Verdicts:
        foreign = [name for name in self.schemas[0].names if name not in CORE_COLUMNS]
        yield Check(foreign, f"CORE holds the unreserved columns {brief(foreign)}")
        reserved = [name for name in self.shape.properties if name in CORE_COLUMNS]
        yield Check(reserved, f"PROPS holds the reserved columns {reserved}")

    @rule(frame.PROPS_WHEN_NEEDED)
    def props_when_needed(self) -> Verdicts:
        yield Check(not all(map(len, self.schemas[1:])), "the PROPS batch has no columns")

    @rule(payload.NULLABILITY)
    def nullability(self) -> Verdicts:
        for name in self.shape.core:
            yield Check(
                name in _NON_NULL and self.schemas[0].field(name).nullable, f"{name} is declared nullable"
            )

    @rule(payload.COLUMN_FITS_GEOMETRY)
    def column_fits_geometry(self) -> Verdicts:
        kind = self.shape.kind
        for name in self.shape.core:
            yield Check(_ONLY_FOR.get(name, kind) != kind, f"{name} is stored beside {kind} geometry")

    @rule(payload.MATRIX_ALONE)
    def matrix_alone(self) -> Verdicts:
        both = {"vertex_time", "vertex_value_matrix"} <= set(self.shape.core)
        yield Check(both, "vertex_time is stored beside vertex_value_matrix")

    @rule(frame.META_KEYS_USED)
    def meta_keys_used(self) -> Verdicts:
        form, core = self.shape.form, self.shape.core
        stray = [name for name in form.quantized if name not in self.shape.properties]
        yield Check(stray, f"qa names {brief(stray)}, which PROPS lacks")
        no_times = (form.layer_anchored or form.feature_anchored) and "vertex_time" not in core
        yield Check(no_times, "TILE_META has a vertex time step, and there is no vertex_time")
        no_matrix = form.has_buckets and "vertex_value_matrix" not in core
        yield Check(no_matrix, "TILE_META has vb, and there is no vertex_value_matrix")

    @rule(payload.CRS)
    def crs(self) -> Verdicts:
        try:
            stated = parse_json(self.schemas[0].field("geometry").metadata.get(EXTENSION_METADATA) or b"{}")
        except ValueError:
            stated = None
        if not isinstance(stated, dict):
            yield Check(True, "the GeoArrow metadata is not a JSON object")
        elif "crs" in stated:
            yield Check(stated["crs"] != CRS84, f"the CRS is {brief(stated['crs'])}, not {CRS84}")
        else:
            severity = Severity.WARNING if self.migrated else None
            yield Check(self.shape.grid is None, "the geometry states no CRS", severity=severity)

    @rule(payload.SCHEMA_METADATA)
    def labels(self) -> Verdicts:
        metadata = {b"stt:has_triangles": b"false", **(self.schemas[0].metadata or {})}
        labels = {
            "stt:layer": self.kind.name,
            "stt:geometry": f"geoarrow.{self.shape.kind}",
            "stt:has_triangles": str("triangles" in self.shape.core).lower(),
        }
        for key, expected in labels.items():
            stated = metadata.get(key.encode(), b"")
            message = f"{key} is {brief(stated.decode(errors='replace'))}, not {brief(expected)}"
            yield Check(stated != expected.encode(), message)

    @rule(payload.METADATA_SORTED)
    def metadata_sorted(self) -> Verdicts:
        for keys in self._metadata_keys():
            yield Check(keys != sorted(keys), "Arrow metadata keys are not in order")

    @rule(frame.META_PER_TILE)
    def meta_per_tile(self) -> Verdicts:
        for key in _PER_TILE_KEYS.intersection(chain(*self._metadata_keys())):
            yield Check(True, f"the schema holds the per-tile key {key.decode()}")

    @rule(payload.TEMPORAL_METADATA)
    def temporal_metadata(self) -> Verdicts:
        for key in chain(*self._metadata_keys()):
            yield Check(key.startswith(b"visgl:temporal-"), "the schema holds visgl:temporal-* keys")


@lru_cache(maxsize=256)
def _known(*_key: object) -> dict[Rule, list[Check]]:
    return {}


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
