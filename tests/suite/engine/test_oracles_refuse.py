"""Whatever fuzzing does to a decoder's arguments, its oracle answers or gives a named refusal."""

from collections import defaultdict
from contextlib import suppress

import pytest

from conformance import wire
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.targeted.inputs import Input, decoded_by
from conformance.suite.engine import vectors
from reference.limits import OverLimit
from reference.requirement import Rejected

CASES = defaultdict(list)
for group in vectors.load():
    # Whole datasets are slow, and have fuzzers of their own.
    if decoded_by(group.operation) and wire.DATASET not in group.operation.parameters.values():
        CASES[group.operation] += group.cases


@pytest.mark.parametrize("operation", CASES, ids=lambda operation: operation.name)
def test_nothing_escapes_but_a_named_refusal(operation):
    mutator, escaped = Mutator(0), []
    for _ in range(100):
        given = Input.of(operation, mutator.random.choice(CASES[operation]))
        for _ in range(3):
            given = given.mutated(mutator)
            try:
                with suppress(Rejected, OverLimit):
                    operation.answer(*(given.arguments[name] for name in operation.parameters))
            except Exception as error:
                escaped.append((given.arguments, error))
    assert escaped == []
