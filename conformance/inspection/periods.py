"""Coverage over time: its gaps, and the geometry of its plot."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conformance.inspection.model import Document, Span, iso, period
from conformance.report.charts import WIDTH

MOST_REGIONS = 12
BAR_HEIGHT = 90
_LISTED_GAPS = 3
_TICKS = 5
_STEPS = (1, 2, 3, 6, 10, 15, 30)

Interval = tuple[int, int]


class Timeline(NamedTuple):
    """SVG path data, `WIDTH` units wide."""

    bars: str
    peak: int
    gaps: str
    regions: list[tuple[str, str]]
    """Each region's name, and strokes for when it has data."""
    ticks: list[tuple[int, str]]


def merged(spans: Iterable[Span]) -> list[Interval]:
    runs: list[Interval] = []
    for start, end in sorted({(span.start, span.end) for span in spans}):
        if runs and start <= runs[-1][1]:
            runs[-1] = runs[-1][0], max(runs[-1][1], end)
        else:
            runs.append((start, end))
    return runs


def gaps(spans: Iterable[Span]) -> list[Interval]:
    return [(before[1], after[0]) for before, after in pairwise(merged(spans))]


def gap_facts(spans: Counter[Span]) -> Document:
    found = sorted(gaps(spans), key=lambda gap: gap[0] - gap[1])
    longest = [period(*gap) | {"duration_ms": gap[1] - gap[0]} for gap in found[:_LISTED_GAPS]]
    return {"gaps_in_time": len(found), "longest_gaps": longest} if spans else {}


def timeline(spans: Counter[Span]) -> Timeline:
    first, last = min(span.start for span in spans), max(span.end for span in spans)

    def x(time: int) -> int:
        return round((time - first) / (last - first) * WIDTH)

    def strokes(intervals: Iterable[Interval]) -> str:
        ends = {(x(start), max(x(end) - x(start), 1)) for start, end in intervals}
        return "".join(f"M{left} 0h{width}" for left, width in sorted(ends))

    steps: Counter[int] = Counter()
    by_region = defaultdict(list)
    for span, count in spans.items():
        steps[span.start] += count
        steps[span.end] -= count
        by_region[span.region].append(span)
    # Each column shows the most at any moment in it, so that nothing brief is lost.
    heights, level = np.zeros(WIDTH, np.int64), 0
    for time, following in pairwise(sorted(steps)):
        level += steps[time]
        left = min(x(time), WIDTH - 1)
        columns = heights[left : max(x(following), left + 1)]
        np.maximum(columns, level, out=columns)
    peak = int(heights.max())
    tops = np.ceil(heights / peak * BAR_HEIGHT).astype(int).tolist()
    edges = [0, *(np.flatnonzero(np.diff(tops)) + 1).tolist(), WIDTH]
    return Timeline(
        "M0 0" + "".join(f"V{-tops[left]}H{right}" for left, right in pairwise(edges)) + "V0z",
        peak,
        strokes(gaps(spans)),
        [(name, strokes(merged(by_region[region]))) for name, region in _named(by_region).items()],
        [(x(time), label) for time, label in _ticks(first, last)],
    )


def _named(regions: Collection[tuple[float, float]]) -> dict[str, tuple[float, float]]:
    """From north to south, with as few digits as tell them apart."""
    for digits in range(10):
        names = {
            f"{abs(lat):.{digits}f}°{'NS'[lat < 0]} {abs(lon):.{digits}f}°{'EW'[lon < 0]}": (lon, lat)
            for lon, lat in sorted(regions, key=lambda region: (-region[1], region[0]))
        }
        if len(names) == len(regions):
            break
    return names


def _ticks(first: int, last: int) -> list[tuple[int, str]]:
    """Whole years, months, days or smaller units: the largest of which there are a few."""
    if max(abs(first), abs(last)) < 1 << 47:
        for unit in ("Y", "M", "D", "h", "m", "s"):
            low, high = np.array([first - 1, last], "datetime64[ms]").astype(f"datetime64[{unit}]")
            if (count := int((high - low).astype(int))) >= 3:
                step = next((each for each in _STEPS if each * _TICKS >= count), -(-count // _TICKS))
                marks = np.arange(low + 1 + -(low + 1).astype(int) % step, high + 1, step)
                labels = np.datetime_as_string(
                    marks.astype("datetime64[m]") if unit == "h" else marks
                ).tolist()
                times = marks.astype("datetime64[ms]").astype(np.int64).tolist()
                days = ["", *(label.rpartition("T")[0] for label in labels)]
                return [
                    (time, label.removeprefix(f"{before}T").replace("T", " "))
                    for time, label, before in zip(times, labels, days, strict=False)
                ]
    return [(first, iso(first)), (last, iso(last))]
