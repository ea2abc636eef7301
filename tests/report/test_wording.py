"""Each format says what went wrong, how widely and what to do."""

import json
from pathlib import Path

import pytest

from conformance.catalogue import requirements
from conformance.explanation import explain
from conformance.report.failures import failures_in
from conformance.report.findings import Findings, Sample, Severity, sample_form
from conformance.report.github import annotations
from conformance.report.reading import read_report
from conformance.report.summary import profile_score
from conformance.report.terminal import print_summary
from conformance.report.wording import remedy, values
from conformance.runner.run import Run, Settings
from reference import units
from reference.stt.requirements.objects import CRC
from tests.report.examples import BROKEN, MET, WARNED, rendered, report_of

TWO_WAYS = """
def word_order(word):
    return 99

def word_order__again(word):
    return 98
"""


def damaged(kind="validate", place="packs/a, bytes 8 to 99, tile 0/0/0@0", unit=units.CRC32C):
    findings = Findings()
    findings.add(CRC, Sample(place, "the blob fails its checksum", expected="0x1", actual="0x2", unit=unit))
    findings.affect(CRC, 21_504)
    return report_of(findings, kind=kind)


def unwrapped(text):
    return " ".join(text.replace("\\", "").split())


@pytest.mark.parametrize(("kind", "fix"), [("validate", CRC.fix_data), ("run", CRC.fix_code)])
def test_every_format_has_the_fault_its_extent_and_the_remedy(kind, fix, capsys):
    report = damaged(kind)
    print_summary(report)
    texts = [capsys.readouterr().out, *annotations(report)]
    texts += [rendered(report, suffix) for suffix in (".md", ".xml", ".sarif")]
    for text in map(unwrapped, texts):
        for part in (fix, "The blob fails its checksum", "21,504 tiles, 1 error", "stored 0x1 (CRC-32C)"):
            assert part in text
    assert fix in unwrapped(explain(CRC.id))


def test_a_released_report_takes_its_remedies_from_the_catalogue():
    stored = (Path(__file__).parents[1] / "stored/1").rglob("*.json")
    reports = [read_report(path) for path in stored if "report_version" in json.loads(path.read_bytes())]
    pairs = [(report, each) for report in reports for each in report["findings"]]
    assert pairs
    for report, finding in pairs:
        requirement = requirements()[finding["requirement"]]
        fix = requirement.fix_data if report["kind"] == "validate" else requirement.fix_code
        rules = json.loads(rendered(report, ".sarif"))["runs"][0]["tool"]["driver"]["rules"]
        assert "remedy" not in finding
        assert "known" in finding or any(fix in rule["help"]["text"] for rule in rules)


def test_a_target_that_refuses_valid_input_is_told_so_first():
    findings = Findings()
    findings.add(BROKEN, Sample("a", "The target refused a valid input.", actual="rejected: too big"))
    fix = remedy(report_of(findings)["findings"][0], "run")
    assert fix.startswith("Do not refuse this input") and fix.endswith(BROKEN.fix_code)


def test_the_terminal_ends_with_the_worst_error_and_the_verdict(capsys):
    findings = Findings()
    findings.add(BROKEN, Sample("a", "Often."), count=50)
    findings.add(MET, Sample("b", "Once."))
    findings.add(WARNED, Sample("c", "Nearly."), Severity.WARNING, 1000)
    findings.skip("The moon")
    print_summary(report_of(findings))
    heads = [line.split()[:2] for line in capsys.readouterr().out.splitlines() if line[:1].strip()]
    order = [["warning", WARNED.id], ["error", MET.id], ["error", BROKEN.id]]
    assert heads == [["not", "run"], *order, ["FAIL", "subject"]]


def test_units_and_ranges_leave_what_a_baseline_pins():
    before, now = damaged(place="packs/a, byte 8, tile 0/0/0@0", unit=None), damaged()
    assert failures_in(before) == failures_in(now)
    assert before["findings"][0]["digest"] == now["findings"][0]["digest"]


@pytest.mark.parametrize(
    ("unit", "expected", "actual", "texts"),
    [
        (units.BYTES, 2048, 1, ["2,048 bytes", "1 byte"]),
        (units.BYTES, "at most 9", "more", ["at most 9 bytes", "more"]),
        (units.VERSION, 3, "absent", ["version 3", "absent"]),
        (units.TIME, 1500, 2**62, ["1500 ms (1970-01-01 00:00:01.500 UTC)", f"{2**62:,} ms"]),
        (units.BLAKE3, None, "ab", ["ab (BLAKE3)"]),
    ],
)
def test_values_carry_units(unit, expected, actual, texts):
    sample = sample_form(Sample("here", "", expected=expected, actual=actual, unit=unit))
    assert [text for _, text in values(sample)] == texts


def test_a_case_counts_once_and_names_its_entry_points(tmp_path):
    (target := tmp_path / "target.py").write_text(TWO_WAYS)
    report, sound = (
        Run(Settings(name, only=["mortie/1/order-suffix"], large=False)).perform()
        for name in (str(target), "exact")
    )
    (finding,), words = report["findings"], report["profiles"][0]
    cases = finding["count"] // 2
    assert finding["headline"] == "word_order gave a wrong result"
    assert (finding["cases"], finding["profiles"]) == (cases, {"words": cases})
    assert finding["entry_points"] == {"word_order": cases, "word_order__again": cases}
    assert len({each["case"] for each in finding["samples"]}) == min(cases, 10)
    assert all(each["entry_points"] == ["word_order", "word_order__again"] for each in finding["samples"])
    assert words["failed"] == 2 * cases
    assert words["distinct"].pop("optional") > sound["profiles"][0]["distinct"]["optional"] == 0
    assert words["distinct"] == {
        "total": sound["profiles"][0]["distinct"]["total"],
        "passed": 0,
        "failed": cases,
    }


@pytest.mark.parametrize(("passed", "ending"), [(7, ", 3 optional not run"), (6, ", 4 not run")])
def test_a_score_says_when_only_optional_cases_did_not_run(passed, ending):
    distinct = {"total": 10, "passed": passed, "failed": 0, "optional": 3}
    assert profile_score({"distinct": distinct}).endswith(ending)


def test_a_run_gives_units(tmp_path):
    (target := tmp_path / "target.py").write_text("def stt_decode_directory(*_): return []")
    report = Run(Settings(str(target), only=["stt_decode_directory"], large=False)).perform()
    samples = [each for finding in report["findings"] for each in finding["samples"]]
    assert ["1 entry", "0 entries"] in [each.get("with_units") for each in samples]
