"""Puts doubtful cases to the oracle, in a worker if they are many. Verdicts keep the cases' order."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from conformance.runner.delivery import Answer
from conformance.runner.generated import RANDOM
from conformance.runner.judging import Judgement, judge
from conformance.suite.engine.case import Case, Group, make_case
from conformance.suite.engine.index import operation_named
from conformance.suite.engine.operation import Arguments, Operation
from conformance.validate.engine.executors import Context, Done, Inline
from conformance.validate.engine.processes import Processes
from reference.cores import usable_cores
from reference.storage import MemoryStore

_WORTH_A_WORKER = 256
"""With fewer doubts, the oracle is done before another process has started."""
_WORKER_LOAD = 8192
"""What the worker can judge while this process runs the other cases."""
_NO_DATA = Context(MemoryStore({}), {})


class Doubt(NamedTuple):
    entry: str
    number: int
    arguments: Arguments
    answer: Answer


class Fault(NamedTuple):
    entry: str
    case: Case
    judgement: Judgement


def group_of(operation: Operation) -> Group:
    return Group(operation.requirement, operation, RANDOM + operation.name, "", [], stored=False)


def _fault(group: Group, doubt: Doubt) -> Fault | None:
    operation, (entry, number, arguments, answer) = group.operation, doubt
    case = make_case(operation, str(number), arguments, operation.expect(arguments)[1])
    judgement = judge(group, case, answer)
    return Fault(entry, case, judgement) if judgement else None


class _Batch(NamedTuple):
    operation: str
    doubts: Sequence[Doubt]

    def run(self, *_: object) -> list[Fault | None]:
        group = group_of(operation_named(self.operation))
        return [_fault(group, doubt) for doubt in self.doubts]


class Doubts:
    def __init__(self, operation: Operation) -> None:
        self._operation = operation
        self._worker = Processes(1, 1)
        self._batches: deque[tuple[_Batch, Future[Done]]] = deque()
        self._verdicts: deque[Fault | None] = deque()
        self._added = self._taken = 0

    def add(self, doubts: Sequence[Doubt]) -> None:
        if doubts:
            self._added += len(doubts)
            load = sum(len(batch.doubts) for batch, future in self._batches if not future.done())
            away = self._added >= _WORTH_A_WORKER and load < _WORKER_LOAD and usable_cores() > 1
            batch = _Batch(self._operation.name, doubts)
            self._batches.append((batch, (self._worker if away else Inline()).submit(_NO_DATA, batch)))

    def faults(self, backlog: int) -> Iterator[Fault]:
        """Those among all doubts but the latest `backlog`, so that timing has no say in the report."""
        while self._added - self._taken > backlog:
            if not self._verdicts:
                batch, future = self._batches.popleft()
                # What the worker did not finish is judged here.
                self._verdicts.extend(batch.run() if future.exception() else future.result()[0])
            self._taken += 1
            if fault := self._verdicts.popleft():
                yield fault

    def close(self) -> None:
        self._worker.close()
