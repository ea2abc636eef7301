"""hpgeom, a C port of the HEALPix geometry. It knows only the sphere."""

from __future__ import annotations

from typing import Any

import hpgeom
import numpy as np

from ._sphere import SPHERICAL, per_order, per_setting, positions, words_of

NAME = "hpgeom"
VERSION = hpgeom.__version__
CAPABILITIES = [SPHERICAL]


@per_setting(2, np.float64)
def cell_at(lat: Any, lon: Any, order: int, convention: str) -> Any:
    return words_of(hpgeom.angle_to_pixel(2**order, lon, lat), order)


@per_order
def cell_centre(nested: Any, order: int, convention: str) -> Any:
    return positions(*hpgeom.pixel_to_angle(2**order, nested))


@per_order
def cell_corners(nested: Any, order: int, convention: str) -> Any:
    return positions(*hpgeom.boundaries(2**order, nested))
