"""Whole columns of LEB128 and zig-zag integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.requirement import Rejected
from reference.stt.faults import Report
from reference.stt.requirements import directory as rules

Indices = NDArray[np.intp]
Words = NDArray[np.uint64]

LONGEST = 10
LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
"""A mask for each number of bytes."""
_SEVEN_BIT_STEPS = np.array([1 << 7 * count for count in range(1, LONGEST)], np.uint64)


def unaligned(data: bytes, dtype: str) -> NDArray[Any]:
    """View `data` so that item i is the number that starts at byte i."""
    return np.ndarray(max(len(data) - np.dtype(dtype).itemsize + 1, 0), dtype, data, strides=(1,))


def unzigzag(words: Words) -> NDArray[np.int64]:
    return (words >> 1).view(np.int64) ^ -(words & 1).view(np.int64)


def zigzag(values: NDArray[np.int64]) -> Words:
    return (values << 1 ^ values >> 63).view(np.uint64)


class Tokens:
    """A window of a buffer, cut after every byte that could end a varint."""

    def __init__(self, data: bytes, start: int, length: int, report: Report) -> None:
        window = data[start : start + length]
        self.start, self.length, self._report = start, len(window), report
        self.padded = window + b"\xff" * 16
        self.bytes = np.frombuffer(self.padded, np.uint8)
        self.is_end = self.bytes < 0x80
        self.bounds = np.concatenate(([0], np.flatnonzero(self.is_end) + 1))
        """Token i lies between bounds i and i + 1."""
        self.count = len(self.bounds) - 1

    def nonzero(self) -> NDArray[np.bool_]:
        lasts = self.bounds[1:] - 1
        found: NDArray[np.bool_] = self.bytes[lasts] != 0
        padded = np.flatnonzero(~found & (lasts > self.bounds[:-1]))
        found[padded] = self._assemble(self.bounds[padded], lasts[padded] + 1 - self.bounds[padded]) != 0
        return found

    def values(self, tokens: Indices, starts: Indices | None = None) -> Words:
        """Decode these tokens, from `starts` if other bytes precede them."""
        starts = self.bounds[tokens] if starts is None else starts
        firsts = self.bytes[starts]
        if firsts.max(initial=0) < 0x80:
            return firsts.astype(np.uint64)
        ends = self.bounds[tokens + 1]
        lengths, lasts = ends - starts, self.bytes[ends - 1]
        if (
            lengths.max() >= LONGEST
            and (long := (lengths > LONGEST) | (lengths == LONGEST) & (lasts > 1)).any()
        ):
            raise Rejected(rules.VARINT, "a varint has more than 64 bits", offset=self.place(starts, long))
        if (padded := (lasts == 0) & (lengths > 1)).any():
            self._report(
                Rejected(rules.VARINT_MINIMAL, "a varint is padded", offset=self.place(starts, padded))
            )
        return self._assemble(starts, lengths)

    def place(self, starts: Indices, chosen: NDArray[np.bool_]) -> int:
        return self.start + int(starts[np.argmax(chosen)])

    def _assemble(self, starts: Indices, lengths: Indices) -> Words:
        words: NDArray[Any] = unaligned(self.padded, "<u8")[starts] & LOW_BYTES.take(lengths, mode="clip")
        words = words & 0x007F007F007F007F | (words & 0x7F007F007F007F00) >> 1
        words = words & 0x00003FFF00003FFF | (words & 0x3FFF00003FFF0000) >> 2
        words = words & 0x000000000FFFFFFF | (words & 0x0FFFFFFF00000000) >> 4
        for extra in range(8, min(int(lengths.max(initial=0)), LONGEST)):
            words |= ((self.bytes[starts + extra] & 0x7F) * (lengths > extra)).astype(np.uint64) << 7 * extra
        return np.asarray(words)


def encode_rows(columns: list[tuple[Words, Any]], trailer: NDArray[np.uint32] | None = None) -> bytes:
    """Interleave columns, each with a mask of the rows that have it, and end each row with four raw bytes."""
    lengths = [
        (np.searchsorted(_SEVEN_BIT_STEPS, words, "right") + 1) * present for words, present in columns
    ]
    sizes = np.sum(lengths, axis=0) + (0 if trailer is None else 4)
    out = np.empty(int(sizes.sum()), np.uint8)
    cursor = np.cumsum(sizes) - sizes
    for (column, _), length in zip(columns, lengths, strict=True):
        words: NDArray[Any] = column
        at, left = cursor, length
        while len(left):
            if not left.all():
                at, words, left = at[left > 0], words[left > 0], left[left > 0]
            out[at] = words.astype(np.uint8) & 0x7F | (left > 1).view(np.uint8) << 7
            at, words, left = at + 1, words >> 7, left - 1
        cursor = cursor + length
    if trailer is not None:
        out[cursor[:, None] + np.arange(4)] = trailer.astype("<u4").view(np.uint8).reshape(-1, 4)
    return out.tobytes()
