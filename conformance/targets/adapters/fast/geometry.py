"""Latitude, binning, centres and corners. A batch is one call for each order and convention in it."""

from typing import Any

import numpy as np

from reference.mortie import fast

from .._entries import batched
from .._sphere import per_setting, positions


def _named(convention: str | None) -> list[str]:
    return [] if convention is None else [convention]


geodetic_to_authalic = batched(fast.geodetic_to_authalic)
authalic_to_geodetic = batched(fast.authalic_to_geodetic)


@per_setting(2, np.float64)
def cell_at(lat: Any, lon: Any, order: int, convention: str | None) -> Any:
    return fast.cell_at(lat, lon, order, *_named(convention))


@per_setting(2, np.float64)
def point_at(lat: Any, lon: Any, convention: str | None) -> Any:
    return fast.point_at(lat, lon, *_named(convention))


@per_setting(1, np.uint64)
def cell_centre(words: Any, convention: str | None) -> Any:
    lat, lon = fast.cell_centre(words, *_named(convention))
    return positions(lon, lat)


@per_setting(1, np.uint64)
def cell_corners(words: Any, convention: str | None) -> Any:
    lat, lon = fast.cell_corners(words, *_named(convention))
    return positions(lon, lat)
