"""zarr's codecs from bytes to bytes, with the choices that each leaves to an encoder.

Only `Crc32c` and a `Zstd` without a level give the same bytes on every machine, as stored cases must.
"""

import struct
import zlib
from dataclasses import dataclass
from typing import Protocol

import google_crc32c
import zstandard

from reference.mortie.hive.documents import Document
from reference.mortie.hive.zstd import stored_frame

_SKIPPABLE_FRAME = struct.pack("<2I", 0x184D2A5E, 5) + b"index"
_GZIP_HEADER_BYTES = 10
_GZIP_FLAGS_OF_ALL_FIELDS = 0b11110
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
    header_fields: bool = False
    """An extra field, a name, a comment and the header's own CRC."""

    def document(self) -> Document:
        return {"name": "gzip", "configuration": {"level": self.level}}

    def encode(self, data: bytes) -> bytes:
        return b"".join(map(self._member, _split(data, self.members)))

    def _member(self, data: bytes) -> bytes:
        member = zlib.compress(data, self.level, wbits=16 + zlib.MAX_WBITS)
        if not self.header_fields:
            return member
        header = member[:3] + bytes([_GZIP_FLAGS_OF_ALL_FIELDS]) + member[4:_GZIP_HEADER_BYTES]
        header += struct.pack("<H2sH", 6, b"mh", 2) + b"\0\1" + b"chunk\0" + b"a comment\0"
        return header + struct.pack("<H", zlib.crc32(header) & 0xFFFF) + member[_GZIP_HEADER_BYTES:]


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
