"""What became of each requirement, by section of the specification."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from conformance.report.document import Report
from conformance.report.sections import TITLES
from conformance.report.summary import Finding, fails
from reference.catalogue import SPECIFICATIONS


class Outcome(NamedTuple):
    id: str
    statement: str
    checked: int
    findings: list[Finding]
    state: str
    """`fail`, `warning`, `met` or `unchecked`."""
    why_unchecked: str


class Section(NamedTuple):
    clause: str
    """Such as `mortie 1.x §11.3`."""
    title: str
    outcomes: list[Outcome]


def outcomes(report: Report) -> list[Outcome]:
    found: dict[str, list[Finding]] = defaultdict(list)
    listed = {each["id"]: each for each in report["requirements"]}
    for finding in report["findings"]:
        name = finding["requirement"]
        found[name].append(finding)
        listed.setdefault(name, {"id": name, "statement": finding["statement"], "checked": 0})
    return [_outcome(report, each, found[name]) for name, each in listed.items()]


def sections(report: Report) -> list[Section]:
    found: dict[str, Section] = {}
    for outcome in outcomes(report):
        spec, section, _ = outcome.id.split("/")
        mark, key = " §" if section[0].isdigit() else ", ", f"{spec}/{section}"
        clause = f"{SPECIFICATIONS.get(spec, spec)}{mark}{section}"
        found.setdefault(key, Section(clause, TITLES.get(key, ""), [])).outcomes.append(outcome)
    return list(found.values())


def _outcome(report: Report, requirement: Mapping[str, Any], findings: list[Finding]) -> Outcome:
    if any(fails(report, each) for each in findings):
        state = "fail"
    elif any(each["severity"] == "warning" for each in findings):
        state = "warning"
    else:
        state = "met" if requirement["checked"] or findings else "unchecked"
    why = _why_unchecked(report, requirement) if state == "unchecked" else ""
    return Outcome(requirement["id"], requirement["statement"], requirement["checked"], findings, state, why)


def _why_unchecked(report: Report, requirement: Mapping[str, Any]) -> str:
    if requirement["unobservable"]:
        return f"It cannot be checked from outside: {requirement['unobservable']}"
    if not report["complete"]:
        return "The job ended without checking it."
    if report["kind"] == "fuzz":
        return "No generated input was judged by it."
    if report["kind"] == "interop":
        return "No case is filed under it. It is judged within other cases, or by `conformance run`."
    if report["kind"] == "validate":
        left_out = ", or the check was left out" if report["partial"] or report["not_run"] else ""
        return f"It binds programs and not data, or nothing here is subject to it{left_out}."
    operations = requirement.get("operations")
    if operations is None:
        return "No case for it ran."
    if not operations:
        return (
            "No case is filed under it, and no check of it was recorded, so this run does not vouch for it."
        )
    needed = " or ".join(operations)
    if {name for profile in report["profiles"] for name in profile["missing"]}.issuperset(operations):
        return f"Its cases need {needed}, which the target does not claim."
    return f"Its cases for {needed} were left out, or do not apply to the target's capabilities."
