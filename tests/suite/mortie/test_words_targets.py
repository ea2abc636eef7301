"""Whole runs of the profiles `words` and `toc` on real implementations."""

import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[3] / "examples/javascript"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")


@pytest.fixture
def run(cli, tmp_path):
    def run(target, *flags):
        status = cli("run", "--target", target, "--report", "report.json", *flags).returncode
        report = json.loads((tmp_path / "report.json").read_text())
        faults = {each["requirement"]: each for each in report["findings"] if each["severity"] != "note"}
        return status, {each["name"]: each["verdict"] for each in report["profiles"]}, faults

    return run


@needs_node
def test_the_javascript_example_passes(run):
    status, verdicts, faults = run(EXAMPLE, "--random", 100, "--strict")
    assert (status, verdicts["words"], verdicts["toc"], faults) == (0, "pass", "pass", {})


@needs_node
@pytest.mark.parametrize(
    ("file", "right", "wrong", "requirement", "spared"),
    [
        (
            "toc.mjs",
            "(end >> 32n) + 1n",
            "(end + 0xffffffffn) >> 32n",
            "mortie/11.3/end-ceiling",
            "mortie/11.3/start-floor",
        ),
        ("morton.mjs", "[1-4]{0,29}", "[1-4]*", "mortie/2/max-digits", "mortie/2/grammar"),
    ],
)
def test_a_planted_bug_is_named(run, tmp_path, file, right, wrong, requirement, spared):
    copy = shutil.copytree(EXAMPLE, tmp_path / "copy")
    source = (copy / file).read_text()
    assert source.count(right) == 1
    (copy / file).write_text(source.replace(right, wrong))
    status, _, faults = run(copy)
    assert status == 1
    assert requirement in faults
    assert spared not in faults


def test_what_mortie_gets_wrong(run):
    assert pytest.importorskip("mortie").__version__ == "1.0.0"
    status, _, faults = run("mortie", "--only", "words", "--only", "toc")
    assert status == 1
    assert {name: (finding["severity"], finding["count"]) for name, finding in faults.items()} == {
        "mortie/2/grammar": ("error", 2),
        "mortie/11.1/conversion-never-wraps": ("error", 28),
        "mortie/1/invalid-prefix": ("warning", 2),
        "mortie/1/null-word": ("warning", 2),
    }


def test_mortie_panics_on_a_cover_of_the_fill_value():
    mortie = pytest.importorskip("mortie")
    with pytest.raises(BaseException, match="cannot be zero") as caught:
        mortie.Moc(np.zeros(1, np.uint64))
    assert not isinstance(caught.value, Exception)


def test_mortie_contradicts_itself_on_a_final_nul():
    mortie = pytest.importorskip("mortie")
    with pytest.raises(ValueError, match="3112"):
        mortie.decimal_to_word("3112\0")
    assert mortie.decimal_to_word(["3112\0"]) == mortie.decimal_to_word("3112")


def test_mortie_moves_a_far_date_by_2_to_the_64_nanoseconds():
    mortie = pytest.importorskip("mortie")
    elapsed = (datetime(2500, 1, 1) - datetime(1850, 1, 1)) // timedelta(seconds=1) * 10**9
    time = mortie.from_datetime64(np.datetime64("2500-01-01"))
    assert time == elapsed - 2**64
    assert str(mortie.to_datetime64(time)).startswith("1915")
