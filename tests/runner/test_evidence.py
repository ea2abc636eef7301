"""One bug reads as one bug, and a failing case comes with what it takes to debug it."""

import json
import sys
from pathlib import Path

import jsonschema
import pytest

from conformance.report import markdown, page
from conformance.report.shared import condensed
from conformance.report.terminal import print_summary
from conformance.runner.run import Run, Settings
from conformance.targets.client import Client
from conformance.targets.process import Hang
from conformance.targets.target import Target
from reference.files import read_folder
from tests.adapters import PREFIX, errors, write, wrong_for

SCHEMA = json.loads((Path(page.__file__).parent / "report.schema.json").read_bytes())
LATIN_1 = """
import sys
from conformance.suite.stt.reader.oracle import read_tiles
from reference.requirement import Rejected
REJECTS = (Rejected,)

def stt_read(dataset, triangulate):
    print("reading", dataset, file=sys.stderr)
    tiles = read_tiles(dataset, triangulate)
    for layer in (layer for tile in tiles for layer in tile["layers"]):
        for value in (value for feature in layer["features"] for value in feature["values"]):
            if value and value["text"]:
                value["text"] = value["text"].encode().decode("latin-1")
    return tiles
"""
SOME = ["stt/9.2", "stt/4", "stt/5", "stt/11/reader-checks-manifest"]


@pytest.fixture(scope="module")
def latin_1(tmp_path_factory):
    folder = tmp_path_factory.mktemp("latin")
    return Run(Settings(write(folder, LATIN_1), only=SOME, large=False), keep=folder / "kept").perform()


def _counts(findings):
    return {(e["requirement"], e["severity"]): e["count"] for e in findings if e["severity"] != "note"}


def test_failures_with_one_difference_are_shown_once(latin_1, capsys):
    jsonschema.validate(latin_1, SCHEMA)
    (shared,) = latin_1["shared"]
    assert shared["requirement"] == "stt/payload/property-types"
    assert _counts(shared["findings"]) == _counts(latin_1["findings"])
    assert {"stt/9.2/magic", "stt/4/blob-crc"} < errors(latin_1).keys()
    assert {each["severity"] for each in shared["findings"]} == {"error", "warning"}
    print_summary(latin_1)
    shown = capsys.readouterr().out
    assert f"error  stt/payload/property-types  ({shared['cases']} cases, " in shown
    assert shown.count("\nerror") == 1 and "\nwarning" not in shown
    assert markdown.render(latin_1).count("#### ❌") == 1
    assert "Failures that share a difference" in page.render(latin_1)


def test_a_second_bug_is_not_hidden_among_them(tmp_path):
    source = LATIN_1.replace(
        "    tiles = read_tiles(dataset, triangulate)",
        "    try:\n        tiles = read_tiles(dataset, triangulate)\n    except Rejected:\n        return []",
    )
    report = Run(Settings(write(tmp_path, source), only=["stt/9.2", "stt/4"], large=False)).perform()
    shown = {each["requirement"]: each for each in condensed(report) if each["severity"] == "error"}
    assert "must refuse" in shown["stt/9.2/magic"]["message"]
    assert shown["stt/9.2/magic"]["count"] < errors(report)["stt/9.2/magic"]["count"]
    assert sum(e["count"] for e in condensed(report)) == sum(e["count"] for e in report["findings"])


def test_what_a_baseline_knows_is_not_grouped(latin_1):
    known = {**latin_1, "findings": [each | {"known": "why"} for each in latin_1["findings"]]}
    assert list(condensed(known)) == known["findings"]


def test_equal_wrong_numbers_are_not_taken_for_one_bug(tmp_path):
    report = Run(Settings(write(tmp_path, "word_order = lambda word: 77"), large=False)).perform()
    assert len(errors(report)) > 1 and "shared" not in report


def test_a_failing_case_keeps_its_files_and_its_log(latin_1):
    sample = latin_1["shared"][0]["sample"]
    assert sample["stderr"] == "reading .../dataset/dataset"
    files = read_folder(Path(sample["kept"]))
    assert {"reply.json", "stderr.txt", "dataset/dataset/manifest.json"} < files.keys()
    case = json.loads(files["case.json"])
    assert Path(case["input"]["dataset"], "manifest.json").is_file() and case["expect"]["kind"] == "value"


def test_the_log_is_that_of_the_one_case_in_a_batch(tmp_path, cli):
    source = wrong_for(5).replace("    prefix =", "    print('saw', word, '\\x1b[2J')\n    prefix =")
    result = cli("run", "--target", write(tmp_path, source), "--report", "r.json", "--transcript", "wire.txt")
    for sample in errors(tmp_path / "r.json")[PREFIX]["samples"]:
        assert sample["stderr"] == f"saw {json.loads(sample['input'].split()[1])['word']} \x1b[2J"
    assert "stderr   saw" in result.stdout and "\x1b" not in result.stdout

    lines = (tmp_path / "wire.txt").read_text().splitlines()
    sent, got = ([json.loads(line[2:]) for line in lines if line[0] == mark] for mark in "><")
    assert sent[0]["type"] == "hello" and [each.get("id") for each in sent] == [
        each.get("id") for each in got
    ]
    assert any(line.startswith("! saw") for line in lines) and all(line.isprintable() for line in lines)


def test_flush_is_advised_only_to_a_target_that_never_answered():
    hello = json.dumps({"protocol": 1, "name": "", "version": "", "operations": []})
    source = f"import time; input(); print({hello!r}, flush=FLUSH); time.sleep(99)"
    mute = Target("mute", [sys.executable, "-E", "-c", source.replace("FLUSH", "False")], startup_timeout=0.5)
    assert "flush" in Run(Settings("mute"), target=mute).perform()["error"]
    stuck = Target("stuck", [sys.executable, "-c", source.replace("FLUSH", "True")], timeout=0.2)
    with Client(stuck) as client, pytest.raises(Hang) as hang:
        client.target = Target("stuck", stuck.command, startup_timeout=0)
        client.ask("word_order", [])
    assert "flush" not in str(hang.value)
