"""What is gathered from the columns for the rules that span tiles."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from conformance.validate.stt.layers import reduced
from conformance.validate.stt.summary import MOST_CATEGORIES, Context, Extent, Summary, widen
from reference.stt.fast.columns import Columns
from reference.stt.fast.screen import Ints, Mask
from reference.stt.features import NUMBER, TEXT

_QUADBIN_HEADER = 0b0100100
_QUADBIN_DEEPEST = 26
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9], np.uint64)


def measure(columns: Columns, layers: Mask, context: Context, summary: Summary) -> None:
    """Add these layers to the statistics that a fingerprint states."""
    if not (context.measured or context.counts_ids) or not layers.any():
        return
    rows = np.repeat(layers, columns.counts)
    if context.counts_ids:
        summary.add_ids(columns.id[rows])
    for name in context.measured & columns.shape.properties.keys():
        kind = columns.shape.properties[name]
        if kind == TEXT and len(summary.categories.get(name, ())) <= MOST_CATEGORIES:
            summary.add_categories(name, set(columns.texts(name)[rows].tolist()) - {None})
        elif kind == NUMBER:
            values, valid = columns.numbers(name)
            counted = valid & rows & np.isfinite(values)
            if len(values := values[counted]):
                metas = compress(columns.metas, reduced(np.logical_or, counted, columns.layer_offsets, False))
                step = max((abs(meta.qa[name].step) for meta in metas if name in meta.qa), default=0.0)
                widen(summary.ranges, {name: Extent(float(values.min()), float(values.max()), step)})


def digest_features(columns: Columns) -> NDArray[np.uint64]:
    """Sum a hash of each feature's interval, so that a union of layers has the sum of their digests.

    Ids are left out, since a builder may number the rows of each tile afresh.
    """
    mixed = (columns.start_time.view(np.uint64) + np.uint64(1)) * _MIXERS[0]
    mixed = (mixed ^ mixed >> np.uint64(31) ^ columns.end_time.view(np.uint64)) * _MIXERS[1]
    return reduced(np.add, mixed ^ mixed >> np.uint64(29), columns.layer_offsets, 0)


def summary_resolutions(columns: Columns, scheme: str) -> Ints:
    """Return each id's resolution, or -1 if it is not a cell."""
    ids = columns.id.view(np.int64)
    if scheme == "quadbin":
        resolution = ids >> 52 & 31
        filler = (1 << np.maximum(52 - 2 * resolution, 0)) - 1
        valid = (ids >> 57 == _QUADBIN_HEADER) & (resolution <= _QUADBIN_DEEPEST) & (ids & filler == filler)
        return np.where(valid, resolution, -1)
    from h3.api.basic_int import is_valid_cell

    distinct, places = np.unique(columns.id, return_inverse=True)
    return np.where(
        np.array(list(map(is_valid_cell, distinct.tolist())), np.bool_)[places], ids >> 52 & 15, -1
    )
