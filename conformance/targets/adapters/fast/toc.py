"""Toc words and time conversions. A batch is one call on whole arrays."""

from typing import Any

import numpy as np

from reference.mortie import fast
from reference.mortie.requirements.timescale import CONVERSION_RANGE
from reference.requirement import Rejected

from .._entries import batched, datetime_of, paired, ragged, sorted_tocs

toc_from_time = batched(fast.toc_from_time)
toc_from_range = batched(fast.toc_from_range)
toc_decode = batched(lambda words: paired(fast.toc_decode(words)))
toc_is_range = batched(fast.toc_is_range)
toc_merge = batched(fast.toc_merge)
toc_reduce = fast.toc_reduce
toc_overlaps = batched(fast.toc_overlaps)
toc_contains = batched(fast.toc_contains)
time_to_utc = batched(lambda times: np.datetime_as_string(fast.time_to_utc(times)))
time_from_gps = batched(fast.time_from_gps)
time_to_gps = batched(fast.time_to_gps)


def toc_sort(times: list[dict[str, Any]]) -> Any:
    return sorted_tocs(times, fast.toc_from_time, fast.toc_from_range)


def toc_reduce_groups(groups: list[list[int]]) -> Any:
    return fast.toc_reduce_groups(*ragged(groups))


def time_from_utc(utc: str) -> Any:
    try:
        instant = datetime_of(utc)
    except ValueError as error:
        raise Rejected(CONVERSION_RANGE, f"datetime64 cannot hold it: {error}") from None
    return fast.time_from_utc(instant)
