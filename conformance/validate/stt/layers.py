"""Applies rules to whole columns, and places each breach in its layer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.report.findings import Findings, Sample, Severity
from conformance.validate.stt.places import item
from conformance.validate.stt.summary import Spot
from conformance.validate.stt.tiles import Tiles
from reference.requirement import Requirement
from reference.stt.constants import I64_MAX
from reference.stt.fast.columns import Columns
from reference.stt.fast.screen import Ints, Mask
from reference.stt.faults import brief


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


class LayerRules:
    def __init__(self, columns: Columns, live: Mask, tiles: Tiles, findings: Findings) -> None:
        self.live = live
        """The layers of the tiles that were decoded in full."""
        self._columns, self._tiles, self._findings, self._count = columns, tiles, findings, int(live.sum())

    def first(self, layers: Mask) -> Spot:
        return self._tiles.spot(int(self._columns.tiles[layers].min()))

    def layers(
        self,
        requirement: Requirement,
        broken: Mask,
        message: str,
        expected: Any = None,
        actual: Any = None,
        severity: Severity | None = None,
    ) -> Mask:
        """Record the layers that `broken` marks."""
        self._findings.check(requirement, count=self._count)
        for layer in np.flatnonzero(broken & self.live).tolist():
            self._add(requirement, layer, "", message, item(expected, layer), item(actual, layer), severity)
        return broken

    def rows(
        self, requirement: Requirement, broken: Mask, message: str, expected: Any = None, actual: Any = None
    ) -> Mask:
        """Record the first marked row of each layer, and return which layers have one."""
        self._findings.check(requirement, count=self._count)
        rows, offsets = np.flatnonzero(broken), self._columns.layer_offsets
        bounds = np.searchsorted(rows, offsets) if len(rows) else offsets * 0
        counts = np.diff(bounds)
        for layer in np.flatnonzero(counts * self.live).tolist():
            row, more = int(rows[bounds[layer]]), counts[layer] - 1
            text = message + (f" (the first of {more + 1:,} such rows)" if more else "")
            self._add(
                requirement,
                layer,
                f", row {row - offsets[layer]}",
                text,
                item(expected, row),
                item(actual, row),
            )
        return counts > 0

    def _add(
        self,
        requirement: Requirement,
        layer: int,
        row: str,
        message: str,
        expected: Any,
        actual: Any,
        severity: Severity | None = None,
    ) -> None:
        blob = int(self._columns.tiles[layer])
        place = f"{self._tiles.spot(blob)}, layer {brief(self._columns.kind.name)}{row}"
        sample = Sample(place, message, expected=expected, actual=actual, picture=self._tiles.picture(blob))
        self._findings.add(requirement, sample, severity)
