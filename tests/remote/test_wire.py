"""The harness's own server, as clients other than ours may use it."""

from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from conformance.report.findings import Severity
from conformance.runner.serving import serving
from conformance.suite.engine.operation import Fetch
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
