"""`fuzz` on datasets, beside another installation: `python benchmarks/fuzz.py OTHER/bin/conformance`.

Each figure counts the CPU time of the command and of the target `exact`, so it holds on a loaded machine too.
A short run is subtracted from a long one, since `--seconds` does not count the start either.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SHORT_SECONDS, LONG_SECONDS = 5, 35
TARGET_RATIO = 10
OPERATIONS = ("stt_read", "stt_query", "hive_cells")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def inputs_and_cost(command: Path, operation: str, seconds: int) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--target", "exact", "--only", operation, "--seconds", str(seconds), "--report", "r.json"]
        before = cpu_seconds()
        subprocess.run([command, "fuzz", *flags], cwd=folder, capture_output=True, check=True)
        report = json.loads(Path(folder, "r.json").read_bytes())
        return report["subject"]["facts"]["inputs"], cpu_seconds() - before


def rate(command: Path, operation: str) -> float:
    (few, little), (many, much) = (
        inputs_and_cost(command, operation, n) for n in (SHORT_SECONDS, LONG_SECONDS)
    )
    return (many - few) / (much - little)


def main(other: str, *operations: str) -> None:
    print("| Operation | Inputs a CPU second | The other | Ratio | Target |\n| --- | --- | --- | --- | --- |")
    for operation in operations or OPERATIONS:
        commands = Path(sys.executable).with_name("conformance"), Path(other).absolute()
        ours, theirs = (rate(command, operation) for command in commands)
        met = "met" if ours >= TARGET_RATIO * theirs else "MISSED"
        print(
            f"| `{operation}` | {ours:.0f} | {theirs:.0f} | {ours / theirs:.1f}x | {TARGET_RATIO}x, {met} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
