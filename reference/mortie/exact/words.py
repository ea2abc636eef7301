"""The packed morton word (§1) and its kind (§4)."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from reference import units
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
    WORD_BITS,
)
from reference.mortie.requirements.words import CELL_RANGE, INVALID_PREFIX, NULL_WORD, UNSIGNED, ZERO_FILL
from reference.requirement import Rejected


class Element(NamedTuple):
    """What a word says."""

    base_cell: int
    tuples: tuple[int, ...]
    """One stored value from 0 to 3 for each order, coarsest first."""
    point: bool = False

    @property
    def order(self) -> int:
        return len(self.tuples)


def pack(base_cell: int, tuples: Sequence[int], point: bool = False) -> int:
    check_order(len(tuples))
    if not 0 <= base_cell < BASE_CELLS:
        raise Rejected(CELL_RANGE, f"base cell {base_cell} is not from 0 to {BASE_CELLS - 1}")
    if not set(tuples) <= {0, 1, 2, 3}:
        raise Rejected(CELL_RANGE, f"the tuples {tuple(tuples)} are not all from 0 to 3")
    if point and len(tuples) != MAX_ORDER:
        raise Rejected(CELL_RANGE, f"a point has order {MAX_ORDER}, not {len(tuples)}")

    word = (base_cell + 1) << PREFIX_SHIFT
    for shift, value in zip(_BODY_SHIFTS, tuples, strict=False):
        word |= value << shift
    match tuples[BODY_TUPLES:]:
        case (t28, t29) if point:
            return word | FIRST_POINT_SUFFIX + 4 * t28 + t29
        case (t28, t29):
            return word | FIRST_TAIL_SUFFIX + TAIL_BLOCK * t28 + t29 + 1
        case (t28,):
            return word | FIRST_TAIL_SUFFIX + TAIL_BLOCK * t28
    return word | len(tuples)


def unpack(word: int) -> Element:
    """Read a word. One that is null, invalid or not zero-filled is refused; `canonical` mends the last."""
    if canonical(word) != word:
        raise Rejected(
            ZERO_FILL,
            f"the word {word:#018x} has bits set below its order",
            canonical(word),
            word,
            unit=units.WORD,
        )
    suffix = word & SUFFIX_MASK
    tuples = [word >> shift & 3 for shift in _BODY_SHIFTS[:suffix]]
    if suffix >= FIRST_POINT_SUFFIX:
        tuples += divmod(suffix - FIRST_POINT_SUFFIX, 4)
    elif suffix >= FIRST_TAIL_SUFFIX:
        t28, place = divmod(suffix - FIRST_TAIL_SUFFIX, TAIL_BLOCK)
        tuples += [t28, place - 1] if place else [t28]
    return Element((word >> PREFIX_SHIFT) - 1, tuple(tuples), suffix >= FIRST_POINT_SUFFIX)


def _shift_of(order: int) -> int:
    return PREFIX_SHIFT - 2 * order


_BODY_SHIFTS = [_shift_of(order) for order in range(1, BODY_TUPLES + 1)]


def check_order(order: int) -> None:
    if not 0 <= order <= MAX_ORDER:
        raise Rejected(CELL_RANGE, f"order {order} is not from 0 to {MAX_ORDER}")


def _check_unsigned(word: int) -> None:
    if not 0 <= word < 1 << WORD_BITS:
        raise Rejected(UNSIGNED, f"{word} is not an unsigned 64-bit word")


def is_valid(word: int) -> bool:
    """Whether the prefix names a base cell. Every body and suffix means something."""
    _check_unsigned(word)
    return 1 <= word >> PREFIX_SHIFT <= BASE_CELLS


def canonical(word: int) -> int:
    """Return a valid word with the body bits below its order cleared."""
    if not is_valid(word):
        prefix = word >> PREFIX_SHIFT
        if prefix == 0:
            raise Rejected(NULL_WORD, f"the word {word:#018x} has prefix 0, which marks an empty value")
        raise Rejected(INVALID_PREFIX, f"the word {word:#018x} has prefix {prefix}, which is no base cell")
    body_order = min(word & SUFFIX_MASK, BODY_TUPLES)
    unused = (1 << _shift_of(body_order)) - (1 << SUFFIX_BITS)
    return word & ~unused


def is_canonical(word: int) -> bool:
    """Whether a conforming writer could have made this word."""
    return is_valid(word) and canonical(word) == word


def order_of(word: int) -> int:
    return unpack(word).order


def base_cell_of(word: int) -> int:
    return unpack(word).base_cell


def is_point(word: int) -> bool:
    return unpack(word).point


def from_nested(nested: int, order: int, point: bool = False) -> int:
    """Return the word of a HEALPix NESTED id."""
    check_order(order)
    if not 0 <= nested < BASE_CELLS * 4**order:
        raise Rejected(CELL_RANGE, f"order {order} has no NESTED id {nested}")
    tuples = [nested >> 2 * below & 3 for below in reversed(range(order))]
    return pack(nested >> 2 * order, tuples, point)


def to_nested(word: int) -> tuple[int, int]:
    """Return the NESTED id and the order. A point has those of the order-29 cell on its path."""
    element = unpack(word)
    nested = element.base_cell
    for value in element.tuples:
        nested = 4 * nested + value
    return nested, element.order


def coarsen(word: int, order: int) -> int:
    """Return the cell at `order` that holds the word, or the word itself if it is no finer than that."""
    check_order(order)
    element = unpack(word)
    return pack(element.base_cell, element.tuples[:order]) if order < element.order else word


def contains(outer: int, inner: int) -> bool:
    """Whether `inner` is `outer` or lies within it. A point has no area, so it holds only itself."""
    big, small = unpack(outer), unpack(inner)
    if big.point:
        return big == small
    return big.base_cell == small.base_cell and big.tuples == small.tuples[: big.order]


def children(word: int, order: int) -> Iterator[int]:
    """Return the area cells at `order` within an area cell, in ascending order."""
    check_order(order)
    parent = unpack(word)
    if parent.point or order < parent.order:
        raise Rejected(CELL_RANGE, f"the word {word:#018x} holds no cell of order {order}")
    tails = product(range(4), repeat=order - parent.order)
    return (pack(parent.base_cell, parent.tuples + tail) for tail in tails)


def z_order(word: int) -> tuple[int, tuple[int, ...], bool, tuple[int, ...]]:
    """A sort key that spells out the order which raw words have.

    It is a preorder walk, except that points follow all the areas with the same 27 body tuples.
    """
    base_cell, tuples, point = unpack(word)
    return base_cell, tuples[:BODY_TUPLES], point, tuples[BODY_TUPLES:]
