"""Readers that differ only in the requests that they make."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import STT_HTTP
from conformance.suite.stt.wire import HTTP_READ
from reference.requirement import Rejected
from reference.stt.requirements.deployment import MANIFEST_REFETCHED
from reference.stt.requirements.directory import ONLY_NEEDED_PAGES, PAGE_HASH
from reference.stt.requirements.manifest import JSON, KEY_PATTERN
from reference.stt.requirements.objects import ANY_HOST, COALESCE_PER_PACK, TILES_BY_RANGE

READER, RANGES = "reference.stt.reader", "reference.stt.ranges"
_ANSWERED: dict[str, Any] = {}
_LEAF_LOAD = "self._load_leaf(index, stored[span], paging)"


def _prefetching(pointer: Callable[[Any], Any]) -> Wrap:
    """Asks the harness's own server for an object, and only then opens the dataset properly."""

    def read(oracle: Callable[..., Any], url: str, *query: Any) -> Any:
        import json
        from urllib.parse import urljoin
        from urllib.request import ProxyHandler, build_opener

        opener = build_opener(ProxyHandler({}))
        with opener.open(f"{url}/manifest.json") as manifest, suppress(OSError):
            opener.open(urljoin(f"{url}/", pointer(json.load(manifest))["key"])).close()
        return oracle(url, *query)

    return Wrap(HTTP_READ, read)


def _sizing_the_manifest(is_whole: Callable[[str | None, int], bool]) -> Wrap:
    """Fetches the manifest as a browser does, and judges it by its Content-Length and its decoded size."""

    def read(oracle: Callable[..., Any], url: str, *query: Any) -> Any:
        import urllib3

        reply = urllib3.request("GET", f"{url}/manifest.json", headers={"Accept-Encoding": "gzip"})
        if not is_whole(reply.headers.get("Content-Length"), len(reply.data)):
            raise Rejected(JSON, "the manifest was cut short")
        return oracle(url, *query)

    return Wrap(HTTP_READ, read)


def _unpruned(what: str, test: str) -> Mutant:
    return Mutant(
        f"http-leaves-not-pruned-by-{what}",
        ONLY_NEEDED_PAGES,
        f"Leaves are fetched whatever their {what}, and filtered afterwards.",
        Edit(READER, "Dataset.query", "_page_meets(page, zoom, box, window)", f"_page_meets(page, {test})"),
    )


MUTANTS = [
    _unpruned("zoom", "None, box, window"),
    _unpruned("box", "zoom, None, window"),
    _unpruned("time", "zoom, box, None"),
    Mutant(
        "http-directory-loaded-whole",
        ONLY_NEEDED_PAGES,
        "A paged directory is downloaded whole, however large it is.",
        Edit(READER, "Dataset.__init__", "pointer.length > whole_load_bytes", "False"),
    ),
    Mutant(
        "http-ranged-root-unverified",
        PAGE_HASH,
        "A root that comes by range is not checked against rootHash.",
        Edit("reference.stt.exact.pages", "open_root", '_require_hash(stored, ..., "the root")', "pass"),
    ),
    Mutant(
        "http-ranged-leaf-unverified",
        PAGE_HASH,
        "A leaf that comes by range is not checked against pageHashes.",
        Edit(
            READER,
            "Dataset._load_leaf",
            "pages.open_leaf(..., paging, i, self.pages[i])",
            "pages.open_codec(..., self.pages[i].entry_count)",
        ),
    ),
    Mutant(
        "http-only-first-leaf-verified",
        PAGE_HASH,
        "Of several leaves that come in one range, only the first is checked against its hash.",
        Edit(
            READER,
            "Dataset._entries_of",
            _LEAF_LOAD,
            "self._load_leaf(index, stored[span], paging "
            "if index == min(spans) else Paging(paging.root_length, paging.page_count,"
            " paging.page_entries, None, None))",
            where="spans.items",
        ),
    ),
    Mutant(
        "http-pack-requested-before-key-check",
        KEY_PATTERN,
        "A pack is requested before the manifest's keys are checked.",
        _prefetching(lambda manifest: manifest["packs"][0]),
    ),
    Mutant(
        "http-directory-requested-before-key-check",
        KEY_PATTERN,
        "The directory is requested before the manifest's keys are checked.",
        _prefetching(lambda manifest: manifest["directory"]),
    ),
    Mutant(
        "http-gzipped-manifest-seems-cut",
        ANY_HOST,
        "The size of the decoded manifest is compared with Content-Length, which counts compressed bytes.",
        _sizing_the_manifest(lambda stated, size: stated in (None, str(size))),
    ),
    Mutant(
        "http-manifest-needs-a-length",
        ANY_HOST,
        "A manifest that comes without a Content-Length is refused.",
        _sizing_the_manifest(lambda stated, size: stated is not None),
    ),
    Mutant(
        "http-manifest-cached",
        MANIFEST_REFETCHED,
        "What was read from a URL is kept, and given again when the dataset is opened afresh.",
        Wrap(HTTP_READ, lambda oracle, *query: _ANSWERED.setdefault(repr(query), oracle(*query))),
    ),
    Mutant(
        "http-pack-fetched-whole",
        TILES_BY_RANGE,
        "A whole pack is downloaded for the sake of one tile.",
        Edit(
            READER,
            "Dataset._fetch",
            "self._store.read_range(pack.key, 0, MAGIC_BYTES)",
            "self._store.read_range(pack.key, 0, pack.length)[:MAGIC_BYTES]",
        ),
    ),
    Mutant(
        "http-range-bridges-packs",
        COALESCE_PER_PACK,
        "Blobs are joined into ranges by offset alone, and all are asked of the first blob's pack.",
        Edit(
            READER,
            "Dataset.payloads(entries)",
            "self._fetch(pack_id, ...)",
            "self._fetch(min(each.pack_id for each in entries), ...)",
        ),
    ),
]

LAWFUL = [
    Lawful(
        "http-offers-gzip",
        [STT_HTTP],
        "The manifest is asked for compressed.",
        _sizing_the_manifest(lambda stated, size: size > 0),
    ),
    Lawful(
        "http-reads-blocks",
        [STT_HTTP],
        "The first 50 MiB of a pack are fetched with its magic, as a block cache does.",
        Edit(
            READER,
            "Dataset._fetch",
            "self._store.read_range(pack.key, 0, MAGIC_BYTES)",
            "self._store.read_range(pack.key, 0, min(pack.length, 50 << 20))[:MAGIC_BYTES]",
        ),
    ),
    Lawful(
        "http-ranges-never-joined",
        [STT_HTTP],
        "Each leaf and blob has a request of its own.",
        Edit(RANGES, "_coalesced", "start > end + gap", "True"),
    ),
    Lawful(
        "http-ranges-joined-across-any-gap",
        [STT_HTTP],
        "All that is needed of one object comes in one range.",
        Edit(RANGES, "_coalesced", "start > end + gap", "False"),
    ),
    Lawful(
        "http-reads-ahead",
        [STT_HTTP],
        "Each range asks for 4 KiB more than is needed, past the object's end too.",
        Edit(RANGES, "read_spans", "store.read_range(..., a - b)", "store.read_range(..., a - b + 4096)"),
    ),
]
