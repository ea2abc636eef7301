"""The groups of a zarr: their dggs blocks (§5), and how their arrays fit together."""

from collections import defaultdict
from dataclasses import dataclass

from conformance.validate.hive.chunks import ArrayCheck, read_array
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.hashes import HashCheck, stated_hashes
from conformance.validate.hive.hierarchy import (
    Nodes,
    companions,
    is_array,
    listed_nodes,
    parent_of,
    probed_nodes,
)
from conformance.validate.hive.layout import Layout, layout_of
from conformance.validate.hive.occupancy import COUNT, OccupancyCheck
from conformance.validate.hive.site import Site
from conformance.validate.hive.words import CoordinateCheck, DeclaredWordsCheck
from reference.mortie.hive.dggs import MORTON, dggs_faults, latitude_of
from reference.mortie.hive.documents import Document, join, object_at
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.stamps import METADATA_NAME
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import dggs
from reference.mortie.requirements import leaf_data as rules
from reference.requirement import Requirement

_ORDERS = {str(order): order for order in range(MAX_ORDER + 1)}
_BLOCK_RULES = (
    *(dggs.GRID_NAME, dggs.COORDINATE, dggs.CONVENTION_ENTRY, dggs.NO_KIND_FIELD),
    *(dggs.REFINEMENT_LEVEL, dggs.LATITUDE_MARKER, dggs.LATITUDE_TOKEN),
)


@dataclass(frozen=True)
class Expected:
    """What a zarr's place and stamp say of its arrays."""

    shard: str
    stamp: Document
    shallow: bool
    cell_order: int | None = None
    """Of a source leaf. Overviews and columns have groups of any orders."""
    coverage: Coverage | None = None


def check_hierarchy(site: Site, contents: Contents, expected: Expected) -> bool:
    """Return False if the arrays contradict the leaf's coverage."""
    hashes = stated_hashes(site, expected.stamp)
    if contents.keys is None:
        group = str(expected.cell_order)
        nodes = probed_nodes(site, [group, f"{group}/{MORTON}", f"{group}/{COUNT}", *hashes])
    else:
        nodes = listed_nodes(site, contents)
    members = defaultdict(list)
    for path in sorted(nodes):
        if is_array(nodes[path]):
            members[parent_of(path)].append(path)
    if _has_cell_group(site, contents, nodes, set(members), expected.cell_order):
        for path in sorted(hashes.keys() - nodes.keys()):
            site.at(path).fault(
                rules.CONTENT_HASHES, "the stamp has a hash for this array, which does not exist"
            )
    groups = [_Group(site, contents, expected, nodes, hashes, name, paths) for name, paths in members.items()]
    agreements = [group.check() for group in groups]
    return all(agreements)


def _has_cell_group(
    site: Site, contents: Contents, nodes: Nodes, groups: set[str], order: int | None
) -> bool:
    site.check(rules.CELL_GROUP)
    # A node at fault may be the array, and without a listing the arrays may have names that we did not try.
    groups |= {parent_of(path) for path, metadata in nodes.items() if metadata is None}
    groups |= nodes.keys() if contents.keys is None else set()
    if order is None and not groups:
        site.fault(rules.CELL_GROUP, "it is stamped but has no arrays")
    elif order is not None and str(order) not in groups:
        site.fault(
            rules.CELL_GROUP,
            f"it is stamped but has no arrays in a group named {order}",
            actual=sorted(groups),
        )
    else:
        return True
    return False


