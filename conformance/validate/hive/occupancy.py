"""A leaf's coverage against its `count` array, the only one whose values show which cells are occupied."""

from dataclasses import dataclass, field

import numpy as np

from conformance.validate.hive.codecs import Block
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.offenders import Offenders
from conformance.validate.hive.site import Site
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.stamps import BITMAP, FULL
from reference.mortie.requirements import coverage as rules

COUNT = "count"

_RULES = {BITMAP: rules.OCCUPANCY, FULL: rules.FULL, None: rules.BOX_COVERS}


@dataclass
class OccupancyCheck:
    site: Site
    coverage: Coverage
    agrees: bool = True
    _confirmed: int = 0
    _hidden: Offenders = field(default_factory=Offenders)

    @staticmethod
    def suits(layout: Layout, coverage: Coverage) -> bool:
        return layout.shape == (1 << 2 * coverage.depth,) and layout.dtype.kind in "iu" and layout.fill <= 0

    def start(self) -> None:
        pass

    def take(self, block: Block) -> None:
        (start,), counts = block
        occupied, marked = counts > 0, self.coverage.mask(start, len(counts))
        self._confirmed += int(np.count_nonzero(occupied & marked))
        self._hidden.add(occupied & ~marked, counts, start)

    def finish(self) -> bool:
        coverage, hidden = self.coverage, self._hidden
        rule = _RULES[coverage.encoding]
        self.site.check(rule)
        empty = coverage.count - self._confirmed if coverage.encoding else 0
        faults = []
        if hidden.count:
            first = descendant(coverage.shard, hidden.position, coverage.depth)
            faults.append(f"leaves out {hidden.count:,} with data, first {first}")
        if empty:
            faults.append(f"marks {empty:,} with none")
        if faults:
            message = f"of the cells that this array counts, the leaf's coverage {', and '.join(faults)}"
            self.site.fault(rule, message, actual={"left out": hidden.count, "marked but empty": empty})
        self.agrees = not faults
        return self.agrees
