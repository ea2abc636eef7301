"""The quantities of morton and toc words, with their cases. Long lists get their answers by construction."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

from conformance import wire
from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.quantities import Gap, Quantity
from conformance.suite.mortie.boundaries import LONGEST, list_length, made, stored
from conformance.suite.mortie.toc import operations as toc
from conformance.suite.mortie.toc.time_operations import TIME_FROM_GPS, TIME_TO_GPS, TIME_TO_UTC
from conformance.suite.mortie.words.operations import (
    WORD_CHILDREN,
    WORD_FROM_NESTED,
    WORD_SORT,
    WORD_TO_NESTED,
)
from conformance.suite.mortie.words.ranks import RANK_TO_XY, XY_TO_RANK
from reference.mortie.exact import words
from reference.mortie.exact.strings import from_decimal
from reference.mortie.exact.toc import toc_from_range, toc_from_time
from reference.mortie.hive.writer import words_of
from reference.mortie.layout import BASE_CELLS, BODY_TUPLES, MAX_ORDER, PREFIX_SHIFT, SUFFIX_BITS, SUFFIX_MASK
from reference.mortie.requirements.toc import NO_IDENTITY
from reference.mortie.toc_layout import GPS_EPOCH_NS, TOC_MAX_NS

NESTED = Quantity(
    "mortie/nested-id", "A NESTED id", 0, BASE_CELLS * 4**MAX_ORDER - 1, [WORD_FROM_NESTED, WORD_TO_NESTED]
)
RANK = Quantity("mortie/rank", "A rank in a subtree", 0, 4**MAX_ORDER - 1, [RANK_TO_XY])
XY = Quantity("mortie/xy", "An x or y in a subtree", 0, 2**MAX_ORDER - 1, [XY_TO_RANK], round_sizes=[2**24])
INSTANT = Quantity(
    "mortie/instant",
    "An internal time in nanoseconds",
    0,
    TOC_MAX_NS - 1,
    [toc.TOC_FROM_TIME, toc.TOC_FROM_RANGE, toc.TOC_DECODE, toc.TOC_OVERLAPS, toc.TOC_CONTAINS, TIME_TO_UTC],
    round_sizes=[2**62 - 1],
)
GPS = Quantity(
    "mortie/gps-time",
    "A GPS time in nanoseconds",
    0,
    TOC_MAX_NS - GPS_EPOCH_NS - 1,
    [TIME_FROM_GPS, TIME_TO_GPS],
    round_sizes=[2**62 - 1],
)
CODE = Quantity(
    "mortie/start-code", "A range's start code", 0, 2**32 - 3, [toc.TOC_DECODE, toc.TOC_MERGE, toc.TOC_REDUCE]
)


def _least_order(value: int, cells: int = 1, bits: int = 2) -> int:
    return next(order for order in range(MAX_ORDER + 1) if value < cells << bits * order)


def _coded(code: int) -> int:
    return toc_from_range(code << 31, code << 31)


def _window(time: int) -> dict[str, int]:
    return {"word": toc_from_time(time), "start": time, "end": time + 1}


SCALARS = [
    stored(NESTED, WORD_FROM_NESTED, lambda n: {"nested": n, "order": _least_order(n, BASE_CELLS)}),
    stored(NESTED, WORD_TO_NESTED, lambda n: {"word": words.from_nested(n, _least_order(n, BASE_CELLS))}),
    stored(RANK, RANK_TO_XY, lambda rank: {"rank": rank, "depth": _least_order(rank)}),
    stored(XY, XY_TO_RANK, lambda at: {"x": at, "y": at, "depth": _least_order(at, bits=1)}),
    stored(INSTANT, toc.TOC_FROM_TIME, lambda time: {"time": time}),
    stored(INSTANT, toc.TOC_FROM_RANGE, lambda time: {"start": time, "end": time}),
    stored(INSTANT, toc.TOC_DECODE, lambda time: {"word": toc_from_time(time)}),
    stored(INSTANT, toc.TOC_OVERLAPS, _window),
    stored(INSTANT, toc.TOC_CONTAINS, _window),
    stored(INSTANT, TIME_TO_UTC, lambda time: {"time": time}),
    stored(GPS, TIME_FROM_GPS, lambda time: {"gps": time}),
    stored(GPS, TIME_TO_GPS, lambda time: {"time": time + GPS_EPOCH_NS}),
    stored(CODE, toc.TOC_DECODE, lambda code: {"word": _coded(code)}),
    stored(CODE, toc.TOC_MERGE, lambda code: {"a": _coded(code), "b": _coded(max(code - 1, 0))}),
    stored(CODE, toc.TOC_REDUCE, lambda code: {"words": [_coded(code), _coded(code // 2), _coded(code)]}),
]

LENGTH = list_length(
    "mortie/list-length",
    "Items in a list",
    1,
    [WORD_SORT, toc.TOC_SORT, toc.TOC_REDUCE],
    Gap(
        "So many records take seconds, and word_sort has the longest list.",
        values=[LONGEST],
        operations=[toc.TOC_SORT],
    ),
)
GROUPS = list_length("mortie/groups", "Groups to reduce", 1, [toc.TOC_REDUCE_GROUPS])
GROUP_LENGTH = list_length(
    "mortie/group-length",
    "Words in one group",
    1,
    [toc.TOC_REDUCE_GROUPS],
    Gap("toc_reduce has the longest list, and mortie/groups the largest offsets.", values=[LONGEST]),
)
CHILD_DEPTH = Quantity(
    "mortie/child-depth",
    "Orders from a cell down to its children",
    0,
    MAX_ORDER,
    [WORD_CHILDREN],
    round_sizes=[4, 6, 7],
    gaps=[Gap("Depth 8 gives 65,536 children, the most that one case may have.", above=8)],
)


def _giving(operation: Operation, result: Any, **arguments: Any) -> Draft:
    return expects("", Value(wire.encode(operation.result, result)), **arguments)


def _mixed_words(length: int) -> list[int]:
    """Of all base cells, orders and kinds, with duplicates and words that differ only in their last bits."""
    rng, found = Random(length), list[int]()
    while len(found) < length:
        # A deep word costs the oracle several times as much, so a long list has only some.
        order = rng.randint(0, BODY_TUPLES + 8 if len(found) < 5000 else 9)
        body = min(order, BODY_TUPLES)
        word = (
            rng.randint(1, BASE_CELLS) << PREFIX_SHIFT | rng.getrandbits(2 * body) << PREFIX_SHIFT - 2 * body
        )
        tails = [rng.randrange(BODY_TUPLES, 1 << SUFFIX_BITS) for _ in range(3 * (order > BODY_TUPLES))]
        found += [word | suffix for suffix in tails or [order]]
    rng.shuffle(found)
    return found[:length]


def _sorting(unsorted: list[int]) -> Draft:
    return _giving(WORD_SORT, sorted(unsorted), words=unsorted)


def _sorting_times(length: int) -> Draft:
    rng = Random(length)
    quanta = [rng.getrandbits(rng.choice((21, 23, 31, 32))) % (2**32 - 16) for _ in range(length // 4 + 1)]
    starts = [rng.choice(quanta) << 31 | rng.getrandbits(rng.choice((2, 31))) for _ in range(length)]
    spans = [(start, rng.choice((None, start + rng.getrandbits(34)))) for start in starts]
    encoded = [toc_from_time(start) if end is None else toc_from_range(start, end) for start, end in spans]
    return _giving(
        toc.TOC_SORT, sorted(encoded), times=[{"start": start, "end": end} for start, end in spans]
    )


def _decided(length: int, earliest: int, latest: int) -> tuple[list[int], int]:
    """Words on both sides of bit 63, of which those at two places decide the merge; and that merge."""
    start, end = 2**40 + (length << 32), 2**63 - 2**40 - (earliest << 32)
    found = [toc_from_time(2**62 + (place - length // 2 << 33) + place) for place in range(length)]
    found[earliest], found[latest] = toc_from_time(start), toc_from_time(end)
    if earliest == latest:
        found[latest] = toc_from_range(start, end)
    return found, toc_from_range(start, end)


def _reducing(length: int, earliest: int, latest: int) -> Draft:
    found, merged = _decided(length, earliest, latest)
    return _giving(toc.TOC_REDUCE, merged, words=found)


def _grouping(decided: list[tuple[list[int], int]]) -> Draft:
    groups, merged = zip(*decided, strict=True)
    return _giving(toc.TOC_REDUCE_GROUPS, merged, groups=groups)


def _many_groups(count: int) -> Draft:
    lone = [toc_from_time(2**62 + (place - count // 2 << 33)) for place in range(count - 1)]
    return _grouping([*(([word], word) for word in lone), _decided(3, 2, 0)])


def _children(depth: int) -> Draft:
    shard = "-5" + ("3241" * 7)[: BODY_TUPLES - depth]
    return _giving(
        WORD_CHILDREN, words_of(shard, depth, range(4**depth)), word=from_decimal(shard), order=BODY_TUPLES
    )


LISTS = [
    made(LENGTH, WORD_SORT, lambda length: _sorting(_mixed_words(length))),
    made(LENGTH, toc.TOC_SORT, _sorting_times),
    made(LENGTH, toc.TOC_REDUCE, lambda length: _reducing(length, length - 1, 0)),
    made(GROUPS, toc.TOC_REDUCE_GROUPS, _many_groups),
    made(
        GROUP_LENGTH,
        toc.TOC_REDUCE_GROUPS,
        lambda length: _grouping([_decided(length, 0, length - 1), _decided(2, 1, 0)]),
    ),
    made(CHILD_DEPTH, WORD_CHILDREN, _children, size=lambda depth: 4**depth),
]


@large_family(WORD_SORT.requirement, WORD_SORT, hunts="A short cut for sorted input, or recursion too deep.")
def nearly_sorted() -> Iterator[Plan]:
    shapes: dict[str, Callable[[list[int]], list[int]]] = {
        "least-last": lambda ordered: ordered[1:] + ordered[:1],
        "descending": lambda ordered: ordered[::-1],
        "ascending-as-int64": lambda ordered: sorted(ordered, key=lambda word: word ^ 1 << 63),
        "one-base-cell": lambda ordered: [word % 2**PREFIX_SHIFT | 8 << PREFIX_SHIFT for word in ordered],
        "one-body": lambda ordered: [1 << PREFIX_SHIFT | SUFFIX_MASK - word % 37 for word in ordered],
        "two-values": lambda ordered: [ordered[-1], ordered[0]] * (len(ordered) // 2),
    }

    def make(shape: str) -> Draft:
        return _sorting(shapes[shape](sorted(_mixed_words(1100))))

    return (Plan(shape, partial(make, shape), size=1100) for shape in shapes)


@large_family(toc.TOC_REDUCE.requirement, toc.TOC_REDUCE, hunts="A word skipped at the edge of a block.")
def deciding_place() -> Iterator[Plan]:
    for length, places in {11: range(10), 300: (15, 31, 63, 127, 255), 4200: (999, 1023, 4095)}.items():
        for place in places:
            yield Plan(f"{place}-of-{length}", partial(_reducing, length, place, place + 1), size=length)


@large_family(toc.TOC_REDUCE.requirement, toc.TOC_REDUCE, hunts="Blocks of equal timestamps joined wrongly.")
def equal_blocks() -> Iterator[Plan]:
    time = 2**62 + 5

    def make(step: int) -> Draft:
        merged = toc_from_range(time, time + step) if step else toc_from_time(time)
        found = [toc_from_time(time)] * 4096 + [toc_from_time(time + step)] * 104
        return _giving(toc.TOC_REDUCE, merged, words=found)

    return (Plan(name, partial(make, step), size=4200) for step, name in enumerate(("alike", "unlike")))


@large_family(NO_IDENTITY, toc.TOC_REDUCE_GROUPS, hunts="Only the first groups checked for being empty.")
def late_empty_group() -> Iterator[Plan]:
    for place in (256, 1024):
        groups = [[1]] * place + [[]]
        yield Plan(f"at{place}", partial(expects, "", Refusal(), groups=groups), size=place)
