"""The unit of work for a paged directory: some leaves that follow one another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, NoReturn

from conformance.errors import CannotRun
from conformance.report.findings import Findings
from conformance.validate.engine.rules import (
    PASSED,
    Check,
    Verdicts,
    passed,
    reported,
    rule,
)
from conformance.validate.stt.entries import surveyed
from conformance.validate.stt.manifest import Declared
from conformance.validate.stt.places import Bytes, Placed, tile_edges
from conformance.validate.stt.rows import ROW_BYTES, Rows
from conformance.validate.stt.survey import Survey
from reference import units
from reference.storage import Store
from reference.stt import limits
from reference.stt.exact import pages
from reference.stt.exact.manifest import Pointer
from reference.stt.exact.root import E7, Page
from reference.stt.fast.decoding import decode_directory
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import in_grid
from reference.stt.requirements import directory as rules
from reference.stt.requirements import objects

_ROUNDING = 1e-3  # of a unit of 1e-7 degrees, by which math libraries may differ
UNUSABLE = "The entries and tiles of a leaf that cannot be used."


class StoredLeaf(NamedTuple):
    number: int
    page: Page
    stored: bytes


@dataclass(frozen=True)
class Leaves:
    declared: Declared
    leaves: Sequence[StoredLeaf]
    size = 0
    """It brings its bytes along."""

    def __str__(self) -> str:
        return f"{self.declared.manifest.directory.key}, leaf {self.leaves[0].number}"

    @property
    def memory(self) -> int:
        return ROW_BYTES * sum(leaf.page.entry_count for leaf in self.leaves)

    def run(self, store: Store, findings: Findings) -> tuple[Survey, Rows]:
        pointer, decoded = self.declared.manifest.directory, []
        for stored in self.leaves:
            leaf = _Leaf(findings, f"{pointer.key}, leaf {stored.number}", pointer, stored)
            if not leaf.apply() or (entries := entries_in(leaf, leaf.codec, pointer)) is None:
                findings.skip(UNUSABLE)
                continue
            _Descriptor(findings, leaf.place, stored.page, entries).apply()
            decoded.append(entries)
            limits.held_entries().check(sum(map(len, decoded)))
        return surveyed(findings, self.declared, decoded, self.leaves[0].number)

    def split(self) -> list["Leaves"]:
        return [Leaves(self.declared, [leaf]) for leaf in self.leaves] if len(self.leaves) > 1 else []

    def blame(self, findings: Findings) -> NoReturn:
        raise CannotRun(f"A worker crashed each time that it decoded {self}. Please report it.")


def entries_in(page: Placed, data: bytes, pointer: Pointer) -> Entries | None:
    codec = _Codec(page.findings, f"{page.place}, decoded", data, pointer.version)
    return codec.entries if codec.apply() else None


@dataclass
class _Leaf(Placed):
    pointer: Pointer
    leaf: StoredLeaf

    @rule(rules.PAGE_HASH, rules.BOUNDED, objects.ZSTD_FRAME, blocks="")
    def inflated(self) -> Verdicts:
        pointer, paging, (index, page, stored) = self.pointer, self.pointer.paging, self.leaf
        assert paging
        first = rules.PAGE_HASH if paging.page_hashes else None
        self.codec: bytes = yield from reported(
            lambda _: pages.open_leaf(stored, pointer, paging, index, page), first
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
