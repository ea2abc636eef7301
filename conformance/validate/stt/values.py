"""The rules for a layer's times and list columns."""

from functools import cached_property

import numpy as np

from conformance.validate.engine.rules import (
    Check,
    Verdicts,
    rule,
)
from conformance.validate.stt.layers import ROWS, Layers, reduced
from reference import units
from reference.stt.constants import I64_MAX, NO_VALUE, GeometryKind
from reference.stt.fast.columns import Columns, Lists
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import frame, payload, time

_LISTS = "vertex_time", "vertex_value", "vertex_value_matrix", "triangles", "part_offsets"


class Times(Layers):
    @cached_property
    def first(self) -> Ints:
        return reduced(np.minimum, self.columns.start_time, self.columns.layer_offsets, I64_MAX)

    def note_traits(self) -> None:
        columns, traits, start, end = (
            self.columns,
            self.traits,
            self.columns.start_time,
            self.columns.end_time,
        )
        last = reduced(np.maximum, start, columns.layer_offsets, 0)
        np.add.at(traits.rows, columns.tiles, columns.counts)
        np.minimum.at(traits.first_start, columns.tiles, self.first)
        np.maximum.at(traits.last_start, columns.tiles, last)
        last_end = last if end is start else reduced(np.maximum, end, columns.layer_offsets, 0)
        np.maximum.at(traits.last_end, columns.tiles, last_end)

    def _unsound(self, rows: Mask) -> Mask:
        """Keep the times of these rows' tiles from being held against their entries too."""
        if rows.any():
            self.traits.times_sound[self.columns.tiles[self.having(rows)]] = False
        return rows

    @rule(time.NON_NEGATIVE)
    def non_negative(self) -> Verdicts:
        least = self.columns.start_time
        if (vertices := self.columns.vertex_time) and vertices.values.min(initial=0) < 0:
            least = np.minimum(least, reduced(np.minimum, vertices.values, vertices.offsets, 0))
        yield Check(
            self._unsound(least < 0),
            "the feature has a time before 1970",
            "at least 0",
            least,
            at=ROWS,
            unit=units.TIME,
        )

    @rule(time.INTERVAL)
    def interval(self) -> Verdicts:
        start, end, message = (
            self.columns.start_time,
            self.columns.end_time,
            "the feature ends before it starts",
        )
        yield Check(
            self._unsound(end < start),
            message,
            lambda row: f"at least {start[row]}",
            end,
            at=ROWS,
            unit=units.TIME,
        )

    @rule(frame.T0, frame.META_KEYS_USED)
    def anchor(self) -> Verdicts:
        columns = self.columns
        stated, empty = np.array([meta.t0 is not None for meta in columns.metas]), columns.counts == 0
        yield Check(
            ~empty & (~stated | (columns.t0 != self.first)),
            "t0 is not the least start time",
            self.first,
            lambda i: int(columns.t0[i]) if stated[i] else "no t0",
            of=frame.T0,
            unit=units.TIME,
        )
        needless = empty & stated & (not columns.shape.form.compact_start)
        yield Check(needless, "an empty layer has a t0", of=frame.META_KEYS_USED)

    @rule(frame.ROWS_SORTED, frame.SORTED_DECLARED)
    def rows_sorted(self) -> Verdicts:
        start, declared = self.columns.start_time, np.array([meta.sorted for meta in self.columns.metas])
        fell = np.zeros(len(start) + 1, np.bool_)
        np.less(start[1:], start[:-1], out=fell[1:-1])
        fell[self.columns.layer_offsets] = False
        broken = fell[:-1] if declared.all() else fell[:-1] & np.repeat(declared, self.columns.counts)
        message = "the row starts before the one above it"
        yield Check(
            broken,
            message,
            lambda row: f"at least {start[row - 1]}",
            start,
            of=frame.ROWS_SORTED,
            at=ROWS,
            unit=units.TIME,
        )
        yield Check(~declared, "TILE_META does not declare the rows sorted", of=frame.SORTED_DECLARED)

    @rule(frame.TIME_FORM_CHOICE)
    def time_form(self) -> Verdicts:
        columns, form, empty = self.columns, self.columns.shape.form, self.columns.counts == 0
        yield Check(empty & (form.compact_start or bool(form.end)), "an empty layer has compact times")
        if form.end == "dur32":
            lasts = reduced(
                np.logical_or, columns.end_time != columns.start_time, columns.layer_offsets, False
            )
            yield Check(~empty & ~lasts, "all durations are 0, yet they are stored", "zero", "dur32")


