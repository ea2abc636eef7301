"""`conformance run` and `explain`, as a user meets them."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from conformance.runner.run import Run, Settings
from conformance.suite.engine.shipped import SHIPPED
from tests.adapters import OPERATION, PREFIX, SOUND, errors, write, wrong_for


def test_a_failure_comes_with_a_command_that_repeats_it(cli, tmp_path):
    target = write(tmp_path, wrong_for(9), "it's $wrong.py")
    result = cli("run", "--target", target, "--report", "r.json")
    assert result.returncode == 1
    sample = errors(tmp_path / "r.json")[PREFIX]["samples"][0]
    assert (sample["expected"], sample["actual"]) == ("8", "0")
    assert sample["repeat"] in result.stdout
    assert cli(*shlex.split(sample["repeat"])[1:], "--report", "again.json").returncode == 1
    assert errors(tmp_path / "again.json")[PREFIX]["listed"] == [[sample["place"], "0"]]


def test_generated_cases_find_a_bug_that_stored_ones_miss_and_shrink_it(cli, tmp_path):
    # Wrong only at order 23, when the last tuple is 2.
    target = write(tmp_path, SOUND.replace("prefix - 1", "prefix - (word & 63 != 23 or word >> 14 & 3 != 2)"))
    assert Run(Settings(target)).perform()["verdict"] == "pass"
    report = Run(Settings(target, random=3000)).perform()
    (finding,) = errors(report).values()
    sample = finding["samples"][0]
    word = int(json.loads(sample["input"].partition(" ")[2])["word"])
    assert sample["shrunk"] and word % 2**60 == 2 << 14 | 23
    assert cli(*shlex.split(sample["repeat"])[1:]).returncode == 1
    assert Run(Settings(target, random=3000)).perform() == report
    assert Run(Settings(target, random=3000, seed=1)).perform()["findings"] != report["findings"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--target", "exatc"], "Did you mean exact?"),
        (["--target", "."], "conformance init"),
        (["--target", "exact", "--only", "mortie/99/*"], "matches no case"),
        (["--target", "adapter.py", "--only", "toc"], "No case ran"),
        (["--target", "exact", "--python", "no-such-python"], "not an executable"),
        (["--target", "exact", "--report", "r.txt"], "names no format"),
        (["--target", "exact", "--case", f"{OPERATION} {{}}"], "{word: u64}"),
        (["--target", "exact", "--limit", "json-dept=9"], "Did you mean json-depth?"),
        (["--target", "exact", "--update-baseline"], "--baseline FILE"),
        (["--target", "exact", "--limit", "json-depth=-1"], "whole number"),
        (["--target", "exact", "--timeout", "inf"], "--timeout"),
        (["--target", "exact", "--report", "adapter.py/r.json"], "no writable folder"),
        (["--target", "exact", "--baseline", "b.json", "--report", "./b.json"], "overwrite an input"),
    ],
)
def test_a_job_that_cannot_be_done_exits_2(cli, tmp_path, flags, words):
    write(tmp_path, SOUND)
    result = cli("run", *flags)
    assert result.returncode == 2
    assert words in result.stderr and "Traceback" not in result.stderr
    assert "PASS" not in result.stdout


def test_a_repeat_keeps_the_flags_that_decide_a_case(tmp_path):
    settings = Settings(write(tmp_path, wrong_for(9)), strict=True, timeout=30, limits=["reply-bytes=99999"])
    repeat = errors(Run(settings).perform())[PREFIX]["samples"][0]["repeat"]
    assert "--timeout 30 --limit reply-bytes=99999 --strict --only" in repeat


def test_other_vectors_cannot_pass_a_profile(tmp_path):
    for path in (SHIPPED / "stt").glob("stt_hilbert.json"):
        (tmp_path / "stt").mkdir()
        (tmp_path / "stt" / path.name).write_bytes(path.read_bytes())
    report = Run(Settings("exact", vectors=str(tmp_path))).perform()
    assert report["verdict"] == "pass" and report["partial"]
    assert {each["verdict"] for each in report["profiles"]} == {"partial"}


@pytest.mark.parametrize(("target", "status"), [("adapter.py", 0), ("absent", 2)])
def test_a_closed_pipe_leaves_the_exit_status(tmp_path, target, status):
    write(tmp_path, SOUND)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "conformance", "run", "--target", target]
    with os.fdopen(writing, "wb") as pipe:
        assert subprocess.call(command, cwd=tmp_path, stdout=pipe, stderr=pipe) == status


def test_a_run_imports_no_array_library(tmp_path):
    flags = ["-X", "importtime", "-m", "conformance", "run", "--target", write(tmp_path, wrong_for(9))]
    result = subprocess.run([sys.executable, *flags], capture_output=True, text=True, check=False)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 1 and not imported & {"numpy", "pyarrow", "zarr"}


def test_explain(cli):
    assert "§1" in cli("explain", PREFIX).stdout
    assert f"{OPERATION}(word: u64) -> int" in cli("explain", OPERATION).stdout
    result = cli("explain", PREFIX + "x")
    assert result.returncode == 2 and f"Did you mean {PREFIX}?" in result.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["explain", PREFIX]])
def test_quick_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "conformance", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pyarrow", "zarr", "mpmath", "obstore"}


def test_a_cause_is_named_although_rounding_differs(cli, tmp_path):
    pytest.importorskip("mortie")
    cli("run", "--target", "mortie", "--only", "mortie/9/cell-assignment", "--report", "r.json")
    assert "square root of 6" in errors(tmp_path / "r.json")["mortie/9/cell-assignment"]["likely_cause"]
