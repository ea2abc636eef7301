"""Upstream's programs take what we make."""

import json

import pytest

from reference.files import read_folder, write_folder
from reference.storage import LocalStore
from reference.stt.bundle import pack_bundle, unpack_bundle
from reference.stt.writer import write_dataset
from tests.reference.stt import samples
from tests.upstream import census
from tests.upstream.builds import DATA, STORED, run

pytestmark = pytest.mark.upstream


@pytest.fixture(params=samples.ALL)
def written(request, tmp_path):
    write_folder(tmp_path / "ours", write_dataset(*samples.ALL[request.param]))
    return tmp_path / "ours"


def test_stt_validate_accepts_what_we_write(written):
    run("stt-validate", written)


def test_bundles_pass_both_ways(written, tmp_path):
    files = {key: data for key, data in read_folder(written).items() if key != "stac.json"}
    ours, theirs = tmp_path / "ours.sttb", tmp_path / "theirs.sttb"
    ours.write_bytes(pack_bundle(LocalStore(written)))
    run("stt-validate", ours)
    run("stt-bundle", "unpack", ours, "-o", tmp_path / "unpacked")
    assert read_folder(tmp_path / "unpacked") == files
    run("stt-bundle", "pack", written, "-o", theirs)
    assert unpack_bundle(theirs.read_bytes()) == files


@pytest.mark.parametrize("build", STORED, ids=lambda build: build.name)
def test_the_stored_data_is_what_the_script_makes(build, fresh):
    assert read_folder(fresh(build)) == read_folder(DATA / build.name)


def test_the_census_is_current():
    assert census.take() == json.loads(census.RECORD.read_bytes()), "run: python -m tests.upstream.census"
