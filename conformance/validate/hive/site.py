"""Where a check is made, and what it leaves behind for the checks across leaves."""

from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from conformance.report.findings import Findings
from conformance.validate.engine.rules import Check, Subject
from conformance.validate.hive.pictures import picture_of
from reference.limits import OverLimit
from reference.mortie.hive.documents import join
from reference.mortie.hive.ids import nested_of, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.requirement import Level, Rejected, Requirement, Unsupported
from reference.storage import Store


@dataclass(frozen=True)
class Scope:
    """One product."""

    root: str
    manifest: Manifest


@dataclass
class Summary:
    stamped: "array[int]" = field(default_factory=lambda: array("Q"))
    """The NESTED id of each source leaf at the manifest's shard order."""
    unread: "array[int]" = field(default_factory=lambda: array("Q"))
    """The same for the zarrs from which a sample was drawn, whose stamps may not have been read."""
    excused: set[str] = field(default_factory=set)
    """Nodes with a fault that leaves their shards in doubt, so that the root MOC is not blamed as well."""
    counts: Counter[str] = field(default_factory=Counter)
    latitudes: Counter[str] = field(default_factory=Counter)
    first_groups: dict[str, str] = field(default_factory=dict)
    """The first place that records each latitude convention."""
    times: list[int] = field(default_factory=list)
    """The earliest and the latest in any stamp."""
    traits: dict[tuple[str, tuple[str, ...]], tuple[int, str]] = field(default_factory=dict)
    """For each kind and value of something that leaves should share: how many have it, and the first."""
    orphans: list[tuple[str, str, str]] = field(default_factory=list)
    """The node and key of each sidecar, and the name of the stamped zarr that it lacks."""
    unjudged: dict[str, str] = field(default_factory=dict)
    """The first message for each kind of thing that could not be judged."""

    def add_shard(self, shard: str, manifest: Manifest) -> None:
        if order_of_id(shard) == manifest.shard_order:
            self.stamped.append(nested_of(shard))

    def add_unread(self, shard: str, manifest: Manifest) -> None:
        if order_of_id(shard) == manifest.shard_order:
            self.unread.append(nested_of(shard))

    def add_latitude(self, latitude: str, place: str, count: int = 1) -> None:
        self.latitudes[latitude] += count
        self.first_groups[latitude] = min(place, self.first_groups.get(latitude, place))

    def add_trait(self, kind: str, value: tuple[str, ...], place: str, count: int = 1) -> None:
        before, first = self.traits.get((kind, value), (0, place))
        self.traits[kind, value] = before + count, min(first, place)

    def add_times(self, *times: int) -> None:
        if times:
            self.times = [min(*times, *self.times), max(*times, *self.times)]

    def add_unjudged(self, kind: str, message: str) -> None:
        self.unjudged[kind] = min(message, self.unjudged.get(kind, message))

    def merge(self, other: "Summary") -> None:
        self.stamped += other.stamped
        self.excused |= other.excused
        self.counts += other.counts
        self.add_times(*other.times)
        for latitude, count in other.latitudes.items():
            self.add_latitude(latitude, other.first_groups[latitude], count)
        self.orphans += other.orphans
        for (kind, value), (count, place) in other.traits.items():
            self.add_trait(kind, value, place, count)
        for kind, message in other.unjudged.items():
            self.add_unjudged(kind, message)


@dataclass(frozen=True)
class Site:
    """A place for findings. `folder` is a key from the store's root."""

    store: Store
    findings: Findings
    summary: Summary
    folder: str = ""
    shard: str | None = None
    """Where errors go on the map."""

    def at(self, name: str, shard: str | None = None) -> "Site":
        return Site(self.store, self.findings, self.summary, join(self.folder, name), shard or self.shard)

    @contextmanager
    def within_limits(self, blocked: str) -> Iterator[None]:
        """Give up on what is too large or too new to read, and record that it was not judged."""
        try:
            yield
        except (OverLimit, Unsupported) as error:
            self.summary.add_unjudged(blocked, f"{self.folder}: {error}")
            self.findings.skip(f"{blocked}, where something is over a limit or of a kind that is not read")


def after_fault(blocked: str) -> str:
    return f"{blocked}, after a fault there"


@dataclass
class Part(Subject):
    """Something in a store that rules judge. A check's `at` is another `Site`."""

    site: Site
    is_faulty: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self.findings = self.site.findings

    def apply_within_limits(self, blocked: str, things: int = 1) -> bool:
        with self.site.within_limits(blocked):
            return self.apply(things)
        return False

    def record(self, requirement: Requirement, check: Check) -> None:
        if check.broken:
            self.is_faulty, site = True, check.at or self.site
            picture = picture_of(site.shard) if site.shard and requirement.level is Level.MUST else None
            super().record(requirement, replace(check, at=site.folder or ".", picture=picture))

    def refuse(self, refusal: Rejected) -> None:
        check = Check(True, refusal.message, refusal.expected, refusal.actual, unit=refusal.unit)
        self.record(refusal.requirement, check)
