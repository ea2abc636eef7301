"""Sound directories, each given both to the encoder and to the decoder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from conformance.suite.engine.family import Draft, Family, accepts, family
from conformance.suite.engine.quantities import boundaries
from conformance.suite.stt.directory.operations import DECODE, ENCODE
from reference.requirement import Requirement
from reference.stt.constants import I64_MAX, U32_MAX
from reference.stt.exact.directory import Entry, directory_order, encode_directory
from reference.stt.exact.hilbert import hilbert
from reference.stt.requirements import directory as rules

HOUR = 3_600_000
START = 490_000 * HOUR


def entry(hour: int = 0, tile: tuple[int, int, int] = (5, 9, 11), **fields: Any) -> Entry:
    """By default each hour has a blob of its own, which follows that of the hour before."""
    start = fields.get("time_start", START + hour * HOUR)
    usual = {
        **dict(zip(("zoom", "x", "y"), tile, strict=True)),
        "hilbert": hilbert(*tile),
        "time_start": start,
        "time_end": start + 1500,
        "feature_count": 3,
        "offset": 8 + 100 * hour,
        "length": 100,
        "uncompressed_size": 640,
        "crc32c": 0x0102_0304 + hour,
    }
    return Entry(**usual | fields)


def _sharing(hour: int, **fields: Any) -> Entry:
    return replace(entry(hour, **entry().blob._asdict()), **fields)


def both_ways(
    requirement: Requirement, name: str, hunts: str, directories: Mapping[str, Sequence[Entry]]
) -> list[Family]:
    def decoded() -> Iterator[Draft]:
        for case, entries in directories.items():
            yield accepts(case, data=encode_directory(sorted(entries, key=directory_order)))

    def encoded() -> Iterator[Draft]:
        for case, entries in directories.items():
            yield accepts(case, entries=[asdict(each) for each in entries])

    return [
        Family(requirement, DECODE, f"decode-{name}", hunts, decoded),
        Family(requirement, ENCODE, f"encode-{name}", hunts, encoded),
    ]


LAYOUT = both_ways(
    rules.CODEC,
    "fields",
    "Fields stored column by column or in another order, a missing variant, or a checksum with its bytes "
    "reversed.",
    {
        "no-entries": [],
        "one-entry": [entry()],
        "three-hours": [entry(0), entry(1), entry(2)],
        "three-zooms": [entry(0, (0, 0, 0)), entry(1, (5, 9, 11)), entry(2, (14, 12345, 6789))],
        "empty-tile": [entry(feature_count=0, time_end=START)],
        "bucket-widths": [entry(0), entry(1, bucket_ms=HOUR), entry(2), entry(24, bucket_ms=24 * HOUR)],
        "variants": [entry(0, variant_id=1), entry(1, variant_id=1), entry(2), entry(3, variant_id=300)],
        "checksum-top-bit": [entry(0, crc32c=0x8000_0001), entry(1, crc32c=U32_MAX), entry(2, crc32c=0)],
        "shortest-rows": [
            Entry(zoom=0, hilbert=0, x=0, y=0, time_start=ms, time_end=ms, offset=ms, length=1)
            for ms in range(9)
        ],
        "two-byte-counts": [entry(hour) for hour in range(128)],
    },
)
VARINTS = both_ways(
    rules.VARINT,
    "varints",
    "Varints cut to 32 bits or passed through a float, and negative deltas that are not zig-zag coded.",
    {
        "seven-bit-edges": [
            entry(index, feature_count=(1 << 7 * (index // 2 + 1)) - 1 + index % 2) for index in range(8)
        ],
        "zigzag-edges": [
            entry(index, time_end=START + index * HOUR + length)
            for index, length in enumerate((0, 63, 64, 8191, 8192, 1 << 31, 1 << 32))
        ],
        "falling-columns": [
            entry(2, (2, 1, 1)),
            entry(1, (2, 0, 1)),
            entry(0, (2, 3, 0)),
            entry(3, (3, 0, 0)),
        ],
        "deepest-zoom": [entry(0, (22, (1 << 22) - 1, 0)), entry(1, (22, 1, (1 << 22) - 1))],
        "offset-past-32-bits": [entry(0, offset=(1 << 32) + 8), entry(1, offset=(1 << 32) + 108)],
        "bucket-past-32-bits": [entry(bucket_ms=365 * 24 * HOUR)],
        "time-past-53-bits": [entry(time_start=(1 << 53) + 1)],
        "before-1970": [entry(0, time_start=-HOUR), entry(1, time_start=0)],
        "wrapping-delta": [entry(0, time_start=-I64_MAX - 1), entry(1, time_start=I64_MAX, time_end=I64_MAX)],
        "wrapping-duration": [entry(time_start=-I64_MAX - 1, time_end=I64_MAX)],
    },
)
FULL_WIDTH = both_ways(
    rules.FIELD_RANGE,
    "full-width",
    "An unsigned 32-bit field held as a signed or a narrower one.",
    {
        name.replace("_", "-"): [replace(entry(), **{name: U32_MAX})]
        for name in ("feature_count", "variant_id", "pack_id", "length", "uncompressed_size")
    },
)
RUNS = both_ways(
    rules.RUNS_MAXIMAL,
    "runs",
    "Runs that are not joined, that are joined on part of a blob's identity, or whose entries each move "
    "the offset.",
    {
        "one-long-run": [_sharing(hour) for hour in range(5)],
        "run-then-next-blob": [_sharing(0), _sharing(1), _sharing(2), entry(3, offset=108)],
        "run-across-tiles": [_sharing(0), entry(tile=(6, 1, 1))],
        "blob-returns": [_sharing(0), entry(1), _sharing(2)],
        "other-pack": [_sharing(0), _sharing(1, pack_id=1)],
        "other-offset": [_sharing(0), _sharing(1, offset=108)],
        "other-length": [_sharing(0), _sharing(1, length=99)],
        "other-size": [_sharing(0), _sharing(1, uncompressed_size=648)],
        "other-checksum": [_sharing(0), _sharing(1, crc32c=7)],
    },
)
OFFSETS = both_ways(
    rules.OFFSET_CONTIGUITY,
    "offsets",
    "An expected offset that starts at 8, survives a change of pack, or ignores a jump.",
    {
        "first-blob-at-8": [entry()],
        "first-blob-at-0": [entry(offset=0)],
        "forward-jump": [entry(0), entry(5), entry(6)],
        "back-reference": [entry(0), entry(1), entry(2), _sharing(3), entry(4, **entry(1).blob._asdict())],
        "new-pack-at-8": [entry(0), entry(1, pack_id=1, offset=8), entry(2, pack_id=1, offset=108)],
        "new-pack-at-0": [entry(0), entry(1, pack_id=1, offset=0)],
        "new-pack-at-old-end": [entry(0), entry(1, pack_id=1)],
        "earlier-pack-resumed": [entry(0), entry(1, pack_id=2, offset=8), entry(2, offset=108)],
        "starts-in-later-pack": [entry(0, pack_id=3), entry(1, pack_id=3)],
    },
)
COVERING = both_ways(
    rules.COVERING,
    "bounds",
    "Bounds taken as unsigned, as deltas of each other, or as one per run; or a section made up where "
    "there is none.",
    {
        "absent": [entry(0), entry(1)],
        "all-at-start": [entry(0, cover_t_min=START), entry(1, cover_t_min=START + HOUR)],
        "after-start": [entry(0, cover_t_min=START + 700), entry(1, cover_t_min=START + HOUR + 20)],
        "before-start": [entry(0, cover_t_min=START - 1), entry(1, cover_t_min=START - 90 * 24 * HOUR)],
        "at-the-epoch": [entry(cover_t_min=0)],
        "within-a-run": [_sharing(hour, cover_t_min=START + 5) for hour in range(3)],
    },
)


@family(rules.COVERING, ENCODE, hunts="A covering section written although some entry has no bound.")
def all_or_nothing() -> Iterator[Draft]:
    for name, bare in (("first", 0), ("middle", 1), ("last", 2)):
        entries = [entry(hour, cover_t_min=None if hour == bare else START) for hour in range(3)]
        yield accepts(f"{name}-lacks-a-bound", entries=[asdict(each) for each in entries])


@family(rules.ORDER, ENCODE, hunts="A sort key with a part missing or out of place, or no sort at all.")
def sorting() -> Iterator[Draft]:
    directories = {
        "zoom-before-key": [entry(0, (3, 0, 0)), entry(1, (2, 3, 0))],
        "key-not-x-and-y": [
            entry(index, (1, *xy)) for index, xy in enumerate([(0, 0), (1, 0), (1, 1), (0, 1)])
        ],
        "key-before-time": [entry(0, (1, 1, 0)), entry(1, (1, 0, 0))],
        "time": [entry(2), entry(0), entry(1)],
        "time-is-signed": [entry(0), entry(1, time_start=-1)],
        "time-before-variant": [entry(1), entry(0, variant_id=1)],
        "variant": [entry(1, time_start=START, variant_id=1), entry(0)],
        "variant-before-width": [entry(0, variant_id=1), entry(1, time_start=START, bucket_ms=2 * HOUR)],
        "ties-keep-their-order": [entry(1, time_start=START), entry(0, bucket_ms=2 * HOUR)],
    }
    for name, entries in directories.items():
        yield accepts(name, entries=[asdict(each) for each in entries])


@family(
    sorting.requirement, ENCODE, hunts="Keys compared as doubles, as text, or by a difference that wraps."
)
def sorting_wide_keys() -> Iterator[Draft]:
    """Each directory is given in falling order of one key, and in no order."""
    last, steps = 2**30 - 1, (0, 1)
    times = sorted({x + step for x in boundaries(-I64_MAX - 1, I64_MAX - 1501) for step in steps} | {9, 10})
    directories = {
        "keys": [entry(0, (30, last - x, y)) for x in (0, 1, last) for y in (0, 1, last)],
        "times": [entry(time_start=time, time_end=time) for time in times],
        "variants": [entry(variant_id=each) for each in (9, 10, *boundaries(0, U32_MAX))],
        "zooms": [entry(0, (zoom, 0, 0)) for zoom in (0, 1, 2, 9, 10, 16, 22, 30)],
    }
    for name, entries in directories.items():
        falling = [asdict(each) for each in sorted(entries, key=directory_order, reverse=True)]
        yield accepts(f"{name}-falling", entries=falling)
        yield accepts(f"{name}-mixed", entries=falling[1::2] + falling[::2][::-1])
