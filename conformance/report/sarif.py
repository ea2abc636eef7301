"""SARIF 2.1.0: one run for each result, and one SARIF result for each finding that is not known.

It keeps to what GitHub code scanning takes, which is less than the standard allows.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from conformance.report import grid, summary
from conformance.report.document import Report
from conformance.report.wording import remedy
from conformance.text import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SAMPLES = 3
_UPDATE = "If the change is intended, run again with --update-baseline."
_JOB_RULES = {
    "job/incomplete": ("The job runs to its end.", "Remove the cause that the message names, and run again."),
    "job/partial": ("No filter or sampling leaves checks out.", "Run without them for a whole verdict."),
    "baseline/new": ("Every failure is in the baseline.", _UPDATE),
    "baseline/changed": ("A known failure fails as the baseline says.", _UPDATE),
    "baseline/fixed": ("The baseline lists no failure that has been fixed.", _UPDATE),
    "baseline/unmatched": ("Every entry of the baseline matches a check.", _UPDATE),
}
Object = dict[str, Any]


def render(reports: Sequence[Report]) -> str:
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [_run(report) for report in reports]}
    return json.dumps(log, indent=1) + "\n"


def _run(report: Report) -> Object:
    # Code scanning ignores `suppressions`, and would open an alert for each known failure.
    unknown = [each for each in report["findings"] if "known" not in each and "ignored" not in each]
    results = [*_job_results(report), *(_finding_result(report, each) for each in unknown)]
    rules = {name: _job_rule(name, *texts) for name, texts in _JOB_RULES.items()}
    rules |= {printable(each["requirement"]): _rule(report, each) for each in report["findings"]}
    standing = summary.standing(report)
    notices = [("error", report["error"])] if report["error"] else []
    notices += [("note", f"Not checked: {text}") for text in report["not_run"]]
    notices += [
        ("note", f"Known failure of {each['requirement']}: {each['known']}")
        for each in report["findings"]
        if "known" in each
    ]
    notices += [("note", f"{cell.title}: {cell.state}: {cell.brief}") for cell in grid.cells(report)]
    notices += [
        ("note", f"{each['requirement']}, {summary.heading(each)}")
        for each in report["findings"]
        if "ignored" in each
    ]
    invocation = {
        "executionSuccessful": standing.state != "incomplete",
        "commandLine": printable(report["command"]),
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)} for level, text in notices
        ],
    }
    driver = {
        "name": printable(report["tool"]["name"]),
        "version": printable(report["tool"]["version"]),
        "rules": [rules[name] for name in dict.fromkeys(each["ruleId"] for each in results)],
    }
    return {
        "tool": {"driver": driver},
        # Code scanning keeps the runs of one upload apart by this id.
        "automationDetails": {"id": f"conformance/{report['kind']}/{_uri(report['subject']['location'])}/"},
        "invocations": [invocation],
        "results": results,
        "properties": {printable(name): printable(text) for name, text in summary.provenance(report)}
        | {"verdict": report["verdict"], "standing": standing.brief, "partial": report["partial"]},
    }


def _job_rule(name: str, statement: str, advice: str) -> Object:
    return {
        "id": name,
        "shortDescription": _message(statement),
        "fullDescription": _message(statement),
        "help": _message(advice),
    }


def _rule(report: Report, finding: summary.Finding) -> Object:
    name = printable(finding["requirement"])
    return {
        "id": name,
        "shortDescription": _message(finding["statement"]),
        "fullDescription": _message(f"{finding['statement']} [{summary.source(finding)}]"),
        "help": _message(finding["why"], remedy(finding, report["kind"]), f"See: conformance explain {name}"),
    }


def _job_results(report: Report) -> Iterator[Object]:
    """Many viewers show results alone, and would take an empty list for a pass."""
    standing = summary.standing(report)
    if standing.state == "incomplete":
        yield _result(report, "job/incomplete", "error", "", report["error"] or standing.sentence)
    if report["partial"]:
        yield _result(report, "job/partial", "note", "", summary.PARTIAL)
    for problem in summary.baseline_problems(report):
        name = problem["requirement"]
        yield _result(report, f"baseline/{problem['kind']}", "error", name, f"{name}: {problem['message']}")


def _finding_result(report: Report, finding: summary.Finding) -> Object:
    level = "error" if summary.fails(report, finding) else finding["severity"]
    lines = [summary.heading(finding), *summary.finding_lines(report, finding, _SAMPLES)]
    result = _result(report, finding["requirement"], level, finding["severity"], *lines)
    result["occurrenceCount"] = max(finding["count"], 1)
    places = dict.fromkeys(printable(sample["place"]) for sample in finding["samples"])
    result["locations"][0]["logicalLocations"] = [{"fullyQualifiedName": place} for place in places]
    return result


def _result(report: Report, rule: str, level: str, variant: str, *lines: str) -> Object:
    # Code scanning drops a result that has no file, so each is pinned to the target or dataset.
    region = {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1}
    place = {"artifactLocation": {"uri": _uri(report["subject"]["location"])}, "region": region}
    identity = printable(f"{rule} {variant}".strip())
    # The only fingerprint by which code scanning follows an alert from one upload to the next.
    line_hash = f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}:1"
    return {
        "ruleId": printable(rule),
        "level": level,
        "message": _message(*lines),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"requirement/v1": identity, "primaryLocationLineHash": line_hash},
    }


def _message(*lines: str) -> Object:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](uri)` as a link."""
    text = "\n".join(map(printable, lines))
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "]\\(")}


def _uri(location: str) -> str:
    """Code scanning rejects a whole file for one scheme other than `file`, so a URL becomes host/path."""
    if re.match(r"[A-Za-z]:[\\/]", location):
        return f"file:///{location[:2]}" + quote(printable(location[2:].replace("\\", "/")))
    location = printable(location)
    if url := re.match(r"([a-z][a-z0-9]*)://", location, re.IGNORECASE):
        rest = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", location[url.end() :])
        return ("file://" if url[1].lower() == "file" else "") + quote(rest or ".", safe="/%")
    return ("file://" if location.startswith("/") else "") + quote(location or ".")
