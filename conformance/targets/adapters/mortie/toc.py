"""mortie's toc words and time conversions, as scalars and as arrays. They arrived in 0.9.6."""

from __future__ import annotations

from typing import Any

import mortie
import numpy as np

from .._entries import batched, datetime_of, given, integers, paired, ragged, sorted_tocs, unsigned
from .._sphere import per_setting

if hasattr(mortie, "time2toc"):
    toc_from_time = mortie.time2toc
    toc_from_range = mortie.span2toc
    toc_decode = mortie.toc2time
    toc_is_range = mortie.toc_is_range
    toc_merge = mortie.toc_merge
    toc_overlaps = mortie.toc_overlaps
    toc_contains = mortie.toc_contains
    time_from_gps = mortie.from_gps_ns
    time_to_gps = mortie.to_gps_ns
    time_from_utc__text = mortie.from_datetime64

    toc_from_time__array = batched(lambda times: mortie.time2toc(integers(times)))
    toc_from_range__array = batched(lambda starts, ends: mortie.span2toc(integers(starts), integers(ends)))
    toc_decode__array = batched(lambda words: paired(mortie.toc2time(unsigned(words))))
    toc_is_range__array = batched(lambda words: mortie.toc_is_range(unsigned(words)))
    toc_merge__array = batched(lambda a, b: mortie.toc_merge(unsigned(a), unsigned(b)))
    toc_overlaps__array = per_setting(1, np.uint64)(mortie.toc_overlaps)
    toc_contains__array = per_setting(1, np.uint64)(mortie.toc_contains)
    time_from_gps__array = batched(lambda times: mortie.from_gps_ns(integers(times)))
    time_to_gps__array = batched(lambda times: mortie.to_gps_ns(unsigned(times)))

    def toc_sort(times: list[dict[str, Any]]) -> Any:
        return sorted_tocs(times, mortie.time2toc, mortie.span2toc)

    def toc_reduce(words: list[int]) -> Any:
        return mortie.toc_reduce(unsigned(words))

    @given(mortie, "tocs_reduce" if hasattr(mortie, "tocs_reduce") else "MortonWord")
    def toc_reduce_groups(groups: list[list[int]]) -> Any:
        words, offsets = ragged(groups)
        return getattr(mortie, "tocs_reduce", mortie.toc_reduce)(words, offsets=offsets)

    def time_from_utc(utc: str) -> Any:
        return mortie.from_datetime64(datetime_of(utc))

    def time_from_utc__array(utc: str) -> Any:
        (time,) = mortie.from_datetime64(np.array([datetime_of(utc)]))
        return time

    def time_to_utc(time: int) -> str:
        return str(mortie.to_datetime64(time))

    @batched
    def time_to_utc__array(times: list[int]) -> Any:
        return np.datetime_as_string(mortie.to_datetime64(unsigned(times)))
