"""The remote store behaves as the local one does, against real servers."""

import gzip
import pickle
import socket
import urllib.request

import pytest

from reference.address import Access
from reference.limits import JSON_BYTES, Limit, OverLimit
from reference.remote import open_store
from reference.storage import MemoryStore, Missing, Refused, Unreachable
from tests.remote import servers

OBJECTS = {
    "a.sttp": bytes(range(200)),
    "empty": b"",
    "in/deep/b": b"b",
    "in/x y%41+é#?.json": b"{}",
    "inner": b"i",
}
RANGES = [(0, 8), (0, 200), (190, 50), (200, 1), (500, 5), (5, 0), (1, 1 << 64), (1 << 64, 1)]


@pytest.fixture(scope="module")
def published(web):
    web.publish("two words", OBJECTS | {f"{key}.gz": gzip.compress(data) for key, data in OBJECTS.items()})
    return lambda site="good": web.url("two%20words", site)


@pytest.fixture(scope="module")
def in_bucket(bucket):
    return open_store(bucket.upload("two words", OBJECTS), Access(endpoint=bucket.endpoint))


@pytest.fixture(params=["good", "no-ranges", "gzip", "always-gzip", "front-page", "all-html", "s3"])
def store(request):
    if request.param == "s3":
        return request.getfixturevalue("in_bucket")
    return open_store(request.getfixturevalue("published")(request.param), Access())


def test_reads_what_is_stored(store):
    store = pickle.loads(pickle.dumps(store))
    for key, data in OBJECTS.items():
        assert (store.size(key), store.read(key, JSON_BYTES)) == (len(data), data)
    for key in ("a.sttp", "empty"):
        for start, length in RANGES:
            assert store.read_range(key, start, length) == OBJECTS[key][start : start + length]
    with pytest.raises(OverLimit):
        store.read("a.sttp", Limit("tiny", 199, "bytes"))


@pytest.mark.parametrize("key", ["absent", "../two words/empty", "/empty", "in//deep/b", "a\n", "\ud800"])
def test_an_absent_or_bad_key_is_missing(store, key):
    answer = Refused if key == "absent" and "front-page" in store.location else Missing
    for read in (
        store.size,
        lambda key: store.read(key, JSON_BYTES),
        lambda key: store.read_range(key, 0, 1),
    ):
        with pytest.raises(answer):
            read(key)


def test_lists_as_a_folder_does_despite_folder_markers(bucket, in_bucket):
    for marker in ("", "in/", "in/deep/"):
        url = f"{bucket.endpoint}/data/two%20words/{marker}"
        urllib.request.urlopen(urllib.request.Request(url, method="PUT"), timeout=60).close()
    model = MemoryStore(OBJECTS)
    for folder in ("", "in", "in/deep", "absent"):
        assert in_bucket.children(folder) == model.children(folder)
        assert sorted(in_bucket.keys(folder)) == sorted(model.keys(folder))


def test_lists_past_one_page(bucket):
    objects = {f"wide/{index:04}": b"" for index in range(1005)}
    store = open_store(bucket.upload("paged", objects), Access(endpoint=bucket.endpoint))
    assert (
        list(store.keys("wide"))
        == [f"wide/{child.name}" for child in store.children("wide")]
        == list(objects)
    )


def test_anonymous_access_reads_only_what_is_public(bucket, in_bucket):
    access = Access(anonymous=True, endpoint=bucket.endpoint)
    assert open_store(bucket.upload("public", {"a": b"a"}, public=True), access).read("a", JSON_BYTES) == b"a"
    with pytest.raises(Refused, match="403"):
        open_store(in_bucket.location, access).read("a.sttp", JSON_BYTES)


def test_the_endpoint_comes_from_the_flag_and_else_from_the_environment(bucket, monkeypatch):
    location = bucket.upload("endpoints", {"a": b"a"})
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://{servers.HOST}:{servers.free_port()}")
    assert open_store(location, Access(endpoint=bucket.endpoint)).size("a") == 1
    monkeypatch.delenv("AWS_ENDPOINT_URL_S3")
    monkeypatch.setenv("AWS_ENDPOINT_URL", bucket.endpoint)
    assert open_store(location).size("a") == 1


def test_an_absent_bucket_is_not_an_empty_folder(bucket):
    with pytest.raises(Unreachable, match="NoSuchBucket"):
        open_store("s3://absent/x", Access(endpoint=bucket.endpoint)).children("")


def test_credentials_in_a_url_are_sent_and_never_shown(published):
    def locations(word):
        return f"{published('signed')}?signature={word}", published("login").replace("://", f"://ali:{word}@")

    for location in locations("open-sesame"):
        store = open_store(location)
        assert store.read_range("a.sttp", 1, 1) == b"\1" and "sesame" not in store.location + repr(
            store.address
        )
    for location in locations("open-barley"):
        with pytest.raises(Refused, match=r"40[13]") as refusal:
            open_store(location).read("a.sttp", JSON_BYTES)
        assert "barley" not in str(refusal.value)


def test_a_failing_silent_or_absent_server_is_unreachable(published):
    hasty = Access(timeout=0.2)
    with pytest.raises(Unreachable, match=r"503|timed out"):
        open_store(published("packs-failing"), hasty).read_range("a.sttp", 0, 1)
    with socket.create_server((servers.HOST, 0)) as silent:
        store = open_store(f"http://{servers.HOST}:{silent.getsockname()[1]}/x?signature=open-sesame", hasty)
        with pytest.raises(Unreachable, match="timed out"):
            store.size("a")
    with pytest.raises(Unreachable, match="Connection refused") as failure:
        store.size("a")
    assert "sesame" not in str(failure.value)


@pytest.mark.parametrize(("scheme", "setting"), [("gs", "base_url"), ("az", "endpoint")])
def test_other_providers_take_our_settings(scheme, setting, monkeypatch, tmp_path):
    """Making a client sends nothing."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AZURE_STORAGE_ACCOUNT_NAME", "account")
    endpoint = f"http://{servers.HOST}:{servers.free_port()}"
    config = open_store(f"{scheme}://data/x", Access(anonymous=True, endpoint=endpoint))._client.config
    assert (config[setting], config["skip_signature"]) == (endpoint, "true")
