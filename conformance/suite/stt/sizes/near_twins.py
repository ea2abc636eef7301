"""Tiles that agree in all that is cheap to compare, and yet differ.

A cache that is keyed by a count, a length, the ends of a list or its joined text takes one for another, and
so does a short cut that judges a list by its ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, permutations, product

from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import (
    at,
    dots,
    emptied,
    having,
    lifted,
    near,
    piece,
    polygons,
    tile,
    with_columns,
)
from conformance.suite.stt.writer.drafts import LOSSY, or_refusal, planned, writing
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import NO_VALUE, Capability, GeometryKind
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Position, Tile
from reference.stt.requirements import frame, objects, payload

_HUNTS = "A cache whose key leaves something out, or a list that is judged by its ends and its length."
_LONG = "a category that is long enough for a dictionary to pay"
_CATEGORIES: list[Sequence[str]] = [
    (),
    ("",),
    *(("ab", "c"), ("a", "bc"), ("abc", ""), ("", "abc"), ("abc",), ("c", "ab"), ("ab", "d")),
    *(each for mark in ",|\0\n" for each in ((f"a{mark}b", "c"), ("a", f"b{mark}c"), ("a", "b", "c"))),
    *(("a", "x", "c"), ("a", "b", "x", "c"), ("a", "x", "b", "c"), ("Aa",), ("BB",)),
    *((f"{_LONG}{middle}{_LONG}",) for middle in "12"),
]
"""Neighbours have the same text when joined, the same ends, or the same hash in Java."""
_LENGTHS = [(3, 3, 3, 3), (3, 2, 4, 3), (3, 4, 2, 3), (3, 3, 2, 4), (2, 4, 3, 3)]
"""Each has the same sum, so the first or the last may have the mean."""


def _categorised(hour: int, categories: Sequence[str]) -> Layer:
    rows = range(24)
    kinds = [categories[row % len(categories)] if categories else None for row in rows]
    padded = [each and each + _LONG for each in kinds]
    return with_columns(dots(len(rows), hour), {"kind": (TEXT, kinds), "long": (TEXT, padded)})


def dictionaries(in_template: bool) -> Specimen:
    pieces = (
        piece(
            _categorised(hour, each), Forms(categories={"kind": each}, dictionaries_in_template=in_template)
        )
        for hour, each in enumerate(_CATEGORIES)
        if each
    )
    return Specimen(f"twin-dictionaries-in-{'templates' if in_template else 'tails'}", list(pieces))


def _line(hour: int, row: int, length: int) -> Feature:
    steps = range(length)
    return Feature(
        row,
        at(hour),
        at(hour, 1),
        tuple(near(row, step) for step in steps),
        {"note": "abcd"[row] * length},
        vertex_time=tuple(at(hour, 0, row + step) for step in steps),
        vertex_value=tuple(float(row + step) for step in steps),
    )


def _ring(east: int, corners: int) -> tuple[Position, ...]:
    ring = [near(east + step / 4, (step / 4) ** 2) for step in range(corners)]
    return *ring, ring[0]


def _islands(hour: int, row: int, corners: Sequence[int]) -> Feature:
    rings = tuple(_ring(2 * place, count + 1) for place, count in enumerate(corners))
    return Feature(row, at(hour), at(hour, 1), rings, part_offsets=tuple(range(len(rings))))


def _uneven() -> list[Tile]:
    """The lengths are of lines and their lists, of texts, of rings, and of a feature's parts."""
    tiles = []
    for hour, lengths in enumerate(_LENGTHS):
        lines = tuple(_line(hour, row, length) for row, length in enumerate(lengths))
        shapes = {
            "rings": [_islands(hour, row, [length]) for row, length in enumerate(lengths)],
            "parts": [_islands(hour, row, [2] * length) for row, length in enumerate(lengths)],
            "rings-of-one": [_islands(hour, 0, lengths)],
        }
        plots = (Layer(name, GeometryKind.POLYGON, tuple(rows)) for name, rows in shapes.items())
        tiles.append(tile(Layer("lines", GeometryKind.LINESTRING, lines, {"note": TEXT}), *plots))
    return tiles


def uneven_lists() -> Specimen:
    return Specimen("uneven-lists", [Piece(each, [PLAIN_FORMS] * len(each.layers)) for each in _uneven()])


