"""Puts the entries in the order of their blobs, a bounded number at a time, and finds blobs that overlap."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from conformance.validate.stt.listing import Directory
from conformance.validate.stt.rows import NO_ROWS, Key, Rows, among, condensed, ordering
from conformance.validate.stt.spill import Batch, joined
from conformance.validate.stt.tiles import Head
from reference.stt.constants import MAGIC_BYTES
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import BLOB_COLUMNS
from reference.stt.fast.screen import Ints, Mask
from reference.stt.fast.varint import Words


class Room(NamedTuple):
    """For each entry: its pack's two lengths, and how its blob lies in them."""

    declared: Words
    actual: Words
    outside: Mask
    readable: Mask


@dataclass
class Group:
    """The blobs in some neighbouring windows of the packs."""

    batch: Batch[Rows]
    rows: Rows
    """The entries whose blobs can be read, by pack and offset. In a crowded batch, a few stand for all."""
    later: Rows
    """The first entry of each blob that starts inside an earlier one."""
    earlier: Rows
    tangled: Rows
    """The entries of both."""


class Placement:
    def __init__(self, directory: Directory, heads: Mapping[str, Head]) -> None:
        packs = directory.declared.manifest.packs
        self.heads, self._batches = heads, directory.spill.batches()
        self._base = directory.declared.base_width or 0
        self._declared = np.array([*(p.length for p in packs), 0], np.uint64)
        self._actual = np.array(
            [*(heads[p.key].length if p.key in heads else 0 for p in packs), 0], np.uint64
        )
        self._only = list(self._groups()) if len(self._batches) == 1 else None

    def __iter__(self) -> Iterator[Group]:
        return self._groups() if self._only is None else iter(self._only)

    def room(self, rows: Rows) -> Room:
        def lies_within(lengths: Words) -> Mask:
            return np.asarray((offset >= MAGIC_BYTES) & (offset <= lengths) & (length <= lengths - offset))

        offset, length, pack = rows.offset, rows.length, np.minimum(rows.pack_id, len(self._declared) - 1)
        declared, actual = self._declared[pack], self._actual[pack]
        return Room(declared, actual, ~lies_within(np.maximum(declared, actual)), lies_within(actual))

    def crowd(self, group: Group) -> Iterator[Rows]:
        """Yield all the entries that the rows of a crowded group stand for. They are in one window."""
        tangled = np.sort(_span(group.tangled))
        return (rows[~among(_span(rows), tangled)] for rows in self._readable(group.batch))

    def representatives(self, chunks: Iterable[Rows]) -> Rows:
        """Keep the entries that decide how a blob is judged: each variant's first, and the first in time."""

        def condense(rows: Rows) -> Rows:
            rows = rows[ordering(*blob_of(rows), rows.variant_id, rows.index)]
            kept = changes(*blob_of(rows), rows.variant_id)
            starts = np.flatnonzero(kept)
            kept[self.first_in_time(rows, starts)] = True
            weight = rows.weight * kept
            weight[starts] += np.add.reduceat(rows.weight * ~kept, starts)
            return replace(rows, weight=weight)[kept]

        return by_blob(condensed(chunks, condense))

    def time_buckets(self, rows: Rows) -> Ints:
        widths = np.where(rows.has_bucket, rows.bucket_ms.view(np.int64), self._base)
        return rows.time_start // np.maximum(widths, 1)

    def first_in_time(self, rows: Rows, starts: Ints) -> Ints:
        """Return the row of each run that comes first in time-major order."""
        runs = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows)))
        return ordering(runs, rows.zoom, self.time_buckets(rows), rows.index)[starts]

    def _readable(self, batch: Batch[Rows]) -> Iterator[Rows]:
        return (only(rows, self.room(rows).readable) for rows in batch.chunks())

    def _sorted(self) -> Iterator[tuple[Batch[Rows], Rows]]:
        for batch in self._batches:
            chunks = self._readable(batch)
            rows = self.representatives(chunks) if batch.is_crowded else by_blob(joined(list(chunks)))
            if len(rows):
                yield batch, rows

    def _groups(self) -> Iterator[Group]:
        """Of the other groups, only the next blob and the earlier one that reaches farthest can matter."""
        before = NO_ROWS
        for (batch, rows), (_, following) in pairwise(chain(self._sorted(), [(self._batches[0], NO_ROWS)])):
            firsts = blob_starts(rows)
            blobs, own = joined([before, rows[firsts], following[:1]]), np.arange(len(firsts)) + len(before)
            is_later, runs_on, farthest = _overlaps(blobs)
            later = own[is_later[own]]
            tangled = np.repeat((is_later | runs_on)[own], np.diff(firsts, append=len(rows)))
            group = Group(
                batch, only(rows, ~tangled), blobs[later], blobs[farthest[later - 1]], rows[tangled]
            )
            before = blobs[farthest[own[-1:]]]
            del blobs
            yield group


def only(rows: Rows, chosen: Mask) -> Rows:
    return rows if chosen.all() else rows[chosen]


def blob_of(rows: Rows) -> Key:
    return [getattr(rows, name) for name in BLOB_COLUMNS]


def by_blob(rows: Rows) -> Rows:
    return rows[ordering(*blob_of(rows), rows.index)]


def blob_starts(rows: Rows) -> Ints:
    """Return the rows at which another blob begins."""
    return np.flatnonzero(changes(*blob_of(rows)))


def _span(rows: Rows) -> Words:
    return rows.offset << np.uint64(32) | rows.length


def _overlaps(blobs: Rows) -> tuple[Mask, Mask, Ints]:
    """Return which blobs start in an earlier one, which run into the next, and the farthest so far."""
    start, end = blobs.offset, blobs.offset + blobs.length
    reach, runs_on = np.zeros_like(start), np.zeros(len(blobs), np.bool_)
    for first, last in pairwise([*np.flatnonzero(changes(blobs.pack_id)).tolist(), len(blobs)]):
        reach[first + 1 : last] = np.maximum.accumulate(end[first : last - 1])
        runs_on[first : last - 1] = end[first : last - 1] > start[first + 1 : last]
    return start < reach, runs_on, np.maximum.accumulate(np.arange(len(blobs)) * (end > reach))
