"""LZ4 and BloscLZ blocks whose tokens are chosen. A reader may well decode these itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

_SHORTEST_MATCH = 4
_FARTHEST = 2**16 - 1
# LZ4 ends a block with literals, and starts no match near the end.
_LAST_LITERALS, _LAST_MATCH_START = 5, 12
_LZ4_NIBBLE = 15
_BLOSCLZ_LITERALS, _BLOSCLZ_LONG_MATCH, _BLOSCLZ_FAR, _BLOSCLZ_MARK = 32, 7, 8191, 0x20


class Token(NamedTuple):
    literals: bytes
    length: int = 0
    """Of the match after the literals. The last token has none."""
    distance: int = 0


@dataclass(frozen=True)
class Matcher:
    """A greedy search. Each sequence is taken in turn, one item to a token."""

    least_literals: Sequence[int] = (0,)
    longest_matches: Sequence[int] = (_FARTHEST,)
    earliest: bool = False
    """Copy from the first place that matched, and not from the last."""

    def tokens(self, data: bytes) -> Iterator[Token]:
        seen, done = dict[bytes, int](), 0
        for least, longest in zip(cycle(self.least_literals), cycle(self.longest_matches)):
            for at in range(done + least, len(data) - _LAST_MATCH_START):
                start = data[at : at + _SHORTEST_MATCH]
                distance = at - seen.get(start, at)
                found = 0 < distance <= _FARTHEST
                if not (found and self.earliest):
                    seen[start] = at
                if found:
                    break
            else:
                break
            done, literals = at + _SHORTEST_MATCH, data[done:at]
            stop = min(at + longest, len(data) - _LAST_LITERALS)
            for step in (64, 1):
                while done + step <= stop and data.startswith(data[done : done + step], done - distance):
                    done += step
            yield Token(literals, done - at, distance)
        yield Token(data[done:])

    def lz4(self, data: bytes) -> bytes:
        block = bytearray()
        for literals, length, distance in self.tokens(data):
            more = max(length - _SHORTEST_MATCH, 0)
            block.append(min(len(literals), _LZ4_NIBBLE) << 4 | min(more, _LZ4_NIBBLE))
            block += _extension(len(literals) - _LZ4_NIBBLE) + literals
            if length:
                block += distance.to_bytes(2, "little") + _extension(more - _LZ4_NIBBLE)
        return bytes(block)

    def blosclz(self, data: bytes) -> bytes:
        block = bytearray()
        for literals, length, distance in self.tokens(data):
            for start in range(0, len(literals), _BLOSCLZ_LITERALS):
                run = literals[start : start + _BLOSCLZ_LITERALS]
                block += bytes([len(run) - 1]) + run
            if length:
                high, low = divmod(min(distance - 1, _BLOSCLZ_FAR), 256)
                block.append(min(length - 2, _BLOSCLZ_LONG_MATCH) << 5 | high)
                block += _extension(length - 2 - _BLOSCLZ_LONG_MATCH) + bytes([low])
                if distance > _BLOSCLZ_FAR:
                    block += (distance - 1 - _BLOSCLZ_FAR).to_bytes(2, "big")
        block[0] |= _BLOSCLZ_MARK
        return bytes(block)


def _extension(excess: int) -> bytes:
    """The bytes that continue a length whose own field is full."""
    return b"\xff" * (excess // 255) + bytes([excess % 255]) if excess >= 0 else b""
