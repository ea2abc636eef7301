"""The Hilbert key, the directory codec and the root page."""

from collections.abc import Sequence
from dataclasses import asdict

from conformance.suite.engine.expectation import Expectation, Survival
from conformance.suite.engine.operation import Arguments, Miss, Operation, Trial
from conformance.suite.engine.profiles import STT_DIRECTORY
from conformance.suite.stt.directory import draws
from conformance.suite.stt.shapes import Form
from conformance.wire import BYTES, I64, INT, U64, list_of, optional, record
from reference.requirement import Requirement
from reference.stt.exact import directory, hilbert, root
from reference.stt.requirements import directory as rules
from reference.units import ENTRIES

ENTRY = record(
    zoom=INT,
    hilbert=U64,
    x=INT,
    y=INT,
    time_start=I64,
    time_end=I64,
    feature_count=INT,
    bucket_ms=optional(U64),
    variant_id=INT,
    pack_id=INT,
    offset=U64,
    length=INT,
    uncompressed_size=INT,
    crc32c=INT,
    cover_t_min=optional(I64),
)
PAGE = record(
    rel_offset=U64,
    length=INT,
    entry_count=INT,
    min_zoom=INT,
    max_zoom=INT,
    min_lon_e7=INT,
    min_lat_e7=INT,
    max_lon_e7=INT,
    max_lat_e7=INT,
    t_min=I64,
    t_max=I64,
)


def _decode(data: bytes) -> list[Form]:
    return [asdict(entry) for entry in directory.decode_directory(data)]


def _encode(entries: Sequence[Form]) -> bytes:
    given = (directory.Entry(**entry) for entry in entries)
    return directory.encode_directory(sorted(given, key=directory.directory_order))


def _decode_root(data: bytes) -> Form:
    return asdict(root.decode_root(data))


def _encode_root(page_entries: int, pages: Sequence[Form]) -> bytes:
    return root.encode_root(root.Root(page_entries, tuple(root.Page(**page) for page in pages)))


def _kind_1_is_open(arguments: Arguments) -> tuple[Requirement, Expectation] | None:
    """The text lays out descriptor kind 1, so a reader may implement it although ours does not."""
    return (rules.DESCRIPTOR_KIND, Survival()) if arguments["data"][:2] == b"\x01\x01" else None


def _same_bytes(trial: Trial) -> Miss | None:
    expected, actual = trial.permitted[0], trial.actual
    if actual == expected:
        return None
    shorter = min(len(expected), len(actual))
    at = next((index for index in range(shorter) if expected[index] != actual[index]), shorter)
    start = max(0, at - 8)
    return Miss(
        f"The bytes differ from offset {at}; they are shown from offset {start}.",
        expected=expected[start : at + 16].hex(" "),
        actual=actual[start : at + 16].hex(" "),
        picture={"bytes": actual[start : at + 16].hex(), "bytes_start": start, "bytes_fault": at},
    )


def _same_entries(trial: Trial) -> Miss | None:
    expected, actual = trial.permitted[0], trial.actual
    if len(actual) != len(expected):
        return Miss(
            "The number of entries is wrong.", expected=len(expected), actual=len(actual), unit=ENTRIES
        )
    for index, (right, found) in enumerate(zip(expected, actual, strict=True)):
        for name in right:
            if found[name] != right[name]:
                message = f"Entry {index} has the wrong {name}."
                return Miss(message, expected=str(right[name]), actual=str(found[name]))
    return None


HILBERT = Operation(
    "stt_hilbert",
    "Return the Hilbert key of the tile (x, y) at `zoom`.",
    profile=STT_DIRECTORY,
    requirement=rules.HILBERT,
    parameters={"zoom": INT, "x": INT, "y": INT},
    result=U64,
    oracle=hilbert.hilbert,
    generate=draws.tile,
)
DECODE = Operation(
    "stt_decode_directory",
    "Decode the version 6 codec bytes of a single directory or one leaf, which have no magic and are not "
    "compressed. Return the entries in stored order and as stored: `bucket_ms` and `cover_t_min` are null "
    "where the bytes hold none.",
    profile=STT_DIRECTORY,
    requirement=rules.CODEC,
    parameters={"data": BYTES},
    result=list_of(ENTRY),
    oracle=_decode,
    judge=_same_entries,
    generate=draws.codec_bytes,
)
ENCODE = Operation(
    "stt_encode_directory",
    "Sort the entries by zoom, hilbert, time_start and variant_id, and return their version 6 codec bytes, "
    "without magic or compression. Entries that tie are given in order of `bucket_ms`, and keep that order.",
    profile=STT_DIRECTORY,
    requirement=rules.CODEC,
    parameters={"entries": list_of(ENTRY)},
    result=BYTES,
    oracle=_encode,
    judge=_same_bytes,
    generate=draws.shuffled_entries,
)
DECODE_ROOT = Operation(
    "stt_decode_root",
    "Decode a root page, which has no magic and is not compressed. Implement descriptor kind 0.",
    profile=STT_DIRECTORY,
    requirement=rules.ROOT,
    parameters={"data": BYTES},
    result=record(page_entries=INT, pages=list_of(PAGE)),
    oracle=_decode_root,
    generate=draws.root_bytes,
    classify=_kind_1_is_open,
)
ENCODE_ROOT = Operation(
    "stt_encode_root",
    "Return the root page of descriptor kind 0 for these leaves, without magic or compression.",
    profile=STT_DIRECTORY,
    requirement=rules.ROOT,
    parameters={"page_entries": INT, "pages": list_of(PAGE)},
    result=BYTES,
    oracle=_encode_root,
    judge=_same_bytes,
    generate=draws.root_fields,
)
