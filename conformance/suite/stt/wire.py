"""Reading over HTTP: the operation, and what its requests must show."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from conformance.suite.engine.operation import Arguments, Fetch, Miss, Operation, Trial
from conformance.suite.engine.profiles import STT_HTTP
from conformance.suite.stt.generators import any_http_read
from conformance.wire import DATASET, F64, I64, INT, U64, list_of, record
from reference.jsontext import parse_json
from reference.limits import JSON_BYTES, MIB
from reference.requirement import Rejected
from reference.storage import LocalStore
from reference.stt.constants import MANIFEST_KEY, WHOLE_LOAD_BYTES
from reference.stt.exact.grid import Box
from reference.stt.exact.root import Page
from reference.stt.requirements.deployment import MANIFEST_REFETCHED
from reference.stt.requirements.directory import ONLY_NEEDED_PAGES, PAGE_PRUNING
from reference.stt.requirements.manifest import KEY_PATTERN
from reference.stt.requirements.objects import COALESCE_PER_PACK, TILES_BY_RANGE

if TYPE_CHECKING:
    from reference.stt.reader import Dataset

EARLIER_MANIFEST = "earlier-manifest.json"
"""In a dataset that is deployed again while the target runs."""
READ_AHEAD_BYTES = 128 * MIB
"""How much of a pack may be sent beyond its last needed blob: more than any buffer or cache block."""
_SPARE_LEAF_BYTES = 8192
"""Tiny leaves come along whole when a reader reads 4 KiB past the root and past its last leaf."""


def _feature_ids(dataset: str, zoom: int, box: dict[str, float], start: int, end: int) -> list[int]:
    from reference.remote import open_store
    from reference.stt import reader

    opened = reader.Dataset(open_store(dataset))
    tiles = opened.read_many(opened.query(zoom, Box(**box), (start, end)))
    return sorted(feature.id for tile in tiles for layer in tile.layers for feature in layer.features)


def _same_ids(trial: Trial) -> Miss | None:
    if sorted(trial.actual) == sorted(trial.permitted[0]):
        return None
    if Path(trial.arguments["dataset"], EARLIER_MANIFEST).exists():
        return Miss(
            "The target did not read the dataset that is now at the URL.", requirement=MANIFEST_REFETCHED
        )
    return Miss("The target did not return the features of the tiles that match.", requirement=PAGE_PRUNING)


def _audit(arguments: Arguments, fetches: Sequence[Fetch]) -> Miss | None:
    from reference.stt import reader

    store = LocalStore(arguments["dataset"])
    try:
        dataset = reader.Dataset(store)
        misses = chain(
            _unfetched_blobs(dataset, arguments, fetches),
            _needless_leaves(dataset, arguments, fetches),
            _whole_packs(dataset, arguments, fetches),
        )
        return next(misses, None)
    except Rejected as refusal:
        if refusal.requirement is not KEY_PATTERN:
            return None
        return next(_bad_keys(parse_json(store.read(MANIFEST_KEY, JSON_BYTES)), fetches), None)


def _bad_keys(manifest: Any, fetches: Sequence[Fetch]) -> Iterator[Miss]:
    """Clients resolve a key in different ways, but all keep the hash in its name."""
    named = [(manifest["directory"]["key"], "index/{}.sttd")]
    named += [(pack["key"], "packs/{}.sttp") for pack in manifest["packs"]]
    for key, pattern in named:
        name = PurePosixPath(key.replace("\\", "/")).stem
        if key != pattern.format(name.lower()) and any(name in fetch.key for fetch in fetches):
            yield Miss(
                "The target requested a key that it must refuse unresolved.",
                requirement=KEY_PATTERN,
                expected="no request for it",
                actual=f"a request for {key}",
            )


def _was_fetched(fetches: Sequence[Fetch], key: str, start: int, length: int) -> bool:
    reached = start
    spans = (span for fetch in fetches if fetch.key == key for span in fetch.spans)
    for span in sorted(spans, key=lambda span: span.start):
        if span.start <= reached:
            reached = max(reached, span.stop)
    return reached >= start + length


def _unfetched_blobs(dataset: "Dataset", query: Arguments, fetches: Sequence[Fetch]) -> Iterator[Miss]:
    """Reading ahead is lawful. A bridge shows as a blob's offsets being asked of another pack instead."""
    keys = [pack.key for pack in dataset.manifest.packs]
    entries = dataset.query(query["zoom"], Box(**query["box"]), (query["start"], query["end"]))
    unfetched = [it for it in entries if not _was_fetched(fetches, keys[it.pack_id], it.offset, it.length)]
    if unfetched:
        # A reader may stop at a tile that it has to refuse. This then raises, which ends the audit.
        list(dataset.read_many(entries))
    for entry in unfetched:
        for pack_id, pack in enumerate(dataset.manifest.packs):
            spans = [span for fetch in fetches if fetch.key == pack.key for span in fetch.spans]
            if pack_id != entry.pack_id and (
                any(span.stop > pack.length for span in spans)
                or _was_fetched(fetches, pack.key, entry.offset, entry.length)
            ):
                last = entry.offset + entry.length - 1
                yield Miss(
                    "The target sought a blob in a range of another pack, and never in its own.",
                    requirement=COALESCE_PER_PACK,
                    expected=f"bytes {entry.offset}-{last} of pack {entry.pack_id}",
                    actual=f"bytes {', '.join(f'{s.start}-{s.stop - 1}' for s in spans)} of pack {pack_id}",
                )


