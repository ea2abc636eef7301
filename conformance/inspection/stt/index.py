"""Opens a dataset's manifest and directory, keeping what can be read of damaged ones."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from conformance.inspection.model import Findings
from conformance.validate.engine.kind import Dataset
from conformance.validate.stt import BUNDLE
from reference.jsontext import parse_json
from reference.limits import JSON_BYTES
from reference.requirement import Rejected, Requirement, Unsupported
from reference.storage import Missing, Store
from reference.stt import limits
from reference.stt.bundle import BundleStore
from reference.stt.constants import DIRECTORY_TAG, MAGIC_BYTES, MANIFEST_KEY
from reference.stt.exact import pages
from reference.stt.exact.manifest import Manifest, Paging, parse_manifest
from reference.stt.exact.objects import content_hash, read_magic, require_address
from reference.stt.exact.root import Page
from reference.stt.fast.decoding import decode_directory
from reference.stt.fast.entries import Entries
from reference.stt.ranges import read_spans
from reference.stt.requirements.manifest import CAPABILITY_KNOWN, JSON
from reference.stt.requirements.objects import EXISTS


@contextmanager
def reading(found: Findings, place: str, requirement: Requirement = EXISTS) -> Iterator[None]:
    with found.past(place):
        try:
            yield
        except Missing as error:
            raise Rejected(requirement, str(error)) from None


def _manifest(found: Findings, key: str, data: bytes) -> Manifest:
    """A reader must refuse a capability that it lacks, but that is just when people want to look inside."""
    try:
        return parse_manifest(data, found.reporter(key))
    except Unsupported as refusal:
        if refusal.requirement is not CAPABILITY_KNOWN:
            raise
        found.notes.append(f"Features may be shown wrongly or in part: {refusal.message}.")
    document = parse_json(data)
    without = {name: value for name, value in document.items() if name != "capabilities"}
    manifest = parse_manifest(json.dumps(without).encode(), found.reporter(key))
    return replace(manifest, document=document, capabilities=frozenset(map(str, document["capabilities"])))


@dataclass
class Index:
    found: Findings
    store: Store
    manifest_key: str
    manifest: Manifest

    @classmethod
    def of(cls, found: Findings, dataset: Dataset) -> "Index | None":
        store, key = dataset.store, dataset.entry
        with reading(found, key, JSON):
            if dataset.kind is BUNDLE:
                store, key = BundleStore(store, key), MANIFEST_KEY
            return cls(found, store, key, _manifest(found, key, store.read(key, JSON_BYTES)))
        return None

    def entries(self, wanted: Callable[[Page], bool] = lambda page: True) -> Entries:
        pointer, parts = self.manifest.directory, []
        with reading(self.found, pointer.key):
            parts = list(self._paged(pointer.paging, wanted)) if pointer.paging else [self._single()]
        return Entries.concatenate(parts)

    def _single(self) -> Entries:
        pointer = self.manifest.directory
        data = self.store.read(pointer.key, limits.DIRECTORY_BYTES)
        with self.found.past(pointer.key):
            read_magic(data, DIRECTORY_TAG)
            pages.require_length(pointer, len(data))
            require_address(pointer.key, content_hash(data))
        codec = pages.open_codec(data[MAGIC_BYTES:], pointer, self.manifest.metadata.get("tile_count", 0))
        return decode_directory(codec, pointer.version)

    def _paged(self, paging: Paging, wanted: Callable[[Page], bool]) -> Iterator[Entries]:
        pointer, count = self.manifest.directory, 0
        head = self.store.read_range(pointer.key, 0, sum(pages.root_span(pointer, paging)))
        read_magic(head, DIRECTORY_TAG)
        root = pages.open_root(head[MAGIC_BYTES:], pointer, paging)
        by_span = {}
        for index, page in enumerate(root.pages):
            if wanted(page):
                with self.found.past(f"{pointer.key}, leaf {index}"):
                    by_span[pages.leaf_span(pointer, paging, page)] = index
        for span, stored in read_spans(self.store, pointer.key, by_span):
            index = by_span[span]
            with self.found.past(f"{pointer.key}, leaf {index}"):
                codec = pages.open_leaf(stored, pointer, paging, index, root.pages[index])
                entries = decode_directory(codec, pointer.version)
                limits.DIRECTORY_ENTRIES.check(count := count + len(entries))
                yield entries
