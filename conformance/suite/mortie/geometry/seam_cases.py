"""Binning where base cells meet, where the zones meet, and at exact ties."""

from collections.abc import Iterator
from itertools import product
from random import Random

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.mortie.geometry.binning import CELL_AT, POINT_AT
from conformance.suite.mortie.geometry.conventions import SHORT
from conformance.suite.mortie.geometry.positions import (
    EQUATOR_VERTICES,
    POLAR_SEAMS,
    Ladder,
    any_longitude,
    any_order,
    cap_rim,
    fraction,
    in_domain,
    respelled,
    stepped,
)
from reference.mortie.ellipsoid import AUTHALIC, SPHERICAL
from reference.mortie.exact.geometry import Position, position_of
from reference.mortie.exact.healpix import Cell
from reference.mortie.layout import BASE_CELLS, MAX_ORDER
from reference.mortie.requirements.geometry import CELL_ASSIGNMENT, SEAM_ASSIGNMENT

SIGNS = (1, -1)


def _around(
    start: Position, convention: str, rng: Random, lat_ulps: int = 1, lon_ulps: int = 1
) -> Iterator[Draft]:
    """Step by single ulps in both coordinates at once."""
    order = any_order(rng)
    for north, east in product(range(-lat_ulps, lat_ulps + 1), range(-lon_ulps, lon_ulps + 1)):
        lat, lon = stepped(start.lat, north), stepped(start.lon, east)
        if in_domain(lat, lon):
            name = f"{SHORT[convention]}{start.lat:+.6f}{start.lon:+.6f}-ulps{north:+}{east:+}"
            yield accepts(name, lat=lat, lon=lon, order=order, convention=convention)


@family(SEAM_ASSIGNMENT, CELL_AT, hunts="A base cell and a face coordinate that round to different sides.")
def polar_meridians() -> Iterator[Draft]:
    rng = Random("meridians")
    for convention, sign, lon in product(SHORT, SIGNS, (*POLAR_SEAMS, -0.0)):
        for lat in (60.0, rng.uniform(42, 89)):
            yield from _around(Position(sign * lat, lon), convention, rng)


@family(SEAM_ASSIGNMENT, CELL_AT, hunts="A base cell chosen by other arithmetic than the place within it.")
def belt_borders() -> Iterator[Draft]:
    rng = Random("borders")
    for convention, base_cell, edge in product(SHORT, range(4, 8), range(4)):
        place = Ladder(Cell(base_cell, 0, 0, 0), edge, fraction(rng)).rung(0)
        yield from _around(respelled(position_of(place, convention), rng), convention, rng)


@family(SEAM_ASSIGNMENT, CELL_AT, hunts="A point that the tests for cap and belt put in a fourth base cell.")
def three_base_cells() -> Iterator[Draft]:
    rng = Random("three")
    for convention, sign, lon in product(SHORT, SIGNS, POLAR_SEAMS):
        yield from _around(Position(sign * cap_rim(convention), lon), convention, rng, 2, 2)


@family(SEAM_ASSIGNMENT, CELL_AT, hunts="Two diagonal tests that disagree where four base cells meet.")
def four_base_cells() -> Iterator[Draft]:
    rng = Random("four")
    # The doubles beside 0 vanish in any sum, so the others are about one ulp of the longitude.
    for lon, lat in product(EQUATOR_VERTICES, (0.0, 4e-15, -4e-15, 3e-14, -3e-14)):
        for convention, ulps in product(SHORT, (-1, 0, 1)):
            name = f"{SHORT[convention]}{lat:+}{lon:+}-ulps{ulps:+}"
            yield accepts(name, lat=lat, lon=stepped(lon, ulps), order=any_order(rng), convention=convention)
    for lon in EQUATOR_VERTICES:
        yield from _around(Position(0.0, lon), SPHERICAL, rng)


