"""A path or a URL, before we know what it holds."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from conformance.errors import CannotRun
from reference.address import Access, Address, is_url
from reference.remote import store_at
from reference.storage import ABSENT_NAME, LocalStore, Missing, NotAnObject, Refused, Store, key_of


@dataclass(frozen=True)
class Place:
    """A path or a URL, as a folder and as an object in its parent."""

    at: Path | Address
    access: Access

    @classmethod
    def of(cls, location: str, access: Access, markers: Collection[str]) -> "Place":
        if is_url(location):
            return cls(Address.parse(location), access)
        if not location:
            raise CannotRun("The path is empty. Name a dataset's folder, manifest, bundle or URL.")
        try:
            path = Path(os.path.realpath(location, strict=True))
        except OSError as error:
            raise CannotRun(f"Cannot open {location}: {error.strerror}. Check the path.") from None
        # A manifest that is a link stands for the folder in which the link is.
        named = Path(location).absolute()
        in_cache = named.suffix.lower() == ".json" and path.suffix.lower() != ".json" and path.is_file()
        return cls(named.parent.resolve() / named.name if named.name in markers or in_cache else path, access)

    @property
    def name(self) -> str:
        return key_of(self.at.name) if isinstance(self.at, Path) else "".join(self.at.path[-1:])

    @property
    def parent(self) -> "Place":
        return Place(self.at.parent, self.access)

    @property
    def store(self) -> Store:
        if isinstance(self.at, Path):
            return LocalStore(self.at, self.access.follow_links)
        return store_at(self.at, self.access)

    def joined(self, key: str) -> "Place":
        if isinstance(self.at, Path):
            return Place(self.at / os.fsdecode(key.encode(errors="surrogateescape")), self.access)
        return Place(self.at.joined(key), self.access) if key else self

    def ancestors(self) -> Iterator["Place"]:
        place = self
        while place.name:
            place = place.parent
            yield place


def has(store: Store, key: str) -> bool:
    try:
        store.size(key)
    except NotAnObject:
        return True
    except Missing:
        return False
    return True


def hides_absence(store: Store) -> bool:
    """Whether the server refuses, or sends a page, where it should say that an object is missing."""
    try:
        has(store, ABSENT_NAME)
    except Refused:
        return True
    return False
