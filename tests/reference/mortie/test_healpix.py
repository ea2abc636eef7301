"""The oracle's HEALPix geometry, against other libraries and against brute force."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given

from conformance.suite.mortie.geometry import positions
from conformance.suite.mortie.geometry.misses import miss_of
from reference.mortie.ellipsoid import AUTHALIC, BOUND, SPHERICAL
from reference.mortie.exact import distance, geometry, strings, words
from reference.mortie.exact.healpix import Cell, base_cell_at, to_face
from tests.reference.mortie.strategies import cells, orders, placed


@pytest.mark.parametrize(
    ("lat", "lon", "order", "convention", "word"),
    [
        (47, 3, 29, AUTHALIC, 1938819917030467310),
        (30.5, 10.25, 29, AUTHALIC, 6869655896151937263),
        (30.5, 10.25, 29, SPHERICAL, 6870036846034161704),
        (-20.25, 200.5, 29, AUTHALIC, 8166330968969041250),
        (0.5, -179.5, 12, AUTHALIC, 8935230377547530252),
        (-80, 120, 6, AUTHALIC, 11570310392668225542),
    ],
)
def test_known_words(lat, lon, order, convention, word):
    assert geometry.cells_near(lat, lon, order, convention) == [word]
    assert geometry.cell_at(lat, lon, order, convention) == word


@pytest.mark.parametrize(
    ("lat", "lon", "touching"),
    [
        (90, 17, {"144", "244", "344", "444"}),
        (0, 45, {"111", "522", "633", "-344"}),
        (0, 0, {"514", "523", "532", "541"}),
        (60, -90, {"324", "434"}),
        (positions.cap_rim(SPHERICAL), 0, {"133", "422", "544"}),
    ],
)
def test_every_cell_that_touches_a_tie_is_permitted(lat, lon, touching):
    assert set(map(strings.to_decimal, geometry.cells_near(lat, lon, 2, SPHERICAL))) == touching


@pytest.mark.parametrize(("convention", "ellipsoid"), [(AUTHALIC, "WGS84"), (SPHERICAL, "sphere")])
def test_healpix_geo_agrees_on_cells_centres_and_corners(convention, ellipsoid):
    library, rng = pytest.importorskip("healpix_geo.nested"), Random(convention)
    for _ in range(200):
        lat, lon = positions.awkward_position(rng, convention)
        order = positions.any_order(rng)
        nested = library.lonlat_to_healpix(lon, lat, order, ellipsoid)
        word = words.from_nested(nested.item(), order)
        assert word in geometry.cells_near(lat, lon, order, convention)
        centre, corners = (
            find(nested, order, ellipsoid) for find in (library.healpix_to_lonlat, library.vertices)
        )
        theirs = zip(np.append(centre[1], corners[1]), np.append(centre[0], corners[0]), strict=True)
        ours = [Cell.of(word).centre(), *Cell.of(word).corners()]
        for position, place in zip(theirs, ours, strict=True):
            assert distance.angle_between(geometry.place_of(*map(float, position), convention), place) < BOUND


def test_cdshealpix_agrees_on_plain_positions():
    library = pytest.importorskip("cdshealpix.nested")
    from astropy.coordinates import Latitude, Longitude

    lat, lon = np.random.default_rng(1).uniform([-90, -180], [90, 360], (1000, 2)).T
    theirs = library.lonlat_to_healpix(Longitude(lon, "deg"), Latitude(lat, "deg"), 29)
    ours = [geometry.cell_at(*each, 29, SPHERICAL) for each in zip(lat.tolist(), lon.tolist(), strict=True)]
    assert [words.to_nested(word)[0] for word in ours] == theirs.tolist()


@given(placed(), orders)
def test_a_position_lies_in_its_cell_and_in_that_cells_ancestors(position, order):
    lat, lon, convention = position
    word = geometry.cell_at(lat, lon, order, convention)
    assert geometry.distance_to_cell(lat, lon, word, convention) == 0
    assert word in geometry.cells_near(lat, lon, order, convention)
    assert word == words.coarsen(geometry.point_at(lat, lon, convention), order) or order == 29


@given(cells)
def test_a_centre_bins_to_its_cell_and_a_corner_touches_it(cell):
    assert geometry.cells_near(*geometry.cell_centre(cell.word()), cell.order) == [cell.word()]
    assert all(
        cell.word() in geometry.cells_near(*each, cell.order) for each in geometry.cell_corners(cell.word())
    )


def outline_distance(cell, place, steps=24):
    ticks = [Fraction(step, steps) for step in range(steps + 1)]
    outline = [each for tick, end in product(ticks, (0, 1)) for each in ((tick, end), (end, tick))]
    return min(distance.angle_between(cell.place(*each), place) for each in outline)


def test_the_distance_to_a_cell_is_that_to_the_nearest_point_of_its_outline():
    rng = Random(2)
    for _ in range(30):
        cell = positions.awkward_cell(rng)
        lat, lon = geometry.cell_centre(cell.word(), SPHERICAL)
        reach = rng.choice((150, 150 / 2**cell.order))
        lat = min(max(lat + rng.uniform(-reach, reach), -90), 90)
        place = geometry.place_of(lat, lon + rng.uniform(-reach, reach), SPHERICAL)
        if found := distance.distance_to(cell, place):
            assert found * (1 - 1e-12) <= outline_distance(cell, place) <= found + 0.04 / 2**cell.order


def test_ladders_and_the_quick_miss_measure_what_the_oracle_does():
    rng = Random(3)
    for _ in range(150):
        cell = positions.awkward_cell(rng)
        rung = 2.0 ** -rng.randint(max(cell.order + 12, 20), 44)
        place = positions.Ladder(cell, rng.randrange(4), Fraction(rng.randrange(1, 8), 8)).rung(-rung)
        place = place._replace(lon=place.lon % 360)
        exact = float(distance.distance_to(cell, place))
        assert exact == pytest.approx(rung, rel=1e-2, abs=0)
        assert miss_of(cell, place) == pytest.approx(exact, rel=1e-5, abs=0)


def test_no_face_coordinate_is_steeper_than_stated():
    """`cells_near` would overlook a permitted cell if one were."""
    rng, within, anywhere = Random(4), 0, 0
    for _ in range(300):
        start = positions.awkward_cell(rng).place(positions.fraction(rng), positions.fraction(rng))
        home = Cell(base_cell_at(start), 0, 0, 0)
        x, y = to_face(home.base_cell, start)
        end = home.place(*(each + Fraction(rng.randint(-99, 99), 2**70) for each in (x, y)))
        angle = float(distance.angle_between(start, end))
        for base_cell in range(12):
            pairs = zip(to_face(base_cell, start), to_face(base_cell, end), strict=True)
            slope = max(abs(first - second) for first, second in pairs) / angle
            anywhere = max(anywhere, slope)
            within = max(within, slope) if base_cell == home.base_cell else within
    assert 1.2 < within < distance.STEEPEST_WITHIN
    assert within < anywhere < distance.STEEPEST
