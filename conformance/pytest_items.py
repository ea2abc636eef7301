"""One run of the suite, seen as pytest items."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from conformance.errors import CannotRun
from conformance.mutants.engine.causes import name_causes
from conformance.report.baseline import Baseline
from conformance.report.document import Report
from conformance.report.failures import failing_severities
from conformance.report.terminal import finding_text
from conformance.runner.run import Run, Settings
from conformance.text import printable


class Requirements(pytest.Collector):
    """The run is made while collecting, since only it can tell which requirements the target meets."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            report = self._report()
        except CannotRun as error:
            raise self.CollectError(printable(str(error))) from None
        findings, problems = report["findings"], report.get("baseline", {}).get("problems", [])
        names = [each["id"] for each in report["requirements"] if each["checked"]]
        names += [each["requirement"] for each in (*findings, *problems)]
        gating = failing_severities(report["settings"]["strict"])
        for name in dict.fromkeys(names):
            failed = [each for each in findings if each["requirement"] == name and each["severity"] in gating]
            faults = [finding_text(each) for each in failed if "known" not in each]
            faults += [
                printable(f"Baseline, {each['kind']}: {each['message']}")
                for each in problems
                if each["requirement"] == name
            ]
            known = [printable(each["known"]) for each in failed if "known" in each]
            yield Check.from_parent(self, name=printable(name), faults=faults, known=known)
        for number, text in enumerate(report["not_run"], start=1):
            yield Check.from_parent(self, name=f"not-run-{number}", not_run=printable(text))

    def _report(self) -> Report:
        option = self.config.option
        baseline = Baseline.read(Path(option.conformance_baseline)) if option.conformance_baseline else None
        only, strict = option.conformance_only or (), option.conformance_strict
        run = Run(Settings(option.conformance_target, option.conformance_python, only, strict=strict))
        report = run.perform()
        if report["error"]:
            raise CannotRun(report["error"])
        name_causes(report, run)
        if baseline:
            baseline.apply(report, run.case_filter())
        return report


class Check(pytest.Item):
    def __init__(
        self, faults: list[str] | None = None, known: list[str] | None = None, not_run: str = "", **node: Any
    ) -> None:
        super().__init__(**node)
        self.faults, self.known, self.not_run = faults, known, not_run

    def runtest(self) -> None:
        if self.faults:
            pytest.fail("\n".join(self.faults), pytrace=False)
        if self.known:
            pytest.xfail("; ".join(self.known))
        if self.not_run:
            pytest.skip(self.not_run)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
