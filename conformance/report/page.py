"""One HTML file that needs nothing else."""

from collections.abc import Sequence

from conformance.report import binary, charts, coverage, summary
from conformance.report.document import Report
from conformance.report.matrix import CLAIMS, LEGEND, matrix
from conformance.report.templating import fill


def render(report: Report) -> str:
    weighty = [each for each in report["findings"] if each["severity"] != "note"]
    covered = report["subject"].get("facts", {}).get("coverage", [])
    return fill(
        "report.html.j2",
        report=report,
        summary=summary,
        binary=binary,
        sections=coverage.sections(report),
        overview=charts.charts(weighty, covered),
        findings=[(each, charts.charts([each])) for each in report["findings"]],
        base_cells=charts.base_cell_edges(),
        healpix=any(each["id"].startswith("mortie/") for each in report["requirements"]),
    )


def render_matrix(reports: Sequence[Report]) -> str:
    return fill("matrix.html.j2", matrix=matrix(reports), summary=summary, legend=LEGEND, claims=CLAIMS)
