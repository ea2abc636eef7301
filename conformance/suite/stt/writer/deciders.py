"""The one value that decides a column's form, put in each place in turn. Made at run time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt.specimens.scenes import DAY, NAN, at, having, lines, near, polygons, tile
from conformance.suite.stt.writer.drafts import planned, spans, table
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import U16_MAX, U32_MAX, GeometryKind
from reference.stt.features import Feature, Layer, Tile
from reference.stt.requirements import objects

_BARE = 1
"""The row of four that has no value, at which a loop must not stop."""
_ROWS = 0, 2, 3


def _deciding_value() -> list[Tile]:
    """In each column, one row of one tile rules out the form or the affine that the others would allow."""
    odd = {
        "nan": NAN,
        "infinite": -float("inf"),
        "fraction": 2.5,
        "least": -7,
        "below-16-bits": 300 - 2**16,
        "above-16-bits": 1 + 2**16,
        "wide": 2.0**31,
        "huge": -(2.0**60),
    }
    places = list(product(range(3), _ROWS))

    def column(hour: int, value: float, place: tuple[int, int]) -> list[float | None]:
        return [value if (hour, row) == place else usual for row, usual in enumerate((1, None, 300, 2))]

    def columns(hour: int) -> dict[str, list[float | None]]:
        return {f"{name}-{x[0]}-{x[1]}": column(hour, odd[name], x) for name in odd for x in places}

    return [tile(table(columns(hour), hour)) for hour in range(3)]


def _deciding_zoom() -> list[Tile]:
    """No zoom holds every feature: each has the least or the greatest value of some column."""
    zooms, odd = (3, 4, 5), {"least": -700.25, "most": 9000.5, "integer": 2.0**17}

    def layer(zoom: int) -> Layer:
        return table({f"{name}-{z}": [1, odd[name] if z == zoom else 3] for name in odd for z in zooms})

    base = [tile(layer(zoom), zoom=zoom) for zoom in zooms]
    return base + [replace(each, bucket_ms=2 * HOUR) for each in base[:2]]


def _deciding_vertex(ceiling: int) -> list[Tile]:
    """In each tile, one vertex rules out a form of the times, and holds the least or the greatest value.

    The lines of a `wide` layer start so far apart that only their own starts can keep them in 16 bits.
    """
    reaches = [
        (True, -ceiling),
        (True, U16_MAX * ceiling + 1),
        (True, U32_MAX * ceiling + 1),
        (False, -ceiling),
        (False, U16_MAX * ceiling + 1),
    ]
    tiles = []
    for index, ((wide, reach), place) in enumerate(product(reaches, product(_ROWS, range(3)))):
        rows = []
        for row, line in enumerate(_four_lines()):
            start = at(index * 24) + wide * row * 7 * HOUR
            times = [start + (reach if (row, k) == place else k * ceiling) for k in range(3)]
            values = [(-9.0, 40.5)[index % 2] if (row, k) == place else 1.0 + k for k in range(3)]
            timed_line = replace(line, vertex_time=tuple(times), vertex_value=tuple(values))
            rows.append(replace(line if row == _BARE else timed_line, start_time=start, end_time=start + 9))
        layer = Layer("trips", GeometryKind.LINESTRING, tuple(rows[::-1]))
        tiles.append(replace(tile(layer), time_start=at(index * 24)))
    return tiles


def _four_lines() -> list[Feature]:
    return [replace(lines().features[0], id=row) for row in range(4)]


def _deciding_cell() -> list[Tile]:
    """One item of a matrix is its least or its greatest."""
    tiles = []
    for hour, (extreme, place) in enumerate(product((-9.0, 40.5), product(_ROWS, (0, 3, 5)))):
        cells = [tuple(extreme if (row, k) == place else 1.0 + k for k in range(6)) for row in range(4)]
        layer = Layer("flows", GeometryKind.LINESTRING, tuple(_four_lines()), value_buckets=2)
        matrix = [None if row == _BARE else each for row, each in enumerate(cells)]
        tiles.append(tile(_during(hour, having(layer, vertex_value_matrix=matrix)), zoom=4))
    return tiles


def _during(hour: int, layer: Layer) -> Layer:
    starts = [at(hour, row) for row in range(len(layer.features))]
    return having(layer, start_time=starts, end_time=starts)


def _deciding_row() -> list[Tile]:
    """One row alone lasts, has a list, has parts or holes, or lacks triangles."""
    line, (simple, holed, parted) = lines().features[0], polygons(parts=True, filled=[0, 1, 2]).features
    bare = replace(simple, triangles=None)
    pairs = [
        (line, replace(line, vertex_time=(at(0), at(0, 1), at(0, 1, 5)))),
        (line, replace(line, vertex_value=(1.0, 2.0, 4.5))),
        (line, replace(line, vertex_value_matrix=(1.0, 2.0, 4.5))),
        (bare, simple),
        (simple, bare),
        (bare, replace(holed, triangles=None)),
        (simple, parted),
        (bare, replace(parted, triangles=None)),
    ]
    layers: list[Layer] = []
    for (usual, odd), place in product(pairs, range(3)):
        rows = tuple(replace(odd if row == place else usual, id=row) for row in range(3))
        kind = GeometryKind.LINESTRING if usual is line else GeometryKind.POLYGON
        layer = Layer(str(kind), kind, rows, value_buckets=1 if odd.vertex_value_matrix else None)
        layers.append(_during(len(layers), layer))
    for length, place in product((1, U32_MAX + 1), range(3)):
        starts = [at(len(layers), row) for row in range(3)]
        layers.append(spans(*((start, start + length * (start == starts[place])) for start in starts)))
    return [tile(layer) for layer in layers]


def _every_order() -> list[Tile]:
    """Three rows in each order, ties included, and four of which only the middle two are swapped.

    Ids and ends zigzag, so that neither can stand in for the order in which the rows were given.
    """
    tiles = []
    orders = [x for x in product(range(3), repeat=3) if set(x) == set(range(max(x) + 1))]
    for hour, minutes in enumerate([*orders, (0, 2, 1, 3), (3, 1, 2, 0)]):
        rows = zip((5, 9, 2, 7), minutes, strict=False)
        features = (Feature(x, at(hour, minute), at(hour, 10 + x), near(x, 0)) for x, minute in rows)
        tiles.append(tile(Layer("ordered", GeometryKind.POINT, tuple(features)), zoom=3))
    return tiles


def _after_a_sample() -> list[Tile]:
    """Over 1,024 rows agree. The last has the only fraction, null, value, huge number or long duration."""
    usual = [row % 7 for row in range(1030)]
    last = {"fraction": 2.5, "null": None, "wide": -70_000, "huge": 2.0**60}
    columns: dict[str, list[Any]] = {name: [*usual, value] for name, value in last.items()}
    layer = table(columns | {"text": [None] * len(usual) + ["only"]})
    *rows, odd = layer.features
    return [tile(replace(layer, features=(*rows, replace(odd, end_time=odd.start_time + U32_MAX + 1))))]


def _wide_letters() -> list[Tile]:
    """A column for each length that a letter can have in UTF-8, so that no other column leaves it room."""
    return [tile(table({letter: [letter * (700 + row) for row in range(3)] for letter in "xé東🚋"}))]


@large_family(objects.ROUND_TRIP, WRITE, hunts="A column's form or size judged from only some of its values.")
def deciding_value() -> Iterator[Plan]:
    yield planned("properties", _deciding_value, 0, {}, quantize_attributes=True)
    levels = [{"bucket_ms": 2 * HOUR, "max_zoom_level": 4}]
    yield planned("zooms", _deciding_zoom, 0, {}, lod=levels, quantize_attributes=True)
    yield planned("rows", lambda: [*_deciding_row(), *_every_order()], 0, {})
    yield planned("vertices", partial(_deciding_vertex, 1), 0, {}, bucket_ms=DAY, quantize_vertex_values=True)
    coarse: dict[str, Any] = {"bucket_ms": DAY, "vertex_time_precision_ms": 1000}
    yield planned("vertices-by-seconds", partial(_deciding_vertex, 1000), 0, {}, **coarse)
    yield planned("matrix", _deciding_cell, 0, {}, quantize_vertex_values=True)
    yield planned("after-a-sample", _after_a_sample, 1000, {}, quantize_attributes=True)
    yield planned("wide-letters", _wide_letters, 0, {})
