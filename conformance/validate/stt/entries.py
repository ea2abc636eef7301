"""The rules that the directory's entries must meet before any tile is read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Severity
from conformance.validate.engine.rules import (
    Check,
    Skip,
    Verdicts,
    rule,
)
from conformance.validate.stt.directory import Directory
from conformance.validate.stt.manifest import ManifestFile
from conformance.validate.stt.places import EntrySubject, address
from reference import units
from reference.stt.constants import LEGACY_FORMAT_VERSION, RAW_VARIANT
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import hilbert, in_grid
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import directory as rules
from reference.stt.requirements import manifest as manifest_rules
from reference.stt.requirements import time


@dataclass
class Listing(EntrySubject):
    """The dataset as its manifest and directory state it. A check that is no mask is about the manifest."""

    file: ManifestFile
    directory: Directory
    most = 1000

    def __post_init__(self) -> None:
        self.findings, self.place, self.entries = self.file.findings, self.file.place, self.directory.entries
        self.manifest, self.metadata = self.file.manifest, self.file.metadata

    def entry_place(self, index: int) -> str:
        return f"{self.manifest.directory.key}, {address(self.entries, index)}"


class Keys(Listing):
    """Each entry's address and span."""

    well_keyed: bool
    """Whether all keys are right and in order."""
    widths: Ints
    """Each entry's bucket width; 0 where features are not held to a bucket."""

    def __post_init__(self) -> None:
        super().__post_init__()
        entries, base_width = self.entries, self.metadata.get("temporal_bucket_ms", -1)
        self.is_base: Mask = ~entries.has_bucket | (entries.bucket_ms == base_width)
        self.inside = in_grid(entries.zoom, entries.x, entries.y)
        self.legacy = self.manifest.format_version == LEGACY_FORMAT_VERSION

    @rule(rules.TILE_IN_GRID)
    def tile_in_grid(self) -> Verdicts:
        yield Check(~self.inside, "the tile is outside the grid of its zoom")

    @rule(rules.HILBERT)
    def hilbert_key(self) -> Verdicts:
        entries, inside = self.entries, self.inside
        keys = hilbert(entries.zoom * inside, entries.x * inside, entries.y * inside)
        wrong = inside & (keys != entries.hilbert)
        self.misnamed = wrong | ~inside
        yield Check(wrong, "the key is not that of x and y", keys, entries.hilbert, unit=units.HILBERT_KEY)

    @rule(rules.ORDER, rules.PAGE_ORDER)
    def order(self) -> Verdicts:
        entries = self.entries
        key = entries.zoom, entries.hilbert, entries.time_start
        opens = np.zeros(len(entries) + 1, np.bool_)
        opens[self.directory.page_starts] = True
        opens, judged = opens[:-1], ~self.misnamed & ~np.roll(self.misnamed, 1)
        within = falls(*key, entries.variant_id, entries.has_bucket, entries.bucket_ms) & ~opens & judged
        yield Check(within, "the entry sorts before the one that precedes it", of=rules.ORDER)
        across = falls(*key) & opens & judged
        yield Check(across, "the entry sorts before the last of the leaf before", of=rules.PAGE_ORDER)
        self.well_keyed = not (within.any() or across.any() or self.misnamed.any())

    @rule(manifest_rules.ADDRESS)
    def distinct_addresses(self) -> Verdicts:
        if self.legacy and "summary_tier" in self.metadata:
            yield Skip("Repeated addresses: a version 2 directory does not tell summary tiles from raw ones.")
        else:
            repeated = _repeated(self.entries, self.is_base, self.well_keyed)
            yield Check(repeated, "an earlier entry has this address")

    @rule(manifest_rules.VARIANT_DECLARED)
    def variant_declared(self) -> Verdicts:
        if self.manifest.variants is not None:
            declared, variants = list(self.manifest.variants), self.entries.variant_id
            yield Check(
                ~np.isin(variants, declared),
                "the variant is not declared",
                declared,
                variants,
                unit=units.VARIANT,
            )

    @rule(manifest_rules.ZOOM_RANGE)
    def zoom_range(self) -> Verdicts:
        metadata, zoom, is_raw = self.metadata, self.entries.zoom, self.entries.variant_id == RAW_VARIANT
        if "min_zoom" not in metadata or "max_zoom" not in metadata:
            return
        outside = self.inside & ((zoom < metadata["min_zoom"]) | (zoom > metadata["max_zoom"]))
        if tier := metadata.get("summary_tier"):
            outside &= ~((~is_raw | self.legacy) & (zoom >= tier["min_zoom"]) & (zoom <= tier["max_zoom"]))
        else:
            outside &= is_raw
        expected = f"{metadata['min_zoom']} to {metadata['max_zoom']}"
        yield Check(outside, "the zoom is outside the declared range", expected, zoom, unit=units.ZOOM)

    @rule(time.NON_NEGATIVE)
    def non_negative(self) -> Verdicts:
        least = np.minimum(self.entries.time_start, self.entries.time_end)
        self.negative = least < 0
        yield Check(self.negative, "the entry's span is before 1970", "at least 0", least, unit=units.TIME)

    @rule(time.RANGE_CONTAINS)
    def range_contains(self) -> Verdicts:
        if span := self.file.span:
            start, end = self.entries.time_start, self.entries.time_end
            outside = ~self.negative & ((start < span[0]) | (end > span[1]))
            message = "the entry's span is outside time_range"
            yield Check(outside, message, span, lambda i: [int(start[i]), int(end[i])], unit=units.TIME)

    @rule(time.TIER)
    def tier(self) -> Verdicts:
        entries, base, levels = self.entries, self.file.base_width, self.file.levels
        self.widths = self.is_base * np.int64(base or 0)
        if levels is None:
            yield Skip("The entries' temporal tiers: the bucket widths in the metadata are unfit.")
            return
        for width, deepest in levels.items():
            self.widths[(entries.bucket_ms == width) & (entries.zoom <= deepest)] = width
        yield Check(
            self.widths == 0,
            "no declared level has this bucket width at this zoom",
            lambda i: [base, *(width for width, deepest in levels.items() if entries.zoom[i] <= deepest)],
            entries.bucket_ms,
            unit=units.MILLISECONDS,
        )

    @rule(time.BUCKET_ALIGNED, time.RANGE_START)
    def aligned(self) -> Verdicts:
        entries, start, widths = self.entries, self.entries.time_start, self.widths
        self.widths = widths * 0
        if "adaptiveBoundaries" in self.manifest.document:
            yield Skip("Bucket alignment and assignment: the build is adaptive.")
            return
        # Without snapping, an adaptive build has no mark but that each tile starts with its first feature.
        adaptive = (entries.earliest == start)[self.is_base & (entries.variant_id == RAW_VARIANT)].all()
        unaligned, doubt = (
            start % np.maximum(widths, 1) != 0,
            "; the build may be adaptive" if adaptive else "",
        )
        yield Check(
            unaligned,
            f"time_start is not a multiple of the bucket width{doubt}",
            lambda i: f"a multiple of {widths[i]}",
            start,
            of=time.BUCKET_ALIGNED,
            severity=Severity.WARNING if adaptive else None,
            unit=units.TIME,
        )
        if adaptive and unaligned.any():
            yield Skip("Bucket assignment: the build may be adaptive.")
            return
        self.widths = np.where(unaligned | self.negative, 0, widths)
        if (span := self.file.span) and (base := self.file.base_width) and self.file.levels is not None:
            coarsest = max([base, *self.file.levels])
            message = f"time_range.start is not a multiple of {coarsest}"
            yield Check(
                span[0] % coarsest, message, actual=span[0], of=time.RANGE_START, things=1, unit=units.TIME
            )


def falls(*columns: NDArray[np.generic]) -> Mask:
    """Mark each row that sorts before the one above it."""
    fell, tied = np.zeros(len(columns[0]), np.bool_), np.ones(max(len(columns[0]) - 1, 0), np.bool_)
    for column in columns:
        fell[1:] |= tied & np.less(column[1:], column[:-1])
        tied &= column[1:] == column[:-1]
    return fell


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
