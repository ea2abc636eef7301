"""A cell's rank within a subtree, and the (x, y) of a rank (§8)."""

import numpy as np
from numpy.typing import ArrayLike

from reference.mortie.fast._chunks import map_chunks
from reference.mortie.fast._inputs import Words, as_orders, as_unsigned, first
from reference.mortie.requirements.ranks import RANK_RANGE
from reference.requirement import Rejected

_RUNS = [(2**64 - 1) // (2**2**rung + 1) for rung in range(5)]
"""Alternating runs of 1, 2, 4, 8 and 16 ones and zeros."""


def rank_to_xy(rank: ArrayLike, depth: ArrayLike) -> tuple[Words, Words]:
    """Return x, from the even bits of each rank, and y, from the odd ones."""

    def kernel(ranks: Words, counts: Words, x: Words, y: Words) -> None:
        _check("rank", ranks, counts)
        quarters = np.ascontiguousarray(ranks).view(np.uint16)
        for parity, out in enumerate((x, y)):
            # Each product sets runs of bits beside their upper neighbours, until 16 bits hold one byte.
            bits = np.bitwise_and(quarters, 0x5555 << parity, out=out.view(np.uint16))
            bits *= 0b11
            bits &= 0x6666 << parity
            bits *= 0b101
            bits &= 0x7878 << parity
            bits *= 0b10001
            bits >>= 7 + parity
            out[:] = bits.astype(np.uint8).view(np.uint32)

    x, y = map_chunks(kernel, [as_unsigned(rank, "rank", RANK_RANGE), _counts(4, depth)], [np.uint64] * 2)
    return x, y


def xy_to_rank(x: ArrayLike, y: ArrayLike, depth: ArrayLike) -> Words:
    """Return the ranks that have x in their even bits and y in their odd ones."""

    def kernel(xs: Words, ys: Words, counts: Words, out: Words) -> None:
        _check("x", xs, counts)
        _check("y", ys, counts)
        np.left_shift(_spread(ys), 1, out=out)
        out |= _spread(xs)

    inputs = [as_unsigned(x, "x", RANK_RANGE), as_unsigned(y, "y", RANK_RANGE), _counts(2, depth)]
    return map_chunks(kernel, inputs, [np.uint64])[0]


def _spread(values: Words) -> Words:
    spread, spare = values.copy(), np.empty_like(values)
    for rung, runs in reversed(list(enumerate(_RUNS))):
        spread |= np.left_shift(spread, 1 << rung, out=spare)
        spread &= runs
    return spread


def _counts(radix: int, depth: ArrayLike) -> Words:
    return np.asarray(radix ** as_orders(depth, "depth", RANK_RANGE).astype(np.uint64))


def _check(name: str, values: Words, counts: Words) -> None:
    if (wrong := values >= counts).any():
        value, count = first(values, wrong), first(counts, wrong)
        raise Rejected(RANK_RANGE, f"{name} {value} is not from 0 to {count - 1}, the last at its depth")
