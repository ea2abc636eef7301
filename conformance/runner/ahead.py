"""Makes large cases on another core, while the target answers the ones before them.

They wait in files, so that the runner still holds only one. What the worker does not deliver is made here.
"""

import gc
import os
import pickle
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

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


class Worker(NamedTuple):
    folder: Path
    messages: Iterator[Any]


@contextmanager
def worker_for(
    module: str, groups: Sequence[Group], limits: Mapping[str, int], *extras: object
) -> Iterator[Worker | None]:
    """Start `serve` of `module` on these large groups of the shipped suite, if that is worth a process."""
    with ExitStack() as stack:
        worker = None
        if sum(len(group.cases) for group in groups) >= WORTH_A_WORKER and usable_cores() > 1:
            with suppress(OSError):
                scratch = tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True)
                folder, child = Path(stack.enter_context(scratch)), Child(module)
                worker = Worker(folder, child.messages())
                # Reading to the end closes the pipe.
                stack.callback(list, worker.messages)
                stack.callback(child.end)
                orders = [(group.id, [case.name for case in group.cases]) for group in groups]
                child.send((folder, dict(limits), orders, extras))
        yield worker


@contextmanager
def serving() -> Iterator[tuple[Parent, Path, Iterator[tuple[Group, Case]], Sequence[Any]]]:
    """The worker's side of `worker_for`. The process ends with the block."""
    parent = Parent()
    messages = parent.messages()
    folder, limits, orders, extras = next(messages)
    # Reading on ends this process when the runner has gone.
    threading.Thread(target=list, args=(messages,), daemon=True).start()
    gc.set_threshold(SELDOM)
    # The runner meets the same error when it makes the case, and reports it.
    with suppress(Exception), overriding(limits):
        yield parent, folder, _outlines(orders), extras
    os._exit(0)


def _outlines(orders: Sequence[tuple[str, Sequence[str]]]) -> Iterator[tuple[Group, Case]]:
    headings = {heading.id: heading for heading in index.headings() if heading.module}
    for group_id, names in orders:
        (group,) = index.large_groups_of([headings[group_id]])
        cases = {case.name: case for case in group.cases}
        yield from ((group, cases[name]) for name in names)


@contextmanager
def made_ahead(groups: Sequence[Group], limits: Mapping[str, int]) -> Iterator[Sequence[Group]]:
    """Yield the same groups. All their cases must then be made, in order."""
    with worker_for(__name__, groups, limits) as worker:
        if worker:
            numbers = count()
            groups = [
                replace(g, cases=[replace(c, make=partial(_take, worker, next(numbers), c)) for c in g.cases])
                for g in groups
            ]
        yield groups


def _take(worker: Worker, number: int, outline: Case) -> Case:
    """The worker names each case when its file is whole."""
    if number not in worker.messages:
        return outline.made()
    path = worker.folder / str(number)
    case: Case = pickle.loads(path.read_bytes())
    path.unlink()
    return case


def serve() -> None:
    with serving() as (parent, folder, outlines, _):
        waiting, size = deque[tuple[Path, int]](), 0
        for number, (_, outline) in enumerate(outlines):
            data = pickle.dumps(outline.made(), pickle.HIGHEST_PROTOCOL)
            while size > _MOST_WAITING:
                if waiting[0][0].exists():
                    time.sleep(_POLL_SECONDS)
                else:
                    size -= waiting.popleft()[1]
            waiting.append((folder / str(number), len(data)))
            size += waiting[-1][0].write_bytes(data)
            parent.send(number)
