"""Some blobs of one pack, each with all the entries that share it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from conformance.validate.stt.places import address, tile_picture
from conformance.validate.stt.summary import Spot
from reference.stt.exact.directory import BlobRef
from reference.stt.fast.entries import BLOB_COLUMNS, Entries
from reference.stt.fast.screen import Ints, Mask


class Head(NamedTuple):
    """What a pack's length and first bytes show."""

    key: str
    length: int
    migrated: bool
    is_whole: bool


@dataclass(frozen=True)
class Tiles:
    key: str
    entries: Entries
    """By offset."""
    indices: Ints
    """Each entry's position in the directory."""
    widths: Ints
    twins: Mask
    """The entries whose blobs are to be hashed, to tell whether one is stored twice."""
    bounds: Ints
    """Blob i belongs to the entries from bound i to bound i + 1."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def part(self, first: int, last: int) -> "Tiles":
        span = slice(self.bounds[first], self.bounds[last])
        bounds = self.bounds[first : last + 1] - span.start
        return Tiles(
            self.key, self.entries[span], self.indices[span], self.widths[span], self.twins[span], bounds
        )

    @property
    def firsts(self) -> Ints:
        return self.bounds[:-1]

    @property
    def owners(self) -> Ints:
        """Each entry's blob."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @property
    def offsets(self) -> Ints:
        return self.entries.offset[self.firsts].astype(np.int64)

    @property
    def lengths(self) -> Ints:
        return self.entries.length[self.firsts].astype(np.int64)

    @property
    def sizes(self) -> Ints:
        return self.entries.uncompressed_size[self.firsts].astype(np.int64)

    def blob(self, blob: int) -> BlobRef:
        return BlobRef(*(int(getattr(self.entries, name)[self.bounds[blob]]) for name in BLOB_COLUMNS))

    def spot(self, blob: int) -> Spot:
        return self.entry_spot(int(self.bounds[blob]))

    def entry_spot(self, entry: int) -> Spot:
        return Spot(self.key, int(self.entries.offset[entry]), address(self.entries, entry))

    def picture(self, blob: int) -> dict[str, Any]:
        return tile_picture(self.entries, int(self.bounds[blob]))
