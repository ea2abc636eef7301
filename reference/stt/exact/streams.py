"""A layer's Arrow IPC streams: a template spliced to a tail (section 5.2.1).

Message headers are read here first, so that pyarrow never inflates a compressed body or stops early.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import pyarrow as pa

from reference import units
from reference.requirement import Rejected
from reference.stt.constants import ALIGNMENT, CONTINUATION, END_OF_STREAM, MessageKind, SchemaRef, Tag
from reference.stt.exact.flatbuffers import Malformed, TableView
from reference.stt.exact.frame import FrameLayer, padding
from reference.stt.faults import Report, ignore
from reference.stt.requirements import frame, payload

_READ_OPTIONS = pa.ipc.IpcReadOptions(use_threads=False)


class Splice(NamedTuple):
    template: bytes
    tail: bytes


class Message(NamedTuple):
    kind: int
    end: int
    rows: int = 0
    dictionary_id: int | None = None
    is_delta: bool = False
    misaligned: bool = False
    overpadded: bool = False


class Overpadded(Rejected):
    """Buffers are padded beyond 8 bytes, as in packs that predate the rule."""


def splices(layer: FrameLayer, templates: Mapping[str, bytes]) -> tuple[Splice, Splice | None]:
    """Return the CORE stream's two parts, and the PROPS stream's if there is one."""

    def splice(template_hash: str | None, inline: Tag, batch: Tag) -> Splice:
        if template_hash is not None and template_hash not in templates:
            message = f"the frame refers to template {template_hash}, which the manifest does not hold"
            raise Rejected(frame.TEMPLATE_RESOLVES, message, actual=template_hash)
        template = layer.section(inline) if template_hash is None else templates[template_hash]
        return Splice(template or b"", layer.section(batch) or b"")

    core = splice(layer.core_hash, Tag.INLINE_SCHEMA_CORE, Tag.CORE_BATCH)
    if layer.props_ref == SchemaRef.ABSENT:
        return core, None
    return core, splice(layer.props_hash, Tag.INLINE_SCHEMA_PROPS, Tag.PROPS_BATCH)


class Template(NamedTuple):
    schema: pa.Schema
    dictionaries: int
    """How many the stream needs."""
    messages: list[Message]

    @property
    def dictionaries_in_tail(self) -> int:
        return self.dictionaries - (len(self.messages) - 1)


def read_template(data: bytes, report: Report = ignore) -> Template:
    found = _messages(data, "a template")
    if not found or found[0].kind != MessageKind.SCHEMA:
        raise Rejected(payload.ARROW_STREAM, "a template does not start with an Arrow schema")
    if found[-1].end < len(data) or any(message.kind != MessageKind.DICTIONARY for message in found[1:]):
        raise Rejected(frame.SPLICE, "a template holds more than a schema and dictionaries")
    with arrow_faults():
        schema = pa.ipc.read_schema(pa.py_buffer(data))
        template = Template(schema, sum(_dictionary_count(field) for field in schema), found)
    if len(found) > 1 and template.dictionaries_in_tail > 0:
        report(Rejected(frame.SPLICE, "a template holds only some of its stream's dictionaries"))
    if any(message.misaligned for message in found):
        report(Rejected(frame.IPC_ALIGNMENT, "a template's Arrow messages are not aligned to 8 bytes"))
    return template


class Tail(NamedTuple):
    rows: int
    is_plain: bool
    """One batch and the end marker, so that it can share a stream with other tails."""


def check_tail(template: Template, tail: bytes, report: Report = ignore) -> Tail:
    """Refuse a tail that is unfit for pyarrow."""
    found = _messages(tail, "a batch section")
    kinds = [message.kind for message in found]
    if MessageKind.SCHEMA in kinds:
        raise Rejected(frame.SPLICE, "a batch section holds a schema")
    if MessageKind.BATCH not in kinds:
        raise Rejected(payload.ARROW_STREAM, "the Arrow stream has no record batch")
    coded = [message for message in template.messages + found if message.kind == MessageKind.DICTIONARY]
    if (given := len({message.dictionary_id for message in coded})) != template.dictionaries:
        text = "the Arrow stream does not have one dictionary for each dictionary column"
        raise Rejected(payload.ARROW_STREAM, text, template.dictionaries, given, unit=units.DICTIONARIES)
    faults = []
    if (batches := kinds.count(MessageKind.BATCH)) > 1:
        faults.append(
            Rejected(
                payload.ONE_BATCH,
                "the Arrow stream has several record batches",
                1,
                batches,
                unit=units.BATCHES,
            )
        )
    elif len(coded) > given or any(message.is_delta for message in coded):
        faults.append(Rejected(payload.ONE_BATCH, "the Arrow stream has a delta or replacement dictionary"))
    elif kinds[-1] != MessageKind.BATCH:
        raise Rejected(payload.ARROW_STREAM, "a dictionary follows the record batch that needs it")
    if (rest := tail[found[-1].end :]) != END_OF_STREAM:
        text = "the batch section does not end with exactly the end-of-stream marker"
        faults.append(Rejected(frame.SPLICE, text, END_OF_STREAM, rest[:32]))
    for fault in faults:
        report(fault)
    if any(message.misaligned for message in found):
        report(Rejected(frame.IPC_ALIGNMENT, "Arrow messages or buffers are not aligned to 8 bytes"))
    elif any(message.overpadded for message in found):
        report(overpadded())
    return Tail(sum(message.rows for message in found), not faults)


def overpadded() -> Overpadded:
    return Overpadded(frame.IPC_ALIGNMENT, "Arrow buffers are padded to more than 8 bytes")


def read_table(stream: bytes) -> pa.Table:
    """Decode a stream whose parts have been checked, with one chunk for each record batch."""
    with arrow_faults():
        table = pa.ipc.open_stream(pa.py_buffer(stream), options=_READ_OPTIONS).read_all()
        table.validate(full=True)
    return table


@contextmanager
def arrow_faults() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        # Arrow's own is an ArrowException too, and is no fault of the stream.
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise Rejected(payload.ARROW_STREAM, f"Arrow cannot read the stream: {error}") from None


def _dictionary_count(field: pa.Field) -> int:
    field.name  # noqa: B018  Decodes the name, which raises now if it is not UTF-8.
    coded = pa.types.is_dictionary(field.type)
    kind = field.type.value_type if coded else field.type
    return int(coded) + sum(_dictionary_count(kind.field(index)) for index in range(kind.num_fields))


def _messages(data: bytes, what: str) -> list[Message]:
    """Read messages until the data ends, or an end-of-stream marker or anything else begins."""
    if not data.startswith(CONTINUATION):
        message = f"{what} does not start with the continuation marker"
        raise Rejected(frame.CONTINUATION, message, CONTINUATION, data[:4])
    found: list[Message] = []
    start = 0
    while data.startswith(CONTINUATION, start) and any(data[start + 4 : start + 8]):
        try:
            found.append(_message(data, start))
        except Malformed:
            raise Rejected(payload.ARROW_STREAM, f"{what} has a cut or malformed Arrow message") from None
        start = found[-1].end
    # Arrow would read on, taking these bytes for a message of the format that had no marker.
    if any(data[start : start + 4]) and not data.startswith(CONTINUATION, start):
        raise Rejected(frame.SPLICE, f"{what} has stray bytes after its last Arrow message")
    return found


def _message(data: bytes, start: int) -> Message:
    size = int.from_bytes(data[start + 4 : start + 8], "little")
    root = TableView.root(data[start + 8 : start + 8 + size])
    kind, header, body = root.scalar(1, "B"), root.table(2), root.scalar(3, "q")
    end = start + 8 + size + body
    if header is None or body < 0 or end > len(data) or kind not in tuple(MessageKind):
        raise Malformed
    if kind == MessageKind.SCHEMA:
        if header.scalar(0, "h"):
            raise Rejected(payload.ARROW_STREAM, "the Arrow stream is big-endian")
        return Message(kind, end, misaligned=bool(size % ALIGNMENT))
    coded = kind == MessageKind.DICTIONARY
    batch = header.table(1) if coded else header
    if batch is None:
        raise Malformed
    # Before version 5, compression was declared in a message's own metadata.
    if batch.table(3) or (root.table(4) and b"ARROW:experimental_compression" in root.data):
        raise Rejected(payload.ARROW_STREAM, "the Arrow stream uses body compression")
    buffers = batch.pairs(2)
    # Buffers that overlap would let a small tile stand for any amount of data.
    if sum(length for _, length in buffers) > body:
        raise Malformed
    # pyarrow ignores where an unused buffer lies, but other libraries slice them all.
    if any(offset < 0 or length < 0 or offset + length > body for offset, length in buffers):
        raise Malformed
    return Message(
        kind,
        end,
        rows=0 if coded else batch.scalar(0, "q"),
        dictionary_id=header.scalar(0, "q") if coded else None,
        is_delta=coded and bool(header.scalar(2, "B")),
        misaligned=any(number % ALIGNMENT for number in (size, body, *(offset for offset, _ in buffers))),
        overpadded=body > sum(length + padding(length) for _, length in buffers),
    )
