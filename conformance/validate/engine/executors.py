"""What every place that runs units has in common, and the two places inside this process."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol

from conformance.report.findings import Findings
from reference.limits import MIB, overriding
from reference.storage import Store

Done = tuple[Any, Findings]
"""A unit's summary, and what it found."""

BYTES_PER_PROCESS = 256 * MIB


class WorkerDied(Exception):
    """The process that held a unit has gone, perhaps through no fault of that unit."""

    def __init__(self, status: int | None = None) -> None:
        self.status = status
        """Its exit status, if known."""


class Task(Protocol):
    """All that an executor needs of a unit."""

    def run(self, store: Store, findings: Findings) -> Any: ...


@dataclass(frozen=True)
class Context:
    """All that a unit needs besides itself."""

    store: Store
    limits: Mapping[str, int]

    def run(self, unit: Task) -> Done:
        findings = Findings()
        with overriding(self.limits):
            return unit.run(self.store, findings), findings


class Executor(Protocol):
    def has_room(self, units: int, size: int) -> bool:
        """Whether to submit more, with this many units and bytes in flight."""

    def submit(self, context: Context, unit: Task) -> Future[Done]: ...

    def close(self) -> None: ...


class Inline:
    def has_room(self, units: int, size: int) -> bool:
        return False

    def submit(self, context: Context, unit: Task) -> Future[Done]:
        future: Future[Done] = Future()
        future.set_result(context.run(unit))
        return future

    def close(self) -> None:
        pass


class Threads:
    """Hides a store's latency."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count)

    def has_room(self, units: int, size: int) -> bool:
        return units < self._count and size < BYTES_PER_PROCESS

    def submit(self, context: Context, unit: Task) -> Future[Done]:
        return self._pool.submit(context.run, unit)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
