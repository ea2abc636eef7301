"""A directory gets one report, however few of its entries are in memory at a time."""

import tempfile
from dataclasses import replace
from random import Random

import pytest

from conformance.errors import CannotRun
from conformance.forge.stt.sealing import Edits, seal, unseal
from conformance.report.findings import Severity
from conformance.suite.stt.specimens.tiers import LOD
from conformance.validate.engine.plan import Job, Options
from conformance.validate.stt import breaches, directory, listing, spill, validate
from reference.limits import OverLimit, overriding
from reference.storage import MemoryStore
from reference.stt import limits
from reference.stt.fast.entries import BLOB_COLUMNS
from reference.stt.writer import write_dataset
from tests.reference.stt.samples import ALL
from tests.validate.stt.faults import FAULTS
from tests.validate.stt.judging import Splitting, checked

SPANNING = "page-order complete-address blobs-disjoint deduplicated blob-order lod-union bucket-aligned"


def paged(files, edits=Edits()):  # noqa: B008
    contents = unseal(files)
    pointer = contents.manifest["directory"] | {"layout": "paged", "pageEntries": 2}
    return seal(replace(contents, manifest=contents.manifest | {"directory": pointer}), edits)


def disturbed(seed):
    """A paged dataset with up to three faults that only show beside other entries."""
    random = Random(seed)
    source = random.choice([LOD.files, *(write_dataset(*ALL[name]) for name in ("paged", "raw"))])

    def edit(entries):
        entries = list(entries)
        for _ in range(random.choice([1, 1, 2, 3])):
            one, other = (random.randrange(len(entries)) for _ in range(2))
            entry, blob = entries[one], {name: getattr(entries[other], name) for name in BLOB_COLUMNS}
            match random.randrange(8):
                case 0:
                    entries[one], entries[other] = entries[other], entry
                case 1:
                    entries[other:other] = [entry] * random.choice([1, 9])
                case 2:
                    entries[one:] = [replace(each, **blob) for each in entries[one:]]
                case 3:
                    entries[one] = replace(entry, length=entry.length + random.choice([1, 700]))
                case 4:
                    entries[one] = replace(entry, time_start=entry.time_start - 1)
                case 5 if len(entries) > 1:
                    del entries[one]
                case 6:
                    entries[one] = replace(entry, hilbert=entry.hilbert + 1, pack_id=random.choice([0, 99]))
        return entries

    def recount(manifest):
        counts = "tile_count", "feature_count"
        return manifest | {"metadata": {k: v for k, v in manifest["metadata"].items() if k not in counts}}

    edits, chance = Edits(entries=edit, manifest=recount), random.random()
    if chance < 0.2:
        edits = replace(edits, payload=lambda data: data if random.random() < 0.5 else data[:-1])
    elif chance < 0.3:
        edits = replace(edits, blob=lambda data, seen=[]: seen.append(data) or seen[0])
    return paged(source, edits), Options(sample=random.choice([None, None, None, 5]))


def outcome(job):
    validate(job)
    findings = job.findings
    tallies = {}
    for key, tally in findings.tallies.items():
        tally.trim()
        tallies[key] = tally.count, tally.digest, tally.samples
    return tallies, +findings.tiles, findings.skipped, +findings.checked, job.facts, job.unjudged


def tighten(monkeypatch):
    monkeypatch.setattr(spill, "ROWS_AT_ONCE", 4)
    monkeypatch.setattr(listing, "WINDOW_BITS", 9)
    monkeypatch.setattr(directory, "_HELD_BYTES", 0)
    monkeypatch.setattr(directory, "_UNIT_ENTRIES", 3)


def test_the_report_is_the_same_through_a_temporary_file_and_leaf_by_leaf(monkeypatch):
    monkeypatch.setattr(breaches, "MOST_SHOWN", 3)
    rare = [each.dataset for each in FAULTS if each.requirement.endswith(("lod-union", "blob-order"))]
    datasets = [*map(disturbed, range(20)), *((paged(each.files), Options()) for each in rare)]
    expected = [outcome(Job(MemoryStore(files), options)) for files, options in datasets]
    tighten(monkeypatch)
    for (files, options), whole in zip(datasets, expected, strict=True):
        assert outcome(Splitting(MemoryStore(files), options)) == whole
    broken = {name.rpartition("/")[2] for tallies, *_ in expected for name, _ in tallies}
    assert set(SPANNING.split()) <= broken


def test_a_blob_that_too_many_entries_share_has_its_fault_reported_once(monkeypatch):
    tighten(monkeypatch)
    edits = Edits(entries=lambda entries: [replace(entries[0], crc32c=1)] * 20)
    findings = checked(paged(write_dataset(*ALL["points"]), edits)).findings
    key = "stt/4/blob-crc", Severity.ERROR
    assert (findings.tallies[key].count, findings.tiles[key]) == (1, 20)


def test_a_number_given_for_the_limit_on_entries_holds_for_paged_and_single_directories():
    assert limits.held_entries().value < limits.DIRECTORY_ENTRIES.value
    for name in ("paged", "points"):
        with overriding({"stt-directory-entries": 5}), pytest.raises(OverLimit, match="entries="):
            checked(write_dataset(*ALL[name]))


def test_no_room_for_the_temporary_file_is_no_verdict(monkeypatch, tmp_path):
    tighten(monkeypatch)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(CannotRun, match="Set TMPDIR"):
        checked(write_dataset(*ALL["paged"]))
