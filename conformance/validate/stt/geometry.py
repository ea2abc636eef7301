"""The rules for a layer's coordinates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Severity
from conformance.validate.engine.rules import (
    Check,
    Verdicts,
    rule,
)
from conformance.validate.stt.layers import ROWS, Layers, reduced
from conformance.validate.stt.summary import Context, Extent, Summary, widen
from reference import units
from reference.stt.constants import GeometryKind
from reference.stt.fast.columns import Columns, offsets_of
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import manifest, payload

Floats = NDArray[np.float64]

_ROUNDING = 1e-9  # degrees or metres; covers a bound that was printed and parsed again


@dataclass
class Geometry(Layers):
    is_raw: Mask
    """Summary layers hold the centres of cells, which may lie outside their tile and the bounds."""
    context: Context
    migrated: bool

    def __post_init__(self) -> None:
        shape = self.columns.shape
        steps = [axis.step for axis in shape.grid] if shape.grid else [0.0] * shape.width
        self.slack = np.array(steps) + _ROUNDING
        self.low, self.high, self.inner_low, self.inner_high, filled = _boxes(self.columns)
        finite = np.isfinite(self.low).all(axis=1) & np.isfinite(self.high).all(axis=1)
        pole = 90 + self.slack[1]
        self.unfit = filled & ~(finite & (self.low[:, 1] >= -pole) & (self.high[:, 1] <= pole))
        self.chosen = filled & ~self.unfit & self.is_raw & self.live

    def note_extents(self, summary: Summary) -> None:
        chosen, slack, box, tiles = (
            self.chosen,
            self.slack,
            self.traits.inner_box,
            self.columns.tiles[self.chosen],
        )
        for axis in (0, 1):
            np.maximum.at(box[axis], tiles, self.inner_low[chosen, axis] - slack[axis])
            np.minimum.at(box[axis + 2], tiles, self.inner_high[chosen, axis] + slack[axis])
        if chosen.any():
            spread = np.stack((self.low[chosen].min(axis=0), self.high[chosen].max(axis=0), slack), axis=1)
            widen(summary.axes, {axis: Extent(*extent) for axis, extent in enumerate(spread.tolist())})

    @rule(payload.SHAPES)
    def shapes(self) -> Verdicts:
        positions, levels = self.columns.geometry
        if self.columns.shape.kind == GeometryKind.LINESTRING:
            counts = np.diff(levels[0])
            yield Check(
                counts < 2,
                "the line has fewer than two vertices",
                actual=counts,
                at=ROWS,
                unit=units.VERTICES,
            )
        elif self.columns.shape.kind == GeometryKind.POLYGON:
            features, rings = levels
            unfit = np.diff(rings) < 4
            first, last = rings[:-1][~unfit], rings[1:][~unfit] - 1
            differs = positions.take(first, axis=0) != positions.take(last, axis=0)
            unfit[~unfit] = differs[:, 0] | differs[:, 1]
            message = "the polygon has no ring, or one that is open or has fewer than four vertices"
            yield Check(reduced(np.logical_or, unfit, features, True), message, at=ROWS)

    @rule(payload.COORDINATES)
    def coordinates(self) -> Verdicts:
        message = "a position is not a finite longitude and latitude"
        yield Check(
            self.unfit,
            message,
            actual=lambda i: f"from {self.low[i].tolist()} to {self.high[i].tolist()}",
            unit=units.DEGREES,
        )

    @rule(manifest.BOUNDS)
    def bounds(self) -> Verdicts:
        columns, bounds, mode = self.columns, self.context.bounds, self.context.bounds_mode
        if not bounds:
            return
        boxes, slack = np.hstack((self.low[:, :2], self.high[:, :2])), self.slack[:2]
        low, high = np.array(bounds).reshape(2, 2) + np.stack((-slack, slack))
        if low[0] > high[0]:
            low[0], high[0] = -np.inf, np.inf
        escapes = self.chosen & ((boxes[:, :2] < low) | (boxes[:, 2:] > high)).any(axis=1)
        binding = np.zeros_like(escapes)
        if escapes.any() and (mode == "vertex" if self.migrated else mode != "centroid"):
            positions, offsets = columns.coordinates[:, :2], columns.vertex_offsets[columns.layer_offsets]
            on_seam = np.abs(np.abs(positions[:, 0]) - 180) <= slack[0]
            excused = on_seam | (np.abs(positions) <= slack).all(axis=1)
            outside = ((positions < low) | (positions > high)).any(axis=1) & ~excused
            binding = escapes & reduced(np.logical_or, outside, offsets, False)
        message = "a vertex is outside metadata.bounds"
        yield Check(binding, message, bounds, boxes, unit=units.DEGREES)
        yield Check(escapes & ~binding, message, bounds, boxes, severity=Severity.WARNING, unit=units.DEGREES)

    @rule(manifest.Z_RANGE)
    def z_range(self) -> Verdicts:
        if (stated := self.context.z_range) and self.columns.shape.width == 3:
            low, high, slack = self.low[:, 2], self.high[:, 2], self.slack[2]
            beyond = self.chosen & ((low < stated[0] - slack) | (high > stated[1] + slack))
            yield Check(
                beyond,
                "an altitude is outside z_range",
                stated,
                np.stack((low, high), axis=1),
                unit=units.METRES,
            )


def _boxes(columns: Columns) -> tuple[Floats, Floats, Floats, Floats, Mask]:
    """Return each layer's corners, its features' greatest low and least high corner, and if it has any."""

    def corners(how: np.ufunc, axes: Any, offsets: Ints) -> list[NDArray[Any]]:
        with np.errstate(invalid="ignore"):
            return [reduced(how, axis, offsets, 0) for axis in axes]

    def in_degrees(how: np.ufunc, axes: Any) -> Floats:
        return columns.in_degrees(np.stack(corners(how, axes, offsets), axis=1))

    axes, offsets = columns.geometry[0].T, columns.layer_offsets
    if columns.shape.kind == GeometryKind.POINT:
        low, high = in_degrees(np.minimum, axes), in_degrees(np.maximum, axes)
        return low, high, high, low, columns.counts > 0
    has_vertices = np.diff(columns.vertex_offsets) > 0
    starts = np.append(columns.vertex_offsets[:-1][has_vertices], columns.vertex_offsets[-1])
    lows, highs = corners(np.minimum, axes, starts), corners(np.maximum, axes, starts)
    offsets = offsets_of(has_vertices)[offsets]
    low, high = in_degrees(np.minimum, lows), in_degrees(np.maximum, highs)
    return low, high, in_degrees(np.maximum, lows), in_degrees(np.minimum, highs), np.diff(offsets) > 0
