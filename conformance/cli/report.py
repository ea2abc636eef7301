from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options
from conformance.errors import CannotRun


def command(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULT.json...", help="What `--report FILE.json` wrote.")
    ],
    reports: _options.Reports = None,
    limits: _options.Limits = None,
) -> None:
    """Render saved results. Several make a matrix of implementations against profiles.

    The exit status is 0 once the files are written, whatever the verdicts.
    """
    from conformance.cli._limits import parse_limits
    from conformance.cli._paths import check_reports
    from conformance.report.formats import write_each
    from conformance.report.reading import read_report
    from reference.limits import overriding

    if not reports:
        raise CannotRun("There is nothing to write. Add --report FILE, such as --report report.html.")
    check_reports(reports, results, len(results))
    with overriding(parse_limits(limits)):
        loaded = [read_report(path) for path in results]
    write_each(loaded, reports)
