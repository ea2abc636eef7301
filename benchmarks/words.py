"""Decimal strings, toc words and ranks beside mortie: `python benchmarks/words.py`.

It needs the extra `peers`. Each figure is wall time, the best of several runs taken in turn.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import mortie
import numpy as np

from reference.mortie import fast
from reference.mortie.toc_layout import SECOND_NS, TOC_MAX_NS

COUNT = 4_000_000
ORDER = 29
ROUNDS = 5


def race(work: str, ours: Callable[[], Any], theirs: Callable[[], Any], target: float) -> None:
    if not np.array_equal(ours(), theirs()):
        sys.exit(f"The two libraries disagree on: {work}")
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for index, run in enumerate((ours, theirs)):
            started = time.perf_counter()
            run()
            best[index] = min(best[index], (time.perf_counter() - started) / COUNT * 1e9)
    ratio = best[1] / best[0]
    met = "met" if ratio >= target else "MISSED"
    print(
        f"| {work} | {best[0]:.1f} ns | mortie {best[1]:.1f} ns | {ratio:.1f}x | {target}x, {met} |",
        flush=True,
    )


def strings(draw: np.random.Generator) -> None:
    words = fast.from_nested(draw.integers(12 * 4**ORDER, size=COUNT), ORDER)
    race("decimal render", lambda: fast.to_decimal(words), mortie.MortonIndexArray(words).to_decimal, 2)
    texts = fast.to_decimal(words)
    race("decimal parse", lambda: fast.from_decimal(texts), lambda: mortie.decimal_to_word(texts), 2)
    listed = texts.tolist()
    race(
        "decimal parse, from a list",
        lambda: fast.from_decimal(listed),
        lambda: mortie.decimal_to_word(listed),
        2,
    )


def toc(draw: np.random.Generator) -> None:
    starts = draw.integers(TOC_MAX_NS - 100 * SECOND_NS, size=COUNT, dtype=np.uint64)
    ends = starts + draw.integers(100 * SECOND_NS, size=COUNT, dtype=np.uint64)
    race("toc encode, instants", lambda: fast.toc_from_time(starts), lambda: mortie.time2toc(starts), 1)
    race(
        "toc encode, ranges",
        lambda: fast.toc_from_range(starts, ends),
        lambda: mortie.span2toc(starts, ends),
        1,
    )
    instants, ranges = fast.toc_from_time(starts), fast.toc_from_range(starts, ends)
    race(
        "toc merge, instants",
        lambda: fast.toc_merge(instants[1:], instants[:-1]),
        lambda: mortie.toc_merge(instants[1:], instants[:-1]),
        1,
    )
    a, b = (draw.permutation(np.where(draw.random(COUNT) < 0.5, instants, ranges)) for _ in range(2))
    race("toc merge, mixed", lambda: fast.toc_merge(a, b), lambda: mortie.toc_merge(a, b), 1)


def ranks(draw: np.random.Generator) -> None:
    rank = draw.integers(4**ORDER, size=COUNT, dtype=np.uint64)
    race("rank to (x, y)", lambda: fast.rank_to_xy(rank, ORDER), lambda: mortie.rank_to_xy(rank, ORDER), 1)


def main() -> None:
    print("| work | ours | beside | ratio | target |\n|---|---|---|---|---|")
    for rows in (strings, toc, ranks):
        rows(np.random.default_rng(0))


if __name__ == "__main__":
    main()
