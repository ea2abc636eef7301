"""Generated cases: a random model, under random options."""

from dataclasses import replace
from random import Random
from typing import Any

from conformance.forge.draws import near_a_power, one_in
from conformance.forge.stt.models import Model, any_model, features_of, with_summary
from conformance.suite.engine.operation import Modelled
from conformance.suite.stt.shapes import tile_form
from reference.stt.constants import U16_MAX, BlobOrder
from reference.stt.features import Layer


def _without_null_vectors(layer: Layer) -> Layer:
    """A writer may refuse them, so they become zeros."""
    widths = {name: kind.partition("[")[2].rstrip("]") for name, kind in layer.columns.items()}
    zeros = {name: (0.0,) * int(width) for name, width in widths.items() if width}
    rows = (
        replace(row, properties={k: zeros.get(k) if v is None else v for k, v in row.properties.items()})
        for row in layer.features
    )
    return replace(layer, features=tuple(rows))


def _arguments(rng: Random, model: Model, **more: Any) -> Modelled:
    """A grid is coarser than the model's own, so that positions must be rounded, but still fits its tiles."""
    grid = model.grid_metres
    options = {
        "pack_target_bytes": rng.choice((None, 16, 700, 2000)),
        "page_entries": rng.choice((None, 1, 2, 3, 4096)),
        "blob_order": rng.choice((None, *map(str, BlobOrder))),
        "compact_times": not one_in(rng, 4),
        "coordinate_metres": grid and grid * rng.choice((1, 1.3, 3)),
        "quantize_attributes": one_in(rng, 2),
        "quantize_vertex_values": one_in(rng, 2),
        "vertex_time_precision_ms": rng.choice((1, 1000, 2, 7, U16_MAX + 1)),
    }
    tiles = [tile_form(replace(x, layers=tuple(map(_without_null_vectors, x.layers)))) for x in model.tiles]
    return Modelled({"tiles": tiles, "bucket_ms": model.bucket_ms, "options": options, **more})


def any_writing(rng: Random, _capabilities: frozenset[str]) -> Modelled:
    """The capabilities say what a target reads, and so do not limit what it is given to write."""
    model = any_model(rng, summaries=False)
    return _arguments(rng, model, temporal_lod=model.temporal_lod)


def _without_levels(model: Model) -> Model:
    return replace(model, tiles=[tile for tile in model.tiles if tile.bucket_ms is None])


def any_summary_writing(rng: Random, _capabilities: frozenset[str]) -> Modelled:
    model = with_summary(rng, _without_levels(any_model(rng, summaries=False)))
    return _arguments(rng, model, summary_tier=model.summary_tier)


def any_adaptive_writing(rng: Random, _capabilities: frozenset[str]) -> Modelled:
    """Each window starts with its first feature or, if snapped, between that and its bucket's start."""
    model, snapped = _without_levels(any_model(rng, summaries=False)), one_in(rng, 2)
    tiles = []
    for tile in model.tiles:
        if rows := features_of(tile):
            first = min(row.start_time for row in rows)
            early = near_a_power(rng, first - tile.time_start) if snapped else 0
            tiles.append(replace(tile, time_start=first - early))
    boundaries = sorted({tile.time_start for tile in tiles}) if snapped else []
    return _arguments(rng, replace(model, tiles=tiles), boundaries=boundaries)
