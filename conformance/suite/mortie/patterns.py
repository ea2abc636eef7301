"""Every short list over a few values, so that no short cut for equal, sorted or nested items goes untried."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice, product
from typing import TypeVar

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.mortie.toc.operations import TOC_REDUCE, TOC_REDUCE_GROUPS, TOC_SORT
from conformance.suite.mortie.words.operations import WORD_CHILDREN, WORD_SORT
from reference.mortie.exact.strings import from_decimal
from reference.mortie.exact.toc import toc_from_range, toc_from_time

T = TypeVar("T")

_HUNTS = "A short cut that looks only at the ends of a list, or at neighbours, or that drops repeats."
_START = 2**62 + 5
_SPANS = (_START, None), (_START + 1, None), (_START - 2**40, _START + 2**40), (2**63 - 2**40, None)
"""Two instants of one quantum, a range around them, and a far instant."""
_TOC_WORDS = [toc_from_time(start) if end is None else toc_from_range(start, end) for start, end in _SPANS]


def patterns(values: Sequence[T], *lengths: int) -> Iterator[tuple[str, list[T]]]:
    """Each list is named after the places of its items in `values`, as in `aba`."""
    for length in lengths:
        for places in product(range(len(values)), repeat=length):
            yield "".join("abcdefgh"[place] for place in places), [values[place] for place in places]


@family(TOC_REDUCE.requirement, TOC_REDUCE, hunts=_HUNTS)
def every_short_list() -> Iterator[Draft]:
    return (accepts(name, words=words) for name, words in patterns(_TOC_WORDS, 3))


@family(TOC_REDUCE_GROUPS.requirement, TOC_REDUCE_GROUPS, hunts=_HUNTS)
def every_short_group() -> Iterator[Draft]:
    for length in (2, 3, 4):
        yield accepts(f"of-{length}", groups=[words for _, words in patterns(_TOC_WORDS, length)])
    kinds = [_TOC_WORDS[:1], _TOC_WORDS[:2], _TOC_WORDS[2:]]
    yield from (accepts(name, groups=groups) for name, groups in patterns(kinds, 3))


@family(TOC_SORT.requirement, TOC_SORT, hunts=_HUNTS)
def every_short_order() -> Iterator[Draft]:
    times = [{"start": start, "end": end} for start, end in _SPANS]
    return (accepts(name, times=each) for name, each in patterns(times, 3))


@family(WORD_SORT.requirement, WORD_SORT, hunts=_HUNTS)
def every_short_word_order() -> Iterator[Draft]:
    words = list(map(from_decimal, ("41", "411", "-52")))
    return (accepts(name, words=each) for name, each in patterns(words, 3, 4))


@large_family(
    WORD_CHILDREN.requirement,
    WORD_CHILDREN,
    hunts="A short cut for many children, taken past the word's body.",
)
def every_deep_family() -> Iterator[Plan]:
    for order, depth in product((26, 27, 28, 29), range(1, 7)):
        word = from_decimal("-5" + ("3241" * 7)[: order - depth])
        yield Plan(f"{depth}-down-to-{order}", partial(accepts, "", word=word, order=order), size=4**depth)


@family(TOC_REDUCE_GROUPS.requirement, TOC_REDUCE_GROUPS, hunts="Groups taken to be alike, from their ends.")
def uneven_groups() -> Iterator[Draft]:
    for name, lengths in patterns((1, 2, 3), 4):
        if sum(lengths) == 8:
            words = (toc_from_time(_START + step * 2**40) for step in count())
            yield accepts(name, groups=[list(islice(words, length)) for length in lengths])


def _around_a_long_range(length: int, place: int) -> list[int]:
    """The words ascend, and the range outlasts them all."""
    times = [_START + step * 2**36 for step in range(length)]
    return [toc_from_range(x, x + 2**50) if x == times[place] else toc_from_time(x) for x in times]


@family(TOC_REDUCE.requirement, TOC_REDUCE, hunts="Words in order taken to end with the last.")
def sorted_lists() -> Iterator[Draft]:
    for length, place in product((4, 20, 300), (0, 1, -2)):
        words = _around_a_long_range(length, place)
        yield accepts(f"rising-{length}-range-at{place}", words=words)
        if length < 300:
            yield accepts(f"falling-{length}-range-at{place}", words=words[::-1])


@family(TOC_REDUCE_GROUPS.requirement, TOC_REDUCE_GROUPS, hunts="Words in order taken to end with the last.")
def sorted_groups() -> Iterator[Draft]:
    yield accepts("rising", groups=[_around_a_long_range(length, 1) for length in (4, 20, 70)])
