"""The operations that turn a position into a word, and their judge."""

from functools import lru_cache
from random import Random

from conformance import wire
from conformance.suite.engine.expectation import Expectation, Survival
from conformance.suite.engine.operation import Arguments, Miss, Operation, Trial
from conformance.suite.engine.profiles import GEOMETRY
from conformance.suite.mortie.geometry import blocks, conventions, positions, wording
from conformance.suite.mortie.geometry.conventions import GROSS, WIDEST_SLIP, in_force
from conformance.suite.mortie.geometry.misses import miss_of
from reference.mortie.ellipsoid import BOUND, SPHERICAL
from reference.mortie.exact import geometry, words
from reference.mortie.exact.distance import STEEPEST
from reference.mortie.exact.geometry import Position
from reference.mortie.exact.healpix import Cell, Place, base_cell_at, to_face
from reference.mortie.exact.latitude import authalic_to_geodetic, geodetic_to_authalic
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements.geometry import (
    CELL_ASSIGNMENT,
    CELL_WORD,
    INGRESS,
    LONGITUDE_TURNS,
    POLAR_ASSIGNMENT,
    SEAM_ASSIGNMENT,
)
from reference.requirement import Rejected, Requirement

NEAR_POLE = 89
"""The latitude from which a miss is filed under the poles' own requirement."""
_TELLING_ORDER = 16
"""A coarser cell is so wide that it may hold a wrongly converted position by chance."""


def _judge(trial: Trial) -> Miss | None:
    if trial.actual in trial.permitted:
        return None
    given, expected = trial.arguments, trial.permitted[0]
    requirement, message, size = _diagnose(
        Position(given["lat"], given["lon"]), given.get("order"), given["convention"], trial.actual
    )
    picture: dict[str, object] = {"miss_rad": size} if size else {}
    if 0 <= trial.actual < 2**64:
        picture |= {"layout": "morton", "expected_word": str(expected), "actual_word": str(trial.actual)}
    return Miss(message, requirement=requirement, size=size, picture=picture)


# A library's entry points mostly give the same wrong answer.
@lru_cache(maxsize=4096)
def _diagnose(
    position: Position, order: int | None, convention: str | None, word: int
) -> tuple[Requirement, str, float]:
    """Return the requirement that best explains a wrong word, a message, and the miss in radians."""
    try:
        element = words.unpack(word)
    except Rejected as refusal:
        return CELL_WORD, refusal.message, 0
    wanted = _kind(MAX_ORDER if order is None else order, order is None)
    if (found := _kind(element.order, element.point)) != wanted:
        return CELL_WORD, f"the word is {found}, not {wanted}", 0

    cell, place = Cell.of(word), geometry.place_of(*position, in_force(convention))
    miss = miss_of(cell, place)
    message = f"the position lies {wording.angle(miss)} outside the cell that was returned"
    if GROSS < miss < WIDEST_SLIP and cell.order >= _TELLING_ORDER:
        slips = conventions.slips(position, convention, INGRESS, geodetic_to_authalic, authalic_to_geodetic)
        for requirement, slip, slipped in slips:
            if cell.word() in geometry.cells_near(*slipped, cell.order, SPHERICAL):
                return requirement, f"{message}, as if {slip}", miss
    if miss > GROSS and _on_seam(place):
        return SEAM_ASSIGNMENT, message, miss
    return POLAR_ASSIGNMENT if abs(position.lat) >= NEAR_POLE else CELL_ASSIGNMENT, message, miss


def _kind(order: int, point: bool) -> str:
    return "a point" if point else f"an area of order {order}"


def _on_seam(place: Place) -> bool:
    x, y = to_face(base_cell_at(place), place)
    return min(x, y, 1 - x, 1 - y, abs(abs(place.height) - 1)) <= STEEPEST * BOUND


def _classify(arguments: Arguments) -> tuple[Requirement, Expectation] | None:
    lat, lon = arguments["lat"], arguments["lon"]
    if geometry.is_position(lat, lon) and not positions.in_domain(lat, lon):
        return LONGITUDE_TURNS, Survival()
    return None


def _picture(arguments: Arguments) -> dict[str, float]:
    lat, lon = arguments["lat"], arguments["lon"]
    return {"lat": lat, "lon": lon} if positions.in_domain(lat, lon) else {}


def _generate_point(rng: Random) -> Arguments:
    convention = conventions.any_convention(rng)
    return {**positions.awkward_position(rng, convention)._asdict(), "convention": convention}


def _generate_cell(rng: Random) -> Arguments:
    return {**_generate_point(rng), "order": positions.any_order(rng)}


_CHOICE = "any cell within 1e-13 rad of the position"
_COMPARISON = (
    "The word must be one of those expected: they are all the cells within 1e-13 rad of the position."
)

CELL_AT = Operation(
    "cell_at",
    "Return the area word of the cell of this order that holds a WGS84 position, given in degrees. "
    + conventions.CONVENTION_SUMMARY,
    profile=GEOMETRY,
    requirement=CELL_ASSIGNMENT,
    parameters={"lat": wire.F64, "lon": wire.F64, "order": wire.INT, "convention": conventions.CONVENTION},
    result=wire.U64,
    oracle=lambda lat, lon, order, convention: geometry.cell_at(lat, lon, order, in_force(convention)),
    permitted=lambda lat, lon, order, convention: geometry.cells_near(lat, lon, order, in_force(convention)),
    choice=_CHOICE,
    judge=_judge,
    comparison=_COMPARISON,
    generate=_generate_cell,
    generate_block=blocks.cell_block,
    needs=conventions.capabilities_for,
    classify=_classify,
    picture=_picture,
)

POINT_AT = Operation(
    "point_at",
    "Return the order-29 point word of a WGS84 position, given in degrees. " + conventions.CONVENTION_SUMMARY,
    profile=GEOMETRY,
    requirement=CELL_ASSIGNMENT,
    parameters={"lat": wire.F64, "lon": wire.F64, "convention": conventions.CONVENTION},
    result=wire.U64,
    oracle=lambda lat, lon, convention: geometry.point_at(lat, lon, in_force(convention)),
    permitted=lambda lat, lon, convention: geometry.points_near(lat, lon, in_force(convention)),
    choice=_CHOICE,
    judge=_judge,
    comparison=_COMPARISON,
    generate=_generate_point,
    generate_block=blocks.point_block,
    needs=conventions.capabilities_for,
    classify=_classify,
    picture=_picture,
)
