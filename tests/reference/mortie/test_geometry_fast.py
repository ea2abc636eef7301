"""The numpy twin against the oracle, refusals included."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.suite.mortie.geometry import positions
from reference.mortie import fast
from reference.mortie.ellipsoid import AUTHALIC, CONVENTIONS, SPHERICAL
from reference.mortie.exact import distance, geometry, latitude
from reference.mortie.exact.healpix import Cell, to_face
from reference.mortie.fast import _chunks, binning
from reference.requirement import Rejected
from tests.reference.mortie.strategies import cells, conventions, orders, placed


def refusal_of(function, *arguments):
    try:
        function(*arguments)
    except Rejected as refusal:
        return refusal.requirement
    return None


@pytest.mark.parametrize("name", ["geodetic_to_authalic", "authalic_to_geodetic"])
@given(lat=st.floats(-360, 360) | st.floats(89.999, 90) | st.sampled_from([math.nan, math.inf, -math.inf]))
def test_conversions(name, lat):
    found = getattr(fast, name)(lat).item()
    assert found == pytest.approx(getattr(latitude, name)(lat), rel=0, abs=math.degrees(1e-14), nan_ok=True)
    assert (abs(found) <= 90) == (abs(lat) <= 90)


@given(placed(), orders)
def test_binning_is_permitted_and_is_exact_where_it_is_sure(position, order):
    lat, lon, convention = position
    word, sure = binning.settle(lat, lon, order, convention)
    assert word == fast.cell_at(lat, lon, order, convention)
    assert word.item() in geometry.cells_near(lat, lon, order, convention)
    assert not sure or word == geometry.cell_at(lat, lon, order, convention)
    assert fast.point_at(lat, lon, convention).item() in geometry.points_near(lat, lon, convention)


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_stated_error_bound_has_a_margin_of_two(convention):
    """The error is a smooth function of latitude plus rounding, so a fine grid finds its peak."""
    rng = Random(convention)
    points = [positions.awkward_position(rng, convention) for _ in range(500)]
    points += [(lat / 8, positions.any_longitude(rng)) for lat in range(-720, 721)]
    lat, lon = np.array(points).T
    columns, grid = binning.project(lat, lon, convention == AUTHALIC)
    worst = 0
    for point, column, found in zip(points, columns.tolist(), grid.T.tolist(), strict=True):
        exact = to_face(int(column) % 4 + 8, geometry.place_of(*point, convention))
        worst = max(
            worst, *(abs(Fraction(each) / 2**29 - true) for each, true in zip(found, exact, strict=True))
        )
    assert worst < binning.FACE_ERROR / 2


@pytest.mark.parametrize(("rung", "sure"), [(0, False), (4e-15, False), (1e-13, True)])
def test_only_positions_at_an_edge_are_left_to_the_oracle(rung, sure):
    rng = Random(5)
    for order in (1, 15, 28, 29):
        ladder = positions.Ladder(positions.any_cell(rng, order), rng.randrange(4), positions.fraction(rng))
        assert binning.settle(*geometry.position_of(ladder.rung(rung)), order)[1] == sure


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_ties_on_the_equator_fall_as_the_oracles_do(convention):
    lons = np.arange(-180, 360.1, 11.25)
    expected = [geometry.cell_at(0, lon, 29, convention) for lon in lons.tolist()]
    assert fast.cell_at(0, lons, 29, convention).tolist() == expected


@given(cells, conventions)
def test_centres_and_corners(cell, convention):
    centre, corners = fast.cell_centre(cell.word(), convention), fast.cell_corners(cell.word(), convention)
    lats, lons = (np.append(*each).tolist() for each in zip(centre, corners, strict=True))
    for lat, lon, exact in zip(lats, lons, [cell.centre(), *cell.corners()], strict=True):
        assert distance.angle_between(geometry.place_of(lat, lon, convention), exact) < 1e-14
        assert lon == pytest.approx(float(exact.lon), abs=1e-12)


def test_a_point_is_located_as_its_cell_is():
    cell = Cell(9, 123456789, 87654321, 29)
    assert fast.cell_centre(cell.word(point=True)) == fast.cell_centre(cell.word())


@given(st.floats(), st.floats(), st.integers(-2, 31), st.sampled_from([*CONVENTIONS, "authalic-wgs84"]))
def test_the_same_positions_are_refused(lat, lon, order, convention):
    refused = refusal_of(fast.cell_at, lat, lon, order, convention)
    assert bool(refused) == bool(refusal_of(geometry.cell_at, lat, lon, order, convention))
    assert refusal_of(fast.point_at, lat, lon) == refusal_of(geometry.point_at, lat, lon)


@given(st.integers(-1, 2**64))
def test_the_same_words_are_refused(word):
    assert refusal_of(fast.cell_centre, word) == refusal_of(geometry.cell_centre, word)
    assert refusal_of(fast.cell_corners, word) == refusal_of(geometry.cell_corners, word)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fast.cell_at(1, 2, 3.0),
        lambda: fast.cell_at("1", 2, 3),
        lambda: fast.point_at(1, [None]),
        lambda: fast.geodetic_to_authalic(1j),
        lambda: fast.cell_centre(float(2**60)),
    ],
)
def test_other_types_are_refused(call):
    with pytest.raises(TypeError):
        call()


def test_arguments_broadcast_and_are_left_alone():
    lat, lon, order = np.array([[10.0], [-70.0]]), np.array([5, 200, -30], ">i2"), [0, 28, 29]
    lat.flags.writeable = False
    words = fast.cell_at(lat, lon, order, SPHERICAL)
    expected = [
        [geometry.cell_at(a, int(b), k, SPHERICAL) for b, k in zip(lon, order, strict=True)]
        for a in (10, -70)
    ]
    assert (words.dtype, words.tolist()) == (np.uint64, expected)
    assert fast.cell_centre(words.T)[0].shape == (3, 2)
    assert fast.cell_corners(words)[1].shape == (2, 3, 4)
    assert words.tolist() == expected
    assert fast.cell_at(np.empty((0, 2)), 0, 5).shape == (0, 2)
    assert fast.cell_corners([])[0].shape == (0, 4)


def test_threads_give_the_same_words_and_name_the_first_fault(monkeypatch):
    lat, lon = np.random.default_rng(6).uniform([-90, -180], [90, 360], (13 * _chunks.CHUNK + 7, 2)).T
    monkeypatch.setattr(_chunks, "usable_cores", lambda: 1)
    alone = fast.cell_at(lat, lon, 29)
    monkeypatch.setattr(_chunks, "usable_cores", lambda: 3)
    assert (fast.cell_at(lat, lon, 29) == alone).all()
    assert (fast.cell_at(*fast.cell_centre(alone), 29) == alone).all()
    lat[[4 * _chunks.CHUNK - 1, -1]] = 91, 92
    with pytest.raises(Rejected, match=r"latitude 91\.0"):
        fast.cell_at(lat, lon, 29)
