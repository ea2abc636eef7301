"""Summary tiers and adaptive buckets, which a writer may lack."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.family import Draft, family
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt.specimens import tiers
from conformance.suite.stt.specimens.scenes import (
    DAY,
    HOME,
    PARIS,
    RIO,
    ZOOM,
    at,
    emptied,
    having,
    tile,
    with_columns,
)
from conformance.suite.stt.writer.arrangements import everything
from conformance.suite.stt.writer.drafts import EVERY_OPTION, dots, or_refusal, spans, table, writing
from conformance.suite.stt.writer.operations import WRITE_ADAPTIVE, WRITE_SUMMARY
from reference.stt.constants import I64_MAX, RAW_VARIANT, U32_MAX, BlobOrder, GeometryKind
from reference.stt.exact.grid import tile_at
from reference.stt.features import NUMBER, Feature, Layer, Position, Tile
from reference.stt.requirements import payload, time

_VARIANT = 256
"""It is 0 in 8 bits, and takes two bytes as a varint."""
_FINEST = 26
"""The last resolution of Quadbin."""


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


def _planned(name: str, make: Callable[[], Draft]) -> Plan:
    return Plan(name, lambda: replace(make(), intent=Value(None)), size=0)


def _cells(name: str, zoom: int, hour: int, columns: Mapping[str, Sequence[float | None]]) -> Tile:
    """Neighbouring cells, whose ids differ only in bits that a double lacks, and are in no order of time."""
    layer = table(columns, hour, name)
    places = [(HOME[0] + row / 2**17, HOME[1]) for row in range(len(layer.features))]
    starts = [at(hour, (row + 1) % len(places)) for row in range(len(places))]
    ids = [quadbin_cell(_FINEST, place) for place in places]
    cells = having(layer, id=ids, geometry=places, start_time=starts, end_time=[at(hour, 3)] * len(places))
    return tile(cells, zoom=zoom, variant_id=_VARIANT)


def _tier(name: str, zooms: range, **more: Any) -> dict[str, Any]:
    return {
        "variant_id": _VARIANT,
        "scheme": "quadbin",
        "min_zoom": zooms[0],
        "max_zoom": zooms[-1],
        "cell_resolution_per_zoom": [_FINEST] * len(zooms),
        "columns": [],
        "layer_name": name,
        "sub_buckets": 1,
        **more,
    }


def _namesakes(name: str, options: Mapping[str, Any]) -> Draft:
    """A raw layer `cells` has the summary's columns, with other ranges, other types and in another order."""
    raw = table(
        {
            "max_depth": ["deep", "shallow"],
            "sum_größe": [1e18, 0.5],
            "mean_speed": [-900.5, 7000.25],
            "min_speed": [4, 9],
            "count": [1, 2],
            "raw_only": [0.5, 1.5],
        },
        name="cells",
    )
    summaries = [
        _cells(
            name,
            zoom,
            hour,
            {
                "count": [100_000 + hour, 3 + zoom, 70],
                "sum_größe": [2.5, 0.75 + hour, 1.0],
                "mean_speed": [12.5 - hour, None, 12.75],
                "min_speed": [4.5, -3e12, 5.25],
                "max_depth": [None, 30.5 if hour else None, None],
            },
        )
        for zoom, hour in ((0, 0), (ZOOM, 0), (ZOOM, 1), (ZOOM + 1, 1))
    ]
    first, *others = everything()
    tiles = [summaries[0], replace(first, layers=(raw, *first.layers)), *summaries[1:], *others]
    aggregates = [("", "count"), ("größe", "sum"), ("speed", "mean"), ("speed", "min"), ("depth", "max")]
    columns = [{"name": column or "count", "agg": agg} for column, agg in aggregates]
    return _with(writing("", tiles, **options), summary_tier=_tier(name, range(ZOOM + 2), columns=columns))


def _beside(raw: Callable[[Tile], Sequence[Tile]], **options: Any) -> Draft:
    """Summary tiles of three hours, the second empty, and the raw tiles that `raw` makes of each."""
    buckets = {f"bucket_{index}": [index, 0] for index in range(11)}
    summaries = [_cells("summary", ZOOM, hour, {"count": [55, 1 + hour], **buckets}) for hour in range(3)]
    summaries[1] = replace(summaries[1], layers=(replace(summaries[1].layers[0], features=()),))
    tiles = [made for each in summaries for made in raw(each)]
    tier = _tier("summary", range(ZOOM - 1, ZOOM + 2), sub_buckets=11)
    return _with(writing("", tiles, **options), summary_tier=tier)


def _h3_cells() -> Draft:
    """Every base cell, each pentagon with the cells around it, and one such at every resolution."""
    import h3

    tiles, resolutions = [], list(range(16))
    for zoom in resolutions:
        pentagons = h3.get_pentagons(zoom) if zoom == 2 else h3.get_pentagons(zoom)[zoom % 12 :][:1]
        cells = {cell for each in pentagons for cell in h3.grid_disk(each, 2 if zoom == 2 else 1)}
        cells |= set(h3.get_res0_cells() if zoom == 0 else ())
        rows = defaultdict[tuple[int, int], list[Feature]](list)
        for cell in sorted(cells):
            place = tuple(round(degrees, 9) for degrees in h3.cell_to_latlng(cell)[::-1])
            row = Feature(h3.str_to_int(cell), at(0), at(0, 1), place, {"count": 1.0})
            rows[tile_at(zoom, *place)].append(row)
        layers = (Layer("summary", GeometryKind.POINT, tuple(x), {"count": NUMBER}) for x in rows.values())
        tiles += [tile(layer, zoom=zoom, variant_id=_VARIANT) for layer in layers]
    tier = _tier("summary", range(16), scheme="h3", cell_resolution_per_zoom=resolutions)
    return _with(writing("", tiles), summary_tier=tier)


