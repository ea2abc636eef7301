"""Cases for the three fields of a word, its kind, and patterns that are no word (§1, §4)."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, family, survives
from conformance.suite.mortie.words.draws import EDGE_ORDERS
from conformance.suite.mortie.words.operations import (
    WORD_BASE_CELL,
    WORD_FROM_NESTED,
    WORD_IS_POINT,
    WORD_IS_VALID,
    WORD_ORDER,
    WORD_TO_NESTED,
)
from conformance.suite.mortie.words.samples import Named, cell, in_every_base_cell, point, put_to, with_suffix
from conformance.suite.mortie.words.string_operations import WORD_FROM_DECIMAL, WORD_TO_DECIMAL
from reference.mortie.exact.words import pack
from reference.mortie.layout import (
    BASE_CELLS,
    BODY_TUPLES,
    FIRST_POINT_SUFFIX,
    FIRST_TAIL_SUFFIX,
    MAX_ORDER,
    PREFIX_SHIFT,
    SUFFIX_BITS,
)
from reference.mortie.requirements import words as required

_SUFFIXES = 1 << SUFFIX_BITS
_CODEC = (WORD_FROM_NESTED, WORD_TO_NESTED)
_READERS = (WORD_TO_NESTED, WORD_ORDER, WORD_BASE_CELL, WORD_IS_POINT, WORD_TO_DECIMAL)


@put_to(
    required.PREFIX, *_CODEC, WORD_BASE_CELL, WORD_IS_VALID, hunts="The base cell stored without its + 1."
)
def base_cells() -> Named:
    return ((f"base{base_cell}", pack(base_cell, ())) for base_cell in range(BASE_CELLS))


@put_to(required.PREFIX, WORD_BASE_CELL, WORD_IS_VALID, hunts="A full body that is rounded into the prefix.")
def last_words() -> Named:
    for base_cell in range(BASE_CELLS):
        yield f"base{base_cell}", pack(base_cell, (3,) * MAX_ORDER, point=True)


@put_to(required.BODY, *_CODEC, hunts="Tuples in the wrong place or order, or with their two bits swapped.")
def single_tuples() -> Named:
    for order in range(1, BODY_TUPLES + 1):
        for value in (1, 2):
            tuples = [value if place == order else 0 for place in range(1, BODY_TUPLES + 1)]
            yield f"order{order}-is-{value}", pack(0, tuples)


@put_to(required.BODY, *_CODEC, hunts="A short path that is aligned to the low end of the body.")
def short_paths() -> Named:
    return ((f"order{order}", cell(order % 6, order, seed=order)) for order in range(1, BODY_TUPLES + 1))


@put_to(
    required.ORDER_SUFFIX, *_CODEC, WORD_ORDER, hunts="An order inferred from the last tuple that is set."
)
def first_children() -> Named:
    return ((f"order{order}", pack(2, (0,) * order)) for order in range(BODY_TUPLES + 1))


@put_to(required.ORDER_SUFFIX, *_CODEC, WORD_ORDER, hunts="Order 27 taken for the start of the tail.")
def full_bodies() -> Named:
    return in_every_base_cell(range(BODY_TUPLES, BODY_TUPLES + 1))


@put_to(required.TAIL_SUFFIX, *_CODEC, WORD_ORDER, hunts="Blocks of four, or children before their parent.")
def area_tails() -> Named:
    return in_every_base_cell(range(FIRST_TAIL_SUFFIX, FIRST_POINT_SUFFIX))


@put_to(required.POINT_SUFFIX, WORD_TO_NESTED, WORD_ORDER, hunts="Points read in blocks of five, like areas.")
def point_tails() -> Named:
    return in_every_base_cell(range(FIRST_POINT_SUFFIX, _SUFFIXES))


@put_to(required.KIND, WORD_IS_POINT, WORD_IS_VALID, hunts="A wrong border between areas and points.")
def every_suffix() -> Named:
    for base_cell in (0, 11):
        yield from (
            (f"base{base_cell}-suffix{each}", with_suffix(base_cell, each)) for each in range(_SUFFIXES)
        )


@put_to(required.MIXED_WORDS, WORD_TO_NESTED, WORD_ORDER, WORD_TO_DECIMAL, hunts="One order for a batch.")
def mixed_orders() -> Named:
    return ((f"order{order}", pack(0, (0,) * order)) for order in (5, 27, 0, 18))


@put_to(required.MIXED_WORDS, WORD_IS_POINT, WORD_ORDER, hunts="One kind for a batch.")
def mixed_kinds() -> Named:
    yield from {"area": cell(0, 5), "point": point(0), "later-area": cell(1, 5)}.items()


@put_to(
    required.UNSIGNED,
    *_CODEC,
    WORD_TO_DECIMAL,
    WORD_FROM_DECIMAL,
    hunts="A word or id that passes through int32, int64 or binary64.",
)
def narrow_types() -> Named:
    for base_cell in (5, 6, 7, 11):
        for order in EDGE_ORDERS:
            yield f"base{base_cell}-order{order}", pack(base_cell, (3,) * order)


@put_to(required.ZERO_FILL, WORD_FROM_NESTED, WORD_FROM_DECIMAL, hunts="Unused tuples filled with ones.")
def last_children() -> Named:
    return ((f"order{order}", pack(1, (3,) * order)) for order in range(BODY_TUPLES))


@put_to(required.ZERO_FILL, WORD_IS_VALID, hunts="A test for stray bits that reaches into the last tuple.")
def full_paths() -> Named:
    return ((f"order{order}", pack(6, (3,) * order)) for order in range(1, MAX_ORDER + 1))


@put_to(required.ZERO_FILL, *_READERS, WORD_IS_VALID, hunts="A crash on stray bits.", intent=survives)
def stray_bits() -> Named:
    yield "just-below-order4", cell(3, 4) | 1 << PREFIX_SHIFT - 9
    yield "last-bit-order26", cell(3, 26) | 1 << SUFFIX_BITS
    yield "all-below-order0", cell(3, 0) | (1 << PREFIX_SHIFT) - _SUFFIXES


def _with_prefix(prefix: int) -> Named:
    for name, word in {"bare": cell(0, 0), "order9": cell(0, 9), "point": point(0)}.items():
        yield f"prefix{prefix}-{name}", word % (1 << PREFIX_SHIFT) | prefix << PREFIX_SHIFT


@put_to(required.INVALID_PREFIX, WORD_IS_VALID, hunts="A prefix that is checked only against 0.")
def high_prefixes() -> Named:
    for prefix in (13, 14, 15):
        yield from _with_prefix(prefix)
    yield "all-ones", 2**64 - 1


@put_to(required.INVALID_PREFIX, *_READERS, hunts="A table of base cells read past its end.", intent=survives)
def read_high_prefixes() -> Named:
    yield from _with_prefix(13)
    yield "all-ones", 2**64 - 1


@put_to(required.NULL_WORD, WORD_IS_VALID, hunts="Only the word 0 taken as empty, or not even that.")
def prefix_zero() -> Named:
    return _with_prefix(0)


@put_to(required.NULL_WORD, *_READERS, hunts="A base cell of -1 that underflows.", intent=survives)
def read_prefix_zero() -> Named:
    return _with_prefix(0)


@family(required.CELL_RANGE, WORD_FROM_NESTED, hunts="A crash on an id or order that has no word.")
def no_such_cell() -> Iterator[Draft]:
    for order in (0, 14, 27, 29):
        yield survives(f"one-past-order{order}", nested=BASE_CELLS * 4**order, order=order)
    yield survives("largest-id", nested=2**64 - 1, order=MAX_ORDER)
    for order in (-1, 30, 32, 256):
        yield survives(f"order{order}", nested=0, order=order)
