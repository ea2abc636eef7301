"""Triangles against the area of their polygon."""

import math
from dataclasses import replace

import pytest

from conformance.suite.stt.specimens import scenes
from reference.stt.exact.triangles import triangles_of
from tests.validate.stt.faults import HOME, alone
from tests.validate.stt.judging import judged

COVER = "stt/payload/triangles-cover"
FIRST, SECOND = (0, 1, 2, 0, 2, 3), (5, 6, 7, 5, 7, 8)
FORMS = pytest.mark.parametrize("metres", [None, 1.0])


def ring(*corners, unit=0.01):
    return tuple((HOME[0] + unit * x, HOME[1] + unit * y) for x, y in (*corners, corners[0]))


def square(west, unit=0.01):
    return ring((west, 0), (west + 1, 0), (west + 1, 1), (west, 1), unit=unit)


def job_of(rings, triangles=None, parts=(0,), metres=None):
    layer = scenes.polygons()
    feature = replace(layer.features[0], geometry=rings, part_offsets=parts)
    feature = replace(feature, triangles=triangles or triangles_of(feature))
    job = judged(alone(replace(layer, features=(feature,)), grid_metres=metres))
    assert job.findings.checked[COVER]
    return job


def shares(job):
    return [tally.samples[0]["actual"] for (name, _), tally in job.findings.tallies.items() if name == COVER]


@FORMS
@pytest.mark.parametrize("parts", [(0, 1), (0,)])
def test_two_squares_need_triangles_for_both(parts, metres):
    rings = square(0), square(2)
    assert shares(job_of(rings, FIRST, parts, metres))
    assert not shares(job_of(rings, FIRST + SECOND, parts, metres))


def test_a_polygon_of_a_few_centimetres_is_judged():
    assert shares(job_of((square(0, 5e-7),), FIRST[:3])) == ["50.0000%"]
    assert not shares(job_of((square(0, 5e-7),), FIRST))


@FORMS
def test_triangles_may_wind_either_way(metres):
    assert not shares(job_of((square(0),), (0, 1, 2, 0, 3, 2), metres=metres))


def test_slivers_that_a_coarse_grid_turns_over_are_no_fault():
    circle = ring(*((math.cos(step * math.pi / 100), math.sin(step * math.pi / 100)) for step in range(200)))
    assert not shares(job_of((circle,), metres=50.0))


@pytest.mark.parametrize(
    "rings",
    [
        (ring((0, 0), (3, 2), (3, 0), (0, 1)),),
        (ring((0, 0), (4, 0), (0, 4)), ring((0, 1), (0, 2), (1, 1))),
        (ring((0, 0), (4, 0), (0, 4)), ring((3, 3), (3, 4), (4, 3))),
    ],
    ids=["crossing", "hole-clipped", "hole-left-outside"],
)
def test_a_tangled_polygon_is_not_judged(rings):
    job = job_of(rings, (0, 1, 2))
    assert not shares(job) and any("tangled" in text for text in job.findings.skipped)
