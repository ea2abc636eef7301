"""The operations that turn a word into positions, and their judges."""

import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations
from random import Random

from conformance import wire
from conformance.suite.engine.expectation import Expectation, Survival
from conformance.suite.engine.operation import Arguments, Miss, Operation, Trial
from conformance.suite.engine.profiles import GEOMETRY
from conformance.suite.mortie.geometry import conventions, positions, wording
from conformance.suite.mortie.geometry.conventions import GROSS, WIDEST_SLIP, in_force
from reference.mortie.ellipsoid import BOUND, SPHERICAL
from reference.mortie.exact import geometry, words
from reference.mortie.exact.distance import angle_between, is_within
from reference.mortie.exact.geometry import Position, is_position, place_of
from reference.mortie.exact.healpix import Cell, Place
from reference.mortie.exact.latitude import authalic_to_geodetic, geodetic_to_authalic
from reference.mortie.requirements.geometry import (
    CENTRE_ACCURACY,
    CENTRE_IN_CELL,
    CORNER_ACCURACY,
    CORNERS_OF_CELL,
    EGRESS,
    NOT_A_CELL,
)
from reference.requirement import Requirement

_SURELY_CLOSE = 0.9 * float(BOUND)
"""A `_rough_angle` below this is within the bound, whatever the rounding and the flattening add."""


def _rough_angle(first: Position, second: Position) -> float:
    """The haversine formula in binary64, which spares the oracle the answers that are plainly right."""
    north = math.radians(first.lat - second.lat)
    east = math.radians(math.remainder(first.lon, 360) - math.remainder(second.lon, 360))
    narrowing = math.cos(math.radians(first.lat)) * math.cos(math.radians(second.lat))
    return 2 * math.asin(min(math.sqrt(math.sin(north / 2) ** 2 + narrowing * math.sin(east / 2) ** 2), 1))


@lru_cache(maxsize=4096)
def _miss_of(actual: Position, exact: Place, convention: str | None) -> float:
    return float(angle_between(place_of(*actual, in_force(convention)), exact))


def _slip(
    actual: Position, exact: Place, convention: str | None, miss: float
) -> tuple[Requirement, str] | None:
    """Return the misplaced conversion that explains a miss, if one does."""
    if not GROSS < miss < WIDEST_SLIP:
        return None
    on_sphere = geometry.position_of(exact, SPHERICAL)
    slips = conventions.slips(on_sphere, convention, EGRESS, authalic_to_geodetic, geodetic_to_authalic)
    for requirement, slip, slipped in slips:
        if _rough_angle(actual, slipped) < miss / 1000:
            return requirement, f", as if {slip}"
    return None


def _picture(expected: Position, miss: float) -> Mapping[str, float]:
    return {**expected._asdict(), "miss_rad": miss}


def _judge_centre(trial: Trial) -> Miss | None:
    expected, actual = Position(**trial.permitted[0]), Position(**trial.actual)
    if not is_position(*actual):
        return Miss("the centre is no place on Earth", requirement=CENTRE_IN_CELL)
    if _rough_angle(actual, expected) < _SURELY_CLOSE:
        return None
    cell, convention = Cell.of(trial.arguments["word"]), trial.arguments["convention"]
    miss = _miss_of(actual, cell.centre(), convention)
    if miss <= BOUND:
        return None
    if slip := _slip(actual, cell.centre(), convention, miss):
        requirement, reason = slip
    elif is_within(cell, place_of(*actual, in_force(convention)), BOUND):
        requirement, reason = CENTRE_ACCURACY, ""
    else:
        requirement, reason = CENTRE_IN_CELL, ", which is outside the cell"
    message = f"the centre is off by {wording.angle(miss)}{reason}"
    return Miss(message, requirement=requirement, size=miss, picture=_picture(expected, miss))


