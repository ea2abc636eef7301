"""Runs the grower, and hands on what it grows."""

import base64
import hashlib
import importlib.util
import json
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.fuzzing.targeted.budget import Budget
from conformance.fuzzing.targeted.demands import as_group, reference_failure
from conformance.fuzzing.targeted.inputs import Input
from conformance.report.findings import Findings
from conformance.suite.engine.case import Group
from conformance.suite.engine.expectation import from_json
from conformance.targets.process import Incident, Process
from conformance.targets.target import Target
from mortie_stt_conformance.names import python_command

_START_SECONDS = 300
# Code that atheris has instrumented leaks memory. The grown inputs stay on disk for the next process.
_LIFE_SECONDS = 120


def require_atheris() -> None:
    if importlib.util.find_spec("atheris") is None:
        raise CannotRun(
            "Fuzzing needs atheris: pip install atheris. Where that finds no wheel, it builds with clang and "
            "libFuzzer; or use a Linux container. `conformance run --random N` works without it."
        )


def grown(
    seeds: Sequence[Input], seed: int, budget: Budget, findings: Findings
) -> Generator[Group, None, None]:
    """Yield groups of one case, for as long as the budget lasts."""
    with tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as scratch:
        corpus = Path(scratch, "corpus")
        corpus.mkdir()
        for data in (each.pack() for each in seeds):
            (corpus / hashlib.sha256(data).hexdigest()).write_bytes(data)
        started = False
        while budget.lasts:
            # To libFuzzer a seed of 0 means the clock.
            seed = seed % 2**31 + 1
            command = python_command(f"{__package__}.grower", str(corpus), str(seed))
            process = Process(Target("the grower", command, environment={"TMPDIR": scratch}))
            try:
                renewal = time.monotonic() + (_LIFE_SECONDS if started else _START_SECONDS)
                while budget.lasts and (line := process.receive(min(budget.deadline, renewal))):
                    started = True
                    budget.spend()
                    yield from _group_on(line, findings)
                if not started:
                    raise Incident("gave no input")
            except Incident as incident:
                if not started:
                    raise CannotRun(f"atheris {incident}. Check that it works with this Python.") from None
                findings.skip("Inputs that ended our own reference, after which growing started again")
            finally:
                process.end()


def _group_on(line: bytes, findings: Findings) -> Iterator[Group]:
    message = json.loads(line)
    if "fault" in message:
        findings.skip(reference_failure(message["fault"]))
    else:
        given = Input.unpack(base64.b64decode(message["input"]))
        yield as_group(given, requirements()[message["requirement"]], from_json(message["expect"]))
