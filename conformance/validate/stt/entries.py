"""The rules that a stretch of the directory's entries must meet before any tile is read."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Findings
from conformance.validate.engine.rules import (
    Check,
    Verdicts,
    rule,
)
from conformance.validate.stt.breaches import Breaches, Listed
from conformance.validate.stt.manifest import Declared
from conformance.validate.stt.rows import Key, Rows, falls, mixed
from conformance.validate.stt.survey import Coverage, Stretch, Survey
from reference import units
from reference.stt.constants import RAW_VARIANT
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import hilbert, in_grid
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import directory as rules
from reference.stt.requirements import manifest as manifest_rules
from reference.stt.requirements import time

BEFORE_THE_LEAF = "the entry sorts before the last of the leaf before"


def surveyed(
    findings: Findings, declared: Declared, leaves: list[Entries], stretch: int
) -> tuple[Survey, Rows]:
    """Check leaves that follow one another. Return their entries too, marked by address."""
    rows = Rows.of(Entries.concatenate(leaves), stretch)
    keys = Keys(findings, declared, rows, np.cumsum([0, *map(len, leaves)]))
    keys.apply(len(rows))
    is_raw, packs = rows.variant_id == RAW_VARIANT, len(declared.manifest.packs)
    raw_base = is_raw & is_base(rows, declared)
    survey = Survey(
        breaches=keys.breaches,
        leaves=len(leaves),
        entries=len(rows),
        features=int(rows.feature_count.sum(dtype=np.uint64)),
        by_pack=_counter(np.bincount(np.minimum(rows.pack_id, packs))),
        by_zoom=_counter(np.bincount(rows.zoom[raw_base], rows.feature_count[raw_base])),
        covered={bool(leaf.has_cover[0]) for leaf in leaves if len(leaf)},
        misordered=keys.misordered,
        not_raw=int((~is_raw).sum()),
        unaligned=int(np.count_nonzero(rows.time_start % np.maximum(keys.widths, 1))),
        unbucketed=int((buckets_of(rows, declared) == 0).sum()),
        starting_early=int((raw_base & (rows.earliest != rows.time_start)).sum()),
    )
    if len(rows):
        rim = np.array([0, -1])
        survey.stretches[stretch] = Stretch(len(rows), rows[rim], keys.misnamed[rim], Coverage.of(rows))
    return survey, replace(rows, mark=mixed(address_of(rows, declared)))


@dataclass
class Keys(Listed):
    """Each entry's address and span."""

    findings: Findings
    declared: Declared
    entries: Rows
    page_starts: Ints

    def __post_init__(self) -> None:
        entries, self.manifest, self.breaches = self.entries, self.declared.manifest, Breaches()
        self.metadata, self.directory_key = self.manifest.metadata, self.manifest.directory.key
        self.inside = in_grid(entries.zoom, entries.x, entries.y)
        self.widths = widths_of(entries, self.declared)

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
        opens[self.page_starts] = True
        opens, judged = opens[:-1], ~self.misnamed & ~np.roll(self.misnamed, 1)
        within = falls(*key, entries.variant_id, entries.has_bucket, entries.bucket_ms) & ~opens & judged
        yield Check(within, "the entry sorts before the one that precedes it", of=rules.ORDER)
        across = falls(*key) & opens & judged
        yield Check(across, BEFORE_THE_LEAF, of=rules.PAGE_ORDER)
        self.misordered = int((within | across | self.misnamed).sum())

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
            outside &= ~(
                (~is_raw | self.declared.is_legacy) & (zoom >= tier["min_zoom"]) & (zoom <= tier["max_zoom"])
            )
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
        if span := self.declared.span:
            start, end = self.entries.time_start, self.entries.time_end
            outside = ~self.negative & ((start < span[0]) | (end > span[1]))
            message = "the entry's span is outside time_range"
            yield Check(outside, message, span, lambda i: [int(start[i]), int(end[i])], unit=units.TIME)

    @rule(time.TIER)
    def tier(self) -> Verdicts:
        entries, base, levels = self.entries, self.declared.base_width, self.declared.levels
        if levels is None:
            return
        yield Check(
            self.widths == 0,
            "no declared level has this bucket width at this zoom",
            lambda i: [base, *(width for width, deepest in levels.items() if entries.zoom[i] <= deepest)],
            entries.bucket_ms,
            unit=units.MILLISECONDS,
        )


def is_base(entries: Entries, declared: Declared) -> Mask:
    width = declared.manifest.metadata.get("temporal_bucket_ms", -1)
    return np.asarray(~entries.has_bucket | (entries.bucket_ms == width))


def address_of(entries: Entries, declared: Declared) -> Key:
    tier = entries.bucket_ms * ~is_base(entries, declared)
    return entries.zoom, entries.x, entries.y, entries.time_start, entries.variant_id, tier


def widths_of(entries: Entries, declared: Declared) -> Ints:
    """Return the bucket width of each entry's tier, or 0 if there is no such tier."""
    widths = is_base(entries, declared) * np.int64(declared.base_width or 0)
    for width, deepest in (declared.levels or {}).items():
        widths[(entries.bucket_ms == width) & (entries.zoom <= deepest)] = width
    return widths


def buckets_of(entries: Entries, declared: Declared) -> Ints:
    """Return `widths_of`, with 0 for an entry whose span fits no bucket."""
    widths, start = widths_of(entries, declared), entries.time_start
    return np.where(
        (start % np.maximum(widths, 1) != 0) | (np.minimum(start, entries.time_end) < 0), 0, widths
    )


def _counter(totals: NDArray[np.number]) -> Counter[int]:
    return Counter({key: int(totals[key]) for key in np.flatnonzero(totals).tolist()})
