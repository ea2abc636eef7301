"""The stored chunks of a leaf's arrays: where their bytes are, and the values of some cells."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

import numpy as np

from conformance.inspection.hive.arrays import Inside
from conformance.inspection.model import Document, Findings
from conformance.validate.hive.codecs import Block, decode, shard_entries
from conformance.validate.hive.layout import Index, Layout, layout_of
from reference.mortie.hive.documents import join
from reference.mortie.limits import CHUNK_BYTES, LEAF_OBJECTS
from reference.requirement import Unsupported
from reference.storage import Missing, Store


@dataclass
class Values:
    found: Findings
    store: Store
    inside: Inside
    ranks: list[int]
    """Of the cells whose values are wanted, ascending."""
    chunks: list[Document] = field(default_factory=list)
    by_rank: dict[int, Document] = field(default_factory=dict)

    def read(self, name: str, cell_count: int) -> None:
        folder = join(self.inside.folder, name)
        try:
            with self.found.past(folder):
                layout = layout_of(self.inside.arrays[name])
                for index in self._stored(name, layout):
                    self._chunk(name, layout, index, layout.shape == (cell_count,))
        except Unsupported as error:
            self.found.notes.append(f"{folder}: {error.message}")

    def _stored(self, name: str, layout: Layout) -> Iterator[Index]:
        if self.inside.objects is None:
            LEAF_OBJECTS.check(prod(layout.grid))
            return product(*map(range, layout.grid))
        keys = (key[len(name) + 1 :] for key in self.inside.objects if key.startswith(f"{name}/"))
        indices = (layout.index_of(key) for key in keys)
        return iter(sorted(each for each in indices if each is not None and len(each) == len(layout.grid)))

    def _chunk(self, name: str, layout: Layout, index: Index, is_per_cell: bool) -> None:
        key = join(name, layout.key_of(index))
        try:
            data = self.store.read(join(self.inside.folder, key), CHUNK_BYTES)
        except Missing:
            return
        self.chunks.append({"key": key, "inner_chunk": None, "offset": 0, "bytes": len(data)})
        with self.found.past(join(self.inside.folder, key)):
            for corner, offset, length in shard_entries(layout, data):
                self.chunks.append(
                    {"key": key, "inner_chunk": str(corner), "offset": offset, "bytes": length}
                )
            for block in decode(layout, data, tuple(map(int.__mul__, index, layout.chunk_shape))):
                if is_per_cell:
                    self._take(name.rpartition("/")[2], block)

    def _take(self, name: str, block: Block) -> None:
        start = block.origin[0]
        first, last = np.searchsorted(self.ranks, [start, start + len(block.values)])
        for rank in self.ranks[first:last]:
            self.by_rank.setdefault(rank, {})[name] = _plain(block.values[rank - start])


def _plain(value: Any) -> object:
    if isinstance(value, bytes):
        return f"{len(value)} bytes"
    return value.item() if isinstance(value, np.generic) and value.dtype.kind in "biuf" else str(value)
