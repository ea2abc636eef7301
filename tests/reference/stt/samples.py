"""Small datasets that between them use every payload form."""

import math
from dataclasses import replace

from reference.stt.constants import BlobOrder, GeometryKind
from reference.stt.exact.triangles import triangulate
from reference.stt.features import Feature, Layer
from reference.stt.writer import WriteOptions, group_into_tiles

HOUR = 3_600_000
DAY = 24 * HOUR
START = 20_000 * DAY


def points(count=40, altitude=False):
    def feature(i):
        start = START + i * 7919 * 60 % (3 * HOUR)
        position = (-120.5 + i * 5.25 % 90, 10.25 + i * 3.5 % 50, *([i * 2.5] if altitude else []))
        properties = {
            "speed": None if i % 5 == 0 else i * 1.75,
            "count": float(i * 4000),
            "kind": (None, "car", "bus", "träm")[i % 4],
            "colour": None if i % 7 == 3 else (float(i % 256), 0.0, 255.0),
            "heading": (0.5, -float(i)),
        }
        return Feature(2**64 - 1 - i, start, start + i % 3 * 1000, position, properties)

    return Layer("default", GeometryKind.POINT, tuple(map(feature, range(count))), {"colour": "u8[3]"})


def lines(gap=1000, spread=1000):
    def feature(i):
        start = START + i * spread
        vertices = tuple((10.0 + i + k / 4, 45.0 - k / 8) for k in range(2 + i % 3))
        times = tuple(start + k * gap for k in range(len(vertices)))
        values = tuple(math.nan if k == 1 else i + k / 2 for k in range(len(vertices)))
        bare = i == 4
        return Feature(i, start, times[-1], vertices, {}, None if bare else times, None if bare else values)

    return Layer("tracks", GeometryKind.LINESTRING, tuple(map(feature, range(6))))


def matrices():
    features = (
        replace(f, vertex_time=None, vertex_value_matrix=tuple(map(float, range(3 * len(f.geometry)))))
        for f in lines().features
    )
    return Layer("flows", GeometryKind.LINESTRING, tuple(features), value_buckets=3)


def square(west, south, side):
    east, north = west + side, south + side
    return (west, south), (east, south), (east, north), (west, north), (west, south)


def polygons():
    first, second = square(1.0, 1.0, 1.0), square(4.0, 4.0, 2.0)
    both = triangulate(first) + tuple(index + 5 for index in triangulate(second))
    features = (
        Feature(1, START, START + 5, (first,)),
        Feature(2, START + 1, START + 1, (first, second), triangles=both, part_offsets=(0, 1)),
        Feature(3, START + HOUR, START + HOUR, (second,)),
    )
    return Layer("zones", GeometryKind.POLYGON, features)


def tiled(layer, bucket_ms=HOUR):
    return group_into_tiles(layer, (0, 3), bucket_ms)


EXACT = WriteOptions(vertex_time_precision_ms=1)
LOSSLESS = {
    "points": (tiled(points()), EXACT),
    "altitudes": (tiled(points(altitude=True)), replace(EXACT, compact_times=False, stac=True)),
    "tail-dictionaries": (tiled(points()), replace(EXACT, dictionaries="tail", blob_order=BlobOrder.MORTON3)),
    "shared-dictionaries": (tiled(points()), replace(EXACT, dictionaries="template", zstd_level=None)),
    "inline": (tiled(points()), replace(EXACT, inline_schemas=True, dictionaries="tail", covering=False)),
    "paged": (
        tiled(points()),
        replace(EXACT, page_entries=3, pack_bytes=2000, blob_order=BlobOrder.HILBERT3),
    ),
    "raw": (tiled(points()), replace(EXACT, compress_blobs=False, blob_order=BlobOrder.TIME_MAJOR)),
    "layer-anchored": (tiled(lines()), EXACT),
    "feature-anchored": (tiled(lines(spread=100_000)), EXACT),
    "wide-vertex-times": (tiled(lines(gap=HOUR)), EXACT),
    "absolute-vertex-times": (tiled(lines(gap=60 * DAY)), EXACT),
    "matrices": (tiled(matrices()), EXACT),
    "polygons": (tiled(polygons()), EXACT),
}
QUANTIZED = WriteOptions(coordinate_precision_m=1, quantize_attributes=True, quantize_vertex_values=True)
LOSSY = {
    "quantized-points": (
        tiled(points(altitude=True)),
        replace(QUANTIZED, attribute_precision={"speed": 0.0001}),
    ),
    "quantized-lines": (tiled(lines(gap=HOUR)), QUANTIZED),
    "quantized-matrices": (tiled(matrices()), QUANTIZED),
    "quantized-polygons": (tiled(polygons()), QUANTIZED),
}
ALL = LOSSLESS | LOSSY
