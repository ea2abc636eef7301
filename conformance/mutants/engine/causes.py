"""Names the likely cause of a finding: a mutant that fails the same cases in the same way."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from typing import Any

from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.mutants.engine.catalogue import variants
from conformance.mutants.engine.stage import FaultyVariant, Stage
from conformance.mutants.engine.variant import Mutant
from conformance.report.document import Report
from conformance.report.findings import MAX_LISTED
from conformance.runner.examination import Examination
from conformance.runner.limits import beyond
from conformance.runner.run import Run
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.large import collecting_seldom
from conformance.targets.process import Incident

_PROBE = 3
_MAX_CASES = 300
"""Of a long group, a mutant must match only this many cases, spread evenly."""
_LIKENESS = 0.9
"""The share of failures that must be alike. Not all, since the oracle rounds otherwise than a target."""

Failures = dict[str, str]
"""How each case failed, by case id."""


@dataclass
class _Sent:
    groups: Sequence[Group]
    affordable: int = 200_000
    """The rows or items of large cases that mutants may still be given. A hint must not double a run."""


def name_causes(report: Report, run: Run) -> None:
    """Add `likely_cause` to each finding that a mutant explains. Ctrl-C costs only the remaining hints."""
    try:
        _name_causes(report, run)
    except KeyboardInterrupt:
        report["not_run"].append("The search for likely causes, which was interrupted")


def _name_causes(report: Report, run: Run) -> None:
    unexplained = [finding for finding in report["findings"] if finding["severity"] != "note"]
    if not unexplained or not report["complete"] or run.examination is None:
        return
    failed = {finding["requirement"] for finding in unexplained}
    suspects = [each for each in variants().values() if isinstance(each, Mutant) and each.breaks.id in failed]
    if not suspects:
        return
    sent = _Sent([_as_sent(run.examination, group) for group in run.chosen])
    # A hint is not worth a verdict, so the report stands if the mutants cannot be run.
    with suppress(CannotRun), Stage() as stage:
        for mutant in suspects:
            own = [finding for finding in unexplained if finding["requirement"] == mutant.breaks.id]
            # One that is stale or crashes loses only its own hint.
            with suppress(Incident, FaultyVariant):
                exam = stage.examination_of(mutant) if own else None
                if exam and any(_explains(exam, finding, sent) for finding in own):
                    for finding in [each for each in unexplained if _explains(exam, each, sent)]:
                        finding["likely_cause"] = mutant.difference
                        unexplained.remove(finding)


def _as_sent(exam: Examination, group: Group) -> Group:
    """A large case stays an outline until a mutant needs it, and is then made only once."""
    cases = exam.applicable(group)
    if group.large:
        return replace(group, cases=[replace(case, make=cache(case.made)) for case in cases])
    return replace(group, cases=[c for c in cases if not beyond(exam.claims.limits, group.operation, c)])


def _explains(exam: Examination, finding: dict[str, Any], sent: _Sent) -> bool:
    """Whether, for one of the target's entry points, the mutant agrees in the groups where it failed."""
    by_entry: defaultdict[str, Failures] = defaultdict(dict)
    for place, how in finding["listed"]:
        case_id, _, entry = place.partition(" via ")
        by_entry[entry.partition("__")[2]][case_id] = how
    # Past the end of a list that was cut short, nothing is known.
    last = finding["listed"][-1][0] if len(finding["listed"]) >= MAX_LISTED else None
    return any(_agrees(exam, finding, failures, last, sent) for failures in by_entry.values())


def _agrees(
    exam: Examination, finding: dict[str, Any], failures: Failures, last: str | None, sent: _Sent
) -> bool:
    requirement = requirements()[finding["requirement"]]

    def likeness(chosen: Sequence[Sequence[Case]]) -> float:
        """Of the cases that either fails, the share that both fail in the same way."""
        alike = []
        for group, cases in zip(groups, chosen, strict=True):
            for case, found in zip_longest(cases, exam.judgements(group.operation.name, group, cases)):
                mutant = found.how if found and found.miss.requirement == requirement else None
                target = failures.get(group.id_of(case))
                if mutant is not None or target is not None:
                    alike.append(mutant == target)
        return sum(alike) / max(len(alike), 1)

    touched = {case_id.rpartition("/")[0] for case_id in failures}
    groups = [group for group in sent.groups if group.id in touched and not group.large]
    if not groups:
        return _agrees_when_large(exam, finding, failures, sent)
    known = [[case for case in each.cases if last is None or each.id_of(case) < last] for each in groups]
    probes = [[case for case in each.cases if each.id_of(case) in failures][:_PROBE] for each in groups]
    spread = [cases[:: 1 + len(cases) // _MAX_CASES] for cases in known]
    wholes = [
        cases + [case for case in probe if case not in cases]
        for cases, probe in zip(spread, probes, strict=True)
    ]
    # A few failures rule out most mutants cheaply.
    return likeness(probes) > 1 / 2 and likeness(wholes) >= _LIKENESS


def _agrees_when_large(exam: Examination, finding: dict[str, Any], failures: Failures, sent: _Sent) -> bool:
    """Whether the mutant too passes the small cases, and fails the least large one in the same way."""
    failed = [(group, case) for group in sent.groups for case in group.cases if group.id_of(case) in failures]
    if not failed:
        return False
    group, outline = min(failed, key=lambda each: each[1].size)
    if outline.size > sent.affordable:
        return False
    name = finding["requirement"]
    small = [
        g for g in sent.groups if not g.large and (g.requirement.id == name or g.operation is group.operation)
    ]
    for each in sorted(small, key=lambda each: each.requirement.id != name):
        found = exam.judgements(each.operation.name, each, each.cases)
        if any(one and one.miss.requirement == requirements()[name] for one in found):
            return False
    sent.affordable -= outline.size
    with collecting_seldom():
        found = exam.judgements(group.operation.name, group, [outline.made()])
    return any(one and one.how == failures[group.id_of(outline)] for one in found)
