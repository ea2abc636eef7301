"""A target that misbehaves costs one clear finding or message, never the run, and leaves no process."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from conformance.runner.run import Run, Settings
from conformance.suite import vectors
from tests.adapters import OPERATION, PREFIX, errors

GROUPS = [group for group in vectors.load() if group.operation.name == OPERATION]
GROUP = next(group for group in GROUPS if group.name.startswith("last-words"))
TRIGGER = GROUP.cases[4]
CASES = sum(len(group.cases) for group in GROUPS)


@pytest.fixture
def target(tmp_path):
    ids = tmp_path / "ids"

    def make(how, timeout=20, startup_timeout=60):
        command = [sys.executable, str(Path(__file__).with_name("misbehaving.py")), how, str(ids)]
        (tmp_path / "conformance.toml").write_text(
            f"command = {json.dumps(command)}\ntimeout = {timeout}\nstartup_timeout = {startup_timeout}\n"
            f"env = {{TRIGGER = '{TRIGGER.input['word']}'}}"
        )
        return str(tmp_path)

    yield make
    assert eventually(lambda: not any(is_running(int(each)) for each in ids.read_text().split()))


def is_running(process_id):
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("crashes", "exited with status 1; its last output was: boom"),
        ("is-killed", "was killed"),
        ("crashes-leaving-a-child", "exited with status 3"),
        ("hangs", "gave no answer within"),
        ("floods-lines", "flooded standard output"),
        ("floods-one-line", "flooded standard output"),
        ("answers-out-of-turn", "not the reply to this request"),
        ("drops-a-result", "gave 0 results for 1 items"),
        ("garbles", "not the reply to this request"),
    ],
)
def test_the_one_case_is_blamed_and_the_rest_still_run(target, how, words):
    report = Run(Settings(target(how, timeout=2 if how == "hangs" else 20))).perform()
    (finding,) = errors(report).values()
    assert (finding["requirement"], finding["count"]) == (PREFIX, 1)
    assert finding["samples"][0]["place"] == GROUP.id_of(TRIGGER)
    assert words in finding["message"]
    assert report["profiles"][0]["cases"] == CASES


@pytest.mark.parametrize(
    ("how", "requirement"),
    [
        ("prints-noise", "protocol/target/only-replies"),
        ("answers-twice", "protocol/target/only-replies"),
        ("crashes-on-batches", "protocol/target/answers"),
        ("always-crashes", "protocol/target/answers"),
    ],
)
def test_a_fault_of_the_conversation_is_one_finding(target, how, requirement):
    found = errors(Run(Settings(target(how))).perform())
    assert {name: each["count"] for name, each in found.items()} == {requirement: 1}


def test_a_talkative_log_does_no_harm(target):
    assert Run(Settings(target("floods-its-log"))).perform()["verdict"] == "pass"


@pytest.mark.parametrize(
    ("how", "words"),
    [("exits-at-once", "missing libfoo"), ("never-greets", "no answer"), ("speaks-protocol-2", "protocol 2")],
)
def test_a_target_that_never_starts_gets_no_verdict(target, how, words):
    report = Run(Settings(target(how, startup_timeout=3 if how == "never-greets" else 60))).perform()
    assert report["verdict"] == "error"
    assert words in report["error"]


def test_its_text_cannot_drive_the_terminal(target, cli):
    result = cli("run", "--target", target("crashes"))
    assert result.returncode == 1
    assert "\x1b" not in result.stdout + result.stderr
    assert r"boom \x1b[2J" in result.stdout


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_an_incomplete_report(target, tmp_path, stop):
    ids, report = tmp_path / "ids", tmp_path / "r.json"
    command = [sys.executable, "-m", "conformance", "run", "--target", target("hangs", timeout=100)]
    with subprocess.Popen(
        [*command, "--report", report],
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs with this signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(lambda: ids.exists() and len(ids.read_text().split()) == 2)
        process.send_signal(stop)
        message = process.communicate(timeout=30)[1]
    assert process.returncode == 2
    assert "interrupted" in message and "Traceback" not in message
    assert json.loads(report.read_bytes())["complete"] is False
