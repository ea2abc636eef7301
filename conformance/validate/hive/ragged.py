"""The rows of ragged arrays: whole in every cell, and as many as the words that locate or date them."""

import hashlib
from math import prod

import numpy as np

from conformance.validate.hive.codecs import Block
from conformance.validate.hive.layout import Layout, is_shape
from conformance.validate.hive.site import Site
from reference.mortie.hive.documents import Document, object_at
from reference.mortie.requirements.leaf_data import RAGGED_ROWS
from reference.requirement import Rejected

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


class RowsCheck:
    """Keeps a hash of the rows in each cell, which does not depend on the chunking."""

    def __init__(self, site: Site, size: int) -> None:
        self._site, self._size = site, size
        self._hash = hashlib.sha256()
        self._rows = 0
        self._is_read = False

    def start(self) -> None:
        pass

    def take(self, block: Block) -> None:
        (start,), cells = block
        lengths = np.fromiter(map(len, cells), np.int64, len(cells))
        places = np.flatnonzero(lengths)
        rows, spare = np.divmod(lengths[places], self._size)
        if spare.any():
            cell = start + int(places[spare.argmax()])
            raise Rejected(RAGGED_ROWS, f"cell {cell} does not hold whole rows of {self._size} bytes")
        self._hash.update(np.stack([places + start, rows], axis=1).tobytes())
        self._rows += int(rows.sum())

    def finish(self) -> bool:
        self._site.check(RAGGED_ROWS)
        self._is_read = True
        return True

    def compare(self, payload: "RowsCheck", name: str) -> None:
        """Hold an array of words against the array, `name`, whose rows they describe."""
        if self._is_read and payload._is_read and self._hash.digest() != payload._hash.digest():
            message = f"its cells do not each have one word for each row of {name}"
            self._site.fault(RAGGED_ROWS, message, f"{payload._rows:,} rows", f"{self._rows:,} words")
