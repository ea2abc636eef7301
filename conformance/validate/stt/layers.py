"""Applies rules to whole columns, and places each breach in its layer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Findings, Sample
from conformance.validate.engine.rules import (
    Check,
    Subject,
)
from conformance.validate.stt.places import item
from conformance.validate.stt.tiles import Tiles
from reference.requirement import Requirement
from reference.stt.constants import I64_MAX
from reference.stt.fast.columns import Columns
from reference.stt.fast.screen import Ints, Mask
from reference.stt.faults import brief

ROWS = "rows"
"""A check `at` this marks rows, not layers."""


def reduced(how: np.ufunc, values: NDArray[Any], offsets: Ints, empty: Any) -> NDArray[Any]:
    """Reduce each of the runs into which `offsets` cuts all of `values`."""
    filled = offsets[1:] > offsets[:-1]
    if len(filled) and filled.all():
        return np.asarray(how.reduceat(values, offsets[:-1]))
    found = np.full(len(filled), empty, values.dtype)
    found[filled] = how.reduceat(values, offsets[:-1][filled])
    return found


class Traits:
    """What each blob holds, over all its layers, to be held against its entries."""

    def __init__(self, blobs: int) -> None:
        self.rows = np.zeros(blobs, np.int64)
        self.times_sound = np.ones(blobs, np.bool_)
        self.first_start = np.full(blobs, I64_MAX)
        self.last_start, self.last_end = np.zeros((2, blobs), np.int64)
        self.inner_box = np.repeat([[-np.inf], [-np.inf], [np.inf], [np.inf]], blobs, axis=1)
        """The greatest west and south, and the least east and north, of any feature."""
        self.digest = np.zeros(blobs, np.uint64)
        self.has_cells = np.zeros(blobs, np.bool_)
        self.resolutions = np.repeat([[I64_MAX], [-1]], blobs, axis=1)
        """The least and greatest of the summary cells; -1 stands for an id that is no cell."""

    def note_resolutions(self, columns: Columns, resolutions: Ints, chosen: Mask) -> None:
        for row, (how, empty) in enumerate(((np.minimum, I64_MAX), (np.maximum, -1))):
            found = reduced(how, resolutions, columns.layer_offsets, empty)
            how.at(self.resolutions[row], columns.tiles[chosen], found[chosen])


@dataclass
class Layers(Subject):
    """Many layers of one schema. A check marks the layers that break it, or their rows."""

    findings: Findings
    tiles: Tiles
    columns: Columns
    live: Mask
    """The layers of the tiles that were decoded in full."""
    traits: Traits

    def having(self, rows: Mask) -> Mask:
        """Return which layers have a marked row."""
        return np.diff(np.searchsorted(np.flatnonzero(rows), self.columns.layer_offsets)) > 0

    def record(self, requirement: Requirement, check: Check) -> None:
        """Record the first marked row of each layer."""
        if not len(marked := np.flatnonzero(check.broken)):
            return
        offsets = self.columns.layer_offsets if check.at == ROWS else np.arange(len(self.live) + 1)
        bounds = np.searchsorted(marked, offsets)
        counts = np.diff(bounds)
        layers = np.flatnonzero(counts * self.live)
        self.tiles.affect_blobs(self.findings, requirement, check.severity, self.columns.tiles[layers])
        for layer in layers.tolist():
            index, blob = int(marked[bounds[layer]]), int(self.columns.tiles[layer])
            row = f", row {index - offsets[layer]}" if check.at == ROWS else ""
            sample = Sample(
                f"{self.tiles.spot(blob)}, layer {brief(self.columns.kind.name)}{row}",
                check.message + (f" (the first of {counts[layer]:,} such rows)" if counts[layer] > 1 else ""),
                expected=item(check.expected, index),
                actual=item(check.actual, index),
                unit=check.unit,
                tiles=self.tiles.sharing(blob),
                picture=self.tiles.picture(blob),
            )
            self.findings.add(requirement, sample, check.severity)
