"""The units of work: the head of a pack, and a range of its blobs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from blake3 import blake3

from conformance.report.findings import Findings
from conformance.validate.engine.plan import Portable
from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Skip,
    Verdicts,
    rule,
)
from conformance.validate.stt.chunk import UNDECODED, Chunk
from conformance.validate.stt.places import Bytes, Placed
from conformance.validate.stt.rows import ROW_BYTES
from conformance.validate.stt.spill import pieces
from conformance.validate.stt.summary import Context, Summary
from conformance.validate.stt.tiles import Head, Tiles
from reference import units
from reference.limits import MIB
from reference.requirement import Rejected
from reference.storage import Missing, Store, Unreachable
from reference.stt.constants import HASH_BYTES, MAGIC_BYTES, MAGIC_VERSION, PACK_TAG
from reference.stt.exact.grid import Box
from reference.stt.exact.objects import hash_in, read_magic, require_address
from reference.stt.requirements import objects as rules
from reference.stt.requirements.manifest import BOUNDS
from reference.stt.requirements.payload import ARROW_STREAM

REQUEST_BYTES = 8 * MIB
_CHUNK_BYTES = 8 * MIB
"""Decompressed bytes that are checked together: enough to share numpy's overhead, and few enough to cache."""


@dataclass(frozen=True)
class PackHead:
    """Checks that a pack is there, with its length and magic."""

    key: str
    length: int
    legacy: bool
    tiles: int = 0
    size = MAGIC_BYTES

    def __str__(self) -> str:
        return self.key

    def run(self, store: Store, findings: Findings) -> Head | None:
        pack = _Pack(findings, self.key, b"", self, store)
        if not pack.apply():
            return None
        return Head(self.key, pack.length, pack.migrated, pack.length == self.length)

    def split(self) -> list["PackHead"]:
        return []

    def blame(self, findings: Findings) -> None:
        raise Unreachable(f"a worker ended each time that it opened {self.key}")


@dataclass
class _Pack(Bytes):
    stated: PackHead
    store: Store

    def refuse(self, refusal: Rejected) -> None:
        super().refuse(refusal)
        self.findings.affect(refusal.requirement, self.stated.tiles)

    @rule(rules.EXISTS, blocks="")
    def exists(self) -> Verdicts:
        try:
            self.length = self.store.size(self.place)
            self.data = self.store.read_range(self.place, 0, MAGIC_BYTES) if self.length else b""
        except Missing as error:
            raise Rejected(rules.EXISTS, str(error)) from None
        yield PASSED

    @rule(rules.MAGIC, rules.MAGIC_CURRENT, blocks="")
    def magic(self) -> Verdicts:
        if self.length >= MAGIC_BYTES:
            self.migrated = read_magic(self.data, PACK_TAG) != MAGIC_VERSION
            yield PASSED
            if self.migrated and not self.stated.legacy:
                yield Rejected(rules.MAGIC_CURRENT, "the pack has magic version 2", 3, 2, unit=units.VERSION)

    @rule(rules.PACK_LENGTH)
    def pack_length(self) -> Verdicts:
        stated = self.stated.length
        yield Check(
            self.length != stated,
            "the pack is not as long as the manifest says",
            stated,
            self.length,
            unit=units.BYTES,
        )
        if self.length < MAGIC_BYTES:
            self.findings.affect(rules.PACK_LENGTH, self.stated.tiles * (self.length != stated))
            raise Blocked


@dataclass
class ObjectName(Placed):
    actual_hash: str
    damaged: bool = False

    @rule(rules.CONTENT_ADDRESS, blocks="")
    def content_address(self) -> Verdicts:
        if self.damaged and self.actual_hash != hash_in(self.place):
            raise Blocked("The name of a pack in which a blob fails its checksum.")
        require_address(self.place, self.actual_hash)
        yield PASSED


