"""Mistakes and lawful choices in the latitude conversion and the HEALPix geometry."""

import math
import struct
from collections.abc import Callable
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import GEOMETRY
from conformance.suite.mortie.geometry.binning import CELL_AT, POINT_AT
from conformance.suite.mortie.geometry.conversion import TO_AUTHALIC, TO_GEODETIC
from conformance.suite.mortie.geometry.locating import CELL_CENTRE, CELL_CORNERS
from reference.mortie import ellipsoid
from reference.mortie.exact import geometry, healpix, latitude
from reference.mortie.requirements import geometry as must

Oracle = Callable[..., Any]

_INGRESS = "WGS84.authalic_sine(sin_degrees(lat))"
_SIGMA = "mp.sqrt(3 * (1 - abs(sine)))"
_INDEX = "min(floor(side * coordinate), side - 1)"
_IN_FORCE = "conformance.suite.mortie.geometry.conventions"


def _series(forward: str = "FORWARD_SERIES", inverse: str = "INVERSE_SERIES") -> list[Edit]:
    """Convert with these series in place of the closed form."""
    there, back = (f"mp.sin(by_series({series}, mp.asin(sine)))" for series in (forward, inverse))
    imports = "from reference.mortie.ellipsoid import FORWARD_SERIES, INVERSE_SERIES"
    return [
        Edit(latitude, "Ellipsoid.authalic_sine(sine)", "return ...", f"return {there}", imports=imports),
        Edit(latitude, "Ellipsoid.geodetic_sine(sine)", "return ...", f"return {back}"),
        Edit(latitude, "Ellipsoid.geodetic_sine", "for _ in range(5): ...", ""),
    ]


def _conversions(function: Callable[[Oracle, float], float]) -> list[Wrap]:
    return [Wrap(TO_AUTHALIC, function), Wrap(TO_GEODETIC, function)]


def _positions(change: Callable[[float, float], tuple[float, float]]) -> list[Wrap]:
    """Change each position before it is binned."""

    def binned(oracle: Oracle, lat: float, lon: float, *rest: Any) -> Any:
        return oracle(*change(lat, lon), *rest) if geometry.is_position(lat, lon) else oracle(lat, lon, *rest)

    return [Wrap(CELL_AT, binned), Wrap(POINT_AT, binned)]


def _centre(change: Callable[[float, float], tuple[float, float]]) -> Wrap:
    return Wrap(CELL_CENTRE, lambda oracle, *given: change(*oracle(*given)))


def _corners(change: Callable[[float, float], tuple[float, float]]) -> Wrap:
    return Wrap(CELL_CORNERS, lambda oracle, *given: [change(*corner) for corner in oracle(*given)])


def _single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 1e38 else number


def _through_sine(lat: float, lon: float) -> tuple[float, float]:
    return math.degrees(math.asin(math.sin(math.radians(lat)))), lon


def _drifted(lat: float, radians: float) -> float:
    """Move a latitude towards the equator, leaving the fixed points."""
    return lat - math.copysign(math.degrees(radians), lat) if 0 < abs(lat) < 90 else lat


CONVERSION = [
    Mutant(
        "grs80-ellipsoid",
        must.ELLIPSOID,
        "The ellipsoid is GRS80, not WGS84.",
        Edit(ellipsoid, "FLATTENING", "'298.257223563'", "'298.257222101'"),
    ),
    Mutant(
        "eccentricity-eight-digits",
        must.FORWARD_BOUND,
        "The squared eccentricity is the rounded decimal 0.00669438.",
        Edit(ellipsoid, "E2", "FLATTENING * (2 - FLATTENING)", 'Fraction("0.00669438")'),
    ),
    Mutant(
        "forward-series-three-terms",
        must.FORWARD_BOUND,
        "The forward series stops after its third harmonic.",
        *_series(forward="FORWARD_SERIES[:3]"),
    ),
    Mutant(
        "inverse-series-of-snyder",
        must.INVERSE_BOUND,
        "The inverse series is Snyder's published one, which stops at e^6.",
        *_series(inverse="[row[:3] for row in INVERSE_SERIES]"),
    ),
    Mutant(
        "inverse-series-negated",
        must.INVERSE_BOUND,
        "The inverse conversion is the forward series with its signs changed.",
        *_series(inverse="[[-term for term in row] for row in FORWARD_SERIES]"),
    ),
    Mutant(
        "series-last-power-dropped",
        must.FORWARD_BOUND,
        "The forward series lacks its terms in e^10.",
        *_series(forward="[row[:4] for row in FORWARD_SERIES]"),
    ),
    Mutant(
        "series-in-degrees",
        must.FORWARD_BOUND,
        "The series takes the sines of latitudes in degrees.",
        *_series(),
        Edit(latitude, "by_series", "2 * harmonic * radians", "2 * harmonic * mp.degrees(radians)"),
    ),
    Mutant(
        "closed-form-in-binary64",
        must.FORWARD_BOUND,
        "The conversion is asin(q / qp) in binary64, which loses digits near the poles.",
        Edit(latitude, "Ellipsoid.authalic_sine", "self._q(...) / self._q_at_pole", "real(float(OLD))"),
    ),
    Mutant(
        "latitude-always-clamped",
        must.NO_CLAMP_OUTSIDE,
        "A latitude beyond a pole is clamped to the pole.",
        *_conversions(lambda oracle, lat: oracle(min(max(lat, -90.0), 90.0) if math.isfinite(lat) else lat)),
    ),
    Mutant(
        "latitude-folded-at-pole",
        must.NO_CLAMP_OUTSIDE,
        "A latitude beyond a pole is folded back by an arcsine.",
        Edit(latitude, "_convert", "180 * round(Fraction(lat) / 180)", "0"),
    ),
    Mutant(
        "latitude-overshoots-pole",
        must.POLE_CLAMP,
        "The inverse conversion overshoots a pole by an ulp and is not clamped.",
        Wrap(TO_GEODETIC, lambda oracle, lat: oracle(lat) * (1 + 2**-51 * (89.9 < abs(lat) < 90))),
    ),
    Mutant(
        "infinite-latitude-to-nan",
        must.NON_FINITE,
        "An infinite latitude goes through the series and comes out as NaN.",
        Edit(latitude, "_convert", "return lat", "return math.nan"),
    ),
    Mutant(
        "nan-latitude-to-pole",
        must.NON_FINITE,
        "A clamp made of min and max turns NaN into a pole.",
        *_conversions(lambda oracle, lat: 90.0 if math.isnan(lat) else oracle(lat)),
    ),
    Mutant(
        "pole-not-fixed",
        must.FIXED_POINTS,
        "The way to radians and back moves a pole by an ulp.",
        *_conversions(lambda oracle, lat: math.nextafter(lat, 0) if abs(lat) == 90 else oracle(lat)),
    ),
]

