"""Random layers and features, aimed at the edges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random
from typing import Any

from conformance.forge.draws import near_a_power, one_in, several
from conformance.forge.stt.columns import GRID_ORIGIN, grid_steps
from reference.stt.constants import I32_MAX, U16_MAX, U64_MAX, Capability, GeometryKind
from reference.stt.exact.grid import Box
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Position, Value, vector_type

_NAMES = (
    "speed",
    "kind",
    "Speed",
    "größe",
    "a b",
    "名前",
    "__proto__",
    "constructor",
    "0",
    "x.y",
    'q"\\',
    "🚋",
)
_TEXTS = (
    "bus",
    "",
    "Straßenbahn 🚋",
    "null",
    " a ",
    "a\0b",
    "\ufeffa",
    "e\u0301",
    "\u2028\n",
    "007",
    "é" * 130,
)
_NUMBERS = (0.0, 0.1, -0.0, -1e-7, 1 / 3, 2.0**53 + 2, 5e-324, 1.7976931348623157e308, -3.5e38, 16777217.0)
_SINGLES = (0.0, 1.5, -0.25, 2.0**-149, 2.0**127, 16777216.0, 0.10000000149011612)
_VECTORS = {vector_type(kind, width): (kind, width) for kind in ("f32", "u8") for width in (3, 1, 2, 4)}
_LONGEST_MS = 1 << 40

_SIDE = 16
"""Shapes are drawn on a lattice with so many steps across the tile."""
_SQUARE, _HOLE = [(0, 0), (4, 0), (4, 4), (0, 4)], [(1, 1), (1, 3), (3, 3), (3, 1)]
_PARTS: list[tuple[list[list[tuple[int, int]]], tuple[int, ...]]] = [
    ([[(0, 0), (4, 0), (1, 3)]], (0, 1, 2)),
    ([_SQUARE], (0, 1, 2, 0, 2, 3)),
    ([[(0, 0), (2, 1), (4, 0), (2, 4)]], (0, 1, 3, 1, 2, 3)),
    ([_SQUARE, _HOLE], (0, 1, 8, 0, 8, 5, 1, 2, 7, 1, 7, 8, 2, 3, 6, 2, 6, 7, 3, 0, 5, 3, 5, 6)),
]
"""The open rings of a polygon's part, and its triangles once they are closed."""
_PART_WIDTH = 5


@dataclass(frozen=True)
class Scale:
    """Numbers that are `origin + index * step` with no rounding, so that quantizing them loses nothing."""

    origin: float
    step: float
    top: int

    def draw(self, rng: Random) -> float:
        return self.origin + near_a_power(rng, self.top) * self.step


@dataclass(frozen=True)
class Design:
    """What the layers of one name share in every tile."""

    name: str
    kind: GeometryKind = GeometryKind.POINT
    columns: Mapping[str, str] = field(default_factory=dict)
    scales: Mapping[str, Scale] = field(default_factory=dict)
    """For the number columns and per-vertex columns that have one."""
    instants: bool = False
    altitudes: bool = False
    vertex_time_step: int | None = None
    vertex_values: bool = False
    value_buckets: int | None = None
    triangles: str = "none"
    """Which polygons have them: "none", "all" or "some"."""


@dataclass(frozen=True)
class Site:
    """Where and when the features of a tile start."""

    box: Box
    start: int
    bucket_ms: int
    grid_metres: float | None

    def position(self, east: float, north: float) -> Position:
        """So many lattice steps from the south-west corner."""
        west, south = self.box.west, self.box.south
        lon, lat = (
            west + (self.box.east - west) * east / _SIDE,
            south + (self.box.north - south) * north / _SIDE,
        )
        # The rounding hides the last bits of the box, which depend on the C maths library.
        return self.snapped((round(lon, 11), round(lat, 11)))

    def snapped(self, position: Position) -> Position:
        if self.grid_metres is None:
            return position
        axes = zip(position, GRID_ORIGIN, grid_steps(self.grid_metres), strict=False)
        return tuple(origin + round((value - origin) / step) * step for value, origin, step in axes)


def any_design(rng: Random, name: str, capabilities: frozenset[str]) -> Design:
    kind = rng.choice(list(GeometryKind))
    drawn = {column[0]: column for column in several(rng, _any_column, 0, 4)}.values()
    scales = {name: scale for name, _, scale in drawn if scale}
    for column in ("vertex_value", "vertex_value_matrix"):
        if not one_in(rng, 3):
            scales[column] = Scale(
                rng.choice((0.0, -8.0, 100.0)), rng.choice((1.0, 0.25, 2**-7)), U16_MAX - 1
            )
    is_line, per_vertex = kind == GeometryKind.LINESTRING, rng.choice(("none", "time", "matrix", "time"))
    step, buckets = rng.choice((1, 1000, 7)), rng.choice((1, 2, 3, 5))
    triangles = rng.choice(("none", "all", "some" if Capability.TRIANGLES_PARTIAL in capabilities else "all"))
    return Design(
        name,
        kind,
        {name: column_type for name, column_type, _ in drawn},
        scales,
        instants=one_in(rng, 4),
        altitudes=one_in(rng, 3) and kind == GeometryKind.POINT and Capability.ELEVATION_FOLD in capabilities,
        vertex_time_step=step if is_line and per_vertex == "time" else None,
        vertex_values=one_in(rng, 2) and is_line,
        value_buckets=buckets if is_line and per_vertex == "matrix" else None,
        triangles=triangles if kind == GeometryKind.POLYGON else "none",
    )


