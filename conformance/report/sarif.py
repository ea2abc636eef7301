"""SARIF 2.1.0: one run for each result, and one SARIF result for each finding."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from conformance.report import summary
from conformance.report.document import Report
from conformance.text import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SAMPLES = 3
_JOB_RULES = {
    "job/incomplete": "The job runs to its end.",
    "job/partial": "No filter or sampling leaves checks out.",
    "baseline/new": "Every failure is in the baseline.",
    "baseline/changed": "A known failure fails as the baseline says.",
    "baseline/fixed": "The baseline lists no failure that has been fixed.",
    "baseline/unmatched": "Every entry of the baseline matches a check.",
}
Object = dict[str, Any]


def render(reports: Sequence[Report]) -> str:
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [_run(report) for report in reports]}
    return json.dumps(log, indent=1) + "\n"


def _run(report: Report) -> Object:
    results = [*_job_results(report), *(_finding_result(report, each) for each in report["findings"])]
    rules = {name: {"id": name, "shortDescription": _message(text)} for name, text in _JOB_RULES.items()}
    rules |= {printable(each["requirement"]): _rule(each) for each in report["findings"]}
    standing = summary.standing(report)
    notices = [("error", report["error"])] if report["error"] else []
    notices += [("note", f"Not checked: {text}") for text in report["not_run"]]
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


def _rule(finding: summary.Finding) -> Object:
    name = printable(finding["requirement"])
    return {
        "id": name,
        "shortDescription": _message(finding["statement"]),
        "fullDescription": _message(f"{finding['statement']} [{summary.source(finding)}]"),
        "help": _message(finding["why"], f"See: conformance explain {name}"),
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
    lines = [summary.headline(finding), *summary.finding_lines(finding, _SAMPLES)]
    result = _result(report, finding["requirement"], level, finding["severity"], *lines)
    result["occurrenceCount"] = max(finding["count"], 1)
    places = dict.fromkeys(printable(sample["place"]) for sample in finding["samples"])
    result["locations"][0]["logicalLocations"] = [{"fullyQualifiedName": place} for place in places]
    if "known" in finding:
        justification = printable(finding["known"])
        result["suppressions"] = [{"kind": "external", "status": "accepted", "justification": justification}]
    return result


def _result(report: Report, rule: str, level: str, variant: str, *lines: str) -> Object:
    # Code scanning drops a result that has no file, so each is pinned to the target or dataset.
    place = {"artifactLocation": {"uri": _uri(report["subject"]["location"])}}
    return {
        "ruleId": printable(rule),
        "level": level,
        "message": _message(*lines),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"requirement/v1": printable(f"{rule} {variant}".strip())},
    }


def _message(*lines: str) -> Object:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](uri)` as a link."""
    text = "\n".join(map(printable, lines))
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "]\\(")}


def _uri(location: str) -> str:
    location = printable(location)
    if re.match(r"(https?|s3|gs|az|file)://", location):
        return quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", location), safe="/:%")
    return ("file://" if location.startswith("/") else "") + quote(location or ".")
