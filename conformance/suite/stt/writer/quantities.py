"""The quantities that a writer is given, or must derive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from conformance import wire
from conformance.suite.engine.case import Case
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.quantities import ROUND_SIZES, Gap, Quantity
from conformance.suite.stt.shapes import Form
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import I32_MAX, I64_MAX, MAX_ZOOM, U16_MAX, U32_MAX, U64_MAX
from reference.stt.features import NUMBER, TEXT

_PASSED_OVER = "A larger case counts through these values on its way, and each would cost seconds more."
_PAST_16_BITS = [
    Gap(_PASSED_OVER, values=(2**15 - 1, 2**15, U16_MAX, U16_MAX + 1)),
    Gap("The request would be gigabytes long.", above=U16_MAX + 1),
]
_PAST_8_BITS = [
    Gap(_PASSED_OVER, values=(127, 128, 255, 256)),
    Gap("Writing and judging so many would take longer than the whole run.", above=256),
]
_ONLY_SMALL = Gap("Real data has tens of them, and the format holds the number in 32 bits.", above=256)
_GIGABYTES = Gap("The request would be gigabytes long.", above=U16_MAX + 1)


def _of_tiles(read: Callable[[Form], Iterable[int]]) -> Callable[[Operation, Case], Iterable[int]]:
    return _of_dataset(lambda tiles: (value for tile in tiles for value in read(tile)))


def _of_dataset(
    read: Callable[[Sequence[Form]], Iterable[int]],
) -> Callable[[Operation, Case], Iterable[int]]:
    return lambda operation, case: read(wire.decode(operation.parameters["tiles"], case.input["tiles"]))


def _of_layers(read: Callable[[Form], Iterable[int]]) -> Callable[[Operation, Case], Iterable[int]]:
    return _of_tiles(lambda tile: (value for layer in tile["layers"] for value in read(layer)))


def _of_rows(read: Callable[[Form], Iterable[int]]) -> Callable[[Operation, Case], Iterable[int]]:
    return _of_layers(lambda layer: (value for row in layer["features"] for value in read(row)))


def _columns(layer: Form, kind: str) -> Iterator[list[Any]]:
    for index, column in enumerate(layer["columns"]):
        if column["type"] == kind:
            yield [row["values"][index][kind] for row in layer["features"] if row["values"][index]]


def _span(values: Iterable[int]) -> list[int]:
    held = list(values)
    return [max(held) - min(held)] if held else []


def _integer_spans(layer: Form) -> Iterator[int]:
    for values in _columns(layer, NUMBER):
        if all(isinstance(value, float) and value.is_integer() for value in values):
            yield from _span(map(int, values))


def _start_offsets(layer: Form) -> list[int]:
    return _span(row["start_time"] for row in layer["features"])


def _vertex_time_spans(layer: Form) -> list[int]:
    return _span(time for row in layer["features"] for time in row["vertex_time"] or ())


def _text_bytes(layer: Form) -> Iterator[int]:
    return (len(text.encode()) for texts in _columns(layer, TEXT) for text in texts)


def _vector_widths(row: Form) -> Iterator[int]:
    return (len(value["vector"]) for value in row["values"] if value and value["vector"])


def _given(
    name: str,
    summary: str,
    least: int,
    most: int,
    measure: Callable[[Operation, Case], Iterable[int]] | None,
    gaps: Sequence[Gap] = (),
    round_sizes: Sequence[int] = (),
) -> Quantity:
    return Quantity(
        f"stt/written-{name}",
        summary,
        least,
        most,
        [WRITE],
        gaps=gaps,
        round_sizes=round_sizes,
        measure=measure,
    )


ROWS = _given(
    "rows", "Rows in a layer", 0, I32_MAX, _of_layers(lambda x: [len(x["features"])]), _PAST_16_BITS
)
CATEGORIES = _given(
    "categories",
    "Distinct texts in a column",
    0,
    I32_MAX,
    _of_layers(lambda layer: (len(set(texts)) for texts in _columns(layer, TEXT))),
    _PAST_16_BITS,
)
VERTICES = _given(
    "vertices",
    "Vertices in a feature",
    1,
    I32_MAX,
    _of_rows(lambda row: [sum(map(len, row["geometry"]))]),
    _PAST_16_BITS,
)
TRIANGLE_INDEX = _given(
    "triangle-index",
    "An index in `triangles`",
    0,
    I32_MAX,
    _of_rows(lambda row: row["triangles"] or ()),
    [Gap(_PASSED_OVER, values=(2**15 - 1, 2**15, U16_MAX)), _GIGABYTES],
)
PARTS = _given(
    "parts",
    "Parts of a polygon",
    1,
    I32_MAX,
    _of_rows(lambda row: [len(row["part_offsets"] or [0])]),
    [_ONLY_SMALL],
)
TEXT_BYTES = _given(
    "text-bytes", "Bytes in a text", 0, I32_MAX, _of_layers(_text_bytes), [_GIGABYTES], ROUND_SIZES
)
LAYER_NAME_BYTES = _given(
    "layer-name-bytes", "Bytes in a layer's name", 0, U16_MAX, _of_layers(lambda x: [len(x["name"].encode())])
)
COLUMN_NAME_BYTES = _given(
    "column-name-bytes",
    "Bytes in a property's name",
    0,
    I32_MAX,
    _of_layers(lambda layer: (len(column["name"].encode()) for column in layer["columns"])),
    [_GIGABYTES],
)
LAYERS = _given(
    "layers", "Layers in a tile", 1, U16_MAX, _of_tiles(lambda x: [len(x["layers"])]), _PAST_8_BITS
)
COLUMNS = _given(
    "columns", "Properties of a layer", 0, I32_MAX, _of_layers(lambda x: [len(x["columns"])]), _PAST_8_BITS
)
VECTOR_WIDTH = _given(
    "vector-width", "Components of a vector", 1, I32_MAX, _of_rows(_vector_widths), [_ONLY_SMALL]
)
VALUE_BUCKETS = _given(
    "value-buckets",
    "The `vb` of a matrix",
    1,
    U32_MAX,
    _of_layers(lambda layer: filter(None, [layer["value_buckets"]])),
    [_ONLY_SMALL],
)
TILES = _given("tiles", "Tiles in a dataset", 1, U64_MAX, _of_dataset(lambda x: [len(x)]), _PAST_8_BITS)
LEAVES = _given("leaves", "Leaves that the options ask for", 1, U32_MAX, None, _PAST_8_BITS)
PACKS = _given("packs", "Packs that the options ask for", 1, U32_MAX, None, _PAST_8_BITS)
VALUES = [
    _given("zoom", "A tile's zoom", 0, MAX_ZOOM, _of_tiles(lambda tile: [tile["zoom"]])),
    _given("x", "A tile's column", 0, I32_MAX, _of_tiles(lambda tile: [tile["x"]])),
    _given("y", "A tile's row", 0, I32_MAX, _of_tiles(lambda tile: [tile["y"]])),
    _given("tile-start", "A tile's `time_start`", 0, I64_MAX, _of_tiles(lambda tile: [tile["time_start"]])),
    _given("id", "A feature's id", 0, U64_MAX, _of_rows(lambda row: [row["id"]])),
    _given("start", "A feature's start", 0, I64_MAX, _of_rows(lambda row: [row["start_time"]])),
    _given(
        "duration",
        "A feature's end less its start",
        0,
        I64_MAX,
        _of_rows(lambda row: [row["end_time"] - row["start_time"]]),
    ),
    _given("start-offset", "A layer's last start less its first", 0, I64_MAX - 1, _of_layers(_start_offsets)),
    _given(
        "vertex-time-span", "The span of a layer's vertex times", 0, I64_MAX, _of_layers(_vertex_time_spans)
    ),
    _given("integer-span", "The span of an integer column", 0, 2**31, _of_layers(_integer_spans)),
]
