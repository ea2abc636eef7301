"""What can be demanded of any decoder for an input that nobody designed."""

from typing import Any

from conformance.fuzzing.targeted.inputs import CODECS, Input, kind_of
from conformance.report.findings import Severity
from conformance.suite.engine.case import Dataset, Group, make_case
from conformance.suite.engine.expectation import Expectation, OneOf, Survival, permitted_by
from conformance.suite.engine.family import staged
from conformance.suite.engine.operation import Arguments, Operation
from conformance.validate.engine.plan import Job
from reference.limits import OverLimit
from reference.requirement import Rejected, Requirement
from reference.storage import MemoryStore


def group_of(given: Input) -> Group | None:
    """Return the input as a group of one case, or None if the operation's summary rules it out."""
    demand = _demand(given)
    return as_group(given, *demand) if demand else None


def as_group(given: Input, requirement: Requirement, expectation: Expectation) -> Group:
    case = make_case(given.operation, "case", given.arguments, expectation, given.needs)
    return Group(requirement, given.operation, "fuzzed", "A fault that fuzzing found.", [case])


def reference_failure(what: str) -> str:
    """What a report lists as not run."""
    return f"Inputs that our own reference failed on, with {what}"


def demand_of(given: Input, paths: Arguments) -> tuple[Requirement, Expectation] | None:
    """What the oracle demands if it is right that the input is valid. Its files lie at `paths`."""
    arguments = {**given.arguments, **paths}
    try:
        demand = given.operation.expect(arguments)
        return None if demand[1] == Survival() and given.operation.ruled_out_by(arguments) else demand
    except OverLimit:
        return given.operation.requirement, Survival()


def _demand(given: Input) -> tuple[Requirement, Expectation] | None:
    with staged(given.operation, given.arguments) as arguments:
        if not (demand := demand_of(given, arguments)):
            return None
    requirement, expectation = demand
    values = permitted_by(expectation)
    # Our reader forgives some faults. Another may refuse them, or read them otherwise.
    if values and not is_valid(given):
        return requirement, Survival()
    # Well-formed bytes may still hold entries that make no sense, which a decoder is free to notice.
    if values and given.operation.name in CODECS:
        return requirement, OneOf("whether a decoder also checks the entries", values, or_refusal=True)
    return requirement, expectation


def is_valid(given: Input) -> bool:
    try:
        if codec := CODECS.get(given.operation.name):
            return bool(codec.canonical(given.arguments["data"]) == given.arguments["data"])
        datasets = [each for each in given.arguments.values() if isinstance(each, Dataset)]
        return all(_validates(given.operation, each.content) for each in datasets)
    except (Rejected, OverLimit):
        return False


def _validates(operation: Operation, content: Any) -> bool:
    kind = kind_of(operation, content)
    job = Job(MemoryStore(content if kind.marker else {"file": content}))
    kind.validate(job, kind.marker or "file")
    return not (job.findings.broken() or job.findings.broken(Severity.WARNING) or job.unjudged)
