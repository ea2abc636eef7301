"""A small, valid STT dataset that holds some tiles of a large one, byte for byte."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain, zip_longest
from random import Random
from typing import Any

from conformance.forge.edits import Files
from conformance.forge.stt.sealing import Contents, seal
from conformance.limits import DATASET_BYTES, DATASET_ITEMS
from conformance.runner.own_data.cases import Unusable, spread
from reference.storage import Store
from reference.stt.exact import pages
from reference.stt.exact.compression import compress, open_blob
from reference.stt.exact.directory import Entry, decode_directory
from reference.stt.exact.manifest import Manifest
from reference.stt.reader import Dataset

_MOST_TILES = 500
_REPLY_GROWTH = 16
"""About how many times larger a payload is as JSON."""
_CLAIMS_ON_ALL_TILES = ("content_fingerprint", "distinct_feature_count", "style_hints")


def can_decode(entries: Sequence[Entry]) -> bool:
    """Whether their features fit in one reply."""
    return _fits(sum(each.uncompressed_size for each in entries), sum(each.feature_count for each in entries))


def _fits(payload_bytes: int, features: int) -> bool:
    return payload_bytes * _REPLY_GROWTH <= DATASET_BYTES.value and features <= DATASET_ITEMS.value


def by_tier(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Those of each zoom, variant and bucket width."""
    tiers = defaultdict(list)
    for entry in entries:
        tiers[entry.zoom, entry.variant_id, entry.bucket_ms or 0].append(entry)
    return [tiers[key] for key in sorted(tiers)]


def candidates(store: Store, dataset: Dataset) -> tuple[int, list[Entry]]:
    """The number of entries, and all of them or, if they are too many, those of some pages."""
    pointer, paging = dataset.manifest.directory, dataset.manifest.directory.paging
    if paging:
        root = pages.open_root(
            store.read_range(pointer.key, *pages.root_span(pointer, paging)), pointer, paging
        )
        if (total := sum(page.entry_count for page in root.pages)) > DATASET_ITEMS.value:
            entries = []
            count = max(1, len(root.pages) * DATASET_ITEMS.value // total)
            for index, page in spread(list(enumerate(root.pages)), count):
                stored = store.read_range(pointer.key, *pages.leaf_span(pointer, paging, page))
                codec = pages.open_leaf(stored, pointer, paging, index, page)
                entries += decode_directory(codec, pointer.version)
            return total, entries
    return len(entries := dataset.entries()), entries


def choose(entries: Sequence[Entry]) -> list[Entry]:
    """The largest tile that fits in half the room, then tiles of each tier in turn. At least one."""
    chosen: dict[Entry, None] = {}
    payload_bytes = features = 0
    halves = (each for each in entries if _fits(2 * each.uncompressed_size, 2 * each.feature_count))
    largest = max(halves, key=lambda each: each.uncompressed_size, default=None)
    drawn = (Random(0).sample(tier, min(len(tier), _MOST_TILES)) for tier in by_tier(entries))
    smallest = min(entries, key=lambda each: each.uncompressed_size, default=None)
    for entry in filter(None, chain([largest], *zip_longest(*drawn), [smallest])):
        more = payload_bytes + entry.uncompressed_size, features + entry.feature_count
        if entry not in chosen and len(chosen) < min(_MOST_TILES, DATASET_ITEMS.value) and _fits(*more):
            chosen[entry] = None
            payload_bytes, features = more
    if not chosen:
        if not smallest or smallest.length > DATASET_BYTES.value:
            raise Unusable(f"has no tile that is small enough to send. Raise --limit {DATASET_BYTES.name}")
        return [smallest]
    return sorted(chosen, key=lambda each: each.blob)


def sample(store: Store, manifest: Manifest, chosen: Sequence[Entry]) -> Files:
    """Only the directory and the packs around the blobs are ours."""
    pack_ids = {old: new for new, old in enumerate(sorted({each.pack_id for each in chosen}))}
    stored: dict[bytes, bytes] = {}
    tiles = []
    for entry in chosen:
        blob = store.read_range(manifest.packs[entry.pack_id].key, entry.offset, entry.length)
        payload = open_blob(blob, entry.blob, manifest.compressed)
        stored[payload] = blob
        tiles.append((replace(entry, pack_id=pack_ids[entry.pack_id]), payload))
    contents = Contents(_manifest_for(manifest.document, chosen), tiles)
    return seal(contents, compress=lambda data: stored.get(data) or compress(data))


def _manifest_for(document: Mapping[str, Any], chosen: Sequence[Entry]) -> dict[str, Any]:
    manifest = deepcopy(dict(document))
    metadata = manifest["metadata"]
    metadata |= {"tile_count": len(chosen), "feature_count": sum(each.feature_count for each in chosen)}
    for claim in _CLAIMS_ON_ALL_TILES:
        metadata.pop(claim, None)
    return manifest
