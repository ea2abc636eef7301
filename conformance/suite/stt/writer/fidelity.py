"""Whether the written tiles are the given ones, within what the options permit."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from operator import itemgetter
from typing import Any

from conformance.suite.engine.operation import Miss
from conformance.suite.stt.comparison import Leeway, by_address, tile_misses, wrong
from conformance.suite.stt.shapes import Form
from reference.stt.constants import (
    I32_MAX,
    I64_MAX,
    METRES_PER_DEGREE,
    NO_VALUE,
    U16_MAX,
    VERTEX_VALUE_COLUMNS,
)
from reference.stt.features import NUMBER
from reference.stt.requirements import frame, objects, payload

_HALF = 0.5 + 1e-9
"""Of a step, with room for the rounding of a tie."""
LAST_BITS = 4
"""Units in the last place by which an adapter's JSON parser may be off."""
_BY_START, _BY_IDENTITY = itemgetter("start_time"), itemgetter("id", "start_time")


class Range:
    """The finite values that one affine may be chosen for."""

    def __init__(self, values: Sequence[float]) -> None:
        self.least, self.most = min(values, default=0.0), max(values, default=0.0)
        self.whole = all(map(float.is_integer, values))

    @property
    def step(self) -> float:
        """The step of the payload page's table, or 0 where that leaves the values exact."""
        span = self.most - self.least
        exact = max(-self.least, self.most) >= I32_MAX or (self.whole and span <= I32_MAX)
        return 0 if exact else span / U16_MAX


class Ranges:
    """A writer may take a column's range over one tile, or over a layer's tiles, a variant or the dataset."""

    def __init__(self, tiles: Sequence[Form]) -> None:
        found = defaultdict[tuple[object, ...], list[float]](list)
        for tile in tiles:
            for layer in tile["layers"]:
                for name, values in _finite_numbers(layer).items():
                    for scope in _scopes(layer, tile["variant_id"]):
                        found[name, scope] += values
        self._shared = {key: Range(values) for key, values in found.items()}

    def of(self, layer: Form, variant_id: int) -> dict[str, tuple[Range, ...]]:
        """By column, with the dataset's last."""
        return {
            name: (Range(values), *(self._shared[name, scope] for scope in _scopes(layer, variant_id)))
            for name, values in _finite_numbers(layer).items()
        }


def _scopes(layer: Form, variant_id: int) -> Iterator[tuple[object, ...]]:
    return product((layer["name"], None), (variant_id, None))


def _numbers(layer: Form) -> dict[str, list[float | None]]:
    return {
        column["name"]: [(value := row["values"][index]) and value["number"] for row in layer["features"]]
        for index, column in enumerate(layer["columns"])
        if column["type"] == NUMBER
    }


def _finite_numbers(layer: Form) -> dict[str, list[float]]:
    return {
        name: [float(value) for value in values if value is not None and math.isfinite(value)]
        for name, values in _numbers(layer).items()
    }


def changes(given: Sequence[Form], written: Sequence[Form], base_ms: int, options: Form) -> Iterator[Miss]:
    """The later misses may rest on the earlier ones being absent: take only the first."""
    ranges = Ranges(given) if options["quantize_attributes"] else None
    tiles = yield from _blaming(by_address(given, written, base_ms))
    for place, right, found in tiles:
        others = {layer["name"]: layer for layer in found["layers"]}
        if sorted(layer["name"] for layer in right["layers"]) != sorted(x["name"] for x in found["layers"]):
            yield from _blaming(tile_misses([right], [found], base_ms, Leeway()))
        for layer in right["layers"]:
            expected, actual = _sorted(layer, _BY_START), others[layer["name"]]
            columns = ranges.of(layer, right["variant_id"]) if ranges else {}
            if expected != actual:
                yield from _layer_changes(
                    right, _as_quantized(expected, actual, options), actual, columns, options
                )
                if options["coordinate_metres"] is None:
                    yield from _moved(expected, actual, f"{place}, layer {layer['name']!r}")
            if not ranges:
                yield from _inexact(expected, actual, f"{place}, layer {layer['name']!r}")


def _blaming(misses: Any) -> Any:
    """Pass on a generator's misses as faults of the round trip, and its result."""
    while True:
        try:
            yield replace(next(misses), requirement=objects.ROUND_TRIP)
        except StopIteration as stop:
            return stop.value


