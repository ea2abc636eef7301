"""The HEALPix projection of the unit sphere (Gorski et al. 2005, section 4), which the text takes as given.

All is rational once the latitude has become a height, so ties between cells are exact.
"""

from fractions import Fraction
from math import floor
from typing import NamedTuple

from reference.mortie.exact import ranks, words
from reference.mortie.exact.reals import Number, Real, mp, rational, real

HALF, _ONE = Fraction(1, 2), Fraction(1)


class Place(NamedTuple):
    """A point of the sphere."""

    height: Fraction
    """From -2 at the south pole to 2 at the north pole. The equatorial belt is from -1 to 1."""
    lon: Fraction
    """In degrees, from 0 up to 360."""

    @property
    def sine(self) -> Real:
        """The sine of its latitude on the sphere."""
        if abs(self.height) <= 1:
            return real(self.height * 2 / 3)
        sine = real(1 - _width(self.height) ** 2 / 3)
        return sine if self.height > 0 else -sine


def place_at(sine: Real, lon: Number) -> Place:
    """Return the place with this sine of latitude and this longitude in degrees."""
    if 3 * abs(sine) <= 2:
        return Place(rational(sine) * 3 / 2, Fraction(lon) % 360)
    height = rational(2 - mp.sqrt(3 * (1 - abs(sine))))
    return Place(height if sine > 0 else -height, Fraction(lon) % 360)


def _width(height: Fraction) -> Fraction:
    """The scale of longitude, which shrinks from 1 at the rim of a polar cap to 0 at the pole."""
    return min(_ONE, 2 - abs(height))


def _row_and_meridian(base_cell: int) -> tuple[int, int]:
    """The row counts from the north. The meridian runs through the base cell's centre."""
    row, column = divmod(base_cell, 4)
    return row, 90 * column + (0 if row == 1 else 45)


def to_face(base_cell: int, place: Place) -> tuple[Fraction, Fraction]:
    """Return a place's face coordinates, which are both from 0 to 1 exactly if the base cell holds it.

    The origin is the south corner; x grows to the north-east and y to the north-west (§8).
    """
    row, meridian = _row_and_meridian(base_cell)
    up = place.height + row
    east = ((place.lon - meridian + 180) % 360 - 180) * _width(place.height) / 45
    return (up + east) / 2, (up - east) / 2


def from_face(base_cell: int, x: Fraction, y: Fraction) -> Place:
    """The inverse of `to_face`. A pole gets the longitude of the base cell's centre."""
    row, meridian = _row_and_meridian(base_cell)
    height = x + y - row
    width = _width(height)
    return Place(height, (meridian + 45 * (x - y) / width) % 360 if width else Fraction(meridian))


def base_cell_at(place: Place) -> int:
    column, within = divmod(place.lon, 90)
    # The polar base cells reach the equator in the middle of each column.
    border = abs(within / 45 - 1)
    if place.height >= border:
        return column
    if place.height < -border:
        return 8 + column
    return 4 + (column + (within > 45)) % 4


class Cell(NamedTuple):
    base_cell: int
    x: int
    y: int
    order: int

    @classmethod
    def of(cls, word: int) -> "Cell":
        """A point word gives the order-29 cell on its path."""
        nested, order = words.to_nested(word)
        base_cell, rank = divmod(nested, 4**order)
        return cls(base_cell, *ranks.rank_to_xy(rank, order), order)

    @classmethod
    def at(cls, place: Place, order: int) -> "Cell":
        """On a tie, a cell owns its two southern edges; a meridian between polar base cells goes east."""
        base_cell, side = base_cell_at(place), 2**order
        x, y = (min(floor(side * coordinate), side - 1) for coordinate in to_face(base_cell, place))
        return cls(base_cell, x, y, order)

    def word(self, point: bool = False) -> int:
        rank = ranks.xy_to_rank(self.x, self.y, self.order)
        return words.from_nested(self.base_cell * 4**self.order + rank, self.order, point)

    def place(self, across_x: Fraction | int, across_y: Fraction | int) -> Place:
        """Return the place that lies these fractions of the way across the cell."""
        side = 2**self.order
        return from_face(self.base_cell, Fraction(self.x + across_x, side), Fraction(self.y + across_y, side))

    def centre(self) -> Place:
        return self.place(HALF, HALF)

    def corners(self) -> list[Place]:
        """South, east, north and west."""
        return [self.place(0, 0), self.place(1, 0), self.place(1, 1), self.place(0, 1)]
