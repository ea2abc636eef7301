"""Reads an STT dataset from any store (section 6)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from reference.limits import JSON_BYTES
from reference.requirement import Rejected, Requirement
from reference.storage import Missing, Store
from reference.stt import limits
from reference.stt.constants import (
    DIRECTORY_TAG,
    LOD_CONTRACTS,
    MAGIC_BYTES,
    MANIFEST_KEY,
    PACK_TAG,
    RAW_VARIANT,
    WHOLE_LOAD_BYTES,
)
from reference.stt.exact import pages
from reference.stt.exact.compression import open_blob
from reference.stt.exact.directory import Entry, decode_directory
from reference.stt.exact.grid import Box, tile_box
from reference.stt.exact.hilbert import in_grid
from reference.stt.exact.layer import decode_payload
from reference.stt.exact.manifest import Paging, parse_manifest
from reference.stt.exact.objects import content_hash, read_magic, require_address
from reference.stt.exact.root import Page
from reference.stt.features import Layer, Tile
from reference.stt.ranges import read_spans
from reference.stt.requirements import manifest as manifest_rules
from reference.stt.requirements import objects as rules

Window = tuple[int, int]
"""From and to, in Unix milliseconds, both included."""

_BLOB_GAP = 16 * 1024


class Dataset:
    """An open dataset. Every method raises `Rejected` for data that it cannot read."""

    def __init__(
        self, store: Store, whole_load_bytes: int = WHOLE_LOAD_BYTES, manifest_key: str = MANIFEST_KEY
    ) -> None:
        self._store = store
        with _present(manifest_rules.JSON):
            self.manifest = parse_manifest(store.read(manifest_key, JSON_BYTES))
        self._pointer = pointer = self.manifest.directory
        self.pages: tuple[Page, ...] = ()
        self._leaves: dict[int, list[Entry]] = {}
        self._checked_packs: set[int] = set()
        self._loaded = 0
        paging = pointer.paging
        with _present(rules.EXISTS):
            if paging and paging.root_hash and paging.page_hashes and pointer.length > whole_load_bytes:
                self._load_root(
                    store.read_range(pointer.key, 0, sum(pages.root_span(pointer, paging))), paging
                )
            else:
                self._load_whole(store.read(pointer.key, limits.DIRECTORY_BYTES))

    def entries(self) -> list[Entry]:
        """Return every entry, of all variants and tiers, in directory order."""
        return self._entries_of(range(len(self.pages)))

    def query(
        self,
        zoom: int | None = None,
        box: Box | None = None,
        window: Window | None = None,
        variant_id: int = RAW_VARIANT,
        bucket_ms: int | None = None,
        lod: bool = False,
    ) -> list[Entry]:
        """Return the entries of one variant and tier that meet all that is given, loading no needless leaf.

        The tier is the base, or the one of width `bucket_ms`, or with `lod` the coarsest that reaches `zoom`.
        """
        base = self.manifest.metadata.get("temporal_bucket_ms")
        if lod and zoom is not None:
            bucket_ms = coarsest_level(self.manifest.metadata, zoom)
        tier = (None, base) if bucket_ms in (None, base) else (bucket_ms,)
        needed = [index for index, page in enumerate(self.pages) if _page_meets(page, zoom, box, window)]
        return [
            entry
            for entry in self._entries_of(needed)
            if entry.variant_id == variant_id
            and entry.bucket_ms in tier
            and _tile_meets(entry, zoom, box, window)
        ]

    def read(self, entry: Entry) -> Tile:
        return next(self.read_many([entry]))

    def read_many(self, entries: Iterable[Entry]) -> Iterator[Tile]:
        """Yield the tiles in the order given."""
        entries = list(entries)
        for entry, payload in zip(entries, self.payloads(entries), strict=True):
            layers = decode_payload(payload, self.manifest.templates)
            yield tile_of(entry, layers)

    def payloads(self, entries: Sequence[Entry]) -> Iterator[bytes]:
        """Yield each tile's frame, after fetching the blobs with few requests to each pack."""
        stored = {}
        for pack_id, blobs in groupby(sorted({entry.blob for entry in entries}), lambda blob: blob.pack_id):
            for span, data in self._fetch(pack_id, [(blob.offset, blob.length) for blob in blobs]):
                stored[pack_id, *span] = data
        for entry in entries:
            blob = entry.blob
            payload = open_blob(
                stored[blob.pack_id, blob.offset, blob.length], blob, self.manifest.compressed
            )
            yield payload

    def _fetch(self, pack_id: int, spans: list[tuple[int, int]]) -> list[tuple[tuple[int, int], bytes]]:
        if pack_id >= len(self.manifest.packs):
            raise Rejected(
                rules.BLOB_RANGE, f"an entry names pack {pack_id}, which the manifest does not list"
            )
        pack = self.manifest.packs[pack_id]
        for start, length in spans:
            if start < MAGIC_BYTES or start + length > pack.length:
                raise Rejected(rules.BLOB_RANGE, f"a blob lies outside {pack.key}", offset=start)
            limits.TILE_BYTES.check(length)
        with _present(rules.EXISTS):
            if pack_id not in self._checked_packs:
                read_magic(self._store.read_range(pack.key, 0, MAGIC_BYTES), PACK_TAG)
                self._checked_packs.add(pack_id)
            return list(read_spans(self._store, pack.key, spans, _BLOB_GAP))

    def _load_whole(self, data: bytes) -> None:
        pointer = self._pointer
        pages.require_length(pointer, len(data))
        read_magic(data, DIRECTORY_TAG)
        if pointer.paging:
            self._load_root(data, pointer.paging)
            for index, page in enumerate(self.pages):
                start, length = pages.leaf_span(pointer, pointer.paging, page)
                self._load_leaf(index, data[start : start + length], pointer.paging)
        require_address(pointer.key, content_hash(data))
        if not pointer.paging:
            codec = pages.open_codec(data[MAGIC_BYTES:], pointer, self.manifest.metadata.get("tile_count", 0))
            self._leaves[0] = decode_directory(codec, pointer.version)

    def _load_root(self, data: bytes, paging: Paging) -> None:
        read_magic(data, DIRECTORY_TAG)
        start, length = pages.root_span(self._pointer, paging)
        self.pages = pages.open_root(data[start : start + length], self._pointer, paging).pages

    def _load_leaf(self, index: int, stored: bytes, paging: Paging) -> None:
        codec = pages.open_leaf(stored, self._pointer, paging, index, self.pages[index])
        entries = decode_directory(codec, self._pointer.version)
        pages.require_leaf_count(self.pages[index], len(entries))
        self._loaded += len(entries)
        limits.held_entries().check(self._loaded)
        self._leaves[index] = entries

    def _entries_of(self, indices: Iterable[int]) -> list[Entry]:
        pointer, paging = self._pointer, self._pointer.paging
        if paging is None:
            return list(self._leaves[0])
        indices = list(indices)
        spans = {i: pages.leaf_span(pointer, paging, self.pages[i]) for i in indices if i not in self._leaves}
        with _present(rules.EXISTS):
            stored = dict(read_spans(self._store, pointer.key, spans.values()))
        for index, span in spans.items():
            self._load_leaf(index, stored[span], paging)
        return [entry for index in indices for entry in self._leaves[index]]


