"""The rules that need what all the units found."""

import re
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Findings, Sample, Severity
from conformance.validate.stt.entries import Standing
from conformance.validate.stt.manifest import ManifestRules
from conformance.validate.stt.places import EntryRules
from conformance.validate.stt.summary import MOST_LAYOUTS, Context, Marks, Summary
from reference.requirement import Rejected
from reference.stt.constants import RAW_VARIANT
from reference.stt.exact.manifest import Manifest
from reference.stt.exact.objects import require_address
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.screen import Mask
from reference.stt.faults import brief
from reference.stt.requirements import manifest as rules
from reference.stt.requirements import objects, payload, time

_SUFFIXES = re.compile(r"(_originals|_points|_lines|_polygons){1,2}\Z")
_LOOSE = 10
"""Bounds are far too large if they are this many times as wide as the data, and a degree more."""


def check_pack_names(summary: Summary, findings: Findings) -> None:
    for key, actual in summary.pack_hashes.items():
        try:
            require_address(key, actual)
        except Rejected as refusal:
            if key in summary.damaged_packs:
                findings.skip("The name of a pack in which a blob fails its checksum.")
                continue
            findings.add_refusal(key, refusal)
        findings.check(objects.CONTENT_ADDRESS)


def check_counts(manifest: Manifest, entries: Entries, findings: Findings, rule: ManifestRules) -> None:
    metadata, features = manifest.metadata, int(entries.feature_count.sum(dtype=np.uint64))
    if (tiles := metadata.get("tile_count")) is not None:
        rule(
            rules.TILE_COUNT,
            tiles != len(entries),
            "tile_count is not the number of entries",
            len(entries),
            tiles,
        )
    if payload.FEATURE_COUNT.id in findings.broken():
        findings.skip("metadata.feature_count: the entries' own counts are wrong.")
    elif (stated := metadata.get("feature_count")) is not None:
        message, severity = (
            "feature_count is not the sum over the entries",
            None if stated else Severity.WARNING,
        )
        rule(rules.FEATURE_COUNT, stated != features, message, features, stated, severity=severity)


def check_seen(manifest: Manifest, summary: Summary, findings: Findings, rule: ManifestRules) -> None:
    """What the decoded tiles show, whether or not they are all there are."""
    for fault, (spot, count) in summary.recurring.items():
        findings.add(fault.requirement, Sample(str(spot), fault.message), fault.severity, count)
    findings.check(rules.CAPABILITY_DECLARED)
    for name, spot in summary.capabilities.items():
        if name not in manifest.capabilities:
            findings.add(
                rules.CAPABILITY_DECLARED,
                Sample(
                    str(spot),
                    f"the tile needs {name}, which is not declared",
                    expected=name,
                    actual=sorted(manifest.capabilities),
                ),
            )
    _check_layouts(summary, findings)
    if (listed := manifest.metadata.get("layers")) is not None:
        known = {*listed, *(_SUFFIXES.sub("", name) for name in listed)}
        names = {layout.name for layout in summary.layouts if not layout.is_summary}
        unlisted = sorted(name for name in names if not {name, _SUFFIXES.sub("", name)} & known)
        rule(
            rules.LAYER_NAMES,
            unlisted,
            "the tiles hold layers that metadata.layers does not name",
            listed,
            unlisted,
        )
    unstated = 2 in summary.axes and "z_range" not in manifest.metadata
    rule(rules.Z_RANGE_PRESENT, unstated, "the points have altitudes, and the metadata has no z_range")


def check_unseen(manifest: Manifest, summary: Summary, context: Context, rule: ManifestRules) -> None:
    """What no tile shows, once all have been decoded."""
    unused = sorted(manifest.capabilities - summary.capabilities.keys())
    rule(rules.CAPABILITY_USED, unused, "no tile uses these declared capabilities", actual=unused)
    spare = sorted(manifest.templates.keys() - summary.templates)
    rule(rules.TEMPLATES_USED, spare, "no frame refers to these templates", actual=spare)
    if (bounds := context.bounds) and summary.axes:
        lon, lat = summary.axes[0], summary.axes[1]
        spans = (
            (bounds.east - bounds.west, lon.most - lon.least),
            (bounds.north - bounds.south, lat.most - lat.least),
        )
        loose = bounds.west > bounds.east or all(stated > _LOOSE * real + 1 for stated, real in spans)
        data = [lon.least, lat.least, lon.most, lat.most]
        rule(
            rules.BOUNDS_TIGHT, loose, "metadata.bounds is wrapped, or far larger than the data", data, bounds
        )


