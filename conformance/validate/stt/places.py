"""How a finding names and draws a tile or a byte."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Findings, Sample
from conformance.validate.engine.rules import (
    Check,
    Subject,
)
from reference.requirement import Rejected
from reference.stt.exact.grid import tile_box
from reference.stt.exact.hilbert import in_grid
from reference.stt.fast.entries import Entries


def address(entries: Entries, index: int) -> str:
    text = f"tile {entries.zoom[index]}/{entries.x[index]}/{entries.y[index]}@{entries.time_start[index]}"
    if entries.variant_id[index]:
        text += f" variant {entries.variant_id[index]}"
    return text + (f" bucket {entries.bucket_ms[index]}" if entries.has_bucket[index] else "")


def tile_picture(entries: Entries, index: int) -> dict[str, Any]:
    tile = int(entries.zoom[index]), int(entries.x[index]), int(entries.y[index])
    return {"bbox": [round(edge, 7) for edge in tile_box(*tile)]} if in_grid(*tile) else {}


def bytes_picture(data: bytes, fault: Rejected) -> dict[str, Any]:
    if fault.offset is None or not 0 <= fault.offset < len(data):
        return {}
    start = max(0, fault.offset - 16) // 8 * 8
    return {"bytes": data[start : start + 48].hex(), "bytes_start": start, "bytes_fault": fault.offset}


def tile_edges(entries: Entries, margin: float = 0) -> NDArray[np.float64]:
    """Return rows of west, south, east and north edges, moved out by `margin` of a tile."""
    side, x, y = np.ldexp(1.0, entries.zoom), entries.x.astype(float), entries.y.astype(float)
    west, east = (np.stack((x - margin, x + 1 + margin)) / side) * 360 - 180
    rows = np.minimum(np.stack((y + 1 + margin, y - margin)) / side, 2)
    south, north = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * rows))))
    return np.stack((west, south, east, north))


def item(values: Any, index: int) -> Any:
    """Return one expected or actual value from an array, a function of the index, or a constant."""
    if isinstance(values, np.ndarray):
        return values[index].tolist()
    return values(index) if callable(values) else values


@dataclass
class Placed(Subject):
    findings: Findings
    place: str


@dataclass
class Bytes(Placed):
    """Draws the bytes around a refusal's offset."""

    data: bytes

    def refuse(self, refusal: Rejected) -> None:
        self.findings.add_refusal(self.place, refusal, bytes_picture(self.data, refusal))


def entry_sample(place: str, check: Check, entries: Entries, index: int) -> Sample:
    expected, actual = item(check.expected, index), item(check.actual, index)
    picture = tile_picture(entries, index)
    return Sample(place, check.message, expected=expected, actual=actual, unit=check.unit, picture=picture)
