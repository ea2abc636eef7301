"""Where the blobs lie: the rules for packs that the directory alone decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from conformance.validate.engine.rules import (
    Blocked,
    Check,
    Skip,
    Verdicts,
    rule,
)
from conformance.validate.stt.entries import Listing, falls
from conformance.validate.stt.places import address
from conformance.validate.stt.tiles import Head
from reference import units
from reference.limits import MIB
from reference.stt.constants import MAGIC_BYTES, BlobOrder
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import BLOB_COLUMNS, Entries
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import objects as rules

_CDN_OBJECT_BYTES = 512 * MIB


@dataclass
class Blobs(Listing):
    heads: Mapping[str, Head]
    well_keyed: bool

    @rule(rules.BLOB_RANGE)
    def blob_range(self) -> Verdicts:
        def lies_within(lengths: np.ndarray) -> Mask:
            return np.asarray((offset >= MAGIC_BYTES) & (offset <= lengths) & (length <= lengths - offset))

        packs, heads, offset, length = (
            self.manifest.packs,
            self.heads,
            self.entries.offset,
            self.entries.length,
        )
        pack = np.minimum(self.entries.pack_id, len(packs))
        declared = np.array([*(p.length for p in packs), 0], np.uint64)[pack]
        actual = np.array([*(heads[p.key].length if p.key in heads else 0 for p in packs), 0], np.uint64)[
            pack
        ]
        self.outside, self.readable = ~lies_within(np.maximum(declared, actual)), lies_within(actual)
        yield Check(
            self.outside,
            "the blob is not inside a pack",
            lambda i: f"bytes 8 to {declared[i]}" if declared[i] else f"a pack id below {len(packs)}",
            lambda i: f"pack {self.entries.pack_id[i]}, {length[i]} bytes from {offset[i]}",
        )
        if lost := int((~self.readable & ~self.outside).sum()):
            yield Skip("A tile in a pack that is missing, cut short or not a pack.", lost)
            cut_off = ~self.readable & ~self.outside & (actual > 0)
            self.findings.affect(rules.PACK_LENGTH, int(cut_off.sum()))

    @rule(rules.BLOBS_DISJOINT)
    def disjoint(self) -> Verdicts:
        """Report each clash once, at its later blob, and read neither."""

        def described(i: int) -> str:
            return (
                f"{entries.length[i]} bytes from {entries.offset[i]}, inflating to "
                f"{entries.uncompressed_size[i]}, with CRC {entries.crc32c[i]:#010x}"
            )

        def expected(i: int) -> str:
            return f"the same as {address(entries, earlier[i])}, or clear of it: {described(earlier[i])}"

        entries, order = self.entries, np.flatnonzero(self.readable)
        columns = [getattr(entries, name) for name in BLOB_COLUMNS]
        if falls(*columns).any():
            order = order[np.lexsort([column[order] for column in reversed(columns)])]
        firsts = blob_starts(entries, order)
        blobs = order[firsts]
        pack, start = entries.pack_id[blobs], entries.offset[blobs]
        end, reach = start + entries.length[blobs], np.zeros_like(start)
        clash = np.zeros(len(blobs), np.bool_)
        for first, last in pairwise([*np.flatnonzero(changes(pack)).tolist(), len(blobs)]):
            reach[first + 1 : last] = np.maximum.accumulate(end[first : last - 1])
            clash[first : last - 1] = end[first : last - 1] > start[first + 1 : last]
        later, tangled = np.zeros((2, len(entries)), np.bool_)
        later[blobs] = start < reach
        if later.any():
            farthest = np.maximum.accumulate(np.arange(len(blobs)) * (end > reach))
            earlier = np.zeros(len(entries), np.int64)
            earlier[blobs[1:]] = blobs[farthest[:-1]]
            tangled[order] = np.repeat(clash | later[blobs], np.diff(firsts, append=len(order)))
        yield Check(later, "the blob shares bytes with a different one", expected, described)
        self.findings.affect(rules.BLOB_RANGE, int(self.outside.sum()))
        self.findings.affect(rules.BLOBS_DISJOINT, int(tangled.sum()))
        if unfit := int((self.outside | tangled).sum()):
            yield Skip("A tile whose blob is out of place.", unfit)
        self.order: Ints = order[~tangled[order]]
        """The indices of the entries whose blobs can be read, by pack and offset."""
        self.firsts = blob_starts(entries, self.order)

    @rule(rules.PACKS_FILLED, rules.PACK_TARGET)
    def pack_sizes(self) -> Verdicts:
        packs, blobs = self.manifest.packs, self.order[self.firsts]
        whole = sum(head.is_whole for head in self.heads.values())
        if not self.directory.complete or len(self.order) < len(self.entries) or whole != len(packs):
            raise Blocked("Spare bytes in the packs and the order of the blobs: not every blob is in place.")
        used = np.bincount(self.entries.pack_id[blobs], self.entries.length[blobs], len(packs)).tolist()
        counts = np.bincount(self.entries.pack_id[blobs], minlength=len(packs)).tolist()
        for (key, length), held, count in zip(packs, used, counts, strict=True):
            spare = length - MAGIC_BYTES - int(held)
            message = f"{spare:,} bytes of the pack belong to no tile"
            yield Check(spare, message, of=rules.PACKS_FILLED, things=1, at=key)
            large, message = (
                count > 1 and length > _CDN_OBJECT_BYTES,
                "the pack is larger than common CDNs cache",
            )
            yield Check(
                large,
                message,
                _CDN_OBJECT_BYTES,
                length,
                of=rules.PACK_TARGET,
                things=1,
                at=key,
                unit=units.BYTES,
            )

    @rule(rules.BLOB_ORDER)
    def blob_order(self) -> Verdicts:
        """A shared blob lies where the first of its tiles puts it. Tiers and variants of one tile tie."""
        entries, base = self.entries, self.metadata.get("temporal_bucket_ms", 0)
        named = self.manifest.document.get("blobOrdering") if self.well_keyed else None
        if named in (BlobOrder.HILBERT3, BlobOrder.MORTON3):
            yield Skip(f"The order of the blobs: the specification does not define the curve of {named}.")
        if named not in (BlobOrder.SPATIAL, BlobOrder.TIME_MAJOR) or base < 1 or not len(entries):
            return
        ranks = np.cumsum(changes(entries.zoom, entries.hilbert, entries.time_start))
        if named == BlobOrder.TIME_MAJOR:
            widths = np.where(entries.has_bucket, entries.bucket_ms.view(np.int64), base)
            bucket = entries.time_start // np.maximum(widths, 1)
            by_time = np.lexsort((bucket, entries.zoom))
            ranks[by_time] = np.cumsum(changes(bucket[by_time], ranks[by_time]))
        misplaced = int(falls(np.minimum.reduceat(ranks[self.order], self.firsts)).sum())
        yield Check(misplaced, f"{misplaced:,} blobs are out of {named} order", things=1)


def blob_starts(entries: Entries, order: Ints) -> Ints:
    """Return the positions in `order` at which another blob begins."""
    return np.flatnonzero(changes(*(getattr(entries, name)[order] for name in BLOB_COLUMNS)))


def possible_twins(entries: Entries, blobs: Ints) -> Mask:
    """Mark the entries, among one for each blob, whose length and checksum another blob has too."""
    marks = entries.length[blobs].astype(np.uint64) << np.uint64(32) | entries.crc32c[blobs]
    ascending = np.sort(marks)
    twins = np.zeros(len(entries), np.bool_)
    twins[blobs] = np.isin(marks, ascending[~changes(ascending)])
    return twins
