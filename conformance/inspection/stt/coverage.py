"""Where and when a dataset has tiles, from its directory."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.inspection.model import Document, Picture, Span, feature, period
from conformance.inspection.periods import MOST_REGIONS
from reference.stt.constants import MAX_ZOOM, RAW_VARIANT
from reference.stt.exact.grid import tile_box
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.entries import Entries


def groups(*columns: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the order that sorts the rows, and where in it each run of equal rows starts."""
    order = np.lexsort(columns[::-1])
    is_first = np.arange(len(order)) == 0
    for column in columns:
        is_first[1:] |= column[order[1:]] != column[order[:-1]]
    return order, np.flatnonzero(is_first)


def coverage(entries: Entries, manifest: Manifest) -> Picture:
    """Of the raw tiles of the base tier: the map of the deepest zoom, and the times of the same tiles."""
    bucket_ms = manifest.metadata.get("temporal_bucket_ms")
    side = np.ldexp(1.0, entries.zoom)
    entries = entries[(entries.zoom <= MAX_ZOOM) & (entries.x < side) & (entries.y < side)]
    is_base = ~entries.has_bucket | (entries.bucket_ms == (bucket_ms or 0))
    for preferred in (is_base & (entries.variant_id == RAW_VARIANT), is_base):
        if preferred.any():
            entries = entries[preferred]
            break
    zoom = int(entries.zoom.max(initial=0))
    if "additive-partition" in manifest.capabilities:
        # Each feature is at one zoom only, and the deepest may have few.
        zoom = int(np.bincount(entries.zoom, entries.feature_count, minlength=1).argmax())
    deepest = entries[entries.zoom == zoom]
    return Picture(
        f"Tiles at zoom {zoom}",
        "tile",
        lambda most: _footprints(deepest, zoom, most),
        "features",
        _spans(deepest, zoom, bucket_ms),
    )


def _coarsened(entries: Entries, zoom: int, most: int | None) -> tuple[int, NDArray[Any], NDArray[Any]]:
    """Return the deepest zoom at which the tiles have at most `most` places, and their x and y there."""
    x, y = entries.x.astype(np.uint64), entries.y.astype(np.uint64)
    places, up = np.unique(x << 32 | y), 0
    while most and len(places) > most:
        places, up = np.unique(places >> 1 & 0x7FFF_FFFF_7FFF_FFFF), up + 1
    return zoom - up, x >> up, y >> up


def _footprints(entries: Entries, zoom: int, most: int | None) -> Iterator[Document]:
    zoom, x, y = _coarsened(entries, zoom, most)
    order, starts = groups(x, y)
    columns = (
        x[order[starts]],
        y[order[starts]],
        np.diff(starts, append=len(order)),
        np.add.reduceat(entries.feature_count[order], starts, dtype=np.int64),
        np.add.reduceat(entries.length[order], starts, dtype=np.int64),
        np.minimum.reduceat(entries.earliest[order], starts),
        np.maximum.reduceat(entries.time_end[order], starts),
    )
    for column, row, tiles, features, size, start, end in zip(*(c.tolist() for c in columns), strict=True):
        west, south, east, north = tile_box(zoom, column, row)
        ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
        counts = {"tile": f"{zoom}/{column}/{row}", "tiles": tiles, "features": features, "bytes": size}
        yield feature({"type": "Polygon", "coordinates": [ring]}, counts | period(start, end))


def _spans(entries: Entries, zoom: int, bucket_ms: int | None) -> Counter[Span]:
    """A tile stands for its bucket, since one lasting feature would hide the buckets that are missing."""
    width = bucket_ms if bucket_ms and 0 < bucket_ms < 1 << 63 else None
    if width and (entries.time_start % width).any():
        width = None
    zoom, x, y = _coarsened(entries, zoom, MOST_REGIONS)
    columns = x, y, entries.time_start, entries.time_start if width else entries.time_end
    order, starts = groups(*columns)
    rows = zip(*(column[order[starts]].tolist() for column in columns), strict=True)
    spans: Counter[Span] = Counter()
    for (column, row, start, last), count in zip(
        rows, np.diff(starts, append=len(order)).tolist(), strict=True
    ):
        spans[Span(_centre(zoom, column, row), start, max(start, last) + (width or 1))] += count
    return spans


@lru_cache(MOST_REGIONS)
def _centre(zoom: int, x: int, y: int) -> tuple[float, float]:
    quarter = tile_box(zoom + 1, 2 * x, 2 * y)
    return quarter.east, quarter.south
