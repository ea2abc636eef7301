"""Mistakes in the Hilbert key, the directory codec and the root page."""

from functools import partial

from conformance.mutants.engine.variant import Edit, Lawful, Mutant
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
        _hilbert("    key = 0\n", "    key, y = 0, last - y\n"),
    ),
    Mutant(
        "stt-hilbert-axes-swapped",
        rules.HILBERT,
        "x and y are swapped in the Hilbert key.",
        _hilbert("    key = 0\n", "    key, x, y = 0, y, x\n"),
    ),
    Mutant(
        "stt-hilbert-not-reflected",
        rules.HILBERT,
        "A quadrant of the curve is turned but never reflected.",
        _hilbert("(last - y, last - x) if east else (y, x)", "y, x"),
    ),
    Mutant(
        "stt-hilbert-fixed-order",
        rules.HILBERT,
        "The curve has one order at every zoom.",
        _hilbert("reversed(range(zoom))", "reversed(range(32))"),
    ),
    Mutant(
        "stt-hilbert-32-bits",
        rules.HILBERT,
        "The Hilbert key is held in 32 bits.",
        _hilbert("return key", "return key & 0xFFFF_FFFF"),
    ),
]
VARINTS = [
    Mutant(
        "stt-varint-through-float",
        rules.VARINT,
        "Varints are summed in a float, which rounds above 2^53.",
        _varint("        return value\n", "        return min(int(float(value)), U64_MAX)\n"),
    ),
    Mutant(
        "stt-varint-128-in-one-byte",
        rules.VARINT,
        "128 is written as a varint of one byte.",
        _varint("while value > 0x7F", "while value > 0x80"),
    ),
    Mutant(
        "stt-zigzag-sign-from-bit-31",
        rules.VARINT,
        "The zig-zag code takes its sign from bit 31.",
        _varint("value << 1 ^ value >> 63", "(value << 1 ^ value >> 31) & U64_MAX"),
    ),
    Mutant(
        "stt-zigzag-off-by-one",
        rules.VARINT,
        "A negative zig-zag value is decoded one too high.",
        _varint("zigzag >> 1 ^ -(zigzag & 1)", "-(zigzag >> 1) if zigzag & 1 else zigzag >> 1"),
    ),
    Mutant(
        "stt-deltas-do-not-wrap",
        rules.VARINT,
        "Deltas are added without wrapping at 64 bits.",
        _codec("wrap_signed(key[name] + cursor.signed(name))", "key[name] + cursor.signed(name)"),
    ),
    Mutant(
        "stt-offset-32-bits",
        rules.VARINT,
        "A blob's offset is held in 32 bits.",
        _codec(
            "expected if offset is None else offset", "(expected if offset is None else offset) & U32_MAX"
        ),
    ),
    Mutant(
        "stt-count-signed",
        rules.FIELD_RANGE,
        "A feature count is held in a signed 32-bit integer.",
        _codec(
            'cursor.unsigned("a feature count")',
            '(cursor.unsigned("a feature count") + 2**31) % 2**32 - 2**31',
        ),
    ),
]
CODEC = [
    Mutant(
        "stt-variant-left-out",
        rules.CODEC,
        "Entries are written without a variant, as in version 5.",
        _codec("encoded += encode_unsigned(entry.variant_id)", "pass"),
    ),
    Mutant(
        "stt-variant-zigzag",
        rules.CODEC,
        "The variant is zig-zag coded like the key columns.",
        _codec("encode_unsigned(entry.variant_id)", "encode_signed(entry.variant_id)"),
    ),
    Mutant(
        "stt-crc-big-endian",
        rules.CODEC,
        "A run's checksum is written big-endian.",
        _codec('to_bytes(4, "little")', 'to_bytes(4, "big")'),
    ),
    Mutant(
        "stt-sorted-without-variant",
        rules.ORDER,
        "The variant is left out of the sort key.",
        _codec("entry.time_start, entry.variant_id, bucket", "entry.time_start, bucket"),
    ),
    Mutant(
        "stt-sorted-by-width-first",
        rules.ORDER,
        "Bucket width is sorted before variant.",
        _codec("entry.variant_id, bucket", "bucket, entry.variant_id"),
    ),
    Mutant(
        "stt-sorted-by-x-and-y",
        rules.ORDER,
        "Entries are sorted by x and y, not by Hilbert key.",
        _codec("return entry.zoom, entry.hilbert,", "return entry.zoom, entry.x, entry.y,"),
    ),
    Mutant(
        "stt-runs-never-joined",
        rules.RUNS_MAXIMAL,
        "Every entry is written as a run of its own.",
        _codec(
            "return [Run(len(list(same)), blob) for",
            "return [Run(1, entry.blob) for entry in entries] or [0 for",
        ),
    ),
    Mutant(
        "stt-runs-joined-across-packs",
        rules.RUNS_MAXIMAL,
        "The pack is not part of a run's identity.",
        _codec(
            "Run(len(list(same)), blob) for blob, same in groupby(entry.blob for entry in entries)",
            "Run(len(run := list(same)), run[0]) for _, same in groupby((e.blob for e in entries), lambda "
            "b: b[1:])",
        ),
    ),
    Mutant(
        "stt-offset-not-reset",
        rules.OFFSET_CONTIGUITY,
        "The expected offset is not reset when the pack changes.",
        _codec(" if pack_id == previous.pack_id else 0", ""),
    ),
    Mutant(
        "stt-offset-reset-to-8",
        rules.OFFSET_CONTIGUITY,
        "The expected offset is reset to 8, not 0.",
        _codec(
            "if pack_id == previous.pack_id else 0",
            "if pack_id == previous.pack_id and previous.length else 8",
        ),
    ),
    Mutant(
        "stt-forward-jump-left-out",
        rules.OFFSET_CONTIGUITY,
        "A forward jump is written as if the blob followed the last.",
        _codec("blob.offset == _expected_offset", "blob.offset >= _expected_offset"),
    ),
    Mutant(
        "stt-covering-if-any",
        rules.COVERING,
        "The covering section is written if any entry has a bound.",
        _codec("any(entry.cover_t_min is None", "all(entry.cover_t_min is None"),
    ),
    Mutant(
        "stt-covering-zero-is-absent",
        rules.COVERING,
        "A bound of 0 is taken for no bound.",
        _codec("any(entry.cover_t_min is None", "any(not entry.cover_t_min"),
    ),
    Mutant(
        "stt-covering-unsigned",
        rules.COVERING,
        "Covering values are read without their sign.",
        _codec('cursor.signed("the covering section")', 'abs(cursor.signed("the covering section"))'),
    ),
    Mutant(
        "stt-covering-made-up",
        rules.COVERING,
        "Without a covering section, each bound is the bucket's start.",
        _codec("remaining:\n        return [None] * len(starts)", "remaining:\n        return starts"),
    ),
    Mutant(
        "stt-later-section-refused",
        rules.UNKNOWN_SECTION,
        "An unknown trailing section is an error.",
        _codec("report(Rejected(UNKNOWN_EXTENSION,", "raise (Rejected(UNKNOWN_EXTENSION,"),
    ),
    Mutant(
        "stt-any-section-is-covering",
        rules.UNKNOWN_SECTION,
        "Any trailing section is read as the covering one.",
        _codec("if tag != COVER_SECTION_TAG", "if False"),
    ),
    Mutant(
        "stt-cut-covering-dropped",
        rules.TRUNCATED,
        "A covering section that is cut short is ignored.",
        _codec("if not cursor.remaining:", "if cursor.remaining <= len(starts):"),
    ),
    Mutant(
        "stt-cut-checksum-padded",
        rules.TRUNCATED,
        "A checksum is read from fewer than four bytes.",
        _codec('cursor.fixed(4, "a checksum")', 'cursor.fixed(min(4, cursor.remaining), "a checksum")'),
    ),
    Mutant(
        "stt-runs-may-overshoot",
        rules.RUN_LENGTHS_SUM,
        "Run lengths may add up to more than the entries.",
        _codec("if total != entry_count", "if total < entry_count"),
        _codec("covers, strict=True", "covers"),
    ),
    Mutant(
        "stt-counts-trusted",
        rules.COUNTS_CAPPED,
        "Memory is reserved by the entry count before it is checked.",
        _codec(
            "    if (entry_count + run_count) *",
            "    bytearray(entry_count)\n    if (entry_count + run_count) *",
        ),
    ),
]
ROOTS = [
    Mutant(
        "stt-root-degrees-unsigned",
        rules.ROOT,
        "A descriptor's degrees are read as unsigned.",
        _root("DESCRIPTOR.unpack(descriptor)", 'struct.unpack("<QIIBB2xIIIIqq", descriptor)'),
    ),
    Mutant(
        "stt-root-counts-swapped",
        rules.ROOT,
        "The root's page count and page size change places.",
        _root("len(root.pages), root.page_entries)", "root.page_entries, len(root.pages))"),
    ),
    Mutant(
        "stt-root-kind-ignored",
        rules.DESCRIPTOR_KIND,
        "Every descriptor kind is read as kind 0.",
        _root("if kind != GEO_BBOX_KIND", "if False"),
    ),
    Mutant(
        "stt-root-header-unchecked",
        rules.SURVIVES,
        "The root's header is read without a look at its length.",
        _root("if len(data) < HEADER.size", "if False"),
    ),
]
LAWFUL = [
    Lawful(
        "stt-strict-directory",
        [STT_DIRECTORY],
        "Padded varints, flags over 1 and reserved bits are refused.",
        _varint("self._report(Rejected(rules.VARINT_MINIMAL", "raise (Rejected(rules.VARINT_MINIMAL"),
        _codec("report(Rejected(rules.FLAGS", "raise (Rejected(rules.FLAGS"),
        _root("report(Rejected(rules.ROOT_RESERVED, message", "raise (Rejected(rules.ROOT_RESERVED, message"),
    ),
    Lawful(
        "stt-lenient-directory",
        [STT_DIRECTORY],
        "The version byte and the ranges of fields go unchecked.",
        _codec("if found != version", "if False"),
        _codec("if not least <= value <= most", "if False"),
        _root("if version != ROOT_VERSION", "if False"),
    ),
]
