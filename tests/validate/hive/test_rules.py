import json
import random
from functools import cache, partial

import pytest

from conformance.report.findings import Findings, Severity
from conformance.validate.engine.rules import claimed_by, rules_of, switched_off
from conformance.validate.hive import survey
from conformance.validate.hive.batch import Batch
from conformance.validate.hive.site import Scope
from reference.files import write_folder
from reference.mortie.requirements import coverage, dggs, hive, leaf_data
from reference.requirement import Requirement
from reference.storage import LocalStore
from tests.validate.guard import never_fired
from tests.validate.hive.faults import CLEAN, FAULTS, KEY, ROUNDED, box_only, explicit, v1, yearly
from tests.validate.hive.specimen import Unlisted, found, validated
from tests.validate.samples import bare_numbers

VALIDATOR = "conformance.validate.hive"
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
    "6.1/core-codecs",
    "6.1/unwritten-chunks",
    "6.1/written-data",
    "6.1/written-layout",
    "6.3/append-keeps",
    "6.3/membership",
    "6.3/rerun-replaces",
    "6.3/time-range-spans",
}


def damaged(rule, name):
    return dict(FAULTS[rule.removeprefix("mortie/")][name]())


def found_in(store):
    return found(validated(store))


def blamed(shallow):
    """What is found when reading a leaf kills the worker."""
    batch = Batch(Scope("", v1().manifest), (survey.Found("4/1/1/411.zarr", "411"),), shallow)
    batch.blame(findings := Findings())
    return findings.broken()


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
        "count-of-some-observations": ["Whether cells that are marked as occupied hold data"],
        "ragged": ["Lost or altered values"],
    }.get(name, [])


@pytest.mark.parametrize(("rule", "name"), CASES)
def test_one_fault_gives_one_finding(rule, name):
    job = validated(damaged(rule, name))
    assert (set(found(job)), job.unjudged) == ({rule}, [])
    assert bare_numbers(job.findings) == []


@pytest.mark.parametrize("rule", FAULTS)
def test_a_valid_twin_meets_each_rule(rule):
    assert f"mortie/{rule}" in checked_in_clean_stores()


def test_every_rule_has_a_faulty_store():
    values = (value for module in (coverage, dggs, hive, leaf_data) for value in vars(module).values())
    observable = {each.id for each in values if isinstance(each, Requirement) and not each.unobservable}
    assert observable == {f"mortie/{rule}" for rule in FAULTS.keys() | OF_PROGRAMS}


def test_the_validator_claims_just_the_requirements_that_a_store_can_break():
    assert {each.id for each in claimed_by(VALIDATOR)} == {f"mortie/{rule}" for rule in FAULTS}


def test_switching_off_any_one_rule_loses_a_finding(tmp_path):
    linked = v1()
    write_folder(tmp_path, linked)
    (tmp_path / linked.key("{leaf}/4/x")).symlink_to("count")
    past_year_9999 = yearly().moc(time_range=["9999-01-01", "9999-12-31T23:00:00-02:00"])
    faults = [
        *((rule, partial(found_in, damaged(rule, name))) for rule, name in CASES),
        # A box without an encoding is a warning too.
        ("mortie/7.1/box-covers", partial(found_in, box_only().stamp(cells_with_data=7))),
        ("mortie/7.1/box-covers", partial(found_in, box_only().envelope(box=["4111", "41122", None, None]))),
        ("mortie/6.1/zarr-metadata", partial(found_in, LocalStore(tmp_path))),
        ("mortie/6.3/label-grammar", partial(found_in, Unlisted(past_year_9999))),
        ("mortie/6.1/zarr-metadata", partial(blamed, shallow=True)),
        ("mortie/6.1/chunks-readable", partial(blamed, shallow=False)),
    ]
    assert never_fired(rules_of(VALIDATOR), faults) == set()


def test_a_rule_that_is_switched_off_is_not_reported_as_checked():
    (rule,) = (each for each in rules_of(VALIDATOR) if hive.STAMP_COMPLETE in each.requirements)
    assert hive.STAMP_COMPLETE.id in checked_in_clean_stores()
    with switched_off(rule):
        assert hive.STAMP_COMPLETE.id not in validated(v1()).findings.checked


def test_listing_by_level_finds_the_same_as_listing_whole(monkeypatch):
    stores = [damaged(*case) for case in CASES if case[0].startswith("mortie/6")]
    whole = [validated(store, shallow=True) for store in stores]
    monkeypatch.setattr(survey, "KEYS_IN_A_BRANCH", 0)
    for store, first in zip(stores, whole, strict=True):
        second = validated(store, shallow=True)
        assert (found(second), second.facts) == (found(first), first.facts)


def test_missing_shards_are_counted_in_a_warning():
    ((_, severity), tally), *others = validated(v1().remove("4")).findings.tallies.items()
    assert (severity, tally.count, others) == (Severity.WARNING, 2, [])
    assert tally.samples[0]["message"] == (
        "2 of the 3 listed shards have no stamped leaf, here the shards 411 to 412: "
        "either leaves are lost or the MOC is stale"
    )


def test_a_roll_up_has_keys_of_shards_below_it():
    for keys, expected in ([KEY, KEY + (1 << 56)], 0), ([KEY, ROUNDED], 1):
        store = v1().put("4/1/submap.rollup.json", json.dumps({"payload": {"shard_keys": keys}}).encode())
        assert found_in(store).get("mortie/6.1/stored-shard-key", 0) == expected


def test_sidecars_are_checked_on_a_server_that_cannot_list():
    assert found_in(Unlisted(v1().record(shard_key=ROUNDED))) == {"mortie/6.1/stored-shard-key": 1}
    assert found_in(Unlisted(explicit().record("stats_freeze.json"))) == {"mortie/6.1/orphan-sidecar": 1}


def test_the_order_of_a_listing_does_not_matter():
    store = damaged("mortie/9/one-convention", "one-leaf")
    shuffled = dict(random.Random(1).sample(sorted(store.items()), len(store)))
    assert validated(shuffled).findings == validated(store).findings
