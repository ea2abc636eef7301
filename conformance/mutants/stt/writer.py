"""Mistakes in writing a dataset."""

from functools import partial

from conformance.mutants.engine.variant import Edit, Lawful, Mutant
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
_UNCHECKED = Edit(
    "reference.stt.writer", "manifest = parse_manifest(encode_manifest(document), refuse)", "pass"
)

MANIFESTS = [
    Mutant(
        "stt-end-form-undeclared",
        manifest.CAPABILITY_DECLARED,
        "`time-delta` is declared for `st` but not for `et`.",
        _manifest('    "et": Capability.TIME_DELTA,\n', ""),
    ),
    Mutant(
        "stt-vtf-undeclared",
        manifest.CAPABILITY_DECLARED,
        "Feature-anchored vertex times are not declared.",
        _manifest('    "vtf": Capability.VERTEX_TIME_FEATURE_ANCHOR,\n', ""),
    ),
    Mutant(
        "stt-partial-triangles-undeclared",
        manifest.CAPABILITY_DECLARED,
        "Empty lists of triangles are not declared.",
        _manifest("yield Capability.TRIANGLES_PARTIAL", "pass"),
    ),
    Mutant(
        "stt-empty-capabilities-written",
        manifest.CAPABILITY_LIST,
        "An empty list of capabilities is written.",
        _manifest(" if value != []", ""),
        _UNCHECKED,
    ),
    Mutant(
        "stt-templates-unsorted",
        manifest.TEMPLATES_SORTED,
        "Templates are listed in order of first use.",
        _manifest("sorted(templates.items())", "templates.items()"),
        _UNCHECKED,
    ),
    Mutant(
        "stt-variants-left-out",
        manifest.VARIANTS,
        "A dataset of raw tiles declares no variants.",
        _manifest('        "variants": _variants(staged, options),\n', ""),
        _UNCHECKED,
    ),
    Mutant(
        "stt-unresolved-order-named",
        manifest.SCHEMA,
        "`blobOrdering` is written as auto.",
        _manifest("str(options.blob_order)", '"auto"'),
        _UNCHECKED,
    ),
    Mutant(
        "stt-tile-count-of-places",
        manifest.TILE_COUNT,
        "`tile_count` counts addresses in space, not entries.",
        _manifest('"tile_count": len(entries)', '"tile_count": len({(e.zoom, e.x, e.y) for e in entries})'),
    ),
    Mutant(
        "stt-bounds-of-first-vertices",
        manifest.BOUNDS,
        "Bounds are taken from one vertex of each feature.",
        _manifest("positions(layer.kind, feature.geometry)", "positions(layer.kind, feature.geometry)[:1]"),
    ),
    Mutant(
        "stt-range-from-first-event",
        time.RANGE_CONTAINS,
        "The time range starts at the first event, not at its bucket.",
        _manifest(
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
        Edit("reference.stt.exact.objects", "packs/{content_hash(data)}", "packs/{content_hash(data[8:])}"),
    ),
    Mutant(
        "stt-pack-length-without-magic",
        objects.PACK_LENGTH,
        "A pack's length leaves out its magic.",
        _manifest('"length": len(pack)', '"length": len(pack) - 8'),
    ),
    Mutant(
        "stt-first-blob-at-0",
        objects.BLOB_RANGE,
        "Offsets are written without the 8 bytes of magic.",
        _container("len(packs[-1])\n", "len(packs[-1]) - 8\n"),
    ),
    Mutant(
        "stt-crc-of-payload",
        objects.CRC,
        "The checksum is taken before compression.",
        _container("crc32c(stored)", "crc32c(payload)"),
    ),
    Mutant(
        "stt-magic-2-written",
        objects.MAGIC_CURRENT,
        "New packs get magic version 2.",
        _options("int = MAGIC_VERSION", "int = 2"),
    ),
    Mutant(
        "stt-duplicates-stored",
        objects.DEDUPLICATED,
        "Equal blobs are stored again.",
        _container("if blob.stored not in places", "if True"),
    ),
    Mutant(
        "stt-pack-closed-late",
        objects.PACK_TARGET,
        "A pack is closed only after it has passed the target.",
        _container("len(pack) + len(blob.stored) >", "len(pack) >"),
    ),
    Mutant(
        "stt-order-not-followed",
        objects.BLOB_ORDER,
        "Blobs are laid down in directory order, whatever is declared.",
        _container("key(blob.entry)", "directory_order(blob.entry)"),
    ),
    Mutant(
        "stt-build-time-recorded",
        objects.REPRODUCIBLE,
        "The time of the build is written into the manifest.",
        _manifest('"description": ""', '"description": str(__import__("time").time_ns())'),
    ),
    Mutant(
        "stt-entries-in-blob-order",
        directory.ORDER,
        "Entries are left in the order of their blobs.",
        _container("sorted(entries, key=directory_order)", "entries"),
    ),
    Mutant(
        "stt-root-hash-with-magic",
        directory.PAGE_HASH,
        "The root's hash takes in the magic.",
        _container("content_hash(root_frame)", "content_hash(magic(DIRECTORY_TAG) + root_frame)"),
    ),
    Mutant(
        "stt-leaf-box-of-first-tile",
        directory.DESCRIPTOR_COVERS,
        "A leaf's box is that of its first tile.",
        _root("entry.y) for entry in entries}", "entry.y) for entry in entries[:1]}"),
    ),
    Mutant(
        "stt-leaf-ends-with-last-entry",
        directory.DESCRIPTOR_COVERS,
        "A leaf's time span ends with its last entry.",
        _root("max(entry.time_end for entry in entries)", "entries[-1].time_end"),
    ),
    Mutant(
        "stt-nominal-time-end",
        time.TIME_END,
        "A tile ends with its bucket.",
        _tiles(
            "max((feature.end_time for feature in features), default=tile.time_start)",
            "tile.time_start + options.bucket_ms - 1",
        ),
    ),
    Mutant(
        "stt-time-end-of-last-row",
        time.TIME_END,
        "A tile ends with its last row.",
        _tiles("feature.end_time for feature in features", "feature.end_time for feature in features[-1:]"),
    ),
    Mutant(
        "stt-bound-of-first-given-row",
        time.COVER,
        "`cover_t_min` is the start of the first row before sorting.",
        _tiles(
            "feature.start_time for feature in features", "feature.start_time for feature in features[:1]"
        ),
    ),
    Mutant(
        "stt-count-of-first-layer",
        payload.FEATURE_COUNT,
        "An entry counts only its first layer's features.",
        _tiles("feature_count=len(features)", "feature_count=len(tile.layers[0].features)"),
    ),
]
FRAMES = [
    Mutant(
        "stt-alignment-64",
        frame.IPC_ALIGNMENT,
        "Arrow buffers are aligned to 64 bytes.",
        _options("int = ALIGNMENT", "int = 64"),
    ),
    Mutant(
        "stt-end-marker-left-out",
        frame.SPLICE,
        "A batch section has no end-of-stream marker.",
        _tiles("dictionaries + rows + END_OF_STREAM", "dictionaries + rows"),
    ),
    Mutant(
        "stt-sections-unsorted",
        frame.TAG_ORDER,
        "TILE_META is written after the batches.",
        _tiles("tuple(sorted(sections))", "(*sections[1:], sections[0])"),
    ),
    Mutant(
        "stt-tile-meta-spaced",
        frame.META_CANONICAL,
        "TILE_META is written with spaces.",
        Edit("reference.stt.exact.tile_meta", ' separators=(",", ":"),', ""),
    ),
    Mutant(
        "stt-tile-meta-unsorted",
        frame.META_CANONICAL,
        "TILE_META's keys are not sorted.",
        Edit("reference.stt.exact.tile_meta", "sort_keys=True, ", ""),
    ),
    Mutant(
        "stt-crs-left-out", payload.CRS, "Geometry states no CRS.", _core("{EXTENSION_METADATA: _CRS}", "{}")
    ),
    Mutant(
        "stt-rows-unsorted",
        frame.ROWS_SORTED,
        "Rows are declared sorted and left as they came.",
        _tiles("_by_start(layer.features)", "layer.features"),
    ),
    Mutant(
        "stt-ties-by-id",
        frame.SORTED_DECLARED,
        "Rows that start together are sorted by id.",
        _tiles(
            "key=lambda feature: feature.start_time", "key=lambda feature: (feature.start_time, feature.id)"
        ),
    ),
    Mutant(
        "stt-zero-never-chosen",
        frame.TIME_FORM_CHOICE,
        "Instants are written as durations of 0.",
        _core("compact and not any(durations)", "False"),
    ),
    Mutant(
        "stt-zero-for-no-rows",
        frame.TIME_FORM_CHOICE,
        "An empty layer is given the form for instants.",
        _core("compact and not any(durations)", "options.compact_times and not any(durations)"),
    ),
    Mutant(
        "stt-start-offset-wraps",
        frame.ROWS_SORTED,
        "A start offset past 32 bits wraps, which puts its row 49.7 days early.",
        _core(" and max(starts) - min(starts) <= U32_MAX", ""),
        _core('[start - meta["t0"] for', '[start - meta["t0"] & U32_MAX for'),
    ),
    Mutant(
        "stt-ceiling-ignored",
        frame.VERTEX_TIME_PRECISION,
        "Vertex times are always cut into 16 bits.",
        _core("(step := _step(span, U16_MAX)) <= ceiling", "step := _step(span, U16_MAX)"),
    ),
    Mutant(
        "stt-vq-65535-steps",
        frame.VQ_AFFINE,
        "`vq` divides its range by 65,535.",
        _quantize("/ (NO_VALUE - 1) or", "/ NO_VALUE or"),
    ),
    Mutant(
        "stt-quantized-by-truncation",
        objects.ROUND_TRIP,
        "Values are quantized by truncation.",
        _quantize("abs(steps - whole) >= 0.5", "abs(steps - whole) >= 0.999"),
    ),
    Mutant(
        "stt-parts-for-holes",
        frame.PART_OFFSETS_PRESENCE,
        "`part_offsets` is written for holes too.",
        _core(
            "len(feature.part_offsets) > 1",
            "len(feature.geometry) > 1 and type(feature.geometry[0]) is tuple and "
            "type(feature.geometry[0][0]) is tuple",
        ),
    ),
]
LAWFUL = [
    Lawful("stt-zstd-level-9", [STT_WRITER], "Another zstd level.", _options("= DEFAULT_LEVEL", "= 9")),
    Lawful(
        "stt-plainest-writer",
        [STT_WRITER],
        "Schemas are inline, tiles uncompressed, times absolute, and entries have no bounds.",
        _options("inline_schemas: bool = False", "inline_schemas: bool = True"),
        _options("compress_blobs: bool = True", "compress_blobs: bool = False"),
        _options("covering: bool = True", "covering: bool = False"),
        _core("options.compact_times and bool(features)", "False"),
        _container("len(pack) > MAGIC_BYTES and", "False and"),
    ),
    Lawful(
        "stt-ties-to-even",
        [STT_WRITER],
        "Quantization rounds ties to even, and dictionaries go in the templates.",
        _quantize("whole + (abs(steps - whole) >= 0.5) * (1 if steps > 0 else -1)", "round(steps)"),
        _options('"template"] = "none"', '"template"] = "template"'),
    ),
]
