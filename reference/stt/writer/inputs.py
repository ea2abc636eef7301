"""Refuses tiles that no conforming dataset could hold."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from reference.requirement import Rejected, Requirement
from reference.stt.constants import I64_MAX, U16_MAX, U64_MAX, GeometryKind
from reference.stt.features import Feature, Layer, Tile, positions
from reference.stt.requirements import frame, manifest, payload, time
from reference.stt.writer.options import WriteOptions


def require_writable(tiles: Sequence[Tile], options: WriteOptions) -> None:
    if not tiles:
        raise Rejected(manifest.SCHEMA, "a dataset needs at least one tile")
    reach = {level["bucket_ms"]: level["max_zoom_level"] for level in options.temporal_lod}
    addresses, adaptive = set(), options.adaptive_boundaries is not None
    if any(before >= after for before, after in pairwise(options.adaptive_boundaries or ())):
        raise Rejected(time.ADAPTIVE_BOUNDARIES, "the adaptive boundaries do not ascend")
    for tile in tiles:
        width = tile.bucket_ms or options.bucket_ms
        place = f"tile {tile.zoom}/{tile.x}/{tile.y} at {tile.time_start}"
        address = tile.zoom, tile.x, tile.y, tile.time_start, tile.variant_id, width
        if address in addresses:
            raise Rejected(manifest.ADDRESS, f"{place} is given twice")
        addresses.add(address)
        if width != options.bucket_ms and tile.zoom > reach.get(width, -1):
            raise Rejected(time.TIER, f"{place} belongs to no level in temporal_lod")
        if tile.time_start < 0:
            raise Rejected(time.NON_NEGATIVE, f"{place} is before 1970")
        if tile.time_start % width and not adaptive:
            raise Rejected(time.BUCKET_ALIGNED, f"{place} does not start at a multiple of {width}")
        if len(tile.layers) > U16_MAX:
            raise Rejected(frame.LAYER_LIMIT, f"{place} has more layers than a frame can count")
        if not tile.layers or len({layer.name for layer in tile.layers}) < len(tile.layers):
            raise Rejected(frame.LAYER_NAMES, f"{place} has no layers, or two of one name")
        bucket = range(tile.time_start, I64_MAX + 1 if adaptive else tile.time_start + width)
        for layer in tile.layers:
            for feature in layer.features:
                for requirement, problem in _faults(feature, layer, bucket):
                    raise Rejected(requirement, f"feature {feature.id} in {place} {problem}")


def _faults(feature: Feature, layer: Layer, bucket: range) -> Iterator[tuple[Requirement, str]]:
    vertices = positions(layer.kind, feature.geometry)
    if not 0 <= feature.id <= U64_MAX:
        yield payload.CORE_TYPES, "has an id that is not an unsigned 64-bit integer"
    times = feature.start_time, feature.end_time, *(feature.vertex_time or ())
    if min(times) < 0 or max(times) > I64_MAX:
        yield time.NON_NEGATIVE, "has a time before 1970 or beyond 64 bits"
    if feature.end_time < feature.start_time:
        yield time.INTERVAL, "ends before it starts"
    if not bucket.start <= feature.start_time < bucket.stop:
        yield time.BUCKET_ASSIGNMENT, "does not start in that bucket"
    if not all(len(v) >= 2 and all(map(math.isfinite, v)) and abs(v[1]) <= 90 for v in vertices):
        yield payload.COORDINATES, "has a position that is not a longitude and a latitude"
    for values in (feature.vertex_time, feature.vertex_value):
        if values is not None and len(values) != len(vertices):
            yield payload.VERTEX_LISTS, "has a per-vertex list of the wrong length"
    matrix = feature.vertex_value_matrix
    if matrix is not None and len(matrix) != len(vertices) * (layer.value_buckets or 0):
        yield payload.MATRIX, "does not have value_buckets matrix values for each vertex"
    if feature.vertex_time is not None and layer.kind != GeometryKind.LINESTRING:
        yield payload.COLUMN_FITS_GEOMETRY, "has vertex times and is not a line"
    triangles, parts = feature.triangles or (), tuple(feature.part_offsets)
    if (triangles or parts != (0,)) and layer.kind != GeometryKind.POLYGON:
        yield payload.COLUMN_FITS_GEOMETRY, "has triangles or parts and is not a polygon"
    if triangles and (len(triangles) % 3 or min(triangles) < 0 or max(triangles) >= len(vertices)):
        yield payload.TRIANGLES, "has triangles that are not triples of its own vertices"
    if parts != (0,) and (
        parts[:1] != (0,) or any(a >= b for a, b in pairwise((*parts, len(feature.geometry))))
    ):
        yield frame.PART_OFFSETS, "has part offsets that do not rise from 0 through its rings"
