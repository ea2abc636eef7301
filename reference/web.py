"""A `Store` on a plain web server, which may answer for a login wall, a cache or an app, and not the object.

Only a GET is believed. Where a range or a HEAD looks wrong, a GET of the whole object settles it.
"""

import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote, unquote

from reference.address import Access, Address
from reference.etags import ETags
from reference.impostors import SNIFFED_BYTES, is_html, is_notice, is_page
from reference.limits import MIB, UNRANGED_BYTES, Limit
from reference.storage import ABSENT_NAME, Child, Missing, Refused, Unreachable, require_object_key
from reference.transport import CHECK_THE_SERVER, Reply, fetch

_START_BYTES = 8
_HELD_BYTES, _HELD_OBJECTS = 256 * MIB, 256
_REMEMBERED_OBJECTS = 4096
_COMPRESSED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd")
_ABSENT = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_DENIED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_ANSWERS = (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE)
_LET_IN = (
    "If that is a login or a bot check, use a signed URL, the bucket or a local copy. "
    "If it stands for a missing file, make the server answer 404."
)


@dataclass(frozen=True)
class Sighting:
    """What the server has shown of an object. Every later reply must fit it."""

    size: int
    start: bytes
    media_type: str
    has_ranges: bool
    """False once the object has had to be fetched whole."""


