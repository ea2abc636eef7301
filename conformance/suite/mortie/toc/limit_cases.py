"""Cases at the last value that fits a conversion or an encoder, and just past it (§11.1, §11.3)."""

from collections.abc import Iterator

from conformance import wire
from conformance.suite.engine.expectation import OneOf
from conformance.suite.engine.family import Draft, accepts, expects, family, rejects
from conformance.suite.engine.operation import Operation
from conformance.suite.mortie.toc.draws import LARGEST
from conformance.suite.mortie.toc.operations import TOC_FROM_RANGE, TOC_FROM_TIME
from conformance.suite.mortie.toc.samples import LAST, LINE
from conformance.suite.mortie.toc.time_operations import (
    TIME_FROM_GPS,
    TIME_FROM_UTC,
    TIME_TO_GPS,
    TIME_TO_UTC,
)
from reference.mortie.exact.timescale import STEPS, day_count, utc_label
from reference.mortie.requirements import timescale as required
from reference.mortie.requirements.toc import NOT_BEFORE_EPOCH, SPAN_CEILING
from reference.mortie.toc_layout import DAY_NS, GPS_EPOCH_NS, SECOND_NS, TOC_MAX_NS

_, _LAST_OFFSET = STEPS[-1]
_UNIX_EPOCH = day_count("1970-01-01T00:00:00.000000000")
_PAST_THE_SPAN = {
    "ceiling": TOC_MAX_NS,
    "largest-i64": 2**63 - 1,
    "bit-63": 2**63,
    "unix-bit-63": _UNIX_EPOCH + 2**63 + _LAST_OFFSET,
    "largest-i64-from-gps": GPS_EPOCH_NS + 2**63 - 1,
}
_TO_THE_END = _PAST_THE_SPAN | {"gps-bit-63": GPS_EPOCH_NS + 2**63, "largest-u64": LARGEST}
_BEFORE_GPS = {"one-nanosecond-before": GPS_EPOCH_NS - 1, "1970": _UNIX_EPOCH + 1, "epoch": 0}
_WRAPS = {"bit-64": 2**64, "bit-65": 2**65, "bit-128": 2**128}


def _late_label(time: int) -> str:
    return utc_label(time - _LAST_OFFSET)


def _unless_refused(operation: Operation, result: object) -> OneOf:
    form = wire.encode(operation.result, result)
    return OneOf("a conversion need not reach this time", (form,), or_refusal=True)


@family(required.NO_WRAP, TIME_FROM_UTC, hunts="A check made before the fraction or the offset is added.")
def just_outside_u64() -> Iterator[Draft]:
    yield accepts("first-second", utc=utc_label(SECOND_NS - 1))
    late = {
        "one-nanosecond-late": 2**64,
        "end-of-that-second": 2**64 // SECOND_NS * SECOND_NS + SECOND_NS - 1,
        "next-second": 2**64 // SECOND_NS * SECOND_NS + SECOND_NS,
        "late-by-the-offset": LARGEST + _LAST_OFFSET,
        "day-count-wraps": 2**64 + _LAST_OFFSET,
        "next-day": 2**64 + DAY_NS,
        "wraps-to-1986": 2**64 + LINE,
        "wraps-twice": 2**65 + LINE,
    }
    yield from (rejects(name, utc=_late_label(time)) for name, time in late.items())
    early = {"second": -SECOND_NS, "day": -DAY_NS, "bit-63": -(2**63) - 1, "wrap-to-1986": LINE - 2**64}
    yield from (rejects(f"early-by-a-{name}", utc=utc_label(time)) for name, time in early.items())


@family(required.NO_WRAP, TIME_FROM_GPS, hunts="A GPS time that is cut to 64 bits before the sum is checked.")
def gps_outside_u64() -> Iterator[Draft]:
    yield accepts("unwrapped", gps=SECOND_NS)
    yield rejects("least-i64", gps=-(2**63))
    for name, wrap in _WRAPS.items():
        yield rejects(f"plus-{name}", gps=SECOND_NS + wrap)
        yield rejects(f"minus-{name}", gps=SECOND_NS - wrap)


@family(required.LEAP_OFFSET, TIME_FROM_UTC, hunts="A late date that is clamped, or wraps in int64.")
def from_past_the_span() -> Iterator[Draft]:
    for name, time in _TO_THE_END.items():
        yield expects(name, _unless_refused(TIME_FROM_UTC, time), utc=_late_label(time))


@family(required.UTC_INVERSE, TIME_TO_UTC, hunts="A late time that is clamped, or read as negative.")
def to_past_the_span() -> Iterator[Draft]:
    for name, time in _TO_THE_END.items():
        yield expects(name, _unless_refused(TIME_TO_UTC, _late_label(time)), time=time)


@family(required.GPS_OFFSET, TIME_FROM_GPS, hunts="A negative or late GPS time that is clamped or mirrored.")
def from_far_gps() -> Iterator[Draft]:
    for name, time in (_BEFORE_GPS | _TO_THE_END).items():
        yield expects(name, _unless_refused(TIME_FROM_GPS, time), gps=time - GPS_EPOCH_NS)


@family(required.GPS_OFFSET, TIME_TO_GPS, hunts="An unsigned difference, which wraps or stops at 0.")
def to_far_gps() -> Iterator[Draft]:
    for name, time in (_BEFORE_GPS | _PAST_THE_SPAN).items():
        yield expects(name, _unless_refused(TIME_TO_GPS, time - GPS_EPOCH_NS), time=time)


@family(SPAN_CEILING, TOC_FROM_TIME, hunts="A time that is cut to 63, 64 or 128 bits, and then checked.")
def wrapping_instants() -> Iterator[Draft]:
    yield accepts("unwrapped", time=LINE)
    yield from (rejects(name, time=LINE + wrap) for name, wrap in ({"bit-63": 2**63} | _WRAPS).items())


@family(SPAN_CEILING, TOC_FROM_RANGE, hunts="A start that is cut to fit, or a short cut for equal bounds.")
def late_starts() -> Iterator[Draft]:
    yield accepts("both-last", start=LAST, end=LAST)
    yield rejects("both-at-the-ceiling", start=TOC_MAX_NS, end=TOC_MAX_NS)
    yield rejects("over-the-ceiling", start=LAST, end=TOC_MAX_NS)
    for name, wrap in ({"bit-63": 2**63} | _WRAPS).items():
        yield rejects(f"both-past-{name}", start=LINE + wrap, end=LINE + wrap + 1)
        yield rejects(f"start-past-{name}", start=LINE + wrap, end=LAST)


@family(NOT_BEFORE_EPOCH, TOC_FROM_RANGE, hunts="A sign that is dropped, or checked on the start alone.")
def early_ends() -> Iterator[Draft]:
    yield accepts("after-the-epoch", start=0, end=LINE)
    yield rejects("both-minus-1", start=-1, end=-1)
    yield rejects("both-wrap-to-1986", start=LINE - 2**64, end=LINE - 2**64 + 1)
    for name, end in {"minus-1": -1, "mirrored": -LINE, "wraps-to-1986": LINE - 2**64}.items():
        yield rejects(f"end-{name}", start=0, end=end)
