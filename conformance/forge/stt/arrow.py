"""Arrow columns as plain lists, which are easy to edit and may be wrong on purpose, and their IPC messages.

No Arrow library takes part, since each would tidy away the choices that `Ipc` makes.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import Any, NamedTuple

from conformance.forge.stt.flatbuffers import Style, build
from reference.stt.constants import ARROW_VERSION, CONTINUATION, U16_MAX, MessageKind
from reference.stt.exact.flatbuffers import Pairs, Scalar, Table

U8, U16, U32, U64, I32, I64, F32, F64 = "B", "H", "I", "Q", "i", "q", "f", "d"
"""Types, as `struct` names them."""
UTF8, LIST = "utf8", "list"

_INT, _FLOAT, _UTF8, _LIST, _FIXED_SIZE_LIST = 2, 3, 5, 12, 16
_STRANGERS = {"ARROW:later": "", "stt:later": '{"x0":1}', "pandas": "{}"}
_MOST_SCHEMAS = 64
_schemas: dict[tuple[Any, ...], bytes] = {}


class Opaque(NamedTuple):
    """An array of any other Arrow type, as it is stored. Only the Null type has no buffers, or nulls."""

    code: int
    details: Table
    buffers: Sequence[bytes]
    children: Sequence["Column"] = ()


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
    opaque: Opaque | None = None
    """Stands for the type and the values, of which only the number then counts."""


class Column(NamedTuple):
    field: Field
    values: Sequence[Any]


@dataclass(frozen=True)
class Ipc:
    """What Arrow leaves to a writer. It changes no value, and the default is the reference writer's."""

    lead: int = 0
    """Unused items before the first offset of each list and text, as a slice of a longer array has."""
    trail: int = 0
    """Unused items after the last offset."""
    always_validity: bool = False
    """Write a validity bitmap even where nothing is null, as arrow-rs does."""
    spare_bits: bool = False
    """Set the bits after the last in a bitmap."""
    garbage: bool = False
    """Put values, items, text and keys beyond the dictionary under nulls."""
    masked_nulls: bool = False
    """Make the components of a null vector null too, as pyarrow does."""
    pad: int = 0
    """The byte that pads buffers."""
    padded_lengths: bool = False
    """Count its pad in a buffer's length."""
    buffers_backwards: bool = False
    empty_at_zero: bool = False
    """Give empty buffers the offset 0."""
    no_lone_offset: bool = False
    """Give a list or a text column without rows no offset at all, as Arrow's Java library did."""
    first_dictionary: int = 0
    dictionary_step: int = 1
    """From one dictionary's id to the next. The ids must not fall below 0."""
    dictionaries_backwards: bool = False
    ordered_dictionaries: bool = False
    repeated_categories: bool = False
    """List each category twice, and use both keys. There must be room for that."""
    null_category: bool = False
    """Store a null as a key to a null in the dictionary. There must be room for one more."""
    metadata_backwards: bool = False
    other_metadata: bool = False
    """Add unknown keys to the schema, its fields and the messages."""
    empty_vectors: bool | None = None
    """Whether to store a field's empty children and metadata. By default only the children are stored."""
    child_name: str | None = None
    """One name for the child of every list."""
    style: Style = field(default_factory=Style)


PLAIN_IPC = Ipc()


class Stream(NamedTuple):
    """The messages of a stream, without its end marker."""

    schema: bytes
    dictionaries: bytes
    batch: bytes


class _Node(NamedTuple):
    length: int
    nulls: int
    buffers: list[bytes]


def encode(
    columns: Sequence[Column], metadata: Mapping[str, str], alignment: int, ipc: Ipc = PLAIN_IPC
) -> Stream:
    """The first column gives the number of rows."""

    def message(kind: MessageKind, header: Table, body: bytes = b"") -> bytes:
        slots = [Scalar("h", ARROW_VERSION), Scalar("B", kind), header, Scalar("q", len(body))]
        data = build(Table(*slots, *([_metadata({}, ipc)] if ipc.other_metadata else [])), ipc.style)
        data += bytes(-(len(data) + 8) % alignment)
        return CONTINUATION + struct.pack("<i", len(data)) + data + body

    fields, dictionaries = [], list[bytes]()
    for column in (column.field for column in columns):
        identifier = ipc.first_dictionary + ipc.dictionary_step * len(dictionaries)
        fields.append((column, identifier))
        if column.categories is not None:
            header, body = _batch([Column(Field("", UTF8), _dictionary(column, ipc))], alignment, ipc)
            dictionaries.append(message(MessageKind.DICTIONARY, Table(Scalar("q", identifier), header), body))
    # Most tiles of a dataset have one schema, which costs more than their rows.
    if (key := (repr([column.field for column in columns]), repr(metadata), alignment, ipc)) not in _schemas:
        if len(_schemas) >= _MOST_SCHEMAS:
            _schemas.clear()
        tables = [_field(field, field.name, identifier, ipc) for field, identifier in fields]
        _schemas[key] = message(MessageKind.SCHEMA, Table(None, tables, _metadata(metadata, ipc)))
    return Stream(
        _schemas[key],
        b"".join(reversed(dictionaries) if ipc.dictionaries_backwards else dictionaries),
        message(MessageKind.BATCH, *_batch(columns, alignment, ipc)),
    )


def _metadata(items: Mapping[str, str], ipc: Ipc) -> list[Table] | None:
    pairs = {**items, **(_STRANGERS if ipc.other_metadata else {})}.items()
    tables = [Table(*pair) for pair in sorted(pairs, reverse=ipc.metadata_backwards)]
    return tables if tables or ipc.empty_vectors else None


