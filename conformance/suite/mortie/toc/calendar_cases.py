"""Cases for the ends of years and months, and for the digits of a UTC label (§11.1)."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.mortie.toc.time_operations import TIME_FROM_UTC, TIME_TO_UTC
from reference.mortie.exact.timescale import day_count, time_from_utc, utc_label
from reference.mortie.requirements.timescale import EPOCH

_HUNTS = "A wrong length of a month, a year guessed from the mean length, or a fraction read as a float."
_CENTURY_YEARS = (1900, 2000, 2100)
# A year guessed by division is furthest out where the leap days have run ahead, or have just skipped one.
_YEARS = sorted(
    {1851, 1853, 1896, 1897, 1904, 1905, 1968, 1969, 2024, 2025, 2096, 2097, 2104, 2105, 2141, 2142}
    | {year + step for year in _CENTURY_YEARS for step in (0, 1)}
)
_FRACTIONS = ("000000010", "000001000", "001000000", "080000009", "100000000", "290000000", "999999500")


def _labels() -> Iterator[tuple[str, str]]:
    months = {f"{year}-01" for year in _YEARS} | {f"{year}-03" for year in _CENTURY_YEARS}
    months |= {f"{year}-{month:02}" for year in (1967, 2024) for month in range(1, 13)}
    for month in sorted(months):
        first = f"{month}-01T00:00:00.000000000"
        yield f"before-{month}", utc_label(day_count(first) - 1)
        yield f"from-{month}", first
    for fraction in _FRACTIONS:
        for year in (1909, 2009):
            yield f"{year}-fraction-{fraction}", f"{year}-08-09T08:09:08.{fraction}"


@family(EPOCH, TIME_FROM_UTC, hunts=_HUNTS)
def from_the_calendar() -> Iterator[Draft]:
    return (accepts(name, utc=utc) for name, utc in _labels())


@family(EPOCH, TIME_TO_UTC, hunts=_HUNTS)
def to_the_calendar() -> Iterator[Draft]:
    return (accepts(name, time=time_from_utc(utc)) for name, utc in _labels())
