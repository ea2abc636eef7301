"""The features that the datasets hold, and short ways to put them in tiles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from conformance.forge.stt.columns import GRID_ORIGIN, Forms, grid_steps
from conformance.forge.stt.recipe import HOUR, PLAIN_FORMS, Piece
from reference.stt.constants import GeometryKind
from reference.stt.exact.grid import tile_at
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Position, Tile, positions

MINUTE = 60_000
DAY = 24 * HOUR
EPOCH = 20_417 * DAY
"""A midnight in 2025, from which the datasets count their hours."""
ZOOM = 5
HOME = (-122.4, 37.7)
PARIS, RIO, SYDNEY = (2.3, 48.8), (-43.2, -22.9), (151.2, -33.9)
NAN = math.nan
COLUMNS = {"speed": NUMBER, "kind": TEXT}


def at(hour: int, minute: int = 0, ms: int = 0) -> int:
    return EPOCH + hour * HOUR + minute * MINUTE + ms


def near(east: float, north: float, place: Position = HOME) -> Position:
    """The position so many hundredths of a degree from `place`."""
    return place[0] + east / 100, place[1] + north / 100


def points(hour: int = 0, place: Position = HOME, name: str = "default", count: int = 3) -> Layer:
    """Points that last a while, with a number and a text that are each null once."""
    speeds, kinds = (12.5 + hour, None, -0.1), ("bus", "Straßenbahn 🚋", None)
    features = [
        Feature(
            100 * hour + row,
            at(hour, 5 + 10 * row, 7),
            at(hour, 6 + 12 * row),
            near(3 * row + hour, 2 * row, place),
            {"speed": speeds[row], "kind": kinds[row]},
        )
        for row in range(count)
    ]
    return Layer(name, GeometryKind.POINT, tuple(features), COLUMNS)


def dots(count: int, hour: int = 0, name: str = "default", first_id: int = 0) -> Layer:
    """Any number of points without properties, a millisecond apart."""
    start = at(hour)
    features = (
        Feature(first_id + row, start + row, start + 2 * row, near(row % 251 / 64, row // 251 / 64))
        for row in range(count)
    )
    return Layer(name, GeometryKind.POINT, tuple(features))


def lines(hour: int = 0, name: str = "default") -> Layer:
    """Three lines, of three, two and four vertices."""
    paths = [[(0, 0), (1, 2), (3, 2)], [(5, 1), (4, 7)], [(2, 9), (3, 8), (4, 9), (6, 9)]]
    features = [
        Feature(100 * hour + row, at(hour, 10 * row + 1), at(hour, 10 * row + 9), _ring(path, closed=False))
        for row, path in enumerate(paths)
    ]
    return Layer(name, GeometryKind.LINESTRING, tuple(features))


def polygons(hour: int = 0, name: str = "default", parts: bool = False, filled: Sequence[int] = ()) -> Layer:
    """An arrowhead, a square with a hole and, with `parts`, an island beside another such square.

    `filled` lists the rows that have triangles.
    """
    arrowhead = _ring([(0, 0), (2, 1), (4, 0), (2, 5)])
    square, hole = _ring([(5, 0), (9, 0), (9, 4), (5, 4)]), _ring([(6, 1), (6, 3), (8, 3), (8, 1)])
    around_hole = (0, 1, 8, 0, 8, 5, 1, 2, 7, 1, 7, 8, 2, 3, 6, 2, 6, 7, 3, 0, 5, 3, 5, 6)
    shapes: list[tuple[Any, ...]] = [
        ((arrowhead,), (0, 1, 3, 1, 2, 3), (0,)),
        ((square, hole), around_hole, (0,)),
    ]
    if parts:
        shapes.append(
            ((square, hole, _ring([(11, 0), (13, 0), (12, 2)])), (*around_hole, 10, 11, 12), (0, 2))
        )
    features = [
        Feature(
            100 * hour + row,
            at(hour, row + 1),
            at(hour, 30),
            rings,
            triangles=triangles if row in filled else None,
            part_offsets=offsets,
        )
        for row, (rings, triangles, offsets) in enumerate(shapes)
    ]
    return Layer(name, GeometryKind.POLYGON, tuple(features))


def having(layer: Layer, **fields: Sequence[Any]) -> Layer:
    """Set fields of the features, from a list of values for each."""
    rows = [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]
    changed = (Feature(**vars(one) | row) for one, row in zip(layer.features, rows, strict=True))
    return replace(layer, features=tuple(changed))


def with_columns(layer: Layer, columns: Mapping[str, tuple[str, Sequence[Any]]]) -> Layer:
    """Replace the properties with these, each given by its type and values."""
    rows = [
        {name: values[row] for name, (_, values) in columns.items()} for row in range(len(layer.features))
    ]
    return replace(
        having(layer, properties=rows), columns={name: kind for name, (kind, _) in columns.items()}
    )


def timed(layer: Layer, *offsets: Sequence[int] | None) -> Layer:
    """Give each line the vertex times at these offsets from its start, and make it last until the last."""
    pairs = zip(layer.features, offsets, strict=True)
    times = [each and tuple(line.start_time + offset for offset in each) for line, each in pairs]
    ends = [max((line.end_time, *(each or ()))) for line, each in zip(layer.features, times, strict=True)]
    return having(layer, vertex_time=times, end_time=ends)


def instants(layer: Layer) -> Layer:
    return having(layer, end_time=[feature.start_time for feature in layer.features])


def lifted(layer: Layer, *altitudes: float) -> Layer:
    return having(
        layer, geometry=[(*one.geometry, z) for one, z in zip(layer.features, altitudes, strict=True)]
    )


def snapped(layer: Layer, metres: float) -> Layer:
    """Move every position onto the grid of this precision."""

    def snap(shape: tuple[Any, ...]) -> tuple[Any, ...]:
        if isinstance(shape[0], tuple):
            return tuple(map(snap, shape))
        axes = zip(shape, GRID_ORIGIN, grid_steps(metres), strict=False)
        return tuple(origin + round((value - origin) / step) * step for value, origin, step in axes)

    return having(layer, geometry=[snap(feature.geometry) for feature in layer.features])


def tile(*layers: Layer, zoom: int = ZOOM, bucket_ms: int | None = None, variant_id: int = 0) -> Tile:
    """The tile and bucket of the first feature."""
    first, width = layers[0].features[0], bucket_ms or HOUR
    x, y = tile_at(zoom, *positions(layers[0].kind, first.geometry)[0][:2])
    return Tile(zoom, x, y, first.start_time // width * width, layers, variant_id, bucket_ms)


def emptied(layer: Layer) -> Tile:
    return replace(tile(layer), layers=(replace(layer, features=()),))


def piece(layer: Layer, forms: Forms = PLAIN_FORMS, pack_id: int = 0, **address: Any) -> Piece:
    return Piece(tile(layer, **address), [forms], pack_id)


def _ring(offsets: Sequence[tuple[float, float]], closed: bool = True) -> tuple[Position, ...]:
    ring = tuple(near(*offset) for offset in offsets)
    return (*ring, ring[0]) if closed else ring
