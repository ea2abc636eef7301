"""The grids, steps and widths that a writer chose, and what its manifest repeats of its arguments.

The values can survive a choice that the text forbids, so comparing them does not show these.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter, sub
from typing import Any

import pyarrow as pa

from conformance.suite.engine.operation import Arguments, Miss
from conformance.suite.stt.comparison import ROUNDING
from conformance.suite.stt.shapes import Form
from conformance.suite.stt.writer.fidelity import Range, Ranges, is_same_float
from reference.stt.constants import METRES_PER_DEGREE, RAW_VARIANT, U16_MAX, U32_MAX, Tag
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import decode_frame
from reference.stt.exact.shape import shape_of
from reference.stt.exact.streams import read_template, splices
from reference.stt.exact.tile_meta import Affine, TileMeta, decode_tile_meta
from reference.stt.features import Layer
from reference.stt.requirements import frame, manifest, payload, time
from reference.units import DEGREES, METRES, MILLISECONDS, TIME

_ORIGINS = -180.0, -90.0, 0.0


def form_misses(
    blobs: Iterable[tuple[Entry, bytes, Sequence[Layer]]],
    templates: Mapping[str, bytes],
    arguments: Arguments,
) -> Iterator[Miss]:
    """For a dataset that is known to hold the given tiles. A blob comes with its payload and its layers."""
    options, base = arguments["options"], arguments["bucket_ms"]
    given = {
        (x["zoom"], x["x"], x["y"], x["time_start"], x["variant_id"], x["bucket_ms"] or base): x["layers"]
        for x in arguments["tiles"]
    }
    ranges = Ranges(arguments["tiles"]) if options["quantize_attributes"] else None
    grids: dict[int, float] = {}
    for x, data, decoded in blobs:
        layers = {
            y["name"]: y for y in given[x.zoom, x.x, x.y, x.time_start, x.variant_id, x.bucket_ms or base]
        }
        for stored, written in zip(decode_frame(data).layers, decoded, strict=True):
            layer = layers[stored.name]
            place = f"Tile {x.zoom}/{x.x}/{x.y} at {x.time_start}, layer {stored.name!r}"
            meta = decode_tile_meta(stored.section(Tag.TILE_META))
            core, props = (
                splice and read_template(splice.template).schema for splice in splices(stored, templates)
            )
            assert core is not None
            if options["coordinate_metres"] and (grid := shape_of(core, props, meta.form).grid):
                yield from _grid(place, grid, options["coordinate_metres"], grids)
            for name, columns in ranges.of(layer, x.variant_id).items() if ranges else ():
                if props and name in meta.qa:
                    yield from _affine(
                        f"{place}, property {name!r}", meta.qa[name], props.field(name), columns
                    )
            if meta.vt or meta.vtf:
                yield from _vertex_time(place, layer, meta, core, options["vertex_time_precision_ms"])
                yield from _off_step(place, layer, written, meta)
            if not options["compact_times"] and meta.form.compact_start != bool(meta.form.end):
                yield from _half_suppressed(place, layer, meta)
            if "triangles" in core.names and core.field("triangles").type.value_type == pa.uint32():
                yield from _wide_triangles(place, layer)


def _grid(place: str, grid: Sequence[Affine], metres: float, steps: dict[int, float]) -> Iterator[Miss]:
    for axis, (origin, step) in enumerate(grid):
        coarsest = metres if axis == 2 else metres / METRES_PER_DEGREE
        if (
            origin != _ORIGINS[axis]
            or step > coarsest * (1 + ROUNDING)
            or steps.setdefault(axis, step) != step
        ):
            yield Miss(
                f"{place}: the grid of {'xyz'[axis]} is not the dataset's one grid for {metres} m.",
                requirement=payload.GRID,
                expected=f"from {_ORIGINS[axis]} by {steps.get(axis, coarsest)}",
                actual=f"from {origin} by {step}",
            )


def _affine(place: str, affine: Affine, field: pa.Field, ranges: Sequence[Range]) -> Iterator[Miss]:
    if not any(is_same_float(each.least, affine.origin) for each in ranges):
        message = f"{place}: `o` is the least finite value of neither the tile nor the dataset."
        yield Miss(message, requirement=payload.ATTR_AFFINE, expected=ranges[0].least, actual=affine.origin)
    if field.type == pa.int32() and ranges[-1].most - ranges[-1].least <= U16_MAX * affine.step:
        yield _too_wide(place, "Int32")


def _vertex_time(place: str, layer: Form, meta: TileMeta, core: pa.Schema, ceiling: int) -> Iterator[Miss]:
    timed = [row for row in layer["features"] if row["vertex_time"]]
    if not timed:
        return
    span = max(max(row["vertex_time"]) for row in timed) - min(min(row["vertex_time"]) for row in timed)
    is_wide = core.field("vertex_time").type.value_type == pa.uint32()
    reach = span if meta.vt else max(max(row["vertex_time"]) - row["start_time"] for row in timed)
    step = _step_of(meta)
    if step > (most := min(ceiling, max(1, -(-reach // (U32_MAX if is_wide else U16_MAX))))):
        message = f"{place}: the vertex time step is over the ceiling, or larger than its width needs."
        yield Miss(
            message,
            requirement=frame.VERTEX_TIME_PRECISION,
            expected=f"at most {most}",
            actual=step,
            unit=MILLISECONDS,
        )
    if is_wide and span <= U16_MAX:
        yield _too_wide(f"{place}, vertex_time", "UInt32")


def _off_step(place: str, layer: Form, written: Layer, meta: TileMeta) -> Iterator[Miss]:
    """The stored step may be far finer than the ceiling, by which the values were compared."""
    step, rows = _step_of(meta), sorted(layer["features"], key=itemgetter("start_time"))
    for row, (given, found) in enumerate(zip(rows, written.features, strict=True)):
        errors = map(sub, given["vertex_time"] or (), found.vertex_time or ())
        if (error := max(map(abs, errors), default=0)) >= step:
            yield Miss(
                f"{place}, row {row}: a vertex time is off by a whole step of its column, or more.",
                requirement=frame.VERTEX_TIME_PRECISION,
                expected=f"less than {step}",
                actual=error,
                unit=MILLISECONDS,
            )


def _step_of(meta: TileMeta) -> int:
    return meta.vt[1] if meta.vt else meta.vtf or 1


def _half_suppressed(place: str, layer: Form, meta: TileMeta) -> Iterator[Miss]:
    """A writer that has the option drops both keys, and one that lacks it drops neither."""
    rows = layer["features"]
    starts = [row["start_time"] for row in rows]
    if meta.form.end:
        kept, would_fit = "et", max(starts) - min(starts) <= U32_MAX
    else:
        kept, would_fit = "st", all(row["end_time"] == row["start_time"] for row in rows)
    if would_fit:
        message = f"{place}: without `compact_times`, one time column is compact and the other is not."
        yield Miss(message, requirement=frame.TIME_FORM_CHOICE, expected="neither", actual=kept)


def _wide_triangles(place: str, layer: Form) -> Iterator[Miss]:
    """A writer may triangulate the other polygons, with any of their vertices."""
    largest = (
        max(row["triangles"]) if row["triangles"] else sum(map(len, row["geometry"])) - 1
        for row in layer["features"]
    )
    if max(largest, default=math.inf) <= U16_MAX:
        yield _too_wide(f"{place}, triangles", "UInt32")


def _too_wide(place: str, width: str) -> Miss:
    message = f"{place}: every index fits 16 bits."
    return Miss(message, requirement=frame.NARROWEST, expected="UInt16", actual=width)


def manifest_misses(document: Form, arguments: Arguments) -> Iterator[Miss]:
    """Much of the validation goes by what the manifest says, so that must be what the writer was told."""
    metadata, boundaries = document["metadata"], arguments.get("boundaries")
    levels, tier = metadata.get("temporal_lod") or (), metadata.get("summary_tier")
    widths = [{key: level.get(key) for key in ("bucket_ms", "max_zoom_level")} for level in levels]
    contracts = [level.get("contract") or "union" for level in levels]
    stated: list[tuple[Any, str, Any, Any]] = [
        (time.BUCKET_WIDTH, "temporal_bucket_ms", arguments["bucket_ms"], metadata.get("temporal_bucket_ms")),
        (time.LOD_LEVELS, "temporal_lod", [dict(each) for each in arguments.get("temporal_lod", ())], widths),
        (time.LOD_CONTRACT, "contract of a level", ["union"] * len(levels), contracts),
        (
            time.ADAPTIVE_BOUNDARIES,
            "adaptiveBoundaries",
            boundaries or None,
            document.get("adaptiveBoundaries"),
        ),
        (manifest.SUMMARY_VARIANT, "summary_tier", _tier(arguments.get("summary_tier")), _tier(tier)),
    ]
    if asked := arguments.get("summary_tier"):
        name, variants = asked["layer_name"], document["variants"]
        names = (x.get("layerName", name) for x in variants if x["id"] == asked["variant_id"])
        stated += [(payload.SUMMARY_LAYER, "layerName of the summary variant", name, each) for each in names]
    for requirement, what, expected, actual in stated:
        if expected != actual:
            message = f"The manifest's {what} is not what the writer was given."
            yield Miss(message, requirement=requirement, expected=expected or "none", actual=actual or "none")
    if boundaries is None and (start := metadata.get("time_range", {}).get("start")) is not None:
        coarsest = max([arguments["bucket_ms"], *(each["bucket_ms"] for each in widths)])
        first = min(tile["time_start"] for tile in arguments["tiles"]) // coarsest * coarsest
        if start < first:
            message = "`time_range` starts before the coarsest bucket of the first tile."
            yield Miss(message, requirement=time.RANGE_START, expected=first, actual=start, unit=TIME)


def extent_misses(metadata: Form, tiles: Sequence[Form]) -> Iterator[Miss]:
    """Without the step that the validator allows. A writer may keep its bounds within the world."""
    raw = (layer for tile in tiles if tile["variant_id"] == RAW_VARIANT for layer in tile["layers"])
    found = [x for layer in raw for row in layer["features"] for ring in row["geometry"] for x in ring]
    bounds = metadata["bounds"]
    axes = [
        ("bounds", "longitude", (bounds["min_lon"], bounds["max_lon"]), 180, DEGREES),
        ("bounds", "latitude", (bounds["min_lat"], bounds["max_lat"]), 90, DEGREES),
        ("z_range", "altitude", metadata.get("z_range"), math.inf, METRES),
    ]
    for axis, (key, name, stated, edge, unit) in enumerate(axes):
        values = [position[axis] for position in found if len(position) > axis]
        if not values or not stated or stated[0] > stated[1]:
            continue
        least, most = (max(-edge, min(value, edge)) for value in (min(values), max(values)))
        room = ROUNDING * max(-least, most, 360)
        if least < stated[0] - room or most > stated[1] + room:
            yield Miss(
                f"The manifest's {key} leaves out a decoded {name}.",
                requirement=manifest.EXTENT_DECODED,
                expected=[least, most],
                actual=list(stated),
                unit=unit,
            )


def _tier(tier: Form | None) -> Form | None:
    """With its defaults, and without keys that a writer may add."""
    if not tier:
        return None
    whole = {"layer_name": "summary", "sub_buckets": 1, **tier}
    keys = (
        "variant_id",
        "scheme",
        "min_zoom",
        "max_zoom",
        "cell_resolution_per_zoom",
        "layer_name",
        "sub_buckets",
    )
    columns = [(column.get("name"), column.get("agg")) for column in whole.get("columns", ())]
    return {key: whole.get(key) for key in keys} | {"columns": columns}
