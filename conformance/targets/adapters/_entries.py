"""Helpers that declare an adapter's entry points."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Function = Callable[..., Any]


def batched(function: Function) -> Function:
    """The function takes a list for each parameter, and returns a result for each row."""
    function.batched = True  # type: ignore[attr-defined]
    return function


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


def datetime_of(utc: str) -> Any:
    """Whole seconds are kept as seconds, since nanoseconds hold only the years 1678 to 2261."""
    return np.datetime64(utc.removesuffix(".000000000"))
