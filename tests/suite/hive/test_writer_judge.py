"""The writer's judge allows what the text leaves to a writer, and nothing more."""

from random import Random

import numpy as np
import pytest
import zarr

from conformance.forge.edits import DROP
from conformance.forge.hive import draws as models
from conformance.forge.hive.store import HiveStore
from conformance.runner.run import Run, Settings
from conformance.suite.engine.operation import Trial
from conformance.suite.engine.registry import capabilities, operations
from conformance.suite.hive.writer import draws
from conformance.suite.hive.writer.drafts import seen
from conformance.suite.hive.writer.operations import WRITE, WRITE_TWICE
from conformance.suite.hive.writer.request import Request
from reference.files import read_folder, write_folder
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.runs import write_run
from reference.mortie.hive.writer import Draft, under, write_zarr

REQUEST = Request(Manifest(1, 1, 3), [seen("4112 4112 4143")])
COUNTS = [0, 2, *[0] * 12, 1, 0]
LEAF = "4/1/41.zarr"
STAMP = (f"{LEAF}/zarr.json", "attributes", "morton_hive_commit")


def blame(output):
    miss = WRITE.judge(Trial(REQUEST.arguments, [None], None, output))
    return miss and miss.requirement.id


@pytest.fixture
def store():
    return HiveStore(write_run({}, REQUEST.manifest, *REQUEST.runs)).edit(*STAMP, content_hashes=DROP)


def rewritten(store, folder, **arrays):
    """The store with these arrays as zarr-python writes them."""
    write_folder(folder, store)
    for name, options in arrays.items():
        zarr.create_array(folder / LEAF / "3" / name, dimension_names=["cells"], overwrite=True, **options)
    return read_folder(folder)


@pytest.mark.parametrize(
    ("counts", "options", "blamed"),
    [
        (np.array(COUNTS, "u1"), {"chunks": (3,)}, None),
        (np.array(COUNTS, "i8"), {"chunks": (2,), "shards": (8,)}, None),
        (np.array(COUNTS, "i2"), {"chunks": (1,), "fill_value": 2}, None),
        (np.array([count or -1 for count in COUNTS]), {"chunks": (4,), "fill_value": -1}, None),
        (np.array(COUNTS, "f4"), {}, "mortie/6.1/written-data"),
        (np.minimum(COUNTS, 1), {"chunks": (2,), "shards": (8,)}, "mortie/6.1/written-data"),
    ],
)
def test_counts_are_read_however_zarr_stores_them(store, tmp_path, counts, options, blamed):
    assert blame(rewritten(store, tmp_path, count={"data": counts, **options})) == blamed


@pytest.mark.parametrize(
    ("counts", "blamed"), [([1, 2], "mortie/6.1/dense-axis"), ([2, 1], "mortie/6.1/written-data")]
)
def test_a_list_of_words_only_warns_and_its_counts_go_by_word(store, tmp_path, counts, blamed):
    words = np.array([from_decimal("4143"), from_decimal("4112")], "u8")
    assert (
        blame(rewritten(store, tmp_path, morton={"data": words}, count={"data": np.array(counts)})) == blamed
    )


def test_debris_is_allowed_but_is_no_leaf(store):
    assert blame(store.put("4/2/42.zarr/3/count/c/0")) is None
    store.remove("coverage.moc").edit(*STAMP[:2], morton_hive_commit=DROP)
    assert blame(store) == "mortie/6.1/written-data"


def test_a_shard_without_observations_has_no_leaf_and_is_not_listed(store):
    empty = write_zarr(REQUEST.manifest, Draft("42", ()))
    listed = store.edit("coverage.moc", ranges=[["41", "42"]])
    assert blame(listed) == "mortie/6.1/written-data"
    assert blame({**listed, **under("4/2/42.zarr", empty)}) == "mortie/6.1/written-data"


def test_an_empty_folder_or_a_leaf_without_counts_fails(store):
    assert blame({}) == "mortie/6.1/manifest"
    assert blame(store.remove(f"{LEAF}/3/count")) == "mortie/6.1/written-data"


def test_a_sidecar_of_zagg_hides_no_other_warning(store):
    assert blame(store.put("4/1/granules.json")) == "mortie/6.1/undeclared-sidecar"
    assert blame(store.edit(*STAMP, "coverage", box=["41", None, None, None])) == "mortie/7.1/box-canonical"


@pytest.mark.parametrize("seed", range(40))
def test_drawn_observations_give_back_the_model_that_they_were_drawn_from(seed):
    rng = Random(seed)
    manifest = models.any_manifest(rng, models.Scope())
    product = draws.sources_of(models.any_product(rng, manifest, models.any_place(rng)))
    model = Request(manifest, [draws.any_observations(rng, product)]).model
    found, drawn = (
        {(*each.ranks, each.shard, each.window) for each in one.leaves} for one in (model, product)
    )
    assert found == drawn


@pytest.mark.parametrize("operation", [WRITE, WRITE_TWICE], ids=lambda each: each.name)
@pytest.mark.parametrize("able", [{"hive-write-1"}, {"hive-write-3"}, set(capabilities())], ids=len)
def test_a_generated_request_is_in_the_domain_and_within_the_capabilities(operation, able):
    for seed in range(30):
        arguments = operation.generate_dataset(Random(seed), frozenset(able)).arguments
        assert operation.ruled_out_by(arguments) is None
        assert {each.name for each in operation.needs(arguments)} <= able


def test_the_reference_passes():
    report = Run(Settings("exact", only=["hive-writer"], random=10, large=False)).perform()
    (cases,) = (each["cases"] for each in report["profiles"] if each["name"] == "hive-writer")
    assert (report["verdict"], report["findings"]) == ("pass", [])
    assert cases > 100


def test_an_adapter_without_the_profile_keeps_its_verdict(tmp_path):
    adapter = tmp_path / "adapter.py"
    others = [name for name in operations() if not name.startswith("hive_write")]
    adapter.write_text(f"from conformance.targets.adapters.exact import REJECTS, {', '.join(others)}\n")
    settings = Settings(str(adapter), only=["mortie/6.4/reserved-all"], strict=True)
    report = Run(settings).perform()
    verdicts = {each["name"]: each["verdict"] for each in report["profiles"]}
    assert (report["verdict"], report["findings"], verdicts["hive-writer"]) == ("pass", [], "not claimed")
