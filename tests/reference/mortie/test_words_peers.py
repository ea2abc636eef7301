"""The oracle's words, ranks and timescale against data and programs that others wrote."""

import json
from datetime import date
from random import Random

import numpy as np
import pytest

from reference.mortie import fast
from reference.mortie.exact import ranks, strings, timescale, words
from reference.mortie.toc_layout import TAI_MINUS_UTC


def test_golden_file(corpus):
    records = json.loads((corpus / "mortie/packed_u64_golden.json").read_bytes())["records"]
    assert len(records) == 1080
    for each in records:
        word = each["word"]
        assert words.pack(each["base_cell"], each["tuples"]) == word
        assert words.unpack(word) == (each["decoded_base_cell"], tuple(each["tuples"]), False)
        assert words.from_nested(each["nested"], each["order"]) == word
        assert words.to_nested(word) == (each["roundtrip_nested"], each["roundtrip_depth"])
        assert strings.to_decimal(word) == each["decimal_repr"]
        assert strings.from_decimal(each["decimal_repr"]) == word
    column = {key: [each[key] for each in records] for key in records[0]}
    assert fast.from_nested(column["nested"], column["order"]).tolist() == column["word"]
    assert fast.to_decimal(column["word"]).tolist() == column["decimal_repr"]
    assert fast.from_decimal(column["decimal_repr"]).tolist() == column["word"]


def test_ranks_are_healpys_at_every_depth():
    healpy, rng = pytest.importorskip("healpy"), Random(0)
    for depth in range(30):
        for rank in (0, 4**depth - 1, *(rng.randrange(4**depth) for _ in range(20))):
            x, y = ranks.rank_to_xy(rank, depth)
            assert (x, y, 0) == healpy.pix2xyf(2**depth, rank, nest=True)
            assert ranks.xy_to_rank(x, y, depth) == healpy.xyf2pix(2**depth, x, y, 0, nest=True)


def test_the_leap_table_is_erfas():
    erfa = pytest.importorskip("erfa")
    rows = {
        date(year, month, 1): tai for year, month, tai in erfa.leap_seconds.get().tolist() if year >= 1972
    }
    assert rows == TAI_MINUS_UTC


def test_utc_to_gps_agrees_with_erfa_around_every_step():
    erfa = pytest.importorskip("erfa")

    def tai_seconds(utc):
        fields = np.datetime64(utc).item().timetuple()[:6]
        return np.array(erfa.utctai(*erfa.dtf2d("UTC", *fields))) * 86400

    start = "1980-01-06T00:00:00"
    for day in list(TAI_MINUS_UTC)[1:]:
        for step in (-86400, -1, 0, 1):
            utc = str(np.datetime64(day, "s") + step)
            elapsed = round((tai_seconds(utc) - tai_seconds(start)).sum())
            ours = timescale.time_from_utc(f"{utc}.000000000") - timescale.time_from_gps(0)
            assert ours == elapsed * 10**9
