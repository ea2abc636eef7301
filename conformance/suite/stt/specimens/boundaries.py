"""Small datasets whose addresses and values lie on each side of every machine boundary."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from conformance.forge.stt.arrow import I32, U16, U32
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.recipe import HOUR, PLAIN_FORMS, Piece
from conformance.suite.engine.quantities import boundaries
from conformance.suite.stt.directory.draws import DEEPEST_ZOOM
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import (
    EPOCH,
    HOME,
    ZOOM,
    dots,
    having,
    near,
    piece,
    tile,
    with_columns,
)
from reference.stt.constants import I32_MAX, I64_MAX, NO_VALUE, U16_MAX, U32_MAX, U64_MAX, GeometryKind
from reference.stt.exact.grid import tile_box
from reference.stt.features import NUMBER, Feature, Layer, Position, Tile

Cell = tuple[int, int, int]
"""A zoom, an x and a y."""
EXACT_IN_DOUBLES = 2**53
QUERIED_ZOOMS = (8, 16, 17, DEEPEST_ZOOM)
_BY_MILLISECOND = {"metadata.temporal_bucket_ms": 1}


def within(cell: Cell, east: float = 0.5, south: float = 0.5) -> Position:
    """The position so far across a tile. It is rounded, so that no machine's maths library shows in it."""
    box = tile_box(*cell)
    lon, lat = box.west + east * (box.east - box.west), box.north + south * (box.south - box.north)
    return round(lon, 8), round(lat, 8)


def cell_of_key(zoom: int, key: int) -> Cell:
    """The inverse of `hilbert`."""
    x = y = 0
    for level in range(zoom):
        east, last = key >> 2 * level + 1 & 1, (1 << level) - 1
        south = (key >> 2 * level ^ east) & 1
        if not south:
            x, y = (last - y, last - x) if east else (y, x)
        x, y = x | east << level, y | south << level
    return zoom, x, y


def landmark(zoom: int) -> Cell:
    """The tile that holds, or lies in, 16/34588/30938, whose x sets the top bit of a 32-bit key."""
    return zoom, (34588 << 6) + 21 >> DEEPEST_ZOOM - zoom, (30938 << 6) + 42 >> DEEPEST_ZOOM - zoom


def corners(zoom: int) -> list[Cell]:
    return [(zoom, x, y) for x, y in product((0, (1 << zoom) - 1), repeat=2)]


def _around(cell: Cell, reach: Iterable[int]) -> list[Cell]:
    zoom, x, y = cell
    return [(zoom, x + east, y + south) for east, south in product(reach, repeat=2)]


def _marked(cells: Iterable[Cell]) -> list[Piece]:
    """A tile for each, with a feature of its own."""
    features = {
        cell: Feature(row, EPOCH, EPOCH + 1, within(cell)) for row, cell in enumerate(dict.fromkeys(cells))
    }
    return [Piece(Tile(*cell, EPOCH, (_points(each),)), [PLAIN_FORMS]) for cell, each in features.items()]


def _points(*features: Feature) -> Layer:
    return Layer("default", GeometryKind.POINT, features)


def _places() -> Iterator[Cell]:
    yield from (landmark(zoom) for zoom in range(DEEPEST_ZOOM + 1))
    for zoom in QUERIED_ZOOMS:
        yield from corners(zoom)
        yield from _around(landmark(zoom), (-1, 0, 1))
        yield from _around((zoom, 1 << zoom - 1, 1 << zoom - 1), (-1, 0))
    yield from ((DEEPEST_ZOOM, each, each) for each in boundaries(0, 2**DEEPEST_ZOOM - 1))
    yield from (cell_of_key(DEEPEST_ZOOM, key) for key in boundaries(0, 4**DEEPEST_ZOOM - 1))


def _lookalikes() -> Iterator[Cell]:
    """Tiles that differ in one bit, or whose numbers are equal once joined, swapped, summed or hashed."""
    yield from ((zoom, 0, 0) for zoom in range(DEEPEST_ZOOM + 1))
    for bit in range(DEEPEST_ZOOM):
        yield from ((DEEPEST_ZOOM, 1 << bit, 0), (DEEPEST_ZOOM, 0, 1 << bit))
    for base in (31, 1000, 10_000, 100_000, 1_000_000):
        yield from ((DEEPEST_ZOOM, base, 0), (DEEPEST_ZOOM, 0, base))
    yield from ((5, 1, 11), (5, 11, 1), (1, 1, 1), (11, 1, 0), (2, 1, 1), (21, 1, 0), (2, 1, 0), (21, 0, 1))


PLACES = Specimen("deep-places", _marked(_places()))
POLAR_ROWS = (29, 34)
"""Counted from a pole. The edge after each moves by over 0.4 of a tile when it is rounded to Float32."""


def polar_cell(row: int, south: bool) -> Cell:
    return DEEPEST_ZOOM, 7, 2**DEEPEST_ZOOM - 1 - row if south else row


def places_and_polar_rows() -> Specimen:
    rows = [row + step for row in POLAR_ROWS for step in (-1, 0, 1)]
    polar = (polar_cell(row, south) for row in rows for south in (False, True))
    return Specimen(PLACES.name, _marked([*_places(), *polar]))


