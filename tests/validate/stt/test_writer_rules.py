"""Faults that a reader may overlook: each gives its own requirement, at its severity, and no other."""

import json
from dataclasses import replace

import h3.api.basic_int as h3
import pyarrow as pa
import pytest

from conformance.report.findings import Severity
from reference.stt.constants import BlobOrder, GeometryKind
from reference.stt.exact.objects import pack_key
from reference.stt.features import Feature, Layer, Tile
from reference.stt.writer import WriteOptions, cut_packs, group_into_tiles, write_dataset
from tests.reference.stt import samples
from tests.reference.stt.samples import ALL, DAY, EXACT, HOUR, START
from tests.validate.stt.staging import checked, written


def meta(**keys):
    return lambda layer: replace(
        layer, meta={k: v for k, v in {**layer.meta, **keys}.items() if v is not None}
    )


def core(edit):
    return lambda layer: replace(layer, core=edit(layer.core))


def field(name, edit):
    def edited(batch):
        index = batch.schema.get_field_index(name)
        return pa.record_batch(batch.columns, schema=batch.schema.set(index, edit(batch.schema.field(name))))

    return core(edited)


def values(name, edit):
    def edited(batch):
        if name not in batch.column_names:
            return batch
        column = pa.array(edit(batch[name].to_pylist()), batch[name].type)
        return pa.record_batch(
            [column if n == name else batch[n] for n in batch.column_names], schema=batch.schema
        )

    return core(edited)


def labelled(keys):
    return core(lambda batch: batch.replace_schema_metadata(batch.schema.metadata | keys))


def top(**keys):
    return lambda document: document | keys


def features(layer, **changes):
    return samples.tiled(replace(layer, features=tuple(replace(f, **changes) for f in layer.features))), EXACT


def stored_twice(blobs, options):
    entries, (pack,) = cut_packs(blobs, options)
    last = entries[-1]
    copy = pack[last.offset :][: last.length]
    return [*entries[:-1], replace(last, offset=len(pack))], [pack + copy]


def with_spare_bytes(blobs, options):
    entries, (pack,) = cut_packs(blobs, options)
    return entries, [pack + b"spare"]


def with_lod(drop=0):
    layer = samples.points()
    coarse = group_into_tiles(replace(layer, features=layer.features[drop:]), [0], DAY)
    tiles = [*samples.tiled(layer), *(replace(tile, bucket_ms=DAY) for tile in coarse)]
    return tiles, WriteOptions(temporal_lod=[{"bucket_ms": DAY, "max_zoom_level": 0}])


def with_summary(scheme, cell, name="summary"):
    layer = Layer(name, GeometryKind.POINT, (Feature(cell, START, START, (0.0, 0.0), {"count": 1.0}),))
    tier = {
        "variant_id": 1,
        "scheme": scheme,
        "min_zoom": 0,
        "max_zoom": 0,
        "cell_resolution_per_zoom": [2],
        "columns": [],
    }
    return [*ALL["points"][0], Tile(0, 0, 0, START, (layer,), 1)], WriteOptions(summary_tier=tier)


def fingerprint(**changes):
    stated = {
        "version": 1,
        "bbox": [-120.5, 10.25, -31.25, 59.25],
        "distinct_feature_count": 40,
        "coord_tolerance_deg": 0,
        "numeric_ranges": {"speed": [1.75, 68.25]},
        "categorical_cardinality": {"kind": 3},
    }
    keyed = {"feature_id_scope": "global", "feature_id_construction": "source"}
    return {"metadata": {"content_fingerprint": stated | changes, "properties": keyed}}


WORKLOAD_KEYS = (
    "scrub",
    "pan",
    "playback",
    "playback_window_buckets",
    "runway_multiplier",
    "coalesce_gap_bytes",
)
QUADBIN_2 = 0x482FFFFFFFFFFFFF
BOX = {"min_lon": -120.5, "min_lat": 10.25, "max_lon": -40, "max_lat": 59.25}
NO_CRS = field("geometry", lambda f: f.with_metadata({"ARROW:extension:name": "geoarrow.point"}))
TWO_LEVELS = [{"bucket_ms": width, "max_zoom_level": 3} for width in (DAY, 2 * HOUR)]
SHARED = (
    [replace(ALL["polygons"][0][-1], zoom=zoom, x=1 << zoom >> 1, y=(1 << zoom) - 1 >> 1) for zoom in (1, 2)],
    EXACT,
)

