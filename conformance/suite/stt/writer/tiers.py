"""Summary tiers and adaptive buckets, which a writer may lack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from conformance.suite.engine.family import Draft, family
from conformance.suite.stt.specimens import tiers
from conformance.suite.stt.specimens.scenes import DAY, HOME, PARIS, at, tile, with_columns
from conformance.suite.stt.writer.drafts import EVERY_OPTION, dots, spans, writing
from conformance.suite.stt.writer.operations import WRITE_ADAPTIVE, WRITE_SUMMARY
from reference.stt.constants import U32_MAX, GeometryKind
from reference.stt.exact.grid import tile_at
from reference.stt.features import NUMBER, Feature, Layer, Position, Tile
from reference.stt.requirements import payload, time


def _with(draft: Draft, **arguments: Any) -> Draft:
    kept = {name: value for name, value in draft.arguments.items() if name != "temporal_lod"}
    return replace(draft, arguments=kept | arguments)


def quadbin_cell(resolution: int, place: Position) -> int:
    x, y = tile_at(resolution, *place[:2])
    morton = sum((x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1 for bit in range(resolution))
    spare = 52 - 2 * resolution
    return 0x48 << 56 | resolution << 52 | morton << spare | (1 << spare) - 1


def _quadbin(variant_id: int, zooms: Sequence[int], name: str) -> tuple[list[Tile], dict[str, Any]]:
    """Raw tiles at zoom 4 alone, and summaries that share their addresses or lie at other zooms."""
    numbers = {
        "count": 70_001.0,
        "mean_speed": 12.5,
        "max_depth": None,
        "bucket_0": 70_000.0,
        "bucket_1": 1.0,
    }
    tiles = []
    for place in (HOME, PARIS):
        for hour in (0, 1):
            tiles.append(tile(dots(2, hour, place=place), zoom=4))
            for zoom in zooms:
                row = Feature(quadbin_cell(zoom + 3, place), at(hour, 1), at(hour, 1, 1), place)
                cells = Layer(name, GeometryKind.POINT, (row,))
                layer = with_columns(cells, {column: (NUMBER, [x]) for column, x in numbers.items()})
                tiles.append(tile(layer, zoom=zoom, variant_id=variant_id))
    return tiles, {
        "variant_id": variant_id,
        "scheme": "quadbin",
        "min_zoom": zooms[0],
        "max_zoom": zooms[-1],
        "cell_resolution_per_zoom": [zoom + 3 for zoom in zooms],
        "columns": [{"name": "speed", "agg": "mean"}, {"name": "depth", "agg": "max"}],
        "layer_name": name,
        "sub_buckets": 2,
    }


@family(
    payload.SUMMARY_LAYER,
    WRITE_SUMMARY,
    hunts="A summary tile that displaces the raw one, loses its cell ids, or is not declared.",
)
def summaries() -> Iterator[Draft]:
    for specimen in (tiers.H3, tiers.QUADBIN):
        yield _with(writing(specimen.name, specimen), summary_tier=specimen.settings["metadata.summary_tier"])
    tiles, tier = _quadbin(1, (3, 4), "cells")
    yield _with(writing("every-option", tiles, **EVERY_OPTION), summary_tier=tier)
    tiles, tier = _quadbin(U32_MAX, (4,), "default")
    yield _with(writing("last-variant-same-layer-name", tiles, page_entries=3), summary_tier=tier)


@family(
    time.ADAPTIVE_BOUNDARIES,
    WRITE_ADAPTIVE,
    hunts="A window moved to a bucket's start, or boundaries that are lost, rounded or sorted as text.",
)
def windows() -> Iterator[Draft]:
    def window(start: int, first: int, length: int) -> Tile:
        return replace(tile(spans((first + length, first + length + 5), (first, first))), time_start=start)

    firsts = {at(0, 7, 1): 9, at(0, 8): 3 * DAY, at(80, 0, 3): 60 * DAY}
    exact = [window(first, first, length) for first, length in firsts.items()]
    yield _with(writing("unsnapped", exact), boundaries=[])
    starts = [0, 999, 1000, 2**32 + 1, at(0, 7), 2**53 + 1]
    snapped = [window(start, start + index % 2, 0) for index, start in enumerate(starts) if start != 999]
    yield _with(writing("snapped", snapped), boundaries=starts)
    yield _with(writing("every-option", snapped, **EVERY_OPTION), boundaries=starts)