CONVENTIONS = [
    Mutant(
        "default-is-spherical",
        must.DEFAULT_CONVENTION,
        "The default convention is still geodetic-spherical.",
        Edit(_IN_FORCE, "in_force", "AUTHALIC", "SPHERICAL"),
    ),
    Mutant(
        "escape-ignored",
        must.SPHERICAL_ESCAPE,
        "Latitudes are converted under geodetic-spherical too.",
        Edit(latitude, "_converts", "return convention == AUTHALIC", "return True"),
    ),
    Mutant(
        "ingress-not-converted",
        must.INGRESS,
        "Latitudes are binned without being converted.",
        Edit(latitude, "ingress", _INGRESS, "sin_degrees(lat)"),
    ),
    Mutant(
        "ingress-converted-twice",
        must.INGRESS,
        "Latitudes are converted twice before they are binned.",
        Edit(latitude, "ingress", _INGRESS, "WGS84.authalic_sine(OLD)"),
    ),
    Mutant(
        "egress-not-converted",
        must.EGRESS,
        "Centres and corners are given in authalic latitude.",
        Edit(latitude, "egress", "WGS84.geodetic_sine(sine)", "sine"),
    ),
    Mutant(
        "egress-converted-forward",
        must.EGRESS,
        "Centres and corners get the forward conversion in place of the inverse.",
        Edit(latitude, "egress", "WGS84.geodetic_sine", "WGS84.authalic_sine"),
    ),
]

BINNING = [
    Mutant(
        "root-six-cut-short",
        must.CELL_ASSIGNMENT,
        "The square root of 6, in the polar caps' projection, is cut to 2.449489743.",
        Edit(healpix, "place_at", _SIGMA, "real(2.449489743) * mp.sqrt((1 - abs(sine)) / 2)"),
    ),
    Mutant(
        "position-drifts-past-band",
        must.CELL_ASSIGNMENT,
        "Latitudes are binned with an error just over the bound of 1e-13 rad.",
        *_positions(lambda lat, lon: (_drifted(lat, 1.5e-13), lon)),
    ),
    Mutant(
        "position-in-single-precision",
        must.CELL_ASSIGNMENT,
        "Positions pass through single precision.",
        *_positions(lambda lat, lon: (_single(lat), _single(lon))),
    ),
    Mutant(
        "position-rounded-to-decimals",
        must.CELL_ASSIGNMENT,
        "Positions are rounded to ten decimals of a degree.",
        *_positions(lambda lat, lon: (round(lat, 10), round(lon, 10))),
    ),
    Mutant(
        "cell-index-rounded",
        must.CELL_ASSIGNMENT,
        "Face coordinates are rounded to the nearest cell, not down.",
        Edit(healpix, "Cell.at", "floor(side * coordinate)", "round(side * coordinate)"),
    ),
    Mutant(
        "cap-rim-rounded",
        must.CELL_ASSIGNMENT,
        "The polar caps begin at a rounded value of 2/3.",
        Edit(healpix, "place_at", "3 * abs(sine) <= 2", "abs(sine) <= 0.667"),
    ),
    Mutant(
        "western-longitude-mirrored",
        must.CELL_ASSIGNMENT,
        "A negative longitude loses its sign.",
        *_positions(lambda lat, lon: (lat, abs(lon))),
    ),
    Mutant(
        "cancellation-at-pole",
        must.POLAR_ASSIGNMENT,
        "The distance from a pole comes from 1 - sin(lat) in binary64, which cancels.",
        Edit(healpix, "place_at", _SIGMA, "mp.sqrt(3 * (1 - abs(float(sine))))"),
    ),
    Mutant(
        "cancellation-at-south-pole",
        must.POLAR_ASSIGNMENT,
        "The formula that avoids cancellation is used only at the north pole.",
        Edit(healpix, "place_at", "3 * (1 - abs(sine))", "3 * (1 - abs(sine if sine > 0 else float(sine)))"),
    ),
    Mutant(
        "cell-index-wraps",
        must.SEAM_ASSIGNMENT,
        "A face coordinate of exactly 1 wraps to the far side of the base cell.",
        Edit(healpix, "Cell.at", _INDEX, "floor(side * coordinate) % side"),
    ),
    Mutant(
        "tiny-longitude-whole-turn",
        must.SEAM_ASSIGNMENT,
        "A tiny negative longitude is wrapped to exactly 360, and lands a quadrant away.",
        *_positions(lambda lat, lon: (lat, 270.0 if lon < 0 and lon + 360 == 360 else lon)),
    ),
    Mutant(
        "area-binned-as-point",
        must.CELL_WORD,
        "Binning at order 29 gives a point word.",
        Edit(geometry, "cell_at", "Cell.at(..., n).word()", "Cell.at(..., n).word(point=n == MAX_ORDER)"),
    ),
    Mutant(
        "point-binned-as-area",
        must.CELL_WORD,
        "Binning a point gives the area word of order 29.",
        Edit(geometry, "point_at", "point=True", ""),
    ),
]

