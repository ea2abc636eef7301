import os
import subprocess
import sys

import pytest

from conformance.errors import CannotRun
from conformance.validate.engine.detection import detect
from conformance.validate.hive import STORE
from conformance.validate.stt import BUNDLE, DATASET
from reference.address import Access
from reference.files import write_folder

FILES = {
    "stt/manifest.json": b"not even JSON",
    "stt/older.json": b'{"format": "stt-packed"}',
    "stt/packs/a.sttp": b"",
    "stt/unrelated/notes.txt": b"",
    "lost-stt/packs/a.sttp": b"",
    "bundles/empty.sttb": b"",
    "bundles/download": b"STTB\x01",
    "bundles/package.json": b"{}",
    "products/a/morton_hive.json": b"{}",
    "products/a/-4/1/-41.zarr/zarr.json": b"{}",
    "published/manifest.json": b'{"name": "a web app"}',
    "published/a/morton_hive.json": b"{}",
    "lost-hive/4/112/4112.zarr/zarr.json": b"{}",
    "lost-products/a/4/4.zarr/zarr.json": b"{}",
    "pyramid/1/1/0.png": b"",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data").resolve() / "all" / "kinds"
    write_folder(folder, FILES)
    (folder / "empty").mkdir()
    (folder / "latest.sttb").symlink_to("bundles/download")
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    return folder


@pytest.mark.parametrize(
    ("given", "found", "folder", "entry"),
    [
        ("stt", DATASET, "stt", "manifest.json"),
        ("stt/packs/..", DATASET, "stt", "manifest.json"),
        ("stt/manifest.json", DATASET, "stt", "manifest.json"),
        ("stt/older.json", DATASET, "stt", "older.json"),
        ("lost-stt", DATASET, "lost-stt", "manifest.json"),
        ("bundles/empty.sttb", BUNDLE, "bundles", "empty.sttb"),
        ("bundles/download", BUNDLE, "bundles", "download"),
        ("latest.sttb", BUNDLE, "bundles", "download"),
        ("products", STORE, "products", None),
        ("published", STORE, "published", None),
        ("products/a/", STORE, "products/a", None),
        ("products/a/morton_hive.json", STORE, "products/a", None),
        ("lost-hive", STORE, "lost-hive", None),
        ("lost-products", STORE, "lost-products", None),
    ],
)
def test_recognises(root, given, found, folder, entry):
    dataset = detect(f"{root}/{given}", Access())
    assert (dataset.kind, dataset.store.location) == (found, str(root / folder))
    assert entry in (None, dataset.entry)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("products/a/-4", "inside the hive store at .*/products/a. "),
        ("products/a/-4/1/-41.zarr", "inside the hive store at .*/products/a. "),
        ("products/a/-4/1/-41.zarr/zarr.json", "inside the hive store at .*/products/a. "),
        ("stt/packs", "inside the STT dataset at .*/stt. "),
        ("stt/packs/a.sttp", "inside the STT dataset at .*/stt. "),
        ("stt/unrelated", "has neither"),
        ("pyramid", "has neither"),
        ("bundles", "Did you mean .*/bundles/empty.sttb"),
        ("bundles/package.json", "not a manifest or a bundle"),
        ("pipe", "not a manifest or a bundle"),
        ("empty", "is empty"),
        ("absent", "No such file"),
        ("loop", "Cannot open"),
    ],
)
def test_refuses_with_a_next_step(root, given, message):
    with pytest.raises(CannotRun, match=message):
        detect(f"{root}/{given}", Access())


def test_the_declarations_load_no_library_of_any_kind():
    code = "import sys; from conformance.validate.engine.kind import kinds; kinds(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"conformance.validate.hive", "conformance.validate.stt"} <= set(loaded)
    assert not {"numpy", "pyarrow", "zarr", "numcodecs", "h3", "obstore", "zstandard"} & set(loaded)