def check_deduplicated(entries: Entries, summary: Summary, rule: EntryRules) -> None:
    indices, hashes = _joined(summary.blob_hashes)
    order = np.lexsort((indices, hashes))
    repeated = np.zeros(len(entries), np.bool_)
    repeated[indices[order]] = ~changes(hashes[order])
    rule(objects.DEDUPLICATED, repeated, "the blob is stored a second time")


def union_levels(manifest: Manifest) -> dict[int, int]:
    """Return each width with its deepest zoom."""
    levels = manifest.metadata.get("temporal_lod", ())
    return {x["bucket_ms"]: x["max_zoom_level"] for x in levels if x.get("contract") in (None, "union")}


def check_unions(
    manifest: Manifest, entries: Entries, standing: Standing, summary: Summary, rule: EntryRules
) -> None:
    indices, found = _joined(summary.feature_digests)
    digests = np.zeros(len(entries), np.uint64)
    digests[indices] = found
    for width, deepest in union_levels(manifest).items():
        _check_union(entries, standing.is_base & (entries.zoom <= deepest), digests, width, rule)


def _check_union(
    entries: Entries, base: Mask, digests: NDArray[np.uint64], width: int, rule: EntryRules
) -> None:
    def totals(values: NDArray[Any]) -> NDArray[np.uint64]:
        """Give each chosen entry the sum over its cell and coarse bucket."""
        sums = np.zeros(len(entries), np.uint64)
        sums[chosen] = np.add.reduceat(values[chosen], np.flatnonzero(opens))[np.cumsum(opens) - 1]
        return sums

    coarse = entries.bucket_ms == width
    chosen = np.flatnonzero(coarse | base)
    keys = [
        c[chosen] for c in (entries.time_start // width, entries.hilbert, entries.zoom, entries.variant_id)
    ]
    order = np.lexsort(keys)
    chosen, opens = chosen[order], changes(*(key[order] for key in keys))
    rows = totals(entries.feature_count.astype(np.uint64) * base)
    rule(
        time.LOD_UNION,
        coarse & (totals(np.where(coarse, -digests, digests)) != 0),
        "the tile's features, by their start and end times, are not those of the base tiles that it spans",
        lambda i: f"the {rows[i]:,} of the base tiles",
        lambda i: f"{entries.feature_count[i]:,} that differ from them",
    )
    lost = np.zeros(len(entries), np.bool_)
    lost[chosen[opens]] = True
    lost &= (entries.variant_id == RAW_VARIANT) & (rows > 0) & (totals(coarse) == 0)
    message = f"no tile of the {width} ms level spans this one"
    rule(
        time.LOD_UNION,
        lost,
        message,
        lambda i: f"a tile from {entries.time_start[i] // width * width}",
        "none",
    )


def _joined(marks: Marks) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    indices, values = zip((np.empty(0, np.int64), np.empty(0, np.uint64)), *marks, strict=True)
    return np.concatenate(indices), np.concatenate(values)


def _check_layouts(summary: Summary, findings: Findings) -> None:
    """Each layer is held against its first tile. A name may stand for other geometry in another tile."""
    if len(summary.layouts) >= MOST_LAYOUTS:
        findings.skip(f"Drift between tiles, beyond the first {MOST_LAYOUTS:,} layouts of columns.")
    for _, group in groupby(sorted(summary.layouts), lambda layout: layout[:3]):
        findings.check(payload.PROPERTIES_STABLE, payload.FORMS_VARY)
        first, *others = sorted(group, key=summary.layouts.__getitem__)
        for other in others:
            drifts = other.properties != first.properties
            part = "properties" if drifts else "storage"
            before, after = set(getattr(first, part)), set(getattr(other, part))
            message = (
                f"layer {brief(first.name)} has other {part} here than in {summary.layouts[first].address}"
            )
            sample = Sample(
                str(summary.layouts[other]),
                message,
                expected=sorted(before - after),
                actual=sorted(after - before),
            )
            findings.add(payload.PROPERTIES_STABLE if drifts else payload.FORMS_VARY, sample)
