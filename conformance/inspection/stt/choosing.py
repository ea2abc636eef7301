"""Finds the tile that `--tile` names."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np

from conformance.errors import CannotRun
from conformance.inspection.stt.index import Index
from conformance.text import counted
from conformance.validate.stt.places import address
from reference.stt.exact.grid import tile_box
from reference.stt.exact.hilbert import in_grid
from reference.stt.fast.entries import Entries

_TILE = re.compile(
    r"(?:^|\btile )(?P<zoom>[0-9]{1,3})/(?P<x>[0-9]{1,10})/(?P<y>[0-9]{1,10})(?:@(?P<time>[^\s,]+))?"
    r"(?: variant (?P<variant>[0-9]{1,10}))?(?: bucket (?P<bucket>[0-9]{1,20}))?(?=,|$)"
)
_BYTE = re.compile(r"(?P<key>\S+), byte (?P<offset>[0-9]{1,19})\b")
_LISTED = 8


def choose(index: Index, place: str) -> Entries | None:
    """Return the one entry, or None if it may be in a part of the directory that cannot be read."""
    place, faults = place.strip(), len(index.found.faults)
    tile, byte = _TILE.search(place), _BYTE.search(place)
    if tile:
        near = _at(index, tile)
        chosen = _narrowed(near, tile, index)
        if byte and len(holding := _holding(chosen, index, byte)):
            chosen = holding
    elif byte:
        near, chosen = Entries.zeros(0), _holding(index.entries(), index, byte)
    else:
        raise CannotRun(f"--tile {place} names no tile. Give Z/X/Y@TIME, or a place as a finding prints it.")
    if len(chosen) == 1 or (len(chosen) and (not tile or tile["time"])):
        return chosen[:1]
    if len(index.found.faults) > faults:
        index.found.notes.append("The tile is not in the part of the directory that can be read.")
        return None
    names = [address(near, i).removeprefix("tile ") for i in range(min(len(near), _LISTED))]
    hint = (
        f"That square has {counted(len(near), 'tile')}: {', '.join(names)}{', ...' * (len(near) > _LISTED)}"
    )
    problem = f"--tile {place} needs a time" if len(chosen) else f"The dataset has no tile {place}"
    raise CannotRun(
        f"{problem}. {hint if names else 'Without --tile, inspect lists the zooms and some tiles.'}"
    )


def _at(index: Index, tile: re.Match[str]) -> Entries:
    """Return the entries of one square. The pages that should hold it are tried first."""
    zoom, x, y = map(int, tile.group("zoom", "x", "y"))

    def among(entries: Entries) -> Entries:
        return entries[(entries.zoom == zoom) & (entries.x == x) & (entries.y == y)]

    faults = len(index.found.faults)
    if index.manifest.directory.paging and in_grid(zoom, x, y):
        box = tile_box(zoom, x, y)
        near = among(
            index.entries(lambda page: page.min_zoom <= zoom <= page.max_zoom and box.meets(page.box))
        )
        if len(_narrowed(near, tile, index)):
            return near
        # A page's descriptor may be the very thing that is wrong.
        del index.found.faults[faults:]
    return among(index.entries())


def _narrowed(near: Entries, tile: re.Match[str], index: Index) -> Entries:
    """A finding leaves out variant 0 and an absent bucket. A person may leave out more, or round the time."""
    if tile["variant"]:
        near = near[near.variant_id == int(tile["variant"])]
    if tile["bucket"]:
        near = near[near.bucket_ms == int(tile["bucket"])]
    if tile["time"]:
        time = _time(tile["time"])
        if (near.time_start == time).any():
            near = near[near.time_start == time]
        else:
            base = float(index.manifest.metadata.get("temporal_bucket_ms") or 0)
            widths = np.where(near.has_bucket, near.bucket_ms, base).astype(float)
            is_over = (near.time_end < time) & (near.time_start + widths <= time)
            near = near[(near.time_start < time) & ~is_over]
            near = near[np.argsort(near.time_start)[::-1]]
    return near[np.lexsort((near.bucket_ms, near.has_bucket, near.variant_id))]


def _holding(entries: Entries, index: Index, byte: re.Match[str]) -> Entries:
    packs = [number for number, pack in enumerate(index.manifest.packs) if pack.key == byte["key"]]
    offset = int(byte["offset"])
    inside = (entries.offset <= offset) & (offset < entries.offset + entries.length)
    return entries[np.isin(entries.pack_id, packs) & inside]


def _time(text: str) -> int:
    if re.fullmatch("-?[0-9]{1,19}", text):
        return int(text)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise CannotRun(
            f"--tile has the time {text}. Give Unix milliseconds, or 2026-01-07T12:00Z."
        ) from None
    since = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.fromtimestamp(0, UTC)
    return since // timedelta(milliseconds=1)