def tile_of(entry: Entry, layers: tuple[Layer, ...]) -> Tile:
    return Tile(entry.zoom, entry.x, entry.y, entry.time_start, layers, entry.variant_id, entry.bucket_ms)


def coarsest_level(metadata: Mapping[str, Any], zoom: int) -> int | None:
    """Return the bucket width of the coarsest known LOD level that reaches `zoom`, or None for the base."""
    levels = (level for level in metadata.get("temporal_lod", ()) if level["max_zoom_level"] >= zoom)
    known = (level for level in levels if (level.get("contract"), level.get("method")) in LOD_CONTRACTS)
    return max((level["bucket_ms"] for level in known), default=None)


def _page_meets(page: Page, zoom: int | None, box: Box | None, window: Window | None) -> bool:
    return (
        (zoom is None or page.min_zoom <= zoom <= page.max_zoom)
        and (box is None or box.meets(page.box))
        and (window is None or (page.t_max >= window[0] and page.t_min <= window[1]))
    )


def _tile_meets(entry: Entry, zoom: int | None, box: Box | None, window: Window | None) -> bool:
    tile = entry.zoom, entry.x, entry.y
    return (
        (zoom is None or entry.zoom == zoom)
        and (window is None or (entry.time_end >= window[0] and entry.earliest <= window[1]))
        and (box is None or (in_grid(*tile) and box.meets(tile_box(*tile))))
    )


@contextmanager
def _present(requirement: Requirement) -> Iterator[None]:
    try:
        yield
    except Missing as error:
        raise Rejected(requirement, str(error)) from None
