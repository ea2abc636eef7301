"""Cases for the root MOC (§7.3) with a fault in each place, and at the coarsest and the finest orders."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from conformance.suite.engine.family import Draft, Family, accepts, family, rejects
from conformance.suite.hive.ranges import DECODE_RANGES, ENCODE_RANGES, RANGES_CONTAIN, encode
from conformance.suite.hive.ranges_cases import envelope
from reference.mortie.hive.ids import descendant
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import coverage as must
from reference.requirement import Requirement

_STEM = "-6" + "4321" * 7
"""Of order 28."""
_BEFORE, _AFTER = ["111", "112"], ["-611", "-612"]
_FAULTS: dict[Requirement, dict[str, Any]] = {
    must.RANGE_RUN: {
        "empty": [],
        "one-endpoint": ["411"],
        "three-endpoints": ["411", "412", "413"],
        "two-pairs": ["411", "412", "421", "422"],
        "bare-id": "411",
        "null": None,
        "object": {"first": "411", "last": "412"},
    },
    must.ENDPOINT_STRING: {"first-digit-0": ["401", "412"], "one-cell-digit-5": ["415", "415"]},
    must.ENDPOINT_ORDER: {
        "first-finer": ["4111", "413"],
        "last-coarser": ["411", "42"],
        "one-coarser-cell": ["41", "41"],
        "one-finer-cell": ["4111", "4111"],
    },
    must.RANGE_ONE_BASE: {"same-digits": ["311", "411"], "across-the-sign": ["644", "-111"]},
    must.RANGE_DIRECTION: {"last-digits-ascend": ["421", "414"], "whole-base-cell": ["444", "411"]},
}


def _in_each_place(requirement: Requirement) -> Iterator[Draft]:
    yield accepts("sound", envelope=envelope(_BEFORE, ["411", "412"], _AFTER))
    for name, fault in _FAULTS[requirement].items():
        places = {"first": [fault, _AFTER], "between": [_BEFORE, fault, _AFTER], "last": [_BEFORE, fault]}
        yield from (rejects(f"{name}-{place}", envelope=envelope(*each)) for place, each in places.items())


IN_EACH_PLACE = [
    Family(
        requirement,
        DECODE_RANGES,
        "in-each-place",
        "A check of the first or the last range alone, or one that a range of one cell skips.",
        partial(_in_each_place, requirement),
    )
    for requirement in _FAULTS
]


@family(must.ROOT_KEYS, DECODE_RANGES, hunts="A missing order read as 0, or keys unchecked without ranges.")
def keys_that_nothing_contradicts() -> Iterator[Draft]:
    for name, sound in {"order0": envelope(["4", "4"], order=0), "no-range": envelope()}.items():
        yield accepts(name, envelope=sound)
        for key in ("spec", "encoding", "order"):
            yield rejects(f"{name}-no-{key}", envelope={each: sound[each] for each in sound if each != key})
            yield rejects(f"{name}-null-{key}", envelope=sound | {key: None})
    sound = envelope(["411", "413"])
    near_misses = {
        "spec": ("morton-moc/1.1", "morton-moc/01", "morton-moc/0", "morton-moc", "MORTON-MOC/1", ""),
        "encoding": ("Ranges", "range", "ranges2", ""),
    }
    for key, values in near_misses.items():
        for value in values:
            yield rejects(f"{key}-{value.replace('/', '-') or 'empty'}", envelope=sound | {key: value})
    yield rejects("spec-of-the-manifest", envelope=sound | {"spec": "morton-hive/1"})
    yield rejects("ranges-is-empty-text", envelope=sound | {"ranges": ""})


@family(must.RANGE_RUN, DECODE_RANGES, hunts="Text, or a list without pairs, unpacked as a range.")
def no_pairs() -> Iterator[Draft]:
    yield accepts("pair", envelope=envelope(["4", "4"], order=0))
    yield rejects("two-characters", envelope=envelope("44", order=0))
    yield rejects("flat-list", envelope=envelope("411", "413"))


@family(must.RANGE_ONE_BASE, DECODE_RANGES, hunts="Base cells left uncompared where there are no digits.")
def across_whole_base_cells() -> Iterator[Draft]:
    yield accepts("split", envelope=envelope(["1", "1"], ["2", "2"], order=0))
    for first, last in (("1", "2"), ("4", "-4"), ("-1", "-2")):
        yield rejects(f"{first}-to-{last}", envelope=envelope([first, last], order=0))


@family(must.RANGE_DIRECTION, DECODE_RANGES, hunts="Ends compared as floats, or without their last digits.")
def backwards_and_deep() -> Iterator[Draft]:
    for order in (17, 27, 28, 29):
        stem = _STEM[: order + 1]
        yield accepts(f"order{order}-forwards", envelope=envelope([stem + "2", stem + "3"], order=order))
        yield rejects(f"order{order}", envelope=envelope([stem + "3", stem + "2"], order=order))


@family(must.ENDPOINT_STRING, DECODE_RANGES, hunts="A mark looked for on one end, or taken for a digit.")
def one_marked_end() -> Iterator[Draft]:
    first, last = _STEM + "1", _STEM + "2"
    yield accepts("neither", envelope=envelope([first, last], order=29))
    yield rejects("first-marked", envelope=envelope([first + "p", last], order=29))
    yield rejects("last-marked", envelope=envelope([first, last + "p"], order=29))


def _near_misses(order: int) -> list[str]:
    """Lone shards that would be neighbours if some of their digits were dropped, and then one run."""
    far = [4**height + height + 1 for height in range(3, order)]
    ranks = {0, 2, 5, 11, 13, *far, *(2 * 4 ** (order - 1) + step for step in range(-5, 6))}
    southern = [descendant("-6", rank, order) for rank in sorted(ranks)]
    return [descendant("6", rank, order) for rank in (13, 2 ** min(2 * order - 1, 32) + 14)] + southern


_FINE = (9, 17, 27, 28, 29)


@family(must.RANGE_RUN, ENCODE_RANGES, hunts="Shards sorted or joined by only some of their digits.")
def near_neighbours() -> Iterator[Draft]:
    for order in _FINE:
        yield accepts(f"order{order}", order=order, shards=_near_misses(order)[::-1])
    yield accepts("last-digits-follow", order=2, shards=["411", "422", "434", "-411", "-414", "-431"])
    yield accepts(
        "whole-sphere", order=1, shards=[base + digit for digit in "4321" for base in BASE_COMPONENTS]
    )


@family(must.RANGE_RUN, DECODE_RANGES, hunts="A carry that stops short, or ranges told apart by some digits.")
def long_carries() -> Iterator[Draft]:
    return (accepts(f"order{order}", envelope=encode(order, _near_misses(order))) for order in _FINE)


@family(must.RANGE_RUN, RANGES_CONTAIN, hunts="An id without digits, or a search that misses a short list.")
def among_base_cells() -> Iterator[Draft]:
    for listed in (["-2"], ["2", "-1"], ["1", "6", "-6"], ["2", "3", "-1", "-2"]):
        for shard in ("1", "2", "3", "6", "-1", "-2", "-6"):
            yield accepts(f"{shard}-in-{'_'.join(listed)}", envelope=encode(0, listed), shard=shard)


@family(must.RANGE_RUN, RANGES_CONTAIN, hunts="Digits compared one by one, or ranges taken to be merged.")
def inside_a_range() -> Iterator[Draft]:
    unmerged = envelope(["-213", "-232"], ["-233", "-233"], ["-234", "-241"])
    for shard in ("-212", "-214", "-221", "-224", "-231", "-233", "-234", "-241", "-242", "221", "-321"):
        yield accepts(f"shard{shard}", envelope=unmerged, shard=shard)
    for order in (28, 29):
        stem = _STEM[:order]
        listed = envelope([stem + "14", stem + "31"], order=order)
        for tail in ("13", "14", "21", "24", "31", "32"):
            yield accepts(f"order{order}-{tail}", envelope=listed, shard=stem + tail)
