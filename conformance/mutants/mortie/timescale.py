"""Mistakes in the conversions between internal time and UTC or GPS time."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import TOC
from conformance.suite.mortie.toc import time_operations as op
from reference.mortie import toc_layout
from reference.mortie.exact import timescale
from reference.mortie.requirements import timescale as required
from reference.mortie.requirements.toc import GOLDEN_ROWS

_FORWARD, _BACKWARD = "if step <= count]", "if step + offset <= time]"
_in_tai_minus_utc = partial(Edit, toc_layout, "TAI_MINUS_UTC")

MUTANTS = [
    Mutant(
        "first-offset-before-1972",
        required.EPOCH,
        "The first row's offset of -9 s is also applied before 1972.",
        Edit(timescale, "time_from_utc", "0", "STEPS[0][1] * (count > DAY_NS)", where="step <= count"),
    ),
    Mutant(
        "leap-day-in-1900",
        required.EPOCH,
        "1900 is counted as a leap year.",
        Wrap(op.TIME_FROM_UTC, lambda oracle, utc: oracle(utc) + toc_layout.DAY_NS * (utc >= "1900-03")),
    ),
    Mutant(
        "leap-row-missing",
        required.LEAP_OFFSET,
        "The leap second of July 1997 is missing from the table.",
        _in_tai_minus_utc("date(1997, 7, 1): 31", ""),
    ),
    Mutant(
        "leap-row-a-day-late",
        required.LEAP_OFFSET,
        "The leap second of July 2012 takes effect a day late.",
        _in_tai_minus_utc("date(2012, 7, 1): 35", "date(2012, 7, 2): 35"),
    ),
    Mutant(
        "leap-table-ends-in-2015",
        required.LAST_STEP,
        "The table lacks the leap second of January 2017.",
        _in_tai_minus_utc("date(2017, 1, 1): 37", ""),
    ),
    Mutant(
        "leap-second-guessed",
        required.LAST_STEP,
        "The table has a step that was never announced.",
        _in_tai_minus_utc("date(2017, 1, 1): 37", "date(2017, 1, 1): 37, date(2035, 1, 1): 38"),
    ),
    Mutant(
        "leap-applied-after-midnight",
        required.LEAP_OFFSET,
        "A step applies only after its midnight, not at it.",
        Edit(timescale, "time_from_utc", "step <= count", "step < count"),
    ),
    Mutant(
        "offset-from-tai",
        required.LEAP_OFFSET,
        "The offset is TAI - UTC, without the 19 s that align it with GPS.",
        Edit(toc_layout, "TAI_MINUS_GPS", "19", "0"),
    ),
    Mutant(
        "negative-offsets-clamped",
        required.LEAP_OFFSET,
        "The negative offsets of 1972 to 1979 are taken as 0.",
        Edit(timescale, "STEPS", "tai - TAI_MINUS_GPS", "max(tai - TAI_MINUS_GPS, 0)"),
    ),
    Mutant(
        "inverse-by-utc-steps",
        required.UTC_INVERSE,
        "Internal times are looked up among the UTC dates of the steps.",
        Edit(timescale, "time_to_utc", "step + offset <= time", "step <= time"),
    ),
    Mutant(
        "utc-in-microseconds",
        required.UTC_INVERSE,
        "UTC is rendered through a type that holds only microseconds.",
        Wrap(op.TIME_TO_UTC, lambda oracle, time: oracle(time - time % 1000)),
    ),
    Mutant(
        "leap-second-repeats-59",
        required.INSERTED_SECOND,
        "A leap second is rendered as a second 23:59:59.",
        Edit(timescale, "time_to_utc", "step + offset", "OLD - SECOND_NS * (step > STEPS[0][0])"),
    ),
    Mutant(
        "alias-rendered-as-1971",
        required.ALIAS_1971,
        "The nine shared seconds are rendered as 1971.",
        Edit(timescale, "time_to_utc", "step + offset <= time", "max(step + offset, STEPS[0][0]) <= time"),
    ),
    Mutant(
        "alias-clamped",
        required.ALIAS_1971,
        "The last nine seconds of 1971 are held still, to keep the mapping monotone.",
        Wrap(
            op.TIME_FROM_UTC,
            lambda oracle, utc: oracle(
                "1971-12-31T23:59:51.000000000" if "1971-12-31T23:59:51" < utc < "1972" else utc
            ),
        ),
    ),
    Mutant(
        "gps-epoch-on-new-year",
        required.GPS_OFFSET,
        "GPS time is counted from 1980-01-01 and not from the 6th.",
        Edit(toc_layout, "GPS_EPOCH_NS", "47_486", "47_481"),
    ),
    Mutant(
        "gps-with-leap-seconds",
        required.GPS_OFFSET,
        "GPS time is treated as UTC, and leap seconds are added to it.",
        Edit(timescale, "time_from_gps", "return time", "return time_from_utc(utc_label(time))"),
    ),
    Mutant(
        "date-wraps-in-nanoseconds",
        required.NO_WRAP,
        "A date is cast to int64 nanoseconds before it is checked, so far dates wrap into the span.",
        Edit(timescale, "time_from_utc", "count = day_count(utc)", "count = day_count(utc) % 2**64"),
    ),
    Mutant(
        "utc-fraction-wraps",
        required.NO_WRAP,
        "Only the whole seconds are checked for overflow, so adding the fraction can wrap.",
        Edit(
            timescale,
            "time_from_utc",
            "_in_span",
            "lambda t, given: OLD(t % 2**64 if t // SECOND_NS == 2**64 // SECOND_NS else t, given)",
        ),
    ),
    Mutant(
        "gps-difference-stops-at-0",
        required.GPS_OFFSET,
        "A time before 1980 is given the GPS time 0.",
        Wrap(op.TIME_TO_GPS, lambda oracle, time: oracle(max(time, toc_layout.GPS_EPOCH_NS))),
    ),
    Mutant(
        "gps-sum-wraps",
        required.NO_WRAP,
        "The GPS offset is added in 64 bits, and the sum checked afterwards.",
        Edit(timescale, "time_from_gps", "gps + GPS_EPOCH_NS", "OLD % 2**64"),
    ),
    Mutant(
        "utc-through-float",
        GOLDEN_ROWS,
        "UTC is rendered from binary64, which loses nanoseconds.",
        Edit(timescale, "utc_label", "divmod(count, SECOND_NS)", "divmod(int(float(count)), SECOND_NS)"),
    ),
]

LAWFUL = [
    Lawful(
        "gps-time-may-be-negative",
        [TOC],
        "GPS times before 1980 are converted.",
        Edit(timescale, "_check_gps", "gps < 0", "False"),
    ),
    Lawful(
        "conversions-pass-the-ceiling",
        [TOC],
        "Any time that fits 64 bits is converted.",
        Edit(timescale, "_in_span", "0 <= time < TOC_MAX_NS", "0 <= time < 2**64"),
    ),
]
