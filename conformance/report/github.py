"""Prints a report as GitHub annotations: `python -m conformance.report.github RESULT.json`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from conformance.report.document import Report
from conformance.report.failures import failing_severities
from conformance.report.reading import read_report
from conformance.report.shared import condensed
from conformance.report.terminal import finding_text
from conformance.report.wording import worst_first
from conformance.text import printable


def annotations(report: Report) -> Iterator[str]:
    if report["error"]:
        yield _annotation("error", "conformance could not finish", printable(report["error"]))
    for problem in report.get("baseline", {}).get("problems", ()):
        title = f"{problem['requirement']} differs from the baseline"
        yield _annotation("error", title, printable(problem["message"]))
    gating = failing_severities(report["settings"]["strict"])
    for finding in worst_first(condensed(report)):
        if finding["severity"] != "note" and "known" not in finding and "ignored" not in finding:
            level = "error" if finding["severity"] in gating else "warning"
            yield _annotation(level, finding["requirement"], finding_text(report, finding))


def _annotation(level: str, title: str, message: str) -> str:
    title = printable(title).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    message = message.replace("%", "%25").replace("\n", "%0A")
    return f"::{level} title={title}::{message}"


if __name__ == "__main__":
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in annotations(read_report(Path(sys.argv[1]))))
