"""A dataset: what it means (tiles), how it is stored (forms and settings), and what is done to it (edits).

sound = Recipe([Piece(tile, [Forms(st=True)])], {"directory.layout": "paged", "directory.pageEntries": 2})
sound.changed(layer=lambda layer: layer.with_meta(t0=None)).files
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from conformance.forge.edits import Document, Edit, Files, changing, unchanged
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.layers import StoredLayer, framed, store
from conformance.forge.stt.sealing import (
    NO_EDITS,
    USUAL_LAYOUT,
    Compress,
    Contents,
    Edits,
    Laid,
    Layout,
    lay_down,
    seal,
)
from conformance.forge.stt.streams import schema_table
from reference.stt import constants
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import Frame, encode_frame
from reference.stt.exact.hilbert import hilbert
from reference.stt.features import Tile, positions
from reference.zstd import raw_frame

HOUR = 3_600_000
"""The base bucket width, unless `settings` give another."""
PLAIN_FORMS = Forms()


class Piece(NamedTuple):
    tile: Tile
    forms: Sequence[Forms]
    """One for each layer."""
    pack_id: int = 0


@dataclass(frozen=True)
class Recipe:
    pieces: Sequence[Piece]
    """In the order in which their blobs are laid down."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the manifest that sealing follows, as `edits.changing` takes them."""
    _: KW_ONLY
    layer: Edit[StoredLayer] = unchanged
    template: Edit[bytes] = unchanged
    frame: Edit[Frame] = unchanged
    edits: Edits = NO_EDITS
    compress: Compress = raw_frame
    layout: Layout = USUAL_LAYOUT

    def changed(self, **changes: Any) -> Self:
        """Derive another, with other fields of this class or of `Edits`. `settings` add up."""
        edits = {stage: changes.pop(stage) for stage in vars(NO_EDITS) if stage in changes}
        changes["settings"] = {**self.settings, **changes.get("settings", {})}
        return replace(self, edits=replace(self.edits, **edits), **changes)

    @cached_property
    def contents(self) -> Contents:
        tiles, templates, used = [], dict[str, bytes](), set[str]()
        for tile, forms, pack_id in self.pieces:
            stored = [self.layer(layer) for layer in map(store, tile.layers, forms)]
            layers = tuple(framed(layer, templates, self.template) for layer in stored)
            used.update(capability for layer in stored for capability in layer.capabilities())
            tiles.append((_entry(tile, pack_id), encode_frame(self.frame(Frame(layers)))))
        manifest = _manifest([piece.tile for piece in self.pieces], templates, used)
        return Contents(changing(self.settings)(manifest), tiles)

    @cached_property
    def laid(self) -> Laid:
        return lay_down(self.contents, self.edits, self.compress, self.layout)

    @cached_property
    def files(self) -> Files:
        return seal(self.contents, self.edits, self.compress, self.layout, self.laid)


def _entry(tile: Tile, pack_id: int) -> Entry:
    rows = [feature for layer in tile.layers for feature in layer.features]
    return Entry(
        zoom=tile.zoom,
        hilbert=hilbert(tile.zoom, tile.x, tile.y),
        x=tile.x,
        y=tile.y,
        time_start=tile.time_start,
        time_end=max((row.end_time for row in rows), default=tile.time_start),
        cover_t_min=min((row.start_time for row in rows), default=tile.time_start),
        feature_count=len(rows),
        bucket_ms=tile.bucket_ms,
        variant_id=tile.variant_id,
        pack_id=pack_id,
    )


def _manifest(tiles: Sequence[Tile], templates: Mapping[str, bytes], used: Iterable[str]) -> Document:
    optional = {
        "capabilities": sorted(map(str, used)),
        "schemas": schema_table(templates),
    }
    return {
        "format": constants.FORMAT,
        "formatVersion": constants.FORMAT_VERSION,
        **{key: value for key, value in optional.items() if value},
        "variants": [{"id": constants.RAW_VARIANT, "kind": "raw"}],
        "compression": "zstd",
        "directory": {"directoryVersion": constants.DIRECTORY_VERSION, "encoding": "zstd"},
        "packs": [],
        "metadata": _metadata(tiles),
    }


def _metadata(tiles: Sequence[Tile]) -> Document:
    entries = [_entry(tile, 0) for tile in tiles]
    layers = [layer for tile in tiles if tile.variant_id == constants.RAW_VARIANT for layer in tile.layers]
    vertices = [
        vertex
        for tile in tiles
        for layer in tile.layers
        for row in layer.features
        for vertex in positions(layer.kind, row.geometry)
    ]
    lons, lats = ([vertex[axis] for vertex in vertices] or [0.0] for axis in (0, 1))
    altitudes = [vertex[2] for vertex in vertices if len(vertex) > 2]
    return {
        "name": "specimen",
        "description": "",
        "attribution": "",
        "bounds": {"min_lon": min(lons), "min_lat": min(lats), "max_lon": max(lons), "max_lat": max(lats)},
        **({"z_range": [min(altitudes), max(altitudes)]} if altitudes else {}),
        "time_range": {
            "start": min(entry.time_start for entry in entries),
            "end": max(entry.time_end for entry in entries),
        },
        "min_zoom": min(tile.zoom for tile in tiles),
        "max_zoom": max(tile.zoom for tile in tiles),
        "tile_count": len(entries),
        "feature_count": sum(entry.feature_count for entry in entries),
        "layers": sorted({layer.name for layer in layers}),
        "properties": {"bounds_mode": "vertex"},
        "temporal_bucket_ms": HOUR,
        "summary_tier": None,
    }
