"""Declares mortie's and hive's quantities briefly, and a case for each of their boundary values."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from conformance.suite.engine.family import Draft, Family, accepts
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Arguments, Capability, Operation
from conformance.suite.engine.quantities import ROUND_SIZES, Gap, Quantity
from reference.requirement import Requirement

UNBOUNDED = 2**63 - 1
LONGEST = 2**16 + 1
LONG_LISTS = Gap("A longer list would take more time than the default run has.", above=LONGEST)
PASSED_BY_LONGEST = Gap(
    f"The list of {LONGEST:,} has an item at each of these places, and overflows what they would.",
    values=(2**15 - 1, 2**15, 2**16 - 1, 2**16),
)
PASSED_BY_ONE_MORE = Gap("One item more passes the size, and 1,024 fills whole blocks.", values=(1000, 4096))


def list_length(name: str, summary: str, least: int, operations: Sequence[Operation], *gaps: Gap) -> Quantity:
    sizes = (8, 16, 32, 64, *ROUND_SIZES[:3], 2**16)
    all_gaps = [LONG_LISTS, PASSED_BY_LONGEST, PASSED_BY_ONE_MORE, *gaps]
    return Quantity(name, summary, least, UNBOUNDED, operations, gaps=all_gaps, round_sizes=sizes)


def _name(quantity: Quantity, operation: Operation) -> str:
    return f"{quantity.name.partition('/')[2]}.{operation.name.replace('_', '-')}"


def _hunts(quantity: Quantity) -> str:
    return f"A type or a buffer that is too small for this: {quantity.summary.lower()}."


def stored(
    quantity: Quantity,
    operation: Operation,
    ask: Callable[[int], Arguments],
    requirement: Requirement | None = None,
) -> Family:
    def drafts() -> Iterator[Draft]:
        for value in quantity.values(operation):
            yield accepts(f"at{value}", **ask(value)).carrying({quantity: value})

    return Family(
        requirement or operation.requirement, operation, _name(quantity, operation), _hunts(quantity), drafts
    )


def made(
    quantity: Quantity,
    operation: Operation,
    make: Callable[[int], Draft],
    size: Callable[[int], int] = lambda value: value,
    needs: Callable[[int], Sequence[Capability]] = lambda value: (),
    requirement: Requirement | None = None,
) -> LargeFamily:
    """Like `stored`, for cases that are made at run time."""

    def plans() -> Iterator[Plan]:
        for value in quantity.values(operation):
            build = partial(make, value)
            yield Plan(f"at{value}", build, size=size(value), needs=needs(value), carries={quantity: value})

    return LargeFamily(
        requirement or operation.requirement, operation, _name(quantity, operation), _hunts(quantity), plans
    )
