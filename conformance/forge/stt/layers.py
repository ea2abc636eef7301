"""A layer as it is stored, open to edits, and its place in a frame."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from conformance.forge.edits import Edit
from conformance.forge.stt import arrow, columns
from conformance.forge.stt.arrow import Column
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.streams import Halves, with_streams
from reference.stt.constants import END_OF_STREAM, Capability, SchemaRef, Tag
from reference.stt.exact.frame import FrameLayer, Section
from reference.stt.features import Layer


@dataclass(frozen=True)
class StoredLayer:
    name: str
    core: Mapping[str, Column]
    props: Mapping[str, Column]
    meta: Mapping[str, Any]
    forms: Forms

    def with_meta(self, **keys: Any) -> "StoredLayer":
        """Set keys of TILE_META; None removes one."""
        meta = {key: value for key, value in {**self.meta, **keys}.items() if value is not None}
        return replace(self, meta=meta)

    def with_core(self, column: Column) -> "StoredLayer":
        return replace(self, core={**self.core, column.field.name: column})

    def with_values(self, name: str, edit: Edit[Any]) -> "StoredLayer":
        return self.with_core(self.core[name]._replace(values=edit(self.core[name].values)))

    def without_core(self, name: str) -> "StoredLayer":
        return replace(self, core={key: column for key, column in self.core.items() if key != name})

    def capabilities(self) -> Iterator[Capability]:
        triangles = self.core["triangles"].values if "triangles" in self.core else ()
        used = {
            Capability.ATTR_QUANT: "qa" in self.meta,
            Capability.COORD_QUANT: self.forms.axes,
            Capability.ELEVATION_FOLD: self.core["geometry"].field.width == 3,
            Capability.TIME_DELTA: "st" in self.meta or "et" in self.meta,
            Capability.TRIANGLES_PARTIAL: not all(triangles),
            Capability.VERTEX_TIME_FEATURE_ANCHOR: "vtf" in self.meta,
            Capability.VERTEX_VALUE_QUANT: "vq" in self.meta,
        }
        return (capability for capability, is_used in used.items() if is_used)


def store(layer: Layer, forms: Forms) -> StoredLayer:
    core = {column.field.name: column for column in columns.core_columns(layer, forms)}
    props = {column.field.name: column for column in columns.props_columns(layer, forms)}
    return StoredLayer(layer.name, core, props, columns.tile_meta(layer, forms), forms)


def framed(layer: StoredLayer, templates: dict[str, bytes], edit_template: Edit[bytes]) -> FrameLayer:
    """Return the layer's part of a frame. Adds to `templates` those that it names by hash."""
    forms = layer.forms

    def halves(stream: Mapping[str, Column], metadata: Mapping[str, str]) -> Halves:
        messages = arrow.encode(list(stream.values()), metadata, forms.alignment, forms.ipc)
        cut = 2 if forms.dictionaries_in_template else 1
        return edit_template(b"".join(messages[:cut])), b"".join(messages[cut:]) + END_OF_STREAM

    metadata = {
        "stt:layer": layer.name,
        "stt:geometry": layer.core["geometry"].field.metadata["ARROW:extension:name"],
        **({"stt:has_triangles": "true"} if "triangles" in layer.core else {}),
    }
    core_ref = SchemaRef.INLINE if forms.inline_core else SchemaRef.TEMPLATE
    props_ref = SchemaRef.INLINE if forms.inline_props else SchemaRef.TEMPLATE
    props = halves(layer.props, {}) if layer.props else None
    sections = (Section(Tag.TILE_META, forms.spelling.canonical(dict(layer.meta))),)
    bare = FrameLayer(layer.name, core_ref, None, props_ref if props else SchemaRef.ABSENT, None, sections)
    return with_streams(bare, halves(layer.core, metadata), props, templates)
