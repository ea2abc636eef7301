"""Short commands beside the libraries' imports: `python benchmarks/start_up.py [OTHER/bin/conformance]`.

Given the first release's command, it also times the default run of both. Each figure is wall time, the best
of several runs taken in turn.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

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


def race(commands: Mapping[str, Sequence[str]], rounds: int) -> dict[str, float]:
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(rounds):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
            best[name] = min(best[name], time.perf_counter() - started)
    return best


def row(work: str, ours: float, beside: str, theirs: float, most: float) -> None:
    ratio = ours / theirs
    met = "met" if ratio <= most else "MISSED"
    print(
        f"| `{work}` | {ours:.2f} s | {beside}, {theirs:.2f} s | {ratio:.1f}x | {most}x, {met} |", flush=True
    )


def main() -> None:
    print("| work | ours | beside | ratio | at most |\n|---|---|---|---|---|")
    times = race({"imports": IMPORTS, **{work: [OURS, *work.split()] for work in SHORT}}, rounds=7)
    for work, most in SHORT.items():
        row(work, times[work], "the imports", times["imports"], most)
    if sys.argv[1:]:
        times = race(
            {"ours": [OURS, *EXACT], "theirs": [str(Path(sys.argv[1]).absolute()), *EXACT]}, rounds=1
        )
        row(" ".join(EXACT), times["ours"], "the first release", times["theirs"], 4)
        print(f"The largest process took {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB.")


if __name__ == "__main__":
    main()
