"""Angles between places and cells on the unit sphere, in radians. Cell edges are not great circles."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import floor
from typing import NamedTuple

from reference.mortie.exact.healpix import Cell, Place, base_cell_at, to_face
from reference.mortie.exact.reals import Real, mp, rational, real
from reference.mortie.layout import BASE_CELLS

STEEPEST = 5
"""No face coordinate changes by more than this in a radian, even outside its base cell.

It is half the sum of two gradients: the height's, at most 1.5, and that of `east` in `to_face`, at most 6.7.
"""
STEEPEST_WITHIN = Fraction(3, 2)
"""The same within its base cell, where the greatest is 1.41, at a corner on the rim of a cap."""

_NUDGE = Fraction(1, 2**30)
_MAX_STEPS = 40

Vector = tuple[Real, Real, Real]


def angle_between(first: Place, second: Place) -> Real:
    return _angle(_chord_squared(_vector(first), _vector(second)))


def distance_to_line(place: Place, first: Place, second: Place) -> Real:
    """Return the angle from a place to the great circle through two others."""
    (ax, ay, az), (bx, by, bz) = _vector(first), _vector(second)
    normal = (ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
    return mp.asin(abs(mp.fdot(normal, _vector(place))) / mp.sqrt(mp.fdot(normal, normal)))


def distance_to(cell: Cell, place: Place) -> Real:
    """Return the angle to the nearest point of the cell, which is 0 within it and on its edges."""
    edges = _edges_seen_from(place, cell)
    if not edges:
        return mp.zero
    target, nearest = _vector(place), mp.inf
    for edge in edges:
        if real(edge.no_nearer_than) < nearest:
            nearest = min(nearest, _angle(min(_approach(edge, target))))
    return nearest


def is_within(cell: Cell, place: Place, radius: Fraction) -> bool:
    """Whether `distance_to` is at most a small `radius`. This stops as soon as it knows."""
    edges = _edges_seen_from(place, cell)
    if not edges:
        return True
    return any(
        # A chord of 1e-9 or less equals its angle to 19 digits.
        chord_squared <= real(radius**2)
        for edge in edges
        if edge.no_nearer_than <= radius
        for chord_squared in _approach(edge, _vector(place))
    )


def cells_within(place: Place, order: int, radius: Fraction) -> list[Cell]:
    """Return every cell that comes within `radius` of the place, which must be much less than a cell."""
    home, slack = base_cell_at(place), STEEPEST_WITHIN * radius
    faces = {home: to_face(home, place)}
    if not all(slack < coordinate < 1 - slack for coordinate in faces[home]):
        faces, slack = {each: to_face(each, place) for each in range(BASE_CELLS)}, STEEPEST * radius
    candidates = [
        Cell(base_cell, x, y, order)
        for base_cell, face in faces.items()
        for x, y in product(*(_indices_near(coordinate, slack, 2**order) for coordinate in face))
    ]
    if len(candidates) == 1:
        return candidates
    return [cell for cell in candidates if is_within(cell, place, radius)]


def _indices_near(coordinate: Fraction, slack: Fraction, side: int) -> range:
    first, last = floor(side * (coordinate - slack)), floor(side * (coordinate + slack))
    return range(max(first, 0), min(last + 1, side))


class _Edge(NamedTuple):
    no_nearer_than: Fraction
    """A lower bound of its distance from the place."""
    cell: Cell
    runs_along_x: bool
    side: int
    """The value, 0 or 1, of the coordinate that is constant along it."""
    abreast: Fraction
    """How far along it the place lies in face coordinates, which is a first guess at the nearest point."""

    def at(self, along: Fraction) -> Place:
        return self.cell.place(along, self.side) if self.runs_along_x else self.cell.place(self.side, along)


def _edges_seen_from(place: Place, cell: Cell) -> list[_Edge]:
    """Return the four edges, the likeliest to be nearest first, or none if the cell holds the place."""
    cells = 2**cell.order
    face_x, face_y = to_face(cell.base_cell, place)
    x, y = face_x * cells - cell.x, face_y * cells - cell.y
    if 0 <= x <= 1 and 0 <= y <= 1:
        return []
    edges = []
    for runs_along_x, along, across in ((True, x, y), (False, y, x)):
        abreast = _clamped(along)
        for side in (0, 1):
            gap = max(abs(across - side), abs(along - abreast))
            edges.append(_Edge(gap / (cells * STEEPEST), cell, runs_along_x, side, abreast))
    return sorted(edges)


def _approach(edge: _Edge, target: Vector) -> Iterator[Real]:
    """Yield squared chords from the target to points of the edge. The least is that of the nearest point."""

    def chord_squared(along: Fraction) -> Real:
        return _chord_squared(_vector(edge.at(along)), target)

    along = edge.abreast
    for _ in range(_MAX_STEPS):
        here = chord_squared(along)
        yield here
        # Newton's method. The differences look inward, because the edge's formula ends with the edge.
        nudge = _NUDGE if along < 1 - 2 * _NUDGE else -_NUDGE
        near, far = chord_squared(along + nudge), chord_squared(along + 2 * nudge)
        slope, bend = (4 * near - 3 * here - far) / 2, here - 2 * near + far
        if bend <= 0:
            break
        step = _clamped(along - nudge * rational(slope / bend)) - along
        along = Fraction(round((along + step) * 2**96), 2**96)
        if abs(step) < _NUDGE:
            yield chord_squared(along)
            if here < 1e-6:
                return
            break
    # From afar an edge can curve away, so that the nearest point is an end that the descent never saw.
    yield chord_squared(Fraction(0))
    yield chord_squared(Fraction(1))


def _clamped(along: Fraction) -> Fraction:
    return min(max(along, Fraction(0)), Fraction(1))


def _vector(place: Place) -> Vector:
    sine = place.sine
    cosine = mp.sqrt(1 - sine * sine)
    cos_lon, sin_lon = mp.cospi_sinpi(real(place.lon) / 180)
    return cosine * cos_lon, cosine * sin_lon, sine


def _chord_squared(first: Vector, second: Vector) -> Real:
    return sum((a - b) ** 2 for a, b in zip(first, second, strict=True))


def _angle(chord_squared: Real) -> Real:
    return 2 * mp.asin(min(mp.sqrt(chord_squared) / 2, 1))
