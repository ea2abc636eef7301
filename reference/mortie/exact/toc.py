"""The packed toc word (§11.2 to §11.7). Times are internal nanoseconds.

Apart from the encoders, everything here is total: an invalid word goes through the same formulas.
"""

import functools
from collections.abc import Iterable, Sequence

from reference.mortie.layout import WORD_BITS
from reference.mortie.requirements.toc import (
    INVERTED_WINDOW,
    NO_IDENTITY,
    NOT_BEFORE_EPOCH,
    SPAN_CEILING,
    START_NOT_AFTER_END,
    UNSIGNED,
)
from reference.mortie.toc_layout import (
    HIGH_SHIFT,
    LOW_MASK,
    Q_END_NS,
    Q_START_NS,
    TIMESTAMP_FLAG,
    TOC_MAX_NS,
)
from reference.requirement import Rejected


def toc_from_time(time: int) -> int:
    _check_time(time)
    high, low = divmod(time, Q_START_NS)
    return high << HIGH_SHIFT | TIMESTAMP_FLAG | low


def toc_from_range(start: int, end: int) -> int:
    """Encode the closed interval from `start` to `end`."""
    _check_time(start)
    _check_time(end)
    if start > end:
        raise Rejected(START_NOT_AFTER_END, f"the start {start} is after the end {end}")
    return _range_word(*_outward_codes(start, end))


def _check_time(time: int) -> None:
    if time < 0:
        raise Rejected(NOT_BEFORE_EPOCH, f"the time {time} is before the epoch, 1850-01-01")
    if time >= TOC_MAX_NS:
        raise Rejected(SPAN_CEILING, f"the time {time} is not below the ceiling, {TOC_MAX_NS}")


def _outward_codes(start: int, end: int) -> tuple[int, int]:
    return start // Q_START_NS, end // Q_END_NS + 1


def _range_word(start_code: int, end_code: int) -> int:
    return start_code << HIGH_SHIFT | end_code


def toc_is_range(word: int) -> bool:
    if not 0 <= word < 1 << WORD_BITS:
        raise Rejected(UNSIGNED, f"{word} is not an unsigned 64-bit word")
    return not word & TIMESTAMP_FLAG


def toc_decode(word: int) -> tuple[int, int]:
    """Return a timestamp's instant twice, or the start and exclusive end of a range's envelope."""
    high, low = word >> HIGH_SHIFT, word & LOW_MASK
    if toc_is_range(word):
        return high * Q_START_NS, low * Q_END_NS
    time = high * Q_START_NS + low
    return time, time


def toc_is_valid(word: int) -> bool:
    """Whether an encoder can give this word."""
    start, end = toc_decode(word)
    return start < end if toc_is_range(word) else start < TOC_MAX_NS


def toc_order(word: int) -> tuple[int, bool, int]:
    """A sort key that spells out the order which raw words have (§11.5)."""
    start, end = toc_decode(word)
    return start // Q_START_NS, not toc_is_range(word), end


def toc_merge(a: int, b: int) -> int:
    (start_a, end_a), (start_b, end_b) = _codes(a), _codes(b)
    return a if a == b else _range_word(min(start_a, start_b), max(end_a, end_b))


def _codes(word: int) -> tuple[int, int]:
    if toc_is_range(word):
        return word >> HIGH_SHIFT, word & LOW_MASK
    return _outward_codes(*toc_decode(word))


def toc_reduce(words: Sequence[int]) -> int:
    if not words:
        raise Rejected(NO_IDENTITY, "there are no words to reduce, and the merge has no identity")
    return functools.reduce(toc_merge, words, words[0])


def toc_reduce_groups(groups: Iterable[Sequence[int]]) -> list[int]:
    return [toc_reduce(group) for group in groups]


def toc_overlaps(word: int, start: int, end: int) -> bool:
    """Whether the word's envelope meets the window [start, end)."""
    _check_window(start, end)
    first, past = _envelope(word)
    return max(first, start) < min(past, end)


def toc_contains(word: int, start: int, end: int) -> bool:
    """Whether the word's envelope lies within the window [start, end)."""
    _check_window(start, end)
    first, past = _envelope(word)
    return start < end and start <= first and past <= end


def _envelope(word: int) -> tuple[int, int]:
    start, end = toc_decode(word)
    return start, end if toc_is_range(word) else end + 1


def _check_window(start: int, end: int) -> None:
    if not (0 <= start < 1 << WORD_BITS and 0 <= end < 1 << WORD_BITS):
        raise Rejected(UNSIGNED, f"the window from {start} to {end} is not in unsigned 64-bit times")
    if start > end:
        raise Rejected(INVERTED_WINDOW, f"the window starts at {start}, after its end at {end}")
