"""Seeded cases for `--random`, made a batch at a time so that their number costs no memory."""

from collections.abc import Iterator
from random import Random

from conformance.runner.selection import case_argument
from conformance.suite.engine.case import Case, Group, make_case
from conformance.suite.engine.modelled import seeded_case
from conformance.suite.engine.operation import Arguments, Operation
from reference.requirement import Requirement

RANDOM = "random."
"""How the name of a generated group starts."""
_BATCH = 256
_MAX_DRAWS = 200


def generated(operation: Operation, capabilities: frozenset[str], seed: int, count: int) -> Iterator[Group]:
    """Yield `count` cases that a target with these capabilities can take, grouped by requirement."""
    if operation.generate_dataset:
        for number in range(count):
            case = seeded_case(operation, str(number), f"{seed}/{operation.name}/{number}", capabilities)
            if case.needs <= capabilities:
                name = RANDOM + operation.name
                yield Group(operation.requirement, operation, name, "", [case], stored=False)
        return
    random = Random(f"{seed}/{operation.name}")
    for start in range(0, count, _BATCH):
        cases: dict[Requirement, list[Case]] = {}
        for number in range(start, min(start + _BATCH, count)):
            arguments = draw(operation, capabilities, random)
            if arguments is None:
                return
            requirement, expectation = operation.expect(arguments)
            cases.setdefault(requirement, []).append(
                make_case(operation, str(number), arguments, expectation)
            )
        for requirement, found in cases.items():
            yield Group(requirement, operation, RANDOM + operation.name, "", found, stored=False)


def draw(operation: Operation, capabilities: frozenset[str], random: Random) -> Arguments | None:
    if operation.generate:
        for _ in range(_MAX_DRAWS):
            arguments = operation.generate(random)
            if all(need.name in capabilities for need in operation.needs(arguments)):
                return arguments
    return None


def flags_to_repeat(group: Group, case: Case) -> list[str]:
    if group.stored:
        return ["--only", group.id_of(case)]
    if case.drawn_from:
        seed, name, number = case.drawn_from[0].split("/")
        return ["--only", name, "--seed", seed, "--random", str(int(number) + 1)]
    return ["--case", case_argument(group.operation, case)]
