"""Spreads a job's units over threads, processes or a cluster, and finds the unit that kills a worker."""

import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue

from conformance.errors import CannotRun
from conformance.progress import Progress, Silent
from conformance.report.findings import Findings
from conformance.validate.engine.careful import CarefulStore, unsteady
from conformance.validate.engine.deaths import cause_of, is_crash
from conformance.validate.engine.executors import Context, Done, Executor, Inline, Threads, WorkerDied
from conformance.validate.engine.plan import Job, Summary, Unit
from conformance.validate.engine.processes import Processes
from reference.address import is_url
from reference.cores import usable_cores
from reference.limits import MIB

LARGE_BYTES = 128 * MIB
WORTH_WORKERS = 1.5
"""Seconds of processor time, to come or spent, that repay starting workers."""
FORK_DISCOUNT = 16
"""Workers that are forked are repaid by so many times less of either."""
MEMORY_IN_FLIGHT = 96 * MIB
MAX_BLAMED = 20
MAX_CONFIRMED = 8
"""Remote units with errors that are run twice. By then the verdict no longer hangs on one reply."""


class _Forecast:
    """Predicts a map's processor time from its units so far, but for the first, which loads libraries."""

    def __init__(self, count: int | None, worth: float) -> None:
        self._worth = worth
        self._count = count
        self._done = 0
        self._start = 0.0

    def is_long_after_another(self) -> bool:
        self._done += 1
        if self._done == 1:
            self._start = time.process_time()
            return False
        spent = time.process_time() - self._start
        if self._count is None:
            return spent > self._worth
        return spent > 0.1 and spent / (self._done - 1) * (self._count - self._done) > self._worth


@dataclass
class ScheduledJob(Job):
    """Starts in this process, and moves to workers for good once the work proves large."""

    jobs: int = field(default_factory=usable_cores)
    limits: Mapping[str, int] = field(default_factory=dict)
    progress: Progress = field(default_factory=Silent)
    isolated: bool = False
    """Run no unit in this process."""
    forks: bool = False
    """Workers may be copies of this process."""
    workers: Executor | None = None

    def __post_init__(self) -> None:
        self._here: Executor = Threads(self.store.concurrency) if self.store.concurrency > 1 else Inline()
        self._quarantine = Processes(1, 1)
        self._blamed = self._confirmed = 0
        if is_url(self.store.location):
            # What is read outside the units is little, and all else depends on it.
            self.store = CarefulStore(self.store)

    def map(
        self, units: Iterable[Unit[Summary]], doing: str, count: int | None = None, size: int | None = None
    ) -> Iterator[Summary]:
        self.progress.begin(doing, count, size)
        store = self.store.plain if isinstance(self.store, CarefulStore) else self.store
        context, discount, waiting = (
            Context(store, self.limits),
            FORK_DISCOUNT if self.forks else 1,
            iter(units),
        )
        forecast = _Forecast(count, WORTH_WORKERS / discount)
        if self.isolated or (self.jobs > 1 and count != 1 and (size or 0) * discount >= LARGE_BYTES):
            self._start_workers()
        flying: dict[Future[Done], Unit[Summary]] = {}
        landed: SimpleQueue[Future[Done]] = SimpleQueue()
        load = memory = 0
        while True:
            executor = self.workers or self._here
            while (not flying or (executor.has_room(len(flying), load) and memory < MEMORY_IN_FLIGHT)) and (
                unit := next(waiting, None)
            ) is not None:
                future = executor.submit(context, unit)
                flying[future] = unit
                load += unit.size
                memory += getattr(unit, "memory", 0)
                future.add_done_callback(landed.put)
            if not flying:
                return
            future = landed.get()
            unit = flying.pop(future)
            load -= unit.size
            memory -= getattr(unit, "memory", 0)
            yield from self._summaries(context, unit, future)
            self.progress.advance(1, unit.size)
            if self.jobs > 1 and forecast.is_long_after_another():
                self._start_workers()

    def save(self) -> None:
        """Called when the last unit has ended, for a job that keeps their results."""

    def close(self) -> None:
        for executor in (self._here, self._quarantine, self.workers):
            if executor:
                executor.close()

    def _start_workers(self) -> None:
        if not self.workers:
            requests = self.store.concurrency
            processes = self.jobs if requests == 1 else min(self.jobs, requests)
            self.workers = Processes(processes, max(1, requests // processes), self.forks)

    def _summaries(
        self, context: Context, unit: Unit[Summary], future: Future[Done], alone: bool = False
    ) -> Iterator[Summary]:
        """A unit that lost its worker runs again alone. Only if it dies there is it split, or blamed.

        Only a crash is evidence against the data. A worker that is killed has most likely run out of memory.
        """
        try:
            summary, findings = future.result()
        except WorkerDied as death:
            self.progress.advance(0)
            suspects = unit.split() if alone else [unit]
            for suspect in suspects:
                yield from self._summaries(context, suspect, self._quarantine.submit(context, suspect), True)
            if not suspects:
                yield self._blame(unit, death.status)
        else:
            if findings.broken() and is_url(self.store.location) and self._confirmed < MAX_CONFIRMED:
                self._confirm(unit, findings)
            self.findings.merge(findings)
            yield summary

    def _confirm(self, unit: Unit[Summary], findings: Findings) -> None:
        self._confirmed += 1
        with suppress(WorkerDied):
            again = (self.workers or self._here).submit(Context(self.store, self.limits), unit)
            if again.result()[1].broken() != findings.broken():
                raise unsteady(unit)

    def _blame(self, unit: Unit[Summary], status: int | None) -> Summary:
        if not is_crash(status):
            raise CannotRun(
                f"A worker was ended ({cause_of(status)}) each time that it read {unit}, most likely for "
                "lack of memory. That says nothing about the data. Give the run more memory."
            )
        self._blamed += 1
        if self._blamed > MAX_BLAMED:
            raise CannotRun(
                f"Stopped after {MAX_BLAMED} parts of the data had each ended a worker. "
                "Check that this machine has memory to spare, and repair the parts named."
            )
        return unit.blame(self.findings)
