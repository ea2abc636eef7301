"""The size of a cell on the sphere of §3."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.fast._inputs import as_orders
from reference.mortie.layout import BASE_CELLS, EARTH_RADIUS_KM

_BASE_AREA = 4 * np.pi * float(EARTH_RADIUS_KM) ** 2 / BASE_CELLS


def cell_area_km2(order: ArrayLike) -> NDArray[np.float64]:
    """Return the area that every cell of an order has."""
    return np.asarray(_BASE_AREA / 4.0 ** as_orders(order))


def cell_scale_km(order: ArrayLike) -> NDArray[np.float64]:
    """Return the square root of that area."""
    return np.asarray(np.sqrt(cell_area_km2(order)))
