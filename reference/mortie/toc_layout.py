"""The constants of the toc word and its timescale (§11), shared by `exact` and `fast`."""

from datetime import date

SECOND_NS = 10**9
DAY_NS = 86_400 * SECOND_NS

EPOCH = date(1850, 1, 1)
GPS_EPOCH_NS = 47_486 * DAY_NS
TOC_MAX_NS = 2**63 - 2**32
"""Exclusive."""

START_BITS, END_BITS = 31, 32
Q_START_NS, Q_END_NS = 1 << START_BITS, 1 << END_BITS

HIGH_SHIFT = 32
TIMESTAMP_FLAG = 1 << 31
LOW_MASK = TIMESTAMP_FLAG - 1

TAI_MINUS_GPS = 19
TAI_MINUS_UTC = {
    date(1972, 1, 1): 10,
    date(1972, 7, 1): 11,
    date(1973, 1, 1): 12,
    date(1974, 1, 1): 13,
    date(1975, 1, 1): 14,
    date(1976, 1, 1): 15,
    date(1977, 1, 1): 16,
    date(1978, 1, 1): 17,
    date(1979, 1, 1): 18,
    date(1980, 1, 1): 19,
    date(1981, 7, 1): 20,
    date(1982, 7, 1): 21,
    date(1983, 7, 1): 22,
    date(1985, 7, 1): 23,
    date(1988, 1, 1): 24,
    date(1990, 1, 1): 25,
    date(1991, 1, 1): 26,
    date(1992, 7, 1): 27,
    date(1993, 7, 1): 28,
    date(1994, 7, 1): 29,
    date(1996, 1, 1): 30,
    date(1997, 7, 1): 31,
    date(1999, 1, 1): 32,
    date(2006, 1, 1): 33,
    date(2009, 1, 1): 34,
    date(2012, 7, 1): 35,
    date(2015, 7, 1): 36,
    date(2017, 1, 1): 37,
}
"""Seconds, from 00:00:00 UTC of each day on, as announced in IERS Bulletin C."""
