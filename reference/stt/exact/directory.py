"""The directory codec, versions 6 and 5 (section 4)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, repeat
from typing import Any, NamedTuple

from reference import units
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.constants import (
    COVER_SECTION_TAG,
    DIRECTORY_VERSION,
    I64_MAX,
    LEGACY_DIRECTORY_VERSION,
    RAW_VARIANT,
    U32_MAX,
    U64_MAX,
)
from reference.stt.exact.varint import Cursor, encode_signed, encode_unsigned, wrap_signed
from reference.stt.faults import Report, ignore
from reference.stt.requirements import directory as rules
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

_SHORTEST_ROW = 8  # bytes; no entry or run of either version is shorter
_SIGNED, _WORD = (-I64_MAX - 1, I64_MAX), (0, U32_MAX)
FIELD_RANGES = {
    "zoom": (0, 0xFF),
    **dict.fromkeys(("hilbert", "offset", "bucket_ms"), (0, U64_MAX)),
    **dict.fromkeys(("time_start", "time_end", "cover_t_min"), _SIGNED),
    **dict.fromkeys(("x", "y", "feature_count", "variant_id"), _WORD),
    **dict.fromkeys(("pack_id", "length", "uncompressed_size", "crc32c"), _WORD),
}
_NARROW_KEYS = "zoom", "x", "y", "feature_count", "variant_id"
"""Any 64 bits fit the other fields of a key."""


class BlobRef(NamedTuple):
    """Where a blob is and what it must be: the identity of a run."""

    pack_id: int
    offset: int
    length: int
    uncompressed_size: int
    crc32c: int


# Never changed, but not frozen: that would triple the cost of making one, and a directory has millions.
@dataclass(unsafe_hash=True, slots=True, kw_only=True)
class Entry:
    """One tile's address, time span and blob."""

    zoom: int
    hilbert: int
    """As stored. A decoder does not compare it with x and y."""
    x: int
    y: int
    time_start: int
    time_end: int
    feature_count: int = 0
    bucket_ms: int | None = None
    variant_id: int = RAW_VARIANT
    pack_id: int = 0
    offset: int = 0
    length: int = 0
    uncompressed_size: int = 0
    crc32c: int = 0
    cover_t_min: int | None = None

    @property
    def blob(self) -> BlobRef:
        return BlobRef(self.pack_id, self.offset, self.length, self.uncompressed_size, self.crc32c)

    @property
    def earliest(self) -> int:
        """The lower time bound by which the tile is pruned."""
        return self.time_start if self.cover_t_min is None else self.cover_t_min


class Run(NamedTuple):
    entries: int
    blob: BlobRef


def directory_order(entry: Entry) -> tuple[int, ...]:
    """The writer's sort key. An absent bucket width comes first."""
    bucket = -1 if entry.bucket_ms is None else entry.bucket_ms
    return entry.zoom, entry.hilbert, entry.time_start, entry.variant_id, bucket


def encode_directory(entries: Sequence[Entry], version: int = DIRECTORY_VERSION) -> bytes:
    """Encode `entries` in the order given; a writer first sorts them by `directory_order`."""
    for entry in entries:
        for name in FIELD_RANGES:
            if (value := getattr(entry, name)) is not None:
                _in_range(name, value)
    runs = runs_of(entries)
    header = bytes([version]) + encode_unsigned(len(entries)) + encode_unsigned(len(runs))
    return header + encode_keys(entries, version) + encode_runs(runs) + encode_covering(entries)


def runs_of(entries: Iterable[Entry]) -> list[Run]:
    return [Run(len(list(same)), blob) for blob, same in groupby(entry.blob for entry in entries)]


def encode_keys(entries: Iterable[Entry], version: int = DIRECTORY_VERSION) -> bytes:
    encoded = bytearray()
    previous = (0, 0, 0, 0, 0)
    for entry in entries:
        key = (entry.zoom, entry.hilbert, entry.x, entry.y, entry.time_start)
        for value, before in zip(key, previous, strict=True):
            encoded += encode_signed(value - before)
        encoded += encode_signed(entry.time_end - entry.time_start) + encode_unsigned(entry.feature_count)
        encoded += _encode_optional(entry.bucket_ms)
        if version != LEGACY_DIRECTORY_VERSION:
            encoded += encode_unsigned(entry.variant_id)
        previous = key
    return bytes(encoded)


def encode_runs(runs: Iterable[Run]) -> bytes:
    encoded = bytearray()
    previous = BlobRef(0, 0, 0, 0, 0)
    for count, blob in runs:
        contiguous = blob.offset == _expected_offset(previous, blob.pack_id)
        encoded += encode_unsigned(count) + encode_signed(blob.pack_id - previous.pack_id)
        encoded += _encode_optional(None if contiguous else blob.offset)
        encoded += encode_unsigned(blob.length) + encode_unsigned(blob.uncompressed_size)
        encoded += blob.crc32c.to_bytes(4, "little")
        previous = blob
    return bytes(encoded)


def encode_covering(entries: Sequence[Entry]) -> bytes:
    if not entries or any(entry.cover_t_min is None for entry in entries):
        return b""
    deltas = (encode_signed(entry.earliest - entry.time_start) for entry in entries)
    return bytes([COVER_SECTION_TAG]) + b"".join(deltas)


