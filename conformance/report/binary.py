"""Lays out a word's bit fields and the bytes round a fault."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from reference.mortie.layout import BODY_TUPLES, PREFIX_SHIFT, SUFFIX_BITS, WORD_BITS
from reference.mortie.toc_layout import HIGH_SHIFT

_LAYOUTS = {
    "morton": [
        ("prefix", WORD_BITS - PREFIX_SHIFT),
        *((str(order), 2) for order in range(1, BODY_TUPLES + 1)),
        ("suffix", SUFFIX_BITS),
    ],
    "toc": [("high", WORD_BITS - HIGH_SHIFT), ("flag", 1), ("low", HIGH_SHIFT - 1)],
}
_ROW_BYTES = 16
_MOST_BYTES = 256


class Field(NamedTuple):
    name: str
    expected: str
    actual: list[tuple[str, bool]]
    """Each bit, and whether it is wrong."""
    wrong: bool


class ByteRow(NamedTuple):
    offset: str
    cells: list[tuple[str, str, bool]]
    """Each byte in hex and as a character, and whether it is the faulty one."""


def word_fields(picture: Mapping[str, Any]) -> list[Field]:
    """Most significant first. Empty unless the picture has two different words of a known layout."""
    texts = [picture.get(key, "") for key in ("expected_word", "actual_word")]
    if picture.get("layout") not in _LAYOUTS or not all(re.fullmatch("[0-9]{1,20}", text) for text in texts):
        return []
    expected, actual = (f"{int(text):0{WORD_BITS}b}" for text in texts)
    if expected == actual or max(len(expected), len(actual)) > WORD_BITS:
        return []
    fields, start = [], 0
    for name, width in _LAYOUTS[picture["layout"]]:
        right, given = expected[start : start + width], actual[start : start + width]
        fields.append(
            Field(name, right, [(b, a != b) for a, b in zip(right, given, strict=True)], right != given)
        )
        start += width
    return fields


def byte_rows(picture: Mapping[str, Any]) -> list[ByteRow]:
    digits = picture.get("bytes", "").replace(" ", "")[: 2 * _MOST_BYTES]
    if not re.fullmatch("([0-9a-fA-F]{2})+", digits):
        return []
    start, fault = int(picture.get("bytes_start", 0)), picture.get("bytes_fault")
    cells = [
        (f"{byte:02x}", chr(byte) if 32 < byte < 127 else "·", offset == fault)
        for offset, byte in enumerate(bytes.fromhex(digits), start)
    ]
    if fault == start + len(cells):
        # The fault is that the data ends here.
        cells.append(("--", " ", True))
    width = len(str(start + len(cells)))
    return [
        ByteRow(f"{start + index:>{width}}", cells[index : index + _ROW_BYTES])
        for index in range(0, len(cells), _ROW_BYTES)
    ]
