"""Counts and lengths on each side of the places where a machine type gives out. Made at run time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import Any

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.engine.quantities import Carried
from conformance.suite.stt.specimens.scenes import (
    at,
    emptied,
    having,
    lines,
    near,
    polygons,
    tile,
    with_columns,
)
from conformance.suite.stt.writer import quantities as counts
from conformance.suite.stt.writer.drafts import EVERY_OPTION, LOSSY, at_address, dots, planned, table, writing
from conformance.suite.stt.writer.names import AWKWARD
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import U16_MAX, GeometryKind
from reference.stt.features import Feature, Layer, Tile
from reference.stt.requirements import frame, objects, payload

_SMALL = 127, 128, 255, 256, 257
_LENGTHS = *_SMALL, 32_767, 32_768, U16_MAX
_PAST_16_BITS = U16_MAX + 2
"""Items, so that the last index is past 16 bits too."""
_BOTH_CRCS = bytes.fromhex("b1ec4627925b6edd01")
"""The product of the polynomials of CRC-32 and CRC-32C. Bytes that differ by it have the same checksums."""


def _text(length: int, letter: str = "é") -> str:
    """Of so many bytes, in far fewer characters."""
    whole, spare = divmod(length, len(letter.encode()))
    return "x" * spare + letter * whole


def _some_rows() -> list[Tile]:
    """Given backwards, with nulls in and around the last byte of each bitmap."""
    layers = []
    for count in (7, 8, 9, 31, 32, 33, 63, 64, 65, *_SMALL):
        numbers = [None if row % 5 == 2 or row == count - 2 else row * 1.5 for row in range(count)]
        texts = [None if row in (8, count - 1) else f"kind {row % 3}" for row in range(count)]
        layer = table({"n": numbers, "t": texts}, name=f"rows-{count}")
        layers.append(replace(layer, features=layer.features[::-1]))
    return [tile(*layers)]


def _many_rows() -> list[Tile]:
    """The first rows, as given and as sorted, are instants with one long text.

    So a sample misleads, and a dictionary would pay if its keys sufficed.
    """
    count, alike, place = 67_000, 1400, dots(1).features[0].geometry
    rows = [Feature(row, at(0), at(0), place, {"t": "long" * 100}) for row in range(alike)]
    rows += (
        Feature(
            row,
            (start := at(0, 1, row * 7919 % 1000)),
            start + row % 3,
            place,
            {"t": f"{row:x}" if row < alike + _PAST_16_BITS else None if row == count - 2 else "long" * 100},
        )
        for row in range(alike, count)
    )
    return [tile(Layer("default", GeometryKind.POINT, tuple(rows), {"t": "text"}))]


def _categories() -> list[Tile]:
    def column(count: int, step: int) -> list[str]:
        return [f"the category numbered {row * step % count}" for row in range(400)]

    return [
        tile(table({f"of-{x}": column(x, step) for x in _SMALL}, hour)) for hour, step in enumerate((1, -1))
    ]


def _awkward_categories() -> list[Tile]:
    """Each tile meets them in another order, and the last has only some, or none."""

    def columns(order: Callable[[list[str]], list[Any]]) -> dict[str, list[str | None]]:
        cycles = {
            kind: [*order(texts), None, "a filler that makes a dictionary pay"]
            for kind, texts in AWKWARD.items()
        }
        return {kind: [cycle[row % len(cycle)] for row in range(120)] for kind, cycle in cycles.items()}

    orders: list[Callable[[list[str]], list[Any]]] = [list, lambda x: x[::-1], lambda x: [x[-1], "new"]]
    layers = [table(columns(order), hour) for hour, order in enumerate(orders)]
    blank = having(table(columns(list), 3), properties=[{}] * 120)
    return [*map(tile, layers), tile(blank), emptied(table(columns(list), 4))]


@large_family(objects.ROUND_TRIP, WRITE, hunts="A row count, a bitmap or a dictionary key in too few bits.")
def many_rows() -> Iterator[Plan]:
    yield planned("to-257", _some_rows, 1400, {counts.ROWS: _SMALL}, **LOSSY)
    yield planned("257-categories", _categories, 800, {counts.CATEGORIES: _SMALL})
    yield planned("awkward-categories", _awkward_categories, 500, {})


@large_family(payload.FEATURE_COUNT, WRITE, hunts="A row count, a row index or a dictionary key in 16 bits.")
def written_rows() -> Iterator[Plan]:
    yield planned("67000", _many_rows, 67_000, {counts.ROWS: 67_000, counts.CATEGORIES: _PAST_16_BITS + 1})


def _fan(vertices: int, row: int = 0, east: float = 0) -> Feature:
    """A convex ring, whose triangles reach every vertex but the closing one."""
    side = vertices - 1
    ring = [near(east + 4 * index / side, 4 * (index / side) ** 2) for index in range(side)]
    corners = tuple(corner for index in range(1, side - 1) for corner in (0, index, index + 1))
    return Feature(row, at(0, 1, row), at(0, 30), ((*ring, ring[0]),), triangles=corners)


def _plots(name: str, *features: Feature) -> Layer:
    return Layer(name, GeometryKind.POLYGON, features)


def _track(vertices: int, row: int = 0) -> Feature:
    start, steps = at(0, 1, row), range(vertices)
    return Feature(
        row,
        start,
        start + vertices,
        tuple((-122.5 + index % 512 / 1024, 37.5 + index // 512 / 1024) for index in steps),
        vertex_time=tuple(start + index for index in steps),
        vertex_value=tuple(float(index % U16_MAX) for index in steps),
    )


def _some_vertices() -> list[Tile]:
    tracks = Layer("tracks", GeometryKind.LINESTRING, tuple(_track(x, row) for row, x in enumerate(_SMALL)))
    fans = [_plots(f"fan-{last}", _fan(last + 2)) for last in _SMALL]
    islands = []
    for count in _SMALL:
        corners = [(index % 16, index // 16) for index in range(count)]
        rings = tuple((near(x, y), near(x + 0.5, y), near(x, y + 0.5), near(x, y)) for x, y in corners)
        triangles = tuple(4 * index + corner for index in range(count) for corner in range(3))
        parts = tuple(range(count))
        islands.append(Feature(count, at(0, 1), at(0, 2), rings, triangles=triangles, part_offsets=parts))
    return [tile(tracks, *fans, _plots("islands", *islands))]


def _wide_index() -> list[Tile]:
    """Each of its two rings fits 16 bits, as do the rows, the hours and the indices around the widest."""
    half = _PAST_16_BITS // 2
    first, second = _fan(half, 1), _fan(_PAST_16_BITS + 1 - half, 1, east=5)
    *later, apex, before, widest = (half + corner for corner in second.triangles or ())
    both = replace(
        first,
        geometry=(*first.geometry, *second.geometry),
        triangles=(*(first.triangles or ()), before, widest, apex, *later),
        part_offsets=(0, 1),
    )
    wide = _plots("default", _fan(4, 0), both, _fan(5, 2))
    return [tile(wide), *(tile(having(polygons(hour, filled=[0, 1]), id=[1, 2])) for hour in (-1, 1))]


def _few_triangles() -> list[Tile]:
    """One triangle covers a ring whose other vertices lie on its first side, as earcut leaves it."""
    side = [(-122.5 + index / 2**18, 37.5) for index in range(U16_MAX + 1)]
    row = Feature(0, at(0, 1), at(0, 30), ((*side, (-122.5, 37.75), side[0]),), triangles=(0, U16_MAX, 2**16))
    return [tile(_plots("default", row))]


def _long_track() -> list[Tile]:
    """More items than a JavaScript call takes as arguments."""
    return [tile(Layer("default", GeometryKind.LINESTRING, (_track(2**17 + 1), _track(3, 1))))]


@large_family(objects.ROUND_TRIP, WRITE, hunts="A vertex, ring or triangle index in too few bits.")
def many_vertices() -> Iterator[Plan]:
    small = {counts.VERTICES: _SMALL, counts.TRIANGLE_INDEX: _SMALL, counts.PARTS: _SMALL}
    yield planned("to-257", _some_vertices, 6000, small)
    yield planned("index-65536", _wide_index, 130_000, {counts.TRIANGLE_INDEX: U16_MAX + 1})
    yield planned("index-65536-of-three", _few_triangles, 66_000, {})
    yield planned("131073", _long_track, 260_000, {counts.VERTICES: 2**17 + 1}, quantize_vertex_values=True)


def _long_texts() -> list[Tile]:
    lengths = *_LENGTHS, U16_MAX + 1, 1000, 1001, 1024, 1025, 4096, 4097, 10_000, 10_001
    texts = {"t": [_text(length, letter) for length in lengths for letter in "x🚋"]}
    return [tile(table(texts))]


def _long_names() -> list[Tile]:
    named = [dots(1, name=_text(length, "東")) for length in _LENGTHS]
    columns = {_text(length): [length + 0.5, 0.25] for length in (*_LENGTHS, U16_MAX + 1)}
    return [tile(*named, table(columns))]


def _large_blob() -> list[Tile]:
    """Past a zstd window and 24 bits, and stored in over a megabyte, with a blob after it."""
    noise = Random(24).randbytes(2**20).hex()
    return [tile(table({"t": [noise + "x" * (2**24 - len(noise)), "last"]})), tile(table({"t": ["next"]}, 1))]


@large_family(
    objects.ROUND_TRIP, WRITE, hunts="A length in characters, in too few bits, or past a fixed buffer."
)
def long_texts() -> Iterator[Plan]:
    lengths = *_LENGTHS, U16_MAX + 1
    rounds = [size + more for size in (1000, 1024, 4096, 10_000) for more in (0, 1)]
    yield planned("values", _long_texts, 3000, {counts.TEXT_BYTES: [*lengths, *rounds]})
    names = {counts.LAYER_NAME_BYTES: _LENGTHS, counts.COLUMN_NAME_BYTES: lengths}
    yield planned("names", _long_names, 3000, names, quantize_attributes=True)
    yield planned("16-mib", _large_blob, 100_000, {counts.TEXT_BYTES: 2**24})


@large_family(frame.LAYER_LIMIT, WRITE, hunts="A count or a length that wraps, or counts characters.")
def over_the_limit() -> Iterator[Plan]:
    def long_name() -> Draft:
        middle = tile(*(dots(1, 1, name) for name in ("a", _text(U16_MAX + 1), "\U0010ffff")))
        return replace(writing("", [tile(dots(1)), middle, tile(dots(1, 2))]), intent="rejects")

    def many_layers() -> Draft:
        draft = writing("", [emptied(dots(1))])
        (form,) = draft.arguments["tiles"]
        layers = [{**form["layers"][0], "name": f"{index:x}"} for index in range(U16_MAX + 1)]
        return replace(
            draft, arguments={**draft.arguments, "tiles": [{**form, "layers": layers}]}, intent=Refusal()
        )

    yield Plan("layer-name", long_name, size=1000)
    yield Plan("layers", many_layers, size=500_000)


def _many_layers() -> list[Tile]:
    return [tile(*(dots(1, name=str(index)) for index in range(257)))]


def _many_columns() -> list[Tile]:
    """Text columns that repeat themselves, so that there may be as many dictionaries."""
    numbers = table({str(index): [index + 0.5, -index] for index in range(257)}, name="numbers")
    texts = table({str(index): [f"{index} " + "text " * 50] * 3 for index in range(257)}, name="texts")
    vectors = {str(x): (f"u8[{x}]", [tuple(float(index % 251) for index in range(x))]) for x in _SMALL}
    flows = []
    for x in _SMALL:
        line = replace(lines().features[1], vertex_value_matrix=tuple(map(float, range(2 * x))))
        flows.append(Layer(f"flows-{x}", GeometryKind.LINESTRING, (line,), value_buckets=x))
    return [tile(numbers, texts, with_columns(dots(1), vectors), *flows)]


@large_family(objects.ROUND_TRIP, WRITE, hunts="A count of layers, columns or components in 8 bits.")
def wide_tiles() -> Iterator[Plan]:
    yield planned("257-layers", _many_layers, 5000, {counts.LAYERS: 257})
    wide: Carried = {counts.COLUMNS: 257, counts.VECTOR_WIDTH: _SMALL, counts.VALUE_BUCKETS: _SMALL}
    yield planned("257-columns", _many_columns, 5000, wide, **LOSSY)


def _many_tiles() -> list[Tile]:
    return [at_address(9, 250 + index % 10, 250 + index // 10 % 9, index // 90) for index in range(270)]


def _long_run() -> list[Tile]:
    """Empty tiles are cheap, and share one blob. Their run is longer than a page of the usual size."""
    empty = emptied(dots(1))
    run = [replace(empty, time_start=at(hour)) for hour in range(1, 4099)]
    return [tile(dots(1)), *run, tile(dots(1, 4099))]


def _colliding() -> list[Tile]:
    """Noise is stored as it is, so the blobs, like the payloads, have one length, start, end and checksum."""
    noise = Random(32).randbytes(2**14)
    change = int.from_bytes(_BOTH_CRCS, "little") << 8 * len(noise) // 2
    other = (int.from_bytes(noise, "little") ^ change).to_bytes(len(noise), "little")
    layers = [with_columns(dots(1), {"v": (f"u8[{len(x)}]", [tuple(map(float, x))])}) for x in (noise, other)]
    return [tile(layer, zoom=zoom) for zoom, layer in enumerate(layers)]


@large_family(
    objects.ROUND_TRIP, WRITE, hunts="Tiles, leaves or packs that are numbered or told apart weakly."
)
def many_tiles() -> Iterator[Plan]:
    yield planned(
        "one-pack-and-leaf", lambda: _many_tiles()[:1], 1, {counts.LEAVES: 1, counts.PACKS: 1}, page_entries=1
    )
    each = {counts.TILES: 270, counts.LEAVES: 270, counts.PACKS: 270}
    yield planned(
        "270-packs-and-leaves",
        _many_tiles,
        6000,
        each,
        **EVERY_OPTION | {"page_entries": 1, "pack_target_bytes": 16},
    )
    yield planned("run-of-4098", _long_run, 40_000, {counts.TILES: 4100}, page_entries=4096)
    yield planned("equal-checksums", _colliding, 30_000, {})
