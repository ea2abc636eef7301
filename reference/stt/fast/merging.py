"""Joins many small Arrow record batches into one, as pyarrow takes microseconds for each array of each.

It joins only batches whose headers differ from one that pyarrow has read in nothing but their lengths and
offsets, and checks those. Anything else is left to pyarrow, which names the fault.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reference.stt.constants import ALIGNMENT
from reference.stt.fast.screen import Ints, batch_numbers

_MOST_ITEMS = 1 << 31
_LONG_RUN = 64
"""From so many items in each batch, slices are copied faster than items are gathered."""


class _Unusual(Exception):
    pass


def merged(model: pa.Table, data: bytes, starts: Ints, ends: Ints) -> pa.Table | None:
    """Return the rows of the messages at these spans, each a record batch. `model` is the first, decoded."""
    try:
        batches = _Batches(data, starts, ends)
        arrays = [batches.array(column.chunk(0), batches.rows) for column in model.columns]
        _require(next(batches.nodes, None) is None and next(batches.buffers, None) is None and arrays)
        table = pa.Table.from_arrays(arrays, schema=model.schema)
        table.validate(full=True)
    except (_Unusual, IndexError, StopIteration, pa.ArrowInvalid):
        return None
    return table


def _require(condition: Any) -> None:
    if not np.all(condition if isinstance(condition, np.ndarray) else bool(condition)):
        raise _Unusual


class _Batches:
    """Takes the nodes and the buffers of all the batches in step, in Arrow's order."""

    def __init__(self, data: bytes, starts: Ints, ends: Ints) -> None:
        size, places = batch_numbers(data, int(starts[0]), int(ends[0]))
        _require(places and len(data) < _MOST_ITEMS)
        _require((starts % ALIGNMENT == 0) & (starts + size <= ends))
        words = sliding_window_view(np.frombuffer(data, "<i8", len(data) // 8), size // 8)[starts // 8]
        rows, body, nodes, buffers = (words[:, place].T.copy() for place in places)
        varies = np.zeros(size // 8, np.bool_)
        for place in places:
            varies[place] = True
        _require((words == words[0]) | varies)
        _require(body == ends - starts - size)
        offsets, lengths = buffers[::2], buffers[1::2]
        _require((offsets % ALIGNMENT == 0) & (offsets >= 0) & (lengths >= 0) & (lengths <= body - offsets))
        self.data, self.rows = data, rows[0]
        self.nodes: Iterator[tuple[Ints, Ints]] = zip(nodes[::2], nodes[1::2], strict=True)
        self.buffers: Iterator[tuple[Ints, Ints]] = zip(offsets + (starts + size), lengths, strict=True)

    def array(self, model: pa.Array, counts: Ints) -> pa.Array:
        """Join the next array of each batch, which has to hold `counts` items."""
        kind, (stated, nulls) = model.type, next(self.nodes)
        _require((stated == counts) & (counts >= 0) & (counts < _MOST_ITEMS))
        total, valid = int(counts.sum()), self._validity(counts, nulls)
        if pa.types.is_fixed_size_list(kind):
            items = self.array(model.values, counts * kind.list_size)
            return pa.Array.from_buffers(kind, total, [valid], children=[items])
        if pa.types.is_list(kind):
            offsets, lengths = self._offsets(counts)
            items = self.array(model.values, lengths)
            return pa.Array.from_buffers(kind, total, [valid, offsets], children=[items])
        if pa.types.is_string(kind):
            offsets, lengths = self._offsets(counts)
            return pa.Array.from_buffers(kind, total, [valid, offsets, pa.py_buffer(self._items(1, lengths))])
        is_coded = pa.types.is_dictionary(kind)
        _require(is_coded or pa.types.is_integer(kind) or pa.types.is_floating(kind))
        buffers = [valid, pa.py_buffer(self._items(kind.bit_width // 8, counts))]
        if is_coded:
            return pa.DictionaryArray.from_buffers(kind, total, buffers, model.dictionary)
        return pa.Array.from_buffers(kind, total, buffers)

    def _items(self, width: int, counts: Ints) -> NDArray[Any] | bytes:
        starts, lengths = next(self.buffers)
        _require(counts * width <= lengths)
        if counts.sum() > _LONG_RUN * len(counts):
            view, spans = (
                memoryview(self.data),
                zip(starts.tolist(), (starts + counts * width).tolist(), strict=True),
            )
            return b"".join([view[start:end] for start, end in spans])
        return np.frombuffer(self.data, f"<i{width}", len(self.data) // width).take(
            _ranges(starts // width, counts)
        )

    def _offsets(self, counts: Ints) -> tuple[pa.Buffer, Ints]:
        """Return the joined offsets, and how many items each batch's lists hold."""
        starts, lengths = next(self.buffers)
        _require(4 * (counts + 1) <= lengths)
        stored, firsts = np.frombuffer(self.data, "<i4", len(self.data) // 4), starts // 4
        held = stored[firsts + counts].astype(np.int64)
        _require((stored[firsts] == 0) & (held >= 0) & ((counts > 0) | (held == 0)))
        _require(held.sum() < _MOST_ITEMS)
        offsets = np.zeros(counts.sum() + 1, np.int32)
        before = np.repeat((np.cumsum(held) - held).astype(np.int32), counts)
        np.add(stored.take(_ranges(firsts + 1, counts)), before, out=offsets[1:])
        return pa.py_buffer(offsets), held

    def _validity(self, counts: Ints, nulls: Ints) -> pa.Buffer | None:
        """Arrow ignores the bitmap of an array that states no nulls."""
        starts, lengths = next(self.buffers)
        if not nulls.any():
            return None
        has_nulls = nulls != 0
        _require((counts <= 8 * lengths) | ~has_nulls)
        _require(counts.sum() <= 8 * len(self.data))
        bits = _ranges(8 * starts[has_nulls], counts[has_nulls])
        valid = np.ones(counts.sum(), np.bool_)
        valid[np.repeat(has_nulls, counts)] = np.frombuffer(self.data, np.uint8)[bits >> 3] >> (bits & 7) & 1
        _require(np.diff(np.searchsorted(np.flatnonzero(~valid), np.cumsum(counts)), prepend=0) == nulls)
        return pa.py_buffer(np.packbits(valid, bitorder="little"))


def _ranges(starts: Ints, counts: Ints) -> Ints:
    indices = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    indices += np.arange(len(indices))
    return indices
