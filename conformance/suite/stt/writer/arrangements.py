"""What decides a bound or a form, put in each place in turn; and each pair of options. Made at run time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, product
from random import Random
from typing import Any

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt.sizes.arrangements import GAPS, gapped
from conformance.suite.stt.specimens import boundaries
from conformance.suite.stt.specimens.scenes import (
    DAY,
    NAN,
    ZOOM,
    at,
    having,
    lifted,
    lines,
    near,
    points,
    polygons,
    tile,
    timed,
)
from conformance.suite.stt.writer.drafts import EVERY_OPTION, LOSSY, at_address, dots, planned, table
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import BlobOrder, GeometryKind
from reference.stt.features import Feature, Layer, Position, Tile
from reference.stt.requirements import directory, manifest, objects, time

_PLACES = "first", "middle", "last"
_UNEVEN_WIDTHS = 2 * HOUR, 7 * HOUR, DAY


def _outlier(kind: GeometryKind, place: int) -> list[Tile]:
    """One tile, layer, row, part and vertex decides the bounds, and one row of each tile its times."""

    def shape(far: bool) -> Any:
        def path(part: int) -> tuple[Position, ...]:
            reach = 40 if far and part == place else 1
            corners = [(0, 0), (1, 0), (0, 1)]
            corners[place : place + 1] = [(-reach, -reach), (reach, 2 * reach)]
            return tuple(near(*corner) for corner in corners)

        if kind == GeometryKind.LINESTRING:
            return path(place)
        island = [(0, 0), (1, 0), (0, 1), (0, 0)]
        centres = [(40, -40) if far and part == place else (2 * part, part) for part in range(3)]
        return tuple(tuple(near(x + east, y + north) for east, north in island) for x, y in centres)

    def layer(hour: int, index: int) -> Layer:
        rows = []
        for row in range(3):
            decides = index == row == place
            times = (at(hour, 2), at(hour + 9 * (hour == place), 50)) if decides else (at(hour, 9 + row),) * 2
            rows.append(Feature(row, *times, shape(decides and hour == place)))
        made = Layer("abc"[index], kind, tuple(rows))
        if kind == GeometryKind.LINESTRING:
            return made
        return having(made, part_offsets=[(0, 1, 2)] * 3, triangles=[(0, 1, 2, 4, 5, 6, 8, 9, 10)] * 3)

    return [tile(*(layer(hour, index) for index in range(3))) for hour in range(3)]


def _altitudes() -> list[Tile]:
    """Each layer has another pattern of zeros, and the greatest is the first that is met."""
    layers = [lifted(dots(3, name=str(each)), *each) for each in product((0.0, -7.0), repeat=3)]
    return [tile(lifted(dots(3), 90.0, 5.0, -3.0)), tile(*layers, zoom=6)]


@large_family(manifest.BOUNDS, WRITE, hunts="A least or greatest value that is sought in only some places.")
def deciding_place() -> Iterator[Plan]:
    for kind, (place, name) in product((GeometryKind.LINESTRING, GeometryKind.POLYGON), enumerate(_PLACES)):
        yield planned(f"{kind}-{name}", partial(_outlier, kind, place), 0, {}, page_entries=3)
    yield planned("zero-altitudes", _altitudes, 0, {})


def _scattered(seed: int) -> list[Tile]:
    """Neither the places, the starts nor the ends of a leaf's entries are in order."""
    random, tiles = Random(seed), dict[tuple[int, ...], Tile]()
    while len(tiles) < 21:
        zoom, hour = random.choice((1, 2, 3, 3, 9)), random.choice((0, 1, 2, 5, 70, 3000))
        address = zoom, random.randrange(1 << zoom), random.randrange(1 << zoom), hour
        made = at_address(*address)
        layer = having(made.layers[0], end_time=[at(hour + random.choice((0, 0, 4, 5000)), 30)])
        tiles[address] = replace(made, layers=(layer,))
    return list(tiles.values())


def _alike_in_part() -> list[Tile]:
    """Leaves of two entries, whose second repeats a part of the first's address and lies outside its box."""
    pairs = [
        ((2, 1, 1), (3, 1, 1)),  # x, y and the Hilbert key
        ((4, 1, 0), (5, 0, 1)),  # the Hilbert key alone
        ((6, 3, 0), (7, 3, 0)),  # x and y alone
        ((8, 5, 3), (8, 5, 4)),  # the zoom and x
        ((9, 3, 5), (9, 4, 5)),  # the zoom and y
        ((10, 1, 11), (10, 11, 1)),  # the digits, the sum and the exclusive or
    ]
    return [at_address(*address) for address in chain(*pairs)]


