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
from reference.mortie.fast.latitude import FORWARD, Floats, as_degrees, converts, harmonics
from reference.mortie.layout import (
    BODY_TUPLES,
    FIRST_POINT_SUFFIX,
    FIRST_TAIL_SUFFIX,
    MAX_ORDER,
    PREFIX_SHIFT,
    TAIL_BLOCK,
)
from reference.mortie.requirements.geometry import INVALID_POSITION
from reference.mortie.requirements.words import CELL_RANGE
from reference.requirement import Rejected

FACE_ERROR = 2e-14
"""No face coordinate (0 to 1 across a base cell) is computed with a greater error than this."""

_SIDE = 2.0**MAX_ORDER
_DEGREE = 11
_POINT = MAX_ORDER + 1
"""Stands for points in the tables by order."""


def cell_at(
    lat: ArrayLike, lon: ArrayLike, order: ArrayLike, convention: str = AUTHALIC
) -> NDArray[np.uint64]:
    """Return the area words of the cells that hold WGS84 positions in degrees. The arguments broadcast.

    Any finite longitude is wrapped. A coordinate that is not finite, or a latitude beyond a pole, is refused.
    """
    return _bin(lat, lon, _as_orders(order), convention, [np.uint64])[0]


def point_at(lat: ArrayLike, lon: ArrayLike, convention: str = AUTHALIC) -> NDArray[np.uint64]:
    """Return the point words of WGS84 positions in degrees, which are checked as in `cell_at`."""
    return _bin(lat, lon, np.array(_POINT), convention, [np.uint64])[0]


def settle(
    lat: ArrayLike, lon: ArrayLike, order: ArrayLike | None, convention: str = AUTHALIC
) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Return `cell_at`, or `point_at` for an order of None, and where that cell surely holds the position.

    That is where the position lies farther than `FACE_ERROR` from every edge.
    """
    orders = np.array(_POINT) if order is None else _as_orders(order)
    words, sure = _bin(lat, lon, orders, convention, [np.uint64, np.bool_])
    return words, sure


def _as_orders(order: ArrayLike) -> NDArray[np.intp]:
    orders = np.asarray(order)
    if orders.size and orders.dtype.kind not in "iu":
        raise TypeError(f"orders must be integers, not {orders.dtype}")
    if (wrong := orders[(orders < 0) | (orders > MAX_ORDER)]).size:
        raise Rejected(CELL_RANGE, f"order {wrong[0]} is not from 0 to {MAX_ORDER}")
    return orders.astype(np.intp, copy=False)


def _bin(
    lat: ArrayLike, lon: ArrayLike, orders: NDArray[np.intp], convention: str, dtypes: list[Any]
) -> list[NDArray[Any]]:
    kernel, inputs = partial(_kernel, converts(convention)), [as_degrees(lat), as_degrees(lon)]
    if orders.ndim:
        return map_chunks(kernel, [orders, *inputs], dtypes)
    return map_chunks(partial(kernel, orders), inputs, dtypes)


def _kernel(
    authalic: bool,
    order: NDArray[np.intp],
    lat: Floats,
    lon: Floats,
    words: NDArray[np.uint64],
    sure: NDArray[np.bool_] | None = None,
) -> None:
    column, grid = project(lat, lon, authalic)
    if sure is not None:
        width = np.ldexp(1.0, np.maximum(MAX_ORDER - order, 0))
        gap = np.abs(grid - np.rint(grid / width) * width).min(axis=0)
        np.greater(gap, FACE_ERROR * _SIDE, out=sure)
    _pack(column, grid, order, words)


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
    coefficients = fit.convert(kind=np.polynomial.Polynomial).coef / 90.0 ** np.arange(1, 2 * _DEGREE + 2, 2)
    return coefficients, _sigma(np.array([90.0]), coefficients, np.empty(1), np.empty(1)).item()


def _pack(column: Floats, grid: Floats, order: NDArray[np.intp], words: NDArray[np.uint64]) -> None:
    spread, prefixes, bodies, suffixes = _tables()
    whole = grid.clip(0, 2 * _SIDE - 1, out=grid).astype(np.int32)
    x, y = spread.take(whole.view(np.uint16), mode="wrap").view(np.int64)
    y += y
    path = np.bitwise_or(x, y, out=x)

    block = np.right_shift(path, 2 * MAX_ORDER, out=y)
    column *= 4
    column += 16
    block += column.astype(np.intp)
    out = prefixes.take(block, mode="clip", out=words.view(np.int64))
    if order.ndim or order > BODY_TUPLES:
        tail = np.bitwise_and(path, 15, out=y)
        tail += 16 * order
        out |= suffixes.take(tail, mode="clip")
    else:
        out |= order
    path <<= 2
    path &= bodies[order]
    out |= path


@cache
def _tables() -> tuple[NDArray[np.uint32], NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """16 bits spread over 32; prefixes by column from -4 and block; body masks and suffixes by order."""
    spread = np.zeros(1, np.uint32)
    for bit in range(16):
        spread = np.concatenate([spread, spread | np.uint32(1 << 2 * bit)])
    base_cells = [(8 + c % 4, 4 + (c + 1) % 4, 4 + c % 4, c % 4) for c in range(-4, 5)]
    prefixes = (np.array(base_cells, np.uint64) + 1 << PREFIX_SHIFT).view(np.int64)
    bodies = [2**PREFIX_SHIFT - 2 ** (PREFIX_SHIFT - 2 * min(k, BODY_TUPLES)) for k in range(_POINT + 1)]
    tail = np.arange(16)
    parent = FIRST_TAIL_SUFFIX + TAIL_BLOCK * (tail >> 2)
    plain = [np.full(16, order) for order in range(BODY_TUPLES + 1)]
    suffixes = np.array([*plain, parent, parent + (tail & 3) + 1, FIRST_POINT_SUFFIX + tail], np.int64)
    return spread, prefixes.ravel(), np.array(bodies, np.int64), suffixes.ravel()
