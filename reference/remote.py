"""A `Store` over HTTP, S3, Google Cloud Storage or Azure, through obstore."""

import os
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import obstore
from obstore.exceptions import BaseError, NotSupportedError, PermissionDeniedError, UnauthenticatedError
from obstore.store import AzureStore, GCSStore, HTTPStore, S3Store

from reference.address import Access, Address, is_loopback, is_url, public, scrubbed
from reference.limits import MIB, UNRANGED_BYTES, Limit
from reference.storage import (
    Child,
    LocalStore,
    Missing,
    NotAnObject,
    Refused,
    Store,
    Unreachable,
    require_inside,
)

if TYPE_CHECKING:
    from obstore import GetOptions, GetResult
    from obstore.store import ObjectStore

RETRIES = 4
_BUCKETS: dict[str, tuple[Any, str]] = {
    "s3": (S3Store, "endpoint"),
    "gs": (GCSStore, "base_url"),
    "az": (AzureStore, "endpoint"),
}
_NOT_IN_KEYS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html)", re.IGNORECASE)
_HELD_BYTES = 256 * MIB
_LARGEST_OFFSET = (1 << 63) - 1


def open_store(location: str | os.PathLike[str], access: Access | None = None) -> Store:
    """The folder at a path or URL."""
    if isinstance(location, str) and is_url(location):
        return RemoteStore(Address.parse(location), access)
    return LocalStore(location)


class RemoteStore:
    """Each process makes its own client from its own environment, so no key travels in a pickle."""

    def __init__(self, address: Address, access: Access | None = None) -> None:
        self.address = address
        self.access = access or Access()
        self.location = str(address)
        self.can_list = not address.is_web
        self.concurrency = self.access.requests
        self._prefix = "".join(f"{name}/" for name in address.path)

    def size(self, key: str) -> int:
        with self._translated(key):
            # A signature may hold for GET alone. The body is then left unread.
            found = self._get(key, {"head": not self.address.query})
            return len(self._whole(key)) if self._encoding(found) else found.meta["size"]

    def read(self, key: str, limit: Limit) -> bytes:
        with self._translated(key):
            found = self._get(key, {})
            limit.check(found.meta["size"])
            encoding = self._encoding(found)
            data = bytes(found.bytes())
        return self._decoded(key, data, encoding, limit) if encoding else data

    def read_range(self, key: str, start: int, length: int) -> bytes:
        if length <= 0 or start >= _LARGEST_OFFSET:
            self.size(key)
            return b""
        if (self.address, key) not in _unranged:
            span = (start, min(start + length, _LARGEST_OFFSET))
            with self._translated(key):
                try:
                    found = self._get(key, {"range": span})
                    if not self._encoding(found):
                        return bytes(found.bytes())
                except BaseError as error:
                    # obstore has no type for status 416, the answer to a range past the end.
                    if "status code: 416" in str(error):
                        if start >= self.size(key):
                            return b""
                    elif not (isinstance(error, NotSupportedError) or "non-partial" in str(error)):
                        raise
            _unranged.add((self.address, key))
        return self._whole(key)[start : start + length]

    def children(self, folder: str) -> list[Child]:
        with self._translated(folder, listing=True):
            prefix = self._folder(folder)
            found = obstore.list_with_delimiter(self._client, prefix)
        files = (Child(each["path"][len(prefix) :], False) for each in found["objects"])
        folders = (Child(each[len(prefix) :], True) for each in found["common_prefixes"])
        # The nameless one is the empty object with which some tools mark a folder.
        return sorted(child for child in chain(files, folders) if child.name)

    def keys(self, folder: str) -> Iterator[str]:
        with self._translated(folder, listing=True):
            prefix = self._folder(folder)
            pages = obstore.list(self._client, prefix, chunk_size=1000)
            paths = (each["path"] for page in pages for each in page)
            for path, following in pairwise(chain(paths, [""])):
                if path.startswith(prefix) and not following.startswith(f"{path}/"):
                    yield path[len(self._prefix) :]

    @property
    def _client(self) -> "ObjectStore":
        with _connecting:
            return _connect(self.address, self.access)

    def _get(self, key: str, options: "GetOptions") -> "GetResult":
        found = obstore.get(self._client, self._path(key), options=options)
        # Some hosts answer every unknown path with their front page, and others call every file HTML.
        if self.address.is_web and found.attributes.get("Content-Type", "").startswith("text/html"):
            start = next(obstore.get(self._client, self._path(key)).stream(256), b"")
            if _WEB_PAGE.match(bytes(start)):
                raise Missing(f"{key} does not exist")
        return found

    def _path(self, key: str) -> str:
        require_inside(key)
        if _NOT_IN_KEYS.search(key):
            raise NotAnObject(f"{key!r} cannot be the name of an object")
        return self._prefix + key

    def _folder(self, folder: str) -> str:
        if not self.can_list:
            raise Unreachable(f"{self.location} cannot be listed over plain HTTP")
        return f"{self._path(folder)}/" if folder else self._prefix

    def _encoding(self, found: "GetResult") -> str:
        """On the web an encoding is transport, which clients undo. A bucket hands over what was stored."""
        encoding = found.attributes.get("Content-Encoding", "").lower() if self.address.is_web else ""
        return "" if encoding == "identity" else encoding

    def _decoded(self, key: str, data: bytes, encoding: str, limit: Limit) -> bytes:
        inflater, decoded = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS), bytearray()
        try:
            while not inflater.eof and (piece := inflater.decompress(data, 16 * MIB)):
                decoded += piece
                limit.check(len(decoded))
                data = inflater.unconsumed_tail
        except zlib.error:
            pass
        if not inflater.eof:
            raise Unreachable(
                f"cannot undo the Content-Encoding {encoding[:40]!r} of {key}. Serve it without one."
            )
        return bytes(decoded)

    def _whole(self, key: str) -> bytes:
        with _fetching_whole:
            if (self, key) not in _held:
                while sum(map(len, _held.values())) > _HELD_BYTES:
                    del _held[next(iter(_held))]
                _held[self, key] = self.read(key, UNRANGED_BYTES)
            return _held[self, key]

    @contextmanager
    def _translated(self, key: str, listing: bool = False) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            if (isinstance(error, FileNotFoundError) or "status code: 410" in str(error)) and not listing:
                raise Missing(f"{key} does not exist") from None
            place = self.address.joined(key) if key else self.address
            raise _failure(f"cannot {'list' if listing else 'read'} {place}", error) from None


