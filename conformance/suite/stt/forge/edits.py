"""Common edits, for the stages of `sealing` and `specimen`."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from conformance.suite.stt.forge.sealing import Document, Edit, Files, manifest_bytes
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import Frame, Section

DROP = object()


def changing(changes: Mapping[str, Any]) -> Edit[Document]:
    """By dotted path, such as `packs.0.key`: a new value, a function of the old one, or `DROP`."""

    def edit(document: Document) -> Document:
        document = deepcopy(document)
        for path, change in changes.items():
            *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
            holder: Any = document
            for step in parents:
                holder = holder[step]
            if change is DROP:
                del holder[last]
            else:
                holder[last] = change(holder[last]) if callable(change) else deepcopy(change)
        return document

    return edit


def overwriting(offset: int, new: bytes) -> Edit[bytes]:
    return lambda data: data[:offset] + new + data[offset + len(new) :]


def each_entry(**changes: Any) -> Edit[list[Entry]]:
    """By field: a new value, or a function of the entry."""
    return lambda entries: [
        replace(entry, **{name: new(entry) if callable(new) else new for name, new in changes.items()})
        for entry in entries
    ]


def each_table(edit: Edit[tuple[Section, ...]]) -> Edit[Frame]:
    """Edit every layer's sections."""
    return lambda frame: replace(
        frame, layers=tuple(replace(layer, sections=edit(layer.sections)) for layer in frame.layers)
    )


def each_section(tag: int, edit: Edit[bytes]) -> Edit[Frame]:
    return each_table(
        lambda table: tuple(Section(tag, edit(it.data)) if it.tag == tag else it for it in table)
    )


def each_file(suffix: str, edit: Edit[bytes]) -> Edit[Files]:
    return lambda files: {key: edit(data) if key.endswith(suffix) else data for key, data in files.items()}


def renaming(suffix: str, rename: Edit[str]) -> Edit[Files]:
    """Give objects other keys, in the manifest and in the folder."""

    def edit(files: Files) -> Files:
        manifest = json.loads(files[MANIFEST_KEY])
        for pointer in (manifest["directory"], *manifest["packs"]):
            if pointer["key"].endswith(suffix):
                pointer["key"] = rename(pointer["key"])
        objects = {rename(key) if key.endswith(suffix) else key: data for key, data in files.items()}
        return objects | {MANIFEST_KEY: manifest_bytes(manifest)}

    return edit
