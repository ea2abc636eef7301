"""Random ways to store a model. Each is lawful and loses nothing, so the model stays the expected answer."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, TypeVar

from conformance.forge.draws import apart, one_in, several
from conformance.forge.edits import DROP, changing, overwriting, unchanged
from conformance.forge.stt.arrow import I32, PLAIN_IPC, U16, U32, Ipc
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.edits import each_entry
from conformance.forge.stt.feature_draws import Design, Scale
from conformance.forge.stt.models import Model
from conformance.forge.stt.recipe import Piece, Recipe
from conformance.forge.stt.sealing import USUAL_LAYOUT
from conformance.forge.stt.spelling import USUAL_SPELLING, Spelling
from conformance.forge.stt.style_draws import any_ipc, any_layout, any_spelling, any_zstd
from conformance.forge.stt.zstd import Zstd
from reference.stt.constants import RAW_VARIANT, U16_MAX, U32_MAX, VERTEX_VALUE_COLUMNS, Capability
from reference.stt.features import TEXT, Layer, Tile

T = TypeVar("T")

_LATER = {"later": [1, {"a": None}]}
_HOLDERS = ("", "directory.", "packs.0.", "variants.0.", "metadata.")


@dataclass(frozen=True)
class Encoded:
    recipe: Recipe
    """Its pieces hold the model's tiles, with the rows in their stored order."""
    covering: bool
    """Whether the directory has `cover_t_min`."""

    @property
    def tiles(self) -> list[Tile]:
        return [piece.tile for piece in self.recipe.pieces]


@dataclass(frozen=True)
class _Habits:
    """What a writer settles once for the whole dataset."""

    capabilities: frozenset[str]
    """Those that it uses wherever the values allow."""
    grid_metres: float | None
    dictionaries: bool
    ipc: Ipc
    spelling: Spelling


def any_encoding(rng: Random, model: Model, capabilities: frozenset[str]) -> Encoded:
    used = frozenset(name for name in map(str, Capability) if not one_in(rng, 3) and name in capabilities)
    used = used if rng.randrange(6) else frozenset()
    grid_metres = model.grid_metres if Capability.COORD_QUANT in used else None
    ipc, spelling = _perhaps(rng, any_ipc, PLAIN_IPC), _perhaps(rng, any_spelling, USUAL_SPELLING)
    habits = _Habits(used, grid_metres, one_in(rng, 2), ipc, spelling)
    covering, packs = not one_in(rng, 4), rng.choice((1, 2, 3, len(model.tiles)))
    compress, layout = _perhaps(rng, any_zstd, Zstd()), _perhaps(rng, any_layout, USUAL_LAYOUT)
    # Packs that were migrated from version 2 keep their magic.
    magic = overwriting(4, b"\x02") if one_in(rng, 8) else unchanged
    later = {f"{holder}x-later": _LATER for holder in apart(rng, _any_holders)}
    settings = _facts(model) | apart(rng, _any_container)
    pieces = [apart(rng, partial(_any_piece, tile=tile, model=model, habits=habits)) for tile in model.tiles]
    rng.shuffle(pieces)
    recipe = Recipe(list(_in_packs(pieces, packs)), settings, compress=compress, layout=layout)
    entries = unchanged if covering else each_entry(cover_t_min=None)
    return Encoded(recipe.changed(entries=entries, pack=magic, manifest=changing(later)), covering)


def _perhaps(rng: Random, draw: Callable[[Random], T], usual: T) -> T:
    return [usual, *several(rng, draw, 0, 2)][-1]


def _facts(model: Model) -> dict[str, Any]:
    start, end = model.time_range
    facts: dict[str, Any] = {
        "metadata.temporal_bucket_ms": model.bucket_ms,
        "metadata.time_range": {"start": start, "end": end},
    }
    if model.temporal_lod:
        facts["metadata.temporal_lod"] = list(model.temporal_lod)
    if tier := model.summary_tier:
        summary = {"id": tier["variant_id"], "kind": "summary", "layerName": tier["layer_name"]}
        facts |= {"metadata.summary_tier": tier, "variants": lambda raw: [*raw, summary]}
    return facts


def _any_holders(rng: Random) -> list[str]:
    return several(rng, lambda rng: rng.choice(_HOLDERS), 0, 2)


def _any_container(rng: Random) -> dict[str, Any]:
    paged = {"directory.layout": "paged", "directory.pageEntries": rng.choice((1, 2, 3, 4096))}
    layouts: list[dict[str, Any]] = [{}, paged, paged, {"directory.layout": "single"}]
    return {
        **rng.choice(layouts),
        **({"directory.encoding": DROP} if one_in(rng, 4) else {}),
        **({"compression": "none"} if one_in(rng, 6) else {}),
    }


