"""The oracle against the figures that section 11 prints."""

import pytest

from reference.mortie.exact import timescale, toc
from reference.mortie.toc_layout import GPS_EPOCH_NS, TOC_MAX_NS

GPS, Y2018, LAST = 4102790400000000000, 5301590418000000000, 9223372032559808511

# Section 11.8: the call, the word in hexadecimal and in decimal, its start and end, and the start in UTC.
ROWS = [
    (toc.toc_from_time, [0], 0x0000000080000000, 2147483648, 0, 0, "1850-01-01T00:00:00.000000000"),
    (
        toc.toc_from_time,
        [GPS],
        0x71E014439BE20000,
        8205580801679687680,
        GPS,
        GPS,
        "1980-01-06T00:00:00.000000000",
    ),
    (
        toc.toc_from_time,
        [Y2018],
        0x932610CAE9813400,
        10603180836377408512,
        Y2018,
        Y2018,
        "2018-01-01T00:00:00.000000000",
    ),
    (
        toc.toc_from_time,
        [LAST],
        0xFFFFFFFDFFFFFFFF,
        18446744065119617023,
        LAST,
        LAST,
        "2142-04-11T23:46:54.559808511",
    ),
    (
        toc.toc_from_range,
        [12384901888, 13384901888],
        0x0000000500000004,
        21474836484,
        10737418240,
        17179869184,
        "1850-01-01T00:00:10.737418240",
    ),
    (
        toc.toc_from_range,
        [29064771072, 30064771072],
        0x0000000D00000008,
        55834574856,
        27917287424,
        34359738368,
        "1850-01-01T00:00:27.917287424",
    ),
    (
        toc.toc_merge,
        [21474836484, 55834574856],
        0x0000000500000008,
        21474836488,
        10737418240,
        34359738368,
        "1850-01-01T00:00:10.737418240",
    ),
    (
        toc.toc_merge,
        [2147483648, 8205580801679687680],
        0x0000000038F00A22,
        955255330,
        0,
        4102790401679687680,
        "1850-01-01T00:00:00.000000000",
    ),
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row[2]:016x}")
def test_conformance_table(row):
    function, inputs, hexadecimal, decimal, start, end, utc = row
    assert function(*inputs) == hexadecimal == decimal
    assert toc.toc_decode(decimal) == (start, end)
    assert timescale.time_to_utc(start) == utc
    assert timescale.time_from_utc(utc) == start


def test_constants():
    assert GPS_EPOCH_NS == 4_102_790_400_000_000_000 == timescale.time_from_gps(0)
    assert TOC_MAX_NS == 9_223_372_032_559_808_512


def test_validity_has_the_stated_bounds_on_the_codes():
    assert toc.toc_is_valid(2**32 - 3 << 32 | 2**32 - 1)
    assert not toc.toc_is_valid(2**32 - 2 << 32 | 2**31)
    for end in (0, 1, 2, 2**31 - 1):
        for start in {0, max(2 * end - 1, 0), 2 * end}:
            assert toc.toc_is_valid(start << 32 | end) == (start <= 2 * end - 1)


def test_the_word_0():
    assert toc.toc_from_range(0, 0) == 1
    assert toc.toc_decode(0) == (0, 0)
    assert not toc.toc_overlaps(0, 0, TOC_MAX_NS)
    assert toc.toc_contains(0, 0, 1)
    assert not toc.toc_contains(0, 0, 0)


def test_bit_63_is_set_from_2_to_the_62():
    assert [toc.toc_from_time(time) >> 63 for time in (2**62 - 1, 2**62)] == [0, 1]


def test_the_last_nine_seconds_of_1971_alias_into_1972():
    def round_trip(second):
        return timescale.time_to_utc(timescale.time_from_utc(f"1971-12-31T23:59:{second}"))

    assert round_trip("50.999999999") == "1971-12-31T23:59:50.999999999"
    assert round_trip("51.000000000") == "1972-01-01T00:00:00.000000000"
    assert round_trip("59.999999999") == "1972-01-01T00:00:08.999999999"


def test_an_inserted_second_is_rendered_in_the_next():
    before = timescale.time_from_utc("2016-12-31T23:59:59.500000000")
    assert {timescale.time_to_utc(before + step * 10**9) for step in (1, 2)} == {
        "2017-01-01T00:00:00.500000000"
    }
