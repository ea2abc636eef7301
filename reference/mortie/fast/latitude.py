"""Geodetic and authalic latitude (§9) over arrays, by the text's two series."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.ellipsoid import AUTHALIC, CONVENTIONS, FORWARD_SERIES, INVERSE_SERIES, amplitudes
from reference.mortie.fast._chunks import map_chunks
from reference.mortie.requirements.geometry import VOCABULARY
from reference.requirement import Rejected

Floats = NDArray[np.float64]

FORWARD = [float(amplitude) for amplitude in amplitudes(FORWARD_SERIES)]
INVERSE = [float(amplitude) for amplitude in amplitudes(INVERSE_SERIES)]


def geodetic_to_authalic(lat: ArrayLike) -> Floats:
    """Convert latitudes in degrees. NaN and the infinities pass through, and nothing is clamped."""
    return map_chunks(partial(_convert, FORWARD), [as_degrees(lat)], [np.float64])[0]


def authalic_to_geodetic(lat: ArrayLike) -> Floats:
    """Convert latitudes in degrees. NaN and the infinities pass through, and nothing is clamped."""
    return map_chunks(partial(_convert, INVERSE), [as_degrees(lat)], [np.float64])[0]


def _convert(series: Sequence[float], lat: Floats, out: Floats) -> None:
    # The shift is added in degrees. It is far less than the way to a pole, so the sum cannot overshoot one.
    double = np.radians(np.where(np.isfinite(lat), lat, 0)) * 2
    np.add(lat, np.degrees(harmonics(series, np.sin(double), np.cos(double))), out=out)


def harmonics(series: Sequence[float], sine: Floats, cosine: Floats) -> Floats:
    """Sum `series[k - 1] * sin(k x)` from the sine and cosine of x, by Clenshaw's recurrence."""
    twice = 2 * cosine
    latest, before = twice * series[-1] + series[-2], np.full_like(twice, series[-1])
    for amplitude in series[-3::-1]:
        np.subtract(amplitude, before, out=before)
        before += twice * latest
        latest, before = before, latest
    latest *= sine
    return latest


def as_degrees(angles: ArrayLike) -> Floats:
    array = np.asarray(angles)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"angles must be real numbers of degrees, not {array.dtype}")
    return array.astype(np.float64, copy=False)


def converts(convention: str) -> bool:
    if convention not in CONVENTIONS:
        raise Rejected(VOCABULARY, f"the convention {convention!r} is not one of {', '.join(CONVENTIONS)}")
    return convention == AUTHALIC
