"""Writers against readers: how a pair is counted, and what every format says of it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from conformance.report.document import Report
from conformance.report.findings import Severity, shown
from conformance.text import counted


class Outcome(StrEnum):
    """What became of one dataset between a writer and a reader. Of several, the first stands."""

    READER = "reader"
    TEXT = "text"
    WRITER = "writer"
    UNCLAIMED = "unclaimed"
    OVER_LIMIT = "over_limit"
    UNTRIED = "untried"
    READ = "read"


_BLAMED = (Outcome.WRITER, Outcome.READER, Outcome.TEXT)
_TERMS = {
    Outcome.WRITER: ("writer", "the file is missing or invalid, or does not hold what the writer was given"),
    Outcome.READER: ("reader", "the file is valid, and was misread"),
    Outcome.TEXT: ("text", "both are lawful and still disagree, which is a gap in the specification"),
    Outcome.UNCLAIMED: ("unclaimed", "the reader cleanly refused a capability that it does not claim"),
    Outcome.OVER_LIMIT: ("over limit", "the file is beyond a limit that the reader declares"),
    Outcome.UNTRIED: ("not tried", "the reader was not asked"),
}


@dataclass
class Pair:
    """What one reader made of one writer's datasets."""

    datasets: int = 0
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    read_anyway: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    causes: dict[tuple[str, ...], dict[str, Any]] = field(default_factory=dict)

    def count(self, outcome: Outcome, reason: str, writer_at_fault: bool) -> None:
        self.datasets += 1
        if writer_at_fault:
            # A valid file with the wrong contents can be misread too.
            self.outcomes.update({Outcome.WRITER, outcome}.intersection(_BLAMED))
            self.read_anyway += outcome is Outcome.READ
        else:
            self.outcomes[outcome] += 1
            self.reasons.update([reason] if reason else [])

    def explain(self, blame: Outcome, requirement: str, severity: Severity, place: str, message: str) -> None:
        first = {"blame": blame.value, "requirement": requirement, "severity": severity.value, "count": 0}
        first |= {"place": shown(place), "message": shown(message)}
        self.causes.setdefault((blame, requirement, severity), first)["count"] += 1

    def form(self) -> dict[str, Any]:
        """As the JSON report holds it."""
        return {
            "datasets": self.datasets,
            "outcomes": {each.value: self.outcomes[each] for each in Outcome},
            "read_anyway": self.read_anyway,
            "reasons": dict(self.reasons),
            "causes": sorted(self.causes.values(), key=lambda each: _BLAMED.index(each["blame"])),
        }


class Cell(NamedTuple):
    title: str
    state: str
    """`pass`, `fail`, `warning`, `partial` or `not run`."""
    brief: str
    details: list[str]
    known: bool
    """A baseline knows each of its causes."""


class Grid(NamedTuple):
    title: str
    readers: list[str]
    rows: dict[str, list[Cell]]
    """By writer."""


def grids(report: Report) -> list[Grid]:
    """One for each kind of data, and none unless the report is from `interop`."""
    found: dict[str, Grid] = {}
    for pair in report.get("pairs", ()):
        grid = found.setdefault(pair["data"], Grid(f"{pair['data']}s", [], {}))
        if pair["reader"] not in grid.readers:
            grid.readers.append(pair["reader"])
        grid.rows.setdefault(pair["writer"], []).append(_cell(report, pair))
    return list(found.values())


def table(grid: Grid) -> list[list[tuple[str, str]]]:
    """Text and state, by row. The names of writers and readers have no state."""
    head = [(name, "") for name in (grid.title, *grid.readers)]
    return [head] + [
        [(name, ""), *((f"{cell.state}: {cell.brief}", cell.state) for cell in row)]
        for name, row in grid.rows.items()
    ]


def cells(report: Report) -> list[Cell]:
    return [_cell(report, pair) for pair in report.get("pairs", ())]


def legend(report: Report) -> list[str]:
    """The terms that its cells use."""
    used = [each for each in _TERMS if any(pair["outcomes"][each] for pair in report.get("pairs", ()))]
    return [
        "Rows write and columns read. Figures count datasets.",
        *(": ".join(_TERMS[each]) for each in used),
    ]


def verdict(report: Report) -> tuple[str, str, str] | None:
    """The state, a brief and a sentence, unless the job failed for a reason that no cell shows."""
    states = Counter(cell.state for cell in cells(report))
    pairs, partial = counted(states.total(), "pair"), ", partial run" * report["partial"]
    if report["verdict"] == "fail":
        brief = f"fails {states['fail']} of {pairs}"
        return (
            ("fail", brief + partial, f"{brief.capitalize()} of a writer and a reader.")
            if states["fail"]
            else None
        )
    if states["pass"] == states.total() and not partial:
        return "pass", f"passes {pairs}", "Every reader read all that every writer wrote."
    brief = f"passes {states['pass']} of {pairs}"
    where = " in the part that was checked" * report["partial"]
    return "partial", f"no errors, {brief}{partial}", f"No errors{where}: {brief} in full."


def _cell(report: Report, pair: Mapping[str, Any]) -> Cell:
    outcomes, total = pair["outcomes"], pair["datasets"]
    parts = [f"{term} {outcomes[each]:,}" for each, (term, _) in _TERMS.items() if outcomes[each]]
    if outcomes[Outcome.WRITER] or outcomes[Outcome.READER]:
        state = "fail"
    elif outcomes[Outcome.TEXT]:
        state = "fail" if report["settings"].get("strict") else "warning"
    elif not total:
        state = "not run"
    else:
        state = "partial" if parts or not report["complete"] else "pass"
    read = f"{outcomes[Outcome.READ]:,} of {total:,}" if parts else f"{total:,}"
    known = {(each["requirement"], each["severity"]): each.get("known") for each in report["findings"]}
    reasons = [known.get((each["requirement"], each["severity"])) for each in pair["causes"]]
    return Cell(
        f"{pair['data']}s from {pair['writer']} to {pair['reader']}",
        state,
        ", ".join([f"{read} read", *parts]) if total else "no dataset",
        list(_details(pair, reasons)),
        all(reasons),
    )


def _details(pair: Mapping[str, Any], known: list[str | None]) -> Iterator[str]:
    for cause, reason in zip(pair["causes"], known, strict=True):
        told = f"Known: {reason}" if reason else cause["message"]
        yield f"{cause['blame']}, {cause['requirement']} ({cause['count']:,}): {told}"
    if pair["read_anyway"]:
        yield f"Of the writer's faulty datasets, the reader read {pair['read_anyway']:,} as the oracle does."
    yield from (f"{reason} ({count:,})" for reason, count in pair["reasons"].items())
