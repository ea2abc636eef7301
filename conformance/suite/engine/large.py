"""Families whose cases are too large to store, and are made during a run, perhaps by another process.

    @large_family(LAYOUT, READ, hunts="A row count that is held in 16 bits.")
    def many_rows() -> Iterator[Plan]:
        yield Plan("66000-rows", partial(_reading, 66_000), size=66_000, carries={ROWS: 66_000})

    def _reading(rows: int) -> Draft:
        tiles = draw_tiles(Random(rows), rows)  # A fixed seed: the case is the same in every run.
        expected = Value(wire.encode(READ.result, map(tile_form, tiles)))  # From the model.
        return expects("", expected, dataset=Dataset("stt/large/66000-rows", forge(tiles)), triangulate=False)

Listing the plans must cost nothing, since every command does it: all work belongs in `make`. Any draft will
do, so a writer's or a list operation's input can be the large part, and `accepts` asks the oracle. A dataset
that is kept in a cache stays in memory for the rest of the run. Its files may be `forge.sparse.Sparse`.

No case says what it demands of a target that declares limits: `suite/demands.py` reads the order, the zoom
and the sizes of tiles and directories off its arguments and datasets.
"""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial

from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, Family, FaultyCase
from conformance.suite.engine.operation import Capability, Operation
from conformance.suite.engine.quantities import Carried
from reference.requirement import Requirement

SELDOM = 2_000_000
"""A threshold for the garbage collector. At the usual 700, it takes half the time that a large case needs."""


@dataclass(frozen=True)
class Plan:
    """What is known of a large case without building it."""

    name: str
    make: Callable[[], Draft]
    """The draft's own name is ignored."""
    _: KW_ONLY
    size: int
    """About how many rows, vertices, entries or list items the target handles. The time-out grows with it."""
    needs: Sequence[Capability] = ()
    """With the family's, all that the draft and its arguments need."""
    carries: Carried = field(default_factory=dict)


@dataclass(frozen=True)
class LargeFamily:
    """Like `Family`. A module-level list declares several."""

    requirement: Requirement
    operation: Operation
    name: str
    hunts: str
    plans: Callable[[], Iterable[Plan]]
    needs: Sequence[Capability] = ()
    unless: Sequence[Capability] = ()
    twice: bool = False

    def outline(self) -> Group:
        """The group, with cases that only `Case.made` gives an input and an expectation."""
        family = Family(
            self.requirement, self.operation, self.name, self.hunts, list, self.needs, self.unless, self.twice
        )
        cases = []
        for plan in self.plans():
            needs = frozenset(capability.name for capability in (*self.needs, *plan.needs))
            make = partial(_make, family, plan, needs)
            cases.append(Case(plan.name, {}, Survival(), needs, size=max(plan.size, 1), make=make))
        return replace(family.group_of(cases), large=True)


def _make(family: Family, plan: Plan, needs: frozenset[str]) -> Case:
    case = family.case_of(replace(plan.make(), name=plan.name))
    if undeclared := case.needs - needs:
        raise FaultyCase(f"the plan {family.name}/{plan.name} does not say that it needs {min(undeclared)}")
    return replace(case, needs=needs, size=max(plan.size, 1))


@contextmanager
def collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def large_family(
    requirement: Requirement,
    operation: Operation,
    *,
    hunts: str,
    needs: Sequence[Capability] = (),
    unless: Sequence[Capability] = (),
    twice: bool = False,
) -> Callable[[Callable[[], Iterable[Plan]]], LargeFamily]:
    """Declare a large family named after its function."""

    def declare(plans: Callable[[], Iterable[Plan]]) -> LargeFamily:
        name = plans.__name__.replace("_", "-")
        return LargeFamily(requirement, operation, name, hunts, plans, needs, unless, twice)

    return declare
