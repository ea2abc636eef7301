"""Times the STT directory decoder and validator: python benchmarks/stt_speed.py [FOLDER] [--only NAME]...

The datasets, about 3.3 GB, are kept in FOLDER if one is given. `stt-validate` is timed if it is on PATH.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import stt_data
import zstandard
from blake3 import blake3

from reference.stt.exact import directory
from reference.stt.exact.manifest import parse_manifest
from reference.stt.fast.decoding import decode_directory
from reference.stt.fast.encoding import encode_directory

SIZES = {"small": (200_000, 20), "large": (1100, 40_000), "tenfold": (2_000_000, 20)}
REPEATS = 3


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run(*command: str | Path) -> tuple[float, int]:
    """Return the seconds that a command takes, and the most memory that any one of its processes held."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            status = process.wait(0.1)
            break
        except psutil.TimeoutExpired:
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children(True))))
    if status:
        sys.exit(f"{' '.join(map(str, command))} exited with {status}")
    return time.perf_counter() - start, peak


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
    tiles, rows = SIZES[name]
    if not (folder / "manifest.json").exists():
        stt_data.write(folder, tiles, rows)
    size, upstream = sum(path.stat().st_size for path in folder.glob("packs/*")), shutil.which("stt-validate")
    ours: list[tuple[float, int]] = []
    theirs: list[tuple[float, int]] = []
    for _ in range(1 if name == "tenfold" else REPEATS):
        ours.append(run(sys.executable, "-m", "conformance", "validate", folder))
        theirs += [run(upstream, folder)] if upstream else []
    seconds, floor = min(ours)[0], timed(lambda: read_hash_inflate(folder))
    print(f"{name}: {tiles:,} tiles of {rows:,} rows, {size / 1e6:,.0f} MB")
    print(
        f"  conformance validate {seconds:.2f} s, peak {max(peak for _, peak in ours) / 1e6:.0f} MB a process"
    )
    print(f"  read, hash and decompress {floor:.2f} s: we take {seconds / floor:.1f}x as long")
    if upstream:
        best = min(theirs)[0]
        print(f"  stt-validate {best:.2f} s: we are {best / seconds:.2f}x as fast (target 1x)")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", action="append", choices=["directory", *SIZES])
    arguments = parser.parse_args()
    chosen = arguments.only or ["directory", *SIZES]
    if "directory" in chosen:
        time_directory()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        seconds = {name: time_validation(name, folder / name) for name in SIZES if name in chosen}
    if {"small", "tenfold"} <= seconds.keys():
        print(f"ten times the tiles: {seconds['tenfold'] / seconds['small']:.1f}x the time (target 12x)")


if __name__ == "__main__":
    main()
