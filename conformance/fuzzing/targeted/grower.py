"""Grows inputs under atheris, and prints each with what the oracle demands of it, one a line.

It is a process of its own because libFuzzer never returns.
Usage: `python -m conformance.fuzzing.targeted.grower SEEDS SEED`.
"""

import base64
import sys
import time
from collections import defaultdict
from pathlib import Path

import atheris

from conformance.targets.host import send, take_streams

_MAX_BYTES = 1 << 18
_LEAD_SECONDS = 0.5


def main() -> None:
    _, output = take_streams()
    with atheris.instrument_imports(include=["reference"]):
        from conformance.fuzzing.mutation import Mutator
        from conformance.fuzzing.targeted.demands import group_of
        from conformance.fuzzing.targeted.inputs import Input
        from conformance.suite.engine.expectation import to_json

        seeds, seed = sys.argv[1:]
        starts = [path.read_bytes() for path in sorted(Path(seeds).iterdir())]
        spent: defaultdict[str, float] = defaultdict(float)

        def check(data: bytes) -> None:
            # libFuzzer starts with the empty input.
            if not data:
                return
            given, started = Input.unpack(data), time.process_time()
            name = given.operation.name
            # A bitmap can cost a thousand words, and must not take all the time.
            if spent[name] > _LEAD_SECONDS + 2 * sum(spent.values()) / len(spent):
                return
            line: dict[str, object] = {}
            try:
                if group := group_of(given):
                    line = {"requirement": group.requirement.id, "expect": to_json(group.cases[0].expect)}
            except Exception as error:
                line = {"fault": f"{type(error).__name__} in {name}"}
            spent[name] += time.process_time() - started
            if line:
                send(output, {**line, "input": base64.b64encode(data).decode()})

        def mutate(data: bytes, max_size: int, seed: int) -> bytes:
            mutator = Mutator(seed, lambda part: atheris.Mutate(part, len(part) + 64))
            # libFuzzer leaves aside what takes no new path through our code. It may take one through theirs.
            data = mutator.random.choice(starts) if mutator.one_in(3) else data
            changed = Input.unpack(data).mutated(mutator).pack() if data else data
            return changed if len(changed) <= max_size else data

        flags = [f"-seed={seed}", f"-max_len={_MAX_BYTES}", "-timeout=30", f"-artifact_prefix={seeds}-"]
        atheris.Setup(
            [sys.argv[0], *flags, "-cross_over=0", "-reload=0", seeds], check, custom_mutator=mutate
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
