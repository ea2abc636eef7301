"""Where the blobs lie: the rules for packs that the directory alone decides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Skip,
    Verdicts,
    rule,
)
from conformance.validate.stt.listing import Listing
from conformance.validate.stt.placement import Group, Placement, blob_starts
from conformance.validate.stt.places import address
from conformance.validate.stt.rows import Rows, falls
from reference import units
from reference.limits import MIB
from reference.stt.constants import MAGIC_BYTES, BlobOrder
from reference.stt.requirements import objects as rules

_CDN_OBJECT_BYTES = 512 * MIB
_OUT_OF_PLACE = "A tile whose blob is out of place."


@dataclass
class Blobs(Listing):
    placement: Placement
    well_keyed: bool
    watch: Callable[[Group], None]
    """Is shown each group, which spares another pass over them."""

    @rule(rules.BLOB_RANGE)
    def blob_range(self) -> Verdicts:
        for entries in self.every_chunk():
            yield from self._in_range(entries)

    def _in_range(self, entries: Rows) -> Verdicts:
        (declared, actual, outside, readable), packs = self.placement.room(entries), self.manifest.packs
        yield Check(
            outside,
            "the blob is not inside a pack",
            lambda i: f"bytes 8 to {declared[i]}" if declared[i] else f"a pack id below {len(packs)}",
            lambda i: f"pack {entries.pack_id[i]}, {entries.length[i]} bytes from {entries.offset[i]}",
            things=len(entries),
        )
        if (lost := ~readable & ~outside).any():
            yield Skip("A tile in a pack that is missing, cut short or not a pack.", int(lost.sum()))
            self.findings.affect(rules.PACK_LENGTH, int((lost & (actual > 0)).sum()))
        self.findings.affect(rules.BLOB_RANGE, unfit := int(outside.sum()))
        if unfit:
            yield Skip(_OUT_OF_PLACE, unfit)

    @rule(rules.BLOBS_DISJOINT)
    def disjoint(self) -> Verdicts:
        """Report each clash once, at its later blob, and read neither."""
        self.used, self.counts = np.zeros((2, len(self.manifest.packs)), np.int64)
        self.placed = self.misplaced = self.tangled = 0
        self._last_key: list[np.ndarray] = []
        for group in self.placement:
            yield self._clashes(group)
            self._count(group)
            self.watch(group)
        yield PASSED
        self.findings.affect(rules.BLOBS_DISJOINT, self.tangled)
        if self.tangled:
            yield Skip(_OUT_OF_PLACE, self.tangled)

    def _clashes(self, group: Group) -> Check:
        self.entries, earlier = group.later, group.earlier
        return Check(
            np.ones(len(earlier), np.bool_),
            "the blob shares bytes with a different one",
            lambda i: f"the same as {address(earlier, i)}, or clear of it: {_described(earlier, i)}",
            lambda i: _described(group.later, i),
            things=0,
        )

    def _count(self, group: Group) -> None:
        """A shared blob lies where the first of its tiles puts it. Tiers and variants of one tile tie."""
        rows, firsts = group.rows, blob_starts(group.rows)
        self.placed += int(rows.weight.sum())
        self.tangled += int(group.tangled.weight.sum())
        np.add.at(self.used, rows.pack_id[firsts], rows.length[firsts].astype(np.int64))
        np.add.at(self.counts, rows.pack_id[firsts], 1)
        key: list[np.ndarray] = [rows.zoom, rows.hilbert, rows.time_start]
        if self.manifest.document.get("blobOrdering") == BlobOrder.TIME_MAJOR:
            key.insert(1, self.placement.time_buckets(rows))
            firsts = self.placement.first_in_time(rows, firsts)
        last = self._last_key or [column[:0] for column in key]
        key = [np.concatenate((before, column[firsts])) for before, column in zip(last, key, strict=True)]
        self.misplaced += int(falls(*key).sum())
        self._last_key = [column[-1:] for column in key]

    @rule(rules.PACKS_FILLED, rules.PACK_TARGET)
    def pack_sizes(self) -> Verdicts:
        packs = self.manifest.packs
        whole = sum(head.is_whole for head in self.placement.heads.values())
        if not self.directory.complete or self.placed < len(self.directory) or whole != len(packs):
            raise Blocked("Spare bytes in the packs and the order of the blobs: not every blob is in place.")
        for (key, length), held, count in zip(packs, self.used.tolist(), self.counts.tolist(), strict=True):
            spare = length - MAGIC_BYTES - held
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
        base, misplaced = self.metadata.get("temporal_bucket_ms", 0), self.misplaced
        named = self.manifest.document.get("blobOrdering") if self.well_keyed else None
        if named in (BlobOrder.HILBERT3, BlobOrder.MORTON3):
            yield Skip(f"The order of the blobs: the specification does not define the curve of {named}.")
        if named not in (BlobOrder.SPATIAL, BlobOrder.TIME_MAJOR) or base < 1 or not len(self.directory):
            return
        yield Check(misplaced, f"{misplaced:,} blobs are out of {named} order", things=1)


def _described(entries: Rows, i: int) -> str:
    return (
        f"{entries.length[i]} bytes from {entries.offset[i]}, inflating to "
        f"{entries.uncompressed_size[i]}, with CRC {entries.crc32c[i]:#010x}"
    )
