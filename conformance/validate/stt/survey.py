"""What some leaves of a directory show. Merging in any order gives one result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from conformance.validate.stt.breaches import Breaches
from conformance.validate.stt.places import tile_edges
from conformance.validate.stt.rows import Rows
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Mask

_MOST_BOXES = 500


class Coverage(NamedTuple):
    """The deepest tiles, merged into ancestors until they are few."""

    deepest: int
    zoom: int
    cells: NDArray[np.uint32]
    """Rows of x and y."""

    @classmethod
    def of(cls, entries: Entries) -> "Coverage":
        inside = in_grid(entries.zoom, entries.x, entries.y)
        zoom = int((entries.zoom * inside).max(initial=0))
        chosen = inside & (entries.zoom == zoom)
        return cls(zoom, zoom, np.stack((entries.x[chosen], entries.y[chosen])))._thinned()

    @classmethod
    def joined(cls, parts: Sequence["Coverage"]) -> "Coverage":
        deepest = max(part.deepest for part in parts)
        parts = [part for part in parts if part.deepest == deepest]
        zoom = min(part.zoom for part in parts)
        return cls(deepest, zoom, np.hstack([part.cells >> part.zoom - zoom for part in parts]))._thinned()

    def boxes(self) -> list[list[float]]:
        tiles = replace(Entries.zeros(self.cells.shape[1]), x=self.cells[0], y=self.cells[1])
        tiles.zoom[:] = self.zoom
        return list(tile_edges(tiles).T.round(7).tolist())

    def _thinned(self) -> "Coverage":
        zoom, cells = self.zoom, self.cells[:, changes(*self.cells)]
        while cells.shape[1] > _MOST_BOXES and zoom:
            zoom, cells = zoom - 1, cells >> np.uint32(1)
            cells = cells[:, changes(*cells)]
        return Coverage(self.deepest, zoom, cells)


class Stretch(NamedTuple):
    """Leaves that were checked together, and hold at least one entry."""

    entries: int
    rim: Rows
    """The first entry and the last."""
    misnamed: Mask
    """Of those two."""
    coverage: Coverage


@dataclass
class Survey:
    stretches: dict[int, Stretch] = field(default_factory=dict)
    breaches: Breaches = field(default_factory=Breaches)
    leaves: int = 0
    """Those that could be decoded."""
    entries: int = 0
    features: int = 0
    by_pack: Counter[int] = field(default_factory=Counter)
    """Entries, by pack id."""
    by_zoom: Counter[int] = field(default_factory=Counter)
    """Features in raw tiles of the base tier."""
    covered: set[bool] = field(default_factory=set)
    """Whether the leaves have a covering section."""
    misordered: int = 0
    """This and the rest count entries: those whose key is wrong or out of order."""
    not_raw: int = 0
    unaligned: int = 0
    unbucketed: int = 0
    starting_early: int = 0
    """Raw tiles of the base tier that start at another time than their first feature."""

    def merge(self, other: "Survey") -> None:
        for name, value in vars(other).items():
            if isinstance(value, int):
                setattr(self, name, getattr(self, name) + value)
            elif isinstance(value, Breaches):
                self.breaches.merge(value)
            else:
                getattr(self, name).update(value)

    def in_order(self) -> list[Stretch]:
        return [self.stretches[number] for number in sorted(self.stretches)]

    def boxes(self) -> list[list[float]]:
        parts = [stretch.coverage for stretch in self.in_order()]
        return Coverage.joined(parts).boxes() if parts else []
