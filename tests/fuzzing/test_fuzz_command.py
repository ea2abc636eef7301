"""`conformance fuzz` on other people's decoders."""

import json
import shlex
import subprocess
import sys

import pytest

from conformance.runner.run import Run, Settings
from conformance.suite.engine import vectors
from conformance.suite.engine.expectation import permitted_by
from tests.adapters import errors, write

DECODER = """
from dataclasses import asdict
from reference.stt.exact.directory import decode_directory

def stt_decode_directory(data):
    entries = [asdict(entry) for entry in decode_directory(data)]
    BUG
    return entries
"""
STORED_COUNTS = {
    entry["feature_count"]
    for group in vectors.load()
    if group.operation.name == "stt_decode_directory"
    for case in group.cases
    for entries in permitted_by(case.expect)
    for entry in entries
}
TRIGGER = f"any(entry['feature_count'] not in {STORED_COUNTS} for entry in entries)"


@pytest.fixture
def fuzz(cli, tmp_path):
    pytest.importorskip("atheris")

    def run(target, *flags):
        result = cli("fuzz", "--target", target, "--report", "r.json", "--report", "r.html", *flags)
        return result.returncode, json.loads((tmp_path / "r.json").read_bytes())

    return run


def test_it_finds_a_directory_bug_that_the_stored_cases_miss(fuzz, cli, tmp_path):
    target = write(tmp_path, DECODER.replace("BUG", f"entries = entries[:-1] if {TRIGGER} else entries"))
    assert Run(Settings(target, large=False)).perform()["verdict"] == "pass"
    status, report = fuzz(target, "--only", "stt_decode_directory", "--inputs", "600")
    assert status == 1
    (finding,) = errors(report).values()
    assert finding["count"] == 1
    assert len(finding["samples"][0]["input"]) < 200

    replay = shlex.split(report["subject"]["facts"]["replay"])[1:]
    assert cli(*replay).returncode == 1
    write(tmp_path, DECODER.replace("BUG", "pass"))
    assert cli(*replay).returncode == 0


def test_a_crash_is_a_finding_and_leniency_is_none(fuzz, tmp_path):
    source = """
import os

def word_base_cell(word):
    return (word >> 60) - 1

def word_is_valid(word):
    if word % 2**32 == 2**31 or word in (2**53, 2**16, 2**15, 2**8, 2**7):
        os._exit(7)
    return 1 <= word >> 60 <= 12
"""
    _, report = fuzz(write(tmp_path, source), "--inputs", "1500")
    assert {"exited with status 7" in each["message"] for each in report["findings"]} == {True}


def test_an_adapter_that_raises_on_what_the_summary_rules_out_gets_no_warning(fuzz, tmp_path):
    source = """
import re
from conformance.targets.adapters import exact

REJECTS = exact.REJECTS

def hive_write_dggs(order, latitude):
    assert latitude in ("authalic-wgs84", "geodetic-spherical")
    return exact.hive_write_dggs(order, latitude)

def moc_decode_bitmap(shard, cell_order, payload):
    assert re.fullmatch("-?[1-6][1-4]*", shard)
    return exact.moc_decode_bitmap(shard, cell_order, payload)
"""
    status, report = fuzz(write(tmp_path, source), "--inputs", "500", "--strict")
    assert (status, report["findings"], report["not_run"]) == (0, [], [])
    assert report["subject"]["facts"]["inputs"] > 0


def test_two_faults_under_one_requirement_are_told_apart(fuzz, tmp_path):
    """In a list, mortie 1.0.0 ignores NULs at the end of a string."""
    pytest.importorskip("mortie")
    source = """
import mortie

def word_from_decimal(text):
    return int(mortie.decimal_to_word([text[:-1] + "p" if text.endswith("P") else text])[0])
"""
    _, report = fuzz(write(tmp_path, source), "--inputs", "3000")
    inputs = {name: [each["input"] for each in found["samples"]] for name, found in errors(report).items()}
    assert any(
        any('P"' in it for it in each) and any(r"\u0000" in it for it in each) for each in inputs.values()
    )
    assert sum('P"' in it for each in inputs.values() for it in each) == 1


def test_a_dataset_bug_is_found_and_a_target_that_spoils_its_input_raises_no_other_alarm(fuzz, cli, tmp_path):
    source = """
import pathlib
from conformance.targets.adapters import exact

REJECTS, CAPABILITIES = exact.REJECTS, exact.CAPABILITIES

def stt_open(dataset):
    try:
        facts = exact.stt_open(dataset)
    finally:
        for path in pathlib.Path(dataset).glob("*/*"):
            path.write_bytes(b"spoilt")
    return {**facts, "end": facts["end"] BUG}
"""
    flags = ["--only", "stt_open", "--inputs", "400"]
    status, report = fuzz(write(tmp_path, source.replace("BUG", "% 2**32")), *flags)
    (finding,) = errors(report).values()
    assert (status, finding["count"], report["subject"]["facts"]["inputs"]) == (1, 1, 400)
    assert cli(*shlex.split(report["subject"]["facts"]["replay"])[1:]).returncode == 1
    assert fuzz(write(tmp_path, source.replace("BUG", "")), *flags)[0] == 0


def test_time_ends_a_campaign_too(fuzz):
    status, report = fuzz("exact", "--only", "stt_open", "--seconds", "1", "--inputs", "1000000000")
    assert status == 0 and report["subject"]["facts"]["inputs"] > 0


@pytest.mark.parametrize(("target", "only"), [("fast", "stt/4/*"), ("exact", "*")])
def test_our_own_decoders_raise_no_alarm(fuzz, tmp_path, target, only):
    status, report = fuzz(target, "--only", only, "--inputs", "500")
    assert (status, report["findings"], report["not_run"]) == (0, [], [])
    assert report["subject"]["facts"]["inputs"] > 0
    assert not (tmp_path / "fuzz-findings").exists()


def test_without_atheris_it_says_how_to_get_it():
    code = "import sys; sys.modules['atheris'] = None; from conformance.cli import main; main()"
    command = [sys.executable, "-c", code, "fuzz", "--target", "exact"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2 and "pip install atheris" in result.stderr