class WebStore:
    can_list = False

    def __init__(self, address: Address, access: Access) -> None:
        self.address = address
        self.access = access
        self.location = str(address)
        self.concurrency = self.access.requests
        self._seen: dict[str, Sighting] = {}
        self._etags = ETags(access.identifies)
        self._controls: dict[str, bytes | None] = {}
        self._held: dict[str, tuple[bytes, Sighting]] = {}
        """The latest objects that had to be fetched whole, oldest first."""
        self._fetching_whole, self._controlling = threading.Lock(), threading.Lock()

    def __reduce__(self) -> tuple[type["WebStore"], tuple[Address, Access]]:
        return WebStore, (self.address, self.access)

    def size(self, key: str) -> int:
        return self.sighting(key).size

    def read(self, key: str, limit: Limit) -> bytes:
        return self._read(key, limit)[0]

    def read_range(self, key: str, start: int, length: int) -> bytes:
        end = min(start + length, (1 << 63) - 1)
        seen = self.sighting(key) if self.access.cross_check or end <= start else self._seen.get(key)
        if seen and ((end := min(end, seen.size)) <= len(seen.start) or end <= start):
            return seen.start[start:end]
        data = self._ranged(key, start, end, seen) if not seen or seen.has_ranges else None
        return self._whole(key)[0][start:end] if data is None else data

    def identity(self, key: str, ask: bool = True) -> str | None:
        if ask and key not in self._etags:
            self._range(key, 0, 1)
        return self._etags.get(key)

    def children(self, folder: str) -> list[Child]:
        raise Unreachable(f"{self.location} cannot be listed over plain HTTP")

    def keys(self, folder: str) -> Iterator[str]:
        raise Unreachable(f"{self.location} cannot be listed over plain HTTP")

    def sighting(self, key: str) -> Sighting:
        if seen := self._seen.get(key):
            return seen
        seen = self._by_range(key, self._range(key, 0, _START_BYTES))
        return self._remember(key, seen) if seen else self._whole(key)[1]

    def ask(self, key: str, headers: Mapping[str, str]) -> Reply:
        """A reply whose headers are those of the object, and not of something sent in its place."""
        seen, reply = self.sighting(key), self._get(key, headers, 0)
        is_there = reply.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        if is_there and reply.media_type != seen.media_type:
            raise self._not_it(key, reply, f"with {reply.media_type[:60]!r}, where it had sent another type")
        return reply

    def is_part_of(self, key: str, start: int, data: bytes) -> bool:
        """Whether these are the object's own bytes. Ranges that have passed every check are taken to be."""
        return self.sighting(key).has_ranges or self.read_range(key, start, len(data)) == data

    def _by_range(self, key: str, reply: Reply) -> Sighting | None:
        span, start = reply.span, reply.body
        if not (span and start) or span[0] or reply.encoding:
            return None
        size = span[2]
        if is_html(reply.media_type):
            longer = self._range(key, 0, SNIFFED_BYTES)
            if longer.encoding or is_page(longer.body or b"<html", reply.media_type):
                return None
        if self.access.cross_check and (
            start.startswith(_COMPRESSED)
            or self._head_differs(key, size)
            or (self._control(key, reply) or b"").startswith(start)
        ):
            return None
        return Sighting(size, start, reply.media_type, has_ranges=True)

    def _head_differs(self, key: str, size: int) -> bool:
        """A cache that cuts ranges from its compressed copy need not say so, but its sizes then disagree."""
        try:
            reply = self._fetch("HEAD", key, {}, 0)
        except Unreachable:
            return False
        stated = reply["Content-Length"] if reply.status == HTTPStatus.OK else ""
        is_of_object = stated not in ("", "0") and not is_html(reply.media_type)
        return is_of_object and (stated != str(size) or bool(reply.encoding))

    def _ranged(self, key: str, start: int, end: int, seen: Sighting | None) -> bytes | None:
        """Return None if the server does not give this range. It may give it in several parts."""
        parts = []
        while start < end:
            reply = self._range(key, start, end)
            span, body = reply.span, reply.body
            if not (span and body) or span[0] != start or reply.encoding:
                return None
            if is_html(reply.media_type) and not (seen and is_html(seen.media_type)):
                return None
            if seen and (span[2] != seen.size or (start and body.startswith(seen.start))):
                return None
            parts.append(body[: end - start])
            start, end = span[1], min(end, span[2])
        return b"".join(parts)

    def _whole(self, key: str) -> tuple[bytes, Sighting]:
        with self._fetching_whole:
            if key not in self._held:
                while self._held and (
                    len(self._held) > _HELD_OBJECTS
                    or sum(seen.size for _, seen in self._held.values()) > _HELD_BYTES
                ):
                    del self._held[next(iter(self._held))]
                data, media_type = self._read(key, UNRANGED_BYTES)
                self._held[key] = data, Sighting(len(data), data[:_START_BYTES], media_type, has_ranges=False)
            data, seen = self._held[key]
            return data, self._remember(key, seen)

    def _read(self, key: str, limit: Limit) -> tuple[bytes, str]:
        reply = self._get(key, {}, limit.value)
        limit.check(reply.length)
        if reply.body is None or not (
            reply.status == HTTPStatus.OK or reply.span == (0, reply.length, reply.length)
        ):
            raise self._failed(key, f"{reply.summary} to a request for the whole object")
        data = self._decoded(key, reply, limit)
        self._require_genuine(key, reply, data)
        if (seen := self._seen.get(key)) and seen.size != len(data):
            raise self._failed(key, f"the server announced {seen.size:,} bytes, then sent {len(data):,}")
        return data, reply.media_type

    def _require_genuine(self, key: str, reply: Reply, data: bytes) -> None:
        if is_page(data, reply.media_type):
            raise self._not_it(key, reply, "with a web page")
        sent = self._control(key, reply) if self.access.cross_check else None
        if sent is not None and sent == _without_name(data, key):
            raise self._not_it(key, reply, "with what it sends for a name that does not exist")
        looks_stored = bool(reply["Last-Modified"] or reply["Accept-Ranges"].lower() == "bytes")
        is_doubtful = is_notice(data) and (self._is_renamed(key, reply) or not looks_stored)
        if is_doubtful or not data or not (reply.is_framed or reply.encoding):
            self._confirm(key, reply, data, is_doubtful)

    def _confirm(self, key: str, reply: Reply, data: bytes, is_doubtful: bool) -> None:
        """A stored file has a size, which a range reveals. Failing that, it is at least the same twice."""
        again = self._get(key, {"Range": "bytes=0-"}, len(data))
        if again.status == HTTPStatus.OK:
            if is_doubtful:
                raise self._not_it(key, reply, "with a short message" if data else "with nothing")
            agrees = again.body == reply.body
        elif again.status == HTTPStatus.PARTIAL_CONTENT:
            agrees = again["Content-Range"].endswith(f"/{reply.length}")
        else:
            agrees = not data
        if not agrees:
            raise self._failed(key, "the server sent it cut short, or differently each time")

    def _control(self, near: str, answer: Reply) -> bytes | None:
        """What the server sends for a name that cannot exist, if it claims to have found it."""
        # A wall may stand before one folder only.
        folder = near[: near.find("/") + 1] if self._is_renamed(near, answer) else ""
        with self._controlling:
            if folder not in self._controls:
                key, sent = folder + ABSENT_NAME, None
                reply = self._fetch("GET", key, {}, MIB)
                if reply.status == HTTPStatus.OK and reply.body is not None:
                    with suppress(Unreachable):
                        sent = _without_name(self._decoded(key, reply, UNRANGED_BYTES), key)
                self._controls[folder] = sent
            return self._controls[folder]

    def _decoded(self, key: str, reply: Reply, limit: Limit) -> bytes:
        data = reply.body or b""
        if not reply.encoding:
            return data
        inflater, decoded = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS), bytearray()
        with suppress(zlib.error):
            while not inflater.eof and (piece := inflater.decompress(data, 16 * MIB)):
                decoded += piece
                limit.check(len(decoded))
                data = inflater.unconsumed_tail
        if not inflater.eof or inflater.unused_data or reply.encoding not in ("gzip", "x-gzip", "deflate"):
            raise Unreachable(
                f"cannot undo the server's Content-Encoding {reply.encoding[:40]!r} of {key}. "
                "Serve it without one."
            )
        return bytes(decoded)

    def _range(self, key: str, start: int, end: int) -> Reply:
        return self._get(key, {"Range": f"bytes={start}-{end - 1}"}, end - start)

    def _get(self, key: str, headers: Mapping[str, str], most: int) -> Reply:
        reply = self._fetch("GET", key, headers, most)
        if reply.status in _ANSWERS:
            if reply.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                self._etags.note(key, reply["ETag"])
            return reply
        if reply.status in _ABSENT and not self._is_renamed(key, reply):
            if key in self._seen:
                raise self._failed(key, f"{reply.summary}, though it had the object before")
            raise Missing(f"{key} does not exist")
        if reply.status in _DENIED:
            place = self.address.joined(key)
            raise Refused(f"cannot read {place}: {reply.summary}. Check the credentials in the URL.")
        if reply.status in _ABSENT:
            raise self._not_it(key, reply, "for that other name")
        raise self._failed(key, reply.summary)

    def _fetch(self, method: str, key: str, headers: Mapping[str, str], most: int) -> Reply:
        require_object_key(key)
        url = self.address.joined(key).signed
        return fetch(method, url, {**self.address.headers, **headers}, self.access.timeout, most)

    def _remember(self, key: str, seen: Sighting) -> Sighting:
        if len(self._seen) > _REMEMBERED_OBJECTS:
            self._seen.clear()
        self._seen[key] = seen
        return seen

    @staticmethod
    def _is_renamed(key: str, reply: Reply) -> bool:
        """A redirect to another name leads to a login, or lawfully to a CDN that names files by hash."""
        return reply.redirected_to is not None and not unquote(reply.redirected_to).endswith(f"/{key}")

    def _not_it(self, key: str, reply: Reply, how: str) -> Refused:
        return Refused(f"cannot read {self.address.joined(key)}: {reply.summary} {how}. {_LET_IN}")

    def _failed(self, key: str, cause: str) -> Unreachable:
        return Unreachable(f"cannot read {self.address.joined(key)}: {cause}. {CHECK_THE_SERVER}")


def _without_name(body: bytes, key: str) -> bytes:
    """A stand-in may repeat the name that was asked for."""
    return body.replace(quote(key).encode(), b"") if len(body) <= MIB else body
