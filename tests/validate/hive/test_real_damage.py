"""Stores that zagg wrote: one kind of damage adds one finding, and a lawful rewrite by zarr adds none."""

import json

import pytest
import zarr
from zarr.codecs import BloscCodec

from reference.mortie.hive.manifest import parse_manifest
from reference.mortie.hive.zstd import inflate
from tests.validate.hive.specimen import Specimen, found, validated

LEAF, OTHER = "4/3/3/1/4/2/1/4331421.zarr", "4/3/3/1/4/2/2/4331422.zarr"
ONLY_LEAF = "1/1/2/1/3/11213.zarr"


class Copy(Specimen):
    def __init__(self, root, leaf):
        files = (path for path in root.rglob("*") if path.is_file())
        self.update({path.relative_to(root).as_posix(): path.read_bytes() for path in files})
        self.manifest, self.paths = parse_manifest(json.loads(self["morton_hive.json"])), {"leaf": leaf}


def inverted(store):
    return store.bitmap(bytes(255 - byte for byte in inflate(store[f"{LEAF}/coverage.moc"], 2)))


DAMAGE = {
    "7.3/lists-every-shard": lambda store: store.moc(ranges=json.loads(store["coverage.moc"])["ranges"][1:]),
    "6.2/leaf-path": lambda store: store.move(LEAF, "4/3/3/1/4/2/3/4331421.zarr"),
    "7.1/box-covers": lambda store: store.envelope(box=["43314211", None, None, None]),
    "6.1/words-in-shard": lambda store: store.put("{leaf}/8/morton/c/0", store[f"{OTHER}/8/morton/c/0"]),
    "7.2/exact-occupancy": inverted,
    "6.1/chunks-readable": lambda store: store.put("{leaf}/8/h_mean/c/0", b"\0"),
}
ZAGG_DAMAGE = {
    "9/one-convention": lambda store: store.edit(
        "{leaf}/6/zarr.json", "attributes", "dggs", latitude="geodetic-spherical"
    ),
    "6.1/content-hashes": lambda store: store.remove("{leaf}/6/observed/c/0"),
    "6.1/ragged-rows": lambda store: store.unhashed().remove("{leaf}/6/h_tdigest_times/c/0"),
}


@pytest.mark.parametrize("rule", [*DAMAGE, *ZAGG_DAMAGE])
def test_damage_adds_one_finding(corpus, rule):
    name, leaf = ("serc_hive", LEAF) if rule in DAMAGE else ("zagg061_temporal", ONLY_LEAF)
    store = Copy(corpus / "hive" / name, leaf)
    before = found(validated(store))
    assert found(validated((DAMAGE | ZAGG_DAMAGE)[rule](store))).keys() ^ before.keys() == {f"mortie/{rule}"}


@pytest.mark.parametrize(
    "form", [{"chunks": (3,), "compressors": BloscCodec()}, {"chunks": (2,), "shards": (6,)}]
)
def test_a_rewrite_by_zarr_adds_none(corpus, form):
    store = Copy(corpus / "hive/zagg061_temporal", ONLY_LEAF)
    before = found(validated(store))
    with store.in_zarr("{leaf}") as leaf:
        for name, old in list(zarr.open_group(leaf, path="6").arrays()):
            values = old[...]
            kept = {"dtype": old.metadata.data_type, "attributes": dict(old.attrs), "shape": old.shape}
            zarr.create_array(leaf, name=f"6/{name}", overwrite=True, **kept, **form)[...] = values
        store.remove("{leaf}")
    assert found(validated(store.consolidated())) == before
