"""The rules for a layer's times and list columns."""

import numpy as np

from conformance.validate.stt.layers import LayerRules, Traits, reduced
from reference.stt.constants import I64_MAX, NO_VALUE, GeometryKind
from reference.stt.fast.columns import Columns, Lists
from reference.stt.fast.screen import Mask
from reference.stt.requirements import frame, payload, time


def check_times(columns: Columns, rule: LayerRules, traits: Traits) -> None:
    start, end, offsets, form = (
        columns.start_time,
        columns.end_time,
        columns.layer_offsets,
        columns.shape.form,
    )
    first, last = reduced(np.minimum, start, offsets, I64_MAX), reduced(np.maximum, start, offsets, 0)
    least = start
    if (vertices := columns.vertex_time) and vertices.values.min(initial=0) < 0:
        least = np.minimum(start, reduced(np.minimum, vertices.values, vertices.offsets, 0))
    unsound = rule.rows(
        time.NON_NEGATIVE, least < 0, "the feature has a time before 1970", "at least 0", least
    )
    unsound |= rule.rows(
        time.INTERVAL,
        end < start,
        "the feature ends before it starts",
        lambda row: f"at least {start[row]}",
        end,
    )
    _check_anchor(columns, rule, first)
    _check_sorted(columns, rule)
    empty = columns.counts == 0
    rule.layers(
        frame.TIME_FORM_CHOICE,
        empty & (form.compact_start or bool(form.end)),
        "an empty layer has compact times",
    )
    if form.end == "dur32":
        instant = ~empty & ~reduced(np.logical_or, end != start, offsets, False)
        rule.layers(
            frame.TIME_FORM_CHOICE, instant, "all durations are 0, yet they are stored", "zero", "dur32"
        )
    np.add.at(traits.rows, columns.tiles, columns.counts)
    np.minimum.at(traits.first_start, columns.tiles, first)
    np.maximum.at(traits.last_start, columns.tiles, last)
    np.maximum.at(
        traits.last_end, columns.tiles, last if end is start else reduced(np.maximum, end, offsets, 0)
    )
    traits.times_sound[columns.tiles[unsound]] = False


def _check_anchor(columns: Columns, rule: LayerRules, first: np.ndarray) -> None:
    stated, empty = np.array([meta.t0 is not None for meta in columns.metas]), columns.counts == 0
    wrong = ~empty & (~stated | (columns.t0 != first))
    rule.layers(
        frame.T0,
        wrong,
        "t0 is not the least start time",
        first,
        lambda i: int(columns.t0[i]) if stated[i] else "no t0",
    )
    rule.layers(
        frame.META_KEYS_USED,
        empty & stated & (not columns.shape.form.compact_start),
        "an empty layer has a t0",
    )


def _check_sorted(columns: Columns, rule: LayerRules) -> None:
    start, declared = columns.start_time, np.array([meta.sorted for meta in columns.metas])
    fell = np.zeros(len(start) + 1, np.bool_)
    np.less(start[1:], start[:-1], out=fell[1:-1])
    fell[columns.layer_offsets] = False
    broken = fell[:-1] if declared.all() else fell[:-1] & np.repeat(declared, columns.counts)
    rule.rows(
        frame.ROWS_SORTED,
        broken,
        "the row starts before the one above it",
        lambda row: f"at least {start[row - 1]}",
        start,
    )
    rule.layers(frame.SORTED_DECLARED, ~declared, "TILE_META does not declare the rows sorted")


def check_lists(columns: Columns, rule: LayerRules) -> Mask:
    """Return which layers leave a triangle list empty."""
    lists = {name: found for name in _LISTS if (found := columns.lists(name))}
    vertices = np.diff(columns.vertex_offsets) if lists else None
    kind = columns.shape.kind
    for name in lists.keys() & {
        "vertex_value",
        *(["vertex_time"] if kind == GeometryKind.LINESTRING else []),
    }:
        lengths = np.diff(lists[name].offsets)
        broken = lists[name].valid & (lengths != vertices)
        rule.rows(
            payload.VERTEX_LISTS, broken, f"{name} does not have one item for each vertex", vertices, lengths
        )
    if matrix := lists.get("vertex_value_matrix"):
        _check_matrix(columns, matrix, rule)
    for name in columns.shape.form.quantized_vertex_values:
        _check_affine(columns, name, lists[name], rule)
    partial = np.zeros(len(columns.counts), np.bool_)
    if kind == GeometryKind.POLYGON:
        if "part_offsets" in lists:
            _check_parts(columns, lists["part_offsets"], rule)
        if "triangles" in lists:
            partial = _check_triangles(columns, lists["triangles"], rule)
    return partial


