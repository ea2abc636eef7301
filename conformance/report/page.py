"""One HTML file that needs nothing else."""

from collections.abc import Sequence

from conformance.report import binary, charts, coverage, listing, matrix, summary, wording
from conformance.report.document import Report
from conformance.report.shared import condensed
from conformance.report.templating import fill
from conformance.report.wording import Finding
from reference.mortie.ellipsoid import AUTHALIC, SPHERICAL

_FEW_FINDINGS = 2
_PAGE_MARKS = 4000
_MODULES = {"summary": summary, "wording": wording, "binary": binary}


def render(report: Report) -> str:
    findings = _with_fewer_marks(listing.findings_of(report))
    entries = listing.entries([("", each) for each in findings])
    weighty = [each for each in findings if each["severity"] != "note"]
    facts = report["subject"].get("facts", {})
    convention = SPHERICAL if facts.get("latitude") == SPHERICAL else AUTHALIC
    # The overview is enough if it shows one finding alone.
    located = [each for each in weighty if each["pictures"]]
    own_charts = [
        charts.charts([each] if entry.drawn and located != [each] else [], convention=convention)
        for each, entry in zip(findings, entries, strict=True)
    ]
    anchors = {(each.finding["requirement"], each.finding["severity"]): each.anchors[0] for each in entries}
    return fill(
        "report.html.j2",
        **_MODULES,
        report=report,
        entries=list(zip(entries, own_charts, strict=True)),
        worst=[(each, _anchor(each, report, anchors)) for each in _worst(report)],
        sections=coverage.sections(report),
        overview=charts.charts(weighty, facts.get("coverage_cells", facts.get("coverage", [])), convention),
        unfold_first=0 < len(weighty) <= _FEW_FINDINGS,
        base_cells=charts.base_cell_edges(),
        healpix=any(each["id"].startswith("mortie/") for each in report["requirements"]),
    )


def render_matrix(reports: Sequence[Report]) -> str:
    table = matrix.matrix(reports)
    found = [(part.anchor, each) for row in table.results for part in row.parts for each in part.findings]
    listed = listing.entries([(f"{anchor}/", each) for anchor, each in found])
    entries: dict[str, list[listing.Entry]] = {}
    for (anchor, _), entry in zip(found, listed, strict=True):
        entries.setdefault(anchor, []).append(entry)
    return fill("matrix.html.j2", **_MODULES, matrix=table, entries=entries, legend=matrix.LEGEND)


def _worst(report: Report) -> list[Finding]:
    """The faults behind the verdict, or else the warnings. A difference that findings share counts once."""
    weighty = wording.worst_first(each for each in condensed(report) if each["severity"] != "note")
    failing = [each for each in weighty if summary.fails(report, each)]
    return failing or weighty


def _anchor(fault: Finding, report: Report, anchors: dict[tuple[str, str], str]) -> str:
    if "findings" in fault:
        return f"shared/{[each['sample'] for each in report['shared']].index(fault['sample']) + 1}"
    return anchors[fault["requirement"], fault["severity"]]


def _with_fewer_marks(findings: Sequence[Finding]) -> list[Finding]:
    """Any leading part of the pictures is an even selection."""
    marks = max(_PAGE_MARKS // max(sum(bool(each["pictures"]) for each in findings), 1), 1)
    return [{**each, "pictures": each["pictures"][:marks]} for each in findings]
