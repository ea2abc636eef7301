"""Holds a report against a baseline file."""

from pathlib import Path

from conformance.api.arguments import Location
from conformance.api.report import Report
from conformance.errors import CannotRun


class Known:
    """Made before the job starts, so that a bad baseline is refused at once."""

    def __init__(self, path: Location | None, update: bool = False) -> None:
        self._update, self._baseline = update, None
        if path:
            from conformance.report.baseline import Baseline

            path = Path(path)
            absent = update and not path.exists()
            self._baseline = Baseline.parse(path, "") if absent else Baseline.read(path)

    def apply(self, report: Report) -> Report:
        if (baseline := self._baseline) and report.document["complete"]:
            if report.unjudged:
                raise CannotRun(
                    f"A baseline cannot vouch for data that was not all judged: {report.unjudged[0]}"
                )
            if self._update:
                from conformance.report.baseline_update import updated

                baseline = updated(baseline, report.document)
            baseline.apply(report.document, report.visited)
        return report
