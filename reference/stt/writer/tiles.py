"""From features to Arrow, and from Arrow to frames."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from reference.stt.constants import END_OF_STREAM, SchemaRef, Tag
from reference.stt.exact.directory import Entry, directory_order
from reference.stt.exact.frame import Frame, FrameLayer, Section
from reference.stt.exact.grid import tile_at
from reference.stt.exact.hilbert import hilbert
from reference.stt.exact.ipc_writer import encode_stream
from reference.stt.exact.objects import content_hash
from reference.stt.exact.streams import Splice
from reference.stt.exact.tile_meta import encode_tile_meta
from reference.stt.features import Feature, Layer, Tile, positions
from reference.stt.writer.core import core_batch
from reference.stt.writer.options import WriteOptions
from reference.stt.writer.properties import Columns, columns_of, props_batch


@dataclass(frozen=True)
class ArrowLayer:
    name: str
    core: pa.RecordBatch
    props: pa.RecordBatch | None
    meta: Mapping[str, Any]
    """TILE_META, as JSON values."""
    shared_dictionaries: bool = False
    """Whether the dictionaries go in the template."""


@dataclass(frozen=True)
class StagedTile:
    entry: Entry
    """Complete but for its blob."""
    layers: tuple[ArrowLayer, ...]


@dataclass(frozen=True)
class FramedTile:
    entry: Entry
    frame: Frame
    templates: Mapping[str, bytes]


def group_into_tiles(layer: Layer, zooms: Iterable[int], bucket_ms: int) -> list[Tile]:
    """Put each feature, unclipped, in the tile of its first vertex and the bucket of its start."""
    groups: dict[tuple[int, int, int, int], list[Feature]] = defaultdict(list)
    for zoom in zooms:
        for feature in layer.features:
            lon, lat = positions(layer.kind, feature.geometry)[0][:2]
            groups[zoom, *tile_at(zoom, lon, lat), feature.start_time // bucket_ms * bucket_ms].append(
                feature
            )
    return [Tile(*address, (replace(layer, features=tuple(group)),)) for address, group in groups.items()]


def stage_tiles(tiles: Iterable[Tile], options: WriteOptions) -> list[StagedTile]:
    """Encode the tiles as Arrow, in directory order whatever order they came in."""
    pairs = sorted(((entry_of(tile, options), tile) for tile in tiles), key=lambda p: directory_order(p[0]))
    alike = defaultdict(list)
    for _, tile in pairs:
        for layer in tile.layers:
            alike[tile.variant_id, layer.name].append(layer)
    columns = {key: columns_of(layers) for key, layers in alike.items()}
    staged: list[StagedTile] = []
    for index, (entry, tile) in enumerate(pairs):
        if index and _are_equally_empty(tile, pairs[index - 1][1]):
            layers = staged[-1].layers
        else:
            layers = tuple(stage_layer(x, columns[tile.variant_id, x.name], options) for x in tile.layers)
        staged.append(StagedTile(entry, layers))
    return staged


def _are_equally_empty(tile: Tile, other: Tile) -> bool:
    is_empty = not any(layer.features for layer in tile.layers)
    return is_empty and (tile.variant_id, tile.layers) == (other.variant_id, other.layers)


def entry_of(tile: Tile, options: WriteOptions) -> Entry:
    features = [feature for layer in tile.layers for feature in layer.features]
    earliest = min((feature.start_time for feature in features), default=tile.time_start)
    return Entry(
        zoom=tile.zoom,
        hilbert=hilbert(tile.zoom, tile.x, tile.y),
        x=tile.x,
        y=tile.y,
        time_start=tile.time_start,
        time_end=max((feature.end_time for feature in features), default=tile.time_start),
        feature_count=len(features),
        bucket_ms=tile.bucket_ms,
        variant_id=tile.variant_id,
        cover_t_min=earliest if options.covering else None,
    )


def stage_layer(layer: Layer, columns: Columns, options: WriteOptions) -> ArrowLayer:
    layer = replace(layer, features=_by_start(layer.features))
    meta: dict[str, Any] = {"sorted": True}
    core, props = core_batch(layer, options, meta), props_batch(layer, columns, options, meta)
    return ArrowLayer(layer.name, core, props, meta, options.dictionaries == "template")


def frame_tile(tile: StagedTile, options: WriteOptions) -> FramedTile:
    templates: dict[str, bytes] = {}
    layers = tuple(_frame_layer(layer, options, templates) for layer in tile.layers)
    return FramedTile(tile.entry, Frame(layers), templates)


def split_stream(batch: pa.RecordBatch, shared_dictionaries: bool, options: WriteOptions) -> Splice:
    schema, dictionaries, rows = encode_stream(batch, options.ipc_alignment)
    if shared_dictionaries:
        return Splice(schema + dictionaries, rows + END_OF_STREAM)
    return Splice(schema, dictionaries + rows + END_OF_STREAM)


def _by_start(features: Sequence[Feature]) -> tuple[Feature, ...]:
    return tuple(sorted(features, key=lambda feature: feature.start_time))


def _frame_layer(layer: ArrowLayer, options: WriteOptions, templates: dict[str, bytes]) -> FrameLayer:
    sections = [Section(Tag.TILE_META, encode_tile_meta(layer.meta))]

    def add(batch: pa.RecordBatch | None, schema_tag: Tag, batch_tag: Tag) -> tuple[SchemaRef, str | None]:
        if batch is None:
            return SchemaRef.ABSENT, None
        template, tail = split_stream(batch, layer.shared_dictionaries, options)
        sections.append(Section(batch_tag, tail))
        if options.inline_schemas:
            sections.append(Section(schema_tag, template))
            return SchemaRef.INLINE, None
        templates[content_hash(template)] = template
        return SchemaRef.TEMPLATE, content_hash(template)

    core = add(layer.core, Tag.INLINE_SCHEMA_CORE, Tag.CORE_BATCH)
    props = add(layer.props, Tag.INLINE_SCHEMA_PROPS, Tag.PROPS_BATCH)
    return FrameLayer(layer.name, *core, *props, tuple(sorted(sections)))
