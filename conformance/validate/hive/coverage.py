"""A leaf's box, bitmap and `full` (§7.1, §7.2), alone and against each other and the stamp."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Skip,
    Verdicts,
    passed,
    rule,
    starting_with,
)
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.site import Site, after_fault
from conformance.validate.hive.zarrs import REST_AFTER_FAULT, Zarr, ZarrPart
from reference import units
from reference.mortie.hive import stamps
from reference.mortie.hive.bitmap import COVERAGE_NAME, Bitmap
from reference.mortie.hive.box import box_of_bitmap, padded, ranks_under
from reference.mortie.hive.documents import is_integer
from reference.mortie.hive.reader import read_bitmap
from reference.mortie.hive.stamps import BITMAP, FULL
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


class Envelope(ZarrPart):
    parsed: stamps.Envelope | None = None

    @rule(
        rules.ENVELOPE,
        rules.ENCODING,
        rules.ENVELOPE_ORDER,
        rules.BOX_SLOTS,
        rules.BOX_MEMBERS,
        blocks=REST_AFTER_FAULT,
    )
    def parses(self) -> Verdicts:
        zarr = self.zarr
        decode = partial(stamps.parse_envelope, zarr.stamp, zarr.manifest, zarr.shard)
        try:
            self.parsed = yield from starting_with(rules.ENVELOPE, decode)
        except Rejected as fault:
            # With the cell order in doubt, the arrays cannot be judged either.
            if fault.requirement is rules.ENVELOPE_ORDER:
                raise
            yield Check(
                True,
                fault.message,
                fault.expected,
                fault.actual,
                unit=fault.unit,
                of=fault.requirement,
                at=zarr.data,
            )
            yield Skip(after_fault(_BLOCKED))
        else:
            yield PASSED

    @rule(rules.BOX_ONLY)
    def has_an_encoding(self) -> Verdicts:
        if self.parsed:
            message = "the envelope has a box but no encoding"
            yield Check(self.parsed.encoding is None, message, [BITMAP, FULL], at=self.zarr.data)


def read_coverage(zarr: Zarr, envelope: stamps.Envelope) -> Coverage | None:
    sidecar = _Sidecar(zarr.data.at(COVERAGE_NAME), zarr, envelope)
    if not sidecar.apply_within_limits(_BLOCKED):
        return None
    boxed = [ranks_under(zarr.shard, member, envelope.depth) for member in envelope.members]
    return Coverage(zarr.shard, envelope.depth, envelope.encoding, boxed, sidecar.bitmap)


@dataclass
class _Sidecar(ZarrPart):
    envelope: stamps.Envelope
    bitmap: Bitmap | None = None

    @rule(rules.FULL_HAS_NO_BITMAP, blocks=after_fault(_BLOCKED))
    def is_absent_when_full(self) -> Verdicts:
        if self.envelope.encoding == FULL:
            if _exists(self.site, self.zarr.contents):
                raise Rejected(rules.FULL_HAS_NO_BITMAP, "the encoding is full, but the leaf has a bitmap")
            yield PASSED

    @rule(rules.BITMAP_PRESENT, rules.BITMAP_STREAM, rules.BITMAP_SIZE, blocks=after_fault(_BLOCKED))
    def decodes(self) -> Verdicts:
        if self.envelope.encoding == BITMAP:
            read = partial(read_bitmap, self.site.store, self.zarr.data.folder, self.envelope.depth)
            self.bitmap, self.stored = yield from starting_with(rules.BITMAP_PRESENT, read)
            yield PASSED

    @rule(rules.SPARE_BITS)
    def has_no_spare_bits(self) -> Verdicts:
        if self.bitmap:
            yield Check(self.bitmap.has_spare_bits, "bits past the last cell are set", actual=self.bitmap.raw)

    @rule(rules.SIDECAR_FIELDS)
    def is_as_the_stamp_describes(self) -> Verdicts:
        if self.bitmap:
            envelope = self.zarr.stamp["coverage"]
            real = {"sidecar": COVERAGE_NAME, "nbytes": self.stored, "raw_nbytes": len(self.bitmap.raw)}
            wrong = [key for key, value in real.items() if envelope.get(key, value) != value]
            expected, stated = ({key: source[key] for key in wrong} for source in (real, envelope))
            yield Check(wrong, "the stamp describes another bitmap", expected, stated)


def _exists(sidecar: Site, contents: Contents) -> bool:
    if contents.keys is not None:
        return COVERAGE_NAME in contents.keys
    try:
        return sidecar.store.size(sidecar.folder) >= 0
    except Missing:
        return False


@dataclass
class AgainstStamp(ZarrPart):
    coverage: Coverage

    @rule(rules.BOX_COVERS)
    def has_room_in_a_lone_box(self) -> Verdicts:
        count, stated = self.coverage.count, self.zarr.stamp.get("cells_with_data")
        if self.coverage.encoding is None:
            cells = stated if is_integer(stated) else 0
            message = f"the box has room for {count:,} cells, not {cells:,}"
            yield Check(cells > count, message, actual=self.zarr.stamp["coverage"]["box"])
            raise Blocked

    @rule(rules.FULL, rules.CELL_COUNT, blocks="A leaf's box, where its coverage and its stamp disagree")
    def marks_the_stated_cells(self) -> Verdicts:
        count, stated = self.coverage.count, self.zarr.stamp.get("cells_with_data")
        counted = rules.FULL if (encoding := self.coverage.encoding) == FULL else rules.CELL_COUNT
        if not is_integer(stated) or stated < 0:
            yield Skip("A leaf's coverage against cells_with_data, where the stamp has none")
        elif stated != count:
            message = f"cells_with_data is {stated:,}, but its coverage ({encoding}) marks {count:,}"
            raise Rejected(counted, message, count, stated, unit=units.CELLS)
        else:
            yield from passed(counted)
        self.site.summary.counts["occupied_cells"] += count

    @rule(rules.BOX_COVERS, rules.BOX_CANONICAL)
    def has_the_canonical_box(self) -> Verdicts:
        coverage, box = self.coverage, self.zarr.stamp["coverage"]["box"]
        bitmap, count = coverage.bitmap, coverage.count
        canonical = box_of_bitmap(coverage.shard, bitmap) if bitmap else padded([coverage.shard])
        # zagg's definition does not reach an empty leaf.
        differs = count > 0 and box != canonical
        inside = (bitmap.count(start, stop) if bitmap else stop - start for start, stop in coverage.boxed)
        missed = count - sum(inside) if differs else 0
        message = f"the box misses {missed:,} of the {count:,} occupied cells"
        yield Check(missed > 0, message, canonical, box, of=rules.BOX_COVERS)
        message = "the box covers the cells but is not the canonical one"
        yield Check(differs and missed <= 0, message, canonical, box, of=rules.BOX_CANONICAL)
