"""Changes one level of a dataset, and reseals every length, checksum and hash above it."""

import base64
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from conformance.fuzzing.mutation import Mutator, compact
from conformance.fuzzing.stt.frames import mutate_payload
from conformance.fuzzing.stt.index import mutate_codec, mutate_entries, mutate_root
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.storage import MemoryStore
from reference.stt import writer
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.compression import open_blob
from reference.stt.exact.directory import Entry
from reference.stt.exact.manifest import Manifest
from reference.stt.exact.objects import crc32c, pack_key
from reference.stt.exact.root import encode_root
from reference.stt.reader import Dataset

Files = Mapping[str, bytes]

_WORKLOAD = ("scrub", "pan", "playback", "playback_window_buckets", "runway_multiplier", "coalesce_gap_bytes")
_FINGERPRINT = {"version": 1, "bbox": [0, 0, 1, 1], "distinct_feature_count": 1, "coord_tolerance_deg": 0}
_SUMMARY = {"variant_id": 1, "min_zoom": 0, "max_zoom": 4, "cell_resolution_per_zoom": [3], "columns": []}
MANIFEST_MEMBERS: tuple[tuple[str, Any], ...] = (
    *(("formatVersion", 2), ("compression", "none"), ("blobOrdering", "morton3"), ("layout", "paged")),
    *(("capabilities", ["time-delta", "path-codec"]), ("adaptiveBoundaries", [0, 1]), ("z_range", [0, 1])),
    *((name, dict.fromkeys(_WORKLOAD, 1)) for name in ("orderingWorkload", "ordering_workload")),
    *(("summary_tier", {**_SUMMARY, "scheme": scheme}) for scheme in ("h3", "quadbin")),
    ("temporal_lod", [{"bucket_ms": 86_400_000, "max_zoom_level": 4, "contract": "reduced", "method": "m4"}]),
    ("content_fingerprint", {**_FINGERPRINT, "numeric_ranges": {"speed": [0, 1]}, "z_range": [0, 1]}),
    ("style_hints", {"version": 1, "properties": [{"name": "speed", "min": 0}]}),
    ("partition", "home-zoom"),
)
_LEVELS = {"payload": 8, "blob": 1, "pack": 1, "entries": 4, "codec": 1, "root": 2, "page": 1}


@dataclass(frozen=True)
class Opened:
    manifest: Manifest
    tiles: list[tuple[Entry, bytes]]
    """Each entry with its payload."""


def open_dataset(files: Files) -> Opened:
    """Raises `Rejected` or `OverLimit` unless every payload can be reached."""
    dataset = Dataset(MemoryStore(files))
    packs = {index: files.get(pack.key, b"") for index, pack in enumerate(dataset.manifest.packs)}
    tiles = []
    for entry in dataset.entries():
        stored = packs.get(entry.pack_id, b"")[entry.offset : entry.offset + entry.length]
        tiles.append((entry, open_blob(stored, entry.blob, dataset.manifest.compressed)))
    return Opened(dataset.manifest, tiles)


def mutate_dataset(files: Files, mutator: Mutator) -> dict[str, bytes]:
    if not mutator.one_in(4):
        with suppress(Rejected, OverLimit):
            if (opened := open_dataset(files)).tiles:
                return {**{k: v for k, v in files.items() if "/" not in k}, **_reseal(opened, mutator)}
    key = mutator.random.choice([MANIFEST_KEY] * 6 + list(files))
    if mutator.one_in(20):
        return {name: data for name, data in files.items() if name != key}
    data = files.get(key, b"{}")
    return {
        **files,
        key: mutator.json_text(data, MANIFEST_MEMBERS) if key.endswith(".json") else mutator.havoc(data),
    }


def _reseal(opened: Opened, mutator: Mutator) -> dict[str, bytes]:
    (level,) = mutator.random.choices(list(_LEVELS), list(_LEVELS.values()))

    def at(here: str, parts: list[bytes], change: Callable[[bytes, Mutator], bytes]) -> list[bytes]:
        chosen = mutator.random.randrange(len(parts)) if here == level else None
        return [change(part, mutator) if index == chosen else part for index, part in enumerate(parts)]

    manifest, pointer = opened.manifest, opened.manifest.directory
    options = writer.WriteOptions(
        compress_blobs=manifest.compressed,
        compress_directory=pointer.compressed,
        page_entries=min(pointer.paging.page_entries, 4096)
        if pointer.paging
        else 2
        if level == "root"
        else None,
        pack_bytes=max(pack.length for pack in manifest.packs) + 256,
    )
    templates = dict(manifest.templates)
    payloads = [payload for _, payload in opened.tiles]
    payloads = at("payload", payloads, lambda payload, _: mutate_payload(payload, templates, mutator))
    blobs = [
        writer.seal_payload(entry, p, options) for (entry, _), p in zip(opened.tiles, payloads, strict=True)
    ]
    blobs = [
        writer.Blob(replace(blob.entry, length=len(stored), crc32c=crc32c(stored)), stored)
        for blob, stored in zip(blobs, at("blob", [blob.stored for blob in blobs], _havoc), strict=True)
    ]
    entries, packs = writer.cut_packs(blobs, options)
    packs = at("pack", packs, _havoc)
    entries = (mutate_entries(entries, mutator) or entries) if level == "entries" else entries
    leaves = writer.encode_leaves(entries, options)
    codecs = at("codec", [leaf.codec for leaf in leaves], mutate_codec)
    pages = at("page", [writer.frame_page(codec, options) for codec in codecs], _havoc)
    root = None
    if options.page_entries:
        (codec,) = at("root", [encode_root(writer.build_root(leaves, pages, options))], mutate_root)
        root = writer.frame_page(codec, options)
    directory = writer.seal_directory(root, pages, options)
    used = sorted(name for name in templates if any(bytes.fromhex(name) in payload for payload in payloads))
    document = {
        **manifest.document,
        "schemas": [{"hash": name, "data": base64.b64encode(templates[name]).decode()} for name in used],
        "directory": directory.pointer,
        "packs": [{"key": pack_key(pack), "length": len(pack)} for pack in packs],
        "metadata": {**manifest.metadata, "tile_count": len(entries)},
    }
    objects = {MANIFEST_KEY: compact(document), directory.pointer["key"]: directory.data}
    return objects | {pack_key(pack): pack for pack in packs}


def _havoc(data: bytes, mutator: Mutator) -> bytes:
    return mutator.havoc(data)
