"""Mistakes in the Hilbert key, the directory codec and the root page."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant
from conformance.suite.engine.profiles import STT_DIRECTORY
from reference.stt.requirements import directory as rules

_hilbert = partial(Edit, "reference.stt.exact.hilbert")
_varint = partial(Edit, "reference.stt.exact.varint")
_codec = partial(Edit, "reference.stt.exact.directory")
_root = partial(Edit, "reference.stt.exact.root")

KEYS = [
    Mutant(
        "stt-hilbert-rows-from-south",
        rules.HILBERT,
        "Rows are counted from the south, as in TMS.",
        _hilbert("hilbert(zoom, x, y)", "key = 0", "key, y = 0, last - y", where="last - x"),
    ),
    Mutant(
        "stt-hilbert-axes-swapped",
        rules.HILBERT,
        "x and y are swapped in the Hilbert key.",
        _hilbert("hilbert(zoom, x, y)", "key = 0", "key, x, y = 0, y, x"),
    ),
    Mutant(
        "stt-hilbert-not-reflected",
        rules.HILBERT,
        "A quadrant of the curve is turned but never reflected.",
        _hilbert("hilbert", "(last - y, last - x) if east else (y, x)", "y, x"),
    ),
    Mutant(
        "stt-hilbert-fixed-order",
        rules.HILBERT,
        "The curve has one order at every zoom.",
        _hilbert("hilbert", "reversed(range(zoom))", "reversed(range(32))"),
    ),
    Mutant(
        "stt-hilbert-32-bits",
        rules.HILBERT,
        "The Hilbert key is held in 32 bits.",
        _hilbert("hilbert", "return key", "return key & 0xFFFF_FFFF"),
    ),
]
VARINTS = [
    Mutant(
        "stt-varint-through-float",
        rules.VARINT,
        "Varints are summed in a float, which rounds above 2^53.",
        _varint("Cursor.unsigned", "return value", "return min(int(float(value)), U64_MAX)"),
    ),
    Mutant(
        "stt-varint-128-in-one-byte",
        rules.VARINT,
        "128 is written as a varint of one byte.",
        _varint("encode_unsigned", "while value > 0x7F: ...", "while value > 0x80: ..."),
    ),
    Mutant(
        "stt-zigzag-sign-from-bit-31",
        rules.VARINT,
        "The zig-zag code takes its sign from bit 31.",
        _varint("encode_signed", "value << 1 ^ value >> 63", "(value << 1 ^ value >> 31) & U64_MAX"),
    ),
    Mutant(
        "stt-zigzag-off-by-one",
        rules.VARINT,
        "A negative zig-zag value is decoded one too high.",
        _varint(
            "Cursor.signed", "zigzag >> 1 ^ -(zigzag & 1)", "-(zigzag >> 1) if zigzag & 1 else zigzag >> 1"
        ),
    ),
    Mutant(
        "stt-deltas-do-not-wrap",
        rules.VARINT,
        "Deltas are added without wrapping at 64 bits.",
        _codec("_decode_keys", "wrap_signed(key[name] + delta)", "key[name] + delta"),
    ),
    Mutant(
        "stt-offset-32-bits",
        rules.VARINT,
        "A blob's offset is held in 32 bits.",
        _codec("_decode_runs", "expected if offset is None else offset", "OLD & U32_MAX"),
    ),
    Mutant(
        "stt-count-signed",
        rules.FIELD_RANGE,
        "A feature count is held in a signed 32-bit integer.",
        _codec("_decode_keys", 'cursor.unsigned("a feature count")', "(OLD + 2**31) % 2**32 - 2**31"),
    ),
]
CODEC = [
    Mutant(
        "stt-variant-left-out",
        rules.CODEC,
        "Entries are written without a variant, as in version 5.",
        _codec("encode_keys", "encoded += encode_unsigned(entry.variant_id)", "pass"),
    ),
    Mutant(
        "stt-variant-zigzag",
        rules.CODEC,
        "The variant is zig-zag coded like the key columns.",
        _codec("encode_keys", "encode_unsigned(entry.variant_id)", "encode_signed(entry.variant_id)"),
    ),
    Mutant(
        "stt-crc-big-endian",
        rules.CODEC,
        "A run's checksum is written big-endian.",
        _codec("encode_runs", "'little'", "'big'"),
    ),
    Mutant(
        "stt-sorted-without-variant",
        rules.ORDER,
        "The variant is left out of the sort key.",
        _codec("directory_order", "entry.zoom, ..., entry.variant_id, bucket", "entry.zoom, ..., bucket"),
    ),
    Mutant(
        "stt-sorted-by-width-first",
        rules.ORDER,
        "Bucket width is sorted before variant.",
        _codec("directory_order", "..., entry.variant_id, bucket", "..., bucket, entry.variant_id"),
    ),
    Mutant(
        "stt-sorted-by-x-and-y",
        rules.ORDER,
        "Entries are sorted by x and y, not by Hilbert key.",
        _codec("directory_order", "..., entry.hilbert, ..., bucket", "..., entry.x, entry.y, ..., bucket"),
    ),
    Mutant(
        "stt-runs-never-joined",
        rules.RUNS_MAXIMAL,
        "Every entry is written as a run of its own.",
        _codec("runs_of(entries)", "return ...", "return [Run(1, entry.blob) for entry in entries]"),
    ),
    Mutant(
        "stt-runs-joined-across-packs",
        rules.RUNS_MAXIMAL,
        "The pack is not part of a run's identity.",
        _codec(
            "runs_of",
            "[Run(len(list(same)), blob) for blob, same in groupby(entry.blob for entry in entries)]",
            "[Run(len(run := list(same)), run[0]) for _, same in groupby((e.blob for e in entries),"
            " lambda b: b[1:])]",
        ),
    ),
    Mutant(
        "stt-offset-not-reset",
        rules.OFFSET_CONTIGUITY,
        "The expected offset is not reset when the pack changes.",
        _codec("_expected_offset", "return ... if pack_id == previous.pack_id else 0", "return ..."),
    ),
    Mutant(
        "stt-offset-reset-to-8",
        rules.OFFSET_CONTIGUITY,
        "The expected offset is reset to 8, not 0.",
        _codec(
            "_expected_offset",
            "... if pack == last.pack_id else 0",
            "... if pack == last.pack_id and last.length else 8",
        ),
    ),
    Mutant(
        "stt-forward-jump-left-out",
        rules.OFFSET_CONTIGUITY,
        "A forward jump is written as if the blob followed the last.",
        _codec("encode_runs", "blob.offset == ...", "blob.offset >= ..."),
    ),
    Mutant(
        "stt-covering-if-any",
        rules.COVERING,
        "The covering section is written if any entry has a bound.",
        _codec("encode_covering", "any", "all"),
    ),
    Mutant(
        "stt-covering-zero-is-absent",
        rules.COVERING,
        "A bound of 0 is taken for no bound.",
        _codec("encode_covering", "entry.cover_t_min is None", "not entry.cover_t_min"),
    ),
    Mutant(
        "stt-covering-unsigned",
        rules.COVERING,
        "Covering values are read without their sign.",
        _codec("_decode_covering", "cursor.signed(...)", "abs(OLD)"),
    ),
    Mutant(
        "stt-covering-made-up",
        rules.COVERING,
        "Without a covering section, each bound is the bucket's start.",
        _codec("_decode_covering", "if not ...: return [None] * len(starts)", "if not ...: return starts"),
    ),
    Mutant(
        "stt-later-section-refused",
        rules.UNKNOWN_SECTION,
        "An unknown trailing section is an error.",
        _codec("_decode_covering", "report(...)\nreturn [None] * ...", "raise ...\nreturn [None] * ..."),
    ),
    Mutant(
        "stt-any-section-is-covering",
        rules.UNKNOWN_SECTION,
        "Any trailing section is read as the covering one.",
        _codec("_decode_covering", "tag != COVER_SECTION_TAG", "False"),
    ),
    Mutant(
        "stt-cut-covering-dropped",
        rules.TRUNCATED,
        "A covering section that is cut short is ignored.",
        _codec("_decode_covering(cursor, starts)", "not cursor.remaining", "cursor.remaining <= len(starts)"),
    ),
    Mutant(
        "stt-cut-checksum-padded",
        rules.TRUNCATED,
        "A checksum is read from fewer than four bytes.",
        _codec("_decode_runs(cursor)", "4", "min(4, cursor.remaining)"),
    ),
    Mutant(
        "stt-runs-may-overshoot",
        rules.RUN_LENGTHS_SUM,
        "Run lengths may add up to more than the entries.",
        _codec("decode_directory", "total != entry_count", "total < entry_count", where="total = sum(...)"),
        _codec("decode_directory", "strict=True", ""),
    ),
    Mutant(
        "stt-counts-trusted",
        rules.COUNTS_CAPPED,
        "Memory is reserved by the entry count before it is checked.",
        _codec("decode_directory", "entry_count, run_count = ...", "OLD\nbytearray(entry_count)"),
    ),
]
ROOTS = [
    Mutant(
        "stt-root-degrees-unsigned",
        rules.ROOT,
        "A descriptor's degrees are read as unsigned.",
        _root("decode_root", "DESCRIPTOR.unpack(descriptor)", 'struct.unpack("<QIIBB2xIIIIqq", descriptor)'),
    ),
    Mutant(
        "stt-root-counts-swapped",
        rules.ROOT,
        "The root's page count and page size change places.",
        _root(
            "encode_root",
            "HEADER.pack(..., len(...), r.page_entries)",
            "HEADER.pack(..., r.page_entries, len(...))",
        ),
    ),
    Mutant(
        "stt-root-kind-ignored",
        rules.DESCRIPTOR_KIND,
        "Every descriptor kind is read as kind 0.",
        _root("require_known_kind", "kind != GEO_BBOX_KIND", "False"),
    ),
    Mutant(
        "stt-root-header-unchecked",
        rules.SURVIVES,
        "The root's header is read without a look at its length.",
        _root("require_known_kind", "len(data) < HEADER.size", "False"),
    ),
]
LAWFUL = [
    Lawful(
        "stt-strict-directory",
        [STT_DIRECTORY],
        "Padded varints, flags over 1 and reserved bits are refused.",
        _varint("Cursor.unsigned", "self._report(...)", "raise ..."),
        _codec("_decode_optional", "if flag > 1:\n    report(...)", "if flag > 1: raise ..."),
        _root("decode_root", "message = ...\nreport(...)", "message = ...\nraise ..."),
    ),
    Lawful(
        "stt-lenient-directory",
        [STT_DIRECTORY],
        "The version byte and the ranges of fields go unchecked.",
        _codec("decode_directory(data, version)", "found != version", "False"),
        _codec("_in_range", "not least <= value <= most", "False"),
        _root("require_known_kind", "version != ROOT_VERSION", "False"),
    ),
]
