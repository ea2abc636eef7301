"""Between geodetic positions, in degrees, and words (§9). Distances are in radians on the kernel's sphere."""

import math
from functools import lru_cache
from typing import NamedTuple

from reference.mortie.ellipsoid import AUTHALIC, BOUND
from reference.mortie.exact import distance, latitude, words
from reference.mortie.exact.healpix import Cell, Place, place_at
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements.geometry import INVALID_POSITION
from reference.requirement import Rejected


class Position(NamedTuple):
    lat: float
    lon: float


def is_position(lat: float, lon: float) -> bool:
    return abs(lat) <= 90 and math.isfinite(lon)


# A judge asks again for the place of a wrong answer.
@lru_cache(maxsize=16)
def place_of(lat: float, lon: float, convention: str = AUTHALIC) -> Place:
    """Any finite longitude is wrapped, exactly."""
    if not is_position(lat, lon):
        raise Rejected(INVALID_POSITION, f"latitude {lat!r}, longitude {lon!r} is no place on Earth")
    return place_at(latitude.ingress(lat, convention), lon)


def position_of(place: Place, convention: str = AUTHALIC) -> Position:
    """Both coordinates are correctly rounded. The longitude is from 0 to 360."""
    return Position(float(latitude.egress(place.sine, convention)), float(place.lon))


def cell_at(lat: float, lon: float, order: int, convention: str = AUTHALIC) -> int:
    """Return the area word of the cell that holds a position. `Cell.at` says how ties fall."""
    words.check_order(order)
    return Cell.at(place_of(lat, lon, convention), order).word()


def point_at(lat: float, lon: float, convention: str = AUTHALIC) -> int:
    return Cell.at(place_of(lat, lon, convention), MAX_ORDER).word(point=True)


def cells_near(lat: float, lon: float, order: int, convention: str = AUTHALIC) -> list[int]:
    """Return, in ascending order, every area word that a conforming implementation may give."""
    words.check_order(order)
    return sorted(cell.word() for cell in distance.cells_within(place_of(lat, lon, convention), order, BOUND))


def points_near(lat: float, lon: float, convention: str = AUTHALIC) -> list[int]:
    """Return, in ascending order, every point word that a conforming implementation may give."""
    cells = distance.cells_within(place_of(lat, lon, convention), MAX_ORDER, BOUND)
    return sorted(cell.word(point=True) for cell in cells)


def cell_centre(word: int, convention: str = AUTHALIC) -> Position:
    """A point word is located at the centre of the order-29 cell on its path."""
    return position_of(Cell.of(word).centre(), convention)


def cell_corners(word: int, convention: str = AUTHALIC) -> list[Position]:
    """South, east, north and west. A pole has the longitude of the base cell's centre."""
    return [position_of(corner, convention) for corner in Cell.of(word).corners()]


def distance_to_cell(lat: float, lon: float, word: int, convention: str = AUTHALIC) -> float:
    return float(distance.distance_to(Cell.of(word), place_of(lat, lon, convention)))
