"""The operations on packed words (§1, §4)."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from conformance import wire
from conformance.limits import CHILDREN
from conformance.suite.engine.expectation import Expectation, OneOf, Survival
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.profiles import WORDS
from conformance.suite.mortie.words import draws
from conformance.suite.mortie.words.judging import judge_word
from reference.mortie.exact import words
from reference.mortie.layout import BASE_CELLS, MAX_ORDER
from reference.mortie.requirements.ranks import RANK_ORDER
from reference.mortie.requirements.strings import PREFIX_IS_ANCESTOR
from reference.mortie.requirements.words import (
    BODY,
    INVALID_PREFIX,
    KIND,
    NO_REFINEMENT,
    ORDER_SUFFIX,
    POINT_AS_CONTAINER,
    PREFIX,
    TRUNCATION,
    UNSIGNED,
    Z_ORDER,
    ZERO_FILL,
)
from reference.requirement import Requirement

Special = tuple[Requirement, Expectation] | None


def morton_picture(arguments: Arguments) -> dict[str, str]:
    return {"layout": "morton"}


def _reader(
    name: str, summary: str, requirement: Requirement, result: wire.Type, oracle: Callable[[int], Any]
) -> Operation:
    return Operation(
        name,
        summary,
        profile=WORDS,
        requirement=requirement,
        parameters={"word": wire.U64},
        result=result,
        oracle=oracle,
        generate=lambda rng: {"word": draws.any_pattern(rng)},
    )


def _generate_nested(rng: Random) -> Arguments:
    order = draws.any_order(rng)
    if draws.rarely(rng):
        return rng.choice(({"nested": BASE_CELLS << 2 * order, "order": order}, {"nested": 0, "order": 30}))
    return {"nested": draws.any_nested(rng, order), "order": order}


WORD_FROM_NESTED = Operation(
    "word_from_nested",
    "Return the area word of a HEALPix NESTED id at this order.",
    profile=WORDS,
    requirement=BODY,
    parameters={"nested": wire.U64, "order": wire.INT},
    result=wire.U64,
    oracle=words.from_nested,
    judge=judge_word,
    generate=_generate_nested,
    picture=morton_picture,
)
WORD_TO_NESTED = _reader(
    "word_to_nested",
    "Return a word's HEALPix NESTED id and order. A point has those of the order-29 cell on its path.",
    BODY,
    wire.record(nested=wire.U64, order=wire.INT),
    words.to_nested,
)
WORD_ORDER = _reader(
    "word_order", "Return a word's order, which is 29 for a point.", ORDER_SUFFIX, wire.INT, words.order_of
)
WORD_BASE_CELL = _reader(
    "word_base_cell", "Return a word's base cell, from 0 to 11.", PREFIX, wire.INT, words.base_cell_of
)
WORD_IS_POINT = _reader(
    "word_is_point", "Return whether a word is a point and not an area.", KIND, wire.BOOL, words.is_point
)


def _classify_validity(arguments: Arguments) -> Special:
    word = arguments["word"]
    if word < 0:
        return UNSIGNED, OneOf("a negative number is refused, or called invalid", (False,), or_refusal=True)
    return (ZERO_FILL, Survival()) if words.is_valid(word) and not words.is_canonical(word) else None


WORD_IS_VALID = Operation(
    "word_is_valid",
    "Return whether a 64-bit pattern names a cell or a point. The empty value, with prefix 0, does not.",
    profile=WORDS,
    requirement=INVALID_PREFIX,
    parameters={"word": wire.U64},
    result=wire.BOOL,
    oracle=words.is_valid,
    generate=lambda rng: {"word": draws.any_pattern(rng)},
    classify=_classify_validity,
)


def _generate_coarsening(rng: Random) -> Arguments:
    word = draws.any_pattern(rng)
    if not words.is_canonical(word) or draws.rarely(rng):
        return {"word": word, "order": rng.randint(-1, MAX_ORDER + 1)}
    return {"word": word, "order": draws.any_order(rng, words.order_of(word))}


def _classify_coarsening(arguments: Arguments) -> Special:
    word, order = arguments["word"], arguments["order"]
    if words.is_canonical(word) and words.order_of(word) - words.is_point(word) < order <= MAX_ORDER:
        return NO_REFINEMENT, Survival()
    return None


WORD_COARSEN = Operation(
    "word_coarsen",
    "Return the area word of the cell at this order that holds a word.",
    profile=WORDS,
    requirement=TRUNCATION,
    parameters={"word": wire.U64, "order": wire.INT},
    result=wire.U64,
    oracle=words.coarsen,
    judge=judge_word,
    generate=_generate_coarsening,
    classify=_classify_coarsening,
    picture=morton_picture,
)


def _of_point(word: int) -> Special:
    return (POINT_AS_CONTAINER, Survival()) if words.is_canonical(word) and words.is_point(word) else None


def _generate_pair(rng: Random) -> Arguments:
    outer = draws.any_word(rng) if draws.rarely(rng) else draws.any_area(rng)
    inner = draws.any_pattern(rng) if draws.rarely(rng) else draws.any_relative(rng, outer)
    return {"outer": outer, "inner": inner}


WORD_CONTAINS = Operation(
    "word_contains",
    "Return whether the area or point `inner` is the cell `outer` or lies within it.",
    profile=WORDS,
    requirement=PREFIX_IS_ANCESTOR,
    parameters={"outer": wire.U64, "inner": wire.U64},
    result=wire.BOOL,
    oracle=words.contains,
    generate=_generate_pair,
    classify=lambda arguments: _of_point(arguments["outer"]),
)


def _children(word: int, order: int) -> list[int]:
    found = words.children(word, order)
    CHILDREN.check(4 ** (order - words.order_of(word)))
    return list(found)


def _generate_parent(rng: Random) -> Arguments:
    word = draws.any_word(rng) if draws.rarely(rng) else draws.any_area(rng)
    order = words.order_of(word)
    return {
        "word": word,
        "order": order - 1 if draws.rarely(rng) else min(order + rng.randrange(4), MAX_ORDER),
    }


WORD_CHILDREN = Operation(
    "word_children",
    "Return the area words of all the cells at this order within a cell, by ascending rank.",
    profile=WORDS,
    requirement=RANK_ORDER,
    parameters={"word": wire.U64, "order": wire.INT},
    result=wire.list_of(wire.U64),
    oracle=_children,
    generate=_generate_parent,
    classify=lambda arguments: _of_point(arguments["word"]),
)


def _sort(unsorted: Sequence[int]) -> list[int]:
    return sorted(unsorted, key=words.z_order)


def _generate_unsorted(rng: Random) -> Arguments:
    first = draws.any_word(rng)
    others = [
        draws.any_relative(rng, first) if rng.randrange(2) else draws.any_word(rng)
        for _ in range(rng.randrange(8))
    ]
    return {"words": [first, *others]}


WORD_SORT = Operation(
    "word_sort",
    "Return the words in ascending order, as the implementation stores and compares them. Keep duplicates.",
    profile=WORDS,
    requirement=Z_ORDER,
    parameters={"words": wire.list_of(wire.U64)},
    result=wire.list_of(wire.U64),
    oracle=_sort,
    generate=_generate_unsorted,
)
