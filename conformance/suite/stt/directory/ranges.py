"""Every field of a directory and of a root page on each side of every machine boundary."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.quantities import boundaries
from conformance.suite.stt.directory.codec import both_ways, entry
from conformance.suite.stt.directory.draws import DEEPEST_ZOOM
from conformance.suite.stt.directory.operations import DECODE_ROOT, ENCODE_ROOT, HILBERT
from conformance.suite.stt.specimens.boundaries import cell_of_key
from reference.stt.constants import I64_MAX, U32_MAX, U64_MAX
from reference.stt.exact.directory import Entry
from reference.stt.exact.root import E7, Page, Root, encode_root
from reference.stt.requirements import directory as rules

MOST_LATITUDE = 850_511_288
"""The edge of the map, as a descriptor holds it."""
_TIMES, _WORDS = boundaries(-I64_MAX - 1, I64_MAX), boundaries(0, U32_MAX)
_SIDES = boundaries(0, 2**DEEPEST_ZOOM - 1)
_CELLS = [cell_of_key(DEEPEST_ZOOM, key) for key in boundaries(0, 4**DEEPEST_ZOOM - 1)]
_CELLS += [(DEEPEST_ZOOM, x, y) for x, y in zip(_SIDES, reversed(_SIDES), strict=True)]


def _varying(name: str, values: list[int]) -> list[Entry]:
    """Up and down again, so that deltas of both signs occur."""
    return [replace(entry(hour), **{name: value}) for hour, value in enumerate([*values, values[0]])]


BOUNDARIES = both_ways(
    rules.FIELD_RANGE,
    "boundaries",
    "A field, or a delta of it, that is held in too few bits, as a float, or with the wrong sign.",
    {
        "places": [entry(hour, cell) for hour, cell in enumerate([(0, 0, 0), (1, 0, 1), *_CELLS])],
        "time-start": [entry(hour, time_start=time, time_end=time) for hour, time in enumerate(_TIMES)],
        "duration": [
            entry(0, (5, x, 0), time_start=0, time_end=ms) for x, ms in enumerate(boundaries(0, I64_MAX))
        ],
        "lower-bound": [
            entry(0, (5, x, 0), time_start=0, time_end=I64_MAX, cover_t_min=time)
            for x, time in enumerate(_TIMES)
        ],
        "bucket-ms": _varying("bucket_ms", boundaries(1, U64_MAX)),
        "offset": _varying("offset", boundaries(0, I64_MAX)),
        "contiguous-offset": [
            entry(hour, offset=8 + hour * (2**31 - 3), length=2**31 - 3) for hour in range(5)
        ],
        **{
            name.replace("_", "-"): _varying(name, _WORDS)
            for name in ("feature_count", "variant_id", "pack_id", "crc32c")
        },
        **{name.replace("_", "-"): _varying(name, _WORDS[1:]) for name in ("length", "uncompressed_size")},
    },
)

WHOLE_MAP = Page(0, 99, 1, 0, DEEPEST_ZOOM, -180 * E7, -MOST_LATITUDE, 180 * E7, MOST_LATITUDE, 0, I64_MAX)


def _pages(values: list[int], *names: str) -> Root:
    return Root(1, tuple(replace(WHOLE_MAP, **dict.fromkeys(names, value)) for value in values))


_ROOTS = {
    "offset": _pages(boundaries(0, U64_MAX), "rel_offset"),
    "length": _pages(_WORDS[1:], "length"),
    "entry-count": _pages(_WORDS[1:], "entry_count"),
    "zoom": _pages(boundaries(0, DEEPEST_ZOOM), "min_zoom", "max_zoom"),
    "longitude": _pages(boundaries(-180 * E7, 180 * E7), "min_lon_e7", "max_lon_e7"),
    "latitude": _pages(boundaries(-MOST_LATITUDE, MOST_LATITUDE), "min_lat_e7", "max_lat_e7"),
    "time": _pages(_TIMES, "t_min", "t_max"),
    **{f"page-entries-{size}": Root(size, (WHOLE_MAP,)) for size in _WORDS[1:]},
}
_NARROW = "A field of a descriptor that is held in too few bits, or with the wrong sign."


@family(rules.ROOT, DECODE_ROOT, hunts=_NARROW)
def decode_wide_descriptors() -> Iterator[Draft]:
    return (accepts(name, data=encode_root(root)) for name, root in _ROOTS.items())


@family(rules.ROOT, ENCODE_ROOT, hunts=_NARROW)
def encode_wide_descriptors() -> Iterator[Draft]:
    return (accepts(name, **asdict(root)) for name, root in _ROOTS.items())


@family(rules.HILBERT, HILBERT, hunts="A coordinate or a key that is held in too few bits.")
def wide_keys() -> Iterator[Draft]:
    return (accepts(f"x{x}-y{y}", zoom=zoom, x=x, y=y) for zoom, x, y in dict.fromkeys(_CELLS))
