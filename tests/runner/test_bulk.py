"""The bulk path gives the oracle's verdicts, whatever the target or the fast answers do."""

import json
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator

from conformance.runner import bulk, doubts
from conformance.runner.run import Run, Settings
from conformance.suite.mortie.geometry import blocks
from conformance.targets import client, messages
from conformance.targets.target import HOST
from conformance.validate.engine import processes
from tests.adapters import errors, write

STORED, RANDOM, FIRST = 4, 1500, 10
ASSIGNMENT = "mortie/9/cell-assignment"
TARGET = """
import os
from reference.mortie import fast

def sound(lat, lon, convention):
    both = {{name: fast.point_at(lat, lon, name or "authalic").tolist() for name in set(convention)}}
    return [both[name][row] for row, name in enumerate(convention)]

def point_at(lat, lon, convention):
    words = sound(lat, lon, convention)
    for row in range(len(words)):
        if 50.3 < lat[row] < 51.3:
            {fault}
    return words

sound.batched = point_at.batched = True
"""


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(bulk, "ONE_BY_ONE", FIRST)
    monkeypatch.setattr(bulk, "_ROWS", 400)


def run(tmp_path, fault, extra=""):
    target = write(tmp_path, TARGET.format(fault=fault) + extra)
    return Run(Settings(target, only=["mortie/9/default-authalic"], random=RANDOM)).perform()


def geometry_of(report):
    return next(each for each in report["profiles"] if each["name"] == "geometry")


def change_blocks(monkeypatch, change):
    make = blocks._block
    monkeypatch.setattr(blocks, "_block", lambda *arguments: change(make(*arguments)))


def test_the_findings_are_the_same_by_columns_by_rows_and_by_the_oracle_alone(tmp_path, monkeypatch):
    fault = "words[row] ^= 1 << 8"
    by_columns = run(tmp_path, fault)
    assert errors(by_columns)[ASSIGNMENT]["count"] > 3
    assert geometry_of(by_columns)["cases"] == STORED + RANDOM

    read_hello = messages.read_hello
    monkeypatch.setattr(messages, "read_hello", lambda line: replace(read_hello(line), columns=False))
    assert run(tmp_path, fault)["findings"] == by_columns["findings"]
    change_blocks(monkeypatch, lambda block: replace(block, sure=block.sure & False))
    assert run(tmp_path, fault)["findings"] == by_columns["findings"]


@pytest.mark.parametrize("worker_dies", [False, True])
def test_a_second_core_changes_no_finding(tmp_path, monkeypatch, worker_dies):
    fault, workers, replies = "words[row] ^= 1 << 8", [], []
    monkeypatch.setattr(doubts, "usable_cores", lambda: 1)
    alone = run(tmp_path, fault)

    class Watched(processes.Child):
        def messages(self):
            workers.append(self)
            if worker_dies:
                self.process.kill()
            for reply in super().messages():
                replies.extend([] if reply == "ready" else reply[1][0])
                yield reply

    monkeypatch.setattr(doubts, "usable_cores", lambda: 2)
    monkeypatch.setattr(doubts, "_WORTH_A_WORKER", 1)
    monkeypatch.setattr(processes, "Child", Watched)
    assert run(tmp_path, fault)["findings"] == alone["findings"]
    assert any(replies) != worker_dies
    assert {worker.process.poll() is None for worker in workers} == {False}


def test_a_wrong_fast_answer_fails_no_target(tmp_path, monkeypatch):
    change_blocks(monkeypatch, lambda block: replace(block, answers=block.answers ^ 256))
    assert run(tmp_path, "pass")["verdict"] == "pass"


@pytest.mark.parametrize("fault", ["raise ValueError('no')", "words[row] = -1", "words[row] = 0.5"])
def test_a_case_with_no_word_for_an_answer_is_found_among_its_block(tmp_path, fault):
    report = run(tmp_path, fault)
    samples = [sample for finding in errors(report).values() for sample in finding["samples"]]
    assert samples
    assert all(50.3 < float(json.loads(each["input"].split(" ")[1])["lat"]) < 51.3 for each in samples)
    assert geometry_of(report)["cases"] == STORED + RANDOM


def test_a_crash_that_needs_a_whole_block_is_a_finding(tmp_path):
    report = run(tmp_path, "len(words) > 300 and os._exit(3)")
    (finding,) = errors(report).values()
    assert "on columns of 400 cases" in finding["samples"][0]["message"]
    assert geometry_of(report)["cases"] == STORED + RANDOM


def test_every_entry_point_gets_blocks(tmp_path):
    second = "\npoint_at, point_at__second = sound, point_at"
    samples = errors(run(tmp_path, "words[row] ^= 1 << 8", second))[ASSIGNMENT]["samples"]
    assert all(sample["place"].endswith("via point_at__second") for sample in samples)


def test_columns_follow_the_schema(tmp_path, monkeypatch):
    lines, request = [], client.Client.request

    def recorded(self, message, *options):
        lines.extend([{**message, "id": 0}, request(self, message, *options)])
        return lines[-1]

    monkeypatch.setattr(client.Client, "request", recorded)
    assert run(tmp_path, "pass")["verdict"] == "pass"
    assert sum(line.get("column") is not None for line in lines) == 4
    validator = Draft202012Validator(json.loads(HOST.with_name("protocol.schema.json").read_text()))
    assert all(map(validator.is_valid, lines))
