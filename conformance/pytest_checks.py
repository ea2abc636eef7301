"""The process behind the pytest plugin: takes its options as JSON, and prints the tests to show as JSON."""

import json
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from conformance.errors import CannotRun
from conformance.mutants.engine.causes import name_causes
from conformance.report.baseline import Baseline
from conformance.report.document import Report
from conformance.report.failures import failing_severities
from conformance.report.terminal import finding_text
from conformance.runner.run import Run, Settings
from conformance.text import printable


def _report(
    target: str,
    python: str | None,
    only: list[str] | None,
    baseline: str | None,
    strict: bool,
    no_large: bool,
) -> Report:
    known = Baseline.read(Path(baseline)) if baseline else None
    run = Run(Settings(target, python, only or (), strict=strict, large=not no_large))
    report = run.perform()
    if report["error"]:
        raise CannotRun(report["error"])
    name_causes(report, run)
    if known:
        known.apply(report, run.case_filter())
    return report


def _checks(report: Report) -> Iterator[dict[str, Any]]:
    findings, problems = report["findings"], report.get("baseline", {}).get("problems", [])
    names = [each["id"] for each in report["requirements"] if each["checked"]]
    names += [each["requirement"] for each in (*findings, *problems)]
    gating = failing_severities(report["settings"]["strict"])
    for name in dict.fromkeys(names):
        failed = [each for each in findings if each["requirement"] == name and each["severity"] in gating]
        faults = [finding_text(report, each) for each in failed if "known" not in each]
        faults += [
            printable(f"Baseline, {each['kind']}: {each['message']}")
            for each in problems
            if each["requirement"] == name
        ]
        known = [printable(each["known"]) for each in failed if "known" in each]
        yield {"name": printable(name), "faults": faults, "known": known}
    for number, text in enumerate(report["not_run"], start=1):
        yield {"name": f"not-run-{number}", "not_run": printable(text)}


def _on_stop(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _interrupt_once(*_: object) -> NoReturn:
    """Ctrl-C comes from the terminal and again from the plugin, which must not cut the clean-up short."""
    _on_stop(signal.SIG_IGN)
    raise KeyboardInterrupt


if __name__ == "__main__":
    _on_stop(_interrupt_once)
    try:
        json.dump(list(_checks(_report(**json.loads(sys.argv[1])))), sys.stdout)
    except (CannotRun, OSError) as error:
        sys.exit(printable(str(error)))
