"""Generated cases of dataset operations."""

from dataclasses import replace
from random import Random

from conformance import wire
from conformance.suite.engine.case import Case, make_case
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.operation import Operation


def modelled_case(operation: Operation, name: str, rng: Random, capabilities: frozenset[str]) -> Case:
    assert operation.generate_dataset
    drawn = operation.generate_dataset(rng, capabilities)
    expect = Value(wire.encode(operation.result, drawn.result))
    return make_case(operation, name, drawn.arguments, expect, frozenset(each.name for each in drawn.needs))


def seeded_case(operation: Operation, name: str, seed: str, capabilities: frozenset[str]) -> Case:
    return replace(
        modelled_case(operation, name, Random(seed), capabilities), drawn_from=(seed, capabilities)
    )
