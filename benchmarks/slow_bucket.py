"""Just enough of S3 to read from, with a delay on each request and a count of them.

moto spends several milliseconds of processor time on a request, which would swamp the measurement.
"""

import asyncio
import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote
from xml.sax.saxutils import escape

PAGE = 1000
_MODIFIED = "<LastModified>2026-01-01T00:00:00Z</LastModified>"


class SlowBucket:
    def __init__(self, objects: Mapping[str, bytes], delay: float) -> None:
        self.objects, self.keys, self.delay = objects, sorted(objects), delay
        self.requests: Counter[str] = Counter()
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=1024))
        self.endpoint = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                await asyncio.sleep(self.delay)
                writer.write(self._answer(head))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    def _answer(self, head: str) -> bytes:
        method, target, _ = head.split(" ", 2)
        path, _, query = target.partition("?")
        self.requests["LIST" if query else method] += 1
        body = (
            self._list(dict(parse_qsl(query))) if query else self.objects.get(unquote(path[len("/data/") :]))
        )
        status, extra = "200 OK", ""
        if body is None:
            status, body = "404 Not Found", b""
        elif span := head.partition("\r\nrange: bytes=")[2].partition("\r")[0]:
            first, last = map(int, span.split("-"))
            size, body = len(body), body[first : last + 1]
            status = "206 Partial Content" if body else "416 Range Not Satisfiable"
            extra = f"Content-Range: bytes {first}-{first + len(body) - 1}/{size}\r\n"
        extra += 'ETag: "0"\r\nLast-Modified: Thu, 01 Jan 2026 00:00:00 GMT\r\n'
        reply = f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\n{extra}\r\n".encode()
        return reply if method == "HEAD" else reply + body

    def _list(self, query: Mapping[str, str]) -> bytes:
        prefix = query.get("prefix", "")
        items: list[str] = []
        at = int(query.get("continuation-token", bisect_left(self.keys, prefix)))
        while at < len(self.keys) and (key := self.keys[at]).startswith(prefix):
            if len(items) == PAGE:
                items.append(f"<NextContinuationToken>{at}</NextContinuationToken>")
                break
            if "delimiter" in query and (cut := key.find("/", len(prefix))) >= 0:
                items.append(f"<CommonPrefixes><Prefix>{escape(key[: cut + 1])}</Prefix></CommonPrefixes>")
                at = bisect_left(self.keys, key[:cut] + chr(ord("/") + 1))
            else:
                size = f"<Size>{len(self.objects[key])}</Size>"
                items.append(f"<Contents><Key>{escape(key)}</Key>{size}{_MODIFIED}</Contents>")
                at += 1
        return f"<ListBucketResult>{''.join(items)}</ListBucketResult>".encode()
