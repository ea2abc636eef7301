"""The laws of morton and toc words, held by the oracle and by its numpy twin."""

import functools
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.suite.mortie.toc import draws as times
from conformance.suite.mortie.words import draws
from reference.mortie import fast
from reference.mortie.exact import ranks, strings, timescale, toc, words
from reference.mortie.toc_layout import Q_END_NS, Q_START_NS, SECOND_NS

EXACT = SimpleNamespace(**vars(ranks) | vars(strings) | vars(toc) | vars(words))
both = pytest.mark.parametrize("library", [EXACT, fast], ids=["exact", "fast"])
randoms = st.randoms(use_true_random=False)


@both
@given(randoms)
def test_round_trips(library, rng):
    word, old = draws.any_word(rng), draws.any_area(rng, 18)
    assert library.from_decimal(library.to_decimal(word)) == word
    assert library.from_nested(*library.to_nested(word), bool(library.is_point(word))) == word
    assert library.from_legacy_i64(library.to_legacy_i64(old)) == old
    depth = draws.any_order(rng)
    rank = draws.any_bits(rng, 2 * depth)
    assert library.xy_to_rank(*library.rank_to_xy(rank, depth), depth) == rank


@given(randoms)
def test_raw_order_is_z_order(rng):
    one = draws.any_word(rng)
    other = draws.any_relative(rng, one)
    assert (one < other) == (words.z_order(one) < words.z_order(other))


@both
@given(randoms)
def test_containment_is_a_string_prefix_and_a_truncation(library, rng):
    outer = draws.any_area(rng, 28)
    inner = draws.any_relative(rng, outer)
    held = library.contains(outer, inner)
    assert held == str(library.to_decimal(inner)).startswith(str(library.to_decimal(outer)))
    assert held == (library.coarsen(inner, library.order_of(outer)) == outer)
    assert outer <= inner or not held


@both
@given(randoms)
def test_children_ascend_and_coarsen_to_their_parent(library, rng):
    parent = draws.any_area(rng, 27)
    order = words.order_of(parent)
    cells = list(map(int, library.children(parent, order + 2)))
    assert cells == sorted(set(cells))
    assert [int(library.coarsen(cell, order)) for cell in cells] == [parent] * 16


@given(randoms)
def test_raw_toc_order_is_by_start_and_then_by_the_tie_breaks(rng):
    around = times.any_time(rng)
    one, other = times.any_word(rng, around), times.any_word(rng, around)
    assert (one < other) == (toc.toc_order(one) < toc.toc_order(other))


@both
@given(randoms)
def test_every_fold_tree_gives_one_valid_word_that_holds_all(library, rng):
    given_words = times.any_words(rng) or [1]
    pending = given_words + rng.choices(given_words, k=2)
    while len(pending) > 1:
        pair = [pending.pop(rng.randrange(len(pending))) for _ in range(2)]
        pending.append(int(library.toc_merge(*pair)))
    (merged,) = pending
    assert merged == library.toc_reduce(given_words) == functools.reduce(toc.toc_merge, given_words)
    assert library.toc_is_valid(merged)
    start, end = toc.toc_decode(merged)
    assert all(library.toc_contains(word, start, max(end, start + 1)) for word in given_words)


@both
@given(randoms)
def test_the_predicates_are_conservative_within_the_slack(library, rng):
    first, last = times.any_interval(rng, times.any_time(rng))
    word = int(library.toc_from_range(first, last))
    start, end = sorted(times.near(rng, rng.choice((first, last))) for _ in range(2))
    meets, fits = start < end and start <= last and first < end, start <= first and last < end
    grazes = last > start - Q_END_NS and first < end + Q_START_NS
    roomy = start <= first - Q_START_NS and last + Q_END_NS <= end
    assert meets <= bool(library.toc_overlaps(word, start, end)) <= grazes
    assert roomy <= bool(library.toc_contains(word, start, end)) <= fits


@given(randoms)
def test_utc_comes_back_from_1972_on_and_internal_time_outside_leap_seconds(rng):
    time = times.any_count(rng)
    utc = timescale.time_to_utc(time)
    inserted = any(0 < step + offset - time <= SECOND_NS for step, offset in timescale.STEPS[1:])
    assert (
        timescale.time_from_utc(utc) == time + inserted * SECOND_NS == fast.time_from_utc(np.datetime64(utc))
    )
    assert timescale.time_to_utc(timescale.time_from_utc(utc)) == utc
