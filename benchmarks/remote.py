"""Validation over a slow link: concurrent against one request at a time, and requests per leaf and pack.

    python benchmarks/remote.py [--leaves 2000] [--skip-serial]

The serial run waits for every request in turn, so it takes about ten minutes.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from slow_bucket import SlowBucket

from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, write_store
from reference.stt.constants import GeometryKind
from reference.stt.features import Feature, Layer
from reference.stt.writer import WriteOptions, group_into_tiles, write_dataset

DELAY = 0.030
SHARD_ORDER, CELL_ORDER = 6, 9
HOUR = 3_600_000


def hive_store(leaves: int) -> dict[str, bytes]:
    """Leaves with a bitmap and two arrays of one chunk each."""
    drafts = (Draft(descendant("4", rank, SHARD_ORDER), range(rank % 7, 64, 3)) for rank in range(leaves))
    return write_store(Manifest(1, SHARD_ORDER, CELL_ORDER), drafts)


def stt_dataset() -> dict[str, bytes]:
    """Two full packs of the default 64 MiB, in tiles of about 256 KiB."""
    draw = random.Random(0)
    points = tuple(
        Feature(hour, hour * HOUR, hour * HOUR, (10.0, 50.0), {"noise": draw.randbytes(1 << 17).hex()})
        for hour in range(500)
    )
    tiles = group_into_tiles(Layer("default", GeometryKind.POINT, points), [0], HOUR)
    return write_dataset(tiles, WriteOptions(zstd_level=None))


def validate(bucket: SlowBucket, label: str, per: int, *flags: str) -> tuple[float, object]:
    bucket.requests.clear()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        command = [sys.executable, "-m", "conformance", "validate", "s3://data", "--report", str(report)]
        command += ["--anonymous", "--endpoint", bucket.endpoint, *flags]
        start = time.perf_counter()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - start
        total = bucket.requests.total()
        print(
            f"{label:<34}{seconds:8.1f} s{total:8,} requests{total / per:7.2f} each  {dict(bucket.requests)}"
        )
        return seconds, json.loads(report.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leaves", type=int, default=2000)
    parser.add_argument("--skip-serial", action="store_true")
    arguments = parser.parse_args()

    bucket = SlowBucket(stt_dataset(), DELAY)
    packs = sum(key.startswith("packs/") for key in bucket.keys)
    validate(bucket, f"{packs} packs", packs)
    validate(bucket, f"{packs} packs, --shallow", packs, "--shallow")
    validate(bucket, f"{packs} packs, --sample 10", packs, "--sample", "10")

    leaves = arguments.leaves
    bucket = SlowBucket(hive_store(leaves), DELAY)
    concurrent, report = validate(bucket, f"{leaves:,} leaves", leaves)
    validate(bucket, f"{leaves:,} leaves, --shallow", leaves, "--shallow")
    validate(bucket, f"{leaves:,} leaves, --sample 20", leaves, "--sample", "20")
    if not arguments.skip_serial:
        serial, serial_report = validate(
            bucket, f"{leaves:,} leaves, --requests 1", leaves, "--requests", "1"
        )
        assert serial_report == report
        print(f"{serial / concurrent:.1f}x faster than one request at a time (target: 20x)")


if __name__ == "__main__":
    main()
