"""What one writer made of one case, and the questions that every reader is asked about it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from conformance.runner.claims import Claims
from conformance.runner.interop.media import Medium
from conformance.runner.own_data.cases import Derived, Question, Unusable, spread
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.wire import HTTP_READ
from conformance.validate.engine.plan import Job
from reference.limits import OverLimit
from reference.requirement import Rejected, Requirement, Unsupported
from reference.storage import Missing, Store, Unreachable

_MOST = {QUERY: 3, HTTP_READ: 1}
"""Questions on one dataset. The work grows with writers times readers, and `run` tries queries in depth."""
_UNREADABLE = (Unusable, Rejected, Missing, Unreachable, Unsupported, OverLimit)


@dataclass(frozen=True)
class Asked:
    group: Group
    """With one case, whose `needs` are those of the data."""
    optional: frozenset[str]
    """The capabilities that the question's own arguments need. A reader that lacks one is not asked."""

    @property
    def case(self) -> Case:
        return self.group.cases[0]


@dataclass
class _Questions(Derived):
    """Worked out once for all readers, whatever they claim and whether or not the data is valid."""

    operations: Collection[Operation] = ()
    asked: list[Asked] = field(default_factory=list)

    def require_valid(
        self, store: Store, validate: Callable[[Job], None], sample: int | None = None, below: str = ""
    ) -> None:
        pass

    def wanted(self, questions: Iterable[Question]) -> Iterator[Question]:
        by_operation = defaultdict(list)
        for question in questions:
            by_operation[question.operation].append(question)
        for operation in self.operations:
            found = by_operation[operation]
            yield from spread(found, _MOST.get(operation, len(found)))

    def keep(self, question: Question, requirement: Requirement, case: Case) -> None:
        optional = frozenset(each.name for each in question.operation.needs(question.arguments))
        group = Group(requirement, question.operation, self.name, "", [case], stored=False)
        self.asked.append(Asked(group, optional))


@dataclass
class Written:
    medium: Medium
    files: Mapping[str, bytes]
    left_out: list[str] = field(default_factory=list)

    @cached_property
    def is_valid(self) -> bool:
        found = self.medium.found_in(self.files)
        job = Job(found.store)
        try:
            found.kind.validate(job, found.entry)
        except _UNREADABLE:
            return False
        return not job.findings.broken()

    def questions(self, name: str, operations: Collection[Operation]) -> list[Asked]:
        """With the oracle's answers. There are none if even the oracle cannot read the data."""
        questions = _Questions(name, Claims({}, frozenset()), left_out=self.left_out, operations=operations)
        try:
            self.medium.derive(self.medium.found_in(self.files), questions)
        except _UNREADABLE as error:
            self.left_out.append(f"what the oracle cannot put questions on: {error}")
        # The choice of questions takes valid data for granted.
        except (ValueError, LookupError, TypeError):
            if self.is_valid:
                raise
        return questions.asked
