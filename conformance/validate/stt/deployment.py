"""Checks the headers with which a web server sends an STT dataset. obstore hides most of them."""

import re
import urllib.request
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError

from conformance import __version__
from conformance.report.findings import Findings, Sample
from conformance.validate.engine.kind import Dataset
from conformance.validate.stt.named import named_objects
from reference.address import is_loopback
from reference.remote import RETRIES, RemoteStore
from reference.requirement import Requirement
from reference.storage import Unreachable
from reference.stt.requirements import deployment as rules

MAX_PACKS = 8
SHORT_SECONDS = 3600
LONG_SECONDS = 30 * 86400
_ORIGIN = "https://viewer.example"
_FIRST, _LAST = 2, 5
_MEDIA_TYPES = {".sttd": "application/vnd.stt.directory", ".sttp": "application/vnd.stt.pack"}
_MANIFEST_TYPE = "application/vnd.stt.manifest+json"


@dataclass(frozen=True)
class _Reply:
    status: int
    headers: Message

    def __getitem__(self, name: str) -> str:
        return ", ".join(self.headers.get_all(name, [])).strip()

    @property
    def encoding(self) -> str:
        return self["Content-Encoding"].lower().replace("identity", "")

    @property
    def caching(self) -> dict[str, str]:
        pairs = (each.partition("=") for each in self["Cache-Control"].lower().split(","))
        return {name.strip(): value.strip(' "') for name, _, value in pairs}

    @property
    def max_age(self) -> int | None:
        age = self.caching.get("max-age", "")
        return int(age) if re.fullmatch(r"[0-9]{1,20}", age) else None


def check(dataset: Dataset, findings: Findings) -> None:
    store, manifest = dataset.store, dataset.entry
    if not (isinstance(store, RemoteStore) and store.address.is_web):
        return
    keys = list(named_objects(store, manifest) or ())
    if not keys:
        findings.skip("The headers of the directory and the packs, as the manifest names none")
    directory, packs = keys[:1], keys[1:]
    if len(packs) > MAX_PACKS:
        findings.skip(f"The headers of all but {MAX_PACKS} of the {len(packs):,} packs")
        packs = [packs[index * (len(packs) - 1) // (MAX_PACKS - 1)] for index in range(MAX_PACKS)]
    with ThreadPoolExecutor(store.concurrency) as pool:
        probes = [pool.submit(_manifest, store, manifest)]
        probes += [pool.submit(_object, store, key) for key in directory + packs]
        for probe in probes:
            findings.merge(probe.result())


@dataclass(frozen=True)
class _Judge:
    key: str
    findings: Findings

    def require(self, rule: Requirement, holds: object, message: str, expected: str, actual: str) -> None:
        self.findings.check(rule)
        if not holds:
            self.findings.add(rule, Sample(self.key, message, expected=expected, actual=actual or "absent"))

    def common(self, reply: _Reply, media_type: str) -> None:
        sent, allowed = reply["Content-Type"], reply["Access-Control-Allow-Origin"]
        right = sent.partition(";")[0].strip().lower() == media_type
        self.require(rules.MEDIA_TYPES, right, "Content-Type is not the format's own.", media_type, sent)
        # Browsers send a single byte range without a preflight request, so none is tried.
        message = "Access-Control-Allow-Origin does not admit a page from another site."
        self.require(rules.CORS, allowed in ("*", _ORIGIN), message, "*", allowed)


def _manifest(store: RemoteStore, key: str) -> Findings:
    judge = _Judge(key, Findings())
    if reply := _ask(store, key, {}, judge.findings):
        judge.common(reply, _MANIFEST_TYPE)
        short = reply.max_age is not None and reply.max_age <= SHORT_SECONDS
        judge.require(
            rules.CACHE_MANIFEST,
            short or {"no-cache", "no-store"} & reply.caching.keys(),
            "Cache-Control lets clients keep the manifest for long.",
            "max-age=60, must-revalidate",
            reply["Cache-Control"],
        )
    return judge.findings


def _object(store: RemoteStore, key: str) -> Findings:
    judge, span = _Judge(key, Findings()), {"Range": f"bytes={_FIRST}-{_LAST}"}
    reply = _ask(store, key, span, judge.findings)
    if not reply:
        return judge.findings
    judge.common(reply, _MEDIA_TYPES[key[-5:]])
    cacheable = not {"no-cache", "no-store", "private"} & reply.caching.keys()
    judge.require(
        rules.CACHE_IMMUTABLE,
        cacheable and "immutable" in reply.caching and (reply.max_age or 0) >= LONG_SECONDS,
        "Cache-Control does not let caches keep this object for good.",
        "public, max-age=31536000, immutable",
        reply["Cache-Control"],
    )
    if not reply.encoding:
        judge.require(
            rules.BYTE_RANGES,
            reply.status == HTTPStatus.PARTIAL_CONTENT
            and reply["Content-Range"].startswith(f"bytes {_FIRST}-"),
            "The server does not answer a range request with that range.",
            f"206 bytes {_FIRST}-{_LAST}",
            f"{reply.status} {reply['Content-Range']}".strip(),
        )
    offered = _ask(store, key, span | {"Accept-Encoding": "gzip, deflate, br, zstd"}, judge.findings) or reply
    encoding = reply.encoding or offered.encoding
    message = "The server encodes this object, so a range does not count its own bytes."
    judge.require(rules.NO_CONTENT_ENCODING, not encoding, message, "no Content-Encoding", encoding)
    return judge.findings


def _ask(store: RemoteStore, key: str, headers: Mapping[str, str], findings: Findings) -> _Reply | None:
    """GET, as servers treat HEAD differently, but without reading the body."""
    address = store.address.joined(key)
    agent = f"mortie-stt-conformance/{__version__}"
    request = urllib.request.Request(
        address.signed, headers={"Origin": _ORIGIN, "User-Agent": agent, **headers}
    )
    for name, value in address.headers.items():
        request.add_unredirected_header(name, value)
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({} if is_loopback(str(address)) else None)
    )
    for _ in range(RETRIES):
        try:
            with opener.open(request, timeout=store.access.timeout) as response:
                return _Reply(response.status, response.headers)
        except HTTPError as error:
            error.close()
            if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                findings.skip("The headers of a missing object")
                return None
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                findings.skip("The headers of an object that is too short for a range")
                return None
            cause = f"the server answered {error.code}"
        except (OSError, HTTPException) as error:
            # The text of some of these holds the signed URL.
            cause = type(getattr(error, "reason", error)).__name__
    raise Unreachable(f"cannot read the headers of {address}: {cause}. Check the server, then try again.")
