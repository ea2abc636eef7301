import json
import math

import pytest

from conformance.inspection.antimeridian import on_the_globe
from tests.inspection.using import UPSTREAM, inspected


def cut(kind, coordinates):
    return on_the_globe({"type": kind, "coordinates": coordinates})


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


@pytest.mark.parametrize("beyond", [-170, 190])
def test_a_line_is_cut_where_it_crosses(beyond):
    halves = [[[170, 0], [180, 5]], [[-180, 5], [-170, 10]]]
    assert cut("LineString", [[170, 0], [beyond, 10]])["coordinates"] == halves
    assert cut("LineString", [[beyond, 10], [170, 0]])["coordinates"] == [each[::-1] for each in halves[::-1]]


def test_a_polygon_is_cut_and_keeps_its_hole():
    west, east = cut("Polygon", [box(170, 0, -170, 10)[::-1], box(-175, 2, -172, 4)])["coordinates"]
    assert {tuple(each) for each in west[0]} == {tuple(each) for each in box(170, 0, 180, 10)}
    assert (len(west), east[1]) == (1, box(-175, 2, -172, 4)[::-1])


def test_a_ring_round_a_pole_holds_it():
    parts = cut("Polygon", [[[0, -80], [120, -80], [-120, -80], [0, -80]]])["coordinates"]
    assert [(min(ring), max(ring)) for (ring,) in parts] == [([0, -90], [180, -80]), ([-180, -90], [0, -80])]


def test_what_only_touches_the_edges_is_left_alone():
    for kind, shape in (
        ("Polygon", [box(-180, -85, 180, 85)]),
        ("LineString", [[-180, 0], [-170, 0], [-180, 5]]),
    ):
        assert cut(kind, shape) == {"type": kind, "coordinates": shape}
    assert cut("Point", [181, 5, 9])["coordinates"] == [-179, 5, 9]
    assert cut("Point", [math.nan, 0]) is cut("LineString", []) is cut("Polygon", [[]]) is None


def test_upstreams_tile_at_the_seam_keeps_to_its_side(tmp_path):
    inspected(UPSTREAM / "seam", "--tile", "3/0/3", "--report", tmp_path / "a.geojson")
    (feature,) = json.loads((tmp_path / "a.geojson").read_bytes())["features"]
    assert {lon for lon, _ in feature["geometry"]["coordinates"][0]} == {-180, -179}
