"""The packed morton word (§1) and its kind (§4).

Apart from `is_valid`, `is_canonical` and `canonical`, every function refuses a word that is not canonical.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from reference.mortie.fast import _paths
from reference.mortie.fast._chunks import map_chunks
from reference.mortie.fast._inputs import Flags, Orders, Words, as_orders, as_unsigned, first
from reference.mortie.fast._paths import FIRST_WORD, LEVELS, ORDERS, POINT, SHIFTS, UNUSED, checked_suffixes
from reference.mortie.layout import BASE_CELLS, FIRST_POINT_SUFFIX, MAX_ORDER, PREFIX_SHIFT
from reference.mortie.requirements.words import CELL_RANGE, UNSIGNED
from reference.requirement import Rejected


def as_words(words: ArrayLike) -> Words:
    """Return the values as uint64, refusing floats and negative integers. The bits are not examined."""
    return as_unsigned(words, "word", UNSIGNED)


def _each(function: Callable[..., Any], dtype: DTypeLike, *inputs: NDArray[Any]) -> NDArray[Any]:
    def kernel(*pieces: NDArray[Any]) -> None:
        pieces[-1][:] = function(*pieces[:-1])

    return map_chunks(kernel, inputs, [dtype])[0]


def is_valid(words: ArrayLike) -> Flags:
    """Return where the prefix names a base cell. The fill value 0 does not."""
    return _each(_paths.has_base_cell, np.bool_, as_words(words))


def is_canonical(words: ArrayLike) -> Flags:
    """Return where a word is valid and has no bit set below its order."""

    def test(piece: Words) -> Any:
        return _paths.has_base_cell(piece) & (piece & UNUSED.take(_paths.suffixes_of(piece)) == 0)

    return _each(test, np.bool_, as_words(words))


def canonical(words: ArrayLike) -> Words:
    """Return valid words with the bits below their order cleared."""

    def clear(piece: Words) -> Any:
        _paths.check_prefixes(piece)
        return piece & ~UNUSED.take(_paths.suffixes_of(piece))

    return _each(clear, np.uint64, as_words(words))


def order_of(words: ArrayLike) -> NDArray[np.int64]:
    """Return the orders. That of a point is 29."""
    return _each(lambda piece: ORDERS.take(checked_suffixes(piece)), np.int64, as_words(words))


def base_cell_of(words: ArrayLike) -> NDArray[np.int64]:
    """Return the base cells, from 0 to 11."""

    def read(piece: Words) -> Any:
        checked_suffixes(piece)
        return piece - FIRST_WORD >> PREFIX_SHIFT

    return _each(read, np.int64, as_words(words))


def is_point(words: ArrayLike) -> Flags:
    """Return where a word is a point and not an area."""
    return _each(lambda piece: checked_suffixes(piece) >= FIRST_POINT_SUFFIX, np.bool_, as_words(words))


def from_nested(nested: ArrayLike, order: ArrayLike, point: bool = False) -> Words:
    """Return the area words of HEALPix NESTED ids, or with `point` the point words of ids at order 29."""
    orders = as_orders(order)
    if point and np.any(wrong := orders != MAX_ORDER):
        raise Rejected(CELL_RANGE, f"a point has order {MAX_ORDER}, not {first(orders, wrong)}")

    def pack(ids: Words, orders: Orders) -> Words:
        shifts = SHIFTS.take(orders)
        if (wrong := ids >= BASE_CELLS << PREFIX_SHIFT >> shifts).any():
            raise Rejected(CELL_RANGE, f"order {first(orders, wrong)} has no NESTED id {first(ids, wrong)}")
        return _paths.words_of((ids << shifts) + FIRST_WORD, orders + point)

    return _each(pack, np.uint64, as_unsigned(nested, "NESTED id", CELL_RANGE), orders)


def to_nested(words: ArrayLike) -> tuple[Words, NDArray[np.int64]]:
    """Return the NESTED ids and the orders. A point has those of the order-29 cell on its path."""

    def kernel(piece: Words, nested: Words, orders: NDArray[np.int64]) -> None:
        suffixes = checked_suffixes(piece)
        orders[:] = ORDERS.take(suffixes)
        np.right_shift(_paths.paths_of(piece, suffixes) - FIRST_WORD, SHIFTS.take(orders), out=nested)

    nested, orders = map_chunks(kernel, [as_words(words)], [np.uint64, np.int64])
    return nested, orders


def coarsen(words: ArrayLike, order: ArrayLike) -> Words:
    """Return the cells at `order` that hold the words. A word that is no finer than that is unchanged."""
    orders = as_orders(order)

    def cut(piece: Words, orders: Orders) -> Words:
        suffixes = checked_suffixes(piece)
        return _paths.words_of(_paths.paths_of(piece, suffixes), np.minimum(LEVELS.take(suffixes), orders))

    return _each(cut, np.uint64, as_words(words), np.where(orders == MAX_ORDER, POINT, orders))


def contains(outer: ArrayLike, inner: ArrayLike) -> Flags:
    """Return where `inner` is `outer` or lies within it. A point holds only itself."""

    def test(big: Words, small: Words) -> Any:
        big_suffixes, small_suffixes = checked_suffixes(big), checked_suffixes(small)
        levels = LEVELS.take(big_suffixes)
        apart = _paths.paths_of(big, big_suffixes) ^ _paths.paths_of(small, small_suffixes)
        return (apart >> SHIFTS.take(levels) == 0) & (LEVELS.take(small_suffixes) >= levels)

    return _each(test, np.bool_, as_words(outer), as_words(inner))


def children(words: ArrayLike, order: int) -> Words:
    """Return the cells at `order` within areas of one order, ascending along a new last axis."""
    order = int(as_orders(operator.index(order)))
    parents = as_words(words)
    nested, orders = to_nested(parents)
    if np.any(barren := is_point(parents) | (orders > order)):
        raise Rejected(CELL_RANGE, f"the word {first(parents, barren):#018x} holds no cell of order {order}")
    depth = order - int(orders.min(initial=order))
    if np.any(orders != order - depth):
        raise ValueError(
            "the words have several orders, so their children form no array; take each order alone"
        )
    return from_nested(nested[..., None] << 2 * depth | np.arange(4**depth, dtype=np.uint64), order)
