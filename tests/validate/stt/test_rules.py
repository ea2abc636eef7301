"""Each fault gives its own requirement, at its severity, and no other."""

import json

import pytest

from conformance.forge.edits import overwriting
from conformance.report.findings import Severity
from conformance.validate.stt import layout
from reference.stt.writer import write_dataset
from tests.reference.stt.samples import ALL
from tests.validate.samples import bare_numbers
from tests.validate.stt import faults
from tests.validate.stt.faults import CLEAN, FAULTS
from tests.validate.stt.judging import checked, found, judged

UNFINGERPRINTED = "stt/metadata/fingerprint-present", Severity.NOTE


@pytest.mark.parametrize("name", CLEAN)
def test_a_sound_twin_has_no_finding_and_skips_nothing(name):
    job = judged(CLEAN[name])
    assert (found(job) - {UNFINGERPRINTED}, job.findings.skipped, job.unjudged) == (set(), {}, [])


def test_each_broken_requirement_is_met_by_a_sound_twin():
    adaptive = judged(faults.stating({"adaptiveBoundaries": [1, 2]}))
    assert found(adaptive) == {UNFINGERPRINTED}
    met = {name for job in (adaptive, *map(judged, CLEAN.values())) for name in +job.findings.checked}
    assert {fault.requirement for fault in FAULTS} <= met


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_one_fault_gives_one_finding(fault):
    job, expected = judged(fault.dataset), {(fault.requirement, fault.severity)}
    assert expected <= found(job) <= expected | {UNFINGERPRINTED}
    assert not job.unjudged
    assert bare_numbers(job.findings) == []


def test_a_pack_too_large_for_a_cache_warns_unless_it_is_one_blob(monkeypatch):
    monkeypatch.setattr(layout, "_CDN_OBJECT_BYTES", 100)
    assert found(judged(faults.TWO_HOURS)) == {UNFINGERPRINTED, ("stt/5/pack-target", Severity.WARNING)}
    assert found(judged(faults.TWO_ZOOMS)) == {UNFINGERPRINTED}


def migrated(dataset, notes):
    small = {"metadata.bounds.max_lon": faults.HOME[0], "metadata.properties": notes}
    return judged(dataset.changed(settings=small, pack=overwriting(4, b"\2"))).findings


def test_what_migrated_packs_do_only_warns():
    findings = migrated(faults.alone(faults.scenes.points(), alignment=64, crs=False), {})
    warned = {"stt/9.2/magic-current", "stt/5.2/ipc-alignment", "stt/payload/crs", "stt/metadata/bounds"}
    assert (findings.broken(), findings.broken(Severity.WARNING)) == (set(), warned)


def test_migrated_bounds_bind_if_they_are_said_to_be_of_the_vertices():
    assert migrated(faults.POINTS, {"bounds_mode": "vertex"}).broken() == {"stt/metadata/bounds"}


def test_the_writers_stac_item_has_its_datasets_box_and_time():
    objects = write_dataset(*ALL["altitudes"])
    item = json.loads(objects["stac.json"])
    assert item["bbox"] == [-120.5, 10.25, 0, -31.25, 59.25, 97.5]
    assert item["properties"]["start_datetime"] == "2024-10-04T00:00:00.000Z"
    assert checked(objects).findings.checked["stt/10.3/stac-derived"]
