"""The quantities of hive names and of coverage, with their cases. `store_quantities` has those of stores."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from conformance import wire
from conformance.forge.hive.compression import Zstd
from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.family import Draft, accepts, expects
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.quantities import Gap, Quantity
from conformance.suite.hive.bitmap import DECODE_BITMAP, ENCODE_BITMAP
from conformance.suite.hive.box import MAKE_BOX
from conformance.suite.hive.labels import IS_LABEL, IS_PRODUCT_NAME
from conformance.suite.hive.manifests import READ_MANIFEST
from conformance.suite.hive.paths import IS_LEAF_PATH, LEAF_PATH, PARSE_LEAF_PATH, leaf_path
from conformance.suite.hive.ranges import DECODE_RANGES, ENCODE_RANGES, RANGES_CONTAIN, encode
from conformance.suite.hive.ranges_cases import envelope
from conformance.suite.hive.windows import WINDOW_AT, WINDOW_BOUNDS
from conformance.suite.mortie.boundaries import LONGEST, UNBOUNDED, list_length, made, stored
from reference.mortie.hive.bitmap import bitmap_of_ranks
from reference.mortie.hive.ids import descendant, id_of_nested
from reference.mortie.hive.manifest import Manifest, manifest_document
from reference.mortie.hive.windows import DAY, EXPLICIT, calendar_window
from reference.mortie.layout import BASE_CELLS, MAX_ORDER
from reference.mortie.requirements import coverage

ORDERS = (9, 13, 15, 18, 24, 26, 27, 28)
"""The last with one digit, and the last that fit int32, uint32, the legacy integer, binary64 and the body."""
DEEPEST_BITMAP = 13
_LAST_OF_INT64_NANOSECONDS = 2**63 // 10**9
_FIRST_TIME, _LAST_TIME = calendar_window("yearly", "0001").start, calendar_window("yearly", "9998").end - 1

ORDER = Quantity(
    "hive/id-order",
    "The order of a shard's id",
    0,
    MAX_ORDER,
    [LEAF_PATH, PARSE_LEAF_PATH, IS_LEAF_PATH, ENCODE_RANGES, DECODE_RANGES, READ_MANIFEST],
    round_sizes=ORDERS,
)
GROUPING = Quantity(
    "hive/grouping",
    "A path_grouping",
    1,
    2**31 - 1,
    [LEAF_PATH, PARSE_LEAF_PATH, READ_MANIFEST],
    round_sizes=(9, 19, 28, 29),
)
LABEL_LENGTH = Quantity("hive/label-length", "Characters in a label", 1, 32, [IS_LABEL], round_sizes=[15])
NAME_LENGTH = Quantity(
    "hive/name-length", "Characters in a product's name", 1, 192, [IS_PRODUCT_NAME], round_sizes=[32, 63]
)
YEAR = Quantity(
    "hive/year",
    "The year of a window",
    1,
    9998,
    [WINDOW_BOUNDS, WINDOW_AT],
    round_sizes=(99, 999, 1582, 1677, 1901, 2106, 2262),
)
TIME = Quantity(
    "hive/time",
    "A window's bound in Unix seconds",
    _FIRST_TIME,
    _LAST_TIME,
    [WINDOW_BOUNDS, WINDOW_AT],
    round_sizes=(_LAST_OF_INT64_NANOSECONDS, -_LAST_OF_INT64_NANOSECONDS - 1),
)
DECLARED = list_length(
    "hive/declared-windows",
    "Windows that a manifest declares",
    1,
    [WINDOW_BOUNDS],
    Gap("A store with so many windows has a calendar schedule.", above=1025),
)
RANK = Quantity(
    "hive/rank",
    "The rank of a cell in its shard or base cell",
    0,
    4**MAX_ORDER - 1,
    [MAKE_BOX, ENCODE_RANGES, DECODE_RANGES, RANGES_CONTAIN, ENCODE_BITMAP, DECODE_BITMAP],
    round_sizes=(2**18 - 1, 2**19 - 1, 2**20 - 1, 2**23 - 1, 2**24),
    gaps=[
        Gap(
            "Rank 2^31 needs a bitmap of 512 MiB. The deepest here has 8 MiB.",
            above=4**DEEPEST_BITMAP,
            operations=[ENCODE_BITMAP, DECODE_BITMAP],
        )
    ],
)
DEPTH = Quantity(
    "hive/bitmap-depth",
    "A bitmap's depth, which gives it 4^depth / 8 bytes",
    1,
    MAX_ORDER,
    [ENCODE_BITMAP, DECODE_BITMAP],
    round_sizes=(4, 6, 8, 10, 12),
    gaps=[Gap("The raw bitmap would be over 8 MiB.", above=DEEPEST_BITMAP)],
)
OCCUPIED = list_length(
    "hive/occupied-cells",
    "Occupied cells in a leaf",
    1,
    [MAKE_BOX, ENCODE_BITMAP, DECODE_BITMAP],
    Gap("So many ids take a second for each operation. hive/rank has the far cells.", values=[LONGEST]),
)
RANGES = list_length(
    "hive/ranges",
    "Ranges in a root MOC",
    1,
    [ENCODE_RANGES, DECODE_RANGES, RANGES_CONTAIN],
    Gap("Longer lists of ranges cost more time than the default run has.", above=1025),
)
SPAN = Quantity(
    "hive/span",
    "Shards in one range",
    1,
    4**MAX_ORDER,
    [ENCODE_RANGES, DECODE_RANGES, RANGES_CONTAIN],
    round_sizes=[1024],
    gaps=[
        Gap(
            "Each shard would be listed. moc_ranges_contain has the longer spans.",
            above=1025,
            operations=[ENCODE_RANGES, DECODE_RANGES],
        )
    ],
)
STAMP_COUNTS = Quantity(
    "hive/stamp-counts",
    "A stamp's granule_count, cells_with_data, nbytes and raw_nbytes",
    0,
    UNBOUNDED,
    [DECODE_BITMAP],
    gaps=[Gap("No operation takes or gives them. Large numbers are among the unknown keys of stores.")],
)


def _shard(order: int) -> str:
    return "-6" + ("4434" * 8)[:order]


def _leaf(order: int = MAX_ORDER, grouping: int = 1) -> Arguments:
    return {"version": 2, "grouping": grouping, "shard": _shard(order), "window": None}


def _path(order: int = MAX_ORDER, grouping: int = 1) -> Arguments:
    return {"version": 2, "grouping": grouping, "path": leaf_path(**_leaf(order, grouping))}


def _manifest(order: int = 2, grouping: int = 1) -> Arguments:
    return {"manifest": manifest_document(Manifest(1, order, order, grouping))}


def _last_of_each_sign(order: int) -> Arguments:
    return {"order": order, "shards": [_shard(order), _shard(order)[1:]]}


def _declaring(*starts: int) -> Arguments:
    declared = [{"label": f"w{at}", "start": start, "end": start + 1} for at, start in enumerate(starts)]
    return {"schedule": EXPLICIT, "label": declared[-1]["label"], "declared": declared}


def _depth_for(rank: int) -> int:
    return max((rank.bit_length() + 1) // 2, 1)


def _up_to(rank: int) -> Arguments:
    """A run that ends at the rank, and the first cell, for which a wrapped rank would be taken."""
    depth = _depth_for(rank)
    ranks = sorted({0, max(rank - 1, 0), rank})
    return {"order": depth, "shards": [descendant("-6", each, depth) for each in ranks]}


def _only(rank: int) -> Arguments:
    shard = descendant("-6", rank, _depth_for(rank))
    return {"envelope": envelope([shard, shard], order=_depth_for(rank)), "shard": shard}


def _spanning(span: int) -> Arguments:
    first = min(5, 4**MAX_ORDER - span)
    ends = [descendant("-3", rank, MAX_ORDER) for rank in (first, first + span - 1)]
    return {"envelope": envelope(ends, order=MAX_ORDER), "shard": ends[1]}


SMALL = [
    stored(ORDER, LEAF_PATH, _leaf),
    stored(ORDER, PARSE_LEAF_PATH, _path),
    stored(ORDER, IS_LEAF_PATH, _path),
    stored(ORDER, READ_MANIFEST, _manifest),
    stored(ORDER, ENCODE_RANGES, _last_of_each_sign),
    stored(ORDER, DECODE_RANGES, lambda order: {"envelope": encode(**_last_of_each_sign(order))}),
    stored(GROUPING, LEAF_PATH, lambda grouping: _leaf(grouping=grouping)),
    stored(GROUPING, PARSE_LEAF_PATH, lambda grouping: _path(grouping=grouping)),
    stored(GROUPING, READ_MANIFEST, lambda grouping: _manifest(grouping=grouping)),
    stored(LABEL_LENGTH, IS_LABEL, lambda length: {"label": "m" * length}),
    stored(NAME_LENGTH, IS_PRODUCT_NAME, lambda length: {"name": "m" * length}),
    stored(
        YEAR, WINDOW_BOUNDS, lambda year: {"schedule": "monthly", "label": f"{year:04}02", "declared": []}
    ),
    stored(
        YEAR,
        WINDOW_AT,
        lambda year: {"schedule": "daily", "time": calendar_window("daily", f"{year:04}0301")[0]},
    ),
    stored(TIME, WINDOW_BOUNDS, _declaring),
    stored(TIME, WINDOW_AT, lambda time: {"schedule": "daily", "time": time}),
    stored(RANK, MAKE_BOX, lambda rank: {"shard": "-6", "cells": _up_to(rank)["shards"]}),
    stored(RANK, ENCODE_RANGES, _up_to),
    stored(RANK, DECODE_RANGES, lambda rank: {"envelope": encode(**_up_to(rank))}),
    stored(RANK, RANGES_CONTAIN, _only),
    stored(SPAN, RANGES_CONTAIN, _spanning),
]


def _giving(operation: Operation, result: Any, **arguments: Any) -> Draft:
    return expects("", Value(wire.encode(operation.result, result)), **arguments)


def bitmap_case(operation: Operation, depth: int, ranks: Sequence[int]) -> Draft:
    cells = [descendant("-53", rank, depth) for rank in ranks]
    if operation is MAKE_BOX:
        return accepts("", shard="-53", cells=cells)
    payload = Zstd(3, sized=bool(len(ranks) % 2)).encode(bitmap_of_ranks(ranks, depth).raw)
    leaf = {"shard": "-53", "cell_order": 1 + depth}
    if operation is ENCODE_BITMAP:
        return _giving(operation, payload, **leaf, cells=cells)
    return _giving(operation, cells, **leaf, payload=payload)


def _at_rank(operation: Operation, rank: int) -> Draft:
    return bitmap_case(operation, _depth_for(rank), [rank])


def _at_depth(operation: Operation, depth: int) -> Draft:
    return bitmap_case(operation, depth, [0, 4**depth // 2, 4**depth - 1])


def _occupying(operation: Operation, count: int) -> Draft:
    """The last cell lies far from the rest, and so decides the box."""
    depth = _depth_for(3 * count) + 1
    return bitmap_case(
        operation, depth, [*sorted(Random(count).sample(range(3 * count), count - 1)), 4**depth - 2]
    )


_RANGE_ORDER = 8


def _separate(count: int) -> list[str]:
    """Shards of all base cells, no two of them adjacent."""
    step = (BASE_CELLS << 2 * _RANGE_ORDER) // count
    return [id_of_nested(at * step + step // 2, _RANGE_ORDER) for at in range(count)]


def _adjacent(count: int) -> list[str]:
    return [descendant("-2", 3 + at, _RANGE_ORDER) for at in range(count)]


def _listing(operation: Operation, shards: list[str], asked: str | None = None) -> Draft:
    if operation is ENCODE_RANGES:
        return accepts("", order=_RANGE_ORDER, shards=Random(len(shards)).sample(shards, len(shards)))
    listed = encode(_RANGE_ORDER, shards)
    if operation is DECODE_RANGES:
        return _giving(operation, shards, envelope=listed)
    return _giving(operation, asked is None or asked in shards, envelope=listed, shard=asked or shards[-1])


def _of_ranges(operation: Operation, count: int) -> Draft:
    return _listing(operation, _separate(count))


def _of_span(operation: Operation, span: int) -> Draft:
    return _listing(operation, _adjacent(span))


_BITMAPS = (ENCODE_BITMAP, DECODE_BITMAP)
LONG = [
    made(DECLARED, WINDOW_BOUNDS, lambda count: accepts("", **_declaring(*range(0, count * DAY, DAY)))),
    *(made(RANK, each, partial(_at_rank, each), size=lambda rank: rank // 256) for each in _BITMAPS),
    *(made(DEPTH, each, partial(_at_depth, each), size=lambda depth: 4**depth // 256) for each in _BITMAPS),
    *(made(OCCUPIED, each, partial(_occupying, each)) for each in OCCUPIED.operations),
    *(made(RANGES, each, partial(_of_ranges, each)) for each in RANGES.operations),
    *(made(SPAN, each, partial(_of_span, each)) for each in (ENCODE_RANGES, DECODE_RANGES)),
]


@large_family(coverage.RANGE_RUN, RANGES_CONTAIN, hunts="A binary search that is off by one, or is signed.")
def among_many_ranges() -> Iterator[Plan]:
    def make(place: int, listed: bool) -> Draft:
        shards = _separate(301)
        return _listing(
            RANGES_CONTAIN, [each for each in shards if listed or each != shards[place]], shards[place]
        )

    for place in (0, 1, 149, 150, 151, 175, 176, 256, 300):
        for name, listed in {"in": True, "out": False}.items():
            yield Plan(f"{place}-{name}", partial(make, place, listed), size=301)


@large_family(coverage.BITMAP_SIZE, DECODE_BITMAP, hunts="A size that is compared in 16 bits, or by blocks.")
def large_and_wrong() -> Iterator[Plan]:
    def make(size: int) -> Draft:
        payload = Zstd(3, sized=False).encode(b"\x40" + bytes(size - 1))
        return expects("", Refusal(), shard="-53", cell_order=11, payload=payload)

    return (
        Plan(f"{size}-bytes", partial(make, size), size=0) for size in (2**16, 2**17 - 1, 2**17 + 1, 3 << 16)
    )
