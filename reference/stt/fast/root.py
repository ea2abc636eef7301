"""The root page as a structured array, with a field for each of `exact.root.Page`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.requirement import Rejected, Unsupported
from reference.stt.constants import GEO_BBOX_KIND, ROOT_VERSION
from reference.stt.requirements import directory as rules

_HEADER = np.dtype(
    [("version", "u1"), ("kind", "u1"), ("reserved", "<u2"), ("pages", "<u4"), ("size", "<u4")]
)
PAGE = np.dtype(
    {
        "names": [
            "rel_offset",
            "length",
            "entry_count",
            "min_zoom",
            "max_zoom",
            "min_lon_e7",
            "min_lat_e7",
            "max_lon_e7",
            "max_lat_e7",
            "t_min",
            "t_max",
        ],
        "formats": ["<u8", "<u4", "<u4", "u1", "u1", *["<i4"] * 4, "<i8", "<i8"],
        "offsets": [0, 8, 12, 16, 17, 20, 24, 28, 32, 36, 44],
    }
)


def decode_root(data: bytes) -> tuple[int, NDArray[Any]]:
    """Return the nominal page size and a view of the descriptors."""
    if len(data) < _HEADER.itemsize:
        raise Rejected(rules.ROOT, "the root page ends inside its header")
    version, kind, _, pages, page_entries = np.frombuffer(data, _HEADER, 1).item()
    if version != ROOT_VERSION:
        raise Rejected(rules.ROOT_VERSION, f"the root page has version {version}")
    if kind != GEO_BBOX_KIND:
        raise Unsupported(rules.DESCRIPTOR_KIND, f"descriptor kind {kind} is not implemented")
    if len(data) != _HEADER.itemsize + pages * PAGE.itemsize:
        raise Rejected(rules.ROOT, f"the root's length does not fit its {pages} pages")
    return page_entries, np.frombuffer(data, PAGE, offset=_HEADER.itemsize)


def encode_root(page_entries: int, pages: Any) -> bytes:
    """`pages` is an array of `PAGE`, or a list of tuples in its order."""
    table = np.zeros(len(pages), PAGE)
    try:
        table[:] = pages
        header = np.array((ROOT_VERSION, GEO_BBOX_KIND, 0, len(pages), page_entries), _HEADER)
    except OverflowError as error:
        raise Rejected(rules.ROOT, f"a value does not fit its field of the root page: {error}") from None
    return header.tobytes() + table.tobytes()
