"""The rules that need what all the units found."""

import re
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Severity
from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Skip,
    Verdicts,
    rule,
)
from conformance.validate.stt.entries import is_base
from conformance.validate.stt.listing import Listing
from conformance.validate.stt.rows import NO_ROWS, Key, Rows, condensed, mixed, ordering, partition, repeats
from conformance.validate.stt.spill import Spill
from conformance.validate.stt.summary import MOST_LAYOUTS, Context, Summary
from reference import units
from reference.stt.constants import RAW_VARIANT
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.encoding import changes
from reference.stt.fast.screen import Mask
from reference.stt.faults import brief
from reference.stt.requirements import manifest as rules
from reference.stt.requirements import objects, payload, time

_SUFFIXES = re.compile(r"(_originals|_points|_lines|_polygons){1,2}\Z")
_LOOSE = 10
"""Bounds are far too large if they are this many times as wide as the data, and a degree more."""


class Marked:
    """The entries that units send back with a hash."""

    def __init__(self) -> None:
        self.by_blob, self.by_features = Spill(NO_ROWS), Spill(NO_ROWS)

    def add(self, summary: Summary) -> None:
        for rows in summary.blob_hashes:
            self.by_blob.add(rows, partition(rows.mark))
        for rows in summary.feature_digests:
            self.by_features.add(rows, np.zeros(len(rows), np.int64))

    def close(self) -> None:
        self.by_blob.close()
        self.by_features.close()


@dataclass
class Totals(Listing):
    marked: Marked
    sampled: bool

    @rule(objects.DEDUPLICATED)
    def deduplicated(self) -> Verdicts:
        if not self.sampled:
            yield Check(False, things=len(self.directory))
            for rows, repeated in repeats(self.marked.by_blob, lambda rows: [rows.mark]):
                self.entries = rows
                yield Check(repeated, "the blob is stored a second time", things=0)

    @rule(rules.TILE_COUNT)
    def tile_count(self) -> Verdicts:
        if not self.directory.complete:
            raise Blocked("tile_count and feature_count: not every entry could be read.")
        if (stated := self.metadata.get("tile_count")) is not None:
            tiles = len(self.directory)
            yield Check(
                stated != tiles, "tile_count is not the number of entries", tiles, stated, unit=units.TILES
            )

    @rule(rules.FEATURE_COUNT)
    def feature_count(self) -> Verdicts:
        if payload.FEATURE_COUNT.id in self.findings.broken():
            yield Skip("metadata.feature_count: the entries' own counts are wrong.")
        elif (stated := self.metadata.get("feature_count")) is not None:
            total = self.survey.features
            message = "feature_count is not the sum over the entries"
            yield Check(
                stated != total,
                message,
                total,
                stated,
                severity=None if stated else Severity.WARNING,
                unit=units.FEATURES,
            )


@dataclass
class Seen(Listing):
    """What the decoded tiles show, whether or not they are all there are."""

    summary: Summary

    @rule(rules.CAPABILITY_DECLARED)
    def capability_declared(self) -> Verdicts:
        declared = sorted(self.manifest.capabilities)
        for name, spot in self.summary.capabilities.items():
            message = f"the tile needs {name}, which is not declared"
            yield Check(name not in declared, message, name, declared, things=0, at=str(spot))
        yield PASSED

    @rule(payload.PROPERTIES_STABLE, payload.FORMS_VARY)
    def layouts(self) -> Verdicts:
        """Each layer is held against its first tile. A name may stand for other geometry in another tile."""
        spots = self.summary.layouts
        if len(spots) >= MOST_LAYOUTS:
            yield Skip(f"Drift between tiles, beyond the first {MOST_LAYOUTS:,} layouts of columns.")
        for _, group in groupby(sorted(spots), lambda layout: layout[:3]):
            first, *others = sorted(group, key=spots.__getitem__)
            for other in others:
                drifts = other.properties != first.properties
                part = "properties" if drifts else "storage"
                of = payload.PROPERTIES_STABLE if drifts else payload.FORMS_VARY
                before, after = set(getattr(first, part)), set(getattr(other, part))
                message = f"layer {brief(first.name)} has other {part} here than in {spots[first].address}"
                lost, gained = sorted(before - after), sorted(after - before)
                yield Check(True, message, lost, gained, of=of, things=0, at=str(spots[other]))
            yield PASSED

    @rule(rules.LAYER_NAMES)
    def layer_names(self) -> Verdicts:
        if (listed := self.metadata.get("layers")) is not None:
            known = {*listed, *(_SUFFIXES.sub("", name) for name in listed)}
            names = {layout.name for layout in self.summary.layouts if not layout.is_summary}
            unlisted = sorted(name for name in names if not {name, _SUFFIXES.sub("", name)} & known)
            yield Check(
                unlisted, "the tiles hold layers that metadata.layers does not name", listed, unlisted
            )

    @rule(rules.Z_RANGE_PRESENT)
    def z_range_present(self) -> Verdicts:
        unstated = 2 in self.summary.axes and "z_range" not in self.metadata
        yield Check(unstated, "the points have altitudes, and the metadata has no z_range")


