"""The program of the process that validates: it works out what the data is and calls its validator."""

import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from queue import SimpleQueue

from conformance.errors import CannotRun
from conformance.progress import Progress
from conformance.validate.engine.accidents import name_accidents
from conformance.validate.engine.child import Parent
from conformance.validate.engine.detection import NoDataset, detect, place_of
from conformance.validate.engine.kind import Dataset
from conformance.validate.engine.request import INTERRUPTED, Request, Result
from conformance.validate.engine.scheduling import ScheduledJob
from conformance.validate.engine.search import Search
from reference.address import is_url
from reference.cores import usable_cores
from reference.limits import OverLimit, overriding
from reference.requirement import Unsupported
from reference.storage import Unreachable

_SECONDS_BETWEEN_UPDATES = 0.1


def drive(request: Request, result: Result, progress: Progress) -> None:
    """Fills `result` as it goes, so that an interruption finds it up to date."""
    if not (dataset := _one_dataset(request, result, progress)):
        return
    kind = dataset.kind
    job = _job_class(request, dataset)(
        dataset.store,
        request.options,
        result.findings,
        result.facts,
        result.unjudged,
        jobs=request.jobs or usable_cores(),
        limits=request.limits,
        progress=progress,
        isolated=request.isolated,
        # A fork loses the threads of a storage client, and other systems' libraries do not allow one.
        forks=sys.platform == "linux" and not is_url(request.location) and not request.isolated,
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
        job.save()
        name_accidents(job.store, job.findings)
        if check_retention:
            check_retention(job)
        if is_url(request.location):
            kind.check_serving(job, dataset)


def _job_class(request: Request, dataset: Dataset) -> Callable[..., ScheduledJob]:
    if not request.cache:
        return ScheduledJob
    from conformance.validate.engine.cache_file import CacheFile
    from conformance.validate.engine.reuse import ReusingJob

    access, limits = request.access, sorted(request.limits.items())
    where = dataset.store.location, dataset.entry, access.endpoint, access.follow_links
    return partial(ReusingJob, file=CacheFile(request.cache, where, request.options, limits))


def _one_dataset(request: Request, result: Result, progress: Progress) -> Dataset | None:
    """For a folder of datasets, list them in `result` instead."""

    def holds_some() -> bool:
        place = place_of(request.location, request.access)
        if request.searches and place.store.can_list:
            progress.begin("Looking for datasets", None)
            search = Search(place)
            result.members = search.members()
            result.findings.skipped.update(search.passed_over if result.members else ())
        return bool(result.members)

    try:
        dataset = detect(request.location, request.access)
    except NoDataset:
        if holds_some():
            return None
        raise
    # What looks like one may be several stores beside other data, or have a web app's manifest.json.
    is_folder = dataset.store.location == place_of(request.location, request.access).store.location
    with suppress(OverLimit):
        if is_folder and holds_some():
            return None
    return dataset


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


def serve() -> None:
    """Takes one request after another, which spares each dataset the loading of libraries."""
    parent = Parent()
    waiting: SimpleQueue[tuple[Request, Result]] = SimpleQueue()
    threading.Thread(target=_listen, args=(parent, waiting), daemon=True).start()
    while True:
        request, result = waiting.get()
        _attempt(request, result, parent)
        parent.send(result)


def _listen(parent: Parent, waiting: SimpleQueue[tuple[Request, Result]]) -> None:
    """On its own thread, since the main one may be waiting in a library that ignores signals."""
    result = Result()
    for message in parent.messages():
        if isinstance(message, Request):
            waiting.put((message, result := Result()))
            continue
        while True:
            # The findings may grow while they are being pickled.
            with suppress(RuntimeError):
                parent.send(Result(result.findings, result.facts, result.unjudged, INTERRUPTED))
                break


def _attempt(request: Request, result: Result, parent: Parent) -> None:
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
