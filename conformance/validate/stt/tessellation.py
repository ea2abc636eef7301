"""A polygon's triangles against its area."""

import numpy as np
from numpy.typing import NDArray

from conformance.validate.engine.rules import Check, Skip, Verdicts, rule
from conformance.validate.stt.layers import ROWS, Layers, reduced
from reference.stt.constants import GeometryKind
from reference.stt.fast.columns import Columns, Lists, offsets_of
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import payload

Points = NDArray[np.complex128]
"""x + iy."""
Floats = NDArray[np.float64]

_SHARE = 1e-6
_DEGREES = 1e-9
_PAIRS_FOR_AN_EDGE = 256
_MOST_RINGS = 1024


class Tessellation(Layers):
    @rule(payload.TRIANGLES_COVER)
    def covers_the_polygon(self) -> Verdicts:
        columns = self.columns
        if columns.shape.kind != GeometryKind.POLYGON or not (triangles := columns.lists("triangles")):
            return
        with np.errstate(all="ignore"):
            polygons = _Polygons(columns)
            unsigned, signed, judged = _areas_of_triangles(polygons, triangles)
            # Rounding to a grid turns slivers over, which the signed sum is blind to. Older writers put
            # several parts in one feature with no part_offsets, and only their winding tells them from holes.
            suspect = judged & polygons.is_sound
            for covered in (unsigned, signed):
                for area in (polygons.by_parts, polygons.by_winding):
                    suspect &= np.abs(covered - area) > polygons.slack
            broken, undecided = self._first_simple(polygons, suspect)
            shares = unsigned / polygons.by_parts
        yield Check(
            broken,
            "the triangles do not have the polygon's area",
            "100% of it",
            lambda row: f"{shares[row]:.4%}" if polygons.by_parts[row] > 0 else "its holes leave no area",
            at=ROWS,
        )
        if undecided:
            yield Skip("The triangles of a polygon that may be tangled, and so has no one area.", undecided)

    def _first_simple(self, polygons: "_Polygons", suspect: Mask) -> tuple[Mask, int]:
        """Mark each layer's first suspect that is not tangled, and count those before it."""
        broken, undecided, offsets = np.zeros_like(suspect), 0, self.columns.layer_offsets
        for layer in np.flatnonzero(self.having(suspect) & self.live).tolist():
            for row in np.flatnonzero(suspect[offsets[layer] : offsets[layer + 1]]) + offsets[layer]:
                if not (polygons.has_stray_hole(row) or polygons.may_cross(row)):
                    broken[row] = True
                    break
                undecided += 1
        return broken, undecided


