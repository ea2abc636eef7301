"""The groups of a zarr: their dggs blocks (§5), and how their arrays fit together."""

from collections import defaultdict
from dataclasses import dataclass

from conformance.validate.engine.rules import PASSED, Check, Skip, Verdicts, passed, rule
from conformance.validate.hive.axes import Axes
from conformance.validate.hive.builds import ARRAYS
from conformance.validate.hive.chunks import Values, read_array
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.dggs_keys import DggsKeys
from conformance.validate.hive.hashes import Hashed, StatedHashes, source_of
from conformance.validate.hive.hierarchy import (
    NODE,
    Consolidated,
    Nodes,
    companions,
    is_array,
    listed_nodes,
    parent_of,
    probed_nodes,
)
from conformance.validate.hive.layout import Layout, layout_of
from conformance.validate.hive.occupancy import COUNT, Counts
from conformance.validate.hive.ragged import Companion, Rows, row_bytes
from conformance.validate.hive.site import Part, Site, after_fault
from conformance.validate.hive.words import Coordinate, DeclaredWords
from conformance.validate.hive.zarrs import Zarr, ZarrPart
from reference.mortie.hive.dggs import MORTON, dggs_faults, latitude_of
from reference.mortie.hive.documents import Document, join, object_at
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.stamps import METADATA_NAME
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import dggs
from reference.mortie.requirements import leaf_data as rules
from reference.mortie.requirements.hive import SIDECAR_AGREES
from reference.requirement import Rejected, Requirement

_ORDERS = {str(order): order for order in range(MAX_ORDER + 1)}


def check_hierarchy(zarr: Zarr, cell_order: int | None = None, coverage: Coverage | None = None) -> bool:
    """Return False if the arrays contradict the coverage. Only a source leaf has that and a cell order."""
    site, stated = zarr.data, StatedHashes(zarr.data, zarr)
    stated.apply()
    if zarr.contents.keys is None:
        cells = str(cell_order)
        nodes = probed_nodes(site, [cells, f"{cells}/{MORTON}", f"{cells}/{COUNT}", *stated.digests])
    else:
        nodes = listed_nodes(site, zarr.contents)
    members = defaultdict(list)
    for path in sorted(nodes):
        if is_array(nodes[path]):
            members[parent_of(path)].append(path)
    if not _Hierarchy(site, zarr, nodes, stated.digests, members, cell_order).apply():
        return True
    Consolidated(site, zarr, nodes).apply()
    agrees, forms = True, []
    sound = None not in nodes.values() and stated.digests.keys() <= nodes.keys()
    for path, arrays in members.items():
        group = _Group(site.at(path), zarr, nodes, stated.digests, path, _layouts(site, nodes, arrays))
        group.apply()
        agrees &= group.read_arrays(coverage if path == str(cell_order) else None)
        forms += [f"{name} ({_type_of(each)})" for name, each in group.layouts.items() if name != MORTON]
        sound &= len(group.layouts) == len(arrays)
    # Without a listing, only the hashes name every array.
    if cell_order is not None and sound and (zarr.contents.keys is not None or stated.digests):
        site.summary.add_trait(ARRAYS, tuple(sorted(forms)), zarr.product.at(zarr.path).folder)
    return agrees


def _type_of(layout: Layout) -> str:
    data_type = layout.document["data_type"]
    return data_type if isinstance(data_type, str) else str(data_type["name"])


@dataclass
class _Hierarchy(ZarrPart):
    nodes: Nodes
    hashes: dict[str, str]
    members: dict[str, list[str]]
    cell_order: int | None

    @rule(rules.CELL_GROUP, blocks="The arrays of a leaf that lacks its group of cells")
    def has_its_group_of_cells(self) -> Verdicts:
        # A node at fault may be the array, and without a listing the arrays may have other names.
        groups = {*self.members, *(parent_of(path) for path, node in self.nodes.items() if node is None)}
        groups |= self.nodes.keys() if self.zarr.contents.keys is None else set()
        if self.cell_order is None and not groups:
            raise Rejected(rules.CELL_GROUP, "it is stamped but has no arrays")
        if self.cell_order is not None and str(self.cell_order) not in groups:
            message = f"it is stamped but has no arrays in a group named {self.cell_order}"
            raise Rejected(rules.CELL_GROUP, message, actual=sorted(groups))
        yield PASSED

    @rule(rules.CONTENT_HASHES, SIDECAR_AGREES)
    def has_each_hashed_array(self) -> Verdicts:
        name, requirement = source_of(self.zarr)
        for path in sorted(self.hashes.keys() - self.nodes.keys()):
            message = f"the {name} has a hash for this array, which does not exist"
            yield Check(True, message, of=requirement, at=self.site.at(path), things=0)
        if not self.zarr.shallow and any(set(paths) - self.hashes.keys() for paths in self.members.values()):
            yield Skip("Lost or altered values, in zarrs that lack content_hashes for an array")


def _layouts(site: Site, nodes: Nodes, arrays: list[str]) -> dict[str, Layout]:
    layouts = {}
    for path in arrays:
        array = _ArrayDocument(site.at(f"{path}/{METADATA_NAME}"), nodes[path] or {})
        if array.apply_within_limits(NODE, things=0):
            layouts[path.rpartition("/")[2]] = array.layout
    site.summary.counts["arrays"] += len(arrays)
    return layouts


@dataclass
class _ArrayDocument(Part):
    metadata: Document

    @rule(rules.ZARR_METADATA, blocks=after_fault(NODE))
    def opens(self) -> Verdicts:
        self.layout = layout_of(self.metadata)
        yield PASSED


