"""Lists the digit tree in few requests, and checks the names in every node (§6.1).

The top of the tree is listed a level at a time. Once there are enough branches to keep requests in flight,
each is listed whole, which also yields the keys inside its leaves.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from conformance.report.findings import Findings
from conformance.validate.engine.plan import Job
from conformance.validate.hive.site import Scope, Site, Summary
from conformance.validate.hive.strays import hidden_data, holds_objects
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import join
from reference.mortie.hive.ids import is_id, order_of_id
from reference.mortie.hive.manifest import MANIFEST_NAME
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.hive.nodes import Kind, classify
from reference.mortie.hive.paths import node_id
from reference.mortie.hive.roots import has_manifest
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import hive as rules
from reference.requirement import Rejected
from reference.storage import Child, Store

BRANCHES = 256
KEYS_IN_A_BRANCH = 50_000
ORDERS_IN_A_SMALL_BRANCH = 2

_NUMBER = re.compile(r"-?[0-9]+")
_SIDECAR_RULES = {1: rules.SIDECAR_NAME, 2: rules.SIDECAR_NAME, 3: rules.WINDOW_ONLY_SIDECAR_NAME}


class Found(NamedTuple):
    """A *.zarr folder."""

    path: str
    """From the product root."""
    shard: str
    """What its node spells."""
    keys: tuple[str, ...] | None = None
    """Of the objects inside it, sorted, if the survey saw them."""


@dataclass
class Listing:
    zarrs: list[Found] = field(default_factory=list)
    branches: list[str] = field(default_factory=list)
    """Nodes that are still to be listed."""
    summary: Summary = field(default_factory=Summary)


def survey(job: Job, site: Site, scope: Scope) -> Iterator[Found]:
    level = _check_root(site)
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


def _check_root(site: Site) -> list[str]:
    """Return the base nodes."""
    site.check(rules.ROOT_EXTRA, rules.STRAY_DATA)
    bases = []
    for name, is_folder in site.store.children(site.folder):
        here = site.at(name)
        if name in BASE_COMPONENTS and is_folder:
            bases.append(name)
        elif name in BASE_COMPONENTS:
            here.fault(
                rules.DIGIT_PATH, "it has a base cell's name, but is a file or a link and not a folder"
            )
            site.summary.excused.add(name)
        elif is_folder and (hidden := hidden_data(here)):
            # A folder with a node's or a leaf's name was meant to be read; another may be a spare copy.
            is_node = _is_named_as_folder(name) and not has_manifest(site.store, here.folder)
            rule = rules.DIGIT_PATH if is_node else rules.STRAY_DATA
            here.fault(rule, "it holds hive data, but is not the folder of a base cell", actual=hidden)
            site.findings.skip("Hive data in folders that no reader opens")
        elif name not in (MANIFEST_NAME, COVERAGE_NAME) and holds_objects(site.store, here.folder, is_folder):
            here.fault(rules.ROOT_EXTRA, "the layout does not name it, and it was not read")
    return bases


@dataclass(frozen=True)
class Branch:
    """Lists one node, and with `whole` everything below it unless that proves too much."""

    scope: Scope
    node: str
    whole: bool
    size = 0

    def run(self, store: Store, findings: Findings) -> Listing:
        listing = Listing()
        site = Site(store, findings, listing.summary, self.scope.root)
        folder = join(self.scope.root, self.node)
        keys = list(islice(store.keys(folder), KEYS_IN_A_BRANCH + 1)) if self.whole else None
        if keys is not None and len(keys) <= KEYS_IN_A_BRANCH:
            self._walk(site, self.node, sorted(key[len(folder) + 1 :] for key in keys), listing, {})
            return listing
        for child in store.children(folder):
            kind = classify(self.scope.manifest, child)
            if kind in (Kind.UNKNOWN, Kind.SYSTEM_FILE) and not holds_objects(
                store, f"{folder}/{child.name}", child.is_folder
            ):
                continue
            if self._admits(site, self.node, child, kind, False):
                path = f"{self.node}/{child.name}"
                if kind is Kind.ZARR:
                    listing.zarrs.append(Found(path, self.node.replace("/", "")))
                else:
                    listing.branches.append(path)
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
        below = defaultdict(list)
        for key in keys:
            name, slash, rest = key.partition("/")
            below[name, bool(slash)].append(rest)
        for (name, is_folder), inside in below.items():
            child = Child(name, is_folder)
            kind = classify(self.scope.manifest, child)
            if not self._admits(site, node, child, kind, True):
                continue
            if kind is Kind.ZARR:
                held = shared.setdefault(tuple(inside), tuple(inside))
                listing.zarrs.append(Found(f"{node}/{name}", node.replace("/", ""), held))
            else:
                self._walk(site, f"{node}/{name}", inside, listing, shared)

    def _admits(self, site: Site, node: str, child: Child, kind: Kind, has_objects: bool) -> bool:
        """Check one name, and say whether it is a zarr or a node to go on with."""
        manifest, path, shard = self.scope.manifest, f"{node}/{child.name}", node.replace("/", "")
        site.check(rules.NODE_INVARIANT)
        if kind is Kind.ZARR:
            return True
        here = site.at(path, shard)
        if kind is Kind.DIGITS:
            site.check(rules.DIGIT_PATH, rules.GROUPING_REMAINDER, rules.TERMINATION)
            try:
                return bool(node_id(path, manifest.grouping))
            except Rejected as refusal:
                if has_objects or holds_objects(site.store, here.folder, True):
                    here.refuse(refusal)
                    site.findings.skip("Everything below a folder that is not a node")
                    site.summary.excused.add(shard + child.name if is_id(shard + child.name) else shard)
                return False
        site.check(rules.ZAGG_SIDECAR, rules.SYSTEM_FILE, _SIDECAR_RULES[manifest.version])
        if kind is Kind.ZAGG_SIDECAR:
            here.fault(
                rules.ZAGG_SIDECAR, "it is one of zagg's own sidecars, which the text does not declare"
            )
        elif kind is Kind.SYSTEM_FILE:
            here.fault(rules.SYSTEM_FILE, "an operating system left it here; delete it")
        elif kind is Kind.MISNAMED_SIDECAR:
            message = (
                f"it is no sidecar's name in morton-hive/{manifest.version}, schedule {manifest.schedule}"
            )
            here.fault(_SIDECAR_RULES[manifest.version], message)
        elif kind is Kind.UNKNOWN:
            here.fault(rules.NODE_INVARIANT, _describe_unknown(child))
            if child.is_folder or _is_named_as_folder(child.name):
                site.findings.skip("Everything below a folder that is not a node")
                site.summary.excused.add(shard)
        return False

    def split(self) -> Sequence["Branch"]:
        return [Branch(self.scope, self.node, False)] if self.whole else []

    def blame(self, findings: Findings) -> Listing:
        listing = Listing()
        listing.summary.excused.add(self.node.replace("/", ""))
        listing.summary.add_unjudged("listing", f"listing {join(self.scope.root, self.node)} ended a worker")
        return listing


def _is_named_as_folder(name: str) -> bool:
    return name.endswith(ZARR_SUFFIX) or _NUMBER.fullmatch(name) is not None


def _describe_unknown(child: Child) -> str:
    if child.is_folder:
        return "the folder's name is neither digits from 1 to 4 nor *.zarr"
    if _is_named_as_folder(child.name):
        return "it has a folder's name, but is a file or a link"
    return "it is a file or a link whose name is not that of a declared sidecar"
