"""The packed toc word (§11.2 to §11.7). Times are internal nanoseconds.

Only the encoders check their domain: an invalid word gives a repeatable result that means nothing.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.fast._chunks import map_chunks
from reference.mortie.fast._inputs import Flags, Words, as_integers, as_unsigned, first
from reference.mortie.requirements.toc import (
    INVERTED_WINDOW,
    NO_IDENTITY,
    NOT_BEFORE_EPOCH,
    SPAN_CEILING,
    START_NOT_AFTER_END,
    UNSIGNED,
)
from reference.mortie.toc_layout import END_BITS, HIGH_SHIFT, LOW_MASK, START_BITS, TIMESTAMP_FLAG, TOC_MAX_NS
from reference.requirement import Rejected

_HIGH_MASK = np.uint64(2**64 - 2**HIGH_SHIFT)
_ABOVE_LOW = ~np.uint64(LOW_MASK)
_MERGE_CHUNK = 1 << 16
"""Its steps are so short that threads would queue for the GIL on pieces of the usual size."""


def toc_from_time(time: ArrayLike) -> Words:
    """Return the timestamp words of instants."""

    def kernel(times: Words, out: Words) -> None:
        _check_ceiling(times)
        # Adding the high bits to themselves moves them up one place, which leaves room for the flag.
        np.bitwise_and(times, _ABOVE_LOW, out=out)
        out += times
        out |= TIMESTAMP_FLAG

    return map_chunks(kernel, [_as_times(time)], [np.uint64])[0]


def toc_from_range(start: ArrayLike, end: ArrayLike) -> Words:
    """Return the range words of the closed intervals from `start` to `end`."""

    def kernel(starts: Words, ends: Words, out: Words) -> None:
        _check_ceiling(ends)
        if (late := starts > ends).any():
            _check_ceiling(starts)
            message = f"the start {first(starts, late)} is after the end {first(ends, late)}"
            raise Rejected(START_NOT_AFTER_END, message)
        np.right_shift(starts, START_BITS, out=out)
        out <<= HIGH_SHIFT
        out |= ends >> END_BITS
        out += 1

    return map_chunks(kernel, [_as_times(start), _as_times(end)], [np.uint64])[0]


def toc_is_range(words: ArrayLike) -> Flags:
    """Return where a word is a range and not a timestamp."""
    return np.asarray(_as_words(words) & TIMESTAMP_FLAG == 0)


def toc_decode(words: ArrayLike) -> tuple[Words, Words]:
    """Return each timestamp's instant twice, or the start and exclusive end of each range's envelope."""

    def kernel(piece: Words, starts: Words, ends: Words) -> None:
        starts[:], past = _envelopes(piece)
        np.subtract(past, piece >> START_BITS & 1, out=ends)

    starts, ends = map_chunks(kernel, [_as_words(words)], [np.uint64] * 2)
    return starts, ends


def toc_is_valid(words: ArrayLike) -> Flags:
    """Return where an encoder can give the word. The fill value 0 is not valid."""

    def kernel(piece: Words, out: Flags) -> None:
        starts, past = _envelopes(piece)
        np.logical_and(starts < past, past <= TOC_MAX_NS, out=out)

    return map_chunks(kernel, [_as_words(words)], [np.bool_])[0]


def toc_merge(a: ArrayLike, b: ArrayLike) -> Words:
    """Return the merge of each pair of words."""

    def kernel(one: Words, other: Words, out: Words) -> None:
        ends = _end_codes(np.maximum(one, other, out=out), out)
        _join(np.minimum(one, other, out=out), ends)
        if (alike := one == other).any():
            np.copyto(out, one, where=alike)

    return map_chunks(kernel, [_as_words(a), _as_words(b)], [np.uint64], _MERGE_CHUNK)[0]


def toc_reduce(words: ArrayLike) -> Words:
    """Return the merge of all the words, of which there must be at least one."""
    flat = _as_words(words).reshape(-1)
    return toc_reduce_groups(flat, [0, flat.size]).reshape(())


def toc_reduce_groups(words: ArrayLike, offsets: ArrayLike) -> Words:
    """Return the merge of each group `words[offsets[i]:offsets[i + 1]]`. No group may be empty."""
    flat, bounds = _as_words(words), as_integers(offsets, "offset")
    if flat.ndim != 1 or bounds.ndim != 1 or not bounds.size:
        raise ValueError("the words and the offsets must have one axis each, and the offsets start with 0")
    if bounds[0] != 0 or bounds[-1] != flat.size or (bounds[1:] < bounds[:-1]).any():
        raise ValueError(f"the offsets must rise from 0 to {flat.size}, the number of words")
    if (empty := bounds[1:] == bounds[:-1]).any():
        raise Rejected(NO_IDENTITY, f"group {np.argmax(empty)} has no words, and the merge has no identity")
    starts = bounds[:-1].astype(np.intp)
    least, greatest = np.minimum.reduceat(flat, starts), np.maximum.reduceat(flat, starts)
    lows = np.maximum.reduceat(flat.astype(np.int32), starts).astype(np.uint64)
    return np.where(least == greatest, greatest, _join(least, _end_codes(greatest, lows)))


def toc_overlaps(words: ArrayLike, start: ArrayLike, end: ArrayLike) -> Flags:
    """Return where a word's envelope meets the window [start, end)."""
    return _query(words, start, end, lambda low, past, a, b: np.maximum(low, a) < np.minimum(past, b))


