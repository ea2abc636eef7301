"""Mistakes in writing a dataset."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant
from conformance.suite.engine.profiles import STT_WRITER
from reference.stt.requirements import directory, frame, manifest, objects, payload, time

_container = partial(Edit, "reference.stt.writer.container")
_core = partial(Edit, "reference.stt.writer.core")
_manifest = partial(Edit, "reference.stt.writer.manifest")
_options = partial(Edit, "reference.stt.writer.options")
_quantize = partial(Edit, "reference.stt.writer.quantize")
_tiles = partial(Edit, "reference.stt.writer.tiles")
_root = partial(Edit, "reference.stt.exact.root")
# The reference writer reads its own manifest back, and would refuse to write these.
_UNCHECKED = Edit("reference.stt.writer", "write_dataset", "manifest = parse_manifest(..., refuse)", "pass")
_in_entry_of = partial(_tiles, "entry_of")
_in_metadata = partial(_manifest, "_metadata")

MANIFESTS = [
    Mutant(
        "stt-end-form-undeclared",
        manifest.CAPABILITY_DECLARED,
        "`time-delta` is declared for `st` but not for `et`.",
        _manifest("_CAPABILITY_OF_KEY", "'et': Capability.TIME_DELTA", ""),
    ),
    Mutant(
        "stt-vtf-undeclared",
        manifest.CAPABILITY_DECLARED,
        "Feature-anchored vertex times are not declared.",
        _manifest("_CAPABILITY_OF_KEY", "'vtf': Capability.VERTEX_TIME_FEATURE_ANCHOR", ""),
    ),
    Mutant(
        "stt-partial-triangles-undeclared",
        manifest.CAPABILITY_DECLARED,
        "Empty lists of triangles are not declared.",
        _manifest("capabilities_of", "yield Capability.TRIANGLES_PARTIAL", "pass"),
    ),
    Mutant(
        "stt-empty-capabilities-written",
        manifest.CAPABILITY_LIST,
        "An empty list of capabilities is written.",
        _manifest("build_manifest", "value != []", "True"),
        _UNCHECKED,
    ),
    Mutant(
        "stt-templates-unsorted",
        manifest.TEMPLATES_SORTED,
        "Templates are listed in order of first use.",
        _manifest("build_manifest", "sorted(templates.items())", "templates.items()"),
        _UNCHECKED,
    ),
    Mutant(
        "stt-variants-left-out",
        manifest.VARIANTS,
        "A dataset of raw tiles declares no variants.",
        _manifest("build_manifest", "'variants': _variants(staged, options)", ""),
        _UNCHECKED,
    ),
    Mutant(
        "stt-unresolved-order-named",
        manifest.SCHEMA,
        "`blobOrdering` is written as auto.",
        _manifest("build_manifest", "str(options.blob_order)", '"auto"'),
        _UNCHECKED,
    ),
    Mutant(
        "stt-tile-count-of-places",
        manifest.TILE_COUNT,
        "`tile_count` counts addresses in space, not entries.",
        _in_metadata(
            "'tile_count': len(entries)", "'tile_count': len({(e.zoom, e.x, e.y) for e in entries})"
        ),
    ),
    Mutant(
        "stt-bounds-of-first-vertices",
        manifest.BOUNDS,
        "Bounds are taken from one vertex of each feature.",
        _manifest("_vertices", "positions(layer.kind, feature.geometry)", "OLD[:1]"),
    ),
    Mutant(
        "stt-range-from-first-event",
        time.RANGE_CONTAINS,
        "The time range starts at the first event, not at its bucket.",
        _in_metadata(
            "min(min(entry.time_start, entry.earliest) for entry in entries) // coarsest * coarsest",
            "min(entry.earliest for entry in entries)",
        ),
    ),
]
CONTAINERS = [
    Mutant(
        "stt-named-without-magic",
        objects.CONTENT_ADDRESS,
        "A pack's name hashes it without its magic.",
        Edit("reference.stt.exact.objects", "pack_key", "content_hash(data)", "content_hash(data[8:])"),
    ),
    Mutant(
        "stt-pack-length-without-magic",
        objects.PACK_LENGTH,
        "A pack's length leaves out its magic.",
        _manifest("build_manifest", "'length': len(pack)", "'length': len(pack) - 8"),
    ),
    Mutant(
        "stt-first-blob-at-0",
        objects.BLOB_RANGE,
        "Offsets are written without the 8 bytes of magic.",
        _container("cut_packs", "len(packs[-1])", "OLD - 8"),
    ),
    Mutant(
        "stt-crc-of-payload",
        objects.CRC,
        "The checksum is taken before compression.",
        _container("seal_payload(entry, payload)", "crc32c(stored)", "crc32c(payload)"),
    ),
    Mutant(
        "stt-magic-2-written",
        objects.MAGIC_CURRENT,
        "New packs get magic version 2.",
        _options("WriteOptions.magic_version", "MAGIC_VERSION", "2"),
    ),
    Mutant(
        "stt-duplicates-stored",
        objects.DEDUPLICATED,
        "Equal blobs are stored again.",
        _container("cut_packs", "blob.stored not in places", "True"),
    ),
    Mutant(
        "stt-pack-closed-late",
        objects.PACK_TARGET,
        "A pack is closed only after it has passed the target.",
        _container("_is_full", "len(pack) + len(blob.stored)", "len(pack)"),
    ),
    Mutant(
        "stt-order-not-followed",
        objects.BLOB_ORDER,
        "Blobs are laid down in directory order, whatever is declared.",
        _container("cut_packs", "key(blob.entry)", "directory_order(blob.entry)"),
    ),
    Mutant(
        "stt-build-time-recorded",
        objects.REPRODUCIBLE,
        "The time of the build is written into the manifest.",
        _in_metadata("'description': ''", "'description': str(__import__('time').time_ns())"),
    ),
    Mutant(
        "stt-entries-in-blob-order",
        directory.ORDER,
        "Entries are left in the order of their blobs.",
        _container("cut_packs", "sorted(entries, key=directory_order)", "entries"),
    ),
    Mutant(
        "stt-root-hash-with-magic",
        directory.PAGE_HASH,
        "The root's hash takes in the magic.",
        _container("seal_directory(root)", "content_hash(root)", "content_hash(magic(DIRECTORY_TAG) + root)"),
    ),
    Mutant(
        "stt-leaf-box-of-first-tile",
        directory.DESCRIPTOR_COVERS,
        "A leaf's box is that of its first tile.",
        _root("describe", "{... for entry in entries}", "{... for entry in entries[:1]}"),
    ),
    Mutant(
        "stt-leaf-ends-with-last-entry",
        directory.DESCRIPTOR_COVERS,
        "A leaf's time span ends with its last entry.",
        _root("describe", "max(entry.time_end for entry in entries)", "entries[-1].time_end"),
    ),
    Mutant(
        "stt-nominal-time-end",
        time.TIME_END,
        "A tile ends with its bucket.",
        _tiles(
            "entry_of(tile, options)",
            "max(..., default=tile.time_start)",
            "tile.time_start + options.bucket_ms - 1",
        ),
    ),
    Mutant(
        "stt-time-end-of-last-row",
        time.TIME_END,
        "A tile ends with its last row.",
        _in_entry_of(
            "(feature.end_time for feature in features)", "(feature.end_time for feature in features[-1:])"
        ),
    ),
    Mutant(
        "stt-bound-of-first-given-row",
        time.COVER,
        "`cover_t_min` is the start of the first row before sorting.",
        _in_entry_of(
            "(feature.start_time for feature in features)", "(feature.start_time for feature in features[:1])"
        ),
    ),
    Mutant(
        "stt-count-of-first-layer",
        payload.FEATURE_COUNT,
        "An entry counts only its first layer's features.",
        _tiles("entry_of(tile)", "len(features)", "len(tile.layers[0].features)"),
    ),
]
FRAMES = [
    Mutant(
        "stt-alignment-64",
        frame.IPC_ALIGNMENT,
        "Arrow buffers are aligned to 64 bytes.",
        _options("WriteOptions.ipc_alignment", "ALIGNMENT", "64"),
    ),
    Mutant(
        "stt-end-marker-left-out",
        frame.SPLICE,
        "A batch section has no end-of-stream marker.",
        _tiles("split_stream", "dictionaries + rows + END_OF_STREAM", "dictionaries + rows"),
    ),
    Mutant(
        "stt-sections-unsorted",
        frame.TAG_ORDER,
        "TILE_META is written after the batches.",
        _tiles("_frame_layer", "tuple(sorted(sections))", "*sections[1:], sections[0]"),
    ),
    Mutant(
        "stt-tile-meta-spaced",
        frame.META_CANONICAL,
        "TILE_META is written with spaces.",
        Edit("reference.stt.exact.tile_meta", "encode_tile_meta", "separators=(',', ':')", ""),
    ),
    Mutant(
        "stt-tile-meta-unsorted",
        frame.META_CANONICAL,
        "TILE_META's keys are not sorted.",
        Edit("reference.stt.exact.tile_meta", "encode_tile_meta", "sort_keys=True", ""),
    ),
    Mutant(
        "stt-crs-left-out",
        payload.CRS,
        "Geometry states no CRS.",
        _core("_geometry", "{EXTENSION_METADATA: _CRS}", "{}"),
    ),
    Mutant(
        "stt-rows-unsorted",
        frame.ROWS_SORTED,
        "Rows are declared sorted and left as they came.",
        _tiles("stage_layer", "_by_start(layer.features)", "layer.features"),
    ),
    Mutant(
        "stt-ties-by-id",
        frame.SORTED_DECLARED,
        "Rows that start together are sorted by id.",
        _tiles("_by_start", "feature.start_time", "OLD, feature.id"),
    ),
    Mutant(
        "stt-zero-never-chosen",
        frame.TIME_FORM_CHOICE,
        "Instants are written as durations of 0.",
        _core("_times", "compact and not any(durations)", "False"),
    ),
    Mutant(
        "stt-zero-for-no-rows",
        frame.TIME_FORM_CHOICE,
        "An empty layer is given the form for instants.",
        _core(
            "_times(features, options)", "compact and not any(...)", "options.compact_times and not any(...)"
        ),
    ),
    Mutant(
        "stt-start-offset-wraps",
        frame.ROWS_SORTED,
        "A start offset past 32 bits wraps, which puts its row 49.7 days early.",
        _core("_times", "compact and max(starts) - min(starts) <= U32_MAX", "compact"),
        _core("_times", "start - meta['t0']", "OLD & U32_MAX"),
    ),
    Mutant(
        "stt-ceiling-ignored",
        frame.VERTEX_TIME_PRECISION,
        "Vertex times are always cut into 16 bits.",
        _core(
            "_vertex_time_form", "(step := _step(span, U16_MAX)) <= ceiling", "(step := _step(span, U16_MAX))"
        ),
    ),
    Mutant(
        "stt-vq-65535-steps",
        frame.VQ_AFFINE,
        "`vq` divides its range by 65,535.",
        _quantize("vertex_value_affine", "... / (NO_VALUE - 1)", "... / NO_VALUE"),
    ),
    Mutant(
        "stt-quantized-by-truncation",
        objects.ROUND_TRIP,
        "Values are quantized by truncation.",
        _quantize("index_of", "abs(steps - whole) >= 0.5", "abs(steps - whole) >= 0.999"),
    ),
    Mutant(
        "stt-parts-for-holes",
        frame.PART_OFFSETS_PRESENCE,
        "`part_offsets` is written for holes too.",
        _core(
            "_polygon_columns",
            "len(feature.part_offsets) > 1",
            "len(feature.geometry) > 1 and type(feature.geometry[0]) is tuple "
            "and type(feature.geometry[0][0]) is tuple",
        ),
    ),
]
LAWFUL = [
    Lawful(
        "stt-zstd-level-9",
        [STT_WRITER],
        "Another zstd level.",
        _options("WriteOptions.zstd_level", "DEFAULT_LEVEL", "9"),
    ),
    Lawful(
        "stt-plainest-writer",
        [STT_WRITER],
        "Schemas are inline, tiles uncompressed, times absolute, and entries have no bounds.",
        _options("WriteOptions.inline_schemas", "False", "True"),
        _options("WriteOptions.compress_blobs", "True", "False"),
        _options("WriteOptions.covering", "True", "False"),
        _core("_times", "options.compact_times and bool(features)", "False"),
        _container("_is_full", "len(pack) > MAGIC_BYTES", "False"),
    ),
    Lawful(
        "stt-ties-to-even",
        [STT_WRITER],
        "Quantization rounds ties to even, and dictionaries go in the templates.",
        _quantize("index_of", "whole + (abs(steps - whole) >= 0.5) * (1 if ... else -1)", "round(steps)"),
        _options("WriteOptions.dictionaries", "'none'", "'template'"),
    ),
]
