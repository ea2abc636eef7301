"""Puts changed datasets to a target as fast as it can, and picks out those that deserve a closer look.

Tracing the reference's coverage, validating and making new folders each cost several times more than reading
a small dataset. So the oracle's verdicts steer the changes, folders are used again, and only a dataset on
which the target and the oracle differ is validated. Nothing seen here is a finding until it happens again.
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import count, cycle, repeat
from pathlib import Path
from typing import NamedTuple, TypeVar

from conformance import wire
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.targeted.budget import Budget
from conformance.fuzzing.targeted.demands import as_group, demand_of, group_of, is_valid, reference_failure
from conformance.fuzzing.targeted.inputs import Input
from conformance.fuzzing.targeted.slot import Slot
from conformance.runner.delivery import Answer
from conformance.runner.examination import Examination
from conformance.runner.judging import judge
from conformance.suite.engine.case import Group
from conformance.suite.engine.expectation import Survival, permitted_by
from conformance.targets.messages import Reply
from conformance.targets.process import Incident
from reference.storage import NotAnObject

T = TypeVar("T")

_CHILDREN = 8
"""How many changes of one dataset follow each other, which saves taking it apart each time."""
_PARENTS_A_STEP = 16
_LONGEST_STAY = 8
_RIVALS = 3
_DESCENDANTS = 200
_KEEP_ONE_IN = 20


class Screened(NamedTuple):
    cleared: int
    """How many answers were right."""
    suspects: list[Group]


class _Trial(NamedTuple):
    given: Input
    group: Group
    """What the oracle demands, if the dataset is valid."""
    paths: Mapping[str, str]


class _Screen:
    """The datasets of one operation: its seeds, and the descendants that are worth changing again."""

    def __init__(self, exam: Examination, seeds: Sequence[Input], mutator: Mutator, scratch: str) -> None:
        self._exam, self._seeds, self._mutator = exam, seeds, mutator
        self._operation = seeds[0].operation
        self._descendants: list[Input] = []
        self._verdicts: set[object] = set()
        self._folder, self._names = Path(tempfile.mkdtemp(dir=scratch)), count()
        # The target reads one half while the other is filled.
        self._slots = [Slot(self._folder, self._names) for _ in range(2 * _CHILDREN)]
        self._turns = enumerate(self._parents())

    def _parents(self) -> Iterator[Input]:
        """One for each turn. They stay longer as time goes on, since a new one must be written out whole."""
        mutator = self._mutator
        for number in count():
            family = self._descendants if self._descendants and mutator.one_in(3) else self._seeds
            # A small dataset is quicker to read, and a change to it is more likely to matter.
            parent = min(mutator.random.choices(family, k=_RIVALS), key=lambda each: each.size)
            yield from repeat(parent, min(1 + number // _PARENTS_A_STEP, _LONGEST_STAY))

    def prepare(self, budget: Budget) -> list[_Trial]:
        """Write several changes of one dataset, and ask the oracle about them."""
        (turn, parent), trials = next(self._turns), []
        for index in range(_CHILDREN):
            if budget.lasts and (trial := self._prepare(parent, turn % 2 * _CHILDREN + index)):
                budget.spend()
                trials.append(trial)
        return trials

    def ask(self, trials: Sequence[_Trial]) -> list[Sequence[Reply]]:
        """Return the replies of each entry point."""
        answers: list[Sequence[Reply]] = []
        items = [{**trial.group.cases[0].input, **trial.paths} for trial in trials]
        for entry in self._exam.claims.entries[self._operation.name] if trials else ():
            try:
                answers.append(self._exam.courier.client.ask(entry, items))
            except Incident as incident:
                answers.append([Reply("incident", str(incident))] * len(trials))
        return answers

    def sift(self, trials: Sequence[_Trial], answers: Sequence[Sequence[Reply]]) -> Screened:
        cleared, suspects = 0, set[int]()
        for replies in answers:
            suspects.update(
                index for index, reply in enumerate(replies) if self._is_suspect(trials[index], reply)
            )
        for index, trial in enumerate(trials):
            if index not in suspects:
                cleared += len(answers)
                self._exam.findings.check(trial.group.requirement, count=len(answers))
        groups = (self._guarded(partial(group_of, trials[index].given)) for index in sorted(suspects))
        return Screened(cleared, [group for group in groups if group])

    def _prepare(self, parent: Input, index: int) -> _Trial | None:
        given = parent.mutated(self._mutator)
        try:
            paths = self._slots[index].fill(given)
        # The target changed the folder, or a change made a name that no file can have.
        except (OSError, ValueError, NotAnObject):
            self._slots[index] = Slot(self._folder, self._names)
            return None
        demand = self._guarded(partial(demand_of, given, paths))
        if not demand:
            return None
        self._slots[index].empty_outputs()
        verdict = demand[0], type(demand[1])
        if verdict not in self._verdicts or (permitted_by(demand[1]) and self._mutator.one_in(_KEEP_ONE_IN)):
            self._verdicts.add(verdict)
            self._descendants = [*self._descendants[-_DESCENDANTS:], given]
        return _Trial(given, as_group(given, *demand), paths)

    def _is_suspect(self, trial: _Trial, reply: Reply) -> bool:
        case, survived = trial.group.cases[0], reply.status in ("ok", "rejected")
        if survived and case.expect == Survival():
            return False
        # What was written is judged only in folders of its own.
        wrote = wire.OUTPUT in self._operation.parameters.values() and reply.status == "ok"
        if not wrote and not judge(trial.group, case, Answer(reply, trial.paths)):
            return False
        # A target may refuse a fault that our reader forgives, or read it otherwise.
        forgiven = survived and permitted_by(case.expect)
        return not forgiven or self._guarded(partial(is_valid, trial.given)) is True

    def _guarded(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except Exception as error:
            self._exam.findings.skip(reference_failure(f"{type(error).__name__} in {self._operation.name}"))
            return None


def screened(exam: Examination, seeds: Sequence[Input], seed: int, budget: Budget) -> Iterator[Screened]:
    """Give the operations turns for as long as the budget lasts."""
    by_operation, mutator = defaultdict(list), Mutator(seed)
    for each in seeds:
        by_operation[each.operation].append(each)
    with tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as scratch:
        screens = cycle([_Screen(exam, found, mutator, scratch) for found in by_operation.values()])
        with ThreadPoolExecutor(1) as preparer:
            screen = next(screens)
            trials = screen.prepare(budget)
            while trials or budget.lasts:
                # Only the wait for the target overlaps with it, so a seed always gives the same inputs.
                following = next(screens)
                preparing = preparer.submit(copy_context().run, following.prepare, budget)
                answers, prepared = screen.ask(trials), preparing.result()
                yield screen.sift(trials, answers)
                screen, trials = following, prepared
