"""Compares `conformance validate --cache` with a full run, after 1% has been appended to the data.

    python benchmarks/cache.py [--leaves 20000] [--tiles 400000] [--rows 50]

Each run is a process of its own that validates on one core. Its time is processor time, start-up
included, and its bytes are all that it read from the dataset. The new leaves lie scattered among the old.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import hive
import stt_data

from reference.limits import MIB

MEASURED_RUN = """
import json, sys, time
from pathlib import Path
from conformance.progress import Silent
from conformance.validate.engine.driver import drive
from conformance.validate.engine.reporting import report_of
from conformance.validate.engine.request import Request, Result
from reference.storage import LocalStore

sizes = []
def counting(read):
    return lambda *arguments: sizes.append(len(data := read(*arguments))) or data
LocalStore.read, LocalStore.read_range = counting(LocalStore.read), counting(LocalStore.read_range)
request = Request(sys.argv[1], jobs=1, cache=Path(sys.argv[2]) if sys.argv[2:] else None)
drive(request, result := Result(), Silent())
print(json.dumps(report_of(request, result, False) | {"seconds": time.process_time(), "bytes": sum(sizes)}))
"""


def measured(*arguments: Path) -> Any:
    report = json.loads(subprocess.check_output([sys.executable, "-c", MEASURED_RUN, *arguments]))
    if report["verdict"] != "pass":
        raise SystemExit(f"The data did not pass: {report['findings']}")
    return report


def compare(name: str, data: Path, cache: Path, first: Any) -> None:
    full, cached = measured(data), measured(data, cache)
    if any(full[key] != cached[key] for key in ("findings", "not_run", "requirements")):
        raise SystemExit("The cached run found something else.")
    facts = cached["subject"]["facts"]
    print(f"{name}: reused {facts['units_reused']:,} of {facts['units']:,} units")
    for label, run in (("full", full), ("filling the cache", first), ("cached", cached)):
        print(f"  {label}: {run['seconds']:.1f} s, {run['bytes'] / 1e6:,.1f} MB")
    print(f"  {cached['seconds'] / full['seconds']:.1%} of the time (target: at most 20%)")
    print(f"  {cached['bytes'] / full['bytes']:.1%} of the bytes (target: at most 5%)", flush=True)


def leaves_appended(scratch: Path, leaves: int) -> None:
    store, cache = hive.write(scratch / "store", leaves + leaves // 100, 1), scratch / "cache"
    late = random.Random(0).sample(sorted(store.glob("*/" * 8 + "*.zarr")), leaves // 100)
    for number, leaf in enumerate(late):
        leaf.rename(scratch / str(number))
    moc = (store / "coverage.moc").rename(scratch / "moc")
    first = measured(store, cache)
    for number, leaf in enumerate(late):
        (scratch / str(number)).rename(leaf)
    moc.rename(store / "coverage.moc")
    compare(f"{leaves:,} leaves", store, cache, first)


def tiles_appended(scratch: Path, tiles: int, rows: int) -> None:
    data, grown, cache = scratch / "stt", scratch / "grown", scratch / "cache"
    stt_data.write(grown, tiles + tiles // 100, rows, pack_bytes=4 * MIB)
    stt_data.write(data, tiles + tiles // 100, rows, pack_bytes=4 * MIB, kept=tiles)
    first = measured(data, cache)
    # As a deployment does: new objects are added, and then the manifest is replaced.
    (data / "manifest.json").unlink()
    for path in grown.rglob("*.*"):
        if not (copy := data / path.relative_to(grown)).exists():
            shutil.copy(path, copy)
    compare(f"{tiles:,} tiles in {first['subject']['facts']['packs']} packs", data, cache, first)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--leaves", type=int, default=20_000, help="0 leaves the hive store out")
    parser.add_argument("--tiles", type=int, default=400_000, help="0 leaves the STT dataset out")
    parser.add_argument("--rows", type=int, default=50, help="points in a tile")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.leaves:
            leaves_appended(Path(scratch), options.leaves)
        if options.tiles:
            tiles_appended(Path(scratch), options.tiles, options.rows)


if __name__ == "__main__":
    main()
