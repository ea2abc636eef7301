"""Times `conformance validate` on a hive store against moczarr's open_hive, and at ten times the leaves.

    python benchmarks/hive.py [--leaves 2000] [--fields 1] [--repeats 3]
    python benchmarks/hive.py --zagg PYTHON    # instead, a store of airports that zagg writes

Validation is timed as a whole command, start-up included, and reads and hashes every array. moczarr is timed
for the call alone, which leaves the data arrays unread. The best of several runs counts, so that the
files are cached.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import real_data

from reference.files import write_folder
from reference.mortie.hive.ids import id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, Field, write_store

MANIFEST = Manifest(1, shard_order=7, cell_order=11)
CELLS = 4 ** (MANIFEST.cell_order - MANIFEST.shard_order)
OPEN_HIVE = """
import sys, time, moczarr, xarray, zarr
start = time.perf_counter()
cells = moczarr.open_hive(sys.argv[1]).sizes["cells"]
print(time.perf_counter() - start, cells)
"""


def write(folder: Path, leaves: int, fields: int) -> Path:
    """Fill half the shards of one region, and a quarter of the cells in each."""
    chance = random.Random(0)
    values = {f"h{n}": Field("float32", [chance.random() for _ in range(CELLS)]) for n in range(fields)}
    shards = [
        id_of_nested(nested, MANIFEST.shard_order) for nested in chance.sample(range(2 * leaves), leaves)
    ]
    drafts = (Draft(shard, chance.sample(range(CELLS), CELLS // 4), fields=values) for shard in shards)
    write_folder(folder, write_store(MANIFEST, drafts))
    return folder


def validate(store: Path, leaves: int, strict: bool = True) -> tuple[float, int]:
    """Return the seconds, and the most memory that any one process was seen to hold."""
    report = store.with_suffix(".json")
    command = [
        sys.executable,
        "-m",
        "conformance",
        "validate",
        str(store),
        *["--strict"] * strict,
        "--report",
        str(report),
    ]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, *(each.memory_info().rss for each in [process, *process.children(recursive=True)])
            )
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    seconds, result = time.perf_counter() - start, json.loads(report.read_text())
    if (result["verdict"], result["not_run"], result["subject"]["facts"]["leaves"]) != ("pass", [], leaves):
        raise SystemExit(f"The store did not pass in full: {result['findings'] or result['not_run']}")
    return seconds, peak


def open_hive(store: Path, expected: int) -> float:
    seconds, cells = subprocess.check_output([sys.executable, "-c", OPEN_HIVE, str(store)]).split()
    if int(cells) != expected:
        raise SystemExit(f"moczarr found {int(cells):,} cells, not {expected:,}.")
    return float(seconds)


def compare_real(store: Path, repeats: int) -> None:
    """zagg leaves a file beside each leaf that gets a warning."""
    leaves = len(list(store.rglob("*.zarr")))
    ours, peak = min(validate(store, leaves, strict=False) for _ in range(repeats))
    theirs = min(open_hive(store, leaves * real_data.LEAF_CELLS) for _ in range(repeats))
    print(f"{leaves:,} leaves: validate {ours:.2f} s, {peak / 1e6:.0f} MB; open_hive {theirs:.2f} s")
    print(f"  {theirs / ours:.1f}x as fast")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--leaves", type=int, default=2000)
    parser.add_argument("--fields", type=int, default=1, help="arrays in a leaf besides morton and count")
    parser.add_argument("--repeats", type=int, default=3, help="the best time counts")
    parser.add_argument("--zagg", metavar="PYTHON", help="an interpreter that has zagg")
    options = parser.parse_args()
    if options.zagg:
        with tempfile.TemporaryDirectory() as scratch:
            compare_real(real_data.write_with_zagg(Path(scratch, "airports"), options.zagg), options.repeats)
        return
    leaves, repeats = options.leaves, range(options.repeats)
    with tempfile.TemporaryDirectory() as scratch:
        small = write(Path(scratch, "small"), leaves, options.fields)
        ours, peak = min(validate(small, leaves) for _ in repeats)
        theirs = min(open_hive(small, leaves * CELLS) for _ in repeats)
        print(f"{leaves:,} leaves: validate {ours:.1f} s, {peak / 1e6:.0f} MB; open_hive {theirs:.1f} s")
        print(f"  {theirs / ours:.1f}x as fast (target: at least 3x)", flush=True)
        large = write(Path(scratch, "large"), 10 * leaves, options.fields)
        longer, peak = min(validate(large, 10 * leaves) for _ in repeats)
        print(
            f"{10 * leaves:,} leaves: validate {longer:.1f} s, {peak / 1e6:.0f} MB (target: under 1,000 MB)"
        )
        print(f"  {longer / ours:.1f}x the time (target: at most 12x)")


if __name__ == "__main__":
    main()
