"""Everything that the modules of the suite declare."""

from collections.abc import Mapping
from functools import cache

from conformance.suite.engine.case import Group
from conformance.suite.engine.family import Family
from conformance.suite.engine.large import LargeFamily
from conformance.suite.engine.operation import Capability, Operation, Profile
from conformance.suite.engine.profiles import PROFILES
from conformance.suite.engine.quantities import Quantity
from reference.discovery import declared_in

SUITE = "conformance.suite"


@cache
def operations() -> Mapping[str, Operation]:
    """By name, in the order of the profiles."""
    found: dict[str, Operation] = {}
    for operation in sorted(declared_in(SUITE, Operation), key=lambda each: PROFILES.index(each.profile)):
        if found.setdefault(operation.name, operation) is not operation:
            raise ValueError(f"the operation {operation.name} is declared twice")
    return found


def profiles() -> Mapping[Profile, list[Operation]]:
    found: dict[Profile, list[Operation]] = {}
    for operation in operations().values():
        found.setdefault(operation.profile, []).append(operation)
    return found


@cache
def capabilities() -> Mapping[str, Capability]:
    return {capability.name: capability for capability in declared_in(SUITE, Capability)}


def families() -> list[Family]:
    return declared_in(SUITE, Family)


def large_families() -> list[LargeFamily]:
    order = list(operations().values())
    return sorted(declared_in(SUITE, LargeFamily), key=lambda family: order.index(family.operation))


def large_groups() -> list[Group]:
    """In outline, and in the order of the operations."""
    return [family.outline() for family in large_families()]


def quantities() -> list[Quantity]:
    return sorted(declared_in(SUITE, Quantity), key=lambda quantity: quantity.name)
