"""The groups of a zarr: their dggs blocks (§5), and how their arrays fit together."""

from collections import defaultdict
from dataclasses import dataclass

from conformance.validate.hive.axes import check_axes
from conformance.validate.hive.chunks import ArrayCheck, read_array
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.hashes import HashCheck, stated_hashes
from conformance.validate.hive.hierarchy import (
    Nodes,
    check_consolidated,
    companions,
    is_array,
    listed_nodes,
    parent_of,
    probed_nodes,
)
from conformance.validate.hive.layout import Layout, layout_of
from conformance.validate.hive.occupancy import COUNT, OccupancyCheck
from conformance.validate.hive.ragged import RowsCheck, row_bytes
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
    root: Document
    """The zarr.json above its groups."""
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
    if not _has_cell_group(site, contents, nodes, set(members), expected.cell_order):
        site.findings.skip("The arrays of a leaf that lacks its group of cells")
        return True
    for path in sorted(hashes.keys() - nodes.keys()):
        site.at(path).fault(rules.CONTENT_HASHES, "the stamp has a hash for this array, which does not exist")
    if not expected.shallow and any(path not in hashes for paths in members.values() for path in paths):
        site.findings.skip("Lost or altered values, in zarrs whose stamps lack content_hashes for an array")
    check_consolidated(site, expected.root, nodes)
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
        dense = depth is not None and check_axes(site, layouts, depth)
        if not dense and (depth is not None or MORTON in layouts):
            site.findings.skip(
                "The places of words, and coverage against arrays, where the axis is not dense"
            )
        coverage = self.expected.coverage if dense and order == self.expected.cell_order else None
        checks: dict[str, list[ArrayCheck]] = {name: [] for name in layouts}
        occupancy = None
        if coverage and COUNT in layouts and OccupancyCheck.suits(layouts[COUNT], coverage):
            checks[COUNT].append(occupancy := OccupancyCheck(site.at(COUNT), coverage))
        elif coverage and not self.expected.shallow:
            site.findings.skip("Which cells hold data, in leaves without a count array to show it")
        for name, rule in self._word_arrays(site, layouts):
            checks[name].append(
                DeclaredWordsCheck(site.at(name), layouts[name], rule, self._attributes(name))
            )
        sizes = {name: row_bytes(layout, self._attributes(name)) for name, layout in layouts.items()}
        rows = {name: RowsCheck(site.at(name), size) for name, size in sizes.items() if size}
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
            if name in rows:
                checks[name].append(rows[name])
            read_array(here, layouts[name], self.contents.under(path), checks[name], self.expected.shallow)
        for name, payload in rows.items():
            for sibling in companions(self.nodes[join(self.path, name)] or {}):
                if isinstance(sibling, str) and sibling in rows:
                    rows[sibling].compare(payload, name)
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
        else:
            site.findings.skip("One latitude convention throughout, for groups that record none")
        # The loss of an array that has a hash is an error of its own.
        if join(self.path, MORTON) not in self.nodes.keys() | self.hashes.keys():
            site.fault(dggs.COORDINATE_ARRAY, "the group has no morton array")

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
