"""The four kinds of target, and what is said of one that cannot be used."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from conformance.errors import CannotRun
from conformance.runner.run import Run, Settings
from conformance.suite.engine.registry import operations
from conformance.targets import messages
from conformance.targets.target import HOST, resolve
from tests.adapters import OPERATION, PREFIX, SOUND, errors, write


def run(target, **settings):
    return Run(Settings(str(target), **settings)).perform()


def test_a_python_file_runs_under_an_interpreter_without_this_package(tmp_path):
    venv.create(tmp_path / "bare")
    source = SOUND + "import importlib.util\nassert not importlib.util.find_spec('conformance')\n"
    report = run(write(tmp_path, source), python=str(tmp_path / "bare/bin/python"))
    assert report["verdict"] == "pass"
    assert [each["verdict"] for each in report["profiles"][:2]] == ["partial", "not claimed"]


def test_a_library_may_print_and_read(tmp_path):
    chatter = "    print('hello'); os.write(1, b'from C\\n'); sys.stdin.read()\n    prefix ="
    source = "import os, sys\nprint('imported')\n" + SOUND.replace("    prefix =", chatter)
    assert run(write(tmp_path, source))["verdict"] == "pass"


def test_an_executable_and_a_folder(tmp_path):
    script = write(tmp_path, SOUND)
    program = Path(write(tmp_path, f'#!/bin/sh\nexec "{sys.executable}" "{HOST}" "{script}"\n', "my program"))
    with pytest.raises(CannotRun, match="chmod"):
        resolve(str(program))
    program.chmod(0o755)
    config = write(tmp_path, "\ufeffcommand = ['./my program']\r\n", "conformance.toml")
    assert [run(each)["verdict"] for each in (program, tmp_path, config)] == ["pass"] * 3


@pytest.mark.parametrize("failure", ["ValueError", "KeyError", "NotImplementedError", "SystemExit"])
def test_only_a_refusal_satisfies_an_invalid_case(tmp_path, failure):
    source = f"def word_from_decimal(text):\n    raise {failure}"
    found = errors(run(write(tmp_path, source), only=["mortie/2/grammar"]))
    outcomes = {sample["expected"] for each in found.values() for sample in each["samples"]}
    assert ("a refusal" in outcomes) == (failure != "ValueError")


@pytest.mark.parametrize("result", ["str(prefix - 1)", "float(prefix - 1)", "None", "prefix == 2"])
def test_a_result_of_another_type_is_wrong(tmp_path, result):
    found = errors(run(write(tmp_path, SOUND.replace("prefix - 1", result))))
    assert found[PREFIX]["count"] == 24


def test_each_entry_point_is_judged(tmp_path):
    source = SOUND + f"\ndef {OPERATION}__array(words):\n    return [0 for word in words]\n"
    found = errors(run(write(tmp_path, source + f"{OPERATION}__array.batched = True\n")))
    assert all(place.endswith(f" via {OPERATION}__array") for place, _ in found[PREFIX]["listed"])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("import no_such_library", "no_such_library"),
        (SOUND + "REJECTS = ValueError()", "REJECTS must be"),
        (SOUND + "CAPABILITIES = 'authalic'", "CAPABILITIES must be"),
        ("", "Start with word_order"),
        (SOUND.replace(OPERATION, "word_basecell"), f"Did you mean {OPERATION}?"),
    ],
)
def test_a_python_file_that_tests_nothing_gets_no_verdict(tmp_path, source, words):
    report = run(write(tmp_path, source))
    assert report["verdict"] == "error"
    assert words in report["error"]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("command = [", "Cannot use"),
        ("", "either command"),
        ("comand = ['x']", "comand"),
        ("command = []", "at command"),
        ("command = ['x']\ntimeout = 0", "at timeout"),
        ("command = ['x']\nrequire = ['word']", "Did you mean words?"),
        ("version = 2", "later release"),
    ],
)
def test_a_bad_config_is_named(tmp_path, config, words):
    write(tmp_path, config, "conformance.toml")
    with pytest.raises(CannotRun, match=r"conformance\.toml") as caught:
        resolve(str(tmp_path))
    assert words in str(caught.value)


def test_a_required_profile_must_be_claimed_in_full(tmp_path):
    write(tmp_path, SOUND)
    write(tmp_path, "script = 'adapter.py'\nrequire = ['words']", "conformance.toml")
    report = run(tmp_path)
    assert list(errors(report)) == ["protocol/config/required-profile"]
    assert report["profiles"][0]["verdict"] == "fail"
    # Were this a failure like any other, a baseline could make a run of no cases green.
    assert run(tmp_path, only=["toc"])["verdict"] == "error"


def test_a_message_that_quotes_its_scratch_folder_gives_equal_reports(tmp_path):
    target = write(tmp_path, "def hive_products(store):\n    raise ValueError(f'cannot open {store}')")
    report = run(target)
    assert "cannot open ..." in json.dumps(report) and run(target) == report


def test_both_sides_follow_the_published_schema(tmp_path):
    schema = json.loads(HOST.with_name("protocol.schema.json").read_bytes())
    items = [{"word": str(1 << 60)}, {"word": "0"}]
    sent = [
        messages.greeting(operations().values()),
        {"type": "run", "id": 1, "operation": OPERATION, "items": items},
    ]
    lines = b"".join(messages.line_of(message) + b"\n" for message in sent)
    output = subprocess.check_output(resolve(write(tmp_path, SOUND)).command, input=lines)
    kinds = ["helloRequest", "runRequest", "helloReply", "runReply"]
    for kind, message in zip(kinds, [*sent, *map(json.loads, output.splitlines())], strict=True):
        Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": schema["$defs"]}).validate(message)
