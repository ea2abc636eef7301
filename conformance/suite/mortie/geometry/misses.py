"""How far a position lies from a cell that the oracle has already found to be wrong."""

import math
from fractions import Fraction
from itertools import pairwise

from reference.mortie.exact.distance import distance_to
from reference.mortie.exact.healpix import Cell, Place, to_face

_FLAT = 1e-6
"""Up to this share of the way to a pole or to the rim of a cap, the grid is flat to five digits."""


def miss_of(cell: Cell, place: Place) -> float:
    """Return `distance_to`, to five digits. Most misses are tiny, and plane geometry is 30 times as quick."""
    side = 2**cell.order
    x, y = to_face(cell.base_cell, place)
    xs, ys = _offsets(x, cell.x, side), _offsets(y, cell.y, side)
    gap, sigma = max(xs[0], -xs[1], ys[0], -ys[1]), float(2 - abs(place.height))
    if not 0 < gap < _FLAT * sigma or abs(sigma - 1) < 20 * gap:
        return float(distance_to(cell, place))

    # Radians north for a step in x + y; radians east for a step in x - y, and for one in x + y.
    if sigma >= 1:
        cosine = math.sqrt(1 - (float(place.height) * 2 / 3) ** 2)
        north, east, shear = 2 / 3 / cosine, cosine * math.pi / 4, 0.0
    else:
        root = math.sqrt(6 - sigma * sigma)
        north, east = 2 / root, root / 3 * math.pi / 4
        shear = east * (float(x) - float(y)) / math.copysign(sigma, place.height)

    # Only the near part of the cell matters, and its far corners would cost digits.
    xs, ys = ([min(max(end, -20 * gap), 20 * gap) for end in ends] for ends in (xs, ys))
    outline = [(xs[i], ys[j]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
    points = [complex(east * (dx - dy) + shear * (dx + dy), north * (dx + dy)) for dx, dy in outline]
    return min(_from_origin(start, end - start) for start, end in pairwise(points))


def _offsets(coordinate: Fraction, index: int, side: int) -> list[float]:
    """From a face coordinate to the two edges of a cell, rounded only after the subtraction."""
    top, bottom = coordinate.as_integer_ratio()
    return [(edge * bottom - top * side) / (bottom * side) for edge in (index, index + 1)]


def _from_origin(start: complex, edge: complex) -> float:
    return abs(start + edge * min(max((-start / edge).real, 0), 1))