def _whole_packs(dataset: "Dataset", query: Arguments, fetches: Sequence[Fetch]) -> Iterator[Miss]:
    """All before the last needed blob may come along, since a range may start at the pack's magic."""
    entries = dataset.query(query["zoom"], Box(**query["box"]), (query["start"], query["end"]))
    for pack_id, pack in enumerate(dataset.manifest.packs):
        blobs = {entry.blob for entry in entries if entry.pack_id == pack_id}
        reach = max((blob.offset + blob.length for blob in blobs), default=0)
        sent = sum(fetch.sent for fetch in fetches if fetch.key == pack.key)
        # Fetching a needed part again is not what is looked for.
        if pack.length > reach + READ_AHEAD_BYTES and sent > reach * (len(blobs) + 1) + READ_AHEAD_BYTES:
            yield Miss(
                f"The target downloaded far more of pack {pack_id} than the tiles that it needed.",
                requirement=TILES_BY_RANGE,
                expected=f"about {sum(blob.length for blob in blobs):,} of its {pack.length:,} bytes",
                actual=f"over {READ_AHEAD_BYTES // MIB} MiB",
            )


def _why_needless(page: Page, query: Arguments) -> str | None:
    if not page.min_zoom <= query["zoom"] <= page.max_zoom:
        return "zoom range"
    if not page.box.meets(Box(**query["box"])):
        return "box"
    return "time span" if page.t_max < query["start"] or page.t_min > query["end"] else None


def _needless_leaves(dataset: "Dataset", query: Arguments, fetches: Sequence[Fetch]) -> Iterator[Miss]:
    """Leaves between two needed ones may come along, since ranges are joined across gaps."""
    from reference.stt.exact import pages

    pointer, paging = dataset.manifest.directory, dataset.manifest.directory.paging
    # Without page hashes, only the whole object can be verified.
    if paging is None or not paging.page_hashes or pointer.length <= WHOLE_LOAD_BYTES:
        return
    reasons = [_why_needless(page, query) for page in dataset.pages]
    needed = [index for index, reason in enumerate(reasons) if not reason]
    between = range(needed[0], needed[-1] + 1) if needed else range(0)
    wasted = [
        index
        for index, page in enumerate(dataset.pages)
        if index not in between
        and _was_fetched(fetches, pointer.key, *pages.leaf_span(pointer, paging, page))
    ]
    if sum(dataset.pages[index].length for index in wasted) > _SPARE_LEAF_BYTES:
        yield Miss(
            f"The target fetched leaf {wasted[0]}, whose {reasons[wasted[0]]} misses the query.",
            requirement=ONLY_NEEDED_PAGES,
            expected=f"the leaves {needed}",
            actual=f"also the leaves {wasted}",
        )


HTTP_READ = Operation(
    "stt_http_read",
    "Open afresh the dataset at this http URL, below which its manifest.json is. Fetch the raw, base-tier "
    "tiles of this zoom that meet the box and the window from `start` to `end`, both included, and return "
    "the id of every feature in them, in any order. The server honours byte ranges, and its log is judged "
    "too. It may gzip the manifest for a client that offers that.",
    profile=STT_HTTP,
    requirement=PAGE_PRUNING,
    parameters={
        "dataset": DATASET,
        "zoom": INT,
        "box": record(west=F64, south=F64, east=F64, north=F64),
        "start": I64,
        "end": I64,
    },
    result=list_of(U64),
    oracle=_feature_ids,
    generate_dataset=any_http_read,
    judge=_same_ids,
    audit=_audit,
    comparison="The ids may come in any order. No request may name a bad key, each blob must be asked of its "
    "own pack, and of a paged directory over 256 KiB no leaf should be fetched whole unless it, or one on "
    "each side of it, can match the query. Of a pack, no more than 128 MiB past the last needed blob should "
    "be downloaded.",
)
