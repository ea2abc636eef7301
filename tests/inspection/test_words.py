import pytest

from reference.mortie.exact import geometry, timescale, toc
from reference.mortie.exact.strings import from_decimal
from tests.inspection.using import inspected, run


def readings(given):
    return {each["name"]: each for each in inspected("--word", given)["word"]["readings"]}


def test_a_word_in_each_spelling_is_its_id():
    word = from_decimal("-31123")
    assert list(readings("-31123")) == ["decimal id"]
    for given in (word, hex(word), word - 2**64, f' "{word:_}" '):
        cell = readings(given)["morton word"]
        assert (cell["id"], cell["order"], cell["base_cell"]) == ("-31123", 4, 8)


def test_a_point_is_where_it_was_binned():
    cell = readings(geometry.point_at(-33.5, -70.25))["morton word"]
    assert cell["is_point"] and cell["centre"] == pytest.approx({"lon": -70.25, "lat": -33.5}, abs=1e-6)
    assert readings(cell["id"])["decimal id"]["word"] == cell["word"]


def test_a_toc_word_gives_its_time():
    time = timescale.time_from_utc(utc := "2019-05-14T02:11:05.877187584")
    assert readings(toc.toc_from_time(time))["toc word"]["time"] == f"{utc}Z"
    span = readings(toc.toc_from_range(time, time + 10**12))["toc word"]
    assert span["is_range"] and span["start"] <= f"{utc}Z" < span["end"]


def test_what_is_no_word_says_why():
    assert [len(inspected("--word", each, status=1)["notes"]) for each in (0, 2**64 - 1)] == [2, 2]
    for given in (2**64, "41p", "", "9" * 5000):
        done = run("inspect", "--word", given)
        assert done.status == 2 and "no 64-bit number" in done.text
