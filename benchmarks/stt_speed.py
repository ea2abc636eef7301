"""Times the STT directory decoder and validator: python benchmarks/stt_speed.py [FOLDER] [--only NAME]...

The datasets, about 3.6 GB, are kept in FOLDER if one is given. `stt-validate` is timed if it is on PATH. The
real data needs `npm` and `stt-build` there.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import real_data
import stt_data
import zstandard
from blake3 import blake3

from reference.stt.exact import directory
from reference.stt.exact.manifest import parse_manifest
from reference.stt.fast.decoding import decode_directory
from reference.stt.fast.encoding import encode_directory

WRITERS: dict[str, Callable[[Path], None]] = {
    "flights": partial(real_data.write, name="flights"),
    "counties": partial(real_data.write, name="counties"),
    "small": partial(stt_data.write, tiles=200_000, rows=20),
    "large": partial(stt_data.write, tiles=1100, rows=40_000),
    "tenfold": partial(stt_data.write, tiles=2_000_000, rows=20),
    "entries": partial(stt_data.write, tiles=200_000, rows=20, sharers=100),
}
ALONE = "tenfold", "entries"
"""These show how time and memory grow. They are run once, and without `stt-validate`."""
REPEATS = 3


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Cost(NamedTuple):
    seconds: float
    processor: float
    """Seconds on all cores together, which other work on the machine disturbs less."""
    peak: int
    """The most memory that any one process held."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.processor:.2f} s of CPU, peak {self.peak / 1e6:.0f} MB a process"


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def run(*command: str | Path) -> Cost:
    def watch() -> None:
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                peaks.append(max(each.memory_info().rss for each in (process, *process.children(True))))

    start, spent, peaks, ended = time.perf_counter(), processor_seconds(), [0], threading.Event()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    threading.Thread(target=watch).start()
    status, seconds = process.wait(), time.perf_counter() - start
    ended.set()
    if status:
        sys.exit(f"{' '.join(map(str, command))} exited with {status}")
    return Cost(seconds, processor_seconds() - spent, max(peaks))


def read_hash_inflate(folder: Path) -> None:
    manifest = parse_manifest((folder / "manifest.json").read_bytes())
    for pack in manifest.packs:
        data = (folder / pack.key).read_bytes()
        blake3(data).digest()
        with zstandard.ZstdDecompressor().stream_reader(
            memoryview(data)[8:], read_across_frames=True
        ) as reader:
            while reader.read(1 << 18):
                pass


def time_directory(count: int = 1_000_000) -> None:
    entries, random = stt_data.addresses(count), np.random.default_rng(1)
    entries.time_end[:] = entries.time_start + random.integers(0, stt_data.HOUR, count)
    entries.cover_t_min[:] = entries.time_start + random.integers(0, 200_000, count)
    for name, most in (
        ("feature_count", 300),
        ("length", 9000),
        ("uncompressed_size", 30_000),
        ("crc32c", 1 << 32),
    ):
        getattr(entries, name)[:] = random.integers(1, most, count)
    entries.offset[:] = 8 + np.cumsum(entries.length) - entries.length
    data = encode_directory(entries)
    fast = min(timed(lambda: decode_directory(data)) for _ in range(REPEATS))
    exact = timed(lambda: directory.decode_directory(data))
    print(f"directory: {count:,} entries")
    print(f"  fast {fast:.2f} s, exact {exact:.1f} s: {exact / fast:.0f}x as fast (target 20x)")


def time_validation(name: str, folder: Path) -> float:
    if not (folder / "manifest.json").exists():
        WRITERS[name](folder)
    metadata = json.loads((folder / "manifest.json").read_bytes())["metadata"]
    size = sum(path.stat().st_size for path in folder.glob("packs/*"))
    upstream = None if name in ALONE else shutil.which("stt-validate")
    command = sys.executable, "-m", "conformance", "validate", str(folder)
    ours: list[Cost] = []
    one_job: list[Cost] = []
    theirs: list[Cost] = []
    for _ in range(1 if name in ALONE else REPEATS):
        ours.append(run(*command))
        one_job += [run(*command, "--jobs", "1")] if name in real_data.SOURCES else []
        theirs += [run(upstream, folder)] if upstream else []
    seconds, floor = min(ours).seconds, timed(lambda: read_hash_inflate(folder))
    tiles, features = metadata["tile_count"], metadata["feature_count"]
    print(f"{name}: {tiles:,} tiles, {features:,} features, {size / 1e6:,.0f} MB")
    print(f"  conformance validate {min(ours)}; load average {os.getloadavg()[0]:.1f}")
    print(f"  read, hash and decompress {floor:.2f} s: we take {seconds / floor:.1f}x as long")
    if one_job:
        print(f"  with --jobs 1 {min(one_job)}")
    if theirs:
        print(f"  stt-validate {min(theirs)}: we are {min(theirs).seconds / seconds:.2f}x as fast")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", action="append", choices=["directory", *WRITERS])
    arguments = parser.parse_args()
    chosen = arguments.only or ["directory", *WRITERS]
    if "directory" in chosen:
        time_directory()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        seconds = {name: time_validation(name, folder / name) for name in WRITERS if name in chosen}
    if {"small", "tenfold"} <= seconds.keys():
        print(f"ten times the tiles: {seconds['tenfold'] / seconds['small']:.1f}x the time (target 12x)")


if __name__ == "__main__":
    main()
