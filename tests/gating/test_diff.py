import json

import pytest

from conformance.report.difference import differences
from conformance.runner.run import Run, Settings
from tests.adapters import INVALID_PREFIX, LENIENT, PREFIX, SOUND, VALID, write, wrong_for
from tests.gating.test_baseline import result as report_of

SOURCES = {
    "sound": SOUND + VALID,
    "lenient": LENIENT,
    "wrong": wrong_for(3) + VALID,
    "less": VALID,
    "none": "",
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name, source in SOURCES.items():
        (folder / f"{name}.json").write_text(json.dumps(Run(Settings(write(folder, source))).perform()))
    return folder


@pytest.mark.parametrize(
    ("old", "new", "status", "lines"),
    [
        ("wrong", "wrong", 0, ["0 regressions, 0 other changes."]),
        ("wrong", "sound", 0, [f"fixed    {PREFIX}"]),
        ("lenient", "wrong", 1, [f"broke    {PREFIX}", f"fixed    {INVALID_PREFIX}"]),
        ("wrong", "less", 1, ["dropped  words: the target now lacks word_base_cell"]),
        ("wrong", "none", 2, ["incomplete"]),
        ("wrong", "absent", 2, ["absent.json"]),
    ],
)
def test_diff(cli, reports, old, new, status, lines):
    result = cli("diff", f"{old}.json", f"{new}.json", cwd=reports)
    assert result.returncode == status
    assert all(line in result.stdout + result.stderr for line in lines)
    assert new != "less" or "fixed" not in result.stdout


def test_a_case_that_fails_under_another_requirement_is_not_fixed():
    old, new = report_of({PREFIX: {"a": "1"}}), report_of({INVALID_PREFIX: {"a": "2"}})
    assert [each.label for each in differences(old, new, strict=False)] == ["broke"]
