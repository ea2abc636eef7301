"""A target's lines, from parsing through each operation's judge to a finding.

An input is an operation's name, a space, the number of one of its cases, a line break, and the reply.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from conformance import wire
from conformance.fuzzing.harness import Harness, require
from conformance.fuzzing.mutation import Mutator, compact, text_of
from conformance.report.findings import Findings, Sample
from conformance.runner.claims import Claims
from conformance.runner.delivery import Answer
from conformance.runner.judging import judge
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import Refusal, permits_refusal, permitted_by
from conformance.targets import messages
from conformance.targets.process import Incident

_MAX_LENGTH = 4096
_CASES_EACH = 12
_MEMBERS = (("rejected", "no"), ("unsupported", ""), ("error", "x"), ("ignored", ["f"]), ("columns", True))
_NUMBERS = (
    "NaN",
    "Infinity",
    "-Infinity",
    "1e308",
    "-1e308",
    "5e-324",
    "-0.0",
    "0",
    "-1",
    "1" + "0" * 30,
    str(2**64),
)


@cache
def _cases() -> dict[str, list[tuple[Group, Case]]]:
    """The first case of some groups of each operation. One that writes files is judged by those alone."""
    found = defaultdict(list)
    for group in vectors.load():
        if wire.OUTPUT not in group.operation.parameters.values():
            found[group.operation.name].append((group, group.cases[0]))
    return dict(found)


def check(data: bytes) -> None:
    head, _, line = data.partition(b"\n")
    name, _, number = text_of(head).partition(" ")
    message = messages.parse_line(line)
    if message is None or name not in _cases() or not number.isascii() or not number.isdigit():
        return
    with suppress(Incident):
        if messages.is_hello(message):
            Claims.of(messages.read_hello(message))
        (reply,) = messages.read_results(message, 1)
        cases = _cases()[name]
        group, case = cases[int(number[:9]) % len(cases)]
        judgement = judge(group, case, Answer(reply))
        if isinstance(case.expect, Refusal):
            require(
                (judgement is None) == (reply.status == "rejected"), "only a refusal passes an invalid case"
            )
        elif permitted_by(case.expect) and not permits_refusal(case.expect):
            require(judgement is not None or reply.status == "ok", "only a result passes a valid case")
        if judgement:
            miss, findings = judgement.miss, Findings()
            sample = Sample(
                "",
                miss.message,
                expected=miss.expected,
                actual=miss.actual,
                size=miss.size,
                picture=miss.picture,
            )
            findings.add(group.requirement, sample)
            json.dumps([tally.samples for tally in findings.tallies.values()], allow_nan=False)


def seeds() -> Iterator[bytes]:
    hello = {"protocol": 1, "name": "", "version": "", "operations": ["word_order__b"], "capabilities": ["x"]}
    yield b"word_order 0\n" + compact(hello)
    for name, cases in _cases().items():
        results = ([{"ok": value} for value in permitted_by(case.expect)] for _, case in cases)
        lines = (compact({"id": 1, "results": result[:1] or [{"rejected": ""}]}) for result in results)
        short = ((number, line) for number, line in enumerate(lines) if len(line) < _MAX_LENGTH // 2)
        yield from (f"{name} {number}\n".encode() + line for number, line in islice(short, _CASES_EACH))


def mutate(data: bytes, mutator: Mutator) -> bytes:
    """The first line stays: it names a case, and is not under test."""
    head, _, line = data.partition(b"\n")
    if len(pieces := line.split(b'"')) > 6 and mutator.one_in(3):
        pieces[mutator.random.randrange(5, len(pieces) - 1, 2)] = mutator.random.choice(_NUMBERS).encode()
        return head + b"\n" + b'"'.join(pieces)
    return head + b"\n" + mutator.json_text(line, _MEMBERS)


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=mutate,
    covers=(
        "conformance.targets.messages",
        "conformance.wire",
        "conformance.runner.judging",
        "reference.jsontext",
    ),
    max_length=_MAX_LENGTH,
)
