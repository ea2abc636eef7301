"""Cases for decimal strings and legacy integers (§2, §4)."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, accepts, family, rejects, survives
from conformance.suite.mortie.words.samples import Named, cell, in_every_base_cell, point, put_to, with_suffix
from conformance.suite.mortie.words.string_operations import (
    WORD_FROM_DECIMAL,
    WORD_FROM_LEGACY,
    WORD_TO_DECIMAL,
    WORD_TO_LEGACY,
)
from reference.mortie.exact.words import pack
from reference.mortie.layout import (
    BASE_CELLS,
    FIRST_POINT_SUFFIX,
    FIRST_TAIL_SUFFIX,
    MAX_LEGACY_ORDER,
    MAX_ORDER,
    SUFFIX_MASK,
)
from reference.mortie.requirements import strings as required
from reference.mortie.requirements.words import TAIL_SUFFIX

_CODEC = (WORD_TO_DECIMAL, WORD_FROM_DECIMAL)
_DIGITS = "1234" * 7 + "2"
"""Enough for order 29."""

_MALFORMED = {
    "empty": "",
    "lone-sign": "-",
    "lone-mark": "p",
    "plus-sign": "+3112",
    "doubled-sign": "--3112",
    "sign-inside": "3-112",
    "sign-last": "3112-",
    **{f"base-digit-{digit}": f"{digit}112" for digit in "0789"},
    **{f"negative-base-digit-{digit}": f"-{digit}112" for digit in "07"},
    **{f"order-digit-{digit}": f"31{digit}2" for digit in "056789"},
    **{
        f"digit-{digit}-at-order{order}": f"3{_DIGITS[: order - 1]}{digit}{_DIGITS[order:]}"
        for digit in "05"
        for order in (1, 27, 28, 29)
    },
    "leading-zero": "03112",
    "leading-space": " 3112",
    "trailing-space": "3112 ",
    "space-after-sign": "- 3112",
    "tab-inside": "31\t12",
    "final-newline": "3112\n",
    "final-return": "3112\r",
    "final-nul": "3112\0",
    "nul-inside": "31\x0012",
    "byte-order-mark": "\ufeff3112",
    "underscore": "3_112",
    "path": "3/112",
    "decimal-point": "3112.",
    "exponent": "31e2",
    "letter": "31a2",
    "minus-sign-u2212": "\N{MINUS SIGN}3112",
    "fullwidth-base-digit": "\N{FULLWIDTH DIGIT THREE}112",
    "arabic-indic-order-digit": "311\N{ARABIC-INDIC DIGIT TWO}",
    "superscript-order-digit": "311\N{SUPERSCRIPT TWO}",
    "low-byte-is-a-digit": "31\u01312",
    "astral-digit": "311\N{MATHEMATICAL BOLD DIGIT TWO}",
    "upper-case-mark": f"3{_DIGITS}P",
    "cyrillic-mark": f"3{_DIGITS}\N{CYRILLIC SMALL LETTER ER}",
    "doubled-mark": f"3{_DIGITS}pp",
    "mark-first": f"p3{_DIGITS}",
    "mark-inside": f"3{_DIGITS[:-1]}p2",
    "star-as-mark": f"3{_DIGITS}*",
    "newline-after-mark": f"-3{_DIGITS}p\n",
    "letter-after-longest": f"-3{_DIGITS}px",
}


@put_to(required.BASE_COMPONENT, *_CODEC, hunts="A sign taken from bit 63 or from the hemisphere.")
def base_cells() -> Named:
    for base_cell in range(BASE_CELLS):
        yield f"base{base_cell}", cell(base_cell, 0)
        yield f"base{base_cell}-order2", cell(base_cell, 2)


@put_to(required.ORDER_DIGITS, *_CODEC, hunts="Digits from 0 to 3, in reverse, or lost past some width.")
def every_order() -> Named:
    for order in range(1, MAX_ORDER):
        yield f"order{order}-ones", pack(0, (0,) * order)
        yield f"order{order}-fours", pack(4, (3,) * order)
        yield f"order{order}-mixed", cell(order % 6, order, seed=order)


@put_to(TAIL_SUFFIX, *_CODEC, hunts="The last two digits taken from, or put into, the wrong suffix.")
def tail_digits() -> Named:
    return in_every_base_cell(range(FIRST_TAIL_SUFFIX, FIRST_POINT_SUFFIX))


@put_to(required.POINT_MARK, WORD_TO_DECIMAL, hunts="A point without its mark, or a string cut before it.")
def points() -> Named:
    return in_every_base_cell(range(FIRST_POINT_SUFFIX, SUFFIX_MASK + 1))


def _order_29_areas() -> Named:
    for t28 in range(4):
        for t29 in range(4):
            yield f"tail{t28}{t29}", with_suffix(3, 29 + 5 * t28 + t29)


@put_to(required.POINT_MARK, WORD_TO_DECIMAL, hunts="A mark on every string of order 29.")
def areas() -> Named:
    return _order_29_areas()


@put_to(required.MARKED_IS_POINT, WORD_FROM_DECIMAL, hunts="A mark that is stripped and forgotten.")
def marked() -> Named:
    return in_every_base_cell(range(FIRST_POINT_SUFFIX, SUFFIX_MASK + 1))


@put_to(required.UNMARKED_IS_AREA, WORD_FROM_DECIMAL, hunts="The tie at order 29 broken towards the point.")
def unmarked() -> Named:
    return _order_29_areas()


@put_to(required.ROUND_TRIP, *_CODEC, hunts="A renderer and a parser that disagree on some kind or order.")
def both_kinds() -> Named:
    for base_cell in range(BASE_CELLS):
        yield f"base{base_cell}-point", point(base_cell, seed=base_cell)
        for order in (2 * base_cell + 5, MAX_ORDER):
            yield f"base{base_cell}-order{order}", cell(base_cell, order, seed=base_cell)


@family(required.GRAMMAR, WORD_FROM_DECIMAL, hunts="A parser that trims, or trusts a number parser or regex.")
def malformed() -> Iterator[Draft]:
    return (rejects(name, text=text) for name, text in _MALFORMED.items())


@family(required.GRAMMAR, WORD_FROM_DECIMAL, hunts="Digits checked in blocks, or by some of their bits.")
def one_stray() -> Iterator[Draft]:
    yield accepts("none", text=f"-3{_DIGITS}p")
    for place in range(MAX_ORDER):
        digits = _DIGITS[:place] + "05"[place % 2] + _DIGITS[place + 1 :]
        yield rejects(f"point-at-order{place + 1}", text=f"-3{digits}p")
    for order in (1, 7, 8, 9, 16, 17, 28):
        yield rejects(f"last-of-order{order}", text=f"-3{_DIGITS[: order - 1]}5")
    # Beside the digits in ASCII, or one bit away from 1.
    for stray in "/:!q\x11\xb1\u0131":
        yield rejects(f"u{ord(stray):04x}-as-base", text=f"{stray}112")
        yield rejects(f"u{ord(stray):04x}-as-digit", text=f"3112{stray}1234")
    alone = {"0": "0", "7": "7", "minus-0": "-0", "minus-7": "-7", "minus-p": "-p", "ten": "10"}
    yield from (rejects(f"only-{name}", text=text) for name, text in alone.items())
    yield rejects("low-byte-is-a-sign", text="\u012d3112")
    yield rejects("low-byte-is-a-mark", text=f"3{_DIGITS}\u0170")
    yield rejects("digit-after-mark", text=f"3{_DIGITS}p1")
    yield rejects("mark-for-base", text=f"-p{_DIGITS}")


@family(required.GRAMMAR, WORD_FROM_DECIMAL, hunts="A parser that refuses the sound twins of malformed text.")
def well_formed() -> Iterator[Draft]:
    twins = {"short": "3112", "negative": "-3112", "order29": f"3{_DIGITS}", "longest": f"-3{_DIGITS}p"}
    return (accepts(name, text=text) for name, text in twins.items())


@family(required.MAX_DIGITS, WORD_FROM_DECIMAL, hunts="Surplus digits dropped, or a count that wraps.")
def too_deep() -> Iterator[Draft]:
    yield accepts("order29", text="3" + "1" * MAX_ORDER)
    for order in (30, 31, 32, 64, 256, 261, 5000):
        yield rejects(f"order{order}", text="3" + "1" * order)
    yield rejects("negative-order30", text="-3" + "1" * 30)
    for order in (30, 256 + MAX_ORDER):
        yield rejects(f"marked-order{order}", text="3" + "1" * order + "p")


@family(required.MARK_NEEDS_ORDER_29, WORD_FROM_DECIMAL, hunts="A mark allowed by the length of the string.")
def marked_too_early() -> Iterator[Draft]:
    for name, base in {"positive": "3", "negative": "-3"}.items():
        yield accepts(f"{name}-order29", text=f"{base}{_DIGITS}p")
        for order in (0, 1, 18, 27, 28):
            yield rejects(f"{name}-order{order}", text=f"{base}{_DIGITS[:order]}p")


@put_to(
    required.LEGACY_VALUE, WORD_TO_LEGACY, WORD_FROM_LEGACY, hunts="A lost sign, or digits lost in a float."
)
def legacy_orders() -> Named:
    for order in range(MAX_LEGACY_ORDER + 1):
        yield f"positive-order{order}", cell(order % 6, order, seed=order)
        yield f"negative-order{order}", cell(6 + order % 6, order, seed=order)
    yield "largest", pack(5, (3,) * MAX_LEGACY_ORDER)
    yield "least", pack(11, (3,) * MAX_LEGACY_ORDER)


@family(required.LEGACY_CAP, WORD_TO_LEGACY, hunts="An integer that wraps, or a cell coarsened to fit.")
def past_the_cap() -> Iterator[Draft]:
    for base_cell in (0, 11):
        yield accepts(f"base{base_cell}-order18", word=pack(base_cell, (0,) * MAX_LEGACY_ORDER))
        for order in (19, 20, 27, 28, 29):
            yield rejects(f"base{base_cell}-order{order}", word=pack(base_cell, (0,) * order))
        yield rejects(f"base{base_cell}-point", word=point(base_cell))


@family(required.LEGACY_CAP, WORD_TO_LEGACY, hunts="An order read from too few bits of the suffix.")
def every_suffix_past_the_cap() -> Iterator[Draft]:
    yield accepts(f"suffix{MAX_LEGACY_ORDER}", word=with_suffix(6, MAX_LEGACY_ORDER))
    for suffix in range(MAX_LEGACY_ORDER + 1, SUFFIX_MASK + 1):
        yield rejects(f"suffix{suffix}", word=with_suffix(6, suffix))


@family(required.LEGACY_DIGITS, WORD_FROM_LEGACY, hunts="A crash on an integer that was never a cell.")
def not_a_cell() -> Iterator[Draft]:
    numbers = {"zero": 0, "base-digit-7": 7112, "digit-0": 3102, "digit-5": 3152, "least": -(2**63)}
    return (survives(name, legacy=legacy) for name, legacy in numbers.items())
