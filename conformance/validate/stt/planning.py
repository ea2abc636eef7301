"""Cuts the packs into units."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conformance.validate.engine.plan import Job
from conformance.validate.stt.listing import Directory
from conformance.validate.stt.packs import REQUEST_BYTES, PackRange
from conformance.validate.stt.placement import Group, Placement, blob_starts, by_blob, only
from conformance.validate.stt.rows import NO_ROWS, STRETCH_SHIFT, Recurrences, Rows, among
from conformance.validate.stt.spill import pieces
from conformance.validate.stt.summary import Context
from conformance.validate.stt.tiles import Head, Tiles
from reference.stt import limits
from reference.stt.fast.columns import offsets_of
from reference.stt.fast.encoding import changes
from reference.stt.fast.screen import Ints
from reference.stt.fast.varint import Words

_TILE_COST = 2000
"""A tile takes about as long to check as this many more bytes in it would."""
_UNIT_COST = REQUEST_BYTES
_SAMPLED_UNIT_TILES = 8
_MANY_PACKS = 64


class _Piece(NamedTuple):
    head: Head
    rows: Rows
    bounds: Ints
    hashes: bool
    is_echo: bool = False

    @property
    def size(self) -> int:
        return self.head.length if self.hashes else int(self.rows.length[self.bounds[:-1]].sum())


class Plan:
    """Sees every group once to count the work, and again to make each unit when it is asked for."""

    def __init__(self, job: Job, directory: Directory, placement: Placement, context: Context) -> None:
        self._directory, self._placement, self._context = directory, placement, context
        sample, stretches = job.options.sample, directory.survey.stretches
        self.sample = sample if sample is not None and sample < len(directory) else None
        self._whole_packs = job.store.concurrency > 1 or len(placement.heads) >= _MANY_PACKS
        self._numbers = np.array(sorted(stretches), np.int64)
        self._starts = offsets_of(np.array([each.entries for each in directory.survey.in_order()], np.int64))
        self._checksums = Recurrences()
        self._unhashed = self._to_hash()
        self.count, self.size = len(self._unhashed), sum(head.length for head in self._unhashed.values())
        self.longest = 0

    def foresee(self, group: Group) -> None:
        self.longest = max(self.longest, int(group.rows.length.max(initial=0)))
        if self.sample is None:
            self._checksums.add(_checksum(group.rows)[blob_starts(group.rows)])
        for piece in self._cut(group, self._unhashed):
            if not piece.hashes:
                self.count, self.size = self.count + 1, self.size + piece.size

    def units(self) -> Iterator[PackRange]:
        def unit(piece: _Piece) -> PackRange:
            rows, twins = piece.rows, among(_checksum(piece.rows), recurring)
            tiles = Tiles(piece.head.key, rows, self._directory.buckets(rows), twins, piece.bounds)
            return PackRange(piece.head, tiles, self._context, piece.hashes, piece.is_echo)

        recurring, unhashed = self._checksums.finish(), self._to_hash()
        for group in self._placement:
            yield from map(unit, self._cut(group, unhashed))
        yield from map(unit, map(_hash_alone, unhashed.values()))

    def close(self) -> None:
        self._checksums.close()

    def _to_hash(self) -> dict[str, Head]:
        heads = self._placement.heads
        return {key: head for key, head in heads.items() if head.is_whole and self.sample is None}

    def _cut(self, group: Group, unhashed: dict[str, Head]) -> Iterator[_Piece]:
        """A pack that is cut in ranges is read again for its hash, which only a near disk makes cheap."""
        packs = self._directory.declared.manifest.packs
        for rows, is_echo in self._portions(group):
            firsts = blob_starts(rows)
            bounds, ids = np.append(firsts, len(rows)), rows.pack_id[firsts]
            costs = rows.uncompressed_size[firsts].astype(np.int64) + _TILE_COST
            if self.sample is not None and self._whole_packs:
                costs = np.maximum(costs, _UNIT_COST // _SAMPLED_UNIT_TILES)
            for first, last in pairwise([*np.flatnonzero(changes(ids)).tolist(), len(ids)]):
                head = self._placement.heads[packs[ids[first]].key]
                ranges = list(pieces(costs[first:last], _UNIT_COST))
                hashes = unhashed.pop(head.key, None) is not None
                if hashes and not self._whole_packs and len(ranges) > 1:
                    hashes = False
                    yield _hash_alone(head)
                for a, b in [(0, last - first)] if hashes else ranges:
                    own = bounds[first + a : first + b + 1]
                    yield _Piece(head, rows[own[0] : own[-1]], own - own[0], hashes, is_echo)

    def _portions(self, group: Group) -> Iterator[tuple[Rows, bool]]:
        """Yield the entries to read, and whether their blobs are judged in an earlier portion."""
        placement = self._placement
        if group.batch.is_crowded and self.sample is not None:
            leading = placement.representatives(map(self._wanted, placement.crowd(group)))
        else:
            leading = self._wanted(group.rows)
        yield leading, False
        if leading.weight.sum() > len(leading):
            done = np.sort(leading.index)
            for rows in map(self._wanted, placement.crowd(group)):
                yield by_blob(rows[~among(rows.index, done)]), True

    def _wanted(self, rows: Rows) -> Rows:
        wanted = rows.length <= limits.TILE_BYTES.value
        if self.sample is not None:
            stretch, row = np.divmod(rows.index, 1 << STRETCH_SHIFT)
            position, total = (
                self._starts[np.searchsorted(self._numbers, stretch)] + row,
                len(self._directory),
            )
            # The sample is the entries at k * total // sample, for whole numbers k.
            wanted &= -(-position * self.sample // total) * total // self.sample == position
        return only(rows, wanted)


def _hash_alone(head: Head) -> _Piece:
    return _Piece(head, NO_ROWS, np.zeros(1, np.int64), True)


def _checksum(rows: Rows) -> Words:
    """Two blobs can be the same only if they agree in this."""
    return rows.length.astype(np.uint64) << np.uint64(32) | rows.crc32c
