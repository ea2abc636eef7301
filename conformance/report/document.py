"""The JSON report, from which every other format is rendered. `report.schema.json` describes it."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from conformance import __version__
from conformance.catalogue import clause, requirements
from conformance.report.findings import Findings, Severity, shown
from conformance.report.ignoring import pattern_for
from conformance.report.wording import headline, remedy
from reference.requirement import Requirement

REPORT_VERSION = 1
Report = dict[str, Any]


def build_report(
    *,
    kind: str,
    subject: Mapping[str, Any],
    settings: Mapping[str, Any],
    command: Sequence[str],
    findings: Findings,
    profiles: Sequence[Mapping[str, Any]] = (),
    suite: str = "",
    strict: bool = False,
    partial: bool = False,
    error: str | None = None,
    ignore: Sequence[str] = (),
) -> Report:
    """Assemble a report, which holds no clock time, so that equal runs give equal files.

    `subject` has at least `name`, `version` and `location`. `partial` says that the user asked for less than
    everything. `error` says why the job could not be finished. Findings that `ignore` matches fail nothing.
    """
    order = {name: index for index, name in enumerate(requirements())}
    keys = sorted(findings.tallies, key=lambda key: (list(Severity).index(key[1]), order[key[0]]))
    marks = {name: {"ignored": pattern} for name, _ in keys if (pattern := pattern_for(name, ignore))}
    failed = (findings.broken() | (findings.broken(Severity.WARNING) if strict else set())) - marks.keys()
    repeat = shlex.join(command)
    specs = {name.split("/")[0] for name in [*findings.checked, *(name for name, _ in keys)]}
    return {
        "report_version": REPORT_VERSION,
        "verdict": "error" if error else "fail" if failed else "pass",
        "error": error,
        "complete": not error,
        "partial": partial,
        "kind": kind,
        "tool": {"name": "mortie-stt-conformance", "version": __version__, "suite": suite},
        "subject": dict(subject),
        "settings": {**settings, "strict": strict},
        "command": repeat,
        "profiles": list(profiles),
        "findings": [_finding(*key, findings, repeat, kind) | marks.get(key[0], {}) for key in keys],
        "not_run": [
            shown(text) + (f" ({count:,})" if count > 1 else "")
            for text, count in sorted(findings.skipped.items())
        ],
        "requirements": [
            {
                "id": each.id,
                "statement": each.statement,
                "checked": findings.checked[each.id],
                "unobservable": each.unobservable,
            }
            for each in requirements().values()
            if each.spec in specs
        ],
    }


def exit_status(report: Report) -> int:
    if report["verdict"] == "error":
        return 2
    passed = report["baseline"]["passed"] if "baseline" in report else report["verdict"] == "pass"
    return 0 if passed else 1


def described(requirement: Requirement) -> dict[str, str]:
    return {
        "requirement": requirement.id,
        "statement": requirement.statement,
        "why": requirement.why,
        "clause": clause(requirement),
        "basis": requirement.basis.value,
    }


def _finding(name: str, severity: Severity, findings: Findings, repeat: str, kind: str) -> dict[str, Any]:
    tally = findings.tallies[name, severity]
    tally.trim()
    extent = {
        "tiles": findings.tiles[name, severity],
        "cases": tally.cases.total(),
        "profiles": dict(sorted(tally.cases.items())),
        "entry_points": dict(sorted(tally.entry_points.items())),
    }
    finding = {
        **described(requirements()[name]),
        "severity": severity.value,
        "count": tally.count,
        "message": tally.samples[0]["message"],
        "samples": [sample | {"repeat": sample["repeat"] or repeat} for sample in tally.samples],
        "digest": f"{tally.digest:032x}",
        "listed": [list(pair) for pair in tally.listed],
        "pictures": [picture for _, picture in tally.pictures],
        **{key: value for key, value in extent.items() if value},
    }
    return {"headline": headline(finding), "remedy": remedy(finding, kind), **finding}
