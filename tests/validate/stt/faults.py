"""Datasets with one fault each, by requirement and name, and their sound twins.

The faults for which a reader must refuse a dataset are among the suite's specimens.
"""

import json
from base64 import b64encode
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from conformance.forge.edits import DROP, changing, each_file, overwriting, unchanged
from conformance.forge.stt.arrow import F64, U32, UTF8, Column, Field
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.edits import each_entry, each_section, each_table, renaming
from conformance.forge.stt.layers import framed, store
from conformance.forge.stt.recipe import HOUR, Piece, Recipe
from conformance.report.findings import Severity
from conformance.suite.stt.specimens import scenes
from conformance.suite.stt.specimens.bundles import Bundle
from conformance.suite.stt.specimens.containers import BACKWARDS, FORMAT_2, PAGED, PLAIN
from conformance.suite.stt.specimens.scenes import HOME, PARIS, at, having, piece
from conformance.suite.stt.specimens.tiers import ATLAS, H3, LOD, QUADBIN
from reference.stt.constants import END_OF_STREAM, WHOLE_LOAD_BYTES, Tag
from reference.stt.exact.directory import Run, decode_directory, encode_covering, encode_keys, encode_runs
from reference.stt.exact.frame import Section, padding
from reference.stt.exact.manifest import parse_manifest
from reference.stt.exact.objects import content_hash
from reference.stt.stac import stac_item
from reference.zstd import BLOCK_LOG, Block, encode_frame


def alone(layer, **forms):
    return Recipe([piece(layer, Forms(**forms))])


def stating(changes, twin=PLAIN):
    """Change the manifest of a finished dataset."""
    return twin.changed(manifest=changing(changes))


def entries(twin=PLAIN, **changes):
    return twin.changed(entries=each_entry(**changes))


def meta(twin=PLAIN, **keys):
    return twin.changed(layer=lambda layer: layer.with_meta(**keys))


def values(twin, name, new):
    return twin.changed(layer=lambda layer: layer.with_values(name, new if callable(new) else lambda _: new))


def field(name, **changes):
    def edit(layer):
        return layer.with_core(layer.core[name]._replace(field=replace(layer.core[name].field, **changes)))

    return PLAIN.changed(layer=edit)


def geoarrow(text):
    stated = {} if text is None else {"ARROW:extension:metadata": text}
    return field("geometry", metadata={"ARROW:extension:name": "geoarrow.point", **stated})


def with_property(name, kind, column):
    added = {name: Column(Field(name, kind, True), column)}
    return PLAIN.changed(layer=lambda layer: replace(layer, props=added))


def by_hour(*layers, **forms):
    return Recipe([piece(layer, Forms(**forms) if hour else Forms()) for hour, layer in enumerate(layers)])


def codec(edit):
    return PLAIN.changed(codec=edit)


def run_head(new):
    """PLAIN's run starts: one entry, pack 0, an offset follows, and it is 8."""
    return codec(lambda data: data.replace(b"\1\0\1\x08", new, 1))


def run_by_run(data):
    """Give each entry a run of its own, with its offset spelled out."""
    listed = decode_directory(data)
    runs = b"".join(encode_runs([Run(1, entry.blob)]) for entry in listed)
    return data[:2] + bytes([len(listed)]) + encode_keys(listed) + runs + encode_covering(listed)


def second_batch(tail):
    no_rows = framed(store(replace(_LINES, features=()), Forms()), {}, unchanged).section(Tag.CORE_BATCH)
    return tail.removesuffix(END_OF_STREAM) + no_rows


def first_page(**changes):
    return PAGED.changed(
        root=lambda root: replace(root, pages=(replace(root.pages[0], **changes), *root.pages[1:]))
    )


def at_a_copy(both):
    return [both[0], replace(both[1], offset=both[1].offset + both[1].length)]


def stac(**changes):
    def add(files):
        item = changing(changes)(stac_item(parse_manifest(files["manifest.json"])))
        return files | {"stac.json": json.dumps(item).encode()}

    return PLAIN.changed(files=add)


