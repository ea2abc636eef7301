"""One fault in a dataset of upstream's gives one finding, at its place."""

from dataclasses import replace

import pytest

from conformance.forge.edits import DROP, changing, each_file, overwriting
from conformance.forge.stt.sealing import Contents, Edits, seal, unseal
from conformance.report.findings import Severity
from conformance.suite.engine.shipped import SHIPPED
from conformance.validate.engine.plan import Job, Options
from conformance.validate.stt import validate
from reference.files import read_folder
from reference.storage import MemoryStore
from reference.stt.reader import Dataset
from tests.reference.stt.samples import DAY
from tests.upstream.builds import DATA
from tests.validate.stt.judging import checked


def real(name):
    return unseal(read_folder(DATA / name))


def errors(job):
    return {name: t.count for (name, level), t in job.findings.tallies.items() if level is Severity.ERROR}


def only_sample(job):
    ((name, count),) = errors(job).items()
    assert count == 1
    return name, job.findings.tallies[name, Severity.ERROR].samples[0]


@pytest.mark.parametrize(
    ("rule", "edits"),
    [
        ("3/pack-length", Edits(files=each_file(".sttp", lambda data: data[:50] + data[51:]))),
        ("3/pack-length", Edits(files=each_file(".sttp", lambda data: data[:50] + b"\r" + data[50:]))),
        ("3/pack-length", Edits(files=each_file(".sttp", lambda data: data[:3]))),
        ("9.2/magic", Edits(files=each_file(".sttp", lambda data: b"<html>Not found</html>"))),
        ("3/directory-encoding", Edits(manifest=changing({"directory.encoding": DROP}))),
        ("metadata/keys", Edits(manifest=changing({"metadata.summary_tier.scheme": DROP}))),
    ],
)
def test_a_fault_hides_its_effects_and_lists_them_as_not_run(rule, edits):
    job = checked(seal(real("points-h3"), edits))
    assert errors(job) == {f"stt/{rule}": 1}
    assert job.findings.skipped.keys() - checked(seal(real("points-h3"))).findings.skipped.keys()


def test_a_wrong_section_length_is_one_finding():
    contents = real("points-vectors")
    target = contents.tiles[0][1]
    at = target.index(b"\x03\x02", 40) + 2
    shorter = overwriting(at, bytes([target[at] - 9]))
    job = checked(seal(contents, Edits(payload=lambda data: shorter(data) if data == target else data)))
    assert list(errors(job).values()) == [1]


def test_entries_that_disagree_on_a_shared_blob_are_both_named():
    edits = Edits(entries=lambda entries: [replace(entries[0], crc32c=0), *entries[1:]])
    name, sample = only_sample(checked(seal(real("points"), edits)))
    assert name == "stt/5/blobs-disjoint"
    assert ("tile 3/" in sample["expected"], "tile 4/" in sample["place"]) == (True, True)
    assert sample["expected"].endswith("CRC 0x00000000")


def test_a_lost_union_tile_is_found():
    manifest, tiles = real("points-lod").manifest, real("points-lod").tiles
    kept = [(entry, data) for entry, data in tiles if (entry.zoom, entry.bucket_ms) != (4, DAY)]
    manifest["metadata"] |= {"tile_count": len(kept), "feature_count": sum(e.feature_count for e, _ in kept)}
    name, sample = only_sample(checked(seal(Contents(manifest, kept))))
    assert (name, "tile 4/" in sample["place"]) == ("stt/time/lod-union", True)


@pytest.mark.parametrize("shallow", [False, True])
def test_a_missing_template_is_found_in_every_blob(shallow):
    objects = seal(real("points-paged"), Edits(manifest=changing({"schemas.0": DROP})))
    validate(job := Job(MemoryStore(objects), Options(shallow=shallow)))
    assert errors(job) == {"stt/5.2.1/template-resolves": job.facts["blobs"]}
    assert not job.findings.checked["stt/time/time-end-tight"] + job.findings.checked["stt/5.2/pads"]


def test_an_unread_directory_is_not_said_to_be_empty():
    assert "tiles" not in checked(seal(real("points"), Edits(files=each_file(".sttd", bytes.upper)))).facts


@pytest.mark.parametrize(
    ("damage", "requirement"),
    [
        (lambda pack: pack[:-1] + bytes([pack[-1] ^ 1]), "stt/4/blob-crc"),
        (lambda pack: pack[:-1], "stt/3/pack-length"),
        (lambda pack: pack[:20] + b"x" + pack[20:], "stt/3/pack-length"),
        (lambda pack: b"", "stt/3/pack-length"),
        (lambda pack: b"x" + pack[1:], "stt/9.2/magic"),
        (None, "stt/2/object-exists"),
    ],
)
def test_every_tile_of_a_damaged_blob_or_a_lost_pack_is_counted(damage, requirement):
    objects = read_folder(SHIPPED / "datasets/stt/shared-blobs")
    dataset = Dataset(MemoryStore(objects))
    key, entries = dataset.manifest.packs[0].key, [each for each in dataset.entries() if each.pack_id == 0]
    assert len(entries) > len({each.offset for each in entries}) == 1
    pack = objects.pop(key)
    findings = checked(objects | ({key: damage(pack)} if damage else {})).findings
    assert findings.tallies[requirement, Severity.ERROR].count == 1
    assert findings.tiles[requirement, Severity.ERROR] == len(entries)
