"""One HTTP request, with its redirects and retries. What the reply means is for the caller to say."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, NewConnectionError, ReadTimeoutError

from reference.address import WEB_SCHEMES, is_loopback, public
from reference.limits import MIB
from reference.storage import Unreachable

RETRIES = 4
FIRST_PAUSE = 0.1
TIMED_OUT = "the request timed out. Try again, or allow longer with --timeout."
CHECK_THE_SERVER = "Check the address and the server, then try again."
_REDIRECTS = 10
_PASSING = (408, 429, 500, 502, 503, 504)
_SLOWEST_BYTES_A_SECOND = 1024
_DRAINED_BYTES = 1 << 16
"""A body of this size is read even if it is not wanted, which costs less than a new connection."""
_NOT_CODINGS = {"", "identity", "none", "binary", "utf-8", "utf8", "aws-chunked"}
"""What upload tools leave in Content-Encoding, and browsers ignore."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes | None
    """As sent, or None if it is longer than the caller would take."""
    length: int
    """Of the body: as stated, or else as far as it was read."""
    redirected_to: str | None
    """Fit to be shown."""

    def __getitem__(self, name: str) -> str:
        return self.headers.get(name, "").strip()

    @property
    def media_type(self) -> str:
        return self["Content-Type"].partition(";")[0].strip().lower()

    @property
    def encoding(self) -> str:
        named = (name.strip() for name in self["Content-Encoding"].lower().split(","))
        return ", ".join(name for name in named if name not in _NOT_CODINGS)

    @property
    def is_framed(self) -> bool:
        """False if the body ends where the connection does, so that a cut would not show."""
        return self["Content-Length"].isdecimal() or "chunked" in self["Transfer-Encoding"].lower()

    @property
    def span(self) -> tuple[int, int, int] | None:
        """The start and end of a partial reply, and the size of the whole."""
        stated = re.fullmatch(r"(?i)bytes ([0-9]{1,20})-([0-9]{1,20})/([0-9]{1,20})", self["Content-Range"])
        if self.status != HTTPStatus.PARTIAL_CONTENT or not stated:
            return None
        start, last, size = map(int, stated.groups())
        return (start, last + 1, size) if start <= last < size and self.length == last + 1 - start else None

    @property
    def summary(self) -> str:
        known = next((each.phrase for each in HTTPStatus if each == self.status), "")
        detour = f"redirected to {self.redirected_to} and " if self.redirected_to else ""
        return f"the server {detour}answered {self.status} {known}".strip()


def fetch(method: str, url: str, headers: Mapping[str, str], timeout: float, most: int) -> Reply:
    """Return the last reply, whatever its status, with a body of at most `most` bytes."""
    deadline, retried = time.monotonic() + 2 * timeout, 0
    while True:
        pause, outcome = FIRST_PAUSE * 2**retried, _attempt(method, url, headers, timeout, most)
        if isinstance(outcome, Reply):
            if outcome.status not in _PASSING:
                return outcome
            if re.fullmatch(r"[0-9]{1,9}", outcome["Retry-After"]):
                pause = max(pause, int(outcome["Retry-After"]))
        if retried == RETRIES or time.monotonic() + pause > deadline:
            if isinstance(outcome, Reply):
                return outcome
            raise Unreachable(f"cannot read {public(url)}: {outcome}")
        time.sleep(pause)
        retried += 1


def _attempt(method: str, url: str, headers: Mapping[str, str], timeout: float, most: int) -> Reply | str:
    """Return a reply, or why there is none."""
    at, sent = url, {"User-Agent": "mortie-stt-conformance", **headers}
    try:
        for _ in range(_REDIRECTS):
            response = _pool(_proxy(at)).urlopen(
                method,
                at,
                headers=sent,
                redirect=False,
                retries=False,
                timeout=timeout,
                preload_content=False,
                decode_content=False,
            )
            wanted = response.status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT)
            body, length = _body(response, max(most if wanted else 0, _DRAINED_BYTES), timeout)
            if not (location := response.get_redirect_location()):
                return Reply(
                    response.status, response.headers, body, length, None if at == url else public(at)
                )
            at = urljoin(at, location)
            if urlsplit(at).scheme not in WEB_SCHEMES:
                return f"the server redirected to something that is no web address. {CHECK_THE_SERVER}"
            if urlsplit(at)[:2] != urlsplit(url)[:2]:
                sent.pop("Authorization", None)
    except (HTTPError, OSError, ValueError) as error:
        return _cause(error)
    return f"the server redirected {_REDIRECTS} times, last to {public(at)}. {CHECK_THE_SERVER}"


def _body(response: urllib3.BaseHTTPResponse, most: int, timeout: float) -> tuple[bytes | None, int]:
    pieces, length, began = [], 0, time.monotonic()
    try:
        if (stated := response.length_remaining or 0) > most:
            return None, stated
        while piece := response.read1(MIB):
            pieces.append(piece)
            if (length := length + len(piece)) > most:
                return None, length
            # A server that drips bytes is never silent, and would never finish.
            if time.monotonic() - began > 2 * timeout + length / _SLOWEST_BYTES_A_SECOND:
                raise TimeoutError
        if length < stated:
            raise ConnectionError(0, "the body ended early")
        response.release_conn()
        return b"".join(pieces), length
    finally:
        response.close()


def _cause(error: BaseException) -> str:
    """The libraries' own texts may hold the signed URL."""
    timeouts = (TimeoutError, ReadTimeoutError, urllib3.exceptions.ConnectTimeoutError)
    if isinstance(error, timeouts) and not isinstance(error, NewConnectionError):
        return TIMED_OUT
    while inner := error.__cause__ or next((a for a in error.args if isinstance(a, BaseException)), None):
        error = inner
    reason = getattr(error, "strerror", None) or f"the reply was cut or garbled ({type(error).__name__})"
    return f"{reason}. {CHECK_THE_SERVER}"


def _proxy(url: str) -> str | None:
    parts = urlsplit(url)
    return _proxy_for(parts.scheme, parts.netloc)


@cache
def _proxy_for(scheme: str, host: str) -> str | None:
    if is_loopback(f"{scheme}://{host}") or proxy_bypass(host):
        return None
    proxy = getproxies().get(scheme) or getproxies().get("all")
    return proxy and (proxy if "://" in proxy else f"http://{proxy}")


@cache
def _pool(proxy: str | None) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager(maxsize=256)
    login = urllib3.util.parse_url(proxy).auth
    headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
    return urllib3.ProxyManager(proxy, proxy_headers=headers, maxsize=256)
