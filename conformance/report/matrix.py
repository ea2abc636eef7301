"""Implementations against profiles."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from conformance.report import summary
from conformance.report.document import Report

LEGEND = {
    "pass": "the whole profile is claimed, and every case passed",
    "fail": "a case failed, whether or not a baseline knows of it",
    "partial": "nothing failed, but part of the profile is unclaimed or did not run",
    "not claimed": "the target offers none of it",
}
CLAIMS = "A claim is an adapter's. The authors of a library may never have claimed these specifications."


class Cell(NamedTuple):
    state: str
    cases: str = ""
    detail: str = ""


class Row(NamedTuple):
    name: str
    report: Report
    standing: summary.Standing
    cells: list[Cell]
    failing: list[summary.Finding]


class Matrix(NamedTuple):
    profiles: dict[str, str]
    """The summary of each profile that some result claims."""
    unclaimed: list[str]
    rows: list[Row]
    caveats: list[str]


def matrix(reports: Sequence[Report]) -> Matrix:
    claimed = {each["name"] for report in reports for each in summary.claimed_profiles(report)}
    known = {each["name"]: each["summary"] for report in reports for each in report["profiles"]}
    profiles = {name: text for name, text in known.items() if name in claimed}
    titles = Counter(map(summary.title, reports))
    rows = []
    for report in reports:
        name = summary.title(report)
        name += f" ({report['subject']['location']})" if titles[name] > 1 else ""
        failing = [each for each in report["findings"] if summary.fails(report, each)]
        rows.append(
            Row(name, report, summary.standing(report), [_cell(report, p) for p in profiles], failing)
        )
    caveats = [f"{row.name}: {text}" for row in rows for text in summary.caveats(row.report)]
    if len({report["tool"]["suite"] for report in reports} - {""}) > 1:
        caveats.append("These results come from different versions of the suite.")
    return Matrix(profiles, [name for name in known if name not in claimed], rows, caveats)


def _cell(report: Report, name: str) -> Cell:
    profile = next((each for each in report["profiles"] if each["name"] == name), None)
    if profile is None:
        return Cell("not run")
    if profile["verdict"] == "not claimed":
        return Cell("not claimed")
    count = f"{profile['failed']:,} of {profile['cases']:,}" if profile["failed"] else f"{profile['cases']:,}"
    return Cell(summary.profile_state(report, profile), count, summary.profile_detail(profile))