def toc_contains(words: ArrayLike, start: ArrayLike, end: ArrayLike) -> Flags:
    """Return where a word's envelope lies within the window [start, end). Mask fill values first."""
    return _query(words, start, end, lambda low, past, a, b: (a <= low) & (past <= b) & (a != b))


def _query(words: ArrayLike, start: ArrayLike, end: ArrayLike, test: Callable[..., Any]) -> Flags:
    starts, ends = as_unsigned(start, "window start", UNSIGNED), as_unsigned(end, "window end", UNSIGNED)
    if np.any(late := starts > ends):
        opens, closes = (first(bound, late) for bound in np.broadcast_arrays(starts, ends))
        raise Rejected(INVERTED_WINDOW, f"the window starts at {opens}, after its end at {closes}")

    def kernel(piece: Words, starts: Words, ends: Words, out: Flags) -> None:
        out[:] = test(*_envelopes(piece), starts, ends)

    return map_chunks(kernel, [_as_words(words), starts, ends], [np.bool_])[0]


def _envelopes(words: Words) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the half-open bounds that windows are tested against."""
    flags, low = words >> START_BITS & 1, words & LOW_MASK
    starts = (words & _HIGH_MASK) >> 1 | low & -flags
    return starts, starts + 1 & -flags | low << END_BITS & flags - 1


def _end_codes(greatest: Words, lows: Words) -> Words:
    """Return the greater of two end codes: that of a timestamp at `greatest`, and the low half of `lows`.

    Halves are compared as int32, so the flag makes a timestamp's own low half lose, with no test. No valid
    range ends before a timestamp at its start would. The high half of the result is the least int32.
    """
    ends: NDArray[Any] = greatest >> END_BITS + 1
    ends += LOW_MASK << HIGH_SHIFT | 1
    _join(ends, lows)
    ends += 1 << HIGH_SHIFT
    return ends


def _join(words: Words, others: Words) -> Words:
    """Raise each int32 half of `words`, in place, to that of `others`."""
    halves = words.view(np.int32)
    np.maximum(halves, others.view(np.int32), out=halves)
    return words


def _as_words(words: ArrayLike) -> Words:
    return as_unsigned(words, "toc word", UNSIGNED)


def _as_times(times: ArrayLike) -> Words:
    return as_unsigned(times, "time", NOT_BEFORE_EPOCH, SPAN_CEILING)


def _check_ceiling(times: Words) -> None:
    if (latest := times.max()) >= TOC_MAX_NS:
        raise Rejected(SPAN_CEILING, f"the time {latest} is not below the ceiling, {TOC_MAX_NS}")