def _judge_corners(trial: Trial) -> Miss | None:
    expected = [Position(**corner) for corner in trial.permitted[0]]
    actual = [Position(**corner) for corner in trial.actual]
    if len(actual) != len(expected):
        return Miss(f"there are {len(actual)} corners, not 4", requirement=CORNERS_OF_CELL)
    if not all(is_position(*corner) for corner in actual):
        return Miss("a corner is no place on Earth", requirement=CORNERS_OF_CELL)

    # The text fixes no order, so take the pairing that suits the target best.
    rough = [[_rough_angle(given, corner) for given in actual] for corner in expected]
    pairing = min(
        permutations(range(4)),
        key=lambda pairing: sum(row[index] ** 2 for row, index in zip(rough, pairing, strict=True)),
    )
    doubtful = [index for index in range(4) if rough[index][pairing[index]] >= _SURELY_CLOSE]
    if not doubtful:
        return None
    cell, convention = Cell.of(trial.arguments["word"]), trial.arguments["convention"]
    exact = cell.corners()
    miss, worst = max((_miss_of(actual[pairing[i]], exact[i], convention), i) for i in doubtful)
    if miss <= BOUND:
        return None
    given = actual[pairing[worst]]
    # The side of a square with the area of a cell of order 0 is 1.02 rad.
    unexplained = CORNERS_OF_CELL if miss > max(GROSS, 2.0**-cell.order) else CORNER_ACCURACY
    requirement, reason = _slip(given, exact[worst], convention, miss) or (unexplained, "")
    return Miss(
        f"the {('south', 'east', 'north', 'west')[worst]} corner is off by {wording.angle(miss)}{reason}",
        requirement=requirement,
        expected=expected[worst]._asdict(),
        actual=given._asdict(),
        size=miss,
        picture=_picture(expected[worst], miss),
    )


def _classify(arguments: Arguments) -> tuple[Requirement, Expectation] | None:
    word = arguments["word"]
    return None if words.is_canonical(word) and not words.is_point(word) else (NOT_A_CELL, Survival())


def _generate(rng: Random) -> Arguments:
    return {"word": positions.awkward_cell(rng).word(), "convention": conventions.any_convention(rng)}


_PARAMETERS = {"word": wire.U64, "convention": conventions.CONVENTION}
_POSITION = wire.record(lat=wire.F64, lon=wire.F64)
_SPELLING = "Any spelling of a longitude will do, and any longitude at a pole."

CELL_CENTRE = Operation(
    "cell_centre",
    "Return the centre of an area word's cell as a WGS84 position in degrees: the middle of its square in "
    f"HEALPix face coordinates. {_SPELLING} {conventions.CONVENTION_SUMMARY}",
    profile=GEOMETRY,
    requirement=CENTRE_IN_CELL,
    parameters=_PARAMETERS,
    result=_POSITION,
    oracle=lambda word, convention: geometry.cell_centre(word, in_force(convention)),
    judge=_judge_centre,
    comparison="Compare by the angle between the two positions. More than 1e-13 rad is a warning. "
    "A centre outside the cell, or one that belongs to the other convention, is an error.",
    generate=_generate,
    needs=conventions.capabilities_for,
    classify=_classify,
)

CELL_CORNERS = Operation(
    "cell_corners",
    "Return the four corners of an area word's cell as WGS84 positions in degrees, in any order. "
    f"{_SPELLING} {conventions.CONVENTION_SUMMARY}",
    profile=GEOMETRY,
    requirement=CORNERS_OF_CELL,
    parameters=_PARAMETERS,
    result=wire.list_of(_POSITION),
    oracle=lambda word, convention: geometry.cell_corners(word, in_force(convention)),
    judge=_judge_corners,
    comparison="Pair the corners up, and compare by the angle between two positions. More than 1e-13 rad is "
    "a warning. More than both 1e-6 rad and 2^-order rad, or a corner of the other convention, is an error.",
    generate=_generate,
    needs=conventions.capabilities_for,
    classify=_classify,
)
