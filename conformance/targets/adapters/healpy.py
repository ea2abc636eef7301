"""healpy, which wraps the HEALPix C++ library. It knows only the sphere."""

from __future__ import annotations

from typing import Any

import healpy
import numpy as np

from ._sphere import SPHERICAL, per_order, per_setting, positions, words_of

NAME = "healpy"
VERSION = healpy.__version__
CAPABILITIES = [SPHERICAL]


def rank_to_xy(rank: int, depth: int) -> Any:
    return healpy.pix2xyf(2**depth, rank, nest=True)[:2]


def xy_to_rank(x: int, y: int, depth: int) -> Any:
    return healpy.xyf2pix(2**depth, x, y, 0, nest=True)


@per_setting(2, np.float64)
def cell_at(lat: Any, lon: Any, order: int, convention: str) -> Any:
    return words_of(healpy.ang2pix(2**order, lon, lat, nest=True, lonlat=True), order)


@per_order
def cell_centre(nested: Any, order: int, convention: str) -> Any:
    return positions(*healpy.pix2ang(2**order, nested, nest=True, lonlat=True))


@per_order
def cell_corners(nested: Any, order: int, convention: str) -> Any:
    outlines = (healpy.boundaries(2**order, int(cell), nest=True) for cell in nested)
    return [positions(*healpy.vec2ang(outline.T, lonlat=True)) for outline in outlines]
