"""What a command reads, it leaves as it was; what the user has set, it does not pass over."""

import shutil

import pytest

from reference.files import drafting, read_folder
from tests.inspection.using import UPSTREAM, run


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(UPSTREAM / "points", tmp_path / "data")


@pytest.mark.parametrize(
    "arguments",
    [
        "validate data/manifest.json --report data/stac.json",
        "validate data/manifest.json --cache data/cache",
        "run --target exact --dataset data/manifest.json --report data/stac.json",
    ],
)
def test_a_manifest_stands_for_its_whole_folder(data, arguments):
    before = read_folder(data)
    done = run(*arguments.split())
    assert done.status == 2 and "Name another" in done.text, done.text
    assert read_folder(data) == before


@pytest.mark.parametrize("command", ["validate", "inspect"])
def test_a_report_does_not_replace_the_blob_behind_a_link(data, tmp_path, command):
    blob = (data / "stac.json").rename(tmp_path / "blob")
    (data / "stac.json").symlink_to(blob)
    before = blob.read_bytes()
    assert run(command, "data", "--follow-links", "--report", "data/stac.json").status == 2
    assert blob.read_bytes() == before


def test_filling_an_empty_folder_needs_no_right_to_its_parent(tmp_path):
    (out := tmp_path / "out").mkdir()
    with drafting(out) as draft:
        (draft / "a").write_bytes(b"1")
        assert list(tmp_path.iterdir()) == [out]
    assert [each.name for each in out.iterdir()] == ["a"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('\ufeff[Validate]\r\nIgnore = ["stt"]', "Validate"),
        ('[validate]\nignor = ["stt"]', "ignor"),
        ('validate.IGNORE = ["stt"]', "IGNORE"),
    ],
)
def test_a_misspelt_ignore_list_is_named(data, tmp_path, text, named):
    (tmp_path / "conformance.toml").write_bytes(text.encode())
    done = run("validate", "data")
    assert done.status == 2 and f"'{named}' was unexpected" in done.text, done.text


def test_a_faulty_target_does_not_stop_validation(data, tmp_path):
    (tmp_path / "conformance.toml").write_text('# ignore = 1\ncommand = ["go", "--ignore=x"]\ntypo = 1')
    assert run("validate", "data", "--shallow").status == 0
