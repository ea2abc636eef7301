"""Several results side by side: implementations against profiles, and datasets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from conformance.report import summary
from conformance.report.document import Report
from conformance.report.listing import findings_of
from conformance.report.wording import Finding

LEGEND = {
    "pass": "the whole profile is claimed, and every case passed",
    "fail": "a case failed, whether or not a baseline knows of it",
    "partial": "nothing failed, but part of the profile is unclaimed or did not run",
    "not claimed": "the target offers none of it",
}
_CLAIMS = "A claim is an adapter's. The authors of a library may never have claimed these specifications."
_OWN = ("exact", "fast")


class Cell(NamedTuple):
    state: str
    figure: tuple[str, ...] = ()
    """Such as `256 failed` and `of 7,735`."""
    lacks: int = 0
    anchor: str = ""


class Part(NamedTuple):
    """A result's errors and warnings in one profile, or those outside any."""

    anchor: str
    profile: Mapping[str, Any] | None
    findings: list[Finding]


class Row(NamedTuple):
    name: str
    anchor: str
    report: Report
    standing: summary.Standing
    own: bool
    """It is one of the kit's own implementations."""
    cells: list[Cell]
    parts: list[Part]
    failing: list[Finding]

    @property
    def overview(self) -> dict[str, str]:
        """What stands in place of the cells, if it has no profiles."""
        facts = dict(summary.facts(self.report))
        held = [f"{name}: {facts[name]}" for name in ("tiles", "leaves") if name in facts]
        return {
            "Holds": "; ".join(filter(None, [facts.get("format"), *held])),
            "Findings": summary.totals(self.report),
            "Worst fault": summary.heading(self.failing[0]) if self.failing else "",
        }


class Matrix(NamedTuple):
    profiles: dict[str, str]
    """The summary of each profile that some result claims."""
    results: list[Row]
    caveats: list[str]
    notes: list[str]

    @property
    def implementations(self) -> list[Row]:
        return [row for row in self.results if row.cells]

    @property
    def others(self) -> list[Row]:
        """The results without profiles, such as validations."""
        return [row for row in self.results if not row.cells]

    @property
    def others_are(self) -> str:
        return "Dataset" if all(row.report["kind"] == "validate" for row in self.others) else "Subject"


def matrix(reports: Sequence[Report]) -> Matrix:
    claimed = {each["name"] for report in reports for each in summary.claimed_profiles(report)}
    known = {each["name"]: each["summary"] for report in reports for each in report["profiles"]}
    profiles = {name: text for name, text in known.items() if name in claimed}
    titles = Counter(map(summary.title, reports))
    rows = []
    for number, report in enumerate(reports, 1):
        name, location = summary.title(report), report["subject"]["location"]
        name += f" ({location})" if titles[name] > 1 and location != name else ""
        rows.append(_row(name, f"result-{number}", report, list(profiles)))
    caveats = [f"{row.name}: {text}" for row in rows for text in summary.caveats(row.report)]
    if len({report["tool"]["suite"] for report in reports} - {""}) > 1:
        caveats.append("These results come from different versions of the suite.")
    if old := [row.name for row in rows if any("distinct" not in each for each in row.report["profiles"])]:
        caveats.append(
            f"The figures of {', '.join(old)} cannot be compared: they are out of the cases that were sent, "
            "once for each entry point. Run again with this release."
        )
    unclaimed = [name for name in known if name not in claimed]
    return Matrix(profiles, rows, caveats, list(_notes(rows, unclaimed)) if profiles else [])


def _row(name: str, anchor: str, report: Report, columns: Sequence[str]) -> Row:
    findings = [each for each in findings_of(report) if each["severity"] != "note"]
    claimed = summary.claimed_profiles(report)
    parts = [Part(f"{anchor}/{each['name']}", each, _within(each["name"], findings)) for each in claimed]
    names = {each["name"] for each in claimed}
    parts.append(Part(anchor, None, [f for f in findings if names.isdisjoint(f.get("profiles", ()))]))
    has_profiles = report["kind"] in ("run", "fuzz")
    return Row(
        name,
        anchor,
        report,
        summary.standing(report),
        own=has_profiles and report["subject"]["location"] in _OWN and report["subject"]["name"] in _OWN,
        cells=[_cell(report, each, f"{anchor}/{each}") for each in columns if has_profiles],
        parts=parts,
        failing=[each for each in findings if summary.fails(report, each)],
    )


def _within(profile: str, findings: Sequence[Finding]) -> list[Finding]:
    """Each finding of the profile, without the samples of others."""
    return [
        {**each, "samples": [sample for sample in each["samples"] if sample.get("profile") == profile]}
        for each in findings
        if profile in each.get("profiles", ())
    ]


def _cell(report: Report, name: str, anchor: str) -> Cell:
    profile = next((each for each in report["profiles"] if each["name"] == name), None)
    if profile is None:
        return Cell("not run")
    if profile["verdict"] == "not claimed":
        return Cell("not claimed")
    sent = {"total": profile["cases"], "failed": profile["failed"], "passed": profile["cases"]}
    counts = profile.get("distinct", sent)
    outcome = "failed" if counts["failed"] else "passed"
    figure = f"{counts[outcome]:,} {outcome}", f"of {counts['total']:,}"
    return Cell(summary.profile_state(report, profile), figure, len(profile["missing"]), anchor)


def _notes(rows: Sequence[Row], unclaimed: Sequence[str]) -> Iterator[str]:
    if any("distinct" in each for row in rows for each in row.report["profiles"]):
        yield (
            "Figures are out of all the profile's cases, whatever the target claims. "
            "A case counts once, and fails if it does through any entry point."
        )
    if own := [row.name for row in rows if row.own]:
        yield (
            f"Our own: {', '.join(own)}. The expected values come from the kit's reference, "
            "so its passes are no independent evidence."
        )
    yield _CLAIMS + (f" Nobody claims {', '.join(unclaimed)}." if unclaimed else "")
