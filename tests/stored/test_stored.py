"""What users stored with a release opens in every later one.

Each folder holds the files of one format version. Add a folder for a new version, and never edit an old one.
"""

import json
from pathlib import Path

import pytest

from conformance.catalogue import requirements
from conformance.suite.engine.registry import capabilities, operations

FOLDERS = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_config_vectors_and_a_baseline_still_gate(cli, folder):
    flags = ["--target", folder, "--vectors", folder / "vectors"]
    assert cli("run", *flags).returncode == 1
    result = cli("run", *flags, "--baseline", folder / "baseline.toml")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", ["run.json", "validate.json"])
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_report_opens_whole(cli, tmp_path, folder, name):
    outputs = [f"--report=r.{suffix}" for suffix in ("json", "html", "xml", "sarif", "md", "svg")]
    assert cli("report", folder / name, *outputs).returncode == 0
    stored, again = (json.loads(path.read_bytes()) for path in (folder / name, tmp_path / "r.json"))
    assert again["findings"] == stored["findings"] != []
    assert stored["findings"][0]["requirement"] in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_no_id_or_operation_of_a_release_is_gone():
    for folder in FOLDERS:
        names = set((folder / "names.txt").read_text(encoding="utf-8").split())
        assert names and names <= {*requirements(), *operations(), *capabilities()}
