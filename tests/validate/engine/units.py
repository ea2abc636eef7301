"""Validators made of units that misbehave on purpose. Worker processes import this module."""

import os
import resource
import signal
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

from conformance.report.findings import Sample
from reference.limits import JSON_DEPTH
from reference.storage import Unreachable
from reference.stt.requirements.objects import CRC, ZSTD_FRAME


def die(ending=signal.SIGSEGV):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.raise_signal(ending)


@dataclass(frozen=True)
class Numbers:
    """Finds fault with each multiple of five, and tells where it ran."""

    numbers: range
    deadly: tuple[int, ...] = ()
    seconds: float = 0
    diary: str | None = None
    """A folder that gets a file `<pid>-<first number>` when the unit starts."""
    stalls: int | None = None
    """The process in which it takes a minute."""
    ending: int = signal.SIGSEGV
    size = 1000

    def __str__(self):
        return f"number {self.numbers[0]}"

    def run(self, store, findings):
        if self.diary:
            Path(self.diary, f"{os.getpid()}-{self.numbers[0]}").touch()
        time.sleep(60 if os.getpid() == self.stalls else self.seconds)
        for number in self.numbers:
            if number % 5 == 0:
                findings.add(CRC, Sample(f"number {number}", "A multiple of five."))
            if number in self.deadly:
                die(self.ending)
        return len(self.numbers), os.getpid(), threading.get_ident(), JSON_DEPTH.value

    def split(self):
        half = len(self.numbers) // 2
        parts = (self.numbers[:half], self.numbers[half:]) if half else ()
        return [replace(self, numbers=part) for part in parts]

    def blame(self, findings):
        findings.add(ZSTD_FRAME, Sample(f"number {self.numbers[0]}", "It kills its worker."))
        return 1, 0, 0, 0


@dataclass(frozen=True)
class DiesOnce(Numbers):
    def run(self, store, findings):
        first = not any(Path(self.diary).iterdir())
        summary = super().run(store, findings)
        return die() if first else summary


class Busy(Numbers):
    def run(self, store, findings):
        end = time.thread_time() + self.seconds
        while time.thread_time() < end:
            pass
        return Numbers(self.numbers).run(store, findings)


class CutOff(Numbers):
    def run(self, store, findings):
        raise Unreachable("the server has gone")


class Buggy(Numbers):
    def run(self, store, findings):
        raise KeyError(threading.Lock())


def fours(count, kind=Numbers, **fields):
    return [kind(range(4 * index, 4 * index + 4), **fields) for index in range(count)]


@dataclass(frozen=True)
class Validator:
    units: list[Numbers]
    size: int | None = None
    unjudged: str | None = None

    def __call__(self, job, dataset):
        summaries = job.map(self.units, "numbers", len(self.units), self.size)
        job.facts["numbers"] = sum(summary[0] for summary in summaries)
        job.unjudged += [self.unjudged] if self.unjudged else []


def dying_validator(job, dataset):
    die()