SOUND = [
    (with_lod(), {}),
    (with_summary("h3", h3.latlng_to_cell(20, -60, 2)), {}),
    (with_summary("quadbin", QUADBIN_2), {}),
    ("points", fingerprint()),
    ("points", fingerprint() | {"quantize_attributes": True, "coordinate_precision_m": 100}),
    ("points", fingerprint() | {"dictionaries": "tail"}),
    (SHARED, {}),
]
ERRORS = [
    ("3.1/capability-declared", "polygons", {"manifest": top(capabilities=["time-delta"])}),
    ("3.1/capability-declared", "feature-anchored", {"manifest": top(capabilities=["time-delta"])}),
    ("3/complete-address", (ALL["points"][0] + ALL["points"][0][:1], EXACT), {}),
    (
        "3/variant-declared",
        "points",
        {"entry": lambda e: replace(e, variant_id=2), "manifest": top(variants=[{"id": 0, "kind": "raw"}])},
    ),
    (
        "3/workload-mirror",
        "points",
        {"manifest": top(orderingWorkload=dict.fromkeys(WORKLOAD_KEYS, 1))},
    ),
    ("4/hilbert-key", "points", {"entry": lambda e: replace(e, hilbert=e.hilbert + 1)}),
    ("4/tile-in-grid", "paged", {"entry": lambda e: replace(e, x=e.x + 8)}),
    ("5.2/core-column-order", "points", {"layer": core(lambda b: b.select(b.column_names[::-1]))}),
    ("5.2/ipc-alignment", "points", {"ipc_alignment": 64}),
    ("5.2/props-only-with-properties", "polygons", {"layer": lambda x: replace(x, props=x.core.select([]))}),
    ("5.2.2/keys-in-use", "points", {"layer": meta(vb=3)}),
    ("5.2.2/per-tile-values", "points", {"layer": labelled({b"stt:time_offset_ms": b"0"})}),
    ("5.2.2/t0-least-start", "altitudes", {"layer": meta(t0=START - 1)}),
    ("5.2.2/t0-least-start", "altitudes", {"layer": meta(t0=None)}),
    ("5.2.3/rows-sorted", "points", {"layer": core(lambda b: b.take(list(range(len(b)))[::-1]))}),
    ("5.2.3/sorted-declared", "points", {"layer": meta(sorted=None)}),
    ("5.2.5/part-offsets", "polygons", {"layer": values("part_offsets", lambda _: [[0], [0, 2]])}),
    ("5.2.5/part-offsets", "polygons", {"layer": values("part_offsets", lambda _: [[0], [1]])}),
    ("5.2.5/part-offsets-presence", "polygons", {"layer": values("part_offsets", lambda _: [[0], [0]])}),
    (
        "5.2.6/vq-affine",
        "quantized-lines",
        {"layer": values("vertex_value", lambda rows: [r and [0] * len(r) for r in rows])},
    ),
    (
        "10.7/temporal-keys-not-stored",
        "points",
        {"layer": field("start_time", lambda f: f.with_metadata({"visgl:temporal-unit": "millisecond"}))},
    ),
    ("metadata/bounds", "points", {"metadata": {"bounds": BOX}}),
    ("metadata/feature-count", "points", {"metadata": {"feature_count": 1}}),
    ("metadata/fingerprint", "points", fingerprint(bbox=[-120.5, 10.25, -31.26, 59.25])),
    ("metadata/fingerprint", "points", fingerprint(numeric_ranges={"speed": [0, 68.25]})),
    ("metadata/fingerprint", "points", fingerprint(categorical_cardinality={"kind": 4})),
    ("metadata/fingerprint", "points", fingerprint(distinct_feature_count=41)),
    ("metadata/fingerprint", "points", fingerprint(coord_tolerance_deg=1)),
    ("metadata/fingerprint", features(samples.points(), id=1), fingerprint()),
    ("metadata/tile-count", "points", {"metadata": {"tile_count": 0}}),
    ("metadata/z-range", "altitudes", {"metadata": {"z_range": [0, 90]}}),
    ("metadata/zoom-range", "points", {"metadata": {"max_zoom": 2}}),
    ("payload/column-fits-geometry", features(samples.points(), vertex_time=(START,)), {}),
    ("payload/coordinates", features(samples.points(), geometry=(10.0, 90.5)), {}),
    (
        "payload/coordinates",
        "points",
        {"layer": values("geometry", lambda rows: [[float("nan"), 20], *rows[1:]])},
    ),
    ("payload/crs", "points", {"layer": NO_CRS}),
    ("payload/feature-count", "points", {"entry": lambda e: replace(e, feature_count=e.feature_count + 1)}),
    ("payload/nullability", "points", {"layer": field("id", lambda f: f.with_nullable(True))}),
    (
        "payload/properties-stable",
        "points",
        {"layer": lambda x: replace(x, props=x.props.select([0, len(x.core) % 2 + 1]))},
    ),
    ("payload/summary-cells", with_summary("h3", h3.latlng_to_cell(20, -60, 3)), {}),
    ("payload/summary-cells", with_summary("h3", 2 << 52), {}),
    ("payload/summary-cells", with_summary("quadbin", QUADBIN_2 - 1), {}),
    ("payload/summary-layer", with_summary("quadbin", QUADBIN_2, "cells"), {}),
    ("payload/triangles", "polygons", {"layer": values("triangles", lambda _: [[], [0, 1, 10]])}),
    ("payload/triangles", "polygons", {"layer": values("triangles", lambda _: [[], [0, 1]])}),
    ("payload/value-matrix", "matrices", {"layer": meta(vb=2)}),
    ("payload/vertex-list-lengths", features(samples.lines(), vertex_value=(1.0, 2.0)), {}),
    ("time/adaptive-boundaries", "points", {"manifest": top(adaptiveBoundaries=[2, 1])}),
    ("time/bucket-aligned", "points", {"entry": lambda e: replace(e, time_start=e.time_start + 1)}),
    ("time/bucket-assignment", "points", {"bucket_ms": HOUR // 2}),
    ("time/bucket-width", "points", {"metadata": {"temporal_bucket_ms": 0}}),
    ("time/cover-bounds-features", "points", {"entry": lambda e: replace(e, cover_t_min=e.cover_t_min + 1)}),
    ("time/end-not-before-start", features(samples.points(), end_time=START), {}),
    ("time/lod-contract", "points", {"temporal_lod": [TWO_LEVELS[0] | {"contract": "reduced"}]}),
    ("time/lod-levels", "points", {"temporal_lod": TWO_LEVELS}),
    ("time/lod-union", with_lod(drop=1), {}),
    (
        "time/non-negative",
        features(samples.lines(), vertex_time=None),
        {"metadata": {"time_range": {"start": -1, "end": 0}}},
    ),
    (
        "time/range-contains-tiles",
        "points",
        {"metadata": {"time_range": {"start": START, "end": START + HOUR}}},
    ),
    ("time/tier", with_lod(), {"temporal_lod": []}),
    ("time/time-end-tight", "points", {"entry": lambda e: replace(e, time_end=e.time_end + 1)}),
]
WARNINGS = [
    ("5/blob-order", "points", {"blob_order": BlobOrder.TIME_MAJOR, "manifest": top(blobOrdering="spatial")}),
    ("5/blob-order", "points", {"manifest": top(blobOrdering="time-major")}),
    ("5/deduplicated", SHARED, {"packing": stored_twice}),
    ("5/packs-filled", "points", {"packing": with_spare_bytes}),
    (
        "5.2/core-columns-closed",
        "points",
        {"layer": lambda x: replace(x, props=x.props.rename_columns({"speed": "id"}))},
    ),
    ("7/directory-compressed", "paged", {"compress_directory": False}),
    ("metadata/bounds", "points", {"metadata": {"bounds": BOX, "properties": {"bounds_mode": "centroid"}}}),
    ("metadata/bounds-tight", "polygons", {"metadata": {"bounds": BOX | {"min_lat": -80, "max_lon": 170}}}),
    ("metadata/feature-count", "points", {"metadata": {"feature_count": 0}}),
    ("metadata/layers", "polygons", {"metadata": {"layers": ["default"]}}),
    (
        "payload/geometry-meets-tile",
        "layer-anchored",
        {
            "layer": values("geometry", lambda rows: [[[-170, 45]] * len(rows[0]), *rows[1:]]),
            "metadata": {"bounds": BOX | {"min_lon": -170, "max_lon": 20}},
        },
    ),
    ("payload/schema-metadata", "points", {"layer": labelled({b"stt:layer": b"other"})}),
    (
        "payload/shapes",
        features(
            samples.polygons(), geometry=(samples.square(1, 1, 1)[:4],), triangles=None, part_offsets=(0,)
        ),
        {},
    ),
    ("payload/triangles-for-holes", "polygons", {"layer": values("triangles", lambda _: [[0, 1, 2], []])}),
    ("time/cover-tight", "points", {"entry": lambda e: replace(e, cover_t_min=e.cover_t_min - 1)}),
    (
        "time/range-start-aligned",
        "points",
        {"metadata": {"time_range": {"start": START - 1, "end": START + DAY}}},
    ),
]


def found(objects):
    findings = checked(objects).findings
    return findings.broken(), findings.broken(Severity.WARNING)


@pytest.mark.parametrize(("sample", "edits"), SOUND)
def test_the_twins_of_the_faulty_datasets_are_clean(sample, edits):
    job = checked(written(sample, **edits))
    assert (
        job.findings.broken() == job.findings.broken(Severity.WARNING) == set(job.findings.skipped) == set()
    )


@pytest.mark.parametrize(("rule", "sample", "edits"), ERRORS, ids=[case[0] for case in ERRORS])
def test_errors(rule, sample, edits):
    assert found(written(sample, **edits))[0] == {f"stt/{rule}"}


@pytest.mark.parametrize(("rule", "sample", "edits"), WARNINGS, ids=[case[0] for case in WARNINGS])
def test_warnings(rule, sample, edits):
    assert found(written(sample, **edits)) == (set(), {f"stt/{rule}"})


def test_what_migrated_packs_do_only_warns():
    metadata = {"bounds": BOX, "properties": {}}
    objects = written("points", NO_CRS, ipc_alignment=64, magic_version=2, metadata=metadata)
    warned = {"stt/9.2/magic-current", "stt/5.2/ipc-alignment", "stt/payload/crs", "stt/metadata/bounds"}
    assert found(objects) == (set(), warned)


def test_migrated_bounds_bind_if_they_are_said_to_be_of_the_vertices():
    metadata = {"bounds": BOX, "properties": {"bounds_mode": "vertex"}}
    assert found(written("points", magic_version=2, metadata=metadata))[0] == {"stt/metadata/bounds"}


def test_a_misnamed_pack_is_an_error():
    objects = write_dataset(*ALL["points"])
    key, other = list(objects)[2], pack_key(b"")
    renamed = {
        "manifest.json": objects["manifest.json"].replace(key.encode(), other.encode()),
        other: objects[key],
    }
    assert found(objects | renamed) == ({"stt/2/content-address"}, set())


def test_the_stac_item_is_held_against_the_manifest():
    objects = write_dataset(*ALL["altitudes"])
    item = json.loads(objects["stac.json"])
    assert (item["bbox"], item["properties"]["start_datetime"]) == (
        [-120.5, 10.25, 0, -31.25, 59.25, 97.5],
        "2024-10-04T00:00:00.000Z",
    )
    for change, expected in (
        ({"links": None}, ({"stt/10.3/stac-shape"}, set())),
        ({"bbox": [0] * 6}, (set(), {"stt/10.3/stac-derived"})),
    ):
        assert found(objects | {"stac.json": json.dumps(item | change).encode()}) == expected
