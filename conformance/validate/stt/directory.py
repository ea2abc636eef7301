"""The directory object: its bytes, its root and its leaves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from zstandard import FRAME_HEADER

from conformance.report.findings import Findings, Sample
from conformance.validate.engine.plan import Job
from conformance.validate.stt.places import bytes_picture, tile_edges
from reference.requirement import Rejected, Unsupported
from reference.storage import Missing
from reference.stt import limits
from reference.stt.constants import DIRECTORY_TAG, FORMAT_VERSION, MAGIC_BYTES, MAGIC_VERSION
from reference.stt.exact import pages
from reference.stt.exact.manifest import Manifest, Paging
from reference.stt.exact.objects import content_hash, read_magic, require_address
from reference.stt.exact.root import E7, Page
from reference.stt.fast.decoding import decode_directory
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Ints
from reference.stt.faults import Report
from reference.stt.requirements import directory as rules
from reference.stt.requirements import objects
from reference.stt.requirements.manifest import ENCODING

T = TypeVar("T")

_CODEC = (
    *(rules.CODEC, rules.CODEC_VERSION, rules.VARINT, rules.VARINT_MINIMAL, rules.TRUNCATED, rules.FLAGS),
    *(rules.RUN_LENGTHS_SUM, rules.RUNS_MAXIMAL, rules.OFFSET_CONTIGUITY, rules.COVERING, rules.FIELD_RANGE),
    *(rules.BOUNDED, objects.ZSTD_FRAME),
)
_ROOT = (
    rules.ROOT,
    rules.ROOT_VERSION,
    rules.ROOT_RESERVED,
    rules.DESCRIPTOR_KIND,
    rules.ROOT_MATCHES_MANIFEST,
)
_ROUNDING = 1e-3  # of a unit of 1e-7 degrees, by which math libraries may differ


@dataclass
class Directory:
    entries: Entries
    page_starts: Ints
    complete: bool
    """Whether every leaf could be decoded."""


def load_directory(job: Job, manifest: Manifest) -> Directory | None:
    loader = _Loader(job.findings, manifest)
    job.findings.check(objects.EXISTS)
    try:
        directory = loader.load(job.store.read(manifest.directory.key, limits.DIRECTORY_BYTES))
    except Missing as error:
        job.findings.add(objects.EXISTS, Sample(manifest.directory.key, str(error)))
        directory = None
    if directory is None:
        job.findings.skip("The entries and tiles: the directory cannot be used.")
    return directory


class _Loader:
    def __init__(self, findings: Findings, manifest: Manifest) -> None:
        self._findings, self._manifest, self._pointer = findings, manifest, manifest.directory

    def load(self, data: bytes) -> Directory | None:
        pointer, paging = self._pointer, self._pointer.paging
        if not self._attempt("", data, lambda report: self._check_object(data, report)):
            return None
        if paging and paging.root_hash and paging.page_hashes:
            # The page hashes place damage more closely than the object's name does.
            directory = self._paged(data, paging)
            if directory and directory.complete:
                self._is_addressed(data)
            return directory
        if not self._is_addressed(data):
            return None
        if paging:
            return self._paged(data, paging)
        declared = self._manifest.metadata.get("tile_count", 0)
        entries = self._decode("", lambda: pages.open_codec(data[MAGIC_BYTES:], pointer, declared))
        return None if entries is None else Directory(entries, np.zeros(1, np.int64), True)

    def _check_object(self, data: bytes, report: Report) -> bool:
        self._findings.check(rules.LENGTH, objects.MAGIC, objects.MAGIC_CURRENT)
        pages.require_length(self._pointer, len(data))
        if (
            read_magic(data, DIRECTORY_TAG) != MAGIC_VERSION
            and self._manifest.format_version == FORMAT_VERSION
        ):
            report(
                Rejected(
                    objects.MAGIC_CURRENT, "the directory has magic version 2", MAGIC_VERSION, data[4], 4
                )
            )
        if not self._pointer.compressed and data.startswith(FRAME_HEADER, MAGIC_BYTES):
            message = "the directory is compressed, and the manifest has no directory.encoding"
            raise Rejected(ENCODING, message, "zstd", "nothing", MAGIC_BYTES)
        return True

    def _is_addressed(self, data: bytes) -> bool:
        self._findings.check(objects.CONTENT_ADDRESS)
        try:
            require_address(self._pointer.key, content_hash(data))
        except Rejected as refusal:
            self._findings.add_refusal(self._pointer.key, refusal)
            return False
        return True

    def _paged(self, data: bytes, paging: Paging) -> Directory | None:
        def stored(span: tuple[int, int]) -> bytes:
            return data[span[0] : sum(span)]

        def open_leaf(index: int, page: Page) -> bytes:
            return pages.open_leaf(
                stored(pages.leaf_span(pointer, paging, page)), pointer, paging, index, page
            )

        pointer, leaves, total, room = self._pointer, {}, 0, 2 * len(data)
        self._findings.check(*_ROOT)
        root = self._attempt(
            ", root",
            b"",
            lambda report: pages.open_root(stored(pages.root_span(pointer, paging)), pointer, paging, report),
        )
        if root is None:
            return None
        self._findings.check(rules.LEAF_RANGE, rules.PAGE_HASH, count=len(root.pages))
        for index, page in enumerate(root.pages):
            # Descriptors that all point at the same bytes must not multiply the work.
            room -= page.length if page.rel_offset + page.length <= len(data) else 0
            entries = self._decode(f", leaf {index}", partial(open_leaf, index, page)) if room >= 0 else None
            if entries is None:
                self._findings.skip("The entries and tiles of a leaf that cannot be used.")
                continue
            limits.DIRECTORY_ENTRIES.check(total := total + len(entries))
            self._attempt(f", leaf {index}", b"", partial(self._check_leaf, page, entries))
            leaves[index] = entries
        complete = len(leaves) == len(root.pages)
        if complete or room < 0:
            self._attempt("", b"", lambda _: self._check_leaves(root.pages, list(leaves.values()), paging))
        sizes = [len(leaf) for leaf in leaves.values()]
        return Directory(Entries.concatenate(list(leaves.values())), np.cumsum([0, *sizes])[:-1], complete)

    def _decode(self, part: str, open_codec: Callable[[], bytes]) -> Entries | None:
        codec = self._attempt(part, b"", lambda _: open_codec())
        if codec is None:
            return None
        self._findings.check(*_CODEC)
        return self._attempt(
            f"{part}, decoded", codec, partial(decode_directory, codec, self._pointer.version)
        )

    def _check_leaf(self, page: Page, entries: Entries, report: Report) -> None:
        self._findings.check(rules.LEAF_COUNT, rules.DESCRIPTOR_COVERS)
        pages.require_leaf_count(page, len(entries))
        if not (inside := in_grid(entries.zoom, entries.x, entries.y)).all():
            entries = entries[inside]
        if not len(entries):
            return
        west, south, east, north = tile_edges(entries) * E7
        needed = {
            "min_zoom": int(entries.zoom.min()),
            "min_lon_e7": math.floor(west.min() + _ROUNDING),
            "min_lat_e7": math.floor(south.min() + _ROUNDING),
            "t_min": int(entries.earliest.min()),
            "max_zoom": int(entries.zoom.max()),
            "max_lon_e7": math.ceil(east.max() - _ROUNDING),
            "max_lat_e7": math.ceil(north.max() - _ROUNDING),
            "t_max": int(entries.time_end.max()),
        }
        for name, bound in needed.items():
            stated, is_lower = getattr(page, name), "min" in name
            if stated > bound if is_lower else stated < bound:
                expected = f"at {'most' if is_lower else 'least'} {bound}"
                report(
                    Rejected(
                        rules.DESCRIPTOR_COVERS,
                        f"the descriptor's {name} leaves entries out",
                        expected,
                        stated,
                    )
                )

    def _check_leaves(self, described: Sequence[Page], leaves: list[Entries], paging: Paging) -> None:
        self._findings.check(rules.LEAVES_CONTIGUOUS, rules.COVERING_UNIFORM)
        starts = [
            *(page.rel_offset for page in described),
            self._pointer.length - MAGIC_BYTES - paging.root_length,
        ]
        ends = [0, *(page.rel_offset + page.length for page in described)]
        for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
            if start != end:
                what = f"leaf {index} does not start" if index < len(described) else "the object does not end"
                raise Rejected(rules.LEAVES_CONTIGUOUS, f"{what} where the page before ends", end, start)
        if len({bool(leaf.has_cover[0]) for leaf in leaves if len(leaf)}) > 1:
            raise Rejected(rules.COVERING_UNIFORM, "only some leaves have a covering section")

    def _attempt(self, part: str, data: bytes, action: Callable[[Report], T]) -> T | None:
        """Record all that `action` reports or raises. Offsets count in `data`."""

        def record(fault: Rejected) -> None:
            self._findings.add_refusal(self._pointer.key + part, fault, bytes_picture(data, fault))

        try:
            return action(record)
        except Unsupported:
            raise
        except Rejected as refusal:
            record(refusal)
            return None
