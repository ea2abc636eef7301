"""The quantities that a writer of stores is given, with their cases."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.suite.engine.expectation import OneOf, Value
from conformance.suite.engine.family import Draft, family
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.engine.operation import Arguments
from conformance.suite.engine.quantities import Gap, Quantity
from conformance.suite.hive.capabilities import WRITES
from conformance.suite.hive.writer.drafts import below, seen, writing
from conformance.suite.hive.writer.draws import DEEPEST, SECONDS
from conformance.suite.hive.writer.operations import WRITE
from conformance.suite.hive.writer.request import Request
from conformance.suite.mortie.boundaries import UNBOUNDED, stored
from reference.mortie.hive.ids import id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.runs import MS
from reference.mortie.layout import BODY_TUPLES, MAX_ORDER
from reference.mortie.requirements import coverage, hive

_LONG_REQUEST = Gap("Each is an observation to send, and more would slow the default run.", above=256)

CELL_ORDER = Quantity(
    "hive/written-cell-order",
    "The cell order of a store to write",
    0,
    MAX_ORDER,
    [WRITE],
    # Where an id outgrows 32 bits, a double and 64 bits, and where a word's suffix takes digits.
    round_sizes=(9, 15, 18, BODY_TUPLES),
)
DEPTH = Quantity(
    "hive/written-depth",
    "The depth of a leaf to write",
    0,
    MAX_ORDER,
    [WRITE],
    round_sizes=(4, 8),
    gaps=[Gap("A writer may fill dense arrays, which would take over 8 MiB each.", above=DEEPEST)],
)
TIME = Quantity(
    "hive/written-time",
    "An observation's time, in seconds",
    SECONDS[0],
    SECONDS[-1],
    [WRITE],
    measure=lambda _, case: (int(each["time_ms"]) // MS for each in case.input["observations"]),
)
IN_A_CELL = Quantity(
    "hive/written-count",
    "Observations in one cell",
    1,
    UNBOUNDED,
    [WRITE],
    gaps=[
        Gap(
            "A count that is held in 16 bits fails at the next value too.",
            values=(2**15 - 1, 2**15, 2**16 - 1),
        ),
        replace(_LONG_REQUEST, above=2**16),
    ],
)
CELLS = Quantity(
    "hive/written-cells", "Occupied cells of a leaf to write", 1, UNBOUNDED, [WRITE], gaps=[_LONG_REQUEST]
)
LEAVES = Quantity(
    "hive/written-leaves",
    "Leaves to write",
    1,
    UNBOUNDED,
    [WRITE],
    round_sizes=[32],
    gaps=[
        Gap("The largest store passes every smaller count.", values=(1, 32)),
        Gap("Each is several files to write and validate.", above=33),
    ],
)


def _at_order(order: int) -> Arguments:
    cells = [base + ("4434" * 8)[:order] for base in ("6", "-6")]
    return Request(Manifest(1, max(order - 1, 0), order), [seen(cells)]).arguments


def _at_depth(depth: int) -> Arguments:
    """The ranks on both sides of every power of two are occupied."""
    ranks = {0, *(2**bit + step for bit in range(2 * depth) for step in (-1, 0)), 4**depth - 1}
    return Request(Manifest(1, 1, 1 + depth), [seen(below("-53", depth, sorted(ranks)))]).arguments


FAMILIES = [stored(CELL_ORDER, WRITE, _at_order), stored(DEPTH, WRITE, _at_depth)]


@family(hive.MEMBERSHIP, WRITE, hunts="A time held in 32 bits, or a year that is not padded to four digits.")
def written_times() -> Iterator[Draft]:
    yearly = Manifest(2, 1, 4, schedule="yearly")
    first, *between, last = TIME.values(WRITE)
    observations = [
        each for rank, time in enumerate(between) for each in seen(below("41", 3, [rank]), time * MS)
    ]
    yield writing("type-edges", yearly, observations)
    far = OneOf("a writer need not reach the ends of the calendar", (None,), or_refusal=True)
    for name, time in {"year-1": first, "year-9999": last}.items():
        yield replace(writing(name, yearly, seen("41234", time * MS)), intent=far)


*_SMALL_COUNTS, _PAST_16_BITS = IN_A_CELL.values(WRITE)


def _crowded() -> Draft:
    counts = _SMALL_COUNTS
    cells = [
        cell
        for cell, count in zip(below("41", 5, range(len(counts))), counts, strict=True)
        for _ in range(count)
    ]
    for nested, count in enumerate(CELLS.values(WRITE)):
        cells += below(id_of_nested(nested, 1), 5, range(0, 3 * count, 3))
    return writing("", Manifest(1, 1, 6), seen(cells))


@large_family(coverage.CELL_COUNT, WRITE, hunts="A count that is held in 8 or 16 bits.", needs=[WRITES[1]])
def written_counts() -> Iterator[Plan]:
    def past_16_bits() -> Draft:
        draft = writing("", Manifest(1, 1, 2), [*seen("412") * _PAST_16_BITS, *seen("413")])
        # `accepts` would have the oracle write the store too, to learn that there is no result.
        return replace(draft, intent=Value(None))

    carried = {IN_A_CELL: _SMALL_COUNTS, CELLS: CELLS.values(WRITE)}
    yield Plan("to-256", _crowded, size=sum(map(sum, carried.values())), carries=carried)
    yield Plan(f"at{_PAST_16_BITS}", past_16_bits, size=_PAST_16_BITS, carries={IN_A_CELL: _PAST_16_BITS})


def _many_leaves(count: int) -> Draft:
    """In runs of two."""
    shards = (id_of_nested(at + at // 2, 2) for at in range(count))
    return writing("", Manifest(1, 2, 3), seen(f"{shard}3" for shard in shards))


@large_family(coverage.ROOT_LISTS_ALL, WRITE, hunts="A last batch of shards left out.", needs=[WRITES[1]])
def written_leaves() -> Iterator[Plan]:
    (count,) = LEAVES.values(WRITE)
    # A leaf takes a real writer as long as hundreds of rows do, and the time-out grows with the size.
    yield Plan(f"at{count}", lambda: _many_leaves(count), size=500 * count, carries={LEAVES: count})
