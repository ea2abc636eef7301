"""Tiles that the format cannot hold. The one fault is never in the first or the last tile, layer or row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt.specimens.scenes import DAY, HOME, ZOOM, at, having, lines, polygons, tile
from conformance.suite.stt.writer.drafts import dots, writing
from conformance.suite.stt.writer.operations import WRITE, WRITE_ADAPTIVE, WRITE_SUMMARY
from conformance.suite.stt.writer.tiers import quadbin_cell
from reference.stt.constants import MAX_ZOOM
from reference.stt.features import Layer, Tile
from reference.stt.requirements import objects

Middle = Callable[[], Sequence[Tile]]
"""Makes the tiles that go between sound ones."""

_SUMMARY_TIER = {
    "variant_id": 1,
    "scheme": "quadbin",
    "min_zoom": ZOOM,
    "max_zoom": ZOOM,
    "cell_resolution_per_zoom": [ZOOM + 3],
    "columns": [],
    "layer_name": "summary",
    "sub_buckets": 1,
}


def _among(layer: Layer) -> Tile:
    return tile(dots(1, 1, "a"), layer, dots(1, 1, "z"))


def _row(make: Callable[[], Layer], **fields: Any) -> Middle:
    def middle() -> list[Tile]:
        layer = make()
        first, second, third = layer.features
        return [_among(replace(layer, features=(first, replace(second, **fields), third)))]

    return middle


_point = partial(_row, lambda: dots(3, 1))
_line = partial(_row, lambda: lines(1))
"""Of two vertices."""
_flow = partial(_row, lambda: replace(lines(1), value_buckets=2))
_polygon = partial(_row, lambda: polygons(1, parts=True, filled=[0, 1, 2]))
"""Of two rings and ten vertices."""


def _moved(**address: Any) -> Middle:
    return lambda: [replace(tile(dots(1, 1)), **address)]


def _twice(one: int | None, other: int | None) -> Middle:
    return lambda: [tile(dots(count, 1), bucket_ms=width) for count, width in ((1, one), (2, other))]


def _before_1970() -> list[Tile]:
    return [tile(having(dots(1), start_time=[-1], end_time=[5]))]


def _level(zoom: int = ZOOM - 1, width: int = DAY) -> list[Tile]:
    return [tile(dots(1, 1), zoom=zoom, bucket_ms=each) for each in (width, None)]


def _cells(count: float = 1, **fields: Any) -> Tile:
    layer = replace(dots(1, 1, "summary"), columns={"count": "number"})
    cell = replace(layer.features[0], id=quadbin_cell(ZOOM + 3, HOME), properties={"count": count}, **fields)
    return tile(replace(layer, features=(cell,)), variant_id=1)


_IN_ANY_BUILD: dict[str, Middle] = {
    "address-twice": _twice(None, None),
    "address-with-null-then-base-width": _twice(HOUR, None),
    "address-with-base-width-then-null": _twice(None, HOUR),
    "start-before-1970": _before_1970,
    "end-before-start": _point(end_time=at(1, 1)),
    "layer-name-twice": lambda: [tile(*(dots(1, 1, name) for name in "abcbz"))],
}
_IN_BUCKETS: dict[str, Middle] = {
    "address-with-base-width-twice": _twice(HOUR, HOUR),
    "address-of-a-level-twice": lambda: [*_level(), _level()[0]],
    "address-of-an-empty-tile": lambda: [tile(dots(1, 1)), *_moved(layers=(dots(0),))()],
    "empty-tile-before-1970": _moved(time_start=-HOUR, layers=(dots(0),)),
    "vertex-time-before-1970": _line(vertex_time=(-1, at(1, 12))),
    "x-past-the-grid": _moved(x=2**ZOOM),
    "y-past-the-grid": _moved(y=2**ZOOM),
    "zoom-past-the-last": _moved(zoom=MAX_ZOOM + 1),
    "start-off-the-buckets": _moved(time_start=at(1, 0, 1)),
    "width-of-no-level": partial(_level, ZOOM, 2 * HOUR),
    "too-few-vertex-times": _line(vertex_time=(at(1, 11),)),
    "too-many-vertex-values": _line(vertex_value=(1.0, 2.0, 3.0)),
    "matrix-for-one-bucket-of-two": _flow(vertex_value_matrix=(1.0, 2.0)),
    "triangle-past-the-vertices": _polygon(triangles=(0, 1, 8, 0, 10, 5, 1, 2, 7)),
    "triangles-not-in-threes": _polygon(triangles=(0, 1, 8, 0)),
    "part-past-the-rings": _polygon(part_offsets=(0, 2)),
}
_IN_SUMMARIES: dict[str, Middle] = {
    "summary-address-twice": lambda: [_cells(1), _cells(2)],
    "cell-ends-before-start": lambda: [_cells(end_time=at(1))],
}


def _among_sound_tiles(middle: Middle, **tiers: Any) -> Draft:
    """A sound tile follows each of these, so that two of one address are not neighbours as given."""
    tiles = [tile(dots(1))]
    for index, each in enumerate(middle()):
        tiles += each, tile(dots(1, 30 + index), zoom=ZOOM + 2)
    arguments = {k: v for k, v in writing("", tiles).arguments.items() if k != "temporal_lod"}
    return Draft("", arguments | tiers, Refusal())


def _plans(faults: Mapping[str, Middle], **tiers: Any) -> Iterator[Plan]:
    return (Plan(name, partial(_among_sound_tiles, each, **tiers), size=0) for name, each in faults.items())


@large_family(objects.UNFIT_REFUSED, WRITE, hunts="A check that is missing, or sees only some of the input.")
def unfit_tiles() -> Iterator[Plan]:
    return _plans(_IN_ANY_BUILD | _IN_BUCKETS, temporal_lod=[{"bucket_ms": DAY, "max_zoom_level": ZOOM - 1}])


@large_family(objects.UNFIT_REFUSED, WRITE_ADAPTIVE, hunts="A check that is skipped with those of buckets.")
def unfit_windows() -> Iterator[Plan]:
    return _plans(_IN_ANY_BUILD, boundaries=[])


@large_family(objects.UNFIT_REFUSED, WRITE_SUMMARY, hunts="A check that is made for one variant only.")
def unfit_summaries() -> Iterator[Plan]:
    return _plans(_IN_ANY_BUILD | _IN_SUMMARIES, summary_tier=_SUMMARY_TIER)
