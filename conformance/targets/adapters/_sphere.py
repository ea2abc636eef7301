"""What the adapters of HEALPix libraries share: NESTED ids as words, and one call for each setting."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._entries import Function, batched

AUTHALIC, SPHERICAL = "authalic", "geodetic-spherical"


def per_setting(data: int, dtype: Any) -> Callable[[Function], Function]:
    """Make a batched entry point of a function that takes `data` arrays and then single settings."""

    def declare(function: Function) -> Function:
        def entry(*columns: Sequence[Any]) -> Any:
            arrays = [np.array(column, dtype=dtype) for column in columns[:data]]
            settings = [column[0] for column in columns[data:]]
            if all(columns[data + i].count(each) == len(arrays[0]) for i, each in enumerate(settings)):
                return function(*arrays, *settings)
            groups: dict[tuple[Any, ...], list[int]] = {}
            for row in range(len(arrays[0])):
                groups.setdefault(tuple(column[row] for column in columns[data:]), []).append(row)
            results = {}
            for setting, rows in groups.items():
                results.update(_by_row(rows, function(*(array[rows] for array in arrays), *setting)))
            return [results[row] for row in sorted(results)]

        return batched(entry)

    return declare


def _by_row(rows: Sequence[int], values: Any) -> dict[int, Any]:
    if len(values) != len(rows):
        raise RuntimeError(f"the library gave {len(values)} results for {len(rows)} inputs")
    return {row: values[index] for index, row in enumerate(rows)}


def per_order(function: Function) -> Function:
    """Make a batched entry point for words of a function that takes NESTED ids, an order and a convention."""
    grouped = per_setting(1, np.int64)(function)

    def entry(words: Sequence[int], conventions: Sequence[str | None]) -> Any:
        cells = [cell_of(word) for word in words]
        return grouped([cell[0] for cell in cells], [cell[1] for cell in cells], conventions)

    return batched(entry)


def words_of(nested: Any, order: int) -> Any:
    """Return the area words of NESTED ids. An id that is out of range gives an invalid word."""
    path = (np.asarray(nested).astype(np.uint64) + np.uint64(4**order)) << np.uint64(60 - 2 * order)
    if order <= 27:
        return path | np.uint64(order)
    t28, t29 = path >> np.uint64(4) & np.uint64(3), path >> np.uint64(2) & np.uint64(3)
    return path & ~np.uint64(63) | np.uint64(order) + np.uint64(5) * t28 + t29


def cell_of(word: int) -> tuple[int, int]:
    """Return the NESTED id and the order of an area word."""
    suffix = word & 63
    if suffix > 47:
        raise ValueError("a HEALPix library has no point words")
    body = (word >> 6) - 4**27
    if suffix <= 27:
        return body >> 2 * (27 - suffix), suffix
    t28, child = divmod(suffix - 28, 5)
    return (16 * body + 4 * t28 + child - 1, 29) if child else (4 * body + t28, 28)


def positions(lon: Any, lat: Any) -> Any:
    """Pair arrays of any one shape along a new last axis, latitude first."""
    return np.stack([lat, lon], axis=-1).tolist()
