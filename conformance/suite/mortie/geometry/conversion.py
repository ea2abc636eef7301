"""The two latitude conversions: their operations, judge and cases."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from random import Random

from conformance import wire
from conformance.suite.engine.expectation import Expectation, Survival
from conformance.suite.engine.family import Draft, Family, accepts, expects
from conformance.suite.engine.operation import Arguments, Miss, Operation, Trial
from conformance.suite.engine.profiles import GEOMETRY
from conformance.suite.mortie.geometry import wording
from conformance.suite.mortie.geometry.conventions import HAS_AUTHALIC
from conformance.suite.mortie.geometry.positions import stepped
from reference.mortie.ellipsoid import BOUND
from reference.mortie.exact import latitude
from reference.mortie.requirements.geometry import (
    ELLIPSOID,
    FIXED_POINTS,
    FORWARD_BOUND,
    INVERSE_BOUND,
    NO_CLAMP_OUTSIDE,
    NON_FINITE,
    POLE_CLAMP,
)
from reference.requirement import Requirement

FARTHEST = 360
"""Beyond this many degrees only survival is asked for, as binary64 gets too coarse for the bound."""

_GRS80_FLATTENING = 1 / Fraction("298.257222101")
_GRS80 = latitude.Ellipsoid(_GRS80_FLATTENING * (2 - _GRS80_FLATTENING))


def _judge(bound: Requirement, on_grs80: Callable[[float], float], trial: Trial) -> Miss | None:
    lat, expected, actual = trial.arguments["lat"], trial.permitted[0], trial.actual
    if not math.isfinite(lat):
        return None if repr(actual) == repr(lat) else Miss("the value changed", requirement=NON_FINITE)
    miss = math.radians(abs(actual - expected))
    if not math.isfinite(miss):
        return Miss("the result is not finite", requirement=bound if abs(lat) <= 90 else NO_CLAMP_OUTSIDE)

    message = f"the latitude is off by {wording.angle(miss)}"
    if abs(lat) <= 90 < abs(actual):
        requirement, message = POLE_CLAMP, f"{message}, which is beyond the pole"
    elif lat in (0, 90, -90) and actual != lat:
        requirement = FIXED_POINTS
    elif miss <= BOUND:
        return None
    elif abs(actual) <= 90 < abs(lat):
        requirement, message = NO_CLAMP_OUTSIDE, f"{message}, which makes it a valid latitude"
    elif math.radians(abs(actual - on_grs80(lat))) < miss / 100:
        requirement, message = ELLIPSOID, f"{message}, as if the ellipsoid were GRS80"
    else:
        requirement = bound
    picture = {"lat": lat, "lon": 0.0, "miss_rad": miss} if abs(lat) <= 90 else {}
    return Miss(message, requirement=requirement, size=miss, picture=picture)


def _classify(arguments: Arguments) -> tuple[Requirement, Expectation] | None:
    return (
        (NO_CLAMP_OUTSIDE, Survival(required=True)) if FARTHEST < abs(arguments["lat"]) < math.inf else None
    )


def _generate(rng: Random) -> Arguments:
    landmark = rng.choice((0, 90, -90, 45, -45))
    offset = math.ldexp(rng.uniform(-90, 90), -rng.choice((0, rng.randrange(56))))
    return {
        "lat": rng.choice((math.nan, math.inf, -math.inf)) if rng.randrange(50) == 49 else landmark + offset
    }


def _operation(
    name: str, summary: str, bound: Requirement, convert: Callable[[float, latitude.Ellipsoid], float]
) -> Operation:
    return Operation(
        name,
        f"{summary} Both are in degrees.",
        profile=GEOMETRY,
        requirement=bound,
        parameters={"lat": wire.F64},
        result=wire.F64,
        oracle=lambda lat: convert(lat, latitude.WGS84),
        judge=partial(_judge, bound, lambda lat: convert(lat, _GRS80)),
        comparison="The result must be within 1e-13 rad of the expected value, and not beyond a pole unless "
        "the input is. For 0, 90, -90, NaN and the infinities it must be the expected value; a zero may have "
        "either sign.",
        generate=_generate,
        needs=lambda arguments: [HAS_AUTHALIC],
        classify=_classify,
    )


TO_AUTHALIC = _operation(
    "geodetic_to_authalic",
    "Return the authalic latitude for a geodetic latitude on WGS84.",
    FORWARD_BOUND,
    latitude.geodetic_to_authalic,
)
TO_GEODETIC = _operation(
    "authalic_to_geodetic",
    "Return the geodetic latitude on WGS84 for an authalic latitude.",
    INVERSE_BOUND,
    latitude.authalic_to_geodetic,
)


def _both_signs(sizes: Iterable[float]) -> list[float]:
    return [sign * size for size in sizes for sign in (1.0, -1.0)]


def _drafts(lats: Iterable[float]) -> Iterator[Draft]:
    return (accepts(f"at{lat:+}", lat=lat) for lat in lats)


def _families(operation: Operation) -> Iterator[Family]:
    rng, bound = Random(operation.name), operation.requirement
    powers = [float(f"1e-{exponent}") for exponent in range(14)]
    table: list[tuple[Requirement, str, str, Iterable[float]]] = [
        (
            bound,
            "whole-degrees",
            "A series cut short, a wrong coefficient, or degrees inside the sines.",
            range(1, 90),
        ),
        (
            bound,
            "scattered",
            "Single precision, or a table that is right only at round latitudes.",
            [rng.uniform(0, 90) for _ in range(40)],
        ),
        (
            bound,
            "near-poles",
            "The closed form asin(q / qp) in binary64, which loses half of its digits near a pole.",
            [90 - factor * power for power in powers[1:] for factor in (1, 3)],
        ),
        (
            bound,
            "near-equator",
            "A division by the latitude or its sine, and denormals.",
            [*powers[1:], 1e-160, 2.2250738585072014e-308, 5e-324],
        ),
        (
            ELLIPSOID,
            "widest-gap",
            "Another ellipsoid, such as GRS80. The difference is greatest at these latitudes.",
            [44.5, 44.9, 45.05, 45.5],
        ),
        (FIXED_POINTS, "equator-and-poles", "Rounding on the way to radians and back.", [0, 90]),
        (
            POLE_CLAMP,
            "last-doubles",
            "A result that rounds to just beyond a pole.",
            [stepped(90.0, -ulps) for ulps in range(1, 9)],
        ),
        (
            NO_CLAMP_OUTSIDE,
            "beyond-poles",
            "An unconditional clamp, a refusal, or a closed form that folds the latitude back.",
            [stepped(90.0, 1), 90.000001, 90.5, 91, 100, 135, 179.5, 180, 225, 270, 359],
        ),
        (NON_FINITE, "infinities", "The raw series, which turns an infinity into NaN.", [math.inf]),
    ]
    for requirement, name, hunts, sizes in table:
        drafts = partial(_drafts, _both_signs(sizes))
        yield Family(requirement, operation, f"{name}-{_direction(operation)}", hunts, drafts)
    yield Family(
        NON_FINITE,
        operation,
        f"nan-{_direction(operation)}",
        "A clamp made of min and max, which turns NaN into a pole.",
        lambda: [accepts("nan", lat=math.nan)],
    )
    yield Family(
        NO_CLAMP_OUTSIDE,
        operation,
        f"huge-{_direction(operation)}",
        "A loop that reduces the angle one turn at a time.",
        lambda: [
            expects(f"at{lat:+}", Survival(required=True), lat=lat) for lat in _both_signs([1e6, 1e300])
        ],
    )


def _direction(operation: Operation) -> str:
    return "forward" if operation is TO_AUTHALIC else "inverse"


FAMILIES = [*_families(TO_AUTHALIC), *_families(TO_GEODETIC)]
