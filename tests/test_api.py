"""`conformance.validate_dataset` and `conformance.run_target`."""

import html
import subprocess
import sys

import pytest

import conformance
from conformance.runner.run import Run
from tests.installing import ROOT

UNGUARDED_SCRIPT = """
import sys, threading
import conformance
assert not {"numpy", "typer", "rich", "jinja2", "conformance.api"} & set(sys.modules)
open("starts", "a").write("x")
def work():
    reports.append(conformance.validate_dataset(sys.argv[1], jobs=2))
    reports.append(conformance.run_target("exact", only="mortie/1/prefix", large=False))
reports, thread = [], threading.Thread(target=work)
thread.start(), thread.join()
assert [report.verdict for report in reports] == ["pass", "pass"] and all(reports)
"""


def test_a_script_needs_no_guard_and_nothing_is_printed(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    command = [sys.executable, "script.py", ROOT / "tests/upstream/data/points"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (tmp_path / "starts").read_text() == "x"


def test_a_failure_is_typed_and_its_text_stays_text_in_a_notebook(tmp_path):
    folder = tmp_path / '"><img src=x>'
    folder.mkdir()
    (folder / "manifest.json").write_text("[")
    report = conformance.validate_dataset(folder)
    assert (report.verdict, report.exit_status, bool(report), report.error) == ("fail", 1, False, None)
    (finding,) = report.findings
    assert (finding.severity, finding.count, finding.samples[0].place) == ("error", 1, "manifest.json")
    view = report._repr_html_()
    assert finding.requirement in view and "<img" not in view
    assert "<img" not in html.unescape(view.partition("srcdoc=")[2])
    with pytest.raises(conformance.CannotRun, match="names no format"):
        report.write(tmp_path / "r.txt")


def test_what_cannot_be_run_is_a_verdict(tmp_path):
    report = conformance.run_target(tmp_path / "absent.py")
    assert (report.verdict, report.exit_status) == ("error", 2) and "absent.py" in report.error


@pytest.mark.parametrize(
    "options", [{"sample": 0}, {"jobs": -1}, {"limits": {"json": 1}}, {"baseline": "absent.toml"}]
)
def test_a_bad_option_raises(tmp_path, options):
    with pytest.raises(conformance.CannotRun):
        conformance.validate_dataset(tmp_path, **options)


def test_ctrl_c_ends_the_callers_loop_and_keeps_the_report(monkeypatch):
    def interrupt(run):
        raise KeyboardInterrupt

    monkeypatch.setattr(Run, "execute", interrupt)
    with pytest.raises(KeyboardInterrupt) as caught:
        conformance.run_target("exact")
    assert caught.value.report.verdict == "error"
