"""Puts large cases to a second copy of a target that allows one.

The runner takes them from the front and a worker from the back, until they meet. The worker can only clear a
case. The runner puts every other one to the first copy, so a finding never comes from the second.
"""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from conformance.runner import ahead
from conformance.runner.examination import Clearance, Examination
from conformance.runner.limits import beyond
from conformance.suite.engine.case import Case, Group
from conformance.targets.client import Client
from conformance.targets.target import Target


class _Back:
    def __init__(self, groups: Sequence[Group], worker: ahead.Worker) -> None:
        ids = [group.id_of(case) for group in groups for case in group.cases]
        self._numbers = {name: number for number, name in enumerate(ids)}
        self._worker = worker

    def clearance(self, case_id: str) -> Clearance | None:
        number = self._numbers.get(case_id)
        return None if number is None or _claim(self._worker.folder, number) else self._cleared.get(number)

    @cached_property
    def _cleared(self) -> Mapping[int, Clearance]:
        return next(self._worker.messages, {})


@contextmanager
def clearing(
    exam: Examination, groups: Sequence[Group], target: Target, limits: Mapping[str, int]
) -> Iterator[Sequence[Group]]:
    """Yield the large groups of the shipped suite, which `exam` must then examine in order."""
    with ahead.worker_for(__name__, groups, limits, target, dict(os.environ)) as worker:
        if worker:
            exam.clearance = _Back(groups, worker).clearance
        yield groups


def _claim(folder: Path, number: int) -> bool:
    """Only one process gets each case. Without room for a claim, both may."""
    try:
        (folder / str(number)).touch(exist_ok=False)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def serve() -> None:
    with ahead.serving() as (parent, folder, outlines, (target, environment)):
        # Both copies must start alike, and what this one leaves must go with the folder.
        os.environ.clear()
        os.environ.update(environment)
        tempfile.tempdir, cleared = str(folder), dict[int, Clearance]()
        with suppress(Exception), Client(target) as client:
            exam = Examination(client, [])
            with exam.courier.scratch:
                for number, (group, outline) in reversed(list(enumerate(outlines))):
                    if not _claim(folder, number):
                        break
                    if clearance := _clear(exam, group, outline.made()):
                        cleared[number] = clearance
        parent.send(cleared)


def _clear(exam: Examination, group: Group, case: Case) -> Clearance | None:
    if beyond(exam.claims.limits, group.operation, case):
        return None
    clearance = {}
    for entry in exam.claims.entries[group.operation.name]:
        answers, judgements = exam.attempt(entry, group, [case])
        if judgements != [None] or exam.courier.client.stray:
            return None
        clearance[entry] = answers[0].checked
    return clearance
