"""The decimal string (§2), its tie-break (§4) and the legacy signed integer.

A string is 32 bytes: a template for the word's prefix and suffix, with 1 for each digit, plus the tuples.
The parser reads the tuples without looking, and accepts a string only if its word renders as that string.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.mortie.fast import _paths
from reference.mortie.fast._chunks import map_chunks
from reference.mortie.fast._inputs import Flags, Words, as_integers, first
from reference.mortie.fast._paths import FIRST_WORD, LEVELS, ORDERS, POINT
from reference.mortie.fast.words import as_words
from reference.mortie.layout import (
    BASE_CELLS,
    BASE_COMPONENTS,
    MAX_LEGACY_ORDER,
    MAX_ORDER,
    ORDER_DIGITS,
    POINT_MARK,
    PREFIX_SHIFT,
    SUFFIX_BITS,
)
from reference.mortie.requirements.strings import (
    GRAMMAR,
    LEGACY_CAP,
    LEGACY_DIGITS,
    MARK_NEEDS_ORDER_29,
    MAX_DIGITS,
)
from reference.requirement import Rejected

WIDTH = 32
"""The length of the longest string."""

_CHUNK = 1 << 13
_POSITIVE = BASE_CELLS // 2
_FIRST_NEGATIVE = _POSITIVE + 1 << PREFIX_SHIFT

Bytes = NDArray[np.uint8]


def to_decimal(words: ArrayLike) -> NDArray[np.str_]:
    """Return the decimal strings, with the dtype `U32`. That of a point ends in `p`."""

    def kernel(piece: Words, out: NDArray[np.str_]) -> None:
        out.view(np.uint32)[:] = _render(piece, _paths.checked_suffixes(piece)).reshape(-1)

    return map_chunks(kernel, [as_words(words)], [f"U{WIDTH}"], _CHUNK)[0]


def from_decimal(texts: ArrayLike) -> Words:
    """Return point words for the strings that end in `p`, and area words for the others."""

    def kernel(piece: NDArray[Any], out: Words) -> None:
        out[:], sound = _parse(_as_strings(piece))
        if not sound.all():
            raise _refusal(str(piece[np.argmin(sound)]))

    fixed_width = isinstance(texts, np.ndarray) and texts.dtype.kind == "U"
    return map_chunks(kernel, [np.asarray(texts, None if fixed_width else object)], [np.uint64], _CHUNK)[0]


def to_legacy_i64(words: ArrayLike) -> NDArray[np.int64]:
    """Return the decimal strings as numbers. Words above order 18 are refused."""

    def kernel(piece: Words, out: NDArray[np.int64]) -> None:
        suffixes = _paths.checked_suffixes(piece)
        _check_legacy_orders(suffixes)
        out[:] = _render(piece, suffixes).view(f"S{WIDTH}")[:, 0].astype(np.int64)

    return map_chunks(kernel, [as_words(words)], [np.int64], _CHUNK)[0]


def from_legacy_i64(legacy: ArrayLike) -> Words:
    """Return the words whose decimal strings these numbers are."""

    def kernel(piece: NDArray[Any], out: Words) -> None:
        out[:], sound = _parse(piece.astype(np.str_))
        if not sound.all():
            raise Rejected(
                LEGACY_DIGITS, f"the digits of {first(piece, ~sound)} are not a morton decimal string"
            )
        _check_legacy_orders(_paths.suffixes_of(out))

    return map_chunks(kernel, [as_integers(legacy, "legacy id")], [np.uint64], _CHUNK)[0]


def _check_legacy_orders(suffixes: NDArray[np.int64]) -> None:
    if (deepest := ORDERS[suffixes.max()]) > MAX_LEGACY_ORDER:
        raise Rejected(
            LEGACY_CAP, f"legacy integers end at order {MAX_LEGACY_ORDER}; one has order {deepest}"
        )


@cache
def _tables() -> tuple[Bytes, NDArray[np.uint32]]:
    """Templates by base cell and suffix, and the four tuples of each byte as four bytes."""
    tails = [
        ORDER_DIGITS[0] * order + POINT_MARK * (level == POINT)
        for order, level in np.c_[ORDERS, LEVELS].tolist()
    ]
    templates = np.array([base + tail for base in BASE_COMPONENTS for tail in tails], f"S{WIDTH}")
    tuples = np.array(list(product(range(4), repeat=4)), np.uint8)
    return templates.view(np.uint8).reshape(-1, WIDTH), tuples.view(np.uint32).ravel()


def _render(words: Words, suffixes: NDArray[np.int64]) -> Bytes:
    templates, tuples = _tables()
    # Two bits for each character, so the digits start one place later after a minus sign.
    slots = _paths.paths_of(words, suffixes) & FIRST_WORD - 1
    slots <<= 2 * (words < _FIRST_NEGATIVE).view(np.uint8)
    text: Bytes = templates.take(
        (words - FIRST_WORD >> PREFIX_SHIFT << SUFFIX_BITS).view(np.int64) | suffixes, 0
    )
    text += tuples.take(slots.astype(">u8").view(np.uint8)).view(np.uint8).reshape(text.shape)
    return text


def _parse(strings: NDArray[np.str_]) -> tuple[Words, Flags]:
    """Return a canonical word for every string, and where the string is that word's own."""
    codes = np.ascontiguousarray(strings).view(np.uint32).reshape(len(strings), -1)
    text = np.zeros((len(codes), WIDTH), np.uint8)
    text[:, : codes.shape[1]] = codes[:, :WIDTH]
    lengths = np.strings.str_len(text.view(f"S{WIDTH}")[:, 0])
    negative = (text[:, 0] == ord("-")).view(np.uint8)
    base_digits = np.where(negative, text[:, 1], text[:, 0]) - ord("1")
    prefixes = np.minimum(base_digits, _POSITIVE - 1) + _POSITIVE * negative + 1

    # One multiplication gathers the four tuples of four characters into the top byte.
    quads = (text - ord(ORDER_DIGITS[0]) & 3).view("<u4")
    quads *= 0x40100401
    quads >>= 24
    paths = quads.astype(np.uint8).view(">u8")[:, 0] >> 2 - 2 * negative & FIRST_WORD - 1
    paths |= prefixes.astype(np.uint64) << PREFIX_SHIFT
    # A mark counts as one more digit, which makes the order `POINT`.
    words = _paths.words_of(paths, (lengths - 1 - negative).clip(0, POINT))

    rendered = _render(words, _paths.suffixes_of(words))
    if codes.max() < 128 and not codes[:, WIDTH:].any() and np.array_equal(rendered, text):
        return words, np.ones(len(words), np.bool_)
    return words, rendered.astype(np.uint32).view(f"U{WIDTH}")[:, 0] == strings


def _as_strings(texts: NDArray[Any]) -> NDArray[np.str_]:
    if texts.dtype != object:
        return texts.astype(texts.dtype.newbyteorder("="), copy=False)
    try:
        joined = "".join(texts.tolist())
    except TypeError:
        raise TypeError("each decimal string must be a str; decode bytes, and parse no numbers") from None
    # A fixed width drops final NULs, and one place more than the longest string shows any surplus.
    if "\0" in joined:
        raise _refusal(next(text for text in texts if "\0" in text))
    return texts.astype(f"U{WIDTH + 1}")


def _refusal(text: str) -> Rejected:
    """Say why a string that is known to be unsound is so."""
    bare = text.removesuffix(POINT_MARK)
    head = 1 + text.startswith("-")
    if bare[:head] not in BASE_COMPONENTS or bare[head:].strip(ORDER_DIGITS):
        return Rejected(GRAMMAR, f"{text!a:.80} is not a morton decimal string, such as '-31123'")
    if (order := len(bare) - head) > MAX_ORDER:
        return Rejected(MAX_DIGITS, f"{text!a:.80} has {order} order digits; the most is {MAX_ORDER}")
    return Rejected(MARK_NEEDS_ORDER_29, f"{text!a} is marked as a point but has order {order}")
