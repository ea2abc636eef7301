"""The stored hive vectors against opinions other than the oracle's."""

import json
from base64 import b64decode

import numpy as np
import pytest
import zstandard

from conformance.runner.judging import arguments_of
from conformance.suite.engine import vectors
from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.profiles import COVERAGE, HIVE_NAMES, HIVE_READER
from conformance.suite.engine.shipped import SHIPPED
from conformance.suite.hive.bitmap_cases import COMPRESSED_RANKS


@pytest.fixture(scope="module")
def groups():
    return [each for each in vectors.load() if each.operation.profile in (HIVE_NAMES, COVERAGE, HIVE_READER)]


@pytest.fixture(scope="module")
def answers(groups):
    """The input and value of an operation's cases that have one right answer, by the end of their ids."""

    def of(operation):
        found = {
            f"{group.requirement.section}/{group.name}/{case.name}": (case.input, case.expect.value)
            for group in groups
            for case in group.cases
            if group.operation.name == operation and isinstance(case.expect, Value)
        }
        assert found
        return found

    return of


def test_the_paths_that_the_text_prints(answers):
    paths = {value for _, value in answers("hive_leaf_path").values()}
    assert {"4/331/422/41/433142241.zarr", "-3/1/1/2/3/-31123.zarr", "-3/1/1/all.zarr"} <= paths


def test_a_denied_name_breaks_the_requirement_that_it_is_filed_under(groups):
    predicates = [each for each in groups if each.operation.name.startswith("hive_is_")]
    denied = [(each, case) for each in predicates for case in each.cases if case.expect == Value(False)]
    assert len(denied) > 150
    for group, case in denied:
        blamed, _ = group.operation.expect(arguments_of(group.operation, case))
        assert blamed == group.requirement, group.id_of(case)
    for group in predicates:
        assert not group.name.startswith(("denied", "unsound")) or all(
            case.expect == Value(False) for case in group.cases
        ), group.id


def test_every_operation_that_refuses_has_sound_cases_too(groups):
    def having(kind):
        return {
            each.operation for each in groups if any(isinstance(case.expect, kind) for case in each.cases)
        }

    assert having(Refusal) and having(Refusal) <= having(Value)


def test_calendar_windows_against_numpy(answers):
    for given, bounds in answers("hive_window_bounds").values():
        label, schedule = given["label"], given["schedule"]
        if schedule == "explicit":
            continue
        if schedule == "quarterly":
            start, length = np.datetime64(f"{label[:4]}-01") + 3 * (int(label[5]) - 1), 3
        else:
            start, length = np.datetime64("-".join(filter(None, (label[:4], label[4:6], label[6:])))), 1
        seconds = np.array([start, start + length]).astype("datetime64[s]").astype(np.int64).tolist()
        assert [bounds["start"], bounds["end"]] == seconds, label


def ranks_of(shard, cells):
    return [int("".join(str(int(digit) - 1) for digit in cell[len(shard) :]), 4) for cell in cells]


def set_bits(payload):
    raw = zstandard.ZstdDecompressor().decompressobj().decompress(b64decode(payload))
    return np.flatnonzero(np.unpackbits(np.frombuffer(raw, np.uint8))).tolist()


def test_bitmaps_against_unpackbits(answers):
    for given, cells in answers("moc_decode_bitmap").values():
        assert ranks_of(given["shard"], cells) == set_bits(given["payload"])
    for given, payload in answers("moc_encode_bitmap").values():
        assert ranks_of(given["shard"], given["cells"]) == set_bits(payload)
    given, _ = answers("moc_decode_bitmap")["7.2/sound-streams/level19"]
    assert set_bits(given["payload"]) == COMPRESSED_RANKS


@pytest.mark.parametrize(
    ("case", "box"),
    [
        ("one-cell", ["433142224", None, None, None]),
        ("two-children", ["43314212", "43314214", None, None]),
        ("mixed-orders", ["112131", "1121322", "1121344", None]),
        ("three-siblings", ["4111", "4112", "4113", None]),
        ("four-siblings", ["411", None, None, None]),
        ("four-siblings-and-one", ["411", "4121", None, None]),
    ],
)
def test_boxes_that_zagg_gives(answers, case, box):
    assert answers("moc_make_box")[f"7.1/shapes/{case}"][1] == box


@pytest.mark.parametrize(
    ("case", "shards"),
    [
        ("6.1/found/with-root-moc", ["41", "42", "-53"]),
        ("6.1/found/without-root-moc", ["64", "-11", "-52"]),
        ("6.1/committed/debris", ["41"]),
        ("6.1/committed/listed-but-not-stamped", ["41"]),
        ("6.1/overviews/named-as-a-leaf", ["41"]),
        ("6.1/overviews/version3", ["-53"]),
        ("6.1/walked-to-the-end/mixed-orders", ["3", "41", "412"]),
        ("6/versions/version3-label-like-an-id", ["41"]),
        ("6.3/one-window/2024", ["41"]),
        ("6.3/one-window/2025", ["41", "-53"]),
        ("6.3/declared-all/all", ["41"]),
    ],
)
def test_stores_hold_the_leaves_that_they_were_built_with(answers, case, shards):
    assert answers("hive_leaves")[case][1] == shards


def test_the_vectors_stay_small_and_survive_any_file_system(groups):
    stores = [path for path in (SHIPPED / "datasets/hive").rglob("*") if path.is_file()]
    cases = {SHIPPED / vectors.key_of(group.operation) for group in groups}
    assert sum(path.stat().st_size for path in (*stores, *cases)) < 1_500_000
    assert len({str(path).lower() for path in stores}) == len(stores) < 450
    assert max(len(path.relative_to(SHIPPED).as_posix()) for path in stores) < 140
    assert all(json.loads(path.read_bytes())["groups"] for path in cases)