class ListColumns(Layers):
    partial: Mask | None = None
    """The layers that leave a triangle list empty."""

    @cached_property
    def lists(self) -> dict[str, Lists]:
        return {name: found for name in _LISTS if (found := self.columns.lists(name))}

    @cached_property
    def vertices(self) -> Ints:
        return np.diff(self.columns.vertex_offsets)

    def _of(self, kind: GeometryKind, name: str) -> Lists | None:
        return self.lists.get(name) if self.columns.shape.kind == kind else None

    @rule(payload.VERTEX_LISTS)
    def vertex_lists(self) -> Verdicts:
        times, values = self._of(GeometryKind.LINESTRING, "vertex_time"), self.lists.get("vertex_value")
        for name, found in (("vertex_time", times), ("vertex_value", values)):
            if found:
                lengths, message = np.diff(found.offsets), f"{name} does not have one item for each vertex"
                yield Check(
                    found.valid & (lengths != self.vertices),
                    message,
                    self.vertices,
                    lengths,
                    at=ROWS,
                    unit=units.VALUES,
                )

    @rule(payload.MATRIX)
    def matrix(self) -> Verdicts:
        if not (matrix := self.lists.get("vertex_value_matrix")):
            return
        columns, lengths = self.columns, np.diff(matrix.offsets)
        if columns.shape.form.has_buckets:
            expected = self.vertices * np.repeat([meta.vb for meta in columns.metas], columns.counts)
            message = "the matrix does not have vb values for each vertex"
            yield Check(
                matrix.valid & (lengths != expected), message, expected, lengths, at=ROWS, unit=units.VALUES
            )
        else:
            yield Check(lengths > 0, "the feature has a value matrix, and TILE_META has no vb", at=ROWS)

    @rule(frame.VQ_AFFINE)
    def affines(self) -> Verdicts:
        for name in self.columns.shape.form.quantized_vertex_values:
            yield _affine(self.columns, name, self.lists[name])

    @rule(frame.PART_OFFSETS, frame.PART_OFFSETS_PRESENCE)
    def parts(self) -> Verdicts:
        if not (parts := self._of(GeometryKind.POLYGON, "part_offsets")):
            return
        values, offsets, counts = parts.values.astype(np.int64), parts.offsets, np.diff(parts.offsets)
        stalls, rings = np.diff(values, prepend=-1) <= 0, np.diff(self.columns.geometry[1][0])
        stalls[offsets[:-1][counts > 0]] = values[offsets[:-1][counts > 0]] != 0
        beyond = reduced(np.maximum, values, offsets, 0) >= rings
        broken = reduced(np.logical_or, stalls, offsets, True) | beyond
        yield Check(
            broken,
            "part_offsets does not rise from 0 through the feature's rings",
            lambda row: f"indices below {rings[row]}",
            lambda row: values[offsets[row] : offsets[row + 1]][:100].tolist(),
            of=frame.PART_OFFSETS,
            at=ROWS,
        )
        single = reduced(np.maximum, counts, self.columns.layer_offsets, 0) <= 1
        message = "part_offsets is stored, and no feature has several parts"
        yield Check(single & ~self.having(broken), message, of=frame.PART_OFFSETS_PRESENCE)

    @rule(payload.TRIANGLES)
    def triangles(self) -> Verdicts:
        if triangles := self._of(GeometryKind.POLYGON, "triangles"):
            counts = np.diff(triangles.offsets)
            highest = reduced(np.maximum, triangles.values, triangles.offsets, 0)
            yield Check(
                (counts % 3 != 0) | (counts > 0) & (highest >= self.vertices),
                "the triangles are not triples of the feature's own vertices",
                lambda row: f"triples of indices below {self.vertices[row]}",
                lambda row: f"{counts[row]} indices up to {highest[row]}",
                at=ROWS,
            )

    @rule(payload.TRIANGLES_FOR_HOLES)
    def triangles_for_holes(self) -> Verdicts:
        if triangles := self._of(GeometryKind.POLYGON, "triangles"):
            empty, rings = np.diff(triangles.offsets) == 0, np.diff(self.columns.geometry[1][0])
            self.partial = self.having(empty)
            yield Check(empty & (rings > 1), "the feature has several rings and no triangles", at=ROWS)


def _affine(columns: Columns, name: str, stored: Lists) -> Check:
    def actual(i: int) -> str:
        indices = "no value" if most[i] < 0 else f"indices {least[i]} to {most[i]}"
        return f"{affines[i].tolist()} for {indices}"

    offsets, affines = (
        stored.offsets[columns.layer_offsets],
        np.array([meta.vq[name] for meta in columns.metas]),
    )
    least = reduced(np.minimum, stored.values, offsets, NO_VALUE)
    # NO_VALUE wraps to the bottom.
    most = reduced(np.maximum, stored.values + 1, offsets, 0).astype(np.int64) - 1
    origin, step = affines.T
    blank, constant = (most < 0) & (origin == 0) & (step == 1), (most == 0) & (step == 1)
    spread = (least == 0) & (most == NO_VALUE - 1) & (step > 0)
    message = f"the affine of {name} is not the one for its values"
    return Check(~(blank | constant | spread), message, actual=actual)
