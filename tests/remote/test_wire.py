"""The harness's own server, as clients other than ours may use it."""

import gzip
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from conformance.report.findings import Severity
from conformance.runner.serving import serving
from conformance.suite.engine.operation import Fetch
from conformance.suite.stt.hosts import Habit
from conformance.suite.stt.wire_cases import large, three_packs
from conformance.validate import stt
from conformance.validate.engine.plan import Job
from reference.storage import MemoryStore
from tests.remote import servers

DATA = bytes(range(10))


@pytest.mark.parametrize(
    ("method", "key", "header", "status", "body", "logged"),
    [
        ("GET", "a", None, 200, DATA, Fetch("a", [range(10)])),
        ("HEAD", "a", None, 200, b"", Fetch("a", ())),
        ("GET", "a?v=1", "bytes=2-3", 206, DATA[2:4], Fetch("a", [range(2, 4)])),
        ("GET", "a", "bytes=8-", 206, DATA[8:], Fetch("a", [range(8, 10)])),
        ("GET", "a", "bytes=-3", 206, DATA[7:], Fetch("a", [range(7, 10)])),
        ("GET", "a", "bytes=8-99", 206, DATA[8:], Fetch("a", [range(8, 100)])),
        ("GET", "a", "bytes=10-11", 416, b"", Fetch("a", [range(10, 12)])),
        ("GET", "a", "bytes=0-0, 4-5", 200, DATA, Fetch("a", [range(1), range(4, 6)])),
        ("GET", "%2e%2e/outside", None, 404, b"", Fetch("../outside", ())),
    ],
)
def test_serves_and_logs(tmp_path, method, key, header, status, body, logged):
    (tmp_path / "dataset").mkdir()
    (tmp_path / "dataset/a").write_bytes(DATA)
    (tmp_path / "outside").write_bytes(DATA)
    with serving(str(tmp_path / "dataset")) as (url, fetches):
        connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
        connection.request(method, f"{urlsplit(url).path}/{key}", headers={"Range": header} if header else {})
        with connection.getresponse() as reply:
            assert (reply.status, reply.read()) == (status, body)
    assert fetches == [replace(logged, sent=len(body))]


@pytest.mark.parametrize("specimen", [large, three_packs])
def test_the_served_datasets_are_valid(specimen):
    job = Job(MemoryStore(specimen().files))
    stt.validate(job)
    assert job.findings.checked and not job.findings.broken(Severity.ERROR)


def test_the_reference_passes_whatever_proxy_is_set(cli, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://{servers.HOST}:{servers.free_port()}")
    done = cli("run", "--target", "exact", "--only", "stt-http", "--strict", "--no-large")
    assert done.returncode == 0, done.stdout


def _get(url, key, **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request("GET", f"{urlsplit(url).path}/{key}", headers=headers)
    with connection.getresponse() as reply:
        return reply.headers, reply.read()


@pytest.mark.parametrize("habit", [Habit.GZIPS, Habit.STREAMS])
@pytest.mark.parametrize(
    ("key", "headers", "compressed"),
    [
        ("manifest.json", {"Accept-Encoding": "br, GZIP;q=0.5"}, True),
        ("manifest.json", {"Accept-Encoding": "gzip;q=0"}, False),
        ("manifest.json", {"Accept-Encoding": "identity"}, False),
        ("manifest.json", {"Accept-Encoding": "gzip", "Range": "bytes=0-"}, False),
        ("a", {"Accept-Encoding": "gzip"}, False),
    ],
)
def test_only_a_whole_manifest_is_gzipped_and_only_on_offer(tmp_path, habit, key, headers, compressed):
    (tmp_path / key).write_bytes(DATA)
    with serving(str(tmp_path), habit) as (url, _):
        stated, body = _get(url, key, **headers)
    assert (gzip.decompress(body) if compressed else body) == DATA
    assert stated["Content-Encoding"] == ("gzip" if compressed else None)
    assert stated["Content-Length"] == (None if compressed and habit is Habit.STREAMS else str(len(body)))


@pytest.mark.parametrize("size", [0, 1, 2, 10])
def test_a_lagging_host_sends_every_byte(tmp_path, size):
    (tmp_path / "a").write_bytes(DATA[:size])
    with serving(str(tmp_path), Habit.LAGS) as (url, _):
        assert _get(url, "a")[1] == DATA[:size]
