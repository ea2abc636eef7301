"""Internal time, and its conversion to and from UTC and GPS time (§11.1)."""

from reference.requirement import Basis, Level, Requirement

EPOCH = Requirement(
    "mortie/11.1/epoch",
    "Internal time counts nanoseconds from 1850-01-01T00:00:00. "
    "Before 1972 it equals UTC counted in Gregorian days of 86,400 seconds.",
    why="Another epoch, calendar or early offset shifts every stored time.",
    fix_code="Count integer nanoseconds from 1850-01-01 in Gregorian days, with no leap offset before 1972.",
)
GPS_OFFSET = Requirement(
    "mortie/11.1/gps-offset",
    "Internal time is GPS time plus exactly 47,486 days, with no leap seconds.",
    why="Instrument times would be stored seconds away from their true instants.",
    fix_code="Add or subtract exactly 47,486 days of 86,400 seconds, and apply no leap seconds to GPS time.",
)
LEAP_OFFSET = Requirement(
    "mortie/11.1/leap-offset",
    "From 1972 on, internal time is ahead of day-counted UTC by TAI - UTC - 19 seconds, "
    "as the IERS announced it for that instant.",
    why="A missing or misplaced step moves observations by whole seconds.",
    fix_code="Check the table of leap seconds against the IERS list, and add TAI - UTC - 19 seconds from "
    "the instant of each step.",
)
UTC_INVERSE = Requirement(
    "mortie/11.1/utc-inverse",
    "From 1972 on, UTC converted to internal time and back is unchanged to the nanosecond.",
    why="The steps lie at other places on the internal scale, so the inverse needs a table of its own.",
    fix_code="When you convert back to UTC, look up the offset by internal time, with each step moved by "
    "its own offset.",
)
ALIAS_1971 = Requirement(
    "mortie/11.1/alias-1971",
    "The offset drops from 0 to -9 seconds at 1972-01-01, so the last nine seconds of 1971 share "
    "their internal times with the first nine of 1972, and come back as 1972.",
    why="Smoothing the step away disagrees with every other implementation about these instants.",
    fix_code="Convert internal times from nine seconds before 1972-01-01 on with the offset of 1972, which "
    "is -9 seconds.",
)
INSERTED_SECOND = Requirement(
    "mortie/11.1/inserted-second",
    "An internal time inside a leap second is rendered in the UTC second that follows it.",
    why="Rendering it as 23:59:59 files the observation under the previous day, month and perhaps year.",
    fix_code="Keep the earlier offset throughout a leap second, so that it is shown as the first second of "
    "the next day.",
)
LAST_STEP = Requirement(
    "mortie/11.1/last-step",
    "The offset stays at 18 seconds from 2017-01-01 to the end of the span, until the IERS announces a step.",
    why="A guessed future step changes what present-day dates encode to.",
    fix_code="Use the offset of 18 seconds for every time from 2017-01-01 on, with no expiry or "
    "extrapolation.",
)
NO_WRAP = Requirement(
    "mortie/11.1/conversion-never-wraps",
    "A UTC or GPS time is refused if its internal time would be negative or need more than 64 bits.",
    why="A wrapped date looks like a sound one from another century, and the encoders then accept it.",
    fix_code="Convert with checked or wider integers, and refuse a result below 0 or above 2^64 - 1.",
    basis=Basis.READING,
    must_refuse=True,
)
CONVERSION_RANGE = Requirement(
    "mortie/11.1/conversion-range",
    "The text does not say what the conversions do at or above the ceiling, with a GPS time before 1980, "
    "or with a UTC label such as 23:59:60.",
    why="Programs may differ here, so portable code checks such times itself.",
    fix_code="Refuse a time that the text does not cover, or convert it as any other. Do not wrap or crash.",
    level=Level.MAY,
    basis=Basis.READING,
)
ADDITIVE_TABLE = Requirement(
    "mortie/11.1/additive-table",
    "A new leap second adds a row to the table. Earlier conversions and stored words stay as they are.",
    why="Data already written would otherwise change its meaning.",
    unobservable="No step has been announced since 2017. The cases pin every existing row.",
)
