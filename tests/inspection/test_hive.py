import json

import pytest
import zarr

from conformance.inspection import formats, opening, terminal
from conformance.progress import Silent
from reference.address import Access
from reference.files import read_folder
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.reader import open_product, product_names
from reference.mortie.hive.writer import Draft, write_store
from reference.storage import LocalStore
from tests.inspection.using import inspected, places, run, saved
from tests.validate.hive.faults import FAULTS, products, v1, yearly
from tests.validate.hive.specimen import validated


def names(document):
    return [each["name"] for each in document["leaf"]["zarrs"]]


@pytest.mark.parametrize("name", ["serc_hive_pg3", "multiproduct_hive", "zagg061_versioned", "overview_hive"])
def test_the_corpus_is_shown_as_the_reference_reads_it(corpus, name):
    store = LocalStore(folder := corpus / "hive" / name)
    whole = inspected(folder)["dataset"]
    for root, summary in zip(product_names(store) or [None], whole.get("products", [whole]), strict=True):
        product = open_product(store, root)
        leaves = list(product.leaves())
        assert summary["leaves"] == len(leaves)
        assert summary["total_bytes"] == sum(map(len, read_folder(folder / (root or "")).values()))
        (shown,) = inspected(folder, "--leaf", f"{root or ''}/{leaves[-1].path}")["leaf"]["zarrs"]
        assert [row["cell"] for row in shown["cells"]] == list(product.cells(leaves[-1]))


def test_values_and_offsets_of_a_sharded_array_are_zarrs(corpus):
    folder = corpus / "hive/zagg061_kitchen_sink"
    (leaf,) = inspected(folder, "--leaf", "11213")["leaf"]["zarrs"]
    counts = zarr.open_array(array := folder / leaf["name"] / "6/count", mode="r")[:]
    assert {row["rank"]: row["properties"]["count"] for row in leaf["cells"]} == {
        rank: count for rank, count in enumerate(counts) if count
    }
    last = [row for row in leaf["chunks"] if row["key"] == "6/count/c/0"][-1]
    assert (array / "c/0").read_bytes()[last["offset"] :][: last["bytes"]] == counts[12:].tobytes()


def test_a_leaf_goes_by_its_id_word_cell_node_or_path(tmp_path):
    folder = saved(tmp_path / "store", products(a=v1(), b=yearly()))
    first, second = "a/4/1/1/411.zarr", "b/4/1/1/411_2019.zarr"
    for given in ("411", from_decimal("411"), "41123", "4/1/1", "4/1/1/stats.json"):
        assert names(inspected(folder, "--leaf", given)) == [first, second]
    for given in ("411_2019", "b/411", second, f"my/store: {second}", f"{second}/4/count/c/0"):
        assert names(inspected(folder, "--leaf", given)) == [second]
    assert names(inspected(folder, "--leaf", "a/-534")) == ["a/-5/3/4/-534.zarr"]
    for given, said in (
        ("333", "has no leaf"),
        ("411_1999", "has no leaf"),
        ("../4/1/1/411.zarr", "has no leaf"),
        ("415", "names no leaf"),
    ):
        done = run("inspect", folder, "--leaf", given)
        assert done.status == 2 and said in done.text


def test_every_place_in_a_zarr_that_a_finding_prints_is_taken(tmp_path):
    taken = 0
    for number, make in enumerate([make for stores in FAULTS.values() for make in stores.values()][::5]):
        folder = str(saved(tmp_path / str(number), objects := dict(make())))
        for place in [each for each in places(validated(objects)) if ".zarr" in each][:1]:
            found = opening.inspect(folder, Access(), Silent(), leaf=place)
            assert place.startswith(found.facts["zarrs"][0]["name"])
            assert all(render(found) for render in formats.FORMATS.values())
            assert list(terminal.inspection_lines(found))
            taken += 1
    assert taken > 15


def test_a_damaged_leaf_shows_what_is_left(tmp_path):
    folder = saved(tmp_path / "store", v1().put("{leaf}/4/count/c/0", b"short").put("{full}/zarr.json", b"{"))
    document = inspected(folder, "--leaf", "411", status=1)
    assert [each["place"] for each in document["faults"]] == ["4/1/1/411.zarr/4/count/c/0"]
    assert set(document["leaf"]["zarrs"][0]["cells"][0]["properties"]) == {"morton", "seen", "where"}
    assert len(inspected(folder, "--leaf", "412", status=1)["leaf"]["zarrs"][0]["arrays"]) == 4
    summary = inspected(folder, status=1)["dataset"]
    assert (summary["leaves"], summary["root_moc"]) == (2, {"shards": 3, "without_a_leaf": 1})


@pytest.mark.parametrize(
    ("shards", "west", "east"),
    [
        (["-11"], 157.5, -157.5),
        (["51"], -22.5, 22.5),
        (["14", "24", "34", "44"], -180, 180),
        (["24"], 90, 180),
    ],
)
def test_the_extent_and_coverage_are_right_at_the_antimeridian_and_a_pole(tmp_path, shards, west, east):
    folder = saved(tmp_path / "store", write_store(Manifest(1, 1, 2), [Draft(each, [0]) for each in shards]))
    extent = inspected(folder, "--report", report := tmp_path / "a.geojson")["dataset"]["extent"]
    assert (extent["west"], extent["east"]) == (west, east)
    features = json.loads(report.read_bytes())["features"]
    assert [each["properties"]["id"] for each in features] == shards
    assert features[0]["geometry"]["type"] == ("MultiPolygon" if west > east else "Polygon")


def test_a_missing_window_is_a_gap(tmp_path):
    drafts = [Draft("411", [0], label) for label in ("202001", "202002", "202004")]
    folder = saved(tmp_path / "store", write_store(Manifest(2, 2, 3, schedule="monthly"), drafts))
    (gap,) = inspected(folder)["dataset"]["longest_gaps"]
    assert (gap["start"], gap["end"]) == ("2020-03-01T00:00:00Z", "2020-04-01T00:00:00Z")
