"""mortie's latitude conversion, binning, centres and corners, through each of their entry points."""

from __future__ import annotations

from typing import Any

import mortie
import numpy as np

from .._entries import Function, given
from .._sphere import AUTHALIC, SPHERICAL, per_setting, positions, words_of
from ._classes import Array

_CONVERTS = hasattr(mortie, "geodetic_to_authalic")
_positions = per_setting(2, np.float64)


def _words(function: Function) -> Function:
    """Before 0.9.1 an array must be of one order, so each word gets an array of its own."""
    if hasattr(mortie, "orders_of"):
        return per_setting(1, np.uint64)(function)
    return lambda word, convention: function(np.array([word], np.uint64), convention)[0]


def _named(convention: str | None) -> dict[str, str]:
    return {"latitude": convention} if _CONVERTS and convention is not None else {}


if _CONVERTS:
    # Listed, since a target that lists none is taken to have every capability of stores too.
    CAPABILITIES = [AUTHALIC, SPHERICAL]
    geodetic_to_authalic = per_setting(1, np.float64)(mortie.geodetic_to_authalic)
    authalic_to_geodetic = per_setting(1, np.float64)(mortie.authalic_to_geodetic)
    geodetic_to_authalic__scalar = mortie.geodetic_to_authalic
    authalic_to_geodetic__scalar = mortie.authalic_to_geodetic
else:
    # Before 0.9.8 there is one convention, and no argument to name it.
    CAPABILITIES = [SPHERICAL]


@_positions
def cell_at(lat: Any, lon: Any, order: int, convention: str | None) -> Any:
    return mortie.geo2mort(lat, lon, order, **_named(convention))


def cell_at__scalar(lat: float, lon: float, order: int, convention: str | None) -> Any:
    return mortie.geo2mort(lat, lon, order, **_named(convention)).item()


@given(Array, "from_latlon")
@_positions
def cell_at__pandas(lat: Any, lon: Any, order: int, convention: str | None) -> Any:
    return np.asarray(Array.from_latlon(lat, lon, order, **_named(convention)))


@_positions
def cell_at__uniq(lat: Any, lon: Any, order: int, convention: str | None) -> Any:
    return words_of(
        np.atleast_1d(mortie.geo2uniq(lat, lon, order, **_named(convention))) - 4 * 4**order, order
    )


@_positions
def point_at(lat: Any, lon: Any, convention: str | None) -> Any:
    return mortie.geo2mort(lat, lon, **_named(convention))


def point_at__scalar(lat: float, lon: float, convention: str | None) -> Any:
    return mortie.geo2mort(lat, lon, **_named(convention)).item()


@given(Array, "from_latlon")
@_positions
def point_at__pandas(lat: Any, lon: Any, convention: str | None) -> Any:
    return np.asarray(Array.from_latlon(lat, lon, points=True, **_named(convention)))


@_words
def cell_centre(words: Any, convention: str | None) -> Any:
    lat, lon = np.atleast_1d(*mortie.mort2geo(words, **_named(convention)))
    return positions(lon, lat)


def cell_centre__scalar(word: int, convention: str | None) -> Any:
    return [each.item() for each in mortie.mort2geo(np.uint64(word), **_named(convention))]


@_words
def cell_corners(words: Any, convention: str | None) -> Any:
    rings = mortie.mort2polygon(words, **_named(convention))
    # One word gives a bare ring, and each ring ends where it began.
    return [ring[:-1] for ring in ([rings] if len(words) == 1 else rings)]


def cell_corners__scalar(word: int, convention: str | None) -> Any:
    return mortie.mort2polygon(np.uint64(word), **_named(convention))[:-1]