def one_number_apart() -> Specimen:
    """Every tile stores the same indices. From each to the next, one origin or one step changes."""
    numbers, pieces = [8.0, 0.5, 16.0, 0.25, 0.0, 2.0], []
    for hour in range(len(numbers) + 1):
        if hour:
            numbers[hour - 1] += 1
        least, step, value, value_step, delay, tick = numbers
        row = Feature(
            1,
            at(hour),
            at(hour, 1),
            (near(0, 0), near(1, 1)),
            {"level": least + 3 * step},
            vertex_time=(at(hour, 0, int(delay)), at(hour, 0, int(delay + 5 * tick))),
            vertex_value=(value, value + (NO_VALUE - 1) * value_step),
        )
        forms = Forms(
            qa={"level": Affine(least, step)},
            vq={"vertex_value": Affine(value, value_step)},
            vertex_time=Steps(at(hour, 0, int(delay)), int(tick)),
        )
        pieces.append(piece(Layer("default", GeometryKind.LINESTRING, (row,), {"level": NUMBER}), forms))
    return Specimen("one-number-apart", pieces)


_QUANTIZED = Capability.ATTR_QUANT, Capability.VERTEX_VALUE_QUANT


@large_family(frame.META_PER_TILE, READ, hunts=_HUNTS)
def near_twins() -> Iterator[Plan]:
    def make(in_template: bool) -> Draft:
        return modelled(READ, dictionaries(in_template))

    yield Plan("dictionaries-in-tails", partial(make, False), size=0)
    yield Plan("dictionaries-in-templates", partial(make, True), size=0)
    yield Plan("uneven-lists", lambda: modelled(READ, uneven_lists()), size=0)
    needs = [capabilities.BY_NAME[each] for each in _QUANTIZED]
    yield Plan("one-number-apart", lambda: modelled(READ, one_number_apart()), size=0, needs=needs)


def _dented(hour: int, corner: int) -> Layer:
    """A hexagon of one id, with one of its corners pushed in. Another row has triangles."""
    outline = [(0.0, 0.0), (2.0, -1.0), (4.0, 0.0), (4.0, 4.0), (2.0, 5.0), (0.0, 4.0)]
    outline[corner] = 2.0, 2.0
    ring = tuple(near(*each) for each in (*outline, outline[0]))
    bare, holed = polygons(hour, filled=[1]).features
    return replace(polygons(hour), features=(replace(bare, id=7, geometry=(ring,)), replace(holed, id=8)))


@large_family(
    payload.TRIANGLES_PARTIAL,
    READ,
    hunts="A triangulation that is kept for the next feature of the same id or size.",
    needs=[capabilities.TRIANGULATES, capabilities.BY_NAME[Capability.TRIANGLES_PARTIAL]],
)
def twin_rings() -> Iterator[Plan]:
    def make() -> Draft:
        specimen = Specimen("twin-rings", [piece(_dented(corner, corner)) for corner in range(6)])
        return accepts("", dataset=specimen.dataset, triangulate=True)

    yield Plan("each-corner-dented", make, size=0)


def _categories_to_write() -> list[Tile]:
    return [tile(_categorised(hour, each)) for hour, each in enumerate(_CATEGORIES)]


def _namesakes() -> list[Tile]:
    """One layer name has each kind of geometry, with rows and without, after each other kind."""

    def kinds(hour: int) -> list[Layer]:
        line = Layer("default", GeometryKind.LINESTRING, (replace(_line(hour, 0, 2), properties={}),))
        return [lifted(dots(1, hour), 12.5), line, polygons(hour, filled=[0, 1])]

    series = [kind for pair in permutations(range(3), 2) for kind in pair]
    return [(emptied if hour % 2 else tile)(kinds(hour)[kind]) for hour, kind in enumerate(series)]


def _partly_filled() -> list[Tile]:
    """Each set of rows has triangles, so a writer that fills the others meets a hole and then an island."""
    sets = ([row for row, has in enumerate(each) if has] for each in product((0, 1), repeat=3))
    tiles = [tile(having(polygons(hour, parts=True, filled=x), id=range(3))) for hour, x in enumerate(sets)]
    filled, _, parted = polygons(len(tiles), parts=True, filled=[0]).features
    square, hole, island = parted.geometry
    far = tuple((lon + 0.05, lat) for lon, lat in island)
    # The part with the hole comes in each place among three.
    parts = permutations(([square, hole], [island], [far]))
    rows = (
        replace(
            parted,
            geometry=tuple(chain(*each)),
            part_offsets=tuple(accumulate(map(len, each[:-1]), initial=0)),
        )
        for each in parts
    )
    return [*tiles, tile(replace(polygons(), features=(filled, *rows)))]


@large_family(objects.ROUND_TRIP, WRITE, hunts=_HUNTS)
def written_twins() -> Iterator[Plan]:
    yield planned("categories", _categories_to_write, 0, {})
    yield planned("uneven-lists", _uneven, 0, {}, **LOSSY)
    yield planned("kinds-of-one-name", _namesakes, 0, {})
    why = "a writer that cannot triangulate may refuse a hole without triangles"
    yield Plan("partly-filled", lambda: or_refusal(writing("", _partly_filled()), why), size=0)
