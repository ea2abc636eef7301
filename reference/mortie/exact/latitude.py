"""Geodetic and authalic latitude (§9), by the closed form: Snyder 1987, equations 3-11 and 3-12."""

import math
from collections.abc import Callable
from fractions import Fraction

from reference.mortie.ellipsoid import AUTHALIC, CONVENTIONS, E2, Series, amplitudes
from reference.mortie.exact.reals import Number, Real, asin_degrees, mp, real, sin_degrees
from reference.mortie.requirements.geometry import VOCABULARY
from reference.requirement import Rejected


class Ellipsoid:
    """Maps the sine of one kind of latitude to the sine of the other."""

    def __init__(self, e2: Fraction) -> None:
        self._e2 = real(e2)
        self._e = mp.sqrt(self._e2)
        self._q_at_pole = self._q(mp.one)

    def _q(self, sine: Real) -> Real:
        """Snyder's q, without the factor 1 - e^2, which cancels."""
        return sine / (1 - self._e2 * sine * sine) + mp.atanh(self._e * sine) / self._e

    def authalic_sine(self, geodetic_sine: Real) -> Real:
        return self._q(geodetic_sine) / self._q_at_pole

    def geodetic_sine(self, authalic_sine: Real) -> Real:
        # Newton's method doubles the digits each time, from the two that the first guess has.
        sine = authalic_sine
        for _ in range(5):
            slope = 2 / (1 - self._e2 * sine * sine) ** 2
            sine -= (self._q(sine) - authalic_sine * self._q_at_pole) / slope
        return sine


WGS84 = Ellipsoid(E2)


def geodetic_to_authalic(lat: float, ellipsoid: Ellipsoid = WGS84) -> float:
    """Convert a latitude in degrees. The result is correctly rounded."""
    return _convert(lat, ellipsoid.authalic_sine)


def authalic_to_geodetic(lat: float, ellipsoid: Ellipsoid = WGS84) -> float:
    """Convert a latitude in degrees. The result is correctly rounded."""
    return _convert(lat, ellipsoid.geodetic_sine)


def _convert(lat: float, map_sine: Callable[[Real], Real]) -> float:
    """The fixed points and the clamp need no code: exact arithmetic cannot overshoot a pole."""
    if not math.isfinite(lat):
        return lat
    # Beyond a pole the text applies its series unclamped, and the series repeats every half turn.
    half_turns = 180 * round(Fraction(lat) / 180)
    return float(half_turns + asin_degrees(map_sine(sin_degrees(Fraction(lat) - half_turns))))


def by_series(series: Series, radians: Real, e2: Fraction = E2) -> Real:
    """Evaluate one of the text's two series, which approximate the closed form."""
    terms = enumerate(amplitudes(series, e2), start=1)
    return radians + sum(real(amplitude) * mp.sin(2 * harmonic * radians) for harmonic, amplitude in terms)


def ingress(lat: Number, convention: str) -> Real:
    """Return the sine of the latitude that the spherical kernel sees for a geodetic one."""
    return WGS84.authalic_sine(sin_degrees(lat)) if _converts(convention) else sin_degrees(lat)


def egress(sine: Real, convention: str) -> Fraction:
    """Return the geodetic latitude, in degrees, for the sine of a latitude of the spherical kernel."""
    return asin_degrees(WGS84.geodetic_sine(sine) if _converts(convention) else sine)


def _converts(convention: str) -> bool:
    if convention not in CONVENTIONS:
        raise Rejected(VOCABULARY, f"the convention {convention!r} is not one of {', '.join(CONVENTIONS)}")
    return convention == AUTHALIC