@dataclass
class Unseen(Listing):
    """What no tile shows, once all have been decoded."""

    summary: Summary
    context: Context

    @rule(rules.CAPABILITY_USED)
    def capability_used(self) -> Verdicts:
        unused = sorted(self.manifest.capabilities - self.summary.capabilities.keys())
        yield Check(unused, "no tile uses these declared capabilities", actual=unused)

    @rule(rules.TEMPLATES_USED)
    def templates_used(self) -> Verdicts:
        spare = sorted(self.manifest.templates.keys() - self.summary.templates)
        yield Check(spare, "no frame refers to these templates", actual=spare)

    @rule(rules.BOUNDS_TIGHT)
    def bounds_tight(self) -> Verdicts:
        if (box := self.context.bounds) and self.summary.axes:
            lon, lat = self.summary.axes[0], self.summary.axes[1]
            spans = (box.east - box.west, lon.most - lon.least), (box.north - box.south, lat.most - lat.least)
            loose = box.west > box.east or all(stated > _LOOSE * real + 1 for stated, real in spans)
            data = [lon.least, lat.least, lon.most, lat.most]
            yield Check(
                loose,
                "metadata.bounds is wrapped, or far larger than the data",
                data,
                box,
                unit=units.DEGREES,
            )


def union_levels(manifest: Manifest) -> dict[int, int]:
    """Return each width with its deepest zoom."""
    levels = manifest.metadata.get("temporal_lod", ())
    return {x["bucket_ms"]: x["max_zoom_level"] for x in levels if x.get("contract") in (None, "union")}


@dataclass
class Unions(Listing):
    marked: Marked
    comparable: bool

    @rule(time.LOD_UNION)
    def lod_union(self) -> Verdicts:
        is_bucketed = not len(self.directory) or (self.directory.has_buckets and not self.survey.unbucketed)
        if not (self.comparable and is_bucketed):
            needs = "every tile, fixed buckets and no other error"
            raise Blocked(f"Union LOD tiles against their base tiles: that needs {needs}.")
        for width, deepest in union_levels(self.manifest).items():
            with closing(Spill(NO_ROWS)) as cells:
                for rows in self.marked.by_features.chunks():
                    rows = rows[(rows.bucket_ms == width) | self._is_base(rows, deepest)]
                    cells.add(rows, partition(mixed(_coarse_cell(rows, width))))
                for batch in cells.batches():
                    self.entries = rows = condensed(batch.chunks(), lambda rows: rows)
                    yield from _union(rows, self._is_base(rows, deepest), width)
            yield from (PASSED, PASSED)
            self.breaches.move_to(self.findings)

    def _is_base(self, rows: Rows, deepest: int) -> Mask:
        return is_base(rows, self.declared) & (rows.zoom <= deepest)


def _coarse_cell(rows: Rows, width: int) -> Key:
    return rows.variant_id, rows.zoom, rows.hilbert, rows.time_start // width


def _union(entries: Rows, base: Mask, width: int) -> Verdicts:
    def totals(values: NDArray[Any]) -> NDArray[np.uint64]:
        """Give each entry the sum over its cell and coarse bucket."""
        sums = np.zeros(len(entries), np.uint64)
        sums[chosen] = np.add.reduceat(values[chosen], np.flatnonzero(opens))[np.cumsum(opens) - 1]
        return sums

    coarse, key, digests = entries.bucket_ms == width, _coarse_cell(entries, width), entries.mark
    chosen = ordering(*key, entries.index)
    opens = changes(*(column[chosen] for column in key))
    rows = totals(entries.feature_count.astype(np.uint64) * base)
    yield Check(
        coarse & (totals(np.where(coarse, -digests, digests)) != 0),
        "the tile's features, by their start and end times, are not those of the base tiles that it spans",
        lambda i: f"the {rows[i]:,} of the base tiles",
        lambda i: f"{entries.feature_count[i]:,} that differ from them",
        things=0,
    )
    lost = np.zeros(len(entries), np.bool_)
    lost[chosen[opens]] = True
    lost &= (entries.variant_id == RAW_VARIANT) & (rows > 0) & (totals(coarse) == 0)
    message = f"no tile of the {width} ms level spans this one"
    yield Check(
        lost, message, lambda i: f"a tile from {key[-1][i] * width}", "none", things=0, unit=units.TIME
    )
