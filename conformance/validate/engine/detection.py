"""Works out what a path or URL holds."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate, islice
from pathlib import Path

from conformance.errors import CannotRun
from reference.address import Access, Address, is_url, public
from reference.mortie.hive.manifest import MANIFEST_NAME as HIVE_MANIFEST
from reference.storage import LocalStore, Missing, NotAnObject, Refused, Store, Unreachable
from reference.stt.constants import MANIFEST_KEY

_BUNDLE_TAG = b"STTB"
_STT_OBJECTS = {"packs": ".sttp", "index": ".sttd"}
_INSIDE = (".sttp", ".sttd", ".moc", "zarr.json")
_FOLDERS_TRIED = 200
_KEYS_TRIED = 1000
_IN_LEAF = re.compile(r"(^|/)-?[1-6][1-4]*(_[^/]*)?\.zarr/")


class Format(StrEnum):
    STT = "STT dataset"
    BUNDLE = "STT bundle"
    HIVE = "hive store"


_MARKERS = {HIVE_MANIFEST: Format.HIVE, MANIFEST_KEY: Format.STT}


@dataclass(frozen=True)
class Dataset:
    format: Format
    store: Store
    entry: str = MANIFEST_KEY
    """The key of an STT manifest or bundle."""


@dataclass(frozen=True)
class Place:
    """A path or a URL, as a folder and as an object in its parent."""

    at: Path | Address
    access: Access

    @classmethod
    def of(cls, location: str, access: Access) -> "Place":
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
        return cls(named.parent.resolve() / named.name if named.name in _MARKERS else path, access)

    @property
    def name(self) -> str:
        return self.at.name if isinstance(self.at, Path) else "".join(self.at.path[-1:])

    @property
    def parent(self) -> "Place":
        return Place(self.at.parent, self.access)

    @property
    def store(self) -> Store:
        if isinstance(self.at, Path):
            return LocalStore(self.at)
        from reference.remote import RemoteStore

        return RemoteStore(self.at, self.access)

    def is_file(self) -> bool:
        if isinstance(self.at, Path):
            return not self.at.is_dir()
        # A web server may answer for a folder too, so only a file's usual names are tried.
        if not self.name.lower().endswith((".json", ".sttb", *_INSIDE)):
            return False
        if not _has(self.parent.store, self.name):
            raise CannotRun(f"{self.at} does not exist. Check the URL.")
        return True

    def ancestors(self) -> Iterator["Place"]:
        place = self
        while place.name:
            place = place.parent
            yield place


def detect(location: str, access: Access) -> Dataset:
    place, shown = Place.of(location, access), public(location)
    if dataset := (_file(place) if (is_file := place.is_file()) else _marked(place.store)):
        return (
            dataset if is_file or not _only_looks_like_stt(dataset) else Dataset(Format.HIVE, dataset.store)
        )
    for ancestor in place.ancestors():
        with suppress(Unreachable):
            if (root := _marked(ancestor.store)) and _belongs(place, ancestor, root.format):
                raise CannotRun(
                    f"{shown} is inside the {root.format} at {root.store.location}. Validate that instead."
                )
    if is_file:
        raise CannotRun(f"{shown} is not a manifest or a bundle. Name one, or the folder of a dataset.")
    store = place.store
    if not store.can_list:
        raise CannotRun(
            f"{shown} has neither {MANIFEST_KEY} nor {HIVE_MANIFEST}. Check the URL. "
            "Plain HTTP cannot list a multi-product root, so name one product."
        )
    if top := _root_by_leaf_name(place):
        raise CannotRun(
            f"{shown} is inside the {Format.HIVE} at {top.store.location}, which has lost its "
            f"{HIVE_MANIFEST}. Validate that instead."
        )
    return Dataset(_unmarked(store, shown), store)


def _only_looks_like_stt(dataset: Dataset) -> bool:
    """A root of hive stores may hold somebody's own manifest.json."""
    store = dataset.store
    if dataset.format is not Format.STT or not store.can_list:
        return False
    with suppress(Refused):
        folders = [child.name for child in store.children("") if child.is_folder]
        stt = any(name in _STT_OBJECTS for name in folders)
        return not stt and any(_has(store, f"{name}/{HIVE_MANIFEST}") for name in folders[:_FOLDERS_TRIED])
    return False


