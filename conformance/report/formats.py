"""Writes results in the format that a file's extension names."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from conformance.errors import CannotRun
from conformance.report import badge, junit, markdown, page, sarif
from conformance.report.document import Report
from reference.files import write_file

_SURROGATE = re.compile("[\ud800-\udfff]")


class Format(NamedTuple):
    one: Callable[[Report], str]
    several: Callable[[Sequence[Report]], str] | None = None


def _json(report: Report) -> str:
    # Many JSON parsers refuse a lone surrogate, even as an escape, so its backslash is escaped too.
    text = json.dumps(report, ensure_ascii=False, allow_nan=False)
    text = _SURROGATE.sub(lambda match: rf"\\u{ord(match[0]):04x}", text)
    return json.dumps(json.loads(text), indent=1) + "\n"


FORMATS = {
    ".json": Format(_json),
    ".html": Format(page.render, page.render_matrix),
    ".md": Format(markdown.render, markdown.render_matrix),
    ".xml": Format(lambda report: junit.render([report]), junit.render),
    ".sarif": Format(lambda report: sarif.render([report]), sarif.render),
    ".svg": Format(badge.render),
}


def check_paths(paths: Iterable[Path], results: int = 1) -> None:
    """Refuse a bad name before the job and not after it."""
    for path in paths:
        chosen = FORMATS.get(path.suffix.lower())
        if chosen is None:
            raise CannotRun(f"--report {path} names no format. End it in one of {', '.join(FORMATS)}.")
        if results > 1 and not chosen.several:
            able = ", ".join(suffix for suffix, each in FORMATS.items() if each.several)
            raise CannotRun(
                f"--report {path} holds one result, not {results}. Give one, or choose from {able}."
            )
        if path.is_dir():
            raise CannotRun(f"--report {path} is a folder. Name a file.")


def write_each(reports: Sequence[Report], paths: Iterable[Path]) -> None:
    """One file that cannot be written does not cost the others."""
    failures = []
    for path in paths:
        try:
            write_reports(reports, path)
        except CannotRun as failure:
            failures.append(str(failure))
    if failures:
        raise CannotRun(" ".join(failures))


def write_report(report: Report, path: Path) -> None:
    write_reports([report], path)


def write_reports(reports: Sequence[Report], path: Path) -> None:
    """Several results make a matrix in HTML and Markdown, and one suite or run each in JUnit and SARIF."""
    check_paths([path], len(reports))
    one, several = FORMATS[path.suffix.lower()]
    text = several(reports) if several and len(reports) > 1 else one(reports[0])
    try:
        write_file(path, text.encode())
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
