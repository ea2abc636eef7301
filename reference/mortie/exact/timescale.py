"""Internal time to and from UTC and GPS time (§11.1).

UTC is text of the form `2018-01-01T00:00:00.000000000`, since `datetime` stops at microseconds.
"""

import re
from datetime import datetime, timedelta

from reference.mortie.layout import WORD_BITS
from reference.mortie.requirements.timescale import CONVERSION_RANGE, NO_WRAP
from reference.mortie.toc_layout import (
    DAY_NS,
    EPOCH,
    GPS_EPOCH_NS,
    SECOND_NS,
    TAI_MINUS_GPS,
    TAI_MINUS_UTC,
    TOC_MAX_NS,
)
from reference.requirement import Rejected

_UTC = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.(\d{9})", re.ASCII)
_MIDNIGHT = datetime(EPOCH.year, EPOCH.month, EPOCH.day)

STEPS = [
    ((day - EPOCH).days * DAY_NS, (tai - TAI_MINUS_GPS) * SECOND_NS) for day, tai in TAI_MINUS_UTC.items()
]
"""Each row of the leap table: the day count at which it takes effect, and its offset."""


def time_from_utc(utc: str) -> int:
    count = day_count(utc)
    offsets = [offset for step, offset in STEPS if step <= count]
    return _in_span(count + (offsets[-1] if offsets else 0), utc)


def time_to_utc(time: int) -> str:
    _in_span(time, f"the time {time}")
    offsets = [offset for step, offset in STEPS if step + offset <= time]
    return utc_label(time - (offsets[-1] if offsets else 0))


def time_from_gps(gps: int) -> int:
    time = _in_span(gps + GPS_EPOCH_NS, f"the GPS time {gps}")
    _check_gps(gps)
    return time


def time_to_gps(time: int) -> int:
    gps = _in_span(time, f"the time {time}") - GPS_EPOCH_NS
    _check_gps(gps)
    return gps


def day_count(utc: str) -> int:
    """Return the nanoseconds from the epoch to a UTC label, in days of 86,400 seconds."""
    match = _UTC.fullmatch(utc)
    if not match:
        raise Rejected(CONVERSION_RANGE, f"{utc!a:.80} is not of the form 2018-01-01T00:00:00.000000000")
    try:
        elapsed = datetime.fromisoformat(match[1]) - _MIDNIGHT
    except ValueError as error:
        raise Rejected(CONVERSION_RANGE, f"{utc} is not a date and time: {error}") from None
    return elapsed // timedelta(seconds=1) * SECOND_NS + int(match[2])


def utc_label(count: int) -> str:
    """The inverse of `day_count`."""
    seconds, nanoseconds = divmod(count, SECOND_NS)
    return f"{(_MIDNIGHT + timedelta(seconds=seconds)).isoformat()}.{nanoseconds:09}"


def _in_span(time: int, given: str) -> int:
    if not 0 <= time < TOC_MAX_NS:
        broken = CONVERSION_RANGE if 0 <= time < 1 << WORD_BITS else NO_WRAP
        raise Rejected(broken, f"{given} is outside the span of toc words, 1850 to April 2142")
    return time


def _check_gps(gps: int) -> None:
    if gps < 0:
        raise Rejected(CONVERSION_RANGE, f"GPS time starts on 1980-01-06, and this is {-gps} ns earlier")
