"""A cell's rank within a subtree, and the (x, y) of a rank (§8)."""

from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements.ranks import RANK_RANGE
from reference.requirement import Rejected


def rank_to_xy(rank: int, depth: int) -> tuple[int, int]:
    _check("rank", rank, 4, depth)
    x = sum((rank >> 2 * bit & 1) << bit for bit in range(depth))
    y = sum((rank >> 2 * bit + 1 & 1) << bit for bit in range(depth))
    return x, y


def xy_to_rank(x: int, y: int, depth: int) -> int:
    _check("x", x, 2, depth)
    _check("y", y, 2, depth)
    return sum((x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1 for bit in range(depth))


def _check(name: str, value: int, radix: int, depth: int) -> None:
    if not 0 <= depth <= MAX_ORDER:
        raise Rejected(RANK_RANGE, f"depth {depth} is not from 0 to {MAX_ORDER}")
    if not 0 <= value < radix**depth:
        raise Rejected(RANK_RANGE, f"{name} {value} is not from 0 to {radix**depth - 1} (depth {depth})")
