import math
from itertools import pairwise

import pytest

from conformance.report.outlines import cell_outline
from reference.mortie import fast
from reference.mortie.ellipsoid import SPHERICAL
from reference.mortie.exact.geometry import distance_to_cell
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.ids import id_of_nested


def area(ring):
    """On the unit sphere; positive if the ring runs anticlockwise."""
    plane = [(math.radians(lon), math.sin(math.radians(lat))) for lon, lat in ring]
    return sum((x0 - x1) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(plane)) / 2


@pytest.mark.parametrize("order", [0, 1, 2])
def test_each_cell_has_its_share_of_the_sphere_and_lies_round_its_centre(order):
    for nested in range(12 * 4**order):
        rings = cell_outline(id_of_nested(nested, order), SPHERICAL)
        assert sum(map(area, rings)) == pytest.approx(math.pi / 3 / 4**order, rel=2e-3)
        assert all(ring[0] == ring[-1] and area(ring) > 0 for ring in rings)
        assert all(abs(lon) <= 180 and abs(lat) <= 90 for ring in rings for lon, lat in ring)
        lon = (fast.cell_centre(fast.from_nested(nested, order))[1] + 180) % 360 - 180
        assert any(min(ring)[0] <= lon <= max(ring)[0] for ring in rings)


@pytest.mark.parametrize("cell", ["-1" + "1" * 9, "2" + "4" * 29, "-5" + "1" * 12, "4331422", "-1234", "624"])
def test_every_point_is_on_the_cell(cell):
    for ring in cell_outline(cell):
        for lon, lat in ring[::7]:
            assert distance_to_cell(lat, lon, from_decimal(cell)) < 1e-13


def test_the_antimeridian_halves_a_cell_and_a_pole_is_an_edge():
    assert [(min(ring)[0], max(ring)[0]) for ring in cell_outline("-11")] == [(157.5, 180), (-180, -157.5)]
    assert [lon for lon, lat in cell_outline("144")[0] if lat == 90] == [90, 0]
