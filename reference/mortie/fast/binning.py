"""Positions to words (§9), with no trigonometry for each point.

One polynomial takes the polar distance to HEALPix's sigma = sqrt(3 (1 - sin(lat))), conversion included.
Nothing cancels on the way, so the poles are as exact as the equator.

The four base cells around longitudes 90c to 90c + 90 form a square: south, east, west and north. Positions
are placed in that square, so the first bit of each coordinate picks the base cell, seams included.
"""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.ellipsoid import AUTHALIC
from reference.mortie.fast._chunks import map_chunks
from reference.mortie.fast._inputs import Flags, Orders, Words, as_orders
from reference.mortie.fast._paths import POINT, words_of, write_words
from reference.mortie.fast.latitude import FORWARD, Floats, as_degrees, converts, harmonics
from reference.mortie.layout import MAX_ORDER, PREFIX_SHIFT
from reference.mortie.requirements.geometry import INVALID_POSITION
from reference.requirement import Rejected

FACE_ERROR = 2e-14
"""No face coordinate (0 to 1 across a base cell) is computed with a greater error than this."""

_SIDE = 2.0**MAX_ORDER
_DEGREE = 11
_BYTES = sum((np.arange(256, dtype=np.uint32) >> bit & 1) << 2 * bit for bit in range(8))
_SPREAD = np.add.outer(_BYTES << 16, _BYTES).ravel()
"""Each 16-bit number with a zero before each of its bits."""
_BASE_CELLS = [(8 + c % 4, 4 + (c + 1) % 4, 4 + c % 4, c % 4) for c in range(-4, 5)]
_PREFIXES = (np.array(_BASE_CELLS, np.uint64).ravel() + 1) << PREFIX_SHIFT
"""By column, counted from longitude -360, and by quarter of its square."""


def cell_at(lat: ArrayLike, lon: ArrayLike, order: ArrayLike, convention: str = AUTHALIC) -> Words:
    """Return the area words of the cells that hold WGS84 positions in degrees. The arguments broadcast.

    Any finite longitude is wrapped. A coordinate that is not finite, or a latitude beyond a pole, is refused.
    """
    return _bin(lat, lon, as_orders(order), convention, [np.uint64])[0]


def point_at(lat: ArrayLike, lon: ArrayLike, convention: str = AUTHALIC) -> Words:
    """Return the point words of WGS84 positions in degrees, which are checked as in `cell_at`."""
    return _bin(lat, lon, np.array(POINT), convention, [np.uint64])[0]


def settle(
    lat: ArrayLike, lon: ArrayLike, order: ArrayLike | None, convention: str = AUTHALIC
) -> tuple[Words, Flags]:
    """Return `cell_at`, or `point_at` for an order of None, and where that cell surely holds the position.

    That is where the position lies farther than `FACE_ERROR` from every edge.
    """
    orders = np.array(POINT) if order is None else as_orders(order)
    words, sure = _bin(lat, lon, orders, convention, [np.uint64, np.bool_])
    return words, sure


def _bin(
    lat: ArrayLike, lon: ArrayLike, orders: Orders, convention: str, dtypes: list[Any]
) -> list[NDArray[Any]]:
    kernel, inputs = partial(_kernel, converts(convention)), [as_degrees(lat), as_degrees(lon)]
    if orders.ndim:
        return map_chunks(kernel, [orders, *inputs], dtypes)
    return map_chunks(partial(kernel, orders), inputs, dtypes)


def _kernel(
    authalic: bool,
    order: Orders,
    lat: Floats,
    lon: Floats,
    words: Words,
    sure: Flags | None = None,
) -> None:
    column, grid = project(lat, lon, authalic)
    if sure is not None:
        width = np.ldexp(1.0, np.maximum(MAX_ORDER - order, 0))
        gap = np.abs(grid - np.rint(grid / width) * width).min(axis=0)
        np.greater(gap, FACE_ERROR * _SIDE, out=sure)
    paths = _paths(column, grid)
    if order.ndim:
        words[:] = words_of(paths, order)
    else:
        write_words(paths, int(order), words)


