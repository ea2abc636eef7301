"""Making and reading the morton box (§7.1)."""

from collections.abc import Iterator, Sequence
from random import Random

from conformance import wire
from conformance.suite.engine.family import Draft, accepts, family, survives
from conformance.suite.engine.operation import Arguments, Domain, Miss, Operation, Trial
from conformance.suite.engine.profiles import COVERAGE
from conformance.suite.hive import draws
from conformance.suite.hive.bitmap import are_cells_of
from conformance.suite.hive.judging import ANY_ORDER, judge_items, miss_of
from reference.mortie.hive.box import canonical_box, padded, parse_box
from reference.mortie.hive.ids import descendant, is_id, order_of_id, split_id
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import coverage as must
from reference.requirement import Rejected


def _judge_box(trial: Trial) -> Miss | None:
    shard, cells = trial.arguments["shard"], trial.arguments["cells"]
    try:
        members = parse_box(trial.actual, shard, order_of_id(cells[0]))
    except Rejected as refusal:
        return miss_of(refusal, "box")
    if outside := [cell for cell in cells if not cell.startswith(tuple(members))]:
        return Miss(f"The occupied cell {outside[0]} is outside the box.", requirement=must.BOX_COVERS)
    if trial.actual not in trial.permitted:
        return Miss(
            "The box covers the cells, but is not the one zagg writes.", requirement=must.BOX_CANONICAL
        )
    return None


def _has_cells(shard: str, cells: Sequence[str]) -> bool:
    return bool(cells) and are_cells_of(shard, order_of_id(cells[0]), cells)


def _is_padded(box: object) -> bool:
    """Whether it is one or more members in one base cell, and then the nulls."""
    members = [slot for slot in box if is_id(slot)] if isinstance(box, list) else []
    return box == padded(members) and len({split_id(member)[0] for member in members}) == 1


def _generate_cells(rng: Random) -> Arguments:
    shard, _, cells = draws.any_leaf(rng)
    return {"shard": shard, "cells": cells}


def _generate_box(rng: Random) -> Arguments:
    return {"box": canonical_box(draws.any_leaf(rng)[2])}


MAKE_BOX = Operation(
    "moc_make_box",
    "Return the `box` of a leaf's stamp, as JSON: four slots, of decimal ids padded with null. `cells` are "
    "the occupied cells: one or more decimal ids of one order within `shard`, ascending. If they fill their "
    "deepest common ancestor, that is the only member. Otherwise each child of that ancestor which holds "
    "any gives the deepest common ancestor of those.",
    profile=COVERAGE,
    requirement=must.BOX_COVERS,
    parameters={"shard": wire.TEXT, "cells": wire.list_of(wire.TEXT)},
    result=wire.JSON,
    oracle=lambda shard, cells: canonical_box(cells),
    judge=_judge_box,
    comparison="The result must have four slots, whose members lie within the shard, do not overlap and "
    "cover the cells. One that is not also the expected value deserves a warning.",
    generate=_generate_cells,
    domain=Domain(_has_cells, must.BOX_MEMBERS),
)
READ_BOX = Operation(
    "moc_read_box",
    "Return the members of the `box` of a leaf's stamp, as decimal ids in any order.",
    profile=COVERAGE,
    requirement=must.BOX_SLOTS,
    parameters={"box": wire.JSON},
    result=wire.list_of(wire.TEXT),
    oracle=lambda box: parse_box(box, "", MAX_ORDER),
    judge=judge_items,
    comparison=ANY_ORDER,
    generate=_generate_box,
    domain=Domain(_is_padded, must.BOX_SLOTS),
)

_DEEP = "-6" + "4321" * 6 + "44"
_LEAVES: dict[str, tuple[str, int, Sequence[int]]] = {
    "depth0": ("411", 0, [0]),
    "one-cell": ("4331422", 2, [7]),
    "two-siblings": ("41", 2, [4, 7]),
    "three-siblings": ("41", 2, [0, 1, 2]),
    "four-siblings": ("41", 2, [0, 1, 2, 3]),
    "four-siblings-and-one": ("41", 2, [0, 1, 2, 3, 4]),
    "two-children": ("4331421", 2, [5, 6, 7, 14, 15]),
    "mixed-orders": ("11213", 2, [0, 2, 5, 15]),
    "one-in-each-child": ("-31", 2, [1, 6, 11, 12]),
    "all-but-one": ("-31", 2, range(15)),
    "all": ("-31", 2, range(16)),
    "first-and-last": ("6", 6, [0, 4095]),
    "astride-the-middle": ("-1", 6, [2047, 2048]),
    "far-below-the-shard": ("2", 9, [70_000, 70_001, 70_013]),
    "scattered": ("-52", 4, range(3, 256, 11)),
    "order29": (_DEEP, 3, [0, 5, 6, 47, 63]),
    "base-cell-alone": ("-2", 0, [0]),
    "whole-base-cell": ("-2", 1, range(4)),
    "one-of-order29": (_DEEP, 3, [39]),
    "siblings-of-order28": (_DEEP, 2, [9, 10]),
    "cousins-of-order29": (_DEEP, 3, [19, 20, 21, 31]),
    "full-order28": (_DEEP, 3, range(20, 24)),
    "full-order27": (_DEEP, 3, range(16, 32)),
    "four-far-apart": ("-1", 29, [at * 4**28 + 4**at for at in range(4)]),
    "alike-in-32-bits": ("-1", 29, [0, 1, 2**32 + 2, 2**32 + 3]),
}


@family(
    must.BOX_COVERS, MAKE_BOX, hunts="A box that drops cells to fit, is not padded, or is merely the shard."
)
def shapes() -> Iterator[Draft]:
    for name, (shard, depth, ranks) in _LEAVES.items():
        yield accepts(name, shard=shard, cells=[descendant(shard, rank, depth) for rank in ranks])


@family(must.BOX_COVERS, MAKE_BOX, hunts="An ancestor found from a count of leading zeros that is one out.")
def parting_at_each_depth() -> Iterator[Draft]:
    for height in range(MAX_ORDER - 1):
        # The three pairs differ first in the low bit of a digit, in the high bit, and in both.
        pairs = [(0, 2 * 4**height - 1), (0, 2 * 4**height), (2 * 4**height - 1, 2 * 4**height)]
        ranks = [child * 4**28 + rank for child, pair in zip((0, 2, 3), pairs, strict=True) for rank in pair]
        yield accepts(f"height{height}", shard="-2", cells=[descendant("-2", rank, 29) for rank in ranks])


@family(must.BOX_SLOTS, READ_BOX, hunts="A null taken for a cell, or members taken to be of one order.")
def slots() -> Iterator[Draft]:
    members = ["-411", "-4123", "-41324", "-414"]
    yield from (accepts(f"{count}-members", box=padded(members[:count])) for count in range(1, 5))
    yield accepts("base-cell", box=padded(["6"]))
    yield accepts("order29", box=padded([_DEEP + "114", _DEEP + "21"]))
    yield accepts("southern-base-cell", box=padded(["-1"]))
    yield accepts("four-siblings", box=padded([_DEEP + "11" + digit for digit in "1234"]))
    yield accepts("one-nested-id-at-three-orders", box=padded(["1112", "112", "12"]))
    yield accepts("alike-but-for-their-order", box=padded(["-4112", "-412", "-42"]))
    yield survives("three-slots", box=["411", None, None])
