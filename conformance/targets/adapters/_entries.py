"""Helpers that declare an adapter's entry points."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

Function = Callable[..., Any]


def batched(function: Function) -> Function:
    """The function takes a list for each parameter, and returns a result for each row."""
    entry = partial(function)
    entry.batched = True  # type: ignore[attr-defined]
    return entry


def given(owner: object, name: str) -> Callable[[Function], Any]:
    """Offer an entry point only in the releases that have this attribute."""
    return lambda function: function if hasattr(owner, name) else None


def unsigned(values: Sequence[int]) -> Any:
    return np.array(values, dtype=np.uint64)


def integers(values: Sequence[int]) -> Any:
    """An array that holds any integers exactly, so that it is the library which refuses them."""
    if all(0 <= value < 2**64 for value in values):
        return unsigned(values)
    return np.array(values, dtype=np.int64 if all(-(2**63) <= value < 2**63 for value in values) else object)


def ragged(groups: Sequence[Sequence[int]]) -> tuple[Any, Any]:
    """Return the groups' words end to end, and the offsets at which the groups start and the last ends."""
    return unsigned([word for group in groups for word in group]), np.cumsum([0, *map(len, groups)])


def paired(columns: Sequence[Any]) -> Any:
    """Turn arrays of any integer dtypes into one record for each row, with no value changed."""
    return np.stack(columns, axis=-1, dtype=object)


def sorted_tocs(times: Sequence[dict[str, Any]], from_time: Function, from_range: Function) -> Any:
    """Sort the encoders' words in the dtype that the encoders give them."""
    instants = unsigned([each["start"] for each in times if each["end"] is None])
    ranges = [each for each in times if each["end"] is not None]
    starts, ends = (unsigned([each[bound] for each in ranges]) for bound in ("start", "end"))
    return np.sort(np.concatenate([from_time(instants), from_range(starts, ends)]))


def datetime_of(utc: str) -> Any:
    """Nanoseconds hold only the years 1678 to 2261, so other dates are given in whole seconds."""
    return np.datetime64(utc if "1678" <= utc < "2262" else utc.partition(".")[0])
