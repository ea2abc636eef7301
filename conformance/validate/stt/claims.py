"""Holds what each entry says of its tile against what the tile holds."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from conformance.report.findings import Findings
from conformance.validate.stt.layers import Traits
from conformance.validate.stt.places import EntryRules, tile_edges
from conformance.validate.stt.summary import Context
from conformance.validate.stt.tiles import Tiles
from reference.stt.constants import RAW_VARIANT
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Mask
from reference.stt.faults import brief
from reference.stt.requirements import payload, time

_TILE_BUFFER = 0.5  # of a tile's side; the clip buffer is the builder's choice and is not recorded


def check_claims(tiles: Tiles, traits: Traits, live: Mask, context: Context, findings: Findings) -> None:
    """`live` marks the entries whose blobs were decoded in full."""
    entries, owners = tiles.entries, tiles.owners
    rule = EntryRules(findings, entries, lambda entry: str(tiles.entry_spot(entry)), None, int(live.sum()))
    rows = traits.rows[owners]
    rule(
        payload.FEATURE_COUNT,
        live & (rows != entries.feature_count),
        "the feature count is not the tile's",
        rows,
        entries.feature_count,
    )
    _check_times(tiles, traits, rule, live & traits.times_sound[owners] & (entries.time_start >= 0))
    inside = live & in_grid(entries.zoom, entries.x, entries.y)
    edges, reach = tile_edges(entries, _TILE_BUFFER), traits.inner_box[:, owners]
    edges[3, entries.y == 0], edges[1, entries.y + 1.0 == np.ldexp(1.0, entries.zoom)] = 90, -90
    astray = (reach[:2] > edges[2:]).any(axis=0) | (reach[2:] < edges[:2]).any(axis=0)
    rule(
        payload.IN_TILE,
        inside & astray,
        "a feature lies wholly outside its tile",
        lambda i: f"a box that meets {edges[:, i].round(7).tolist()}",
        lambda i: _farthest(edges[:, i], reach[:, i]),
    )
    if tier := context.summary_tier:
        _check_summaries(tiles, traits, rule, live, tier, context)


def _farthest(edges: np.ndarray, reach: np.ndarray) -> str:
    side = int(np.argmax(np.concatenate((reach[:2] - edges[2:], edges[:2] - reach[2:]))))
    return f"one whose {('west', 'south', 'east', 'north')[side]} edge is {reach[side]:.7g}"


def _check_times(tiles: Tiles, traits: Traits, rule: EntryRules, sound: Mask) -> None:
    entries, widths, owners = tiles.entries, tiles.widths, tiles.owners
    first, last, end = (times[owners] for times in (traits.first_start, traits.last_start, traits.last_end))
    filled, start = sound & (traits.rows[owners] > 0), entries.time_start
    early = rule(
        time.TIME_END,
        filled & (entries.time_end != end),
        "time_end is not the latest end",
        end,
        entries.time_end,
    )
    misfiled = rule(
        time.BUCKET_ASSIGNMENT,
        filled & (widths > 0) & ((first < start) | (last - start >= widths)),
        "a feature does not start in the tile's bucket",
        lambda i: f"starts from {start[i]} to {int(start[i]) + int(widths[i]) - 1}",
        lambda i: f"{first[i]} to {last[i]}",
    )
    cover, bound = entries.earliest, np.where(filled, first, entries.time_end)
    late = sound & (cover > bound) & (entries.has_cover | filled & ~misfiled) & (filled | ~early)
    rule(
        time.COVER,
        late,
        "the tile's lower time bound is too late",
        lambda i: f"at most {bound[i]}",
        cover,
    )
    rule(
        time.COVER_TIGHT,
        filled & entries.has_cover & (cover < first),
        "cover_t_min is before every feature",
        first,
        cover,
    )


def _check_summaries(
    tiles: Tiles, traits: Traits, rule: EntryRules, live: Mask, tier: Mapping[str, Any], context: Context
) -> None:
    entries, owners = tiles.entries, tiles.owners
    table, zoom = tier["cell_resolution_per_zoom"], entries.zoom.astype(np.int64)
    expected = np.take(table, zoom - tier["min_zoom"], mode="clip") if table else zoom
    least, most = traits.resolutions[:, owners]
    rule(
        payload.SUMMARY_CELLS,
        live & (least <= most) & ((least != expected) | (most != expected)),
        f"an id is not a cell of {tier['scheme']} at the resolution for this zoom",
        expected,
        lambda i: "no cell" if least[i] < 0 else int(most[i] if least[i] == expected[i] else least[i]),
    )
    variant = tier.get("variant_id", RAW_VARIANT)
    chosen = live & (entries.variant_id == variant) & (variant in context.summary_variants)
    message = f"the tile has no point layer {brief(tier.get('layer_name', 'summary'))} with a numeric count"
    rule(payload.SUMMARY_LAYER, chosen & ~traits.has_cells[owners], message)
