"""Run the fuzzers one after another, and print each one's executions and coverage."""

import argparse
import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from lines import lines_in, lines_reached

from conformance.fuzzing.harness import load, names

HERE = Path(__file__).resolve().parent
# Code that atheris has instrumented leaks memory, so a long run is several processes over one corpus.
_ROUND_SECONDS = 120
_ROW = "{:<16} {:>11} {:>7} {:>7} {:>7}  {}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(names())} (default: all)")
    parser.add_argument("--seconds", type=int, default=120, help="for each fuzzer (default: 120)")
    parser.add_argument("--seed", type=int, default=0, help="(default: a new one each time)")
    parser.add_argument("--corpus", type=Path, help="a folder that keeps the grown inputs for the next run")
    parser.add_argument("--seeds", type=Path, help="a folder with more starting inputs, as NAME/FILE")
    arguments = parser.parse_args()
    if arguments.seeds and not arguments.seeds.is_dir():
        parser.error(f"--seeds {arguments.seeds} is not a folder")
    if unknown := set(arguments.names) - set(names()):
        parser.error(f"there is no fuzzer {min(unknown)!r}; choose from {', '.join(names())}")
    if arguments.seconds < 1:
        parser.error("--seconds must be 1 or more")
    if importlib.util.find_spec("atheris") is None:
        parser.error("atheris is not installed; get it with: pip install -e '.[fuzz]'")
    return arguments


def run(name: str, corpus: Path, more_seeds: Path | None, seconds: int, seed: int) -> bool:
    """Fuzz until the time is up or a fault is found, and return whether none was."""
    harness, regressions = load(name), HERE / "regressions" / name
    more = [path.read_bytes() for path in more_seeds.glob(f"{name}/*")] if more_seeds else []
    seeds = [data for data in (*harness.seeds(), *more) if len(data) <= harness.max_length]
    for folder in (corpus, regressions):
        folder.mkdir(parents=True, exist_ok=True)
    for data in seeds:
        (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
    log = ""
    for start in range(0, seconds, _ROUND_SECONDS):
        flags = [f"-max_total_time={min(seconds - start, _ROUND_SECONDS)}", f"-seed={seed and seed + start}"]
        flags += [f"-artifact_prefix={regressions}{os.sep}", "-print_final_stats=1"]
        command: list[str | Path] = [sys.executable, HERE / f"fuzz_{name}.py", corpus, regressions, *flags]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        log += (last := done.stdout.decode(errors="replace"))
        if done.returncode:
            tail = [line for line in last.splitlines() if not line.startswith(("#", "INFO", "stat::"))][-40:]
            print(*(ascii(line)[1:-1][:300] for line in tail), sep="\n", file=sys.stderr)
            print(f"{name:<16} FAILED; to repeat an input: python {command[1]} {regressions}/FILE")
            return False
    executions = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    first_edges = re.findall(r"INITED +cov: (\d+)", log)[0]
    last_edges = re.findall(r"DONE +cov: (\d+)", log)[-1]
    grown = [path.read_bytes() for path in corpus.iterdir()]
    reached, total = len(lines_reached(harness, grown)), len(lines_in(harness))
    lines = f"{reached} of {total} ({reached / total:.0%})"
    print(_ROW.format(name, f"{executions:,}", len(grown), first_edges, last_edges, lines), flush=True)
    return True


def main() -> int:
    arguments = parse_arguments()
    print(_ROW.format("fuzzer", "executions", "inputs", "edges", "grown", "lines"), flush=True)
    with tempfile.TemporaryDirectory(prefix="fuzz-") as scratch:
        corpus = arguments.corpus or Path(scratch)
        chosen = arguments.names or names()
        clean = [
            run(name, corpus / name, arguments.seeds, arguments.seconds, arguments.seed) for name in chosen
        ]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
