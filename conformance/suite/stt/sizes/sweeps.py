"""Counts and lengths that are tried one after another, where any single value could be the unlucky one."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import accumulate, islice
from random import Random

from conformance import wire
from conformance.forge.stt.edits import each_table
from conformance.forge.stt.sealing import Layout
from conformance.forge.stt.zstd import Zstd
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.bundles import Bundle
from conformance.suite.stt.specimens.scenes import at, dots, piece
from conformance.suite.stt.wire import HTTP_READ
from reference.limits import MIB
from reference.stt.bundle import PRELUDE_BYTES
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.frame import Section, padding
from reference.stt.requirements import interchange, objects

_RANGES = {0: (37,), 5000: (3, 67), 70_000: (2, 5, 11, 37), 2 * MIB + 1: (7,)}
"""By the gap between blobs, which decides whether a reader joins their ranges: how many blobs."""
_UNKNOWN_TAG = 0x40


def _all_of(operation: Operation, specimen: Specimen) -> Draft:
    if operation is READ:
        return modelled(READ, specimen)
    return Search("", HOME_CELL, window=(at(0), at(len(specimen.pieces)))).draft(operation, specimen)


def _apart(operation: Operation, count: int, gap: int) -> Draft:
    """Blobs of unlike lengths, in no order. One pack has `count` of them, and another has two."""
    pieces = [
        piece(dots(1 + hour % 5, hour, first_id=hour * 8), pack_id=hour // count) for hour in range(count + 2)
    ]
    Random(count).shuffle(pieces)
    return _all_of(operation, Specimen(f"{count}-blobs-{gap}-apart", pieces, layout=Layout(gap=gap)))


def _filled(name: str, count: int, length: int) -> Specimen:
    filler = Section(_UNKNOWN_TAG, b"\xa5" * length)
    pieces = [piece(dots(1, hour, first_id=hour)) for hour in range(count)]
    return Specimen(name, pieces, frame=each_table(lambda table: (*table, filler)))


def _adjacent(operation: Operation, count: int) -> Draft:
    """One blob lies across each mebibyte of the pack, so across any round limit on a joined range."""
    return _all_of(operation, _filled(f"{count}-long-blobs", count, 1_000_003))


def indivisible() -> Specimen:
    """Its one blob has a prime length, so equal parts of it leave a remainder."""
    return _filled("indivisible", 1, 5_000_032)


def _range_counts(operation: Operation) -> Iterator[Plan]:
    yield Plan("18-megabytes-adjacent", partial(_adjacent, operation, 18), size=20_000)
    yield Plan("prime-length", lambda: _all_of(operation, indivisible()), size=5000)
    for gap, counts in _RANGES.items():
        for count in counts:
            yield Plan(f"{count}-with-gaps-of-{gap}", partial(_apart, operation, count, gap), size=count)


RANGES = [
    LargeFamily(
        objects.BLOB_RANGE,
        operation,
        name,
        "Ranges lost or swapped when they are joined, batched or shared among workers.",
        partial(_range_counts, operation),
    )
    for operation, name in ((READ, "blobs-apart"), (HTTP_READ, "ranges-apart"))
]


def _with_manifest_of(operation: Operation, length: int) -> Draft:
    def described(text: str) -> Specimen:
        pieces = [piece(dots(1, hour), pack_id=hour) for hour in range(3)]
        return Specimen(f"manifest-of-{length}", pieces, {"metadata.description": text})

    specimen = described("x" * (length - len(described("").files[MANIFEST_KEY])))
    return bundling(operation, specimen)


def bundling(operation: Operation, specimen: Specimen) -> Draft:
    """A case of packing the dataset, or of unpacking its bundle."""
    bundle = Bundle(specimen.name, inside=specimen)
    inputs = {"dataset": specimen.dataset} if operation is PACK else {"bundle": bundle.dataset}
    return expects("", Value(wire.encode(operation.result, None)), **inputs)


def _manifest_lengths(operation: Operation, lengths: range) -> Iterator[Plan]:
    return (Plan(str(each), partial(_with_manifest_of, operation, each), size=0) for each in lengths)


_FIRST_OFFSET_NEAR_10_000 = range(9608, 9656)
HEADERS = [
    LargeFamily(
        interchange.BUNDLE_LAYOUT,
        operation,
        name,
        "Offsets that go stale when one gains a digit, or a pad that is wrong for one length of the header.",
        partial(_manifest_lengths, operation, lengths),
    )
    for operation, name, lengths in (
        (PACK, "packed-lengths", _FIRST_OFFSET_NEAR_10_000),
        (UNPACK, "unpacked-lengths", _FIRST_OFFSET_NEAR_10_000[:8]),
    )
]


def _described(text_length: int) -> Specimen:
    pieces = [piece(dots(1, hour), pack_id=hour) for hour in range(8)]
    return Specimen(f"eight-packs-{text_length}", pieces, {"metadata.description": "x" * text_length})


def _passes_to_settle(manifest_bytes: int, objects: Mapping[str, int]) -> int:
    """How often a compact header must be laid out, from a size of 0, until its offsets are right."""
    fixed = manifest_bytes + len('{"manifest":,"objects":[]}') - 1
    fixed += sum(len(f'{{"key":"{key}","offset":,"length":{size}}},') for key, size in objects.items())
    start, passes = 0, 0
    while True:
        offsets = accumulate((size + padding(size) for size in objects.values()), initial=start)
        end = PRELUDE_BYTES + fixed + sum(len(str(offset)) for offset in islice(offsets, len(objects)))
        before, start, passes = start, end + padding(end), passes + 1
        if start == before:
            return passes


@cache
def _slow_to_settle() -> list[int]:
    """The lengths of a text with which some offset gains a digit only after another has."""
    sizes = {key: len(data) for key, data in _described(0).files.items()}
    least = sizes.pop(MANIFEST_KEY)
    return sorted(range(10_000 - least), key=lambda more: -_passes_to_settle(least + more, sizes))


@large_family(interchange.BUNDLE_LAYOUT, PACK, hunts="Offsets that are worked out a fixed number of times.")
def settling_offsets() -> Iterator[Plan]:
    def make(rank: int) -> Draft:
        return bundling(PACK, _described(_slow_to_settle()[rank]))

    return (Plan(f"slowest-{rank}", partial(make, rank), size=0) for rank in range(4))


def _with_pack_of(operation: Operation, length: int) -> Draft:
    """Another pack follows it."""
    pieces = [piece(dots(1, hour), pack_id=hour) for hour in range(2)]
    specimen = Specimen(f"packs-of-{length}", pieces)
    return bundling(operation, specimen.changed(pack=lambda pack: pack.ljust(length, b"\xa5")))


def _pack_lengths(operation: Operation) -> Iterator[Plan]:
    for length in (*range(2**16, 2**16 + 8), 4 * MIB):
        yield Plan(str(length), partial(_with_pack_of, operation, length), size=length // 1000)


OBJECTS = [
    LargeFamily(
        interchange.BUNDLE_LAYOUT,
        operation,
        name,
        "A pad that is wrong for one length of an object, or a last chunk that is lost when it is full.",
        partial(_pack_lengths, operation),
    )
    for operation, name in ((PACK, "packed-objects"), (UNPACK, "unpacked-objects"))
]


def _windowed(window_log: int) -> Draft:
    compress = Zstd(3, window_log=window_log)
    return modelled(READ, Specimen(f"window-{window_log}", [piece(dots(3))], compress=compress))


@large_family(objects.ZSTD_WINDOW, READ, hunts="A decoder that allows less window than libzstd does.")
def wide_windows() -> Iterator[Plan]:
    return (Plan(f"{2**log // MIB}-mib", partial(_windowed, log), size=0) for log in (24, 27))
