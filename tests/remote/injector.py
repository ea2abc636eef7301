"""A server on loopback, for plain HTTP and as a small S3, that spoils the replies it is told to."""

import gzip
import re
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from reference.storage import MemoryStore
from tests.remote.servers import HOST

PAGE = b"<!DOCTYPE html><title>Sign in</title>"
_STORED = {"Last-Modified": "Tue, 01 Sep 2026 10:00:00 GMT", "ETag": '"1"', "Accept-Ranges": "bytes"}
_HTML = {"Content-Type": "text/html; charset=utf-8"}


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    framing: str = "length"
    """Or `chunked`, or `close`."""
    cut: bool = False
    """Close the connection half way through the body."""

    def having(self, **headers):
        return replace(self, headers=self.headers | {k.replace("_", "-"): v for k, v in headers.items()})


@dataclass(frozen=True)
class Asked:
    method: str
    key: str
    range: str
    data: bytes | None
    is_listing: bool = False

    def honest(self):
        if self.data is None:
            return Answer(404, PAGE, _HTML)
        whole, size = Answer(200, self.data, _STORED), len(self.data)
        if not (span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.range)):
            return whole
        start, end = int(span[1]), min(int(span[2] or size) + 1, size)
        if start >= size:
            return Answer(416, headers={"Content-Range": f"bytes */{size}"})
        return Answer(206, self.data[start:end], _STORED).having(
            Content_Range=f"bytes {start}-{end - 1}/{size}"
        )


def _always(*fields, **named):
    return lambda asked: Answer(*fields, **named)


def _redirect(to, status=302):
    return lambda asked: Answer(
        status, headers={"Location": to.format(quote(asked.key), asked.key.encode().hex())}
    )


def _changed(**changes):
    return lambda asked: replace(asked.honest(), **changes)


def _for_head(answer):
    return lambda asked: answer if asked.method == "HEAD" else asked.honest()


def _for_ranges(spoil):
    return lambda asked: spoil(asked) if asked.range and asked.data else asked.honest()


def _for_absent(spoil):
    return lambda asked: spoil(asked) if asked.data is None else asked.honest()


def _gzipped(asked):
    return replace(asked, data=asked.data and gzip.compress(asked.data, mtime=0)).honest()


def _moved(by, longer=0):
    def shift(match):
        return f"{int(match[1]) + by}-{int(match[2]) + by + longer}"

    return _for_ranges(
        lambda asked: replace(asked, range=re.sub(r"(\d+)-(\d+)", shift, asked.range)).honest()
    )


def _capped(asked):
    first, _, last = asked.range.removeprefix("bytes=").partition("-")
    return replace(asked, range=f"bytes={first}-{min(int(last or 1 << 40), int(first) + 999)}").honest()


