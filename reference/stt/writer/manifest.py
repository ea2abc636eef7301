"""The manifest of a written dataset, and the final set of objects."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from reference.stt.constants import FORMAT, FORMAT_VERSION, MANIFEST_KEY, QUANT_KEY, RAW_VARIANT, Capability
from reference.stt.exact.grid import WORLD
from reference.stt.exact.manifest import encode_manifest
from reference.stt.exact.objects import pack_key
from reference.stt.features import Position, Tile, positions
from reference.stt.writer import quantize
from reference.stt.writer.container import StoredDirectory
from reference.stt.writer.options import WriteOptions
from reference.stt.writer.tiles import ArrowLayer, StagedTile

_CAPABILITY_OF_KEY = {
    "qa": Capability.ATTR_QUANT,
    "st": Capability.TIME_DELTA,
    "et": Capability.TIME_DELTA,
    "vtf": Capability.VERTEX_TIME_FEATURE_ANCHOR,
    "vq": Capability.VERTEX_VALUE_QUANT,
}


def build_manifest(
    tiles: Sequence[Tile],
    staged: Sequence[StagedTile],
    templates: Mapping[str, bytes],
    directory: StoredDirectory,
    packs: Sequence[bytes],
    options: WriteOptions,
) -> dict[str, Any]:
    used = {name.value for tile in staged for layer in tile.layers for name in capabilities_of(layer)}
    document = {
        "format": FORMAT,
        "formatVersion": FORMAT_VERSION,
        "capabilities": sorted(used),
        "schemas": [
            {"hash": h, "data": base64.b64encode(data).decode()} for h, data in sorted(templates.items())
        ],
        "variants": _variants(staged, options),
        "compression": "zstd" if options.compress_blobs else "none",
        "blobOrdering": str(options.blob_order),
        "adaptiveBoundaries": list(options.adaptive_boundaries or ()),
        "directory": dict(directory.pointer),
        "packs": [{"key": pack_key(pack), "length": len(pack)} for pack in packs],
        "metadata": _metadata(tiles, staged, options) | dict(options.metadata),
    }
    return {key: value for key, value in document.items() if value != []}


def assemble(
    manifest: Mapping[str, Any], directory: StoredDirectory, packs: Sequence[bytes]
) -> dict[str, bytes]:
    objects = {MANIFEST_KEY: encode_manifest(manifest), directory.pointer["key"]: directory.data}
    return objects | {pack_key(pack): pack for pack in packs}


def capabilities_of(layer: ArrowLayer) -> Iterator[Capability]:
    yield from (capability for key, capability in _CAPABILITY_OF_KEY.items() if key in layer.meta)
    for field, column in zip(layer.core.schema, layer.core.columns, strict=True):
        if QUANT_KEY in (field.metadata or {}):
            yield Capability.COORD_QUANT
        if field.name == "geometry" and getattr(field.type, "list_size", 2) == 3:
            yield Capability.ELEVATION_FOLD
        if field.name == "triangles" and [] in column.to_pylist():
            yield Capability.TRIANGLES_PARTIAL


def _variants(staged: Sequence[StagedTile], options: WriteOptions) -> list[dict[str, Any]]:
    tier = options.summary_tier or {}
    named = (
        {tier["variant_id"]: {"layerName": tier.get("layer_name", "summary")}} if "variant_id" in tier else {}
    )
    others = sorted(({tile.entry.variant_id for tile in staged} | named.keys()) - {RAW_VARIANT})
    return [
        {"id": RAW_VARIANT, "kind": "raw"},
        *({"id": i, "kind": "summary", **named.get(i, {})} for i in others),
    ]


def _metadata(tiles: Sequence[Tile], staged: Sequence[StagedTile], options: WriteOptions) -> dict[str, Any]:
    entries = [tile.entry for tile in staged]
    vertices = list(_vertices(tiles, options))
    lons, lats = ([v[axis] for v in vertices] or [WORLD[axis], WORLD[axis + 2]] for axis in (0, 1))
    altitudes = [vertex[2] + 0.0 for vertex in vertices if len(vertex) == 3]
    coarsest = max([options.bucket_ms, *(level["bucket_ms"] for level in options.temporal_lod)])
    start = min(min(entry.time_start, entry.earliest) for entry in entries) // coarsest * coarsest
    # 0.0 and -0.0 would tie by arrival.
    west, south, east, north = (end(axis) + 0.0 for end in (min, max) for axis in (lons, lats))
    return {
        "name": options.name,
        "description": "",
        "attribution": "",
        "bounds": {"min_lon": west, "min_lat": south, "max_lon": east, "max_lat": north},
        **({"z_range": [min(altitudes), max(altitudes)]} if altitudes else {}),
        "time_range": {"start": start, "end": max(entry.time_end for entry in entries)},
        "min_zoom": min(entry.zoom for entry in entries),
        "max_zoom": max(entry.zoom for entry in entries),
        "tile_count": len(entries),
        "feature_count": sum(entry.feature_count for entry in entries),
        "layers": sorted({layer.name for tile in tiles for layer in tile.layers}),
        "properties": {"bounds_mode": "vertex"},
        "temporal_bucket_ms": options.bucket_ms,
        "summary_tier": options.summary_tier and dict(options.summary_tier),
        **({"temporal_lod": [dict(level) for level in options.temporal_lod]} if options.temporal_lod else {}),
    }


def _vertices(tiles: Sequence[Tile], options: WriteOptions) -> Iterator[Position]:
    """Yield every vertex as a reader will decode it."""
    precision = options.coordinate_precision_m
    grid = None if precision is None else quantize.coordinate_grid(precision)
    for layer in (layer for tile in tiles for layer in tile.layers):
        for vertex in (v for feature in layer.features for v in positions(layer.kind, feature.geometry)):
            if grid is None:
                yield vertex
            else:
                yield tuple(
                    a.origin + quantize.index_of(v, a) * a.step for v, a in zip(vertex, grid, strict=False)
                )
