"""Cases for coarsening, containment, children and sort order (§1, §2, §4, §8)."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from random import Random

from conformance import wire
from conformance.suite.engine.expectation import OneOf
from conformance.suite.engine.family import Draft, Family, accepts, expects, family, survives
from conformance.suite.engine.operation import Operation
from conformance.suite.mortie.words.draws import EDGE_ORDERS
from conformance.suite.mortie.words.operations import WORD_CHILDREN, WORD_COARSEN, WORD_CONTAINS, WORD_SORT
from conformance.suite.mortie.words.samples import cell, path, point, with_suffix
from reference.mortie.exact.words import from_nested, pack, to_nested, unpack
from reference.mortie.layout import (
    BASE_CELLS,
    BODY_TUPLES,
    FIRST_POINT_SUFFIX,
    FIRST_TAIL_SUFFIX,
    MAX_ORDER,
    PREFIX_SHIFT,
    SUFFIX_BITS,
    SUFFIX_MASK,
)
from reference.mortie.requirements import words as required
from reference.mortie.requirements.ranks import RANK_ORDER
from reference.mortie.requirements.strings import PREFIX_IS_ANCESTOR

_TAILS = range(FIRST_TAIL_SUFFIX, SUFFIX_MASK + 1)


@family(required.TRUNCATION, WORD_COARSEN, hunts="A cut that is one tuple off, or that keeps the old suffix.")
def to_every_order() -> Iterator[Draft]:
    for order in range(MAX_ORDER):
        base_cell = order % BASE_CELLS
        yield accepts(f"area-to-order{order}", word=cell(base_cell, MAX_ORDER, order), order=order)
        yield accepts(f"point-to-order{order}", word=point(base_cell, order), order=order)
        yield accepts(f"child-to-order{order}", word=cell(base_cell, order + 1, order), order=order)


@family(required.TRUNCATION, WORD_COARSEN, hunts="t28 read from a point's suffix as from an area's.")
def out_of_the_tail() -> Iterator[Draft]:
    for base_cell in (0, 7):
        for suffix in _TAILS:
            word = with_suffix(base_cell, suffix)
            for order in (27, 28):
                yield accepts(f"base{base_cell}-suffix{suffix}-to-order{order}", word=word, order=order)


@family(required.TRUNCATION, WORD_COARSEN, hunts="An area that changes although there is nothing to cut.")
def to_own_order() -> Iterator[Draft]:
    return (accepts(f"order{order}", word=cell(9, order), order=order) for order in EDGE_ORDERS)


@family(required.TRUNCATION, WORD_COARSEN, hunts="A suffix that is taken for the order, or a cut of 32 bits.")
def from_each_kind() -> Iterator[Draft]:
    for suffix in (17, 26, 27, 28, 43):
        for order in (0, 1, 13, 14, 16):
            yield accepts(f"suffix{suffix}-to-order{order}", word=with_suffix(11, suffix), order=order)
    for suffix in _TAILS:
        word = with_suffix(6, suffix)
        if suffix >= FIRST_POINT_SUFFIX:
            forms = tuple(wire.encode(wire.U64, each) for each in (from_nested(*to_nested(word)), word))
            either = OneOf("a point may stay a point at order 29", forms, or_refusal=True)
            yield expects(f"suffix{suffix}-to-order29", either, word=word, order=MAX_ORDER)
        elif unpack(word).order == MAX_ORDER:
            yield accepts(f"suffix{suffix}-to-order29", word=word, order=MAX_ORDER)


@family(required.ZERO_FILL, WORD_COARSEN, hunts="Coarsening that rewrites the suffix and leaves the body.")
def clears_the_cut() -> Iterator[Draft]:
    word = pack(4, (3,) * MAX_ORDER)
    return (accepts(f"order{order}", word=word, order=order) for order in range(BODY_TUPLES))


@family(required.NO_REFINEMENT, WORD_COARSEN, hunts="A negative shift when the target order is the finer.")
def to_finer_order() -> Iterator[Draft]:
    for order, target in ((0, 1), (5, 29), (27, 28), (28, 29)):
        yield survives(f"order{order}-to-{target}", word=cell(2, order), order=target)
    yield survives("point-to-29", word=point(2), order=MAX_ORDER)


@family(required.CELL_RANGE, WORD_COARSEN, hunts="A crash on a target order that does not exist.")
def to_no_order() -> Iterator[Draft]:
    return (survives(f"order{order}", word=cell(2, 9), order=order) for order in (-1, 30, 256))


def _with_no_cell(word: int, operation: Operation) -> Iterator[Draft]:
    if operation is WORD_CONTAINS:
        yield survives("outer", outer=word, inner=cell(2, 9))
        yield survives("inner", outer=cell(2, 9), inner=word)
    else:
        yield survives("order1", word=word, order=1)


NO_CELL = [
    Family(
        requirement,
        operation,
        operation.name.removeprefix("word_"),
        "A crash on a pattern that names no cell.",
        partial(_with_no_cell, word, operation),
    )
    for requirement, word in ((required.NULL_WORD, 0), (required.INVALID_PREFIX, 13 << PREFIX_SHIFT | 1))
    for operation in (WORD_COARSEN, WORD_CONTAINS, WORD_CHILDREN)
]


@family(PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A subtree whose range of words is one short or one long.")
def subtree_ends() -> Iterator[Draft]:
    for order in (1, 2, 13, 14, 24, 25, 26, 27):
        base_cell, stem, rest = order % BASE_CELLS, path(order - 1), MAX_ORDER - order
        inners = {
            "itself": pack(base_cell, (*stem, 1)),
            "first-cell": pack(base_cell, (*stem, 1, *[0] * rest)),
            "last-point": pack(base_cell, (*stem, 1, *[3] * rest), point=True),
            "point-before": pack(base_cell, (*stem, 0, *[3] * rest), point=True),
            "next-sibling": pack(base_cell, (*stem, 2)),
            "other-base-cell": pack((base_cell + 8) % BASE_CELLS, (*stem, 1)),
        }
        for name, inner in inners.items():
            yield accepts(f"order{order}-{name}", outer=inners["itself"], inner=inner)


@family(PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A first child taken to hold its parent, whose body it has.")
def child_and_parent() -> Iterator[Draft]:
    for order in (0, 12, 26, 27, 28):
        parent, child = pack(3, path(order)), pack(3, (*path(order), 0))
        yield accepts(f"order{order}-down", outer=parent, inner=child)
        yield accepts(f"order{order}-up", outer=child, inner=parent)


@family(PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A comparison that skips the prefix or reads it as signed.")
def whole_base_cells() -> Iterator[Draft]:
    for outer in (0, 5, 6, 7, 11):
        for inner in (outer, (outer + 1) % BASE_CELLS):
            last = pack(inner, (3,) * MAX_ORDER, point=True)
            yield accepts(f"base{outer}-and-{inner}", outer=cell(outer, 0), inner=last)


@family(
    PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A range test, though points lie outside their cell's block."
)
def within_the_tail() -> Iterator[Draft]:
    for outer in (27, 28, 29, 33, 37, 38, 43, 47):
        for inner in _TAILS:
            yield accepts(
                f"suffix{outer}-and-{inner}", outer=with_suffix(8, outer), inner=with_suffix(8, inner)
            )


@family(PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A tail that is compared without the body or the prefix.")
def one_tuple_apart() -> Iterator[Draft]:
    for order in (27, 28, 29):
        tuples = path(MAX_ORDER, seed=order)
        outer = pack(9, tuples[:order])
        for place in sorted({0, 1, 12, 13, 14, 25, 26, order - 1}):
            for bit in (1, 2):
                moved = (*tuples[:place], tuples[place] ^ bit, *tuples[place + 1 :])
                inner = pack(9, moved, point=True) if bit == 1 else pack(9, moved[:order])
                yield accepts(f"order{order}-tuple{place + 1}-bit{bit}", outer=outer, inner=inner)
        for base_cell in (1, 7, 10):
            yield accepts(f"order{order}-area-in{base_cell}", outer=outer, inner=pack(base_cell, tuples))
            yield accepts(f"order{order}-point-in{base_cell}", outer=outer, inner=point(base_cell, order))


@family(PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A mask that is one bit out at some order.")
def at_every_order() -> Iterator[Draft]:
    for order in range(1, BODY_TUPLES):
        stem, rest = path(order - 1, seed=order), MAX_ORDER - order
        outer = pack(6, (*stem, 0))
        yield accepts(f"order{order}-last", outer=outer, inner=pack(6, (*stem, 0, *[3] * rest)))
        yield accepts(f"order{order}-next", outer=outer, inner=pack(6, (*stem, 1, 0)))
    for order in (27, 28, 29):
        for coarser in (0, 26, 27):
            yield accepts(
                f"zeros-{order}-and-{coarser}", outer=pack(6, (0,) * order), inner=pack(6, (0,) * coarser)
            )
    for order in (0, 1, 27, 28, 29):
        last = pack(11, (3,) * MAX_ORDER, point=True)
        yield accepts(f"last-of-all-{order}", outer=pack(11, (3,) * order), inner=last)


@family(PREFIX_IS_ANCESTOR, WORD_CONTAINS, hunts="A cell's point found by a fixed step between suffixes.")
def own_point() -> Iterator[Draft]:
    for t28, t29 in product(range(4), repeat=2):
        outer = pack(4, (*path(BODY_TUPLES), t28, t29))
        for name, tail in {"own": (t28, t29), "cousin": (t28 ^ 1, t29), "sibling": (t28, t29 ^ 2)}.items():
            inner = pack(4, (*path(BODY_TUPLES), *tail), point=True)
            yield accepts(f"tail{t28}{t29}-{name}", outer=outer, inner=inner)


@family(required.POINT_AS_CONTAINER, WORD_CONTAINS, hunts="A crash when the outer word is a point.")
def point_outside() -> Iterator[Draft]:
    yield survives("itself", outer=point(1), inner=point(1))
    yield survives("its-cell", outer=point(1), inner=cell(1, MAX_ORDER))


@family(RANK_ORDER, WORD_CHILDREN, hunts="Children by rows, or by even steps where the tail has gaps.")
def descendants() -> Iterator[Draft]:
    for order, depth in (
        (0, 0),
        (0, 1),
        (0, 3),
        (12, 2),
        (23, 2),
        (25, 2),
        (26, 2),
        (26, 3),
        (27, 1),
        (27, 2),
    ):
        yield accepts(f"order{order}-depth{depth}", word=cell(7 + depth, order), order=order + depth)
    for suffix in range(FIRST_TAIL_SUFFIX, FIRST_POINT_SUFFIX, 5):
        yield accepts(f"suffix{suffix}-depth1", word=with_suffix(2, suffix), order=MAX_ORDER)
    yield accepts("order29-depth0", word=cell(2, MAX_ORDER), order=MAX_ORDER)


@family(RANK_ORDER, WORD_CHILDREN, hunts="A step that is wrong at one order, or an end that carries over.")
def last_children() -> Iterator[Draft]:
    for order in range(MAX_ORDER):
        yield accepts(f"order{order}", word=pack((6, 11)[order % 2], (3,) * order), order=order + 1)
    yield accepts("base6", word=cell(6, 0), order=2)
    for suffix in (26, 27, 28, 43, 47):
        word = with_suffix(11, suffix)
        yield accepts(f"suffix{suffix}-itself", word=word, order=unpack(word).order)


@family(required.CELL_RANGE, WORD_CHILDREN, hunts="A crash on an order at which a cell has no children.")
def no_children() -> Iterator[Draft]:
    yield survives("coarser", word=cell(2, 5), order=4)
    yield survives("order30", word=cell(2, 28), order=30)


def _scrambled(name: str, words: Sequence[int]) -> Draft:
    rng = Random(name)
    return accepts(name, words=sorted(words, key=lambda _: rng.random()))


@family(required.Z_ORDER, WORD_SORT, hunts="Sorting by string, by order or by NESTED id.")
def curve() -> Iterator[Draft]:
    yield _scrambled("one-line-of-descent", [pack(1, (0,) * order) for order in range(MAX_ORDER + 1)])
    tree = [(), *((a,) for a in range(4)), *((a, b) for a in range(4) for b in range(4))]
    yield _scrambled("two-levels", [pack(2, tuples) for tuples in tree])
    yield _scrambled(
        "across-the-sign", [cell(base_cell, order) for base_cell in (0, 5, 6) for order in (0, 3)]
    )
    yield _scrambled("duplicates", [cell(3, order % 3) for order in range(7)])
    yield accepts("nothing", words=[])


@family(required.Z_ORDER, WORD_SORT, hunts="Points placed beside their cells, or keys in binary64.")
def one_body() -> Iterator[Draft]:
    for base_cell in (0, 11):
        yield _scrambled(f"base{base_cell}", [with_suffix(base_cell, suffix) for suffix in (27, *_TAILS)])


@family(required.UNSIGNED, WORD_SORT, hunts="A signed sort, which puts base cells 7 to 11 first.")
def across_bit_63() -> Iterator[Draft]:
    yield accepts("neighbours", words=[cell(7, 0), pack(6, (3,) * MAX_ORDER, point=True)])
    yield _scrambled("base-cells", [cell(base_cell, 0) for base_cell in range(BASE_CELLS)])


@family(required.Z_ORDER, WORD_SORT, hunts="A comparison that skips a bit, or subtracts in too few.")
def one_bit_apart() -> Iterator[Draft]:
    first = pack(7, (0,) * BODY_TUPLES)
    bits = reversed(range(SUFFIX_BITS, PREFIX_SHIFT))
    yield accepts("descending", words=[*(first | 1 << bit for bit in bits), first])
