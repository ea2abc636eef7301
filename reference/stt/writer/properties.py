"""A layer's PROPS batch."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from reference.stt.constants import CORE_COLUMNS, U16_MAX
from reference.stt.exact.shape import COMPONENTS
from reference.stt.features import NUMBER, TEXT, Layer, Value, vector_type
from reference.stt.writer import quantize
from reference.stt.writer.options import WriteOptions

_VECTOR = re.compile(r"(f32|u8)\[([1-9][0-9]*)\]")
_ITEM_TYPES = {name: kind for kind, name in COMPONENTS.items()}


@dataclass
class Columns:
    """The properties that a layer has in any tile, so that it gets the same ones in all."""

    types: dict[str, str] = field(default_factory=dict)
    categories: dict[str, dict[str, int]] = field(default_factory=dict)
    """Each text column's values, numbered by first appearance."""


def columns_of(layers: Sequence[Layer]) -> Columns:
    """Gather the columns of one layer from all its tiles. Declared ones come first, the rest by name."""
    declared: dict[str, str] = {}
    inferred: dict[str, str | None] = {}
    columns = Columns()
    for layer in layers:
        for name, kind in layer.columns.items():
            if declared.setdefault(name, kind) != kind:
                raise ValueError(f"property {name!r} is declared as both {declared[name]} and {kind}")
        for name, value in (item for feature in layer.features for item in feature.properties.items()):
            inferred[name] = inferred.get(name) or _type_of(value)
            if isinstance(value, str):
                numbers = columns.categories.setdefault(name, {})
                numbers.setdefault(value, len(numbers))
    columns.types = declared | {n: inferred[n] or NUMBER for n in sorted(inferred) if n not in declared}
    if reserved := columns.types.keys() & set(CORE_COLUMNS):
        raise ValueError(f"{min(reserved)!r} is a reserved column; give the property another name")
    return columns


def props_batch(
    layer: Layer, columns: Columns, options: WriteOptions, meta: dict[str, Any]
) -> pa.RecordBatch | None:
    arrays = {}
    for name, kind in columns.types.items():
        values: list[Any] = [feature.properties.get(name) for feature in layer.features]
        vector = _VECTOR.fullmatch(kind)
        expected = vector_type("f32", int(vector[2])) if vector else kind
        if any(_type_of(value) not in (None, expected) for value in values):
            raise ValueError(f"property {name!r} of layer {layer.name!r} has a value that is not {kind}")
        if vector:
            arrays[name] = _vectors(values, _ITEM_TYPES[vector[1]], int(vector[2]))
        elif kind == TEXT:
            arrays[name] = _texts(values, columns.categories.get(name, {}), options)
        elif kind == NUMBER:
            arrays[name] = _numbers(name, values, options, meta)
        else:
            raise ValueError(f"property {name!r} is declared as {kind!r}, which is not a type")
    return pa.record_batch(arrays) if arrays else None


def _type_of(value: Value) -> str | None:
    if isinstance(value, tuple | list):
        return vector_type("f32", len(value))
    return None if value is None else TEXT if isinstance(value, str) else NUMBER


def _numbers(name: str, values: list[float | None], options: WriteOptions, meta: dict[str, Any]) -> pa.Array:
    precision = options.attribute_precision.get(name)
    present = [value for value in values if value is not None]
    affine = None
    if (precision is not None or options.quantize_attributes) and all(map(math.isfinite, present)):
        affine = quantize.attribute_affine(present, precision)
    if affine is None:
        return pa.array([value if value is None else float(value) for value in values], pa.float64())
    meta.setdefault("qa", {})[name] = list(affine)
    indices = [value if value is None else quantize.index_of(value, affine) for value in values]
    return pa.array(indices, pa.uint16() if all((index or 0) <= U16_MAX for index in indices) else pa.int32())


def _texts(values: list[str | None], shared: Mapping[str, int], options: WriteOptions) -> pa.Array:
    numbers = shared if options.dictionaries == "template" else _numbered(values)
    if options.dictionaries == "none" or len(numbers) > U16_MAX:
        return pa.array(values, pa.string())
    keys = pa.array([value if value is None else numbers[value] for value in values], pa.uint16())
    return pa.DictionaryArray.from_arrays(keys, pa.array(list(numbers), pa.string()))


def _numbered(values: Iterable[str | None]) -> dict[str, int]:
    return {value: index for index, value in enumerate(dict.fromkeys(v for v in values if v is not None))}


def _vectors(values: list[Sequence[float] | None], item: pa.DataType, width: int) -> pa.Array:
    flat = pa.array([component for value in values for component in value or [0] * width], pa.float64())
    mask = pa.array([value is None for value in values], pa.bool_())
    kind = pa.list_(pa.field("item", item, False), width)
    return pa.FixedSizeListArray.from_arrays(flat.cast(item), type=kind, mask=mask)
