"""Runs units on an existing Dask cluster."""

import logging
import threading
import time
import uuid
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from conformance import __version__
from conformance.errors import CannotRun
from conformance.validate.engine.executors import Context, Done, Task, WorkerDied
from reference.address import public
from reference.storage import Child, LocalStore, Store

TASKS_PER_THREAD = 2
MAX_TASKS = 4096
_INSTALL = f"Install mortie-stt-conformance {__version__} on every worker."


@dataclass(frozen=True)
class _Witness:
    """What a worker must share with the client, or its findings would not be about the same thing."""

    version: str
    folder: Store | None
    child: Child | None

    def check(self) -> None:
        if self.version != __version__:
            raise CannotRun(f"A Dask worker has version {__version__}, and the client {self.version}.")
        if self.folder and self.child and self.child not in self.folder.children(""):
            raise CannotRun(
                f"A Dask worker does not see {self.folder.location}. "
                "Mount it at the same path on every worker, or name a URL."
            )


@dataclass(frozen=True)
class _Sealed:
    """Keeps Dask from searching a value for keys and futures."""

    value: Any


_witnessed: set[str] = set()


def _hold(context: _Sealed) -> _Sealed:
    return context


def _run(run: str, witness: _Sealed, context: _Sealed, unit: _Sealed) -> _Sealed:
    if run not in _witnessed:
        witness.value.check()
        _witnessed.add(run)
    return _Sealed(context.value.run(unit.value))


def _installed() -> Any:
    """Made inside a function, it is pickled by value and so runs where this package is absent."""

    def installed() -> bool:
        from importlib.util import find_spec

        return find_spec("conformance") is not None

    return installed


class Cluster:
    """Dask runs a lost worker's tasks again, and gives up on one that was near several deaths."""

    def __init__(self, address: str, store: Store, patience: float) -> None:
        try:
            import distributed
        except ImportError:
            raise CannotRun("--scheduler needs Dask: pip install distributed") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._name, self._patience, self._run = public(address), patience, uuid.uuid4().hex
        try:
            self._client = distributed.Client(address, timeout=patience, set_as_default=False)
        except (OSError, ValueError) as error:
            reason = str(error).replace(address, self._name)
            raise CannotRun(f"Cannot reach the Dask scheduler {self._name}: {reason}") from None
        if not all(self._client.run(_installed()).values()):
            raise CannotRun(f"A worker of {self._name} lacks this package. {_INSTALL}")
        local = store if isinstance(store, LocalStore) else None
        child = next(iter(local.children("")), None) if local else None
        self._witness = _Sealed(_Witness(__version__, local, child))
        self._context: Context | None = None
        self._held: Any = None
        self._pending: dict[Any, Future[Done]] = {}
        self._threads = self._count_threads()
        self._failure: Exception | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def has_room(self, units: int, size: int) -> bool:
        return units < min(TASKS_PER_THREAD * self._threads, MAX_TASKS)

    def submit(self, context: Context, unit: Task) -> Future[Done]:
        if self._failure or self._client.status != "running":
            raise self._failure or self._lost()
        if context != self._context:
            # A task and not scattered data, so that Dask can make it again after losing its holder.
            self._context, self._held = context, self._client.submit(_hold, _Sealed(context), pure=False)
        task = self._client.submit(_run, self._run, self._witness, self._held, _Sealed(unit), pure=False)
        future = self._pending[task] = Future[Done]()
        task.add_done_callback(self._collect)
        return future

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def _collect(self, task: Any) -> None:
        from distributed import KilledWorker

        outcome: Done | Exception
        try:
            outcome = task.result().value
        except KilledWorker:
            outcome = WorkerDied()
        except BaseException as error:
            outcome = error if task.status == "error" and isinstance(error, Exception) else self._lost()
        if future := self._pending.pop(task, None):
            future.set_exception(outcome) if isinstance(outcome, Exception) else future.set_result(outcome)

    def _count_threads(self) -> int:
        return int(sum(self._client.nthreads().values()))

    def _lost(self) -> CannotRun:
        return CannotRun(f"Lost the Dask scheduler {self._name}. Check the cluster, then try again.")

    def _watch(self) -> None:
        """Follow the cluster's size. Dask itself would wait for ever for a worker to come."""
        staffed = time.monotonic()
        while not self._closed.wait(0.5):
            try:
                self._threads = self._count_threads()
            except Exception:
                self._failure = self._lost()
            if self._threads or not self._pending:
                staffed = time.monotonic()
            elif time.monotonic() - staffed > self._patience:
                self._failure = CannotRun(
                    f"The Dask scheduler {self._name} has had no worker for {self._patience:g} s. "
                    "Start some, or wait longer with --timeout."
                )
            for task in list(self._pending) if self._failure else ():
                if future := self._pending.pop(task, None):
                    future.set_exception(self._failure)