def halved(asked):
    return replace(answer := asked.honest(), body=answer.body[: len(answer.body) // 2])


# What a browser reads all the same.
QUIRKS = {
    "head-405": _for_head(Answer(405)),
    "head-404": _for_head(Answer(404)),
    "head-403": _for_head(Answer(403)),
    "head-reset": _for_head(None),
    "head-length-0": _for_head(Answer(200, headers=_STORED)),
    "head-length-wrong": _for_head(Answer(200, b"wrong", _STORED)),
    "date-in-utc": lambda asked: asked.honest().having(Last_Modified="Tue, 01 Sep 2026 10:00:00 UTC"),
    "chunked": _changed(framing="chunked"),
    "no-length": _changed(framing="close"),
    "all-html": lambda asked: asked.honest().having(Content_Type="text/html"),
    "charset-as-encoding": lambda asked: asked.honest().having(Content_Encoding="UTF-8"),
    "cdn": _redirect("/cdn/{0}"),
    "cdn-by-hash": lambda asked: (_redirect("/hash/{1}", 307) if asked.data is not None else Asked.honest)(
        asked
    ),
    "ranges-ignored": lambda asked: replace(asked, range="").honest(),
    "ranges-capped": _for_ranges(_capped),
    "ranges-shifted": _moved(1),
    "ranges-longer": _moved(0, 3),
    "ranges-416": _for_ranges(_always(416)),
    "ranges-as-200": _for_ranges(_changed(status=200)),
    "ranges-unlabelled": _for_ranges(_changed(headers=_STORED)),
    "ranges-short": _for_ranges(halved),
    "gzip": lambda asked: _gzipped(asked).having(Content_Encoding="gzip"),
    "ranges-of-gzip": _for_ranges(lambda asked: _gzipped(asked).having(Content_Encoding="gzip")),
    "ranges-of-gzip-unsaid": _for_ranges(_gzipped),
    "ranges-of-another-copy": _for_ranges(lambda asked: replace(asked, data=asked.data[:2:-1]).honest()),
}
# What leaves no way to tell, each with the words that must name it.
WALLS = {
    **{
        str(status): (_always(status), str(status))
        for status in (202, 204, 304, 400, 401, 403, 405, 429, 503)
    },
    "202-page": (_always(202, PAGE, _HTML), "202"),
    "302-to-nowhere": (_always(302), "302"),
    "login": (_redirect("/login?next={0}"), "redirected to .*/login and"),
    "login-in-json": (_redirect("/login.json"), "redirected to .*/login.json"),
    "login-gone": (_redirect("/nowhere"), "redirected to .*/nowhere"),
    "redirect-loop": (_redirect("/data/{0}"), "redirected 10 times"),
    "challenge": (_always(200, PAGE, _HTML), "web page"),
    "challenge-unlabelled": (_always(200, b"\n<script>check()</script>", _STORED), "web page"),
    "challenge-fragment": (_always(200, b"<div>One moment</div>", _HTML), "web page"),
    "challenge-gzipped": (
        _always(200, gzip.compress(PAGE), _HTML | {"Content-Encoding": "gzip"}),
        "web page",
    ),
    "page-in-ranges": (lambda asked: replace(asked, data=PAGE).honest().having(**_HTML), "web page"),
    "notice": (_always(200, b"Too many requests", {"Content-Type": "text/plain"}), "200 OK with"),
    "notice-in-json": (_always(200, b'{"error": "slow down"}'), "200 OK with"),
    "nothing": (_always(200), "200 OK with"),
    "reset": (lambda asked: None, "reset"),
    "cut": (_changed(cut=True), "cut|early"),
    "cut-chunked": (_changed(cut=True, framing="chunked"), "cut"),
    "cut-without-length": (_changed(cut=True, framing="close"), "cut"),
    "false-gzip": (lambda asked: asked.honest().having(Content_Encoding="gzip"), "Content-Encoding"),
    "unknown-encoding": (lambda asked: _gzipped(asked).having(Content_Encoding="br"), "Content-Encoding"),
}
# Ways to avoid saying 404.
CATCH_ALLS = {
    "app-page": _for_absent(lambda asked: replace(asked, data=PAGE).honest().having(**_HTML)),
    "app-json": _for_absent(lambda asked: replace(asked, data=b'{"app": "maps"}').honest()),
    "app-echo": _for_absent(lambda asked: Answer(200, b'{"route": "%s"}' % asked.key.encode())),
    "app-redirect": _for_absent(_redirect("/login")),
    "absent-403": _for_absent(_always(403)),
}
FAULTS = QUIRKS | CATCH_ALLS | {name: spoil for name, (spoil, _) in WALLS.items()}


class Injector(ThreadingHTTPServer):
    """Serves `objects` below /data, which is also the bucket's name."""

    request_queue_size = 128

    def __init__(self):
        super().__init__((HOST, 0), _Handler)
        self.origin = f"http://{HOST}:{self.server_port}"
        self.lock = threading.Lock()
        self.serve({})

    def serve(self, objects, spoil=Asked.honest, when=lambda asked: True):
        self.objects, self.spoil, self.when, self.log = objects, spoil, when, []

    def handle_error(self, request, client_address):
        """Clients hang up on what they do not want."""

    def answer(self, method, target, wanted):
        parts = urlsplit(target)
        _, site, key = f"{unquote(parts.path)}/".split("/", 2)
        key, query = key.removesuffix("/"), dict(parse_qsl(parts.query))
        if site == "data":
            asked = Asked(method, key, wanted, self.objects.get(key))
            if "list-type" in query:
                prefix = query.get("prefix", "")
                asked = Asked(method, prefix, "", self._listing(prefix, "delimiter" in query), True)
            with self.lock:
                self.log.append(asked)
                return self.spoil(asked) if self.when(asked) else asked.honest()
        if site in ("cdn", "hash"):
            key = key if site == "cdn" else bytes.fromhex(key).decode()
            return Asked(method, key, wanted, self.objects.get(key)).honest()
        pages = {"login": Answer(200, PAGE, _HTML), "login.json": Answer(200, b'{"providers": ["sso"]}')}
        return pages.get(site, Answer(404))

    def _listing(self, prefix, one_level):
        store, folder = MemoryStore(self.objects), prefix.rstrip("/")
        deep = [(key.removeprefix(prefix), False) for key in sorted(store.keys(folder))]
        date = "<LastModified>2026-09-01T10:00:00Z</LastModified>"
        file = f"<Contents><Key>{{}}</Key><Size>1</Size>{date}</Contents>"
        rows = (
            ("<CommonPrefixes><Prefix>{}/</Prefix></CommonPrefixes>" if is_folder else file).format(
                prefix + name
            )
            for name, is_folder in (store.children(folder) if one_level else deep)
        )
        return f"<ListBucketResult>{''.join(rows)}</ListBucketResult>".encode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        answer = self.server.answer(self.command, self.path, self.headers.get("Range", ""))
        if answer is None:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            self.connection.close()
            self.close_connection = True
            return
        body, headers = answer.body, dict(answer.headers)
        if answer.framing == "length":
            headers["Content-Length"] = len(body)
        elif answer.framing == "chunked":
            headers["Transfer-Encoding"] = "chunked"
            body = (b"%x\r\n%s\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
        else:
            headers["Connection"] = "close"
        self.send_response_only(answer.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            with suppress(OSError):
                self.wfile.write(body[: len(body) // 2] if answer.cut else body)
            self.close_connection |= answer.cut

    do_HEAD = do_GET
