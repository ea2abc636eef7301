"""Fills the triangle lists that `triangles-partial` leaves empty."""

from collections.abc import Sequence
from fractions import Fraction

from reference.stt.features import Feature, Position

Point = tuple[Fraction, Fraction]


def triangles_of(feature: Feature) -> tuple[int, ...]:
    """Return a polygon's stored triangles, or else those of its first ring."""
    return feature.triangles or (triangulate(feature.geometry[0]) if feature.geometry else ())


def triangulate(ring: Sequence[Position]) -> tuple[int, ...]:
    """Clip the ears of a simple ring, in exact arithmetic. A ring that crosses itself is filled in part."""
    points = [(Fraction(lon), Fraction(lat)) for lon, lat in ring]
    left = [index for index, point in enumerate(points) if point != points[index - 1]]
    if sum(_turn(points[0], points[left[i - 1]], points[index]) for i, index in enumerate(left)) < 0:
        left.reverse()
    triangles: list[int] = []
    at = failures = 0
    while len(left) >= 3 and failures < len(left):
        at %= len(left)
        corner = left[at - 1], left[at], left[(at + 1) % len(left)]
        a, b, c = (points[index] for index in corner)
        turn = _turn(a, b, c)
        if turn == 0 or (turn > 0 and not any(_blocks(points[index], a, b, c) for index in left)):
            triangles += corner if turn else ()
            del left[at]
            failures = 0
        else:
            at, failures = at + 1, failures + 1
    return tuple(triangles)


def _turn(a: Point, b: Point, c: Point) -> Fraction:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _blocks(point: Point, a: Point, b: Point, c: Point) -> bool:
    return point not in (a, b, c) and all(_turn(*edge, point) >= 0 for edge in ((a, b), (b, c), (c, a)))
