"""The validator's verdicts on sound data, its modes, and its units."""

import json
from random import Random

import pytest

from conformance.forge.stt.edits import each_entry
from conformance.forge.stt.sealing import Edits, seal, unseal
from conformance.report.findings import Severity
from conformance.validate.engine.plan import Job, Options
from conformance.validate.stt import packs, planning, validate, validate_bundle
from reference.files import read_folder
from reference.limits import overriding
from reference.requirement import Unsupported
from reference.storage import MemoryStore
from reference.stt.bundle import pack_bundle
from reference.stt.exact import compression
from reference.stt.exact.directory import BlobRef
from reference.stt.exact.objects import crc32c
from reference.stt.fast.blobs import open_blobs
from reference.stt.reader import Dataset
from reference.stt.writer import write_dataset
from tests.reference.stt.samples import ALL
from tests.reference.stt.test_fast import damaged, outcome_of
from tests.validate.stt.judging import Splitting, checked


def resealed(sample, **edits):
    return seal(unseal(write_dataset(*ALL[sample])), Edits(**edits), compression.compress)


@pytest.mark.parametrize("name", ALL)
def test_every_form_that_we_write_is_clean(name):
    job = checked(write_dataset(*ALL[name]))
    assert job.findings.broken() == job.findings.broken(Severity.WARNING) == set()
    assert job.facts["tiles_decoded"] == job.facts["tiles"] == len(ALL[name][0])


def test_the_corpus_gets_its_verdicts(corpus):
    golden = checked(read_folder(corpus / "stt/v2-golden")).findings
    assert golden.broken() == golden.broken(Severity.WARNING) == set(golden.skipped) == set()
    for name in ("writer-golden-single", "writer-golden-paged"):
        broken = checked(read_folder(corpus / "stt" / name)).findings.broken()
        assert broken == {"stt/time/time-end-tight", "stt/time/bucket-assignment"}


def flipped(objects, key, at):
    return objects | {key: objects[key][:at] + bytes([objects[key][at] ^ 1]) + objects[key][at + 1 :]}


def test_a_flipped_bit_anywhere_is_one_finding():
    objects, random = write_dataset(*ALL["paged"]), Random(1)
    for key in [*(key for key in objects if key.startswith("index/"))] * 12 + list(objects)[2:14]:
        findings = checked(flipped(objects, key, random.randrange(len(objects[key])))).findings
        assert [t.count for (_, level), t in findings.tallies.items() if level is Severity.ERROR] == [1]
        assert findings.skipped


def test_it_goes_on_past_a_bad_tile_and_places_it():
    objects = write_dataset(*ALL["points"])
    dataset = Dataset(MemoryStore(objects))
    entry, key = dataset.entries()[5], dataset.manifest.packs[0].key
    job = checked(flipped(objects, key, entry.offset + 20))
    (sample,) = job.findings.tallies["stt/4/blob-crc", Severity.ERROR].samples
    span = f"bytes {entry.offset} to {entry.offset + entry.length - 1}"
    assert sample["place"] == f"{key}, {span}, tile 3/{entry.x}/{entry.y}@{entry.time_start}"
    assert (sample["expected"], len(sample["picture"]["bbox"])) == (f"{entry.crc32c:#010x}", 4)
    assert job.facts["tiles_decoded"] == job.facts["tiles"] - 1


class Metered(MemoryStore):
    def __init__(self, objects, concurrency=1):
        super().__init__(objects)
        vars(self).update(fetched=[], concurrency=concurrency)

    def read_range(self, key, start, length):
        self.fetched.append(length)
        return super().read_range(key, start, length)