@dataclass(frozen=True)
class PackRange:
    """Checks some blobs of one pack. If `hashes` is set, it reads and hashes the whole pack on the way."""

    head: Head
    tiles: Tiles
    context: Context
    hashes: bool
    is_echo: bool = False
    """Another unit judges these blobs, which too many entries share. This one judges only the entries."""

    def __str__(self) -> str:
        return str(self.tiles.spot(0)) if len(self.tiles) else self.head.key

    @property
    def size(self) -> int:
        return self.head.length if self.hashes else int(self.tiles.lengths.sum())

    @property
    def memory(self) -> int:
        """Entries that share a blob add nothing to `size`."""
        return ROW_BYTES * (len(self.tiles.entries) - len(self.tiles))

    def run(self, store: Store, findings: Findings) -> Summary:
        summary, hasher, position = Summary(), blake3(), 0
        for request in self._requests():
            start, end = int(request.offsets[0]), int(request.offsets[-1] + request.lengths[-1])
            if self.hashes and start - position > REQUEST_BYTES:
                position = self._hash(store, hasher, position, start)
            start, position = position if self.hashes else start, end
            data = read_exactly(store, self.head.key, start, end)
            if self.hashes:
                hasher.update(data)
            for first, last in pieces(request.sizes + 512, _CHUNK_BYTES):
                part = request.part(first, last)
                Chunk(findings, part, data, start, self.head, self.context, summary, self.is_echo).check()
        if self.hashes:
            self._hash(store, hasher, position, self.head.length)
            summary.pack_hashes[self.head.key] = hasher.hexdigest(HASH_BYTES)
        return summary

    def portable(self) -> Portable:
        """New tiles renumber the entries and packs, and may widen the bounds and add templates."""
        tiles, context, box = self.tiles, self.context, self.context.bounds
        own = tiles.entries
        entries = replace(own, pack_id=np.zeros_like(own.pack_id), index=np.arange(len(own)))
        unit = replace(self, tiles=replace(tiles, entries=entries))
        allowances = {f"{name} {blake3(data).hexdigest(16)}": 0.0 for name, data in context.templates.items()}
        if box and box.west <= box.east:
            allowances |= {"west": -box.west, "south": -box.south, "east": box.east, "north": box.north}
            context = replace(context, bounds=Box(0, 0, 0, 0))

        def placed(summary: Summary) -> Summary:
            for marked in (summary.blob_hashes, summary.feature_digests):
                marked[:] = [replace(own[rows.index], mark=rows.mark) for rows in marked]
            return summary

        key = replace(unit, context=replace(context, templates={}))
        return Portable(unit, key, allowances, (BOUNDS.id,), placed)

    def split(self) -> list["PackRange"]:
        count = len(self.tiles)
        if self.hashes and count:
            return [replace(self, tiles=self.tiles.part(0, 0)), replace(self, hashes=False)]
        halves = ((0, count // 2), (count // 2, count)) if count > 1 else ()
        return [replace(self, tiles=self.tiles.part(*half)) for half in halves]

    def blame(self, findings: Findings) -> Summary:
        if not len(self.tiles):
            raise Unreachable(f"a worker ended each time that it hashed {self.head.key}")
        if not self.is_echo:
            _FatalTile(findings, str(self.tiles.spot(0)), self.tiles).apply()
        return Summary()

    def _requests(self) -> Iterator[Tiles]:
        """Group neighbouring blobs. Only a hash needs the bytes between those that are not."""
        offsets, ends = self.tiles.offsets, self.tiles.offsets + self.tiles.lengths
        gaps = offsets[1:] - ends[:-1]
        breaks = [0, *(np.flatnonzero(gaps > (REQUEST_BYTES if self.hashes else 0)) + 1).tolist(), len(ends)]
        for start, stop in pairwise(breaks if len(ends) else []):
            for first, last in pieces(np.diff(ends[start:stop], prepend=offsets[start]), REQUEST_BYTES):
                yield self.tiles.part(start + first, start + last)

    def _hash(self, store: Store, hasher: blake3, start: int, end: int) -> int:
        for at in range(start, end, REQUEST_BYTES):
            hasher.update(read_exactly(store, self.head.key, at, min(at + REQUEST_BYTES, end)))
        return end


def read_exactly(store: Store, key: str, start: int, end: int) -> bytes:
    with suppress(Missing):
        data = store.read_range(key, start, end - start) if end > start else b""
        if len(data) == end - start:
            return data
    raise Unreachable(f"{key} changed while it was being read; validate it again")


@dataclass
class _FatalTile(Placed):
    tiles: Tiles

    @rule(ARROW_STREAM)
    def ends_the_process(self) -> Verdicts:
        message = "decoding this tile ends the process that tries, as it may end a reader"
        yield Check(True, message, picture=self.tiles.picture(0))
        self.findings.affect(ARROW_STREAM, self.tiles.sharing(0))
        yield Skip(UNDECODED, self.tiles.sharing(0))
