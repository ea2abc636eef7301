import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.report import binary, charts, coverage
from tests.report import examples


def drawn(*pictures, covered=()):
    return charts.charts([{"severity": "error", "pictures": pictures}], covered)


def wrong_bits(layout, expected, actual):
    fields = binary.word_fields(
        {"layout": layout, "expected_word": str(expected), "actual_word": str(actual)}
    )
    return {f.name: [i for i, (_, wrong) in enumerate(f.actual) if wrong] for f in fields if f.wrong}


def test_wrong_bits_are_marked_in_their_fields():
    assert wrong_bits("morton", 0, 1 << 63 | 1 << 58 | 1 << 7 | 1) == {
        "prefix": [0],
        "1": [1],
        "27": [0],
        "suffix": [5],
    }
    assert wrong_bits("toc", 0, 7 << 30) == {"high": [31], "flag": [0], "low": [0]}


@pytest.mark.parametrize("actual", [5, -1, 1 << 64, "x"])
def test_only_a_different_word_is_drawn(actual):
    assert binary.word_fields({"layout": "toc", "expected_word": "5", "actual_word": str(actual)}) == []


@pytest.mark.parametrize(("fault", "marked"), [(117, ["11"]), (120, ["--"]), (99, [])])
def test_the_faulty_byte_is_marked(fault, marked):
    rows = binary.byte_rows({"bytes": bytes(range(20)).hex(), "bytes_start": 100, "bytes_fault": fault})
    assert [row.offset for row in rows] == ["100", "116"]
    assert [digits for row in rows for digits, _, faulty in row.cells if faulty] == marked


def test_a_position_lands_where_it_is():
    world, plot = drawn({"lat": 45, "lon": 270, "miss_rad": 1e-13})
    assert world.layers[0].dots == "M180 90h0"
    assert plot.layers[0].dots == f"M540 {plot.tolerance}h0"
    assert (plot.tolerance, "1e-13") in plot.decades


def test_a_box_across_the_antimeridian_is_split():
    assert drawn({"bbox": [170, 0, -170, 10]}).map.layers[0].boxes == "M0 160h20v20h-20zM700 160h20v20h-20z"


def test_the_view_follows_the_data_and_not_a_tile_of_low_zoom():
    city = [[10.0, 50.0, 10.2, 50.1]]
    cropped = drawn({"bbox": [-180, -85, 180, 85]}, covered=city).map
    assert cropped.meridians == drawn(covered=city).map.meridians
    assert "10.1°E" in dict(cropped.meridians).values()
    assert cropped.layers[0].boxes == "M0 0h720v360h-720z"
    assert not drawn({"bbox": [-170, 0, -169, 1]}, covered=city).map.locator


NUMBER = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-200, 200)
BOX = st.lists(NUMBER, min_size=4, max_size=4)
PICTURE = st.fixed_dictionaries({}, optional={"lat": NUMBER, "lon": NUMBER, "miss_rad": NUMBER, "bbox": BOX})


@given(st.lists(PICTURE, max_size=3), st.lists(BOX, max_size=2))
def test_any_finite_picture_is_drawn_inside_the_frame(pictures, covered):
    for chart in filter(None, drawn(*pictures, covered=covered)):
        for x, y in re.findall(
            r"M(\S+) ([^h]+)h", " ".join(each.dots + each.boxes for each in chart.layers).replace("M", " M")
        ):
            assert -4 <= int(x) <= charts.WIDTH
            assert -4 <= int(y) <= charts.HEIGHT


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ({"unobservable": "It is advice."}, "It is advice."),
        ({"operations": []}, "does not vouch for it"),
        ({"operations": ["toc_encode"]}, "need toc_encode, which the target does not claim"),
        ({"operations": ["cell_at"]}, "were left out"),
    ],
)
def test_coverage_says_why_a_requirement_had_no_case(entry, why):
    report = examples.passing()
    next(each for each in report["requirements"] if each["id"] == examples.UNCHECKED.id).update(entry)
    found = {each.id: each for each in coverage.outcomes(report)}
    assert why in found[examples.UNCHECKED.id].why_unchecked
    assert (found[examples.MET.id].state, found[examples.MET.id].why_unchecked) == ("met", "")


def test_a_damaged_leaf_is_drawn_as_its_cell_and_covers_no_neighbour():
    siblings = [f"5111{digit}" for digit in "1234"]
    found = drawn({"bbox": [0, 0, 1, 1], "cell": siblings[0]}, covered=siblings).map
    cells = [set(re.findall(r"\d+ \d+", path)) for path in found.covered.split("z")[:-1]]
    damaged = set(re.findall(r"\d+ \d+", found.layers[0].boxes))
    assert len(cells) == 4
    assert damaged in cells
    # All four meet in one corner, which for boxes would lie inside them.
    assert len(set.intersection(*cells)) == 1
