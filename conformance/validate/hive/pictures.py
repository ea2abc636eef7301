"""Shards as ids and as boxes of longitude and latitude, for the report's map."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from reference.mortie import fast
from reference.mortie.exact.strings import from_decimal

MAX_BOXES = 500


def boxes_of(words: NDArray[np.uint64]) -> list[list[float]]:
    """West, south, east and north of each cell. East is less than west across the antimeridian."""
    lats, lons = fast.cell_corners(words)
    east, west = (lons[:, 1] + 180) % 360 - 180, (lons[:, 3] + 180) % 360 - 180
    boxes = np.stack([west, lats[:, 0], np.where(east == -180, 180, east), lats[:, 2]], axis=1)
    return list(boxes.round(6).tolist())


@lru_cache(maxsize=64)
def picture_of(shard: str) -> Mapping[str, object]:
    return {"bbox": boxes_of(np.array([from_decimal(shard)], np.uint64))[0], "cell": shard}


def coverage_words(nested: NDArray[np.uint64], order: int, most: int) -> NDArray[np.uint64]:
    """Return the shards, coarsened until there are at most `most` of them or they are base cells."""
    while len(nested) > most and order:
        nested, order = np.unique(nested >> np.uint64(2)), order - 1
    return fast.from_nested(nested, order)
