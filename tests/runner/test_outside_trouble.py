"""Trouble outside the target is no verdict, silence is no pass, and no finished work is lost."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
import typer

from conformance.cli._outcome import Outcome
from conformance.cli.run import command
from conformance.errors import CannotRun
from conformance.mutants.engine.stage import Stage
from conformance.runner import delivery
from conformance.runner.run import Run, Settings
from conformance.targets import usage
from conformance.targets.client import Client
from conformance.targets.process import Hang
from conformance.targets.target import resolve
from tests.adapters import OPERATION, PREFIX, SOUND, errors, write, wrong_for
from tests.runner.test_misbehaviour import eventually, is_running

WORD = {"word": str(2**60)}


@pytest.mark.parametrize("failure", ["os._exit(1)", "1 / 0"])
def test_a_target_that_answered_nothing_never_passes(tmp_path, failure):
    target = write(tmp_path, f"import os\ncell_centre = lambda *arguments: {failure}")
    report = Run(Settings(target, only=["mortie/9/centre-accuracy"])).perform()
    assert report["verdict"] == "fail"
    assert list(errors(report)) == ["protocol/target/answers"]


def test_a_pattern_that_ran_nothing_is_named(tmp_path, cli):
    result = cli(
        "run", "--target", write(tmp_path, SOUND), "--no-large", "--only", OPERATION, "--only", "toc"
    )
    assert result.returncode == 2 and "--only toc ran nothing" in result.stderr


def _is_full(report):
    return report["verdict"] == "error" and "TMPDIR" in report["error"] and not report["findings"]


def test_no_room_for_a_dataset_is_no_verdict(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(delivery, "stage", full)
    assert _is_full(Run(Settings(write(tmp_path, "stt_list = list"))).perform())


def test_no_room_for_a_targets_output_is_no_verdict(tmp_path, monkeypatch):
    told = write(tmp_path, "def stt_pack_bundle(*_):\n    raise OSError(28, 'No space left on device')")
    assert _is_full(Run(Settings(told)).perform())
    usage = shutil.disk_usage(tmp_path)._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert _is_full(Run(Settings(write(tmp_path, "stt_pack_bundle = lambda *_: None"))).perform())


def test_a_slow_first_import_is_not_a_hang_even_after_a_restart(tmp_path):
    write(tmp_path, "import time\ntime.sleep(1)", "heavy.py")
    source = "import os\ndef word_order(word):\n    import heavy\n    return 0 if word else os._exit(1)"
    with Client(replace(resolve(write(tmp_path, source)), timeout=0.2)) as client:
        assert client.ask("word_order", [WORD]) == [("ok", 0)]
        with pytest.raises(Exception, match="exited"):
            client.ask("word_order", [{"word": "0"}])
        assert client.ask("word_order", [WORD]) == [("ok", 0)]


def test_a_target_that_is_kept_from_the_processor_is_not_a_hang(tmp_path, monkeypatch):
    source = "import time\nword_order = lambda word: time.sleep(1.8 * bool(word)) or 0"
    with Client(replace(resolve(write(tmp_path, source)), timeout=0.5)) as client:
        client.ask("word_order", [{"word": "0"}])
        monkeypatch.setattr(usage, "is_held_up", lambda leader: True)
        assert client.ask("word_order", [WORD]) == [("ok", 0)]


def test_a_busy_loop_is_still_a_hang(tmp_path):
    source = "def word_order(word):\n    while word:\n        pass\n    return 0"
    with Client(replace(resolve(write(tmp_path, source)), timeout=0.3)) as client:
        client.ask("word_order", [{"word": "0"}])
        with pytest.raises(Hang):
            client.ask("word_order", [WORD])


def test_ctrl_c_during_the_search_for_causes_costs_no_report(tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Stage, "__enter__", interrupt)
    with pytest.raises(typer.Exit) as end:
        command(write(tmp_path, wrong_for(5)), reports=[tmp_path / "r.json"])
    assert end.value.exit_code == 1 and PREFIX in errors(tmp_path / "r.json")
    assert "likely causes, which was interrupted" in capsys.readouterr().out


def test_one_unwritable_report_does_not_skip_the_others(tmp_path):
    outcome = Outcome([tmp_path / "lost" / "r.md", tmp_path / "r.json"])
    (tmp_path / "lost").touch()
    with pytest.raises(CannotRun, match="lost"):
        outcome.finish(Run(Settings(write(tmp_path, SOUND))).perform())
    assert json.loads((tmp_path / "r.json").read_bytes())["verdict"] == "pass"


def test_a_busy_target_and_its_child_do_not_outlive_a_killed_run(tmp_path):
    ids = tmp_path / "ids"
    source = f"""
import os, pathlib, subprocess, time
def word_order(word):
    child = subprocess.Popen(["sleep", "100"], start_new_session=True)
    pathlib.Path({str(ids)!r}).write_text(f"{{os.getpid()}} {{child.pid}}")
    time.sleep(100)
"""
    words = ["run", "--target", write(tmp_path, source), "--timeout", "100"]
    with subprocess.Popen([sys.executable, "-m", "conformance", *words], start_new_session=True) as run:
        assert eventually(lambda: ids.exists() and ids.read_text())
        os.killpg(run.pid, signal.SIGKILL)
    assert eventually(lambda: not any(is_running(int(each)) for each in ids.read_text().split()))
