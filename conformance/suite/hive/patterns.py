"""Every small set of cells and every small arrangement of leaves: adjacent, apart, and one inside another."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product

from conformance.forge.hive.arrays import ArrayForm, Sharded
from conformance.forge.hive.compression import Zstd
from conformance.forge.hive.encoding import Encoding, LeafForm
from conformance.forge.hive.model import Leaf, Product
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.hive.bitmap import DECODE_BITMAP, ENCODE_BITMAP
from conformance.suite.hive.box import MAKE_BOX
from conformance.suite.hive.quantities import bitmap_case
from conformance.suite.hive.ranges import ENCODE_RANGES
from conformance.suite.hive.reading import CELLS, SHARED_CELLS
from conformance.suite.hive.specimens import Specimen, bare, slug
from reference.mortie.hive.ids import id_of_nested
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


def _every_byte() -> list[int]:
    """In the second half of a bitmap of 128 KiB, after one cell in the first."""
    first = 4**10 // 2 + 8 * 5
    return [3, *(first + 8 * byte + bit for byte in range(256) for bit in range(8) if byte >> bit & 1)]


def _runs_over_edges() -> list[int]:
    """Whole bytes and words of ones, on both sides of each place where a block may end."""
    edges = 2**15, 2**18, 2**19, 2**20, 3 * 2**20
    return [*(rank for edge in edges for rank in range(edge - 67, edge + 133)), *range(4**11 - 70, 4**11)]


def _every_run() -> list[int]:
    """From each place among siblings, and on each side of the lengths that fill a parent."""
    runs = product((0, 1, 2, 3, 4, 15), (2, 3, 4, 5, 8, 15, 16, 17, 32))
    return [64 * at + first + step for at, (first, length) in enumerate(runs) for step in range(length)]


def _every_fill() -> list[int]:
    """Under each parent, another mix of children that are empty, have one or two cells, or are full."""
    mixes = enumerate(product((0, 1, 2, 4), repeat=4))
    return [
        16 * at + 4 * child + cell for at, mix in mixes for child in range(4) for cell in range(mix[child])
    ]


_DENSE: dict[str, tuple[int, Callable[[], list[int]]]] = {
    "every-byte": (10, _every_byte),
    "runs-over-edges": (11, _runs_over_edges),
    "every-run": (6, _every_run),
    "every-fill": (6, _every_fill),
    "all-but-one": (4, lambda: [rank for rank in range(4**4) if rank != 100]),
}
"""A depth, and the ranks that are occupied."""


def _in_stores(operation: Operation, name: str, depth: int, ranks: list[int], others: list[int]) -> Draft:
    one, other = (Product(Manifest(1, 1, 1 + depth), [Leaf("-53", each)]) for each in (ranks, others))
    form = LeafForm(ArrayForm(codecs=Sharded(4 ** (depth // 2))), sparse=True, bitmap=Zstd(3))
    specimen = Specimen({"a": one, "b": other}, Encoding([form]), product="a", other_product="b")
    return specimen.maker(operation, f"dense-{slug(operation)}-{name}")()


def _dense(operation: Operation) -> Iterator[Plan]:
    def make(name: str) -> Draft:
        depth, ranks = _DENSE[name][0], _DENSE[name][1]()
        if operation in (CELLS, SHARED_CELLS):
            return _in_stores(operation, name, depth, ranks, [rank for rank in ranks if rank % 97])
        return bitmap_case(operation, depth, ranks)

    return (Plan(name, partial(make, name), size=1000) for name in _DENSE)


DENSE = [
    LargeFamily(
        OCCUPANCY if operation in (CELLS, SHARED_CELLS) else operation.requirement,
        operation,
        f"dense.{slug(operation)}",
        "A short cut for a byte, a word or a parent that is full, or a run that is cut where a block ends.",
        partial(_dense, operation),
    )
    for operation in (ENCODE_BITMAP, DECODE_BITMAP, CELLS, SHARED_CELLS)
]


@large_family(OCCUPANCY, SHARED_CELLS, hunts="Two runs that are compared wrongly in one way of overlapping.")
def every_overlap() -> Iterator[Plan]:
    def make() -> Draft:
        pairs = list(product(range(16), repeat=2))
        ranks, others = (
            [5 * at + bit for at, pair in enumerate(pairs) for bit in range(4) if pair[side] >> bit & 1]
            for side in range(2)
        )
        return _in_stores(SHARED_CELLS, "every-overlap", 6, ranks, others)

    yield Plan("of-four-cells", make, size=1000)


@large_family(OCCUPANCY, SHARED_CELLS, hunts="A search that leaps ahead in the longer cover, and too far.")
def long_against_short() -> Iterator[Plan]:
    """The short cover meets the start, the middle and the end of a run, and the gaps on both sides."""
    many = [8 * run + step for run in range(2000) for step in range(1, 6)]
    few = [8 * (283 * turn + 150) + place for turn, place in enumerate((3, 1, 5, 0, 6, 3, 4))]
    yield Plan("long-first", partial(_in_stores, SHARED_CELLS, "long-first", 7, many, few), size=1000)
    yield Plan("short-first", partial(_in_stores, SHARED_CELLS, "short-first", 7, few, many), size=1000)


@large_family(MAKE_BOX.requirement, MAKE_BOX, hunts="A cell taken for full by the count or ends of a run.")
def boxes_of_runs() -> Iterator[Plan]:
    for first, length in product((0, 1, 4, 14), (4, 5, 15, 16, 17)):
        yield Plan(
            f"{length}-from-{first}", partial(bitmap_case, MAKE_BOX, 3, range(first, first + length)), size=0
        )


@large_family(
    OCCUPANCY, CELLS, hunts="Full leaves joined past a base cell, or into a parent that is not full."
)
def full_neighbours() -> Iterator[Plan]:
    runs = {
        "whole-sphere": (0, range(12)),
        "two-parents": (1, range(20, 28)),
        "cousins": (1, range(22, 26)),
        "across-bit-63": (2, range(7 * 16 - 5, 7 * 16 + 5)),
        "last-of-all": (28, range(12 * 4**28 - 5, 12 * 4**28)),
    }
    for name, (order, run) in runs.items():
        leaves = (Leaf(id_of_nested(nested, order), range(4)) for nested in run)
        specimen = Specimen(bare(Manifest(1, order, order + 1), *leaves))
        yield Plan(name, specimen.maker(CELLS, f"full-{name}"), size=0)


def _false_siblings(operation: Operation) -> Iterator[Plan]:
    """The last digits 1 to 4 in a row, cut between parents that differ in base cell, sign or one digit."""
    parents = ("111", "211"), ("311", "-311"), ("-411", "-421"), ("-511", "-512")
    for cut in (1, 2, 3):
        leaves = [
            Leaf(shard, ranks)
            for pair in parents
            for shard, ranks in zip(pair, (range(cut), range(cut, 4)), strict=True)
        ]
        one = Product(Manifest(1, 2, 3), leaves)
        pair = Specimen({"a": one, "b": one}, product="a", other_product="b")
        specimen = pair if operation is SHARED_CELLS else Specimen({None: one})
        yield Plan(f"after-{cut}", specimen.maker(operation, f"false-{slug(operation)}-{cut}"), size=0)


FALSE_SIBLINGS = [
    LargeFamily(
        OCCUPANCY,
        operation,
        f"false-siblings.{slug(operation)}",
        "Four cells joined by their last digits, though their parents differ.",
        partial(_false_siblings, operation),
    )
    for operation in (CELLS, SHARED_CELLS)
]
