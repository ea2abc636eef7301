"""Makes large cases on another core, while the target answers the ones before them.

They wait in files, so that the runner still holds only one. What the worker does not deliver is made here.
"""

import gc
import os
import pickle
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from conformance.suite.engine import index
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.large import SELDOM
from conformance.validate.engine.child import Child, Parent
from reference.cores import usable_cores
from reference.limits import MIB, overriding

WORTH_A_WORKER = 40
"""Fewer cases are made before another process has loaded their families."""
_MOST_WAITING = 128 * MIB
_POLL_SECONDS = 0.05


class _Spool:
    def __init__(self, folder: Path, messages: Iterator[int]) -> None:
        self._folder, self._messages = folder, messages

    def take(self, number: int, outline: Case) -> Case:
        """Cases must be taken in order. The worker names each when its file is whole."""
        if number not in self._messages:
            return outline.made()
        path = self._folder / str(number)
        case: Case = pickle.loads(path.read_bytes())
        path.unlink()
        return case


@contextmanager
def made_ahead(groups: Sequence[Group], limits: Mapping[str, int]) -> Iterator[Sequence[Group]]:
    """Yield the same large groups of the shipped suite. All their cases must then be made, in order."""
    with ExitStack() as stack:
        if sum(len(group.cases) for group in groups) >= WORTH_A_WORKER and usable_cores() > 1:
            with suppress(OSError):
                groups = _hand_over(groups, limits, stack)
        yield groups


def _hand_over(groups: Sequence[Group], limits: Mapping[str, int], stack: ExitStack) -> list[Group]:
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="conformance-"))
    worker = Child(__name__)
    messages = worker.messages()
    # Reading to the end closes the pipe.
    stack.callback(list, messages)
    stack.callback(worker.end)
    worker.send((folder, dict(limits), [(group.id, [case.name for case in group.cases]) for group in groups]))
    spool, numbers = _Spool(Path(folder), messages), count()
    return [
        replace(group, cases=[replace(c, make=partial(spool.take, next(numbers), c)) for c in group.cases])
        for group in groups
    ]


def serve() -> None:
    parent = Parent()
    messages = parent.messages()
    folder, limits, orders = next(messages)
    # Reading on ends this process when the runner has gone.
    threading.Thread(target=list, args=(messages,), daemon=True).start()
    gc.set_threshold(SELDOM)
    # The runner meets the same error when it makes the case, and reports it.
    with suppress(Exception), overriding(limits):
        for number, outline in enumerate(_outlines(orders)):
            data = pickle.dumps(outline.made(), pickle.HIGHEST_PROTOCOL)
            while _waiting_bytes(Path(folder)) > _MOST_WAITING:
                time.sleep(_POLL_SECONDS)
            Path(folder, str(number)).write_bytes(data)
            parent.send(number)
    os._exit(0)


def _outlines(orders: Sequence[tuple[str, Sequence[str]]]) -> Iterator[Case]:
    headings = {heading.id: heading for heading in index.headings() if heading.module}
    for group_id, names in orders:
        (group,) = index.large_groups_of([headings[group_id]])
        cases = {case.name: case for case in group.cases}
        yield from (cases[name] for name in names)


def _waiting_bytes(folder: Path) -> int:
    total = 0
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):
            total += entry.stat().st_size
    return total
