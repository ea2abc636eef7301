"""`fast` against `exact` for every operation on words and toc, refusals and their requirements included."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance import wire
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.profiles import TOC, WORDS
from conformance.suite.engine.registry import profiles
from conformance.suite.mortie.toc import draws as times
from conformance.suite.mortie.words import draws
from conformance.targets.adapters.fast import toc as fast_toc
from conformance.targets.adapters.fast import words as fast_words
from reference.mortie import fast
from reference.mortie.exact import toc, words
from reference.requirement import Rejected

ENTRIES = vars(fast_words) | vars(fast_toc)
OPERATIONS = [*profiles()[WORDS], *profiles()[TOC]]
BATCHED = [each for each in OPERATIONS if hasattr(ENTRIES[each.name], "batched")]
randoms = st.randoms(use_true_random=False)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Rejected as refusal:
        return refusal.requirement


def twin(operation, rows):
    entry = ENTRIES[operation.name]
    results = (
        entry(*map(list, zip(*rows, strict=True))) if operation in BATCHED else [entry(*row) for row in rows]
    )
    return [comparable(operation, each) for each in results]


def oracle(operation, rows):
    return [comparable(operation, operation.oracle(*row)) for row in rows]


def comparable(operation, result):
    return f"{result:.13g}" if operation.result == wire.F64 else wire.encode(operation.result, result)


def row_of(operation, rng):
    """The merge of invalid words is free, so there the two need not agree."""
    while True:
        arguments = operation.generate(rng)
        if operation.name != "toc_merge" or operation.expect(arguments)[1] != Survival(required=True):
            return [arguments[name] for name in operation.parameters]


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each.name)
@given(randoms)
def test_one_input(operation, rng):
    rows = [row_of(operation, rng)]
    assert outcome(twin, operation, rows) == outcome(oracle, operation, rows)


@pytest.mark.parametrize("operation", BATCHED, ids=lambda each: each.name)
def test_a_mixed_batch_and_each_refusal_within_one(operation):
    rng = Random(operation.name)
    sound, refused = [], []
    for row in (row_of(operation, rng) for _ in range(600)):
        (sound if isinstance(outcome(oracle, operation, [row]), list) else refused).append(row)
    assert twin(operation, sound) == oracle(operation, sound)
    for row in refused:
        assert outcome(twin, operation, [*sound[:3], row, sound[3]]) is outcome(oracle, operation, [row])


@given(randoms)
def test_functions_that_are_no_operation(rng):
    word, toc_word = draws.any_pattern(rng), times.any_pattern(rng, times.any_time(rng))
    assert fast.is_canonical(word) == words.is_canonical(word)
    assert outcome(lambda: int(fast.canonical(word))) == outcome(words.canonical, word)
    assert fast.toc_is_valid(toc_word) == toc.toc_is_valid(toc_word)


def test_every_prefix_suffix_and_single_bit():
    patterns = [
        prefix << 60 | 1 << bit | suffix
        for prefix in (0, 1, 12, 13)
        for bit in range(6, 61)
        for suffix in range(64)
    ]
    assert fast.is_canonical(patterns).tolist() == list(map(words.is_canonical, patterns))


def test_every_string_one_edit_from_a_sound_one():
    operation = next(each for each in OPERATIONS if each.name == "word_from_decimal")
    for text in ("4", "-12", "5" + "3" * 29, "-6" + "14" * 14 + "2p"):
        for place in {0, 1, 2, len(text) - 2, len(text) - 1, len(text)}:
            for inserted in ("", *"\0 -/01457:opq\x7f\xb1\u0131\U00010031"):
                for edited in (text[:place] + inserted + text[place + cut :] for cut in (0, 1)):
                    expected = outcome(oracle, operation, [[edited]])
                    assert outcome(twin, operation, [[edited]]) == expected
                    if not edited.endswith("\0"):
                        assert (
                            outcome(lambda each: [str(fast.from_decimal(each))], np.array(edited)) == expected
                        )
