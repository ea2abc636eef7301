"""Every small set of cells and every small arrangement of leaves: adjacent, apart, and one inside another."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from conformance.forge.hive.model import Leaf, Product
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Operation
from conformance.suite.hive.box import MAKE_BOX
from conformance.suite.hive.ranges import ENCODE_RANGES
from conformance.suite.hive.reading import CELLS, SHARED_CELLS
from conformance.suite.hive.specimens import Specimen, bare, slug
from reference.mortie.hive.manifest import Manifest
from reference.mortie.requirements.coverage import OCCUPANCY


def _subsets(items: str) -> Iterator[tuple[str, list[str]]]:
    for count in (2, 3, 4):
        for chosen in combinations(items.split(), count):
            yield "_".join(chosen), list(chosen)


@family(
    ENCODE_RANGES.requirement, ENCODE_RANGES, hunts="Runs joined across a gap or a base cell, or left apart."
)
def every_small_set() -> Iterator[Draft]:
    for name, shards in _subsets("413 414 421 423 644 -111 -112"):
        yield accepts(name, order=2, shards=shards[1:] + shards[:1])


@family(MAKE_BOX.requirement, MAKE_BOX, hunts="An ancestor found from only some of the cells.")
def every_small_box() -> Iterator[Draft]:
    for name, cells in _subsets("-41111 -41112 -41121 -41144 -41211 -41444"):
        yield accepts(name, shard="-41", cells=cells)


_MANIFEST = Manifest(1, 1, 3)
_OUTER = {"full": Leaf("4", range(64)), "partial": Leaf("4", [0, *range(15, 35), 63])}
_INNER = {
    "first": [Leaf("41", range(16))],
    "middle": [Leaf("42", [1, 2, 9]), Leaf("432", range(4))],
    "last": [Leaf("44", [0, 15]), Leaf("444", [2])],
}


def _nested(operation: Operation) -> Iterator[Plan]:
    for size, outer in _OUTER.items():
        for place, inner in _INNER.items():
            leaves, other = [outer, *inner], Product(_MANIFEST, [Leaf("4", range(1, 64))])
            pair = Specimen({"a": Product(_MANIFEST, leaves), "b": other}, product="a", other_product="b")
            specimen = pair if operation is SHARED_CELLS else Specimen(bare(_MANIFEST, *leaves))
            name = f"{place}-in-{size}"
            yield Plan(name, specimen.maker(operation, f"nested-{slug(operation)}-{name}"), size=0)


NESTED = [
    LargeFamily(
        OCCUPANCY,
        operation,
        f"nested-leaves.{slug(operation)}",
        "Covers merged as if no leaf lay inside another.",
        partial(_nested, operation),
    )
    for operation in (CELLS, SHARED_CELLS)
]
