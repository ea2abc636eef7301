"""Cases for the merge and its laws (§11.6)."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, permutations, product

from conformance.suite.engine.family import Draft, accepts, family, rejects
from conformance.suite.mortie.toc.operations import TOC_MERGE, TOC_REDUCE, TOC_REDUCE_GROUPS
from conformance.suite.mortie.toc.samples import EXTREMES, INSIDE, LINE, LINES, around_the_grids
from reference.mortie.exact.toc import toc_from_range, toc_from_time, toc_merge, toc_reduce
from reference.mortie.requirements import toc as required
from reference.mortie.toc_layout import LOW_MASK, Q_END_NS, Q_START_NS, TIMESTAMP_FLAG

_INSTANT = toc_from_time(LINE + INSIDE)
# The least start and the greatest end belong to different words, and not to the least and greatest word.
_FOUR = (
    toc_from_time(LINE - 9 * Q_END_NS + INSIDE),
    toc_from_range(LINE, LINE + 20 * Q_END_NS + INSIDE),
    toc_from_range(LINE + Q_END_NS, LINE + 2 * Q_END_NS + INSIDE),
    toc_from_time(LINE + 7 * Q_END_NS + INSIDE),
)


@family(required.MERGE_EQUAL, TOC_MERGE, hunts="A timestamp that is widened by merging it with itself.")
def with_itself() -> Iterator[Draft]:
    return (accepts(name, a=word, b=word) for name, word in {"timestamp": _INSTANT, **EXTREMES}.items())


@family(
    required.MERGE_EQUAL, TOC_REDUCE, hunts="A reduction that takes the least and greatest codes at once."
)
def repeated() -> Iterator[Draft]:
    return (accepts(f"{count}-times", words=[_INSTANT] * count) for count in (1, 2, 3, 65))


@family(required.MERGE_EQUAL, TOC_REDUCE_GROUPS, hunts="A group of equal timestamps that is widened.")
def repeated_in_groups() -> Iterator[Draft]:
    yield accepts("each-alike", groups=[[_INSTANT] * 3, [_INSTANT + 1], [_INSTANT] * 2])


@family(
    required.MERGE_ENVELOPE, TOC_MERGE, hunts="A timestamp's end code without its + 1, or from its low bits."
)
def instants_around_the_grids() -> Iterator[Draft]:
    for name, time in around_the_grids():
        yield accepts(f"{name}-as-end", a=toc_from_time(time - 3 * Q_END_NS), b=toc_from_time(time))
        yield accepts(
            f"{name}-as-start", a=toc_from_range(time + Q_END_NS, time + Q_END_NS), b=toc_from_time(time)
        )


@family(required.MERGE_ENVELOPE, TOC_MERGE, hunts="Words taken as equal when only their codes are.")
def nearly_equal() -> Iterator[Draft]:
    for year, line in LINES.items():
        time = line + INSIDE
        yield accepts(f"{year}-one-nanosecond", a=toc_from_time(time), b=toc_from_time(time + 1))
        yield accepts(f"{year}-own-envelope", a=toc_from_time(time), b=toc_from_range(time, time))


@family(
    required.MERGE_ENVELOPE, TOC_MERGE, hunts="A range's end rounded up again, or taken from the later word."
)
def every_relation() -> Iterator[Draft]:
    spans = {
        f"{a}to{b}": (LINE + a * Q_END_NS, LINE + b * Q_END_NS + INSIDE) for a, b in combinations(range(4), 2)
    }
    for one, other in permutations(spans, 2):
        yield accepts(f"{one}-and-{other}", a=toc_from_range(*spans[one]), b=toc_from_range(*spans[other]))


@family(required.MERGE_ENVELOPE, TOC_MERGE, hunts="A short cut for a word in or beside the other's envelope.")
def instant_and_range() -> Iterator[Draft]:
    times = [LINES["2026"] + step * Q_START_NS for step in range(5)]
    for first, last in combinations_with_replacement((1, 2, 3), 2):
        span = toc_from_range(times[first], times[last])
        for at, time in enumerate(times):
            yield accepts(f"{at}-and-{first}to{last}", a=toc_from_time(time), b=span)
            yield accepts(f"{first}to{last}-and-{at}", a=span, b=toc_from_time(time))


def _lookalikes() -> Iterator[tuple[str, list[int]]]:
    span = toc_from_range(LINE, LINE)
    pairs = {
        "flag": (span, span | TIMESTAMP_FLAG),
        "start-code": (_INSTANT, _INSTANT + 2**32),
        "top-bit": (_INSTANT, _INSTANT + 2**63),
        "low-bits": (_INSTANT | LOW_MASK, _INSTANT & ~LOW_MASK),
    }
    for name, (one, other) in pairs.items():
        yield f"{name}-forwards", [one, other]
        yield f"{name}-backwards", [other, one]


_ONE_FIELD = "Words taken as equal although one field differs."


@family(required.MERGE_ENVELOPE, TOC_MERGE, hunts=_ONE_FIELD)
def one_field_apart() -> Iterator[Draft]:
    return (accepts(name, a=a, b=b) for name, (a, b) in _lookalikes())


@family(required.FOLD_TREE, TOC_REDUCE, hunts=_ONE_FIELD)
def one_field_apart_in_a_list() -> Iterator[Draft]:
    return (accepts(name, words=words) for name, words in _lookalikes())


def _edge_lists() -> Iterator[tuple[str, list[int]]]:
    for one, other in permutations(EXTREMES, 2):
        yield f"{one}-and-{other}", [EXTREMES[one], EXTREMES[other]]
    for name, word in EXTREMES.items():
        yield f"{name}-twice", [word, word]
    for name, time in around_the_grids():
        yield name, [toc_from_time(time), toc_from_time(time - 1)]
    yield "after-the-first-start", [toc_from_range(0, LINE), _INSTANT, EXTREMES["last-timestamp"]]
    yield "after-the-last-end", [EXTREMES["last-range"], _INSTANT, EXTREMES["first-timestamp"]]


_OWN_CODES = "A reduction with codes or a starting value of its own, or one that stops at an end of the span."


@family(required.FOLD_TREE, TOC_REDUCE, hunts=_OWN_CODES)
def edges_in_a_list() -> Iterator[Draft]:
    return (accepts(name, words=words) for name, words in _edge_lists())


@family(required.FOLD_TREE, TOC_REDUCE_GROUPS, hunts=_OWN_CODES)
def edges_in_groups() -> Iterator[Draft]:
    yield accepts("all", groups=[words for _, words in (*_edge_lists(), *_lookalikes())])


@family(
    required.MERGE_CLOSED, TOC_MERGE, hunts="Codes that overflow, or compare as signed, at the span's ends."
)
def extreme_pairs() -> Iterator[Draft]:
    for one, other in permutations(EXTREMES, 2):
        yield accepts(f"{one}-and-{other}", a=EXTREMES[one], b=EXTREMES[other])


@family(required.FOLD_TREE, TOC_REDUCE, hunts="A reduction that assumes sorted words, or starts from 0.")
def every_permutation() -> Iterator[Draft]:
    for order in permutations(range(4)):
        yield accepts("".join(map(str, order)), words=[_FOUR[index] for index in order])
    yield accepts("equal-at-both-ends", words=[_INSTANT, _FOUR[0], _INSTANT])
    yield accepts("across-bit-63", words=[toc_from_time(line + INSIDE) for line in LINES.values()])


@family(required.FOLD_TREE, TOC_REDUCE, hunts="A pairwise or chunked reduction that drops the odd word out.")
def one_outlier() -> Iterator[Draft]:
    for count, place in ((3, 2), (5, 4), (7, 3), (17, 16), (33, 0), (257, 256), (1025, 1024)):
        words = [_INSTANT] * count
        words[place] = _FOUR[0]
        yield accepts(f"at-{place}-of-{count}", words=words)


@family(required.FOLD_TREE, TOC_MERGE, hunts="A merge that changes results which are merged again.")
def last_step_of_each_tree() -> Iterator[Draft]:
    for sides in product("ab", repeat=4):
        if len(set(sides)) == 2:
            halves = {
                side: [word for word, at in zip(_FOUR, sides, strict=True) if at == side] for side in "ab"
            }
            yield accepts("".join(sides), **{side: toc_reduce(half) for side, half in halves.items()})
    yield accepts("absorbed", a=toc_merge(*_FOUR[:2]), b=_FOUR[0])


@family(
    required.FOLD_TREE, TOC_REDUCE_GROUPS, hunts="Offsets that are one off, or state kept between groups."
)
def every_segmentation() -> Iterator[Draft]:
    for count in range(4):
        for cuts in combinations((1, 2, 3), count):
            groups = [_FOUR[start:end] for start, end in zip((0, *cuts), (*cuts, 4), strict=True)]
            yield accepts("+".join(str(len(group)) for group in groups), groups=groups)


@family(required.NO_IDENTITY, TOC_REDUCE, hunts="A stand-in, such as 0, for the merge of nothing.")
def no_words() -> Iterator[Draft]:
    yield accepts("one", words=[_FOUR[1]])
    yield rejects("none", words=[])


@family(
    required.NO_IDENTITY, TOC_REDUCE_GROUPS, hunts="An empty group skipped, or given its neighbour's word."
)
def empty_group() -> Iterator[Draft]:
    full = _FOUR[1:3]
    yield accepts("all-full", groups=[full, full])
    shapes = {"only": [()], "first": [(), full], "middle": [full, (), full], "last": [full, ()]}
    yield from (rejects(name, groups=groups) for name, groups in shapes.items())


@family(required.EMPTY_BATCH, TOC_REDUCE_GROUPS, hunts="A batch of no groups refused like an empty group.")
def no_groups() -> Iterator[Draft]:
    yield accepts("none", groups=[])
