"""A bitmap skips its empty blocks, and must answer as a plain list of ranks does."""

from random import Random

import pytest

from reference.mortie.hive.bitmap import bitmap_of_ranks


@pytest.mark.parametrize("depth", [0, 1, 2, 8, 9, 10])
def test_ranks_counts_and_extremes(depth):
    rng, size = Random(depth), 4**depth
    near_edges = [x for edge in range(0, size + 1, 2**16) for x in range(edge - 9, edge + 9) if 0 <= x < size]
    for count in (0, 1, 2, 5, 9):
        ranks = sorted(set(rng.choices(near_edges, k=count)))
        bitmap = bitmap_of_ranks(ranks, depth)
        assert (list(bitmap.ranks()), bitmap.count()) == (ranks, len(ranks))
        for _ in range(50):
            start, stop = sorted(rng.choices([*near_edges, size], k=2))
            inside = [rank for rank in ranks if start <= rank < stop]
            assert bitmap.count(start, stop) == len(inside)
            assert bitmap.extremes(start, stop) == ((inside[0], inside[-1]) if inside else None)
