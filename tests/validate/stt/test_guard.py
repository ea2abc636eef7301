"""Switching off any one rule loses a finding. `tests/remote/test_deployment.py` has the rules for servers."""

from functools import partial
from unittest.mock import patch

from conformance.suite.stt.specimens import every_bundle, everything
from conformance.validate.engine.detection import detect
from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import rules_of
from conformance.validate.stt import directory, layout, retention, validate
from reference.address import Access
from reference.files import write_folder
from reference.requirement import Unsupported
from reference.storage import MemoryStore
from tests.validate.guard import never_fired
from tests.validate.stt.faults import FAULTS, LINES, POINTS, TWO_HOURS
from tests.validate.stt.judging import Splitting, found, judged

RULES = [each for each in rules_of("conformance.validate.stt") if not each.name.startswith("deployment.")]
NEVER_A_FINDING = {
    # The validator declines to judge these datasets; tests/suite/stt/test_specimens.py holds it to that.
    "stt/3.1/unknown-capability",
    "stt/4.1/descriptor-kind",
}


def ids(job):
    return {requirement for requirement, _ in found(job)}


def ids_in(dataset):
    try:
        return ids(judged(dataset))
    except Unsupported:
        return set()


def large_pack():
    with patch.object(layout, "_CDN_OBJECT_BYTES", 100):
        return ids_in(TWO_HOURS)


def leaf_by_leaf(dataset):
    with patch.object(directory, "_UNIT_ENTRIES", 1):
        return ids_in(dataset)


def deadly_tile():
    validate(job := Splitting(MemoryStore(POINTS.files), fatal=0))
    return ids(job)


def pruned(folder):
    dataset = detect(str(folder / "new"), Access())
    retention.check(
        job := Job(dataset.store), dataset, retention.previous_objects(str(folder / "old"), Access())
    )
    return ids(job)


def test_every_rule_fires_for_each_requirement_that_it_claims(tmp_path):
    write_folder(tmp_path / "old", POINTS.files)
    write_folder(tmp_path / "new", LINES.files)
    faults = [
        *((each.requirement, partial(ids_in, each.dataset)) for each in FAULTS),
        *((each.breaks.id, partial(ids_in, each)) for each in everything() + every_bundle() if each.breaks),
        ("stt/5/pack-target", large_pack),
        ("stt/payload/arrow-stream", deadly_tile),
        ("stt/2/retention", partial(pruned, tmp_path)),
    ]
    order = "stt/4.1/page-order"
    misordered = [each.dataset for each in FAULTS if each.requirement == order]
    misordered += [each for each in everything() if each.breaks and each.breaks.id == order]
    faults += [(order, partial(leaf_by_leaf, each)) for each in misordered]
    silent = never_fired(RULES, faults)
    assert {(rule, name) for rule, name in silent if name not in NEVER_A_FINDING} == set()
    assert sorted(name for _, name in silent) == sorted(NEVER_A_FINDING)


def test_the_guard_notices_a_rule_whose_fault_is_missing():
    """The directory's magic and a pack's have a rule each, under one requirement."""
    requirement = "stt/9.2/magic-current"
    sharing = [each for each in RULES if requirement in (it.id for it in each.requirements)]
    faults = [(requirement, partial(ids_in, it.dataset)) for it in FAULTS if str(it) == f"{requirement}/pack"]
    silent = [rule for rule, name in never_fired(sharing, faults) if name == requirement]
    assert [rule.partition(".")[0] for rule in silent] == ["directory"]