def _root_by_leaf_name(place: Place) -> Place | None:
    """Return the ancestor from which the digit folders spell the id of a leaf at, above or below `place`."""
    above = [place, *place.ancestors()]
    keys = islice(place.store.keys(""), _KEYS_TRIED) if place.name.removeprefix("-").isdigit() else ()
    below = next((key for key in keys if _IN_LEAF.search(key)), "")
    names = [*reversed(below.split("/")[:-1]), *(each.name for each in above)]
    for start, name in enumerate(names):
        shard = name.removesuffix(".zarr").partition("_")[0] if name.endswith(".zarr") else None
        spelled = accumulate(names[start + 1 : -1], lambda tail, head: head + tail)
        for levels, text in enumerate(spelled, start + 2 - below.count("/")):
            if text == shard:
                return above[levels] if levels > 0 else None
    return None


def _has(store: Store, key: str) -> bool:
    try:
        store.size(key)
    except NotAnObject:
        return True
    except Missing:
        return False
    return True


def _file(place: Place) -> Dataset | None:
    folder, name = place.parent.store, place.name
    if name == HIVE_MANIFEST:
        return Dataset(Format.HIVE, folder)
    if name == MANIFEST_KEY:
        return Dataset(Format.STT, folder, name)
    with suppress(Missing):
        if name.lower().endswith(".sttb") or folder.read_range(name, 0, len(_BUNDLE_TAG)) == _BUNDLE_TAG:
            return Dataset(Format.BUNDLE, folder, name)
        if name.lower().endswith(".json") and b'"stt-packed"' in folder.read_range(name, 0, 1 << 26):
            return Dataset(Format.STT, folder, name)
    return None


def _marked(store: Store) -> Dataset | None:
    refusal = None
    for marker, found in _MARKERS.items():
        try:
            if _has(store, marker):
                return Dataset(found, store)
        except Refused as error:
            # A bucket that may not be listed refuses an absent key, so the other marker gets its turn.
            refusal = error
    if refusal:
        raise refusal
    return None


def _belongs(place: Place, root: Place, found: Format) -> bool:
    """Many things are called manifest.json, so only a dataset's own folders count as inside it."""
    top = next(each for each in (place, *place.ancestors()) if each.parent == root)
    return found is Format.HIVE or top.name in (*_STT_OBJECTS, "stac.json")


def _unmarked(store: Store, shown: str) -> Format:
    """Recognise a multi-product root, or a dataset that has lost its manifest."""
    from reference.mortie.hive.roots import recognise
    from reference.mortie.hive.stamps import METADATA_NAME, STAMP_KEY

    children = store.children("")
    folders = [child.name for child in children if child.is_folder]
    for folder, suffix in _STT_OBJECTS.items():
        if folder in folders and any(child.name.endswith(suffix) for child in store.children(folder)):
            return Format.STT
    if recognise(store):
        return Format.HIVE
    with suppress(Missing):
        if STAMP_KEY.encode() in store.read_range(METADATA_NAME, 0, 1 << 20):
            raise CannotRun(f"{shown} is one leaf, outside its {Format.HIVE}. Validate the store's root.")
    inner = [child.name for child in children if child.name.endswith(".sttb")]
    inner += [name for name in folders[:_FOLDERS_TRIED] if _has(store, f"{name}/{MANIFEST_KEY}")]
    hint = f"Did you mean {shown.rstrip('/')}/{inner[0]}?" if inner else "Check the location."
    state = f"has neither {MANIFEST_KEY} nor {HIVE_MANIFEST}" if children else "is empty"
    raise CannotRun(f"{shown} {state}, so it is no STT dataset or hive store. {hint}")
