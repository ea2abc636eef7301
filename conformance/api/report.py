"""A typed view of the JSON report."""

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeAlias

from conformance.api.arguments import Location
from conformance.report import document, summary
from conformance.text import printable

Verdict: TypeAlias = Literal["pass", "fail", "error"]


@dataclass(frozen=True)
class Sample:
    """One place where a requirement is broken."""

    place: str
    message: str
    input: str
    expected: str
    actual: str
    repeat: str


@dataclass(frozen=True)
class Finding:
    """All breaches of one requirement at one severity."""

    requirement: str
    severity: Literal["error", "warning", "note"]
    count: int
    message: str
    statement: str = field(repr=False)
    samples: list[Sample] = field(repr=False)
    ignored: bool
    known: bool

    @classmethod
    def of(cls, found: Mapping[str, Any]) -> "Finding":
        samples = [Sample(*(each[key.name] for key in fields(Sample))) for each in found["samples"]]
        return cls(
            found["requirement"],
            found["severity"],
            found["count"],
            found["message"],
            found["statement"],
            samples,
            ignored="ignored" in found,
            known="known" in found,
        )


@dataclass(frozen=True, repr=False)
class Report:
    document: dict[str, Any]
    """The JSON report."""
    visited: Callable[[str], bool] = field(default=lambda place: False, compare=False)
    """For a baseline: which places a partial run checked."""
    unjudged: Sequence[str] = ()
    """Why some of the data has no verdict."""

    @property
    def verdict(self) -> Verdict:
        verdict: Verdict = self.document["verdict"]
        return verdict

    @property
    def error(self) -> str | None:
        """Why the verdict is `error`."""
        error: str | None = self.document["error"]
        return error

    @property
    def findings(self) -> list[Finding]:
        return [Finding.of(each) for each in self.document["findings"]]

    @property
    def not_run(self) -> list[str]:
        return list(self.document["not_run"])

    @property
    def datasets(self) -> dict[str, Verdict]:
        """The verdict on each location, if there were several."""
        return {each["location"]: each["verdict"] for each in self.document.get("datasets", ())}

    @property
    def exit_status(self) -> int:
        """The command's, which alone takes account of a baseline."""
        return document.exit_status(self.document)

    def write(self, path: Location) -> None:
        """The extension names the format, as with `--report`."""
        from conformance.report.formats import write_report

        write_report(self.document, Path(path))

    def __bool__(self) -> bool:
        """Otherwise `assert validate_dataset(...)` could never fail."""
        return self.exit_status == 0

    def __repr__(self) -> str:
        detail = self.error or summary.totals(self.document)
        return printable(f"<Report {self.verdict}, {summary.title(self.document)}: {detail}>")

    def _repr_html_(self) -> str:
        """The frame keeps the page's styles and script out of the notebook."""
        from conformance.report.page import render

        # Without a base of its own, a link in the frame would load the notebook.
        page = html.escape(render(self.document).replace("<head>", '<head><base href="about:srcdoc">', 1))
        style = "width:100%;height:36em;border:0;resize:vertical"
        frame = f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
        return f"<p>{html.escape(repr(self)[1:-1])}</p>{frame}"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `report` holds what had been found."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
