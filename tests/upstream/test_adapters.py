"""The adapters that need a compiler or an old release, each on its real library."""

import importlib.metadata
import sys
from pathlib import Path

import pytest

from conformance.runner.run import Run, Settings
from tests.upstream.builds import run

pytestmark = pytest.mark.upstream

EXAMPLES = Path(__file__).parents[2] / "examples"
OLD_MORTIE = Path(sys.prefix) / "old-mortie"
"""Where tox puts mortie 0.8.5."""


def result(target, **settings):
    """The report, the profiles that had cases, and the severity of each requirement that failed."""
    report = Run(Settings(str(target), large=False, **settings)).perform()
    assert report["complete"]
    faults = {
        each["requirement"]: each["severity"] for each in report["findings"] if each["severity"] != "note"
    }
    return report, {each["name"] for each in report["profiles"] if each["cases"]}, faults


def compiled(name):
    run("cargo", "build", "--manifest-path", EXAMPLES / name / "Cargo.toml")
    return EXAMPLES / name


def test_stt_core_fails_only_where_the_reports_say():
    report, profiles, faults = result(compiled("rust"), random=20)
    assert profiles == {"stt-directory", "stt-reader", "stt-http", "stt-writer", "stt-bundle"}
    assert not any("the target lacks" in each for each in report["not_run"])
    assert faults == {
        "stt/13/round-trip": "error",
        "stt/payload/unknown-core-column": "error",
        "stt/6/only-needed-pages": "warning",
    }


def test_mortie_core_is_right_in_the_part_that_it_has():
    _, profiles, faults = result(compiled("mortie-core"), random=100)
    assert (profiles, faults) == ({"words"}, {})


def test_mortie_0_8_5_declares_only_what_it_has(monkeypatch):
    (installed,) = importlib.metadata.distributions(name="mortie", path=[str(OLD_MORTIE)])
    monkeypatch.setenv("PYTHONPATH", str(OLD_MORTIE))
    report, profiles, faults = result("mortie")
    assert report["subject"]["version"] == installed.version == "0.8.5"
    assert profiles == {"words", "geometry"}
    # A call that the release lacks would fail under many other requirements.
    assert {name for name, severity in faults.items() if severity == "error"} == {
        "mortie/2/point-mark",
        "mortie/2/round-trip",
        "mortie/3/cell-scale",
        "mortie/9/cell-assignment",
        "mortie/9/cell-near-pole",
    }
