"""Random times, words and windows, aimed at the edges."""

from random import Random

from conformance.suite.mortie.words.draws import any_bits, rarely
from reference.mortie.exact import timescale, toc
from reference.mortie.layout import WORD_BITS
from reference.mortie.toc_layout import GPS_EPOCH_NS, Q_END_NS, Q_START_NS, SECOND_NS, TOC_MAX_NS

BIT_63_NS = 2**62
"""From this time on, a word has its top bit set."""
LARGEST = 2**WORD_BITS - 1

_NUDGES = (0, 1, -1, Q_START_NS, -Q_START_NS, Q_END_NS, -Q_END_NS)


def near(rng: Random, time: int) -> int:
    """An encodable time on or beside a line of either grid close to `time`."""
    grid = rng.choice((1, Q_START_NS, Q_END_NS))
    return min(max(time - time % grid + rng.choice(_NUDGES) + rng.choice((0, -1, 1)), 0), TOC_MAX_NS - 1)


def any_time(rng: Random) -> int:
    if rng.randrange(3) == 2:
        return near(rng, rng.choice((0, 2**53, GPS_EPOCH_NS, BIT_63_NS, TOC_MAX_NS)))
    return near(rng, rng.randrange(TOC_MAX_NS))


def any_integer(rng: Random) -> int:
    """Mostly an encodable time; otherwise one outside the span."""
    if not rarely(rng):
        return any_time(rng)
    return rng.choice((-1 - any_bits(rng, 62), TOC_MAX_NS + any_bits(rng, rng.choice((1, 32, 64)))))


def any_interval(rng: Random, around: int) -> tuple[int, int]:
    one, other = near(rng, around), near(rng, around) if rng.randrange(3) else any_time(rng)
    return min(one, other), max(one, other)


def any_word(rng: Random, around: int) -> int:
    if rng.randrange(2):
        return toc.toc_from_range(*any_interval(rng, around))
    return toc.toc_from_time(near(rng, around))


def any_pattern(rng: Random, around: int) -> int:
    return any_bits(rng, WORD_BITS) if rarely(rng) else any_word(rng, around)


def any_words(rng: Random) -> list[int]:
    """Valid words with repeats, and rarely none."""
    around = any_time(rng)
    pool = [any_word(rng, around) for _ in range(rng.randint(1, 4))]
    return [] if rarely(rng) else [rng.choice(pool) for _ in range(rng.randint(1, 6))]


def any_window(rng: Random, word: int) -> tuple[int, int]:
    """Bounds on and beside those of the word; rarely inverted, or open-ended."""
    bounds = [min(max(bound + step, 0), LARGEST) for bound in toc.toc_decode(word) for step in (0, -1, 1)]
    start, end = sorted(rng.choice((*bounds, any_time(rng))) for _ in range(2))
    if rarely(rng):
        return rng.choice(((end, start), (start, LARGEST)))
    return start, end


def any_count(rng: Random) -> int:
    """Nanoseconds from the epoch, often within seconds of a step of the leap table on either scale."""
    if rng.randrange(2):
        return any_time(rng)
    step, offset = rng.choice(timescale.STEPS)
    return step + rng.choice((0, offset)) + rng.randint(-10, 2) * SECOND_NS + rng.choice((0, -1, 1))


def any_utc(rng: Random) -> str:
    if rarely(rng):
        return f"{rng.randint(1, 9999):04}-06-15T12:00:00.000000000"
    return timescale.utc_label(any_count(rng))
