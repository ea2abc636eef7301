"""Writes one zstd frame in any of the ways that RFC 8878 allows without a dictionary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import zstandard

from reference.zstd import BLOCK_BYTES, Block, encode_blocks

_RUNS = re.compile(rb"(.)\1{7,}", re.DOTALL)
_SIZE_FLAGS = {0: 0, 1: 0, 2: 1, 4: 2, 8: 3}
_SIZE_RANGES = {1: range(256), 2: range(256, 256 + 2**16), 4: range(2**32), 8: range(2**64)}


@dataclass(frozen=True)
class Zstd:
    """A `Recipe.compress`. The default gives the bytes of `raw_frame`."""

    level: int | None = None
    """Have libzstd compress the blocks. The bytes then depend on its version, so they cannot be stored."""
    checksum: bool = False
    size_bytes: Literal[0, 1, 2, 4, 8] = 0
    """State the content's size, in the narrowest field of at least this width that holds it."""
    single_segment: bool = False
    """State the size in place of a window."""
    window_log: int = 21
    """From 10. A decoder may refuse more than 23, which is 8 MiB."""
    window_eighths: int = 0
    """The window's mantissa. It must be 0 for the largest window."""
    zero_dictionary: bool = False
    """State the dictionary id 0, which means none."""
    block_bytes: int = BLOCK_BYTES
    runs: bool = False
    """Store repeated bytes as run-length blocks. Ignored with a `level`, as is the next."""
    empty_blocks: bool = False
    """Start and end with an empty block, as a stream that is flushed and then closed does."""

    def __call__(self, data: bytes) -> bytes:
        blocks = self._stored(data) if self.level is None else self._compressed(data, self.level)
        # The checksum is part of an XXH64, which libzstd has and Python lacks.
        checksum = (
            zstandard.ZstdCompressor(1, write_checksum=True).compress(data)[-4:] if self.checksum else b""
        )
        return self._header(len(data)) + blocks + checksum

    def _header(self, size: int) -> bytes:
        width: int = max(self.size_bytes, self.single_segment)
        stated = b""
        if width:
            narrowest = width if self.single_segment else max(width, 2)
            width = next(each for each, sizes in _SIZE_RANGES.items() if each >= narrowest and size in sizes)
            stated = (size - _SIZE_RANGES[width].start).to_bytes(width, "little")
        flags = _SIZE_FLAGS[width] << 6 | self.single_segment << 5 | self.checksum << 2 | self.zero_dictionary
        window = [] if self.single_segment else [self.window_log - 10 << 3 | self.window_eighths]
        return zstandard.FRAME_HEADER + bytes([flags, *window]) + bytes(self.zero_dictionary) + stated

    def _slices(self, data: bytes) -> Iterator[bytes]:
        size = min(self.block_bytes, BLOCK_BYTES, 1 << self.window_log)
        return (data[start : start + size] for start in range(0, len(data), size))

    def _stored(self, data: bytes) -> bytes:
        blocks, done = list[Block](), 0
        for run in _RUNS.finditer(data) if self.runs else ():
            blocks += map(Block, self._slices(data[done : run.start()]))
            blocks += [Block(each[:1], len(each)) for each in self._slices(run[0])]
            done = run.end()
        blocks += map(Block, self._slices(data[done:]))
        if self.empty_blocks or not blocks:
            blocks = [Block(b""), *blocks, Block(b"")]
        return encode_blocks(blocks)

    def _compressed(self, data: bytes, level: int) -> bytes:
        chosen = zstandard.ZstdCompressionParameters.from_level(
            level, source_size=len(data), window_log=self.window_log
        )
        encoder = zstandard.ZstdCompressor(compression_params=chosen).compressobj(len(data))
        flush = zstandard.COMPRESSOBJ_FLUSH_BLOCK
        frame = b"".join(encoder.compress(each) + encoder.flush(flush) for each in self._slices(data))
        frame += encoder.flush()
        return frame[zstandard.frame_header_size(frame) :]