class _Polygons:
    """Areas are doubled, and in the stored units."""

    def __init__(self, columns: Columns) -> None:
        positions, (features, rings) = columns.geometry
        self.offsets, lengths = columns.vertex_offsets, np.diff(rings)
        self.points: Points = positions.astype(np.float64, copy=False).view(np.complex128).ravel()
        self.edges: Points = np.empty_like(self.points)
        np.subtract(self.points[1:], self.points[:-1], out=self.edges[:-1])
        self.edges[rings[1:][lengths > 0] - 1] = 0
        # Measuring from a ring's own first vertex keeps the digits of a small ring far from the origin.
        first = np.repeat(self.points[rings[:-1][lengths > 0]], lengths[lengths > 0])
        areas = reduced(np.add, _cross(np.subtract(self.points, first, out=first), self.edges), rings, 0)
        sizes = np.abs(areas)
        is_outer, has_parts = _outer_rings(columns)
        self.features, self.rings, self.is_outer, self.areas = features, rings, is_outer, areas
        self.by_parts: Floats = reduced(np.add, np.where(is_outer, sizes, -sizes), features, 0)
        self.by_winding: Floats = np.abs(reduced(np.add, areas, features, 0))
        # A vertex on a straight edge is in no triangle, and rounding then moves it off that edge.
        perimeter = reduced(np.add, np.abs(self.edges), self.offsets, 0)
        step = 3 if columns.shape.grid else _DEGREES
        self.slack: Floats = step * perimeter + _SHARE * reduced(np.add, sizes, features, 0)
        is_closed = lengths >= 4
        is_closed[is_closed] = self.points[rings[:-1][is_closed]] == self.points[rings[1:][is_closed] - 1]
        self.is_sound: Mask = has_parts & reduced(np.logical_and, is_closed, features, False)

    def has_stray_hole(self, row: int) -> bool:
        """Simplifying a ring can leave its hole just outside it. One far off and wound alike is a part."""
        shell, outer = self.points[:0], 0
        for ring in range(self.features[row], self.features[row + 1])[:_MOST_RINGS]:
            points = self.points[self.rings[ring] : self.rings[ring + 1]]
            if self.is_outer[ring]:
                shell, outer = points, ring
                continue
            is_hole = self.areas[ring] * self.areas[outer] < 0 or _boxes_overlap(shell, points)
            if is_hole and not _encloses(shell, points[0]):
                return True
        return False

    def may_cross(self, row: int) -> bool:
        """Whether an edge crosses another or ends on it, as clipping leaves holes at the side of a tile.

        Only edges that overlap from west to east are compared, unless there are too many such pairs.
        """
        own = slice(self.offsets[row], self.offsets[row + 1])
        starts, edges = self.points[own], self.edges[own]
        ends = np.where(edges == 0, starts, np.concatenate((starts[1:], starts[:1])))
        west, east = np.minimum(starts.real, ends.real), np.maximum(starts.real, ends.real)
        order = np.argsort(west)
        starts, ends, places = starts[order], ends[order], np.arange(len(order))
        later = np.searchsorted(west[order], east[order], "right") - places - 1
        if later.sum() > _PAIRS_FOR_AN_EDGE * len(order):
            return True
        distance = 1
        while len(places := places[later[places] >= distance]):
            a, b, c, d = starts[places], ends[places], starts[places + distance], ends[places + distance]
            if (_sides(a, b, c, d) + _sides(c, d, a, b) < 0).any():
                return True
            distance += 1
        return False


def _outer_rings(columns: Columns) -> tuple[Mask, Mask]:
    """Return which rings start a part, and which features have sound part offsets."""
    features, rings = columns.geometry[1]
    counts = np.diff(features)
    is_outer = np.zeros(len(rings) - 1, np.bool_)
    is_outer[features[:-1][counts > 0]] = True
    if not (parts := columns.lists("part_offsets")):
        return is_outer, counts > 0
    owners = np.repeat(np.arange(len(counts)), np.diff(parts.offsets))
    inside = parts.values < counts[owners]
    is_outer[(features[owners] + parts.values)[inside]] = True
    return is_outer, np.diff(offsets_of(is_outer)[features]) == np.diff(parts.offsets)


def _areas_of_triangles(polygons: _Polygons, triangles: Lists) -> tuple[Floats, Floats, Mask]:
    """Return each feature's sum of areas, the size of its signed sum, and whether its list is well formed."""
    counts = np.diff(triangles.offsets)
    highest = reduced(np.maximum, triangles.values, triangles.offsets, 0)
    judged = (counts > 0) & (counts % 3 == 0) & (highest < np.diff(polygons.offsets))
    offsets: Ints = offsets_of(counts * judged // 3)
    indices = triangles.values[np.repeat(judged, counts)].reshape(-1, 3)
    base = np.repeat(polygons.offsets[:-1], np.diff(offsets))
    a, b, c = (polygons.points[base + corner] for corner in indices.T)
    areas = _cross(b - a, c - a)
    return reduced(np.add, np.abs(areas), offsets, 0), np.abs(reduced(np.add, areas, offsets, 0)), judged


def _sides(a: Points, b: Points, c: Points, d: Points) -> Floats:
    """-1 if c and d lie on either side of the line through a and b, 0 if one lies on it, and otherwise 1."""
    return np.sign(_cross(b - a, c - a)) * np.sign(_cross(b - a, d - a))


def _boxes_overlap(one: Points, other: Points) -> bool:
    axes = (one.real, other.real), (one.imag, other.imag)
    return all(a.min() < b.max() and b.min() < a.max() for a, b in axes)


def _encloses(ring: Points, point: complex) -> bool:
    a, b = ring[:-1] - point, ring[1:] - point
    passes_east = ((a.imag > 0) != (b.imag > 0)) & ((_cross(a, b) > 0) == (b.imag > 0))
    return bool(np.count_nonzero(passes_east) % 2)


def _cross(one: Points, other: Points) -> Floats:
    return one.real * other.imag - one.imag * other.real
