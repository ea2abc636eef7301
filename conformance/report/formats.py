"""Writes a report in the format that a file's extension names."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from conformance.errors import CannotRun
from conformance.report.document import Report
from reference.files import write_file


def _json(report: Report) -> str:
    return json.dumps(report, indent=1, allow_nan=False) + "\n"


RENDERERS: dict[str, Callable[[Report], str]] = {".json": _json}


def check_paths(paths: Iterable[Path]) -> None:
    """Refuse a bad name before the job and not after it."""
    for path in paths:
        if path.suffix.lower() not in RENDERERS:
            raise CannotRun(f"--report {path} names no format. End it in one of {', '.join(RENDERERS)}.")
        if path.is_dir():
            raise CannotRun(f"--report {path} is a folder. Name a file.")


def write_report(report: Report, path: Path) -> None:
    try:
        write_file(path, RENDERERS[path.suffix.lower()](report).encode())
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
