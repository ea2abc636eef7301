"""Cases for the timescale, the leap table and GPS time (§11.1)."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, accepts, family, rejects, survives
from conformance.suite.mortie.toc.samples import LAST
from conformance.suite.mortie.toc.time_operations import (
    TIME_FROM_GPS,
    TIME_FROM_UTC,
    TIME_TO_GPS,
    TIME_TO_UTC,
)
from reference.mortie.exact.timescale import STEPS, time_from_utc, time_to_utc, utc_label
from reference.mortie.requirements import timescale as required
from reference.mortie.toc_layout import DAY_NS, GPS_EPOCH_NS, SECOND_NS, TAI_MINUS_UTC, TOC_MAX_NS

_ROWS = {day.isoformat(): row for day, row in zip(TAI_MINUS_UTC, STEPS, strict=True)}
_FIRST_STEP, _FIRST_OFFSET = STEPS[0]

_EARLY = {
    "epoch": "1850-01-01T00:00:00.000000000",
    "first-nanosecond": "1850-01-01T00:00:00.000000001",
    "leap-day-1852": "1852-02-29T23:59:59.999999999",
    "end-of-february-1900": "1900-02-28T23:59:59.999999999",
    "march-1900": "1900-03-01T00:00:00.000000000",
    "rubber-seconds-1965": "1965-06-15T12:34:56.123456789",
    "before-unix-epoch": "1969-12-31T23:59:59.999999999",
    "unix-epoch": "1970-01-01T00:00:00.000000000",
    "before-the-alias": "1971-12-31T23:59:50.999999999",
}
_LATE = {
    "2018": "2018-01-01T00:00:00.000000000",
    "leap-day-2024": "2024-02-29T12:34:56.123456789",
    "2026": "2026-07-01T00:00:00.000000000",
    "past-int32-seconds": "2038-01-19T03:14:08.000000000",
    "march-2100": "2100-03-01T00:00:00.000000000",
    "last": time_to_utc(LAST),
}
_GPS = {"epoch": 0, "first-nanosecond": 1, "2018": 1198800018123456789, "last": LAST - GPS_EPOCH_NS}


def _midnight(day: str) -> str:
    return f"{day}T00:00:00.000000000"


def _around_each_step() -> Iterator[tuple[str, str]]:
    """The first row is no leap second, and what precedes it is the alias."""
    for day, (step, _) in _ROWS.items():
        if step != _FIRST_STEP:
            yield f"{day}-just-before", utc_label(step - 1)
        yield f"{day}-midnight", utc_label(step)
        yield f"{day}-weeks-later", utc_label(step + 59 * DAY_NS + 45_296_123_456_789)
    yield "gps-epoch", _midnight("1980-01-06")
    yield "leap-day-2000", _midnight("2000-02-29")


@family(required.EPOCH, TIME_FROM_UTC, hunts="Another epoch, a leap day in 1900, or an offset before 1972.")
def from_early_utc() -> Iterator[Draft]:
    return (accepts(name, utc=utc) for name, utc in _EARLY.items())


@family(required.EPOCH, TIME_TO_UTC, hunts="Division that rounds times before 1970 towards zero.")
def to_early_utc() -> Iterator[Draft]:
    return (accepts(name, time=time_from_utc(utc)) for name, utc in _EARLY.items())


@family(
    required.LEAP_OFFSET, TIME_FROM_UTC, hunts="A row that is missing, misdated or applied a moment late."
)
def every_row() -> Iterator[Draft]:
    return (accepts(name, utc=utc) for name, utc in _around_each_step())


@family(
    required.UTC_INVERSE, TIME_TO_UTC, hunts="The steps looked up by their UTC dates on the internal scale."
)
def every_row_back() -> Iterator[Draft]:
    return (accepts(name, time=time_from_utc(utc)) for name, utc in _around_each_step())


@family(
    required.INSERTED_SECOND, TIME_TO_UTC, hunts="A leap second shown as 23:59:59 or 23:59:60, or held still."
)
def inside_each_leap() -> Iterator[Draft]:
    for day, (step, offset) in list(_ROWS.items())[1:]:
        yield accepts(f"{day}-first", time=step + offset - SECOND_NS)
        yield accepts(f"{day}-last", time=step + offset - 1)


@family(
    required.ALIAS_1971, TIME_FROM_UTC, hunts="The last nine seconds of 1971 refused, clamped or shifted."
)
def end_of_1971() -> Iterator[Draft]:
    for seconds in range(1, 10):
        yield accepts(f"{seconds}-to-go", utc=utc_label(_FIRST_STEP - seconds * SECOND_NS))
    yield accepts("last-nanosecond", utc=utc_label(_FIRST_STEP - 1))


@family(required.ALIAS_1971, TIME_TO_UTC, hunts="The shared seconds rendered as 1971.")
def shared_seconds() -> Iterator[Draft]:
    for seconds in range(10):
        yield accepts(f"second{seconds}", time=_FIRST_STEP + _FIRST_OFFSET + seconds * SECOND_NS)


@family(
    required.LAST_STEP, TIME_FROM_UTC, hunts="A step that was never announced, or a calendar that ends early."
)
def from_late_utc() -> Iterator[Draft]:
    return (accepts(name, utc=utc) for name, utc in _LATE.items())


@family(
    required.LAST_STEP, TIME_TO_UTC, hunts="A step that was never announced, or a calendar that ends early."
)
def to_late_utc() -> Iterator[Draft]:
    return (accepts(name, time=time_from_utc(utc)) for name, utc in _LATE.items())


@family(required.GPS_OFFSET, TIME_FROM_GPS, hunts="Leap seconds applied to GPS time, or an epoch days out.")
def from_gps() -> Iterator[Draft]:
    return (accepts(name, gps=gps) for name, gps in _GPS.items())


@family(required.GPS_OFFSET, TIME_TO_GPS, hunts="Leap seconds applied to GPS time, or an epoch days out.")
def to_gps() -> Iterator[Draft]:
    return (accepts(name, time=GPS_EPOCH_NS + gps) for name, gps in _GPS.items())


@family(
    required.NO_WRAP, TIME_FROM_UTC, hunts="A date that overflows 64-bit nanoseconds before it is checked."
)
def far_dates() -> Iterator[Draft]:
    yield accepts("epoch", utc=_EARLY["epoch"])
    yield rejects("just-before-epoch", utc=utc_label(-1))
    for year in (1, 1000, 1400, 1500, 1677, 1800, 2435, 2500, 2600, 3000, 9999):
        yield rejects(f"year{year}", utc=_midnight(f"{year:04}-01-01"))


@family(required.NO_WRAP, TIME_FROM_GPS, hunts="A sum that wraps around 64 bits.")
def far_gps_times() -> Iterator[Draft]:
    yield accepts("last", gps=_GPS["last"])
    yield rejects("wraps-to-epoch", gps=2**64 - GPS_EPOCH_NS)
    yield rejects("largest-u64", gps=2**64 - 1)
    yield rejects("before-1850", gps=-GPS_EPOCH_NS - 1)


@family(required.CONVERSION_RANGE, TIME_FROM_UTC, hunts="A crash on a label that the text does not cover.")
def open_labels() -> Iterator[Draft]:
    yield survives("leap-second", utc="2016-12-31T23:59:60.000000000")
    yield survives("ceiling", utc="2142-04-11T23:46:54.559808512")
    yield survives("past-int64-nanoseconds", utc=_midnight("2263-01-01"))
    yield survives("not-a-time", utc="NaT")


@family(required.CONVERSION_RANGE, TIME_TO_UTC, hunts="A crash on a time past the ceiling.")
def past_the_ceiling() -> Iterator[Draft]:
    times = {"ceiling": TOC_MAX_NS, "bit-63": 2**63, "largest-u64": 2**64 - 1}
    return (survives(name, time=time) for name, time in times.items())


@family(required.CONVERSION_RANGE, TIME_FROM_GPS, hunts="A crash on a GPS time that the text does not cover.")
def open_gps_times() -> Iterator[Draft]:
    yield survives("negative", gps=-1)
    yield survives("ceiling", gps=TOC_MAX_NS - GPS_EPOCH_NS)


@family(required.CONVERSION_RANGE, TIME_TO_GPS, hunts="A crash on a time before GPS began.")
def before_gps() -> Iterator[Draft]:
    yield survives("one-nanosecond", time=GPS_EPOCH_NS - 1)
    yield survives("epoch", time=0)
