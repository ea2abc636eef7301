"""`inspect` and `repair` at a URL: the same answers, and no tile or chunk that was not asked for."""

import json
import re
import threading

import pytest

from reference.mortie.hive.writer import write_store
from reference.storage import MemoryStore
from reference.stt.bundle import BundleStore, pack_bundle
from reference.stt.reader import Dataset
from tests.inspection.using import inspected, run, saved
from tests.remote.injector import Answer, Injector
from tests.remote.test_same_findings import DRAFTS, HIVE, HOUR, stt_dataset


@pytest.fixture(scope="module")
def injector():
    with Injector() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["http", "s3"])
def at(request, injector):
    """Gives the arguments that name an object or the root."""
    if request.param == "http":
        return lambda name="": [f"{injector.origin}/data/{name}"]
    return lambda name="": [f"s3://data/{name}", "--endpoint", injector.origin]


def fetched(log, spans):
    """The names of the spans, each a key, a start and a length, of which any byte was sent."""
    names = set()
    for asked in (each for each in log if each.method == "GET" and each.data and not each.is_listing):
        first, last = re.fullmatch(r"(?:bytes=(\d+)-(\d*))?", asked.range).groups()
        first, last = int(first or 0), int(last or len(asked.data))
        names |= {
            n for n, (key, at, size) in spans.items() if key == asked.key and first < at + size and at <= last
        }
    return names


@pytest.mark.parametrize("name", ["", "a.sttb"])
def test_only_the_tile_that_is_asked_for_is_fetched(injector, at, name, tmp_path):
    objects = stt_dataset()
    local, reader = saved(tmp_path / "data", objects), Dataset(MemoryStore(objects))
    spans = {
        e.time_start: (reader.manifest.packs[e.pack_id].key, e.offset, e.length) for e in reader.entries()
    }
    if name:
        objects = {name: pack_bundle(MemoryStore(objects))}
        windows = BundleStore(MemoryStore(objects), name).header.objects
        spans = {time: (name, windows[key].offset + at, size) for time, (key, at, size) in spans.items()}
    injector.serve(objects)
    reports = "--report", tmp_path / "a.html", "--report", tmp_path / "a.geojson"
    assert inspected(*at(name), *reports)["dataset"] == inspected(local)["dataset"]
    assert run("repair", *at(name), "--out", tmp_path / "out").status == 0
    assert json.loads((tmp_path / "out/stac.json").read_bytes())["properties"]["stt:tile_count"] == 24
    assert injector.log and fetched(injector.log, spans) == set()
    choice = "--tile", f"0/0/0@{9 * HOUR}"
    assert (
        inspected(*at(name), *choice, *reports)["tile"]["layers"]
        == inspected(local, *choice)["tile"]["layers"]
    )
    assert fetched(injector.log, spans) == {9 * HOUR}


def test_only_the_chunks_of_the_leaf_that_is_asked_for_are_fetched(injector, at, tmp_path):
    injector.serve(objects := write_store(HIVE, DRAFTS))
    spans = {
        key: (key, 0, len(data)) for key, data in objects.items() if re.search(r"/c/0|zarr/coverage", key)
    }
    assert inspected(*at(), "--report", tmp_path / "a.html")["dataset"]["leaves"] == len(DRAFTS)
    assert fetched(injector.log, spans) == set()
    (leaf,), (local,) = (
        inspected(*each, "--leaf", "412")["leaf"]["zarrs"]
        for each in (at(), [saved(tmp_path / "data", objects)])
    )
    assert leaf["cells"] == local["cells"]
    assert fetched(injector.log, spans) == {key for key in spans if "412.zarr" in key}


def test_repair_drops_a_shard_that_is_absent_but_not_one_that_is_refused(injector, at, tmp_path):
    objects = write_store(HIVE, DRAFTS)
    injector.serve(objects, lambda asked: Answer(403), lambda asked: "412.zarr" in asked.key)
    assert run("repair", *at(), "--out", tmp_path / "out").status == 2
    injector.serve({key: data for key, data in objects.items() if "412.zarr" not in key})
    assert "DROPPED 1 shard," in run("repair", *at(), "--out", tmp_path / "out").text
    assert json.loads((tmp_path / "out/coverage.moc").read_bytes())["ranges"] == [
        ["411", "411"],
        ["413", "424"],
    ]


def test_products_in_a_real_bucket_are_shown_as_on_disk(bucket, tmp_path):
    objects = {f"{name}/{key}": data for name in "ab" for key, data in write_store(HIVE, DRAFTS[:1]).items()}
    shown = inspected(bucket.upload("inspected", objects), "--endpoint", bucket.endpoint)
    assert shown["dataset"] == inspected(saved(tmp_path / "data", objects))["dataset"]
