"""The morton box (§7.1). The text calls it canonical without a definition, so this is zagg's."""

from collections.abc import Iterable, Sequence
from itertools import groupby, permutations

from reference.mortie.hive.bitmap import Bitmap
from reference.mortie.hive.ids import common_ancestor, descendant, is_id, order_of_id, rank_in, split_id
from reference.mortie.requirements.coverage import BOX_MEMBERS, BOX_SLOTS
from reference.requirement import Rejected

SLOTS = 4

Box = list[str | None]


def padded(members: Sequence[str]) -> Box:
    return [*members, *[None] * (SLOTS - len(members))]


def canonical_box(cells: Iterable[str]) -> Box:
    """Return the box of cells that share an order and a base cell."""
    occupied = sorted(set(cells))
    if not all(map(is_id, occupied)) or len({(split_id(cell)[0], len(cell)) for cell in occupied}) != 1:
        raise Rejected(BOX_MEMBERS, "a box needs one or more cells of one order in one base cell")
    ancestor = common_ancestor(occupied[0], occupied[-1])
    if len(occupied) == 4 ** (len(occupied[0]) - len(ancestor)):
        return padded([ancestor])
    groups = [list(group) for _, group in groupby(occupied, key=lambda cell: cell[len(ancestor)])]
    return padded([common_ancestor(group[0], group[-1]) for group in groups])


def box_of_bitmap(shard: str, bitmap: Bitmap) -> Box:
    """The same box without expanding the bitmap, since only a group's first and last cell matter."""

    def tightened(cell: str) -> str | None:
        extremes = bitmap.extremes(*ranks_under(shard, cell, bitmap.depth))
        return (
            common_ancestor(*(descendant(shard, rank, bitmap.depth) for rank in extremes))
            if extremes
            else None
        )

    if (ancestor := tightened(shard)) is None:
        return padded([])
    start, stop = ranks_under(shard, ancestor, bitmap.depth)
    if bitmap.count(start, stop) == stop - start:
        return padded([ancestor])
    return padded([member for digit in "1234" if (member := tightened(ancestor + digit))])


def ranks_under(shard: str, member: str, depth: int) -> tuple[int, int]:
    """Return the start and stop of the ranks that `member` covers among the shard's cells."""
    cells = 1 << 2 * (depth - (len(member) - len(shard)))
    start = rank_in(shard, member) * cells
    return start, start + cells


def parse_box(box: object, shard: str, cell_order: int) -> list[str]:
    """Return the members."""
    if not isinstance(box, list) or len(box) != SLOTS:
        raise Rejected(BOX_SLOTS, f"the box is not a list of {SLOTS} slots", actual=box)
    members = [slot for slot in box if slot is not None]
    if not all(map(is_id, members)):
        raise Rejected(BOX_SLOTS, "a slot of the box is neither a decimal id nor null", actual=box)
    for member in members:
        if not member.startswith(shard):
            raise Rejected(
                BOX_MEMBERS, f"the box member {member} is not within the shard {shard}", actual=box
            )
        if order_of_id(member) > cell_order:
            raise Rejected(
                BOX_MEMBERS, f"the box member {member} is finer than order {cell_order}", actual=box
            )
    if any(inner.startswith(outer) for outer, inner in permutations(members, 2)):
        raise Rejected(BOX_MEMBERS, "members of the box overlap", actual=box)
    return members
