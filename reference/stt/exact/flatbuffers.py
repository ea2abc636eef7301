"""As much of FlatBuffers as Arrow's message headers need."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Malformed(ValueError):
    """An offset leads outside the buffer."""


@dataclass(frozen=True)
class TableView:
    """Reads the fields of one table by their slot numbers."""

    data: bytes
    position: int

    @classmethod
    def root(cls, data: bytes) -> "TableView":
        return cls(data, cls(data, 0)._follow(0))

    def scalar(self, slot: int, code: str) -> int:
        position = self._field(slot)
        return 0 if position is None else self._read(code, position)

    def table(self, slot: int) -> "TableView | None":
        position = self._field(slot)
        return None if position is None else TableView(self.data, self._follow(position))

    def pairs(self, slot: int) -> list[tuple[int, int]]:
        """Read a vector of structs of two 64-bit integers."""
        position = self._field(slot)
        if position is None:
            return []
        start = self._follow(position) + 4
        end = start + 16 * self._read("I", start - 4)
        if end > len(self.data):
            raise Malformed
        return list(struct.iter_unpack("<qq", self.data[start:end]))

    def _field(self, slot: int) -> int | None:
        vtable = self.position - self._read("i", self.position)
        entry = 4 + 2 * slot
        offset = self._read("H", vtable + entry) if entry < self._read("H", vtable) else 0
        return self.position + offset if offset else None

    def _follow(self, position: int) -> int:
        return position + self._read("I", position)

    def _read(self, code: str, position: int) -> int:
        if not 0 <= position <= len(self.data) - struct.calcsize(code):
            raise Malformed
        return int(struct.unpack_from("<" + code, self.data, position)[0])


class Scalar(NamedTuple):
    code: str
    value: int


class Table:
    """Fields in slot order: None, a `Scalar`, a string, a `Table`, a list of tables, or `Pairs`."""

    def __init__(self, *fields: Any) -> None:
        self.fields = fields

    def __repr__(self) -> str:
        return f"Table{self.fields!r}"


@dataclass(frozen=True)
class Pairs:
    items: Sequence[tuple[int, int]]


def build(root: Table) -> bytes:
    out = bytearray(4)
    _place(out, 0, root)
    return bytes(out)


def _place(out: bytearray, pointer: int, value: Any) -> None:
    """Append `value` and then its children, and aim the offset at `pointer` to it."""
    children: list[tuple[int, Any]] = []
    if isinstance(value, Table):
        start = _append_table(out, value, children)
    elif isinstance(value, Pairs):
        start = _align(out, 8, before=4)
        out += struct.pack("<I", len(value.items)) + b"".join(struct.pack("<qq", *p) for p in value.items)
    elif isinstance(value, str):
        start = _align(out, 4)
        out += struct.pack("<I", len(value.encode())) + value.encode() + b"\0"
    else:
        start = _align(out, 4)
        out += struct.pack("<I", len(value)) + bytes(4 * len(value))
        children = [(start + 4 + 4 * index, item) for index, item in enumerate(value)]
    struct.pack_into("<I", out, pointer, start - pointer)
    for child_pointer, child in children:
        _place(out, child_pointer, child)


def _append_table(out: bytearray, table: Table, children: list[tuple[int, Any]]) -> int:
    body, offsets = bytearray(4), []
    for field in table.fields:
        code, value = field if isinstance(field, Scalar) else ("I", 0)
        offsets.append(0 if field is None else _align(body, struct.calcsize(code)))
        body += b"" if field is None else struct.pack("<" + code, value)
    vtable = _align(out, 2)
    out += struct.pack(f"<{len(offsets) + 2}H", 4 + 2 * len(offsets), len(body), *offsets)
    start = _align(out, 8)
    out += struct.pack("<i", start - vtable) + body[4:]
    for offset, field in zip(offsets, table.fields, strict=True):
        if field is not None and not isinstance(field, Scalar):
            children.append((start + offset, field))
    return start


def _align(out: bytearray, size: int, before: int = 0) -> int:
    out += bytes(-(len(out) + before) % size)
    return len(out)
