"""Each fuzzer runs briefly under atheris with a fixed seed, and its regression inputs are replayed."""

import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from conformance.fuzzing.harness import load, names
from reference.files import read_folder, write_folder
from tests.fuzzing.inputs import seeds_of
from tests.fuzzing.seeds import write_seeds

FUZZ = Path(__file__).parents[2] / "fuzz"
REGRESSIONS = sorted(FUZZ.glob("regressions/*/*"))
_SEEDS = 25
_RUNS = {"stt_validator": 100, "hive_validator": 150, "frame": 200, "manifest": 200}


def python(*arguments, cwd):
    pytest.importorskip("atheris")
    environment = {**os.environ, "PYTHONHASHSEED": "0"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")


def test_every_harness_has_an_entry_point_and_nothing_is_left_over():
    assert {path.stem.removeprefix("fuzz_") for path in FUZZ.glob("fuzz_*.py")} == set(names())
    assert {path.stem for path in FUZZ.glob("dictionaries/*")} <= set(names())


@pytest.mark.parametrize("name", names())
def test_a_short_run_finds_nothing(name, tmp_path):
    seeds, runs = seeds_of(name), _RUNS.get(name, 500)
    for index, data in enumerate(Random(0).sample(seeds, min(len(seeds), _SEEDS))):
        (tmp_path / str(index)).write_bytes(data)
    # libFuzzer otherwise reads its corpus again every second, which makes a run depend on the clock.
    done = python(FUZZ / f"fuzz_{name}.py", tmp_path, "-seed=1", f"-runs={runs}", "-reload=0", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    end = re.search(r"#(\d+)\s+DONE +cov: (\d+)", done.stderr)
    assert end, done.stderr[-3000:]
    assert int(end[1]) >= runs
    assert int(end[2]) > 10


@pytest.mark.parametrize("path", REGRESSIONS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_regression(path):
    load(path.parent.name).check(path.read_bytes())


def test_the_driver_prints_executions_and_coverage(tmp_path):
    write_folder(tmp_path / "more", {"root/own": b"a seed of our own"})
    flags = ["--seconds", 1, "--seed", 1, "--seeds", "more", "--corpus", "kept"]
    done = python(FUZZ / "run.py", *flags, "root", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert b"a seed of our own" in read_folder(tmp_path / "kept/root").values()
    assert re.search(r"^root +[1-9][\d,]+ .* [1-9]\d+ of \d+ \(\d+%\)$", done.stdout, re.M)


def test_the_tests_data_gives_seeds_that_fit_both_validators(tmp_path):
    write_seeds(tmp_path)
    for name in ("stt_validator", "hive_validator"):
        assert any(len(data) <= load(name).max_length for data in read_folder(tmp_path / name).values())


def test_the_driver_names_the_fuzzers_that_exist(tmp_path):
    done = python(FUZZ / "run.py", "directories", cwd=tmp_path)
    assert (done.returncode, "choose from bitmap" in done.stderr) == (2, True)
