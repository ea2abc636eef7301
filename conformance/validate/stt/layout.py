"""Where the blobs lie: the rules for packs that the directory alone decides."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from conformance.report.findings import Findings, Sample
from conformance.validate.stt.entries import falls
from conformance.validate.stt.manifest import ManifestRules
from conformance.validate.stt.places import EntryRules, address
from conformance.validate.stt.tiles import Head
from reference.limits import MIB
from reference.stt.constants import MAGIC_BYTES, BlobOrder
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.encoding import changes
from reference.stt.fast.entries import BLOB_COLUMNS, Entries
from reference.stt.fast.screen import Ints, Mask
from reference.stt.requirements import objects as rules

_CDN_OBJECT_BYTES = 512 * MIB


def place_blobs(
    manifest: Manifest, entries: Entries, heads: Mapping[str, Head], findings: Findings, rule: EntryRules
) -> Ints:
    """Return the indices of the entries whose blobs can be read, by pack and offset."""
    packs = manifest.packs
    pack = np.minimum(entries.pack_id, len(packs))
    declared = np.array([*(p.length for p in packs), 0], np.uint64)[pack]
    actual = np.array([*(heads[p.key].length if p.key in heads else 0 for p in packs), 0], np.uint64)[pack]

    def lies_within(length: np.ndarray) -> Mask:
        return np.asarray(
            (entries.offset >= MAGIC_BYTES)
            & (entries.offset <= length)
            & (entries.length <= length - entries.offset)
        )

    outside = rule(
        rules.BLOB_RANGE,
        ~lies_within(np.maximum(declared, actual)),
        "the blob is not inside a pack",
        lambda i: f"bytes 8 to {declared[i]}" if declared[i] else f"a pack id below {len(packs)}",
        lambda i: f"pack {entries.pack_id[i]}, {entries.length[i]} bytes from {entries.offset[i]}",
    )
    readable = lies_within(actual)
    if lost := int((~readable & ~outside).sum()):
        findings.skip("A tile in a pack that is missing, cut short or not a pack.", lost)
    order = np.flatnonzero(readable)
    columns = [getattr(entries, name) for name in BLOB_COLUMNS]
    if falls(*columns).any():
        order = order[np.lexsort([column[order] for column in reversed(columns)])]
    tangled = _check_disjoint(entries, order, rule)
    if unfit := int((outside | tangled).sum()):
        findings.skip("A tile whose blob is out of place.", unfit)
    return order[~tangled[order]]


def blob_starts(entries: Entries, order: Ints) -> Ints:
    """Return the positions in `order` at which another blob begins."""
    return np.flatnonzero(changes(*(getattr(entries, name)[order] for name in BLOB_COLUMNS)))


def _check_disjoint(entries: Entries, order: Ints, rule: EntryRules) -> Mask:
    """Report each clash once, at its later blob, and mark the entries of both."""

    def described(i: int) -> str:
        return (
            f"{entries.length[i]} bytes from {entries.offset[i]}, inflating to "
            f"{entries.uncompressed_size[i]}, with CRC {entries.crc32c[i]:#010x}"
        )

    def expected(i: int) -> str:
        other = earlier[i]
        return f"the same as {address(entries, other)}, or clear of it: {described(other)}"

    firsts = blob_starts(entries, order)
    blobs = order[firsts]
    pack, start = entries.pack_id[blobs], entries.offset[blobs]
    end, reach = start + entries.length[blobs], np.zeros_like(start)
    clash = np.zeros(len(blobs), np.bool_)
    bounds = [*np.flatnonzero(changes(pack)).tolist(), len(blobs)]
    for first, last in pairwise(bounds):
        reach[first + 1 : last] = np.maximum.accumulate(end[first : last - 1])
        clash[first : last - 1] = end[first : last - 1] > start[first + 1 : last]
    later, tangled = np.zeros((2, len(entries)), np.bool_)
    later[blobs] = start < reach
    if later.any():
        farthest = np.maximum.accumulate(np.arange(len(blobs)) * (end > reach))
        earlier = np.zeros(len(entries), np.int64)
        earlier[blobs[1:]] = blobs[farthest[:-1]]
        tangled[order] = np.repeat(clash | later[blobs], np.diff(firsts, append=len(order)))
    rule(rules.BLOBS_DISJOINT, later, "the blob shares bytes with a different one", expected, described)
    return tangled


def check_packs_filled(manifest: Manifest, entries: Entries, blobs: Ints, findings: Findings) -> None:
    """`blobs` has one entry for every blob of the dataset."""
    packs, pack_ids = manifest.packs, entries.pack_id[blobs]
    used = np.bincount(pack_ids, entries.length[blobs], len(packs)).tolist()
    counts = np.bincount(pack_ids, minlength=len(packs)).tolist()
    findings.check(rules.PACKS_FILLED, rules.PACK_TARGET, count=len(packs))
    for pack, held, count in zip(packs, used, counts, strict=True):
        if spare := pack.length - MAGIC_BYTES - int(held):
            findings.add(
                rules.PACKS_FILLED, Sample(pack.key, f"{spare:,} bytes of the pack belong to no tile")
            )
        if count > 1 and pack.length > _CDN_OBJECT_BYTES:
            message = "the pack is larger than common CDNs cache"
            findings.add(
                rules.PACK_TARGET, Sample(pack.key, message, expected=_CDN_OBJECT_BYTES, actual=pack.length)
            )


def check_blob_order(
    manifest: Manifest, entries: Entries, order: Ints, firsts: Ints, findings: Findings, rule: ManifestRules
) -> None:
    """A shared blob lies where the first of its tiles puts it. Tiers and variants of one tile tie."""
    named, base = manifest.document.get("blobOrdering"), manifest.metadata.get("temporal_bucket_ms", 0)
    if named in (BlobOrder.HILBERT3, BlobOrder.MORTON3):
        findings.skip(f"The order of the blobs: the specification does not define the curve of {named}.")
    if named not in (BlobOrder.SPATIAL, BlobOrder.TIME_MAJOR) or base < 1 or not len(order):
        return
    new = changes(entries.zoom, entries.hilbert, entries.time_start)
    ranks = np.cumsum(new)
    if named == BlobOrder.TIME_MAJOR:
        bucket = entries.time_start // np.maximum(
            np.where(entries.has_bucket, entries.bucket_ms.view(np.int64), base), 1
        )
        by_time = np.lexsort((bucket, entries.zoom))
        ranks[by_time] = np.cumsum(changes(bucket[by_time], ranks[by_time]))
    misplaced = int(falls(np.minimum.reduceat(ranks[order], firsts)).sum())
    rule(rules.BLOB_ORDER, misplaced, f"{misplaced:,} blobs are out of {named} order")


def possible_twins(entries: Entries, blobs: Ints) -> Mask:
    """Mark the entries, among one for each blob, whose length and checksum another blob has too."""
    marks = entries.length[blobs].astype(np.uint64) << np.uint64(32) | entries.crc32c[blobs]
    ascending = np.sort(marks)
    twins = np.zeros(len(entries), np.bool_)
    twins[blobs] = np.isin(marks, ascending[~changes(ascending)])
    return twins
