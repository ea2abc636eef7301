"""Edits for the stages of `sealing` and `recipe` that are particular to STT."""

import json
from dataclasses import replace
from typing import Any

from conformance.forge.edits import Edit, Files
from conformance.forge.stt.sealing import manifest_bytes
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import Frame, Section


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
