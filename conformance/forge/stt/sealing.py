"""Wraps payloads in a container whose lengths, checksums and hashes are right, whatever was done to them.

    seal(unseal(files), Edits(payload=flip_a_bit))

Each edit runs at its own stage, and everything after it is derived from the edited bytes, so the edit is the
first thing wrong that a reader meets.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from operator import attrgetter
from typing import NamedTuple

from conformance.forge.edits import Document, Edit, Files, unchanged
from conformance.forge.stt.spelling import USUAL_SPELLING, Spelling
from reference.stt.constants import DIRECTORY_TAG, DIRECTORY_VERSION, FORMAT_VERSION, MANIFEST_KEY, PACK_TAG
from reference.stt.exact.directory import FIELD_RANGES, BlobRef, Entry, directory_order, encode_directory
from reference.stt.exact.objects import content_hash, crc32c, directory_key, magic, pack_key
from reference.stt.exact.root import Page, Root, describe, encode_root
from reference.zstd import raw_frame

Compress = Callable[[bytes], bytes]
_WORTH_NUMPY = 1000


@dataclass(frozen=True)
class Contents:
    manifest: Document
    """Sealing follows its versions, `compression`, `encoding`, `layout` and `pageEntries`."""
    tiles: Sequence[tuple[Entry, bytes]]
    """Payloads in the order to lay them down. Of an entry's blob fields, only `pack_id` counts."""


@dataclass(frozen=True)
class Edits:
    """In the order of the stages. One that has several things to edit is called for each."""

    payload: Edit[bytes] = unchanged
    blob: Edit[bytes] = unchanged
    """A payload as stored, before its length and checksum are taken."""
    pack: Edit[bytes] = unchanged
    """A whole pack with its magic, before it is named."""
    entries: Edit[list[Entry]] = unchanged
    codec: Edit[bytes] = unchanged
    """A single directory or a leaf, before compression."""
    leaf: Edit[bytes] = unchanged
    """The same as stored."""
    root: Edit[Root] = unchanged
    root_page: Edit[bytes] = unchanged
    """The root's bytes, before compression."""
    directory: Edit[bytes] = unchanged
    """The whole object with its magic, before it is named."""
    manifest: Edit[Document] = unchanged
    files: Edit[Files] = unchanged
    """Nothing is resealed after this one."""


@dataclass(frozen=True)
class Layout:
    """What the container leaves to a writer, besides the order of the blobs and the pack of each."""

    spelling: Spelling = USUAL_SPELLING
    """Of the manifest."""
    share_blobs: bool = True
    gap: int = 0
    """Unused bytes before each blob and at the end of each pack, of which a validator warns."""
    page_sizes: Sequence[int] = ()
    """The entries in each leaf, in rotation. By default each has `pageEntries`, which is only nominal."""


NO_EDITS, USUAL_LAYOUT = Edits(), Layout()


class Laid(NamedTuple):
    entries: list[Entry]
    packs: list[bytes]


def seal(
    contents: Contents,
    edits: Edits = NO_EDITS,
    compress: Compress = raw_frame,
    layout: Layout = USUAL_LAYOUT,
    laid: Laid | None = None,
) -> Files:
    """`laid` is the result of `lay_down` for the other arguments, if the caller has it."""
    manifest = {**contents.manifest, "directory": dict(contents.manifest["directory"])}
    entries, packs = laid or lay_down(contents, edits, compress, layout)
    pointer = manifest["directory"]
    pages = _pages(entries, manifest, edits, compress if "encoding" in pointer else unchanged, layout)
    directory = edits.directory(magic(DIRECTORY_TAG, manifest["formatVersion"]) + b"".join(pages))

    pointer |= {"key": directory_key(directory), "length": len(directory)}
    if pointer.get("layout") == "paged":
        root, *leaves = pages
        pointer |= {"rootLength": len(root), "pageCount": len(leaves)}
        if manifest["formatVersion"] == FORMAT_VERSION:
            pointer |= {"rootHash": content_hash(root), "pageHashes": list(map(content_hash, leaves))}
    manifest["packs"] = [{"key": pack_key(pack), "length": len(pack)} for pack in packs]
    objects = {directory_key(directory): directory, **{pack_key(pack): pack for pack in packs}}
    return edits.files({MANIFEST_KEY: layout.spelling(edits.manifest(manifest)), **objects})


def unseal(files: Mapping[str, bytes]) -> Contents:
    """Take a sound dataset apart."""
    from reference.storage import MemoryStore
    from reference.stt.exact.compression import open_blob
    from reference.stt.reader import Dataset

    manifest = json.loads(files[MANIFEST_KEY])
    tiles = []
    for entry in sorted(Dataset(MemoryStore(files)).entries(), key=lambda entry: entry.blob):
        stored = files[manifest["packs"][entry.pack_id]["key"]][entry.offset : entry.offset + entry.length]
        tiles.append((entry, open_blob(stored, entry.blob, manifest["compression"] == "zstd")))
    return Contents(manifest, tiles)


def manifest_bytes(manifest: Document) -> bytes:
    return USUAL_SPELLING(manifest)


def lay_down(contents: Contents, edits: Edits, compress: Compress, layout: Layout) -> Laid:
    compress = compress if contents.manifest["compression"] == "zstd" else unchanged
    count = 1 + max(entry.pack_id for entry, _ in contents.tiles)
    packs = [bytearray(magic(PACK_TAG, contents.manifest["formatVersion"])) for _ in range(count)]
    gap = b"\xa5" * layout.gap
    laid: dict[bytes, BlobRef] = {}
    entries = []
    for entry, original in contents.tiles:
        payload = edits.payload(original)
        if payload not in laid or not layout.share_blobs:
            blob = edits.blob(compress(payload))
            offset = len(packs[entry.pack_id]) + len(gap)
            laid[payload] = BlobRef(entry.pack_id, offset, len(blob), len(payload), crc32c(blob))
            packs[entry.pack_id] += gap + blob
        entries.append(replace(entry, **laid[payload]._asdict()))
    edited = [edits.pack(bytes(pack + gap)) for pack in packs]
    return Laid(edits.entries(sorted(entries, key=directory_order)), edited)


def _encoded(entries: Sequence[Entry], version: int) -> bytes:
    if len(entries) < _WORTH_NUMPY or version != DIRECTORY_VERSION:
        return encode_directory(entries, version)
    from reference.stt.fast import encoding
    from reference.stt.fast.entries import Entries

    columns = {name: list(map(attrgetter(name), entries)) for name in FIELD_RANGES}
    return encoding.encode_directory(Entries.from_columns(columns))


def _pages(
    entries: list[Entry], manifest: Document, edits: Edits, compress: Compress, layout: Layout
) -> list[bytes]:
    """The stored frames of the directory: one, or the root and its leaves."""
    pointer = manifest["directory"]

    def stored(part: Sequence[Entry]) -> bytes:
        return edits.leaf(compress(edits.codec(_encoded(part, pointer["directoryVersion"]))))

    if pointer.get("layout") != "paged":
        return [stored(entries)]
    size = pointer["pageEntries"]
    leaves: list[bytes] = []
    descriptors: list[Page] = []
    sizes, start, offset = cycle(layout.page_sizes or [size]), 0, 0
    while part := entries[start : start + next(sizes)]:
        leaves.append(stored(part))
        descriptors.append(describe(part, offset, len(leaves[-1])))
        start, offset = start + len(part), offset + len(leaves[-1])
    return [compress(edits.root_page(encode_root(edits.root(Root(size, tuple(descriptors)))))), *leaves]
