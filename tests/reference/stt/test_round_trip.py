"""What the writer is given, the reader returns."""

import math
from dataclasses import replace

import pyarrow as pa
import pytest

from reference.requirement import Rejected
from reference.storage import MemoryStore
from reference.stt.bundle import BundleStore, pack_bundle, unpack_bundle
from reference.stt.constants import END_OF_STREAM, Capability
from reference.stt.exact.grid import Box
from reference.stt.exact.ipc_writer import encode_stream
from reference.stt.exact.triangles import triangulate
from reference.stt.features import positions
from reference.stt.reader import Dataset
from reference.stt.writer import stage_tiles, write_dataset
from tests.reference.stt import samples
from tests.reference.stt.samples import ALL, HOUR, LOSSLESS, LOSSY, START


def pairs(tiles, options):
    dataset = Dataset(MemoryStore(write_dataset(tiles, options)))
    read = {(t.zoom, t.x, t.y, t.time_start): t.layers[0] for t in dataset.read_many(dataset.entries())}
    assert len(read) == len(tiles)
    for tile in tiles:
        layer = read[tile.zoom, tile.x, tile.y, tile.time_start]
        given = sorted(tile.layers[0].features, key=lambda feature: feature.start_time)
        for before, after in zip(given, layer.features, strict=True):
            yield layer.kind, replace(before, properties=dict(sorted(before.properties.items()))), after


@pytest.mark.parametrize("name", LOSSLESS)
def test_lossless_forms_are_exact(name):
    for _, before, after in pairs(*LOSSLESS[name]):
        assert repr(replace(after, properties=dict(sorted(after.properties.items())))) == repr(before)


@pytest.mark.parametrize("name", LOSSY)
def test_lossy_forms_stay_within_their_step(name):
    for kind, before, after in pairs(*LOSSY[name]):
        for given, read in zip(
            positions(kind, before.geometry), positions(kind, after.geometry), strict=True
        ):
            assert read[:2] == pytest.approx(given[:2], abs=0.5001 / 111320)
            assert read[2:] == pytest.approx(given[2:], abs=0.5)
        for key, value in before.properties.items():
            assert after.properties[key] == pytest.approx(value, abs=0.0001)
        for given, read in zip(before.vertex_time or (), after.vertex_time or (), strict=True):
            assert 0 <= given - read < 1000
        for column in ("vertex_value", "vertex_value_matrix"):
            assert getattr(after, column) == pytest.approx(getattr(before, column), abs=0.0001, nan_ok=True)


def test_the_samples_use_every_capability_and_vertex_time_form():
    written = [Dataset(MemoryStore(write_dataset(*sample))).manifest for sample in ALL.values()]
    assert set().union(*(manifest.capabilities for manifest in written)) == set(Capability)
    layers = [stage_tiles(*sample)[0].layers[0] for sample in LOSSLESS.values()]
    forms = {
        (str(x.core["vertex_time"].type.value_type), *x.meta.keys() & {"vt", "vtf"})
        for x in layers
        if "vertex_time" in x.core.column_names
    }
    assert forms == {("uint16", "vt"), ("uint16", "vtf"), ("uint32", "vt"), ("int64",)}


@pytest.mark.parametrize("name", ["shared-dictionaries", "paged", "quantized-points"])
def test_arrival_order_changes_no_byte(name):
    tiles, options = ALL[name]
    assert write_dataset(tiles[::-1], options) == write_dataset(tiles, options)


def test_pyarrow_reads_our_ipc_bytes():
    columns = {
        "flag": pa.array([True, None, False]),
        "text": pa.array(["a", None, "ccc"], pa.large_string()),
        "coded": pa.array(["x", "y", None]).dictionary_encode(),
        "nested": pa.array([[{"a": 1.5}], None, []]),
        "pair": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.int8(), 2)),
    }
    for batch in (pa.record_batch(columns).slice(start) for start in (0, 1, 3)):
        stream = b"".join(encode_stream(batch)) + END_OF_STREAM
        assert pa.ipc.open_stream(stream).read_next_batch().equals(batch, check_metadata=True)


class Logged(MemoryStore):
    log = None

    def read_range(self, key, start, length):
        self.log.append((key, length))
        return super().read_range(key, start, length)


def test_a_query_loads_only_the_leaves_it_needs_and_equals_a_whole_load():
    objects = write_dataset(*ALL["paged"])
    store, whole = Logged(objects), Dataset(MemoryStore(objects))
    Logged.log = []
    query = {"zoom": 3, "box": Box(-80, 45, -70, 50), "window": (START + HOUR, START + 2 * HOUR - 1)}
    found = Dataset(store, whole_load_bytes=0).query(**query)
    assert (
        found
        == whole.query(**query)
        == [e for e in whole.entries() if (e.x, e.y, e.time_start) == (2, 2, START + HOUR)]
    )
    assert found
    assert sum(length for _, length in Logged.log) < whole.manifest.directory.length / 2


def test_a_bundle_gives_back_its_objects_and_can_be_read_in_place():
    objects = write_dataset(*ALL["paged"])
    bundle = pack_bundle(MemoryStore(objects))
    assert unpack_bundle(bundle) == objects
    inside, outside = Dataset(BundleStore(MemoryStore({"b": bundle}), "b"), 0), Dataset(MemoryStore(objects))
    assert list(inside.read_many(inside.entries())) == list(outside.read_many(outside.entries()))
    for length in range(0, len(bundle), 97):
        with pytest.raises(Rejected):
            unpack_bundle(bundle[:length])


@pytest.mark.parametrize(
    ("change", "slug"),
    [
        ({"end_time": 0}, "end-not-before-start"),
        ({"start_time": START - 1}, "bucket-assignment"),
        ({"geometry": ((0.0, 91.0), (0.0, 0.0))}, "coordinates"),
        ({"vertex_value": (1.0,)}, "vertex-list-lengths"),
        ({"triangles": (0, 1, 1)}, "column-fits-geometry"),
        ({"id": -1}, "core-types"),
    ],
)
def test_the_writer_refuses_features_that_would_make_an_invalid_dataset(change, slug):
    tile = samples.tiled(samples.lines())[0]
    layer = replace(tile.layers[0], features=(replace(tile.layers[0].features[0], **change),))
    with pytest.raises(Rejected, match=slug):
        write_dataset([replace(tile, layers=(layer,))])


@pytest.mark.parametrize("direction", [1, -1])
def test_triangles_fill_a_concave_ring_exactly(direction):
    ring = [(0, 0), (2, 0), (4, 0), (4, 4), (3, 4), (3, 1), (1, 1), (1, 4), (0, 4), (0, 0)][::direction]
    corners = [ring[index] for index in triangulate(ring)]
    doubled = [
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        for a, b, c in zip(corners[::3], corners[1::3], corners[2::3], strict=True)
    ]
    assert math.fsum(map(abs, doubled)) == 2 * 10