def any_layer(rng: Random, design: Design, site: Site) -> Layer:
    """Its rows are in no order. Some layers have none."""
    most = rng.choice((3, 1, 3, 3, 9, 18))
    # The forge could not tell that an empty layer's points have three axes.
    least = 0 if one_in(rng, 6) and not design.altitudes else 1
    features = several(rng, lambda rng: _any_feature(rng, design, site), least, most)
    return layer_of(design, features)


def layer_of(design: Design, features: Sequence[Feature]) -> Layer:
    buckets = design.value_buckets if any(each.vertex_value_matrix for each in features) else None
    return Layer(design.name, design.kind, tuple(features), design.columns, buckets)


def _any_column(rng: Random) -> tuple[str, str, Scale | None]:
    name, kind = rng.choice(_NAMES), rng.choice((NUMBER, TEXT, NUMBER, TEXT, NUMBER, None))
    if kind != NUMBER or one_in(rng, 3):
        return name, kind or rng.choice(list(_VECTORS)), None
    origin, step = rng.choice((0.0, -5.0, -1e6, 2.0**20)), rng.choice((1.0, 0.5, 2.0**-10, 1.0))
    return name, kind, Scale(origin, step, rng.choice((255, U16_MAX, U16_MAX + 1, I32_MAX // 2)))


def _any_value(rng: Random, kind: str, scale: Scale | None) -> Value:
    if one_in(rng, 5):
        return None
    if kind == TEXT:
        return rng.choice(_TEXTS)
    if kind == NUMBER:
        return scale.draw(rng) if scale else rng.choice(_NUMBERS)
    component, width = _VECTORS[kind]
    return tuple(
        float(near_a_power(rng, 255)) if component == "u8" else rng.choice(_SINGLES) for _ in range(width)
    )


def _any_feature(rng: Random, design: Design, site: Site) -> Feature:
    identity, start = near_a_power(rng, U64_MAX), site.start + near_a_power(rng, site.bucket_ms - 1)
    duration = near_a_power(rng, rng.choice((60_000, 3 * site.bucket_ms, (1 << 32) - 1, _LONGEST_MS)))
    properties = {
        name: _any_value(rng, kind, design.scales.get(name)) for name, kind in design.columns.items()
    }
    shape = _SHAPES[design.kind](rng, design, site)
    if design.vertex_time_step and not one_in(rng, 5):
        longest = rng.choice((U16_MAX, U16_MAX, 1 << 32))
        steps = sorted(near_a_power(rng, longest) for _ in shape["geometry"])
        shape["vertex_time"] = tuple(start + each * design.vertex_time_step for each in steps)
        duration = shape["vertex_time"][-1] - start
    elif design.instants:
        duration = 0
    return Feature(identity, start, start + duration, properties=properties, **shape)


def _any_position(rng: Random, site: Site) -> Position:
    return site.position(rng.randrange(_SIDE) + 0.5, rng.randrange(_SIDE) + 0.5)


def _any_point(rng: Random, design: Design, site: Site) -> dict[str, Any]:
    altitude = [rng.choice((0.0, 12.5, -430.25, 8848.86, 35_786_000.0))] if design.altitudes else []
    return {"geometry": site.snapped((*_any_position(rng, site), *altitude))}


def _any_line(rng: Random, design: Design, site: Site) -> dict[str, Any]:
    vertices = several(rng, lambda rng: _any_position(rng, site), 2, rng.choice((3, 3, 9)))
    shape: dict[str, Any] = {"geometry": tuple(vertices)}
    for column, width in (
        ("vertex_value", design.vertex_values),
        ("vertex_value_matrix", design.value_buckets),
    ):
        if width and not one_in(rng, 5):
            scale = design.scales.get(column)
            values = [_any_single(rng, scale) for _ in range(len(vertices) * width)]
            if scale and not one_in(rng, 3):
                # Only values that reach both ends of their scale can be quantized with its step.
                values[0], values[-1] = scale.origin + scale.top * scale.step, scale.origin
            shape[column] = tuple(values)
    return shape


def _any_single(rng: Random, scale: Scale | None) -> float:
    if one_in(rng, 6):
        return math.nan
    return scale.draw(rng) if scale else rng.choice(_SINGLES)


def _any_polygon(rng: Random, design: Design, site: Site) -> dict[str, Any]:
    parts = several(rng, lambda rng: rng.choice(_PARTS), 1, rng.choice((1, 1, 3)))
    north = rng.randint(1, _SIDE - _PART_WIDTH)
    rings: list[tuple[Position, ...]] = []
    triangles: list[int] = []
    for number, (outlines, corners) in enumerate(parts):
        triangles += [sum(map(len, rings)) + corner for corner in corners]
        for outline in outlines:
            east = 1 + number * _PART_WIDTH
            rings.append(tuple(site.position(east + x, north + y) for x, y in [*outline, outline[0]]))
    # A reader can be left to triangulate only a single ring.
    filled = design.triangles == "all" or (design.triangles == "some" and (len(rings) > 1 or one_in(rng, 3)))
    return {
        "geometry": tuple(rings),
        "triangles": tuple(triangles) if filled else None,
        "part_offsets": tuple(accumulate((len(outlines) for outlines, _ in parts[:-1]), initial=0)),
    }


_SHAPES = {
    GeometryKind.POINT: _any_point,
    GeometryKind.LINESTRING: _any_line,
    GeometryKind.POLYGON: _any_polygon,
}
