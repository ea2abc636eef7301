"""Lawful zarr v3 that some releases of zarr-python cannot open is read, or named; it is never a fault."""

import pytest

from tests.validate.hive.specimen import Specimen, found, validated

BYTES = {"name": "bytes", "configuration": {"endian": "little"}}
IGNORED = {"name": "example.notes", "must_understand": False}


def extension(name, **configuration):
    return {"name": name, "configuration": configuration}


def shard(*codecs):
    return extension("sharding_indexed", chunk_shape=[4], codecs=codecs, index_codecs=[BYTES, "crc32c"])


READ = {
    "short-hand-codec": {"codecs": ["bytes"]},
    "short-hand-keys": {"chunk_key_encoding": "default"},
    "long-hand-type": {"data_type": {"name": "int32"}},
    "bitround": {"codecs": [extension("bitround", keepbits=20), BYTES]},
    "raw-bits": {"data_type": "r32", "fill_value": [0, 0, 0, 0]},
    "ignorable-field": {"notes": IGNORED},
    "ignorable-codec": {"codecs": [BYTES, IGNORED]},
    "ignorable-transformer": {"storage_transformers": [IGNORED]},
    "understood-codec": {"codecs": [BYTES | {"must_understand": True}]},
    "hexadecimal-fill": {"data_type": "float32", "fill_value": "0x7fc00000"},
}
NAMED = {
    "rectilinear": {"chunk_grid": extension("rectilinear", kind="inline", chunk_shapes=[[6, 10]])},
    "bfloat16": {"data_type": "bfloat16"},
    "int4": {"data_type": "int4"},
    "struct": {"data_type": extension("struct", fields=[{"name": "a", "data_type": "int32"}])},
    "cast_value": {"codecs": [extension("cast_value", data_type="int16"), BYTES]},
    "scale_offset": {"codecs": [shard(extension("scale_offset", scale=2), BYTES)]},
    "fanout": {"chunk_key_encoding": "fanout"},
    "concat": {"storage_transformers": [{"name": "concat"}]},
    "notes": {"notes": {"must_understand": True}},
}
FAULTY = {
    "numpy-type": {"data_type": "<i4"},
    "odd-bits": {"data_type": "r12"},
    "short-fill": {"data_type": "r32", "fill_value": [0]},
    "text-fill": {"fill_value": "none"},
    "nameless-codec": {"codecs": [{"id": "zlib"}]},
    "no-serializer": {"codecs": ["crc32c"]},
    "codecs-as-text": {"codecs": "bytes"},
    "grid-without-shape": {"chunk_grid": "regular"},
    "key-of-v2": {"order": "C"},
}


def store_with(changes):
    return Specimen().alone().edit("{leaf}/4/count/zarr.json", **changes)


@pytest.mark.parametrize("name", READ)
def test_it_is_read_to_its_last_byte(name):
    store = store_with(READ[name])
    job = validated(store)
    assert (found(job), job.unjudged) == ({}, [])
    chunk = store.key("{leaf}/4/count/c/0")
    assert "mortie/6.1/content-hashes" in found(validated(store.put(chunk, store[chunk][:-1] + b"\1")))


@pytest.mark.parametrize("name", NAMED)
def test_it_is_named_and_the_rest_is_checked(name):
    job = validated(store_with(NAMED[name]).word(3, 7, "where"))
    (reason,) = job.unjudged
    assert f"'{name}'" in reason and "4/count" in reason
    assert found(job) == {"mortie/6.1/location-words": 1}


@pytest.mark.parametrize("name", FAULTY)
def test_what_no_extension_allows_is_a_fault(name):
    job = validated(store_with(FAULTY[name]))
    assert (found(job), job.unjudged) == ({"mortie/6.1/zarr-metadata": 1}, [])
