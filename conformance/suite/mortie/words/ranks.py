"""Ranks and their (x, y) (§8): the operations and their cases."""

from collections.abc import Callable, Iterator
from random import Random

from conformance import wire
from conformance.suite.engine.family import Draft, Family, accepts, family, survives
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.profiles import WORDS
from conformance.suite.mortie.words import draws
from reference.mortie.exact import ranks, strings
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements.ranks import BIT_PARITY, FULL_DEPTH, RANK_RANGE
from reference.requirement import Requirement


def _any_below(rng: Random, bits: int) -> int:
    return 1 << bits if draws.rarely(rng) else draws.any_bits(rng, bits)


def _generate_rank(rng: Random) -> Arguments:
    depth = draws.any_order(rng)
    return {"rank": _any_below(rng, 2 * depth), "depth": depth}


def _generate_xy(rng: Random) -> Arguments:
    depth = draws.any_order(rng)
    return {"x": _any_below(rng, depth), "y": _any_below(rng, depth), "depth": depth}


RANK_TO_XY = Operation(
    "rank_to_xy",
    "Return the (x, y) of a rank within a subtree of this depth: x from the even bits, y from the odd.",
    profile=WORDS,
    requirement=FULL_DEPTH,
    parameters={"rank": wire.U64, "depth": wire.INT},
    result=wire.record(x=wire.INT, y=wire.INT),
    oracle=ranks.rank_to_xy,
    generate=_generate_rank,
)
XY_TO_RANK = Operation(
    "xy_to_rank",
    "Return the rank of (x, y) within a subtree of this depth: x gives the even bits, y the odd.",
    profile=WORDS,
    requirement=FULL_DEPTH,
    parameters={"x": wire.INT, "y": wire.INT, "depth": wire.INT},
    result=wire.U64,
    oracle=ranks.xy_to_rank,
    generate=_generate_xy,
)

Ranks = Iterator[tuple[str, int, int]]
"""A case's name, rank and depth."""


def _both_ways(requirement: Requirement, hunts: str) -> Callable[[Callable[[], Ranks]], list[Family]]:
    def declare(source: Callable[[], Ranks]) -> list[Family]:
        def forward() -> Iterator[Draft]:
            return (accepts(name, rank=rank, depth=depth) for name, rank, depth in source())

        def backward() -> Iterator[Draft]:
            for name, rank, depth in source():
                x, y = ranks.rank_to_xy(rank, depth)
                yield accepts(name, x=x, y=y, depth=depth)

        stem = source.__name__.replace("_", "-")
        return [
            Family(requirement, RANK_TO_XY, f"{stem}.to-xy", hunts, forward),
            Family(requirement, XY_TO_RANK, f"{stem}.to-rank", hunts, backward),
        ]

    return declare


@_both_ways(BIT_PARITY, "x and y swapped or mirrored, or rows in place of the Z curve.")
def small_blocks() -> Ranks:
    return ((f"depth{depth}-rank{rank}", rank, depth) for depth in range(3) for rank in range(4**depth))


@_both_ways(FULL_DEPTH, "A mask ladder with a wrong or missing rung.")
def single_bits() -> Ranks:
    return ((f"bit{bit}", 1 << bit, MAX_ORDER) for bit in range(2 * MAX_ORDER))


@_both_ways(FULL_DEPTH, "Arithmetic in 32 bits or in binary64, or a bound that excludes the last cell.")
def every_depth() -> Ranks:
    rng = Random(8)
    for depth in range(3, MAX_ORDER + 1):
        yield f"depth{depth}-last", 4**depth - 1, depth
        yield f"depth{depth}-east", 4**depth // 3, depth
        yield f"depth{depth}-mixed", rng.getrandbits(2 * depth), depth


@family(RANK_RANGE, RANK_TO_XY, hunts="A crash on a rank or depth that is out of range.")
def rank_outside() -> Iterator[Draft]:
    for depth in (0, 16, MAX_ORDER):
        yield survives(f"one-past-depth{depth}", rank=4**depth, depth=depth)
    yield survives("whole-word", rank=strings.from_decimal("-31123"), depth=4)
    for depth in (-1, 30, 32):
        yield survives(f"depth{depth}", rank=0, depth=depth)


@family(RANK_RANGE, XY_TO_RANK, hunts="A crash on a coordinate or depth that is out of range.")
def xy_outside() -> Iterator[Draft]:
    for depth in (0, MAX_ORDER):
        yield survives(f"x-past-depth{depth}", x=2**depth, y=0, depth=depth)
        yield survives(f"y-past-depth{depth}", x=0, y=2**depth, depth=depth)
    yield survives("negative", x=-1, y=0, depth=4)
    yield survives("depth30", x=0, y=0, depth=30)
