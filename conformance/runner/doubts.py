"""Puts doubtful cases to the oracle, on a second core if they are many. Verdicts keep the cases' order."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from conformance.runner.delivery import Answer
from conformance.runner.generated import RANDOM
from conformance.runner.judging import Judgement, judge
from conformance.suite.engine.case import Case, Group, make_case
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.registry import operations
from conformance.validate.engine.child import Child, Parent
from reference.cores import usable_cores

_WORTH_A_HELPER = 512
"""With fewer unjudged, the oracle is done before another process has started."""
_BATCH = 64


class Doubt(NamedTuple):
    entry: str
    number: int
    arguments: Arguments
    answer: Answer


class Fault(NamedTuple):
    entry: str
    case: Case
    judgement: Judgement


_Job = tuple[Doubt, Future[Fault | None]]


def group_of(operation: Operation) -> Group:
    return Group(operation.requirement, operation, RANDOM + operation.name, "", [], stored=False)


def _fault(group: Group, doubt: Doubt) -> Fault | None:
    operation, (entry, number, arguments, answer) = group.operation, doubt
    case = make_case(operation, str(number), arguments, operation.expect(arguments)[1])
    judgement = judge(group, case, answer)
    return Fault(entry, case, judgement) if judgement else None


def serve() -> None:
    """The helper's program."""
    parent = Parent()
    for name, doubts in parent.messages():
        group = group_of(operations()[name])
        parent.send([_fault(group, doubt) for doubt in doubts])


class Doubts:
    def __init__(self, group: Group) -> None:
        self._group = group
        self._in_order: deque[_Job] = deque()
        self._unjudged: SimpleQueue[_Job | None] = SimpleQueue()
        self._helper: tuple[Child, Thread] | None = None

    def add(self, doubt: Doubt) -> None:
        job: _Job = (doubt, Future())
        self._in_order.append(job)
        self._unjudged.put(job)
        if not self._helper and self._unjudged.qsize() >= _WORTH_A_HELPER and usable_cores() > 1:
            child = Child(__name__)
            self._helper = child, Thread(target=self._feed, args=[child], daemon=True)
            self._helper[1].start()

    def faults(self, backlog: int) -> Iterator[Fault]:
        """Those among all doubts but the latest `backlog`, so that timing has no say in the report."""
        while len(self._in_order) > backlog:
            doubt, verdict = self._in_order.popleft()
            while not verdict.done() and (jobs := self._take(1)):
                for taken, its_verdict in jobs:
                    its_verdict.set_result(_fault(self._group, taken))
            if fault := _fault(self._group, doubt) if verdict.exception() else verdict.result():
                yield fault

    def close(self) -> None:
        if self._helper:
            child, feeder = self._helper
            child.process.kill()
            self._unjudged.put(None)
            feeder.join()
            child.end()

    def _take(self, count: int) -> list[_Job]:
        jobs: list[_Job] = []
        with suppress(Empty):
            while len(jobs) < count and (job := self._unjudged.get_nowait()):
                jobs.append(job)
        return jobs

    def _feed(self, child: Child) -> None:
        replies = child.messages()
        for first in iter(self._unjudged.get, None):
            jobs = [first, *self._take(_BATCH - 1)]
            child.send((self._group.operation.name, [doubt for doubt, _ in jobs]))
            if (faults := next(replies, None)) is None:
                # The helper has gone, so `faults` judges these itself.
                for _, verdict in jobs:
                    verdict.set_exception(EOFError())
                return
            for (_, verdict), fault in zip(jobs, faults, strict=True):
                verdict.set_result(fault)
        next(replies, None)