LOOKALIKES = Specimen("lookalike-addresses", _marked(_lookalikes()))


def _instants(times: Iterable[int]) -> list[Piece]:
    features = (Feature(row, time, time, HOME) for row, time in enumerate(times))
    return [piece(_points(each), bucket_ms=1) for each in features]


def _in_base_tier(pieces: Iterable[Piece]) -> list[Piece]:
    return [each._replace(tile=replace(each.tile, bucket_ms=None)) for each in pieces]


def _line(start: int, times: Sequence[int]) -> Layer:
    path = tuple(near(index / 8, index % 2) for index in range(len(times)))
    line = Feature(1, start, max(times), path, vertex_time=tuple(times))
    return Layer("default", GeometryKind.LINESTRING, (line,))


def _at_each(name: str, times: Sequence[int]) -> list[Specimen]:
    """As the times of tiles and features, as `t0`, and as vertex times and their origin."""
    anchored = [piece(_line(t, [t, t]), Forms(st=True, vertex_time=Steps(t, 1)), bucket_ms=1) for t in times]
    absolute = piece(_line(times[0], times), bucket_ms=1, zoom=ZOOM - 1)
    return [
        Specimen(name, _in_base_tier(_instants(times)), _BY_MILLISECOND),
        Specimen(f"anchors-at-{name}", _in_base_tier([*anchored, absolute]), _BY_MILLISECOND),
    ]


# Times that a double cannot hold stand apart, so that a reader which fails on them still meets the rest.
_YEARS_10000_AND_275760 = (253_402_300_800_000, 8_640_000_000_000_001)
TIMES, ANCHORS = _at_each(
    "times-within-53-bits",
    sorted({*boundaries(0, EXACT_IN_DOUBLES), EPOCH, EPOCH + 2**31, EPOCH + 2**32, *_YEARS_10000_AND_275760}),
)
FAR_TIMES, FAR_ANCHORS = _at_each("times-past-53-bits", [2**53, 2**53 + 1, 2**53 + 2, I64_MAX - 1, I64_MAX])

VARIANTS = Specimen(
    "variant-ids",
    [piece(dots(1, first_id=each), variant_id=each) for each in boundaries(0, U32_MAX)],
    {"variants": [{"id": each, "kind": "raw"} for each in boundaries(0, U32_MAX)]},
)


def _tiers(name: str, widths: Sequence[int]) -> Specimen:
    """All its tiles start at 0, and differ only in their width."""
    layers = [_points(Feature(row, 0, 0, HOME)) for row in range(len(widths) + 1)]
    levels = [
        {"bucket_ms": each, "max_zoom_level": ZOOM, "contract": "reduced", "method": "m4"} for each in widths
    ]
    pieces = [piece(layer, bucket_ms=width) for layer, width in zip(layers, (1, *widths), strict=True)]
    return Specimen(name, pieces, _BY_MILLISECOND | {"metadata.temporal_lod": levels})


WIDTHS = _tiers("widths-within-53-bits", boundaries(2, EXACT_IN_DOUBLES)[1:])
FAR_WIDTHS = _tiers("widths-past-53-bits", [2**53, 2**53 + 1, I64_MAX])

_WORDS, _HALF_WORDS = boundaries(0, U32_MAX), boundaries(0, U16_MAX)
_IDS = boundaries(0, U64_MAX)
IDS = Specimen("ids-at-boundaries", [piece(having(dots(len(_IDS)), id=_IDS))])

_WIDE = 2**33
_FIRST = EPOCH // _WIDE * _WIDE + 5
_OFFSET = _points(*(Feature(each, _FIRST + each, _FIRST + 2 * each, HOME) for each in _WORDS))
COMPACT_TIMES = Specimen(
    "compact-times-at-boundaries",
    _in_base_tier([piece(_OFFSET, Forms(st=True, et="dur32"), bucket_ms=_WIDE)]),
    {"metadata.temporal_bucket_ms": _WIDE},
)


def _stepped(hour: int, deltas: Sequence[int], step: int, kind: str, own: bool) -> Piece:
    start = EPOCH + hour * HOUR
    layer = _line(start, [start + delta * step for delta in deltas])
    return piece(layer, Forms(vertex_time=Steps(None if own else start, step, kind)))


def _steps(own: bool) -> list[Piece]:
    return [
        _stepped(0, _HALF_WORDS, 1, U16, own),
        *(_stepped(hour, (0, 1, U16_MAX), step, U16, own) for hour, step in enumerate(_WORDS[2:], 2)),
    ]


VERTEX_TIMES = Specimen(
    "vertex-times-at-boundaries",
    [*_steps(own=False), _stepped(1, _WORDS, 1, U32, False), _stepped(20, _WORDS, 999, U32, False)],
)
OWN_VERTEX_TIMES = Specimen("own-vertex-times-at-boundaries", _steps(own=True))


def _indexed(hour: int, indices: Sequence[int], affine: Affine) -> Piece:
    values = [affine.origin + index * affine.step for index in indices]
    return piece(
        with_columns(dots(len(values), hour), {"level": (NUMBER, values)}), Forms(qa={"level": affine})
    )


