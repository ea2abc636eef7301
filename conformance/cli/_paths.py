"""Refuses a bad place to write before the job, and not after it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from conformance.errors import CannotRun
from conformance.report import formats


def require_writable(flag: str, path: Path, folder: Path) -> None:
    """`folder` is the one to be written in. It is made later, if need be."""
    folder = folder.absolute()
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise CannotRun(f"Cannot write {flag} {path}: {nearest} is no writable folder. Choose another place.")


def check_reports(paths: Sequence[Path], inputs: Iterable[Path | str | None], results: int = 1) -> None:
    """`inputs` are the files and folders that the job reads."""
    formats.check_paths(paths, results)
    read = {Path(os.path.realpath(each)) for each in inputs if each}
    for path in paths:
        place = Path(os.path.realpath(path))
        require_writable("--report", path, place.parent)
        is_inside = any(_is_inside(path, each) for each in read)
        if place in read or (is_inside and (_is_other_json(path) or _is_other_json(place))):
            raise CannotRun(f"--report {path} would overwrite an input of this job. Name another file.")


def check_output(
    flag: str, path: Path | None, others: Iterable[Path | str | None], is_folder: bool = False
) -> None:
    """`others` are the job's other files and folders, in which it must not write."""
    if path is None:
        return
    place = Path(os.path.realpath(path))
    if place.exists() and place.is_dir() != is_folder:
        raise CannotRun(f"{flag} {path} is no {'folder' if is_folder else 'file'}. Name one.")
    require_writable(flag, path, place if is_folder else place.parent)
    for other in filter(None, others):
        if _is_inside(path, other):
            raise CannotRun(f"{flag} {path} would write to {other}, which this job uses. Name another place.")


def _is_inside(path: Path, folder: Path | str) -> bool:
    """A dataset's file may be a link to a blob elsewhere, which writing to it would replace."""
    places = Path(os.path.realpath(path)), Path(os.path.realpath(path.parent), path.name)
    return any(Path(os.path.normpath(each)).is_relative_to(os.path.realpath(folder)) for each in places)


def _is_other_json(path: Path) -> bool:
    """Of the formats of a report, only JSON can be part of a dataset or of vectors."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"report_version"' not in file.read(100)
