"""A generated dataset's answer comes from its model. The oracle and the validator must agree with it."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance.forge.draws import Choices, Tape
from conformance.fuzzing.targeted.inputs import kind_of
from conformance.runner.delivery import Answer
from conformance.runner.judging import arguments_of, judge
from conformance.suite.engine.case import Group
from conformance.suite.engine.family import staged
from conformance.suite.engine.modelled import modelled_case
from conformance.suite.engine.registry import capabilities, operations
from conformance.targets.messages import Reply
from conformance.validate.engine.plan import Job
from conformance.wire import encode
from reference.files import read_folder
from reference.storage import MemoryStore

EVERYTHING = frozenset(capabilities())
each_operation = pytest.mark.parametrize(
    "operation",
    [each for each in operations().values() if each.generate_dataset and each.requirement.spec == "stt"],
    ids=lambda each: each.name,
)


def check(operation, case):
    group = Group(operation.requirement, operation, "", "", [case])
    with staged(operation, {**arguments_of(operation, case), **case.datasets}) as arguments:
        result = operation.oracle(*(arguments[name] for name in operation.parameters))
        output = read_folder(Path(arguments["output"])) if "output" in arguments else {}
        paths = {name: arguments[name] for name in arguments if name in case.datasets or name == "output"}
        assert (
            judge(group, case, Answer(Reply("ok", encode(operation.result, result)), paths, output)) is None
        )
    if operation.name == "stt_refusal_message" and case.expect.value:
        return
    for dataset in case.datasets.values():
        kind = kind_of(operation, dataset.content)
        job = Job(MemoryStore(dataset.content if kind.marker else {"file": dataset.content}))
        kind.validate(job, kind.marker or "file")
        assert (job.findings.broken(), job.unjudged) == (set(), [])


@each_operation
def test_the_oracle_and_the_validator_agree_with_the_model(operation):
    for seed in range(40 if operation.name == "stt_read" else 8):
        check(operation, modelled_case(operation, "", Random(seed), EVERYTHING))


@each_operation
@settings(max_examples=settings.default.max_examples // 10, suppress_health_check=list(HealthCheck))
@given(rng=st.randoms(use_true_random=False))
def test_hypothesis_can_drive_a_generator(operation, rng):
    check(operation, modelled_case(operation, "", rng, EVERYTHING))


@each_operation
def test_a_generator_asks_for_no_capability_that_the_target_lacks(operation):
    assert not any(modelled_case(operation, "", Random(seed), frozenset()).needs for seed in range(10))


@each_operation
def test_a_tape_repeats_what_a_seed_drew_and_an_empty_one_is_lawful(operation):
    tape = Tape(Random(1))
    seeded, taped = (modelled_case(operation, "", rng, EVERYTHING) for rng in (Random(1), tape))
    assert seeded == taped == modelled_case(operation, "", Tape(tape.drawn), EVERYTHING)
    check(operation, modelled_case(operation, "", Tape(Choices()), EVERYTHING))
