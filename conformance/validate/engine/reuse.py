"""`--cache`: a job that runs a unit only if it, or something that it read, has changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from conformance.report.findings import Findings
from conformance.validate.engine.cache_file import CacheFile, Contents, digest_of
from conformance.validate.engine.plain import NotPlain, from_text, to_text
from conformance.validate.engine.plan import Portable, Summary, Thing, Unit
from conformance.validate.engine.scheduling import ScheduledJob
from conformance.validate.engine.witness import Evidence, Witness
from reference.storage import Store

_COMPARED_AT_ONCE = 512


class _Record(NamedTuple):
    evidence: Evidence
    allowances: dict[str, float]
    summary: Any
    findings: Findings

    def stands_for(self, portable: Portable) -> bool:
        """What had no finding has none where more is allowed."""
        allowances = portable.allowances
        if any(name in portable.allowing for name, _ in self.findings.tallies):
            return self.allowances == allowances
        return all(name in allowances and allowances[name] >= old for name, old in self.allowances.items())


class _Seen(NamedTuple):
    summary: Any
    key: str | None
    record: str | None
    listed: dict[str, str]


def _portable(unit: Unit[Any]) -> Portable:
    return (
        unit.portable()
        if hasattr(unit, "portable")
        else Portable(unit, unit, {}, (), lambda summary: summary)
    )


@dataclass(frozen=True)
class _Watched:
    """Runs a unit wherever the scheduler likes, and brings back its record too."""

    inner: Unit[Any]
    key: str | None

    def __str__(self) -> str:
        return str(self.inner)

    @property
    def size(self) -> int:
        return self.inner.size

    def run(self, store: Store, findings: Findings) -> _Seen:
        portable, witness, record = _portable(self.inner), Witness(store), None
        summary = portable.unit.run(witness, findings)
        # An error may rest on one bad reply, so it is always found afresh.
        if self.key and not findings.broken() and (evidence := witness.evidence()):
            with suppress(NotPlain):
                record = to_text(_Record(evidence, dict(portable.allowances), summary, findings))
        return _Seen(portable.placed(summary), self.key, record, witness.listed)

    def split(self) -> Sequence[Unit[Any]]:
        return self.inner.split()

    def blame(self, findings: Findings) -> Any:
        return self.inner.blame(findings)


@dataclass
class ReusingJob(ScheduledJob):
    file: CacheFile = field(kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._old, self._new = self.file.read(), Contents()
        self._batch_of = {name: number for number, names in enumerate(self._old.batches) for name in names}
        self._listed: dict[str, str] = {}
        self._units = self._reused = 0

    def batches(
        self, things: Sequence[Thing], size: int, name: Callable[[Thing], str]
    ) -> list[tuple[Thing, ...]]:
        """Things stay with their old company, or one newcomer would shift and so change every later unit."""
        groups: dict[int | None, list[Thing]] = defaultdict(list)
        for thing in sorted(things, key=name):
            groups[self._batch_of.get(name(thing))].append(thing)
        cut = super().batches
        batches = [batch for group in groups.values() for batch in cut(group, size, name)]
        self._new.batches += [list(map(name, batch)) for batch in batches]
        return batches

    def map(
        self, units: Iterable[Unit[Summary]], doing: str, count: int | None = None, size: int | None = None
    ) -> Iterator[Summary]:
        self.progress.begin(doing, count, size)
        fresh = []
        for unit, key, record in self._compared(units):
            self._units += bool(unit.size)
            if key and record:
                self._reused += 1
                self._new.results[key] = self._old.results[key]
                self.findings.merge(record.findings)
                yield _portable(unit).placed(record.summary)
                self.progress.advance(1, unit.size)
            else:
                fresh.append(_Watched(unit, key))
        results: Iterable[Any] = super().map(fresh, doing, len(fresh), sum(each.size for each in fresh))
        for result in results:
            # The parts of a unit that killed a worker run unwatched.
            if isinstance(result, _Seen):
                self._listed |= result.listed
                if result.key and result.record:
                    self._new.results[result.key] = result.record
            yield result.summary if isinstance(result, _Seen) else result

    def save(self) -> None:
        """Keeps only what this run met, so the file is never larger than the dataset needs."""
        self.facts |= {"units": self._units, "units_reused": self._reused}
        try:
            if self._new != self._old:
                self.file.write(self._new)
        except OSError as error:
            self.facts["cache"] = f"not written: {error.strerror}"

    def _compared(self, units: Iterable[Unit[Any]]) -> Iterator[tuple[Unit[Any], str | None, _Record | None]]:
        waiting = iter(units)
        with ThreadPoolExecutor(self.store.concurrency) as pool:
            while some := list(islice(waiting, _COMPARED_AT_ONCE)):
                yield from (pool.map if self.store.concurrency > 1 else map)(self._compare, some)

    def _compare(self, unit: Unit[Any]) -> tuple[Unit[Any], str | None, _Record | None]:
        """The unit, its key, and its record if that still holds."""
        key = None
        with suppress(NotPlain):
            portable = _portable(unit)
            # A unit without a size only lists, and checking its record would cost as much.
            key = digest_of(portable.key) if unit.size else None
            record = from_text(self._old.results[key]) if key in self._old.results else None
            if (
                isinstance(record, _Record)
                and record.stands_for(portable)
                and record.evidence.holds(self.store, self._listed)
            ):
                return unit, key, record
        return unit, key, None
