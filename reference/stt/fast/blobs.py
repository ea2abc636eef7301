"""Checks and inflates many blobs with one decompressor."""

from collections.abc import Iterator, Sequence

import google_crc32c
import zstandard

from reference.limits import MIB
from reference.stt import limits
from reference.zstd import decompressor

_MOST_BYTES = 64 * MIB  # The library allocates the declared size before it reads a byte.


def open_blobs(
    blobs: Sequence[bytes], sizes: Sequence[int], checksums: Sequence[int], compressed: bool = True
) -> Iterator[bytes | None]:
    """Yield each payload, or None where `exact.compression.open_blob` has to decide."""
    decompress, most = decompressor().decompress, min(_MOST_BYTES, limits.TILE_BYTES.value)
    crc32c, stated_size = google_crc32c.value, zstandard.frame_content_size
    for blob, size, checksum in zip(blobs, sizes, checksums, strict=True):
        payload = None
        if 0 < size <= most and crc32c(blob) == checksum:
            try:
                if not compressed:
                    payload = blob
                # A size in the frame's header would override the bound.
                elif stated_size(blob) in (-1, size):
                    payload = decompress(blob, size, False, False)
            except zstandard.ZstdError:
                pass
        yield payload if payload and len(payload) == size else None
