"""Directories with the widest entries, with bounds in no order, and with every kind of neighbouring runs."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import product
from random import Random

from conformance.forge.edits import DROP
from conformance.forge.stt.edits import each_entry
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.directory.codec import HOUR, entry
from conformance.suite.stt.directory.draws import DEEPEST_ZOOM
from conformance.suite.stt.directory.operations import DECODE, ENCODE
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.sizes.containers import entries as hourly_entries
from conformance.suite.stt.sizes.containers import in_leaves
from conformance.suite.stt.sizes.tiles import AS_UPSTREAM
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.boundaries import cell_of_key
from conformance.suite.stt.specimens.scenes import at, dots, piece
from reference.stt.constants import I64_MAX, U32_MAX, GeometryKind
from reference.stt.exact.directory import Entry, directory_order, encode_directory
from reference.stt.features import Layer, Tile
from reference.stt.requirements import directory, manifest, time

_WIDE_ENTRIES, _WIDE_LEAF = 2400, 300
_WIDTH, _FAR = 2**49, 2**52


@cache
def widest(count: int) -> Specimen:
    """Empty tiles, far apart in place and time and each a run of its own, which take over 60 bytes each."""
    layers = [(Layer(f"empty-{turn}", GeometryKind.POINT, ()),) for turn in range(2)]
    empty = [Tile(DEEPEST_ZOOM, turn, 0, 0, each, U32_MAX, _WIDTH) for turn, each in enumerate(layers)]
    pieces = [piece(dots(1), bucket_ms=_WIDTH), *(Piece(each, [PLAIN_FORMS]) for each in empty)]
    keys = (4**DEEPEST_ZOOM // count * index for index in range(count - 1))
    cells = {key: cell_of_key(DEEPEST_ZOOM, key) for key in keys}

    def fill(found: list[Entry]) -> list[Entry]:
        first, *blobs = found
        kept, entries = [asdict(each) for each in reversed(blobs)], [first]
        for index, (key, (_, x, y)) in enumerate(cells.items()):
            start = _FAR * (index % 2)
            times = {"time_start": start, "cover_t_min": start + _WIDTH - 1, "time_end": start + _FAR}
            entries.append(Entry(**kept[index % 2] | times | {"hilbert": key, "x": x, "y": y}))
        return entries

    settings = {
        "variants": lambda known: [*known, {"id": U32_MAX, "kind": "raw"}],
        "metadata.temporal_bucket_ms": _WIDTH,
        "metadata.tile_count": count,
        "metadata.time_range.end": 2 * _FAR,
    }
    return Specimen(f"{count}-wide-entries", pieces, settings, compress=AS_UPSTREAM).changed(entries=fill)


@large_family(directory.BOUNDED, QUERY, hunts="A bound on inflating that allows only for the usual entry.")
def wide_entries() -> Iterator[Plan]:
    def make(count: int, paged: bool) -> Draft:
        specimen = in_leaves(widest(count), [count]) if paged else widest(count)
        return Search("", HOME_CELL).draft(QUERY, specimen)

    yield Plan("single", partial(make, _WIDE_ENTRIES, False), size=_WIDE_ENTRIES)
    yield Plan("leaf", partial(make, _WIDE_LEAF, True), size=_WIDE_LEAF)


_REGULAR_ENTRIES = 1500
_UNCAPPED_ENTRIES, _UNCAPPED_LEAVES = 4096, 256
"""No cap on the number of entries or leaves excuses the refusal of so few."""


@cache
def raw_by_range() -> Specimen:
    """Its entries are so wide that, uncompressed, they outgrow what a reader may load whole."""
    paged = in_leaves(widest(_UNCAPPED_ENTRIES), [_UNCAPPED_ENTRIES // _UNCAPPED_LEAVES])
    return paged.but("raw-wide-entries", settings={"directory.encoding": DROP})


@large_family(manifest.LAYOUTS, QUERY, hunts="A leaf that is always inflated when it comes by range.")
def raw_leaves() -> Iterator[Plan]:
    def make() -> Draft:
        # Fewer entries give the same answer sooner.
        draft = Search("", HOME_CELL).draft(QUERY, widest(_WIDE_LEAF))
        return replace(draft, arguments={**draft.arguments, "dataset": raw_by_range().dataset})

    yield Plan("by-range", make, size=_UNCAPPED_ENTRIES)


def regular(paged: bool) -> Specimen:
    """One long run, which zstd shrinks over 200 times."""
    made = hourly_entries(_REGULAR_ENTRIES, 1, _REGULAR_ENTRIES if paged else None)
    return made.but(f"regular-{'leaf' if paged else 'directory'}")


@large_family(directory.BOUNDED, QUERY, hunts="A bound on inflating that is a multiple of the stored size.")
def regular_entries() -> Iterator[Plan]:
    def make(paged: bool) -> Draft:
        window = at(_REGULAR_ENTRIES - 3), at(_REGULAR_ENTRIES)
        return Search("", HOME_CELL, window=window).draft(QUERY, regular(paged))

    yield Plan("single", partial(make, False), size=_REGULAR_ENTRIES)
    yield Plan("leaf", partial(make, True), size=_REGULAR_ENTRIES)


_EARLY_HOURS = (0, 3)
EARLY_AMID_LATE = Specimen("early-amid-late", [piece(dots(1, hour)) for hour in range(5)]).changed(
    entries=each_entry(
        cover_t_min=lambda it: at(0) if it.time_start in map(at, _EARLY_HOURS) else it.time_start
    )
)


@large_family(time.WINDOW, QUERY, hunts="A scan that stops at the first tile or leaf which begins too late.")
def bounds_in_no_order() -> Iterator[Plan]:
    search = Search("", HOME_CELL, window=(at(0), at(0, 30)))
    yield Plan("in-leaves", partial(search.draft, QUERY, in_leaves(EARLY_AMID_LATE, [1, 1, 3])), size=0)


def _every_step() -> list[Entry]:
    """Each change of pack with each offset that a coder could expect, after a run of one and of two."""
    entries = [entry(pack_id=99)]
    for repeats, step, start in product((1, 2), (0, 1, -1, 0, -2, 2), range(5)):
        last, pack_id = entries[-1], entries[-1].pack_id + step
        own = next((it.offset + it.length for it in reversed(entries) if it.pack_id == pack_id), 8)
        offset = (last.offset + last.length, 0, 8, own, last.offset)[start]
        blob = entry(len(entries), pack_id=pack_id, offset=offset, length=100 + len(entries)).blob._asdict()
        entries += [entry(len(entries) + turn, **blob) for turn in range(repeats)]
    return entries


def _every_bit() -> list[Entry]:
    """Varints of every length, with their low bit set, rising and falling."""
    entries = []
    for place, bit in enumerate(range(2, 63)):
        odd, tile = (1 << bit) + 1, cell_of_key(DEEPEST_ZOOM, place)
        start = odd * (-1) ** bit
        fields = {"time_start": start, "time_end": start + odd - 4, "bucket_ms": odd, "offset": odd}
        entries.append(entry(place, tile, **fields, cover_t_min=start - odd + 2, feature_count=odd & U32_MAX))
    last = cell_of_key(DEEPEST_ZOOM, len(entries))
    return [*entries, entry(0, last, time_start=I64_MAX, time_end=I64_MAX, cover_t_min=-I64_MAX)]


def _many_ties() -> list[Entry]:
    """More than a library sorts by insertion, with keys that differ only as numbers or past a double."""
    starts, variants = (2**53 + 1, 2**53, -(2**53)), (10, 9, 2**31, 0)
    keys = list(product(starts, variants))
    entries: list[Entry] = []
    for width in (None, 2 * HOUR, 3 * HOUR, 24 * HOUR):
        Random(width or 0).shuffle(keys)
        for start, variant in keys:
            entries.append(entry(len(entries), time_start=start, variant_id=variant, bucket_ms=width))
    return entries


def _coded(operation: Operation) -> Iterator[Plan]:
    def make(entries: Callable[[], list[Entry]]) -> Draft:
        if operation is DECODE:
            return accepts("", data=encode_directory(sorted(entries(), key=directory_order)))
        return accepts("", entries=[asdict(each) for each in entries()])

    makers = {"every-step": _every_step, "every-bit": _every_bit}
    if operation is ENCODE:
        makers["many-ties"] = _many_ties
    return (Plan(name, partial(make, each), size=100) for name, each in makers.items())


CODECS = [
    LargeFamily(
        directory.CODEC,
        operation,
        name,
        "A short cut for one length of varint, an offset kept for each pack, or a sort that is not stable.",
        partial(_coded, operation),
    )
    for operation, name in ((DECODE, "decode-arranged"), (ENCODE, "encode-arranged"))
]