def _field(field: Field, name: str, identifier: int, ipc: Ipc) -> Table:
    dictionary, children = None, None if ipc.empty_vectors is False else list[Table]()
    if field.categories is not None:
        ordered = [Scalar("B", True)] if ipc.ordered_dictionaries else []
        dictionary = Table(Scalar("q", identifier), _type(Field("", U16))[1], *ordered)
    if child := field.child:
        children = [_field(child, child.name if ipc.child_name is None else ipc.child_name, 0, ipc)]
    elif field.opaque and field.opaque.children:
        children = [_field(each.field, each.field.name, 0, ipc) for each in field.opaque.children]
    code, details = _type(field)
    metadata = _metadata(field.metadata, ipc)
    return Table(
        name, Scalar("B", field.nullable), Scalar("B", code), details, dictionary, children, metadata
    )


def _type(field: Field) -> tuple[int, Table]:
    if field.opaque:
        return field.opaque.code, field.opaque.details
    if field.child:
        return (
            (_LIST, Table()) if field.width is None else (_FIXED_SIZE_LIST, Table(Scalar("i", field.width)))
        )
    if field.type == UTF8:
        return _UTF8, Table()
    bits = 8 * struct.calcsize(field.type)
    if field.type in (F32, F64):
        return _FLOAT, Table(Scalar("h", bits // 32))
    return _INT, Table(Scalar("i", bits), Scalar("B", field.type.islower()))


def _dictionary(field: Field, ipc: Ipc) -> list[str | None]:
    categories = list[str | None](field.categories or ())
    return categories * (1 + ipc.repeated_categories) + [None] * ipc.null_category


def _batch(columns: Sequence[Column], alignment: int, ipc: Ipc) -> tuple[Table, bytes]:
    nodes = [node for column in columns for node in _nodes(*column, ipc)]
    buffers = [buffer for node in nodes for buffer in node.buffers]
    places, body = [(0, 0)] * len(buffers), bytearray()
    for index in sorted(range(len(buffers)), reverse=ipc.buffers_backwards):
        buffer = buffers[index]
        pad = bytes([ipc.pad]) * (-len(buffer) % alignment)
        if buffer or not ipc.empty_at_zero:
            places[index] = len(body), len(buffer) + len(pad) * ipc.padded_lengths
        body += buffer + pad
    return Table(Scalar("q", nodes[0].length), Pairs([node[:2] for node in nodes]), Pairs(places)), bytes(
        body
    )


def _nodes(field: Field, values: Sequence[Any], ipc: Ipc) -> Iterator[_Node]:
    """Yield the array's node and those of its descendants."""
    if opaque := field.opaque:
        yield _Node(len(values), 0 if opaque.buffers else len(values), list(opaque.buffers))
        yield from (node for child in opaque.children for node in _nodes(*child, ipc))
        return
    if field.categories is not None:
        field, values = Field(field.name, U16), _keys(field, values, ipc)
    nulls = [each is None for each in values].count(True)
    node = _Node(len(values), nulls, [_validity(values, ipc) if nulls or ipc.always_validity else b""])
    if nulls:
        hidden = _under_a_null(field, ipc)
        values = [hidden if each is None else each for each in values]
    yield node
    if field.type == UTF8:
        texts = [each.encode() for each in values]
        node.buffers.extend([_offsets(texts, ipc), b"".join([b"<" * ipc.lead, *texts, b">" * ipc.trail])])
    elif field.child is None:
        node.buffers.append(struct.pack(f"<{len(values)}{field.type}", *values))
    elif field.width is None:
        node.buffers.append(_offsets(values, ipc))
        unused = [_garbage(field.child)]
        yield from _nodes(field.child, list(chain(unused * ipc.lead, *values, unused * ipc.trail)), ipc)
    else:
        yield from _nodes(field.child, list(chain.from_iterable(values)), ipc)


def _keys(field: Field, values: Sequence[str | None], ipc: Ipc) -> list[int | None]:
    keys: dict[str | None, list[int]] = {}
    for key, category in enumerate(_dictionary(field, ipc)):
        keys.setdefault(category, []).append(key)
    found = (keys.get(None) if each is None else keys[each] for each in values)
    return [each[row % len(each)] if each else None for row, each in enumerate(found)]


def _offsets(items: Sequence[Any], ipc: Ipc) -> bytes:
    if ipc.no_lone_offset and not items:
        return b""
    return struct.pack(f"<{len(items) + 1}i", *accumulate(map(len, items), initial=ipc.lead))


def _validity(values: Sequence[Any], ipc: Ipc) -> bytes:
    spare = "01"[ipc.spare_bits] * (-len(values) % 8)
    digits = spare + "".join(["0" if each is None else "1" for each in reversed(values)])
    return int(digits or "0", 2).to_bytes(len(digits) // 8, "little")


def _under_a_null(field: Field, ipc: Ipc) -> Any:
    if field.width is not None and ipc.masked_nulls:
        return [None] * field.width
    if ipc.garbage:
        return _garbage(field)
    return "" if field.type == UTF8 else [0] * (field.width or 0) if field.child else 0


def _garbage(field: Field) -> Any:
    if field.child:
        return [_garbage(field.child)] * (field.width or 2)
    return {UTF8: "junk", U16: U16_MAX - 1}.get(field.type, 77)
