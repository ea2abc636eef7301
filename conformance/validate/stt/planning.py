"""Cuts the packs into units."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conformance.validate.stt.packs import REQUEST_BYTES, PackRange, pieces
from conformance.validate.stt.summary import Context
from conformance.validate.stt.tiles import Head, Tiles
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.columns import offsets_of
from reference.stt.fast.entries import Entries
from reference.stt.fast.screen import Ints, Mask

_TILE_COST = 2000
"""A tile takes about as long to check as this many more bytes in it would."""
_UNIT_COST = 4 * REQUEST_BYTES
_SAMPLED_UNIT_TILES = 8


class _Piece(NamedTuple):
    head: Head
    first: int
    last: int
    hashes: bool


@dataclass
class Plan:
    """Holds the directory once, and makes each unit only when it is asked for."""

    entries: Entries
    order: Ints
    """The entries to read, by pack and offset."""
    bounds: Ints
    """Where each blob starts in `order`, and where the last ends."""
    widths: Ints
    twins: Mask
    context: Context

    def cut(
        self, manifest: Manifest, heads: Mapping[str, Head], sampled: bool, whole_packs: bool
    ) -> list[_Piece]:
        """A pack that is cut in ranges is read again for its hash, which only a near disk makes cheap."""
        blobs = self.order[self.bounds[:-1]]
        starts = np.searchsorted(self.entries.pack_id[blobs], np.arange(len(manifest.packs) + 1)).tolist()
        found, hashed = [], set()
        for pack, (first, last) in zip(manifest.packs, pairwise(starts), strict=True):
            if not (head := heads.get(pack.key)):
                continue
            hashes = head.is_whole and not sampled and head.key not in hashed
            hashed.add(head.key)
            costs = self.entries.uncompressed_size[blobs[first:last]].astype(np.int64) + _TILE_COST
            if sampled and whole_packs:
                costs = np.maximum(costs, _UNIT_COST // _SAMPLED_UNIT_TILES)
            ranges = list(pieces(costs, _UNIT_COST))
            if hashes and (whole_packs or len(ranges) <= 1):
                found.append(_Piece(head, first, last, True))
                continue
            found += [_Piece(head, first + a, first + b, False) for a, b in ranges]
            found += [_Piece(head, first, first, True)] * hashes
        return found

    def size(self, cut: list[_Piece]) -> int:
        totals = offsets_of(self.entries.length[self.order[self.bounds[:-1]]])
        return sum(p.head.length if p.hashes else int(totals[p.last] - totals[p.first]) for p in cut)

    def units(self, cut: list[_Piece]) -> Iterator[PackRange]:
        for head, first, last, hashes in cut:
            bounds = self.bounds[first : last + 1]
            chosen = self.order[bounds[0] : bounds[-1]]
            tiles = Tiles(
                head.key,
                self.entries[chosen],
                chosen,
                self.widths[chosen],
                self.twins[chosen],
                bounds - bounds[0],
            )
            yield PackRange(head, tiles, self.context, hashes)
