"""Holds what each entry says of its tile against what the tile holds."""

from dataclasses import dataclass

import numpy as np

from conformance.report.findings import Findings
from conformance.validate.engine.rules import Check, Subject, Verdicts, rule
from conformance.validate.stt.layers import Traits
from conformance.validate.stt.places import entry_sample, tile_edges
from conformance.validate.stt.summary import Context
from conformance.validate.stt.tiles import Tiles
from reference import units
from reference.requirement import Requirement
from reference.stt.constants import RAW_VARIANT
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Mask
from reference.stt.faults import brief
from reference.stt.requirements import payload, time

_TILE_BUFFER = 0.5  # of a tile's side; the clip buffer is the builder's choice and is not recorded


@dataclass
class Claims(Subject):
    findings: Findings
    tiles: Tiles
    traits: Traits
    live: Mask
    """The entries whose blobs were decoded in full."""
    context: Context

    def __post_init__(self) -> None:
        self.entries, self.owners = self.tiles.entries, self.tiles.owners
        self.rows, self.first = self.traits.rows[self.owners], self.traits.first_start[self.owners]
        self.sound = self.live & self.traits.times_sound[self.owners] & (self.entries.time_start >= 0)
        self.filled = self.sound & (self.rows > 0)

    def record(self, requirement: Requirement, check: Check) -> None:
        if len(marked := np.flatnonzero(check.broken)):
            self.findings.affect(
                requirement, self.tiles.uncounted(requirement, check.severity, marked).size, check.severity
            )
        for index in marked.tolist():
            sample = entry_sample(str(self.tiles.entry_spot(index)), check, self.entries, index)
            self.findings.add(requirement, sample, check.severity)

    @rule(payload.FEATURE_COUNT)
    def feature_count(self) -> Verdicts:
        stated = self.entries.feature_count
        yield Check(
            self.live & (self.rows != stated),
            "the feature count is not the tile's",
            self.rows,
            stated,
            unit=units.FEATURES,
        )

    @rule(time.TIME_END)
    def time_end(self) -> Verdicts:
        end, stated = self.traits.last_end[self.owners], self.entries.time_end
        yield Check(
            self.filled & (stated != end), "time_end is not the latest end", end, stated, unit=units.TIME
        )

    @rule(time.BUCKET_ASSIGNMENT)
    def bucket_assignment(self) -> Verdicts:
        start, widths, last = self.entries.time_start, self.tiles.widths, self.traits.last_start[self.owners]
        self.misfiled = self.filled & (widths > 0) & ((self.first < start) | (last - start >= widths))
        yield Check(
            self.misfiled,
            "a feature does not start in the tile's bucket",
            lambda i: f"starts from {start[i]} to {int(start[i]) + int(widths[i]) - 1}",
            lambda i: f"{self.first[i]} to {last[i]}",
            unit=units.TIME,
        )

    @rule(time.COVER)
    def cover(self) -> Verdicts:
        entries, filled = self.entries, self.filled
        cover, bound = entries.earliest, np.where(filled, self.first, entries.time_end)
        late = self.sound & (cover > bound) & (entries.has_cover | filled & ~self.misfiled)
        yield Check(
            late,
            "the tile's lower time bound is too late",
            lambda i: f"at most {bound[i]}",
            cover,
            unit=units.TIME,
        )

    @rule(time.COVER_TIGHT)
    def cover_tight(self) -> Verdicts:
        cover = self.entries.earliest
        early = self.filled & self.entries.has_cover & (cover < self.first)
        yield Check(early, "cover_t_min is before every feature", self.first, cover, unit=units.TIME)

    @rule(payload.IN_TILE)
    def in_tile(self) -> Verdicts:
        entries = self.entries
        edges, reach = tile_edges(entries, _TILE_BUFFER), self.traits.inner_box[:, self.owners]
        edges[3, entries.y == 0], edges[1, entries.y + 1.0 == np.ldexp(1.0, entries.zoom)] = 90, -90
        astray = (reach[:2] > edges[2:]).any(axis=0) | (reach[2:] < edges[:2]).any(axis=0)
        yield Check(
            self.live & in_grid(entries.zoom, entries.x, entries.y) & astray,
            "a feature lies wholly outside its tile",
            lambda i: f"a box that meets {edges[:, i].round(7).tolist()}",
            lambda i: _farthest(edges[:, i], reach[:, i]),
            unit=units.DEGREES,
        )

    @rule(payload.SUMMARY_CELLS)
    def summary_cells(self) -> Verdicts:
        if tier := self.context.summary_tier:
            table, zoom = tier["cell_resolution_per_zoom"], self.entries.zoom.astype(np.int64)
            expected = np.take(table, zoom - tier["min_zoom"], mode="clip") if table else zoom
            least, most = self.traits.resolutions[:, self.owners]
            yield Check(
                self.live & (least <= most) & ((least != expected) | (most != expected)),
                f"an id is not a cell of {tier['scheme']} at the resolution for this zoom",
                expected,
                lambda i: (
                    "no cell" if least[i] < 0 else int(most[i] if least[i] == expected[i] else least[i])
                ),
                unit=units.RESOLUTION,
            )

    @rule(payload.SUMMARY_LAYER)
    def summary_layer(self) -> Verdicts:
        if tier := self.context.summary_tier:
            variant, name = tier.get("variant_id", RAW_VARIANT), tier.get("layer_name", "summary")
            chosen = self.live & (self.entries.variant_id == variant)
            chosen &= variant in self.context.summary_variants
            message = f"the tile has no point layer {brief(name)} with a numeric count"
            yield Check(chosen & ~self.traits.has_cells[self.owners], message)


def _farthest(edges: np.ndarray, reach: np.ndarray) -> str:
    side = int(np.argmax(np.concatenate((reach[:2] - edges[2:], edges[:2] - reach[2:]))))
    return f"one whose {('west', 'south', 'east', 'north')[side]} edge is {reach[side]:.7g}"
