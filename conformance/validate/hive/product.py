"""One product: its manifest, a map over its zarrs, and the checks across them."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import PASSED, Check, Verdicts, rule
from conformance.validate.hive import root_moc
from conformance.validate.hive.batch import Batch
from conformance.validate.hive.builds import RECIPE, Builds
from conformance.validate.hive.manifest import check_manifest
from conformance.validate.hive.probing import probe
from conformance.validate.hive.sidecars import Orphans
from conformance.validate.hive.site import Part, Scope, Site, Summary
from conformance.validate.hive.survey import Found, survey
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.dggs import common_latitude
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import COLUMN_SUFFIX
from reference.mortie.requirements.dggs import ONE_CONVENTION
from reference.requirement import Rejected

ZARRS_IN_A_ROUND = 20_000
LOCAL_BATCH, REMOTE_BATCH = 32, 2


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    shards: NDArray[np.uint64]
    """The NESTED ids of the stamped shards, ascending."""
    counts: Counter[str]
    latitudes: Counter[str]


def validate_product(job: Job, site: Site) -> Outcome | None:
    if (parsed := check_manifest(site)) is None:
        return None
    manifest, document = parsed
    scope, summary = Scope(site.folder, manifest), Summary()
    own = replace(site, summary=summary)
    listed = root_moc.read(own, manifest)
    if job.store.can_list:
        zarrs = _sampled(own, manifest, survey(job, own, scope), job.options.sample)
    else:
        zarrs, listed = probe(own, manifest, listed, job.options.sample)
    _check_zarrs(job, scope, zarrs, summary)
    shards = np.unique(np.frombuffer(summary.stamped, np.uint64))
    if listed:
        root_moc.AgainstStamps(own.at(COVERAGE_NAME), listed, shards).apply()
    if not job.store.can_list and listed and listed.ranges.runs and not (len(shards) or summary.excused):
        summary.add_unjudged("no leaves", "the server has none of the leaves that the root MOC lists")
    _Groups(own).apply(things=summary.latitudes.total())
    Builds(own, document.get(RECIPE)).apply()
    Orphans(own).apply()
    for kind, message in summary.unjudged.items():
        site.summary.add_unjudged(kind, message)
    return Outcome(manifest, shards, summary.counts, summary.latitudes)


def _sampled(site: Site, manifest: Manifest, zarrs: Iterator[Found], sample: int | None) -> Iterable[Found]:
    """Choose by a hash of the path, which spreads evenly and needs no count. Source leaves come first."""
    if sample is None:
        return zarrs
    total = 0

    def rank(found: Found) -> tuple[bool, bytes]:
        nonlocal total
        total += 1
        is_derived = found.path.endswith(COLUMN_SUFFIX) or order_of_id(found.shard) < manifest.shard_order
        is_derived |= found.keys == ()
        if not is_derived:
            site.summary.add_unread(found.shard, manifest)
        return is_derived, hashlib.blake2b(found.path.encode(errors="replace"), digest_size=8).digest()

    chosen = heapq.nsmallest(sample, zarrs, key=rank)
    if total > len(chosen):
        site.findings.skip("Leaves, overviews and columns left out by --sample", total - len(chosen))
    else:
        del site.summary.unread[:]
    return chosen


def _check_zarrs(job: Job, scope: Scope, zarrs: Iterable[Found], summary: Summary) -> None:
    """Works in rounds, so that the listing of a huge store is never held whole."""
    step = REMOTE_BATCH if job.store.concurrency > 1 else LOCAL_BATCH
    waiting = iter(zarrs)
    while found := tuple(islice(waiting, ZARRS_IN_A_ROUND)):
        shares = job.batches(found, step, lambda each: f"{scope.root}/{each.path}")
        batches = [Batch(scope, share, job.options.shallow) for share in shares]
        for part in job.map(batches, "Checking leaves", len(batches), sum(batch.size for batch in batches)):
            summary.merge(part)


class _Groups(Part):
    @rule(ONE_CONVENTION)
    def share_a_convention(self) -> Verdicts:
        counts = self.site.summary.latitudes
        try:
            common_latitude(counts)
        except Rejected:
            usual, odd = sorted(counts, key=lambda latitude: (-counts[latitude], latitude))
            message = (
                f"groups differ in latitude convention: {counts[odd]:,} {odd}, {counts[usual]:,} {usual}"
            )
            first = replace(self.site, folder=self.site.summary.first_groups[odd])
            yield Check(True, message, usual, odd, times=counts[odd], at=first)
        else:
            yield PASSED
