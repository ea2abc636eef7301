"""Finds the groups and arrays of a zarr, and checks that each has its metadata."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass

from conformance.validate.engine.rules import PASSED, Check, Skip, Verdicts, passed, rule
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.layout import layout_of, named
from conformance.validate.hive.site import Part, Site, after_fault
from conformance.validate.hive.zarrs import ZarrPart
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import Document, join, object_at, parse_object
from reference.mortie.hive.reader import read_metadata_bytes
from reference.mortie.hive.stamps import METADATA_NAME, VERSION_PREFIX
from reference.mortie.requirements.leaf_data import CONSOLIDATED, FINITE_JSON, ZARR_METADATA
from reference.requirement import Rejected, Unsupported

Nodes = dict[str, Document | None]
"""Metadata by path, with None where it is at fault."""

_CHUNK = re.compile(r"(.+?)/c([/.][0-9]+)+")
_KNOWN_FILES = (METADATA_NAME, COVERAGE_NAME, "temporal.toc")
_GROUP = {"zarr_format": 3, "node_type": "group"}
NODE = "A group or an array"


def metadata_at(site: Site) -> Generator[Check, None, Document | None]:
    """Read the folder's zarr.json, if it has one, for a rule of FINITE_JSON and ZARR_METADATA."""
    if (data := read_metadata_bytes(site.store, site.folder)) is None:
        return None
    try:
        metadata, fault = parse_object(data, FINITE_JSON), ""
    except Rejected as strict:
        try:
            metadata, fault = parse_object(data, ZARR_METADATA, allow_nan=True), strict.message
        except Rejected as refusal:
            message = f"its {METADATA_NAME} {refusal.message.removeprefix('it ')}"
            raise Rejected(ZARR_METADATA, message) from None
    yield Check(fault, fault, of=FINITE_JSON, at=site.at(METADATA_NAME))
    return metadata


def group_document(site: Site, metadata: Document) -> Verdicts:
    found, file = {key: metadata.get(key) for key in _GROUP}, site.at(METADATA_NAME)
    if found != _GROUP:
        yield Check(
            True, "it is not that of a zarr v3 group", _GROUP, found, of=ZARR_METADATA, at=file, things=0
        )
    elif not isinstance(metadata.get("attributes", {}), dict | None):
        yield Check(True, "attributes is not an object", of=ZARR_METADATA, at=file, things=0)


def is_array(metadata: Document | None) -> bool:
    return metadata is not None and metadata.get("node_type") == "array"


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def companions(metadata: Document) -> tuple[object, object]:
    """Return what an array names as its siblings of location words and of toc words."""
    attributes = object_at(metadata, "attributes")
    return object_at(attributes, "ragged").get("locations"), attributes.get("times")


def listed_nodes(site: Site, contents: Contents) -> Nodes:
    # Versions other than the current one are not data.
    keys = [key for key in contents.keys or () if not key.startswith(VERSION_PREFIX)]
    nodes: Nodes = {}
    for key in keys:
        if key.endswith(f"/{METADATA_NAME}"):
            _read(site, parent_of(key), nodes)
    _Tree(site, nodes, [key for key in keys if key.rpartition("/")[2] not in _KNOWN_FILES]).apply(things=0)
    return nodes


def probed_nodes(site: Site, paths: Iterable[str]) -> Nodes:
    """Ask for the arrays at `paths`, for those that they name, and for their groups."""
    nodes: Nodes = {}
    asked, pending = set(), sorted(set(paths))
    while pending:
        path = pending.pop()
        if path in asked or any(part in ("", ".", "..") for part in path.split("/")):
            continue
        asked.add(path)
        _read(site, path, nodes)
        if metadata := nodes.get(path):
            names = [name for name in companions(metadata) if isinstance(name, str) and "/" not in name]
            pending += [parent_of(path), *(join(parent_of(path), name) for name in names)]
    _Tree(site, nodes, []).apply(things=0)
    return nodes


def _read(site: Site, path: str, nodes: Nodes) -> None:
    node = _Node(site.at(path))
    if not node.apply_within_limits(NODE):
        nodes[path] = None
    elif node.metadata is not None:
        nodes[path] = node.metadata


