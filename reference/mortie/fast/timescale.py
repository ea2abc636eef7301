"""Internal time to and from UTC and GPS time (§11.1). Times outside the span of toc words are refused."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.fast._inputs import Words, as_integers
from reference.mortie.layout import WORD_BITS
from reference.mortie.requirements.timescale import CONVERSION_RANGE, NO_WRAP
from reference.mortie.toc_layout import (
    EPOCH,
    GPS_EPOCH_NS,
    SECOND_NS,
    TAI_MINUS_GPS,
    TAI_MINUS_UTC,
    TOC_MAX_NS,
)
from reference.requirement import Rejected

_NS = np.dtype("datetime64[ns]")
_EPOCH = int(np.array(EPOCH, _NS).view(np.int64))
_STEPS = np.array(list(TAI_MINUS_UTC), _NS).view(np.int64)
_SHIFTS = np.array([0, *(tai - TAI_MINUS_GPS for tai in TAI_MINUS_UTC.values())]) * SECOND_NS - _EPOCH
"""What to add to nanoseconds from 1970: before the first step, and from each step on."""
_INTERNAL_STEPS = _STEPS + _SHIFTS[1:]
_AROUND_THE_SPAN = np.array(["1849", "2143"], "datetime64[D]")
_PAST_64_BITS = np.datetime64(((1 << WORD_BITS) - int(_SHIFTS[-1])) // SECOND_NS, "s")
_OUTSIDE = "is outside the span of toc words, 1850 to April 2142"


def time_from_utc(utc: ArrayLike) -> Words:
    """Return the internal times of `datetime64` values, in any unit down to nanoseconds."""
    given = np.asarray(utc)
    if not given.size:
        return np.empty(given.shape, np.uint64)
    if given.dtype.kind != "M" or not np.can_cast(given.dtype, _NS):
        raise TypeError(f"UTC must be datetime64 in nanoseconds or a coarser unit, not {given.dtype}")
    earliest, latest = given.min(), given.max()
    if np.isnat(earliest):
        raise Rejected(CONVERSION_RANGE, "NaT is not an instant")
    # A cast to nanoseconds wraps in silence, so far dates are found in their own unit.
    before, after = _AROUND_THE_SPAN.astype(given.dtype)
    if earliest <= before or (earliest <= after and earliest.astype(_NS).view(np.int64) < _EPOCH):
        raise Rejected(NO_WRAP, f"{earliest} {_OUTSIDE}")
    if latest > after or int(latest.astype(_NS).view(np.int64)) + int(_SHIFTS[-1]) >= TOC_MAX_NS:
        wraps = latest.astype(_PAST_64_BITS.dtype) > _PAST_64_BITS
        raise Rejected(NO_WRAP if wraps else CONVERSION_RANGE, f"{latest} {_OUTSIDE}")
    counts = given.astype(_NS, copy=False).view(np.int64)
    return np.asarray(counts + _SHIFTS[np.searchsorted(_STEPS, counts, "right")]).view(np.uint64)


def time_to_utc(time: ArrayLike) -> NDArray[np.datetime64]:
    """Return `datetime64[ns]` values. A time inside a leap second falls in the second that follows."""
    times = _within_span(time, "time", 0, 0)
    return np.asarray(times - _SHIFTS[np.searchsorted(_INTERNAL_STEPS, times, "right")]).view(_NS)


def time_from_gps(gps: ArrayLike) -> Words:
    """Return the internal times of GPS times, which count nanoseconds from 1980-01-06."""
    return np.asarray(_within_span(gps, "GPS time", GPS_EPOCH_NS, GPS_EPOCH_NS) + GPS_EPOCH_NS).view(
        np.uint64
    )


def time_to_gps(time: ArrayLike) -> Words:
    """Return the GPS times of internal times from 1980-01-06 on."""
    return np.asarray(_within_span(time, "time", 0, GPS_EPOCH_NS) - GPS_EPOCH_NS).view(np.uint64)


def _within_span(values: ArrayLike, what: str, origin: int, least: int) -> NDArray[np.int64]:
    """Return counts from the internal time `origin`, after refusing any before `least` or past the span."""
    counts = as_integers(values, what)
    for count in (int(counts.min()), int(counts.max())) if counts.size else ():
        time = origin + count
        if not 0 <= time < TOC_MAX_NS:
            raise Rejected(
                NO_WRAP if time >> WORD_BITS else CONVERSION_RANGE, f"the {what} {count} {_OUTSIDE}"
            )
        if time < least:
            raise Rejected(CONVERSION_RANGE, f"the {what} {count} is before GPS time starts, on 1980-01-06")
    return counts.astype(np.int64, copy=False)
