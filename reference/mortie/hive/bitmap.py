"""The leaf bitmap (§7.2)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reference import units
from reference.mortie.hive.ids import descendant, is_id, rank_in
from reference.mortie.hive.zstd import BadStream, inflate, stored_frame
from reference.mortie.limits import BITMAP_BYTES
from reference.mortie.requirements.coverage import BIT_ORDER, BITMAP_SIZE, BITMAP_STREAM
from reference.requirement import Rejected

COVERAGE_NAME = "coverage.moc"
"""Of the bitmap in a leaf, and of the JSON at a product root."""

_SET_BYTE = re.compile(rb"[^\0]")


def raw_size(depth: int) -> int:
    return ((1 << 2 * depth) + 7) // 8


def _mask(rank: int) -> int:
    return 0x80 >> rank % 8


@dataclass(frozen=True)
class Bitmap:
    """The occupied cells of a shard. Only `ranks` and `cells` expand them."""

    raw: bytes
    depth: int

    @property
    def size(self) -> int:
        return 1 << 2 * self.depth

    @property
    def has_spare_bits(self) -> bool:
        return any(self.raw[0] & _mask(rank) for rank in range(self.size, 8))

    def ranks(self) -> Iterator[int]:
        for found in _SET_BYTE.finditer(self.raw):
            first = 8 * found.start()
            yield from (rank for rank in range(first, min(first + 8, self.size)) if found[0][0] & _mask(rank))

    def cells(self, shard: str) -> Iterator[str]:
        return (descendant(shard, rank, self.depth) for rank in self.ranks())

    def count(self, start: int = 0, stop: int | None = None) -> int:
        """Return how many ranks from `start` up to `stop` are occupied."""
        return self._bits(start, self.size if stop is None else stop).bit_count()

    def extremes(self, start: int, stop: int) -> tuple[int, int] | None:
        """Return the first and the last occupied rank from `start` up to `stop`."""
        bits = self._bits(start, stop)
        return (stop - bits.bit_length(), stop - (bits ^ (bits - 1)).bit_length()) if bits else None

    def _bits(self, start: int, stop: int) -> int:
        """The ranks as one integer, with `stop - 1` as its lowest bit."""
        bits = int.from_bytes(memoryview(self.raw)[start // 8 : (stop + 7) // 8]) >> -stop % 8
        return bits & (1 << stop - start) - 1 if start % 8 else bits


def bitmap_of_ranks(ranks: Iterable[int], depth: int) -> Bitmap:
    BITMAP_BYTES.check(raw_size(depth))
    raw = bytearray(raw_size(depth))
    for rank in ranks:
        if not 0 <= rank < 4**depth:
            raise Rejected(BIT_ORDER, f"a shard of depth {depth} has no rank {rank}")
        raw[rank // 8] |= _mask(rank)
    return Bitmap(bytes(raw), depth)


def bitmap_of_cells(shard: str, cells: Iterable[str], depth: int) -> Bitmap:
    return bitmap_of_ranks((_rank_of(shard, cell, depth) for cell in cells), depth)


def _rank_of(shard: str, cell: str, depth: int) -> int:
    if not (is_id(cell) and cell.startswith(shard) and len(cell) == len(shard) + depth):
        raise Rejected(BIT_ORDER, f"{cell!a:.80} is not a cell {depth} orders below {shard}")
    return rank_in(shard, cell)


def encode_bitmap(bitmap: Bitmap) -> bytes:
    return stored_frame(bitmap.raw)


def decode_bitmap(payload: bytes, depth: int) -> Bitmap:
    size = raw_size(depth)
    try:
        raw = inflate(payload, min(size, BITMAP_BYTES.value) + 1)
    except BadStream as error:
        raise Rejected(BITMAP_STREAM, f"the bitmap is not a zstd stream: {error}") from None
    if len(raw) > size:
        raise Rejected(
            BITMAP_SIZE,
            f"the bitmap inflates past the size for depth {depth}",
            size,
            "more",
            unit=units.BYTES,
        )
    if len(raw) > BITMAP_BYTES.value:
        BITMAP_BYTES.check(size)
    if len(raw) < size:
        raise Rejected(
            BITMAP_SIZE,
            f"the bitmap falls short of the size for depth {depth}",
            size,
            len(raw),
            unit=units.BYTES,
        )
    return Bitmap(raw, depth)
