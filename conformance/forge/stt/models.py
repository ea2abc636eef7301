"""Random STT datasets, as what they mean: tiles of features, in tiers. `encodings` chooses their bytes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from conformance.forge.draws import near_a_power, one_in, several
from conformance.forge.stt.feature_draws import Design, Site, any_design, any_layer, layer_of
from conformance.forge.stt.recipe import HOUR
from reference.stt.constants import METRES_PER_DEGREE, Capability, GeometryKind
from reference.stt.exact.grid import tile_box
from reference.stt.features import NUMBER, Feature, Layer, Tile

EVERY_CAPABILITY = frozenset(map(str, Capability))
DEEPEST_ZOOM = 22

_LAYER_NAMES = ("default", "tracks", "default_originals", "Straße", "a/b c", "__proto__", "層" * 43, "1")
_WIDTHS = (HOUR, HOUR, HOUR, 1000, 1, 86_400_000, 999_983, (1 << 32) + 1)
_ERAS = (1_764_028_800_000, 0, 1 << 31, 1 << 32, 1000 << 31, 1 << 42, 1 << 47)
"""Times that a dataset's buckets lie around."""
_GRIDS = (None, 1.0, 0.02, 0.25, 30.0)
_SUMMARY_LAYER = "summary"
_QUADBIN = 0x48 << 56


@dataclass(frozen=True)
class Model:
    tiles: Sequence[Tile]
    """Of every tier and variant, in no order. At least one holds a feature."""
    bucket_ms: int
    temporal_lod: Sequence[Mapping[str, int]]
    """Union levels, as the metadata holds them."""
    summary_tier: Mapping[str, Any] | None
    """As the metadata holds it."""
    designs: Mapping[str, Design]
    """By layer name, for all but the summary layer."""
    grid_metres: float | None
    """A grid that every position of the raw tiles lies on."""

    @property
    def time_range(self) -> tuple[int, int]:
        """From the start of the coarsest bucket that holds the first tile, to the last end."""
        coarsest = max([self.bucket_ms, *(level["bucket_ms"] for level in self.temporal_lod)])
        starts = [tile.time_start for tile in self.tiles]
        ends = [row.end_time for tile in self.tiles for row in features_of(tile)]
        return min(starts) // coarsest * coarsest, max(starts + ends)


