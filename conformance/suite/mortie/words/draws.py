"""Random words, strings and ranks, aimed at the edges."""

from random import Random

from reference.mortie.exact import strings, words
from reference.mortie.layout import BASE_CELLS, BODY_TUPLES, MAX_ORDER, PREFIX_SHIFT, SUFFIX_BITS

EDGE_ORDERS = (0, 1, 13, 14, 18, 19, 24, 25, 26, 27, 28, 29)
"""The ends of the body, and where int32, the legacy integer and binary64 run out."""

_STRAY_CHARACTERS = "0567-+pP_. \n\0/:e\N{MINUS SIGN}\N{FULLWIDTH DIGIT ONE}\N{ARABIC-INDIC DIGIT TWO}\u0131"


def rarely(rng: Random) -> bool:
    return rng.randrange(12) == 11


def any_order(rng: Random, most: int = MAX_ORDER) -> int:
    return min(rng.choice(EDGE_ORDERS), most) if rng.randrange(2) else rng.randint(0, most)


def any_bits(rng: Random, count: int) -> int:
    """A number below 2^count: often all ones, all zeros, or one bit away from either."""
    if not count or rng.randrange(3):
        return rng.randrange(1 << count)
    return rng.choice((0, (1 << count) - 1)) ^ rng.randrange(2) << rng.randrange(count)


def any_nested(rng: Random, order: int) -> int:
    return rng.randrange(BASE_CELLS) << 2 * order | any_bits(rng, 2 * order)


def any_area(rng: Random, most: int = MAX_ORDER) -> int:
    order = any_order(rng, most)
    return words.from_nested(any_nested(rng, order), order)


def any_word(rng: Random) -> int:
    """A canonical area or point."""
    if rng.randrange(5) == 4:
        return words.from_nested(any_nested(rng, MAX_ORDER), MAX_ORDER, point=True)
    return any_area(rng)


def any_pattern(rng: Random) -> int:
    """Mostly a canonical word; otherwise one with a bad prefix or a stray bit."""
    word = any_word(rng)
    if not rarely(rng):
        return word
    if rng.randrange(2):
        return word % (1 << PREFIX_SHIFT) | rng.choice((0, 13, 14, 15)) << PREFIX_SHIFT
    return word | 1 << SUFFIX_BITS + rng.randrange(2 * BODY_TUPLES)


def any_relative(rng: Random, word: int) -> int:
    """A word whose path shares a start with that of `word`, so that containment is a close question."""
    base_cell, path, _ = words.unpack(word)
    shared = path if rng.randrange(2) else path[: any_order(rng, len(path))]
    order = max(len(shared), any_order(rng))
    tail = words.unpack(words.from_nested(any_bits(rng, 2 * order), order)).tuples[len(shared) :]
    return words.pack(base_cell, shared + tail, order == MAX_ORDER and bool(rng.randrange(2)))


def any_text(rng: Random) -> str:
    """A decimal string, or one that is a single edit away from it."""
    text = strings.to_decimal(any_word(rng))
    if rng.randrange(3) < 2:
        return text
    place = rng.choice((0, 1, len(text) - 1, len(text), rng.randint(0, len(text))))
    inserted = rng.choice(("", "1", "4", "p", *_STRAY_CHARACTERS))
    return text[:place] + inserted + text[place + rng.randrange(2) :]
