"""mortie's words, strings, resolutions and ranks, through each of their entry points."""

from __future__ import annotations

from typing import Any

import mortie
import numpy as np

from .._entries import batched, given, paired, unsigned
from .._sphere import per_setting
from ._classes import Array, Word

_per_order = per_setting(1, np.uint64)


def _array(words: Any) -> Any:
    return Array(unsigned(words))


def _words_of(array: Any) -> list[int]:
    return [int(word) for word in array]


def word_from_nested(nested: int, order: int) -> Any:
    base_cell, rank = divmod(nested, 1 << 2 * max(order, 0))
    return mortie.norm2mort(rank, base_cell, order)


@_per_order
def word_from_nested__array(nested: Any, order: int) -> Any:
    base_cells, ranks = np.divmod(nested, np.uint64(1 << 2 * min(max(order, 0), 31)))
    return np.atleast_1d(mortie.norm2mort(ranks, base_cells, order))


@given(Array, "from_nested")
@_per_order
def word_from_nested__pandas(nested: Any, order: int) -> Any:
    return _words_of(Array.from_nested(nested, order))


def word_to_nested(word: int) -> Any:
    return mortie.mort2healpix(np.uint64(word))


def word_to_nested__array(word: int) -> Any:
    # An array must be of one order.
    (nested, _), order = mortie.mort2healpix(unsigned([word, word]))
    return nested, order


def word_to_nested__norm(word: int) -> Any:
    rank, base_cell, order = mortie.mort2norm(np.uint64(word))
    return int(base_cell) * 4**order + int(rank), order


@given(Array, "to_nested")
@batched
def word_to_nested__pandas(words: list[int]) -> Any:
    return paired(_array(words).to_nested())


@given(mortie, "orders_of")
@batched
def word_order(words: list[int]) -> Any:
    return mortie.orders_of(unsigned(words))


def word_order__infer(word: int) -> Any:
    return mortie.infer_order_from_morton(np.uint64(word))


@given(Word, "order")
def word_order__scalar(word: int) -> Any:
    return Word(word).order


@given(Array, "orders")
@batched
def word_order__pandas(words: list[int]) -> Any:
    return _array(words).orders()


@given(Array, "base_cells")
@batched
def word_base_cell(words: list[int]) -> Any:
    return _array(words).base_cells()


@given(Word, "base_cell")
def word_base_cell__scalar(word: int) -> Any:
    return Word(word).base_cell


@given(mortie, "is_point")
@batched
def word_is_point(words: list[int]) -> Any:
    return mortie.is_point(unsigned(words))


def word_is_valid(word: int) -> Any:
    # The library says no by raising.
    try:
        return mortie.validate_morton(np.uint64(word))
    except ValueError:
        return False


@_per_order
def word_coarsen(words: Any, order: int) -> Any:
    return mortie.clip2order(order, words)


@given(Array, "coarsen")
@_per_order
def word_coarsen__pandas(words: Any, order: int) -> Any:
    return _words_of(_array(words).coarsen(order))


@given(Array, "base_cells")
def word_contains(outer: int, inner: int) -> Any:
    # The library finds no common ancestor across base cells, and raises.
    pair = _array([outer, inner])
    same_base_cell = len(set(pair.base_cells())) == 1
    return same_base_cell and int(mortie.common_ancestor(unsigned([outer, inner]))) == outer


@given(mortie, "Moc")
def word_contains__moc(outer: int, inner: int) -> Any:
    return mortie.Moc(unsigned([outer])).contains(unsigned([inner]))


def word_children(word: int, order: int) -> Any:
    return mortie.generate_morton_children(np.uint64(word), order)


@given(mortie, "children_of" if hasattr(mortie, "children_of") else "MortonWord")
def word_children__array(word: int, order: int) -> Any:
    (row,) = getattr(mortie, "children_of", mortie.generate_morton_children)(unsigned([word]), order)
    return row


@given(Array, "argsort")
def word_sort(words: list[int]) -> Any:
    import pandas as pd

    return _words_of(pd.Series(_array(words)).sort_values().array)


@given(Word, "__int__")
def word_sort__scalar(words: list[int]) -> Any:
    return sorted(map(Word, words))


@given(Array, "to_decimal")
@batched
def word_to_decimal(words: list[int]) -> Any:
    return _array(words).to_decimal()


@given(Array, "decimal_repr")
@batched
def word_to_decimal__repr(words: list[int]) -> Any:
    return _array(words).decimal_repr()


@given(Word, "decimal")
def word_to_decimal__scalar(word: int) -> Any:
    return Word(word).decimal


@given(Word, "__int__")
def word_to_decimal__str(word: int) -> Any:
    return str(Word(word))


@given(mortie, "decimal_to_word")
def word_from_decimal(text: str) -> Any:
    return mortie.decimal_to_word(text)


@given(mortie, "decimal_to_word")
@batched
def word_from_decimal__array(texts: list[str]) -> Any:
    return getattr(mortie, "decimals_to_words", mortie.decimal_to_word)(texts)


@given(Array, "from_decimal")
@batched
def word_from_decimal__pandas(texts: list[str]) -> Any:
    return _words_of(Array.from_decimal(texts))


@given(mortie, "MortonWord")
def word_from_decimal__scalar(text: str) -> Any:
    return int(Word(text))


@given(Array, "to_legacy_i64")
@batched
def word_to_legacy(words: list[int]) -> Any:
    return _array(words).to_legacy_i64()


@given(Array, "from_legacy")
@batched
def word_from_legacy(legacy: list[int]) -> Any:
    return _words_of(Array.from_legacy(np.array(legacy, dtype=np.int64)))


def cell_scale(order: int) -> Any:
    return mortie.order2res(order)


@batched
def cell_scale__array(orders: list[int]) -> Any:
    return mortie.order2res(np.array(orders))


@given(mortie, "rank_to_xy")
@_per_order
def rank_to_xy(ranks: Any, depth: int) -> Any:
    return paired(mortie.rank_to_xy(ranks, depth))


@given(mortie, "rank_to_xy")
def rank_to_xy__scalar(rank: int, depth: int) -> Any:
    return mortie.rank_to_xy(rank, depth)


@given(mortie, "xy_to_rank")
@per_setting(2, np.int64)
def xy_to_rank(x: Any, y: Any, depth: int) -> Any:
    return mortie.xy_to_rank(x, y, depth)


@given(mortie, "xy_to_rank")
def xy_to_rank__scalar(x: int, y: int, depth: int) -> Any:
    return mortie.xy_to_rank(x, y, depth)
