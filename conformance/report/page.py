"""One HTML file that needs nothing else."""

from collections.abc import Sequence

from conformance.report import binary, charts, coverage, summary
from conformance.report.document import Report
from conformance.report.matrix import CLAIMS, LEGEND, matrix
from conformance.report.templating import fill

_FEW_FINDINGS = 2
_PAGE_SAMPLES = 300
_PAGE_MARKS = 4000


def render(report: Report) -> str:
    findings = _thinned(report["findings"])
    weighty = [each for each in findings if each["severity"] != "note"]
    covered = report["subject"].get("facts", {}).get("coverage", [])
    # The overview is enough if it shows one finding alone.
    located = [each for each in weighty if each["pictures"]]
    return fill(
        "report.html.j2",
        report=report,
        summary=summary,
        binary=binary,
        sections=coverage.sections(report),
        overview=charts.charts(weighty, covered),
        findings=[(each, charts.charts([] if located == [each] else [each])) for each in findings],
        unfold_first=0 < len(weighty) <= _FEW_FINDINGS,
        base_cells=charts.base_cell_edges(),
        healpix=any(each["id"].startswith("mortie/") for each in report["requirements"]),
    )


def render_matrix(reports: Sequence[Report]) -> str:
    return fill("matrix.html.j2", matrix=matrix(reports), summary=summary, legend=LEGEND, claims=CLAIMS)


def _thinned(findings: Sequence[summary.Finding]) -> list[summary.Finding]:
    """Share out the page's room. Any leading part of the pictures is an even selection."""
    samples = max(_PAGE_SAMPLES // max(len(findings), 1), 1)
    marks = max(_PAGE_MARKS // max(sum(bool(each["pictures"]) for each in findings), 1), 1)
    return [
        {**each, "samples": each["samples"][:samples], "pictures": each["pictures"][:marks]}
        for each in findings
    ]
