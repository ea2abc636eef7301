"""An SVG badge with the verdict."""

from conformance.report import summary
from conformance.report.document import Report
from conformance.report.templating import fill

_COLOURS = {"pass": "#1a7f37", "partial": "#9a6700", "fail": "#cf222e", "incomplete": "#6639ba"}
_KINDS = {"run": "conformance", "validate": "data", "fuzz": "fuzzing"}


def render(report: Report) -> str:
    standing = summary.standing(report)
    specs = " + ".join(name.split()[0] for name in summary.specifications(report))
    label = f"{specs} {_KINDS[report['kind']]}".strip()
    return fill(
        "badge.svg.j2",
        title=summary.title(report),
        label=label,
        message=standing.brief,
        colour=_COLOURS[standing.state],
        left=_width(label),
        right=_width(standing.brief),
    )


def _width(text: str) -> int:
    """Roughly, in 11 px Verdana. The template stretches the text to fit."""
    return sum(4 if char in " ,fijlrt" else 10 if char in "mw" else 7 for char in text)
