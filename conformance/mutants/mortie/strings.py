"""Mistakes in decimal strings and legacy integers."""

import unicodedata
from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import WORDS
from conformance.suite.mortie.words import string_operations as op
from reference.mortie.exact import strings
from reference.mortie.requirements import strings as required

_RENDER_BASE = "BASE_COMPONENTS[base_cell]"
_RENDER_MARK = '(POINT_MARK if point else "")'
_in_from_decimal = partial(Edit, strings, "from_decimal")
_in_to_decimal = partial(Edit, strings, "to_decimal")
_in_to_legacy_i64 = partial(Edit, strings, "to_legacy_i64")

MUTANTS = [
    Mutant(
        "sign-from-bit-63",
        required.BASE_COMPONENT,
        "The minus sign is taken from bit 63, so base cell 6 has none.",
        Edit(strings, "to_decimal(word)", _RENDER_BASE, 'OLD.lstrip("" if word >> 63 else "-")'),
    ),
    Mutant(
        "negative-base-cells-reversed",
        required.BASE_COMPONENT,
        "The negative base components count down from base cell 11.",
        _in_to_decimal(_RENDER_BASE, "str(base_cell + 1 if base_cell < 6 else base_cell - 12)"),
    ),
    Mutant(
        "digits-from-zero",
        required.ORDER_DIGITS,
        "Order digits are rendered as the stored 0 to 3.",
        _in_to_decimal("ORDER_DIGITS[value]", "str(value)"),
    ),
    Mutant(
        "digits-stop-at-body",
        required.ORDER_DIGITS,
        "The string ends with the body, without the digits of orders 28 and 29.",
        _in_to_decimal("(... for value in tuples)", "(... for value in tuples[:27])"),
    ),
    Mutant(
        "point-rendered-unmarked",
        required.POINT_MARK,
        "Points are rendered without their p, as they were before 0.9.1.",
        _in_to_decimal(_RENDER_MARK, '""'),
    ),
    Mutant(
        "order-29-always-marked",
        required.POINT_MARK,
        "Every string of order 29 is given a p.",
        _in_to_decimal(
            "POINT_MARK if point else ''",
            "POINT_MARK * (len(tuples) == MAX_ORDER)",
            where="base_cell, tuples, point = unpack(...)",
        ),
    ),
    Mutant(
        "string-buffer-of-31",
        required.ROUND_TRIP,
        "Strings are cut to 31 characters, so a point with a minus sign loses its p.",
        Wrap(op.WORD_TO_DECIMAL, lambda oracle, word: oracle(word)[:31]),
    ),
    Mutant(
        "tie-break-reversed",
        required.UNMARKED_IS_AREA,
        "An unmarked string of order 29 is parsed as the point.",
        _in_from_decimal("pack(..., bool(mark))", "pack(..., len(digits) == MAX_ORDER)", where="len(digits)"),
    ),
    Mutant(
        "mark-forgotten",
        required.MARKED_IS_POINT,
        "The p is stripped, and the string parsed as the area.",
        _in_from_decimal("pack(..., bool(mark))", "pack(...)"),
    ),
    Mutant(
        "string-trimmed",
        required.GRAMMAR,
        "White space around a string is trimmed.",
        Wrap(op.WORD_FROM_DECIMAL, lambda oracle, text: oracle(text.strip())),
    ),
    Mutant(
        "dollar-before-newline",
        required.GRAMMAR,
        "The pattern ends in $, which also matches before a final newline.",
        Edit(strings, "_GRAMMAR", "'(-?[1-6])([1-4]*)(p?)'", "'(-?[1-6])([1-4]*)(p?)$'"),
        _in_from_decimal("_GRAMMAR.fullmatch", "_GRAMMAR.match"),
    ),
    Mutant(
        "final-nul-dropped",
        required.GRAMMAR,
        "Strings pass through a fixed-width array, which drops final NULs.",
        Wrap(op.WORD_FROM_DECIMAL, lambda oracle, text: oracle(text.rstrip("\0"))),
    ),
    Mutant(
        "plus-sign-accepted",
        required.GRAMMAR,
        "A leading + is accepted, as by a number parser.",
        Wrap(op.WORD_FROM_DECIMAL, lambda oracle, text: oracle(text.removeprefix("+"))),
    ),
    Mutant(
        "unicode-digits-accepted",
        required.GRAMMAR,
        "Digits of any script are accepted.",
        Wrap(
            op.WORD_FROM_DECIMAL,
            lambda oracle, text: oracle("".join(str(unicodedata.digit(each, each)) for each in text)),
        ),
    ),
    Mutant(
        "characters-cut-to-bytes",
        required.GRAMMAR,
        "Each character is cut to its low byte before it is checked.",
        Wrap(
            op.WORD_FROM_DECIMAL, lambda oracle, text: oracle("".join(chr(ord(each) % 256) for each in text))
        ),
    ),
    Mutant(
        "upper-case-mark-accepted",
        required.GRAMMAR,
        "An upper-case P is accepted as the mark.",
        Wrap(op.WORD_FROM_DECIMAL, lambda oracle, text: oracle(text.lower())),
    ),
    Mutant(
        "digit-5-masked",
        required.GRAMMAR,
        "An order digit is masked to two bits without a check, so 5 is read as 1.",
        Edit(strings, "_GRAMMAR", "'(-?[1-6])([1-4]*)(p?)'", "'(-?[1-6])([1-8]*)(p?)'"),
        _in_from_decimal("ORDER_DIGITS.index(digit)", "int(digit) - 1 & 3"),
    ),
    Mutant(
        "surplus-digits-dropped",
        required.MAX_DIGITS,
        "Digits past order 29 are dropped.",
        _in_from_decimal("if len(digits) > MAX_ORDER: ...", "digits = digits[:MAX_ORDER]\nOLD"),
    ),
    Mutant(
        "digit-count-in-a-byte",
        required.MAX_DIGITS,
        "The number of digits is held in one byte, which wraps at 256.",
        _in_from_decimal("base, digits, mark = ...", "OLD\ndigits = digits[:len(digits) % 256]"),
    ),
    Mutant(
        "mark-at-any-order",
        required.MARK_NEEDS_ORDER_29,
        "A p is accepted, and ignored, on a string of any order.",
        _in_from_decimal("mark and len(digits) != MAX_ORDER", "False"),
        _in_from_decimal("bool(mark)", "OLD and len(digits) == MAX_ORDER", where="len(digits)"),
    ),
    Mutant(
        "mark-by-string-length",
        required.MARK_NEEDS_ORDER_29,
        "A p is allowed by the string's length, in which a minus sign counts as a digit.",
        Edit(strings, "from_decimal(text)", "len(digits) != MAX_ORDER", "len(text) < 31"),
        _in_from_decimal("bool(mark)", "OLD and len(digits) == MAX_ORDER", where="len(digits) > ..."),
    ),
    Mutant(
        "legacy-through-float",
        required.LEGACY_VALUE,
        "The legacy integer is built in binary64, which loses the last digits.",
        _in_to_legacy_i64("int(to_decimal(word))", "int(float(to_decimal(word)))"),
    ),
    Mutant(
        "legacy-sign-lost",
        required.LEGACY_VALUE,
        "The sign of a legacy integer is dropped.",
        Edit(strings, "from_legacy_i64", "from_decimal(str(legacy))", "from_decimal(str(abs(legacy)))"),
    ),
    Mutant(
        "legacy-wraps",
        required.LEGACY_CAP,
        "The legacy integer wraps above order 18.",
        _in_to_legacy_i64(
            "_check_legacy_order(order_of(word))\nreturn int(to_decimal(word))",
            'return (int(to_decimal(word).rstrip("p")) + 2**63) % 2**64 - 2**63',
        ),
    ),
    Mutant(
        "legacy-cap-one-late",
        required.LEGACY_CAP,
        "The legacy integer is capped at order 19, not 18.",
        Edit(strings, "_check_legacy_order", "order > MAX_LEGACY_ORDER", "order > MAX_LEGACY_ORDER + 1"),
    ),
    Mutant(
        "legacy-cap-one-early",
        required.LEGACY_CAP,
        "The legacy integer is refused at order 18, where it still fits.",
        Edit(strings, "_check_legacy_order", "order > MAX_LEGACY_ORDER", "order >= MAX_LEGACY_ORDER"),
    ),
]

LAWFUL = [
    Lawful(
        "fill-value-rendered",
        [WORDS],
        "The word 0 is rendered as a placeholder.",
        Wrap(op.WORD_TO_DECIMAL, lambda oracle, word: oracle(word) if word else "<NA>"),
    ),
    Lawful(
        "legacy-zero-is-fill",
        [WORDS],
        "The legacy integer 0 gives the fill value.",
        Wrap(op.WORD_FROM_LEGACY, lambda oracle, legacy: legacy and oracle(legacy)),
    ),
]
