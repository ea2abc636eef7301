import random
from functools import cache

import pytest

from conformance.validate.hive import survey
from reference.mortie.requirements import coverage, dggs, hive, leaf_data
from reference.requirement import Requirement
from tests.validate.hive.faults import CLEAN, FAULTS
from tests.validate.hive.specimen import found, validated

CASES = [(f"mortie/{rule}", name) for rule, stores in FAULTS.items() for name in stores]
# These bind programs, so no store can break them alone. The suite has their cases.
OF_PROGRAMS = {
    "6.1/termination",
    "6.1/commit-stamp",
    "6.3/window-bounds",
    "6.5/root-forms",
    "7.2/bit-order",
    "6.3/all-stays-readable",
    "5/writer-records-latitude",
}


def damaged(rule, name):
    return dict(FAULTS[rule.removeprefix("mortie/")][name]())


@cache
def checked_in_clean_stores():
    return {rule for make in CLEAN.values() for rule, n in validated(make()).findings.checked.items() if n}


@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_store_has_no_finding_and_skips_only_what_it_cannot_show(name):
    job = validated(CLEAN[name]())
    assert (found(job), job.unjudged) == ({}, [])
    skipped = sorted(reason.partition(",")[0] for reason in job.findings.skipped)
    assert skipped == {
        "no-count-array": ["Lost or altered values", "Which cells hold data"],
        "ragged": ["Lost or altered values"],
    }.get(name, [])


@pytest.mark.parametrize(("rule", "name"), CASES)
def test_one_fault_gives_one_finding(rule, name):
    job = validated(damaged(rule, name))
    assert (set(found(job)), job.unjudged) == ({rule}, [])


@pytest.mark.parametrize("rule", FAULTS)
def test_a_valid_twin_meets_each_rule(rule):
    assert f"mortie/{rule}" in checked_in_clean_stores()


def test_every_rule_has_a_faulty_store():
    values = (value for module in (coverage, dggs, hive, leaf_data) for value in vars(module).values())
    observable = {each.id for each in values if isinstance(each, Requirement) and not each.unobservable}
    assert observable == {f"mortie/{rule}" for rule in FAULTS.keys() | OF_PROGRAMS}


def test_listing_by_level_finds_the_same_as_listing_whole(monkeypatch):
    stores = [damaged(*case) for case in CASES if case[0].startswith("mortie/6")]
    whole = [validated(store, shallow=True) for store in stores]
    monkeypatch.setattr(survey, "KEYS_IN_A_BRANCH", 0)
    for store, first in zip(stores, whole, strict=True):
        second = validated(store, shallow=True)
        assert (found(second), second.facts) == (found(first), first.facts)


def test_the_order_of_a_listing_does_not_matter():
    store = damaged("mortie/9/one-convention", "one-leaf")
    shuffled = dict(random.Random(1).sample(sorted(store.items()), len(store)))
    assert validated(shuffled).findings == validated(store).findings
