"""Directories that are extended, cut or forged."""

from collections.abc import Iterator, Sequence

from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, accepts, expects, family, rejects
from conformance.suite.stt.directory.codec import START, entry
from conformance.suite.stt.directory.operations import DECODE
from reference.stt.constants import U64_MAX
from reference.stt.exact.directory import Run, encode_directory, encode_keys, encode_runs
from reference.stt.exact.varint import encode_unsigned
from reference.stt.requirements import directory as rules

_ENTRIES = [entry(0, bucket_ms=3_600_000), entry(1), entry(2)]
_PLAIN = encode_directory(_ENTRIES)
_COVERED = encode_directory([entry(hour, cover_t_min=START - 1000) for hour in range(3)])
_SURVIVES = Survival(required=True)


def _with_runs(lengths: Sequence[int]) -> bytes:
    runs = [Run(length, entry(index).blob) for index, length in enumerate(lengths)]
    return bytes([6, len(_ENTRIES), len(runs)]) + encode_keys(_ENTRIES) + encode_runs(runs)


def _with_counts(entries: int, runs: int) -> bytes:
    return _PLAIN[:1] + encode_unsigned(entries) + encode_unsigned(runs) + _PLAIN[3:]


@family(rules.UNKNOWN_SECTION, DECODE, hunts="A later section refused, or read as the covering section.")
def trailing_section() -> Iterator[Draft]:
    yield accepts("tag-alone", data=_PLAIN + b"\x02")
    yield accepts("shaped-like-bounds", data=_PLAIN + b"\x02\x10\x20\x30")
    yield accepts("hides-the-bounds", data=_PLAIN + b"\x7f\x01\x10\x20\x30")


@family(rules.TRUNCATED, DECODE, hunts="A decoder that pads with zeros or returns the entries read so far.")
def cut() -> Iterator[Draft]:
    keys_end = 3 + len(encode_keys(_ENTRIES))
    yield accepts("whole", data=_PLAIN)
    yield accepts("whole-with-bounds", data=_COVERED)
    for name, length in {
        "to-nothing": 0,
        "after-version": 1,
        "after-entry-count": 2,
        "after-counts": 3,
        "inside-a-varint": 10,
        "after-keys": keys_end,
        "inside-a-run": keys_end + 14,
        "before-last-checksum": len(_PLAIN) - 4,
        "inside-last-checksum": len(_PLAIN) - 1,
    }.items():
        yield rejects(name, data=_PLAIN[:length])
    yield rejects("after-covering-tag", data=_PLAIN + b"\x01")
    yield rejects("inside-last-bound", data=_COVERED[:-1])
    yield rejects("before-last-bound", data=_COVERED[:-4])


@family(rules.RUN_LENGTHS_SUM, DECODE, hunts="Runs dealt out to the entries without checking their sum.")
def sums() -> Iterator[Draft]:
    yield accepts("right", data=_with_runs([2, 1]))
    yield rejects("one-short", data=_with_runs([1, 1]))
    yield rejects("one-over", data=_with_runs([2, 2]))
    yield rejects("spare-run", data=_with_runs([2, 1, 1]))
    yield rejects("no-runs", data=_with_runs([]))
    yield rejects("right-in-32-bits", data=_with_runs([2, (1 << 32) + 1]))
    yield rejects("right-in-64-bits", data=_with_runs([4, U64_MAX]))


@family(rules.COUNTS_CAPPED, DECODE, hunts="Memory reserved by a count before the bytes are seen to hold it.")
def forged_counts() -> Iterator[Draft]:
    yield expects("entries-2-to-the-60", _SURVIVES, data=_with_counts(1 << 60, 3))
    yield expects("runs-2-to-the-60", _SURVIVES, data=_with_counts(3, 1 << 60))
    yield expects("sum-wraps", _SURVIVES, data=_with_counts(U64_MAX, 4))


@family(rules.SURVIVES, DECODE, hunts="A crash on bytes that no writer makes. Any result or refusal will do.")
def malformed() -> Iterator[Draft]:
    def row(index: int, value: bytes) -> bytes:
        """One entry and its run, with one field of the row replaced."""
        fields = [b"\x02", b"\0", b"\0", b"\0", b"\0", b"\0", b"\x01", b"\0", b"\0"]
        fields[index] = value
        return b"\x06\x01\x01" + b"".join(fields) + encode_runs([Run(1, entry().blob)])

    for name, data in {
        "version-7": b"\x07" + _PLAIN[1:],
        "endless-varint": b"\x06" + b"\xff" * 64,
        "varint-of-65-bits": row(6, b"\xff" * 9 + b"\x03"),
        "padded-varint": row(6, b"\x81\x80\x00"),
        "negative-zoom": row(0, b"\x01"),
        "zoom-256": row(0, encode_unsigned(512)),
        "negative-x": row(2, b"\x01"),
        "count-of-33-bits": row(6, encode_unsigned(1 << 32)),
        "bucket-flag-2": row(7, b"\x02\x01"),
        "empty-run": _with_runs([3, 0]),
        "bytes-after-bounds": _COVERED + b"\x02\x00",
    }.items():
        yield expects(name, _SURVIVES, data=data)
