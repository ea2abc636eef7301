"""Validates in a child process, so that neither a crash in a library nor Ctrl-C can cost the report."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any

from conformance.progress import Progress
from conformance.validate.engine import head_start
from conformance.validate.engine.child import Child
from conformance.validate.engine.deaths import cause_of, is_crash
from conformance.validate.engine.request import INTERRUPTED, Request, Result
from reference.limits import STALLED_SECONDS

GRACE_SECONDS = 2


class Supervisor:
    """Keeps one child for as long as all goes well."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._running: tuple[Child, SimpleQueue[Any]] | None = None

    def validate(self, request: Request) -> Result:
        for attempt in (request, replace(request, isolated=True)):
            driver, inbox = self._running = self._running or _start()
            try:
                result = _follow(driver, inbox, attempt, self._progress)
            except KeyboardInterrupt:
                result = Result(error=INTERRUPTED)
            # After an error its threads may still be waiting for a server.
            if not result or result.error:
                self.close()
            if result:
                return result
        status = driver.process.returncode
        advice = (
            "Please report it." if is_crash(status) else "It most likely ran out of memory. Give it more."
        )
        cause = f"The validator died twice ({cause_of(status)}) while reading the data's manifest or index."
        return Result(error=f"{cause} {advice}")

    def close(self) -> None:
        if self._running:
            _end(self._running[0])
            self._running = None


def _start() -> tuple[Child, SimpleQueue[Any]]:
    driver = head_start.driver()
    # Ctrl-C in the middle of reading a message would lose the rest of the stream.
    inbox: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            for message in driver.messages():
                inbox.put(message)
        finally:
            inbox.put(None)

    threading.Thread(target=listen, daemon=True).start()
    return driver, inbox


def _follow(driver: Child, inbox: SimpleQueue[Any], request: Request, progress: Progress) -> Result | None:
    """Return the driver's result, or None if it died."""
    driver.send(request)
    patience, stage = request.limits.get(STALLED_SECONDS.name, STALLED_SECONDS.default), "opening the data"
    try:
        while isinstance(message := inbox.get(timeout=min(patience, threading.TIMEOUT_MAX)), tuple):
            stage = message[1].lower() if message[0] == "begin" else stage
            getattr(progress, message[0])(*message[1:])
    except KeyboardInterrupt:
        return replace(_so_far(driver, inbox), error=INTERRUPTED)
    except Empty:
        error = (
            f"Timed out: nothing finished in {patience:,} s of {stage}. If the storage or this machine is "
            f"just slow, allow longer with --limit {STALLED_SECONDS.name}={4 * patience}."
        )
        return replace(_so_far(driver, inbox), error=error)
    return message if isinstance(message, Result) else None


def _so_far(driver: Child, inbox: SimpleQueue[Any]) -> Result:
    driver.send("stop")
    deadline, message = time.monotonic() + GRACE_SECONDS, ()
    with suppress(Empty):
        while isinstance(message, tuple):
            message = inbox.get(timeout=max(0, deadline - time.monotonic()))
    return message or Result(error=INTERRUPTED)


def _end(driver: Child) -> None:
    """Workers leave when their pipe closes, but one that is busy in a library would take its time."""
    import psutil

    workers = []
    with suppress(psutil.Error):
        workers = psutil.Process(driver.process.pid).children(recursive=True)
    driver.end()
    for worker in workers:
        with suppress(psutil.Error):
            worker.kill()
