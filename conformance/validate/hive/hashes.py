"""zagg's content hashes: SHA-256 of an array's values in C order, little-endian."""

import hashlib
from dataclasses import dataclass, field
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.validate.engine.rules import Check, Verdicts, rule
from conformance.validate.hive.chunks import Values
from conformance.validate.hive.codecs import Block
from conformance.validate.hive.site import Site
from conformance.validate.hive.zarrs import Zarr, ZarrPart
from reference import units
from reference.limits import MIB
from reference.mortie.hive.documents import Document, object_at
from reference.mortie.hive.stamps import combined_hash
from reference.mortie.limits import CHUNK_BYTES, DECODED_BYTES
from reference.mortie.requirements.hive import SIDECAR_AGREES
from reference.mortie.requirements.leaf_data import CONTENT_HASHES
from reference.requirement import Requirement


def digests_in(record: Document) -> dict[str, str] | None:
    """Return the hashes by array in a stamp or a stats sidecar, if it has them in that form."""
    digests = object_at(record, "content_hashes").get("arrays")
    is_sound = isinstance(digests, dict) and all(isinstance(digest, str) for digest in digests.values())
    return digests if is_sound else None


def source_of(zarr: Zarr) -> tuple[str, Requirement]:
    """Where a zarr's hashes are, and what a mismatch breaks. Unlike a stamp, a sidecar may be stale."""
    if zarr.stamp.get("content_hashes") is None:
        return "stats sidecar", SIDECAR_AGREES
    return "stamp", CONTENT_HASHES


class StatedHashes(ZarrPart):
    @rule(CONTENT_HASHES)
    def are_digests_by_path(self) -> Verdicts:
        self.digests: dict[str, str] = {}
        if (stated := self.zarr.stamp.get("content_hashes")) is None:
            self.digests = self.zarr.recorded_hashes
            return
        if (digests := digests_in(self.zarr.stamp)) is None:
            yield Check(True, "content_hashes.arrays does not map paths to digests", actual=stated)
            return
        self.digests, real = digests, combined_hash(digests.values())
        combined = stated.get("combined", real)
        yield Check(
            combined != real,
            "combined is not the hash of the arrays' hashes",
            real,
            combined,
            unit=units.COMBINED_SHA256,
        )


@dataclass
class Hashed(Values):
    """Hashes one-dimensional blocks as they come. Others are gathered into one row of chunks at a time."""

    stated: str
    source: tuple[str, Requirement]
    _hash: "hashlib._Hash" = field(default_factory=hashlib.sha256)
    _hashed: int = 0
    _slab: Block | None = None

    def take(self, block: Block, chunk: Site) -> None:
        shape, (origin, values) = self.layout.shape, block
        if len(shape) <= 1:
            self._feed(sum(origin), values)
            return
        height = self.layout.chunk_shape[0]
        top = origin[0] // height * height
        if self._slab is None or self._slab.origin != (top,):
            self._flush()
            rows = (min(height, shape[0] - top), *shape[1:])
            CHUNK_BYTES.check(prod(rows) * self.layout.dtype.itemsize)
            self._slab = Block((top,), self._filled(rows))
        corner = (origin[0] - top, *origin[1:])
        place = tuple(slice(at, at + size) for at, size in zip(corner, values.shape, strict=True))
        self._slab.values[place] = values

    @rule(CONTENT_HASHES, SIDECAR_AGREES)
    def have_the_stated_hash(self) -> Verdicts:
        self._flush()
        self._fill_to(self.layout.size)
        digest = self._hash.hexdigest()
        name, requirement = self.source
        message = f"its values do not have the {name}'s hash"
        yield Check(digest != self.stated, message, self.stated, digest, of=requirement, unit=units.SHA256)

    def _flush(self) -> None:
        if self._slab:
            self._feed(self._slab.origin[0] * prod(self.layout.shape[1:]), self._slab.values)
            self._slab = None

    def _feed(self, position: int, values: NDArray[Any]) -> None:
        self._fill_to(position)
        self._hash.update(self._bytes_of(values))
        self._hashed += values.size

    def _fill_to(self, position: int) -> None:
        if position > self._hashed:
            one = self._bytes_of(self._filled((1,)))
            DECODED_BYTES.check(self.layout.size * len(one))
            step = min(position - self._hashed, MIB // len(one) + 1)
            whole, rest = divmod(position - self._hashed, step)
            piece = one * step
            for _ in range(whole):
                self._hash.update(piece)
            self._hash.update(one * rest)
            self._hashed = position

    def _filled(self, shape: tuple[int, ...]) -> NDArray[Any]:
        values = np.empty(shape, self.layout.dtype)
        values.fill(self.layout.fill)
        return values

    def _bytes_of(self, values: NDArray[Any]) -> bytes:
        if not self.layout.is_ragged:
            return values.tobytes()
        return b"".join([len(cell).to_bytes(8, "little") + cell for cell in values.reshape(-1).tolist()])
