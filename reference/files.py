"""Atomic output: a reader sees the old content or the new, never part of either."""

import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from reference.storage import require_inside


def write_file(path: Path, data: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_of(path)
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_folder(folder: Path, objects: Mapping[str, bytes]) -> None:
    """Write `objects` as the files of `folder`, which must be absent or empty."""
    with drafting(folder) as draft:
        fill_folder(draft, objects)


def fill_folder(folder: Path, objects: Mapping[str, bytes]) -> None:
    """Not atomic, so only for a draft or a scratch folder."""
    for key in objects:
        require_inside(key)
    for parent in sorted({"", *(key.rpartition("/")[0] for key in objects)}):
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for key, data in objects.items():
        (folder / key).write_bytes(data)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill, which then takes the place of `folder`. That must be absent or empty."""
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty; name a new or empty folder")
    # A folder that exists may be a mounted volume, or the only writable one in its parent.
    draft = _draft_of(folder / "content" if folder.exists() else folder)
    draft.mkdir(parents=True)
    try:
        yield draft
        if draft.parent == folder:
            # Replacing the folder itself would strand a shell that stands in it.
            for child in draft.iterdir():
                child.rename(folder / child.name)
        else:
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def read_folder(folder: Path) -> dict[str, bytes]:
    """The inverse of `write_folder`, for small folders of our own."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.draft")
