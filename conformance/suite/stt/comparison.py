"""Finds the first difference in meaning between two lists of tiles."""

import math
import struct
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from conformance.suite.engine.operation import Miss
from conformance.suite.stt.shapes import Form, address_of, value_from
from reference.stt.constants import VERTEX_VALUE_COLUMNS
from reference.units import TIME

ROUNDING = 1e-12
"""Room for `origin + index * step` to be fused or not, and for a JSON parser that is a last bit off."""
_SINGLE_ROUNDING = 2.0**-23
_AREA_ROUNDING = 1e-6

Pairing = Generator[Miss, None, list[tuple[str, Form, Form]]]
"""Yields a miss if two lists hold different things, and returns each thing's name with both its forms."""


@dataclass(frozen=True)
class Leeway:
    """How far values may be from the expected ones, beyond rounding."""

    degrees: float = 0
    altitude: float = 0
    vertex_time: int = 0
    numbers: Mapping[str, float] = field(default_factory=dict)
    vertex_value_steps: int | None = None
    """Into how many steps a per-vertex column's range in a layer may be cut."""
    any_triangles: bool = False
    """Any triangulation will do in place of the expected one."""
    extra_triangles: bool = False
    """A triangulation may appear where none is expected."""


def tile_misses(
    expected: Sequence[Form], actual: Sequence[Form], base_ms: int | None, leeway: Leeway
) -> Iterator[Miss]:
    """The later misses may rest on the earlier ones being absent: take only the first."""
    for place, right, found in (yield from by_address(expected, actual, base_ms)):
        layers = yield from _paired(
            right["layers"], found["layers"], lambda each: each["name"], f"{place} layers"
        )
        for name, right_layer, found_layer in layers:
            yield from _layer_misses(right_layer, found_layer, f"{place}, layer {name!r}", leeway)


def by_address(expected: Sequence[Form], actual: Sequence[Form], base_ms: int | None) -> Pairing:
    def address(form: Form) -> str:
        zoom, x, y, start, variant, width = address_of(form)
        tier = "" if width in (None, base_ms) else f" width {width}"
        return f"Tile {zoom}/{x}/{y} at {start}{f' variant {variant}' if variant else ''}{tier}"

    return _paired(expected, actual, address, "The tiles")


def _paired(
    expected: Sequence[Form], actual: Sequence[Form], key: Callable[[Form], str], what: str
) -> Pairing:
    right, found = Counter(map(key, expected)), Counter(map(key, actual))
    if right != found:
        lacking, spare = sorted((right - found).elements()), sorted((found - right).elements())
        yield Miss(
            f"{what} are not the right ones: {len(lacking)} missing, {len(spare)} too many.",
            expected=", ".join(lacking) or "no others",
            actual=", ".join(spare) or "not these",
        )
    others = {key(each): each for each in actual}
    return [(key(each), each, others[key(each)]) for each in expected]


def _layer_misses(right: Form, found: Form, place: str, leeway: Leeway) -> Iterator[Miss]:
    summaries = [
        {
            "kind": layer["kind"],
            "number of features": len(layer["features"]),
            "value_buckets": layer["value_buckets"],
            "columns": sorted(f"{column['name']}: {column['type']}" for column in layer["columns"]),
            "ids": [feature["id"] for feature in layer["features"]],
        }
        for layer in (right, found)
    ]
    for name, value in summaries[0].items():
        if summaries[1][name] != value:
            yield wrong(place, name, value, summaries[1][name])
    slack = {name: _half_step(right, name, leeway.vertex_value_steps) for name in VERTEX_VALUE_COLUMNS}
    for row, (one, other) in enumerate(zip(right["features"], found["features"], strict=True)):
        yield from _feature_misses(one, other, f"{place}, row {row}", leeway, slack)
        if len(other["values"]) != len(found["columns"]):
            yield wrong(
                f"{place}, row {row}", "number of values", len(found["columns"]), len(other["values"])
            )
        values = {
            column["name"]: value_from(value)
            for column, value in zip(found["columns"], other["values"], strict=True)
        }
        for column, value in zip(right["columns"], map(value_from, one["values"]), strict=True):
            name = column["name"]
            if not _same_value(value, values[name], leeway.numbers.get(name, 0)):
                yield wrong(f"{place}, row {row}", f"property {name!r}", value, values[name])


