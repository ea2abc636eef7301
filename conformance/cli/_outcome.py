"""How `run`, `validate` and `fuzz` end: a baseline, reports, a summary and an exit status."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from conformance.cli._paths import check_reports, require_writable
from conformance.errors import CannotRun
from conformance.report import formats
from conformance.report.document import Report, exit_status
from conformance.report.terminal import print_summary


class Outcome:
    """Made before the job starts, so that a bad flag or baseline is refused at once."""

    def __init__(
        self,
        reports: Sequence[Path],
        baseline: Path | None = None,
        update_baseline: bool = False,
        verbose: bool = False,
        inputs: Sequence[Path | str | None] = (),
    ) -> None:
        check_reports(reports, [baseline, *inputs])
        self.reports = reports
        self.update_baseline = update_baseline
        self.verbose = verbose
        self.baseline = None
        if baseline:
            from conformance.report.baseline import Baseline

            if update_baseline:
                require_writable("--baseline", baseline, baseline.parent)
            absent = update_baseline and not baseline.exists()
            self.baseline = Baseline.parse(baseline, "") if absent else Baseline.read(baseline)
        elif update_baseline:
            raise CannotRun("--update-baseline needs the file to write: add --baseline FILE.")

    def finish(
        self,
        report: Report,
        checked: Callable[[str], bool] = lambda place: False,
        unjudged: Sequence[str] = (),
    ) -> NoReturn:
        """`checked` tells which places a partial run visited, and `unjudged` why some data has no verdict."""
        try:
            if self.baseline and report["complete"] and unjudged:
                raise CannotRun(f"A baseline cannot vouch for data that was not all judged: {unjudged[0]}")
            if self.baseline and report["complete"]:
                if self.update_baseline:
                    from conformance.report.baseline_update import updated

                    self.baseline = updated(self.baseline, report)
                self.baseline.apply(report, checked)
        finally:
            self._publish(report)
        if report["error"]:
            raise CannotRun(report["error"])
        raise typer.Exit(exit_status(report))

    def _publish(self, report: Report) -> None:
        try:
            formats.write_each([report], self.reports)
        finally:
            print_summary(report, self.verbose)
