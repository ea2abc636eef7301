"""Reading over HTTP: the datasets and the queries."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from conformance.forge.edits import each_file
from conformance.forge.stt.edits import renaming
from conformance.forge.stt.recipe import HOUR, PLAIN_FORMS, Piece
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.family import Draft, accepts, family, rejects
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.wire import EARLIER_MANIFEST, HTTP_READ
from reference.storage import MemoryStore
from reference.stt.constants import MAGIC_BYTES, MANIFEST_KEY, GeometryKind
from reference.stt.exact.directory import Entry, directory_order
from reference.stt.features import Feature, Layer, Tile
from reference.stt.requirements.directory import ONLY_NEEDED_PAGES, PAGE_HASH, PAGE_PRUNING
from reference.stt.requirements.manifest import KEY_PATTERN
from reference.stt.requirements.objects import COALESCE_PER_PACK

_EPOCH = 400_000 * HOUR
_LEAF = 1024
_HOURS = 7 * _LEAF
_NORTH_WEST, _SOUTH_EAST = (-100.0, 50.0), (100.0, -50.0)
# In directory order, each with seven leaves of its own: the zoom, x and y of a tile, and a point in it.
_CELLS = [((2, 0, 1), _NORTH_WEST), ((3, 1, 2), _NORTH_WEST), ((3, 6, 5), _SOUTH_EAST)]
_EVENTS = [0, 3 * _LEAF - 1, 3 * _LEAF, 3 * _LEAF + 1, _HOURS - 1]
"""The hours in which each cell has a feature. Its other tiles are empty, so that the packs stay small."""
_WORLD = {"west": -179.0, "south": -80.0, "east": 179.0, "north": 80.0}


def _around(point: tuple[float, float]) -> dict[str, float]:
    return {"west": point[0] - 1, "south": point[1] - 1, "east": point[0] + 1, "north": point[1] + 1}


def _piece(cell: int, hour: int, pack_id: int = 0, empty: bool = False) -> Piece:
    (address, point), start = _CELLS[cell], _EPOCH + hour * HOUR
    features = (
        () if empty else (Feature(10_000 * (cell + 1) + hour, start + 1000, start + HOUR - 1000, point),)
    )
    return Piece(
        Tile(*address, start, (Layer("default", GeometryKind.POINT, features),)), [PLAIN_FORMS], pack_id
    )


def _fill_with_empty_tiles(entries: list[Entry]) -> list[Entry]:
    filled = [entry for entry in entries if entry.feature_count]
    for empty in (entry for entry in entries if not entry.feature_count):
        starts = (_EPOCH + hour * HOUR for hour in range(_HOURS) if hour not in _EVENTS)
        filled += [replace(empty, time_start=start, time_end=start, cover_t_min=start) for start in starts]
    return sorted(filled, key=directory_order)


@cache
def large() -> Specimen:
    """Its directory is past the size below which a reader may load it whole."""
    cells = range(len(_CELLS))
    pieces = [_piece(cell, hour, cell) for cell in cells for hour in _EVENTS]
    pieces += [_piece(cell, 1, empty=True) for cell in cells]
    settings = {"directory.layout": "paged", "directory.pageEntries": _LEAF}
    settings["metadata.tile_count"] = _HOURS * len(_CELLS)
    return Specimen("large", pieces, settings).but("large", entries=_fill_with_empty_tiles)


@cache
def three_packs() -> Specimen:
    """Its blobs are of one length, so the offsets of any are those of a blob in each other pack."""
    return Specimen("three-packs", [_piece(0, hour, hour // 3) for hour in range(9)])


def _served(specimen: Specimen) -> Dataset:
    return Dataset(f"stt-http/{specimen.name}", specimen.files)


def _query(dataset: Dataset, zoom: int, box: dict[str, float], first: int, last: int) -> dict[str, Any]:
    start, end = (_EPOCH + hour * HOUR + HOUR // 2 for hour in (first, last))
    return {"dataset": dataset, "zoom": zoom, "box": box, "start": start, "end": end}


def _in_leaf_10(dataset: Dataset) -> dict[str, Any]:
    return _query(dataset, 3, _around(_NORTH_WEST), 3 * _LEAF, 3 * _LEAF + 1)


def _in_leaves_9_and_10(dataset: Dataset) -> dict[str, Any]:
    return _query(dataset, 3, _around(_NORTH_WEST), 3 * _LEAF - 1, 3 * _LEAF)


@family(PAGE_PRUNING, HTTP_READ, hunts="A leaf that is fetched from the wrong bytes, or not at all.")
def leaves_by_range() -> Iterator[Draft]:
    dataset = _served(large())
    yield accepts("first-leaf", **_query(dataset, 2, _WORLD, 0, 0))
    yield accepts("last-leaf", **_query(dataset, 3, _around(_SOUTH_EAST), _HOURS - 1, _HOURS - 1))
    yield accepts("adjacent-leaves", **_in_leaves_9_and_10(dataset))
    yield accepts("distant-leaves", **_query(dataset, 3, _WORLD, 3 * _LEAF, 3 * _LEAF))


@family(ONLY_NEEDED_PAGES, HTTP_READ, hunts="A reader that loads leaves which the root rules out.")
def narrow_query() -> Iterator[Draft]:
    dataset = _served(large())
    yield accepts("one-leaf", **_in_leaf_10(dataset))
    # Leaves that lie within the usual gaps of the root, or of the directory's end.
    for leaf in (1, 2, 4):
        yield accepts(f"leaf-{leaf}-after-the-root", **_query(dataset, 2, _WORLD, leaf * _LEAF, leaf * _LEAF))
    yield accepts("last-leaf-but-one", **_query(dataset, 3, _around(_SOUTH_EAST), 5 * _LEAF, 5 * _LEAF))
    yield accepts("no-leaf-in-the-box", **_query(dataset, 3, _around((20.0, 20.0)), 0, 0))
    yield accepts("no-leaf-in-the-window", **_query(dataset, 3, _WORLD, _HOURS + 5, _HOURS + 6))


def _tampered(name: str, offset: int) -> Dataset:
    """One altered byte that leaves the page readable and the answer right, so that only a hash tells."""
    edit = each_file(".sttd", lambda data: data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :])
    return Dataset(f"stt-http/{name}", edit(large().files))


@family(PAGE_HASH, HTTP_READ, hunts="A page that is trusted without its hash once it comes by range.")
def tampered_page() -> Iterator[Draft]:
    from reference.stt import reader
    from reference.stt.exact import pages

    store = MemoryStore(large().files)
    pointer = reader.Dataset(store).manifest.directory
    assert pointer.paging
    root_end = MAGIC_BYTES + pointer.paging.root_length
    root = pages.open_root(large().files[pointer.key][MAGIC_BYTES:root_end], pointer, pointer.paging)
    # The low byte of the last descriptor's t_max, and the last entry's lower time bound.
    yield rejects("root", **_in_leaf_10(_tampered("tampered-root", root_end - 8)))
    leaf = _tampered("tampered-leaf", sum(pages.leaf_span(pointer, pointer.paging, root.pages[10])) - 1)
    yield rejects("leaf", **_in_leaf_10(leaf))
    yield rejects("second-leaf-of-a-range", **_in_leaves_9_and_10(leaf))


@family(KEY_PATTERN, HTTP_READ, hunts="A reader that refuses a bad key only because its request failed.")
def bad_key_unrequested() -> Iterator[Draft]:
    yield accepts("plain-keys", **_query(_served(three_packs()), 2, _WORLD, 0, 0))
    # None names another host, to which a faulty target would then connect.
    prefixes = {"parent": "../", "absolute": "/", "escaped-parent": "%2e%2e/", "detour": "packs/../"}
    for kind, suffix in (("pack", ".sttp"), ("directory", ".sttd")):
        for name, prefix in prefixes.items():
            files = renaming(suffix, prefix.__add__)(three_packs().files)
            kept = {key.removeprefix(prefix): data for key, data in files.items()}
            yield rejects(
                f"{name}-{kind}", **_query(Dataset(f"stt-http/{name}-{kind}", kept), 2, _WORLD, 0, 0)
            )


@family(COALESCE_PER_PACK, HTTP_READ, hunts="Ranges that are joined by offset, whatever their pack.")
def blobs_of_several_packs() -> Iterator[Draft]:
    dataset = _served(three_packs())
    yield accepts("within-one-pack", **_query(dataset, 2, _WORLD, 3, 5))
    yield accepts("across-one-cut", **_query(dataset, 2, _WORLD, 2, 3))
    yield accepts("across-two-cuts", **_query(dataset, 2, _WORLD, 1, 7))


def spread_queries() -> Iterator[Draft]:
    """Each needs several ranges, which a reader may ask for at once."""
    yield accepts("three-packs", **_query(_served(three_packs()), 2, _WORLD, 1, 7))
    yield accepts("distant-leaves", **_query(_served(large()), 3, _WORLD, 3 * _LEAF, 3 * _LEAF))


def redeploys() -> Iterator[Draft]:
    """The earlier deploy had fewer tiles, and its objects are still there."""
    earlier = three_packs().changed(pieces=three_packs().pieces[1:3]).files
    files = {**earlier, EARLIER_MANIFEST: earlier[MANIFEST_KEY], **three_packs().files}
    yield accepts("more-tiles", **_query(Dataset("stt-http/redeployed", files), 2, _WORLD, 1, 7))
