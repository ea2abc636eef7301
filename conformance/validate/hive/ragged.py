"""The rows of ragged arrays: whole in every cell, and as many as the words that locate or date them."""

import hashlib
from dataclasses import dataclass, field
from math import prod

import numpy as np

from conformance.validate.engine.rules import Check, Verdicts, rule
from conformance.validate.hive.chunks import Values
from conformance.validate.hive.codecs import Block
from conformance.validate.hive.layout import Layout, is_shape
from conformance.validate.hive.site import Part, Site
from reference.mortie.hive.documents import Document, object_at
from reference.mortie.requirements.leaf_data import RAGGED_ROWS

_MOST_DIMENSIONS = 64
_ITEM_BYTES = {dtype.name: dtype.itemsize for dtype in map(np.dtype, "bBhHiIqQefd")}


def row_bytes(layout: Layout, attributes: Document) -> int | None:
    """Return the size of a row, for a ragged array of one dimension that declares it as zagg does."""
    element = object_at(object_at(attributes, "ragged"), "element")
    shape, item = element.get("shape"), _ITEM_BYTES.get(str(element.get("dtype")))
    if not (layout.is_ragged and len(layout.shape) == 1 and not layout.fill and item):
        return None
    if not (isinstance(shape, list) and shape[:1] == [-1] and is_shape(shape[1:])):
        return None
    size: int = item * prod(shape[1:_MOST_DIMENSIONS])
    return min(size, np.iinfo(np.int64).max)


@dataclass
class Rows(Values):
    """Keeps a hash of the rows in each cell, which does not depend on the chunking."""

    size: int
    hash: "hashlib._Hash" = field(default_factory=hashlib.sha256)
    count: int = 0
    _partial_cell: int = 0
    is_read: bool = False

    def take(self, block: Block, chunk: Site) -> None:
        (start,), cells = block
        lengths = np.fromiter(map(len, cells), np.int64, len(cells))
        places = np.flatnonzero(lengths)
        rows, spare = np.divmod(lengths[places], self.size)
        if spare.any():
            self.halted_at, self._partial_cell = chunk, start + int(places[spare.argmax()])
        self.hash.update(np.stack([places + start, rows], axis=1).tobytes())
        self.count += int(rows.sum())

    @rule(RAGGED_ROWS)
    def are_whole(self) -> Verdicts:
        self.is_read = self.halted_at is None
        message = f"cell {self._partial_cell} does not hold whole rows of {self.size} bytes"
        yield Check(not self.is_read, message, at=self.halted_at)


@dataclass
class Companion(Part):
    """An array of words, and the array `name` whose rows they describe."""

    words: Rows
    payload: Rows
    name: str

    @rule(RAGGED_ROWS)
    def has_a_word_for_each_row(self) -> Verdicts:
        words, payload = self.words, self.payload
        if words.is_read and payload.is_read:
            message = f"its cells do not each have one word for each row of {self.name}"
            differs = words.hash.digest() != payload.hash.digest()
            yield Check(differs, message, f"{payload.count:,} rows", f"{words.count:,} words")
