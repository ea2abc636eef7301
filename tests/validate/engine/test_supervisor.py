import json
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from conformance.progress import Silent
from conformance.validate.engine.reporting import report_of
from conformance.validate.engine.request import Request
from conformance.validate.engine.supervisor import Supervisor
from reference.stt.requirements.objects import CRC, ZSTD_FRAME
from tests.remote.servers import wait_until
from tests.validate.engine.units import Buggy, CutOff, Numbers, Validator, dying_validator, fours

# The real command, with a validator that finds one fault at once and then takes a minute.
SLOW_COMMAND = """
import dataclasses, sys
from conformance.cli import main
from conformance.validate.engine import scheduling
from conformance.validate.engine import supervisor
from tests.remote.servers import wait_until
from tests.validate.engine.units import Numbers, Validator, fours
units = [Numbers(range(1)), Numbers(range(1, 2)), *fours(4, seconds=60, diary=sys.argv.pop(1))]
real, slow = supervisor.Supervisor.validate, Validator(units, scheduling.LARGE_BYTES)
supervisor.Supervisor.validate = lambda self, asked: real(self, dataclasses.replace(asked, validator=slow))
main()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/manifest.json").write_text("{}")
    return str(tmp_path / "data")


def supervised(request):
    with closing(Supervisor(Silent())) as supervisor:
        return supervisor.validate(request)


def report_from(folder, validator):
    request = Request(folder, validator=validator)
    return report_of(request, supervised(request), strict=False)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_small_data_that_kills_the_validator_gets_a_finding_and_a_finished_report(folder):
    report = report_from(folder, Validator(fours(2, deadly=(6,))))
    assert (report["verdict"], report["complete"], report["subject"]["facts"]) == (
        "fail",
        True,
        {"numbers": 8},
    )
    found = {each["requirement"]: [place for place, _ in each["listed"]] for each in report["findings"]}
    assert found == {ZSTD_FRAME.id: ["number 6"], CRC.id: ["number 0", "number 5"]}


@pytest.mark.parametrize(
    ("validator", "cause"),
    [
        (dying_validator, "died twice"),
        (Validator([Numbers(range(1)), CutOff(range(1))]), "the server has gone"),
        (Validator(fours(1, Buggy)), "fault in the tool"),
        (Validator([], unjudged="a tile is over a limit"), "a tile is over a limit"),
    ],
)
def test_an_unfinished_job_is_no_verdict(folder, validator, cause):
    report = report_from(folder, validator)
    assert (report["verdict"], report["complete"]) == ("error", False)
    assert cause in report["error"] and report["not_run"]


def test_a_unit_that_hangs_is_timed_out(folder):
    hanging = Validator([Numbers(range(1), seconds=600)])
    request = Request(folder, validator=hanging, limits={"stalled-seconds": 2})
    report = report_of(request, supervised(request), strict=False)
    assert report["verdict"] == "error" and "--limit stalled-seconds=8" in report["error"]


def test_an_error_elsewhere_settles_data_that_is_partly_unjudged(folder):
    report = report_from(folder, Validator(fours(1), unjudged="a tile is over a limit"))
    assert (report["verdict"], report["not_run"]) == ("fail", ["a tile is over a limit"])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_command_leaves_no_process_and_never_a_pass(folder, tmp_path, ending, pytestconfig):
    diary, written = tmp_path / "diary", tmp_path / "report.json"
    diary.mkdir()
    command = subprocess.Popen(
        [sys.executable, "-c", SLOW_COMMAND, diary, "validate", folder, "--jobs", "2", "--report", written],
        cwd=pytestconfig.rootpath,
        # A shell makes its background jobs, and so perhaps these tests, ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until(lambda: len(list(diary.iterdir())) == 2 or command.poll() is not None)
        family = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(ending)
        status = command.wait(20)
    finally:
        command.kill()
    assert len(family) == 3
    wait_until(lambda: not any(map(is_running, family)), 10)
    if ending != signal.SIGKILL:
        report = json.loads(written.read_text())
        assert (status, report["verdict"], report["complete"]) == (2, "error", False)
        assert "Interrupted" in report["error"]
        assert [each["requirement"] for each in report["findings"]] == [CRC.id]
