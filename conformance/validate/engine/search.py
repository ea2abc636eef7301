"""Finds the datasets in a folder that is not one itself."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from conformance.errors import CannotRun
from conformance.limits import SEARCHED_FOLDERS
from conformance.validate.engine.accidents import ARCHIVE_SUFFIXES
from conformance.validate.engine.kind import Kind, kinds
from conformance.validate.engine.place import Place
from conformance.validate.engine.request import Member
from reference.storage import Child, Missing, Unreachable

MAX_DEPTH = 16


class _Hit(NamedTuple):
    key: str
    kind: Kind | None
    error: str | None = None


@dataclass
class Search:
    root: Place
    passed_over: list[str] = field(default_factory=list)
    """For the report's list of what was not checked."""

    def __post_init__(self) -> None:
        self._store, self._folders = self.root.store, 0

    def members(self) -> list[Member]:
        """None, if the folder is one dataset or holds none."""
        hits = self._below("")
        return [Member(hit.key, hit.error) for hit in hits if hit.key]

    def _below(self, folder: str) -> list[_Hit]:
        self._folders += 1
        SEARCHED_FOLDERS.check(self._folders)
        try:
            children = self._store.children(folder)
            kind = self._marked(folder, children)
            if kind:
                return [_Hit(folder, kind)]
            kind = self._unmarked(folder, children)
        except Unreachable as error:
            return [_Hit(folder, None, str(error))]
        except (CannotRun, Missing):
            return []
        if kind and not kind.has_products:
            return [_Hit(folder, kind)]
        hits = [hit for child in children for hit in self._at(folder, child)]
        if kind and all(hit.error or (hit.kind is kind and _parent(hit.key) == folder) for hit in hits):
            return [_Hit(folder, kind)]
        return hits

    def _at(self, folder: str, child: Child) -> list[_Hit]:
        key, name = f"{folder}/{child.name}".lstrip("/"), child.name.lower()
        if name.startswith(".") or name.endswith(".zarr") or name == "__macosx":
            return []
        if not child.is_folder:
            if name.endswith(ARCHIVE_SUFFIXES):
                self.passed_over.append("An archive or a compressed file, which has to be unpacked first")
            return [_Hit(key, kind) for kind in kinds() if not kind.marker and name.endswith(kind.suffixes)]
        if key.count("/") >= MAX_DEPTH:
            self.passed_over.append(f"A folder more than {MAX_DEPTH} levels down")
            return []
        return self._below(key)

    def _marked(self, folder: str, children: list[Child]) -> Kind | None:
        """Where other things have a manifest of that name too, it takes a second sign."""
        names = {child.name for child in children}
        for kind in sorted(kinds(), key=lambda kind: bool(kind.parts)):
            if kind.marker in names:
                if not kind.parts or names.intersection(kind.parts):
                    return kind
                with suppress(Missing):
                    if kind.is_entry(self.root.joined(folder).store, kind.marker):
                        return kind
                self.passed_over.append(f"A {kind.marker} that is not that of an {kind.name}")
        return None

    def _unmarked(self, folder: str, children: list[Child]) -> Kind | None:
        if not any(child.is_folder for child in children):
            return None
        place = self.root.joined(folder)
        # A part that cannot be read is reported when the search comes to it.
        with suppress(Unreachable):
            return next((kind for kind in kinds() if kind.is_unmarked(place, folder)), None)
        return None


def _parent(key: str) -> str:
    return key.rpartition("/")[0]
