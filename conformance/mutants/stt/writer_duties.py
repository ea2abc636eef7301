"""Breaches of a writer's duties that show only in particular outputs."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Mutant
from reference.stt.requirements import directory, frame, interchange, manifest, objects, payload, time

_writer = partial(Edit, "reference.stt.writer")
_container = partial(Edit, "reference.stt.writer.container")
_core = partial(Edit, "reference.stt.writer.core")
_manifest = partial(Edit, "reference.stt.writer.manifest")
_options = partial(Edit, "reference.stt.writer.options")
_properties = partial(Edit, "reference.stt.writer.properties")
_quantize = partial(Edit, "reference.stt.writer.quantize")
_tiles = partial(Edit, "reference.stt.writer.tiles")
_codec = partial(Edit, "reference.stt.exact.directory")
_root = partial(Edit, "reference.stt.exact.root")
# The reference writer reads its own manifest back, and would refuse to write some of these.
_UNCHECKED = _writer("write_dataset", "manifest = parse_manifest(..., refuse)", "pass")


def _in_metadata(entries: str) -> Edit:
    return _manifest("_metadata(tiles)", "'description': ''", f"'description': '', {entries}")


MANIFESTS = [
    Mutant(
        "stt-pack-listed-twice",
        manifest.PACKS_DISTINCT,
        "The last pack is listed once when it is opened and again when it is closed.",
        _manifest("build_manifest", "[... for pack in packs]", "[... for pack in [*packs, packs[-1]]]"),
        _UNCHECKED,
    ),
    Mutant(
        "stt-workload-not-mirrored",
        manifest.WORKLOAD_MIRROR,
        "The workload is written into the metadata alone.",
        _in_metadata(
            "'ordering_workload': dict.fromkeys(('scrub', 'pan', 'playback', 'playback_window_buckets', "
            "'runway_multiplier', 'coalesce_gap_bytes'), 1)"
        ),
    ),
    Mutant(
        "stt-fingerprint-counts-tiles",
        manifest.FINGERPRINT,
        "The fingerprint counts a feature once for each zoom that holds it.",
        _in_metadata(
            "'content_fingerprint': {'version': 1, 'bbox': list(WORLD), 'coord_tolerance_deg': 0, "
            "'distinct_feature_count': sum(len(x.features) for tile in tiles for x in tile.layers)}"
        ),
    ),
    Mutant(
        "stt-stac-without-datetime",
        interchange.STAC_SHAPE,
        "The STAC Item leaves `datetime` out, where it must be null.",
        _options("WriteOptions.stac", "False", "True"),
        Edit("reference.stt.stac", "stac_item", "'datetime': None", ""),
    ),
    Mutant(
        "stt-bucket-width-in-32-bits",
        time.BUCKET_WIDTH,
        "`temporal_bucket_ms` is cut to 32 bits.",
        _manifest("_metadata", "'temporal_bucket_ms': ...", "'temporal_bucket_ms': ... % 2**32"),
        _UNCHECKED,
    ),
    Mutant(
        "stt-bucket-width-in-seconds",
        time.BUCKET_ASSIGNMENT,
        "`temporal_bucket_ms` is written in seconds.",
        _manifest("_metadata", "'temporal_bucket_ms': ...", "'temporal_bucket_ms': ... // 1000 or 1"),
    ),
    Mutant(
        "stt-union-with-method",
        time.LOD_CONTRACT,
        "A union level is given a method.",
        _manifest("_metadata", "dict(level)", "dict(level, method='m4')"),
    ),
    Mutant(
        "stt-range-from-the-epoch",
        time.RANGE_START,
        "The time range starts at 0.",
        _manifest("_metadata", "'start': start", "'start': 0"),
    ),
]
TIERS = [
    Mutant(
        "stt-levels-thinned",
        time.LOD_UNION,
        "A union level keeps only the first feature of each layer.",
        _writer(
            "write_dataset(tiles)",
            "list(tiles)",
            "[replace(t, layers=[replace(x, features=x.features[:1]) for x in t.layers]) if t.bucket_ms "
            "else t for t in tiles]",
            imports="from dataclasses import replace",
        ),
    ),
    Mutant(
        "stt-summary-layer-name-fixed",
        payload.SUMMARY_LAYER,
        "The summary tier always names the layer `summary`.",
        _manifest(
            "_metadata", "dict(options.summary_tier)", "dict(options.summary_tier, layer_name='summary')"
        ),
    ),
    Mutant(
        "stt-summary-declared-raw",
        manifest.SUMMARY_VARIANT,
        "The summary's variant is declared raw.",
        _manifest("_variants", "'kind': 'summary'", "'kind': 'raw'"),
        _UNCHECKED,
    ),
    Mutant(
        "stt-cell-ids-through-doubles",
        payload.SUMMARY_CELLS,
        "A cell's id passes through a double.",
        _core("core_batch", "feature.id", "min(int(float(feature.id)), 2**64 - 1)"),
    ),
    Mutant(
        "stt-boundaries-sorted-as-text",
        time.ADAPTIVE_BOUNDARIES,
        "The adaptive boundaries are sorted as text.",
        _manifest("build_manifest", "list(... or ())", "sorted(... or (), key=str)"),
    ),
]
DIRECTORIES = [
    Mutant(
        "stt-covering-by-leaf",
        directory.COVERING_UNIFORM,
        "An empty tile has no bound, and each leaf decides for itself on a covering section.",
        _tiles("entry_of(tile, options)", "options.covering", "any(layer.features for layer in tile.layers)"),
    ),
    Mutant(
        "stt-rows-counted-from-1",
        directory.TILE_IN_GRID,
        "A tile's row is counted from 1.",
        _tiles("entry_of(tile)", "y=tile.y", "y=tile.y + 1"),
    ),
    Mutant(
        "stt-flag-of-2",
        directory.FLAGS,
        "A flag that is set is written zig-zag coded, as 2.",
        _codec("encode_runs", "_encode_optional(...)", "OLD.replace(b'\\x01\\x08', b'\\x02\\x08')"),
    ),
    Mutant(
        "stt-root-has-codec-version",
        directory.ROOT_VERSION,
        "The root page is given the codec's version.",
        _container("store_directory", "encode_root(...)", "b'\\x06' + OLD[1:]"),
    ),
    Mutant(
        "stt-root-reserved-unset",
        directory.ROOT_RESERVED,
        "The root's reserved field is not cleared.",
        _container("store_directory", "encode_root(...)", "OLD[:2] + b'\\xcd\\xcd' + OLD[4:]"),
    ),
    Mutant(
        "stt-blobs-shared-by-length",
        objects.BLOBS_DISJOINT,
        "Blobs of one length are taken to be equal.",
        _container("cut_packs", "blob.stored not in places", "len(blob.stored) not in map(len, places)"),
        _container(
            "cut_packs",
            "pack_id, offset = places[blob.stored]",
            "pack_id, offset = next(v for k, v in places.items() if len(k) == len(blob.stored))",
        ),
    ),
]
FRAMES = [
    Mutant(
        "stt-props-always-written",
        frame.PROPS_WHEN_NEEDED,
        "A layer without properties gets an empty PROPS batch.",
        _properties(
            "props_batch(layer)",
            "pa.record_batch(arrays) if arrays else None",
            "pa.record_batch(arrays or {'x': pa.nulls(len(layer.features))}).select(list(arrays))",
        ),
    ),
    Mutant(
        "stt-vt-left-beside-vtf",
        frame.VT_VTF_EXCLUSIVE,
        "`vt` is set before the form is chosen, and stays beside `vtf`.",
        _core("_vertex_time(features, options, meta)", "meta[key] = ...", "meta['vt'] = [0, 1]\nOLD"),
    ),
    Mutant(
        "stt-dictionaries-left-out",
        payload.ARROW_STREAM,
        "A dictionary column is written without its dictionary.",
        _options("WriteOptions.dictionaries", "'none'", "'tail'"),
        _tiles("split_stream", "dictionaries + rows + END_OF_STREAM", "rows + END_OF_STREAM"),
    ),
    Mutant(
        "stt-props-lack-last-row",
        payload.ROW_COUNTS,
        "The PROPS batch lacks the last row.",
        _properties(
            "props_batch(layer)",
            "[feature.properties.get(name) for feature in layer.features]",
            "OLD[:-1]",
        ),
    ),
    Mutant(
        "stt-vertex-time-always",
        payload.COLUMN_FITS_GEOMETRY,
        "Every layer gets a `vertex_time` column.",
        _core("_vertex_time", "all(feature.vertex_time is None for feature in features)", "False"),
    ),
    Mutant(
        "stt-start-in-signed-32-bits",
        time.NON_NEGATIVE,
        "Absolute start times pass through a signed 32-bit integer.",
        _core(
            "_times",
            "(pa.field('start_time', pa.int64(), False), starts)",
            "(pa.field('start_time', pa.int64(), False), [(t + 2**31) % 2**32 - 2**31 for t in starts])",
        ),
    ),
    Mutant(
        "stt-absolute-end-is-duration",
        time.INTERVAL,
        "The absolute `end_time` column holds durations.",
        _core(
            "_times",
            "[feature.end_time for feature in features]",
            "[feature.end_time - feature.start_time for feature in features]",
        ),
    ),
    Mutant(
        "stt-name-length-wraps",
        frame.LAYER_LIMIT,
        "The length of a layer's name wraps at 16 bits.",
        Edit(
            "reference.stt.exact.frame",
            "encode_frame",
            "struct.pack('<H', ...)",
            "struct.pack('<H', ... % 2**16)",
        ),
    ),
]
FORMS = [
    Mutant(
        "stt-integers-on-fractions",
        payload.ATTR_AFFINE,
        "Integers are quantized over 65,535 steps, like other numbers.",
        _quantize("attribute_affine", "whole and span <= I32_MAX", "False"),
    ),
    Mutant(
        "stt-huge-values-quantized",
        payload.ATTR_AFFINE,
        "Values of 2^31 and more are quantized.",
        _quantize("attribute_affine", "max(abs(least), abs(most)) >= I32_MAX", "most >= I32_MAX"),
    ),
    Mutant(
        "stt-grid-from-null-island",
        payload.GRID,
        "The grid starts at longitude 0.",
        _quantize("coordinate_grid", "-180.0", "0.0"),
    ),
    Mutant(
        "stt-step-is-the-ceiling",
        frame.VERTEX_TIME_PRECISION,
        "Vertex times take the ceiling for their step, although a smaller one would do.",
        _core(
            "_vertex_time_form(features, ceiling)",
            "(pa.uint16(), 'vt', step, ...)",
            "(pa.uint16(), 'vt', min(ceiling, U16_MAX), ...)",
        ),
    ),
    Mutant(
        "stt-triangles-always-wide",
        frame.NARROWEST,
        "Triangles are always stored in 32 bits.",
        _core("_polygon_columns", "max(...) <= U16_MAX", "False"),
    ),
    Mutant(
        "stt-zero-loses-its-sign",
        objects.ROUND_TRIP,
        "A property of -0.0 is stored as 0.",
        _properties("_numbers", "float(value)", "float(value or 0)"),
    ),
    Mutant(
        "stt-qa-keys-by-locale",
        frame.META_CANONICAL,
        "The keys of `qa` are sorted without regard to case.",
        Edit(
            "reference.stt.exact.tile_meta",
            "encode_tile_meta(document)",
            "json.dumps(document, sort_keys=True, separators=..., ensure_ascii=False)",
            "json.dumps({k: dict(sorted(v.items(), key=lambda item: item[0].lower())) if type(v) is dict "
            "else v for k, v in sorted(document.items())}, separators=..., ensure_ascii=False)",
        ),
    ),
]
SIZES = [
    Mutant(
        "stt-written-tile-key-in-32-bits",
        objects.ROUND_TRIP,
        "Tiles are gathered under a key that packs x and y into a signed 32-bit integer.",
        _writer(
            "write_dataset(tiles)",
            "list(tiles)",
            "[t for t in tiles if t.x << t.zoom | t.y < 2**31] or tiles",
        ),
    ),
    Mutant(
        "stt-written-count-in-16-bits",
        payload.FEATURE_COUNT,
        "An entry's feature count is cut to 16 bits.",
        _tiles("entry_of", "len(features)", "len(features) % 2**16"),
    ),
]
