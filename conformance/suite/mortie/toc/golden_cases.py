"""The inputs of the conformance table (§11.8). The tests hold the oracle to its printed results."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.mortie.toc.operations import TOC_DECODE, TOC_FROM_RANGE, TOC_FROM_TIME, TOC_MERGE
from conformance.suite.mortie.toc.time_operations import TIME_TO_UTC
from reference.mortie.exact import toc
from reference.mortie.requirements.toc import GOLDEN_ROWS
from reference.mortie.toc_layout import GPS_EPOCH_NS, TOC_MAX_NS

_HUNTS = "Any departure from the values that the text prints."

_INSTANTS = {"epoch": 0, "gps-epoch": GPS_EPOCH_NS, "2018": 5301590418000000000, "last": TOC_MAX_NS - 1}
_INTERVALS = {"straddling": (12384901888, 13384901888), "end-on-grid": (29064771072, 30064771072)}
_ENCODED = {
    **{name: toc.toc_from_time(time) for name, time in _INSTANTS.items()},
    **{name: toc.toc_from_range(*interval) for name, interval in _INTERVALS.items()},
}
_PAIRS = {
    "merged-ranges": (_ENCODED["straddling"], _ENCODED["end-on-grid"]),
    "merged-timestamps": (_ENCODED["epoch"], _ENCODED["gps-epoch"]),
}
_WORDS = _ENCODED | {name: toc.toc_merge(*pair) for name, pair in _PAIRS.items()}


@family(GOLDEN_ROWS, TOC_FROM_TIME, hunts=_HUNTS)
def timestamps() -> Iterator[Draft]:
    return (accepts(name, time=time) for name, time in _INSTANTS.items())


@family(GOLDEN_ROWS, TOC_FROM_RANGE, hunts=_HUNTS)
def ranges() -> Iterator[Draft]:
    return (accepts(name, start=start, end=end) for name, (start, end) in _INTERVALS.items())


@family(GOLDEN_ROWS, TOC_MERGE, hunts=_HUNTS)
def merges() -> Iterator[Draft]:
    return (accepts(name, a=a, b=b) for name, (a, b) in _PAIRS.items())


@family(GOLDEN_ROWS, TOC_DECODE, hunts=_HUNTS)
def decoded() -> Iterator[Draft]:
    return (accepts(name, word=word) for name, word in _WORDS.items())


@family(GOLDEN_ROWS, TIME_TO_UTC, hunts=_HUNTS)
def starts_in_utc() -> Iterator[Draft]:
    return (accepts(name, time=toc.toc_decode(word)[0]) for name, word in _WORDS.items())
