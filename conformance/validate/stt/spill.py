"""Sorts more rows into groups than fit in memory, through a temporary file."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import IO, Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from conformance.errors import CannotRun
from reference.stt.fast.encoding import changes
from reference.stt.fast.screen import Ints

Table = TypeVar("Table")
"""A dataclass of equally long arrays."""

ROWS_AT_ONCE = 1 << 17
FAMILY_SHIFT = 32
"""Keys that differ only below this bit share a batch, if they fit in one."""


def pieces(weights: Ints, most: int) -> Iterator[tuple[int, int]]:
    """Cut a sequence into runs that weigh at most `most`, or are one item."""
    totals, first = np.concatenate(([0], np.cumsum(weights))), 0
    while first < len(weights):
        last = max(first + 1, int(np.searchsorted(totals, totals[first] + most, "right")) - 1)
        yield first, last
        first = last


def joined(parts: Sequence[Table]) -> Table:
    if len(parts) == 1:
        return parts[0]
    columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])}
    return type(parts[0])(**columns)


class _Run(NamedTuple):
    """Rows in the file, by key. Each column is stored as its excess over its least value, in few bytes."""

    start: int
    form: np.dtype[Any]
    least: dict[str, Any]
    keys: Ints
    bounds: Ints


class Spill(Generic[Table]):
    """Add all rows first, then read them as often as needed. A few rows never leave memory."""

    def __init__(self, empty: Table) -> None:
        self._empty = empty
        self._waiting, self._keys = [empty], [np.empty(0, np.int64)]
        self._runs: list[_Run] = []
        self._file: IO[bytes] | None = None

    def add(self, rows: Table, keys: Ints) -> None:
        self._waiting.append(rows)
        self._keys.append(keys)
        if sum(map(len, self._keys)) > ROWS_AT_ONCE:
            self._flush()
        elif len(self._keys) > 64:
            self._gather()

    def batches(self) -> list["Batch[Table]"]:
        """Return ranges of keys in rising order. Only a batch of one key can exceed `ROWS_AT_ONCE`."""
        if not self._runs:
            self._gather()
            return [Batch(self, 0, 0, False)]
        self._flush()
        keys = np.unique(np.concatenate([run.keys for run in self._runs]))
        sizes = np.zeros(len(keys), np.int64)
        for run in self._runs:
            sizes[np.searchsorted(keys, run.keys)] += np.diff(run.bounds)
        starts = np.flatnonzero(changes(keys >> FAMILY_SHIFT))
        bounds, cuts = [*starts.tolist(), len(keys)], [0]
        for first, last in pieces(np.add.reduceat(sizes, starts), ROWS_AT_ONCE):
            start = bounds[first]
            cuts += [start + end for _, end in pieces(sizes[start : bounds[last]], ROWS_AT_ONCE)]
        return [
            Batch(self, int(keys[a]), int(keys[b - 1]), bool(sizes[a] > ROWS_AT_ONCE))
            for a, b in pairwise(cuts)
        ]

    def chunks(self) -> Iterator[Table]:
        """Yield all rows, in no useful order."""
        return self.between(0, np.iinfo(np.int64).max)

    def between(self, low: int, high: int) -> Iterator[Table]:
        """Yield the rows with these keys, `ROWS_AT_ONCE` at most at a time."""
        if not self._runs:
            self._gather()
            yield self._waiting[0]
            return
        self._flush()
        spans: list[tuple[_Run, int, int]] = []
        for run in self._runs:
            start, end = run.bounds[np.searchsorted(run.keys, (low - 1, high), "right")].tolist()
            spans += [(run, start, end)] * (start < end)
        for first, last in pieces(np.array([end - start for _, start, end in spans]), ROWS_AT_ONCE):
            yield joined([self._read(*span) for span in spans[first:last]])

    def close(self) -> None:
        if self._file:
            # Closing tries a failed write again.
            with suppress(OSError):
                self._file.close()

    def _gather(self) -> None:
        if len(self._keys) > 1:
            self._waiting, self._keys = [joined(self._waiting)], [np.concatenate(self._keys)]

    def _flush(self) -> None:
        self._gather()
        rows, keys = self._waiting[0], self._keys[0]
        self._waiting, self._keys = [self._empty], [np.empty(0, np.int64)]
        order = np.argsort(keys, kind="stable")
        for part in np.array_split(order, -(-len(keys) // ROWS_AT_ONCE)) if len(keys) else ():
            self._write({name: _unsigned(column)[part] for name, column in vars(rows).items()}, keys[part])

    def _write(self, columns: dict[str, NDArray[Any]], keys: Ints) -> None:
        least = {name: column.min() for name, column in columns.items()}
        form = np.dtype([(name, np.min_scalar_type(columns[name].max() - least[name])) for name in columns])
        records, starts = np.empty(len(keys), form), np.flatnonzero(changes(keys))
        for name, column in columns.items():
            records[name] = column - least[name]
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115  `close` closes it.
            run = _Run(self._file.seek(0, 2), form, least, keys[starts], np.append(starts, len(keys)))
            self._file.write(records.data)
            self._file.flush()
        except OSError as error:
            raise CannotRun(
                f"Cannot sort this large directory in a temporary file: {error.strerror}. "
                "Set TMPDIR to a folder with about 50 bytes free for each tile."
            ) from None
        self._runs.append(run)

    def _read(self, run: _Run, start: int, end: int) -> Table:
        assert self._file
        self._file.seek(run.start + start * run.form.itemsize)
        records = np.frombuffer(self._file.read((end - start) * run.form.itemsize), run.form)
        columns = {
            name: np.add(records[name], least, dtype=least.dtype).view(getattr(self._empty, name).dtype)
            for name, least in run.least.items()
        }
        return type(self._empty)(**columns)


@dataclass(frozen=True)
class Batch(Generic[Table]):
    spill: Spill[Table]
    low: int
    high: int
    is_crowded: bool
    """One key has too many rows to hold at once."""

    def chunks(self) -> Iterator[Table]:
        """Yield one table, or several if the batch is crowded."""
        return self.spill.between(self.low, self.high)


def _unsigned(column: NDArray[Any]) -> NDArray[Any]:
    return column.view(f"u{column.itemsize}")
