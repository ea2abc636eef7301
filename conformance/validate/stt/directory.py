"""The directory object: its bytes and its root, and the units into which its leaves are cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from blake3 import blake3
from zstandard import FRAME_HEADER

from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Verdicts,
    reported,
    rule,
)
from conformance.validate.stt.entries import surveyed
from conformance.validate.stt.leaves import UNUSABLE, Leaves, StoredLeaf, entries_in
from conformance.validate.stt.listing import Directory
from conformance.validate.stt.packs import REQUEST_BYTES, ObjectName, read_exactly
from conformance.validate.stt.places import Bytes, Placed
from conformance.validate.stt.spill import pieces
from reference import units
from reference.limits import MIB
from reference.requirement import Rejected
from reference.storage import Missing, Store
from reference.stt import limits
from reference.stt.constants import DIRECTORY_TAG, FORMAT_VERSION, HASH_BYTES, MAGIC_BYTES, MAGIC_VERSION
from reference.stt.exact import pages
from reference.stt.exact.manifest import Manifest, Paging, Pointer
from reference.stt.exact.objects import read_magic
from reference.stt.exact.root import Page
from reference.stt.requirements import directory as rules
from reference.stt.requirements import objects
from reference.stt.requirements.manifest import ENCODING

_HELD_BYTES = 32 * MIB
"""A longer paged directory is read in ranges."""
_UNIT_ENTRIES = 1 << 16
_UNIT_LEAVES = 64


def load_directory(job: Job, directory: Directory) -> None:
    """Check the object and its leaves, and add their entries to `directory`."""
    manifest = directory.declared.manifest
    whole = _Object(job.findings, manifest.directory.key, b"", manifest, job.store)
    if not (whole.apply() and _opened(job, whole, directory)):
        job.findings.skip("The entries and tiles: the directory cannot be used.")
    directory.survey.breaches.move_to(job.findings)


def _opened(job: Job, whole: "_Object", directory: Directory) -> bool:
    findings, pointer, paging = job.findings, whole.manifest.directory, whole.manifest.directory.paging
    if paging and paging.root_hash and paging.page_hashes:
        # The page hashes place damage more closely than the object's name does.
        opened = _paged(job, whole, paging, directory)
        if directory.complete:
            whole.name().apply()
        return opened
    if not whole.name().apply():
        return False
    if paging:
        return _paged(job, whole, paging, directory)
    single = _Single(findings, pointer.key, whole.manifest, whole.data)
    if single.apply() and (entries := entries_in(single, single.codec, pointer)) is not None:
        directory.add(*surveyed(findings, directory.declared, [entries], 0))
        directory.complete = True
    return directory.complete


def _paged(job: Job, whole: "_Object", paging: Paging, directory: Directory) -> bool:
    findings, pointer = job.findings, whole.manifest.directory
    root = _Root(findings, f"{pointer.key}, root", pointer, paging, whole)
    if not root.apply():
        return False
    starts, room = {}, 2 * pointer.length
    for number, page in enumerate(root.pages):
        # Descriptors that all point at the same bytes must not multiply the work.
        room -= page.length if page.rel_offset + page.length <= pointer.length else 0
        if room >= 0 and (span := _Span(findings, f"{pointer.key}, leaf {number}", root, page)).apply():
            starts[number] = span.start
        else:
            findings.skip(UNUSABLE)
    numbers = list(starts)
    weights = np.array([root.pages[number].entry_count for number in numbers], np.int64)
    cut = list(pieces(np.maximum(weights, _UNIT_ENTRIES // _UNIT_LEAVES), _UNIT_ENTRIES))
    work = (
        Leaves(directory.declared, list(root.leaves({n: starts[n] for n in numbers[a:b]}))) for a, b in cut
    )
    for survey, rows in job.map(work, "checking the directory", len(cut)):
        directory.add(survey, rows)
    directory.complete = directory.survey.leaves == len(root.pages)
    if directory.complete or room < 0:
        _Leaves(findings, pointer.key, root, directory.survey.covered).apply()
    return True


@dataclass
class _Object(Bytes):
    """`data` is the whole object, or the start of a long one."""

    manifest: Manifest
    store: Store

    def part(self, start: int, end: int) -> bytes:
        return (
            self.data[start:end]
            if end <= len(self.data)
            else read_exactly(self.store, self.place, start, end)
        )

    def name(self) -> ObjectName:
        hasher = blake3()
        for start in range(0, self.size, REQUEST_BYTES):
            hasher.update(self.part(start, min(start + REQUEST_BYTES, self.size)))
        return ObjectName(self.findings, self.place, hasher.hexdigest(HASH_BYTES))

    @rule(objects.EXISTS, blocks="")
    def exists(self) -> Verdicts:
        pointer = self.manifest.directory
        try:
            if pointer.paging and pointer.length > _HELD_BYTES:
                self.size = self.store.size(self.place)
                self.data = self.part(0, min(self.size, MAGIC_BYTES + len(FRAME_HEADER)))
            else:
                self.data = self.store.read(self.place, limits.DIRECTORY_BYTES)
                self.size = len(self.data)
        except Missing as error:
            raise Rejected(objects.EXISTS, str(error)) from None
        yield PASSED

    @rule(rules.LENGTH, blocks="")
    def length(self) -> Verdicts:
        pages.require_length(self.manifest.directory, self.size)
        yield PASSED

    @rule(objects.MAGIC, objects.MAGIC_CURRENT, blocks="")
    def magic(self) -> Verdicts:
        version = read_magic(self.data, DIRECTORY_TAG)
        yield PASSED
        if version != MAGIC_VERSION and self.manifest.format_version == FORMAT_VERSION:
            message = "the directory has magic version 2"
            yield Rejected(
                objects.MAGIC_CURRENT, message, MAGIC_VERSION, version, len(DIRECTORY_TAG), unit=units.VERSION
            )

    @rule(ENCODING)
    def encoding(self) -> Verdicts:
        if not self.manifest.directory.compressed and self.data.startswith(FRAME_HEADER, MAGIC_BYTES):
            message = "the directory is compressed, and the manifest has no directory.encoding"
            yield Rejected(ENCODING, message, "zstd", "nothing", MAGIC_BYTES)
            raise Blocked

    @rule(rules.COMPRESSED)
    def compressed(self) -> Verdicts:
        yield Check(not self.manifest.directory.compressed, "the directory is not compressed")


@dataclass
class _Single(Placed):
    manifest: Manifest
    data: bytes

    @rule(rules.BOUNDED, objects.ZSTD_FRAME, blocks="")
    def inflated(self) -> Verdicts:
        declared = self.manifest.metadata.get("tile_count", 0)
        self.codec = pages.open_codec(self.data[MAGIC_BYTES:], self.manifest.directory, declared)
        yield PASSED


@dataclass
class _Root(Placed):
    pointer: Pointer
    paging: Paging
    whole: _Object

    def leaves(self, starts: dict[int, int]) -> Iterator[StoredLeaf]:
        """Read the leaves that start at these bytes, at once if they lie close together."""
        ends = {number: start + self.pages[number].length for number, start in starts.items()}
        low, high = min(starts.values()), max(ends.values())
        are_close = high - low <= 2 * (sum(ends.values()) - sum(starts.values()))
        data = self.whole.part(low, high) if are_close else b""
        for number, start in starts.items():
            end = ends[number]
            stored = data[start - low : end - low] if are_close else self.whole.part(start, end)
            yield StoredLeaf(number, self.pages[number], stored)

    @rule(
        rules.ROOT,
        rules.ROOT_VERSION,
        rules.ROOT_RESERVED,
        rules.DESCRIPTOR_KIND,
        rules.ROOT_MATCHES_MANIFEST,
        blocks="",
    )
    def decoded(self) -> Verdicts:
        start, length = pages.root_span(self.pointer, self.paging)
        stored = self.whole.part(start, start + length)
        root = yield from reported(partial(pages.open_root, stored, self.pointer, self.paging))
        self.pages: Sequence[Page] = root.pages
        yield PASSED


@dataclass
class _Span(Placed):
    root: _Root
    page: Page

    @rule(rules.LEAF_RANGE, blocks="")
    def inside(self) -> Verdicts:
        self.start, _ = pages.leaf_span(self.root.pointer, self.root.paging, self.page)
        yield PASSED


@dataclass
class _Leaves(Placed):
    root: _Root
    covered: set[bool]

    @rule(rules.LEAVES_CONTIGUOUS, blocks="")
    def contiguous(self) -> Verdicts:
        described, room = (
            self.root.pages,
            self.root.pointer.length - MAGIC_BYTES - self.root.paging.root_length,
        )
        starts = [*(page.rel_offset for page in described), room]
        ends = [0, *(page.rel_offset + page.length for page in described)]
        for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
            if start != end:
                what = f"leaf {index} does not start" if index < len(described) else "the object does not end"
                raise Rejected(
                    rules.LEAVES_CONTIGUOUS,
                    f"{what} where the page before ends",
                    end,
                    start,
                    unit=units.OFFSET,
                )
        yield PASSED

    @rule(rules.COVERING_UNIFORM)
    def covering_uniform(self) -> Verdicts:
        yield Check(len(self.covered) > 1, "only some leaves have a covering section")
