"""zagg's content hashes: SHA-256 of an array's values in C order, little-endian."""

import hashlib
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.validate.hive.codecs import Block
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.site import Site
from reference.limits import MIB
from reference.mortie.hive.documents import Document
from reference.mortie.hive.stamps import combined_hash
from reference.mortie.limits import CHUNK_BYTES, DECODED_BYTES
from reference.mortie.requirements.leaf_data import CONTENT_HASHES


def stated_hashes(site: Site, stamp: Document) -> dict[str, str]:
    """Return the stamp's digests by the path of their array."""
    if (stated := stamp.get("content_hashes")) is None:
        return {}
    site.check(CONTENT_HASHES)
    digests = stated.get("arrays") if isinstance(stated, dict) else None
    if not isinstance(digests, dict) or not all(isinstance(digest, str) for digest in digests.values()):
        site.fault(CONTENT_HASHES, "content_hashes.arrays does not map paths to digests", actual=stated)
        return {}
    combined = combined_hash(digests.values())
    if stated.get("combined", combined) != combined:
        site.fault(
            CONTENT_HASHES, "combined is not the hash of the arrays' hashes", combined, stated["combined"]
        )
    return digests


class HashCheck:
    """Hashes one-dimensional blocks as they come. Others are gathered into one row of chunks at a time."""

    def __init__(self, site: Site, layout: Layout, stated: str) -> None:
        self._site, self._layout, self._stated = site, layout, stated
        self._hash = hashlib.sha256()
        self._hashed = 0
        self._slab: Block | None = None

    def start(self) -> None:
        pass

    def take(self, block: Block) -> None:
        shape, (origin, values) = self._layout.shape, block
        if len(shape) <= 1:
            self._feed(sum(origin), values)
            return
        height = self._layout.chunk_shape[0]
        top = origin[0] // height * height
        if self._slab is None or self._slab.origin != (top,):
            self._flush()
            rows = (min(height, shape[0] - top), *shape[1:])
            CHUNK_BYTES.check(prod(rows) * self._layout.dtype.itemsize)
            self._slab = Block((top,), self._filled(rows))
        corner = (origin[0] - top, *origin[1:])
        self._slab.values[
            tuple(slice(at, at + size) for at, size in zip(corner, values.shape, strict=True))
        ] = values

    def finish(self) -> bool:
        self._flush()
        self._fill_to(self._layout.size)
        self._site.check(CONTENT_HASHES)
        if (digest := self._hash.hexdigest()) != self._stated:
            self._site.fault(CONTENT_HASHES, "its values do not have the stamp's hash", self._stated, digest)
        return digest == self._stated

    def _flush(self) -> None:
        if self._slab:
            self._feed(self._slab.origin[0] * prod(self._layout.shape[1:]), self._slab.values)
            self._slab = None

    def _feed(self, position: int, values: NDArray[Any]) -> None:
        self._fill_to(position)
        self._hash.update(self._bytes_of(values))
        self._hashed += values.size

    def _fill_to(self, position: int) -> None:
        if position > self._hashed:
            one = self._bytes_of(self._filled((1,)))
            DECODED_BYTES.check(self._layout.size * len(one))
            step = min(position - self._hashed, MIB // len(one) + 1)
            whole, rest = divmod(position - self._hashed, step)
            piece = one * step
            for _ in range(whole):
                self._hash.update(piece)
            self._hash.update(one * rest)
            self._hashed = position

    def _filled(self, shape: tuple[int, ...]) -> NDArray[Any]:
        values = np.empty(shape, self._layout.dtype)
        values.fill(self._layout.fill)
        return values

    def _bytes_of(self, values: NDArray[Any]) -> bytes:
        if not self._layout.is_ragged:
            return values.tobytes()
        return b"".join([len(cell).to_bytes(8, "little") + cell for cell in values.reshape(-1).tolist()])
