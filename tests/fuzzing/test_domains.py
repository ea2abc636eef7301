"""Arguments that an operation's summary rules out are never sent to a target."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest

from conformance.fuzzing.targeted.demands import group_of
from conformance.fuzzing.targeted.inputs import Input
from conformance.suite.engine import vectors
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import staged

STORED = defaultdict(list)
for group in vectors.load():
    if group.operation.domain:
        STORED[group.operation.name] += [
            Input.of(group.operation, case) for case in group.cases if case.expect != Survival()
        ]


@pytest.mark.parametrize("name", STORED)
def test_every_stored_case_that_demands_an_answer_is_in_the_domain(name):
    for given in STORED[name]:
        with staged(given.operation, given.arguments) as arguments:
            assert given.operation.ruled_out_by(arguments) is None, arguments


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("time_from_utc", {"utc": "2018-01-01T00:00:00"}),
        ("time_from_utc", {"utc": "2018-02-30T00:00:00.000000000"}),
        ("hive_write_dggs", {"latitude": "authalic"}),
        ("hive_read_dggs", {"attributes": []}),
        ("hive_leaf_path", {"shard": "45"}),
        ("hive_leaf_path", {"shard": "41p"}),
        ("hive_is_leaf_path", {"path": "/4/4.zarr"}),
        ("hive_window_bounds", {"schedule": "weekly"}),
        ("hive_window_at", {"schedule": "explicit"}),
        ("moc_encode_bitmap", {"shard": ""}),
        ("moc_decode_bitmap", {"shard": "411", "cell_order": 1}),
        ("moc_make_box", {"cells": []}),
        ("moc_read_box", {"box": [None, "41", None, None]}),
        ("moc_decode_ranges", {"envelope": {"order": "2"}}),
        ("moc_ranges_contain", {"envelope": {}}),
        ("hive_shared_cells", {"first": "no-such-product"}),
    ],
)
def test_what_a_summary_rules_out_makes_no_case(name, change):
    given = STORED[name][0]
    assert group_of(given)
    assert group_of(replace(given, arguments={**given.arguments, **change})) is None


@pytest.mark.parametrize("name", ["hive_leaves", "hive_cells", "hive_coordinate"])
def test_a_store_that_gains_a_schedule_makes_no_case_without_a_window(name):
    given = next(each for each in STORED[name] if not (each.arguments["window"] or each.arguments["product"]))
    store = given.arguments["store"]
    manifest = json.loads(store.content["morton_hive.json"])
    manifest |= {"spec": "morton-hive/2", "temporal": {"schedule": "yearly"}}
    changed = replace(store, content={**store.content, "morton_hive.json": json.dumps(manifest).encode()})
    assert group_of(given)
    assert group_of(replace(given, arguments={**given.arguments, "store": changed})) is None