@dataclass(frozen=True)
class _Group:
    zarr: Site
    contents: Contents
    expected: Expected
    nodes: Nodes
    hashes: dict[str, str]
    path: str
    arrays: list[str]

    def check(self) -> bool:
        site, order, shard = self.zarr.at(self.path), _ORDERS.get(self.path), self.expected.shard
        layouts = self._layouts()
        if order is not None or MORTON in layouts:
            self._check_dggs(site, order)
        depth = None if order is None else order - order_of_id(shard)
        if depth is not None and depth < 0:
            site.fault(rules.CELL_GROUP, f"its cells are coarser than its node, {shard}")
            depth = None
        dense = depth is not None and self._check_axis(site, layouts, depth)
        coverage = self.expected.coverage if dense and order == self.expected.cell_order else None
        checks: dict[str, list[ArrayCheck]] = {name: [] for name in layouts}
        occupancy = None
        if coverage and COUNT in layouts and OccupancyCheck.suits(layouts[COUNT], coverage):
            checks[COUNT].append(occupancy := OccupancyCheck(site.at(COUNT), coverage))
        for name, rule in self._word_arrays(site, layouts):
            checks[name].append(
                DeclaredWordsCheck(site.at(name), layouts[name], rule, self._attributes(name))
            )
        # morton goes last: a wrong bitmap would otherwise be blamed on it too.
        for name in sorted(layouts, key=lambda name: name == MORTON):
            here, path = site.at(name), join(self.path, name)
            if name == MORTON:
                trusted = None if occupancy and not occupancy.agrees else coverage
                checks[name].append(
                    CoordinateCheck(here, layouts[name], shard, depth if dense else None, trusted)
                )
            if path in self.hashes:
                checks[name].append(HashCheck(here, layouts[name], self.hashes[path]))
            read_array(here, layouts[name], self.contents.under(path), checks[name], self.expected.shallow)
        return occupancy is None or occupancy.agrees

    def _layouts(self) -> dict[str, Layout]:
        layouts = {}
        for path in self.arrays:
            with self.zarr.at(f"{path}/{METADATA_NAME}").guard("A group or an array"):
                layouts[path.rpartition("/")[2]] = layout_of(self.nodes[path] or {})
        self.zarr.summary.counts["arrays"] += len(self.arrays)
        return layouts

    def _attributes(self, name: str) -> Document:
        return object_at(self.nodes[join(self.path, name)] or {}, "attributes")

    def _check_dggs(self, site: Site, order: int | None) -> None:
        if (metadata := self.nodes.get(self.path)) is None:
            return
        attributes = object_at(metadata, "attributes")
        site.check(dggs.BLOCK)
        for fault in dggs_faults(attributes, order):
            site.refuse(fault)
        if not isinstance(attributes.get("dggs"), dict):
            site.findings.skip(
                "A group's grid name, convention entry and latitude, where it has no dggs block"
            )
            return
        site.check(*_BLOCK_RULES, dggs.COORDINATE_ARRAY)
        if latitude := latitude_of(attributes):
            site.summary.add_latitude(latitude, site.folder)
        if join(self.path, MORTON) not in self.nodes:
            site.fault(dggs.COORDINATE_ARRAY, "the group has no morton array")

    def _check_axis(self, site: Site, layouts: dict[str, Layout], depth: int) -> bool:
        """Return whether positions on the cells axis are ranks in the shard."""
        dense = length = 1 << 2 * depth
        axis = "cells"
        if (morton := layouts.get(MORTON)) and len(morton.shape) == 1:
            site.check(rules.DENSE_AXIS)
            length, axis = morton.shape[0], morton.dimensions[0] or axis
        site.check(rules.CELL_AXIS)
        lengths = {
            name: size for name, each in layouts.items() if (size := each.length_along(axis)) is not None
        }
        if odd := {name: size for name, size in lengths.items() if size != length}:
            site.fault(rules.CELL_AXIS, f"not every array has {length:,} entries along {axis}", length, odd)
        elif length != dense:
            site.at(MORTON).fault(rules.DENSE_AXIS, f"it does not have 4^{depth} entries", dense, length)
        if length != dense:
            site.findings.skip(
                "The places of words, and coverage against arrays, where the axis is not dense"
            )
        return length == dense

    def _word_arrays(self, site: Site, layouts: dict[str, Layout]) -> list[tuple[str, Requirement]]:
        declared = []
        for name in layouts:
            attributes = self._attributes(name)
            if object_at(attributes, "located").get("grammar") == "mortie-morton/1":
                declared.append((name, rules.LOCATION_WORDS))
            if object_at(attributes, "temporal").get("grammar") == "mortie-toc/1":
                declared.append((name, rules.TOC_WORDS))
            if "ragged" not in attributes:
                continue
            named = companions(self.nodes[join(self.path, name)] or {})
            for sibling, rule in zip(named, (rules.LOCATION_WORDS, rules.TOC_WORDS), strict=True):
                if isinstance(sibling, str) and sibling in layouts:
                    declared.append((sibling, rule))
                elif isinstance(sibling, str) and join(self.path, sibling) not in self.nodes:
                    site.at(name).fault(
                        rule, "the array that it names for its words does not exist", actual=sibling
                    )
        return list(dict.fromkeys(declared))
