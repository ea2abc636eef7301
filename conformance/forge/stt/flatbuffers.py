"""Lays out a flatbuffer in any of the ways that its builders do."""

import struct
from dataclasses import dataclass
from typing import Any

from reference.stt.exact.flatbuffers import Pairs, Scalar, Table

_SPARE_SLOTS = 9
"""More than any of Arrow's tables has."""


@dataclass(frozen=True)
class Style:
    """The default is the reference writer's."""

    omit_defaults: bool = False
    """Leave out scalars that are 0, and end each vtable at its last field, as the official builders do."""
    vtable_after: bool = False
    """Put a vtable after its table, which makes the offset to it negative."""
    share_vtables: bool = False
    backwards: bool = False
    """Store a table's fields, and then its children, in reverse."""
    later_field: bool = False
    """Give each table a field that only a later version of Arrow knows."""


def build(root: Table, style: Style) -> bytes:
    builder = _Builder(style)
    builder.place(0, root)
    return bytes(builder.out)


class _Builder:
    def __init__(self, style: Style) -> None:
        self.style, self.out = style, bytearray(4)
        self._vtables: dict[bytes, int] = {}

    def place(self, pointer: int, value: Any) -> None:
        """Append `value` and then its children, and aim the offset at `pointer` to it."""
        out, children = self.out, list[tuple[int, Any]]()
        if isinstance(value, Table):
            start, children = self._table(list(value.fields))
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
        for child in reversed(children) if self.style.backwards else children:
            self.place(*child)

    def _table(self, fields: list[Any]) -> tuple[int, list[tuple[int, Any]]]:
        style, out = self.style, self.out
        if style.omit_defaults:
            fields = [None if isinstance(each, Scalar) and not each.value else each for each in fields]
            while fields and fields[-1] is None:
                fields.pop()
        if style.later_field:
            fields += [None] * (_SPARE_SLOTS - len(fields)) + [Scalar("i", -1)]
        body, offsets = bytearray(4), [0] * len(fields)
        for slot in sorted(range(len(fields)), reverse=style.backwards):
            if fields[slot] is not None:
                code, value = fields[slot] if isinstance(fields[slot], Scalar) else ("I", 0)
                offsets[slot] = _align(body, struct.calcsize(code))
                body += struct.pack("<" + code, value)
        vtable = struct.pack(f"<{len(offsets) + 2}H", 4 + 2 * len(offsets), len(body), *offsets)
        found = None if style.vtable_after else self._vtable(vtable)
        start = _align(out, 8)
        out += body
        struct.pack_into("<i", out, start, start - (found or self._vtable(vtable)))
        pointers = zip(offsets, fields, strict=True)
        return start, [(start + at, each) for at, each in pointers if at and not isinstance(each, Scalar)]

    def _vtable(self, vtable: bytes) -> int:
        if not (self.style.share_vtables and vtable in self._vtables):
            self._vtables[vtable] = _align(self.out, 2)
            self.out += vtable
        return self._vtables[vtable]


def _align(out: bytearray, size: int, before: int = 0) -> int:
    out += bytes(-(len(out) + before) % size)
    return len(out)
