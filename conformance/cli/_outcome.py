"""How `run`, `validate` and `fuzz` end: a baseline, reports, a summary and an exit status."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from conformance import api
from conformance.api.known import Known
from conformance.cli._paths import check_reports, require_writable
from conformance.errors import CannotRun
from conformance.progress import Progress, progress_bar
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
        self.verbose = verbose
        if update_baseline:
            if not baseline:
                raise CannotRun("--update-baseline needs the file to write: add --baseline FILE.")
            require_writable("--baseline", baseline, baseline.parent)
        self.known = Known(baseline, update_baseline)

    def conclude(self, job: Callable[[Progress], api.Report]) -> NoReturn:
        """Run the job under a progress bar. Ctrl-C costs neither the summary nor the reports."""
        try:
            with progress_bar() as progress:
                report = job(progress)
        except api.Interrupted as interruption:
            report = interruption.report
        self.finish(report.document, report.visited, report.unjudged)

    def finish(
        self,
        report: Report,
        checked: Callable[[str], bool] = lambda place: False,
        unjudged: Sequence[str] = (),
    ) -> NoReturn:
        """`checked` tells which places a partial run visited, and `unjudged` why some data has no verdict."""
        try:
            self.known.apply(api.Report(report, checked, unjudged))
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
