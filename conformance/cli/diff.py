from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options
from conformance.text import counted, printable


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD.json")],
    new: Annotated[Path, typer.Argument(metavar="NEW.json")],
    strict: _options.Strict = False,
) -> None:
    """Say what broke and what was fixed between two reports. Exit 1 on a regression."""
    from conformance.report.difference import differences
    from conformance.report.reading import read_report

    before, after = read_report(old), read_report(new)
    found = sorted(differences(before, after, strict), key=lambda each: not each.regression)
    for each in found:
        print(printable(f"{each.label:<8} {each.subject}: {each.message}"))
    if any(before[key] != after[key] for key in ("tool", "partial")):
        print("The reports come from different suites or filters, so some changes may not be the subject's.")
    regressions = sum(each.regression for each in found)
    print(f"{counted(regressions, 'regression')}, {counted(len(found) - regressions, 'other change')}.")
    raise typer.Exit(1 if regressions else 0)