def fingerprinted(twin=None, **changes):
    stated = {
        "version": 1,
        "bbox": [*HOME, *scenes.near(6, 4)],
        "distinct_feature_count": 3,
        "coord_tolerance_deg": 0,
        "numeric_ranges": {"speed": [-0.1, 12.5]},
        "categorical_cardinality": {"kind": 2},
    }
    settings = {
        "metadata.content_fingerprint": stated | changes,
        "metadata.properties.feature_id_scope": "global",
    }
    return (twin or POINTS).changed(settings=settings)


def cells(twin, cell):
    return twin.changed(
        layer=lambda layer: layer.with_values("id", lambda _: [cell]) if layer.name == "summary" else layer
    )


def in_schema(old, new):
    return PLAIN.changed(template=lambda template: template.replace(old, new))


def rewritten_schema(edit):
    """Let pyarrow write the schemas, as it keeps the order of their metadata."""
    return PLAIN.changed(
        template=lambda template: edit(pa.ipc.read_schema(pa.py_buffer(template))).serialize().to_pybytes()
    )


def no_property_columns(frame):
    empty = pa.record_batch({"a": [1, 2]}).select([])
    schema, batch = (part.serialize().to_pybytes() for part in (empty.schema, empty))
    frame = each_section(Tag.INLINE_SCHEMA_PROPS, lambda _: schema)(frame)
    return each_section(Tag.PROPS_BATCH, lambda _: batch + END_OF_STREAM)(frame)


def spare_template(items):
    data = pa.schema({"spare": pa.float64()}).serialize().to_pybytes()
    spare = {"hash": content_hash(data), "data": b64encode(data).decode()}
    return sorted([*items, spare], key=lambda item: item["hash"])


def lod(**level):
    return LOD.changed(settings={f"metadata.temporal_lod.0.{key}": value for key, value in level.items()})


def lod_tiles(edit):
    """Replace each tile of the six-hour level by the layers that `edit` makes of its own, or drop it."""
    pieces = (
        one._replace(tile=replace(one.tile, layers=edit(*one.tile.layers)))
        if one.tile.bucket_ms == 6 * HOUR
        else one
        for one in LOD.pieces
    )
    return LOD.changed(pieces=[one for one in pieces if one.tile.layers])


_POINTS, _LINES = scenes.points(), scenes.lines()
_TIMED = scenes.timed(_LINES, [0, 1, 2], [0, 1], [0, 1, 2, 3])
_MATRIX = [(1.0,) * 2 * len(line.geometry) for line in _LINES.features]
_VALUED = having(_LINES, vertex_value=[(0.0, 65534.0, 1.0), None, None])
_65_BITS = b"\xff" * 9 + b"\x03"
_SPEED = {"speed": Affine(-0.1, 0.1)}
_WORKLOAD = "scrub", "pan", "playback", "playback_window_buckets", "runway_multiplier", "coalesce_gap_bytes"
_SMALL_BOUNDS = {"metadata.bounds.max_lon": HOME[0]}
_EMPTY = Piece(scenes.emptied(scenes.points(1)), [Forms()])

POINTS, LINES = alone(_POINTS), alone(_LINES)
POLYGONS = alone(scenes.polygons(parts=True, filled=(1, 2)))
MATRIX = alone(replace(having(_LINES, vertex_value_matrix=_MATRIX), value_buckets=2))
QUANTIZED_VALUES = alone(_VALUED, vq={"vertex_value": Affine(0.0, 1.0)})
LIFTED = alone(scenes.lifted(_POINTS, 0.0, 50.0, 100.0))
TWO_HOURS = by_hour(scenes.points(0), scenes.points(1))
TWO_ZOOMS = Recipe([piece(_POINTS, zoom=zoom) for zoom in (4, 5)])
WITH_EMPTY = Recipe([piece(_POINTS), _EMPTY])

