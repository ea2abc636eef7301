"""A dataset of the suite: what it means, how it is stored, and what is done to it on the way."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Capability
from conformance.suite.stt import capabilities
from conformance.suite.stt.forge.columns import Forms
from conformance.suite.stt.forge.edits import changing
from conformance.suite.stt.forge.layers import StoredLayer, framed, store
from conformance.suite.stt.forge.sealing import (
    NO_EDITS,
    Compress,
    Contents,
    Document,
    Edit,
    Edits,
    Files,
    seal,
    unchanged,
)
from conformance.suite.stt.forge.zstd import raw_frame
from reference.requirement import Requirement
from reference.stt import constants
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import Frame, encode_frame
from reference.stt.exact.hilbert import hilbert
from reference.stt.exact.objects import content_hash
from reference.stt.features import Tile, positions

HOUR = 3_600_000
"""The base bucket width of every dataset that the suite gives a reader."""
PLAIN_FORMS = Forms()


class Piece(NamedTuple):
    tile: Tile
    forms: Sequence[Forms]
    """One for each layer."""
    pack_id: int = 0


@dataclass(frozen=True)
class Specimen:
    name: str
    pieces: Sequence[Piece]
    """In the order in which their blobs are laid down."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the manifest that sealing follows, as `edits.changing` takes them."""
    breaks: Requirement | None = None
    """The one MUST that a validator has to find broken, or for which it has to decline to judge."""
    layer: Edit[StoredLayer] = unchanged
    template: Edit[bytes] = unchanged
    frame: Edit[Frame] = unchanged
    edits: Edits = NO_EDITS
    compress: Compress = raw_frame

    def but(self, name: str, breaks: Requirement | None = None, **changes: Any) -> "Specimen":
        """Derive another, with other fields of this class or of `Edits`. `settings` add up."""
        edits = {stage: changes.pop(stage) for stage in vars(NO_EDITS) if stage in changes}
        changes["settings"] = {**self.settings, **changes.get("settings", {})}
        return replace(self, name=name, breaks=breaks, edits=replace(self.edits, **edits), **changes)

    @cached_property
    def contents(self) -> Contents:
        tiles, templates, used = [], dict[str, bytes](), set[str]()
        for tile, forms, pack_id in self.pieces:
            layers = []
            for stored in map(self.layer, map(store, tile.layers, forms)):
                layer, named = framed(stored, self.template)
                layers.append(layer)
                templates |= {content_hash(template): template for template in named}
                used.update(stored.capabilities())
            tiles.append((_entry(tile, pack_id), encode_frame(self.frame(Frame(tuple(layers))))))
        manifest = _manifest([piece.tile for piece in self.pieces], templates, used)
        return Contents(changing(self.settings)(manifest), tiles)

    @cached_property
    def files(self) -> Files:
        return seal(self.contents, self.edits, self.compress)

    @property
    def dataset(self) -> Dataset:
        return Dataset(f"stt/{self.name}", self.files)

    @property
    def needs(self) -> list[Capability]:
        """What a reader must have before anything else about this dataset can be asked of it."""
        manifest = self.contents.manifest
        needed = [each for each in capabilities.REGISTRY if each.name in manifest.get("capabilities", ())]
        legacy = manifest["formatVersion"] == constants.LEGACY_FORMAT_VERSION
        return [*needed, capabilities.FORMAT_2] if legacy else needed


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
        "schemas": [{"hash": key, "data": b64encode(templates[key]).decode()} for key in sorted(templates)],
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
    lons, lats, *altitudes = zip(*vertices, strict=True)
    return {
        "name": "specimen",
        "description": "",
        "attribution": "",
        "bounds": {"min_lon": min(lons), "min_lat": min(lats), "max_lon": max(lons), "max_lat": max(lats)},
        **({"z_range": [min(altitudes[0]), max(altitudes[0])]} if altitudes else {}),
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
