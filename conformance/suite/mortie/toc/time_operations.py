"""The conversions between internal time and UTC or GPS time (§11.1)."""

from random import Random

from conformance import wire
from conformance.suite.engine.operation import Arguments, Domain, Operation
from conformance.suite.engine.profiles import TOC
from conformance.suite.mortie.toc import draws
from conformance.suite.mortie.words.draws import rarely
from reference.mortie.exact import timescale
from reference.mortie.requirements.timescale import CONVERSION_RANGE, GPS_OFFSET, LEAP_OFFSET, UTC_INVERSE
from reference.mortie.toc_layout import GPS_EPOCH_NS, TOC_MAX_NS
from reference.requirement import Rejected

_FORM = "UTC is written as 2018-01-01T00:00:00.000000000, always with nine decimals."


def _is_utc(utc: str) -> bool:
    try:
        # A leap second is an instant too.
        timescale.day_count(utc.replace("T23:59:60", "T23:59:59"))
    except Rejected:
        return False
    return True


def _generate_gps(rng: Random) -> Arguments:
    time = draws.any_integer(rng)
    return {"gps": time - GPS_EPOCH_NS if time >= GPS_EPOCH_NS or rarely(rng) else time}


def _generate_time(rng: Random) -> Arguments:
    return {"time": TOC_MAX_NS + draws.any_time(rng) if rarely(rng) else draws.any_count(rng)}


TIME_FROM_UTC = Operation(
    "time_from_utc",
    f"Return the internal nanoseconds of a UTC instant. Refuse one whose result is no u64. {_FORM}",
    profile=TOC,
    requirement=LEAP_OFFSET,
    parameters={"utc": wire.TEXT},
    result=wire.U64,
    oracle=timescale.time_from_utc,
    domain=Domain(_is_utc, CONVERSION_RANGE),
    generate=lambda rng: {"utc": draws.any_utc(rng)},
)
TIME_TO_UTC = Operation(
    "time_to_utc",
    f"Return the UTC instant of a time in internal nanoseconds. {_FORM}",
    profile=TOC,
    requirement=UTC_INVERSE,
    parameters={"time": wire.U64},
    result=wire.TEXT,
    oracle=timescale.time_to_utc,
    generate=_generate_time,
)
TIME_FROM_GPS = Operation(
    "time_from_gps",
    "Return the internal time of GPS nanoseconds from 1980-01-06. Refuse them if the result is no u64.",
    profile=TOC,
    requirement=GPS_OFFSET,
    parameters={"gps": wire.BIGINT},
    result=wire.U64,
    oracle=timescale.time_from_gps,
    generate=_generate_gps,
)
TIME_TO_GPS = Operation(
    "time_to_gps",
    "Return the GPS time, in nanoseconds from 1980-01-06, of an internal time.",
    profile=TOC,
    requirement=GPS_OFFSET,
    parameters={"time": wire.U64},
    result=wire.I64,
    oracle=timescale.time_to_gps,
    generate=_generate_time,
)
