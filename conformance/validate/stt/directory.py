"""The directory object: its bytes, its root and its leaves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from zstandard import FRAME_HEADER

from conformance.report.findings import Findings
from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Verdicts,
    passed,
    reported,
    rule,
)
from conformance.validate.stt.packs import ObjectName
from conformance.validate.stt.places import Bytes, Placed, tile_edges
from reference import units
from reference.requirement import Rejected
from reference.storage import Missing, Store
from reference.stt import limits
from reference.stt.constants import DIRECTORY_TAG, FORMAT_VERSION, MAGIC_BYTES, MAGIC_VERSION
from reference.stt.exact import pages
from reference.stt.exact.manifest import Manifest, Paging, Pointer
from reference.stt.exact.objects import content_hash, read_magic
from reference.stt.exact.root import E7, Page
from reference.stt.fast.decoding import decode_directory
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Ints
from reference.stt.requirements import directory as rules
from reference.stt.requirements import objects
from reference.stt.requirements.manifest import ENCODING

_ROUNDING = 1e-3  # of a unit of 1e-7 degrees, by which math libraries may differ


@dataclass
class Directory:
    entries: Entries
    page_starts: Ints
    complete: bool
    """Whether every leaf could be decoded."""


def load_directory(job: Job, manifest: Manifest) -> Directory:
    whole = _Object(job.findings, manifest.directory.key, b"", manifest, job.store)
    if whole.apply() and (directory := _opened(job.findings, manifest, whole.data)):
        return directory
    job.findings.skip("The entries and tiles: the directory cannot be used.")
    return Directory(Entries.zeros(0), np.zeros(0, np.int64), False)


def _opened(findings: Findings, manifest: Manifest, data: bytes) -> Directory | None:
    pointer, paging = manifest.directory, manifest.directory.paging
    name = ObjectName(findings, pointer.key, content_hash(data))
    if paging and paging.root_hash and paging.page_hashes:
        # The page hashes place damage more closely than the object's name does.
        directory = _paged(findings, pointer, paging, data)
        if directory and directory.complete:
            name.apply()
        return directory
    if not name.apply():
        return None
    if paging:
        return _paged(findings, pointer, paging, data)
    single = _Single(findings, pointer.key, manifest, data)
    entries = _decoded(single, pointer)
    return None if entries is None else Directory(entries, np.zeros(1, np.int64), True)


def _paged(findings: Findings, pointer: Pointer, paging: Paging, data: bytes) -> Directory | None:
    root = _Root(findings, f"{pointer.key}, root", pointer, paging, data)
    if not root.apply():
        return None
    leaves, total, room = [], 0, 2 * len(data)
    for index, page in enumerate(root.pages):
        # Descriptors that all point at the same bytes must not multiply the work.
        room -= page.length if page.rel_offset + page.length <= len(data) else 0
        leaf = _Leaf(findings, f"{pointer.key}, leaf {index}", root, index)
        if room < 0 or (entries := _decoded(leaf, pointer)) is None:
            findings.skip("The entries and tiles of a leaf that cannot be used.")
            continue
        limits.DIRECTORY_ENTRIES.check(total := total + len(entries))
        _Descriptor(findings, leaf.place, page, entries).apply()
        leaves.append(entries)
    complete = len(leaves) == len(root.pages)
    if complete or room < 0:
        _Leaves(findings, pointer.key, root, leaves).apply()
    return Directory(Entries.concatenate(leaves), np.cumsum([0, *map(len, leaves)])[:-1], complete)


def _decoded(page: "_Single | _Leaf", pointer: Pointer) -> Entries | None:
    if not page.apply():
        return None
    codec = _Codec(page.findings, f"{page.place}, decoded", page.codec, pointer.version)
    return codec.entries if codec.apply() else None


@dataclass
class _Object(Bytes):
    manifest: Manifest
    store: Store

    @rule(objects.EXISTS, blocks="")
    def exists(self) -> Verdicts:
        try:
            self.data = self.store.read(self.place, limits.DIRECTORY_BYTES)
        except Missing as error:
            raise Rejected(objects.EXISTS, str(error)) from None
        yield PASSED

    @rule(rules.LENGTH, blocks="")
    def length(self) -> Verdicts:
        pages.require_length(self.manifest.directory, len(self.data))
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
    data: bytes

    def stored(self, start: int, length: int) -> bytes:
        return self.data[start : start + length]

    @rule(
        rules.ROOT,
        rules.ROOT_VERSION,
        rules.ROOT_RESERVED,
        rules.DESCRIPTOR_KIND,
        rules.ROOT_MATCHES_MANIFEST,
        blocks="",
    )
    def decoded(self) -> Verdicts:
        stored = self.stored(*pages.root_span(self.pointer, self.paging))
        root = yield from reported(partial(pages.open_root, stored, self.pointer, self.paging))
        self.pages: Sequence[Page] = root.pages
        yield PASSED


@dataclass
class _Leaf(Placed):
    root: _Root
    index: int

    @rule(rules.LEAF_RANGE, blocks="")
    def inside(self) -> Verdicts:
        self.described = self.root.pointer, self.root.paging, self.root.pages[self.index]
        self.stored = self.root.stored(*pages.leaf_span(*self.described))
        yield PASSED

    @rule(rules.PAGE_HASH, rules.BOUNDED, objects.ZSTD_FRAME, blocks="")
    def inflated(self) -> Verdicts:
        pointer, paging, page = self.described
        first = rules.PAGE_HASH if paging.page_hashes else None
        self.codec: bytes = yield from reported(
            lambda _: pages.open_leaf(self.stored, pointer, paging, self.index, page), first
        )
        yield from [PASSED] if first else passed(rules.BOUNDED, objects.ZSTD_FRAME)


@dataclass
class _Codec(Bytes):
    version: int

    @rule(
        rules.CODEC_VERSION,
        rules.VARINT,
        rules.VARINT_MINIMAL,
        rules.TRUNCATED,
        rules.FLAGS,
        rules.RUN_LENGTHS_SUM,
        rules.RUNS_MAXIMAL,
        rules.OFFSET_CONTIGUITY,
        rules.COVERING,
        rules.FIELD_RANGE,
        blocks="",
    )
    def decoded(self) -> Verdicts:
        self.entries: Entries = yield from reported(partial(decode_directory, self.data, self.version))
        yield PASSED


@dataclass
class _Descriptor(Placed):
    page: Page
    entries: Entries

    @rule(rules.LEAF_COUNT, blocks="")
    def leaf_count(self) -> Verdicts:
        pages.require_leaf_count(self.page, len(self.entries))
        yield PASSED

    @rule(rules.DESCRIPTOR_COVERS)
    def covers(self) -> Verdicts:
        entries = self.entries
        if not (inside := in_grid(entries.zoom, entries.x, entries.y)).all():
            entries = entries[inside]
        for name, bound in _bounds_of(entries).items() if len(entries) else ():
            stated, is_lower = getattr(self.page, name), "min" in name
            expected = f"at {'most' if is_lower else 'least'} {bound}"
            broken = stated > bound if is_lower else stated < bound
            unit = units.ZOOM if "zoom" in name else units.DEGREES_E7 if "e7" in name else units.TIME
            message = f"the descriptor's {name} leaves entries out"
            yield Check(broken, message, expected, stated, unit=unit, things=0)
        yield PASSED


def _bounds_of(entries: Entries) -> dict[str, int]:
    west, south, east, north = tile_edges(entries) * E7
    return {
        "min_zoom": int(entries.zoom.min()),
        "min_lon_e7": math.floor(west.min() + _ROUNDING),
        "min_lat_e7": math.floor(south.min() + _ROUNDING),
        "t_min": int(entries.earliest.min()),
        "max_zoom": int(entries.zoom.max()),
        "max_lon_e7": math.ceil(east.max() - _ROUNDING),
        "max_lat_e7": math.ceil(north.max() - _ROUNDING),
        "t_max": int(entries.time_end.max()),
    }


@dataclass
class _Leaves(Placed):
    root: _Root
    leaves: list[Entries]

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
        covered = {bool(leaf.has_cover[0]) for leaf in self.leaves if len(leaf)}
        yield Check(len(covered) > 1, "only some leaves have a covering section")
