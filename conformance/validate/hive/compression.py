"""Undoes the codecs from bytes to bytes, inflating no further than a chunk can need."""

import bz2
import lzma
import zlib
from collections.abc import Callable
from typing import Any

import google_crc32c
import numcodecs

from reference import units
from reference.mortie.hive.documents import Document
from reference.mortie.hive.zstd import inflate
from reference.mortie.limits import CHUNK_BYTES
from reference.mortie.requirements.leaf_data import CHUNKS
from reference.requirement import Rejected

_FRAMING_BYTES = 1 << 16
_INFLATERS: dict[str, Callable[[Document], Any]] = {
    "gzip": lambda _: zlib.decompressobj(wbits=16 + zlib.MAX_WBITS),
    "zlib": lambda _: zlib.decompressobj(),
    "bz2": lambda _: bz2.BZ2Decompressor(),
    "lzma": lambda options: (
        lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=options.get("filters"))
        if options.get("format") == lzma.FORMAT_RAW
        else lzma.LZMADecompressor()
    ),
}
_NEVER_GROW = ("crc32", "crc32c", "adler32", "fletcher32", "jenkins_lookup3", "shuffle")
BYTE_CODECS = frozenset(
    ["zstd", "gzip", "blosc", "crc32c"]
    + [f"numcodecs.{name}" for name in ("zstd", "blosc", "lz4", *_INFLATERS, *_NEVER_GROW)]
)


def undo(codec: str, options: Document, data: bytes, size: int | None) -> bytes:
    """`size` is that of the values, where their type fixes it."""
    if codec == "crc32c":
        stored, computed = int.from_bytes(data[-4:], "little"), google_crc32c.value(data[:-4])
        if len(data) < 4 or stored != computed:
            # Released baselines pin `actual`, which this fault never had, so the message has the values.
            raise Rejected(CHUNKS, f"it fails its CRC-32C: stored {stored:#010x}, computed {computed:#010x}")
        return data[:-4]
    name = codec.removeprefix("numcodecs.")
    if name in _NEVER_GROW:
        return bytes(numcodecs.get_codec(options | {"id": name}).decode(data))
    # Another codec may lie between this one and the values, and make them a little larger.
    room = CHUNK_BYTES.value if size is None else size + size // 8 + _FRAMING_BYTES
    most = min(room, CHUNK_BYTES.value)
    if name in ("blosc", "lz4"):
        length = _blosc_length(data) if name == "blosc" else int.from_bytes(data[:4], "little")
        content = bytes(numcodecs.get_codec({"id": name}).decode(data)) if 0 < length <= most else b""
    else:
        content = inflate(data, most + 1) if name == "zstd" else _streams(name, options, data, most + 1)
        length = len(content)
    if size is not None and length > room:
        raise Rejected(CHUNKS, "it inflates past the size of a chunk", size, "more", unit=units.BYTES)
    if length > most:
        CHUNK_BYTES.check(max(length, size or 0))
    return content


def _blosc_length(data: bytes) -> int:
    """The library trusts the header, and would read past the end of a chunk that is cut short."""
    if len(data) < 16 or int.from_bytes(data[12:16], "little") != len(data):
        raise Rejected(CHUNKS, "its length is not the one in its blosc header")
    return int.from_bytes(data[4:8], "little")


def _streams(name: str, options: Document, data: bytes, most: int) -> bytes:
    content = bytearray()
    while data and len(content) < most:
        inflater = _INFLATERS[name](options)
        try:
            content += inflater.decompress(data, most - len(content))
        except (OSError, lzma.LZMAError, zlib.error) as error:
            raise Rejected(CHUNKS, f"it is not a {name} stream: {error}") from None
        if not inflater.eof and len(content) < most:
            raise Rejected(CHUNKS, f"its {name} stream is cut short")
        data = inflater.unused_data
    return bytes(content)
