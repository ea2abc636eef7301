"""mortie 1.x over numpy arrays.

Arguments broadcast, and results keep their shape. Words are uint64: a float raises `TypeError`, and input
that breaks the specification raises `Rejected`, a `ValueError` that names the requirement.
"""

from reference.mortie.fast.binning import cell_at, point_at
from reference.mortie.fast.latitude import authalic_to_geodetic, geodetic_to_authalic
from reference.mortie.fast.locating import cell_centre, cell_corners
from reference.mortie.fast.ranks import rank_to_xy, xy_to_rank
from reference.mortie.fast.resolution import cell_area_km2, cell_scale_km
from reference.mortie.fast.strings import from_decimal, from_legacy_i64, to_decimal, to_legacy_i64
from reference.mortie.fast.timescale import time_from_gps, time_from_utc, time_to_gps, time_to_utc
from reference.mortie.fast.toc import (
    toc_contains,
    toc_decode,
    toc_from_range,
    toc_from_time,
    toc_is_range,
    toc_is_valid,
    toc_merge,
    toc_overlaps,
    toc_reduce,
    toc_reduce_groups,
)
from reference.mortie.fast.words import (
    as_words,
    base_cell_of,
    canonical,
    children,
    coarsen,
    contains,
    from_nested,
    is_canonical,
    is_point,
    is_valid,
    order_of,
    to_nested,
)
from reference.requirement import Rejected

__all__ = [
    "Rejected",
    "as_words",
    "authalic_to_geodetic",
    "base_cell_of",
    "canonical",
    "cell_area_km2",
    "cell_at",
    "cell_centre",
    "cell_corners",
    "cell_scale_km",
    "children",
    "coarsen",
    "contains",
    "from_decimal",
    "from_legacy_i64",
    "from_nested",
    "geodetic_to_authalic",
    "is_canonical",
    "is_point",
    "is_valid",
    "order_of",
    "point_at",
    "rank_to_xy",
    "time_from_gps",
    "time_from_utc",
    "time_to_gps",
    "time_to_utc",
    "to_decimal",
    "to_legacy_i64",
    "to_nested",
    "toc_contains",
    "toc_decode",
    "toc_from_range",
    "toc_from_time",
    "toc_is_range",
    "toc_is_valid",
    "toc_merge",
    "toc_overlaps",
    "toc_reduce",
    "toc_reduce_groups",
    "xy_to_rank",
]
