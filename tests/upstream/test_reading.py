"""We read from upstream's bytes the features that went into its builder."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest

from reference.files import read_folder
from reference.requirement import Unsupported
from reference.storage import LocalStore
from reference.stt.bundle import pack_bundle, unpack_bundle
from reference.stt.constants import Capability, Tag
from reference.stt.exact.compression import open_blob
from reference.stt.exact.frame import decode_frame
from reference.stt.exact.streams import read_template
from reference.stt.fast.features import decode_payloads
from reference.stt.reader import Dataset
from reference.stt.stac import stac_item
from tests.upstream.builds import BUNDLED, DATA, STORED
from tests.upstream.truth import Truth

READABLE = {build.name: build for build in STORED if not build.has("--additive-lod")}


def open_folder(folder):
    return Dataset(LocalStore(folder))


def payloads_in(folder):
    dataset, files = open_folder(folder), read_folder(folder)
    for entry in dataset.entries():
        pack = files[dataset.manifest.packs[entry.pack_id].key]
        yield open_blob(pack[entry.offset : entry.offset + entry.length], entry.blob)


def test_features_are_those_of_the_source(built):
    build, folder = built
    if build.has("--additive-lod"):
        with pytest.raises(Unsupported, match="additive-partition"):
            open_folder(folder)
        return
    dataset = open_folder(folder)
    tiles = list(dataset.read_many(dataset.entries()))
    Truth(build).check(tiles)
    fast = decode_payloads(list(payloads_in(folder)), dataset.manifest.templates)
    assert repr(fast) == repr([tile.layers for tile in tiles])


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("points", lambda feature: {"end_time": feature.end_time + 1}),
        ("points-quantized", lambda feature: {"geometry": (feature.geometry[0] + 1e-5, feature.geometry[1])}),
        ("points-precision", lambda feature: {"properties": {**feature.properties, "tonnes": -1}}),
        ("commutes", lambda feature: {"vertex_time": tuple(time + 1 for time in feature.vertex_time)}),
        ("roads-quantized", lambda feature: {"vertex_value_matrix": feature.vertex_value_matrix[::-1]}),
        ("plots", lambda feature: {"part_offsets": (0,)}),
        ("flights-clipped", lambda feature: {"vertex_time": feature.vertex_time[::-1]}),
    ],
)
def test_the_comparison_notices_a_wrong_reading(name, change):
    def wrong(layer):
        return replace(layer, features=[replace(each, **change(each)) for each in layer.features])

    dataset = open_folder(DATA / name)
    tiles = [replace(tile, layers=map(wrong, tile.layers)) for tile in dataset.read_many(dataset.entries())]
    with pytest.raises(AssertionError):
        Truth(READABLE[name]).check(tiles)


def test_the_stored_builds_use_every_capability_and_tile_meta_key():
    capabilities = set().union(*(open_folder(DATA / name).manifest.capabilities for name in READABLE))
    frames = (decode_frame(payload) for name in READABLE for payload in payloads_in(DATA / name))
    metas = [json.loads(layer.section(Tag.TILE_META)) for frame in frames for layer in frame.layers]
    assert capabilities == set(Capability)
    assert set().union(*metas) == {"et", "qa", "sorted", "st", "t0", "vb", "vq", "vt", "vtf"}
    assert {meta.get("et") for meta in metas} == {None, "zero", "dur32"}


def test_the_stored_builds_use_every_column_type():
    manifests = [open_folder(DATA / name).manifest for name in READABLE]
    templates = [read_template(data) for manifest in manifests for data in manifest.templates.values()]
    leaves = defaultdict(set)
    for field in (field for template in templates for field in template.schema):
        kind = field.type
        while kind.num_fields:
            kind = kind.value_type
        leaves[field.name].add(str(kind).partition("<")[0])
    assert leaves["geometry"] == {"double", "int32"}
    assert leaves["vertex_time"] == {"uint16", "uint32", "int64"}
    assert leaves["vertex_value"] == leaves["vertex_value_matrix"] == {"float", "uint16"}
    assert leaves["triangles"] == {"uint16", "uint32"}
    assert leaves["speed"] == {"double", "uint16", "int32"}
    assert leaves["colour"] | leaves["load"] | leaves["part_offsets"] == {"uint8", "float", "uint32"}
    assert leaves["name"] | leaves["vessel"] == {"string", "dictionary"}
    assert {template.dictionaries_in_tail for template in templates if template.dictionaries} == {0, 1}
    assert max(len(manifest.packs) for manifest in manifests) > 1


def test_our_stac_item_is_upstreams():
    assert stac_item(open_folder(DATA / "points").manifest) == json.loads(
        (DATA / "points/stac.json").read_bytes()
    )


def test_our_bundle_is_upstreams_but_for_its_final_pad():
    bundle = (DATA / f"{BUNDLED}.sttb").read_bytes()
    assert unpack_bundle(bundle) == read_folder(DATA / BUNDLED)
    ours = pack_bundle(LocalStore(DATA / BUNDLED))
    assert ours + bytes(-len(ours) % 8) == bundle
