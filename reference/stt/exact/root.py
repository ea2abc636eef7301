"""The root page of a paged directory (section 4.1)."""

import math
import struct
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from reference import units
from reference.requirement import Rejected, Unsupported
from reference.stt.constants import GEO_BBOX_KIND, ROOT_VERSION
from reference.stt.exact.directory import Entry
from reference.stt.exact.grid import Box, tile_box
from reference.stt.exact.hilbert import in_grid
from reference.stt.faults import Report, ignore
from reference.stt.requirements import directory as rules

E7 = 10_000_000
HEADER = struct.Struct("<BBHII")
DESCRIPTOR = struct.Struct("<QIIBB2xiiiiqq")
_RESERVED = slice(18, 20)


@dataclass(frozen=True)
class Page:
    """The descriptor of one leaf, in wire order."""

    rel_offset: int
    length: int
    entry_count: int
    min_zoom: int
    max_zoom: int
    min_lon_e7: int
    min_lat_e7: int
    max_lon_e7: int
    max_lat_e7: int
    t_min: int
    t_max: int

    @property
    def box(self) -> Box:
        return Box(self.min_lon_e7 / E7, self.min_lat_e7 / E7, self.max_lon_e7 / E7, self.max_lat_e7 / E7)


@dataclass(frozen=True)
class Root:
    page_entries: int
    pages: tuple[Page, ...]


def describe(entries: Sequence[Entry], rel_offset: int, length: int) -> Page:
    """Return the tightest descriptor of a leaf. The box is that of its tiles, not of their features."""
    tiles = {(entry.zoom, entry.x, entry.y) for entry in entries}
    boxes = [tile_box(*tile) if in_grid(*tile) else tile_box(0, 0, 0) for tile in tiles]
    return Page(
        rel_offset,
        length,
        len(entries),
        min(entry.zoom for entry in entries),
        max(entry.zoom for entry in entries),
        math.floor(min(box.west for box in boxes) * E7),
        math.floor(min(box.south for box in boxes) * E7),
        math.ceil(max(box.east for box in boxes) * E7),
        math.ceil(max(box.north for box in boxes) * E7),
        min(entry.earliest for entry in entries),
        max(entry.time_end for entry in entries),
    )


def encode_root(root: Root) -> bytes:
    try:
        header = HEADER.pack(ROOT_VERSION, GEO_BBOX_KIND, 0, len(root.pages), root.page_entries)
        return header + b"".join(DESCRIPTOR.pack(*astuple(page)) for page in root.pages)
    except struct.error as error:
        raise Rejected(rules.ROOT, f"a value does not fit its field of the root page: {error}") from None


def require_known_kind(data: bytes) -> None:
    """Refuse a root of another version or descriptor kind, given at least its header."""
    if len(data) < HEADER.size:
        raise Rejected(
            rules.ROOT, "the root page ends inside its header", HEADER.size, len(data), 0, unit=units.BYTES
        )
    version, kind = data[:2]
    if version != ROOT_VERSION:
        raise Rejected(
            rules.ROOT_VERSION,
            f"the root page has version {version}",
            ROOT_VERSION,
            version,
            0,
            unit=units.VERSION,
        )
    if kind != GEO_BBOX_KIND:
        message = f"the root page uses descriptor kind {kind}, and only kind 0 is implemented"
        raise Unsupported(rules.DESCRIPTOR_KIND, message, GEO_BBOX_KIND, kind, 1, unit=units.KIND)


def decode_root(data: bytes, report: Report = ignore) -> Root:
    require_known_kind(data)
    _, _, reserved, page_count, page_entries = HEADER.unpack_from(data)
    if reserved:
        report(
            Rejected(
                rules.ROOT_RESERVED,
                "the root header's reserved field is set",
                0,
                reserved,
                2,
                unit=units.FIELD,
            )
        )
    size = HEADER.size + page_count * DESCRIPTOR.size
    if len(data) != size:
        raise Rejected(
            rules.ROOT,
            f"the root's length does not fit its {page_count} pages",
            size,
            len(data),
            unit=units.BYTES,
        )
    pages: list[Page] = []
    for start in range(HEADER.size, size, DESCRIPTOR.size):
        descriptor = data[start : start + DESCRIPTOR.size]
        if any(descriptor[_RESERVED]):
            message = f"the reserved field of descriptor {len(pages)} is set"
            report(Rejected(rules.ROOT_RESERVED, message, offset=start + _RESERVED.start))
        pages.append(Page(*DESCRIPTOR.unpack(descriptor)))
    return Root(page_entries, tuple(pages))
