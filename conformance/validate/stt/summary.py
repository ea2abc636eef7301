"""What a unit is told about the dataset, and what it tells back. Merging in any order gives one result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Severity
from conformance.validate.stt.rows import Rows
from reference.requirement import Requirement
from reference.stt.exact.grid import Box
from reference.stt.fast.encoding import changes

K = TypeVar("K", bound=Any)

MOST_CATEGORIES = 10_000
MOST_LAYOUTS = 5000
_NO_NUMBERS = str.maketrans("", "", "0123456789,")


@dataclass(frozen=True)
class Context:
    templates: Mapping[str, bytes]
    compressed: bool
    shallow: bool
    legacy: bool
    bounds: Box | None
    bounds_mode: str | None
    z_range: tuple[float, float] | None
    summary_variants: tuple[int, ...]
    summary_tier: Mapping[str, Any] | None
    measured: frozenset[str]
    """The properties whose range or categories the fingerprint states."""
    counts_ids: bool
    digests_features: bool


class Spot(NamedTuple):
    """A blob's place. Of many with one fault, the least is shown."""

    key: str
    offset: int
    address: str
    length: int

    def __str__(self) -> str:
        return f"{self.key}, bytes {self.offset} to {self.offset + max(self.length, 1) - 1}, {self.address}"


class Recurring(NamedTuple):
    """A fault of a template or of the writer's habits, which many tiles show alike."""

    requirement: Requirement
    message: str
    severity: Severity | None = None


class Layout(NamedTuple):
    """The columns of a layer in one tile."""

    is_summary: bool
    name: str
    kind: str
    properties: tuple[tuple[str, str], ...]
    storage: tuple[str, ...]


class Extent(NamedTuple):
    least: float
    most: float
    slack: float
    """The coarsest quantization step."""

    def joined(self, other: "Extent") -> "Extent":
        return Extent(min(self.least, other.least), max(self.most, other.most), max(self.slack, other.slack))


@dataclass
class Summary:
    pack_hashes: dict[str, str] = field(default_factory=dict)
    damaged_packs: set[str] = field(default_factory=set)
    decoded: int = 0
    """Entries whose tiles were decoded in full."""
    unjudged: dict[str, str] = field(default_factory=dict)
    """One reason of each kind."""
    recurring: dict[Recurring, tuple[Spot, int]] = field(default_factory=dict)
    capabilities: dict[str, Spot] = field(default_factory=dict)
    templates: set[str] = field(default_factory=set)
    layouts: dict[Layout, Spot] = field(default_factory=dict)
    axes: dict[int, Extent] = field(default_factory=dict)
    """Longitudes, latitudes and altitudes. These three and the next leave summary layers out."""
    ranges: dict[str, Extent] = field(default_factory=dict)
    categories: dict[str, set[str]] = field(default_factory=dict)
    ids: list[NDArray[np.uint64]] = field(default_factory=list)
    blob_hashes: list[Rows] = field(default_factory=list)
    """Entries marked with a hash of their blob. These and the next are too many to merge: see `Marked`."""
    feature_digests: list[Rows] = field(default_factory=list)

    def note(self, fault: Recurring, spot: Spot, count: int) -> None:
        first, before = self.recurring.get(fault, (spot, 0))
        self.recurring[fault] = min(first, spot), before + count

    def leave_unjudged(self, reason: str) -> None:
        """Of reasons that differ only in their numbers keep the greatest, whose advice covers all."""
        kind = reason.translate(_NO_NUMBERS)
        self.unjudged[kind] = max(self.unjudged.get(kind, ""), reason, key=lambda text: (len(text), text))

    def add_categories(self, name: str, values: set[str]) -> None:
        """Stop one past the most that a fingerprint counts."""
        held = self.categories.setdefault(name, set())
        if len(held) <= MOST_CATEGORIES:
            held |= values

    def add_ids(self, ids: NDArray[np.uint64]) -> None:
        self.ids.append(ids)
        if sum(map(len, self.ids[1:])) > len(self.ids[0]):
            self.ids = [self.distinct_ids()]

    def distinct_ids(self) -> NDArray[np.uint64]:
        ids = np.sort(np.concatenate([np.empty(0, np.uint64), *self.ids]))
        return ids[changes(ids)]

    def merge(self, other: "Summary") -> None:
        self.pack_hashes |= other.pack_hashes
        self.damaged_packs |= other.damaged_packs
        self.decoded += other.decoded
        for reason in other.unjudged.values():
            self.leave_unjudged(reason)
        self.templates |= other.templates
        for fault, (spot, count) in other.recurring.items():
            self.note(fault, spot, count)
        keep_first(self.capabilities, other.capabilities)
        keep_first(self.layouts, other.layouts)
        if len(self.layouts) > MOST_LAYOUTS:
            self.layouts = dict(sorted(self.layouts.items())[:MOST_LAYOUTS])
        widen(self.axes, other.axes)
        widen(self.ranges, other.ranges)
        for name, values in other.categories.items():
            self.add_categories(name, values)
        for ids in other.ids:
            self.add_ids(ids)


def keep_first(held: dict[K, Spot], more: Mapping[K, Spot]) -> None:
    for key, spot in more.items():
        held[key] = min(held.get(key, spot), spot)


def widen(held: dict[K, Extent], more: Mapping[K, Extent]) -> None:
    for key, extent in more.items():
        held[key] = held.get(key, extent).joined(extent)
