"""The lengths of a group's arrays, against each other and against the shard."""

from collections import defaultdict
from dataclasses import dataclass

from conformance.validate.engine.rules import Check, Skip, Verdicts, rule
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.site import Part
from reference import units
from reference.mortie.hive.dggs import MORTON
from reference.mortie.requirements import leaf_data as rules


@dataclass
class Axes(Part):
    layouts: dict[str, Layout]
    depth: int

    @rule(rules.CELL_AXIS)
    def agree_along_the_cells(self) -> Verdicts:
        morton = self.layouts.get(MORTON)
        self.morton = morton if morton and len(morton.shape) == 1 else None
        self.length = length = self.morton.shape[0] if self.morton else 1 << 2 * self.depth
        axis = (self.morton and self.morton.dimensions[0]) or "cells"
        self.lengths: dict[str | None, dict[str, int]] = defaultdict(dict)
        for name, layout in self.layouts.items():
            for dimension, size in zip(layout.dimensions, layout.shape, strict=False):
                self.lengths[dimension][name] = size
        if unmatched := sum(length not in self.layouts[name].shape for name in self.lengths.pop(None, ())):
            yield Skip("The length of an array that does not name its dimensions", unmatched)
        self.odd = {name: size for name, size in self.lengths.pop(axis, {}).items() if size != length}
        yield Check(
            self.odd,
            f"not every array has {length:,} entries along {axis}",
            length,
            self.odd,
            unit=units.ENTRIES,
        )

    @rule(rules.DENSE_AXIS)
    def have_an_entry_for_each_cell(self) -> Verdicts:
        """If so, positions on the cells axis are ranks in the shard."""
        dense = 1 << 2 * self.depth
        self.is_dense = self.length == dense
        if self.morton:
            message = f"it does not have 4^{self.depth} entries"
            yield Check(
                not (self.is_dense or self.odd),
                message,
                dense,
                self.length,
                at=self.site.at(MORTON),
                unit=units.ENTRIES,
            )

    @rule(rules.CELL_AXIS)
    def agree_along_the_others(self) -> Verdicts:
        for dimension, sizes in self.lengths.items():
            message = f"the arrays differ in length along {dimension}"
            yield Check(len(set(sizes.values())) > 1, message, actual=sizes, things=0)
