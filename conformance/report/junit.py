"""JUnit XML: one suite for each result, and one test for each requirement."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.report import grid, summary
from conformance.report.coverage import Outcome, outcomes
from conformance.report.document import Report
from conformance.text import printable

_SAMPLES = 3


def render(reports: Sequence[Report]) -> str:
    root = Element("testsuites", name="conformance")
    for report in reports:
        _suite(root, report)
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(total, str(len(element.findall(f".//{tag}"))))
    # Some readers require a time. A report holds none, so that equal results give equal files.
    for element in (root, *root, *root.iter("testcase")):
        element.set("time", "0")
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(root: Element, report: Report) -> None:
    suite = _add(root, "testsuite", name=summary.title(report))
    properties = _add(suite, "properties")
    for name, value in [("verdict", summary.standing(report).brief), *summary.provenance(report)]:
        _add(properties, "property", name=name, value=value)

    job = _add(suite, "testcase", classname="job", name="the whole job ran")
    if summary.standing(report).state == "incomplete":
        _add(job, "error", message=report["error"] or summary.standing(report).sentence)
    elif report["partial"]:
        _add(job, "skipped", message=summary.PARTIAL)
    for cell in grid.cells(report):
        _pair(suite, cell)
    for state, name, text in summary.dataset_rows(report):
        case = _add(suite, "testcase", classname="dataset", name=name)
        # A dataset's failures are counted once, under their requirements.
        if state == "incomplete":
            _add(case, "error", message=text)
        else:
            _add(case, "system-out", [state, text])
    for outcome in outcomes(report):
        _requirement(suite, report, outcome)
    for problem in summary.baseline_problems(report):
        name = f"{problem['kind']}: {problem['requirement']}"
        case = _add(suite, "testcase", classname="baseline", name=name)
        _add(case, "failure", message=problem["message"], type=problem["kind"])
    for text in report["not_run"]:
        _add(_add(suite, "testcase", classname="not run", name=text), "skipped", message=text)


def _pair(suite: Element, cell: grid.Cell) -> None:
    case = _add(suite, "testcase", classname="pairs", name=cell.title)
    if cell.state == "fail" and not cell.known:
        _add(case, "failure", cell.details, message=cell.brief, type="error")
    elif cell.state in ("fail", "not run"):
        _add(case, "skipped", cell.details, message="Known failure: " * (cell.state == "fail") + cell.brief)
    else:
        _add(case, "system-out", [cell.brief, *cell.details])


def _requirement(suite: Element, report: Report, outcome: Outcome) -> None:
    case = _add(suite, "testcase", classname=outcome.id.rpartition("/")[0], name=outcome.id)
    failing = [each for each in outcome.findings if summary.fails(report, each)]
    unknown = [each for each in failing if "known" not in each]
    lines = [
        line
        for each in outcome.findings
        for line in (summary.heading(each), *summary.finding_lines(report, each, _SAMPLES), "")
    ]
    if unknown:
        _add(case, "failure", lines, message=summary.heading(unknown[0]), type=unknown[0]["severity"])
    elif failing:
        _add(case, "skipped", lines, message=f"Known failure: {failing[0]['known']}")
    elif outcome.findings:
        _add(case, "system-out", lines)
    elif outcome.why_unchecked:
        _add(case, "skipped", message=outcome.why_unchecked)


def _add(parent: Element, tag: str, lines: Iterable[str] = (), **attributes: str) -> Element:
    """XML cannot hold most control characters, even as references."""
    element = SubElement(parent, tag, {name: printable(value) for name, value in attributes.items()})
    element.text = "\n".join(map(printable, lines))
    return element
