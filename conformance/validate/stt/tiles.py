"""Some blobs of one pack, each with all the entries that share it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from conformance.report.findings import SEVERITY_OF, Findings, Severity
from conformance.validate.stt.places import address, tile_picture
from conformance.validate.stt.rows import Rows
from conformance.validate.stt.summary import Spot
from reference.requirement import Requirement
from reference.stt.exact.directory import BlobRef
from reference.stt.fast.entries import BLOB_COLUMNS
from reference.stt.fast.screen import Ints, Mask


class Head(NamedTuple):
    """What a pack's length and first bytes show."""

    key: str
    length: int
    migrated: bool
    is_whole: bool


@dataclass(frozen=True)
class Tiles:
    key: str
    entries: Rows
    """By offset."""
    widths: Ints
    twins: Mask
    """The entries whose blobs are to be hashed, to tell whether one is stored twice."""
    bounds: Ints
    """Blob i belongs to the entries from bound i to bound i + 1."""
    _affected: dict[tuple[str, Severity], Mask] = field(default_factory=dict, init=False, compare=False)
    """The entries that each finding has counted."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def part(self, first: int, last: int) -> "Tiles":
        span = slice(self.bounds[first], self.bounds[last])
        bounds = self.bounds[first : last + 1] - span.start
        return Tiles(self.key, self.entries[span], self.widths[span], self.twins[span], bounds)

    @property
    def firsts(self) -> Ints:
        return self.bounds[:-1]

    @property
    def owners(self) -> Ints:
        """Each entry's blob."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @property
    def offsets(self) -> Ints:
        return self.entries.offset[self.firsts].astype(np.int64)

    @property
    def lengths(self) -> Ints:
        return self.entries.length[self.firsts].astype(np.int64)

    @property
    def sizes(self) -> Ints:
        return self.entries.uncompressed_size[self.firsts].astype(np.int64)

    def blob(self, blob: int) -> BlobRef:
        return BlobRef(*(int(getattr(self.entries, name)[self.bounds[blob]]) for name in BLOB_COLUMNS))

    def spot(self, blob: int) -> Spot:
        return self.entry_spot(int(self.bounds[blob]))

    def entry_spot(self, entry: int) -> Spot:
        offset, length = int(self.entries.offset[entry]), int(self.entries.length[entry])
        return Spot(self.key, offset, address(self.entries, entry), length)

    def sharing(self, blob: int) -> int:
        return int(self.entries.weight[self.bounds[blob] : self.bounds[blob + 1]].sum())

    def uncounted(self, requirement: Requirement, severity: Severity | None, entries: Any) -> Ints:
        """Return the weights of these entries, each once for a finding, however many checks fail."""
        key = requirement.id, severity or SEVERITY_OF[requirement.level]
        if key not in self._affected:
            self._affected[key] = np.zeros(len(self.entries), np.bool_)
        weights: Ints = self.entries.weight[entries][~self._affected[key][entries]]
        self._affected[key][entries] = True
        return weights

    def affect(
        self, findings: Findings, requirement: Requirement, severity: Severity | None, entries: Mask | slice
    ) -> None:
        """Count these entries, and all that they stand for, for a fault of their blobs."""
        findings.affect(requirement, int(self.uncounted(requirement, severity, entries).sum()), severity)

    def affect_blobs(
        self, findings: Findings, requirement: Requirement, severity: Severity | None, blobs: Iterable[int]
    ) -> None:
        for blob in blobs:
            self.affect(findings, requirement, severity, slice(self.bounds[blob], self.bounds[blob + 1]))

    def picture(self, blob: int) -> dict[str, Any]:
        return tile_picture(self.entries, int(self.bounds[blob]))