def _raw_extremes() -> Draft:
    """A raw layer has the summary's name, and the least and greatest value of another raw layer's column."""
    raw = tile(
        table({"level": [-900.5, 7000.25]}, name="summary"), table({"level": [1.5, 2.5]}, name="other")
    )
    tiles = [raw, _cells("summary", ZOOM, 0, {"count": [3, 1]})]
    tier = _tier("summary", range(ZOOM, ZOOM + 1))
    return _with(writing("", tiles, quantize_attributes=True), summary_tier=tier)


def _few_resolutions(listed: Sequence[int]) -> Draft:
    """The last item serves the further zooms, and without any the resolution is the zoom."""
    tiles, tier = _quadbin(1, (3, 4, 5), "cells")
    for place, each in enumerate(tiles):
        if each.variant_id:
            (layer,) = each.layers
            resolution = listed[min(each.zoom - 3, len(listed) - 1)] if listed else each.zoom
            cell = quadbin_cell(resolution, layer.features[0].geometry)
            tiles[place] = replace(each, layers=(having(layer, id=[cell]),))
    return _with(writing("", tiles), summary_tier=tier | {"cell_resolution_per_zoom": list(listed)})


def _as_raw(summary: Tile) -> Tile:
    return replace(summary, variant_id=RAW_VARIANT, bucket_ms=HOUR)


def _with_plain_raw(summary: Tile) -> list[Tile]:
    """Too long for a compact end and without properties, so that only the summary needs `attr-quant`."""
    return [tile(spans((summary.time_start, summary.time_start + 60 * DAY))), summary]


def _options_for_tiers() -> Iterator[tuple[str, dict[str, Any]]]:
    """Each option is on and off, and each blob order is asked for."""
    quantized = {"quantize_attributes": True, "page_entries": 1, "pack_target_bytes": 16}
    shapes = {"coordinate_metres": 7.0, "quantize_vertex_values": True, "page_entries": 3}
    absolute = {"compact_times": False, "vertex_time_precision_ms": 1000}
    sets: list[dict[str, Any]] = [absolute, EVERY_OPTION, quantized, shapes]
    for order, options in zip(BlobOrder, sets, strict=True):
        yield order.value, options | {"blob_order": order.value}


@large_family(
    payload.SUMMARY_LAYER,
    WRITE_SUMMARY,
    hunts="A schema, an affine or a blob that one variant takes from the other, or a variant overlooked.",
)
def beside_raw_tiles() -> Iterator[Plan]:
    for (name, options), layer in zip(
        _options_for_tiers(), ("cells", "cells", "größe", "plots"), strict=True
    ):
        yield _planned(f"namesakes-{name}", partial(_namesakes, layer, options))
    yield _planned("equal-blobs", partial(_beside, lambda x: [x, _as_raw(x)], page_entries=3))
    yield _planned("only-summaries-quantized", partial(_beside, _with_plain_raw, quantize_attributes=True))
    yield _planned("raw-namesake-has-extremes", _raw_extremes)
    yield _planned("fewer-resolutions-than-zooms", partial(_few_resolutions, [7, 9]))
    why = "the text gives an empty list of resolutions no meaning"
    yield Plan("no-resolutions", lambda: or_refusal(_few_resolutions([]), why), size=0)
    yield _planned("h3-pentagons", _h3_cells)
    yield _planned("no-raw-tiles", partial(_beside, lambda x: [x]))
    yield _planned("no-summary-tiles", partial(_beside, lambda x: [_as_raw(x)]))


def _uneven(options: Mapping[str, Any], bucket_ms: int, boundaries: Sequence[int]) -> Draft:
    """Windows that differ by place and zoom, several to a bucket, of which an early one ends last."""
    deep, early, late = everything()
    first = min(row.start_time for layer in deep.layers for row in layer.features)
    tiles = [
        replace(deep, time_start=first),
        replace(early, time_start=first - 1, bucket_ms=bucket_ms),
        replace(late, time_start=at(0, 50)),
        replace(emptied(dots(1)), time_start=at(0, 45, 1)),
    ]
    for place, minutes in ((HOME, (40, 41, 2000)), (PARIS, (-7, 40, 42)), (RIO, (41, 39))):
        tiles += [
            replace(tile(having(dots(1, place=place), start_time=[t], end_time=[t + 5])), time_start=t)
            for t in (at(0, minute, 3) for minute in minutes)
        ]
    return _with(writing("", tiles, bucket_ms, **options), boundaries=boundaries)


@large_family(
    time.ADAPTIVE_BOUNDARIES,
    WRITE_ADAPTIVE,
    hunts="Windows told apart or ordered by their bucket, or boundaries that are capped or taken from tiles.",
)
def uneven_windows() -> Iterator[Plan]:
    # There are more than upstream's usual 256, and no window starts at any.
    many = [at(-100, 7 * index, 11) for index in range(1100)]
    lists: list[Sequence[int]] = [[0], many, [], [at(0, 50), I64_MAX]]
    for (name, options), width, boundaries in zip(
        _options_for_tiers(), (2**33 + 1, HOUR, 1, DAY), lists, strict=True
    ):
        yield _planned(name, partial(_uneven, options, width, boundaries))
