"""Findings about directory entries, which come out the same however the directory is cut up."""

from dataclasses import dataclass, field

import numpy as np

from conformance.report.findings import Findings, Sample, Severity
from conformance.validate.engine.rules import Check, Subject
from conformance.validate.stt.places import address, entry_sample
from conformance.validate.stt.rows import Rows, ordering
from reference.requirement import Requirement

MOST_SHOWN = 1000
"""Beyond so many breaches of one check, the last sample stands for the rest."""

_Kind = tuple[Requirement, Severity | None, str]


@dataclass
class Breaches:
    """For each check, its count and its first samples by their entries' indices."""

    found: dict[_Kind, tuple[int, dict[int, Sample]]] = field(default_factory=dict)

    def add(self, kind: _Kind, count: int, samples: dict[int, Sample]) -> None:
        before, held = self.found.get(kind, (0, {}))
        held |= samples
        self.found[kind] = before + count, {index: held[index] for index in sorted(held)[:MOST_SHOWN]}

    def merge(self, other: "Breaches") -> None:
        for kind, (count, samples) in other.found.items():
            self.add(kind, count, samples)

    def move_to(self, findings: Findings) -> None:
        for (requirement, severity, _), (count, samples) in self.found.items():
            *first, last = samples.values()
            for sample in first:
                findings.add(requirement, sample, severity)
            findings.add(requirement, last, severity, count - len(first))
        self.found.clear()


class Listed(Subject):
    """A check with a mask is about the `entries` in hand when it is yielded."""

    entries: Rows
    breaches: Breaches
    directory_key: str

    def record(self, requirement: Requirement, check: Check) -> None:
        if not isinstance(check.broken, np.ndarray):
            super().record(requirement, check)
        elif len(marked := np.flatnonzero(check.broken)):
            entries, samples = self.entries, {}
            for row in marked[ordering(entries.index[marked])[:MOST_SHOWN]].tolist():
                place = f"{self.directory_key}, {address(entries, row)}"
                samples[int(entries.index[row])] = entry_sample(place, check, entries, row)
            self.breaches.add((requirement, check.severity, check.message), len(marked), samples)
