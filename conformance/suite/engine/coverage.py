"""Which boundary values of each quantity have a case, through each operation that carries it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import permitted_by
from conformance.suite.engine.family import Family
from conformance.suite.engine.large import LargeFamily
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.quantities import Carried, Quantity, spelled_out


class Lack(NamedTuple):
    quantity: str
    operation: str
    values: list[int]


def lacks(
    quantities: Sequence[Quantity],
    stored: Iterable[Group],
    families: Iterable[Family],
    large: Iterable[LargeFamily],
) -> Iterator[Lack]:
    """The values that have neither a case nor a stated reason. No large case is built."""
    have: defaultdict[tuple[Quantity, Operation], set[int]] = defaultdict(set)
    carriers = {operation for quantity in quantities for operation in quantity.operations}
    said = [(each.operation, plan.carries) for each in large for plan in each.plans()]
    for family in (each for each in families if each.operation in carriers):
        said += [(family.operation, draft.carries) for draft in family.drafts()]
    for operation, carried in said:
        for quantity, values in spelled_out(carried).items():
            have[quantity, operation] |= values
    for group in stored:
        carried_here = [each for each in quantities if group.operation in each.operations]
        for case in group.cases:  # Case by case, so that the measures can share what they decode.
            for quantity in carried_here:
                have[quantity, group.operation] |= _measured(quantity, group.operation, case)
    for quantity in quantities:
        for operation in quantity.operations:
            if left := [each for each in quantity.values(operation) if each not in have[quantity, operation]]:
                yield Lack(quantity.name, operation.name, left)


def boasts(operation: Operation, case: Case, carried: Carried) -> Iterator[Lack]:
    """The values that a built case says it carries, and that a quantity's measure does not find in it."""
    for quantity, values in spelled_out(carried).items():
        if quantity.measure and (left := values - _measured(quantity, operation, case)):
            yield Lack(quantity.name, operation.name, sorted(left))


def _measured(quantity: Quantity, operation: Operation, case: Case) -> set[int]:
    return set(quantity.measure(operation, case)) if quantity.measure and permitted_by(case.expect) else set()
