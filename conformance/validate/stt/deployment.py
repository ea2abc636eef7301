"""Checks the headers with which a web server sends an STT dataset."""

import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http import HTTPStatus
from typing import ClassVar

from conformance.report.findings import Findings
from conformance.validate.engine.kind import Dataset
from conformance.validate.engine.rules import (
    Check,
    Verdicts,
    rule,
)
from conformance.validate.stt.named import named_objects
from conformance.validate.stt.places import Placed
from reference.storage import Missing
from reference.stt.requirements import deployment as rules
from reference.transport import Reply
from reference.web import WebStore

MAX_PACKS = 8
SHORT_SECONDS = 3600
LONG_SECONDS = 30 * 86400
_ORIGIN = "https://viewer.example"
_FIRST, _LAST = 2, 5
_MEDIA_TYPES = {".sttd": "application/vnd.stt.directory", ".sttp": "application/vnd.stt.pack"}
_MANIFEST_TYPE = "application/vnd.stt.manifest+json"


def check(dataset: Dataset, findings: Findings) -> None:
    store, manifest = dataset.store, dataset.entry
    if not isinstance(store, WebStore):
        return
    keys = list(named_objects(store, manifest) or ())
    if not keys:
        findings.skip("The headers of the directory and the packs, as the manifest names none")
    directory, packs = keys[:1], keys[1:]
    if len(packs) > MAX_PACKS:
        findings.skip(f"The headers of all but {MAX_PACKS} of the {len(packs):,} packs")
        packs = [packs[index * (len(packs) - 1) // (MAX_PACKS - 1)] for index in range(MAX_PACKS)]
    with ThreadPoolExecutor(store.concurrency) as pool:
        probes = [pool.submit(_probe, _Manifest, store, manifest)]
        probes += [pool.submit(_probe, _Object, store, key) for key in directory + packs]
        for probe in probes:
            findings.merge(probe.result())


def _probe(kind: type["_Served"], store: WebStore, key: str) -> Findings:
    findings = Findings()
    if reply := _ask(store, key, kind.request, findings):
        kind(findings, key, store, reply).apply()
    return findings


@dataclass
class _Served(Placed):
    store: WebStore
    reply: Reply
    request: ClassVar[dict[str, str]] = {}

    @property
    def caching(self) -> dict[str, str]:
        pairs = (each.partition("=") for each in self.reply["Cache-Control"].lower().split(","))
        return {name.strip(): value.strip(' "') for name, _, value in pairs}

    @property
    def max_age(self) -> int | None:
        age = self.caching.get("max-age", "")
        return int(age) if re.fullmatch(r"[0-9]{1,20}", age) else None

    @rule(rules.MEDIA_TYPES)
    def media_type(self) -> Verdicts:
        sent = self.reply["Content-Type"]
        expected = _MEDIA_TYPES[self.place[-5:]] if isinstance(self, _Object) else _MANIFEST_TYPE
        wrong = self.reply.media_type != expected
        yield Check(wrong, "Content-Type is not the format's own.", expected, sent or "absent")

    @rule(rules.CORS)
    def cors(self) -> Verdicts:
        """Browsers send a single byte range without a preflight request, so none is tried."""
        allowed = self.reply["Access-Control-Allow-Origin"]
        message = "Access-Control-Allow-Origin does not admit a page from another site."
        yield Check(allowed not in ("*", _ORIGIN), message, "*", allowed or "absent")


class _Manifest(_Served):
    @rule(rules.CACHE_MANIFEST)
    def cached_briefly(self) -> Verdicts:
        reply, message = self.reply, "Cache-Control lets clients keep the manifest for long."
        short = self.max_age is not None and self.max_age <= SHORT_SECONDS
        kept = not (short or {"no-cache", "no-store"} & self.caching.keys())
        yield Check(kept, message, "max-age=60, must-revalidate", reply["Cache-Control"] or "absent")


class _Object(_Served):
    request: ClassVar[dict[str, str]] = {"Range": f"bytes={_FIRST}-{_LAST}"}

    @rule(rules.CACHE_IMMUTABLE)
    def cached_for_good(self) -> Verdicts:
        reply, message = self.reply, "Cache-Control does not let caches keep this object for good."
        cacheable = not {"no-cache", "no-store", "private"} & self.caching.keys()
        kept = cacheable and "immutable" in self.caching and (self.max_age or 0) >= LONG_SECONDS
        yield Check(
            not kept, message, "public, max-age=31536000, immutable", reply["Cache-Control"] or "absent"
        )

    @rule(rules.BYTE_RANGES)
    def byte_ranges(self) -> Verdicts:
        if not self.reply.encoding:
            status, sent = self.reply.status, self.reply["Content-Range"]
            ranged = status == HTTPStatus.PARTIAL_CONTENT and sent.startswith(f"bytes {_FIRST}-")
            message = "The server does not answer a range request with that range."
            yield Check(not ranged, message, f"206 bytes {_FIRST}-{_LAST}", f"{status} {sent}".strip())
            if ranged and not self.store.is_part_of(self.place, _FIRST, self.reply.body or b""):
                message = "The server cuts ranges from another copy of the object, such as a gzipped one."
                yield Check(True, message, things=0)

    @rule(rules.NO_CONTENT_ENCODING)
    def not_encoded(self) -> Verdicts:
        offer = self.request | {"Accept-Encoding": "gzip, deflate, br, zstd"}
        offered = _ask(self.store, self.place, offer, self.findings) or self.reply
        encoding = self.reply.encoding or offered.encoding
        message = "The server encodes this object, so a range does not count its own bytes."
        yield Check(encoding, message, "no Content-Encoding", encoding)


def _ask(store: WebStore, key: str, headers: Mapping[str, str], findings: Findings) -> Reply | None:
    """GET, as servers treat HEAD differently, but without reading a long body."""
    try:
        reply = store.ask(key, {"Origin": _ORIGIN, **headers})
    except Missing:
        findings.skip("The headers of a missing object")
        return None
    if reply.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        findings.skip("The headers of an object that is too short for a range")
        return None
    return reply
