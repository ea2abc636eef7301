"""Mistakes in packed words, their hierarchy, resolutions and ranks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import WORDS
from conformance.suite.mortie.words import operations as op
from conformance.suite.mortie.words.ranks import RANK_TO_XY, XY_TO_RANK
from conformance.suite.mortie.words.resolution import CELL_SCALE
from reference.mortie import layout
from reference.mortie.exact import ranks, strings, words
from reference.mortie.requirements import words as required
from reference.mortie.requirements.ranks import BIT_PARITY, FULL_DEPTH, RANK_ORDER
from reference.mortie.requirements.resolution import CELL_SCALE as SCALE_FORMULA
from reference.mortie.requirements.strings import PREFIX_IS_ANCESTOR

_in_unpack = partial(Edit, words, "unpack")


def signed(word: int) -> int:
    return word - (word >> 63 << 64)


def _within_word_range(oracle: Callable[..., Any], outer: int, inner: int) -> bool:
    _, order = words.to_nested(outer)
    last = outer | (1 << 60 - 2 * order) - 1 if order <= 27 else outer + 4 * (order == 28)
    return outer <= inner <= last


def _by_nested_id(word: int) -> tuple[int, int]:
    nested, order = words.to_nested(word)
    return nested << 2 * (29 - order), order


def _rows(oracle: Callable[..., Any], word: int, order: int) -> list[int]:
    cells = oracle(word, order)
    depth = order - words.order_of(word)
    return [cells[ranks.xy_to_rank(x, y, depth)] for y in range(2**depth) for x in range(2**depth)]


def _evenly_spaced(oracle: Callable[..., Any], word: int, order: int) -> list[int]:
    cells = oracle(word, order)
    return [cells[0], *(cells[0] + rank * (cells[1] - cells[0]) for rank in range(1, len(cells)))]


MUTANTS = [
    Mutant(
        "prefix-without-offset",
        required.PREFIX,
        "The prefix is the base cell itself, without the + 1.",
        Wrap(op.WORD_FROM_NESTED, lambda oracle, nested, order: oracle(nested, order) - (1 << 60)),
    ),
    Mutant(
        "base-cell-is-prefix",
        required.PREFIX,
        "The prefix is returned as the base cell, without taking 1 off.",
        Wrap(op.WORD_BASE_CELL, lambda oracle, word: oracle(word) + 1),
    ),
    Mutant(
        "prefix-12-invalid",
        required.PREFIX,
        "The prefix 12 is taken as invalid, which loses base cell 11.",
        Wrap(op.WORD_IS_VALID, lambda oracle, word: 1 <= word >> 60 < 12),
    ),
    Mutant(
        "prefix-13-valid",
        required.INVALID_PREFIX,
        "The prefix is only checked against 0, so 13 to 15 pass.",
        Wrap(op.WORD_IS_VALID, lambda oracle, word: word >> 60 != 0),
    ),
    Mutant(
        "only-zero-is-null",
        required.NULL_WORD,
        "Only the word 0 is taken as empty, and not every word with prefix 0.",
        Wrap(op.WORD_IS_VALID, lambda oracle, word: word != 0 and word >> 60 <= 12),
    ),
    Mutant(
        "tuples-finest-first",
        required.BODY,
        "The NESTED id's digits are packed finest first.",
        Edit(words, "from_nested", "reversed(range(order))", "range(order)"),
    ),
    Mutant(
        "tuple-bits-swapped",
        required.BODY,
        "The two bits of each tuple are swapped, which exchanges x and y.",
        Edit(words, "to_nested", "4 * nested + value", "4 * nested + (0, 2, 1, 3)[value]"),
    ),
    Mutant(
        "body-aligned-low",
        required.BODY,
        "A short path is stored at the low end of the body.",
        Edit(words, "pack(base, path)", "_BODY_SHIFTS", "_BODY_SHIFTS[max(BODY_TUPLES - len(path), 0) :]"),
    ),
    Mutant(
        "order-from-last-tuple",
        required.ORDER_SUFFIX,
        "The order is inferred from the last tuple that is not zero.",
        Edit(words, "order_of", "unpack(word).order", "len(bytes(unpack(word).tuples).rstrip(bytes(1)))"),
    ),
    Mutant(
        "order-27-in-tail",
        required.ORDER_SUFFIX,
        "The suffix 27 is taken for order 28.",
        Wrap(op.WORD_ORDER, lambda oracle, word: 28 if word & 63 == 27 else oracle(word)),
    ),
    Mutant(
        "order-is-suffix",
        required.TAIL_SUFFIX,
        "The order is read as the suffix capped at 29, so most order-28 cells seem to be of order 29.",
        Wrap(op.WORD_ORDER, lambda oracle, word: min(word & 63, 29)),
    ),
    Mutant(
        "tail-blocks-of-four",
        required.TAIL_SUFFIX,
        "The suffixes of orders 28 and 29 are laid out in blocks of four, not five.",
        Edit(layout, "TAIL_BLOCK", "5", "4"),
    ),
    Mutant(
        "tail-child-without-offset",
        required.TAIL_SUFFIX,
        "An order-29 suffix lacks its + 1, so a first child has its parent's word.",
        Edit(words, "pack", "return word | ... + 1", "return word | ..."),
    ),
    Mutant(
        "point-blocks-of-five",
        required.POINT_SUFFIX,
        "A point's suffix is split by five, like an area's.",
        _in_unpack("divmod(suffix - ..., 4)", "[min(each, 3) for each in divmod(suffix - ..., 5)]"),
    ),
    Mutant(
        "point-tuples-swapped",
        required.POINT_SUFFIX,
        "A point's last two tuples are read in the wrong order.",
        _in_unpack("divmod(suffix - FIRST_POINT_SUFFIX, 4)", "OLD[::-1]"),
    ),
    Mutant(
        "suffix-48-is-area",
        required.KIND,
        "The suffix 48 is taken for an area.",
        Wrap(op.WORD_IS_POINT, lambda oracle, word: word & 63 > 48),
    ),
    Mutant(
        "order-29-is-point",
        required.KIND,
        "Every word of order 29 is taken for a point.",
        Edit(words, "is_point", "return unpack(word).point", "return unpack(word).order == MAX_ORDER"),
    ),
    Mutant(
        "first-order-for-all",
        required.MIXED_WORDS,
        "The order of the first word is assumed for all the others.",
        Edit(words, "order_of", "unpack(word).order", "vars(order_of).setdefault('first', OLD)"),
    ),
    Mutant(
        "coarsen-keeps-body",
        required.ZERO_FILL,
        "Coarsening rewrites the suffix and leaves the finer tuples in the body.",
        Wrap(op.WORD_COARSEN, lambda oracle, word, order: oracle(word, order) | word & ~63),
    ),
    Mutant(
        "word-read-as-signed",
        required.UNSIGNED,
        "Words are returned as int64, so base cells 7 to 11 are negative.",
        Wrap(op.WORD_FROM_NESTED, lambda oracle, nested, order: signed(oracle(nested, order))),
    ),
    Mutant(
        "word-through-float",
        required.UNSIGNED,
        "A word passes through binary64 on its way in, which loses its suffix.",
        Wrap(op.WORD_TO_NESTED, lambda oracle, word: oracle(int(float(word)))),
    ),
    Mutant(
        "nested-through-float",
        required.UNSIGNED,
        "A NESTED id passes through binary64, which is exact only up to order 24.",
        Wrap(op.WORD_FROM_NESTED, lambda oracle, nested, order: oracle(int(float(nested)), order)),
    ),
    Mutant(
        "nested-in-32-bits",
        required.UNSIGNED,
        "A NESTED id is held in int32, which runs out at order 14.",
        Edit(words, "to_nested", "return nested, element.order", "return nested % 2**31, element.order"),
    ),
    Mutant(
        "words-sorted-as-signed",
        required.UNSIGNED,
        "Words are sorted as int64, which puts base cells 7 to 11 first.",
        Wrap(op.WORD_SORT, lambda oracle, each: sorted(each, key=signed)),
    ),
    Mutant(
        "words-sorted-by-string",
        required.Z_ORDER,
        "Words are sorted by their decimal strings.",
        Wrap(op.WORD_SORT, lambda oracle, each: sorted(each, key=strings.to_decimal)),
    ),
    Mutant(
        "words-sorted-by-nested-id",
        required.Z_ORDER,
        "Words are sorted by NESTED id, which puts points beside their cells.",
        Wrap(op.WORD_SORT, lambda oracle, each: sorted(each, key=_by_nested_id)),
    ),
    Mutant(
        "coarsened-point-stays-point",
        required.TRUNCATION,
        "A point is not coarsened to order 28, as if it had that order.",
        Edit(words, "coarsen", "order < element.order", "order < element.order - element.point"),
    ),
    Mutant(
        "coarsen-point-as-area",
        required.TRUNCATION,
        "A point's order-28 cell is found with the formula for areas.",
        Wrap(
            op.WORD_COARSEN,
            lambda oracle, word, order: (
                word - ((word & 63) - 28) % 5 if order == 28 and word & 63 > 27 else oracle(word, order)
            ),
        ),
    ),
    Mutant(
        "coarsen-keeps-finest",
        required.TRUNCATION,
        "Coarsening keeps the last tuples of the path and not the first.",
        Edit(words, "coarsen", "element.tuples[:order]", "element.tuples[element.order - order:]"),
    ),
    Mutant(
        "containment-by-word-range",
        PREFIX_IS_ANCESTOR,
        "Containment is one range of words, which leaves the points out at orders 28 and 29.",
        Wrap(op.WORD_CONTAINS, _within_word_range),
    ),
    Mutant(
        "containment-by-the-tail-alone",
        PREFIX_IS_ANCESTOR,
        "Past order 27, only the tuples of the suffix are compared.",
        Edit(
            words,
            "contains",
            "big.tuples == small.tuples[: big.order]",
            "big.tuples[27:] == small.tuples[27 : big.order] if big.order > 27 else OLD",
        ),
    ),
    Mutant(
        "containment-ignores-base-cell",
        PREFIX_IS_ANCESTOR,
        "Containment compares paths and not base cells.",
        Edit(words, "contains", "return big.base_cell == small.base_cell and ...", "return ..."),
    ),
    Mutant(
        "containment-ignores-order",
        PREFIX_IS_ANCESTOR,
        "Containment compares zero-filled bodies, so a first child holds its parent.",
        Edit(words, "contains", "small.tuples[:big.order]", "(small.tuples + (0,) * MAX_ORDER)[:big.order]"),
    ),
    Mutant(
        "children-by-rows",
        RANK_ORDER,
        "Children are listed row by row and not along the Z curve.",
        Wrap(op.WORD_CHILDREN, _rows),
    ),
    Mutant(
        "children-evenly-spaced",
        RANK_ORDER,
        "Children are taken to be evenly spaced words, which they are not at order 29.",
        Wrap(op.WORD_CHILDREN, _evenly_spaced),
    ),
    Mutant(
        "flat-scale-constant",
        SCALE_FORMULA,
        "The cell scale comes from 111 km a degree, as it did before 0.9.1.",
        Wrap(CELL_SCALE, lambda oracle, order: 111 * 58.6323 * 0.5**order),
    ),
    Mutant(
        "radius-6371",
        SCALE_FORMULA,
        "The Earth's radius is rounded to 6371 km.",
        Edit(layout, "EARTH_RADIUS_KM", '"6371.0088"', '"6371"'),
    ),
    Mutant(
        "equal-area-radius",
        SCALE_FORMULA,
        "The radius is that of WGS84's equal-area sphere, not the mean radius.",
        Edit(layout, "EARTH_RADIUS_KM", '"6371.0088"', '"6371.007181"'),
    ),
    Mutant(
        "rank-x-from-odd-bits",
        BIT_PARITY,
        "x is taken from a rank's odd bits and y from its even ones.",
        Wrap(RANK_TO_XY, lambda oracle, rank, depth: oracle(rank, depth)[::-1]),
    ),
    Mutant(
        "rank-row-major",
        BIT_PARITY,
        "Ranks run row by row and not along the Z curve.",
        Wrap(XY_TO_RANK, lambda oracle, x, y, depth: (y << depth) + x),
    ),
    Mutant(
        "rank-origin-at-top",
        BIT_PARITY,
        "y counts from the top, as in an image.",
        Edit(ranks, "rank_to_xy(rank, depth)", "return x, y", "return x, 2**depth - 1 - y"),
    ),
    Mutant(
        "rank-in-32-bits",
        FULL_DEPTH,
        "Ranks are held in 32 bits, which run out at depth 17.",
        Wrap(XY_TO_RANK, lambda oracle, x, y, depth: oracle(x, y, depth) % 2**32),
    ),
    Mutant(
        "rank-through-float",
        FULL_DEPTH,
        "A rank passes through binary64, which is exact only up to depth 26.",
        Wrap(XY_TO_RANK, lambda oracle, x, y, depth: int(float(oracle(x, y, depth)))),
    ),
]

LAWFUL = [
    Lawful(
        "stray-bits-ignored",
        [WORDS],
        "Readers ignore bits below a word's order.",
        _in_unpack("canonical(word) != word", "not canonical(word)"),
    ),
    Lawful(
        "stray-bits-invalid",
        [WORDS],
        "A word with bits below its order is called invalid.",
        Wrap(op.WORD_IS_VALID, lambda oracle, word: words.is_canonical(word)),
    ),
    Lawful(
        "kind-from-suffix-alone",
        [WORDS],
        "The kind is read from the suffix of any pattern, whatever its prefix.",
        Wrap(op.WORD_IS_POINT, lambda oracle, word: oracle(word) if word < 0 else word & 63 >= 48),
    ),
    Lawful(
        "point-coarsens-to-its-cell",
        [WORDS],
        "A point coarsened to order 29 becomes the area on its path.",
        Edit(words, "coarsen", "order < element.order", "order <= element.order"),
    ),
    Lawful(
        "point-holds-its-cell",
        [WORDS],
        "A point holds what the order-29 cell on its path holds.",
        Edit(words, "contains", "if big.point: ...", "if False: ..."),
    ),
    Lawful(
        "ranks-masked",
        [WORDS],
        "Ranks and coordinates that are out of range are masked.",
        Edit(ranks, "_check", "not 0 <= value < radix**depth", "False"),
    ),
    Lawful(
        "scale-in-binary64",
        [WORDS],
        "The cell scale is evaluated in binary64, in another order of operations.",
        Wrap(CELL_SCALE, lambda oracle, order: 6371.0088 * (3.141592653589793 / 3) ** 0.5 / 2**order),
    ),
]
