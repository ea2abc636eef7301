"""The profile hive-writer, run on the real writer."""

import sys

import pytest

from conformance.runner.run import Run, Settings

# Each is described, with a reproduction, in the report of upstream's faults.
KNOWN = {
    ("mortie/6.1/written-data", "error"),
    ("mortie/6.3/append-keeps", "error"),
    ("mortie/6.3/label-grammar", "error"),
    ("mortie/6.1/undeclared-sidecar", "warning"),
    ("mortie/7/encoding-present", "warning"),
}


@pytest.mark.zagg
def test_zagg_fails_only_where_it_is_known_to():
    report = Run(Settings("zagg", python=sys.executable, only=["hive-writer"], random=20)).perform()
    (profile,) = (each for each in report["profiles"] if each["name"] == "hive-writer")
    assert report["complete"]
    assert {(each["requirement"], each["severity"]) for each in report["findings"]} == KNOWN
    assert profile["missing"] == ["capability hive-write-3", "capability hive-write-grouping"]
