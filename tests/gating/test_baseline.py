"""A baseline pins which cases fail and how."""

import copy
import tomllib

import pytest

from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.report.baseline import Baseline
from conformance.report.baseline_update import updated
from conformance.report.document import build_report, exit_status
from conformance.report.findings import Findings, Sample, Severity
from tests.adapters import INVALID_PREFIX, PREFIX

KNOWN = {PREFIX: {"a": "1", "b": "2"}, INVALID_PREFIX: {"c": "3"}}
MANY = {PREFIX: {f"case-{number:05}": "1" for number in range(2500)}}


def result(failures, severity=Severity.ERROR, **settings):
    findings = Findings()
    findings.check(requirements()[PREFIX], requirements()[INVALID_PREFIX])
    for name, cases in failures.items():
        for place, actual in cases.items():
            findings.add(requirements()[name], Sample(place, "It is wrong.", actual=actual), severity)
    subject = {"name": "x", "version": "", "location": "x"}
    return build_report(kind="run", subject=subject, settings={}, command=[], findings=findings, **settings)


@pytest.fixture
def record(tmp_path):
    return lambda report, text="": updated(Baseline.parse(tmp_path / "baseline.toml", text), report)


def problems(baseline, report, checked=lambda place: False):
    baseline.apply(report, checked)
    kinds = [each["kind"] for each in report["baseline"]["problems"]]
    assert exit_status(report) == (1 if kinds else 0)
    return kinds


def test_it_turns_the_status_green_and_leaves_the_verdict(record):
    report = result(KNOWN)
    assert problems(Baseline.read(record(result(KNOWN)).path), report) == []
    assert report["verdict"] == "fail"
    assert all(finding["known"] for finding in report["findings"])


@pytest.mark.parametrize(
    ("now", "kinds"),
    [
        ({**KNOWN, PREFIX: {"a": "1", "b": "2", "z": "9"}}, ["new"]),
        ({**KNOWN, "mortie/1/null-word": {"z": "9"}}, ["new"]),
        ({**KNOWN, PREFIX: {"a": "1", "b": "7"}}, ["changed"]),
        ({**KNOWN, PREFIX: {"a": "1"}}, ["fixed"]),
        ({**KNOWN, PREFIX: {"a": "1", "z": "2"}}, ["new", "fixed"]),
        ({PREFIX: KNOWN[PREFIX]}, ["fixed"]),
    ],
)
def test_any_difference_fails(record, now, kinds):
    assert problems(record(result(KNOWN)), result(now)) == kinds


@pytest.mark.parametrize("name", ["mortie/1/null-word", "mortie/1/no-such-thing"])
def test_an_entry_that_matches_nothing_fails(tmp_path, name):
    text = f"version = 1\n[[known]]\nrequirement = '{name}'\nreason = 'old'\ncases = {{a = '1'}}"
    assert problems(Baseline.parse(tmp_path, text), result({})) == ["unmatched"]


def test_a_change_far_into_a_long_value_is_seen(record):
    baseline = record(result({PREFIX: {"a": "x" * 5000 + "1"}}))
    assert len(baseline.text) < 400
    assert problems(baseline, result({PREFIX: {"a": "x" * 5000 + "2"}})) == ["changed"]


def test_failures_too_many_to_list_are_still_pinned(record):
    baseline = record(result(MANY))
    assert problems(baseline, result(MANY)) == []
    for place, kind in (
        ("case-02400", "changed"),
        ("case-00003", "changed"),
        ("zzz", "changed"),
        ("a", "new"),
    ):
        assert problems(baseline, result({PREFIX: {**MANY[PREFIX], place: "2"}})) == [kind]
    fewer = copy.deepcopy(MANY)
    del fewer[PREFIX]["case-02400"]
    assert problems(baseline, result(fewer)) == ["fixed"]
    assert problems(baseline, result({PREFIX: {"zzz": "1"}}, partial=True)) == ["changed"]


def test_a_partial_run_answers_only_for_what_it_ran(record):
    baseline = record(result(KNOWN))
    assert problems(baseline, result({PREFIX: {"a": "1"}}, partial=True), "a".__eq__) == []
    assert problems(baseline, result({}, partial=True), "a".__eq__) == ["fixed"]
    with pytest.raises(CannotRun, match="partial"):
        updated(baseline, result({}, partial=True))
    assert baseline.path.read_text() == baseline.text


def test_warnings_gate_only_a_strict_run(record):
    empty = record(result(KNOWN, Severity.WARNING))
    assert not empty.entries
    assert problems(empty, result(KNOWN, Severity.WARNING)) == []
    assert problems(empty, result(KNOWN, Severity.WARNING, strict=True)) == ["new", "new"]
    strict = record(result(KNOWN, Severity.WARNING, strict=True))
    assert problems(strict, result(KNOWN, Severity.WARNING, strict=True)) == []


def test_an_update_keeps_comments_and_reasons(record):
    text = f"""# The head.
version = 1

# About the one that gets fixed.
[[known]]
requirement = "mortie/1/null-word"
reason = "Soon."
cases = {{ z = "9" }}

# --- Words ---

# About the prefix.
[[known]]
requirement = "{PREFIX}"
reason = "Waits for upstream."  # see their tracker

[known.cases]
# The worst.
a = "1"
b = "0"  # odd
gone = "5"
"""
    fresh = record(result(KNOWN), text)
    assert "gets fixed" not in fresh.text and "gone" not in fresh.text
    for kept in (
        "# The head.\n",
        "# --- Words ---\n",
        "# About the prefix.\n[[known]]",
        '# The worst.\na = "1"',
    ):
        assert kept in fresh.text
    assert 'b = "2"  # odd' in fresh.text and '"Waits for upstream."  # see their tracker' in fresh.text
    assert problems(fresh, result(KNOWN)) == []
    assert record(result(KNOWN), fresh.text).text == fresh.text


def test_hostile_text_stays_text(record):
    failures = {PREFIX: {'"]\n[[known]]\x1b\x7f\u2028\\': "'''\r\n\ud800\x00", "": ""}}
    baseline = record(result(failures))
    assert len(tomllib.loads(baseline.text)["known"]) == 1
    assert problems(record(result(failures), baseline.text), result(failures)) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version = 2", "later release"),
        ("version = 1\n[[known", "Cannot use"),
        (f"version = 1\n[[known]]\nrequirement = '{PREFIX}'\ncases = {{}}", "'reason'"),
        (f"version = 1\n[[known]]\nrequirement = '{PREFIX}'\nreason = 'x'", "'cases'"),
        ("version = 1\n" + f"[[known]]\nrequirement = '{PREFIX}'\nreason = 'x'\ncases = {{}}\n" * 2, "twice"),
    ],
)
def test_a_bad_baseline_is_named(tmp_path, text, words):
    (tmp_path / "b.toml").write_text(text)
    with pytest.raises(CannotRun, match=r"b\.toml") as caught:
        Baseline.read(tmp_path / "b.toml")
    assert words in str(caught.value)
