"""Lists the digit tree in few requests.

The top of the tree is listed a level at a time. Once there are enough branches to keep requests in flight,
each is listed whole, which also yields the keys inside its leaves.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from conformance.report.findings import Findings
from conformance.validate.engine.plan import Job
from conformance.validate.hive.names import BesideBases, admits
from conformance.validate.hive.site import Scope, Site, Summary
from conformance.validate.hive.strays import holds_objects
from reference.mortie.hive.documents import join
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.nodes import Kind, classify, described_zarr
from reference.mortie.layout import BASE_COMPONENTS
from reference.storage import Child, Store

BRANCHES = 256
KEYS_IN_A_BRANCH = 50_000
ORDERS_IN_A_SMALL_BRANCH = 2


class Found(NamedTuple):
    """A *.zarr folder. With no name after its node, it stands for the sidecars of the node itself."""

    path: str
    """From the product root."""
    shard: str
    """What its node spells."""
    keys: tuple[str, ...] | None = None
    """Of the objects inside it, sorted, if the survey saw them."""
    sidecars: tuple[str, ...] = ()
    """The names beside it that describe it. Those of a zarr that is gone come with no keys."""


class _Node:
    """Pairs the zarrs of a node with their sidecars."""

    def __init__(self, path: str) -> None:
        self.path, self.shard = path, path.replace("/", "")
        self.zarrs: dict[str, tuple[str, ...] | None] = {}
        self.sidecars: dict[str, list[str]] = defaultdict(list)

    def note(self, name: str, kind: Kind) -> None:
        if kind in (Kind.SIDECAR, Kind.ZAGG_SIDECAR):
            self.sidecars[described_zarr(self.shard, name) or ""].append(name)

    def found(self) -> Iterator[Found]:
        for name in sorted(self.zarrs.keys() | self.sidecars.keys()):
            sidecars = tuple(sorted(self.sidecars[name]))
            yield Found(f"{self.path}/{name}", self.shard, self.zarrs.get(name, ()), sidecars)


@dataclass
class Listing:
    zarrs: list[Found] = field(default_factory=list)
    branches: list[str] = field(default_factory=list)
    """Nodes that are still to be listed."""
    summary: Summary = field(default_factory=Summary)


def survey(job: Job, site: Site, scope: Scope) -> Iterator[Found]:
    children = site.store.children(site.folder)
    level = [name for name, is_folder in children if is_folder and name in BASE_COMPONENTS]
    BesideBases(site, [child for child in children if not (child.is_folder and child.name in level)]).apply()
    while level:
        wide, deeper = len(level) >= BRANCHES, []
        units = [Branch(scope, node, wide or _is_small(scope, node)) for node in sorted(level)]
        for start in range(0, len(units), 2 * BRANCHES):
            part = units[start : start + 2 * BRANCHES]
            # The caller maps over what is yielded, so this map must have ended first.
            for listing in list(job.map(part, "Listing the tree", len(part))):
                site.summary.merge(listing.summary)
                deeper += listing.branches
                yield from listing.zarrs
        level = deeper


def _is_small(scope: Scope, node: str) -> bool:
    return scope.manifest.shard_order - order_of_id(node.replace("/", "")) <= ORDERS_IN_A_SMALL_BRANCH


@dataclass(frozen=True)
class Branch:
    """Lists one node, and with `whole` everything below it unless that proves too much."""

    scope: Scope
    node: str
    whole: bool
    size = 0

    def __str__(self) -> str:
        return join(self.scope.root, self.node)

    def run(self, store: Store, findings: Findings) -> Listing:
        listing = Listing()
        site = Site(store, findings, listing.summary, self.scope.root)
        folder = join(self.scope.root, self.node)
        keys = list(islice(store.keys(folder), KEYS_IN_A_BRANCH + 1)) if self.whole else None
        if keys is not None and len(keys) <= KEYS_IN_A_BRANCH:
            self._walk(site, self.node, sorted(key[len(folder) + 1 :] for key in keys), listing, {})
            return listing
        node = _Node(self.node)
        for child in store.children(folder):
            kind = classify(self.scope.manifest, child)
            if kind in (Kind.UNKNOWN, Kind.SYSTEM_FILE) and not holds_objects(
                store, f"{folder}/{child.name}", child.is_folder
            ):
                continue
            node.note(child.name, kind)
            if admits(site, self.scope.manifest, self.node, child, kind, False):
                if kind is Kind.ZARR:
                    node.zarrs[child.name] = None
                else:
                    listing.branches.append(f"{self.node}/{child.name}")
        listing.zarrs += node.found()
        return listing

    def _walk(
        self,
        site: Site,
        node: str,
        keys: list[str],
        listing: Listing,
        shared: dict[tuple[str, ...], tuple[str, ...]],
    ) -> None:
        """`keys` start at the node. Leaves with the same keys share one tuple, in memory and in a pickle."""
        below, here = defaultdict(list), _Node(node)
        for key in keys:
            name, slash, rest = key.partition("/")
            below[name, bool(slash)].append(rest)
        for (name, is_folder), inside in below.items():
            child = Child(name, is_folder)
            kind = classify(self.scope.manifest, child)
            here.note(name, kind)
            if not admits(site, self.scope.manifest, node, child, kind, True):
                continue
            if kind is Kind.ZARR:
                here.zarrs[name] = shared.setdefault(tuple(inside), tuple(inside))
            else:
                self._walk(site, f"{node}/{name}", inside, listing, shared)
        listing.zarrs += here.found()

    def split(self) -> Sequence["Branch"]:
        return [Branch(self.scope, self.node, False)] if self.whole else []

    def blame(self, findings: Findings) -> Listing:
        listing = Listing()
        listing.summary.excused.add(self.node.replace("/", ""))
        listing.summary.add_unjudged("listing", f"listing {join(self.scope.root, self.node)} ended a worker")
        return listing
