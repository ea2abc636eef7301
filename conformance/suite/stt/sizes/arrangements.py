"""Every way in which a query can lie against a leaf, and in which nulls and corners can lie in a layer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations_with_replacement, product

from conformance.forge.stt.arrow import Ipc
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import QUERY, READ
from conformance.suite.stt.reader.searches import Search
from conformance.suite.stt.sizes import containers
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.boundaries import Cell, within
from conformance.suite.stt.specimens.scenes import at, near, piece, polygons
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.constants import NO_VALUE, Capability, GeometryKind
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Position, Tile, Value
from reference.stt.requirements import directory, payload

_BLOCK = 6, 30, 29
"""The north-western of 5 by 5 tiles that lie around 0, 0."""
_SPANS = {"start": (-1, 2), "inside": (2, 1), "across": (-1, 7), "end": (4, 2)}
"""Along one side of the block: the first tile, and how many."""
_ROW, _HOURS = (8, 40, 150), 3
_TOP = (NO_VALUE - 1) / 2
"""A column from 0 to this is quantized by halves."""


def _lasting(cell: Cell, hour: int, until: int) -> Piece:
    zoom, x, y = cell
    row = Feature(((zoom * 1000 + x) * 1000 + y) * 10 + hour, at(hour, 10), at(until, 20), within(cell))
    return Piece(Tile(*cell, at(hour), (Layer("default", GeometryKind.POINT, (row,)),)), [PLAIN_FORMS])


@cache
def leaves(by_range: bool) -> Specimen:
    """The block shares a leaf with a zoom on each side. In the row, each set of hours outlasts the others."""
    zoom, x, y = _BLOCK
    cells = [(zoom, x + east, y + south) for east, south in product(range(5), repeat=2)]
    pieces = [_lasting(cell, 0, 0) for cell in (*cells, (zoom - 1, 15, 15), (zoom + 1, 64, 64))]
    sizes = [len(pieces), *[2] * (_HOURS << _HOURS - 1)]
    zoom, x, y = _ROW
    for long, hour in product(range(1 << _HOURS), range(_HOURS)):
        pieces.append(_lasting((zoom, x + long, y), hour, 2 * _HOURS - hour if long >> hour & 1 else hour))
    specimen = Specimen("arranged-leaves", pieces)
    return containers.by_range(specimen, sizes) if by_range else containers.in_leaves(specimen, sizes)


def _searches() -> Iterator[Search]:
    zoom, x, y = _BLOCK
    for (across, (east, columns)), (down, (south, rows)) in product(_SPANS.items(), repeat=2):
        yield Search(f"x-{across}-y-{down}", (zoom, x + east, y + south), columns, rows, (at(0), at(1)))
    for first, last in combinations_with_replacement((0, 1, 2, 4, 6), 2):
        window = at(first, 15), at(last, 15)
        yield Search(f"hours-{first}-to-{last}", _ROW, 1 << _HOURS, window=window)


_BY_RANGE = "x-inside-y-across", "x-across-y-inside", "hours-4-to-6"


def _arranged(operation: Operation) -> Iterator[Plan]:
    def make(search: Search, by_range: bool) -> Draft:
        return search.draft(operation, leaves(by_range))

    for search in _searches():
        if operation is QUERY:
            yield Plan(search.name, partial(make, search, False), size=0)
        if search.name in _BY_RANGE:
            yield Plan(f"{search.name}-by-range", partial(make, search, True), size=4000)


LEAVES = [
    LargeFamily(
        directory.PAGE_PRUNING,
        operation,
        name,
        "Boxes taken to meet only at a corner, or the ends of a place's tiles taken to rise with time.",
        partial(_arranged, operation),
    )
    for operation, name in ((QUERY, "every-overlap"), (HTTP_READ, "overlaps-over-http"))
]


def gapped(present: Sequence[bool], hour: int = 0) -> Layer:
    """Lines in which each column that can be null is so in these rows, or in just the others."""
    features = []
    for row, has in enumerate(present):
        start, steps = at(hour, 1, 8 * row), range(3 + row % 3)
        values: dict[str, Value] = {
            "level": row + 2.0,
            "note": f"note {row}",
            "kind": "abc"[row % 3],
            "wind": (1.0, row / 2),
        }
        features.append(
            Feature(
                row,
                start,
                start + 8,
                tuple(near(row / 64, step) for step in steps),
                {**(values if has else dict.fromkeys(values)), "other": None if has else row / 4},
                vertex_time=tuple(start + 2 * step for step in steps) if has else None,
                vertex_value=None if has else (0.0, *(float(row + step) for step in steps[2:]), _TOP),
            )
        )
    columns = {"level": NUMBER, "note": TEXT, "kind": TEXT, "wind": "f32[2]", "other": NUMBER}
    return Layer("default", GeometryKind.LINESTRING, tuple(features), columns)


GAPS = [
    *product((False, True), repeat=3),
    [has for length in (64, 8, 3, 16, 5) for has in (True, False) for _ in range(length)],
    [row == 64 for row in range(65)],
    [row != 63 for row in range(64)],
]
"""Every pattern of three rows, and runs that fill whole bytes and words of a bitmap."""
_COMPACT = [Capability.ATTR_QUANT, Capability.TIME_DELTA, Capability.VERTEX_VALUE_QUANT]


def with_gaps(compact: bool, ipc: Ipc) -> Specimen:
    pieces = []
    for hour, present in enumerate(GAPS):
        forms = Forms(categories={"kind": "cab"}, ipc=ipc)
        if compact:
            forms = replace(
                forms,
                st=True,
                et="dur32",
                qa={"level": Affine(2.0, 1.0), "other": Affine(0.0, 0.25)},
                vq={} if all(present) else {"vertex_value": Affine(0.0, 0.5)},
                vertex_time=Steps(None, 2) if any(present) else None,
            )
        pieces.append(piece(gapped(present, hour), forms))
    return Specimen(f"gaps-{compact}-{ipc.lead}".lower(), pieces)


@large_family(
    payload.PROPERTY_TYPES,
    READ,
    hunts="A short cut for a column or a byte that is all null or all valid, or a cursor that skips nulls.",
)
def every_gap() -> Iterator[Plan]:
    def make(compact: bool, ipc: Ipc) -> Draft:
        return modelled(READ, with_gaps(compact, ipc))

    needs = [capabilities.BY_NAME[each] for each in (*_COMPACT, Capability.VERTEX_TIME_FEATURE_ANCHOR)]
    for name, ipc in {"clean": Ipc(), "garbage": Ipc(lead=2, garbage=True, spare_bits=True)}.items():
        yield Plan(name, partial(make, False, ipc), size=400)
        yield Plan(f"{name}-compact", partial(make, True, ipc), size=400, needs=needs)


_Outline = Sequence[tuple[float, float]]
_OUTLINES: dict[str, _Outline] = {
    "triangle": [(0, 0), (4, 0), (1, 3)],
    "dart": [(0, 0), (2, 1), (4, 0), (2, 5)],
    "notch": [(0, 0), (4, 0), (4, 4), (2, 1), (0, 4)],
    # The inner corner lies on the diagonal between two others.
    "elbow": [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)],
}


def _turned() -> Iterator[tuple[Position, ...]]:
    """From each corner and in each direction, at the size of a town and of less than one Float32 step."""
    for outline, step, unit in product(_OUTLINES.values(), (1, -1), (2.0**-6, 2.0**-23)):
        corners = [(-122.375 + east * unit, 37.75 + north * unit) for east, north in outline[::step]]
        yield from ((*corners[first:], *corners[: first + 1]) for first in range(len(corners)))


def _saw() -> Iterator[tuple[Position, ...]]:
    teeth = [(-122.375 + index / 1024, 37.75 + (1 + index % 2 * 8) / 1024) for index in range(83)]
    yield *teeth, (teeth[-1][0], 37.75), (teeth[0][0], 37.75), teeth[0]


def _unfilled(name: str, rings: Callable[[], Iterator[tuple[Position, ...]]]) -> Draft:
    bare, holed = polygons(filled=[1]).features
    rows = [replace(bare, id=row, geometry=(ring,)) for row, ring in enumerate(rings(), start=2)]
    specimen = Specimen(f"unfilled-{name}", [piece(replace(polygons(), features=(*rows, holed)))])
    return accepts("", dataset=specimen.dataset, triangulate=True)


@large_family(
    payload.TRIANGLES_PARTIAL,
    READ,
    hunts="A short cut for few corners, a test that depends on the first corner, or a tolerance in degrees.",
    needs=[capabilities.TRIANGULATES, capabilities.BY_NAME[Capability.TRIANGLES_PARTIAL]],
)
def every_turn() -> Iterator[Plan]:
    for name, rings in {"small-rings": _turned, "saw": _saw}.items():
        yield Plan(name, partial(_unfilled, name, rings), size=400)
