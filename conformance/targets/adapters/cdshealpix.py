"""cdshealpix, the CDS library in Rust. It knows only the sphere."""

from __future__ import annotations

from importlib.metadata import version
from typing import Any

import numpy as np
from astropy.coordinates import Latitude, Longitude
from cdshealpix import nested as library

from ._sphere import SPHERICAL, per_order, per_setting, positions, words_of

NAME = "cdshealpix"
VERSION = version("cdshealpix")
CAPABILITIES = [SPHERICAL]


@per_setting(2, np.float64)
def cell_at(lat: Any, lon: Any, order: int, convention: str) -> Any:
    return words_of(library.lonlat_to_healpix(Longitude(lon, "deg"), Latitude(lat, "deg"), order), order)


@per_order
def cell_centre(nested: Any, order: int, convention: str) -> Any:
    return positions(*(angle.deg for angle in library.healpix_to_lonlat(nested, order)))


@per_order
def cell_corners(nested: Any, order: int, convention: str) -> Any:
    return positions(*(angle.deg for angle in library.vertices(nested, order)))
