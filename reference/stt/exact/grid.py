"""Where the tiles of the Web Mercator grid lie, in degrees."""

import math
from typing import NamedTuple


class Box(NamedTuple):
    """Edges included. A query box with `west > east` crosses the antimeridian."""

    west: float
    south: float
    east: float
    north: float

    def meets(self, other: "Box") -> bool:
        """Whether this box touches `other`, which must not cross the antimeridian."""
        reaches_east, reaches_west = self.east >= other.west, self.west <= other.east
        across = (reaches_east or reaches_west) if self.west > self.east else (reaches_east and reaches_west)
        return across and self.south <= other.north and self.north >= other.south


WORLD = Box(-180.0, -85.0511, 180.0, 85.0511)


def tile_box(zoom: int, x: int, y: int) -> Box:
    side = 1 << zoom
    return Box(
        _longitude(x / side), _latitude((y + 1) / side), _longitude((x + 1) / side), _latitude(y / side)
    )


def tile_at(zoom: int, lon: float, lat: float) -> tuple[int, int]:
    """Return the tile that holds a position. Positions beyond the grid go to its edge."""
    side = 1 << zoom
    column = (lon + 180) / 360 * side
    row = (1 - math.asinh(math.tan(math.radians(lat))) / math.pi) / 2 * side
    return min(max(math.floor(column), 0), side - 1), min(max(math.floor(row), 0), side - 1)


def _longitude(fraction: float) -> float:
    return fraction * 360 - 180


def _latitude(fraction: float) -> float:
    return math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * fraction))))
