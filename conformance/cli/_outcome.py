"""How `run`, `validate` and `fuzz` end: reports, a summary and an exit status."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import typer

from conformance.errors import CannotRun
from conformance.report import formats
from conformance.report.document import EXIT_STATUS, Report
from conformance.report.terminal import print_summary


@dataclass(frozen=True)
class Outcome:
    """Made before the job starts, so that a bad flag is refused at once."""

    reports: Sequence[Path]
    baseline: Path | None = None
    update_baseline: bool = False
    verbose: bool = False

    def __post_init__(self) -> None:
        formats.check_paths(self.reports)
        if self.baseline or self.update_baseline:
            raise CannotRun("Baselines are not available yet.")

    def finish(self, report: Report) -> NoReturn:
        try:
            for path in self.reports:
                formats.write_report(report, path)
        finally:
            print_summary(report, self.verbose)
        if report["error"]:
            raise CannotRun(report["error"])
        raise typer.Exit(EXIT_STATUS[report["verdict"]])