def decode_directory(data: bytes, version: int = DIRECTORY_VERSION, report: Report = ignore) -> list[Entry]:
    """Decode a single directory or one leaf, whose first byte must be `version`."""
    cursor = Cursor(data, rules.TRUNCATED, report)
    found = cursor.fixed(1, "the version byte")
    if found != version:
        raise Rejected(
            rules.CODEC_VERSION,
            f"the directory's codec version is {found}",
            version,
            found,
            0,
            unit=units.VERSION,
        )
    entry_count, run_count = cursor.unsigned("the entry count"), cursor.unsigned("the run count")
    if (entry_count + run_count) * _SHORTEST_ROW > cursor.remaining:
        message = f"{entry_count} entries and {run_count} runs cannot fit in {cursor.remaining} bytes"
        raise Rejected(rules.TRUNCATED, message, offset=1)
    limits.held_entries().check(entry_count)

    keys = _decode_keys(cursor, entry_count, version, report)
    runs = _decode_runs(cursor, run_count, report)
    total = sum(run.entries for run in runs)
    if total != entry_count:
        raise Rejected(
            rules.RUN_LENGTHS_SUM, "the run lengths do not add up", entry_count, total, unit=units.ENTRIES
        )
    blobs = (blob for run in runs for blob in repeat(run.blob._asdict(), run.entries))
    covers = _decode_covering(cursor, [key["time_start"] for key in keys], report)
    return [
        Entry(**key, **blob, cover_t_min=cover) for key, blob, cover in zip(keys, blobs, covers, strict=True)
    ]


def _decode_keys(cursor: Cursor, count: int, version: int, report: Report) -> list[dict[str, Any]]:
    keys = []
    key = dict.fromkeys(("zoom", "hilbert", "x", "y", "time_start"), 0)
    for _ in range(count):
        start = cursor.position
        for name in key:
            if delta := cursor.signed(name):
                key[name] = wrap_signed(key[name] + delta)
        row: dict[str, Any] = key | {"hilbert": key["hilbert"] & U64_MAX}
        row["time_end"] = wrap_signed(key["time_start"] + cursor.signed("a duration"))
        row["feature_count"] = cursor.unsigned("a feature count")
        row["bucket_ms"] = _decode_optional(cursor, "a bucket width", report)
        legacy = version == LEGACY_DIRECTORY_VERSION
        row["variant_id"] = RAW_VARIANT if legacy else cursor.unsigned("a variant id")
        for name in _NARROW_KEYS:
            _in_range(name, row[name], start)
        keys.append(row)
    return keys


def _decode_runs(cursor: Cursor, count: int, report: Report) -> list[Run]:
    runs: list[Run] = []
    previous = BlobRef(0, 0, 0, 0, 0)
    for _ in range(count):
        start = cursor.position
        entries = cursor.unsigned("a run length")
        pack_id = _in_range("pack_id", previous.pack_id + cursor.signed("a pack id"), start)
        expected = _expected_offset(previous, pack_id)
        offset = _decode_optional(cursor, "an offset", report)
        if offset == expected:
            report(Rejected(rules.OFFSET_CONTIGUITY, "a run spells out the expected offset", offset=start))
        blob = BlobRef(
            pack_id,
            expected if offset is None else offset,
            _in_range("length", cursor.unsigned("a blob length"), start),
            _in_range("uncompressed_size", cursor.unsigned("an uncompressed size"), start),
            cursor.fixed(4, "a checksum"),
        )
        if entries == 0:
            report(Rejected(rules.RUNS_MAXIMAL, "a run has no entries", offset=start))
        elif runs and blob == previous:
            report(Rejected(rules.RUNS_MAXIMAL, "a run has the same blob as the one before", offset=start))
        runs.append(Run(entries, blob))
        previous = blob
    return runs


def _decode_covering(cursor: Cursor, starts: list[int], report: Report) -> Sequence[int | None]:
    if not cursor.remaining:
        return [None] * len(starts)
    tag = cursor.fixed(1, "a section tag")
    if tag != COVER_SECTION_TAG:
        message = f"the directory ends with a section of unknown tag {tag}"
        report(Rejected(UNKNOWN_EXTENSION, message, offset=cursor.position - 1))
        return [None] * len(starts)
    covers = [wrap_signed(start + cursor.signed("the covering section")) for start in starts]
    if cursor.remaining:
        message = f"{cursor.remaining} bytes follow the covering section"
        report(Rejected(rules.COVERING, message, offset=cursor.position))
    return covers


def _expected_offset(previous: BlobRef, pack_id: int) -> int:
    return previous.offset + previous.length & U64_MAX if pack_id == previous.pack_id else 0


def _encode_optional(value: int | None) -> bytes:
    return b"\0" if value is None else b"\1" + encode_unsigned(value)


def _decode_optional(cursor: Cursor, what: str, report: Report) -> int | None:
    start = cursor.position
    flag = cursor.unsigned(f"the flag of {what}")
    if flag > 1:
        report(
            Rejected(rules.FLAGS, f"the flag of {what} is {flag}", "0 or 1", flag, start, unit=units.FIELD)
        )
    return cursor.unsigned(what) if flag else None


def _in_range(name: str, value: int, offset: int | None = None) -> int:
    least, most = FIELD_RANGES[name]
    if not least <= value <= most:
        raise Rejected(
            rules.FIELD_RANGE,
            f"an entry's {name} is {value}",
            f"{least} to {most}",
            value,
            offset,
            unit=units.FIELD,
        )
    return value
