"""What `reference.mortie.fast` promises about shapes, dtypes and bad arguments."""

import numpy as np
import pytest

from reference.mortie import fast
from reference.mortie.exact import strings, toc
from reference.mortie.requirements import timescale as of_time
from reference.mortie.requirements import toc as of_toc
from reference.mortie.requirements import words as of_words

WORDS = fast.from_decimal([["1", "-2", "3412"], ["-61", "444", "-1234"]])
TIMES = np.arange(6, dtype=np.uint64).reshape(2, 3) * 10**17 + 45 * 10**17
TOCS = fast.toc_from_time(TIMES)

CALLS = {
    "is_valid": (WORDS, fast.is_valid),
    "is_canonical": (WORDS, fast.is_canonical),
    "canonical": (WORDS, fast.canonical),
    "order_of": (WORDS, fast.order_of),
    "base_cell_of": (WORDS, fast.base_cell_of),
    "is_point": (WORDS, fast.is_point),
    "from_nested": (TIMES >> 3, lambda ids: fast.from_nested(ids, 29, point=True)),
    "to_nested": (WORDS, lambda words: fast.to_nested(words)[0]),
    "coarsen": (WORDS, lambda words: fast.coarsen(words, 1)),
    "contains": (WORDS, lambda words: fast.contains(WORDS[0, 1], words)),
    "to_decimal": (WORDS, fast.to_decimal),
    "to_legacy_i64": (WORDS, fast.to_legacy_i64),
    "rank_to_xy": (TIMES >> 6, lambda ranks: fast.rank_to_xy(ranks, 29)[1]),
    "xy_to_rank": (TIMES >> 40, lambda x: fast.xy_to_rank(x, 5, 29)),
    "toc_from_time": (TIMES, fast.toc_from_time),
    "toc_from_range": (TIMES, lambda ends: fast.toc_from_range(7, ends)),
    "toc_decode": (TOCS, lambda words: fast.toc_decode(words)[1]),
    "toc_is_range": (TOCS, fast.toc_is_range),
    "toc_is_valid": (TOCS, fast.toc_is_valid),
    "toc_merge": (TOCS, lambda words: fast.toc_merge(words, TOCS[0, 1])),
    "toc_overlaps": (TOCS, lambda words: fast.toc_overlaps(words, 0, TIMES[1, 0])),
    "toc_contains": (TOCS, lambda words: fast.toc_contains(words, 0, TIMES[1, 0])),
    "time_to_utc": (TIMES, fast.time_to_utc),
    "time_to_gps": (TIMES, fast.time_to_gps),
    "time_from_gps": (TIMES >> 1, fast.time_from_gps),
}
OTHER_CALLS = {
    "from_decimal": (fast.to_decimal(WORDS), fast.from_decimal),
    "from_legacy_i64": (fast.to_legacy_i64(WORDS), fast.from_legacy_i64),
    "time_from_utc": (fast.time_to_utc(TIMES), fast.time_from_utc),
    "cell_area_km2": (fast.order_of(WORDS), fast.cell_area_km2),
}


@pytest.mark.parametrize("name", CALLS | OTHER_CALLS)
def test_any_shape_and_layout_gives_the_same_elements(name):
    values, call = (CALLS | OTHER_CALLS)[name]
    values = values.copy()
    values.flags.writeable = False
    whole = call(values)
    assert whole.shape == values.shape
    for index in (np.s_[:, ::-2], np.s_[0, ::2], np.s_[:0], np.s_[1, 1, ...], np.s_[:, None, :]):
        np.testing.assert_array_equal(call(values[index]), whole[index], strict=True)
    np.testing.assert_array_equal(call(values.T), whole.T, strict=True)
    np.testing.assert_array_equal(call(values.astype(values.dtype.newbyteorder())), whole, strict=True)
    np.testing.assert_array_equal(call([]), whole.ravel()[:0], strict=True)


@pytest.mark.parametrize("name", CALLS | OTHER_CALLS)
def test_arrays_of_many_pieces(name):
    values, call = (CALLS | OTHER_CALLS)[name]
    repeats = 12_000 if "legacy" in name or "decimal" in name else 45_000
    assert np.array_equal(call(np.tile(values, repeats)), np.tile(call(values), repeats))


@pytest.mark.parametrize("name", CALLS)
def test_floats_and_negative_integers_are_refused(name):
    values, call = CALLS[name]
    for wrong in (values.astype(float), [1.0], [True], ["1"], [2**63, 0.5], None):
        with pytest.raises(TypeError, match="must be an integer"):
            call(wrong)
    with pytest.raises(fast.Rejected):
        call(np.array([-1]))


def test_a_list_may_straddle_bit_63():
    assert fast.as_words(WORDS.tolist()).tolist() == WORDS.tolist()


@pytest.mark.parametrize(
    ("call", "requirement"),
    [
        (lambda: fast.to_decimal(WORDS.view(np.int64)), of_words.UNSIGNED),
        (lambda: fast.to_decimal([2**64]), of_words.UNSIGNED),
        (lambda: fast.from_nested(0, 28, point=True), of_words.CELL_RANGE),
        (lambda: fast.from_nested(0, 2**70), of_words.CELL_RANGE),
        (lambda: fast.toc_overlaps([], 2, 1), of_toc.INVERTED_WINDOW),
        (lambda: fast.time_from_utc(np.datetime64("2500")), of_time.NO_WRAP),
        (lambda: fast.time_from_utc(np.array(["2000", "1400"], "datetime64[W]")), of_time.NO_WRAP),
        (lambda: fast.time_from_utc(np.array(["2000", "NaT"], "datetime64[s]")), of_time.CONVERSION_RANGE),
    ],
)
def test_a_refusal_names_its_requirement(call, requirement):
    with pytest.raises(fast.Rejected) as caught:
        call()
    assert caught.value.requirement is requirement


@pytest.mark.parametrize("unit", ["Y", "M", "D", "h", "s", "ms", "us", "ns"])
def test_utc_in_any_unit(unit):
    utc = np.array(["1850", "2018"], f"datetime64[{unit}]")
    assert fast.time_from_utc(utc).tolist() == [0, 5301590418000000000]


def test_strings_of_any_container():
    texts = ["-31123", "4"]
    for given in (
        tuple(texts),
        np.array(texts),
        np.array(texts, "U40"),
        np.array(texts, object),
        np.array(texts, "T"),
    ):
        assert fast.from_decimal(given).tolist() == list(map(strings.from_decimal, texts))
    for wrong in (np.array(texts, "S"), [3112], [None]):
        with pytest.raises(TypeError, match="must be a str"):
            fast.from_decimal(wrong)


def test_children_lie_along_a_new_axis():
    cells = fast.children(fast.from_decimal(["12", "-64"]), 2)
    assert fast.to_decimal(cells).tolist() == [["121", "122", "123", "124"], ["-641", "-642", "-643", "-644"]]
    with pytest.raises(ValueError, match="several orders"):
        fast.children(WORDS, 5)


def test_groups_need_offsets_that_cover_the_words():
    assert fast.toc_reduce_groups(TOCS.ravel(), [0, 3, 6]).tolist() == toc.toc_reduce_groups(TOCS.tolist())
    for offsets in ([], [0, 3], [1, 6], [0, 4, 3, 6], [0, 7], [[0, 6]]):
        with pytest.raises(ValueError, match="offsets"):
            fast.toc_reduce_groups(TOCS.ravel(), offsets)
