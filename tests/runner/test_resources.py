"""Memory and bytes served, seen from outside. The mutants hold the plain cases."""

import socket
from urllib.parse import urlsplit

from conformance.forge.sparse import Hole, Sparse
from conformance.runner.run import Run, Settings
from conformance.runner.serving import serving
from conformance.suite.stt.wire import READ_AHEAD_BYTES
from tests.adapters import errors, write

BOMB = "stt/11/blob-bounded/bomb-memory/blob-gibibyte"
REFUSER = """
import subprocess, sys
def stt_read(dataset, triangulate):
    helper = "import time; held = b'x' * (MEBIBYTES << 20); time.sleep(SECONDS)"
    subprocess.run([sys.executable, "-c", helper])
    raise ValueError("too large")
"""


def test_a_helper_process_that_swells_is_seen(tmp_path):
    source = REFUSER.replace("MEBIBYTES", "600").replace("SECONDS", "60")
    (finding,) = errors(Run(Settings(write(tmp_path, source), only=[BOMB])).perform()).values()
    assert finding["requirement"] == "stt/11/blob-bounded" and "512 MiB" in finding["message"]


def test_a_heavy_runtime_is_not_taken_for_a_bomb(tmp_path):
    source = REFUSER.replace("MEBIBYTES", "300").replace("SECONDS", "0.3")
    assert Run(Settings(write(tmp_path, source), only=[BOMB])).perform()["verdict"] == "pass"


def test_a_reader_that_hangs_up_is_not_charged_for_the_rest(tmp_path):
    Sparse.of(Hole(2**33)).write(tmp_path / "pack")
    with serving(str(tmp_path)) as (url, fetches):
        parts = urlsplit(url)
        with socket.create_connection((parts.hostname, parts.port)) as link:
            link.sendall(f"GET {parts.path}/pack HTTP/1.1\r\nRange: bytes=8-\r\n\r\n".encode())
            assert len(link.makefile("rb").read(1000)) == 1000
    (fetch,) = fetches
    assert fetch.spans == [range(8, 2**33)] and 0 < fetch.sent < READ_AHEAD_BYTES
