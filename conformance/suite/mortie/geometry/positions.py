"""Positions and cells where implementations go wrong.

Only exact arithmetic, mpmath and the basic IEEE operations make them, so they are the same on every platform.
"""

import math
from fractions import Fraction
from functools import cache
from random import Random

from reference.mortie.ellipsoid import AUTHALIC, FORWARD_SERIES
from reference.mortie.exact.distance import distance_to_line
from reference.mortie.exact.geometry import Position, position_of
from reference.mortie.exact.healpix import HALF, Cell, Place
from reference.mortie.exact.latitude import by_series
from reference.mortie.exact.reals import mp, rational
from reference.mortie.layout import BASE_CELLS, MAX_ORDER

WESTMOST, EASTMOST = -180.0, 360.0
"""The longitudes that must be binned: both of the usual ranges."""

POLAR_SEAMS = (-180.0, -90.0, 0.0, 90.0, 180.0, 270.0, 360.0)
"""The meridians between polar base cells."""
EQUATOR_VERTICES = (-135.0, -45.0, 45.0, 135.0, 225.0, 315.0)
"""Where four base cells meet on the equator."""


def stepped(value: float, ulps: int) -> float:
    for _ in range(abs(ulps)):
        value = math.nextafter(value, math.copysign(math.inf, ulps))
    return value


def in_domain(lat: float, lon: float) -> bool:
    return abs(lat) <= 90 and WESTMOST <= lon <= EASTMOST


@cache
def cap_rim(convention: str) -> float:
    """The latitude at which an implementation passes from the equatorial belt to the north polar cap.

    It is found with the text's series, because the closed form puts it some ulps away.
    """
    lat = on_sphere = mp.asin(mp.mpf(2) / 3)
    for _ in range(12 if convention == AUTHALIC else 0):
        lat += on_sphere - by_series(FORWARD_SERIES, lat)
    return float(rational(mp.degrees(lat)))


def fraction(rng: Random) -> Fraction:
    """Strictly between 0 and 1."""
    return Fraction(rng.randrange(1, 2**20), 2**20)


def any_longitude(rng: Random) -> float:
    return rng.uniform(WESTMOST, EASTMOST)


def respelled(position: Position, rng: Random) -> Position:
    """Write a western longitude as a negative one, half of the time. The subtraction is exact."""
    lat, lon = position
    return Position(lat, lon - 360) if lon >= 180 and rng.getrandbits(1) else position


def any_order(rng: Random) -> int:
    """The finest order, where errors show soonest, comes up half of the time."""
    return min(rng.randrange(2 * MAX_ORDER), MAX_ORDER)


def any_cell(rng: Random, order: int, base_cell: int | None = None) -> Cell:
    base_cell = rng.randrange(BASE_CELLS) if base_cell is None else base_cell
    return Cell(base_cell, rng.randrange(2**order), rng.randrange(2**order), order)


def awkward_cell(rng: Random) -> Cell:
    """A cell that is often at or near a pole, a seam, or a diagonal of its base cell."""
    order = any_order(rng)
    last = 2**order - 1

    def index() -> int:
        inset = rng.randrange(2 ** rng.randint(0, order))
        return rng.choice((inset, last - inset))

    x = index()
    return Cell(rng.randrange(BASE_CELLS), x, rng.choice((index(), index(), x, last - x)), order)


def beside_pole(column: int, north: bool, steps_x: int, steps_y: int, order: int = MAX_ORDER) -> Cell:
    """The cell that lies so many cells from the one which touches a pole."""
    last = 2**order - 1
    return (
        Cell(column, last - steps_x, last - steps_y, order)
        if north
        else Cell(8 + column, steps_x, steps_y, order)
    )


class Ladder:
    """Places at chosen distances from one point on a cell's edge."""

    def __init__(self, cell: Cell, edge: int, along: Fraction) -> None:
        """Edges 0 and 1 are those where x is least and greatest; edges 2 and 3 are the same for y."""
        self._cell, self._edge, self._along = cell, edge, along
        # The grid is skewed, so the scale is measured at right angles to the edge.
        step = Fraction(1, 2**30)
        foot, ahead, inward = (
            self._inset(0),
            self._inset(0, step if along < HALF else -step),
            self._inset(step),
        )
        self._cells_per_radian = step / rational(distance_to_line(inward, foot, ahead))

    def _inset(self, inset: Fraction | int, shift: Fraction | int = 0) -> Place:
        across, along = 1 - inset if self._edge % 2 else inset, self._along + shift
        return self._cell.place(across, along) if self._edge < 2 else self._cell.place(along, across)

    def rung(self, radians: float) -> Place:
        """Positive is into the cell, negative out of it. The place must stay within the base cell."""
        return self._inset(Fraction(radians) * self._cells_per_radian)


def awkward_position(rng: Random, convention: str) -> Position:
    """A position that is often beside an edge, a corner, a seam or a pole."""
    match rng.randrange(5):
        case 0:
            return Position(rng.uniform(-90, 90), any_longitude(rng))
        case 1:
            lat = rng.choice((1, -1)) * (90 - math.ldexp(rng.random(), -rng.randrange(48)))
            return Position(lat, any_longitude(rng))
        case 2:
            lat = rng.choice((1, -1)) * rng.choice((0.0, 30.0, cap_rim(convention), 90.0, rng.uniform(0, 90)))
            return _jogged(Position(lat, rng.choice((*POLAR_SEAMS, *EQUATOR_VERTICES, -0.0))), rng)
        case 3:
            place = awkward_cell(rng).place(rng.choice((0, 1, fraction(rng))), rng.choice((0, 1)))
            return _jogged(respelled(position_of(place, convention), rng), rng)
    cell, inset = awkward_cell(rng), fraction(rng) / 2 ** rng.randrange(14)
    inset = inset / 2 ** rng.randint(0, MAX_ORDER - cell.order)
    across, along = rng.choice((inset, 1 - inset)), fraction(rng)
    place = cell.place(across, along) if rng.getrandbits(1) else cell.place(along, across)
    return respelled(position_of(place, convention), rng)


def _jogged(position: Position, rng: Random) -> Position:
    moved = Position(*(stepped(value, rng.choice((0, 1, -1, 2, -2))) for value in position))
    return moved if in_domain(*moved) else position
