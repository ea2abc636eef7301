"""The lengths of a group's arrays, against each other and against the shard."""

from collections import defaultdict

from conformance.validate.hive.layout import Layout
from conformance.validate.hive.site import Site
from reference.mortie.hive.dggs import MORTON
from reference.mortie.requirements import leaf_data as rules


def check_axes(site: Site, layouts: dict[str, Layout], depth: int) -> bool:
    """Return whether positions on the cells axis are ranks in the shard."""
    dense = length = 1 << 2 * depth
    axis = "cells"
    if (morton := layouts.get(MORTON)) and len(morton.shape) == 1:
        site.check(rules.DENSE_AXIS)
        length, axis = morton.shape[0], morton.dimensions[0] or axis
    site.check(rules.CELL_AXIS)
    lengths: dict[str | None, dict[str, int]] = defaultdict(dict)
    for name, layout in layouts.items():
        for dimension, size in zip(layout.dimensions, layout.shape, strict=False):
            lengths[dimension][name] = size
    if unmatched := sum(length not in layouts[name].shape for name in lengths.pop(None, ())):
        site.findings.skip("The length of an array that does not name its dimensions", unmatched)
    if odd := {name: size for name, size in lengths.pop(axis, {}).items() if size != length}:
        site.fault(rules.CELL_AXIS, f"not every array has {length:,} entries along {axis}", length, odd)
    elif length != dense:
        site.at(MORTON).fault(rules.DENSE_AXIS, f"it does not have 4^{depth} entries", dense, length)
    for dimension, sizes in lengths.items():
        if len(set(sizes.values())) > 1:
            site.fault(rules.CELL_AXIS, f"the arrays differ in length along {dimension}", actual=sizes)
    return length == dense
