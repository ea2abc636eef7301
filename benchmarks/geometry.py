"""Binning and centres beside other libraries, and a million exact verdicts: `python benchmarks/geometry.py`.

It needs the extra `peers`. Each figure is wall time, the best of several runs taken in turn.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

import healpy
import mortie
import numpy as np
from astropy.coordinates import Latitude, Longitude
from cdshealpix import nested as cdshealpix

from conformance.suite.mortie.geometry.binning import CELL_AT
from conformance.suite.mortie.geometry.blocks import cell_block
from reference.mortie import fast
from reference.mortie.ellipsoid import CONVENTIONS

POINTS = 4_000_000
CASES = 1_000_000
ORDER = 29
START = "from conformance.cli import main; main()"


def race(runners: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Return nanoseconds a point."""
    best = dict.fromkeys(runners, float("inf"))
    for _ in range(rounds):
        for name, run in runners.items():
            started = time.perf_counter()
            run()
            best[name] = min(best[name], (time.perf_counter() - started) / POINTS * 1e9)
    return best


def row(work: str, ours: float, rival: str, theirs: float, target: float) -> None:
    ratio = theirs / ours
    met = "met" if ratio >= target else "MISSED"
    print(
        f"| {work} | {ours:,.0f} ns | {rival} {theirs:,.0f} ns | {ratio:.1f}x | {target}x, {met} |",
        flush=True,
    )


def library() -> None:
    draw = np.random.default_rng(0)
    lat, lon = np.degrees(np.arcsin(draw.uniform(-1, 1, POINTS))), draw.uniform(0, 360, POINTS)
    # cdshealpix gets its angles ready made, in the radians that it works in.
    angles = Longitude(np.radians(lon), "rad"), Latitude(np.radians(lat), "rad")
    times = race(
        {
            "fast": lambda: fast.cell_at(lat, lon, ORDER),
            "mortie": lambda: mortie.geo2mort(lat, lon, ORDER),
            "cdshealpix": lambda: cdshealpix.lonlat_to_healpix(*angles, ORDER),
            "healpy": lambda: healpy.ang2pix(2**ORDER, lon, lat, nest=True, lonlat=True),
        }
    )
    for rival, target in (("mortie", 2), ("cdshealpix", 1), ("healpy", 1)):
        row(f"bin {POINTS:,} positions", times["fast"], rival, times[rival], target)
    words = fast.cell_at(lat, lon, ORDER)
    times = race({"fast": lambda: fast.cell_centre(words), "mortie": lambda: mortie.mort2geo(words)}, 3)
    row(f"{POINTS:,} centres", times["fast"], "mortie", times["mortie"], 2)


def oracle_alone() -> float:
    """Nanoseconds for the oracle's expectation of one such case, with no target, wire or report."""
    rng = Random(0)
    blocks = [cell_block(rng, 128, frozenset(CONVENTIONS)) for _ in range(40)]
    cases = [block.arguments(index) for block in blocks for index in range(128)]
    started = time.perf_counter()
    for arguments in cases:
        CELL_AT.expect(arguments)
    return (time.perf_counter() - started) / len(cases) * 1e9


def timed_run(target: str, count: int, start: str = START) -> tuple[float, int]:
    """Return the nanoseconds from the start of the command to its end, and the cases in its report."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        flags = ["--target", target, "--only", "cell_at", "--random", str(count), "--report", str(report)]
        started = time.perf_counter_ns()
        subprocess.run([sys.executable, "-c", start, "run", *flags], capture_output=True, check=False)
        elapsed = time.perf_counter_ns() - started
        cases = sum(profile["cases"] for profile in json.loads(report.read_text())["profiles"])
    if cases < count:
        sys.exit(f"The run on {target} did not finish its cases.")
    return elapsed, cases


def run_without_blocks() -> float:
    """Nanoseconds for each further case when the oracle judges all. Start-up is left out, in its favour."""
    start = f"from conformance.runner import bulk; bulk.ONE_BY_ONE = {CASES}; {START}"
    (short, few), (long, many) = (timed_run("mortie", count, start) for count in (1000, 11_000))
    return (long - short) / (many - few)


def main() -> None:
    print("| work | ours | beside | ratio | target |\n|---|---|---|---|---|")
    library()
    work = f"`run --target {{}} --only cell_at --random {CASES}`".format
    # cdshealpix bins without fault, so it shows the cost when no disagreement goes to the oracle.
    runs = {
        name: min(timed_run(name, CASES)[0] for _ in range(2)) / CASES for name in ("mortie", "cdshealpix")
    }
    row(work("mortie"), runs["mortie"], "the same run by the oracle alone", run_without_blocks(), 30)
    oracle = min(oracle_alone() for _ in range(3))
    for name, ours in runs.items():
        row(work(name), ours, "a bare oracle call", oracle, 30)


if __name__ == "__main__":
    main()
