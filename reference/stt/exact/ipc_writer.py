"""Writes Arrow IPC streams.

pyarrow could, but content addresses would then change with its version, and it does not sort metadata.
"""

import struct
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

import pyarrow as pa

from reference.stt.constants import ALIGNMENT, ARROW_VERSION, CONTINUATION, MessageKind
from reference.stt.exact.flatbuffers import Pairs, Scalar, Table, build

_INT, _FLOAT, _LIST, _STRUCT, _FIXED_SIZE_LIST = 2, 3, 12, 13, 16
_PLAIN_TYPES = {pa.binary(): 4, pa.string(): 5, pa.bool_(): 6, pa.large_string(): 20}


class Stream(NamedTuple):
    """The messages of a stream, without its end marker."""

    schema: bytes
    dictionaries: bytes
    batch: bytes


def encode_stream(batch: pa.RecordBatch, alignment: int = ALIGNMENT) -> Stream:
    return encode_columns(batch.schema, batch.columns, batch.num_rows, alignment)


def encode_columns(schema: pa.Schema, columns: list[pa.Array], rows: int, alignment: int) -> Stream:
    """Write the columns as given, even if their lengths or nulls would make no record batch."""
    ids = count()
    fields = [_field(field, ids) for field in schema]
    head = _message(MessageKind.SCHEMA, Table(None, fields, _metadata(schema.metadata)), b"", alignment)
    dictionaries = b""
    coded = (column.dictionary for column in columns if pa.types.is_dictionary(column.type))
    for index, values in enumerate(coded):
        header, body = _batch([values], len(values), alignment)
        dictionaries += _message(MessageKind.DICTIONARY, Table(Scalar("q", index), header), body, alignment)
    header, body = _batch(columns, rows, alignment)
    return Stream(head, dictionaries, _message(MessageKind.BATCH, header, body, alignment))


def _message(kind: MessageKind, header: Table, body: bytes, alignment: int) -> bytes:
    metadata = build(Table(Scalar("h", ARROW_VERSION), Scalar("B", kind), header, Scalar("q", len(body))))
    metadata += bytes(-(len(metadata) + 8) % alignment)
    return CONTINUATION + struct.pack("<i", len(metadata)) + metadata + body


def _metadata(items: Mapping[bytes, bytes] | None) -> list[Table] | None:
    return [Table(key.decode(), value.decode()) for key, value in sorted(items.items())] if items else None


def _field(field: pa.Field, ids: Iterator[int]) -> Table:
    kind, dictionary = field.type, None
    if pa.types.is_dictionary(kind):
        dictionary = Table(Scalar("q", next(ids)), _type(kind.index_type)[1])
        kind = kind.value_type
    code, details = _type(kind)
    children = [_field(kind.field(index), ids) for index in range(kind.num_fields)]
    nullable = Scalar("B", field.nullable)
    return Table(
        field.name, nullable, Scalar("B", code), details, dictionary, children, _metadata(field.metadata)
    )


def _type(kind: pa.DataType) -> tuple[int, Table]:
    if pa.types.is_integer(kind):
        return _INT, Table(Scalar("i", kind.bit_width), Scalar("B", pa.types.is_signed_integer(kind)))
    if pa.types.is_floating(kind):
        return _FLOAT, Table(Scalar("h", kind.bit_width // 32))
    if pa.types.is_fixed_size_list(kind):
        return _FIXED_SIZE_LIST, Table(Scalar("i", kind.list_size))
    if pa.types.is_list(kind):
        return _LIST, Table()
    return _STRUCT if pa.types.is_struct(kind) else _PLAIN_TYPES[kind], Table()


def _batch(columns: list[pa.Array], rows: int, alignment: int) -> tuple[Table, bytes]:
    nodes, places, body = [], [], bytearray()
    for column in columns:
        for array, buffers in _flattened(column):
            nodes.append((len(array), array.null_count))
            for buffer in (_bits(array.is_valid()) if array.null_count else b"", *buffers):
                places.append((len(body), len(buffer)))
                body += buffer + bytes(-len(buffer) % alignment)
    return Table(Scalar("q", rows), Pairs(nodes), Pairs(places)), bytes(body)


def _flattened(array: pa.Array) -> Iterator[tuple[pa.Array, list[bytes]]]:
    """Yield the array and its descendants, each with the buffers that follow its validity bitmap."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        yield from _flattened(array.indices)
    elif pa.types.is_fixed_size_list(kind):
        yield array, []
        yield from _flattened(array.values.slice(array.offset * kind.list_size, len(array) * kind.list_size))
    elif pa.types.is_struct(kind):
        yield array, []
        for index in range(kind.num_fields):
            yield from _flattened(array.field(index))
    elif pa.types.is_list(kind):
        first, last, offsets = _offsets(array, "i")
        yield array, [offsets]
        yield from _flattened(array.values.slice(first, last - first))
    elif pa.types.is_boolean(kind):
        yield array, [_bits(array)]
    elif kind in _PLAIN_TYPES:
        first, last, offsets = _offsets(array, "q" if kind == pa.large_string() else "i")
        yield array, [offsets, _bytes(array.buffers()[2], first, last)]
    else:
        width = kind.bit_width // 8
        yield array, [_bytes(array.buffers()[1], array.offset * width, (array.offset + len(array)) * width)]


def _offsets(array: pa.Array, code: str) -> tuple[int, int, bytes]:
    layout, start = f"<{len(array) + 1}{code}", array.offset * struct.calcsize(code)
    offsets = struct.unpack_from(layout, array.buffers()[1], start) if len(array) else (0,)
    return offsets[0], offsets[-1], struct.pack(layout, *(offset - offsets[0] for offset in offsets))


def _bytes(buffer: Any, start: int, end: int) -> bytes:
    return bytes(memoryview(buffer)[start:end]) if end > start else b""


def _bits(flags: pa.Array) -> bytes:
    digits = "".join("1" if flag else "0" for flag in reversed(flags.to_pylist()))
    return int("0" + digits, 2).to_bytes((len(flags) + 7) // 8, "little")
