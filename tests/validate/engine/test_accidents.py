"""What moving files leaves in place of an object is named."""

import gzip
import shutil

import pytest

from conformance.errors import CannotRun
from conformance.progress import Silent
from conformance.validate.engine.accidents import accident_of
from conformance.validate.engine.detection import detect
from conformance.validate.engine.driver import drive
from conformance.validate.engine.request import Request, Result
from reference.address import Access
from reference.files import read_folder, write_folder
from reference.storage import MemoryStore
from tests.installing import ROOT
from tests.validate.hive.faults import v1

DATA = ROOT / "tests/upstream/data"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"4d" * 32 + b"\nsize 12345\n"
ACCIDENTS = {
    "Git LFS pointer": lambda data: POINTER,
    "empty": lambda data: b"",
    "HTML page": lambda data: b"\r\n<!DOCTYPE html><html><body>Sign in</body></html>",
    "gzip": gzip.compress,
}
STT = read_folder(DATA / "points")
BUNDLE = {"a.sttb": (DATA / "points-paged.sttb").read_bytes()}
VICTIMS = [(STT, "manifest.json"), (STT, ".sttp"), (STT, ".sttd"), (STT, "stac.json"), (BUNDLE, ".sttb")]
VICTIMS += [
    (dict(v1()), end)
    for end in ("morton_hive.json", ".zarr/zarr.json", "morton/zarr.json", "coverage.moc", "morton/c/0")
]


def messages(folder, objects):
    write_folder(folder, objects)
    location = folder / "a.sttb" if "a.sttb" in objects else folder
    drive(Request(str(location)), result := Result(), Silent())
    return [sample["message"] for tally in result.findings.tallies.values() for sample in tally.samples]


@pytest.mark.parametrize("name", ACCIDENTS)
@pytest.mark.parametrize(("objects", "end"), VICTIMS, ids=[end for _, end in VICTIMS])
def test_a_replaced_object_is_named(tmp_path, objects, end, name):
    key = next(key for key in objects if key.endswith(end))
    said = " ".join(messages(tmp_path, objects | {key: ACCIDENTS[name](objects[key])}))
    assert (name in said) == (name != "gzip" or "/c/" not in key), said
    assert "UTF-8" not in said and "Expecting" not in said


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_is_to_be_unpacked(tmp_path, form):
    archive = shutil.make_archive(tmp_path / "data", form, DATA / "points")
    for location in (archive, tmp_path):
        with pytest.raises(CannotRun, match="unpack"):
            detect(str(location), Access())


def test_a_chunk_that_never_arrived_is_named(tmp_path):
    objects = dict(v1())
    chunks = [key for key in objects if key.endswith("/c/0")]
    assert chunks
    for number, lost in enumerate(chunks):
        rest = {key: data for key, data in objects.items() if key != lost}
        assert any("chunk c/0 is missing" in text for text in messages(tmp_path / str(number), rest)), lost


def test_no_real_object_looks_like_an_accident(corpus):
    for folder in (DATA, corpus / "hive", corpus / "stt"):
        store = MemoryStore(read_folder(folder))
        assert [key for key in store.objects if accident_of(store, key)] == []
