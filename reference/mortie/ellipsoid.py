"""The constants of §9, as exact rationals."""

from fractions import Fraction

AUTHALIC = "authalic"
SPHERICAL = "geodetic-spherical"
CONVENTIONS = (AUTHALIC, SPHERICAL)

BOUND = Fraction(1, 10**13)
"""In radians: how far a converted latitude may be off, and so how far a position may lie from its cell."""

FLATTENING = 1 / Fraction("298.257223563")
E2 = FLATTENING * (2 - FLATTENING)

Series = tuple[tuple[Fraction, ...], ...]
"""One row for each harmonic from sin(2x) to sin(10x), and one column for each power from e^2 to e^10."""


def _series(*rows: str) -> Series:
    return tuple(tuple(map(Fraction, row.split())) for row in rows)


FORWARD_SERIES = _series(
    "-1/3  -31/180  -59/560     -42811/604800  -605399/11975040",
    "0     17/360   61/1260     76969/1814400  215431/5987520",
    "0     0        -383/45360  -3347/259200   -1751791/119750400",
    "0     0        0           6007/3628800   201293/59875200",
    "0     0        0           0              -5839/17107200",
)
INVERSE_SERIES = _series(
    "1/3   31/180   517/5040    120389/1814400  1362253/29937600",
    "0     23/360   251/3780    102287/1814400  450739/9979200",
    "0     0        761/45360   47561/1814400   434501/14968800",
    "0     0        0           6059/1209600    625511/59875200",
    "0     0        0           0               48017/29937600",
)


def amplitudes(series: Series, e2: Fraction = E2) -> list[Fraction]:
    """Return F1 to F5, or I1 to I5, in radians."""
    return [sum((term * e2**power for power, term in enumerate(row, start=1)), Fraction()) for row in series]
