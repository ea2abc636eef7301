"""Input that is far too large, or is not what its name says, gets a finding or a refusal."""

import json
import os
import random
import tracemalloc

import pytest

from conformance.forge.edits import DROP
from reference.files import write_folder
from reference.limits import overriding
from reference.mortie.hive.zstd import stored_frame
from reference.storage import LocalStore
from reference.zstd import raw_frame
from tests.validate.hive.faults import explicit, products, v1, v3
from tests.validate.hive.specimen import Unlisted, errors, found, validated


def bomb(gibibytes):
    return raw_frame(b"", zeros=gibibytes << 30)


def deep(cell_order):
    """One full leaf, of which no chunk is written."""
    store = v1().remove("{node}").remove("-5").remove("{overview}").remove("coverage.moc")
    store.head(cell_order=cell_order).envelope(of="full", cell_order=cell_order)
    store.stamp(of="full", cells_with_data=4 ** (cell_order - 2), content_hashes=DROP)
    store.edit("{full}/4/zarr.json", "attributes", "dggs", refinement_level=cell_order)
    store.edit("{full}/4/morton/zarr.json", shape=[4 ** (cell_order - 2)]).remove("{full}/4/morton/c")
    store.remove("{full}/4/seen").remove("{full}/4/where")
    return store.remove("{full}/4/count").move("{full}/4", f"{{full}}/{cell_order}")


def test_a_bitmap_bomb_is_not_inflated():
    store = v1().bitmap(stored=bomb(4))
    validated(v1())
    tracemalloc.start()
    job = validated(store)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found(job) == {"mortie/7.2/bitmap-size": 1}
    assert peak < 4 << 20


def test_a_leaf_of_depth_27_is_judged_without_its_cells():
    assert found(validated(deep(29))) == {"mortie/6.1/words-in-place": 4**27}


def test_a_small_bitmap_at_an_absurd_depth_is_a_finding_and_a_large_one_a_refusal():
    store = deep(29).envelope(of="full", encoding="bitmap")
    assert found(validated(store.put("{full}/coverage.moc", stored_frame(b"\1")))) == {
        "mortie/7.2/bitmap-size": 1
    }
    with overriding({"hive-bitmap-bytes": 1 << 20}):
        job = validated(store.put("{full}/coverage.moc", bomb(1)))
    assert not found(job)
    assert "--limit hive-bitmap-bytes" in job.unjudged[0]


def test_a_forged_shape_is_not_hashed():
    store = v1().edit("{leaf}/4/seen/zarr.json", shape=[2**60], dimension_names=["time"])
    assert "--limit hive-decoded-bytes" in validated(store).unjudged[0]


def test_a_range_of_a_whole_base_cell_at_order_29_is_not_expanded():
    store = v1().remove("4").remove("-5").head(shard_order=29, cell_order=29)
    store.moc(order=29, ranges=[["-6" + "1" * 29, "-6" + "4" * 29]])
    assert found(validated(store)) == {"mortie/7.3/stale-shard": 4**29}
    assert "--limit hive-probed-leaves" in validated(Unlisted(store)).unjudged[0]


@pytest.mark.parametrize(
    "key", ["morton_hive.json", "coverage.moc", "{leaf}/zarr.json", "{leaf}/4/count/zarr.json"]
)
@pytest.mark.parametrize("text", [b"[" * 100_000, b'{"a": ' + b"9" * 10_000 + b"}"], ids=["deep", "long"])
def test_json_past_a_limit_leaves_no_verdict(key, text):
    job = validated(v1().put(key, text))
    assert not found(job)
    assert "--limit json-" in job.unjudged[0]


def test_a_later_version_is_not_judged_but_its_neighbours_are():
    job = validated(products(a=v1().head(spec="morton-hive/4"), b=v1()))
    assert (found(job), job.facts["leaves"]) == ({}, 3)
    assert "morton-hive/4" in job.unjudged[0]


@pytest.mark.parametrize(
    ("key", "target", "rule"),
    [
        ("4/1/3", "..", "6.1/node-invariant"),
        ("5", ".", "6.1/digit-path"),
        ("{leaf}/loop", ".", "6.1/zarr-metadata"),
        ("{leaf}/4/x", "x", "6.1/zarr-metadata"),
        ("{leaf}/zarr.json", "nowhere", "6.1/zarr-metadata"),
        ("coverage.moc", "nowhere", "7.3/required-keys"),
        ("{leaf}/coverage.moc", None, "7.2/bitmap-present"),
        ("{leaf}/zarr.json", None, "6.1/zarr-metadata"),
        ("coverage.moc", None, "7.3/required-keys"),
        ("morton_hive.json", None, "6.1/manifest"),
    ],
)
def test_a_link_or_a_named_pipe_is_a_finding(tmp_path, key, target, rule):
    store = v1()
    path = tmp_path / "store" / store.key(key)
    store.pop(store.key(key), None)
    write_folder(tmp_path / "store", store)
    path.parent.mkdir(exist_ok=True)
    os.mkfifo(path) if target is None else path.symlink_to(target)
    assert errors(validated(LocalStore(tmp_path / "store"))) == {f"mortie/{rule}"}


def test_empty_folders_count_as_they_would_in_a_bucket(tmp_path):
    store = v1().head(shard_order=4, cell_order=4).remove("4").remove("-5").remove("coverage.moc")
    write_folder(tmp_path, store)
    for folder in ("junk", "4/junk", "4/11", "4/4.zarr", "4/1/1/1/junk"):
        (tmp_path / folder).mkdir(parents=True)
    assert not found(validated(LocalStore(tmp_path)))


JUNK = [None, True, -1, 0, 1.5, 2**70, "", "all", "../x", "\ud800", [], [[]], [None] * 4, {}, {"name": []}]


def slots(document):
    children = document.items() if isinstance(document, dict) else enumerate(document)
    for key, child in children:
        yield document, key
        if isinstance(child, dict | list):
            yield from slots(child)


@pytest.mark.parametrize("make", [explicit, v3])
def test_no_value_of_the_wrong_type_escapes_as_an_exception(make):
    clean, choose = make(), random.Random(0).choice
    keys = [key for key in clean if key.endswith(".json") and "/411" in key] + [
        "morton_hive.json",
        "coverage.moc",
    ]
    faulted = 0
    for _ in range(200):
        document = json.loads(clean[key := choose(keys)])
        holder, slot = choose(list(slots(document)))
        holder[slot] = choose(JUNK)
        faulted += bool(found(validated(clean | {key: json.dumps(document).encode()})))
    assert faulted > 100
