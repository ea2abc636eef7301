"""What a validator is given: a store, options, and a way to map over independent units of work.

Each format's package has `validate(job: Job) -> None`. It records faults of the data in `job.findings`.
It lets `Unreachable` escape, and `Unsupported` or `OverLimit` when they leave nothing to judge.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from conformance.report.findings import Findings
from reference.storage import Store

Summary = TypeVar("Summary")
Thing = TypeVar("Thing")
Summary_co = TypeVar("Summary_co", covariant=True)


@dataclass(frozen=True)
class Options:
    sample: int | None = None
    """Decode about this many tiles or leaves, evenly spread, and fetch no others."""
    shallow: bool = False
    """Decode no tile and no array: STT's integrity checks, or a hive store's metadata."""


class Unit(Protocol[Summary_co]):
    """A small, picklable piece of work that only reads, so that it can run anywhere and more than once.

    Its `str` names what it reads. For `--cache`, its result must follow from its fields and from what the
    store answers. If other data can change those fields, it also has a method `portable`.
    If it or its summary is large for what it reads, `memory` is the bytes that it needs while in flight.
    """

    @property
    def size(self) -> int:
        """Roughly how many bytes it will read."""

    def run(self, store: Store, findings: Findings) -> Summary_co:
        """Record faults in `findings`, and return a small summary for the checks across units."""

    def split(self) -> Sequence["Unit[Summary_co]"]:
        """Smaller units that cover this one, to try after it has killed a worker; none if it is one thing."""

    def blame(self, findings: Findings) -> Summary_co:
        """Record that this unit, which cannot be split, crashes its worker."""


class Portable(NamedTuple):
    """A unit apart from what changes when other data is added, so that its result can be reused."""

    unit: Unit[Any]
    """To run in its place."""
    key: object
    """All that its result depends on, besides the store and the allowances."""
    allowances: Mapping[str, float]
    """Raising one, or adding one, cannot change a result that has no finding under `allowing`."""
    allowing: tuple[str, ...]
    """The ids of the requirements that hold the data against the allowances."""
    placed: Callable[[Any], Any]
    """Turns the summary of `unit` into that of the original."""


@dataclass
class Job:
    """One validation. This class runs units in process; `scheduling` spreads them over workers."""

    store: Store
    options: Options = field(default_factory=Options)
    findings: Findings = field(default_factory=Findings)
    facts: dict[str, Any] = field(default_factory=dict)
    """For the report: `format`, counts such as `tiles`, and `coverage` (up to 500 boxes)."""
    unjudged: list[str] = field(default_factory=list)
    """Why a part could not be judged. Without an error elsewhere, any reason here makes the exit status 2."""

    def batches(
        self, things: Sequence[Thing], size: int, name: Callable[[Thing], str]
    ) -> list[tuple[Thing, ...]]:
        """Share things out among units. A cache knows them again by `name`."""
        return [tuple(things[start : start + size]) for start in range(0, len(things), size)]

    def map(
        self, units: Iterable[Unit[Summary]], doing: str, count: int | None = None, size: int | None = None
    ) -> Iterator[Summary]:
        """Run `units`, taken lazily, and yield their summaries in any order.

        `doing` labels the progress bar. The totals `count` and `size`, if known, also decide whether
        workers are worth starting.
        """
        for unit in units:
            yield unit.run(self.store, self.findings)
