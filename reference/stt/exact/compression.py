"""zstd frames, inflated only as far as a declared bound (sections 5 and 11)."""

from collections.abc import Iterator
from contextlib import contextmanager

import zstandard

from reference import units
from reference.limits import MIB
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.exact.directory import BlobRef
from reference.stt.exact.objects import crc32c
from reference.stt.faults import Report, ignore
from reference.stt.requirements import objects as rules
from reference.zstd import BLOCK_BYTES, decompressor, measure_frame, raise_if_out_of_memory, raw_frame

DEFAULT_LEVEL = 3


def compress(data: bytes, level: int | None = DEFAULT_LEVEL) -> bytes:
    """Return one frame that states no size, as upstream's streaming encoder writes it.

    Without a level the frame holds raw blocks, so its bytes do not depend on the version of libzstd.
    """
    if level is None:
        return raw_frame(data)
    encoder = zstandard.ZstdCompressor(level=level).compressobj()
    return encoder.compress(data) + encoder.flush()


def inflate(frame: bytes, most: int) -> bytes:
    """Return the content of one zstd frame, cut off after `most` bytes."""
    chunks = []
    with _zstd_faults():
        _count_blocks(frame)
        with decompressor().stream_reader(frame) as reader:
            while most > 0 and (chunk := reader.read(min(most, 16 * MIB))):
                chunks.append(chunk)
                most -= len(chunk)
    return b"".join(chunks)


def open_blob(stored: bytes, blob: BlobRef, compressed: bool = True, report: Report = ignore) -> bytes:
    """Check a blob against its directory entry and return the tile's payload."""
    if len(stored) != blob.length:
        raise Rejected(
            rules.BLOB_RANGE, "the pack ends inside the blob", blob.length, len(stored), unit=units.BYTES
        )
    if (actual := crc32c(stored)) != blob.crc32c:
        raise Rejected(
            rules.CRC,
            "the blob fails its checksum",
            f"{blob.crc32c:#010x}",
            f"{actual:#010x}",
            unit=units.CRC32C,
        )
    size = blob.uncompressed_size
    if compressed and size > limits.TILE_BYTES.value:
        with _zstd_faults():
            if _count_blocks(stored) * BLOCK_BYTES > limits.TILE_BYTES.value:
                limits.TILE_BYTES.check(size)
    payload = inflate(stored, min(size, limits.TILE_BYTES.value) + 1) if compressed else stored
    if len(payload) > size:
        raise Rejected(
            rules.BLOB_BOUNDED, "the blob inflates past its declared size", size, "more", unit=units.BYTES
        )
    if len(payload) > limits.TILE_BYTES.value:
        limits.TILE_BYTES.check(size)
    if len(payload) < size:
        report(
            Rejected(
                rules.BLOB_SIZE,
                "the blob inflates to less than its declared size",
                size,
                len(payload),
                unit=units.BYTES,
            )
        )
    return payload


@contextmanager
def _zstd_faults() -> Iterator[None]:
    try:
        yield
    except zstandard.ZstdError as error:
        raise_if_out_of_memory(error)
        raise Rejected(rules.ZSTD_FRAME, f"the bytes cannot be decompressed: {error}") from None


def _count_blocks(frame: bytes) -> int:
    """Refuse all but one whole frame."""
    if not frame.startswith(zstandard.FRAME_HEADER):
        expected = zstandard.FRAME_HEADER.hex(" ")
        raise Rejected(rules.ZSTD_FRAME, "the bytes are not a zstd frame", expected, frame[:4].hex(" "), 0)
    end, count = measure_frame(frame)
    if end > len(frame):
        raise Rejected(rules.ZSTD_FRAME, "the zstd frame is cut short", offset=len(frame))
    if end < len(frame):
        raise Rejected(rules.ZSTD_FRAME, f"{len(frame) - end} bytes follow the zstd frame", offset=end)
    return count
