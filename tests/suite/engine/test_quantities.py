"""Every quantity has its boundary cases through every operation that carries it, or says why not."""

import json
from dataclasses import replace

import pytest

from conformance.limits import REPLY_BYTES
from conformance.suite.engine import vectors
from conformance.suite.engine.coverage import Lack, boasts, lacks
from conformance.suite.engine.expectation import permitted_by
from conformance.suite.engine.family import Family, accepts
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.quantities import Gap, Quantity, boundaries
from conformance.suite.engine.registry import families, large_families, operations, quantities

SORT, REDUCE = operations()["word_sort"], operations()["toc_reduce"]
LENGTH = Quantity("test/length", "", 0, 200, [SORT, REDUCE])


def test_no_boundary_lacks_a_case_or_a_reason():
    assert list(lacks(quantities(), vectors.load(), families(), large_families())) == []


def test_the_table_covers_both_formats_and_gives_its_reasons():
    names = [each.name for each in quantities()]
    assert len(set(names)) == len(names)
    assert {name.partition("/")[0] for name in names} >= {"stt", "hive", "mortie"}
    assert all(each.operations and all(gap.why for gap in each.gaps) for each in quantities())


def test_boundaries_lie_on_each_side_of_each_type():
    assert boundaries(-200, 300) == [-200, -129, -128, -1, 0, 1, 127, 128, 255, 256, 300]
    assert boundaries(2**31, 2**64 - 1)[1:-1] == [2**32 - 1, 2**32, 2**53, 2**53 + 1, 2**63 - 1, 2**63]
    assert boundaries(900, 1010, [1000]) == [900, 1000, 1001, 1010]


def test_a_value_counts_only_through_its_own_operation():
    quantity = replace(
        LENGTH, gaps=[Gap("Too long.", above=128), Gap("No.", values=[0], operations=[REDUCE])]
    )
    draft = accepts("a", words=[]).carrying({quantity: 0}).carrying({quantity: [1]})
    stored = Family(SORT.requirement, SORT, "small", "", lambda: [draft])
    plan = Plan("b", pytest.fail, size=127, carries={quantity: 127})
    large = LargeFamily(SORT.requirement, SORT, "large", "", lambda: [plan])
    assert list(lacks([quantity], [], [stored], [large])) == [
        Lack(quantity.name, SORT.name, [128]),
        Lack(quantity.name, REDUCE.name, [1, 127, 128]),
    ]


def test_a_measure_finds_values_and_false_claims():
    quantity = replace(LENGTH, most=1, operations=[SORT], measure=lambda _, case: [len(case.input["words"])])
    group = Family(SORT.requirement, SORT, "small", "", lambda: [accepts("a", words=[])]).fill()
    assert [each.values for each in lacks([quantity], [group], [], [])] == [[1]]
    assert [each.values for each in boasts(SORT, group.cases[0], {quantity: [0, 1]})] == [[1]]


@pytest.mark.large
@pytest.mark.parametrize("family", large_families(), ids=lambda family: family.name)
def test_a_large_case_carries_what_it_says_and_its_reply_fits(family):
    for plan, outline in zip(family.plans(), family.outline().cases, strict=True):
        case = outline.made()
        assert list(boasts(family.operation, case, plan.carries)) == [], plan.name
        # Another adapter may print spaces, and more digits.
        assert all(len(json.dumps(each)) < REPLY_BYTES.default / 1.5 for each in permitted_by(case.expect))
