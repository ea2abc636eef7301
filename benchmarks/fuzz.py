"""`fuzz` on datasets, beside another installation: `python benchmarks/fuzz.py OTHER/bin/conformance`.

Both run at once, so they meet the same load. CPU time is that of the whole command, with its start and the
target `exact`. An operation and a number of seconds may follow.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

GOAL = 10


def inputs_and_cost(command: Path, operation: str, seconds: str) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--target", "exact", "--only", operation, "--seconds", seconds, "--report", "r.json"]
        with subprocess.Popen([command, "fuzz", *flags], cwd=folder, stdout=subprocess.DEVNULL) as child:
            usage = os.wait4(child.pid, 0)[2]
        report = json.loads(Path(folder, "r.json").read_bytes())
        return report["subject"]["facts"]["inputs"], usage.ru_utime + usage.ru_stime


def main(other: str, operation: str = "stt_read", seconds: str = "10") -> None:
    commands = Path(sys.executable).with_name("conformance"), Path(other).absolute()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(partial(inputs_and_cost, operation=operation, seconds=seconds), commands))
    (ours, our_cost), (theirs, their_cost) = runs
    rate, other_rate = ours / our_cost, theirs / their_cost
    print(f"{seconds} s: {ours} inputs against {theirs}, {ours / theirs:.1f}x (goal {GOAL}x)")
    print(f"  a CPU second: {rate:.0f} against {other_rate:.0f}, {rate / other_rate:.1f}x", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
