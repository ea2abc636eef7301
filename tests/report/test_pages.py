"""What the pages say, as far as no browser is needed to tell."""

import re
from pathlib import Path

import pytest

from conformance.catalogue import requirements
from conformance.report import coverage, listing, matrix
from conformance.report.findings import Findings, Sample
from conformance.report.reading import read_report
from conformance.report.sections import TITLES
from conformance.runner.run import Run, Settings
from tests.report import examples
from tests.report.examples import rendered

STORED = Path(__file__).parents[1] / "stored/1"


def test_every_section_has_a_title():
    assert {name.rpartition("/")[0] for name in requirements()} == TITLES.keys()
    assert coverage.sections(examples.passing())[0][:2] == ("mortie 1.x §1", "The morton word")


def test_coverage_counts_what_the_validator_checked_in_a_writers_output():
    report = Run(Settings("exact", only=["stt/5/blob-order/orders/spatial"], large=False)).perform()
    states = {each.id: each.state for each in coverage.outcomes(report)}
    assert (states["stt/2/content-address"], states["stt/6/cors"]) == ("met", "unchecked")


def test_a_new_fault_comes_before_a_larger_one_that_is_known():
    report = examples.uneven()
    assert listing.findings_of(report)[0]["requirement"] == examples.WIDESPREAD.id
    report["findings"][1]["known"] = "Reported"
    order = [examples.BROKEN, examples.RARE, examples.WARNED, examples.WIDESPREAD]
    assert [each["requirement"] for each in listing.findings_of(report)] == [each.id for each in order]


def test_the_page_has_every_listed_place_and_says_that_more_exist():
    page = rendered(examples.uneven(), ".html")
    assert len(re.findall(r"^case/far-\d+ via cell_at, cell_at__scalar$", page, re.MULTILINE)) == 500
    assert "lists only the first 1,000 of these 1,200 errors" in page
    assert "More places exist" not in rendered(examples.failing(), ".html")


@pytest.mark.parametrize("broken", [100, 400])
def test_a_hundred_thousand_failures_stay_under_5_mb(broken):
    words = {"layout": "morton", "expected_word": "1", "actual_word": "2"}
    findings = Findings()
    for index in range(100_000 // broken):
        picture = {"lat": index % 180 - 90, "lon": index % 359, "miss_rad": 1e-9, **words}
        place = f"packs/{index:064}.sttp, <tile> 14/{index}/8000"
        findings.add(examples.BROKEN, Sample(place, "Wrong. " * 20, input="x" * 600, picture=picture))
    report = examples.report_of(findings)
    report["findings"] = [
        report["findings"][0] | {"requirement": name} for name in [*requirements()][:broken]
    ]
    page = rendered(report, ".html")
    assert "In all: 100,000 errors" in page
    assert len(page.encode()) < 5_000_000
    assert len(re.findall(r"The JSON report has \d+ more", page)) == broken


def test_the_matrix_has_one_denominator_and_says_what_each_figure_counts():
    sound = examples.profile("geometry", "pass", 27_000)
    sound["distinct"] = {"total": 900, "passed": 900, "failed": 0}
    ours = examples.passing(profiles=[sound], subject={"name": "exact", "version": "1", "location": "exact"})
    table = matrix.matrix([ours, examples.uneven()])
    assert [" ".join(row.cells[0].figure) for row in table.implementations] == [
        "900 passed of 900",
        "600 failed of 900",
    ]
    assert [row.own for row in table.results] == [True, False]
    assert any(note.startswith("Our own: exact 1.") for note in table.notes)


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_validations_are_compared_by_what_they_hold_and_their_worst_fault(suffix):
    text = rendered([examples.dataset(), read_report(STORED / "validate.json")], suffix)
    for words in ("Dataset", "Worst fault", "STT packed format 3; tiles: 12,345", "Damaged (3 errors)"):
        assert words in text
    assert "Implementation" not in text


def test_the_findings_of_a_released_report_are_filed_under_their_profiles():
    report = read_report(STORED / "run.json")
    table = matrix.matrix([report, report])
    failing = {each["name"] for each in report["profiles"] if each["verdict"] == "fail"}
    assert failing
    assert {part.profile["name"] for part in table.results[0].parts if part.findings} == failing
    assert "cannot be compared" in table.caveats[-1]