PROPERTY_INDICES = Specimen(
    "property-indices-at-boundaries",
    [
        _indexed(0, _HALF_WORDS, Affine(-7.0, 1.0)),
        _indexed(1, boundaries(0, I32_MAX), Affine(-7.0, 1.0, I32)),
        _indexed(2, (0, 2**24 + 1, I32_MAX), Affine(0.1, 1e-7, I32)),
        _indexed(3, (0, 1, U16_MAX), Affine(float(EPOCH), 1000.0)),
        _indexed(4, (0, 1, U16_MAX), Affine(-1e300, 1e296)),
    ],
)


def _valued(values: Sequence[float]) -> Layer:
    return having(_line(EPOCH, [EPOCH] * len(values)), vertex_time=[None], vertex_value=[tuple(values)])


VALUE_INDICES = Specimen(
    "value-indices-at-boundaries",
    [
        piece(
            _valued([*(index / 4 - 9 for index in boundaries(0, NO_VALUE - 1)), math.nan]),
            Forms(vq={"vertex_value": Affine(-9.0, 0.25)}),
        )
    ],
)

_GRID = (Affine(10.0, 2.0**-24), Affine(-5.0, 2.0**-25), Affine(100.0, 0.5))
_ON_GRID = [
    tuple(axis.origin + index * axis.step for axis in _GRID) for index in boundaries(-(2**31), I32_MAX)
]
GRID_INDICES = Specimen(
    "grid-indices-at-boundaries",
    [
        Piece(
            tile(
                having(dots(len(_ON_GRID)), geometry=_ON_GRID),
                having(
                    replace(_valued([0.0]), name="line"),
                    geometry=[tuple(each[:2] for each in _ON_GRID)],
                    vertex_value=[None],
                ),
                zoom=0,
            ),
            [Forms(grid=_GRID)] * 2,
        )
    ],
)
"""Each axis has an origin and a step of its own."""

_DOUBLES = [
    0.0,
    -0.0,
    math.nan,
    math.inf,
    -math.inf,
    5e-324,
    1.7976931348623157e308,
    1e21,
    -1.0,
    2.0**63,
    2.0**31,
    0.1 + 0.2,
    -9999.0,
]
_SINGLES = [
    0.0,
    -0.0,
    math.nan,
    math.inf,
    -math.inf,
    2.0**-149,
    (2 - 2.0**-23) * 2.0**127,
    1 + 2.0**-23,
    -1.0,
]
_BYTES = boundaries(0, 255)
FLOATS = Specimen(
    "special-floats",
    [
        Piece(
            tile(
                with_columns(dots(len(_DOUBLES), name="doubles"), {"value": (NUMBER, _DOUBLES)}),
                with_columns(
                    dots(1, name="vectors"),
                    {
                        "singles": (f"f32[{len(_SINGLES)}]", [tuple(_SINGLES)]),
                        "bytes": (f"u8[{len(_BYTES)}]", [tuple(map(float, _BYTES))]),
                    },
                ),
                _valued(_SINGLES),
            ),
            [PLAIN_FORMS] * 3,
        )
    ],
)

_ENDS = [(0.0, 0.0), (180.0, 90.0), (-180.0, -90.0), (180.0, 0.0), (-180.0, 85.06), (1e-7, -1e-7)]
_ACROSS = ((179.5, 1.0), (179.5, 1.0), (-179.5, 1.0), (-180.0, 2.0), (180.0, 2.0), (179.5, 1.0))
_ANTICLOCKWISE = ((0.0, 0.0), (9.0, 0.0), (9.0, 9.0), (0.0, 0.0))
_HOLE = ((5.0, 1.0), (8.0, 1.0), (8.0, 4.0), (5.0, 1.0))
WORLD_EDGES = Specimen(
    "edges-of-the-world",
    [
        Piece(
            tile(
                having(dots(len(_ENDS)), geometry=_ENDS),
                Layer("lines", GeometryKind.LINESTRING, (Feature(1, EPOCH, EPOCH, _ACROSS),)),
                Layer(
                    "windings",
                    GeometryKind.POLYGON,
                    tuple(
                        Feature(2, EPOCH, EPOCH, (_ANTICLOCKWISE[::outer], _HOLE[::inner]))
                        for outer, inner in product((1, -1), repeat=2)
                    ),
                ),
                zoom=0,
            ),
            [PLAIN_FORMS] * 3,
        )
    ],
)
"""Also repeated vertices, ids and times, a closed line, and rings of either winding."""


def _spanning(start: int, end: int, zoom: int) -> Specimen:
    """Its time range and its base width are these two numbers."""
    width = start or end
    layer = _points(Feature(1, start, end, HOME))
    pieces = _in_base_tier([piece(layer, bucket_ms=width, zoom=zoom)])
    return Specimen(f"from-{start}-to-{end}", pieces, {"metadata.temporal_bucket_ms": width})


METADATA = [_spanning(time, time, zoom) for zoom, time in enumerate(boundaries(1, I64_MAX))]
METADATA += [_spanning(0, 1, DEEPEST_ZOOM)]