LOCATING = [
    Mutant(
        "centre-axes-exchanged",
        must.CENTRE_IN_CELL,
        "A cell is located with x and y exchanged.",
        Edit(healpix, "Cell.of", "ranks.rank_to_xy(rank, order)", "OLD[::-1]"),
    ),
    Mutant(
        "centre-through-sine",
        must.CENTRE_IN_CELL,
        "A centre's latitude is the arcsine of a binary64 number, which loses digits near the poles.",
        _centre(_through_sine),
    ),
    Mutant(
        "centre-rounded-to-decimals",
        must.CENTRE_ACCURACY,
        "Centres are rounded to nine decimals of a degree.",
        _centre(lambda lat, lon: (round(lat, 9), round(lon, 9))),
    ),
    Mutant(
        "corners-through-sine",
        must.CORNER_ACCURACY,
        "A corner's latitude comes from the arcsine or arccosine of z, which loses digits near the poles.",
        _corners(_through_sine),
    ),
    Mutant(
        "corners-at-edge-middles",
        must.CORNER_ACCURACY,
        "The middles of a cell's edges are given as its corners.",
        Edit(
            healpix,
            "Cell.corners",
            "[self.place(0, 0), self.place(1, 0), self.place(1, 1), self.place(0, 1)]",
            "[self.place(HALF, 0), self.place(1, HALF), self.place(HALF, 1), self.place(0, HALF)]",
        ),
    ),
    Mutant(
        "corners-longitude-clamped",
        must.CORNERS_OF_CELL,
        "A corner's longitude is clamped to 180 and not wrapped.",
        _corners(lambda lat, lon: (lat, min(lon, 180.0))),
    ),
]

LAWFUL = [
    Lawful(
        "ties-go-south",
        [GEOMETRY],
        "A cell owns its northern edges, and a meridian between polar base cells goes west.",
        Edit(healpix, "Cell.at", _INDEX, "max(-floor(-side * coordinate) - 1, 0)"),
        Edit(healpix, "base_cell_at", "place.lon", "(OLD - Fraction(1, 2**2000)) % 360"),
    ),
    Lawful(
        "error-inside-band",
        [GEOMETRY],
        "Every latitude, in or out, is off by 9e-14 rad.",
        *_conversions(lambda oracle, lat: _drifted(oracle(lat), 9e-14)),
        *_positions(lambda lat, lon: (_drifted(lat, 9e-14), lon)),
        _centre(lambda lat, lon: (_drifted(lat, 9e-14), lon)),
        _corners(lambda lat, lon: (_drifted(lat, 9e-14), lon)),
    ),
    Lawful(
        "forward-series-four-terms",
        [GEOMETRY],
        "The text's series are used, without F5, which is smaller than the bound.",
        *_series(forward="FORWARD_SERIES[:4]"),
    ),
    Lawful(
        "positions-respelled",
        [GEOMETRY],
        "Longitudes run from -180 to 180, a pole's is 0, and corners run the other way.",
        _centre(lambda lat, lon: (lat, math.remainder(lon, 360))),
        Wrap(
            CELL_CORNERS,
            lambda oracle, *given: [
                (lat, math.remainder(lon, 360) * (abs(lat) < 90)) for lat, lon in oracle(*given)[::-1]
            ],
        ),
    ),
]
