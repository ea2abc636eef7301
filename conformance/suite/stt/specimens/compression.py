"""Really compressed zstd frames, which stay the same under every version of the library."""

from collections.abc import Callable, Iterator
from functools import cache

from conformance.suite.engine.case import DATASETS
from conformance.suite.engine.shipped import SHIPPED
from reference.stt.constants import MAGIC_BYTES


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

    from reference.zstd import decompressor

    while data:
        decoder = decompressor().decompressobj()
        try:
            content = decoder.decompress(data)
        except zstandard.ZstdError:
            return
        if decoder.eof:
            yield content, data[: len(data) - len(decoder.unused_data)]
        data = decoder.unused_data
