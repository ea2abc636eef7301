import os

import pytest

from conformance.errors import CannotRun
from conformance.validate.engine.detection import Format, detect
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
        ("stt", Format.STT, "stt", "manifest.json"),
        ("stt/packs/..", Format.STT, "stt", "manifest.json"),
        ("stt/manifest.json", Format.STT, "stt", "manifest.json"),
        ("stt/older.json", Format.STT, "stt", "older.json"),
        ("lost-stt", Format.STT, "lost-stt", "manifest.json"),
        ("bundles/empty.sttb", Format.BUNDLE, "bundles", "empty.sttb"),
        ("bundles/download", Format.BUNDLE, "bundles", "download"),
        ("latest.sttb", Format.BUNDLE, "bundles", "download"),
        ("products", Format.HIVE, "products", None),
        ("published", Format.HIVE, "published", None),
        ("products/a/", Format.HIVE, "products/a", None),
        ("products/a/morton_hive.json", Format.HIVE, "products/a", None),
        ("lost-hive", Format.HIVE, "lost-hive", None),
        ("lost-products", Format.HIVE, "lost-products", None),
    ],
)
def test_recognises(root, given, found, folder, entry):
    dataset = detect(f"{root}/{given}", Access())
    assert (dataset.format, dataset.store.location) == (found, str(root / folder))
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