@family(SEAM_ASSIGNMENT, CELL_AT, hunts="A gap or an overlap between the formulas for the caps and the belt.")
def cap_rims() -> Iterator[Draft]:
    rng = Random("rims")
    for convention, sign in product(SHORT, SIGNS):
        for lon in (45.0, -112.5, 258.75, any_longitude(rng)):
            yield from _around(Position(sign * cap_rim(convention), lon), convention, rng, 2)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="A switch between the zones' formulas at the wrong latitude.")
def beside_cap_rims() -> Iterator[Draft]:
    rng = Random("beside rims")
    # The two formulas touch at the rim, so only a position right beside an edge tells them apart.
    for convention, row, side, power in product(SHORT, (0, 8), SIGNS, (4, 10, 13, 16, 19, 22)):
        x = rng.randrange(2**27, 2**28)
        cell = Cell(row + rng.randrange(4), x, 2**MAX_ORDER - x + side * 2**power, MAX_ORDER)
        ladder = Ladder(cell, rng.randrange(4), fraction(rng))
        for rung in (1.3e-13, -1.3e-13):
            lat, lon = position_of(ladder.rung(rung), convention)
            name = f"{SHORT[convention]}-base{cell.base_cell}-rings{side * 2**power:+}{rung:+}"
            yield accepts(name, lat=lat, lon=lon, order=MAX_ORDER, convention=convention)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="A tolerance that snaps positions onto the border of a base cell.")
def border_ladders() -> Iterator[Draft]:
    rng = Random("border ladders")
    for base_cell, edge in product(range(BASE_CELLS), range(4)):
        ladder = Ladder(Cell(base_cell, 0, 0, 0), edge, fraction(rng))
        for rung, convention in (
            (1.3e-13, SPHERICAL),
            (2e-13, AUTHALIC),
            (1e-10, SPHERICAL),
            (1e-7, AUTHALIC),
        ):
            lat, lon = respelled(position_of(ladder.rung(rung), convention), rng)
            name = f"base{base_cell}-edge{edge}{rung:+}"
            yield accepts(
                name, lat=lat, lon=lon, order=rng.choice((0, 1, 2, MAX_ORDER)), convention=convention
            )


@family(CELL_ASSIGNMENT, CELL_AT, hunts="A tie that goes to a cell which does not touch the point.")
def exact_ties() -> Iterator[Draft]:
    # The sines of these latitudes are rational, so the positions are exactly corners from order 3 on.
    parallels = ((0.0, AUTHALIC), (-0.0, SPHERICAL), (30.0, SPHERICAL), (-30.0, SPHERICAL))
    for (lat, convention), lon, order in product(
        parallels, (0.0, 11.25, -22.5, 180.0, 348.75), (3, MAX_ORDER)
    ):
        name = f"{SHORT[convention]}{lat:+}{lon:+}-order{order}"
        yield accepts(name, lat=lat, lon=lon, order=order, convention=convention)


@family(SEAM_ASSIGNMENT, CELL_AT, hunts="A wrap that rounds a tiny western longitude up to a whole turn.")
def tiny_longitudes() -> Iterator[Draft]:
    rng = Random("tiny")
    sizes = (5e-324, 2.2250738585072014e-308, 1e-100, 1e-17, 1e-15, 1e-14, 5e-14)
    for lat, size, sign in product((0.0, 20.0, -35.0, 70.0, -50.0), sizes, SIGNS):
        lon, convention = sign * size, rng.choice(list(SHORT))
        yield accepts(f"at{lat:+}{lon:+}", lat=lat, lon=lon, order=any_order(rng), convention=convention)


@family(SEAM_ASSIGNMENT, POINT_AT, hunts="A path for points that handles seams in its own way.")
def points_on_seams() -> Iterator[Draft]:
    for convention, sign, lon in product(SHORT, SIGNS, POLAR_SEAMS):
        for place, lat in (("rim", cap_rim(convention)), ("cap", 75.0)):
            name = f"{SHORT[convention]}-{place}{sign:+}{lon:+}"
            yield accepts(name, lat=sign * lat, lon=lon, convention=convention)
