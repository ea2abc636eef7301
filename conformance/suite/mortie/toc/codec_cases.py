"""Cases for encoding, decoding and sorting toc words (§11.1 to §11.5)."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, accepts, family, rejects
from conformance.suite.mortie.toc.draws import BIT_63_NS
from conformance.suite.mortie.toc.operations import (
    TOC_DECODE,
    TOC_FROM_RANGE,
    TOC_FROM_TIME,
    TOC_IS_RANGE,
    TOC_SORT,
)
from conformance.suite.mortie.toc.samples import EXTREMES, INSIDE, LAST, LINE, LINES, around_the_grids
from reference.mortie.exact.toc import toc_from_range, toc_from_time
from reference.mortie.requirements import toc as required
from reference.mortie.toc_layout import Q_END_NS, Q_START_NS, TOC_MAX_NS

_TOO_LATE = {
    "ceiling": TOC_MAX_NS,
    "ceiling+1": TOC_MAX_NS + 1,
    "next-start-code": TOC_MAX_NS + Q_START_NS,
    "largest-i64": 2**63 - 1,
    "bit-63": 2**63,
    "largest-u64": 2**64 - 1,
    "wraps-to-1986": 2**64 + LINE,
}
_TOO_EARLY = {"minus-1": -1, "minus-a-unit": -Q_END_NS, "least-i64": -(2**63), "wraps-to-0": -(2**64)}
_TOP_BIT = {"before-1996": BIT_63_NS - 1, "1996": BIT_63_NS, "2026": LINES["2026"] + INSIDE}


@family(required.TIMESTAMP_SPLICE, TOC_FROM_TIME, hunts="A bit that is lost, or moved across the flag.")
def single_bits() -> Iterator[Draft]:
    return (accepts(f"bit{bit}", time=1 << bit) for bit in range(63))


@family(required.TIMESTAMP_SPLICE, TOC_FROM_TIME, hunts="A split at bit 32, or a time rounded on the way.")
def instants_around_the_grids() -> Iterator[Draft]:
    return (accepts(name, time=time) for name, time in around_the_grids())


@family(required.FLAG, TOC_IS_RANGE, hunts="The flag read from another bit, or with the other polarity.")
def both_variants() -> Iterator[Draft]:
    yield from (accepts(name, word=word) for name, word in EXTREMES.items())
    for name, time in around_the_grids():
        yield accepts(f"timestamp-{name}", word=toc_from_time(time))
        yield accepts(f"range-{name}", word=toc_from_range(time, time))


@family(required.RANGE_FIELDS, TOC_FROM_RANGE, hunts="Codes in the wrong place, unit or width.")
def code_bits() -> Iterator[Draft]:
    for bit in range(31, 63):
        yield accepts(f"start-bit{bit}", start=1 << bit, end=LAST - INSIDE)
        yield accepts(f"end-bit{bit}", start=0, end=(1 << bit) + INSIDE)


@family(required.UNSIGNED, TOC_FROM_TIME, hunts="A timestamp that comes back negative or rounded.")
def top_bit_timestamps() -> Iterator[Draft]:
    return (accepts(name, time=time) for name, time in _TOP_BIT.items())


@family(required.UNSIGNED, TOC_DECODE, hunts="A shift that drags the sign bit down.")
def top_bit_words() -> Iterator[Draft]:
    for name, time in _TOP_BIT.items():
        yield accepts(f"timestamp-{name}", word=toc_from_time(time))
        yield accepts(f"range-{name}", word=toc_from_range(time, time))


@family(required.SPAN_CEILING, TOC_FROM_TIME, hunts="A ceiling at 2^63, or one that binds only ranges.")
def late_instants() -> Iterator[Draft]:
    yield accepts("last", time=LAST)
    yield from (rejects(name, time=time) for name, time in _TOO_LATE.items())


@family(required.SPAN_CEILING, TOC_FROM_RANGE, hunts="An end code that overflows into the flag.")
def late_ends() -> Iterator[Draft]:
    yield accepts("last", start=0, end=LAST)
    yield from (rejects(name, start=0, end=end) for name, end in _TOO_LATE.items())


@family(required.NOT_BEFORE_EPOCH, TOC_FROM_TIME, hunts="A negative time that is clamped or wrapped.")
def early_instants() -> Iterator[Draft]:
    yield accepts("epoch", time=0)
    yield from (rejects(name, time=time) for name, time in _TOO_EARLY.items())


@family(required.NOT_BEFORE_EPOCH, TOC_FROM_RANGE, hunts="A check of the end alone.")
def early_starts() -> Iterator[Draft]:
    yield accepts("epoch", start=0, end=INSIDE)
    yield from (rejects(name, start=start, end=INSIDE) for name, start in _TOO_EARLY.items())


@family(required.START_NOT_AFTER_END, TOC_FROM_RANGE, hunts="Bounds swapped, or compared after rounding.")
def inverted() -> Iterator[Draft]:
    for year, line in LINES.items():
        yield accepts(f"{year}-in-order", start=line + INSIDE, end=line + INSIDE + 1)
        for gap in (1, Q_START_NS, 3 * Q_END_NS):
            yield rejects(f"{year}-by-{gap}", start=line + INSIDE + gap, end=line + INSIDE)


@family(required.START_FLOOR, TOC_FROM_RANGE, hunts="A start rounded up, to the nearest, or to the end grid.")
def starts_around_the_grids() -> Iterator[Draft]:
    for name, start in around_the_grids():
        yield accepts(name, start=start, end=(start // Q_END_NS + 5) * Q_END_NS + INSIDE)


@family(required.END_CEILING, TOC_FROM_RANGE, hunts="A ceiling that leaves an end on the grid outside.")
def ends_around_the_grids() -> Iterator[Draft]:
    return (accepts(name, start=0, end=end) for name, end in around_the_grids())


@family(required.ONLY_WIDENS, TOC_FROM_RANGE, hunts="An envelope that misses either end by a nanosecond.")
def just_over_the_lines() -> Iterator[Draft]:
    for year, line in LINES.items():
        yield accepts(f"{year}-two-nanoseconds", start=line - 1, end=line)
        yield accepts(f"{year}-one-unit", start=line - 1, end=line + Q_END_NS)


@family(required.INSTANT_AS_RANGE, TOC_FROM_RANGE, hunts="An instant refused, or turned into a timestamp.")
def no_duration() -> Iterator[Draft]:
    return (accepts(year, start=line + INSIDE, end=line + INSIDE) for year, line in LINES.items())


@family(required.ZERO_UNREACHABLE, TOC_FROM_TIME, hunts="The epoch encoded as the fill value.")
def epoch_instant() -> Iterator[Draft]:
    yield accepts("epoch", time=0)


@family(required.ZERO_UNREACHABLE, TOC_FROM_RANGE, hunts="A range at the epoch encoded as the fill value.")
def epoch_range() -> Iterator[Draft]:
    return (accepts(f"to-{end}", start=0, end=end) for end in (0, 1))


@family(required.CANONICAL, TOC_FROM_RANGE, hunts="Bits of the real interval that leak into the word.")
def one_envelope() -> Iterator[Draft]:
    for early in (1, Q_START_NS - 1):
        for late in (1, Q_END_NS - 1):
            yield accepts(f"in-by-{early}-and-{late}", start=LINE + early, end=LINE + Q_END_NS + late)


@family(
    required.CANONICAL, TOC_FROM_TIME, hunts="Times kept in microseconds or binary64, so that some collide."
)
def neighbouring_instants() -> Iterator[Draft]:
    return (accepts(f"plus-{step}", time=LINE + INSIDE + step) for step in range(4))


@family(required.DECODE_TIMESTAMP, TOC_DECODE, hunts="The flag left in the time, or an end of t + 1.")
def timestamps() -> Iterator[Draft]:
    return (accepts(name, word=toc_from_time(time)) for name, time in around_the_grids())


@family(required.DECODE_RANGE, TOC_DECODE, hunts="An inclusive end, or one unit for both codes.")
def ranges() -> Iterator[Draft]:
    return (accepts(name, word=toc_from_range(time, time + Q_END_NS)) for name, time in around_the_grids())


@family(required.VALID_DOMAIN, TOC_DECODE, hunts="A validity check that refuses the most extreme words.")
def extreme_words() -> Iterator[Draft]:
    return (accepts(name, word=word) for name, word in EXTREMES.items())


def _times(name: str, *items: tuple[int, int | None]) -> Draft:
    return accepts(name, times=[{"start": start, "end": end} for start, end in items])


@family(required.SORT_BY_START, TOC_SORT, hunts="A sort by end or by variant, or of the words as text.")
def distinct_starts() -> Iterator[Draft]:
    starts = [LINE + step * Q_START_NS + INSIDE for step in range(4)]
    yield _times("nested-ranges", *((start, 2 * LINE - start + 9 * Q_END_NS) for start in reversed(starts)))
    yield _times("alternating", (starts[3], None), (starts[2], LAST), (starts[1], None), (starts[0], LAST))
    yield _times("across-the-years", *((1 << bit, None) for bit in range(61, 30, -3)))
    yield _times("nothing")


@family(required.TIE_BREAKS, TOC_SORT, hunts="A sort by the real times, or with timestamps first.")
def one_start_unit() -> Iterator[Draft]:
    for year, line in LINES.items():
        yield _times(f"{year}-range-first", (line, None), (line + INSIDE, LAST))
        yield _times(f"{year}-shorter-first", (line + 1, line + Q_END_NS + 1), (line + 2, line + 3))
        yield _times(f"{year}-by-nanosecond", *((line + step, None) for step in (2, 1, 0, 1)))


@family(required.UNSIGNED, TOC_SORT, hunts="A signed sort, which puts the years since 1996 first.")
def across_bit_63() -> Iterator[Draft]:
    yield _times("timestamps", (BIT_63_NS, None), (BIT_63_NS - 1, None))
    yield _times("ranges", (LAST, LAST), (0, LAST))


@family(required.TIE_BREAKS, TOC_SORT, hunts="An end of 0, or one that equals the start, taken for no end.")
def ranges_of_no_duration() -> Iterator[Draft]:
    for name, time in {"epoch": 0, "last": LAST, **LINES}.items():
        yield _times(name, (time, None), (time, time))
        yield _times(f"{name}-alone", (time, time))


@family(required.TIE_BREAKS, TOC_SORT, hunts="A comparison that skips a bit, or subtracts in too few.")
def one_bit_apart() -> Iterator[Draft]:
    yield _times("timestamps", *((1 << bit, None) for bit in reversed(range(63))), (0, None))
    yield _times("ends", *((0, 1 << bit) for bit in reversed(range(31, 63))))