def test_a_sample_fetches_only_its_tiles_and_says_what_it_left():
    objects = write_dataset(*ALL["points"])
    entries = Dataset(MemoryStore(objects)).entries()
    validate(job := Job(Metered(objects), Options(sample=2)))
    assert sum(job.store.fetched) == 8 + entries[0].length + entries[len(entries) // 2].length
    assert job.facts["tiles_decoded"] == 2
    assert job.findings.skipped["A tile outside the sample."] == len(entries) - 2
    assert "stt/3.2/templates-used" not in job.findings.checked


def test_a_shallow_run_finds_damage_and_decodes_nothing():
    objects = resealed("points", payload=lambda data: b"\0" + data[1:])
    validate(job := Job(MemoryStore(flipped(objects, list(objects)[2], 30)), Options(shallow=True)))
    assert job.findings.broken() == {"stt/4/blob-crc", "stt/5.2/escape"}
    assert "stt/payload/arrow-stream" not in job.findings.checked
    assert any("shallow" in reason for reason in job.findings.skipped)


def faulty():
    """Several faults in several tiles, one of them in a blob that two entries share."""
    random = Random(3)
    return resealed(
        "inline",
        payload=lambda data: damaged(random, data),
        entries=each_entry(time_end=lambda entry: entry.time_end - 1),
    )


def verdict(job):
    findings = job.findings
    return {key: (t.count, t.digest) for key, t in findings.tallies.items()}, findings.skipped, job.facts


def test_findings_do_not_depend_on_how_the_work_is_cut(monkeypatch):
    objects = faulty()
    whole = verdict(checked(objects))
    assert len(whole[0]) > 3
    validate(split := Splitting(MemoryStore(objects)))
    assert verdict(split) == whole
    monkeypatch.setattr(planning, "_UNIT_COST", 10_000)
    monkeypatch.setattr(packs, "REQUEST_BYTES", 2000)
    for concurrency in (1, 8):
        validate(job := Job(Metered(objects, concurrency)))
        assert verdict(job) == whole


def test_a_remote_pack_is_fetched_once():
    objects = write_dataset(*ALL["points"])
    validate(job := Job(Metered(objects, 8)))
    assert job.store.fetched == [8, len(objects[list(objects)[2]])]


def test_a_tile_that_kills_its_worker_is_named_and_the_rest_is_checked():
    validate(job := Splitting(MemoryStore(write_dataset(*ALL["points"])), fatal=0))
    assert job.findings.broken() == {"stt/payload/arrow-stream"}
    assert (
        "tile 0/0/0@" in job.findings.tallies["stt/payload/arrow-stream", Severity.ERROR].samples[0]["place"]
    )
    assert job.facts["tiles_decoded"] == job.facts["tiles"] - 1


def test_tiles_over_a_limit_are_unjudged_with_one_reason_of_each_kind():
    with overriding({"stt-tile-bytes": 700}):
        job = checked(write_dataset(*ALL["points"]))
    assert job.findings.broken() == set()
    assert ["--limit stt-tile-bytes=" in reason for reason in job.unjudged] == [
        True,
        True,
    ]  # stored and inflated


@pytest.mark.parametrize(
    ("change", "name"),
    [({"formatVersion": 1}, "formatVersion 1"), ({"capabilities": ["path-codec"]}, "path-codec")],
)
def test_what_is_not_implemented_is_not_judged(change, name):
    with pytest.raises(Unsupported, match=name):
        checked(resealed("points", manifest=lambda document: document | change))


def test_no_manifest_value_of_any_type_escapes_as_an_exception():
    objects, random = write_dataset(*ALL["altitudes"]), Random(2)
    original = json.loads(objects["manifest.json"])
    original["metadata"] |= {
        "temporal_lod": [{"bucket_ms": 86_400_000, "max_zoom_level": 3}],
        "content_fingerprint": {
            "version": 1,
            "bbox": [0, 0, 1, 1],
            "distinct_feature_count": 1,
            "coord_tolerance_deg": 0,
        },
    }

    def places(value):
        for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
            yield value, key
            yield from places(value[key])

    for holder, key in list(places(original)):
        kept, holder[key] = (
            holder[key],
            random.choice([None, True, -1, 0, 2**64, 10**300, 0.5, "\ud800", [], [[]], {}]),
        )
        try:
            assert checked(objects | {"manifest.json": json.dumps(original).encode()}).findings.checked
        except Unsupported:
            assert key in ("formatVersion", "directoryVersion") or holder is original["capabilities"]
        holder[key] = kept


def test_a_bundle_is_judged_like_its_dataset_with_or_without_a_final_pad():
    objects = faulty()
    bundle, expected = pack_bundle(MemoryStore(objects)), verdict(checked(objects))[0]
    for data in (bundle, bundle + bytes(-len(bundle) % 8)):
        validate_bundle(job := Job(MemoryStore({"a.sttb": data})), "a.sttb")
        assert verdict(job)[0] == expected
    validate_bundle(job := Job(MemoryStore({"a.sttb": bundle + bytes(8)})), "a.sttb")
    assert "stt/13/layout" in job.findings.broken()


def test_the_quick_way_to_open_blobs_passes_only_what_the_exact_way_does():
    random, data = Random(4), bytes(range(200)) * 3
    sound = [
        compression.compress(data),
        compression.compress(data, None),
        compression.zstandard.compress(data),
    ]
    blobs = [*sound, *(damaged(random, random.choice(sound)) for _ in range(1500)), sound[0] * 2]
    sizes = [600] * len(sound) + [random.choice([599, 600, 600, 601]) for _ in blobs[len(sound) :]]
    quick = list(open_blobs(blobs, sizes, list(map(crc32c, blobs))))
    assert quick[:3] == [data] * 3
    for blob, size, payload in zip(blobs, sizes, quick, strict=True):
        reference = BlobRef(0, 8, len(blob), size, crc32c(blob))
        exact = outcome_of(lambda report, b=blob, r=reference: compression.open_blob(b, r, True, report))
        assert payload is None or exact == (payload, set())