_LISTS = "vertex_time", "vertex_value", "vertex_value_matrix", "triangles", "part_offsets"


def _check_matrix(columns: Columns, matrix: Lists, rule: LayerRules) -> None:
    lengths = np.diff(matrix.offsets)
    if not columns.shape.form.has_buckets:
        rule.rows(payload.MATRIX, lengths > 0, "the feature has a value matrix, and TILE_META has no vb")
        return
    expected = np.diff(columns.vertex_offsets) * np.repeat(
        [meta.vb for meta in columns.metas], columns.counts
    )
    message = "the matrix does not have vb values for each vertex"
    rule.rows(payload.MATRIX, matrix.valid & (lengths != expected), message, expected, lengths)


def _check_affine(columns: Columns, name: str, stored: Lists, rule: LayerRules) -> None:
    offsets, affines = (
        stored.offsets[columns.layer_offsets],
        np.array([meta.vq[name] for meta in columns.metas]),
    )
    least = reduced(np.minimum, stored.values, offsets, NO_VALUE)
    most = (
        reduced(np.maximum, stored.values + 1, offsets, 0).astype(np.int64) - 1
    )  # NO_VALUE wraps to the bottom
    origin, step = affines.T
    blank, constant = (most < 0) & (origin == 0) & (step == 1), (most == 0) & (step == 1)
    spread = (least == 0) & (most == NO_VALUE - 1) & (step > 0)
    rule.layers(
        frame.VQ_AFFINE,
        ~(blank | constant | spread),
        f"the affine of {name} is not the one for its values",
        actual=lambda i: (
            f"{affines[i].tolist()} for "
            + ("no value" if most[i] < 0 else f"indices {least[i]} to {most[i]}")
        ),
    )


def _check_parts(columns: Columns, parts: Lists, rule: LayerRules) -> None:
    values, offsets, rings = parts.values.astype(np.int64), parts.offsets, np.diff(columns.geometry[1][0])
    counts = np.diff(offsets)
    stalls = np.diff(values, prepend=-1) <= 0
    stalls[offsets[:-1][counts > 0]] = values[offsets[:-1][counts > 0]] != 0
    broken = reduced(np.logical_or, stalls, offsets, True) | (
        reduced(np.maximum, values, offsets, 0) >= rings
    )
    faulty = rule.rows(
        frame.PART_OFFSETS,
        broken,
        "part_offsets does not rise from 0 through the feature's rings",
        lambda row: f"indices below {rings[row]}",
        lambda row: values[offsets[row] : offsets[row + 1]][:100].tolist(),
    )
    single = reduced(np.maximum, counts, columns.layer_offsets, 0) <= 1
    rule.layers(
        frame.PART_OFFSETS_PRESENCE,
        single & ~faulty,
        "part_offsets is stored, and no feature has several parts",
    )


def _check_triangles(columns: Columns, triangles: Lists, rule: LayerRules) -> Mask:
    counts, vertices = np.diff(triangles.offsets), np.diff(columns.vertex_offsets)
    highest = reduced(np.maximum, triangles.values, triangles.offsets, 0)
    rule.rows(
        payload.TRIANGLES,
        (counts % 3 != 0) | (counts > 0) & (highest >= vertices),
        "the triangles are not triples of the feature's own vertices",
        lambda row: f"triples of indices below {vertices[row]}",
        lambda row: f"{counts[row]} indices up to {highest[row]}",
    )
    unfilled = (counts == 0) & (np.diff(columns.geometry[1][0]) > 1)
    rule.rows(payload.TRIANGLES_FOR_HOLES, unfilled, "the feature has several rings and no triangles")
    return reduced(np.logical_or, counts == 0, columns.layer_offsets, False)
