"""What both formats need to turn a copy of the user's data into cases."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from conformance.limits import DATASET_ITEMS
from conformance.report.findings import Severity
from conformance.runner.claims import Claims
from conformance.runner.limits import bytes_in
from conformance.runner.room import needing_room
from conformance.suite.engine.case import Case, Dataset, Group, make_case
from conformance.suite.engine.expectation import permitted_by
from conformance.suite.engine.operation import Arguments, Capability, Operation
from conformance.text import counted
from conformance.validate.engine.plan import Job, Options
from reference.requirement import Requirement
from reference.storage import Store

Item = TypeVar("Item")


class Unusable(Exception):
    """No case can be made of this data. The message completes "--dataset X ..."."""


class Question(NamedTuple):
    operation: Operation
    name: str
    arguments: Arguments
    """Without the dataset."""
    needs: Sequence[Capability] = ()

    def needed(self) -> frozenset[str]:
        return frozenset(each.name for each in (*self.needs, *self.operation.needs(self.arguments)))


@dataclass
class Derived:
    """The cases of one `--dataset`."""

    name: str
    claims: Claims
    cases: dict[Operation, list[Case]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """What of the data no case holds, and why."""
    lacked: dict[str, None] = field(default_factory=dict)
    """The operations and capabilities for want of which a question was not asked."""

    def ask(self, dataset: Dataset, questions: Iterable[Question]) -> None:
        """Add a case for each question, with the oracle's answer."""
        # It sets the time-out, and a byte of packed data may well stand for a value.
        size = min(bytes_in(dataset), DATASET_ITEMS.value)
        with needing_room():
            scratch = tempfile.TemporaryDirectory(prefix="conformance-")
        with scratch:
            with needing_room():
                path = str(dataset.copy_into(Path(scratch.name)))
            for question in self.wanted(questions):
                operation, name, arguments, _ = question
                parameter = next(iter(operation.parameters))
                outputs = {"output": f"{scratch.name}/output"} if "output" in operation.parameters else {}
                requirement, expectation = operation.expect({parameter: path, **arguments, **outputs})
                given = {parameter: dataset, **arguments}
                case = make_case(operation, name, given, expectation, question.needed())
                self.keep(question, requirement, replace(case, size=size))

    def require_valid(
        self, store: Store, validate: Callable[[Job], None], sample: int | None = None, below: str = ""
    ) -> None:
        require_valid(store, validate, sample, below)

    def wanted(self, questions: Iterable[Question]) -> Iterator[Question]:
        for question in questions:
            if question.operation.name not in self.claims.entries:
                self.lacked[question.operation.name] = None
            elif lacking := sorted(question.needed() - self.claims.capabilities):
                self.lacked |= dict.fromkeys(f"the capability {each}" for each in lacking)
            else:
                yield question

    def keep(self, question: Question, requirement: Requirement, case: Case) -> None:
        operation = question.operation
        if permitted_by(case.expect):
            self.cases.setdefault(operation, []).append(case)
        else:
            self.left_out.append(
                f"{operation.name}, which is not defined for such data: see {requirement.id}"
            )

    def groups(self) -> list[Group]:
        lacks = f"the target lacks {', '.join(self.lacked)}"
        if not self.cases:
            raise Unusable(f"gave no case: {lacks if self.lacked else 'the oracle has no answer for it'}")
        if self.lacked:
            self.left_out.append(f"the cases for which {lacks}")
        return [
            Group(operation.requirement, operation, f"dataset.{self.name}.{operation.name}", "", cases)
            for operation, cases in self.cases.items()
        ]


def require_valid(
    store: Store, validate: Callable[[Job], None], sample: int | None = None, below: str = ""
) -> None:
    """Only errors count, since a reader must cope with what is merely unwise; and only in keys `below`."""
    job = Job(store, Options(sample))
    validate(job)
    errors = [
        (name, tally)
        for (name, severity), tally in job.findings.tallies.items()
        if severity is Severity.ERROR and tally.samples[0]["place"].startswith(below)
    ]
    if errors:
        name, first = errors[0][0], errors[0][1].samples[0]
        raise Unusable(
            f"is not valid, so the target was not tested on it. It has "
            f"{counted(sum(tally.count for _, tally in errors), 'error')}, such as {name} at "
            f"{first['place']}: {first['message']}. `conformance validate` shows them all"
        )
    if job.unjudged:
        raise Unusable(f"cannot be judged: {job.unjudged[0]}")


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` of them, evenly, with the first and the last."""
    if len(items) <= count:
        return list(items)
    return [items[step * (len(items) - 1) // max(count - 1, 1)] for step in range(count)]
