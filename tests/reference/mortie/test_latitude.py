"""The oracle's latitude conversion, against the text's figures and upstream's reference values."""

import json
import math
from fractions import Fraction

import pytest

from reference.mortie.ellipsoid import E2, FORWARD_SERIES, INVERSE_SERIES
from reference.mortie.exact import latitude
from reference.mortie.exact.reals import asin_degrees, mp, real, sin_degrees

DIRECTIONS = [(FORWARD_SERIES, "authalic_sine"), (INVERSE_SERIES, "geodetic_sine")]


def residual(series, method, radians, e2=E2):
    closed = mp.asin(getattr(latitude.Ellipsoid(e2), method)(mp.sin(radians)))
    return abs(latitude.by_series(series, radians, e2) - closed)


@pytest.mark.parametrize(("series", "method"), DIRECTIONS)
def test_the_series_is_the_closed_form_through_e10(series, method):
    """With e^2 = 1e-8, any coefficient that is off by 1e-8 would stand out from the e^12 remainder."""
    e2 = Fraction(1, 10**8)
    worst = max(residual(series, method, mp.mpf(step) / 8, e2) for step in range(1, 13))
    assert 1e-3 < worst / real(e2**6) < 0.2


@pytest.mark.parametrize(("series", "method"), DIRECTIONS)
def test_that_proof_notices_a_slip_in_the_last_digit(series, method):
    last = series[-1][-1]
    slipped = (*series[:-1], (0, 0, 0, 0, Fraction(last.numerator, last.denominator + 1000)))
    e2 = Fraction(1, 10**8)
    assert max(residual(slipped, method, mp.mpf(step) / 8, e2) for step in range(1, 13)) > real(e2**6)


@pytest.mark.parametrize(("direction", "stated"), [(0, 6.2e-15), (1, 8.2e-15)])
def test_the_truncation_errors_are_those_of_the_text(direction, stated):
    worst = max(residual(*DIRECTIONS[direction], mp.radians(step / 2)) for step in range(1, 180))
    assert stated - 1e-16 < worst <= stated


def test_the_other_figures_of_the_text():
    flattening = 1 / 298.257223563
    assert flattening * (2 - flattening) == 0.0066943799901413165
    assert float(E2) == 0.006694379990141317
    assert (
        round(max(lat / 20 - latitude.geodetic_to_authalic(lat / 20) for lat in range(880, 920)), 5) == 0.1283
    )


@pytest.mark.parametrize(
    ("key", "method"), [("forward_deg", "authalic_sine"), ("inverse_deg", "geodetic_sine")]
)
def test_the_reference_values_agree_to_their_last_digits(corpus, key, method):
    pairs = json.loads((corpus / "mortie/authalic_reference.json").read_text())[key]
    assert len(pairs) == 51
    for given, expected in pairs:
        found = asin_degrees(getattr(latitude.WGS84, method)(sin_degrees(Fraction(given))))
        assert abs(found - Fraction(expected)) < 1e-22


@pytest.mark.parametrize("convert", [latitude.geodetic_to_authalic, latitude.authalic_to_geodetic])
def test_the_three_edge_rules(convert):
    unchanged = [0.0, 90.0, -90.0, math.inf, -math.inf]
    assert list(map(convert, unchanged)) == unchanged
    assert math.isnan(convert(math.nan))
    assert convert(math.nextafter(90, 0)) <= 90
    assert convert(91.0) == pytest.approx(180 - convert(89.0), abs=1e-13)
