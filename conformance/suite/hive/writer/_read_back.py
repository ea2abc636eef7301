"""Reads the counts out of a leaf that the validator has passed."""

from collections.abc import Iterator, Mapping

import numpy as np

from conformance.suite.hive.writer.draws import DEEPEST
from conformance.validate.hive.codecs import decode
from conformance.validate.hive.layout import Layout, layout_of
from reference.mortie.exact.strings import to_decimal
from reference.mortie.hive.dggs import MORTON
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.reader import Leaf, Product
from reference.mortie.hive.runs import COUNT
from reference.mortie.limits import CHUNK_BYTES
from reference.mortie.requirements.hive import WRITTEN_DATA
from reference.requirement import Rejected
from reference.storage import Missing


def counts_in(product: Product, leaf: Leaf) -> Mapping[str, int]:
    """By cell, without those that count nothing."""
    manifest = product.manifest
    depth, group = (
        manifest.cell_order - manifest.shard_order,
        f"{product.data_path(leaf)}/{manifest.cell_order}",
    )
    layout = _layout(product, f"{group}/{COUNT}")
    if layout is None or layout.dtype.kind not in "iu" or len(layout.shape) != 1:
        raise Rejected(WRITTEN_DATA, f"{group} has no one-dimensional array of integers named {COUNT}")
    counts = dict(_stored(product, f"{group}/{COUNT}", layout))
    coordinate = _layout(product, f"{group}/{MORTON}")
    # The text allows any list of words. Without one, the axis is dense.
    words = dict(_stored(product, f"{group}/{MORTON}", coordinate)) if coordinate else {}
    found: dict[str, int] = {}
    for index, count in counts.items():
        cell = to_decimal(words[index]) if index in words else descendant(leaf.shard, index, depth)
        found[cell] = found.get(cell, 0) + count
    return found


def _layout(product: Product, path: str) -> Layout | None:
    metadata = product.metadata(path)
    return layout_of(metadata) if metadata.get("node_type") == "array" else None


def _stored(product: Product, path: str, layout: Layout) -> Iterator[tuple[int, int]]:
    """The index and value of each entry above 0. A fill value above 0 is a value like any other."""
    if layout.size > 4**DEEPEST:
        raise Rejected(WRITTEN_DATA, f"{path} is longer than any leaf that was asked for")
    values = np.full(layout.size, layout.fill, layout.dtype)
    for index in range(layout.grid[0]):
        try:
            data = product.store.read(f"{path}/{layout.key_of((index,))}", CHUNK_BYTES)
        except Missing:
            continue
        for (start,), block in decode(layout, data, (index * layout.chunk_shape[0],)):
            room = values[start : start + len(block)]
            room[:] = block[: len(room)]
    indices = np.flatnonzero(values > 0)
    return zip(indices.tolist(), values[indices].tolist(), strict=True)
