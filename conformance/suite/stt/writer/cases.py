"""Tiles to write. A fault is blamed on the requirement that the output breaks, whichever case shows it."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.suite.engine.family import Draft, family
from conformance.suite.stt.specimens import containers, extremes, frames, payloads, tiers
from conformance.suite.stt.specimens.scenes import (
    DAY,
    NAN,
    at,
    emptied,
    having,
    instants,
    lifted,
    lines,
    near,
    points,
    polygons,
    tile,
    timed,
    with_columns,
)
from conformance.suite.stt.writer.drafts import LOSSY, writing
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import U32_MAX, BlobOrder, GeometryKind
from reference.stt.features import NUMBER, Feature, Layer, Tile
from reference.stt.requirements import directory, frame, manifest, objects, payload, time

_YEAR = 365 * DAY


def _block() -> list[Tile]:
    """Two by two tiles over three hours, which each blob order lays down differently."""
    corners = [(-122.4, 37.7), (-110.0, 37.7), (-122.4, 45.0), (-110.0, 45.0)]
    return [tile(with_columns(points(hour, corner, count=1), {})) for corner in corners for hour in range(3)]


@family(objects.ROUND_TRIP, WRITE, hunts="A value, layer or tile that is lost or changed on the way.")
def lossless() -> Iterator[Draft]:
    for specimen in (
        containers.PLAIN,
        frames.NO_PROPERTIES,
        frames.LAYERS,
        payloads.IDS,
        payloads.NUMBERS,
        payloads.HEMISPHERES,
        payloads.VERTEX_VALUES,
        payloads.MATRIX,
        payloads.TAIL_DICTIONARIES,
        payloads.VECTORS,
        extremes.SCATTERED_NULLS,
        extremes.ONE_BUCKET,
    ):
        yield writing(specimen.name, specimen)


@family(objects.ROUND_TRIP, WRITE, hunts="Quantization that truncates, wraps, or is coarser than permitted.")
def lossy() -> Iterator[Draft]:
    shapes = [tile(points(name="stops"), lines(name="routes"), polygons(name="plots"))]
    yield writing("metre-grid", shapes, coordinate_metres=1.0)
    yield writing("finest-grid", payloads.HEMISPHERES, coordinate_metres=0.02)
    yield writing("altitudes-on-grid", [tile(lifted(points(), 1200.8, -30.8, 0))], coordinate_metres=1.0)
    columns: dict[str, list[float | None]] = {
        "level": [0.1, 0.40002, 0.9],
        "count": [-5.0, 2e6, 77.0],
        "same": [2.5, 2.5, None],
        "none": [None] * 3,
    }
    layer = with_columns(points(), {name: (NUMBER, values) for name, values in columns.items()})
    yield writing("attributes", [tile(layer)], quantize_attributes=True)


@family(
    manifest.CAPABILITY_DECLARED,
    WRITE,
    hunts="A form used and not declared, or an empty list of capabilities.",
)
def capabilities() -> Iterator[Draft]:
    yield writing("none", containers.PLAIN, compact_times=False)
    yield writing("altitudes", payloads.ALTITUDES, compact_times=False)
    yield writing("partial-triangles", payloads.PARTIAL_TRIANGLES, compact_times=False)
    yield writing(
        "vertex-times-from-start", payloads.OWN_STEPS, compact_times=False, vertex_time_precision_ms=8
    )
    yield writing(
        "every-loss", [tile(points(name="stops")), payloads.QUANTIZED_VALUES.pieces[1].tile], **LOSSY
    )


@family(
    frame.SORTED_DECLARED,
    WRITE,
    hunts="Rows left unsorted, ties reordered, or a column sorted apart from the rest.",
)
def row_order() -> Iterator[Draft]:
    yield writing("backwards", frames.UNSORTED)
    # Unstable sorts tend to keep the order of up to 20 items.
    rows = [Feature(row * 7 % 40, at(0, row * 5 % 3), at(0, 50 - row), near(row, 0)) for row in range(40)]
    yield writing("ties", [tile(Layer("default", GeometryKind.POINT, tuple(rows)))])
    routes = having(timed(lines(), (0, 5, 9), None, (1, 2, 3, 4)), vertex_value=[None, (1.0, 2.0), None])
    plots = polygons(name="plots", parts=True, filled=[0, 1, 2])
    yield writing("lists", [tile(*(replace(each, features=each.features[::-1]) for each in (routes, plots)))])


@family(
    frame.TIME_FORM_CHOICE,
    WRITE,
    hunts="A compact form chosen for values that do not fit it, or for no rows.",
)
def time_forms() -> Iterator[Draft]:
    first = points().features[0].start_time
    yield writing("instants", payloads.INSTANTS)
    yield writing("one-instant", [tile(having(points(), end_time=[first, at(0, 30), at(0, 40)]))])
    for name, span in {"fits": U32_MAX, "one-over": U32_MAX + 1}.items():
        yield writing(f"duration-{name}", [tile(having(points(), end_time=[first + span, at(1), at(1)]))])
        year = instants(having(points(), start_time=[55 * _YEAR + offset for offset in (9, 10, 9 + span)]))
        yield writing(f"start-{name}", [replace(tile(year), time_start=55 * _YEAR)], bucket_ms=_YEAR)
    yield writing("empty-tile", [tile(points(0)), emptied(points(1))])
    yield writing("at-the-epoch", payloads.AT_THE_EPOCH)


@family(frame.VERTEX_TIME_PRECISION, WRITE, hunts="A step past the ceiling, or one too small for its width.")
def vertex_times() -> Iterator[Draft]:
    for name, span, ceiling in [
        ("fits-16-bits", 65_535, 1),
        ("one-over-16-bits", 65_536, 1),
        ("fits-32-bits", U32_MAX, 1),
        ("one-over-32-bits", U32_MAX + 1, 1),
        ("step-at-ceiling", 65_535_000, 1000),
        ("step-past-ceiling", 10 * DAY, 1000),
    ]:
        layer = timed(lines(), (0, span // 3 + 1, span), None, None)
        yield writing(name, [tile(layer)], vertex_time_precision_ms=ceiling)
    yield writing("short-trips", [tile(timed(lines(), (0, 1, 65_535), None, (0, 5, 6, 7)))])
    yield writing("vertex-before-start", [tile(timed(lines(), (0, 1, 2), None, (-1, 5, 6, 7)))])


@family(frame.VQ_AFFINE, WRITE, hunts="The largest value on the marker for NaN, or a column without a range.")
def vertex_values() -> Iterator[Draft]:
    yield writing("ranges", payloads.QUANTIZED_VALUES, quantize_vertex_values=True)
    yield writing("matrix", payloads.QUANTIZED_MATRIX, quantize_vertex_values=True)
    layer = having(lines(), vertex_value=[(0.0, 1.0, 0.875), (NAN, 0.375), None])
    yield writing("between-steps", [tile(layer)], quantize_vertex_values=True)


@family(
    payload.PROPERTIES_STABLE, WRITE, hunts="A column dropped or retyped by what one tile happens to hold."
)
def columns_by_tile() -> Iterator[Draft]:
    yield writing("exact", payloads.WIDTHS)
    yield writing("quantized", payloads.WIDTHS, quantize_attributes=True)


@family(frame.PART_OFFSETS_PRESENCE, WRITE, hunts="`part_offsets` written for holes, always, or never.")
def parts() -> Iterator[Draft]:
    yield writing("some-tiles", payloads.PARTS)


@family(payload.TRIANGLES, WRITE, hunts="Indices counted through the layer, not the feature.")
def given_triangles() -> Iterator[Draft]:
    yield writing("all-filled", payloads.TRIANGLES)


@family(time.TIME_END, WRITE, hunts="The bucket's end, or the last row's, taken for the latest end.")
def spans() -> Iterator[Draft]:
    yield writing("atlas", tiers.ATLAS)
    long_first = having(points(name="stops"), end_time=[at(7), at(0, 20), at(0, 30)])
    yield writing("first-row-ends-last", [tile(long_first, lines())])
    yield writing("second-layer-ends-last", [tile(lines(), long_first)])


@family(manifest.BOUNDS, WRITE, hunts="Bounds taken from first vertices or centroids.")
def bounds() -> Iterator[Draft]:
    yield writing("lines", payloads.LINES)
    yield writing("polygons", payloads.POLYGONS)


@family(time.TIER, WRITE, hunts="A level's tiles stored without their width, or merged with base tiles.")
def levels() -> Iterator[Draft]:
    for name, size in {"single": None, "paged": 4}.items():
        yield writing(name, tiers.LOD, lod=tiers.LOD.settings["metadata.temporal_lod"], page_entries=size)


@family(
    directory.DESCRIPTOR_COVERS,
    WRITE,
    hunts="A box rounded inward, or a leaf described by its first or last entry.",
)
def pages() -> Iterator[Draft]:
    return (writing(f"{size}-a-leaf", tiers.ATLAS, page_entries=size) for size in (1, 3, 8, 4096))


@family(
    objects.PACK_TARGET,
    WRITE,
    hunts="A pack closed too late, a blob split, or offsets that run on across packs.",
)
def packs() -> Iterator[Draft]:
    yield writing("several-blobs-a-pack", _block(), pack_target_bytes=700, page_entries=5)
    yield writing("blobs-over-target", containers.PAGED, pack_target_bytes=16)


@family(objects.DEDUPLICATED, WRITE, hunts="Equal blobs stored again, or shared only within a pack.")
def duplicates() -> Iterator[Draft]:
    yield writing("one-pack", containers.SHARED_BLOBS)
    yield writing("many-packs", containers.SHARED_BLOBS, pack_target_bytes=16)


@family(objects.BLOB_ORDER, WRITE, hunts="One order declared and another laid down.")
def orders() -> Iterator[Draft]:
    return (writing(order.value, _block(), blob_order=order.value) for order in BlobOrder)


@family(
    objects.REPRODUCIBLE, WRITE, hunts="A clock, a hash order or a thread's timing in the bytes.", twice=True
)
def written_twice() -> Iterator[Draft]:
    yield writing("layers", frames.LAYERS, **LOSSY)
    yield writing("pages-and-packs", _block(), page_entries=5, pack_target_bytes=700)
    yield writing("texts", payloads.TAIL_DICTIONARIES)
