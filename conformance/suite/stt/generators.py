"""Generated cases for the operations that read a dataset. Each answer is worked out from the model."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from conformance.forge.draws import apart, one_in, several
from conformance.forge.stt.bundles import seal_bundle
from conformance.forge.stt.encodings import Encoded, any_encoding
from conformance.forge.stt.models import Model, any_model, features_of
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Arguments, Modelled
from conformance.suite.stt import capabilities
from conformance.suite.stt.shapes import address_form, tile_form
from reference.stt.constants import MANIFEST_KEY, RAW_VARIANT
from reference.stt.exact.grid import tile_box
from reference.stt.features import Tile

_NAME = "stt/generated"
_MANY_TILES = 10
_QUARTERS = 4
_UNKNOWN_CAPABILITIES = ("quantum-foam", "attr-quant-2", "aardvark", "constructor", "zebra-codec")


class _Drawn(NamedTuple):
    model: Model
    encoded: Encoded

    def case(self, result: Any, **arguments: Any) -> Modelled:
        recipe = self.encoded.recipe
        needs = [capabilities.BY_NAME[name] for name in recipe.contents.manifest.get("capabilities", ())]
        return Modelled({"dataset": Dataset(_NAME, recipe.files), **arguments}, result, needs)

    def cover(self, tile: Tile) -> int | None:
        starts = (row.start_time for row in features_of(tile))
        return min(starts, default=tile.time_start) if self.encoded.covering else None

    def span(self, tile: Tile) -> tuple[int, int]:
        """What the time model compares with a window."""
        cover = self.cover(tile)
        end = max((row.end_time for row in features_of(tile)), default=tile.time_start)
        return tile.time_start if cover is None else cover, end


def _draw(rng: Random, able: frozenset[str], most_tiles: int = 4, plain: bool = False) -> _Drawn:
    model = apart(rng, lambda rng: any_model(rng, able, most_tiles=most_tiles, plain=plain))
    return _Drawn(model, apart(rng, lambda rng: any_encoding(rng, model, able)))


def any_opening(rng: Random, able: frozenset[str]) -> Modelled:
    drawn = _draw(rng, able, plain=True)
    zooms, (start, end) = [tile.zoom for tile in drawn.model.tiles], drawn.model.time_range
    facts = {"min_zoom": min(zooms), "max_zoom": max(zooms), "bucket_ms": drawn.model.bucket_ms}
    return drawn.case({**facts, "start": start, "end": end})


def any_listing(rng: Random, able: frozenset[str]) -> Modelled:
    drawn = _draw(rng, able, _MANY_TILES, plain=True)
    return drawn.case(
        [
            {
                **address_form(tile),
                "time_end": drawn.span(tile)[1],
                "cover_t_min": drawn.cover(tile),
                "feature_count": len(features_of(tile)),
            }
            for tile in drawn.encoded.tiles
        ]
    )


def any_reading(rng: Random, able: frozenset[str]) -> Modelled:
    drawn = _draw(rng, able)
    return drawn.case(list(map(tile_form, drawn.encoded.tiles)), triangulate=False)


def any_refusal(rng: Random, able: frozenset[str]) -> Modelled:
    """A sound dataset, which may also declare capabilities that no reader knows."""
    model, encoded = _draw(rng, able, most_tiles=2)
    unknown = sorted(set(several(rng, lambda rng: rng.choice(_UNKNOWN_CAPABILITIES), 0, 3)))
    declared = sorted([*encoded.recipe.contents.manifest.get("capabilities", ()), *unknown])
    edit = encoded.recipe.edits.manifest
    recipe = encoded.recipe.changed(manifest=lambda old: edit(old) | {"capabilities": declared})
    drawn = _Drawn(model, replace(encoded, recipe=recipe) if unknown else encoded)
    return drawn.case(" ".join(unknown) or None)


def any_query(rng: Random, able: frozenset[str]) -> Modelled:
    drawn = _draw(rng, able, _MANY_TILES, plain=True)
    model, tiles = drawn.model, drawn.encoded.tiles
    aim = rng.choice(tiles)
    choose_tier = one_in(rng, 4) and capabilities.CHOOSES_TIER.name in able and aim.variant_id == RAW_VARIANT
    bucket_ms = aim.bucket_ms or (model.bucket_ms if one_in(rng, 4) else None)
    view, seen = _any_view(rng, drawn, aim)
    serving = [level["bucket_ms"] for level in model.temporal_lod if level["max_zoom_level"] >= view["zoom"]]
    width = max(serving, default=None) if choose_tier else bucket_ms
    found = _of_tier(seen, model, aim.variant_id, width)
    tier = {"variant_id": aim.variant_id, "bucket_ms": bucket_ms, "choose_tier": choose_tier}
    return drawn.case(list(map(address_form, found)), **view, **tier)


def any_http_read(rng: Random, able: frozenset[str]) -> Modelled:
    drawn = _draw(rng, able, _MANY_TILES, plain=True)
    view, seen = _any_view(rng, drawn, rng.choice(drawn.encoded.tiles))
    found = _of_tier(seen, drawn.model, RAW_VARIANT, None)
    return drawn.case(sorted(row.id for tile in found for row in features_of(tile)), **view)


def any_packing(rng: Random, able: frozenset[str]) -> Modelled:
    return Modelled({"dataset": Dataset(_NAME, _any_bundled(rng))})


def any_unpacking(rng: Random, able: frozenset[str]) -> Modelled:
    return Modelled({"bundle": Dataset(f"{_NAME}.sttb", seal_bundle(_any_bundled(rng)))})


def _any_bundled(rng: Random) -> dict[str, bytes]:
    files = _draw(rng, frozenset(), _MANY_TILES, plain=True).encoded.recipe.files
    # A bundle holds the manifest as a JSON value, which has no whitespace around it.
    return {**files, MANIFEST_KEY: files[MANIFEST_KEY].strip()}


def _of_tier(tiles: Sequence[Tile], model: Model, variant_id: int, width: int | None) -> list[Tile]:
    base = model.bucket_ms
    return [t for t in tiles if t.variant_id == variant_id and (t.bucket_ms or base) == (width or base)]


def _any_view(rng: Random, drawn: _Drawn, aim: Tile) -> tuple[Arguments, list[Tile]]:
    """Return a zoom, box and window around a tile, and the tiles of every tier that they meet.

    The box's edges lie an odd number of quarters into a tile, so whole numbers decide what it meets.
    """
    tiles, last = drawn.encoded.tiles, (1 << aim.zoom) - 1

    def reach(at: int) -> range:
        first, final = (rng.choice((last, 0, 1, 2, last, -1)) for _ in range(2))
        low, high = sorted(min(max(each, 0), last) for each in (at - first, at + final))
        return range(low, high + 1)

    def moment(end: int) -> int:
        tile = rng.choice(tiles) if one_in(rng, 3) else aim
        return max(drawn.span(tile)[end] + rng.choice((0, 0, 1, -1)), 0)

    xs, ys = reach(aim.x), reach(aim.y)
    north_west = tile_box(aim.zoom + 2, _QUARTERS * xs[0], _QUARTERS * ys[0])
    south_east = tile_box(aim.zoom + 2, _QUARTERS * xs.stop - 1, _QUARTERS * ys.stop - 1)
    edges = {
        "west": north_west.east,
        "south": south_east.north,
        "east": south_east.west,
        "north": north_west.south,
    }
    whole = drawn.model.time_range
    start, end = sorted(rng.choice((whole[side], moment(1 - side), moment(1 - side))) for side in (0, 1))
    seen = [
        tile
        for tile in tiles
        if tile.zoom == aim.zoom and tile.x in xs and tile.y in ys
        if drawn.span(tile)[1] >= start and drawn.span(tile)[0] <= end
    ]
    box = {name: round(degrees, 11) for name, degrees in edges.items()}
    return {"zoom": aim.zoom, "box": box, "start": start, "end": end}, seen