CLEAN = {
    "points": POINTS,
    "lines": LINES,
    "polygons": POLYGONS,
    "matrix": MATRIX,
    "quantized-values": QUANTIZED_VALUES,
    "lifted": LIFTED,
    "two-hours": TWO_HOURS,
    "shared-blob": TWO_ZOOMS,
    "with-empty": WITH_EMPTY,
    "plain": PLAIN,
    "paged": PAGED,
    "atlas": ATLAS,
    "lod": LOD,
    "h3": H3,
    "quadbin": QUADBIN,
    "ordered": stating({"blobOrdering": "spatial"}, ATLAS.changed(pieces=ATLAS.pieces[:4])),
    "stac": stac(),
    "fingerprint": fingerprinted(),
    "fingerprint-of-quantized": fingerprinted(
        alone(scenes.snapped(_POINTS, 100), grid_metres=100, qa=_SPEED)
    ),
    "fingerprint-of-coded": fingerprinted(
        alone(_POINTS, categories={"kind": ["bus", "Straßenbahn 🚋", "unused"]})
    ),
    "fingerprint-of-lifted": fingerprinted(LIFTED, z_range=[0, 100]),
    "bundle": Bundle("plain"),
}

ERRORS = {
    "2/content-address": {
        "pack": PLAIN.changed(files=renaming(".sttp", lambda _: f"packs/{'0' * 32}.sttp")),
        "directory": PLAIN.changed(files=renaming(".sttd", lambda _: f"index/{'0' * 32}.sttd")),
        "paged-directory": PAGED.changed(files=renaming(".sttd", lambda _: f"index/{'0' * 32}.sttd")),
    },
    "2/object-exists": {
        "directory": PLAIN.changed(
            files=lambda files: {key: files[key] for key in files if ".sttd" not in key}
        )
    },
    "3/complete-address": {"repeated": PLAIN.changed(pieces=[*PLAIN.pieces] * 2)},
    "3/directory-encoding": {"unstated": stating({"directory.encoding": DROP})},
    "3/directory-version": {"version-5": stating({"directory.directoryVersion": 5})},
    "3/pack-length": {"longer": stating({"packs.0.length": lambda length: length + 1})},
    "3/packs-distinct": {"repeated": stating({"packs": lambda packs: [*packs, packs[0] | {"x-again": 1}]})},
    "3/variant-declared": {"undeclared": entries(variant_id=2)},
    "3/variants": {
        "no-raw": stating({"variants.0.kind": "summary"}),
        "repeated": stating({"variants": lambda raw: [*raw, {"id": 0, "kind": "raw", "layerName": "a"}]}),
    },
    "3/workload-mirror": {"no-copy": stating({"orderingWorkload": dict.fromkeys(_WORKLOAD, 1)})},
    "3.1/capability-declared": {
        "triangles-partial": stating({"capabilities": DROP}, POLYGONS),
        "feature-anchor": stating({"capabilities": DROP}, alone(_TIMED, vertex_time=Steps(None, 1))),
        "home-zoom": stating({"metadata.partition": "home-zoom"}),
    },
    "3.2/templates-sorted": {"reversed": stating({"schemas": lambda items: items[::-1]})},
    "4/covering-section": {"byte-after": codec(lambda data: data + b"\0")},
    "4/entry-order": {"reversed": TWO_HOURS.changed(entries=lambda both: both[::-1])},
    "4/flags": {"offset-flag-2": run_head(b"\1\0\2\x08")},
    "4/hilbert-key": {"next": entries(hilbert=lambda entry: entry.hilbert + 1)},
    "4/offset-contiguity": {"spelled-out": TWO_HOURS.changed(codec=run_by_run)},
    "4/run-lengths-sum": {"one-over": run_head(b"\2\0\1\x08")},
    "4/runs-maximal": {"split": TWO_ZOOMS.changed(codec=run_by_run)},
    "4/tile-in-grid": {"east-of-it": entries(x=lambda entry: entry.x + 32)},
    "4/varint": {
        "entry-count": codec(lambda data: data[:1] + _65_BITS + data[2:]),
        "run-count": codec(lambda data: data[:2] + _65_BITS + data[3:]),
    },
    "4/version-byte": {"version-7": codec(overwriting(0, b"\x07"))},
    "4.1/covering-uniform": {
        "last-leaf-without": entries(
            PAGED, cover_t_min=lambda it: it.cover_t_min if it.time_start < at(2) else None
        )
    },
    "4.1/descriptor-covers": {"late": first_page(t_min=at(1)), "shallow": first_page(max_zoom=4)},
    "4.1/leaves-contiguous": {"byte-after": PAGED.changed(directory=lambda data: data + b"\0")},
    "4.1/page-order": {"last-first": PAGED.changed(entries=lambda three: [*three[1:], three[0]])},
    "4.1/root-layout": {"byte-after": PAGED.changed(root_page=lambda data: data + b"\0")},
    "4.1/root-matches-manifest": {"page-size": stating({"directory.pageEntries": 3}, PAGED)},
    "4.1/root-reserved": {"header": PAGED.changed(root_page=overwriting(2, b"\1"))},
    "4.1/root-version": {"version-2": PAGED.changed(root_page=overwriting(0, b"\2"))},
    "5/blobs-disjoint": {
        "other-checksum": TWO_ZOOMS.changed(entries=lambda it: [replace(it[0], crc32c=0), it[1]])
    },
    "5/zstd-frame": {
        "directory-cut": PLAIN.changed(leaf=lambda frame: frame[:-1]),
        "leaf-cut": PAGED.changed(leaf=lambda frame: frame[:-1]),
    },
    "5.2/core-column-order": {
        "reversed": PLAIN.changed(layer=lambda layer: replace(layer, core=dict(reversed(layer.core.items()))))
    },
    "5.2/ipc-alignment": {"64": alone(_POINTS, alignment=64)},
    "5.2/pads": {
        "not-zero": PLAIN.changed(payload=lambda data: data.replace(b"}\0", b"}\1", 1)),
    },
    "5.2/props-only-with-properties": {
        "no-columns": alone(scenes.points(count=2), inline_props=True).changed(frame=no_property_columns)
    },
    "5.2.2/keys-in-use": {
        "vb": meta(vb=3),
        "vt": meta(vt=[0, 1]),
        "qa": meta(qa={"absent": [0.0, 1.0]}).changed(manifest=changing({"capabilities": DROP})),
        "empty-qa": meta(qa={}).changed(manifest=changing({"capabilities": DROP})),
        "t0-of-no-rows": WITH_EMPTY.changed(layer=lambda it: it.with_meta(t0=it.meta.get("t0", at(1)))),
    },
    "5.2.2/per-tile-values": {"in-a-field": field("id", metadata={"stt:time_offset_ms": "0"})},
    "5.2.2/t0-least-start": {"early": meta(t0=at(0)), "absent": meta(t0=None)},
    "5.2.3/rows-sorted": {
        "reversed": meta(alone(replace(_POINTS, features=_POINTS.features[::-1])), sorted=True)
    },
    "5.2.3/sorted-declared": {"absent": meta(sorted=None)},
    "5.2.4/time-form-choice": {
        "zero-durations": alone(scenes.instants(_POINTS), et="dur32"),
        "no-rows": Recipe([piece(_POINTS), _EMPTY._replace(forms=[Forms(et="zero")])]),
    },
    "5.2.5/part-offsets": {
        "past-the-rings": values(POLYGONS, "part_offsets", [[0], [0], [0, 3]]),
        "not-from-0": values(POLYGONS, "part_offsets", [[0], [0], [1]]),
    },
    "5.2.5/part-offsets-presence": {"single-parts": values(POLYGONS, "part_offsets", [[0]] * 3)},
    "5.2.6/vq-affine": {"range-unused": values(QUANTIZED_VALUES, "vertex_value", [[0, 9, 1], None, None])},
    "10.3/stac-shape": {
        "not-json": PLAIN.changed(files=lambda files: files | {"stac.json": b"{"}),
        "datetime": stac(**{"properties.datetime": DROP}),
        "no-end": stac(**{"properties.end_datetime": DROP}),
        "links": stac(links=None),
        "absolute-link": stac(**{"assets.stt.href": "/manifest.json"}),
    },
    "10.7/temporal-keys-not-stored": {
        "unit": field("start_time", metadata={"visgl:temporal-unit": "millisecond"})
    },
    "12/field-ranges": {"negative-zoom": codec(overwriting(3, b"\1"))},
    "13/layout": {
        "bytes-after": Bundle("", file=lambda data: data + bytes(padding(len(data)) + 8)),
        "packs-first": Bundle("", inside=PLAIN.changed(files=lambda files: dict(reversed(files.items())))),
    },
    "metadata/bounds": {"small": stating(_SMALL_BOUNDS)},
    "metadata/feature-count": {"one": stating({"metadata.feature_count": 1})},
    "metadata/fingerprint": {
        "longitudes": fingerprinted(bbox=[*HOME, *scenes.near(5, 4)]),
        "latitudes": fingerprinted(bbox=[*HOME, *scenes.near(6, 5)]),
        "altitudes": fingerprinted(LIFTED, z_range=[0, 90]),
        "range": fingerprinted(numeric_ranges={"speed": [-1, 12.5]}),
        "no-numbers": fingerprinted(numeric_ranges={"kind": [0, 1]}),
        "categories": fingerprinted(categorical_cardinality={"kind": 3}),
        "lost-row": fingerprinted(distinct_feature_count=4),
        "lost-id": fingerprinted(alone(having(_POINTS, id=[1, 1, 2]))),
        "tolerance": fingerprinted(coord_tolerance_deg=1),
    },
    "metadata/keys": {"no-name": stating({"metadata.name": DROP})},
    "metadata/summary-variant": {"raw": stating({"metadata.summary_tier.variant_id": 0}, H3)},
    "metadata/tile-count": {"zero": stating({"metadata.tile_count": 0})},
    "metadata/z-range": {"low": stating({"metadata.z_range": [0, 90]}, LIFTED)},
    "metadata/zoom-range": {"shallow": stating({"metadata.max_zoom": 4}, TWO_ZOOMS)},
    "payload/column-fits-geometry": {"timed-points": alone(having(_POINTS, vertex_time=[(at(1),)] * 3))},
    "payload/coordinates": {
        "past-the-pole": values(PLAIN, "geometry", [(10.0, 90.5), HOME]),
        "nan": values(PLAIN, "geometry", [(float("nan"), 20.0), HOME]),
    },
    "payload/crs": {
        "absent": geoarrow(None),
        "other": geoarrow('{"crs":"EPSG:3857"}'),
        "a-list": geoarrow("[]"),
    },
    "payload/feature-count": {"one-more": entries(feature_count=3)},
    "payload/nullability": {"id": field("id", nullable=True)},
    "payload/one-batch": {"two": LINES.changed(frame=each_section(Tag.CORE_BATCH, second_batch))},
    "payload/properties-stable": {"lost": by_hour(_POINTS, scenes.with_columns(scenes.points(1), {}))},
    "payload/property-types": {"unsigned": with_property("count", U32, [1, 2])},
    "payload/summary-cells": {
        "h3-too-fine": stating({"metadata.summary_tier.cell_resolution_per_zoom": [3]}, H3),
        "h3-no-cell": cells(H3, 4 << 52),
        "quadbin-no-cell": cells(QUADBIN, 0x4872_C4BF_FFFF_FFFE),
    },
    "payload/summary-layer": {"other-name": stating({"metadata.summary_tier.layer_name": "cells"}, QUADBIN)},
    "payload/triangles": {
        "past-the-vertices": values(POLYGONS, "triangles", lambda rows: [rows[0], [0, 1, 10], rows[2]]),
        "a-pair": values(POLYGONS, "triangles", lambda rows: [rows[0], [0, 1], rows[2]]),
    },
    "payload/value-matrix": {"other-vb": meta(MATRIX, vb=3), "no-vb": meta(MATRIX, vb=None)},
    "payload/vertex-list-lengths": {
        "values": alone(having(_LINES, vertex_value=[(1.0, 2.0)] * 3)),
        "times": alone(scenes.timed(_LINES, [0, 1], None, None)),
    },
    "time/adaptive-boundaries": {"falling": stating({"adaptiveBoundaries": [2, 1]})},
    "time/bucket-aligned": {"late": entries(time_start=at(0, 0, 1))},
    "time/bucket-assignment": {"narrower": stating({"metadata.temporal_bucket_ms": HOUR // 6})},
    "time/bucket-width": {"zero": stating({"metadata.temporal_bucket_ms": 0})},
    "time/cover-bounds-features": {"late": entries(cover_t_min=lambda entry: entry.cover_t_min + 1)},
    "time/end-not-before-start": {"first-row": values(PLAIN, "end_time", lambda ends: [at(0), ends[1]])},
    "time/lod-contract": {"no-method": lod(contract="reduced")},
    "time/lod-levels": {"falling": stating({"metadata.temporal_lod": lambda levels: levels[::-1]}, LOD)},
    "time/lod-union": {
        "lost-feature": lod_tiles(lambda layer: (replace(layer, features=layer.features[1:]),)),
        "lost-tile": lod_tiles(lambda _: ()),
    },
    "time/non-negative": {
        "range": stating({"metadata.time_range.start": -1}),
        "entry": entries(time_start=-HOUR),
        "vertex": values(alone(_TIMED), "vertex_time", lambda rows: [[-1, 0, 1], *rows[1:]]),
    },
    "time/range-contains-tiles": {
        "short": stating({"metadata.time_range.end": at(0, 1)}),
        "backward": stating({"metadata.time_range.end": 0}),
    },
    "time/tier": {"no-levels": stating({"metadata.temporal_lod": []}, LOD)},
    "time/time-end-tight": {"early": entries(time_end=lambda entry: entry.time_end - 1)},
}

WARNINGS = {
    "3/keys-distinct": {
        "repeated": PLAIN.changed(
            files=each_file(".json", lambda text: b'{"compression": "none", ' + text[1:])
        )
    },
    "3.2/templates-used": {"spare": stating({"schemas": spare_template})},
    "4/varint-minimal": {"padded": codec(lambda data: data[:1] + b"\x81\0" + data[2:])},
    "4.1/paged-when-large": {
        "empty-blocks": PLAIN.changed(
            compress=lambda data: encode_frame(
                [Block(data)] + [Block(b"")] * (WHOLE_LOAD_BYTES // 3) * data.startswith(b"\6"), BLOCK_LOG
            )
        )
    },
    "5/blob-order": {
        "spatial": stating({"blobOrdering": "spatial"}, BACKWARDS),
        "time-major": stating({"blobOrdering": "time-major"}, BACKWARDS),
    },
    "5/deduplicated": {"twice": TWO_ZOOMS.changed(pack=lambda pack: pack + pack[8:], entries=at_a_copy)},
    "5/packs-filled": {"spare-bytes": PLAIN.changed(pack=lambda pack: pack + b"spare")},
    "5.2/core-columns-closed": {
        "reserved-in-props": with_property("id", F64, [1.0, 2.0]),
        "other-in-core": PLAIN.changed(
            layer=lambda it: it.with_core(Column(Field("note", UTF8), ["a", "b"]))
        ),
    },
    "5.2/layers-distinct": {"repeated": Recipe([Piece(scenes.tile(_POINTS, _POINTS), [Forms()] * 2)])},
    "7/arrow-metadata-sorted": {
        "reversed": rewritten_schema(lambda it: it.with_metadata(dict(reversed((it.metadata or {}).items()))))
    },
    "7/directory-compressed": {"raw": PAGED.changed(settings={"directory.encoding": DROP})},
    "9.1/current-version": {"format-2": FORMAT_2},
    "9.2/magic-current": {
        "pack": PLAIN.changed(pack=overwriting(4, b"\2")),
        "directory": PLAIN.changed(directory=overwriting(4, b"\2")),
    },
    "10.3/stac-derived": {"box": stac(bbox=[0] * 4), "count": stac(**{"properties.stt:tile_count": 9})},
    "metadata/bounds": {
        "of-centroids": stating(_SMALL_BOUNDS | {"metadata.properties.bounds_mode": "centroid"})
    },
    "metadata/bounds-tight": {
        "loose": stating({"metadata.bounds.max_lon": 170, "metadata.bounds.min_lat": -80})
    },
    "metadata/feature-count": {"zero": stating({"metadata.feature_count": 0})},
    "metadata/layers": {"other": stating({"metadata.layers": ["zones"]})},
    "metadata/z-range-present": {"absent": stating({"metadata.z_range": DROP}, LIFTED)},
    "payload/geometry-meets-tile": {
        "far-away": alone(having(scenes.points(count=2), geometry=[HOME, PARIS]))
    },
    "payload/matrix-without-vertex-time": {
        "both": alone(replace(having(_TIMED, vertex_value_matrix=_MATRIX), value_buckets=2))
    },
    "payload/schema-metadata": {"other-layer": in_schema(b"default", b"another")},
    "payload/shapes": {
        "open-ring": values(POLYGONS, "geometry", lambda rows: [(rows[0][0][:-1],), *rows[1:]]),
        "one-vertex": values(LINES, "geometry", lambda rows: [rows[0][:1], *rows[1:]]),
    },
    "payload/triangles-cover": {
        "hole-filled": values(POLYGONS, "triangles", lambda rows: [rows[0], [0, 1, 2, 0, 2, 3], rows[2]]),
        "part-left-out": values(POLYGONS, "triangles", lambda rows: [*rows[:2], rows[2][:-3]]),
        "one-twice": values(POLYGONS, "triangles", lambda rows: [*rows[:2], [*rows[2], *rows[2][:3]]]),
    },
    "payload/triangles-for-holes": {"unfilled": alone(scenes.polygons(filled=[0]))},
    "time/bucket-aligned": {"maybe-adaptive": entries(time_start=lambda entry: entry.cover_t_min)},
    "time/cover-tight": {"early": entries(cover_t_min=lambda entry: entry.cover_t_min - 1)},
    "time/range-start-aligned": {"early": stating({"metadata.time_range.start": at(0) - 1})},
}

NOTES = {
    "3.1/capability-used": {"unused": stating({"capabilities": ["time-delta"]})},
    "9.1/additive-extension": {
        "tile-meta-key": meta(later=1),
        "section": PLAIN.changed(frame=each_table(lambda table: (*table, Section(9, b"later")))),
        "directory-section": entries(cover_t_min=None).changed(codec=lambda data: data + b"\x09later"),
    },
    "metadata/fingerprint-present": {"absent": PLAIN},
    "payload/forms-vary": {
        "coded": by_hour(_POINTS, scenes.points(1), categories={"kind": ["bus", "Straßenbahn 🚋"]})
    },
}


class Fault(NamedTuple):
    requirement: str
    severity: Severity
    name: str
    dataset: Recipe | Bundle

    def __str__(self):
        return f"{self.requirement}/{self.name}"


FAULTS = [
    Fault(f"stt/{slug}", severity, name, dataset)
    for severity, table in {Severity.ERROR: ERRORS, Severity.WARNING: WARNINGS, Severity.NOTE: NOTES}.items()
    for slug, datasets in table.items()
    for name, dataset in datasets.items()
]
