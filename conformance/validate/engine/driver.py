"""The program of the process that validates: it works out what the data is and calls its validator."""

import os
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from conformance.errors import CannotRun
from conformance.progress import Progress
from conformance.validate.engine.child import Parent
from conformance.validate.engine.detection import detect
from conformance.validate.engine.request import INTERRUPTED, Request, Result
from conformance.validate.engine.scheduling import ScheduledJob
from reference.address import is_url
from reference.cores import usable_cores
from reference.limits import OverLimit, overriding
from reference.requirement import Unsupported
from reference.storage import Unreachable

_SECONDS_BETWEEN_UPDATES = 0.1


def drive(request: Request, result: Result, progress: Progress) -> None:
    """Fills `result` as it goes, so that an interruption finds it up to date."""
    dataset = detect(request.location, request.access)
    kind = dataset.kind
    job = ScheduledJob(
        dataset.store,
        request.options,
        result.findings,
        result.facts,
        result.unjudged,
        jobs=request.jobs or usable_cores(),
        limits=request.limits,
        progress=progress,
        isolated=request.isolated,
    )
    with closing(job):
        check_retention = (
            kind.retention(dataset, request.previous, request.access) if request.previous else None
        )
        if request.scheduler:
            from conformance.validate.engine.cluster import Cluster

            job.workers = Cluster(request.scheduler, dataset.store, request.access.timeout)
        if request.validator:
            request.validator(job, dataset)
        else:
            kind.validate(job, dataset.entry)
        if check_retention:
            check_retention(job)
        if is_url(request.location):
            kind.check_serving(job, dataset)


class _Relay:
    """Passes progress on to the command, a few times a second."""

    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._count = self._size = 0
        self._sent = 0.0

    def begin(self, label: str, total: int | None, size: int | None = None) -> None:
        self._count = self._size = 0
        self._sent = 0.0
        self._parent.send(("begin", label, total, size))

    def advance(self, count: int, size: int = 0) -> None:
        self._count += count
        self._size += size
        if time.monotonic() - self._sent > _SECONDS_BETWEEN_UPDATES:
            self._parent.send(("advance", self._count, self._size))
            self._count = self._size = 0
            self._sent = time.monotonic()


def _answer_interruption(parent: Parent, messages: Iterator[Any], result: Result) -> None:
    """On its own thread, since the main one may be waiting in a library that ignores signals."""
    for _ in messages:
        while True:
            # The findings may grow while they are being pickled.
            with suppress(RuntimeError):
                parent.send(Result(result.findings, result.facts, result.unjudged, INTERRUPTED))
                break


def serve() -> None:
    parent, result = Parent(), Result()
    messages = parent.messages()
    request: Request = next(messages)
    threading.Thread(target=_answer_interruption, args=(parent, messages, result), daemon=True).start()
    try:
        with overriding(request.limits):
            drive(request, result, _Relay(parent))
    except (CannotRun, OverLimit, Unreachable) as error:
        result.error = str(error)
    except Unsupported as error:
        result.error = f"Cannot judge this data: {error}"
    except MemoryError:
        result.error = "Out of memory. Give the run more, or try fewer --jobs or --requests."
    except BaseException as error:
        traceback.print_exc()
        result.error = (
            f"{type(error).__name__}: this is a fault in the tool, and no verdict. Please report it."
        )
    parent.send(result)
    # Threads may still be waiting for a server.
    os._exit(0)