_connecting = threading.Lock()
_fetching_whole = threading.Lock()
_unranged: set[tuple[Address, str]] = set()
"""Objects whose server ignores ranges, or counts them in encoded bytes."""
_held: dict[tuple[RemoteStore, str], bytes] = {}
"""The latest of those, oldest first."""


@lru_cache(maxsize=16)
def _connect(address: Address, access: Access) -> "ObjectStore":
    address.require_credentials(access, os.environ)
    server = address.server(access, os.environ)
    patience = timedelta(seconds=access.timeout)
    # The overall time-out would otherwise cut off a large object on a slow link.
    options: Any = {"connect_timeout": patience, "read_timeout": patience, "timeout": timedelta(hours=1)}
    if server and server.startswith("http://"):
        options["allow_http"] = True
    if server and is_loopback(server):
        # Naming a proxy is the only way to shut out those of the environment; this one is excluded too.
        options |= {"proxy_url": public(server), "proxy_excludes": urlsplit(server).hostname}
    retries: Any = {"max_retries": RETRIES, "retry_timeout": 2 * patience}
    if address.is_web:
        origin = Address(address.scheme, address.host, (), address.query)
        options["default_headers"] = address.headers
        return HTTPStore(origin.signed, client_options=options, retry_config=retries)
    bucket, endpoint_key = _BUCKETS[address.scheme]
    config: dict[str, object] = {"skip_signature": True} if access.anonymous else {}
    if access.endpoint:
        config[endpoint_key] = access.endpoint
        if address.scheme == "s3":
            # AWS_ENDPOINT_URL_S3 would outrank the plain endpoint.
            config["aws_endpoint_url_s3"] = access.endpoint
    client: ObjectStore = bucket(address.host, config=config, client_options=options, retry_config=retries)
    return client


def _failure(what: str, error: Exception) -> Unreachable:
    """What went wrong, without the response's body, where servers repeat keys and signatures."""
    summary, _, details = str(error).partition("\n\nDebug source:")
    if status := re.search(r"status code: (\d{3}[\w ]*)", summary):
        code = re.search(r"<Code>(\w+)</Code>", summary)
        summary = f"the server answered {status[1].strip()}" + (f" ({code[1]})" if code else "")
    elif "TimedOut" in details:
        return Unreachable(f"{what}: the request timed out. Try again, or allow longer with --timeout.")
    elif reason := re.search(r'message: "([^"]+)"|(InvalidCertificate\(\s*\w+)', details):
        summary = " ".join((reason[1] or reason[2]).replace("(", ": ").split())
    summary = scrubbed(summary, os.environ)[:400]
    refused = isinstance(error, PermissionDeniedError | UnauthenticatedError | PermissionError)
    if refused or (status and status[1].startswith(("401", "403"))):
        return Refused(f"{what}: {summary}. Check the credentials; a public bucket needs --anonymous.")
    return Unreachable(f"{what}: {summary}. Check the address and the server, then try again.")
