"""A `Store` in S3, Google Cloud Storage or Azure, through obstore."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import lru_cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import obstore
from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import AzureStore, GCSStore, S3Store

from reference import transport
from reference.address import Access, Address, is_loopback, public, scrubbed
from reference.etags import ETags
from reference.impostors import SNIFFED_BYTES, is_html, is_page
from reference.limits import Limit
from reference.storage import Child, Missing, Refused, Unreachable, require_object_key
from reference.transport import CHECK_THE_SERVER, RETRIES, TIMED_OUT, fetch

if TYPE_CHECKING:
    from obstore import GetOptions, GetResult, ObjectMeta
    from obstore.store import ObjectStore

_BUCKETS: dict[str, tuple[Any, str]] = {
    "s3": (S3Store, "endpoint"),
    "gs": (GCSStore, "base_url"),
    "az": (AzureStore, "endpoint"),
}
_LARGEST_OFFSET = (1 << 63) - 1
_REMEMBERED_SIZES = 4096
_NO_SUCH_RANGE = re.compile(r"status code: 416|non-partial|[Rr]ange|not supported")
"""obstore has no type for the answers to a range past the end, or of an empty object."""
_WRONG_REGION = re.compile(r"redirect without LOCATION|status code: (301|400)")
_NO_KEY = re.compile(r"<Code>(NoSuchKey|BlobNotFound)</Code>")
_NO_BUCKET = re.compile(r"<Code>(NoSuchBucket|ContainerNotFound)</Code>")


class BucketStore:
    """Each process makes its own client from its own environment, so no key travels in a pickle."""

    can_list = True

    def __init__(self, address: Address, access: Access) -> None:
        self.address = address
        self.access = access
        self.location = str(address)
        self.concurrency = access.requests
        self._prefix = "".join(f"{name}/" for name in address.path)
        self._sizes: dict[str, int] = {}
        self._etags = ETags(access.identifies)

    def __reduce__(self) -> tuple[type["BucketStore"], tuple[Address, Access]]:
        return BucketStore, (self.address, self.access)

    def size(self, key: str) -> int:
        """A GET is believed, and a HEAD that gives another length shows that something stands between."""
        with self._translated(key):
            try:
                found = self._get(key, {"range": (0, 1)})
            except BaseError as error:
                if not _NO_SUCH_RANGE.search(str(error)):
                    raise
                found = self._get(key, {})
            if self._stated_size(key) not in (0, size := found.meta["size"]):
                raise self._not_it(key, "something of another size")
            return size

    def read(self, key: str, limit: Limit) -> bytes:
        with self._translated(key):
            found = self._get(key, {})
            limit.check(found.meta["size"])
            is_encoded = "Content-Encoding" in found.attributes
            data = bytes(found.bytes())
            if is_page(data, ""):
                raise self._not_it(key, "a web page")
            if (is_encoded or not data) and self._stated_size(key) != len(data):
                raise self._not_it(key, "something of another size")
            return data

    def read_range(self, key: str, start: int, length: int) -> bytes:
        if length <= 0 or start >= _LARGEST_OFFSET:
            self.size(key)
            return b""
        with self._translated(key):
            try:
                found = self._get(key, {"range": (start, min(start + length, _LARGEST_OFFSET))})
            except BaseError as error:
                if _NO_SUCH_RANGE.search(str(error)) and start >= self.size(key):
                    return b""
                raise
            size = found.meta["size"]
            if len(data := bytes(found.bytes())) != min(length, size - start):
                raise self._not_it(key, "a range of another length")
            return data

    def identity(self, key: str, ask: bool = True) -> str | None:
        if ask and key not in self._etags:
            with self._translated(key):
                self._get(key, {"range": (0, 1)})
        return self._etags.get(key)

    def children(self, folder: str) -> list[Child]:
        with self._translated(folder, listing=True):
            prefix = self._folder(folder)
            found = obstore.list_with_delimiter(self._client, prefix)
        files = (Child(each["path"][len(prefix) :], False) for each in found["objects"])
        folders = (Child(each[len(prefix) :], True) for each in found["common_prefixes"])
        if not (found["objects"] or found["common_prefixes"]):
            self._require_absent(folder)
        # The nameless one is the empty object with which some tools mark a folder.
        return sorted(child for child in chain(files, folders) if child.name)

    def keys(self, folder: str) -> Iterator[str]:
        return (key for key, _ in self.sizes(folder))

    def sizes(self, folder: str) -> Iterator[tuple[str, int]]:
        with self._translated(folder, listing=True):
            prefix = self._folder(folder)
            pages = obstore.list(self._client, prefix, chunk_size=1000)
            paths = ((self._noted(each), each["size"]) for page in pages for each in page)
            if (first := next(paths, None)) is None:
                self._require_absent(folder)
                return
            for (path, size), (following, _) in pairwise(chain([first], paths, [("", 0)])):
                if path.startswith(prefix) and not following.startswith(f"{path}/"):
                    yield path[len(self._prefix) :], size

    @property
    def _client(self) -> "ObjectStore":
        with _connecting:
            return _connect(self.address, self.access)

    def _noted(self, listed: "ObjectMeta") -> str:
        self._etags.note(listed["path"][len(self._prefix) :], listed["e_tag"])
        return listed["path"]

    def _get(self, key: str, options: "GetOptions") -> "GetResult":
        found = obstore.get(self._client, self._path(key), options=options)
        if is_html(media_type := found.attributes.get("Content-Type", "")):
            again = obstore.get(self._client, self._path(key))
            is_same = again.meta["size"] == found.meta["size"]
            if not is_same or is_page(bytes(next(again.stream(SNIFFED_BYTES), b"")), media_type):
                raise self._not_it(key, "a web page")
        # obstore takes any status below 300 for the object, and follows redirects in silence.
        if not (found.meta["e_tag"] or found.meta["last_modified"].timestamp()):
            raise self._not_it(key, "something with neither an ETag nor a date")
        self._etags.note(key, found.meta["e_tag"])
        if "range" in options:
            if len(self._sizes) > _REMEMBERED_SIZES:
                self._sizes.clear()
            if self._sizes.setdefault(key, found.meta["size"]) != found.meta["size"]:
                raise self._not_it(key, "a range of something of another size")
        return found

    def _stated_size(self, key: str) -> int:
        """0 if HEAD does not say."""
        with suppress(BaseError, OSError):
            return obstore.head(self._client, self._path(key))["size"]
        return 0

    def _not_it(self, key: str, what: str) -> Unreachable:
        place = self.address.joined(key)
        return Unreachable(f"cannot read {place}: in its place the server sent {what}. {CHECK_THE_SERVER}")

    def _require_absent(self, folder: str) -> None:
        """obstore takes any XML or HTML for an empty listing. Only Azure has folders that hold nothing."""
        parent, _, name = folder.rpartition("/")
        if folder and self.address.scheme != "az" and Child(name, True) in self.children(parent):
            raise Unreachable(
                f"cannot list {self.address.joined(folder)}: the server names this folder, "
                f"and then sends no listing of it. {CHECK_THE_SERVER}"
            )

    def _is_listed(self, key: str) -> bool:
        parent, _, name = key.rpartition("/")
        with suppress(Refused):
            return Child(name, False) in self.children(parent)
        return False

    def _path(self, key: str) -> str:
        require_object_key(key)
        return self._prefix + key

    def _folder(self, folder: str) -> str:
        return f"{self._path(folder)}/" if folder else self._prefix

    @contextmanager
    def _translated(self, key: str, listing: bool = False) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            is_gone = isinstance(error, FileNotFoundError) or "status code: 410" in str(error)
            if is_gone and not listing and not _NO_BUCKET.search(str(error)):
                if not _NO_KEY.search(str(error)) and self._is_listed(key):
                    raise self._not_it(key, "status 404, though it lists the object") from None
                raise Missing(f"{key} does not exist") from None
            what = (
                f"cannot {'list' if listing else 'read'} {self.address.joined(key) if key else self.address}"
            )
            if self.address.scheme == "s3" and _WRONG_REGION.search(str(error)):
                self._require_region(what, "LOCATION" in str(error))
            raise _failure(what, error) from None

    def _require_region(self, what: str, is_moved: bool) -> None:
        """obstore hides the header that names the region, which S3 gives to anyone who asks."""
        ours = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1"
        server = self.address.server(self.access, os.environ) or f"https://s3.{ours}.amazonaws.com"
        region = ""
        with suppress(Unreachable):
            url = f"{server.rstrip('/')}/{self.address.host}"
            region = fetch("HEAD", url, {}, self.access.timeout, 0)["x-amz-bucket-region"]
        if region != ours and re.fullmatch(r"[\w-]{1,40}", region):
            raise Unreachable(f"{what}: the bucket is in {region}, not {ours}. Set AWS_REGION={region}.")
        if is_moved:
            raise Unreachable(f"{what}: the server says that the bucket is not in {ours}. Set AWS_REGION.")


_connecting = threading.Lock()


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
    backoff = {"init_backoff": timedelta(seconds=transport.FIRST_PAUSE), "max_backoff": patience, "base": 2}
    retries: Any = {"max_retries": RETRIES, "backoff": backoff, "retry_timeout": 2 * patience}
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
        return Unreachable(f"{what}: {TIMED_OUT}")
    elif reason := re.search(r'message: "([^"]+)"|(InvalidCertificate\(\s*\w+)', details):
        summary = " ".join((reason[1] or reason[2]).replace("(", ": ").split())
    summary = scrubbed(summary, os.environ)[:400]
    refused = isinstance(error, PermissionDeniedError | UnauthenticatedError | PermissionError)
    if refused or (status and status[1].startswith(("401", "403"))):
        return Refused(f"{what}: {summary}. Check the credentials; a public bucket needs --anonymous.")
    return Unreachable(f"{what}: {summary}. {CHECK_THE_SERVER}")
