"""A target that misbehaves costs one clear finding or message, never the run, and leaves no process."""

import json
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from conformance.catalogue import requirements
from conformance.runner.delivery import Courier
from conformance.runner.examination import Examination
from conformance.runner.run import Run, Settings
from conformance.suite.engine import vectors
from conformance.suite.engine.expectation import Survival
from conformance.targets.client import Client
from conformance.targets.target import resolve
from reference.requirement import Level
from tests.adapters import OPERATION, PREFIX, SOUND, errors, write

GROUPS = [group for group in vectors.load() if group.operation.name == OPERATION]
GROUP = next(group for group in GROUPS if group.name.startswith("last-words"))
TRIGGER = GROUP.cases[4]
CASES = sum(not case.needs for group in GROUPS for case in group.cases)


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
    report = Run(Settings(target(how))).perform()
    assert {name: each["count"] for name, each in errors(report).items()} == {requirement: 1}
    assert (report["profiles"][0]["verdict"] == "fail") == ("crashes" in how)


def test_crashes_that_are_only_warnings_hide_no_error(tmp_path):
    source = "import os\n" + SOUND.replace("return prefix - 1", "return os._exit(1) if word % 2 else -1")
    fatal = replace(TRIGGER, input={"word": str(2**60 + 1)})
    binding = replace(TRIGGER, input={"word": str(2**60)})
    advice = next(each for each in requirements().values() if each.level is Level.SHOULD)
    with Client(resolve(write(tmp_path, source))) as client:
        exam = Examination(client, [])
        for name in "abc":
            exam.examine(replace(GROUP, name=name, requirement=advice, cases=[fatal] * 3))
        exam.examine(replace(GROUP, cases=[replace(fatal, expect=Survival())] * 4 + [binding]))
    assert exam.findings.broken() == {PREFIX}


def test_a_hang_leaves_other_entry_points_their_time(tmp_path):
    source = f"from time import sleep\n{OPERATION} = lambda word: sleep(99)\n"
    source += "word_order = lambda word: sleep(2.2) or 0"
    with Client(replace(resolve(write(tmp_path, source)), timeout=0.5)) as client:
        client.target = replace(client.target, startup_timeout=0)
        (answer,) = Courier(client).deliver(OPERATION, GROUP, [TRIGGER])
        assert answer.reply.status == "incident"
        client.timeout = 60
        client.target = replace(client.target, startup_timeout=60)
        assert client.ask("word_order", [TRIGGER.input]) == [("ok", 0)]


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
