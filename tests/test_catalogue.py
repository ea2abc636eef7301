"""Every requirement is checked by something, or says why it cannot be."""

from contextlib import suppress

from conformance.mutants.engine.catalogue import variants
from conformance.mutants.engine.variant import Mutant
from conformance.suite.engine import vectors
from conformance.suite.engine.shipped import SHIPPED
from conformance.validate import hive, stt
from conformance.validate.engine.plan import Job
from reference.catalogue import catalogue
from reference.discovery import declared_in
from reference.requirement import Requirement, Unsupported
from reference.storage import LocalStore, MemoryStore
from tests.installing import ROOT
from tests.validate.hive.faults import CLEAN, FAULTS


def checked_by_validators():
    jobs = [(hive, MemoryStore(make())) for make in CLEAN.values()]
    folders = [
        *ROOT.glob("tests/upstream/data/*/manifest.json"),
        *SHIPPED.glob("datasets/stt/summary-*/*.json"),
    ]
    jobs += [(stt, LocalStore(path.parent)) for path in folders]
    checked = {each if isinstance(each, str) else each.id for each in FAULTS}
    for validator, store in jobs:
        with suppress(Unsupported):
            validator.validate(job := Job(store))
        checked |= {name for name, count in job.findings.checked.items() if count}
    # tests/remote holds these against a real server.
    return checked | {each.id for each in declared_in("reference.stt.requirements.deployment", Requirement)}


def test_each_requirement_is_checked_or_says_why_not():
    with_cases = {group.requirement.id for group in vectors.load()}
    # A judge may blame a requirement that has no case of its own, and a mutant proves that it does.
    blamed = {each.breaks.id for each in variants().values() if isinstance(each, Mutant)}
    excused = {name for name, each in catalogue().items() if each.unobservable}
    unchecked = catalogue().keys() - with_cases - blamed - checked_by_validators() - excused
    assert not unchecked, sorted(unchecked)
    assert excused & (with_cases | blamed) == set()
