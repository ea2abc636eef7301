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
_NAMES = {BITMAP: "bitmap", FULL: "encoding full", None: "box"}


@dataclass
class OccupancyCheck:
    site: Site
    coverage: Coverage
    agrees: bool = True
    _confirmed: int = 0
    _hidden: Offenders = field(default_factory=Offenders)

    @staticmethod
    def suits(layout: Layout, coverage: Coverage) -> bool:
        return (
            layout.shape == (1 << 2 * coverage.depth,) and layout.dtype.kind in "iuf" and not layout.fill > 0
        )

    def start(self) -> None:
        pass

    def take(self, block: Block) -> None:
        (start,), counts = block
        occupied, marked = counts > 0, self.coverage.mask(start, len(counts))
        self._confirmed += int(np.count_nonzero(occupied & marked))
        self._hidden.add(occupied & ~marked, occupied, start)

    def finish(self) -> bool:
        coverage, hidden = self.coverage, self._hidden
        rule = _RULES[coverage.encoding]
        self.site.check(rule)
        empty = coverage.count - self._confirmed if coverage.encoding else 0
        faults = []
        if hidden.count:
            first = descendant(coverage.shard, hidden.position, coverage.depth)
            faults.append(f"leaves out cells that have data ({hidden.count:,}, first {first})")
        if empty:
            faults.append(f"marks cells that have none ({empty:,})")
        if faults:
            message = f"going by this array, the leaf's {_NAMES[coverage.encoding]} {', and '.join(faults)}"
            self.site.fault(rule, message, actual={"left out": hidden.count, "marked but empty": empty})
        self.agrees = not faults
        return self.agrees
