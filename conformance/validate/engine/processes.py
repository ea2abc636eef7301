"""A pool of local worker processes, each with threads, that replaces the ones that die."""

import pickle
import threading
from concurrent.futures import Future
from itertools import count

from conformance.errors import CannotRun
from conformance.validate.engine import worker
from conformance.validate.engine.child import Child
from conformance.validate.engine.executors import BYTES_PER_PROCESS, Context, Done, Task, WorkerDied


class _Worker:
    def __init__(self, module: str, threads: int, forks: bool) -> None:
        self.child = Child(worker.__name__, forks)
        self.child.send((module, threads))
        self.pending: dict[int, Future[Done]] = {}
        self.failure: Exception | None = None
        self._context: Context | None = None
        self._numbers = count()
        self._lock = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def submit(self, context: Context, unit: Task) -> Future[Done]:
        future: Future[Done] = Future()
        number = next(self._numbers)
        with self._lock:
            if self.failure:
                future.set_exception(self.failure)
                return future
            self.pending[number] = future
        if context != self._context:
            self._context = context
            self.child.send(context)
        self.child.send((number, pickle.dumps(unit, pickle.HIGHEST_PROTOCOL)))
        return future

    def _listen(self) -> None:
        failure: Exception = CannotRun("A worker process could not start. Free some memory, or try --jobs 1.")
        is_ready = False
        try:
            for message in self.child.messages():
                if message == "ready":
                    is_ready = True
                elif isinstance(message[1], Exception):
                    self.pending.pop(message[0]).set_exception(message[1])
                else:
                    self.pending.pop(message[0]).set_result(message[1])
            if is_ready:
                failure = WorkerDied(self.child.process.wait())
        except Exception as error:
            failure = error
        with self._lock:
            self.failure = failure
        for future in self.pending.values():
            future.set_exception(failure)


class Processes:
    """Workers start when first needed, and live until `close`."""

    def __init__(self, processes: int, threads: int, forks: bool = False) -> None:
        self._processes = processes
        self._threads = threads
        self._forks = forks
        self._workers: list[_Worker] = []

    def has_room(self, units: int, size: int) -> bool:
        # One unit waits in each worker, which therefore never idles between two.
        busy = self._processes * (self._threads + 1)
        return units < self._processes or (units < busy and size < self._processes * BYTES_PER_PROCESS)

    def submit(self, context: Context, unit: Task) -> Future[Done]:
        for dead in [each for each in self._workers if each.failure]:
            dead.child.end()
            self._workers.remove(dead)
        if len(self._workers) < self._processes and all(each.pending for each in self._workers):
            self._workers.append(
                _Worker(type(getattr(unit, "inner", unit)).__module__, self._threads, self._forks)
            )
        return min(self._workers, key=lambda each: len(each.pending)).submit(context, unit)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().child.end()
