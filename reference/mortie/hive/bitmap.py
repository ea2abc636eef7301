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
_EMPTY_BLOCK = bytes(8192)
_BLOCK_RANKS = 8 * len(_EMPTY_BLOCK)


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
        for block in self._blocks(0, self.size):
            for found in _SET_BYTE.finditer(self.raw, block.start // 8, (block.stop + 7) // 8):
                first, byte = 8 * found.start(), found[0][0]
                yield from (rank for rank in range(first, min(first + 8, self.size)) if byte & _mask(rank))

    def cells(self, shard: str) -> Iterator[str]:
        return (descendant(shard, rank, self.depth) for rank in self.ranks())

    def count(self, start: int = 0, stop: int | None = None) -> int:
        """Return how many ranks from `start` up to `stop` are occupied."""
        blocks = self._blocks(start, self.size if stop is None else stop)
        return sum(self._bits(block).bit_count() for block in blocks)

    def extremes(self, start: int, stop: int) -> tuple[int, int] | None:
        """Return the first and the last occupied rank from `start` up to `stop`."""
        blocks = list(self._blocks(start, stop))
        firsts = (block.stop - bits.bit_length() for block in blocks if (bits := self._bits(block)))
        lasts = (block.stop - (x & -x).bit_length() for block in reversed(blocks) if (x := self._bits(block)))
        return None if (first := next(firsts, None)) is None else (first, next(lasts))

    def _blocks(self, start: int, stop: int) -> Iterator[range]:
        """Cut the ranks into blocks, and skip those that are plainly empty, as most of a deep leaf is."""
        for edge in range(start - start % _BLOCK_RANKS, stop, _BLOCK_RANKS):
            if not self.raw.startswith(_EMPTY_BLOCK, edge // 8):
                yield range(max(start, edge), min(stop, edge + _BLOCK_RANKS))

    def _bits(self, ranks: range) -> int:
        """The ranks as one integer, with the last as its lowest bit."""
        bits = int.from_bytes(self.raw[ranks.start // 8 : (ranks.stop + 7) // 8]) >> -ranks.stop % 8
        return bits & (1 << len(ranks)) - 1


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
