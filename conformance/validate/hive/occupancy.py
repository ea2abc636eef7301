"""A leaf's coverage against its `count` array, the only one whose values show which cells are occupied."""

from dataclasses import dataclass, field

import numpy as np

from conformance.validate.engine.rules import Check, Verdicts, rule
from conformance.validate.hive.chunks import Values
from conformance.validate.hive.codecs import Block
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.offenders import Offenders
from conformance.validate.hive.site import Site
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.stamps import BITMAP, FULL
from reference.mortie.requirements import coverage as rules

COUNT = "count"

_REQUIREMENTS = {BITMAP: rules.OCCUPANCY, FULL: rules.FULL, None: rules.BOX_COVERS}
_NAMES = {BITMAP: "bitmap", FULL: "encoding full", None: "box"}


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
    def agree_with_the_coverage(self) -> Verdicts:
        coverage, hidden = self.coverage, self._hidden
        empty = coverage.count - self._confirmed if coverage.encoding else 0
        faults = []
        if hidden.count:
            first = descendant(coverage.shard, hidden.position, coverage.depth)
            faults.append(f"leaves out cells that have data ({hidden.count:,}, first {first})")
        if empty:
            faults.append(f"marks cells that have none ({empty:,})")
        message = f"going by this array, the leaf's {_NAMES[coverage.encoding]} {', and '.join(faults)}"
        found = {"left out": hidden.count, "marked but empty": empty}
        yield Check(faults, message, actual=found, of=_REQUIREMENTS[coverage.encoding])
