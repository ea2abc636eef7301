"""A leaf's coverage against its `count` array, the only one whose values show that a cell is occupied."""

from dataclasses import dataclass, field

import numpy as np

from conformance.validate.engine.rules import Check, Skip, Verdicts, rule
from conformance.validate.hive.chunks import Values
from conformance.validate.hive.codecs import Block
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.offenders import Offenders
from conformance.validate.hive.site import Site
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.stamps import BITMAP
from reference.mortie.requirements import coverage as rules

COUNT = "count"

_REQUIREMENTS = {BITMAP: rules.OCCUPANCY, None: rules.BOX_COVERS}


@dataclass
class Counts(Values):
    coverage: Coverage
    _confirmed: int = 0
    _hidden: Offenders = field(default_factory=Offenders)

    @staticmethod
    def suits(layout: Layout, coverage: Coverage) -> bool:
        return (
            layout.shape == (1 << 2 * coverage.depth,) and layout.dtype.kind in "iuf" and not layout.fill > 0
        )

    def take(self, block: Block, chunk: Site) -> None:
        (start,), counts = block
        occupied, marked = counts > 0, self.coverage.mask(start, len(counts))
        self._confirmed += int(np.count_nonzero(occupied & marked))
        self._hidden.add(occupied & ~marked, occupied, start)

    @rule(*_REQUIREMENTS.values())
    def are_in_the_coverage(self) -> Verdicts:
        """A count may be of some observations only, so a cell without one may still be occupied."""
        coverage, hidden = self.coverage, self._hidden
        if coverage.encoding and (uncounted := coverage.count - self._confirmed):
            yield Skip(
                "Whether cells that are marked as occupied hold data, where their count is 0", uncounted
            )
        if coverage.encoding in _REQUIREMENTS:
            first = descendant(coverage.shard, hidden.position, coverage.depth)
            message = f"the leaf's {coverage.encoding or 'box'} leaves out cells that this array counts"
            found = {"left out": hidden.count, "first": first}
            yield Check(hidden.count, message, actual=found, of=_REQUIREMENTS[coverage.encoding])
