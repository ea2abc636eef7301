"""Our chunk decoder against arrays that the zarr library wrote."""

import gzip
import hashlib
import warnings

import google_crc32c
import numcodecs
import numpy as np
import pytest
import zarr
from zarr.codecs import (
    BloscCodec,
    BytesCodec,
    Crc32cCodec,
    GzipCodec,
    ShardingCodec,
    TransposeCodec,
    ZstdCodec,
)
from zarr.dtype import VariableLengthBytes
from zarr.storage import MemoryStore

from reference.mortie.hive.stamps import combined_hash
from reference.mortie.hive.writer import under
from reference.mortie.hive.zstd import stored_frame
from tests.validate.hive.specimen import LOCATED, Specimen, Unlisted, found, validated

CHUNKS, HASHES = "mortie/6.1/chunks-readable", "mortie/6.1/content-hashes"

LINE = np.arange(1, 17, dtype="int16") * (np.arange(16) // 4 != 2)
CUBE = np.arange(5 * 16 * 3, dtype="float32").reshape(5, 16, 3) * (np.arange(5) // 2 != 1)[:, None, None]
RAGGED = np.array([b"", b"abc", b"\0\0", b"d"] * 2 + [b""] * 4 + [b"ef"] * 4, object)
INNER = ShardingCodec(chunk_shape=(2,), index_location="start")
EXTENSIONS = ("lz4", "zlib", "bz2", "lzma", "zstd", "gzip", "blosc", "crc32", "fletcher32")


def extension(name, **configuration):
    return [{"name": f"numcodecs.{name}", "configuration": configuration}]


FORMS = {
    "plain": (LINE, {"chunks": (4,), "compressors": None}),
    "edge-chunk": (LINE, {"chunks": (5,)}),
    "big-endian": (LINE, {"chunks": (4,), "serializer": BytesCodec(endian="big")}),
    "gzip": (LINE, {"chunks": (4,), "compressors": GzipCodec()}),
    "blosc": (LINE, {"chunks": (4,), "compressors": BloscCodec()}),
    "stacked": (
        LINE,
        {"chunks": (4,), "compressors": [GzipCodec(), ZstdCodec(checksum=True), Crc32cCodec()]},
    ),
    "other-fill": (LINE, {"chunks": (1,), "fill_value": 7}),
    "nan-fill": (np.where(LINE, LINE, np.nan), {"chunks": (4,), "fill_value": np.nan}),
    "bool": (LINE > 5, {"chunks": (4,)}),
    "times": (LINE.astype("datetime64[s]"), {"chunks": (4,)}),
    "v2-keys": (LINE, {"chunks": (4,), "chunk_key_encoding": {"name": "v2"}}),
    "dotted-keys": (CUBE, {"chunks": (2, 8, 2), "chunk_key_encoding": {"name": "default", "separator": "."}}),
    "shards": (LINE, {"chunks": (2,), "shards": (6,)}),
    "nested-shards": (
        LINE,
        {"chunks": (16,), "serializer": ShardingCodec(chunk_shape=(4,), codecs=[INNER]), "compressors": None},
    ),
    "compressed-shard": (LINE, {"chunks": (16,), "serializer": INNER}),
    "cube": (CUBE, {"chunks": (2, 5, 2)}),
    "cube-in-shards": (CUBE, {"chunks": (1, 4, 1), "shards": (2, 8, 2)}),
    "transposed": (CUBE, {"chunks": (2, 5, 3), "filters": [TransposeCodec(order=(1, 2, 0))]}),
    "scalar": (np.array(3, "int16"), {}),
    "filter": (LINE, {"chunks": (4,), "filters": extension("delta", dtype="<i2")}),
    **{f"numcodecs-{name}": (LINE, {"chunks": (4,), "compressors": extension(name)}) for name in EXTENSIONS},
    "ragged-lz4": (RAGGED, {"chunks": (4,), "dtype": VariableLengthBytes(), "compressors": extension("lz4")}),
    "ragged": (RAGGED, {"chunks": (4,), "dtype": VariableLengthBytes()}),
    "ragged-in-shards": (RAGGED, {"chunks": (4,), "shards": (16,), "dtype": VariableLengthBytes()}),
    "text": (np.array(["é", ""] * 4 + [""] * 8, object), {"chunks": (4,), "dtype": str}),
}


def digest_of(values):
    if values.dtype != object:
        return hashlib.sha256(values.tobytes()).hexdigest()
    cells = [cell.encode() if isinstance(cell, str) else cell for cell in values]
    return hashlib.sha256(b"".join(len(cell).to_bytes(8, "little") + cell for cell in cells)).hexdigest()


def store_with(form):
    """Return a store whose stamp has the hash of what went into zarr, and the key of a chunk."""
    values, options = FORMS[form]
    written = {}
    with warnings.catch_warnings(action="ignore"):
        zarr.create_array(MemoryStore(written), shape=values.shape, **{"dtype": values.dtype} | options)[
            ...
        ] = values
    store, digests = Specimen().alone(), {"4/x": digest_of(values)}
    store |= under(store.key("{leaf}/4/x"), {key: value.to_bytes() for key, value in written.items()})
    store.stamp(content_hashes={"arrays": digests, "combined": combined_hash(digests.values())})
    return store, store.key("{leaf}/4/x/") + min(written)


@pytest.mark.parametrize("form", FORMS)
def test_values_come_back_as_zarr_was_given_them(form):
    store, chunk = store_with(form)
    for job in validated(store), validated(Unlisted(store)):
        assert (found(job), job.unjudged) == ({}, [])
    assert found(validated(store.remove(chunk))) == {HASHES: 1}


@pytest.mark.parametrize("form", FORMS)
def test_a_chunk_cut_short_is_unreadable(form):
    store, chunk = store_with(form)
    assert found(validated(store.put(chunk, store[chunk][:-1]))) == {CHUNKS: 1}


@pytest.mark.parametrize(
    ("form", "compress"),
    [
        ("edge-chunk", stored_frame),
        ("gzip", gzip.compress),
        ("blosc", numcodecs.Blosc().encode),
        *((f"numcodecs-{name}", numcodecs.get_codec({"id": name}).encode) for name in EXTENSIONS[:7]),
    ],
)
def test_a_chunk_that_inflates_past_its_size_is_a_finding(form, compress):
    store, chunk = store_with(form)
    job = validated(store.put(chunk, compress(bytes(1 << 20))))
    assert [tally.samples[0]["actual"] for tally in job.findings.tallies.values()] == ["more"]


def test_a_ragged_chunk_with_a_forged_count_is_a_finding():
    store, chunk = store_with("ragged")
    assert found(validated(store.put(chunk, stored_frame(b"\xff\xff\xff\x7f" + bytes(16))))) == {CHUNKS: 1}


def test_a_shard_index_that_points_outside_is_a_finding():
    store, chunk = store_with("shards")
    entries = np.array([0, 2**60] * 3, "<u8").tobytes()
    forged = store[chunk][:-52] + entries + google_crc32c.value(entries).to_bytes(4, "little")
    (tally,) = validated(store.put(chunk, forged)).findings.tallies.values()
    assert tally.samples[0]["message"] == "the inner chunk [0] ends past the shard"


def test_a_ragged_cell_of_part_of_a_word_is_a_finding():
    store, _ = store_with("ragged")
    store.edit("{leaf}/4/x/zarr.json", attributes=LOCATED)
    assert found(validated(store)) == {"mortie/6.1/location-words": 1}


@pytest.mark.parametrize(
    ("fill_rank", "broken"), [(0, set()), (5, set()), (15, set()), (None, {"mortie/6.1/words-in-place"})]
)
def test_a_coordinate_whose_one_unwritten_word_is_its_fill_value(fill_rank, broken):
    store, folder = Specimen(), "{full}/4/morton"
    words = np.frombuffer(store[store.key(f"{folder}/c/0")], "<u8")
    store.remove(folder)
    with store.in_zarr(folder) as objects:
        fill = int(words[fill_rank or 0])
        zarr.create_array(objects, data=words, chunks=(1,), fill_value=fill, dimension_names=["cells"])
    assert store.key(f"{folder}/c/{fill_rank or 0}") not in store
    if fill_rank is None:
        store.edit(f"{folder}/zarr.json", fill_value=int(words[1]))
    assert set(found(validated(store))) == broken
