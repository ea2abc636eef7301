"""Reads the numbers that end a TILE_META and differ from tile to tile: `t0`, and `vt` or `vtf`."""

import re
from collections.abc import Hashable, Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reference.stt.fast.screen import Ints

_WIDTH = 64
_FORM = re.compile(rb',"t0":(0{1,18})(?:,"vt":\[(0{1,18}),(0{1,9})\]|,"vtf":(0{1,9}))?\}\Z')
_NUMBER_OF_GROUP = {1: 0, 2: 1, 3: 2, 4: 2}
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


class Anchors(NamedTuple):
    form: Ints
    """Equal where the endings differ only in their digits; 0 where a text has no such ending."""
    start: Ints
    """Where the ending starts."""
    numbers: Ints
    """Rows of `t0`, the origin of the vertex times, and their step."""


def first_equal(keys: Iterable[Hashable]) -> Ints:
    """Return for each key the index of the first that equals it."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, keys, count()), np.int64)


def read_anchors(data: bytes, starts: Ints, ends: Ints) -> Anchors:
    found = Anchors(np.zeros_like(ends), ends.copy(), np.zeros((3, len(ends)), np.int64))
    found.numbers[2] = 1
    if not len(chosen := np.flatnonzero(ends >= _WIDTH)):
        return found
    endings = sliding_window_view(np.frombuffer(data, np.uint8), _WIDTH)[ends[chosen] - _WIDTH]
    endings *= np.arange(_WIDTH) >= (starts - ends + _WIDTH)[chosen, None]
    shapes = np.frombuffer(endings.tobytes().translate(_DIGITS_TO_ZERO), f"V{_WIDTH}").tolist()
    forms: dict[bytes, tuple[int, re.Match[bytes]]] = {}
    firsts, form_of = first_equal(shapes), np.zeros(len(chosen), np.int64)
    for first in np.flatnonzero(firsts == np.arange(len(firsts))).tolist():
        if match := _FORM.search(shapes[first]):
            form_of[first] = forms.setdefault(match[0], (len(forms) + 1, match))[0]
    for form, match in forms.values():
        rows = np.flatnonzero(form_of[firsts] == form)
        digits = {group: endings[rows, slice(*match.span(group))] - ord("0") for group in _NUMBER_OF_GROUP}
        digits = {group: columns for group, columns in digits.items() if match[group]}
        # A zero, or a number that starts with one, is left to the JSON parser.
        plain = np.logical_and.reduce([columns[:, 0] != 0 for columns in digits.values()])
        # The shape has lost the digit in the name "t0" too.
        plain &= endings[rows, match.start() + len(',"t')] == ord("0")
        layers = chosen[rows[plain]]
        found.form[layers] = form
        found.start[layers] -= len(match[0])
        for group, columns in digits.items():
            found.numbers[_NUMBER_OF_GROUP[group], layers] = (
                columns[plain] @ 10 ** np.arange(len(match[group]))[::-1]
            )
    return found
