"""Runs one harness under atheris. The command line is libFuzzer's: corpus folders, input files and -flags."""

import sys
from pathlib import Path

import atheris

DICTIONARIES = Path(__file__).parent / "dictionaries"


def fuzz(name: str) -> None:
    # The block stays open while fuzzing, since some modules are imported on first use.
    with atheris.instrument_imports(include=["reference", "conformance"]):
        from conformance.fuzzing.harness import load
        from conformance.fuzzing.mutation import Mutator

        harness = load(name)

        def havoc(data: bytes) -> bytes:
            return bytes(atheris.Mutate(data, len(data) + 64))

        def mutate(data: bytes, max_size: int, seed: int) -> bytes:
            changed = harness.mutate(data, Mutator(seed, havoc))
            return changed if len(changed) <= max_size else data[:max_size]

        flags = [f"-max_len={harness.max_length}", "-timeout=30", "-rss_limit_mb=2048"]
        flags += [f"-dict={path}" for path in DICTIONARIES.glob(f"{name}.dict")]
        atheris.Setup([sys.argv[0], *flags, *sys.argv[1:]], harness.check, custom_mutator=mutate)
        atheris.Fuzz()
