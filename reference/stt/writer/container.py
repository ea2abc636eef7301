"""From payloads to packs and the directory (sections 4.1 and 5)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reference.stt.constants import DIRECTORY_TAG, DIRECTORY_VERSION, MAGIC_BYTES, PACK_TAG
from reference.stt.exact.blob_order import blob_key
from reference.stt.exact.compression import compress
from reference.stt.exact.directory import Entry, directory_order, encode_directory
from reference.stt.exact.objects import content_hash, crc32c, directory_key, magic
from reference.stt.exact.root import Root, describe, encode_root
from reference.stt.writer.options import WriteOptions


@dataclass(frozen=True)
class Blob:
    entry: Entry
    """Complete but for its pack and offset."""
    stored: bytes


@dataclass(frozen=True)
class Leaf:
    """One page, or the whole of a single directory."""

    entries: Sequence[Entry]
    codec: bytes


@dataclass(frozen=True)
class StoredDirectory:
    data: bytes
    pointer: dict[str, Any]
    """The manifest's `directory`."""


def seal_payload(entry: Entry, payload: bytes, options: WriteOptions) -> Blob:
    stored = compress(payload, options.zstd_level) if options.compress_blobs else payload
    return Blob(
        replace(entry, length=len(stored), uncompressed_size=len(payload), crc32c=crc32c(stored)), stored
    )


def cut_packs(blobs: Sequence[Blob], options: WriteOptions) -> tuple[list[Entry], list[bytes]]:
    """Order the blobs and store each distinct one once. Return the entries in directory order."""
    key = blob_key(options.blob_order, [blob.entry for blob in blobs], options.bucket_ms)
    packs: list[bytearray] = []
    places: dict[bytes, tuple[int, int]] = {}
    entries = []
    for blob in sorted(blobs, key=lambda blob: key(blob.entry)):
        if blob.stored not in places:
            if not packs or _is_full(packs[-1], blob, options):
                packs.append(bytearray(magic(PACK_TAG, options.magic_version)))
            places[blob.stored] = len(packs) - 1, len(packs[-1])
            packs[-1] += blob.stored
        pack_id, offset = places[blob.stored]
        entries.append(replace(blob.entry, pack_id=pack_id, offset=offset))
    return sorted(entries, key=directory_order), [bytes(pack) for pack in packs]


def encode_leaves(entries: Sequence[Entry], options: WriteOptions) -> list[Leaf]:
    size = options.page_entries or len(entries)
    slices = (entries[start : start + size] for start in range(0, len(entries), size))
    return [Leaf(page, encode_directory(page)) for page in slices]


def store_directory(leaves: Sequence[Leaf], options: WriteOptions) -> StoredDirectory:
    frames = [frame_page(leaf.codec, options) for leaf in leaves]
    if options.page_entries is None:
        return seal_directory(None, frames, options)
    return seal_directory(
        frame_page(encode_root(build_root(leaves, frames, options)), options), frames, options
    )


def frame_page(codec: bytes, options: WriteOptions) -> bytes:
    return compress(codec, options.zstd_level) if options.compress_directory else codec


def build_root(leaves: Iterable[Leaf], frames: Iterable[bytes], options: WriteOptions) -> Root:
    pages, offset = [], 0
    for leaf, frame in zip(leaves, frames, strict=True):
        pages.append(describe(leaf.entries, offset, len(frame)))
        offset += len(frame)
    return Root(options.page_entries or 0, tuple(pages))


def seal_directory(
    root_frame: bytes | None, frames: Sequence[bytes], options: WriteOptions
) -> StoredDirectory:
    """Join stored frames into an object. Without a root, the one frame is a single directory."""
    data = magic(DIRECTORY_TAG) + (root_frame or b"") + b"".join(frames)
    pointer: dict[str, Any] = {
        "key": directory_key(data),
        "length": len(data),
        "directoryVersion": DIRECTORY_VERSION,
    }
    if options.compress_directory:
        pointer["encoding"] = "zstd"
    if root_frame is not None:
        pointer |= {
            "layout": "paged",
            "rootLength": len(root_frame),
            "pageCount": len(frames),
            "pageEntries": options.page_entries,
            "rootHash": content_hash(root_frame),
            "pageHashes": [content_hash(frame) for frame in frames],
        }
    return StoredDirectory(data, pointer)


def _is_full(pack: bytearray, blob: Blob, options: WriteOptions) -> bool:
    return len(pack) > MAGIC_BYTES and len(pack) + len(blob.stored) > options.pack_bytes
