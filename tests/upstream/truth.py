"""Compares what we read from a build with the rows that went into it."""

from collections import defaultdict
from itertools import pairwise
from math import dist, isnan

from pytest import approx

from reference.stt.exact.grid import tile_box
from reference.stt.features import positions
from tests.upstream.sources import SOURCES

METRES_PER_DEGREE = 111_320
_NOT_PROPERTIES = {"geometry", "timestamp", "vertex_timestamps", "vertex_values", "vertex_value_matrix"}
_DROPS_ROWS = (
    "--min-zoom-field",
    "--min-features-per-tile",
    "--maximum-tile-features",
    "--maximum-tile-bytes",
)


class Truth:
    def __init__(self, build):
        self.build = build
        self.rows = SOURCES[build.source]()
        self.key = "timestamp" if build.has("--exclude-all") else "name"
        self.by_key = {row[self.key]: row for row in self.rows}
        self.metres = float(build.option("--quantize-coords") or 0)
        self.degrees = self.metres / METRES_PER_DEGREE / 2 * 1.001
        self.slack = {name: self._slack(name) for name in self.rows[0]}

    def check(self, tiles):
        found = defaultdict(set)
        for tile in tiles:
            for layer in tile.layers if tile.variant_id == 0 else ():
                for feature in layer.features:
                    key = feature.properties["name"] if self.key == "name" else feature.start_time
                    found[tile.zoom, tile.bucket_ms].add(key)
                    self._check_feature(self.by_key[key], tile, layer, feature)
        assert found
        if not any(map(self.build.has, _DROPS_ROWS)):
            assert all(keys == self.by_key.keys() for keys in found.values())
            zooms = range(int(self.build.option("--min-zoom")), int(self.build.option("--max-zoom")) + 1)
            assert self.build.has("--auto") or {zoom for zoom, _ in found} == set(zooms)
        if self.build.has("--summary-tier"):
            self._check_summaries([tile for tile in tiles if tile.variant_id == 1])

    def _check_feature(self, row, tile, layer, feature):
        self._check_properties(row, feature.properties)
        start, end = row["timestamp"], row[self.build.option("--end-time-field") or "timestamp"]
        if layer.kind == "point" or self.build.has("--no-clip"):
            assert (feature.start_time, feature.end_time) == (start, end)
        else:
            assert start <= feature.start_time <= feature.end_time <= end
        if layer.kind == "point":
            self._check_point(row, tile, feature.geometry)
        elif self.build.has("--no-clip"):
            self._check_whole(row, layer, feature)
        else:
            self._check_piece(row, layer, feature)
        if feature.triangles:
            vertices, exteriors = positions(layer.kind, feature.geometry), set(feature.part_offsets)
            corners = [vertices[index] for index in feature.triangles]
            area = sum(_area(corners[index : index + 3]) for index in range(0, len(corners), 3))
            signs = [1 if index in exteriors else -1 for index in range(len(feature.geometry))]
            rings = sum(sign * _area(ring) for sign, ring in zip(signs, feature.geometry, strict=True))
            assert area == approx(rings, rel=1e-3 if self.metres else 1e-9)

    def _check_properties(self, row, actual):
        build = self.build
        used = {build.option("--end-time-field"), build.option("--point-elevation-column")}
        names = set() if build.has("--exclude-all") else set(build.options("--include") or row)
        names -= _NOT_PROPERTIES | used | set(build.options("--exclude"))
        expected = {name: row[name] for name in names}
        for group in build.options("--vector-group"):
            name, _, members = group.partition(":")[0].partition("=")
            expected[name] = approx(tuple(expected.pop(each) or 0 for each in members.split(",")), rel=1e-7)
        for name, value in expected.items():
            if isinstance(value, int | float):
                expected[name] = approx(value, rel=0, abs=self.slack[name])
        assert actual == expected

    def _slack(self, name):
        """Half the step on which a numeric property may have been stored."""
        precisions = dict(option.split("=") for option in self.build.options("--quantize-attr"))
        values = [row[name] for row in self.rows if isinstance(row[name], float)]
        if name in precisions:
            return float(precisions[name]) * 0.5001
        if values and self.build.has("--quantize-attrs-auto"):
            return (max(values) - min(values)) / 65_535 * 0.5001
        return 0

    def _check_point(self, row, tile, position):
        kind, shape = row["geometry"]
        places = shape if kind == "multipoint" else [shape]
        assert any(position[:2] == approx(place, rel=0, abs=self.degrees) for place in places)
        elevation = self.build.option("--point-elevation-column")
        assert position[2:] == approx((row[elevation] or 0,) if elevation else (), rel=0, abs=self.metres / 2)
        box = tile_box(tile.zoom, tile.x, tile.y)
        assert box.west <= position[0] <= box.east and box.south <= position[1] <= box.north

    def _check_whole(self, row, layer, feature):
        kind, shape = row["geometry"]
        paths = [feature.geometry] if kind == "line" else feature.geometry
        assert [len(path) for path in paths] == [len(path) for path in _paths(kind, shape)]
        assert _flat(paths) == approx(_flat(_paths(kind, shape)), rel=0, abs=self.degrees)
        if kind != "line":
            parts = zip(feature.part_offsets, (*feature.part_offsets[1:], len(paths)), strict=True)
            expected = [len(part) for part in shape] if kind == "multipolygon" else [len(shape)]
            assert [last - first for first, last in parts] == expected
        if "vertex_timestamps" in row:
            early = [a - b for a, b in zip(row["vertex_timestamps"], feature.vertex_time, strict=True)]
            assert 0 <= min(early) <= max(early) < int(self.build.option("--vertex-time-precision") or 1000)
        for column, actual in (
            ("vertex_values", feature.vertex_value),
            ("vertex_value_matrix", feature.vertex_value_matrix),
        ):
            if column in row:
                values = [value for each in self.rows for value in each[column] if not isnan(value)]
                step = (max(values) - min(values)) / 65_534 * self.build.has("--quantize-vertex-values")
                assert actual == approx(tuple(row[column]), rel=0, abs=step * 0.51, nan_ok=True)
            else:
                assert actual is None
        assert layer.value_buckets == (4 if "vertex_value_matrix" in row else None)

    def _check_piece(self, row, layer, feature):
        """A clipped line keeps to its source's course and timetable, and a clipped polygon to its box."""
        source = [position for path in _paths(*row["geometry"]) for position in path]
        crosses_seam = any(abs(a[0] - b[0]) > 180 for a, b in pairwise(source))
        slack = self.degrees + 1e-9
        for index, (lon, lat) in enumerate(positions(layer.kind, feature.geometry)):
            for axis, value in enumerate((lon, lat)):
                low, high = min(each[axis] for each in source), max(each[axis] for each in source)
                if crosses_seam and axis == 0:
                    assert abs(value) >= min(abs(each[0]) for each in source)
                else:
                    assert low - slack <= value <= high + slack
            if "vertex_timestamps" in row:
                # These lines run due east at a steady speed.
                along = (lon - source[0][0]) / (source[-1][0] - source[0][0])
                due = row["timestamp"] + along * (row["until"] - row["timestamp"])
                assert feature.vertex_time[index] == approx(due, rel=0, abs=1000)
                detours = (
                    dist(a, (lon, lat)) + dist((lon, lat), b) - dist(a, b) for a, b in pairwise(source)
                )
                assert min(detours) < 1e-6

    def _check_summaries(self, tiles):
        cells = defaultdict(list)
        for tile in tiles:
            cells[tile.zoom, tile.bucket_ms] += [each.properties for each in tile.layers[0].features]
        assert {zoom for zoom, _ in cells} == {2, 3, 4}
        for rows in cells.values():
            assert sum(row["count"] for row in rows) == len(self.rows)
            assert sum(row["sum_tonnes"] for row in rows) == sum(row["tonnes"] for row in self.rows)
            assert max(row["max_crew"] or 0 for row in rows) == max(row["crew"] or 0 for row in self.rows)


def _paths(kind, shape):
    if kind == "multipolygon":
        return [ring for part in shape for ring in part]
    return [shape] if kind == "line" else shape


def _flat(paths):
    return [value for path in paths for position in path for value in position]


def _area(ring):
    (x0, y0), *_ = ring
    return abs(sum((a[0] - x0) * (b[1] - y0) - (b[0] - x0) * (a[1] - y0) for a, b in pairwise(ring))) / 2
