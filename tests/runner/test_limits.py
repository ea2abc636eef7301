"""Cases beyond a target's declared limits are left out, and the report says so."""

import pytest

from conformance.forge.stt.recipe import PLAIN_FORMS, Piece, Recipe
from conformance.report.findings import Severity
from conformance.runner.delivery import Answer
from conformance.runner.judging import judge
from conformance.runner.limits import beyond
from conformance.runner.run import Run, Settings
from conformance.suite.demands import LIMITS, demands
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Case, Dataset, Group
from conformance.suite.engine.expectation import Refusal, Survival, Value
from conformance.suite.engine.registry import operations
from conformance.targets.messages import Reply
from reference.stt.constants import GeometryKind
from reference.stt.features import Feature, Layer, Tile
from tests.adapters import write

SHALLOW = "def word_order(word):\n    return min(word & 63, 15)\n"


def run(folder, source, **settings):
    return Run(Settings(write(folder, source), **settings)).perform()


def demanded(name, given, expect=None, **datasets):
    case = Case("", given, expect or Survival(), datasets=datasets)
    return demands(operations()[name], case, frozenset(LIMITS))


def failed(report):
    return sum(each["count"] for each in report["findings"] if each["severity"] == "error")


def test_only_faults_within_the_limit_are_found(tmp_path):
    unlimited = run(tmp_path, SHALLOW, random=200)
    report = run(tmp_path, SHALLOW + "LIMITS = {'max_order': 15}", random=200)
    assert failed(report) < failed(unlimited)
    # It still accepts invalid words, which have no order.
    assert {each["requirement"] for each in report["findings"]} < {
        each["requirement"] for each in unlimited["findings"]
    }
    assert any("max_order = 15" in line for line in report["not_run"]) and not report["partial"]


def test_a_limit_makes_the_profile_partial_only_if_it_leaves_something_out(tmp_path):
    folder = vectors.SHIPPED.parent
    source = (
        f"import sys; sys.path.append({str(folder)!r})\nfrom conformance.targets.adapters.exact import *\n"
    )
    for deepest, verdict in ((3, "partial"), (29, "pass")):
        report = run(tmp_path, f"{source}LIMITS = {{'max_order': {deepest}}}", only=["hive-names"])
        assert {each["name"]: each["verdict"] for each in report["profiles"]}["hive-names"] == verdict


def test_blocks_of_generated_cases_keep_to_the_limit(tmp_path):
    source = f"{SHALLOW}LIMITS = {{'max_order': 28}}\ndef point_at(*_): open(__file__ + '.asked', 'w')\n"
    report = run(tmp_path, source, random=1010)
    assert report["complete"] and not list(tmp_path.glob("*.asked"))


@pytest.mark.parametrize(
    ("limits", "told"),
    [("{'max_ordr': 1}", "Did you mean max_order?"), ("{'max_order': '15'}", "max_order is ignored")],
)
def test_a_slip_is_named_and_limits_nothing(tmp_path, limits, told):
    report = run(tmp_path, f"{SHALLOW}LIMITS = {limits}")
    assert failed(report) == failed(run(tmp_path, SHALLOW + "LIMITS = (1, 2)"))
    assert any(told in line for line in report["not_run"])


@pytest.mark.parametrize(
    ("name", "given", "result", "order"),
    [
        ("word_coarsen", {"word": str(1 << 60 | 7), "order": 2}, "0", 7),
        ("word_from_legacy", {"legacy": "111"}, str(1 << 60 | 2), 2),
        ("word_from_decimal", {"text": "-31234"}, "0", 4),
        ("word_from_nested", {"nested": "0", "order": 30}, "0", 29),
        ("point_at", {"lat": "0", "lon": "0"}, "0", 29),
        ("moc_make_box", {"shard": "11", "cells": ["1123"]}, {}, 3),
        ("hive_leaf_path", {"shard": "11", "window": "2121"}, "", 1),
        ("toc_is_range", {"word": str(1 << 60 | 7)}, True, None),
    ],
)
def test_the_order_that_a_case_demands(name, given, result, order):
    assert demanded(name, given, Value(result)).get("max_order") == order


def test_what_a_dataset_demands():
    layer = Layer("a", GeometryKind.POINT, tuple(Feature(row, 0, 1, (0.0, 0.0), {}) for row in range(3)), {})
    pieces = [Piece(Tile(zoom=z, x=0, y=0, time_start=0, layers=(layer,)), [PLAIN_FORMS]) for z in (2, 9)]
    dataset = Dataset("d", Recipe(pieces, {"directory.layout": "paged", "directory.pageEntries": 1}).files)
    found = demanded("stt_read", {}, dataset=dataset)
    assert found.pop("max_pack_bytes") > found.pop("max_tile_bytes") > 0
    assert found == {
        "max_zoom": 9,
        "max_tile_features": 3,
        "max_directory_entries": 2,
        "max_directory_pages": 2,
    }
    assert "max_tile_features" not in demanded("stt_list", {}, dataset=dataset)
    assert demanded("stt_read", {}, Refusal(), dataset=dataset) == {"max_zoom": 9}


def test_every_stored_case_can_be_measured():
    nothing = dict.fromkeys(LIMITS, 0)
    cases = [(group.operation, case) for group in vectors.load() for case in group.cases[:2]]
    limited = {operation.profile.name for operation, case in cases if beyond(nothing, operation, case)}
    assert {operation.profile.name for operation, _ in cases} - limited == {"toc"}


@pytest.mark.parametrize(("entries", "severity"), [(4096, Severity.ERROR), (4097, Severity.WARNING)])
def test_a_refusal_at_a_lawful_cap_is_no_error(entries, severity):
    operation = operations()["stt_decode_directory"]
    case = Case("many", {"data": ""}, Value([{}] * entries))
    group = Group(operation.requirement, operation, "g", "", [case])
    assert judge(group, case, Answer(Reply("rejected", "too many"))).severity is severity
    assert judge(group, case, Answer(Reply("error", "too many"))).severity is Severity.ERROR
