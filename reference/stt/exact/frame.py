"""The layer frame, version 2 (section 5.2). Sections are opaque bytes at this level."""

import struct
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from reference import units
from reference.requirement import Rejected
from reference.stt.constants import ALIGNMENT, FRAME_ESCAPE, FRAME_VERSION, HASH_BYTES, SchemaRef, Tag
from reference.stt.exact.varint import Cursor
from reference.stt.faults import Report, brief, ignore
from reference.stt.requirements import frame as rules
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

_KNOWN_TAGS = frozenset(Tag)


class Section(NamedTuple):
    tag: int
    data: bytes


@dataclass(frozen=True)
class FrameLayer:
    name: str
    core_ref: int
    core_hash: str | None
    """In hex; present exactly when the reference is `SchemaRef.TEMPLATE`."""
    props_ref: int
    props_hash: str | None
    sections: tuple[Section, ...]

    def section(self, tag: int) -> bytes | None:
        return next((section.data for section in self.sections if section.tag == tag), None)


@dataclass(frozen=True)
class Frame:
    layers: tuple[FrameLayer, ...]
    version: int = FRAME_VERSION
    flags: int = 0


def padding(position: int) -> int:
    return -position % ALIGNMENT


def encode_frame(frame: Frame) -> bytes:
    """Lay out the frame as given, without judging it."""
    try:
        encoded = bytearray(struct.pack("<HBBH", FRAME_ESCAPE, frame.version, frame.flags, len(frame.layers)))
        for layer in frame.layers:
            name = layer.name.encode()
            encoded += struct.pack("<H", len(name)) + name
            encoded += bytes([layer.core_ref]) + bytes.fromhex(layer.core_hash or "")
            encoded += bytes([layer.props_ref]) + bytes.fromhex(layer.props_hash or "")
            encoded += struct.pack("<B", len(layer.sections))
            for tag, data in layer.sections:
                encoded += struct.pack("<BI", tag, len(data))
            encoded += bytes(padding(len(encoded)))
            for _, data in layer.sections:
                encoded += data + bytes(padding(len(data)))
    except struct.error as error:
        raise Rejected(rules.LAYER_LIMIT, f"the tile is too large for a frame: {error}") from None
    return bytes(encoded)


def decode_frame(payload: bytes, report: Report = ignore) -> Frame:
    if payload[:2] != FRAME_ESCAPE.to_bytes(2, "little"):
        raise Rejected(rules.ESCAPE, "the payload is not a layer frame", "ff ff", payload[:2].hex(" "), 0)
    cursor = Cursor(payload, rules.LAYOUT)
    cursor.take(2, "the escape")
    version = cursor.fixed(1, "the frame version")
    if version != FRAME_VERSION:
        raise Rejected(
            rules.VERSION, f"the frame has version {version}", FRAME_VERSION, version, 2, unit=units.VERSION
        )
    flags = cursor.fixed(1, "the frame flags")
    if flags:
        raise Rejected(rules.FLAGS, "the frame has reserved flags set", 0, flags, 3, unit=units.FIELD)
    layers = tuple(_decode_layer(cursor, report) for _ in range(cursor.fixed(2, "the layer count")))
    if cursor.remaining:
        report(
            Rejected(rules.LAYOUT, f"{cursor.remaining} bytes follow the last layer", offset=cursor.position)
        )
    if not layers:
        report(Rejected(rules.LAYER_NAMES, "the frame has no layers", offset=4))
    elif len({layer.name for layer in layers}) < len(layers):
        report(
            Rejected(rules.LAYER_NAMES, "two layers have one name", actual=brief([x.name for x in layers]))
        )
    return Frame(layers)


def _decode_layer(cursor: Cursor, report: Report) -> FrameLayer:
    start = cursor.position
    try:
        name = cursor.take(cursor.fixed(2, "a layer name's length"), "a layer name").decode()
    except UnicodeDecodeError:
        raise Rejected(rules.LAYOUT, "a layer's name is not UTF-8", offset=start + 2) from None
    core_ref, core_hash = _decode_reference(cursor, "CORE", SchemaRef.TEMPLATE)
    props_ref, props_hash = _decode_reference(cursor, "PROPS", SchemaRef.ABSENT)

    table_start = cursor.position
    table = [
        (cursor.fixed(1, "the section table"), cursor.fixed(4, "the section table"))
        for _ in range(cursor.fixed(1, "the section count"))
    ]
    _skip_pad(cursor, report)
    sections = []
    for tag, length in table:
        sections.append(Section(tag, cursor.take(length, f"section {tag} of layer {brief(name)}")))
        _skip_pad(cursor, report)
    _check_tags([tag for tag, _ in table], core_ref, props_ref, table_start, report)
    return FrameLayer(name, core_ref, core_hash, props_ref, props_hash, tuple(sections))


def _decode_reference(cursor: Cursor, stream: str, highest: int) -> tuple[int, str | None]:
    kind = cursor.fixed(1, "a schema reference")
    if kind > highest:
        message = f"the {stream} schema reference is of kind {kind}"
        raise Rejected(
            rules.SECTIONS, message, f"0 to {highest:d}", kind, cursor.position - 1, unit=units.KIND
        )
    return kind, cursor.take(HASH_BYTES, "a template hash").hex() if kind == SchemaRef.TEMPLATE else None


def _skip_pad(cursor: Cursor, report: Report) -> None:
    start = cursor.position
    length = padding(start)
    if length > cursor.remaining:
        raise Rejected(
            rules.PADS, "the frame ends without its pad", length, cursor.remaining, start, unit=units.BYTES
        )
    if any(pad := cursor.take(length, "a pad")):
        report(Rejected(rules.PADS, "a pad is not zero", bytes(length).hex(" "), pad.hex(" "), start))


def _check_tags(tags: list[int], core_ref: int, props_ref: int, offset: int, report: Report) -> None:
    if len(set(tags)) < len(tags):
        raise Rejected(
            rules.TAG_ORDER, "a section tag is repeated", sorted(set(tags)), tags, offset, unit=units.TAGS
        )
    if any(before > after for before, after in pairwise(tags)):
        report(
            Rejected(
                rules.TAG_ORDER, "the sections are out of order", sorted(tags), tags, offset, unit=units.TAGS
            )
        )
    needed = {
        Tag.INLINE_SCHEMA_CORE: core_ref == SchemaRef.INLINE,
        Tag.CORE_BATCH: True,
        Tag.INLINE_SCHEMA_PROPS: props_ref == SchemaRef.INLINE,
        Tag.PROPS_BATCH: props_ref != SchemaRef.ABSENT,
    }
    for tag, is_needed in needed.items():
        if is_needed and tag not in tags:
            raise Rejected(rules.SECTIONS, f"the layer has no {tag.name} section", offset=offset)
        if tag in tags and not is_needed:
            message = f"the layer has a {tag.name} section that its schema references rule out"
            report(Rejected(rules.SECTIONS, message, offset=offset))
    if unknown := sorted(set(tags) - _KNOWN_TAGS):
        report(
            Rejected(UNKNOWN_EXTENSION, f"the layer has sections of unknown tags {unknown}", offset=offset)
        )
