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
from conformance.validate.hive import root_moc
from conformance.validate.hive.batch import Batch
from conformance.validate.hive.probing import probe
from conformance.validate.hive.site import Scope, Site, Summary
from conformance.validate.hive.survey import Found, survey
from reference.mortie.hive.dggs import common_latitude
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest, manifest_faults, parse_manifest
from reference.mortie.hive.names import COLUMN_SUFFIX
from reference.mortie.hive.reader import read_manifest
from reference.mortie.hive.windows import EXPLICIT
from reference.mortie.requirements import hive as rules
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
    manifest = _check_manifest(site)
    if manifest is None:
        return None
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
        root_moc.compare(own, listed, shards)
    if not job.store.can_list and listed and listed.ranges.runs and not (len(shards) or summary.excused):
        summary.add_unjudged("no leaves", "the server has none of the leaves that the root MOC lists")
    _check_one_convention(own)
    for kind, message in summary.unjudged.items():
        site.summary.add_unjudged(kind, message)
    return Outcome(manifest, shards, summary.counts, summary.latitudes)


def _check_manifest(site: Site) -> Manifest | None:
    here = site.at(MANIFEST_NAME)
    with here.guard("Everything that depends on a product's manifest"):
        site.check(rules.MANIFEST)
        document = read_manifest(site.store, site.folder)
        site.check(rules.VERSION)
        manifest = parse_manifest(document)
        site.check(rules.ORDERS, rules.GROUPING_VALUE)
        site.check(
            *([rules.UNWINDOWED_V1] if manifest.version == 1 else [rules.TEMPORAL_BLOCK, rules.SCHEDULE])
        )
        if manifest.windowed:
            site.check(rules.TEMPORAL_VALUES, rules.QUARTERLY)
        if manifest.schedule == EXPLICIT:
            site.check(rules.EXPLICIT_WINDOWS, rules.WINDOWS_DISJOINT)
            site.check(rules.RESERVED_ALL if manifest.version == 3 else rules.ALL_IN_V2)
        for fault in manifest_faults(document, manifest):
            here.refuse(fault)
        return manifest
    return None


def _sampled(site: Site, manifest: Manifest, zarrs: Iterator[Found], sample: int | None) -> Iterable[Found]:
    """Choose by a hash of the path, which spreads evenly and needs no count. Source leaves come first."""
    if sample is None:
        return zarrs
    total = 0

    def rank(found: Found) -> tuple[bool, bytes]:
        nonlocal total
        total += 1
        is_derived = found.path.endswith(COLUMN_SUFFIX) or order_of_id(found.shard) < manifest.shard_order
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
        starts = range(0, len(found), step)
        batches = [Batch(scope, found[start : start + step], job.options.shallow) for start in starts]
        for part in job.map(batches, "Checking leaves", len(batches), sum(batch.size for batch in batches)):
            summary.merge(part)


def _check_one_convention(site: Site) -> None:
    latitudes = site.summary.latitudes
    site.findings.check(ONE_CONVENTION, count=latitudes.total())
    try:
        common_latitude(latitudes)
    except Rejected:
        usual, odd = sorted(latitudes, key=lambda latitude: (-latitudes[latitude], latitude))
        message = (
            f"groups differ in latitude convention: {latitudes[odd]:,} {odd}, {latitudes[usual]:,} {usual}"
        )
        first = replace(site, folder=site.summary.first_groups[odd])
        first.fault(ONE_CONVENTION, message, usual, odd, count=latitudes[odd])
