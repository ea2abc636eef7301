"""The unit of work: a few zarrs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from conformance.report.findings import Findings
from conformance.validate.engine.plan import Unit
from conformance.validate.engine.rules import Check, Skip, Subject, Verdicts, rule
from conformance.validate.hive.leaf import check_zarr
from conformance.validate.hive.pictures import picture_of
from conformance.validate.hive.site import Scope, Site, Summary
from conformance.validate.hive.survey import Found
from reference.limits import MIB
from reference.mortie.hive.documents import join
from reference.mortie.requirements.leaf_data import CHUNKS, ZARR_METADATA
from reference.storage import Store

_METADATA_BYTES = 4096


@dataclass(frozen=True)
class Batch:
    scope: Scope
    zarrs: tuple[Found, ...]
    shallow: bool

    def __str__(self) -> str:
        return join(self.scope.root, self.zarrs[0].path)

    @property
    def size(self) -> int:
        """A guess, since listings give no sizes: one array of words, and some metadata."""
        depth = self.scope.manifest.cell_order - self.scope.manifest.shard_order
        return len(self.zarrs) * (_METADATA_BYTES + (0 if self.shallow else min(8 << 2 * depth, 8 * MIB)))

    def run(self, store: Store, findings: Findings) -> Summary:
        product = Site(store, findings, Summary(), self.scope.root)
        for found in self.zarrs:
            check_zarr(product, self.scope.manifest, found, self.shallow)
        return product.summary

    def split(self) -> Sequence[Unit[Summary]]:
        half = len(self.zarrs) // 2
        return [replace(self, zarrs=part) for part in (self.zarrs[:half], self.zarrs[half:])] if half else []

    def blame(self, findings: Findings) -> Summary:
        (found,) = self.zarrs
        _Fatal(findings, join(self.scope.root, found.path), found.shard, self.shallow).apply(things=0)
        return Summary(excused={found.shard})


@dataclass
class _Fatal(Subject):
    findings: Findings
    place: str
    shard: str
    shallow: bool

    @rule(ZARR_METADATA, CHUNKS)
    def ends_its_reader(self) -> Verdicts:
        message = "reading it ends the process, by a crash in a decoder"
        yield Check(
            True, message, of=ZARR_METADATA if self.shallow else CHUNKS, picture=picture_of(self.shard)
        )
        yield Skip("The rest of a leaf that ends the process which reads it")
