"""An SVG badge with the verdict."""

from itertools import zip_longest

from markupsafe import Markup

from conformance.report import grid, summary
from conformance.report.document import Report
from conformance.report.templating import fill

_COLOURS = {"pass": "#1a7f37", "partial": "#9a6700", "fail": "#cf222e", "incomplete": "#6639ba"}
_KINDS = {"run": "conformance", "validate": "data", "fuzz": "fuzzing", "interop": "interop"}
_CELL_COLOURS = _COLOURS | {"warning": "#bc4c00", "not run": "#59636e"}


def render(report: Report) -> str:
    standing = summary.standing(report)
    specs = " + ".join(name.split()[0] for name in summary.specifications(report))
    label = f"{specs} {_KINDS[report['kind']]}".strip()
    badge = fill(
        "badge.svg.j2",
        title=summary.title(report),
        label=label,
        message=standing.brief,
        colour=_COLOURS[standing.state],
        left=_width(label),
        right=_width(standing.brief),
    )
    rows = [row for each in grid.grids(report) for row in grid.table(each)]
    return _with_grids(badge, _width(label + standing.brief) + 24, rows) if rows else badge


def _with_grids(badge: str, width: int, rows: list[list[tuple[str, str]]]) -> str:
    columns = [max(_width(text) for text, _ in each) + 20 for each in zip_longest(*rows, fillvalue=("", ""))]
    coloured = [[(text, _CELL_COLOURS.get(state)) for text, state in row] for row in rows]
    width = max(width, sum(columns))
    return fill("grid.svg.j2", badge=Markup(badge), width=width, columns=columns, rows=coloured)


def _width(text: str) -> int:
    """Roughly, in 11 px Verdana. The template stretches the text to fit."""
    return sum(4 if char in " ,fijlrt" else 10 if char in "mw" else 7 for char in text)
