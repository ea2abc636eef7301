"""What a job may write, and what a baseline may not excuse."""

import shutil

import pytest

from conformance.cli._outcome import Outcome
from conformance.errors import CannotRun
from tests.adapters import PREFIX
from tests.gating.test_baseline import result
from tests.installing import ROOT


def test_a_report_may_lie_in_a_dataset_but_replaces_none_of_it(cli, tmp_path):
    manifest = shutil.copytree(ROOT / "tests/upstream/data/points", tmp_path / "data") / "manifest.json"
    refused = cli("validate", "data", "--report", manifest)
    assert refused.returncode == 2 and "overwrite an input" in refused.stderr
    report = manifest.with_name("report.json")
    assert cli("validate", "data", "--report", report).returncode == 0
    assert Outcome([report], inputs=[manifest.parent]).reports == [report]


def test_a_baseline_cannot_excuse_data_that_was_not_judged(tmp_path):
    outcome = Outcome([tmp_path / "r.json"], tmp_path / "baseline.toml", update_baseline=True)
    with pytest.raises(CannotRun, match="not all judged: too large"):
        outcome.finish(result({PREFIX: {"a": "1"}}), unjudged=["too large"])
    assert [path.name for path in tmp_path.iterdir()] == ["r.json"]