def _in_packs(pieces: Sequence[Piece], packs: int) -> Iterable[Piece]:
    """Tiles that may share a blob share a pack, so that none is left empty."""
    numbers: dict[str, int] = {}
    for piece in pieces:
        ids = [(layer.name, [row.id for row in layer.features]) for layer in piece.tile.layers]
        yield piece._replace(pack_id=numbers.setdefault(repr(ids), len(numbers) % packs))


def _any_piece(rng: Random, tile: Tile, model: Model, habits: _Habits) -> Piece:
    states_width = one_in(rng, 4) and model.temporal_lod
    layers = tuple(
        replace(layer, features=tuple(sorted(layer.features, key=lambda row: row.start_time)))
        for layer in tile.layers
    )
    raw = tile.variant_id == RAW_VARIANT
    forms = [
        apart(rng, partial(_any_forms, layer=layer, design=model.designs[layer.name], habits=habits))
        if raw
        else Forms()
        for layer in layers
    ]
    width = tile.bucket_ms or (model.bucket_ms if states_width else None)
    return Piece(replace(tile, layers=layers, bucket_ms=width), forms)


def _any_forms(rng: Random, layer: Layer, design: Design, habits: _Habits) -> Forms:
    rows, used = layer.features, habits.capabilities
    starts, durations = [row.start_time for row in rows], [row.end_time - row.start_time for row in rows]
    compact = bool(rows) and Capability.TIME_DELTA in used
    compact_starts, compact_ends = (not one_in(rng, 5) and compact for _ in range(2))
    qa = {
        name: _affine(rng, [row.properties[name] for row in rows], design.scales[name])
        for name in layer.columns
        if name in design.scales and Capability.ATTR_QUANT in used
    }
    vq = {
        name: affine
        for name in VERTEX_VALUE_COLUMNS
        if name in design.scales and Capability.VERTEX_VALUE_QUANT in used and not one_in(rng, 4)
        if (affine := _vertex_affine(layer, name, design.scales[name]))
    }
    coded = [name for name, kind in layer.columns.items() if kind == TEXT and habits.dictionaries]
    return Forms(
        st=compact_starts and max(starts) - min(starts) <= U32_MAX,
        et=None if not compact_ends or max(durations) > U32_MAX else "dur32" if any(durations) else "zero",
        grid_metres=habits.grid_metres,
        qa=qa,
        vq=vq,
        vertex_time=_any_steps(rng, layer, design, used),
        triangle_type=rng.choice((U16, U16, U32)),
        categories={name: _any_categories(rng, layer, name) for name in coded},
        dictionaries_in_template=one_in(rng, 3),
        inline_core=one_in(rng, 4),
        inline_props=one_in(rng, 4),
        ipc=habits.ipc,
        spelling=habits.spelling,
    )


def _affine(rng: Random, values: Sequence[Any], scale: Scale) -> Affine:
    present = [value for value in values if value is not None]
    origin, step = min(present, default=0.0), scale.step / rng.choice((1, 1, 2))
    narrow = (max(present, default=0.0) - origin) / step <= U16_MAX
    return Affine(origin, step if present else 1.0, U16 if not one_in(rng, 6) and narrow else I32)


def _vertex_affine(layer: Layer, column: str, scale: Scale) -> Affine | None:
    values = [value for row in layer.features for value in getattr(row, column) or ()]
    finite = set(filter(math.isfinite, values))
    if len(finite) <= 1:
        return Affine(min(finite, default=0.0), 1.0) if values else None
    return Affine(min(finite), scale.step) if max(finite) - min(finite) == scale.top * scale.step else None


def _any_steps(rng: Random, layer: Layer, design: Design, used: frozenset[str]) -> Steps | None:
    timed = [(row.start_time, time) for row in layer.features for time in row.vertex_time or ()]
    if not timed or not design.vertex_time_step:
        return None
    origin = min(time for _, time in timed)
    step = math.gcd(design.vertex_time_step, *(time - origin for _, time in timed))
    span = (max(time for _, time in timed) - origin) // step
    own_span = max(time - start for start, time in timed) // design.vertex_time_step
    anchored = Capability.VERTEX_TIME_FEATURE_ANCHOR in used and own_span <= U16_MAX
    fitting: Mapping[Steps | None, bool] = {
        None: True,
        Steps(origin, step, U32): span <= U32_MAX,
        Steps(origin, step, U16): span <= U16_MAX,
        Steps(None, design.vertex_time_step): anchored,
    }
    choices = [steps for steps, fits in fitting.items() if fits]
    return choices[-1] if one_in(rng, 2) else rng.choice(choices)


def _any_categories(rng: Random, layer: Layer, column: str) -> list[str]:
    """In any order, and perhaps with some that the tile does not use."""
    texts = (row.properties[column] for row in layer.features)
    unused = [f"unused-{number}" for number in range(rng.choice((0, 1, 0, 0, 260)))]
    found = [*unused, *dict.fromkeys(text for text in texts if isinstance(text, str))]
    return found[::-1] if one_in(rng, 3) else found
