"""The decimal string (§2), its tie-break (§4) and the legacy signed integer."""

import re

from reference.mortie.exact.words import order_of, pack, unpack
from reference.mortie.layout import BASE_COMPONENTS, MAX_LEGACY_ORDER, MAX_ORDER, ORDER_DIGITS, POINT_MARK
from reference.mortie.requirements.strings import (
    GRAMMAR,
    LEGACY_CAP,
    LEGACY_DIGITS,
    MARK_NEEDS_ORDER_29,
    MAX_DIGITS,
)
from reference.requirement import Rejected

_GRAMMAR = re.compile(r"(-?[1-6])([1-4]*)(p?)")


def to_decimal(word: int) -> str:
    base_cell, tuples, point = unpack(word)
    digits = "".join(ORDER_DIGITS[value] for value in tuples)
    return BASE_COMPONENTS[base_cell] + digits + (POINT_MARK if point else "")


def from_decimal(text: str) -> int:
    """Return the point word of a string that ends in `p`, and the area word of any other."""
    match = _GRAMMAR.fullmatch(text)
    if not match:
        raise Rejected(GRAMMAR, f"{text!a:.80} is not a morton decimal string, such as '-31123'")
    base, digits, mark = match.groups()
    if len(digits) > MAX_ORDER:
        raise Rejected(MAX_DIGITS, f"{text!a:.80} has {len(digits)} order digits; the most is {MAX_ORDER}")
    if mark and len(digits) != MAX_ORDER:
        raise Rejected(MARK_NEEDS_ORDER_29, f"{text!a} is marked as a point but has order {len(digits)}")
    return pack(BASE_COMPONENTS.index(base), [ORDER_DIGITS.index(digit) for digit in digits], bool(mark))


def to_legacy_i64(word: int) -> int:
    _check_legacy_order(order_of(word))
    return int(to_decimal(word))


def from_legacy_i64(legacy: int) -> int:
    try:
        word = from_decimal(str(legacy))
    except Rejected:
        raise Rejected(LEGACY_DIGITS, f"the digits of {legacy} are not a morton decimal string") from None
    _check_legacy_order(order_of(word))
    return word


def _check_legacy_order(order: int) -> None:
    if order > MAX_LEGACY_ORDER:
        raise Rejected(LEGACY_CAP, f"legacy integers end at order {MAX_LEGACY_ORDER}; this is order {order}")
