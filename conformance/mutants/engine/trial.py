"""Whether the suite catches a mutant, and lets a lawful variant pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from conformance.mutants.engine.stage import FaultyVariant, Stage
from conformance.mutants.engine.variant import Lawful, Mutant, Variant
from conformance.report.findings import SEVERITY_OF, Findings, Severity
from conformance.suite.engine.case import Group
from conformance.suite.engine.large import collecting_seldom

# These come from a slip in the variant, which any case would "catch".
_SLIPS = tuple(
    f"error: {name}"
    for name in ("NameError", "UnboundLocalError", "AttributeError", "ImportError", "ModuleNotFoundError")
)


@dataclass(frozen=True)
class Result:
    variant: Variant
    right: bool
    """The mutant was caught by its own requirement, or the lawful variant passed."""
    detail: str


def try_variant(stage: Stage, variant: Variant, suite: Sequence[Group]) -> Result:
    try:
        if isinstance(variant, Mutant):
            return _hunt(stage, variant, suite)
        assert isinstance(variant, Lawful)
        return _acquit(stage, variant, suite)
    except FaultyVariant as error:
        return Result(variant, False, f"does not run: {error}")


def _hunt(stage: Stage, mutant: Mutant, suite: Sequence[Group]) -> Result:
    """Run the default suite, likeliest groups first, until the mutant's own requirement fails."""
    own = [group for group in suite if group.requirement == mutant.breaks]
    near = {group.operation for group in own} | {wrap.operation for wrap in mutant.wraps}
    breach = (mutant.breaks.id, SEVERITY_OF[mutant.breaks.level])
    exam = stage.examination_of(mutant)
    for group in sorted(
        _large_cases_apart(suite),
        key=lambda group: (
            group.requirement != mutant.breaks,
            group.requirement.spec != mutant.breaks.spec,
            group.large,
            # Neighbours in the catalogue mostly show in the same operation.
            group.operation is not stage.last_catch,
            group.operation not in near,
            group.requirement.section != mutant.breaks.section,
        ),
    ):
        with collecting_seldom():
            exam.examine(group)
        _refuse_slips(exam.findings)
        if tally := exam.findings.tallies.get(breach):
            stage.last_catch = group.operation
            return Result(mutant, True, f"caught by {tally.listed[0][0]}")
    others = _alarms(exam.findings)
    detail = f"fails {', '.join(others)}, but not" if others else "passes everything, even"
    return Result(mutant, False, f"{detail} {mutant.breaks.id}")


def _large_cases_apart(suite: Sequence[Group]) -> list[Group]:
    """Each is a group of its own, smallest first, so that none is made after the catch."""
    large = [replace(group, cases=[case]) for group in suite if group.large for case in group.cases]
    return [group for group in suite if not group.large] + sorted(large, key=lambda each: each.cases[0].size)


def _acquit(stage: Stage, lawful: Lawful, suite: Sequence[Group]) -> Result:
    exam = stage.examination_of(lawful)
    for group in (group for group in suite if group.operation.profile in lawful.profiles):
        with collecting_seldom():
            exam.examine(group)
    _refuse_slips(exam.findings)
    if not exam.findings.checked:
        raise FaultyVariant("its profiles have no case")
    if alarms := _alarms(exam.findings):
        places = [tally.listed[0][0] for (name, _), tally in exam.findings.tallies.items() if name in alarms]
        return Result(lawful, False, f"fails {', '.join(places)}")
    return Result(lawful, True, f"passes {exam.findings.checked.total():,} cases")


def _alarms(findings: Findings) -> list[str]:
    return sorted(findings.broken() | findings.broken(Severity.WARNING))


def _refuse_slips(findings: Findings) -> None:
    for tally in findings.tallies.values():
        if tally.samples[0]["actual"].startswith(_SLIPS):
            raise FaultyVariant(tally.samples[0]["actual"])
