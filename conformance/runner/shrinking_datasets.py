"""Makes a failing generated dataset small, by drawing it again from fewer and plainer choices."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from conformance.forge.draws import Choices, Tape
from conformance.runner.claims import Claims
from conformance.runner.delivery import Courier
from conformance.runner.judging import Judgement, judge
from conformance.runner.limits import beyond
from conformance.runner.saving import named, save
from conformance.runner.shrinking import kind_of_failure
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.modelled import modelled_case
from conformance.targets.client import Client

_MAX_DRAWS = 400
_MAX_LOST_SECONDS = 30
"""To time-outs and restarts."""


class Shrunk(NamedTuple):
    case: Case
    judgement: Judgement
    folder: Path
    """Holds the case as vectors."""


def shrink_and_save(
    client: Client, entry: str, group: Group, case: Case, judgement: Judgement, parent: Path
) -> Shrunk:
    case, judgement = _shrink(client, entry, group, case, judgement)
    saved = named(replace(group, cases=[case], hunts="A fault that a generated dataset showed."), "shrunk")
    return Shrunk(saved.cases[0], judgement, save([saved], parent))


def _shrink(
    client: Client, entry: str, group: Group, case: Case, judgement: Judgement
) -> tuple[Case, Judgement]:
    """Return the smallest case found that fails in the same way, and its judgement."""
    assert case.drawn_from
    (seed, capabilities), operation = case.drawn_from, group.operation
    claims, lost = Claims.of(client.hello), 0.0
    tried = set[int]()

    def redrawn(choices: Choices, least: tuple[int, int]) -> Choices | None:
        nonlocal case, judgement, lost
        if lost > _MAX_LOST_SECONDS:
            return None
        tape = Tape(choices)
        candidate = modelled_case(operation, case.name, tape, capabilities)
        if tape.drawn.size >= least:
            return None
        content = _content(candidate)
        if content == _content(case):
            return tape.drawn
        if hash(content) in tried:
            return None
        tried.add(hash(content))
        if candidate.needs <= claims.capabilities and not beyond(claims.limits, operation, candidate):
            started = time.monotonic()
            for answer in Courier(client).deliver(entry, group, [candidate]):
                lost += time.monotonic() - started if answer.reply.status == "incident" else 0
                found = judge(group, candidate, answer)
                if found and kind_of_failure(found) == kind_of_failure(judgement):
                    case, judgement = candidate, found
                    return tape.drawn
        return None

    original = Tape(Random(seed))
    modelled_case(operation, case.name, original, capabilities)
    _simplest(original.drawn, redrawn)
    return case, judgement


def _simplest(choices: Choices, redrawn: Callable[[Choices, tuple[int, int]], Choices | None]) -> None:
    """Go on from each simpler set of choices that `redrawn` accepts."""
    left = _MAX_DRAWS
    for simpler in (Choices.shorter, Choices.plainer, Choices.shorter):
        # Resuming where the last success was saves trying again all that has just failed.
        skip = 0
        while left:
            if (candidate := next(islice(simpler(choices), skip, None), None)) is None:
                break
            left -= 1
            if found := redrawn(candidate, choices.size):
                choices = found
            else:
                skip += 1


def _content(case: Case) -> bytes:
    files = (data for dataset in case.datasets.values() for data in dataset.files().values())
    others = [value for name, value in case.input.items() if name not in case.datasets]
    return json.dumps(others).encode() + b"".join(files)
