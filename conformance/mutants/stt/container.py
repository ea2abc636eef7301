"""Mistakes in reading a manifest, finding blobs and answering queries."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant
from conformance.suite.engine.profiles import STT_READER
from reference.stt.requirements import directory, manifest, objects, time

_manifest = partial(Edit, "reference.stt.exact.manifest")
_pages = partial(Edit, "reference.stt.exact.pages")
_objects = partial(Edit, "reference.stt.exact.objects")
_blobs = partial(Edit, "reference.stt.exact.compression")
_reader = partial(Edit, "reference.stt.reader")
_in_check_schema = partial(_manifest, "_check_schema")
_in_read_spans = partial(Edit, "reference.stt.ranges", "read_spans")
_in_require_capabilities = partial(_manifest, "_require_capabilities")
_in_require_format = partial(_manifest, "_require_format")


def _unchecked(*keys: str) -> Edit:
    """Let the schema pass whatever these keys of the manifest hold."""
    kept = f"[b for b in OLD if b.path[-1] not in {keys}]"
    return _manifest("_check_schema", "manifest_breaches(document)", kept)


MANIFESTS = [
    Mutant(
        "stt-manifest-repaired",
        manifest.JSON,
        "A manifest that is cut short is closed and used.",
        _manifest("_parse_object", "parse_json(s)", "parse_json(s + b'}' * (s.count(b'{') - s.count(b'}')))"),
    ),
    Mutant(
        "stt-format-by-prefix",
        manifest.FORMAT,
        "`format` is matched by its prefix.",
        _in_require_format('document.get("format") != FORMAT', 'not document["format"].startswith(FORMAT)'),
    ),
    Mutant(
        "stt-later-version-accepted",
        manifest.FORMAT_VERSION,
        "A later formatVersion is taken to be compatible.",
        _in_require_format("version not in (FORMAT_VERSION, ...)", "version < ..."),
    ),
    Mutant(
        "stt-version-1-accepted",
        manifest.FORMAT_VERSION,
        "Every earlier formatVersion is accepted.",
        _in_require_format("version not in (FORMAT_VERSION, ...)", "version > FORMAT_VERSION"),
    ),
    Mutant(
        "stt-directory-version-ignored",
        manifest.DIRECTORY_VERSION,
        "The manifest's directoryVersion is ignored.",
        _manifest("parse_manifest", "_require_directory_version(document)", ""),
        _manifest("_pointer", 'item["directoryVersion"]', "DIRECTORY_VERSION"),
        _unchecked("directoryVersion"),
    ),
    Mutant(
        "stt-unknown-capability-accepted",
        manifest.CAPABILITY_KNOWN,
        "Unknown capabilities are accepted.",
        _manifest("parse_manifest", "_require_capabilities(document)", ""),
    ),
    Mutant(
        "stt-first-capability-only",
        manifest.CAPABILITY_KNOWN,
        "Only the first capability is checked.",
        _in_require_capabilities(
            "{name for name in declared if ...}", "{name for name in declared[:1] if ...}"
        ),
    ),
    Mutant(
        "stt-one-capability-named",
        manifest.CAPABILITY_NAMED,
        "A refusal names only the first unknown capability.",
        _in_require_capabilities("(... for name in unknown)", "(... for name in unknown[:1])"),
    ),
    Mutant(
        "stt-unknown-key-refused",
        manifest.UNKNOWN_KEYS,
        "A pack's item in the manifest may have no other keys.",
        _manifest("parse_manifest", 'Pack(pack["key"], pack["length"])', "Pack(**pack)"),
    ),
    Mutant(
        "stt-any-encoding-is-zstd",
        manifest.ENCODING,
        "Any directory encoding is taken for zstd.",
        _unchecked("encoding"),
    ),
    Mutant(
        "stt-encoding-from-compression",
        manifest.ENCODING,
        "The directory is inflated whether or not it has an encoding.",
        _manifest("_pointer", '"encoding" in item', "True"),
    ),
    Mutant(
        "stt-any-layout-is-paged",
        manifest.LAYOUTS,
        "A directory that names its layout is taken to be paged.",
        _manifest("_pointer", 'item.get("layout") == "paged"', '"layout" in item'),
    ),
    Mutant(
        "stt-keys-unchecked",
        manifest.KEY_PATTERN,
        "Any key that stays inside the dataset is followed.",
        _unchecked("key"),
    ),
    Mutant(
        "stt-templates-trusted",
        manifest.TEMPLATE_HASH,
        "Templates are not checked against their hashes.",
        _manifest("_templates", "content_hash(data) != item['hash']", "False"),
    ),
    Mutant(
        "stt-lengths-coerced",
        manifest.READER_CHECKS_SCHEMA,
        "The manifest's values are converted, not checked.",
        _unchecked("length"),
        _manifest("parse_manifest", "pack['length']", "int(OLD)"),
    ),
]
DIRECTORIES = [
    Mutant(
        "stt-page-hashes-optional",
        directory.PAGE_HASHES_PRESENT,
        "A paged directory may lack its hashes.",
        _unchecked("rootHash", "pageHashes"),
    ),
    Mutant(
        "stt-page-hashes-unchecked",
        directory.PAGE_HASH,
        "Pages that are read by range are not checked.",
        _pages("_require_hash", "expected is not None and content_hash(stored) != expected", "False"),
    ),
    Mutant(
        "stt-leaf-without-magic",
        directory.LEAF_RANGE,
        "A leaf's offset leaves out the 8 bytes of magic.",
        _pages("leaf_span", "MAGIC_BYTES + paging.root_length", "paging.root_length"),
    ),
    Mutant(
        "stt-length-only-a-minimum",
        directory.LENGTH,
        "Only a directory that is too short is refused.",
        _pages("require_length", "actual != pointer.length", "actual < pointer.length"),
    ),
    Mutant(
        "stt-directory-unbounded",
        directory.BOUNDED,
        "The directory is inflated without regard to its counts.",
        _pages("open_codec", "_BYTES_PER_ENTRY * entries + _SPARE_BYTES", "1 << 28"),
    ),
    Mutant(
        "stt-directory-inflated-before-check",
        directory.BOUNDED,
        "The directory is inflated whole, and only then compared with what its counts could need.",
        _pages("_inflate", "min(most, limits.DIRECTORY_BYTES.value) + 1", "1 << 40"),
    ),
    Mutant(
        "stt-single-magic-skipped",
        objects.MAGIC,
        "The directory's magic is skipped unread.",
        _reader("Dataset._load_whole", "read_magic(data, DIRECTORY_TAG)", ""),
    ),
]
BLOBS = [
    Mutant(
        "stt-pack-magic-unread",
        objects.MAGIC,
        "A pack's magic is never fetched.",
        _reader("Dataset._fetch", "pack_id not in self._checked_packs", "False"),
    ),
    Mutant(
        "stt-magic-reserved-unchecked",
        objects.MAGIC,
        "The reserved bytes of the magic may hold anything.",
        _objects("read_magic", "if found not in ...: ...", "if found[:5] + bytes(3) not in ...: ..."),
    ),
    Mutant(
        "stt-magic-2-refused",
        objects.MAGIC_2_ACCEPTED,
        "Magic version 2 is refused.",
        _objects("read_magic", "magic(tag), magic(tag, LEGACY_MAGIC_VERSION)", "magic(tag),"),
    ),
    Mutant(
        "stt-offsets-after-magic",
        objects.BLOB_RANGE,
        "Blob offsets are counted from the end of the magic.",
        _in_read_spans(
            "store.read_range(key, first, ...)", "store.read_range(key, first + 8 * key.endswith('p'), ...)"
        ),
    ),
    Mutant(
        "stt-blobs-cached-by-offset",
        objects.COALESCE_PER_PACK,
        "Fetched blobs are kept by offset, without their pack.",
        _reader("Dataset.payloads", "pack_id, *span", "span"),
        _reader("Dataset.payloads", "blob.pack_id, blob.offset, blob.length", "blob.offset, blob.length"),
    ),
    Mutant(
        "stt-blobs-in-directory-order",
        manifest.ORDERING_IGNORED,
        "Blobs are taken to lie in the order of the directory.",
        _reader("Dataset.payloads", "sorted({... for entry in entries})", "(... for entry in entries)"),
        _in_read_spans("sorted(set(spans))", "list(spans)"),
    ),
    Mutant(
        "stt-zlib-crc",
        objects.CRC,
        "The checksum is zlib's CRC-32, not CRC-32C.",
        _objects("crc32c", "google_crc32c.value(data)", '__import__("zlib").crc32(data)'),
    ),
    Mutant(
        "stt-crc-unchecked",
        objects.CRC_CHECKED,
        "A blob's checksum is not verified.",
        _blobs("open_blob", "(actual := crc32c(stored)) != blob.crc32c", "False"),
    ),
    Mutant(
        "stt-blob-cut-to-size",
        objects.BLOB_BOUNDED,
        "Inflation stops at the declared size, without an error.",
        _blobs("open_blob", "min(size, limits.TILE_BYTES.value) + 1", "size"),
    ),
    Mutant(
        "stt-blob-inflated-before-check",
        objects.BLOB_BOUNDED,
        "A blob is inflated whole, and only then compared with its declared size.",
        _blobs("open_blob", "min(size, limits.TILE_BYTES.value) + 1", "1 << 40"),
    ),
    Mutant(
        "stt-blob-unbounded",
        objects.BLOB_BOUNDED,
        "A blob may inflate past its declared size.",
        _blobs("open_blob", "len(payload) > size", "False"),
    ),
    Mutant(
        "stt-small-zstd-window",
        objects.ZSTD_FRAME,
        "zstd's window is limited to less than upstream's 2 MiB.",
        _blobs("inflate", "decompressor()", "zstandard.ZstdDecompressor(max_window_size=1 << 20)"),
    ),
    Mutant(
        "stt-compression-assumed",
        objects.ZSTD_FRAME,
        "Tiles are inflated although `compression` is none.",
        _manifest("parse_manifest", 'document["compression"] == "zstd"', "True"),
    ),
]
QUERIES = [
    Mutant(
        "stt-window-start-open",
        time.WINDOW,
        "A tile that ends as the window starts is dropped.",
        _reader("_tile_meets", "entry.time_end >= window[0]", "entry.time_end > window[0]"),
    ),
    Mutant(
        "stt-window-end-open",
        time.WINDOW,
        "A tile that starts as the window ends is dropped.",
        _reader("_tile_meets", "entry.earliest <= window[1]", "entry.earliest < window[1]"),
    ),
    Mutant(
        "stt-window-by-bucket-end",
        time.WINDOW,
        "A tile is taken to end with its bucket.",
        _reader("_tile_meets", "entry.time_end >= window[0]", "entry.time_start + 3_600_000 > window[0]"),
    ),
    Mutant(
        "stt-window-ignores-bound",
        time.WINDOW,
        "`cover_t_min` is ignored in queries.",
        _reader("_tile_meets", "entry.earliest <= window[1]", "entry.time_start <= window[1]"),
    ),
    Mutant(
        "stt-bound-clamped-to-bucket",
        time.WINDOW,
        "A bound before the bucket's start is cut off there.",
        _reader("_tile_meets", "entry.earliest", "max(OLD, entry.time_start)"),
    ),
    Mutant(
        "stt-leaf-time-open",
        directory.PAGE_PRUNING,
        "A leaf that ends as the window starts is skipped.",
        _reader("_page_meets", "page.t_max >= window[0]", "page.t_max > window[0]"),
    ),
    Mutant(
        "stt-leaf-one-zoom",
        directory.PAGE_PRUNING,
        "A leaf is taken to hold a single zoom.",
        _reader("_page_meets", "page.min_zoom <= zoom <= page.max_zoom", "page.min_zoom == zoom"),
    ),
    Mutant(
        "stt-variants-mixed",
        manifest.ADDRESS,
        "A query returns the tiles of every variant.",
        _reader("Dataset.query", "entry.variant_id == variant_id", "True"),
    ),
    Mutant(
        "stt-tiles-keyed-without-tier",
        manifest.ADDRESS,
        "Entries are indexed without their bucket width.",
        _reader(
            "Dataset._entries_of",
            "self._leaves[0]",
            "{(e.zoom, e.x, e.y, e.time_start, e.variant_id): e for e in OLD}.values()",
        ),
    ),
    Mutant(
        "stt-tiers-mixed",
        time.TIER,
        "A query returns the tiles of every tier.",
        _reader("Dataset.query", "... and entry.bucket_ms in tier and ...", "... and ..."),
    ),
    Mutant(
        "stt-base-only-without-width",
        time.TIER,
        "A base tile that states its width is not found.",
        _reader("Dataset.query", "(None, base) if ... else ...", "(None,) if ... else ..."),
    ),
    Mutant(
        "stt-finest-level-chosen",
        time.LOD_CHOICE,
        "The finest LOD level is chosen.",
        _reader("coarsest_level", "max", "min"),
    ),
    Mutant(
        "stt-level-zoom-exclusive",
        time.LOD_CHOICE,
        "A level is not used at its own `max_zoom_level`.",
        _reader("coarsest_level", 'level["max_zoom_level"] >= zoom', 'level["max_zoom_level"] > zoom'),
    ),
    Mutant(
        "stt-unknown-level-chosen",
        time.LOD_UNKNOWN,
        "A level is chosen whatever its contract.",
        _reader(
            "coarsest_level",
            "(level['bucket_ms'] for level in known)",
            "(level['bucket_ms'] for level in levels)",
            where="levels = (level for level in ... if ...)",
        ),
    ),
]
LAWFUL = [
    Lawful(
        "stt-whole-loading-reader",
        [STT_READER],
        "A paged directory is loaded whole, and checked against its name and not page by page.",
        _reader("Dataset.__init__", "pointer.length > whole_load_bytes", "False"),
        _pages("_require_hash", "expected is not None and content_hash(stored) != expected", "False"),
    ),
    Lawful(
        "stt-strict-manifest",
        [STT_READER],
        "Every breach of the manifest's schemas is refused.",
        _in_check_schema("breach.fatal", "True"),
        _in_check_schema(
            "report(breach.fault(rules.METADATA_KEYS))", "raise breach.fault(rules.METADATA_KEYS)"
        ),
    ),
    Lawful(
        "stt-base-width-stated",
        [STT_READER],
        "Base tiles are given with the base width, and in reverse order.",
        _reader(
            "Dataset.read_many",
            "tile_of(entry, layers)",
            "Tile(entry.zoom, entry.x, entry.y, entry.time_start, layers, entry.variant_id, "
            "entry.bucket_ms or self.manifest.document['metadata']['temporal_bucket_ms'])",
        ),
        _reader("Dataset.read_many", "entries = list(entries)", "entries = list(entries)[::-1]"),
    ),
]
