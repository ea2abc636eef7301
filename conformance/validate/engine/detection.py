"""Works out which kind of data a path or URL holds."""

from contextlib import suppress
from pathlib import Path

from conformance.errors import CannotRun
from conformance.validate.engine.accidents import ARCHIVE_SUFFIXES, accident_of
from conformance.validate.engine.kind import Dataset, Kind, kinds
from conformance.validate.engine.place import Place, has
from reference.address import Access, public
from reference.storage import Missing, Refused, Store, Unreachable

_FOLDERS_TRIED = 200


class NoDataset(CannotRun):
    """The folder is no dataset, though it may hold some."""


def place_of(location: str, access: Access) -> Place:
    return Place.of(location, access, _markers())


def detect(location: str, access: Access) -> Dataset:
    place, shown = place_of(location, access), public(location)
    is_file = _is_file(place)
    if dataset := _file(place) if is_file else _marked(place.store):
        return dataset if is_file else _products_beside(dataset) or dataset
    for ancestor in place.ancestors():
        with suppress(Unreachable):
            if (root := _marked(ancestor.store)) and _belongs(place, ancestor, root.kind):
                raise CannotRun(
                    f"{shown} is inside the {root.kind.name} at {root.store.location}. Name that instead."
                )
    if is_file:
        if accident := accident_of(place.parent.store, place.name):
            raise CannotRun(f"{shown} is {accident}.")
        raise CannotRun(f"{shown} is not a manifest or a bundle. Name one, or the folder of a dataset.")
    return _unmarked(place, shown)


def _markers() -> dict[str, Kind]:
    return {kind.marker: kind for kind in kinds() if kind.marker}


def _is_file(place: Place) -> bool:
    if isinstance(place.at, Path):
        return not place.at.is_dir()
    # A web server may answer for a folder too, so only a file's usual names are tried.
    if not any(place.name.lower().endswith(kind.suffixes + ARCHIVE_SUFFIXES) for kind in kinds()):
        return False
    if not has(place.parent.store, place.name):
        raise CannotRun(f"{place.at} does not exist. Check the URL.")
    return True


def _file(place: Place) -> Dataset | None:
    folder, name = place.parent.store, place.name
    with suppress(Missing):
        if kind := _markers().get(name) or next((k for k in kinds() if k.is_entry(folder, name)), None):
            return Dataset(kind, folder, name)
    return None


def _marked(store: Store) -> Dataset | None:
    refusal = None
    # A marker that other things have too is the weaker sign.
    for kind in sorted(_markers().values(), key=lambda kind: bool(kind.parts)):
        try:
            if has(store, kind.marker):
                return Dataset(kind, store, kind.marker)
        except Refused as error:
            # Some servers refuse an absent key, or send a page, so the other marker gets its turn.
            refusal = error
    if refusal:
        raise refusal
    return None


def _products_beside(marked: Dataset) -> Dataset | None:
    """A root of products may hold somebody's own manifest.json."""
    store, parts = marked.store, marked.kind.parts
    if parts and store.can_list:
        with suppress(Refused):
            folders = [child.name for child in store.children("") if child.is_folder]
            for kind in (kind for kind in kinds() if kind.has_products and set(parts).isdisjoint(folders)):
                if any(has(store, f"{name}/{kind.marker}") for name in folders[:_FOLDERS_TRIED]):
                    return Dataset(kind, store, kind.marker)
    return None


def _belongs(place: Place, root: Place, kind: Kind) -> bool:
    top = next(each for each in (place, *place.ancestors()) if each.parent == root)
    return not kind.parts or top.name in kind.parts


def _unmarked(place: Place, shown: str) -> Dataset:
    store, markers = place.store, _markers()
    lacks = f"has neither {' nor '.join(markers)}"
    if not store.can_list:
        raise CannotRun(
            f"{shown} {lacks}. Check the URL. "
            "Plain HTTP cannot list a multi-product root, so name one product."
        )
    for kind in markers.values():
        if kind.is_unmarked(place, shown):
            return Dataset(kind, store, kind.marker)
    children = store.children("")
    folders = [child.name for child in children if child.is_folder][:_FOLDERS_TRIED]
    single_files = tuple(suffix for kind in kinds() if not kind.marker for suffix in kind.suffixes)
    inner = [child.name for child in children if child.name.endswith(single_files)]
    for kind in (kind for kind in markers.values() if not kind.has_products):
        inner += [name for name in folders if has(store, f"{name}/{kind.marker}")]
    hint = f"Did you mean {shown.rstrip('/')}/{inner[0]}?" if inner else "Check the location."
    if not inner and (packed := [name for name, _ in children if name.lower().endswith(ARCHIVE_SUFFIXES)]):
        hint = f"If the data is in {packed[0]}, unpack that first."
    names = " or ".join(kind.name for kind in markers.values())
    raise NoDataset(f"{shown} {lacks if children else 'is empty'}, so it is no {names}. {hint}")
