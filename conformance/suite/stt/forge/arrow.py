"""Arrow IPC messages for the types that tiles use.

They are made from plain lists, since pyarrow declines to hold what is wrong on purpose.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from reference.stt.constants import ARROW_VERSION, CONTINUATION, MessageKind
from reference.stt.exact.flatbuffers import Pairs, Scalar, Table, build

U8, U16, U32, U64, I32, I64, F32, F64 = "B", "H", "I", "Q", "i", "q", "f", "d"
"""Numeric types, as `struct` names them."""
UTF8, LIST = "utf8", "list"

_INT, _FLOATING_POINT, _UTF8, _LIST, _FIXED_SIZE_LIST = 2, 3, 5, 12, 16


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    nullable: bool = False
    child: "Field | None" = None
    width: int | None = None
    """Makes a list one of fixed size."""
    categories: Sequence[str] | None = None
    """Makes text a dictionary with UInt16 keys."""
    metadata: Mapping[str, str] = field(default_factory=dict)


class Column(NamedTuple):
    field: Field
    values: Sequence[Any]


def schema_message(columns: Sequence[Column], metadata: Mapping[str, str], alignment: int) -> bytes:
    ids = {column.field.name: index for index, column in enumerate(_dictionary_columns(columns))}
    fields = [_field(column.field, ids.get(column.field.name)) for column in columns]
    return _message(MessageKind.SCHEMA, Table(None, fields, _key_values(metadata)), b"", alignment)


def dictionary_messages(columns: Sequence[Column], alignment: int) -> bytes:
    messages = b""
    for index, column in enumerate(_dictionary_columns(columns)):
        batch, body = _batch([Column(Field("", UTF8), column.field.categories or ())], alignment)
        messages += _message(MessageKind.DICTIONARY, Table(Scalar("q", index), batch), body, alignment)
    return messages


def batch_message(columns: Sequence[Column], alignment: int) -> bytes:
    return _message(MessageKind.BATCH, *_batch(columns, alignment), alignment)


def _dictionary_columns(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.field.categories is not None]


def _message(kind: int, header: Table, body: bytes, alignment: int) -> bytes:
    head = build(Table(Scalar("h", ARROW_VERSION), Scalar("B", kind), header, Scalar("q", len(body))))
    head += bytes(-(8 + len(head)) % alignment)
    return CONTINUATION + struct.pack("<i", len(head)) + head + body


def _field(field: Field, dictionary_id: int | None = None) -> Table:
    kind, details = _type(field)
    coding = None if dictionary_id is None else Table(Scalar("q", dictionary_id), _type(Field("", U16))[1])
    children = [_field(field.child)] if field.child else []
    nullable, metadata = Scalar("B", field.nullable), _key_values(field.metadata)
    return Table(field.name, nullable, Scalar("B", kind), details, coding, children, metadata)


def _type(field: Field) -> tuple[int, Table]:
    if field.type == UTF8:
        return _UTF8, Table()
    if field.type == LIST:
        return (
            (_LIST, Table()) if field.width is None else (_FIXED_SIZE_LIST, Table(Scalar("i", field.width)))
        )
    size = struct.calcsize(f"<{field.type}")
    if field.type in (F32, F64):
        return _FLOATING_POINT, Table(Scalar("h", size // 4))
    return _INT, Table(Scalar("i", 8 * size), Scalar("B", field.type.islower()))


def _key_values(metadata: Mapping[str, str]) -> list[Table] | None:
    return [Table(key, metadata[key]) for key in sorted(metadata)] or None


def _batch(columns: Sequence[Column], alignment: int) -> tuple[Table, bytes]:
    nodes, places, body = [], [], b""
    for column in columns:
        for values, buffers in _arrays(*column):
            nodes.append((len(values), sum(value is None for value in values)))
            for buffer in (_validity(values), *buffers):
                places.append((len(body), len(buffer)))
                body += buffer + bytes(-len(buffer) % alignment)
    return Table(Scalar("q", len(columns[0].values)), Pairs(nodes), Pairs(places)), body


def _arrays(field: Field, values: Sequence[Any]) -> Iterator[tuple[Sequence[Any], list[bytes]]]:
    """Yield each array's values and its buffers after the validity bitmap, parents first."""
    if field.categories is not None:
        yield (
            values,
            [_numbers(U16, [0 if each is None else field.categories.index(each) for each in values])],
        )
    elif field.type == UTF8:
        texts = [(each or "").encode() for each in values]
        yield values, [_offsets(texts), b"".join(texts)]
    elif field.child:
        lists = [(0,) * (field.width or 0) if each is None else each for each in values]
        yield values, [_offsets(lists)] if field.width is None else []
        yield from _arrays(field.child, [item for items in lists for item in items])
    else:
        yield values, [_numbers(field.type, [0 if each is None else each for each in values])]


def _validity(values: Sequence[Any]) -> bytes:
    if all(value is not None for value in values):
        return b""
    bits = sum(1 << row for row, value in enumerate(values) if value is not None)
    return bits.to_bytes(-(-len(values) // 8), "little")


def _offsets(lists: Sequence[Sequence[Any]]) -> bytes:
    return _numbers(I32, list(accumulate(map(len, lists), initial=0)))


def _numbers(kind: str, values: Sequence[Any]) -> bytes:
    return struct.pack(f"<{len(values)}{kind}", *values)
