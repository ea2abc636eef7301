"""Finds leaves on a server that cannot list, by computing their paths from the root MOC."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from conformance.validate.engine.rules import PASSED, Verdicts, rule
from conformance.validate.hive.root_moc import Listed
from conformance.validate.hive.site import Part, Site, after_fault
from conformance.validate.hive.survey import Found
from reference.mortie.hive.ids import id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import leaf_path, sidecar_name
from reference.mortie.hive.ranges import Ranges, ranges_of
from reference.mortie.hive.windows import CALENDAR_SCHEDULES, calendar_window, label_at
from reference.mortie.limits import PROBED_LEAVES
from reference.mortie.requirements.hive import LABEL_GRAMMAR

_BLOCKED = "All leaves"
_UNSEEN = (
    "Names in nodes and at the root",
    "Debris, overviews, columns and leaves in the wrong place",
    "Whether the root MOC omits a shard or a window",
    "Arrays other than morton, count and those that a stamp's hashes or another array names",
)


def probe(
    site: Site, manifest: Manifest, listed: Listed | None, sample: int | None
) -> tuple[Iterator[Found], Listed | None]:
    """Return the leaves to ask for, and the part of the root MOC that they stand for."""
    for unseen in _UNSEEN:
        site.findings.skip(f"{unseen}, because plain HTTP cannot list")
    if listed is None:
        return _nothing(site, "there is no usable root MOC to find the leaves by")
    if manifest.schedule in CALENDAR_SCHEDULES and listed.ranges.runs and listed.span is None:
        return _nothing(site, "the root MOC has no time_range to find the windows by")
    if sample is not None and sample < listed.ranges.count:
        site.findings.skip("Shards left out by --sample", listed.ranges.count - sample)
        listed = replace(listed, ranges=_evenly(listed.ranges, sample))
    windows = _Windows(site, manifest, listed.span)
    with site.within_limits(_BLOCKED):
        if windows.apply(things=0):
            PROBED_LEAVES.check(listed.ranges.count * len(windows.labels))
            pairs = ((shard, label) for shard in listed.ranges.shards() for label in windows.labels)
            return (_leaf(manifest, shard, label) for shard, label in pairs), listed
    return iter(()), None


def _leaf(manifest: Manifest, shard: str, label: str | None) -> Found:
    return Found(leaf_path(manifest, shard, label), shard, sidecars=(sidecar_name(manifest, label),))


def _nothing(site: Site, reason: str) -> tuple[Iterator[Found], None]:
    message = f"plain HTTP cannot list, and {reason}; validate the store through its bucket or a local copy"
    site.summary.add_unjudged(_BLOCKED, message)
    return iter(()), None


@dataclass
class _Windows(Part):
    manifest: Manifest
    span: tuple[int, int] | None

    @rule(LABEL_GRAMMAR, blocks=after_fault(_BLOCKED))
    def have_labels(self) -> Verdicts:
        self.labels = window_labels(self.manifest, self.span)
        if self.manifest.schedule in CALENDAR_SCHEDULES and self.span:
            yield PASSED


def window_labels(manifest: Manifest, span: tuple[int, int] | None) -> list[str | None]:
    labels: list[str | None] = list(manifest.windows) if manifest.windowed else [None]
    if manifest.schedule in CALENDAR_SCHEDULES and span:
        time, last = span
        while time <= last:
            labels.append(label := label_at(manifest.schedule, time))
            time = calendar_window(manifest.schedule, label).end
    return labels


def _evenly(ranges: Ranges, sample: int) -> Ranges:
    total, before, shards = ranges.count, 0, list[str]()
    for first, last in ranges.runs:
        while len(shards) < sample and (place := len(shards) * total // sample - before) <= last - first:
            shards.append(id_of_nested(first + place, ranges.order))
        before += last - first + 1
    return ranges_of(shards, ranges.order)
