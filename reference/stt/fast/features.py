"""From whole columns back to canonical features."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from typing import Any

from reference.stt.fast.columns import Columns, Lists, decode_tiles
from reference.stt.features import NUMBER, TEXT, Feature, Layer


def decode_payloads(payloads: Sequence[bytes], templates: Mapping[str, bytes]) -> list[tuple[Layer, ...]]:
    """Return each payload's layers, as `exact.layer.decode_payload` does."""
    found: list[dict[int, Layer]] = [{} for _ in payloads]
    for columns in decode_tiles(payloads, templates):
        for tile, place, layer in zip(columns.tiles, columns.places, _layers(columns), strict=True):
            found[tile][place] = layer
    return [tuple(layers[place] for place in sorted(layers)) for layers in found]


def _layers(columns: Columns) -> Iterator[Layer]:
    shape, count = columns.shape, len(columns.id)
    geometry: list[Any] = list(map(tuple, columns.coordinates.tolist()))
    for offsets in reversed(columns.geometry[1]):
        geometry = _cut(geometry, offsets)
    values = {name: _property(columns, name) for name in shape.properties}
    features = list(
        map(
            Feature,
            columns.id.tolist(),
            columns.start_time.tolist(),
            columns.end_time.tolist(),
            geometry,
            ({name: column[row] for name, column in values.items()} for row in range(count)),
            _tuples(columns.vertex_time),
            _tuples(columns.vertex_values("vertex_value")),
            _tuples(columns.vertex_values("vertex_value_matrix")),
            (triangles or None for triangles in _tuples(columns.lists("triangles"))),
            _tuples(columns.lists("part_offsets"), (0,)),
        )
    )
    for rows, meta in zip(_cut(features, columns.layer_offsets), columns.metas, strict=True):
        buckets = meta.vb if "vertex_value_matrix" in shape.core else None
        yield Layer(columns.kind.name, shape.kind, rows, shape.properties, buckets)


def _cut(items: list[Any], offsets: Any) -> list[tuple[Any, ...]]:
    return [tuple(items[start:end]) for start, end in pairwise(offsets.tolist())]


def _tuples(lists: Lists | None, default: Any = None) -> Iterator[Any]:
    if lists is None:
        return repeat(default)
    pairs = zip(_cut(lists.values.tolist(), lists.offsets), lists.valid, strict=True)
    return (items if valid else None for items, valid in pairs)


def _property(columns: Columns, name: str) -> list[Any]:
    kind = columns.shape.properties[name]
    if kind == TEXT:
        return list(columns.texts(name))
    values, valid = columns.numbers(name)
    items = values.tolist() if kind == NUMBER else [tuple(map(float, row)) for row in values.tolist()]
    return [item if present else None for item, present in zip(items, valid, strict=True)]
