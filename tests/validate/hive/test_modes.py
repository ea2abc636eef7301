"""Sampling, metadata only, servers that cannot list, and the cost in requests."""

import pickle
from collections import Counter
from dataclasses import dataclass, field

import pytest

from conformance.errors import CannotRun
from conformance.forge.edits import DROP
from conformance.report.findings import Findings
from conformance.validate.engine.detection import detect
from conformance.validate.hive import product, survey
from conformance.validate.hive.batch import Batch
from conformance.validate.hive.site import Scope
from reference.address import Access
from reference.files import write_folder
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, write_store
from reference.storage import MemoryStore
from tests.validate.hive.faults import CLEAN, FAULTS, v1, yearly
from tests.validate.hive.specimen import Specimen, Unlisted, found, validated

MANIFEST = Manifest(1, 4, 5)
MANY = write_store(MANIFEST, [Draft(descendant("-2", rank, 4), [1]) for rank in range(64)])
ONLY_IN_ARRAYS = ["5/coordinate-words", "6.1/chunks-readable", "6.1/words-in-shard", "6.1/words-in-place"]


@dataclass(frozen=True)
class Logged(MemoryStore):
    reads: list = field(default_factory=list)

    def read(self, key, limit):
        self.reads.append(key)
        return super().read(key, limit)


def test_each_object_is_read_once():
    store = Logged(MANY)
    validated(store)
    assert Counter(store.reads) == Counter(MANY.keys())


def test_rounds_and_branches_of_any_size_give_the_same_result(monkeypatch):
    whole = validated(MANY)
    monkeypatch.setattr(product, "ZARRS_IN_A_ROUND", 7)
    monkeypatch.setattr(survey, "BRANCHES", 1)
    monkeypatch.setattr(survey, "KEYS_IN_A_BRANCH", 30)
    pieces = validated(MANY)
    assert (pieces.findings, pieces.facts) == (whole.findings, whole.facts)


@pytest.mark.parametrize("rule", ONLY_IN_ARRAYS)
def test_metadata_only_reads_no_chunk_and_says_so(rule):
    store = Logged(next(iter(FAULTS[rule].values()))())
    job = validated(store, shallow=True)
    assert not found(job)
    assert not [key for key in store.reads if "/c/" in key]
    assert f"mortie/{rule}" not in job.findings.checked
    assert ["--shallow" in reason for reason in job.findings.skipped] == [True]


def test_a_sample_fetches_only_its_leaves_and_calls_no_other_stale():
    store = Logged(MANY)
    job = validated(store, sample=10)
    assert (
        len({key.partition(".zarr")[0] for key in store.reads if ".zarr" in key}) == job.facts["leaves"] == 10
    )
    assert (found(job), list(job.findings.skipped.values())) == ({}, [54])


def test_a_sample_of_everything_is_a_full_run():
    store = v1().edit("{full}/zarr.json", attributes={})
    assert validated(store, sample=100).findings == validated(store).findings


@pytest.mark.parametrize("name", ["v1", "v2-yearly", "v2-daily", "v2-explicit", "v3-monthly", "grouping-3"])
def test_without_a_listing_leaves_are_found_through_the_root_moc(name):
    job = validated(Unlisted(CLEAN[name]()))
    assert (job.facts["leaves"], found(job), job.unjudged) == (3, {}, [])
    assert "mortie/7.3/lists-every-shard" not in job.findings.checked
    assert all("cannot list" in reason for reason in job.findings.skipped) and job.findings.skipped


@pytest.mark.parametrize("rule", [rule for rule in FAULTS if rule.startswith(("5/", "7.1/", "7.2/"))])
def test_without_a_listing_a_leaf_has_the_same_findings(rule):
    store = next(iter(FAULTS[rule].values()))()
    assert found(validated(Unlisted(store))) == found(validated(store))


@pytest.mark.parametrize(
    "store",
    [v1().remove("coverage.moc"), yearly().moc(time_range=DROP), v1().remove("4").remove("-5")],
    ids=["no-root-moc", "no-time-range", "no-leaf-served"],
)
def test_without_a_way_to_the_leaves_there_is_no_verdict(store):
    assert validated(Unlisted(store)).unjudged


def test_without_a_listing_a_sample_is_spread_over_the_ranges():
    job = validated(Unlisted(MANY), sample=4)
    assert (job.facts["leaves"], found(job)) == (4, {})


def test_a_batch_splits_down_to_one_leaf_and_blames_it():
    zarrs = tuple(survey.Found(f"4/{digit}/4{digit}.zarr", f"4{digit}") for digit in "123")
    first, rest = pickle.loads(pickle.dumps(Batch(Scope("a", MANIFEST), zarrs, False))).split()
    assert (first.zarrs + rest.zarrs, first.split()) == (zarrs, [])
    findings = Findings()
    assert first.blame(findings).excused == {"41"}
    assert [tally.samples[0]["place"] for tally in findings.tallies.values()] == ["a/4/1/41.zarr"]


@pytest.mark.parametrize(
    ("shard", "box"),
    [("5", [-45, -41.94, 45, 41.94]), ("-1", [135, -41.94, -135, 41.94]), ("24", [90, 41.94, 180, 90])],
)
def test_coverage_is_reported_as_boxes(shard, box):
    order = len(shard.lstrip("-")) - 1
    job = validated(write_store(Manifest(1, order, order), [Draft(shard, [0])]))
    assert job.facts["coverage"] == [pytest.approx(box, abs=0.01)]
    assert job.facts["coverage_cells"] == [shard]


def test_the_command_fails_a_warning_only_when_strict(cli, tmp_path):
    write_folder(tmp_path / "store", v1().put("4/.DS_Store"))
    assert cli("validate", "store").returncode == 0
    strict = cli("validate", "store", "--strict")
    assert (strict.returncode, "4/.DS_Store" in strict.stdout) == (1, True)


@pytest.mark.parametrize("grouping", [1, 2])
def test_a_place_inside_a_store_that_lost_its_manifest_names_the_root(tmp_path, grouping):
    store, root = Specimen(2, "yearly", "2019", grouping).remove("morton_hive.json"), tmp_path / "2"
    write_folder(root, store)
    assert detect(str(root), Access()).kind.name == "hive store"
    for inner in ("4", "-5", "{node}", "{leaf}", "{leaf}/4", "{leaf}/4/count"):
        with pytest.raises(CannotRun, match=f"at {root}, which has lost"):
            detect(str(root / store.key(inner)), Access())
    (root / store.key("{leaf}")).rename(tmp_path / "411_2019.zarr")
    with pytest.raises(CannotRun, match="is one leaf"):
        detect(str(tmp_path / "411_2019.zarr"), Access())
