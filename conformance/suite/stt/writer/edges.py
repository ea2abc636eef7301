"""Addresses, times and numbers on each side of the places where a machine type gives out."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.family import Draft, family
from conformance.suite.engine.quantities import boundaries
from conformance.suite.stt.specimens.scenes import (
    DAY,
    HOME,
    MINUTE,
    NAN,
    RIO,
    SYDNEY,
    at,
    having,
    lifted,
    lines,
    points,
    tile,
    timed,
    with_columns,
)
from conformance.suite.stt.writer.drafts import (
    EVERY_OPTION,
    at_address,
    dots,
    or_refusal,
    spans,
    table,
    writing,
)
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import I32_MAX, I64_MAX, MAX_ZOOM, U16_MAX, U32_MAX, U64_MAX, BlobOrder
from reference.stt.features import Layer, Tile
from reference.stt.requirements import frame, manifest, objects, payload, time

DEEPEST_MAPPED = 22
"""The last zoom of WebMercatorQuad. The codec goes deeper."""
_LARGEST_SINGLE, _LEAST_SINGLE = (2 - 2.0**-23) * 2.0**127, 2.0**-149
_Columns = dict[str, tuple[str, Sequence[tuple[float, ...] | None]]]
_NOT_FINITE = [NAN, math.inf, -math.inf]


def _corners(zoom: int) -> list[Tile]:
    last = 2**zoom - 1
    return [at_address(zoom, x, y) for x, y in sorted({(0, 0), (last, 0), (0, last), (last, last)})]


def _deep_tiles() -> list[Tile]:
    """Tiles whose keys agree once packed into too few bits, or joined as text without a separator."""
    indices = boundaries(1, 2**17 - 1)
    addresses = {
        (16, 34588, 30938),
        (16, 34588 - 2**15, 30938),
        (16, 34588, 30938 + 2**15),
        *((17, index, 1) for index in indices),
        *((17, 1, index) for index in indices),
        *((17, x, y) for x, y in ((1, 11), (11, 1), (1 + 2**16, 1), (1, 1 + 2**16))),
        *((zoom, 1, 1) for zoom in (1, 2, 9, 10, 11, 15, 16)),
        *((DEEPEST_MAPPED, 2**21 + x, 2**21 + y) for x, y in ((0, 0), (0, 1), (1, 0), (-1, -1))),
    }
    return [*(at_address(*each) for each in sorted(addresses)), *_corners(0), *_corners(DEEPEST_MAPPED)]


@family(objects.ROUND_TRIP, WRITE, hunts="A tile's address or Hilbert key held in too few bits, or as text.")
def deep_zooms() -> Iterator[Draft]:
    yield writing("to-22", _deep_tiles())
    some = [*_corners(16), *_corners(DEEPEST_MAPPED), at_address(DEEPEST_MAPPED, 2213673, 1980037, hour=3000)]
    yield writing("a-leaf-each", some, page_entries=1, blob_order="time-major")
    for order in (BlobOrder.HILBERT3, BlobOrder.MORTON3):
        yield writing(order.value, some, page_entries=4, blob_order=order.value)
    # Neighbours whose keys are one double.
    close = [at_address(MAX_ZOOM, 2**30 + x, 2**30 + y) for x in (0, 1) for y in (0, 1)]
    beyond = [*_corners(27), *_corners(MAX_ZOOM), *close]
    for zoom in (27, 30):
        block = [at_address(zoom, 2**zoom - 1 - x, y) for x in range(3) for y in range(3)]
        yield or_refusal(writing(f"neighbours-at-{zoom}", block), "a zoom beyond WebMercatorQuad")
    yield or_refusal(writing("to-31", beyond, page_entries=5), "a zoom beyond WebMercatorQuad")


@family(objects.ROUND_TRIP, WRITE, hunts="An id that passes through a double or a signed integer.")
def ids() -> Iterator[Draft]:
    values = boundaries(0, U64_MAX)[::-1]
    layer = having(dots(len(values)), id=values)
    row = dots(1).features[0]
    repeated = replace(layer, name="repeated", features=(row, row, replace(row, id=1), row))
    yield writing("every-width", [tile(layer, repeated)])
    yield writing("every-option", [tile(layer, repeated)], **EVERY_OPTION)


def _bucketed(layer: Layer, width: int) -> Tile:
    return replace(tile(layer), time_start=layer.features[0].start_time // width * width)


@family(objects.ROUND_TRIP, WRITE, hunts="A time that passes through a double, a date, 32 bits or text.")
def far_times() -> Iterator[Draft]:
    # Seconds in 32 bits, the year 10000, nanoseconds in 64 bits, and the end of JavaScript's dates.
    calendar = [2**31 * 1000, 2**32 * 1000, 253_402_300_800_000, I64_MAX // 10**6 + 1, 864 * 10**13 + 1]
    moments = sorted([*boundaries(0, 2**53), *calendar])
    # Each pair is given backwards. Past 2**53 its two starts are one double.
    far = [spans((t + 1, t + 3), (t, t + 2)) for t in (2**53, 2**62, I64_MAX - 3)]
    for name, options in {"compact": {}, "absolute": {"compact_times": False, "page_entries": 2}}.items():
        yield writing(f"to-53-bits-{name}", [_bucketed(spans((t, t)), 1) for t in moments], 1, **options)
        yield writing(f"to-63-bits-{name}", [_bucketed(layer, HOUR) for layer in far], **options)
    last = [_bucketed(spans((t, t)), 1) for t in (2**53 + 1, 2**53 + 2, 2**53 + 3, I64_MAX)]
    yield writing("odd-buckets", last, 1, blob_order="time-major", page_entries=3)
    # As doubles, the start would be later and the end earlier.
    yield writing("rounded-inwards", [_bucketed(spans((2**53 + 3, 2**53 + 5)), 1)], 1, page_entries=1)
    digits = spans(*((t, 2 * t) for t in (100, 9, 1000, 10, 0, 99)))
    yield writing("growing-digits", [_bucketed(digits, HOUR)])


@family(frame.TIME_FORM_CHOICE, WRITE, hunts="An offset or a duration that is compared or kept in 32 bits.")
def time_widths() -> Iterator[Draft]:
    """The widest row is neither first nor last, as given or sorted, wherever it can be."""
    widths = [*boundaries(0, 2**53 + 1), 2**33]
    start = at(0)
    lasting = [
        spans((start, start), (start + 1, start + 1 + width), (start + 2, start + 2), name=f"for-{width}")
        for width in widths
    ]
    lasting.append(spans((0, I64_MAX), name="for-ever"))
    yield writing("durations", [tile(*lasting[:-1]), tile(lasting[-1])])
    apart = [
        spans((8, 8), (7 + width, 7 + width), (7, 7), (9, 9), name=f"after-{width}")
        if width > 2
        else spans((7 + width, 7 + width), (7, 7), name=f"after-{width}")
        for width in widths
    ]
    yield writing("starts", [replace(tile(*apart), time_start=0)], 2**54)
    yield writing("widest-bucket", [_bucketed(spans((I64_MAX - 1, I64_MAX), (0, 0)), I64_MAX)], I64_MAX)
    # Each duration fits, although the end is over 32 bits from t0; and the other way round.
    both = [
        spans((U32_MAX, 2 * U32_MAX), (0, 1), name="both-fit"),
        spans((2**32, 2**32 + 5), (0, 1), name="duration-fits"),
        timed(
            having(lines(0, "own-start-fits"), start_time=[2**32 + 9, 9, 7], end_time=[2**32 + 9, 9, 7]),
            (0, 1, 9),
            (3, 4),
            None,
        ),
    ]
    yield writing("independent", [replace(tile(*both), time_start=0)], 2**33)


@family(time.BUCKET_WIDTH, WRITE, hunts="A bucket width held in 32 bits or in seconds, or taken for an hour.")
def bucket_widths() -> Iterator[Draft]:
    for width in (7, 2**31, 2**32, 2**53 + 1):
        layers = [spans((t, t + 1)) for t in (width - 1, width, 3 * width - 1)]
        yield writing(str(width), [_bucketed(each, width) for each in layers], width, blob_order="time-major")
    # These widths sort otherwise as text, and only the last two divide each other.
    base, widths = 2**29, [3 * 2**29, 2**31, 2**32, 2**34]
    moment = spans((3 * 2**40 + 5, 3 * 2**40 + 6))
    levels = [replace(_bucketed(moment, width), bucket_ms=width) for width in widths]
    lod = [{"bucket_ms": width, "max_zoom_level": 5} for width in widths]
    yield writing("wide-levels", [_bucketed(moment, base), *levels], base, lod)
    odd = 2**53 + 1
    moment = spans((odd + 5, odd + 6))
    tiles = [_bucketed(moment, 3), replace(_bucketed(moment, odd), bucket_ms=odd)]
    yield writing("level-past-53-bits", tiles, 3, [{"bucket_ms": odd, "max_zoom_level": 5}])


def _trip(span: int, name: str = "default", hour: int = 0) -> Layer:
    """The least and the greatest time are in the middle line."""
    return timed(lines(hour, name), None, (0, span), (-10 * MINUTE,) * 4)


@family(frame.VERTEX_TIME_PRECISION, WRITE, hunts="A span of vertex times on the wrong side of a width.")
def vertex_time_widths() -> Iterator[Draft]:
    exact = [*boundaries(0, 2**53 + 1), 2**62]
    tiles = [tile(*(_trip(span, f"span-{span}") for span in exact))]
    for start in (0, 2**53 + 1, I64_MAX - HOUR):
        line = replace(lines().features[0], start_time=start, end_time=start + 9)
        tiles.append(tile(timed(replace(lines(), features=(line,)), (0, 2, 9))))
    yield writing("exact", tiles)
    for ceiling in (2, 1000, U16_MAX + 1):
        tops = [levels * step for levels in (U16_MAX, U32_MAX) for step in (1, ceiling)]
        widths = sorted({top + more for top in tops for more in (0, 1)} | {2**16 * ceiling, 2**32 * ceiling})
        layers = [_trip(span, f"span-{span}") for span in widths]
        yield writing(f"ceiling-{ceiling}", [tile(*layers)], vertex_time_precision_ms=ceiling)
    # The lines start 20 minutes apart, so that only their own starts can keep them in 16 bits.
    for ceiling in (1, 3):
        reaches = [0, 2**15, U16_MAX, U16_MAX + 1, 3 * U16_MAX, 3 * U16_MAX + 1]
        layers = [timed(lines(0, f"reach-{x}"), (0, 0, 0), (min(x, 7), x), (0, 0, 0, 0)) for x in reaches]
        layers.append(timed(lines(0, "late-first-vertex"), (U16_MAX, U16_MAX + 1, U16_MAX + 9), (5, 6), None))
        layers.append(timed(lines(0, "out-of-order"), (5, 70_000, 2), (9, -1), (3, 2, 1, 0)))
        backwards = [replace(layer, features=layer.features[::-1]) for layer in layers]
        yield writing(f"own-start-{ceiling}", [tile(*backwards)], vertex_time_precision_ms=ceiling)
    line = replace(lines().features[1], start_time=0, end_time=I64_MAX, vertex_time=(0, I64_MAX))
    yield writing("all-time", [tile(replace(lines(), features=(line,)))], vertex_time_precision_ms=1000)


@family(
    payload.ATTR_AFFINE, WRITE, hunts="Integers on a fractional step, or a span on the wrong side of a width."
)
def attribute_ranges() -> Iterator[Draft]:
    tables = {"integers": table({"count": [-5, 77, 2_000_000]})}
    widths = boundaries(0, I32_MAX + 1)
    low = -(2**30)
    tables["spans"] = table({f"span-{x}": [low + x // 3, low + x, low, low + x // 2] for x in widths})
    tables["from-zero"] = table({f"to-{x}": [x // 3, x, 0] for x in (255, 256, U16_MAX, U16_MAX + 1)})
    # Each end may fit a type that their difference does not.
    ends = (1, 2**7, 2**15, 2**16, 2**30, 2 * 10**9, I32_MAX - 1)
    tables["both-signs"] = table({f"{a}-{b}": [b // 3, b, -a, -a // 3] for a in ends for b in ends})
    huge = [I32_MAX - 1, I32_MAX, 2**31, 2**32, 2**53, 2.35e18, 1e300]
    signed = {f"{sign * x:.0f}"[:20]: [sign * x, 3 * sign, sign * (x // 3)] for x in huge for sign in (1, -1)}
    fractions = {"just-under": [0.5, I32_MAX - 1.5, 1e9], "just-over": [0.5, I32_MAX + 0.5, 1e9 + 0.25]}
    tables["magnitudes"] = table(signed | fractions)
    steps: dict[str, Sequence[float | None]] = {
        "tiny": [1e-9, 1.37e-9, 9e-9],
        "small": [0.001, 0.00137, 0.0025],
        "narrow": [1e6 + 0.1, 1e6 + 0.137, 1e6 + 0.2],
        "underflow": [0.0, 5e-324, -0.0],
        "negative": [-3.25, -1000.5, -77.7],
        "positive": [3.25, 1000.5, 77.7],
        "whole-ends": [0, 0.37, 10],
        "zero-and-null": [None, 0, 5, None],
        "null-first": [None, 1000.5, 1001.25, 1000.75],
        "by-digits": [100.5, 9.5, 20.5],
        "constant": [-0.1] * 4,
        "zeros": [0] * 4,
        "one-value": [None, 1e-7],
    }
    tables["steps"] = table(steps)
    tables["not-finite"] = table({"some": [1.5, *_NOT_FINITE, 7.25], "all": _NOT_FINITE})
    layers = [replace(layer, name=name) for name, layer in tables.items()]
    yield writing("by-column", [tile(*layers)], quantize_attributes=True)
    # The middle tile alone has the least value, the fraction, the wide span or the huge value.
    by_tile: dict[str, list[list[float | None]]] = {
        "least": [[5, 9], [-70_000, 6], [7, 8]],
        "fraction": [[1, 2], [1.5, 2], [3, 400]],
        "huge": [[1, 2], [3e18, 5], [3, 4]],
        "null": [[None], [2.5, 9.25], [None]],
        "apart": [[0, 1], [U16_MAX, U16_MAX + 1], [2 * U16_MAX, 2 * U16_MAX + 1]],
    }
    tiles = [tile(table({k: v[hour] for k, v in by_tile.items()}, hour)) for hour in range(3)]
    tiles.append(tile(table({"v": [1, 2, 70_001]}, 3, "a"), table({"v": [-9, 4, 11]}, 3, "b")))
    yield writing("by-tile-and-layer", tiles, quantize_attributes=True)


@family(objects.ROUND_TRIP, WRITE, hunts="A number that is narrowed, printed short, or taken for missing.")
def numbers() -> Iterator[Draft]:
    exact: dict[str, Sequence[float | None]] = {
        "zeros": [0.0, -0.0, None, 0.0],
        "extremes": [sys.float_info.max, sys.float_info.min, -1e-300, 1e21],
        "digits": [0.1 + 0.2, 1 + 2.0**-45, 2.0**63, -(2.0**31) - 1],
        "flags": [0, 1, 1, 0],
    }
    odd = table({"some": [None, *_NOT_FINITE, 1.5], "all": [NAN] * 5}, name="not-finite")
    singles = (_LARGEST_SINGLE, -_LARGEST_SINGLE, _LEAST_SINGLE), (2.0**24 - 1, -0.0), (*_NOT_FINITE, 0.0)
    yield writing("exact", [tile(table(exact), odd, having(lines(name="lines"), vertex_value=singles))])
    vectors: _Columns = {
        "one": ("f32[1]", [(0.5,), (-2.0,), (0.0,)]),
        "bytes": ("u8[3]", [(0.0, 127.0, 128.0), (255.0, 254.0, 1.0), (3.0, 2.0, 1.0)]),
        "extremes": ("f32[3]", [singles[0], tuple(_NOT_FINITE), (1.0, 2.0, 3.0)]),
        "long": ("u8[12]", [tuple(float(row + index) for index in range(12)) for row in range(3)]),
    }
    layer = with_columns(points(), vectors)
    yield writing("vectors", [tile(replace(layer, features=layer.features[::-1]))], **EVERY_OPTION)
    gaps: _Columns = {"wind": ("f32[2]", [(1.0, 2.0), None, (3.0, 4.0)]), "none": ("u8[2]", [None] * 3)}
    draft = writing("null-vectors", [tile(with_columns(points(), gaps))])
    yield or_refusal(draft, "a null vector, which the column can hold and upstream's encoder cannot")


@family(
    frame.VQ_AFFINE, WRITE, hunts="A per-vertex range taken from 0, from one row, or over NaN and infinity."
)
def vertex_value_ranges() -> Iterator[Draft]:
    ranges: dict[str, list[tuple[float, ...] | None]] = {
        "negative": [(-5.0, -7.5, -6.25), (-100.0, -2.0), None],
        "positive": [None, (1000.5, 1001.0), (1000.25, 1003.0, 1002.0, 1001.5)],
        "nan-first": [(NAN, 3.0, 1.0), None, (2.0, NAN, 9.0, 4.0)],
        "infinite": [(math.inf, 1.0, 3.0), (-math.inf, 2.5), None],
        "widest": [(_LARGEST_SINGLE / 2, 0.0, 2.0**120), (-_LARGEST_SINGLE, 1.0), None],
        "narrow": [(2.0**-20, 2.0**-19, 3 * 2.0**-21), None, None],
        "integers": [(0.0, 65534.0, 65535.0), (1.0, 32768.0), None],
        "zeros": [(0.0, 0.0, NAN), None, None],
        "constant": [(-0.25,) * 3, (-0.25,) * 2, None],
    }
    layers = [having(lines(0, name), vertex_value=values) for name, values in ranges.items()]
    yield writing("by-layer", [tile(*layers)], quantize_vertex_values=True)


@family(
    payload.GRID, WRITE, hunts="A grid step printed short, an index past 31 bits, or a grid for each tile."
)
def grids() -> Iterator[Draft]:
    places = [(-180.0, -90.0), (180.0, 90.0), (0.0, -0.0), (179.9999999, -85.06), (-1e-7, 1e-9), HOME, SYDNEY]
    world = having(dots(len(places)), geometry=places)
    heights = lifted(dots(4, name="heights"), -11_034.3, 8848.86, 0.0, 35_786_000.4)
    tiles = [tile(world, heights, zoom=0), tile(dots(1, place=RIO))]
    yield writing("none", tiles)
    for metres in (0.0187, 0.1, 1 / 3, 1000.0):
        yield writing(f"{metres:.4g}-metres", tiles, coordinate_metres=metres)
    # Only the middle row has an index past 31 bits. A writer that keeps to a grid must not wrap or clamp it.
    too_far = having(dots(3), geometry=[HOME, SYDNEY, RIO])
    draft = writing("index-too-far", [tile(too_far, zoom=0)], coordinate_metres=0.01)
    yield or_refusal(draft, "a grid on which a longitude does not fit 32 bits")
    for name, altitude in {"high": 2.0**31, "low": -(2.0**31) - 1}.items():
        draft = writing(
            f"index-too-{name}", [tile(lifted(dots(3), 5.0, altitude, -7.0))], coordinate_metres=1.0
        )
        yield or_refusal(draft, "a grid on which an altitude does not fit 32 bits")


@family(
    manifest.BOUNDS, WRITE, hunts="An extent that starts from 0, or leaves out a layer, a ring or a tile."
)
def extents() -> Iterator[Draft]:
    for name, place, sign in (("south-west", RIO, -1), ("north-east", (139.7, 35.7), 1)):
        yield writing(name, [tile(lifted(points(place=place), sign * 30.5, sign * 900.0, sign * 7.0))])
    low = lifted(dots(1, 1, place=SYDNEY), -40.5)
    shapes = [
        tile(lifted(dots(1), 3.0)),
        tile(lifted(dots(1, 1, "other", SYDNEY), 90.0), low),
        tile(lifted(dots(1, 2), 4.0)),
    ]
    yield writing("middle-tile", shapes)
    # Each extreme rounds outwards under one of these steps, so an extent of the inputs is too small.
    corners = having(dots(2), geometry=[(-122.4107, 37.7003, -20.7), (-122.3001, 37.8009, 30.7)])
    for metres in (1.0, 3.0, 7.0, 11.0):
        yield writing(f"rounded-to-{metres:g}-metres", [tile(corners)], coordinate_metres=metres)
    across = having(
        lines(),
        geometry=[((179.5, 1.0), (-179.5, 2.0)), ((170.0, -3.0), (180.0, 5.0)), ((-180.0, 0.5), (3.0, 4.0))],
    )
    yield writing("antimeridian", [tile(across, zoom=0)])
    lasting = having(points(1), end_time=[at(1, 30), at(1) + 400 * DAY, at(1, 40)])
    yield writing(
        "early-tile-ends-last",
        [tile(points(0), zoom=10), tile(lasting, zoom=9), tile(points(2), zoom=2)],
        page_entries=3,
    )