@dataclass
class _Group(ZarrPart):
    nodes: Nodes
    hashes: dict[str, str]
    path: str
    layouts: dict[str, Layout]

    @rule(
        dggs.BLOCK,
        dggs.GRID_NAME,
        dggs.COORDINATE,
        dggs.CONVENTION_ENTRY,
        dggs.NO_KIND_FIELD,
        dggs.REFINEMENT_LEVEL,
        dggs.LATITUDE_MARKER,
        dggs.LATITUDE_TOKEN,
    )
    def has_a_sound_dggs_block(self) -> Verdicts:
        self.order, self.has_block = _ORDERS.get(self.path), False
        if (metadata := self.nodes.get(self.path)) is None or (
            self.order is None and MORTON not in self.layouts
        ):
            return
        attributes = object_at(metadata, "attributes")
        self.has_block = isinstance(attributes.get("dggs"), dict)
        yield from dggs_faults(attributes, self.order)
        yield from [PASSED] if self.has_block else passed(dggs.BLOCK)
        if self.has_block:
            DggsKeys(self.site, attributes["dggs"]).apply()
        if not self.has_block:
            yield Skip("A group's grid name, convention entry and latitude, where it has no dggs block")
        elif latitude := latitude_of(attributes):
            self.site.summary.add_latitude(latitude, self.site.folder)
        else:
            yield Skip("One latitude convention throughout, for groups that record none")

    @rule(dggs.COORDINATE_ARRAY)
    def has_its_coordinate(self) -> Verdicts:
        # The loss of an array that has a hash is an error of its own.
        if self.has_block:
            known = self.nodes.keys() | self.hashes.keys()
            yield Check(join(self.path, MORTON) not in known, "the group has no morton array")

    @rule(rules.CELL_GROUP)
    def is_no_coarser_than_its_node(self) -> Verdicts:
        self.depth = None if self.order is None else self.order - order_of_id(self.zarr.shard)
        if self.depth is not None and self.depth < 0:
            self.depth = None
            yield Check(True, f"its cells are coarser than its node, {self.zarr.shard}", things=0)

    @rule(rules.LOCATION_WORDS, rules.TOC_WORDS)
    def has_the_words_that_its_arrays_name(self) -> Verdicts:
        self.word_arrays: list[tuple[str, Requirement]] = []
        for name in self.layouts:
            attributes = self._attributes(name)
            if object_at(attributes, "located").get("grammar") == "mortie-morton/1":
                self.word_arrays.append((name, rules.LOCATION_WORDS))
            if object_at(attributes, "temporal").get("grammar") == "mortie-toc/1":
                self.word_arrays.append((name, rules.TOC_WORDS))
            if "ragged" not in attributes:
                continue
            named = companions(self.nodes[join(self.path, name)] or {})
            for sibling, kind in zip(named, (rules.LOCATION_WORDS, rules.TOC_WORDS), strict=True):
                if isinstance(sibling, str) and sibling in self.layouts:
                    self.word_arrays.append((sibling, kind))
                elif isinstance(sibling, str) and join(self.path, sibling) not in self.nodes:
                    message = "the array that it names for its words does not exist"
                    yield Check(True, message, actual=sibling, of=kind, at=self.site.at(name), things=0)

    def read_arrays(self, coverage: Coverage | None) -> bool:
        """Return False if they contradict the coverage."""
        site, layouts, zarr, depth = self.site, self.layouts, self.zarr, self.depth
        if MORTON not in layouts and is_array(self.nodes.get(join(self.path, MORTON))):
            depth = None  # The coordinate decides the length of the axis, and it could not be opened.
        dense = depth is not None and (axes := Axes(site, layouts, depth)).apply() and axes.is_dense
        if not dense and (self.depth is not None or MORTON in layouts):
            site.findings.skip(
                "The places of words, and coverage against arrays, where the axis is not dense"
            )
        coverage = coverage if dense else None
        checks: dict[str, list[Values]] = {name: [] for name in layouts}
        counts = None
        if coverage and COUNT in layouts and Counts.suits(layouts[COUNT], coverage):
            checks[COUNT].append(counts := Counts(site.at(COUNT), layouts[COUNT], coverage))
        elif coverage and not zarr.shallow:
            site.findings.skip("Which cells hold data, in leaves without a count array to show it")
        for name, kind in dict.fromkeys(self.word_arrays):
            checks[name].append(DeclaredWords(site.at(name), layouts[name], kind, self._attributes(name)))
        sizes = {name: row_bytes(layout, self._attributes(name)) for name, layout in layouts.items()}
        rows = {name: Rows(site.at(name), layouts[name], size) for name, size in sizes.items() if size}
        # morton goes last: a wrong bitmap would otherwise be blamed on it too.
        for name in sorted(layouts, key=lambda name: name == MORTON):
            here, path, layout = site.at(name), join(self.path, name), layouts[name]
            if name == MORTON:
                trusted = None if counts and counts.is_faulty else coverage
                checks[name].append(Coordinate(here, layout, zarr.shard, depth if dense else None, trusted))
            if path in self.hashes:
                checks[name].append(Hashed(here, layout, self.hashes[path], source_of(zarr)))
            if name in rows:
                checks[name].append(rows[name])
            read_array(here, layout, zarr.contents.under(path), checks[name], zarr.shallow)
        for name, payload in rows.items():
            for sibling in companions(self.nodes[join(self.path, name)] or {}):
                if isinstance(sibling, str) and sibling in rows:
                    Companion(site.at(sibling), rows[sibling], payload, name).apply(things=0)
        return not (counts and counts.is_faulty)

    def _attributes(self, name: str) -> Document:
        return object_at(self.nodes[join(self.path, name)] or {}, "attributes")
