"""Finds leaves on a server that cannot list, by computing their paths from the root MOC."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.validate.hive.root_moc import Listed
from conformance.validate.hive.site import Site
from conformance.validate.hive.survey import Found
from reference.mortie.hive.ids import id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import leaf_path
from reference.mortie.hive.ranges import Ranges, ranges_of
from reference.mortie.hive.windows import CALENDAR_SCHEDULES, calendar_window, label_at
from reference.mortie.limits import PROBED_LEAVES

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
    with site.guard("All leaves"):
        labels = _labels(manifest, listed.span)
        PROBED_LEAVES.check(listed.ranges.count * len(labels))
        shards = listed.ranges.shards()
        return (
            Found(leaf_path(manifest, shard, label), shard) for shard in shards for label in labels
        ), listed
    return iter(()), None


def _nothing(site: Site, reason: str) -> tuple[Iterator[Found], None]:
    message = f"plain HTTP cannot list, and {reason}; validate the store through its bucket or a local copy"
    site.summary.add_unjudged("All leaves", message)
    return iter(()), None


def _labels(manifest: Manifest, span: tuple[int, int] | None) -> list[str | None]:
    if not manifest.windowed:
        return [None]
    labels: list[str | None] = list(manifest.windows)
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
