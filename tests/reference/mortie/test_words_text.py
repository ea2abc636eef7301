"""The oracle against the figures that the text prints for words, strings, resolutions and ranks."""

import pytest

from reference.mortie.exact import ranks, resolution, strings, words
from reference.mortie.requirements import strings as of_strings
from reference.mortie.requirements import words as of_words
from reference.requirement import Rejected

# Section 3, by order, in the units in which it is printed.
SCALES_KM = (
    "6519.623 3259.812 1629.906 814.953 407.476 203.738 101.869 50.935 25.467 12.734 6.367 3.183 1.592"
)
SCALES_M = "795.852 397.926 198.963 99.482 49.741 24.870 12.435 6.218 3.109 1.554"
SCALES_CM = "77.720 38.860 19.430 9.715 4.857 2.429 1.214"
AREAS_KM2 = """4.25055e+07 1.06264e+07 2.65659e+06 664148 166037 41509.3 10377.3 2594.33 648.582 162.146
    40.5364 10.1341 2.53352"""
AREAS_M2 = """633381 158345 39586.3 9896.58 2474.15 618.536 154.634 38.6585 9.66463 2.41616 0.604039 0.15101
    0.0377525 0.00943811 0.00235953 0.000589882 0.000147471"""
BODY = (2, 0, 3) * 9


def test_resolution_table():
    scales = [
        (each, unit)
        for row, unit in ((SCALES_KM, 1), (SCALES_M, 1e3), (SCALES_CM, 1e5))
        for each in row.split()
    ]
    areas = [(each, unit) for row, unit in ((AREAS_KM2, 1), (AREAS_M2, 1e6)) for each in row.split()]
    for order, (scale, per_km), (area, per_km2) in zip(range(30), scales, areas, strict=True):
        assert f"{resolution.cell_scale_km(order) * per_km:.3f}" == scale
        assert f"{resolution.cell_area_km2(order) * per_km2:.6g}" == area
    assert resolution.nside(29) == 536870912


def test_tail_suffixes_number_a_preorder_walk_and_then_the_points():
    areas = [tail for t28 in range(4) for tail in [(t28,), *((t28, t29) for t29 in range(4))]]
    points = [(t28, t29) for t28 in range(4) for t29 in range(4)]
    elements = [words.Element(9, BODY + tail) for tail in [(), *areas]]
    elements += [words.Element(9, BODY + tail, point=True) for tail in points]
    head = int("1010" + "100011" * 9, 2) << 6
    assert [words.pack(*each) for each in elements] == [head + suffix for suffix in range(27, 64)]
    assert [words.unpack(head + suffix) for suffix in range(27, 64)] == elements


def test_bit_63_is_set_from_base_cell_7_and_the_sign_from_6():
    cells = [words.pack(base_cell, ()) for base_cell in range(12)]
    assert [word >> 63 for word in cells] == [0] * 7 + [1] * 5
    assert " ".join(map(strings.to_decimal, cells)) == "1 2 3 4 5 6 -1 -2 -3 -4 -5 -6"


def test_a_string_prefix_is_an_ancestor():
    ancestor, cell = strings.from_decimal("-311"), strings.from_decimal("-31123")
    assert words.contains(ancestor, cell)
    assert not words.contains(cell, ancestor)
    assert words.coarsen(cell, 2) == ancestor


def test_the_tie_break():
    text = "-6" + "2" * 27 + "34"
    assert strings.from_decimal(text) & 63 == 28 + 2 * 5 + 3 + 1
    assert strings.from_decimal(text + "p") & 63 == 48 + 2 * 4 + 3


def test_binary64_holds_nested_ids_through_order_24():
    last = [words.to_nested(words.pack(11, (3,) * order))[0] for order in (24, 25)]
    assert last[0] < 2**53 < last[1]


def test_the_legacy_cap_is_where_int64_runs_out():
    assert strings.to_legacy_i64(words.pack(11, (3,) * 18)) == -6444444444444444444 > -(2**63)
    assert int(strings.to_decimal(words.pack(0, (0,) * 19))) > 2**63


def test_the_block_of_depth_2():
    rows = [[10, 11, 14, 15], [8, 9, 12, 13], [2, 3, 6, 7], [0, 1, 4, 5]]
    assert [[ranks.xy_to_rank(x, y, 2) for x in range(4)] for y in (3, 2, 1, 0)] == rows
    assert ranks.rank_to_xy(6, 2) == (2, 1)


@pytest.mark.parametrize(
    ("function", "arguments", "requirement"),
    [
        (words.unpack, [0], of_words.NULL_WORD),
        (words.unpack, [13 << 60], of_words.INVALID_PREFIX),
        (words.unpack, [1 << 60 | 1 << 6], of_words.ZERO_FILL),
        (words.unpack, [-1], of_words.UNSIGNED),
        (words.unpack, [2**64], of_words.UNSIGNED),
        (words.pack, [12, ()], of_words.CELL_RANGE),
        (words.pack, [0, (4,)], of_words.CELL_RANGE),
        (words.pack, [0, (0,) * 28, True], of_words.CELL_RANGE),
        (words.from_nested, [48, 1], of_words.CELL_RANGE),
        (strings.from_legacy_i64, [105], of_strings.LEGACY_DIGITS),
        (strings.from_legacy_i64, [int("1" * 20)], of_strings.LEGACY_CAP),
    ],
)
def test_a_refusal_names_its_requirement(function, arguments, requirement):
    with pytest.raises(Rejected) as caught:
        function(*arguments)
    assert caught.value.requirement is requirement
