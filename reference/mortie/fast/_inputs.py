"""Turns arguments into integer arrays without changing a value, and finds the element to blame."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.layout import MAX_ORDER, WORD_BITS
from reference.mortie.requirements.words import CELL_RANGE
from reference.requirement import Rejected, Requirement

Words = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Orders = NDArray[np.intp]


def as_integers(values: ArrayLike, what: str) -> NDArray[Any]:
    """Return an array of an integer dtype, or of Python integers where no such dtype holds them all."""
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        return array
    if not array.size:
        return array.astype(np.int64)
    if array.dtype == object or not hasattr(values, "dtype"):
        # numpy makes floats of a list that has integers on both sides of 2^63.
        items = np.asarray(values, dtype=object)
        if all(isinstance(each, int | np.integer) and not isinstance(each, bool) for each in items.flat):
            return np.array([int(each) for each in items.flat], dtype=object).reshape(items.shape)
    raise TypeError(f"each {what} must be an integer, but these have the dtype {array.dtype}")


def as_unsigned(values: ArrayLike, what: str, below: Requirement, above: Requirement | None = None) -> Words:
    """Refuse a negative value under `below`, and one past 64 bits under `above` if that differs."""
    array = as_integers(values, what)
    if array.size and array.dtype.kind != "u":
        if (least := array.min()) < 0:
            raise Rejected(below, f"the {what} {least} is negative")
        if array.dtype == object and (greatest := array.max()) >> WORD_BITS:
            raise Rejected(above or below, f"the {what} {greatest} does not fit in 64 bits")
    return array.view(np.uint64) if array.dtype == np.int64 else array.astype(np.uint64, copy=False)


def as_orders(values: ArrayLike, what: str = "order", requirement: Requirement = CELL_RANGE) -> Orders:
    orders = as_integers(values, what)
    if np.any(wrong := (orders < 0) | (orders > MAX_ORDER)):
        raise Rejected(requirement, f"{what} {first(orders, wrong)} is not from 0 to {MAX_ORDER}")
    return orders.astype(np.intp, copy=False)


def first(values: NDArray[Any], where: Flags) -> int:
    return int(values.flat[np.argmax(where)])
