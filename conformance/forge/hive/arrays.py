"""A zarr v3 array of words, in any form that zarr leaves to a writer."""

import struct
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from conformance.forge.hive.compression import ByteCodec, Crc32c
from reference.mortie.hive.documents import Document

_EMPTY = 2**64 - 1
_JUNK = b"\xa5"


@dataclass(frozen=True)
class Words:
    """An array's values, made a chunk at a time."""

    length: int
    between: Callable[[range], Sequence[int]]
    stored: Sequence[int]
    """Ascending places. A chunk that holds none of them is left out."""
    padding: int = 0
    """What a chunk holds past the end of the array."""

    def any_stored(self, places: range) -> bool:
        at = bisect_left(self.stored, places.start)
        return at < len(self.stored) and self.stored[at] < places.stop

    def padded(self, places: range) -> list[int]:
        inside = range(places.start, min(places.stop, self.length))
        return [*self.between(inside), *[self.padding] * (len(places) - len(inside))]


@dataclass(frozen=True)
class Plain:
    """The codec `bytes`, and those around it."""

    endian: Literal["little", "big"] = "little"
    then: Sequence[ByteCodec] = ()
    transposed: bool = False

    def documents(self) -> list[Document]:
        first = [_transpose(0)] * self.transposed
        own = {"name": "bytes", "configuration": {"endian": self.endian}}
        return [*first, own, *(codec.document() for codec in self.then)]

    def encode(self, words: Words, places: range) -> bytes:
        return self.pack(words.padded(places))

    def pack(self, values: Sequence[int]) -> bytes:
        order = "<" if self.endian == "little" else ">"
        return _through(self.then, struct.pack(f"{order}{len(values)}Q", *values))


@dataclass(frozen=True)
class Sharded:
    """The codec `sharding_indexed`, and those after it."""

    chunk: int
    inner: "Plain | Sharded" = Plain()
    index_location: Literal["start", "end"] | None = "end"
    """None leaves the key out, which means the end."""
    index: Plain = Plain(then=(Crc32c(),))
    shuffled: bool = False
    ends_kept: bool = False
    """Shuffling leaves the first and the last inner chunk in their places."""
    gap: int = 0
    """Unused bytes before each inner chunk, and after the last."""
    then: Sequence[ByteCodec] = ()
    transposed: bool = False
    index_transposed: bool = False
    """All offsets come before all lengths."""
    index_kept: bool = False
    """The index has a `transpose` that changes nothing."""
    padded: bool = False
    """Inner chunks past the end of the array are stored too."""

    def documents(self) -> list[Document]:
        transposes = [_transpose(0, 1)] * self.index_kept + [_transpose(1, 0)] * self.index_transposed
        options: Document = {
            "chunk_shape": [self.chunk],
            "codecs": self.inner.documents(),
            "index_codecs": [*transposes, *self.index.documents()],
        }
        if self.index_location:
            options["index_location"] = self.index_location
        own = {"name": "sharding_indexed", "configuration": options}
        return [*[_transpose(0)] * self.transposed, own, *(codec.document() for codec in self.then)]

    def encode(self, words: Words, places: range) -> bytes:
        starts = places[:: self.chunk]
        entries, numbers = [_EMPTY] * 2 * len(starts), list(range(len(starts)))
        at_start = self.index_location == "start"
        before = len(self.index.pack(entries)) if at_start else 0
        body = bytearray(_JUNK * self.gap)
        if self.shuffled:
            moved = slice(1, -1) if self.ends_kept else slice(None)
            numbers[moved] = numbers[moved][1::2][::-1] + numbers[moved][::2]
        for number in numbers:
            inner = range(starts[number], starts[number] + self.chunk)
            if words.any_stored(inner) or (self.padded and inner.start >= words.length):
                data = self.inner.encode(words, inner)
                entries[2 * number : 2 * number + 2] = before + len(body), len(data)
                body += data + _JUNK * self.gap
        index = self.index.pack(entries[::2] + entries[1::2] if self.index_transposed else entries)
        return _through(self.then, index + body if at_start else bytes(body) + index)


def _transpose(*order: int) -> Document:
    return {"name": "transpose", "configuration": {"order": list(order)}}


def _through(codecs: Sequence[ByteCodec], data: bytes) -> bytes:
    for codec in codecs:
        data = codec.encode(data)
    return data


@dataclass(frozen=True)
class ArrayForm:
    chunk: int | None = None
    """The length of a stored chunk or shard. None is that of the array, or the next that a shard can have."""
    codecs: Plain | Sharded = Plain()
    keys: Literal["default", "v2"] = "default"
    separator: Literal["/", "."] | None = None
    """None leaves the configuration out."""
    padding: int = 0
    leftover: bool = False
    """A chunk past the end remains, as after the array was shrunk."""
    members: Mapping[str, Any] = field(default_factory=dict)
    """To add to zarr.json."""

    def chunk_length(self, length: int) -> int:
        inner = self.codecs.chunk if isinstance(self.codecs, Sharded) else 1
        return self.chunk or length + -length % inner

    def document(self, length: int) -> Document:
        separator = {"configuration": {"separator": self.separator}} if self.separator else {}
        return {
            "zarr_format": 3,
            "node_type": "array",
            "shape": [length],
            "data_type": "uint64",
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [self.chunk_length(length)]}},
            "chunk_key_encoding": {"name": self.keys, **separator},
            "fill_value": 0,
            "codecs": self.codecs.documents(),
            "dimension_names": ["cells"],
            **self.members,
        }

    def chunks(self, words: Words) -> dict[str, bytes]:
        step = self.chunk_length(words.length)
        prefix = f"c{self.separator or '/'}" if self.keys == "default" else ""
        chunks = {
            f"{prefix}{number}": self.codecs.encode(words, range(number * step, (number + 1) * step))
            for number in sorted({place // step for place in words.stored})
        }
        if self.leftover:
            chunks[f"{prefix}{-(-words.length // step)}"] = next(iter(chunks.values()))
        return chunks
