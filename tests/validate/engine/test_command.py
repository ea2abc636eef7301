import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from reference.files import write_folder
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, write_store


@pytest.fixture
def store(tmp_path):
    """Sound, but for one warning."""
    objects = write_store(Manifest(1, 1, 3), [Draft("41", [1]), Draft("42", [2])])
    write_folder(tmp_path / "store", objects | {"4/.DS_Store": b""})
    return "store"


def test_flags_reach_the_validator_and_the_report(cli, store, tmp_path):
    flags = ["--strict", "--shallow", "--sample", "1", "--limit", "json-depth=99"]
    assert cli("validate", store, *flags, "--jobs", 1, "--report", "r.json").returncode == 1
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["kind"], report["partial"], report["complete"]) == ("validate", True, True)
    assert report["command"].split() == ["conformance", "validate", store, *flags]
    assert report["subject"]["facts"] and any("--sample" in text for text in report["not_run"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "No such file"),
        (["store", "--limit", "json-bytes=5"], "--limit json-bytes="),
        (["store", "--previous", "store"], "--previous is for"),
        (["store", "--endpoint", "http://127.0.0.1:1"], "--endpoint goes with"),
    ],
)
def test_what_cannot_be_judged_is_exit_2(cli, store, arguments, message):
    done = cli("validate", *arguments)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


def test_a_terminal_shows_units_and_bytes(store, tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "conformance", "validate", store]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal, env=environment) as process:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
            while chunk := stream.read(4096):
                shown += chunk
    assert process.returncode == 0 and b"1/1" in shown and b"kB" in shown
