"""Binning beside edges, corners and poles, and at plain positions."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.mortie.geometry.binning import CELL_AT, POINT_AT
from conformance.suite.mortie.geometry.conventions import SHORT
from conformance.suite.mortie.geometry.positions import (
    POLAR_SEAMS,
    Ladder,
    any_cell,
    any_longitude,
    beside_pole,
    fraction,
    respelled,
    stepped,
)
from reference.mortie.exact.geometry import position_of
from reference.mortie.exact.healpix import Cell, Place
from reference.mortie.layout import BASE_CELLS, MAX_ORDER
from reference.mortie.requirements.geometry import CELL_ASSIGNMENT, POLAR_ASSIGNMENT

RUNGS = (8e-14, 1.15e-13, 4e-13, 3e-12, 3e-11, 3e-10, 1e-8, 1e-6, 1e-4, 1e-2)
"""In radians. The first is inside the band, where the cells on both sides are right."""
HEMISPHERES = {"north": 1, "south": -1}


def _inner_cells(rng: Random, order: int | None) -> Iterator[tuple[str, Cell]]:
    """Yield a cell that touches no seam from each zone of each base cell. None draws an order for each."""
    for base_cell in range(BASE_CELLS):
        for zone in ("belt",) if base_cell // 4 == 1 else ("belt", "cap"):
            while True:
                cell = any_cell(rng, order or rng.randrange(3, MAX_ORDER), base_cell)
                inner = min(cell.x, cell.y) > 0 and max(cell.x, cell.y) < 2**cell.order - 1
                if inner and (abs(cell.centre().height) > 1) == (zone == "cap"):
                    yield f"base{base_cell}-{zone}-order{cell.order}", cell
                    break


def _at(name: str, place: Place, convention: str, rng: Random, **order: int) -> Draft:
    lat, lon = respelled(position_of(place, convention), rng)
    return accepts(f"{SHORT[convention]}-{name}", lat=lat, lon=lon, convention=convention, **order)


def _ladders(seed: str, order: int | None) -> Iterator[Draft]:
    rng = Random(seed)
    for convention in SHORT:
        for name, cell in _inner_cells(rng, order):
            ladder = Ladder(cell, rng.randrange(4), fraction(rng))
            for rung, sign in product((rung for rung in RUNGS if rung < 0.25 / 2**cell.order), (1, -1)):
                yield _at(
                    f"{name}{sign * rung:+}", ladder.rung(sign * rung), convention, rng, order=cell.order
                )


@family(
    CELL_ASSIGNMENT, CELL_AT, hunts="Any error over the bound: a short constant, a lost term, a rounding."
)
def edge_ladders_fine() -> Iterator[Draft]:
    return _ladders("fine", MAX_ORDER)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="An error that is small beside a coarse cell, yet crosses its edge.")
def edge_ladders_coarse() -> Iterator[Draft]:
    return _ladders("coarse", None)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="Two coordinates that are rounded in ways that do not fit together.")
def corner_ladders() -> Iterator[Draft]:
    rng = Random("corners")
    for convention, order in zip(SHORT, (MAX_ORDER, None), strict=True):
        for name, cell in _inner_cells(rng, order):
            yield _at(name, cell.place(0, 0), convention, rng, order=cell.order)
            for rung, east, west in product((2e-13, 2e-11), (1, -1), (1, -1)):
                # A cell is about 2^-order rad wide.
                step = Fraction(rung) * 2**cell.order
                place = cell.place(east * step, west * step)
                yield _at(
                    f"{name}-x{east * rung:+}-y{west * rung:+}", place, convention, rng, order=cell.order
                )


@family(CELL_ASSIGNMENT, POINT_AT, hunts="A path for points that is less exact than the one for areas.")
def point_ladders() -> Iterator[Draft]:
    rng = Random("points")
    for convention in SHORT:
        for name, cell in _inner_cells(rng, MAX_ORDER):
            ladder = Ladder(cell, rng.randrange(4), fraction(rng))
            for rung in (1.15e-13, -1.15e-13, 3e-11, -3e-11):
                yield _at(f"{name}{rung:+}", ladder.rung(rung), convention, rng)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="An error that the inverse shares, and so hides from a round trip.")
def scattered() -> Iterator[Draft]:
    rng = Random("scattered")
    for convention, number in product(SHORT, range(300)):
        lat, lon = rng.uniform(-89, 89), any_longitude(rng)
        order = MAX_ORDER if number % 4 else rng.randrange(MAX_ORDER)
        yield accepts(f"{SHORT[convention]}-{number}", lat=lat, lon=lon, order=order, convention=convention)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="Errors at the coordinates that people type.")
def whole_degrees() -> Iterator[Draft]:
    rng = Random("whole")
    for convention, lat in product(SHORT, range(-88, 89)):
        lon = rng.randrange(-180, 361)
        name = f"{SHORT[convention]}{lat:+}{lon:+}"
        yield accepts(name, lat=float(lat), lon=float(lon), order=MAX_ORDER, convention=convention)


@family(
    POLAR_ASSIGNMENT, CELL_AT, hunts="1 - sin(lat) or asin(q / qp) in binary64, which cancel near a pole."
)
def polar_distances() -> Iterator[Draft]:
    rng = Random("polar")
    for convention, (pole, sign), exponent, digit in product(
        SHORT, HEMISPHERES.items(), range(1, 14), (1, 2, 5)
    ):
        distance = f"{digit}e-{exponent}"
        lat, name = sign * (90 - float(distance)), f"{SHORT[convention]}-{pole}-{distance}"
        yield accepts(name, lat=lat, lon=any_longitude(rng), order=MAX_ORDER, convention=convention)


@family(POLAR_ASSIGNMENT, CELL_AT, hunts="Digits lost near a pole, while the loss is still less than a cell.")
def polar_ladders() -> Iterator[Draft]:
    rng = Random("polar ladders")
    for convention, (pole, sign), power in product(SHORT, HEMISPHERES.items(), range(1, 23)):
        steps = [rng.randrange(2 ** (power - 1), 2**power) for _ in "xy"]
        cell = beside_pole(rng.randrange(4), sign > 0, steps[0], steps[1])
        ladder = Ladder(cell, rng.randrange(4), fraction(rng))
        for rung in (1.3e-13, -1.3e-13, 1e-11, -1e-11):
            yield _at(f"{pole}-ring{power}{rung:+}", ladder.rung(rung), convention, rng, order=MAX_ORDER)


@family(POLAR_ASSIGNMENT, CELL_AT, hunts="A face coordinate of exactly 1, which overflows into another cell.")
def poles() -> Iterator[Draft]:
    rng = Random("poles")
    for convention, (pole, sign), lon in product(SHORT, HEMISPHERES.items(), (*POLAR_SEAMS, 45.0, -100.0)):
        for ulps, order in ((0, rng.randrange(MAX_ORDER)), (0, MAX_ORDER), (-1, MAX_ORDER)):
            name, lat = f"{SHORT[convention]}-{pole}{ulps:+}-lon{lon:+}-order{order}", stepped(90.0, ulps)
            yield accepts(name, lat=math.copysign(lat, sign), lon=lon, order=order, convention=convention)


@family(POLAR_ASSIGNMENT, POINT_AT, hunts="A path for points that loses digits near a pole.")
def polar_points() -> Iterator[Draft]:
    rng = Random("polar points")
    distances = [0.0, *(float(f"3e-{exponent}") for exponent in range(1, 10))]
    for convention, (pole, sign), distance in product(SHORT, HEMISPHERES.items(), distances):
        name = f"{SHORT[convention]}-{pole}-{distance}"
        yield accepts(name, lat=sign * (90 - distance), lon=any_longitude(rng), convention=convention)