@large_family(
    directory.DESCRIPTOR_COVERS,
    WRITE,
    hunts="A leaf's bounds taken from some of its entries, or a blob order that holds for one zoom only.",
)
def scattered_tiles() -> Iterator[Plan]:
    for size, order in zip((2, 4, 7, 10), BlobOrder, strict=True):
        options = {"page_entries": size, "blob_order": order.value, "pack_target_bytes": 300 * size}
        yield planned(order.value, partial(_scattered, size), 0, {}, **options)
    yield planned("alike-in-part", _alike_in_part, 0, {}, page_entries=2)


def everything() -> list[Tile]:
    """Something for each option to work on."""
    values = [(1.0, NAN, 3.5), None, (2.0, 2.5, 9.0, -1.0)]
    matrix = [None, (100.0, 200.0, 300.5, 400.0), None]
    trips = having(timed(lines(name="trips"), (0, 7, 70_001), None, (1, 2, 3, 4)), vertex_value=values)
    layers = [
        lifted(points(name="stops"), 5.5, 70.75, -3.75),
        trips,
        replace(
            having(lines(name="flows"), vertex_value=values, vertex_value_matrix=matrix), value_buckets=2
        ),
        polygons(name="plots", parts=True, filled=[1, 2]),
    ]
    first = tile(*(replace(each, features=(*each.features[1:], each.features[0])) for each in layers))
    lasting = having(lifted(points(1, name="stops"), 1.0, 2.0, 3.0), end_time=[at(1) + 60 * DAY] * 3)
    return [first, replace(first, zoom=0, x=0, y=0), tile(lasting)]


def option_sets() -> Iterator[dict[str, Any]]:
    """Between them, the sets have each two options on, off, and one without the other."""
    choices = [*(EVERY_OPTION | {"compact_times": False}).items()]
    runs = [(0, 1, 2), (0, 1, 3), (0, 1, 4), (0, 1, 5), (0, 2, 3), (0, 2, 4), (0, 2, 5), (0, 3, 4)]
    for run in range(6):
        yield dict(choice for choice, on in zip(choices, runs, strict=True) if run in on)


def _with_level() -> list[Tile]:
    """At zoom 0, a level whose one tile is of two hours, and so takes other forms than either."""
    deep, early, late = everything()
    values = [(-70.5, 0.0, 800.0), None, None]
    trips = having(timed(lines(23, "trips"), None, (3, 8), None), vertex_value=values)
    more = {trips.name: trips.features}
    joined = tuple(replace(x, features=(*more.get(x.name, ()), *x.features)) for x in early.layers)
    return [deep, early, late, tile(trips, zoom=0), replace(early, layers=joined, bucket_ms=DAY)]


@large_family(objects.ROUND_TRIP, WRITE, hunts="An option that works only with another, or only without it.")
def option_pairs() -> Iterator[Plan]:
    lod = [{"bucket_ms": DAY, "max_zoom_level": 0}]
    for index, options in enumerate(option_sets()):
        yield planned(f"set-{index}", _with_level, 0, {}, lod=lod, **options)


def _form_of_a_level() -> list[Tile]:
    """Only the level's tile is long enough to count vertex times from each line's start."""
    early, late = (timed(lines(hour), (0, 5, 9), None, None) for hour in (0, 23))
    both = replace(early, features=(*late.features, *early.features))
    return [tile(early), tile(late), tile(both, bucket_ms=DAY)]


@large_family(manifest.CAPABILITY_DECLARED, WRITE, hunts="Capabilities gathered from the base tier alone.")
def used_by_a_level() -> Iterator[Plan]:
    yield planned("vtf", _form_of_a_level, 0, {}, lod=[{"bucket_ms": DAY, "max_zoom_level": ZOOM}])


def _uneven_levels() -> list[Tile]:
    """The first event opens a bucket of the coarsest level, and the middle level's bucket began earlier."""
    first = dots(1)
    return [tile(first), *(tile(first, bucket_ms=width) for width in _UNEVEN_WIDTHS)]


@large_family(time.RANGE_CONTAINS, WRITE, hunts="A time range that takes the levels to divide each other.")
def levels_out_of_step() -> Iterator[Plan]:
    lod = [{"bucket_ms": width, "max_zoom_level": ZOOM} for width in _UNEVEN_WIDTHS]
    yield planned("middle-starts-first", _uneven_levels, 0, {}, lod=lod)


def _namesakes() -> list[Tile]:
    """Columns of one name in several layers, and names that are equal once joined to their layer's."""
    marks = "", ".", ":", "/", "|", "_", "-", " ", "\0"

    def kinds(word: str) -> list[str]:
        return [f"{word} {row % 2} " * 40 for row in (0, 1, 1, 1, 0, 0)]

    numbers = {f"b{mark}c": [1000.5, 1001.25, 1000.75] for mark in marks}
    joined = [table({"c": [-70.5, 3.25, 0.1]}, name=f"a{mark}b") for mark in marks]
    first, second = (
        table({**numbers, "kind": kinds("one")}, name="a"),
        table({"kind": kinds("two")}, name="b"),
    )
    return [tile(first, *joined, second, table({"kind": [1.5, 2]}, name="c"))]


