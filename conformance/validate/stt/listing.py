"""A directory whose leaves have been checked, and the rules for its entries that span leaves."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from conformance.report.findings import Severity
from conformance.validate.engine.rules import PASSED, Check, Skip, Verdicts, rule
from conformance.validate.stt.breaches import Breaches, Listed
from conformance.validate.stt.entries import BEFORE_THE_LEAF, address_of, buckets_of, widths_of
from conformance.validate.stt.manifest import Declared, ManifestFile
from conformance.validate.stt.rows import NO_ROWS, Recurrences, Rows, among, falls, partition, repeats
from conformance.validate.stt.spill import FAMILY_SHIFT, Spill, joined
from conformance.validate.stt.survey import Survey
from reference import units
from reference.stt import limits
from reference.stt.fast.screen import Ints
from reference.stt.requirements import directory as rules
from reference.stt.requirements import manifest as manifest_rules
from reference.stt.requirements import time

WINDOW_BITS = 24
_MOST_PACK_BYTES = 1 << 40


class Directory:
    """The merged survey, and the entries sorted by the window of a pack in which their blobs start."""

    def __init__(self, declared: Declared) -> None:
        self.declared, self.survey = declared, Survey()
        self.spill, self.addresses = Spill(NO_ROWS), Recurrences()
        self.complete = False
        """Whether every leaf could be decoded."""
        lengths = (min(pack.length, _MOST_PACK_BYTES) for pack in declared.manifest.packs)
        self._ends = np.array([*lengths, 0], np.uint64)

    def __len__(self) -> int:
        return self.survey.entries

    def add(self, survey: Survey, rows: Rows) -> None:
        self.survey.merge(survey)
        limits.DIRECTORY_ENTRIES.check(len(self))
        self.addresses.add(rows.mark)
        pack = np.minimum(rows.pack_id, len(self._ends) - 1).astype(np.int64)
        window = np.minimum(rows.offset, self._ends[pack]).astype(np.int64) >> WINDOW_BITS
        self.spill.add(rows, pack << FAMILY_SHIFT | window)

    @property
    def may_be_adaptive(self) -> bool:
        """Without snapping, an adaptive build shows only in that each tile starts at its first feature."""
        return not self.survey.starting_early

    @property
    def has_buckets(self) -> bool:
        return not (self.declared.is_adaptive or (self.may_be_adaptive and self.survey.unaligned))

    def buckets(self, rows: Rows) -> Ints:
        """Return each entry's bucket width; 0 where features are not held to a bucket."""
        return buckets_of(rows, self.declared) * self.has_buckets

    def close(self) -> None:
        self.spill.close()
        self.addresses.close()


@dataclass
class Listing(Listed):
    """The dataset as its manifest and directory state it. A check that is no mask is about the manifest."""

    file: ManifestFile
    directory: Directory

    def __post_init__(self) -> None:
        self.findings, self.place, self.breaches = self.file.findings, self.file.place, Breaches()
        self.manifest, self.metadata = self.file.manifest, self.file.metadata
        self.declared, self.survey = self.directory.declared, self.directory.survey
        self.directory_key = self.manifest.directory.key

    def apply(self, things: int = 1) -> bool:
        unblocked = super().apply(things)
        self.breaches.move_to(self.findings)
        return unblocked

    def every_chunk(self) -> Iterator[Rows]:
        """Take each in hand in turn."""
        for rows in self.directory.spill.chunks():
            self.entries = rows
            yield rows


class AllKeys(Listing):
    well_keyed: bool
    """Whether all keys are right and in order."""

    @rule(rules.PAGE_ORDER)
    def order(self) -> Verdicts:
        stretches = self.survey.in_order()
        self.entries = rims = joined([NO_ROWS, *(stretch.rim for stretch in stretches)])
        misnamed = np.array([stretch.misnamed for stretch in stretches], np.bool_).ravel()
        across = falls(rims.zoom, rims.hilbert, rims.time_start) & ~misnamed & ~np.roll(misnamed, 1)
        across[1::2] = False
        self.well_keyed = not (self.survey.misordered or across.any())
        yield Check(across, BEFORE_THE_LEAF, things=0)

    @rule(manifest_rules.ADDRESS)
    def distinct_addresses(self) -> Verdicts:
        if self.declared.is_legacy and "summary_tier" in self.metadata:
            yield Skip("Repeated addresses: a version 2 directory does not tell summary tiles from raw ones.")
            return
        yield PASSED
        if len(marks := self.directory.addresses.finish()):
            with closing(Spill(NO_ROWS)) as suspects:
                for rows in self.every_chunk():
                    chosen = rows[among(rows.mark, marks)]
                    suspects.add(chosen, partition(chosen.mark))
                for rows, repeated in repeats(suspects, partial(address_of, declared=self.declared)):
                    self.entries = rows
                    yield Check(repeated, "an earlier entry has this address", things=0)

    @rule(time.BUCKET_ALIGNED, time.RANGE_START)
    def aligned(self) -> Verdicts:
        declared = self.declared
        if declared.levels is None:
            yield Skip("The entries' temporal tiers: the bucket widths in the metadata are unfit.")
        if declared.is_adaptive:
            yield Skip("Bucket alignment and assignment: the build is adaptive.")
            return
        yield Check(False, of=time.BUCKET_ALIGNED)
        yield from map(self._unaligned, self.every_chunk() if self.survey.unaligned else ())
        if not self.directory.has_buckets:
            yield Skip("Bucket assignment: the build may be adaptive.")
        elif (span := declared.span) and (base := declared.base_width) and declared.levels is not None:
            coarsest = max([base, *declared.levels])
            message = f"time_range.start is not a multiple of {coarsest}"
            yield Check(
                span[0] % coarsest, message, actual=span[0], of=time.RANGE_START, things=1, unit=units.TIME
            )

    def _unaligned(self, rows: Rows) -> Check:
        widths, adaptive = widths_of(rows, self.declared), self.directory.may_be_adaptive
        doubt = "; the build may be adaptive" if adaptive else ""
        return Check(
            rows.time_start % np.maximum(widths, 1) != 0,
            f"time_start is not a multiple of the bucket width{doubt}",
            lambda i: f"a multiple of {widths[i]}",
            rows.time_start,
            unit=units.TIME,
            of=time.BUCKET_ALIGNED,
            things=0,
            severity=Severity.WARNING if adaptive else None,
        )
