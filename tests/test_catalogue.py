"""Every requirement is checked by something, or says why it cannot be."""

from conformance.catalogue import requirements
from conformance.mutants.engine.catalogue import variants
from conformance.mutants.engine.variant import Mutant
from conformance.suite.engine import vectors
from conformance.suite.engine.registry import large_groups
from conformance.validate.engine.rules import claimed_by
from reference.catalogue import catalogue


def test_each_requirement_is_checked_or_says_why_not():
    with_cases = {group.requirement.id for group in vectors.load() + large_groups()}
    # A judge may blame a requirement that has no case of its own, and a mutant proves that it does.
    blamed = {each.breaks.id for each in variants().values() if isinstance(each, Mutant)}
    # Each validator's own tests prove that its rules fire.
    with_rules = {each.id for each in claimed_by("conformance.validate")}
    excused = {name for name, each in catalogue().items() if each.unobservable}
    unchecked = catalogue().keys() - with_cases - blamed - with_rules - excused
    assert not unchecked, sorted(unchecked)
    assert excused & (with_cases | blamed) == set()


def test_each_requirement_that_can_fail_says_what_to_do():
    checked = [each for each in requirements().values() if not each.unobservable]
    assert [each.id for each in checked if not each.fix_code] == []
    assert [each.id for each in claimed_by("conformance.validate") if not each.fix_data] == []
    # Actions on data recur, but no two requirements ask for the same change to a program.
    assert len({each.fix_code for each in checked} - {each.statement for each in checked}) == len(checked)
