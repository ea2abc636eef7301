"""The rules for a layer's coordinates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Severity
from conformance.validate.stt.layers import LayerRules, Traits, reduced
from conformance.validate.stt.summary import Context, Extent, Summary, widen
from reference.stt.constants import GeometryKind
from reference.stt.fast.columns import Columns, offsets_of
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import manifest, payload

Floats = NDArray[np.float64]

_ROUNDING = 1e-9  # degrees or metres; covers a bound that was printed and parsed again


def check_geometry(
    columns: Columns,
    rule: LayerRules,
    traits: Traits,
    is_raw: Mask,
    context: Context,
    migrated: bool,
    summary: Summary,
) -> None:
    """Summary layers hold the centres of cells, which may lie outside their tile and the bounds."""
    _check_shapes(columns, rule)
    grid = columns.shape.grid
    slack = np.array([axis.step for axis in grid] if grid else [0.0] * columns.shape.width) + _ROUNDING
    low, high, inner_low, inner_high, filled = _boxes(columns)
    finite = np.isfinite(low).all(axis=1) & np.isfinite(high).all(axis=1)
    unfit = rule.layers(
        payload.COORDINATES,
        filled & ~(finite & (low[:, 1] >= -90 - slack[1]) & (high[:, 1] <= 90 + slack[1])),
        "a position is not a finite longitude and latitude",
        actual=lambda i: f"from {low[i].tolist()} to {high[i].tolist()}",
    )
    chosen = filled & ~unfit & is_raw & rule.live
    for axis in (0, 1):
        np.maximum.at(traits.inner_box[axis], columns.tiles[chosen], inner_low[chosen, axis] - slack[axis])
        np.minimum.at(
            traits.inner_box[axis + 2], columns.tiles[chosen], inner_high[chosen, axis] + slack[axis]
        )
    if context.bounds:
        _check_bounds(
            columns, rule, np.hstack((low[:, :2], high[:, :2])), chosen, slack[:2], context, migrated
        )
    if context.z_range and columns.shape.width == 3:
        beyond = (low[:, 2] < context.z_range[0] - slack[2]) | (high[:, 2] > context.z_range[1] + slack[2])
        spans = np.stack((low[:, 2], high[:, 2]), axis=1)
        rule.layers(
            manifest.Z_RANGE, chosen & beyond, "an altitude is outside z_range", context.z_range, spans
        )
    if chosen.any():
        spread = zip(
            low[chosen].min(axis=0).tolist(), high[chosen].max(axis=0).tolist(), slack.tolist(), strict=True
        )
        widen(summary.axes, {axis: Extent(*extent) for axis, extent in enumerate(spread)})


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


def _check_bounds(
    columns: Columns,
    rule: LayerRules,
    boxes: Floats,
    chosen: Mask,
    slack: Floats,
    context: Context,
    migrated: bool,
) -> None:
    low, high = np.array(context.bounds).reshape(2, 2) + np.stack((-slack, slack))
    if low[0] > high[0]:
        low[0], high[0] = -np.inf, np.inf
    escapes = chosen & ((boxes[:, :2] < low) | (boxes[:, 2:] > high)).any(axis=1)
    binding = np.zeros_like(escapes)
    if escapes.any() and (context.bounds_mode == "vertex" if migrated else context.bounds_mode != "centroid"):
        positions = columns.coordinates[:, :2]
        excused = (np.abs(positions) <= slack).all(axis=1) | (
            np.abs(np.abs(positions[:, 0]) - 180) <= slack[0]
        )
        outside = ((positions < low) | (positions > high)).any(axis=1) & ~excused
        binding = escapes & reduced(
            np.logical_or, outside, columns.vertex_offsets[columns.layer_offsets], False
        )
    message = "a vertex is outside metadata.bounds"
    rule.layers(manifest.BOUNDS, binding, message, context.bounds, boxes)
    rule.layers(manifest.BOUNDS, escapes & ~binding, message, context.bounds, boxes, Severity.WARNING)


def _check_shapes(columns: Columns, rule: LayerRules) -> None:
    positions, levels = columns.geometry
    if columns.shape.kind == GeometryKind.LINESTRING:
        counts = np.diff(levels[0])
        rule.rows(payload.SHAPES, counts < 2, "the line has fewer than two vertices", actual=counts)
    elif columns.shape.kind == GeometryKind.POLYGON:
        features, rings = levels
        unfit = np.diff(rings) < 4
        unfit[~unfit] = (positions[rings[:-1][~unfit]] != positions[rings[1:][~unfit] - 1]).any(axis=1)
        message = "the polygon has no ring, or one that is open or has fewer than four vertices"
        rule.rows(payload.SHAPES, reduced(np.logical_or, unfit, features, True), message)