def _feature_misses(
    right: Form, found: Form, place: str, leeway: Leeway, slack: Mapping[str, float]
) -> Iterator[Miss]:
    def same_position(one: Sequence[float], other: Sequence[float]) -> bool:
        slacks = (leeway.degrees, leeway.degrees, leeway.altitude)
        return len(one) == len(other) and all(map(_close, one, other, slacks))

    def same_triangles(one: Sequence[int] | None, other: Sequence[int] | None) -> bool:
        if other and (leeway.any_triangles if one else leeway.extra_triangles):
            return _covers(other, right["geometry"], right["part_offsets"] or [0])
        return (one or None) == (other or None)

    tests: dict[str, Callable[[Any, Any], bool]] = {
        "start_time": int.__eq__,
        "end_time": int.__eq__,
        "geometry": _each(_each(same_position)),
        "vertex_time": _each(lambda one, other: abs(one - other) <= leeway.vertex_time),
        **{name: _each(partial(_close_singles, slack=slack[name])) for name in VERTEX_VALUE_COLUMNS},
        "part_offsets": lambda one, other: (one or [0]) == (other or [0]),
        "triangles": same_triangles,
    }
    for name, same in tests.items():
        if not same(right[name], found[name]):
            yield wrong(place, name, right[name], found[name])


_UNITS = {"start_time": TIME, "end_time": TIME}


def wrong(place: str, what: str, expected: object, actual: object) -> Miss:
    shown = ["null" if value is None else '""' if value == "" else value for value in (expected, actual)]
    return Miss(f"{place}: wrong {what}.", expected=shown[0], actual=shown[1], unit=_UNITS.get(what))


def _each(same: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    """Lift a test to lists, of which null is the empty one."""
    return lambda one, other: len(one or ()) == len(other or ()) and all(map(same, one or (), other or ()))


def _same_value(right: object, found: object, slack: float) -> bool:
    if isinstance(right, float) and isinstance(found, float):
        return _close(right, found, slack)
    if isinstance(right, tuple) and isinstance(found, tuple):
        return _each(_close_singles)(right, found)
    return right == found


def _close(right: float, found: float, slack: float) -> bool:
    if math.isfinite(right):
        return abs(right - found) <= slack + ROUNDING * max(1, abs(right))
    return right == found or (math.isnan(right) and math.isnan(found))


def _close_singles(right: float, found: float, slack: float = 0) -> bool:
    """An adapter may print a Float32 with only the digits that tell it from its neighbours."""
    # The largest Float32, printed with nine digits, is a little larger than itself.
    with suppress(OverflowError):
        (found,) = struct.unpack("<f", struct.pack("<f", found))
    return _close(right, found, slack and slack + abs(right) * _SINGLE_ROUNDING)


def _half_step(layer: Form, column: str, steps: int | None) -> float:
    finite = [
        value for feature in layer["features"] for value in feature[column] or () if math.isfinite(value)
    ]
    return (max(finite) - min(finite)) / steps / 2 if finite and steps else 0


def _covers(triangles: Sequence[int], rings: Sequence[Any], parts: Sequence[int]) -> bool:
    """Whether triangles have the polygon's area and centroid. One that strays or overlaps changes theirs."""
    vertices = [position for ring in rings for position in ring]
    if len(triangles) % 3 or not all(0 <= index < len(vertices) for index in triangles):
        return False
    origin = complex(*vertices[0][:2])
    corners = [vertices[index] for index in triangles]
    covered = [_mass(corners[start : start + 3], origin) for start in range(0, len(corners), 3)]
    whole = [_mass(ring, origin, 1 if index in parts else -1) for index, ring in enumerate(rings)]
    (area, moment), (right_area, right_moment) = (map(sum, zip(*x, strict=True)) for x in (covered, whole))
    reach = max(abs(complex(*vertex[:2]) - origin) for vertex in vertices)
    room = _AREA_ROUNDING * abs(right_area)
    return abs(area - right_area) <= room and abs(moment - right_moment) <= 10 * room * reach


def _mass(ring: Sequence[Sequence[float]], origin: complex, sign: int = 1) -> tuple[float, complex]:
    """Return the area, and its product with the centroid's offset from `origin`."""
    first = complex(*ring[0][:2]) if ring else origin
    fan = [
        ((a.conjugate() * b).imag / 2, (a + b) / 3)
        for a, b in pairwise(complex(*x[:2]) - first for x in ring)
    ]
    area = sum(part for part, _ in fan)
    moment = sum(part * centre for part, centre in fan) + area * (first - origin)
    turn = sign if area >= 0 else -sign
    return turn * area, turn * moment
