"""Puts Arrow streams in a frame's layer, and their templates in a manifest, with the hashes right."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace

from conformance.forge.edits import Document
from reference.stt.constants import SchemaRef, Tag
from reference.stt.exact.frame import FrameLayer, Section
from reference.stt.exact.objects import content_hash

Halves = tuple[bytes, bytes]
"""A stream's template and its tail."""


def with_streams(
    layer: FrameLayer, core: Halves, props: Halves | None, templates: dict[str, bytes]
) -> FrameLayer:
    """Store each stream as the layer's reference says. Adds to `templates` those that it names by hash."""
    sections: dict[int, bytes] = {}

    def store(stream: Halves, reference: int, inline: Tag, batch: Tag) -> str | None:
        template, sections[batch] = stream
        if reference == SchemaRef.INLINE:
            sections[inline] = template
            return None
        templates[content_hash(template)] = template
        return content_hash(template)

    core_hash = store(core, layer.core_ref, Tag.INLINE_SCHEMA_CORE, Tag.CORE_BATCH)
    props_hash = store(props, layer.props_ref, Tag.INLINE_SCHEMA_PROPS, Tag.PROPS_BATCH) if props else None
    return with_sections(replace(layer, core_hash=core_hash, props_hash=props_hash), sections)


def with_sections(layer: FrameLayer, changed: Mapping[int, bytes]) -> FrameLayer:
    sections = {**dict(layer.sections), **changed}
    return replace(layer, sections=tuple(Section(tag, sections[tag]) for tag in sorted(sections)))


def schema_table(templates: Mapping[str, bytes]) -> list[Document]:
    """The manifest's `schemas`."""
    return [{"hash": key, "data": b64encode(templates[key]).decode()} for key in sorted(templates)]
