"""The size of a cell on the sphere of §3."""

import mpmath

from reference.mortie.exact.words import check_order
from reference.mortie.layout import BASE_CELLS, EARTH_RADIUS_KM

_DIGITS = 40


def nside(order: int) -> int:
    check_order(order)
    return 1 << order


def cell_area_km2(order: int) -> float:
    with mpmath.workdps(_DIGITS):
        return float(_area(order))


def cell_scale_km(order: int) -> float:
    with mpmath.workdps(_DIGITS):
        return float(mpmath.sqrt(_area(order)))


def _area(order: int) -> mpmath.mpf:
    return 4 * mpmath.pi * mpmath.mpf(EARTH_RADIUS_KM) ** 2 / (BASE_CELLS * nside(order) ** 2)
