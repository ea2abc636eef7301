"""The Hilbert key of a tile (section 4)."""

from reference.requirement import Rejected
from reference.stt.constants import MAX_ZOOM
from reference.stt.requirements import directory as rules


def in_grid(zoom: int, x: int, y: int) -> bool:
    return 0 <= zoom <= MAX_ZOOM and 0 <= x < 1 << zoom and 0 <= y < 1 << zoom


def hilbert(zoom: int, x: int, y: int) -> int:
    """Return the position of tile (x, y) along the curve that fills the grid of `zoom`."""
    if not in_grid(zoom, x, y):
        raise Rejected(rules.TILE_IN_GRID, f"there is no tile {zoom}/{x}/{y}")
    last = (1 << zoom) - 1
    key = 0
    for bit in reversed(range(zoom)):
        east, south = x >> bit & 1, y >> bit & 1
        key = 4 * key + (3 * east ^ south)
        if not south:
            x, y = (last - y, last - x) if east else (y, x)
    return key
