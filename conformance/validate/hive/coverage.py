"""A leaf's box, bitmap and `full` (§7.1, §7.2), alone and against each other and the stamp."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from conformance.validate.hive.contents import Contents
from conformance.validate.hive.site import Site
from reference.mortie.hive.bitmap import COVERAGE_NAME, Bitmap
from reference.mortie.hive.box import Box, box_of_bitmap, padded, ranks_under
from reference.mortie.hive.documents import Document, is_integer
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.reader import read_bitmap
from reference.mortie.hive.stamps import BITMAP, FULL, parse_envelope
from reference.mortie.requirements import coverage as rules
from reference.requirement import Rejected
from reference.storage import Missing

_BLOCKED = "A leaf's coverage against its stamp and arrays"


@dataclass(frozen=True)
class Coverage:
    """What a leaf says is occupied."""

    shard: str
    depth: int
    encoding: str | None
    boxed: list[tuple[int, int]]
    """The start and stop of the ranks under each member of the box."""
    bitmap: Bitmap | None

    @cached_property
    def count(self) -> int:
        """Where there is only a box, an upper bound."""
        if self.bitmap:
            return self.bitmap.count()
        return (
            1 << 2 * self.depth if self.encoding == FULL else sum(stop - start for start, stop in self.boxed)
        )

    def mask(self, start: int, length: int) -> NDArray[np.bool_]:
        """Whether each of `length` ranks from `start` is marked."""
        if self.bitmap:
            packed = np.frombuffer(self.bitmap.raw, np.uint8)[start // 8 : (start + length + 7) // 8]
            return np.unpackbits(packed)[start % 8 : start % 8 + length].view(np.bool_)
        mask = np.full(length, self.encoding == FULL)
        for first, stop in self.boxed:
            mask[max(first - start, 0) : max(stop - start, 0)] = True
        return mask


def read_coverage(
    site: Site, contents: Contents, manifest: Manifest, shard: str, stamp: Document
) -> Coverage | None:
    site.check(rules.ENVELOPE)
    try:
        envelope = parse_envelope(stamp, manifest, shard)
    except Rejected as refusal:
        # With the cell order in doubt, the arrays cannot be judged either.
        if refusal.requirement is rules.ENVELOPE_ORDER:
            raise
        site.refuse(refusal)
        site.findings.skip(f"{_BLOCKED}, after a fault there")
        return None
    site.check(rules.ENCODING, rules.BOX_ONLY, rules.ENVELOPE_ORDER, rules.BOX_SLOTS, rules.BOX_MEMBERS)
    boxed = [ranks_under(shard, member, envelope.depth) for member in envelope.members]
    sidecar, bitmap = site.at(COVERAGE_NAME), None
    if envelope.encoding == BITMAP:
        if (bitmap := _read_sidecar(sidecar, envelope.depth, stamp["coverage"])) is None:
            return None
    elif envelope.encoding == FULL:
        site.check(rules.FULL_HAS_NO_BITMAP)
        if _exists(sidecar, contents):
            sidecar.fault(rules.FULL_HAS_NO_BITMAP, "the encoding is full, but the leaf has a bitmap")
            site.findings.skip(f"{_BLOCKED}, after a fault there")
            return None
    else:
        site.fault(rules.BOX_ONLY, "the envelope has a box but no encoding", [BITMAP, FULL])
    return Coverage(shard, envelope.depth, envelope.encoding, boxed, bitmap)


def _read_sidecar(sidecar: Site, depth: int, envelope: Document) -> Bitmap | None:
    with sidecar.guard(_BLOCKED):
        sidecar.check(rules.BITMAP_PRESENT)
        bitmap, stored = read_bitmap(sidecar.store, sidecar.folder.rpartition("/")[0], depth)
        sidecar.check(rules.BITMAP_STREAM, rules.BITMAP_SIZE, rules.SPARE_BITS, rules.SIDECAR_FIELDS)
        if bitmap.has_spare_bits:
            sidecar.fault(rules.SPARE_BITS, "bits past the last cell are set", actual=bitmap.raw)
        real = {"sidecar": COVERAGE_NAME, "nbytes": stored, "raw_nbytes": len(bitmap.raw)}
        if wrong := [key for key, value in real.items() if envelope.get(key, value) != value]:
            expected, stated = ({key: source[key] for key in wrong} for source in (real, envelope))
            sidecar.fault(rules.SIDECAR_FIELDS, "the stamp describes another bitmap", expected, stated)
        return bitmap
    return None


def _exists(sidecar: Site, contents: Contents) -> bool:
    if contents.keys is not None:
        return COVERAGE_NAME in contents.keys
    try:
        return sidecar.store.size(sidecar.folder) >= 0
    except Missing:
        return False


def check_coverage(site: Site, coverage: Coverage, stamp: Document) -> None:
    count, stated, box = coverage.count, stamp.get("cells_with_data"), stamp["coverage"]["box"]
    if coverage.encoding is None:
        site.check(rules.BOX_COVERS)
        if is_integer(stated) and stated > count:
            site.fault(rules.BOX_COVERS, f"the box has room for {count:,} cells, not {stated:,}", actual=box)
        return
    if is_integer(stated) and stated >= 0:
        rule = rules.FULL if coverage.encoding == FULL else rules.CELL_COUNT
        site.check(rule)
        if stated != count:
            message = f"cells_with_data is {stated:,}, but its coverage ({coverage.encoding}) marks {count:,}"
            site.fault(rule, message, count, stated)
            site.findings.skip("A leaf's box, where its coverage and its stamp disagree")
            return
    else:
        site.findings.skip("A leaf's coverage against cells_with_data, where the stamp has none")
    site.summary.counts["occupied_cells"] += count
    _check_box(site, coverage, count, box)


def _check_box(site: Site, coverage: Coverage, count: int, box: Box) -> None:
    site.check(rules.BOX_COVERS, rules.BOX_CANONICAL)
    bitmap = coverage.bitmap
    canonical = box_of_bitmap(coverage.shard, bitmap) if bitmap else padded([coverage.shard])
    # zagg's definition does not reach an empty leaf.
    if box == canonical or not count:
        return
    inside = sum(bitmap.count(start, stop) if bitmap else stop - start for start, stop in coverage.boxed)
    if inside < count:
        message = f"the box misses {count - inside:,} of the {count:,} occupied cells"
        site.fault(rules.BOX_COVERS, message, canonical, box)
    else:
        site.fault(
            rules.BOX_CANONICAL, "the box covers the cells but is not the canonical one", canonical, box
        )
