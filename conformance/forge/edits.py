"""Edits to bytes, JSON documents and sets of files. An edit returns a changed copy."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, TypeVar

T = TypeVar("T")
Edit = Callable[[T], T]
Files = dict[str, bytes]
Document = dict[str, Any]

DROP = object()


def unchanged(value: T) -> T:
    return value


def changing(changes: Mapping[str, Any]) -> Edit[Document]:
    """By dotted path, such as `packs.0.key`: a new value, a function of the old one, or `DROP`."""

    def edit(document: Document) -> Document:
        document = deepcopy(document)
        for path, new in changes.items():
            change(document, [int(step) if step.isdigit() else step for step in path.split(".")], new)
        return document

    return edit


def change(holder: Any, path: list[str | int], new: Any) -> None:
    """Make one of the changes that `changing` takes, in place."""
    *parents, last = path
    for step in parents:
        holder = holder[step]
    if new is DROP:
        del holder[last]
    else:
        holder[last] = new(holder[last]) if callable(new) else deepcopy(new)


def overwriting(offset: int, new: bytes) -> Edit[bytes]:
    return lambda data: data[:offset] + new + data[offset + len(new) :]


def each_file(suffix: str, edit: Edit[bytes]) -> Edit[Files]:
    return lambda files: {key: edit(data) if key.endswith(suffix) else data for key, data in files.items()}
