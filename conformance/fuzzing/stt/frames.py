"""Changes to a tile's payload, with its section table, pads and template hashes made right again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from conformance.forge.stt.streams import with_sections, with_streams
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.stt.batches import mutate_stream
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.constants import SchemaRef, Tag
from reference.stt.exact.frame import Frame, FrameLayer, Section, decode_frame, encode_frame
from reference.stt.exact.streams import Splice, splices

_META_MEMBERS = (
    ("et", "zero"),
    ("et", "dur32"),
    ("st", "u32"),
    ("t0", 0),
    ("sorted", False),
    ("vb", 2),
    ("vtf", 1),
    ("vt", [0, 1]),
    ("qa", {"speed": [0.0, 1.0]}),
    ("vq", {"vertex_value": [0.0, 1.0]}),
    ("vertex_value_matrix", [0.0, 1.0]),
    ("geometry", [0.0, 1.0]),
)


def mutate_payload(payload: bytes, templates: dict[str, bytes], mutator: Mutator) -> bytes:
    """Adds to `templates` any that the changed payload needs."""
    if not mutator.one_in(10):
        with suppress(Rejected, OverLimit):
            layers = decode_frame(payload).layers
            layers = tuple(mutator.items(layers, lambda layer: _mutate_layer(layer, templates, mutator)))
            return encode_frame(Frame(layers))
    return mutator.havoc(payload)


def self_contained(payload: bytes, templates: Mapping[str, bytes]) -> bytes:
    """Return the same tile with its schemas inline."""
    layers = []
    for layer in decode_frame(payload).layers:
        props_ref = SchemaRef.ABSENT if layer.props_ref == SchemaRef.ABSENT else SchemaRef.INLINE
        inline = FrameLayer(layer.name, SchemaRef.INLINE, None, props_ref, None, layer.sections)
        layers.append(with_streams(inline, *splices(layer, templates), {}))
    return encode_frame(Frame(tuple(layers)))


def _mutate_layer(layer: FrameLayer, templates: dict[str, bytes], mutator: Mutator) -> FrameLayer:
    def change_section(section: Section) -> Section:
        if mutator.one_in(2):
            return Section(mutator.random.randrange(8), section.data)
        return Section(section.tag, mutator.havoc(section.data))

    match mutator.random.randrange(12):
        case 0:
            return replace(layer, name=mutator.text(layer.name).encode(errors="replace").decode())
        case 1:
            return replace(layer, sections=tuple(mutator.items(layer.sections, change_section)))
        case 2 | 3 | 4:
            meta = mutator.json_text(layer.section(Tag.TILE_META) or b"{}", _META_MEMBERS)
            return with_sections(layer, {Tag.TILE_META: meta})
    core, props = splices(layer, templates)
    if props and mutator.one_in(3):
        return with_streams(layer, core, _mutate_splice(props, mutator), templates)
    return with_streams(layer, _mutate_splice(core, mutator), props, templates)


def _mutate_splice(splice: Splice, mutator: Mutator) -> Splice:
    match mutator.random.randrange(6):
        case 0:
            return Splice(mutator.overwrite(splice.template), splice.tail)
        case 1 | 2:
            return Splice(splice.template, mutator.overwrite(splice.tail))
    return mutate_stream(splice, mutator)