def _layer_changes(
    tile: Form, expected: Form, actual: Form, columns: dict[str, tuple[Range, ...]], options: Form
) -> Iterator[Miss]:
    """Compare again and again, each time more strictly, so that the right requirement is blamed."""

    def first_miss(one: Form, other: Form, leeway: Leeway) -> Miss | None:
        return next(tile_misses([{**tile, "layers": [one]}], [{**tile, "layers": [other]}], 0, leeway), None)

    metres = (options["coordinate_metres"] or 0) * _HALF
    strict = Leeway(
        degrees=metres / METRES_PER_DEGREE,
        altitude=metres,
        vertex_time=options["vertex_time_precision_ms"] - 1,
        numbers={name: max(each.step for each in ranges) * _HALF for name, ranges in columns.items()},
        vertex_value_steps=NO_VALUE - 1 if options["quantize_vertex_values"] else None,
        extra_triangles=True,
    )
    if not (miss := first_miss(expected, actual, strict)):
        return
    any_time = replace(strict, vertex_time=I64_MAX)
    any_value = replace(any_time, vertex_value_steps=strict.vertex_value_steps and 1)
    spans = {name: (ranges[-1].most - ranges[-1].least) / U16_MAX * _HALF for name, ranges in columns.items()}
    loose = replace(any_value, numbers=spans)
    for requirement, one, other, leeway in (
        (objects.ROUND_TRIP, _sorted(expected, _BY_IDENTITY), _sorted(actual, _BY_IDENTITY), loose),
        (frame.SORTED_DECLARED, expected, actual, loose),
        (payload.ATTR_AFFINE, expected, actual, any_value),
        (frame.VQ_AFFINE, expected, actual, any_time),
    ):
        if earlier := first_miss(one, other, leeway):
            yield replace(earlier, requirement=requirement)
    yield replace(miss, requirement=frame.VERTEX_TIME_PRECISION)


def _sorted(layer: Form, key: Callable[[Form], Any]) -> Form:
    return {**layer, "features": sorted(layer["features"], key=key)}


def _as_quantized(expected: Form, actual: Form, options: Form) -> Form:
    """No index stands for an infinity, nor for a NaN in a property, so a writer may store them as missing."""
    if len(expected["features"]) != len(actual["features"]):
        return expected
    rows = [dict(row) for row in expected["features"]]
    names = [[column["name"] for column in layer["columns"]] for layer in (expected, actual)]
    for row, found in zip(rows, actual["features"], strict=True):
        if options["quantize_attributes"]:
            nulls = {name for name, value in zip(names[1], found["values"], strict=True) if value is None}
            row["values"] = [
                None if name in nulls and value and not math.isfinite(value["number"] or 0) else value
                for name, value in zip(names[0], row["values"], strict=True)
            ]
        for name in VERTEX_VALUE_COLUMNS if options["quantize_vertex_values"] else ():
            if row[name] and len(row[name]) == len(found[name] or ()):
                pairs = zip(row[name], found[name], strict=True)
                row[name] = [got if math.isinf(value) and math.isnan(got) else value for value, got in pairs]
    return {**expected, "features": rows}


def is_same_float(right: float, found: float) -> bool:
    return abs(right - found) <= LAST_BITS * math.ulp(right)


def _inexact(expected: Form, actual: Form, place: str) -> Iterator[Miss]:
    """A stored Float64 has met no arithmetic, so it gets none of the room that a reader's answer gets."""
    stored = _numbers(actual)
    for name, values in _numbers(expected).items():
        for row, (right, found) in enumerate(zip(values, stored[name], strict=True)):
            if right is None or found is None or not math.isfinite(right):
                continue
            if not is_same_float(right, found) or math.copysign(1, right) != math.copysign(1, found):
                miss = wrong(f"{place}, row {row}", f"property {name!r}", right, found)
                yield replace(miss, requirement=objects.ROUND_TRIP)


def _moved(expected: Form, actual: Form, place: str) -> Iterator[Miss]:
    for row, pair in enumerate(zip(expected["features"], actual["features"], strict=True)):
        right, found = (feature["geometry"] for feature in pair)
        if right != found and not all(map(is_same_float, _flat(right), _flat(found))):
            yield replace(
                wrong(f"{place}, row {row}", "geometry", right, found), requirement=objects.ROUND_TRIP
            )


def _flat(rings: Sequence[Any]) -> Iterator[float]:
    return (axis for ring in rings for position in ring for axis in position)
