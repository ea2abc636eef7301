"""Directory entries on their way through the validator, and how equal ones are found in bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.validate.stt.spill import Spill, joined
from reference.stt import limits
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.screen import Ints, Mask
from reference.stt.fast.varint import Words

Key = Sequence[NDArray[Any]]
"""Columns, the most significant first."""

STRETCH_SHIFT = 32
ROW_BYTES = 256
"""The memory that an entry takes while it is checked."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_PARTITION_BITS = 10


@dataclass(frozen=True, eq=False)
class Rows(Entries):
    index: Ints
    """Rises through the directory: the number of a stretch of leaves, and below it the row in that."""
    weight: Ints
    """How many entries of its blob a row stands for."""
    mark: Words
    """A hash of the address, the blob or the features, as the step in hand needs."""

    @classmethod
    def of(cls, entries: Entries, stretch: int) -> "Rows":
        count = len(entries)
        index = np.arange(count) + (stretch << STRETCH_SHIFT)
        return cls(**vars(entries), index=index, weight=np.ones_like(index), mark=np.zeros(count, np.uint64))


NO_ROWS = Rows.of(Entries.zeros(0), 0)


def falls(*columns: NDArray[np.generic]) -> Mask:
    """Mark each row that sorts before the one above it."""
    fell, tied = np.zeros(len(columns[0]), np.bool_), np.ones(max(len(columns[0]) - 1, 0), np.bool_)
    for column in columns:
        fell[1:] |= tied & np.less(column[1:], column[:-1])
        tied &= column[1:] == column[:-1]
    return fell


def ordering(*key: NDArray[Any]) -> Ints:
    """Sort by as few columns as will do."""
    order, varied = np.arange(len(key[0])), [column for column in key if (column != column[:1]).any()]
    for columns in (varied[:2], varied) if varied else ():
        if falls(*(column[order] for column in varied)).any():
            order = np.lexsort(columns[::-1])
    return order


def mixed(key: Key) -> Words:
    """Return a hash of each row."""
    found = np.zeros(len(key[0]), np.uint64)
    for column in key:
        found = (found ^ found >> np.uint64(29) ^ column.astype(np.uint64)) * _MIXER
    return found


def partition(marks: Words) -> Ints:
    """Return keys for a `Spill` that spread evenly and keep equal marks together."""
    return (marks * _MIXER >> np.uint64(64 - _PARTITION_BITS)).view(np.int64)


def among(values: NDArray[Any], ascending: NDArray[Any]) -> Mask:
    if not len(ascending):
        return np.zeros(len(values), np.bool_)
    return np.asarray(ascending.take(np.searchsorted(ascending, values), mode="clip") == values)


def condensed(chunks: Iterable[Rows], condense: Callable[[Rows], Rows]) -> Rows:
    """Return what `condense` would make of all the chunks together."""
    parts: list[Rows] = []
    for chunk in chunks:
        parts.append(condense(chunk))
        limits.held_entries().check(held := sum(map(len, parts)))
        if held > 2 * len(parts[0]):
            parts = [condense(joined(parts))]
    return parts[0] if len(parts) == 1 else condense(joined([NO_ROWS, *parts]))


def repeats(spill: Spill[Rows], key_of: Callable[[Rows], Key]) -> Iterator[tuple[Rows, Mask]]:
    """Mark each row whose key an earlier entry has. Equal keys must have been added with equal ones."""

    def firsts(rows: Rows) -> Rows:
        order = ordering(*(key := key_of(rows)), rows.index)
        return rows[order[changes(*(column[order] for column in key))]]

    for batch in spill.batches():
        originals = np.sort(condensed(batch.chunks(), firsts).index)
        yield from ((rows, ~among(rows.index, originals)) for rows in batch.chunks())


@dataclass(frozen=True)
class _Marks:
    values: Words


class Recurrences:
    """Finds the marks that are added more than once."""

    def __init__(self) -> None:
        self._spill = Spill(_Marks(np.empty(0, np.uint64)))

    def add(self, marks: Words) -> None:
        marks = np.sort(marks)
        # Two of a kind say all, so that no partition grows with one mark.
        marks = np.concatenate((marks[:2], marks[2:][marks[2:] != marks[:-2]]))
        self._spill.add(_Marks(marks), partition(marks))

    def finish(self) -> Words:
        """Return them in rising order."""
        found = []
        with closing(self._spill):
            for batch in self._spill.batches():
                marks = np.sort(joined(list(batch.chunks())).values)
                again = marks[~changes(marks)]
                found.append(again[changes(again)])
        return np.sort(np.concatenate(found))

    def close(self) -> None:
        self._spill.close()
