"""The rules that the directory's entries must meet before any tile is read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Findings, Severity
from conformance.validate.stt.directory import Directory
from conformance.validate.stt.manifest import ManifestRules, check_tiers, check_time_range
from conformance.validate.stt.places import EntryRules
from reference.stt.constants import LEGACY_FORMAT_VERSION, RAW_VARIANT
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import hilbert, in_grid
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import directory as rules
from reference.stt.requirements import manifest as manifest_rules
from reference.stt.requirements import time


@dataclass
class Standing:
    """What later rules may rely on."""

    well_keyed: bool
    """Whether all keys are right and in order."""
    is_base: Mask
    widths: Ints
    """Each entry's bucket width; 0 where features are not held to a bucket."""


def check_entries(
    manifest: Manifest, directory: Directory, findings: Findings, rule: EntryRules, whole: ManifestRules
) -> Standing:
    entries = directory.entries
    is_base = ~entries.has_bucket | (entries.bucket_ms == manifest.metadata.get("temporal_bucket_ms", -1))
    inside = in_grid(entries.zoom, entries.x, entries.y)
    rule(rules.TILE_IN_GRID, ~inside, "the tile is outside the grid of its zoom")
    keys = np.where(
        inside, hilbert(entries.zoom * inside, entries.x * inside, entries.y * inside), entries.hilbert
    )
    wrong = rule(
        rules.HILBERT, keys != entries.hilbert, "the key is not that of x and y", keys, entries.hilbert
    )
    ordered = _check_order(directory, ~inside | wrong, rule)
    well_keyed = ordered and bool(inside.all()) and not wrong.any()
    if manifest.format_version == LEGACY_FORMAT_VERSION and "summary_tier" in manifest.metadata:
        findings.skip("Repeated addresses: a version 2 directory does not tell summary tiles from raw ones.")
    else:
        rule(
            manifest_rules.ADDRESS,
            _repeated(entries, is_base, well_keyed),
            "an earlier entry has this address",
        )
    if manifest.variants is not None:
        undeclared = ~np.isin(entries.variant_id, list(manifest.variants))
        rule(
            manifest_rules.VARIANT_DECLARED,
            undeclared,
            "the variant is not declared",
            list(manifest.variants),
            entries.variant_id,
        )
    _check_zooms(manifest, entries, inside, rule)
    return Standing(well_keyed, is_base, _check_times(manifest, entries, is_base, findings, rule, whole))


def falls(*columns: NDArray[np.generic]) -> Mask:
    """Mark each row that sorts before the one above it."""
    fell, tied = np.zeros(len(columns[0]), np.bool_), np.ones(max(len(columns[0]) - 1, 0), np.bool_)
    for column in columns:
        fell[1:] |= tied & np.less(column[1:], column[:-1])
        tied &= column[1:] == column[:-1]
    return fell


def _check_order(directory: Directory, excused: Mask, rule: EntryRules) -> bool:
    entries = directory.entries
    key = entries.zoom, entries.hilbert, entries.time_start
    opens = np.zeros(len(entries) + 1, np.bool_)
    opens[directory.page_starts] = True
    opens, judged = opens[:-1], ~excused & ~np.roll(excused, 1)
    within = falls(*key, entries.variant_id, entries.has_bucket, entries.bucket_ms) & ~opens & judged
    rule(rules.ORDER, within, "the entry sorts before the one that precedes it")
    across = rule(
        rules.PAGE_ORDER, falls(*key) & opens & judged, "the entry sorts before the last of the leaf before"
    )
    return not (within.any() or across.any())


def _repeated(entries: Entries, is_base: Mask, is_sorted: bool) -> Mask:
    suspects = np.ones(len(entries), np.bool_)
    if is_sorted:
        suspects = ~changes(entries.zoom, entries.hilbert, entries.time_start)
        suspects |= np.roll(suspects, -1)
    chosen = np.flatnonzero(suspects)
    parts = (
        entries.zoom,
        entries.x,
        entries.y,
        entries.time_start,
        entries.variant_id,
        entries.bucket_ms * ~is_base,
    )
    order = chosen[np.lexsort([part[chosen] for part in parts])]
    repeated = np.zeros(len(entries), np.bool_)
    repeated[order] = ~changes(*(part[order] for part in parts))
    return repeated


