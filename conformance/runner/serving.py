"""Serves one dataset on loopback, and logs what a target asks for."""

import gzip
import re
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import quote, unquote

from conformance.suite.engine.operation import Fetch
from conformance.suite.stt.hosts import Habit
from conformance.suite.stt.wire import EARLIER_MANIFEST
from reference.storage import LocalStore, Missing
from reference.stt.constants import MANIFEST_KEY

_HOST = "127.0.0.1"
_PIECE_BYTES = 1 << 20
_LAG_SECONDS, _MOST_LAGS = 0.015, 4
_GZIP = re.compile(r"(^|,)\s*gzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))", re.I)
_RANGE = re.compile(r"([0-9]{1,20})-([0-9]{0,20})|-([0-9]{1,20})")


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, folder: str, habit: Habit | None) -> None:
        super().__init__((_HOST, 0), _Handler)
        self.habit = habit
        self.store = LocalStore(folder)
        # Ports come round again, and no cache of the target's may know this dataset.
        self.parent = f"/{uuid.uuid4().hex}"
        self.root = f"{self.parent}/dataset{Path(folder).suffix}"
        self.fetches: list[Fetch] = []
        self._noting = threading.Lock()

    def note(self, fetch: Fetch) -> int:
        """Return its place in the log."""
        with self._noting:
            self.fetches.append(fetch)
            return len(self.fetches) - 1


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_GET(self) -> None:
        server, path = self.server, unquote(self.path.partition("?")[0])
        inside = path.startswith(f"{server.root}/")
        key = path[len(server.root) + 1 :] if inside else path.replace(server.parent, "/..", 1)
        try:
            size = server.store.size(key)
        except Missing:
            server.note(Fetch(key, ()))
            self._reply(HTTPStatus.NOT_FOUND, 0)
            return
        if self.command != "GET":
            server.note(Fetch(key, ()))
            self._reply(HTTPStatus.OK, size)
            return
        asked = _spans(self.headers.get("Range", ""), size)
        number = server.note(Fetch(key, asked or [range(size)]))
        is_whole_manifest = key == MANIFEST_KEY and not asked
        if is_whole_manifest and server.habit in (Habit.GZIPS, Habit.STREAMS) and self._offers_gzip():
            self._send_gzipped(server.store.read_range(key, 0, size))
            return
        if server.habit is Habit.LAGS:
            self._wait_for_later_requests(number)
        start, stop = (asked[0].start, min(asked[0].stop, size)) if len(asked) == 1 else (0, size)
        if len(asked) != 1:
            self._reply(HTTPStatus.OK, size)
        elif start < stop:
            span = {"Content-Range": f"bytes {start}-{stop - 1}/{size}"}
            self._reply(HTTPStatus.PARTIAL_CONTENT, stop - start, span)
        else:
            self._reply(HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, 0, {"Content-Range": f"bytes */{size}"})
        self._send_span(key, start, stop, number)

    def _send_span(self, key: str, start: int, stop: int, number: int) -> None:
        """In pieces, so that a huge pack costs no memory, and a reader that hangs up is not charged."""
        server, lags = self.server, self.server.habit is Habit.LAGS
        most = max(stop - start, 0) // 2 + 1 if lags else _PIECE_BYTES
        for offset in range(start, stop, most):
            if lags and offset > start:
                time.sleep(_LAG_SECONDS / 3)
            piece = server.store.read_range(key, offset, min(most, stop - offset))
            server.fetches[number] = replace(server.fetches[number], sent=offset + len(piece) - start)
            self.wfile.write(piece)

    def _offers_gzip(self) -> bool:
        return bool(_GZIP.search(self.headers.get("Accept-Encoding", "")))

    def _send_gzipped(self, data: bytes) -> None:
        body, stated = gzip.compress(data, mtime=0), {"Content-Encoding": "gzip"}
        self._reply(HTTPStatus.OK, None if self.server.habit is Habit.STREAMS else len(body), stated)
        self.wfile.write(body)

    def _wait_for_later_requests(self, number: int) -> None:
        time.sleep(_LAG_SECONDS)
        time.sleep(_LAG_SECONDS * min(len(self.server.fetches) - 1 - number, _MOST_LAGS))

    def _reply(self, status: HTTPStatus, length: int | None, headers: Mapping[str, str] = {}) -> None:
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        if self.server.habit is Habit.REDEPLOYS:
            self.send_header("Cache-Control", "no-cache")
        self.send_header("Accept-Ranges", "bytes")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Expose-Headers", "*")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def _spans(header: str, size: int) -> list[range]:
    return [
        range(max(0, size - int(suffix)), size)
        if suffix
        else range(int(first), int(last) + 1 if last else size)
        for first, last, suffix in _RANGE.findall(header)
    ]


@contextmanager
def serving(folder: str, habit: Habit | None = None) -> Iterator[tuple[str, list[Fetch]]]:
    """Yield the folder's URL and the log, which gets each request before it is answered."""
    with _Server(folder, habit) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield f"http://{_HOST}:{server.server_address[1]}{quote(server.root)}", server.fetches
        finally:
            server.shutdown()


@contextmanager
def earlier_deploy(folder: str) -> Iterator[None]:
    """Put the earlier manifest in the place of the current one, for a while."""
    manifest = Path(folder, MANIFEST_KEY)
    current = manifest.read_bytes()
    manifest.write_bytes(Path(folder, EARLIER_MANIFEST).read_bytes())
    yield
    manifest.write_bytes(current)
