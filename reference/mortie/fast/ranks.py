"""A cell's rank within a subtree, and the (x, y) of a rank (§8)."""

import numpy as np
from numpy.typing import ArrayLike

from reference.mortie.fast._chunks import map_chunks
from reference.mortie.fast._inputs import Words, as_orders, as_unsigned, first
from reference.mortie.requirements.ranks import RANK_RANGE
from reference.requirement import Rejected

_RUNS = [(2**64 - 1) // (2**2**rung + 1) for rung in range(6)]
"""Alternating runs of 1, 2, 4 ... 32 ones and zeros."""


def rank_to_xy(rank: ArrayLike, depth: ArrayLike) -> tuple[Words, Words]:
    """Return x, from the even bits of each rank, and y, from the odd ones."""

    def kernel(ranks: Words, depths: Words, x: Words, y: Words) -> None:
        _check("rank", ranks, depths, 2)
        spare = np.empty_like(ranks)
        for parity, out in enumerate((x, y)):
            np.right_shift(ranks, parity, out=out)
            out &= _RUNS[0]
            for rung, runs in enumerate(_RUNS[1:]):
                out |= np.right_shift(out, 1 << rung, out=spare)
                out &= runs

    x, y = map_chunks(kernel, [as_unsigned(rank, "rank", RANK_RANGE), _as_depths(depth)], [np.uint64] * 2)
    return x, y


def xy_to_rank(x: ArrayLike, y: ArrayLike, depth: ArrayLike) -> Words:
    """Return the ranks that have x in their even bits and y in their odd ones."""

    def kernel(xs: Words, ys: Words, depths: Words, out: Words) -> None:
        _check("x", xs, depths, 1)
        _check("y", ys, depths, 1)
        np.left_shift(_spread(ys), 1, out=out)
        out |= _spread(xs)

    inputs = [as_unsigned(x, "x", RANK_RANGE), as_unsigned(y, "y", RANK_RANGE), _as_depths(depth)]
    return map_chunks(kernel, inputs, [np.uint64])[0]


def _spread(values: Words) -> Words:
    spread, spare = values.copy(), np.empty_like(values)
    for rung in reversed(range(5)):
        spread |= np.left_shift(spread, 1 << rung, out=spare)
        spread &= _RUNS[rung]
    return spread


def _as_depths(depth: ArrayLike) -> Words:
    return as_orders(depth, "depth", RANK_RANGE).astype(np.uint64)


def _check(name: str, values: Words, depths: Words, bits_per_level: int) -> None:
    surplus = values >> bits_per_level * depths
    if surplus.max():
        value, depth = first(values, surplus != 0), first(depths, surplus != 0)
        largest = (1 << bits_per_level * depth) - 1
        raise Rejected(RANK_RANGE, f"{name} {value} is not from 0 to {largest} (depth {depth})")
