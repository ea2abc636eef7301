"""Finds the groups and arrays of a zarr, and checks that each has its metadata."""

import re
from collections.abc import Iterable

from conformance.validate.hive.contents import Contents
from conformance.validate.hive.layout import layout_of, named
from conformance.validate.hive.site import Site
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
_BLOCKED = "A group or an array"


def metadata_at(site: Site) -> Document | None:
    """Read the folder's zarr.json, if it has one."""
    if (data := read_metadata_bytes(site.store, site.folder)) is None:
        return None
    site.check(FINITE_JSON)
    try:
        return parse_object(data, FINITE_JSON)
    except Rejected as strict:
        try:
            metadata = parse_object(data, ZARR_METADATA, allow_nan=True)
        except Rejected as refusal:
            raise Rejected(
                ZARR_METADATA, f"its {METADATA_NAME} {refusal.message.removeprefix('it ')}"
            ) from None
        site.at(METADATA_NAME).refuse(strict)
        return metadata


def check_group_document(site: Site, metadata: Document) -> None:
    found = {key: metadata.get(key) for key in ("zarr_format", "node_type")}
    expected = {"zarr_format": 3, "node_type": "group"}
    if found != expected:
        site.at(METADATA_NAME).fault(ZARR_METADATA, "it is not that of a zarr v3 group", expected, found)
    elif not isinstance(metadata.get("attributes", {}), dict | None):
        site.at(METADATA_NAME).fault(ZARR_METADATA, "attributes is not an object")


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
    others = [key for key in keys if key.rpartition("/")[2] not in _KNOWN_FILES]
    for key in others:
        if (chunk := _CHUNK.fullmatch(key)) and chunk[1] not in nodes:
            _lost(site, chunk[1], nodes, "the array has chunks but no zarr.json")
        elif key.endswith("/.zarray") and parent_of(key) not in nodes:
            _lost(site, parent_of(key), nodes, "it is a zarr v2 array, which readers of v3 do not see")
        elif (parent := parent_of(key)) == "" or (nodes.get(parent) and not is_array(nodes[parent])):
            _check_not_linked(site.at(key))
    _check_parents(site, nodes)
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
    _check_parents(site, nodes)
    return nodes


def _read(site: Site, path: str, nodes: Nodes) -> None:
    here = site.at(path)
    nodes[path] = None
    with here.guard(_BLOCKED):
        metadata = metadata_at(here)
        if metadata is None:
            del nodes[path]
            return
        site.check(ZARR_METADATA)
        if metadata.get("node_type") not in ("array", "group"):
            raise Rejected(
                ZARR_METADATA, "node_type is neither array nor group", actual=metadata.get("node_type")
            )
        if not is_array(metadata):
            check_group_document(here, metadata)
        nodes[path] = metadata


def check_consolidated(site: Site, root: Document, nodes: Nodes) -> None:
    """`root` is the zarr.json above `nodes`. Any of its groups may have a copy of what is below it too."""
    for group, metadata in {"": root, **nodes}.items():
        # zarr-python gives inner groups an empty copy, and lists their members in the outer one.
        copies = object_at(object_at(metadata or {}, "consolidated_metadata"), "metadata")
        if not copies:
            continue
        site.check(CONSOLIDATED)
        prefix = f"{group}/" if group else ""
        own = {path.removeprefix(prefix): nodes[path] for path in nodes if path.startswith(prefix)}
        # Without a listing, an array that we did not ask for may well exist.
        paths = own.keys() | (copies.keys() if site.store.can_list else ())
        stale = [
            path
            for path in sorted(paths)
            if not path.startswith(VERSION_PREFIX)
            and (form := _form_of(own.get(path, {}))) is not None
            and form != _form_of(object_at(copies, path))
        ]
        if stale:
            message = "its consolidated metadata is out of date; consolidate it again"
            site.at(join(group, METADATA_NAME)).fault(CONSOLIDATED, message, actual=stale)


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


def _check_parents(site: Site, nodes: Nodes) -> None:
    for path in list(nodes):
        if (parent := parent_of(path)) and parent not in nodes:
            _lost(site, parent, nodes, "the group has members but no zarr.json")


def _lost(site: Site, path: str, nodes: Nodes, message: str) -> None:
    nodes[path] = None
    site.at(path).fault(ZARR_METADATA, message)
    site.findings.skip(f"{_BLOCKED}, after a fault there")


def _check_not_linked(site: Site) -> None:
    """A listing shows a link to a folder as a file, and would hide the arrays behind it."""
    with site.guard(_BLOCKED):
        if read_metadata_bytes(site.store, site.folder) is not None:
            raise Rejected(ZARR_METADATA, "it is a link to a group or an array, which a store cannot hold")