@large_family(objects.ROUND_TRIP, WRITE, hunts="An affine or a dictionary shared by columns of like names.")
def namesakes() -> Iterator[Plan]:
    yield planned("across-layers", _namesakes, 0, {}, quantize_attributes=True)


def _gaps() -> list[Tile]:
    layers = [gapped(present, hour) for hour, present in enumerate(GAPS)]
    return [tile(replace(x, columns={k: v for k, v in x.columns.items() if k != "wind"})) for x in layers]


def _own_categories() -> list[Tile]:
    """Each tile's fit 7 bits, and all together do not fit 8."""
    texts = [[f"{'a long category ' * 4}{hour} {row % 90}" for row in range(360)] for hour in range(3)]
    return [tile(table({"kind": each}, hour)) for hour, each in enumerate(texts)]


def _close_vertices() -> list[Tile]:
    """On a coarse grid, a line's vertices fall together."""
    path = tuple(near(step / 1000, 0) for step in range(3))
    line = having(lines(), geometry=[path, path[:2], (*path, near(9, 9))])
    timed_line = having(timed(line, (0, 0, 5), (1, 2), None), vertex_value=[(1.0, 1.0, 2.0), None, None])
    return [tile(timed_line, *_untidy(1), *_untidy(1 / 1000))]


def _untidy(scale: float) -> list[Layer]:
    """Paths that a library would rewind, rotate, close or simplify: bare, and with lists that index them."""
    paths = [
        [(0, 0), (0, 4), (4, 0)],  # clockwise
        [(4, 4), (0, 4), (4, 0)],  # begun at its greatest vertex
        [(0, 0), (2, 0), (4, 0), (0, 4)],  # with a vertex on an edge
        [(0, 0), (0, 4), (0, 4), (4, 0)],  # with a vertex twice
    ]
    rings = [tuple(near(scale * x, scale * y) for x, y in (*path, path[0])) for path in paths]
    rows = [Feature(row, at(0, 1), at(0, 2), ring) for row, ring in enumerate(rings)]
    loops = Layer(f"loops-{scale}", GeometryKind.LINESTRING, tuple(rows))
    bare = having(Layer(f"bare-{scale}", GeometryKind.POLYGON, tuple(rows)), geometry=[(x,) for x in rings])
    indexed = having(
        replace(bare, name=f"indexed-{scale}"),
        triangles=[(0, 1, 2), (2, 1, 0), (0, 1, 3, 1, 2, 3), (3, 0, 1)],
        vertex_value=[tuple(map(float, range(len(ring)))) for ring in rings],
    )
    return [loops, bare, indexed]


def _holed_parts() -> list[Tile]:
    """A writer may triangulate these. Shells and holes each come in both windings."""

    def part(index: int, holes: int, turn: int, hole_turn: int) -> list[tuple[Position, ...]]:
        west, top = 20 * index, 9 + index
        rings = [[(0, 0), (14, 0), (14, top), (7, 5), (0, top)]]
        rings += [[(1, 1), (1, 3), (3, 3), (3, 1)], [(9, 1), (10, 4), (12, 1)]][:holes]
        outer, *inner = (tuple(near(west + x, y) for x, y in (*ring, ring[0])) for ring in rings)
        return [outer[::turn], *(ring[::hole_turn] for ring in inner)]

    rows = []
    shapes = [(0,), (0, 0), (2,), (2, 0, 1), (0, 2, 0), (1, 1, 2)]
    for row, (holes, turn, hole_turn) in enumerate(product(shapes, (1, -1), (1, -1))):
        parts = [part(index, count, turn, hole_turn) for index, count in enumerate(holes)]
        offsets = tuple(accumulate(map(len, parts[:-1]), initial=0))
        rows.append(Feature(row, at(0, 29 - row), at(0, 30), tuple(chain(*parts)), part_offsets=offsets))
    return [tile(Layer("default", GeometryKind.POLYGON, tuple(rows)), *_untidy(1))]


@large_family(
    objects.ROUND_TRIP, WRITE, hunts="Nulls in runs, repeated vertices, or rings that a writer tidies."
)
def left_as_given() -> Iterator[Plan]:
    yield planned("gaps", _gaps, 400, {}, **LOSSY)
    yield planned("categories-by-tile", _own_categories, 1000, {})
    yield planned("close-vertices", _close_vertices, 0, {}, coordinate_metres=1000.0)
    yield planned("holes-in-each-part", _holed_parts, 0, {})
    yield planned("windings", lambda: [each.tile for each in boundaries.WORLD_EDGES.pieces], 0, {})
