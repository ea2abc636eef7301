"""What a target's processes use, as seen from outside."""

import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from conformance.targets.reaper import family_of

_SECONDS_BETWEEN_CENSUSES = 0.1


def cpu_seconds(leader: int) -> float:
    total = 0.0
    for member in family_of(leader):
        with suppress(psutil.Error):
            total += sum(member.cpu_times()[:4])
    return total


def is_held_up(leader: int) -> bool:
    """Whether a process wants a core or waits for the disk."""
    held = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    with suppress(psutil.Error):
        return any(member.status() in held for member in family_of(leader))
    return False


class MemoryGauge:
    """The most by which any one process has grown. A sum would count the pages that workers share."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._take_census()
        self._before = _resident(self._family)

    def growth(self) -> int:
        if time.monotonic() > self._next_census:
            self._take_census()
        # A forked worker starts with its parent's pages.
        inherited = max(self._before.values(), default=0)
        now = _resident(self._family)
        return max((size - self._before.get(pid, inherited) for pid, size in now.items()), default=0)

    def _take_census(self) -> None:
        self._family = family_of(self._leader)
        self._next_census = time.monotonic() + _SECONDS_BETWEEN_CENSUSES


def _resident(family: Sequence[psutil.Process]) -> dict[int, int]:
    sizes = {}
    for member in family:
        with suppress(psutil.Error):
            sizes[member.pid] = member.memory_info().rss
    return sizes
