"""The reference against bytes that upstream wrote."""

import json

import pytest

from reference.files import read_folder
from reference.storage import LocalStore
from reference.stt.exact import pages
from reference.stt.exact.compression import inflate
from reference.stt.exact.directory import encode_directory
from reference.stt.exact.frame import decode_frame, encode_frame
from reference.stt.exact.manifest import encode_manifest, parse_manifest
from reference.stt.exact.root import Root, describe, encode_root
from reference.stt.faults import refuse
from reference.stt.reader import Dataset

NAMES = ["v2-golden", "writer-golden-single", "writer-golden-paged"]


@pytest.mark.parametrize("name", NAMES)
def test_reencoding_gives_upstreams_codec_bytes(corpus, name):
    dataset = Dataset(LocalStore(corpus / "stt" / name))
    pointer, entries = dataset.manifest.directory, dataset.entries()
    data, paging = (corpus / "stt" / name / pointer.key).read_bytes(), pointer.paging
    if paging is None:
        assert encode_directory(entries) == inflate(data[8:], 9999)
        return
    stored_root, described = data[8 : 8 + paging.root_length], []
    for index, page in enumerate(pages.open_root(stored_root, pointer, paging).pages):
        leaf = entries[index * paging.page_entries :][: paging.page_entries]
        start, length = pages.leaf_span(pointer, paging, page)
        assert encode_directory(leaf) == inflate(data[start : start + length], 9999)
        described.append(describe(leaf, page.rel_offset, page.length))
    assert encode_root(Root(paging.page_entries, tuple(described))) == inflate(stored_root, 9999)


@pytest.mark.parametrize("name", NAMES)
def test_frames_and_manifests_reencode(corpus, name):
    objects = read_folder(corpus / "stt" / name)
    dataset = Dataset(LocalStore(corpus / "stt" / name))
    assert encode_manifest(json.loads(objects["manifest.json"])) == objects["manifest.json"]
    for entry in dataset.entries():
        payload = inflate(objects[dataset.manifest.packs[0].key][entry.offset :][: entry.length], 9999)
        assert encode_frame(decode_frame(payload, refuse)) == payload


def test_points_are_those_that_upstream_was_given(corpus):
    dataset = Dataset(LocalStore(corpus / "stt/writer-golden-paged"), whole_load_bytes=0)
    tiles = {tile.x: tile.layers[0] for tile in dataset.read_many(dataset.entries())}
    assert tiles[10].features == ()
    assert tiles[9].features[1].vertex_time == (1700003605000, 1700003642000)
    for k in range(4):
        assert len(tiles[5 + k].features) == 5
        for i, feature in enumerate(tiles[5 + k].features):
            start = 1700000000000 + 3600000 * k + 1000 * i
            assert (feature.id, feature.start_time, feature.end_time) == (1000 * k + i, start, start + 60000)
            assert feature.geometry == pytest.approx((-122.4 + k / 100 + i / 1e4, 37.7 + i / 2e4), abs=5e-6)
            assert feature.properties["count"] == (None if i == 4 else 30000 * k + i)
            speed = None if i == 1 else pytest.approx(7.5 * k + 3.25 * i, abs=3e-4)
            assert feature.properties["speed"] == speed


def test_manifests_without_objects_parse(corpus):
    paths = sorted((corpus / "stt/manifests-only").iterdir())
    assert [parse_manifest(path.read_bytes(), refuse).format_version for path in paths] == [3, 2]