class _Node(Part):
    @rule(FINITE_JSON, ZARR_METADATA, blocks=after_fault(NODE))
    def is_a_group_or_an_array(self) -> Verdicts:
        self.metadata: Document | None = yield from metadata_at(self.site)
        if self.metadata is None:
            return
        if (kind := self.metadata.get("node_type")) not in ("array", "group"):
            raise Rejected(ZARR_METADATA, "node_type is neither array nor group", actual=kind)
        yield from passed(ZARR_METADATA)
        if kind == "group":
            yield from group_document(self.site, self.metadata)


@dataclass
class _Tree(Part):
    """Adds to `nodes`, as faulty, those that lack their zarr.json."""

    nodes: Nodes
    others: list[str]
    """The keys that are not metadata."""

    @rule(ZARR_METADATA)
    def has_metadata_for_each_array(self) -> Verdicts:
        nodes = self.nodes
        for key in self.others:
            if (chunk := _CHUNK.fullmatch(key)) and chunk[1] not in nodes:
                yield from self._lost(chunk[1], "the array has chunks but no zarr.json")
            elif key.endswith("/.zarray") and parent_of(key) not in nodes:
                yield from self._lost(parent_of(key), "it is a zarr v2 array, which readers of v3 do not see")
            elif (parent := parent_of(key)) == "" or (nodes.get(parent) and not is_array(nodes[parent])):
                _FileInGroup(self.site.at(key)).apply_within_limits(NODE, things=0)

    @rule(ZARR_METADATA)
    def has_metadata_for_each_group(self) -> Verdicts:
        for path in list(self.nodes):
            if (parent := parent_of(path)) and parent not in self.nodes:
                yield from self._lost(parent, "the group has members but no zarr.json")

    def _lost(self, path: str, message: str) -> Verdicts:
        self.nodes[path] = None
        yield Check(True, message, at=self.site.at(path))
        yield Skip(after_fault(NODE))


class _FileInGroup(Part):
    @rule(ZARR_METADATA, blocks=after_fault(NODE))
    def is_no_link(self) -> Verdicts:
        """A listing shows a link to a folder as a file, and would hide the arrays behind it."""
        if read_metadata_bytes(self.site.store, self.site.folder) is not None:
            raise Rejected(ZARR_METADATA, "it is a link to a group or an array, which a store cannot hold")
        yield PASSED


@dataclass
class Consolidated(ZarrPart):
    """The zarr, and any of its groups, may have a copy of the metadata below it."""

    nodes: Nodes

    @rule(CONSOLIDATED)
    def is_up_to_date(self) -> Verdicts:
        for group, metadata in {"": self.zarr.metadata, **self.nodes}.items():
            # zarr-python gives inner groups an empty copy, and lists their members in the outer one.
            copies = object_at(object_at(metadata or {}, "consolidated_metadata"), "metadata")
            if not copies:
                continue
            prefix = f"{group}/" if group else ""
            own = {
                path.removeprefix(prefix): node
                for path, node in self.nodes.items()
                if path.startswith(prefix)
            }
            # Without a listing, an array that we did not ask for may well exist.
            paths = own.keys() | (copies.keys() if self.site.store.can_list else ())
            stale = [
                path
                for path in sorted(paths)
                if not path.startswith(VERSION_PREFIX)
                and (form := _form_of(own.get(path, {}))) is not None
                and form != _form_of(object_at(copies, path))
            ]
            message = "its consolidated metadata is out of date; consolidate it again"
            yield Check(stale, message, actual=stale, at=self.site.at(join(group, METADATA_NAME)))


def _form_of(metadata: Document | None) -> tuple[object, ...] | None:
    """What decides how an array is read, however it is spelled; None where the metadata is at fault."""
    if metadata is None or not is_array(metadata):
        return None if metadata is None else ()
    try:
        layout = layout_of(metadata)
    except (Rejected, Unsupported):
        return None
    codecs = [named(codec)[0] for codec in layout.document["codecs"]]
    return layout.shape, layout.chunk_shape, layout.dtype, layout.prefix, layout.separator, codecs
