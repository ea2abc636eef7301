"""The Rust adapter builds, and stt-core fails just the cases that the fault report explains."""

import json
from pathlib import Path

import pytest

from tests.upstream.builds import run

pytestmark = pytest.mark.upstream

EXAMPLE = Path(__file__).parents[2] / "examples" / "rust"


def test_stt_core_through_the_example(cli, tmp_path):
    # Compiled here, since a first build can outlast the time that `cli` allows.
    run("cargo", "build", "--manifest-path", EXAMPLE / "Cargo.toml")
    done = cli("run", "--target", EXAMPLE, "--random", 100, "--report", "report.json")
    assert done.returncode == 1, done.stderr
    report = json.loads((tmp_path / "report.json").read_bytes())
    faults = {each["requirement"] for each in report["findings"] if each["severity"] != "note"}
    assert faults == {"stt/13/round-trip", "stt/payload/unknown-core-column"}
