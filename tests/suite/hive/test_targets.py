"""The hive profiles, run on the reference and on the real libraries."""

from collections import defaultdict

import pytest

from conformance.runner.run import Run, Settings

PROFILES = ["hive-names", "coverage", "hive-reader"]

# Each is described, with a reproduction, in the report of upstream's faults.
MOCZARR_FAILS = {
    "mortie/1/tail-suffix": {"order28", "order29"},
    "mortie/6.1/digit-path": {"order30", "version2-order30-by3", "version2-order30-by4"},
    "mortie/6.1/manifest": {"no-dataset"},
    "mortie/6.1/overview-role": {"named-as-a-leaf"},
    "mortie/6.3/all-stays-readable": {"all"},
    "mortie/6.3/label-grammar": {
        "final-newline",
        "version2-final-newline",
        "32-and-newline",
        "all-and-newline",
    },
    "mortie/6.5/product-name": {"final-newline", "192-and-newline"},
    "mortie/7.3/endpoint-string": {
        "last-digit-5",
        "last-digit-9",
        "inner-digit-0",
        "inner-digit-5",
        "first-ends-in-0",
        "digit-0",
        "in-a-later-range",
        "arabic-indic-digit",
        "fullwidth-digit",
        "null",
        "numbers",
        "packed-words",
        "word-seen-as-int64",
        *(
            f"{fault}-{place}"
            for fault in ("first-digit-0", "one-cell-digit-5")
            for place in ("first", "between", "last")
        ),
    },
    "mortie/7.3/required-keys": {"ranges-is-an-object", "ranges-is-empty-text"},
    "mortie/7.3/range-run": {"two-characters"},
    "mortie/9/one-convention": {"authalic-first", "spherical-first", "mixed"},
}


def run(target, random=0, only=PROFILES):
    report = Run(Settings(target, only=only, random=random, large=False)).perform()
    assert report["complete"]
    failed = defaultdict(set)
    for finding in report["findings"]:
        for place, _ in finding["listed"] if finding["severity"] != "note" else ():
            failed[finding["requirement"]].add(place.partition(" via ")[0].rpartition("/")[2])
    return {each["name"]: each["verdict"] for each in report["profiles"] if each["cases"]}, failed


def test_mortie_is_right_in_the_part_that_it_has():
    pytest.importorskip("mortie")
    assert run("mortie", random=100, only=["hive-names"]) == ({"hive-names": "partial"}, {})


def test_moczarr_fails_only_where_it_is_known_to():
    pytest.importorskip("moczarr")
    assert run("moczarr") == (dict.fromkeys(PROFILES, "fail"), MOCZARR_FAILS)
