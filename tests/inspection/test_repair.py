import json

import pytest

from conformance.forge.edits import DROP
from conformance.forge.hive.store import HiveStore
from reference.files import read_folder
from tests.inspection.using import UPSTREAM, run, saved
from tests.validate.hive.faults import products, v1, yearly
from tests.validate.hive.specimen import Unlisted, found, validated
from tests.validate.stt import judging


@pytest.fixture
def repaired(tmp_path):
    def repair(objects, status=0):
        folder, out = saved(tmp_path / "data", objects), tmp_path / "out"
        done = run("repair", folder, "--out", out)
        assert done.status == status, done.text
        assert read_folder(folder) == objects
        return read_folder(out), done.text

    return repair


@pytest.mark.parametrize(
    "damage",
    [
        lambda store: store.remove("coverage.moc"),
        lambda store: store.put("coverage.moc", b"{"),
        lambda store: store.edit("coverage.moc", ranges=[["411", "411"]]),
        lambda store: store.edit("coverage.moc", ranges=[["41", "41"]], order=1),
        lambda store: store.edit("coverage.moc", time_range=["2001-01-01", "2001-02-01"]),
        lambda store: store.edit("coverage.moc", time_range="soon"),
    ],
)
def test_the_root_moc_comes_back_from_the_stamps(repaired, damage):
    files, text = repaired(store := damage(yearly()))
    assert list(files) == ["coverage.moc"] and "DROPPED" not in text
    assert found(validated(store | files)) == {}
    assert validated(Unlisted(store | files)).facts["leaves"] == 3


def test_dropped_shards_are_named_with_the_reason(repaired):
    store = v1().remove("4/1/1").remove("{full}/zarr.json").put("4/1/notes.txt").put("old/4/x")
    store.put("{versioned}/run-old-0/zarr.json")
    files, text = repaired(products(a=store, b=yearly()))
    rows = [line.split(maxsplit=3) for line in text.splitlines()]
    assert ["a", "411", "1", "there is no leaf"] in rows and [
        "a",
        "412",
        "1",
        "its leaf has no stamp",
    ] in rows
    assert "DROPPED 2 shards" in text.splitlines()[-1]
    assert all(
        f"a/{key} " in text
        for key in ("old/", "4/1/notes.txt", "4/1/2/412.zarr/", "-5/3/4/-534.zarr/run-old-0/")
    )
    assert json.loads(files["a/coverage.moc"])["ranges"] == [["-534", "-534"]]
    assert files["b/coverage.moc"] == yearly()["coverage.moc"]


@pytest.mark.parametrize("name", ["serc_hive", "overview_hive/atl06_windows", "zagg061_temporal"])
def test_zaggs_own_ranges_are_what_is_derived(corpus, repaired, name):
    store = HiveStore(read_folder(corpus / "hive" / name))
    before = json.loads(store["coverage.moc"])
    after = json.loads(repaired(store.edit("coverage.moc", ranges=[]))[0]["coverage.moc"])
    assert (after["ranges"], after.get("temporal")) == (before["ranges"], before.get("temporal"))


def test_the_item_is_the_one_that_upstream_writes(repaired):
    objects = read_folder(UPSTREAM / "points")
    item = json.loads(objects.pop("stac.json"))
    files, text = repaired(objects | {"packs/old.sttp": b"12345"})
    assert json.loads(files["stac.json"]) == item
    assert ["packs/old.sttp", "5"] in [line.split() for line in text.splitlines()]


def test_a_stale_item_keeps_what_its_publisher_added(repaired):
    objects, link = HiveStore(read_folder(UPSTREAM / "points")), {"rel": "parent", "href": "../all.json"}
    objects.edit("stac.json", links=[link], collection="ships", bbox=DROP)
    objects.edit("stac.json", "properties", **{"stt:tile_count": 999, "license": "MIT"})
    files, text = repaired(objects)
    item = json.loads(files["stac.json"])
    assert (item["links"], item["collection"], item["properties"]["license"]) == ([link], "ships", "MIT")
    assert "properties.stt:tile_count: 999 -> " in text and "bbox: nothing -> [" in text
    assert judging.found(judging.checked(objects | files)) < judging.found(judging.checked(objects))


@pytest.mark.parametrize("manifest", ["manifest.json", "morton_hive.json"])
def test_nothing_is_derived_from_a_damaged_manifest(repaired, manifest):
    files, text = repaired({manifest: b"{"}, status=1)
    assert not files and "Nothing was written" in text


def test_it_never_writes_into_the_data_or_over_files(tmp_path):
    folder = saved(tmp_path / "data", v1())
    for out in (folder, folder / "out", tmp_path):
        assert run("repair", folder, "--out", out).status == 2
        assert run("repair", folder / "morton_hive.json", "--out", out).status == 2
    assert read_folder(tmp_path) == {f"data/{key}": data for key, data in v1().items()}
