"""The table of quantities: every count, length, offset, index, key, coordinate and time of the formats.

Declare each in a module under `conformance.suite`, as a constant or in a list:

    ROWS = Quantity(
        "stt/rows", "Rows in one layer", 0, 2**31 - 1, [READ, WRITE],
        gaps=[Gap("The reply would be over the limit of one line.", above=2**17)],
    )

`ROWS.values(READ)` are the values that need a case through that operation. A case says what it carries:

    accepts("256-rows", ...).carrying({ROWS: 256})                   # stored
    Plan("65536-rows", make, size=65_536, carries={ROWS: 65_536})    # large

One case may carry many values of many quantities. Where the values can be read off a case's input or expected
result, give the quantity a `measure`: stored cases then need not say anything. A large case must still say,
since it is not built for the table, and the tests hold what it says to the measure.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from conformance.suite.engine.case import Case
from conformance.suite.engine.operation import Operation

BITS = (7, 8, 15, 16, 31, 32, 53, 63)
"""The widths at which a machine type gives out."""
ROUND_SIZES = (1000, 1024, 4096, 10_000)
"""Habitual sizes of buffers, batches and pages."""


@dataclass(frozen=True)
class Gap:
    """A stated reason why some values have no case. With no bound and no value, it covers them all."""

    why: str
    _: KW_ONLY
    above: int | None = None
    below: int | None = None
    values: Sequence[int] = ()
    operations: Sequence[Operation] = ()
    """By default, all that carry the quantity."""

    def covers(self, operation: Operation, value: int) -> bool:
        if self.operations and operation not in self.operations:
            return False
        if self.above is None and self.below is None and not self.values:
            return True
        return (
            value in self.values
            or (self.above is not None and value > self.above)
            or (self.below is not None and value < self.below)
        )


@dataclass(frozen=True, eq=False)
class Quantity:
    name: str
    """The format and a few words: `stt/rows`, `hive/leaves`, `mortie/list-length`."""
    summary: str
    least: int
    most: int
    """The range that the text allows, both ends included."""
    operations: Sequence[Operation]
    """Those that carry it."""
    _: KW_ONLY
    gaps: Sequence[Gap] = ()
    round_sizes: Sequence[int] = ()
    """For a count or a length, `ROUND_SIZES` or others. Each is tried exactly, and one more."""
    measure: Callable[[Operation, Case], Iterable[int]] | None = None
    """Reads the values off a valid case, whose input and expectation are in their JSON form."""

    @property
    def boundaries(self) -> list[int]:
        return boundaries(self.least, self.most, self.round_sizes)

    def values(self, operation: Operation) -> list[int]:
        """The boundary values that need a case through `operation`."""
        return [each for each in self.boundaries if not any(gap.covers(operation, each) for gap in self.gaps)]


Carried = Mapping[Quantity, int | Iterable[int]]
"""The value, or the values, that a case carries of each quantity."""


def boundaries(least: int, most: int, round_sizes: Sequence[int] = ()) -> list[int]:
    """The ends of a range, and within it the last value that each type holds and the first that it does not.

    >>> boundaries(-200, 300)
    [-200, -129, -128, -1, 0, 1, 127, 128, 255, 256, 300]
    """
    found = {least, most, -1, 0, 1, *round_sizes, *(size + 1 for size in round_sizes)}
    for bits in BITS:
        # A double holds 2**53 itself, and first fails on the next integer.
        last = 2**bits if bits == 53 else 2**bits - 1
        found |= {last, last + 1}
        if bits % 2:  # The signed types.
            found |= {-(2**bits), -(2**bits) - 1}
    return sorted(value for value in found if least <= value <= most)


def spelled_out(*carried: Carried) -> dict[Quantity, frozenset[int]]:
    found: dict[Quantity, frozenset[int]] = {}
    for quantity, values in (pair for each in carried for pair in each.items()):
        more = [values] if isinstance(values, int) else values
        found[quantity] = found.get(quantity, frozenset()).union(more)
    return found
