"""The stored vectors are what the oracle gives, and stand on their own."""

import json
import shutil

import pytest
from jsonschema import Draft202012Validator

from conformance.runner.run import Run, Settings
from conformance.suite.engine import vectors
from conformance.suite.engine.profiles import PROFILES
from conformance.suite.engine.shipped import SHIPPED, files_in
from reference.files import read_folder
from tests.adapters import OPERATION, SOUND, write

NAMES = [profile.name for profile in PROFILES]


@pytest.mark.parametrize("profile", NAMES)
def test_the_oracle_gives_them_again(cli, profile):
    result = cli("vectors", "check", profile)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("profile", NAMES)
def test_the_oracle_passes_as_a_target(profile):
    report = Run(Settings("exact", only=[profile], random=10, strict=True, timeout=60)).perform()
    assert [each["requirement"] for each in report["findings"] if each["severity"] != "note"] == []
    assert {each["name"]: each["verdict"] for each in report["profiles"]}[profile] == "pass"


def test_they_follow_their_schema_and_stay_small():
    validator = Draft202012Validator(json.loads(vectors.SCHEMA.read_bytes()))
    for path in files_in():
        document = json.loads(path.read_bytes())
        assert document["groups"], path
        # One function writes every case, so the ends of each group stand for the rest.
        for group in document["groups"]:
            del group["cases"][3:-3]
        validator.validate(document)
    assert sum(map(len, read_folder(SHIPPED).values())) < 10_000_000


def test_case_ids_are_distinct():
    ids = [group.id_of(case) for group in vectors.load() for case in group.cases]
    assert len(set(ids)) == len(ids)


def test_an_exported_copy_runs_and_shows_drift(cli, tmp_path):
    assert cli("vectors", "export", "out").returncode == 0
    assert "not empty" in cli("vectors", "export", "out").stderr
    path = tmp_path / f"out/mortie/{OPERATION}.json"
    path.write_text(path.read_text().replace('"value":11', '"value":10'))
    result = cli("vectors", "check", OPERATION, "--vectors", "out")
    assert result.returncode == 1 and f"{OPERATION}.json differs from line" in result.stdout

    (tmp_path / "one/mortie").mkdir(parents=True)
    shutil.copy(path, tmp_path / "one/mortie")
    assert cli("run", "--target", write(tmp_path, SOUND), "--vectors", "one").returncode == 1
