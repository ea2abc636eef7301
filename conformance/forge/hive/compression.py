"""zarr's codecs from bytes to bytes, with the choices that each leaves to an encoder.

Only `Crc32c` and a `Zstd` without a level give the same bytes on every machine, as stored cases must.
"""

import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Protocol

import google_crc32c
import zstandard

from reference.mortie.hive.documents import Document
from reference.mortie.hive.zstd import stored_frame

_SKIPPABLE_FRAME = struct.pack("<2I", 0x184D2A5E, 5) + b"index"
_GZIP_MAGIC = b"\x1f\x8b\x08"
_GZIP_TIME_AND_SYSTEM = struct.pack("<I2B", 2**31 + 5, 0, 255)
_GZIP_HEADER_CRC = 2
_GZIP_EXTRA = struct.pack("<2sH", b"mh", 300) + (b"\0" + _GZIP_MAGIC) * 75
_GZIP_FIELDS = {4: struct.pack("<H", len(_GZIP_EXTRA)) + _GZIP_EXTRA, 8: b"chunk\xe9\0", 16: b"a comment\0"}
ALL_GZIP_FIELDS = 0b11110
_BLOSC_SHUFFLES = ("noshuffle", "shuffle", "bitshuffle")


class ByteCodec(Protocol):
    def document(self) -> Document: ...

    def encode(self, data: bytes) -> bytes: ...


def _split(data: bytes, count: int) -> list[bytes]:
    """The cuts fall inside words."""
    step = len(data) // count | 1
    return [data[start : start + step] for start in range(0, len(data), step)] if count > 1 else [data]


@dataclass(frozen=True)
class Crc32c:
    def document(self) -> Document:
        return {"name": "crc32c"}

    def encode(self, data: bytes) -> bytes:
        return data + struct.pack("<I", google_crc32c.value(data))


@dataclass(frozen=True)
class Zstd:
    level: int | None = None
    """None gives uncompressed and run-length blocks."""
    checksum: bool = False
    sized: bool = True
    blocks: int = 1
    """At least about so many in a frame."""
    window_log: int = 0
    frames: int = 1
    skippable: bool = False

    def document(self) -> Document:
        return {"name": "zstd", "configuration": {"level": self.level or 0, "checksum": self.checksum}}

    def encode(self, data: bytes) -> bytes:
        skipped = _SKIPPABLE_FRAME * self.skippable
        return skipped + b"".join(self._frame(piece) + skipped for piece in _split(data, self.frames))

    def _frame(self, data: bytes) -> bytes:
        if self.level is None:
            return stored_frame(data, self.sized)
        parameters = zstandard.ZstdCompressionParameters.from_level(
            self.level,
            source_size=len(data),
            write_checksum=self.checksum,
            write_content_size=self.sized,
            **({"window_log": self.window_log} if self.window_log else {}),
        )
        compressor = zstandard.ZstdCompressor(compression_params=parameters)
        stream = compressor.compressobj(len(data) if self.sized else -1)
        *first, last = _split(data, self.blocks)
        flushed = [
            stream.compress(piece) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for piece in first
        ]
        return b"".join(flushed) + stream.compress(last) + stream.flush()


@dataclass(frozen=True)
class Gzip:
    level: int = 5
    members: int = 1
    flags: int = 0
    """The header's: text, its own CRC, an extra field, a name and a comment, from the lowest bit."""
    blocks: int = 1
    strategy: int = zlib.Z_DEFAULT_STRATEGY

    def document(self) -> Document:
        return {"name": "gzip", "configuration": {"level": self.level}}

    def encode(self, data: bytes) -> bytes:
        return b"".join(map(self._member, _split(data, self.members)))

    def _member(self, data: bytes) -> bytes:
        header = _GZIP_MAGIC + bytes([self.flags]) + _GZIP_TIME_AND_SYSTEM
        header += b"".join(content for flag, content in _GZIP_FIELDS.items() if self.flags & flag)
        if self.flags & _GZIP_HEADER_CRC:
            header += struct.pack("<H", zlib.crc32(header) & 0xFFFF)
        stream = zlib.compressobj(self.level, wbits=-zlib.MAX_WBITS, strategy=self.strategy)
        *first, last = _split(data, self.blocks)
        flushed = b"".join(stream.compress(piece) + stream.flush(zlib.Z_SYNC_FLUSH) for piece in first)
        trailer = struct.pack("<2I", zlib.crc32(data), len(data))
        return header + flushed + stream.compress(last) + stream.flush() + trailer


@dataclass(frozen=True)
class Pieces:
    """A chunk in gzip members or zstd frames, each made in another way."""

    declared: Gzip | Zstd
    encoders: Sequence[Callable[[bytes], bytes]]
    empty_ones: bool = False
    """The first, the third and the last hold nothing."""

    def document(self) -> Document:
        return self.declared.document()

    def encode(self, data: bytes) -> bytes:
        pieces = _split(data, len(self.encoders))
        first, *others = (encode(piece) for encode, piece in zip(cycle(self.encoders), pieces))
        empty = self.declared.encode(b"") * self.empty_ones
        return b"".join([empty, first, empty, *others, empty])


@dataclass(frozen=True)
class Blosc:
    cname: str = "lz4"
    shuffle: str = "shuffle"
    clevel: int = 5
    blocksize: int = 0
    typesize: int = 8

    def document(self) -> Document:
        return {"name": "blosc", "configuration": dict(vars(self))}

    def encode(self, data: bytes) -> bytes:
        import numcodecs

        options = vars(self) | {"shuffle": _BLOSC_SHUFFLES.index(self.shuffle)}
        return bytes(numcodecs.Blosc(**options).encode(data))
