"""Blosc 1 frames in any layout. c-blosc makes no small blocks where it splits them."""

import struct
import zlib
from dataclasses import dataclass, field

import zstandard

from conformance.forge.hive.compression import Blosc
from conformance.forge.hive.lz import Matcher
from reference.mortie.hive.documents import Document

_HEADER = struct.Struct("<4B3I")
_VERSIONS = 2, 1
_FORMATS = {"blosclz": 0, "lz4": 1, "lz4hc": 1, "zlib": 3, "zstd": 4}
_SHUFFLE_FLAGS = {"noshuffle": 0, "shuffle": 1, "bitshuffle": 4}
_UNSPLIT_FLAG = 0x10
_MOST_STREAMS, _SHORTEST_STREAM = 16, 128


@dataclass(frozen=True)
class BloscFrame:
    cname: str = "lz4"
    shuffle: str = "shuffle"
    blocksize: int = 2**20
    typesize: int = 8
    split: bool = True
    """As the header says. A last, shorter block is one stream even so, as are small ones and wide types."""
    backwards: bool = False
    """The last block is stored first, as when threads finish out of turn."""
    stored_every: int = 0
    """Every so many streams, one is not compressed."""
    matcher: Matcher = field(default_factory=Matcher)

    def document(self) -> Document:
        return Blosc(self.cname, self.shuffle, typesize=self.typesize).document()

    def encode(self, data: bytes) -> bytes:
        size = min(self.blocksize, len(data)) // self.typesize * self.typesize
        blocks = [self._block(data[start : start + size], size) for start in range(0, len(data), size)]
        starts, body = [0] * len(blocks), b""
        first = _HEADER.size + 4 * len(blocks)
        for number in sorted(range(len(blocks)), reverse=self.backwards):
            starts[number] = first + len(body)
            body += blocks[number]
        flags = _FORMATS[self.cname] << 5 | _UNSPLIT_FLAG * (not self.split) | _SHUFFLE_FLAGS[self.shuffle]
        header = _HEADER.pack(*_VERSIONS, flags, self.typesize, len(data), size, first + len(body))
        return header + struct.pack(f"<{len(starts)}I", *starts) + body

    def _block(self, data: bytes, full: int) -> bytes:
        splits = self.typesize <= _MOST_STREAMS and full // self.typesize >= _SHORTEST_STREAM
        step = full // self.typesize if self.split and splits and len(data) == full else len(data)
        shuffled, block = self._shuffled(data), b""
        for number, start in enumerate(range(0, len(data), step), 1):
            stream = shuffled[start : start + step]
            if not self.stored_every or number % self.stored_every:
                stream = min(stream, self._compressed(stream), key=len)
            block += struct.pack("<I", len(stream)) + stream
        return block

    def _shuffled(self, data: bytes) -> bytes:
        count = len(data) // self.typesize
        whole, rest = data[: count * self.typesize], data[count * self.typesize :]
        if self.shuffle == "shuffle":
            return b"".join(whole[byte :: self.typesize] for byte in range(self.typesize)) + rest
        # Blosc 1 leaves a block as it is unless its items fill whole bytes.
        if self.shuffle == "bitshuffle" and count and count % 8 == 0:
            import numpy as np

            bits = np.unpackbits(np.frombuffer(whole, np.uint8), bitorder="little").reshape(count, -1)
            return np.packbits(bits.T, bitorder="little").tobytes() + rest
        return data

    def _compressed(self, data: bytes) -> bytes:
        if self.cname == "zlib":
            return zlib.compress(data)
        if self.cname == "zstd":
            return zstandard.compress(data)
        return self.matcher.blosclz(data) if self.cname == "blosclz" else self.matcher.lz4(data)
