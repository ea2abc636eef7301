"""healpix-geo, which has the authalic convention on WGS84 as well as the sphere."""

from __future__ import annotations

from importlib.metadata import version
from typing import Any

import numpy as np
from healpix_geo import nested as library

from ._sphere import AUTHALIC, SPHERICAL, per_order, per_setting, positions, words_of

NAME = "healpix-geo"
VERSION = version("healpix-geo")
CAPABILITIES = [AUTHALIC, SPHERICAL]


def _ellipsoid(convention: str | None) -> str:
    """The library has its own names and default. It gets an unknown name as it is."""
    return {AUTHALIC: "WGS84", SPHERICAL: "sphere"}.get(convention or AUTHALIC, str(convention))


@per_setting(2, np.float64)
def cell_at(lat: Any, lon: Any, order: int, convention: str | None) -> Any:
    return words_of(library.lonlat_to_healpix(lon, lat, order, _ellipsoid(convention)), order)


@per_order
def cell_centre(nested: Any, order: int, convention: str | None) -> Any:
    return positions(*library.healpix_to_lonlat(nested, order, _ellipsoid(convention)))


@per_order
def cell_corners(nested: Any, order: int, convention: str | None) -> Any:
    return positions(*library.vertices(nested, order, _ellipsoid(convention)))
