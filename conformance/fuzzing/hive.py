"""Changes to a morton-hive store and its bitmaps, with the sizes and hashes that speak of them made right."""

from collections.abc import Mapping
from contextlib import suppress

from conformance.forge.hive.store import HiveStore
from conformance.fuzzing.mutation import Mutator
from reference.limits import OverLimit
from reference.mortie.hive.zstd import BadStream, inflate, stored_frame

Files = Mapping[str, bytes]

_MOST_BYTES = 1 << 16
_NAMES = (
    "1",
    "4",
    "-6",
    "44",
    "5",
    "all.zarr",
    "2024.zarr",
    "411.zarr",
    "411_2024.zarr",
    "all.pyramid.zarr",
    "stats.json",
    "all.stats.json",
    "stats_2024.json",
    ".DS_Store",
    "run-b-2",
    "zarr.json",
    "morton",
    "c",
    "0",
)
_MEMBERS = (
    *(("spec", f"morton-hive/{version}") for version in (1, 2, 3)),
    *(("encoding", name) for name in ("bitmap", "full", "ranges")),
    *(("data_type", name) for name in ("bool", "uint8", "int64", "float16", "complex64", "string", "bytes")),
    *(("name", name) for name in ("zstd", "gzip", "blosc", "crc32c", "transpose", "vlen-bytes", "v2")),
    *(("schedule", name) for name in ("none", "yearly", "monthly", "daily", "quarterly", "explicit")),
    ("role", "overview"),
    ("role", "column"),
    ("window", "2024"),
    ("current", "run-a-1"),
    ("path_grouping", 2),
    ("node_type", "group"),
    ("node_type", "array"),
    ("fill_value", "NaN"),
    ("latitude", "geodetic-spherical"),
    ("time_range", ["2024-01-01T00:00:00Z", "2025-01-01"]),
    ("temporal", {"spec": "zagg-toc/1", "shape": "per-cell", "grammar": "mortie-toc/1"}),
    ("located", {"spec": "zagg-located/1", "grammar": "mortie-morton/1"}),
)


def mutate_compressed(stream: bytes, mutator: Mutator) -> bytes:
    """Change what a zstd stream holds, or else the bytes themselves."""
    change = mutator.havoc if mutator.one_in(4) else mutator.overwrite
    if not mutator.one_in(4):
        with suppress(BadStream, OverLimit):
            return stored_frame(change(inflate(stream, _MOST_BYTES)), state_size=mutator.one_in(2))
    return change(stream)


def mutate_store(files: Files, mutator: Mutator) -> dict[str, bytes]:
    if not files:
        return {mutator.random.choice(_NAMES): b"{}"}
    key = mutator.random.choice(list(files))
    if mutator.one_in(6):
        return _mutate_tree(files, key, mutator)
    old = files[key]
    if key.endswith(".json") or old.startswith(b"{"):
        return {**files, key: mutator.json_text(old, _MEMBERS)}
    return HiveStore(files).reseal(key, mutate_compressed(old, mutator))


def _mutate_tree(files: Files, key: str, mutator: Mutator) -> dict[str, bytes]:
    """Drop, rename or copy a file or one of the folders above it."""
    parts = key.split("/")
    *parent, name = parts[: mutator.random.randint(1, len(parts))]
    other = mutator.random.choice(_NAMES) if mutator.one_in(2) else mutator.text(name)
    old, new = "/".join([*parent, name]), "/".join([*parent, other])
    target, keep = mutator.random.choice(((None, False), (new, False), (new, True)))
    return HiveStore(files).move(old, target, keep)
