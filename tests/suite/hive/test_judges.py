"""The judges that compare by meaning."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.runner import selection
from conformance.runner.delivery import Answer
from conformance.runner.judging import judge
from conformance.suite.engine import expectation
from conformance.suite.engine.case import Group, make_case
from conformance.suite.engine.operation import Trial
from conformance.suite.hive.bitmap import ENCODE_BITMAP
from conformance.suite.hive.box import MAKE_BOX
from conformance.suite.hive.dggs import WRITE_DGGS
from conformance.suite.hive.judging import compacted, judge_cover, judge_items
from conformance.suite.hive.paths import LEAF_PATH
from conformance.suite.hive.ranges import ENCODE_RANGES
from conformance.targets.messages import Reply
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.zstd import stored_frame

cells = st.lists(
    st.builds(str.__add__, st.sampled_from(["1", "-1", "2"]), st.text("1234", max_size=2)), max_size=40
)
keys = st.sampled_from(
    ["spec", "encoding", "order", "ranges", "dggs", "zarr_conventions", "latitude", "uuid"]
)
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["41", "411", "ranges", ""]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=8,
)
WRITERS = {
    MAKE_BOX: {"shard": "41", "cells": ["4131", "4144"]},
    ENCODE_RANGES: {"order": 29, "shards": ["1" * 30]},
    WRITE_DGGS: {"order": 6, "latitude": "authalic-wgs84"},
}


def verdict(operation, arguments, actual):
    return operation.judge(Trial(arguments, [operation.oracle(**arguments)], actual, {}))


def area(some):
    depths = {cell: 3 - len(cell.lstrip("-")) for cell in some}
    return {descendant(cell, rank, depth) for cell, depth in depths.items() for rank in range(4**depth)}


@given(cells)
def test_a_cover_has_one_compact_form(some):
    assert area(compacted(some)) == area(some)
    assert compacted(some) == compacted(area(some))


def test_siblings_merge_up_to_a_base_cell_and_no_further():
    assert compacted(descendant("-2", rank, 2) for rank in range(16)) == ["-2"]
    assert compacted(["1", "2", "3", "4"]) == ["1", "2", "3", "4"]


def test_a_cover_may_be_of_any_orders_but_a_list_may_not_repeat():
    four = ["411", "412", "413", "414"]
    assert judge_cover(Trial({}, [four], ["41"], {})) is None
    assert "should not have '4'" in judge_cover(Trial({}, [four], ["4"], {})).message
    assert judge_cover(Trial({}, [four], ["41", "415"], {}))
    assert judge_items(Trial({}, [four], four[::-1], {})) is None
    assert "more than once" in judge_items(Trial({}, [four], [*four, "411"], {})).message


@given(junk)
def test_junk_is_a_miss_and_never_a_crash(value):
    for operation, arguments in WRITERS.items():
        if not (operation is MAKE_BOX and isinstance(value, list) and "41" in value):
            assert verdict(operation, arguments, value)


def test_a_vast_range_and_a_bomb_are_judged_without_being_expanded():
    envelope = ENCODE_RANGES.oracle(**WRITERS[ENCODE_RANGES]) | {"ranges": [["1" * 30, "1" + "4" * 29]]}
    assert f"{4**29:,} shards" in verdict(ENCODE_RANGES, WRITERS[ENCODE_RANGES], envelope).message
    arguments = {"shard": "41", "cell_order": 3, "cells": ["4111"]}
    assert (
        verdict(ENCODE_BITMAP, arguments, stored_frame(bytes(1 << 24))).requirement.id
        == "mortie/7.2/bitmap-size"
    )


@pytest.mark.parametrize(
    "case",
    [
        'hive_leaf_path {"version": 0, "grouping": 1, "shard": "1", "window": null}',
        'hive_is_leaf_path {"version": 2, "grouping": 1, "path": "/1/1.zarr"}',
        'hive_read_dggs {"attributes": 0}',
        'hive_read_manifest {"manifest": {"spec": "morton-hive/1", "shard_order": 0, "cell_order": 0, '
        '"temporal": {}}}',
        'moc_make_box {"shard": "", "cells": ["11"]}',
        'moc_read_box {"box": [null, "1", null, null]}',
        'moc_encode_bitmap {"shard": "1", "cell_order": 1, "cells": ["12", "11"]}',
        'moc_decode_bitmap {"shard": "11", "cell_order": 0, "payload": ""}',
        'moc_encode_ranges {"order": 0, "shards": ["11"]}',
        'moc_decode_ranges {"envelope": {"order": "2"}}',
        'moc_ranges_contain {"envelope": 0, "shard": "1"}',
    ],
)
def test_nothing_is_demanded_outside_what_an_operation_is_asked(case):
    assert selection.given(case, 0).cases[0].expect == expectation.Survival()


@pytest.mark.parametrize(
    ("status", "marked", "right"), [("rejected", 0, 1), ("ok", 0, 1), ("ok", 1, 0), ("error", 0, 0)]
)
def test_a_refusal_may_stand_for_a_right_answer_but_a_crash_may_not(status, marked, right):
    arguments = {"version": 1, "grouping": 29, "shard": "1" * 30 + "p", "window": None}
    requirement, expected = LEAF_PATH.expect(arguments)
    case = make_case(LEAF_PATH, "point", arguments, expectation.from_json(expectation.to_json(expected)))
    reply = Reply(status, f"1/{'1' * 29}/{'1' * 30}{'p' * marked}.zarr")
    assert (judge(Group(requirement, LEAF_PATH, "g", "", [case]), case, Answer(reply)) is None) == right
