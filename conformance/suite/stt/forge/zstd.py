"""zstd frames that are the same under every version of the library."""

import struct
from collections.abc import Callable, Iterator
from functools import cache

from conformance.suite.engine.case import DATASETS
from conformance.suite.engine.shipped import SHIPPED
from reference.stt.constants import MAGIC_BYTES

_MAGIC = b"\x28\xb5\x2f\xfd"
_WINDOW_2_MIB = 0x58
_FOUR_BYTE_SIZE = 0x80
_BLOCK_BYTES = 1 << 17
_RAW, _RLE = 0, 1


def raw_frame(data: bytes, zeros: int = 0, stated_size: int | None = None) -> bytes:
    """Store `data` and then `zeros` zero bytes, which take almost no room. The header is upstream's."""
    header = bytes([0 if stated_size is None else _FOUR_BYTE_SIZE, _WINDOW_2_MIB])
    header += b"" if stated_size is None else struct.pack("<I", stated_size)
    chunks = [data[start : start + _BLOCK_BYTES] for start in range(0, len(data) or 1, _BLOCK_BYTES)]
    blocks = [(_RAW, len(chunk), chunk) for chunk in chunks]
    blocks += [(_RLE, min(left, _BLOCK_BYTES), b"\0") for left in range(zeros, 0, -_BLOCK_BYTES)]
    return (
        _MAGIC
        + header
        + b"".join(
            (size << 3 | kind << 1 | (number == len(blocks))).to_bytes(3, "little") + content
            for number, (kind, size, content) in enumerate(blocks, 1)
        )
    )


def really_compressed(dataset: str, level: int, self_describing: bool = False) -> Callable[[bytes], bytes]:
    """Compress for the shipped dataset of this name, keeping each of its frames whose content is right.

    A self-describing frame states its size and ends in a checksum.
    """

    def compress(data: bytes) -> bytes:
        import zstandard

        if kept := _shipped_frames(dataset).get(data):
            return kept
        compressor = zstandard.ZstdCompressor(level=level, write_checksum=self_describing)
        encoder = compressor.compressobj(len(data) if self_describing else -1)
        return encoder.compress(data) + encoder.flush()

    return compress


@cache
def _shipped_frames(dataset: str) -> dict[bytes, bytes]:
    objects = (path.read_bytes() for path in (SHIPPED / DATASETS / dataset).glob("*/*.stt[pd]"))
    return dict(pair for data in objects for pair in _frames(data[MAGIC_BYTES:]))


def _frames(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield the content and bytes of each frame, as far as they are sound; damage then shows as drift."""
    import zstandard

    while data:
        decoder = zstandard.ZstdDecompressor().decompressobj()
        try:
            content = decoder.decompress(data)
        except zstandard.ZstdError:
            return
        if decoder.eof:
            yield content, data[: len(data) - len(decoder.unused_data)]
        data = decoder.unused_data
