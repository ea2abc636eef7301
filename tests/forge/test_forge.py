"""Libraries that we did not write read what the forge makes, and resealing touches only what it must."""

import json

import pyarrow as pa
import pytest
import zstandard

from conformance.forge.hive.store import HiveStore
from conformance.forge.stt import arrow
from conformance.forge.stt.arrow import F32, LIST, U8, UTF8, Column, Field
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.stamps import STAMP_KEY
from reference.mortie.hive.writer import Draft, write_store
from reference.stt.constants import END_OF_STREAM
from reference.zstd import BLOCK_BYTES, measure_frame, raw_frame


@pytest.mark.parametrize("size", [0, 1, BLOCK_BYTES, BLOCK_BYTES + 1])
@pytest.mark.parametrize("zeros", [0, 1, BLOCK_BYTES + 1])
def test_libzstd_reads_raw_frames(size, zeros):
    data = b"x" * size
    for frame in (raw_frame(data, zeros), raw_frame(data, zeros, size + zeros)):
        assert zstandard.ZstdDecompressor().decompressobj().decompress(frame) == data + bytes(zeros)
        assert measure_frame(frame + b"more")[0] == len(frame) <= measure_frame(frame[:-1])[0]


def test_pyarrow_reads_the_columns_that_went_in():
    columns = [
        Column(Field("coded", UTF8, True, categories=["b", "a"]), ["a", None, "b"]),
        Column(Field("vector", LIST, True, Field("item", U8), 2), [[1, 2], None, [3, 4]]),
        Column(Field("values", LIST, True, Field("item", F32, True)), [[0.5, None], None, []]),
    ]
    table = pa.ipc.open_stream(b"".join(arrow.encode(columns, {"k": "v"}, 8)) + END_OF_STREAM).read_all()
    assert table.to_pydict() == {field.name: values for field, values in columns}
    assert table.schema.metadata == {b"k": b"v"}


def two_leaves(version=None):
    return HiveStore(write_store(Manifest(1, 1, 2), [Draft("41", [0], version=version), Draft("42", [0])]))


@pytest.mark.parametrize("name", ["2/count/c/0", "coverage.moc"])
def test_resealing_changes_both_stamps_of_its_own_leaf_and_no_other(name):
    sound, key = two_leaves("run-a-1"), f"4/1/41.zarr/run-a-1/{name}"
    changed = HiveStore(sound).reseal(key, bytes(16))
    stamps = {"4/1/41.zarr/zarr.json", "4/1/41.zarr/run-a-1/zarr.json"}
    assert {each for each in sound if sound[each] != changed[each]} == {key, *stamps}


def test_a_resealed_chunk_gets_the_hashes_that_the_writer_gives_it():
    def hashes(store):
        return json.loads(store["4/1/41.zarr/zarr.json"])["attributes"][STAMP_KEY]["content_hashes"]

    other, key = write_store(Manifest(1, 1, 2), [Draft("41", [1, 3])]), "4/1/41.zarr/2/count/c/0"
    assert hashes(two_leaves().reseal(key, other[key])) == hashes(other) != hashes(two_leaves())
