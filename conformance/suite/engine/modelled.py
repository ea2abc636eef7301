"""Generated cases of dataset operations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from conformance import wire
from conformance.suite.engine.case import Case, Dataset, make_case
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Capability, Operation

GENERATED = "generated"
"""How the name of a family from `generated_family` starts."""
_SHARE = 0.75


def modelled_case(operation: Operation, name: str, rng: Random, capabilities: frozenset[str]) -> Case:
    draft = _draft(operation, rng, capabilities)
    assert isinstance(draft.intent, Value)
    needs = frozenset(each.name for each in draft.capabilities)
    return make_case(operation, name, draft.arguments, draft.intent, needs)


def seeded_case(operation: Operation, name: str, seed: str, capabilities: frozenset[str]) -> Case:
    case = modelled_case(operation, name, Random(seed), capabilities)
    return replace(case, drawn_from=(seed, capabilities))


def generated_family(
    operation: Operation,
    count: int,
    capabilities: Sequence[Capability] = (),
    in_turn: Sequence[Capability] = (),
) -> LargeFamily:
    """So many generated cases for the default run, from fixed seeds.

    Each may use only some of `capabilities`, so that a target which lacks one still gets cases. Each also
    has one of `in_turn`, for an operation that needs one of those.
    """

    def make(seed: str, able: frozenset[str]) -> Draft:
        draft = _draft(operation, Random(seed), able)
        # Each case has a dataset of its own, and an export holds them all.
        arguments = {
            name: replace(value, name=f"{GENERATED}/{seed}/{value.name}")
            if isinstance(value, Dataset)
            else value
            for name, value in draft.arguments.items()
        }
        return replace(draft, arguments=arguments, drawn_from=(seed, able))

    def plans() -> Iterator[Plan]:
        rng = Random(operation.name)
        for number in range(count):
            needs = [each for each in capabilities if rng.random() < _SHARE]
            needs += [in_turn[number % len(in_turn)]] if in_turn else []
            able = frozenset(each.name for each in needs)
            yield Plan(str(number), partial(make, f"{operation.name}/{number}", able), size=0, needs=needs)

    hunts = "A fault that only some combination of content and encoding shows."
    return LargeFamily(operation.requirement, operation, f"{GENERATED}.{operation.name}", hunts, plans)


def _draft(operation: Operation, rng: Random, capabilities: frozenset[str]) -> Draft:
    assert operation.generate_dataset
    drawn = operation.generate_dataset(rng, capabilities)
    return Draft("", drawn.arguments, Value(wire.encode(operation.result, drawn.result)), drawn.needs)