def project(lat: Floats, lon: Floats, authalic: bool) -> tuple[Floats, Floats]:
    """Return each position's column, and its x and y in that column's square, in cells of order 29."""
    grid = np.empty((2, lat.size))
    x, y = grid
    polar = np.abs(lat)
    farthest = np.abs(lon, out=x).max()
    if not (polar.max() <= 90 and farthest < np.inf):
        at = np.argmin((polar <= 90) & np.isfinite(lon))
        raise Rejected(INVALID_POSITION, f"latitude {lat[at]}, longitude {lon[at]} is no place on Earth")
    coefficients, at_equator = _polynomial(authalic)
    sigma = _sigma(np.subtract(90, polar, out=polar), coefficients, x, y)

    # Half of the height, which is 2 - sigma in a cap and 1.5 sin(lat) in the belt, without a branch.
    width = sigma.clip(0, 1, out=x)
    height = sigma.clip(1, 2, out=sigma)
    height *= height
    np.subtract(at_equator * at_equator, height, out=height)
    height *= 0.5
    height += 1
    height -= width
    height *= _SIDE / 2
    np.copysign(height, lat, out=height)

    east = np.divide(lon if farthest <= 360 else np.fmod(lon, 360), 90, out=polar)
    column = np.floor(east)
    east -= column
    east -= 0.5
    east *= width
    east *= _SIDE
    height += _SIDE
    np.add(height, east, out=x)
    np.subtract(height, east, out=y)
    return column, grid


def _sigma(polar: Floats, coefficients: Floats, square: Floats, out: Floats) -> Floats:
    np.multiply(polar, polar, out=square)
    np.multiply(square, coefficients[-1], out=out)
    for coefficient in coefficients[-2:0:-1]:
        out += coefficient
        out *= square
    out += coefficients[0]
    out *= polar
    return out


@cache
def _polynomial(authalic: bool) -> tuple[Floats, float]:
    """Return the coefficients of sigma / d in powers of d^2, for a polar distance of d degrees.

    Its own value at the equator comes with it, so that the equator's height can be made exactly 0.
    """

    def ratio(square: Floats) -> Floats:
        polar = np.radians(90 * np.sqrt(square))
        # sin(2 lat) and cos(2 lat), from the polar distance.
        shift = harmonics(FORWARD, np.sin(2 * polar), -np.cos(2 * polar)) if authalic else 0
        return np.asarray(np.sqrt(6) * np.sin((polar - shift) / 2) / np.sqrt(square))

    interpolate = partial(np.polynomial.Chebyshev.interpolate, deg=_DEGREE, domain=[0, 1])
    rough = interpolate(ratio)
    # The second pass takes out the rounding errors of the first.
    fit = rough + interpolate(lambda square: ratio(square) - rough(square))
    coefficients = fit.convert(kind=np.polynomial.Polynomial).coef.astype(np.float64)
    coefficients /= [90.0 ** (2 * power + 1) for power in range(_DEGREE + 1)]
    return coefficients, _sigma(np.array([90.0]), coefficients, np.empty(1), np.empty(1)).item()


def _paths(column: Floats, grid: Floats) -> Words:
    """The arguments' memory is used again, so that the work stays in the cache."""
    grid.clip(0, 2 * _SIDE - 1, out=grid)
    for axis in grid:
        _SPREAD.take(axis.astype(np.int32).view(np.uint16), out=axis.view(np.uint32), mode="wrap")
    x, y = grid.view(np.int64)
    y += y
    x |= y
    column *= 4
    np.add(column, 16, out=y, casting="unsafe")
    y += np.right_shift(x, 2 * MAX_ORDER, out=column.view(np.int64))
    paths: Words = x.view(np.uint64)
    paths <<= 2
    paths &= 2**PREFIX_SHIFT - 1
    paths |= _PREFIXES.take(y, out=column.view(np.uint64), mode="wrap")
    return paths
