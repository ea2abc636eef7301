"""Hilbert keys of many tiles, four levels at a step."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.requirement import Rejected
from reference.stt.constants import MAX_ZOOM
from reference.stt.requirements import directory as rules

_LEVELS = 4
_SWAPPED, _FLIPPED = 1, 2


def _steps() -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    """For each orientation and four bits of x and of y: eight bits of the key, and the next orientation."""
    index = np.arange(4 << 2 * _LEVELS)
    state, digits = index >> 2 * _LEVELS, np.zeros_like(index)
    for bit in reversed(range(_LEVELS)):
        x, y = (index >> _LEVELS + bit ^ state >> 1) & 1, (index >> bit ^ state >> 1) & 1
        quadrant = np.where(state & _SWAPPED, 2 * y + x, 2 * x + y)
        digits = digits << 2 | np.array([0, 1, 3, 2])[quadrant]
        state = state ^ np.array([_SWAPPED, 0, _SWAPPED | _FLIPPED, 0])[quadrant]
    return digits.astype(np.uint8), (state << 2 * _LEVELS).astype(np.uint16)


_DIGITS, _NEXT = _steps()


def in_grid(zoom: NDArray[Any], x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.bool_]:
    side = np.int64(1) << (zoom.astype(np.int64) & MAX_ZOOM)
    return np.asarray((zoom >= 0) & (zoom <= MAX_ZOOM) & (x >= 0) & (y >= 0) & (x < side) & (y < side))


def hilbert(zoom: ArrayLike, x: ArrayLike, y: ArrayLike) -> NDArray[np.uint64]:
    """Return the keys, in the shape to which the integer arguments broadcast."""
    zooms, xs, ys = np.broadcast_arrays(zoom, x, y)
    if zooms.size and any(array.dtype.kind not in "iu" for array in (zooms, xs, ys)):
        raise Rejected(rules.TILE_IN_GRID, "zoom, x and y must be integers of at most 64 bits")
    if not (inside := in_grid(zooms, xs, ys)).all():
        at = np.argmin(inside)
        raise Rejected(rules.TILE_IN_GRID, f"there is no tile {zooms.flat[at]}/{xs.flat[at]}/{ys.flat[at]}")
    xs, ys = xs.astype(np.uint32), ys.astype(np.uint32)
    # Each leading zero level swaps the axes, and an even number of levels is walked.
    state = (zooms.astype(np.uint16) & _SWAPPED) << 2 * _LEVELS
    keys = np.zeros(zooms.shape, np.uint64)
    for shift in reversed(range(0, int(zooms.max(initial=0)), _LEVELS)):
        index = state | (xs >> shift & 15) << _LEVELS | ys >> shift & 15
        keys <<= 2 * _LEVELS
        keys |= _DIGITS[index]
        state = _NEXT[index]
    return keys
