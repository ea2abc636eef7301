"""Short commands beside the libraries' imports: `python benchmarks/start_up.py [OTHER/bin/conformance]`.

Given the first release's command, it also times the default run of both. Each figure is the best of several
runs taken in turn. The goals are for wall time; on a busy machine, read the CPU time of all processes.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
OURS = str(Path(sys.executable).with_name("conformance"))
IMPORTS = [sys.executable, "-c", "import numpy, pyarrow, zstandard, blake3"]
EXACT = ["run", "--target", "exact"]
SHORT = {
    "validate tests/upstream/data/points": 2.5,
    "validate vectors/datasets/hive/all-time": 3.5,
    "run --target exact --only mortie/1/prefix": 3,
    "run --target exact --only stt/4/hilbert-key": 3,
    "run --target exact --only stt/9.2/magic": 3,
}
"""The most that each may take, in times the imports."""


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost_of(command: Sequence[str]) -> Cost:
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return Cost(time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)


def race(commands: Mapping[str, Sequence[str]], rounds: int) -> dict[str, Cost]:
    runs = [{name: cost_of(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(min(r[name].wall for r in runs), min(r[name].cpu for r in runs)) for name in commands}


def row(work: str, ours: Cost, theirs: Cost, most: float) -> None:
    cells = (f"{a:.2f} s / {b:.2f} s = {a / b:.1f}x" for a, b in zip(ours, theirs, strict=True))
    print(f"| `{work}` | {' | '.join(cells)} | {most}x |", flush=True)


def main() -> None:
    print("| work | wall time | CPU time | at most |\n|---|---|---|---|")
    costs = race({"imports": IMPORTS, **{work: [OURS, *work.split()] for work in SHORT}}, rounds=3)
    for work, most in SHORT.items():
        row(work, costs[work], costs["imports"], most)
    if sys.argv[1:]:
        costs = race({"ours": [OURS, *EXACT], "other": [str(Path(sys.argv[1]).absolute()), *EXACT]}, rounds=3)
        row(" ".join(EXACT), costs["ours"], costs["other"], 4)
        print(f"The largest process took {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB.")


if __name__ == "__main__":
    main()
