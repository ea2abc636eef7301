"""The STT profiles as a whole."""

import json
from random import Random

import pytest

from conformance.catalogue import requirements
from conformance.suite.engine import vectors
from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.registry import large_groups
from conformance.suite.stt.directory.operations import DECODE, ENCODE, HILBERT

PROFILES = ["stt-directory", "stt-reader", "stt-writer", "stt-bundle"]


@pytest.fixture(scope="module")
def groups():
    return [group for group in vectors.load() if group.operation.profile.name in PROFILES]


def test_a_reader_that_disclaims_a_capability_must_refuse_it(cli, tmp_path):
    (tmp_path / "reader.py").write_text(
        "from conformance.suite.stt.reader.oracle import open_dataset as stt_open\n"
        "CAPABILITIES = ['attr-quant', 'coord-quant', 'elevation-fold', 'triangles-partial',\n"
        "                'vertex-time-feature-anchor', 'vertex-value-quant']\n"
    )
    done = cli("run", "--target", "reader.py", "--only", "stt_open", "--report", "report.json")
    (finding,) = json.loads((tmp_path / "report.json").read_text())["findings"]
    assert done.returncode == 1
    assert [sample["place"] for sample in finding["samples"]] == [
        "stt/3.1/unknown-capability/lacking-time-delta/durations"
    ]


def test_every_refusal_that_the_text_demands_has_a_case_and_a_sound_twin(groups):
    refusing = [group for group in groups if any(case.expect == Refusal() for case in group.cases)]
    demanded = {each.id for each in requirements().values() if each.spec == "stt" and each.must_refuse}
    unstored = demanded - {group.requirement.id for group in refusing}
    large = [group for group in large_groups() if group.requirement.id in unstored]
    assert unstored == {
        g.requirement.id for g in large for case in g.cases if case.made().expect == Refusal()
    }
    for group in (group for group in refusing if not group.unless):
        assert any(isinstance(case.expect, Value) for case in group.cases), group.id


def test_the_stored_keys_are_those_that_the_specification_prints(groups):
    cases = (case for group in groups if group.operation is HILBERT for case in group.cases)
    keys = {tuple(case.input.values()): int(case.expect.value) for case in cases}
    assert [keys[1, *tile] for tile in [(0, 0), (0, 1), (1, 1), (1, 0)]] == [0, 1, 2, 3]
    assert (keys[8, 100, 200], keys[14, 12345, 6789], keys[14, 16383, 0]) == (28272, 214230386, 4**14 - 1)


def test_generated_directories_reach_runs_packs_and_refusals():
    random = Random(1)
    drawn = [ENCODE.generate(random)["entries"] for _ in range(100)]
    assert any(
        len({(each["pack_id"], each["offset"]) for each in entries}) < len(entries) for entries in drawn
    )
    assert any(len({each["pack_id"] for each in entries}) > 2 for entries in drawn)
    assert {type(DECODE.expect(DECODE.generate(random))[1]) for _ in range(100)} == {Value, Refusal}
