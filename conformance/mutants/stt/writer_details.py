"""Slips of a writer that most readers would not notice."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Mutant
from reference.stt.requirements import directory, frame, manifest, objects, payload, time

_container = partial(Edit, "reference.stt.writer.container")
_core = partial(Edit, "reference.stt.writer.core")
_manifest = partial(Edit, "reference.stt.writer.manifest")
_properties = partial(Edit, "reference.stt.writer.properties")
_tiles = partial(Edit, "reference.stt.writer.tiles")

METADATA = [
    Mutant(
        "stt-last-pack-not-written",
        objects.EXISTS,
        "Of several packs, the last is listed but never written.",
        _manifest("assemble", "{...: pack for pack in packs}", "{...: pack for pack in packs[:-1] or packs}"),
    ),
    Mutant(
        "stt-feature-count-of-tiles",
        manifest.FEATURE_COUNT,
        "`feature_count` counts the tiles that have features.",
        _manifest("_metadata", "entry.feature_count", "OLD > 0"),
    ),
    Mutant(
        "stt-max-zoom-of-first-tile",
        manifest.ZOOM_RANGE,
        "`max_zoom` is that of the first entry.",
        _manifest("_metadata", "max(entry.zoom for entry in entries)", "entries[0].zoom"),
    ),
    Mutant(
        "stt-z-range-from-zero",
        manifest.Z_RANGE,
        "`z_range` starts at 0, although altitudes may be negative.",
        _manifest("_metadata", "[min(altitudes), ...]", "[0, ...]"),
    ),
    Mutant(
        "stt-levels-coarsest-first",
        time.LOD_LEVELS,
        "Temporal LOD levels are listed from the coarsest.",
        _manifest("_metadata", "[dict(level) for level in ...]", "[dict(level) for level in (...)[::-1]]"),
    ),
    Mutant(
        "stt-empty-attribution-left-out",
        manifest.METADATA_KEYS,
        "An empty attribution is left out of the metadata.",
        _manifest("_metadata", "'attribution': ''", ""),
        Edit("reference.stt.writer", "write_dataset", "parse_manifest(..., refuse)", "parse_manifest(...)"),
    ),
]
DIRECTORIES = [
    Mutant(
        "stt-tile-starts-at-first-event",
        time.BUCKET_ALIGNED,
        "An entry starts with its first feature, not with its bucket.",
        _tiles(
            "entry_of",
            "time_start=tile.time_start",
            "time_start=earliest",
            where="earliest = min(..., default=...)",
        ),
    ),
    Mutant(
        "stt-raw-variant-is-1",
        manifest.VARIANT_DECLARED,
        "Raw tiles are stored as variant 1.",
        _container("cut_packs", "pack_id=pack_id", "variant_id=1, pack_id=pack_id"),
    ),
    Mutant(
        "stt-size-rounded-up",
        objects.BLOB_SIZE,
        "`uncompressed_size` is that of a buffer, not of the payload.",
        _container("seal_payload(entry, payload)", "len(payload)", "OLD + 64"),
    ),
    Mutant(
        "stt-leaves-in-version-5",
        directory.CODEC_VERSION,
        "The codec is of version 5 under a manifest that says 6.",
        _container("encode_leaves", "encode_directory(page)", "encode_directory(page, 5)"),
    ),
    Mutant(
        "stt-root-page-size-fixed",
        directory.ROOT_MATCHES_MANIFEST,
        "The root always gives the default page size.",
        _container("build_root", "options.page_entries or 0", "4096"),
    ),
    Mutant(
        "stt-last-leaf-counted-full",
        directory.LEAF_COUNT,
        "Every descriptor gives the nominal page size as its count.",
        _container(
            "build_root(leaves, frames, options)",
            "describe(leaf.entries, offset, len(frame))",
            "replace(OLD, entry_count=options.page_entries)",
        ),
    ),
    Mutant(
        "stt-leaves-padded",
        directory.LEAVES_CONTIGUOUS,
        "Leaves are padded to a multiple of 8.",
        _container("build_root", "offset += len(frame)", "offset += len(frame) + -len(frame) % 8"),
        _container(
            "seal_directory(root_frame)",
            'b"".join(frames)',
            'b"".join(f + bytes(-len(f) % 8 if root_frame else 0) for f in frames)',
        ),
    ),
    Mutant(
        "stt-leaves-backwards",
        directory.PAGE_ORDER,
        "Leaves are written from last to first.",
        _container("encode_leaves", "[... for page in slices]", "OLD[::-1]"),
    ),
]
FRAMES = [
    Mutant(
        "stt-flags-set",
        frame.FLAGS,
        "The frame's reserved flags are used.",
        _tiles("frame_tile", "Frame(layers)", "Frame(layers, flags=1)"),
    ),
    Mutant(
        "stt-hash-and-inline-schema",
        frame.SECTIONS,
        "A schema is written inline beside its hash.",
        _tiles(
            "_frame_layer",
            "templates[content_hash(template)] = template",
            "OLD\nsections.append(Section(schema_tag, template))",
            where="Section(schema_tag, template); sections.append",
        ),
    ),
    Mutant(
        "stt-tile-meta-null-keys",
        frame.META_JSON,
        "An unused key of TILE_META is written as null.",
        _tiles("stage_layer", '{"sorted": True}', '{"sorted": True, "vb": None}'),
    ),
    Mutant(
        "stt-empty-qa-written",
        frame.META_KEYS_USED,
        "`qa` is written although nothing is quantized.",
        _tiles("stage_layer", '{"sorted": True}', '{"sorted": True, "qa": {}}'),
    ),
    Mutant(
        "stt-t0-rounded-down",
        frame.T0,
        "t0 is a whole minute, not the least start.",
        _core("_times", 'meta["t0"] = min(starts)', 'meta["t0"] = min(starts) // 60_000 * 60_000'),
    ),
    Mutant(
        "stt-batch-written-twice",
        payload.ONE_BATCH,
        "A stream holds its record batch twice.",
        _tiles("split_stream", "... + rows + END_OF_STREAM", "... + rows * 2 + END_OF_STREAM"),
    ),
    Mutant(
        "stt-parts-before-triangles",
        frame.CORE_ORDER,
        "`part_offsets` is written before `triangles`.",
        _core("core_batch", "_polygon_columns(features)", "list(OLD)[::-1]"),
    ),
    Mutant(
        "stt-id-nullable",
        payload.NULLABILITY,
        "`id` is declared nullable, as Arrow libraries do by default.",
        _core("core_batch", 'pa.field("id", pa.uint64(), False)', 'pa.field("id", pa.uint64())'),
    ),
    Mutant(
        "stt-temporal-keys-stored",
        payload.TEMPORAL_METADATA,
        "The `visgl:temporal-*` keys are stored.",
        _core(
            "_times",
            'pa.field("start_time", pa.int64(), False)',
            'pa.field("start_time", pa.int64(), False, {"visgl:temporal-kind": "timestamp"})',
        ),
    ),
    Mutant(
        "stt-latitude-first",
        payload.COORDINATES,
        "Points are written latitude first.",
        _core(
            "_geometry",
            "[feature.geometry for feature in layer.features]",
            "[feature.geometry[::1 if depth else -1] for feature in layer.features]",
            where="('vertices', 'rings')[:depth]",
        ),
    ),
    Mutant(
        "stt-null-column-left-out",
        payload.PROPERTIES_STABLE,
        "A property is left out of a tile in which it is always null.",
        _properties(
            "props_batch",
            "values: list[Any] = [... for feature in ...]",
            "OLD\nif all(value is None for value in values): continue",
        ),
    ),
]