def any_model(
    rng: Random,
    capabilities: frozenset[str] = EVERY_CAPABILITY,
    summaries: bool = True,
    most_tiles: int = 4,
    plain: bool = False,
) -> Model:
    """Draw a dataset that these capabilities can store. `most_tiles` counts those of the base tier.

    With `plain` it has one layer of bare points, which costs less where only addresses and times matter.
    """
    bucket_ms, era = rng.choice(_WIDTHS), rng.choice(_ERAS)
    zoom = rng.choice((0, 1, 2, 5, 8, 9, 14, 15, 16, 17, 20, DEEPEST_ZOOM))
    corner = [near_a_power(rng, (1 << zoom) - 1) for _ in "xy"]
    grid_metres = _fitting(rng.choice(_GRIDS), zoom)
    drawn = several(rng, lambda rng: any_design(rng, rng.choice(_LAYER_NAMES), capabilities), 1, 3)
    if plain:
        drawn = [Design(drawn[0].name, instants=drawn[0].instants)]
    designs = {design.name: design for design in drawn}

    def any_tile(rng: Random) -> Tile:
        """Tiles lie close together, so that they share zooms, places and buckets."""
        up = min(zoom, rng.choice((0, 0, 0, 1, 3)))
        last = (1 << zoom - up) - 1
        x, y = (min(max((each >> up) + rng.choice((0, 0, 1, -1)), 0), last) for each in corner)
        if one_in(rng, 6):
            x, y = near_a_power(rng, last), near_a_power(rng, last)
        start = max(era // bucket_ms + rng.choice((0, 0, 1, -1, 2, 7)), 0) * bucket_ms
        site = Site(tile_box(zoom - up, x, y), start, bucket_ms, grid_metres)
        layers = several(rng, lambda rng: any_layer(rng, rng.choice(drawn), site), 1, len(drawn))
        return Tile(zoom - up, x, y, start, tuple({layer.name: layer for layer in layers}.values()))

    drawn = list(designs.values())
    tiles = several(rng, any_tile, 1, most_tiles)
    base = list({(tile.zoom, tile.x, tile.y, tile.time_start): tile for tile in tiles}.values())
    if not any(map(features_of, base)):
        site = Site(tile_box(base[0].zoom, base[0].x, base[0].y), base[0].time_start, bucket_ms, grid_metres)
        while not features_of(base[0]):
            base[0] = replace(base[0], layers=(any_layer(rng, drawn[0], site),))
    levels = _any_levels(rng, bucket_ms, [tile.zoom for tile in base]) if one_in(rng, 3) else []
    unions = [tile for level in levels for tile in _unions(base, level, designs)]
    model = Model([*base, *unions], bucket_ms, levels, None, designs, grid_metres)
    return with_summary(rng, model) if summaries and one_in(rng, 4) else model


def with_summary(rng: Random, model: Model) -> Model:
    base = [tile for tile in model.tiles if tile.bucket_ms is None]
    tier = _any_summary_tier(rng, base)
    summarised = [_summary(tile, tier["variant_id"]) for tile in base if features_of(tile)]
    return replace(model, tiles=[*model.tiles, *summarised], summary_tier=tier)


def features_of(tile: Tile) -> list[Feature]:
    return [feature for layer in tile.layers for feature in layer.features]


def _fitting(metres: float | None, zoom: int) -> float | None:
    """A grid must be fine enough to leave shapes as they are in the smallest tile of the zoom."""
    box = tile_box(zoom, 0, 0)
    return metres if metres and metres * 200 < (box.north - box.south) * METRES_PER_DEGREE else None


def _any_levels(rng: Random, bucket_ms: int, zooms: Sequence[int]) -> list[Mapping[str, int]]:
    levels = dict(several(rng, lambda rng: (rng.choice((2, 3, 24, 1200)), rng.choice(zooms)), 1, 2))
    return [{"bucket_ms": times * bucket_ms, "max_zoom_level": levels[times]} for times in sorted(levels)]


def _unions(base: Sequence[Tile], level: Mapping[str, int], designs: Mapping[str, Design]) -> Iterator[Tile]:
    width = level["bucket_ms"]
    gathered: defaultdict[tuple[int, int, int, int], dict[str, list[Feature]]] = defaultdict(dict)
    for tile in (tile for tile in base if tile.zoom <= level["max_zoom_level"]):
        layers = gathered[tile.zoom, tile.x, tile.y, tile.time_start // width * width]
        for layer in tile.layers:
            layers.setdefault(layer.name, []).extend(layer.features)
    for address, layers in gathered.items():
        yield Tile(*address, tuple(layer_of(designs[name], layers[name]) for name in layers), bucket_ms=width)


def _any_summary_tier(rng: Random, base: Sequence[Tile]) -> Mapping[str, Any]:
    zooms = range(min(tile.zoom for tile in base), max(tile.zoom for tile in base) + 1)
    return {
        "variant_id": rng.choice((1, 2, 127, 128, 256, 65_536, (1 << 31) - 1)),
        "scheme": "quadbin",
        "min_zoom": zooms[0],
        "max_zoom": zooms[-1],
        "cell_resolution_per_zoom": list(zooms),
        "columns": [],
        "layer_name": _SUMMARY_LAYER,
        "sub_buckets": 1,
    }


def _summary(tile: Tile, variant_id: int) -> Tile:
    """One Quadbin cell, which is the tile itself."""
    zoom, rows = tile.zoom, features_of(tile)
    morton = sum((tile.x >> bit & 1 | (tile.y >> bit & 1) << 1) << 2 * bit for bit in range(zoom))
    cell = _QUADBIN | zoom << 52 | (morton + 1 << 52 - 2 * zoom) - 1
    quarter = tile_box(zoom + 1, 2 * tile.x, 2 * tile.y)
    centre = round(quarter.east, 11), round(quarter.south, 11)
    starts = [row.start_time for row in rows]
    row = Feature(cell, min(starts), max(starts), centre, {"count": float(len(rows))})
    layer = Layer(_SUMMARY_LAYER, GeometryKind.POINT, (row,), {"count": NUMBER})
    return replace(tile, layers=(layer,), variant_id=variant_id)
