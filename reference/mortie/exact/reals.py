"""Real numbers for the oracle, in an mpmath context of its own, which leaves a caller's precision alone."""

from fractions import Fraction
from typing import Any

from mpmath import MPContext

mp = MPContext()
# The last double below 90 degrees has 1 - sin(lat) = 2^-105. This leaves 87 bits after that cancellation.
mp.prec = 192

Real = Any
"""A number of `mp`."""

Number = float | Fraction
"""Taken as the exact rational that it is."""


def real(number: Number) -> Real:
    numerator, denominator = number.as_integer_ratio()
    return mp.mpf(numerator) / denominator


def rational(value: Real) -> Fraction:
    """Return exactly the same number. `float` of the result is correctly rounded, denormals included."""
    mantissa, exponent = value.man_exp
    mantissa = -abs(int(mantissa)) if value < 0 else int(mantissa)
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def sin_degrees(angle: Number) -> Real:
    """Exact wherever the sine of a latitude is rational, which is where a position can tie between cells."""
    if abs(angle) == 30:
        return real(angle) / 60
    return mp.sinpi(real(angle) / 180)


def asin_degrees(sine: Real) -> Fraction:
    return rational(mp.asin(sine) / mp.pi * 180)
