"""Times and words that several families of toc cases use."""

from collections.abc import Iterator

from conformance.suite.mortie.toc.draws import BIT_63_NS, LARGEST
from reference.mortie.exact.toc import toc_from_range, toc_from_time
from reference.mortie.toc_layout import HIGH_SHIFT, LOW_MASK, Q_END_NS, Q_START_NS, TIMESTAMP_FLAG, TOC_MAX_NS

LAST = TOC_MAX_NS - 1
LINES = {"1850": 4 * Q_END_NS, "1986": 10**9 * Q_END_NS, "2026": 1_296_000_007 * Q_END_NS}
"""Lines of both grids, by year: where binary64 is exact, where it is not, and with bit 63 set."""
LINE = LINES["1986"]

INSIDE = 123_456_789
"""An offset from a line that lies on neither grid and rounds down."""

EXTREMES = {
    "first-timestamp": toc_from_time(0),
    "last-timestamp": toc_from_time(LAST),
    "first-range": toc_from_range(0, 0),
    "last-range": toc_from_range(LAST, LAST),
    "whole-span": toc_from_range(0, LAST),
    "shortest-range": toc_from_range(LINE + Q_START_NS, LINE + Q_START_NS),
    "across-bit-63": toc_from_range(BIT_63_NS - 1, BIT_63_NS),
}

JUNK = {
    "all-ones": LARGEST,
    "timestamp-at-ceiling": TOC_MAX_NS // Q_START_NS << HIGH_SHIFT | TIMESTAMP_FLAG,
    "empty-envelope": 2 << HIGH_SHIFT | 1,
    "no-end-code": 7 << HIGH_SHIFT,
    "most-inverted": LARGEST ^ TIMESTAMP_FLAG ^ LOW_MASK,
    "largest-codes": LARGEST ^ TIMESTAMP_FLAG,
}


def around_the_grids() -> Iterator[tuple[str, int]]:
    """Times on, and one either side of, a line of the end grid and one of the start grid alone."""
    for year, line in LINES.items():
        for grid, time in {"end-line": line, "start-line": line + Q_START_NS}.items():
            for side, step in {"before": -1, "on": 0, "after": 1}.items():
                yield f"{year}-{side}-{grid}", time + step
