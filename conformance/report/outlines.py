"""The outline of a HEALPix cell in longitude and latitude, as GeoJSON and a flat map need it."""

import math
from itertools import pairwise

from reference.mortie.ellipsoid import AUTHALIC, INVERSE_SERIES, amplitudes
from reference.mortie.exact.ranks import rank_to_xy
from reference.mortie.hive.ids import nested_of, order_of_id

Point = tuple[float, float]
"""Longitude and latitude, in degrees."""
Ring = list[Point]

_LONGEST_STEP = 2
"""Degrees of longitude or latitude between the points that follow a curved edge."""
_TO_GEODETIC = [float(amplitude) for amplitude in amplitudes(INVERSE_SERIES)]


def cell_outline(cell: str, convention: str = AUTHALIC) -> list[Ring]:
    """Return the closed, anticlockwise ring of a decimal id, or two if the antimeridian halves the cell.

    Longitudes are from -180 to 180. A corner at a pole becomes an edge along latitude 90.
    """
    order = order_of_id(cell)
    base_cell, rank = divmod(nested_of(cell), 4**order)
    row, column = divmod(base_cell, 4)
    x, y = rank_to_xy(rank, order)
    side = 2.0**-order
    # In the plane of the projection a cell is a diamond: south, east, north and west.
    corners = [
        ((x - y + right) * side, (x + y + up) * side - row) for right, up in ((0, 0), (1, 1), (0, 2), (-1, 1))
    ]
    meridian = 90 * column + (0 if row == 1 else 45)
    if meridian == 180 and x == y:
        south, east, north, west = corners
        return [_ring(180, [south, north, west], convention), _ring(-180, [south, east, north], convention)]
    is_western = meridian > 180 or (meridian == 180 and x > y)
    return [_ring(meridian - 360 * is_western, corners, convention)]


def _ring(meridian: int, corners: list[Point], convention: str) -> Ring:
    ring: Ring = []
    for start, end in pairwise([*corners, corners[0]]):
        for lon, lat in _edge(start, end):
            point = meridian + lon, _geodetic(lat) if convention == AUTHALIC else lat
            if point not in ring[-1:]:
                ring.append(point)
    return ring if ring[0] == ring[-1] else [*ring, ring[0]]


def _edge(start: Point, end: Point) -> Ring:
    """Both ends are included. Longitudes count from the meridian of the base cell."""
    (west, low), (east, high) = start, end

    def at(part: float) -> Point:
        across, height = west + part * (east - west), low + part * (high - low)
        width = min(1, 2 - abs(height))
        # An edge that reaches a pole runs along a meridian, 45 degrees from the centre.
        share = min(max(across / width, -1), 1) if width else math.copysign(1, west + east)
        return 45 * share, _latitude(height)

    steps = math.ceil(max(abs(a - b) for a, b in zip(at(0), at(1), strict=True)) / _LONGEST_STEP) or 1
    return [at(step / steps) for step in range(steps + 1)]


def _latitude(height: float) -> float:
    if abs(height) <= 1:
        return math.degrees(math.asin(height * 2 / 3))
    return math.copysign(90 - 2 * math.degrees(math.asin((2 - abs(height)) / math.sqrt(6))), height)


def _geodetic(lat: float) -> float:
    double = 2 * math.radians(lat)
    return lat + math.degrees(sum(size * math.sin(k * double) for k, size in enumerate(_TO_GEODETIC, 1)))
