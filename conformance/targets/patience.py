"""Waits for a target's line, and tells a hang from a machine that gives the target no time."""

import time

from conformance.targets import usage
from conformance.targets.process import Process, Swollen
from reference.limits import MIB

_QUICK_SECONDS = 0.2
"""Most answers come sooner, and so cost no look at the target's processes."""
_SLICE_SECONDS = 0.5
_GAUGE_SECONDS = 0.005
_LEAST_WORK_SECONDS = 0.015
"""Per slice: more than an idle runtime's timers take."""
_MOST_STRETCH = 10


class Wait:
    """For one reply. Past its time, it goes on while the target works and has had less CPU time than that."""

    def __init__(self, process: Process, seconds: float, memory_margin: int | None = None) -> None:
        self._process = process
        self._seconds = seconds
        self._margin = memory_margin
        self._gauge = usage.MemoryGauge(process.pid) if memory_margin else None
        self._started = time.monotonic()
        self._cpu_before: float | None = None

    def shorten(self, seconds_left: float) -> None:
        self._seconds = min(self._seconds, time.monotonic() - self._started + seconds_left)

    def line(self) -> bytes | None:
        """Return the next line, or None if the target hangs."""
        if self._cpu_before is None:
            if line := self._receive(self._started + min(_QUICK_SECONDS, self._seconds)):
                return line
            self._cpu_before = usage.cpu_seconds(self._process.pid)
        if line := self._receive(self._started + self._seconds):
            return line
        used = usage.cpu_seconds(self._process.pid)
        while used - self._cpu_before < self._seconds:
            if line := self._receive(time.monotonic() + _SLICE_SECONDS):
                return line
            earlier, used = used, usage.cpu_seconds(self._process.pid)
            idle = used - earlier < _LEAST_WORK_SECONDS and not usage.is_held_up(self._process.pid)
            if idle or time.monotonic() > self._started + _MOST_STRETCH * self._seconds:
                break
        return None

    def _receive(self, deadline: float) -> bytes | None:
        if not (self._gauge and self._margin):
            return self._process.receive(deadline)
        while (now := time.monotonic()) < deadline:
            line = self._process.receive(min(deadline, now + _GAUGE_SECONDS))
            if self._gauge.growth() > self._margin:
                raise Swollen(f"grew by over {self._margin // MIB} MiB of memory, and was stopped")
            if line:
                return line
        return None
