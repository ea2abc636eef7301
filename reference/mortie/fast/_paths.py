"""A word as one 64-bit path, with the tuples of orders 28 and 29 taken out of the suffix and put in line.

A path is the prefix, 29 tuples and two zero bits. Every function here works on one flat piece.
"""

import numpy as np
from numpy.typing import NDArray

from reference.mortie.fast._inputs import Flags, Orders, Words, first
from reference.mortie.layout import (
    BASE_CELLS,
    BODY_TUPLES,
    FIRST_POINT_SUFFIX,
    FIRST_TAIL_SUFFIX,
    MAX_ORDER,
    PREFIX_SHIFT,
    SUFFIX_BITS,
    SUFFIX_MASK,
    TAIL_BLOCK,
)
from reference.mortie.requirements.words import INVALID_PREFIX, NULL_WORD, ZERO_FILL
from reference.requirement import Rejected

POINT = MAX_ORDER + 1
"""Stands for points where a table is indexed by order."""
FIRST_WORD, PAST_WORDS = 1 << PREFIX_SHIFT, BASE_CELLS + 1 << PREFIX_SHIFT

_TAILS = np.arange(16)
_PARENTS = FIRST_TAIL_SUFFIX + TAIL_BLOCK * (_TAILS >> 2)
_SUFFIXES = np.array(
    [
        *(np.full(16, order) for order in range(BODY_TUPLES + 1)),
        _PARENTS,
        _PARENTS + 1 + (_TAILS & 3),
        FIRST_POINT_SUFFIX + _TAILS,
    ],
    np.uint64,
)
"""By order, and by the four bits of the last two tuples."""

# For each suffix, the first place at which it stands in that table.
LEVELS, _TAIL_OF = np.divmod(np.unique(_SUFFIXES, return_index=True)[1], 16)
"""By suffix: the order, or `POINT`."""
ORDERS = np.minimum(LEVELS, MAX_ORDER)
_TAIL_BITS = (_TAIL_OF << 2).astype(np.uint64)

SHIFTS = (PREFIX_SHIFT - 2 * np.minimum(np.arange(POINT + 1), MAX_ORDER)).astype(np.uint64)
"""By order: how many bits of a path lie below it."""
_KEPT = ~np.uint64(0) << np.maximum(SHIFTS, SUFFIX_BITS)
UNUSED = ~(_KEPT[ORDERS] | SUFFIX_MASK)
"""By suffix: the bits that must be zero."""


def suffixes_of(words: Words) -> NDArray[np.int64]:
    return words.view(np.int64) & SUFFIX_MASK


def has_base_cell(words: Words) -> Flags:
    return words - FIRST_WORD < PAST_WORDS - FIRST_WORD


def check_prefixes(words: Words) -> None:
    if words.min() < FIRST_WORD or words.max() >= PAST_WORDS:
        word = first(words, ~has_base_cell(words))
        broken = NULL_WORD if word < FIRST_WORD else INVALID_PREFIX
        raise Rejected(
            broken, f"the word {word:#018x} has prefix {word >> PREFIX_SHIFT}, which is no base cell"
        )


def checked_suffixes(words: Words) -> NDArray[np.int64]:
    """Return the suffixes, after refusing any word that is not canonical."""
    check_prefixes(words)
    suffixes = suffixes_of(words)
    stray = UNUSED.take(suffixes)
    stray &= words
    if stray.max():
        raise Rejected(ZERO_FILL, f"the word {first(words, stray != 0):#018x} has bits set below its order")
    return suffixes


def paths_of(words: Words, suffixes: NDArray[np.int64]) -> Words:
    paths = words ^ suffixes.view(np.uint64)
    paths |= _TAIL_BITS.take(suffixes)
    return paths


def words_of(paths: Words, orders: Orders) -> Words:
    """Cut each path at its order, which may be `POINT`."""
    words = _SUFFIXES.take(16 * orders + (paths.view(np.int64) >> 2 & 15))
    words |= paths & _KEPT.take(orders)
    return words


def write_words(paths: Words, order: int, out: Words) -> None:
    """`words_of` for one order, in fewer passes. It spoils `paths`."""
    if order <= BODY_TUPLES:
        np.bitwise_or(np.bitwise_and(paths, _KEPT[order], out=paths), order, out=out)
    else:
        _SUFFIXES[order].repeat(4).take(suffixes_of(paths), out=out, mode="wrap")
        out |= np.bitwise_and(paths, _KEPT[order], out=paths)