def _check_zooms(manifest: Manifest, entries: Entries, inside: Mask, rule: EntryRules) -> None:
    metadata, zoom = manifest.metadata, entries.zoom
    if "min_zoom" not in metadata or "max_zoom" not in metadata:
        return
    outside = inside & ((zoom < metadata["min_zoom"]) | (zoom > metadata["max_zoom"]))
    maybe_summary = (entries.variant_id != RAW_VARIANT) | (manifest.format_version == LEGACY_FORMAT_VERSION)
    if tier := metadata.get("summary_tier"):
        outside &= ~(maybe_summary & (zoom >= tier["min_zoom"]) & (zoom <= tier["max_zoom"]))
    else:
        outside &= entries.variant_id == RAW_VARIANT
    expected = f"{metadata['min_zoom']} to {metadata['max_zoom']}"
    rule(manifest_rules.ZOOM_RANGE, outside, "the zoom is outside the declared range", expected, zoom)


def _check_times(
    manifest: Manifest,
    entries: Entries,
    is_base: Mask,
    findings: Findings,
    rule: EntryRules,
    whole: ManifestRules,
) -> Ints:
    start, end = entries.time_start, entries.time_end
    negative = rule(
        time.NON_NEGATIVE,
        (start < 0) | (end < 0),
        "the entry's span is before 1970",
        "at least 0",
        lambda i: int(min(start[i], end[i])),
    )
    if span := check_time_range(manifest, whole):
        outside = ~negative & ((start < span[0]) | (end > span[1]))
        rule(
            time.RANGE_CONTAINS,
            outside,
            "the entry's span is outside time_range",
            span,
            lambda i: [int(start[i]), int(end[i])],
        )
    base, levels = check_tiers(manifest, whole)
    widths = is_base * np.int64(base or 0)
    if levels is None:
        findings.skip("The entries' temporal tiers: the bucket widths in the metadata are unfit.")
    else:
        for width, deepest in levels.items():
            widths[(entries.bucket_ms == width) & (entries.zoom <= deepest)] = width
        rule(
            time.TIER,
            widths == 0,
            "no declared level has this bucket width at this zoom",
            lambda i: [base, *(width for width, deepest in levels.items() if entries.zoom[i] <= deepest)],
            entries.bucket_ms,
        )
    if "adaptiveBoundaries" in manifest.document:
        findings.skip("Bucket alignment and assignment: the build is adaptive.")
        return widths * 0
    # Without snapping, an adaptive build has no mark but that each tile starts with its first feature.
    raw = is_base & (entries.variant_id == RAW_VARIANT)
    adaptive = _starts_with_features(entries, raw)
    unaligned = start % np.maximum(widths, 1) != 0
    message = "time_start is not a multiple of the bucket width" + (
        "; the build may be adaptive" if adaptive else ""
    )
    rule(
        time.BUCKET_ALIGNED,
        unaligned,
        message,
        lambda i: f"a multiple of {widths[i]}",
        start,
        Severity.WARNING if adaptive else None,
    )
    if adaptive and unaligned.any():
        findings.skip("Bucket assignment: the build may be adaptive.")
        return widths * 0
    if span and base and levels is not None:
        coarsest = max([base, *levels])
        whole(
            time.RANGE_START,
            span[0] % coarsest,
            f"time_range.start is not a multiple of {coarsest}",
            actual=span[0],
        )
    return np.where(unaligned | negative, 0, widths)


def _starts_with_features(entries: Entries, chosen: Mask) -> bool:
    return bool((entries.earliest == entries.time_start)[chosen].all())
