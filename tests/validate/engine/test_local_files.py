"""How files lie on a disk is no fault of the data."""

import hashlib

import pytest

from reference.files import write_folder
from reference.storage import LocalStore, Unreachable
from tests.remote.test_faults import objects_of
from tests.validate.hive.specimen import Specimen


def cached(root, objects):
    """As Hugging Face and DVC keep a dataset."""
    names = {key: hashlib.sha256(data).hexdigest() for key, data in objects.items()}
    write_folder(root / "blobs", {names[key]: data for key, data in objects.items()})
    for key, name in names.items():
        (root / "data" / key).parent.mkdir(parents=True, exist_ok=True)
        (root / "data" / key).symlink_to(root / "blobs" / name)
    return root / "data"


@pytest.mark.parametrize("kind", ["stt", "hive"])
def test_links_into_a_cache_are_followed_only_on_request(cli, tmp_path, kind):
    refused = cli("validate", cached(tmp_path, objects_of(kind)))
    assert refused.returncode == 2 and "--follow-links" in refused.stderr
    assert cli("validate", "data", "--follow-links", "--report", "r.json").returncode == 0
    assert "--follow-links" in (tmp_path / "r.json").read_text()
    assert cli("validate", cached(tmp_path / "bad", objects_of(kind, True)), "--follow-links").returncode == 1


def test_a_link_to_a_folder_is_walked_once(tmp_path):
    write_folder(tmp_path / "elsewhere", {"in/a": b"a"})
    (tmp_path / "data").mkdir()
    (tmp_path / "data/4").symlink_to("../elsewhere")
    (tmp_path / "elsewhere/in/up").symlink_to("..")
    assert sorted(LocalStore(tmp_path / "data", follow_links=True).keys("")) == ["4/in/a", "4/in/up"]
    for ask in (lambda store: list(store.keys("")), lambda store: store.size("4/absent")):
        with pytest.raises(Unreachable, match="--follow-links"):
            ask(LocalStore(tmp_path / "data"))


def test_names_are_utf8_whatever_the_locale(cli, tmp_path, monkeypatch):
    store = Specimen().unhashed()
    for key in [key for key in store if key.startswith(store.key("{leaf}/4/count/"))]:
        store[key.replace("count", "température")] = store[key]
    write_folder(tmp_path / "données", store)
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    done = cli("validate", "données", "-v", "--report", "r.json")
    assert done.returncode == 0, done.stdout + done.stderr
