"""Each fault that a reader must refuse, in each kind of leaf and through each operation that meets it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from conformance.forge.edits import DROP
from conformance.forge.hive.encoding import Encoding, LeafForm
from conformance.forge.hive.model import Leaf, Product
from conformance.forge.hive.store import HiveStore
from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Operation
from conformance.suite.hive.modelled import needs_of
from conformance.suite.hive.reading import CELLS, SHARED_CELLS
from conformance.suite.hive.specimens import SELECTIONS, Specimen, bare, slug
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.dggs import SPHERICAL
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest
from reference.mortie.hive.stamps import METADATA_NAME
from reference.mortie.hive.zstd import stored_frame
from reference.mortie.requirements import coverage, dggs, hive
from reference.requirement import Requirement

Damage = Callable[[HiveStore], object]
Faults = Mapping[str, tuple[Specimen, Damage]]


def _refused(operation: Operation, name: str, specimen: Specimen, damage: Damage) -> Draft:
    arguments = specimen.question(operation, name).arguments
    damage(arguments["store"].content)
    return expects("", Refusal(), **arguments)


def _family(
    requirement: Requirement, operation: Operation, name: str, hunts: str, faults: Faults
) -> LargeFamily:
    name = f"{name}.{slug(operation)}"

    def plans() -> Iterator[Plan]:
        for case, (specimen, damage) in faults.items():
            make = partial(_refused, operation, f"{name}-{case}".replace(".", "-"), specimen, damage)
            yield Plan(case, make, size=0, needs=needs_of(specimen.model, specimen.encoding))

    return LargeFamily(requirement, operation, name, hunts, plans)


_PLAIN = Manifest(1, 1, 3)
_SOME, _EVERY = [0, 15], range(16)


def _of(*leaves: Leaf, form: LeafForm | None = None, manifest: Manifest = _PLAIN) -> Specimen:
    return Specimen(bare(manifest, *leaves), Encoding([form or LeafForm()]), window=leaves[0].window)


def _pair(first: list[Leaf], second: list[Leaf]) -> Specimen:
    return Specimen(
        {"a": Product(_PLAIN, first), "b": Product(_PLAIN, second)}, product="a", other_product="b"
    )


_ONE = _of(Leaf("41", _SOME))
_IN_A_PRODUCT = Specimen({"a": Product(_PLAIN, []), "b": Product(_PLAIN, [Leaf("41", _SOME)])}, product="b")
_MANIFEST_FAULTS: Mapping[Requirement, Faults] = {
    hive.MANIFEST: {"missing": (_ONE, lambda files: files.remove(MANIFEST_NAME))},
    hive.VERSION: {
        "in-a-product": (_IN_A_PRODUCT, lambda files: files.edit(f"b/{MANIFEST_NAME}", spec="morton-hive/01"))
    },
    hive.GROUPING_VALUE: {"zero": (_ONE, lambda files: files.edit(MANIFEST_NAME, path_grouping=0))},
}
MANIFESTS = [
    _family(requirement, operation, "opening", "An operation that opens a store by a laxer path.", faults)
    for requirement, faults in _MANIFEST_FAULTS.items()
    for operation in SELECTIONS
]


def _spherical(*groups: str) -> Damage:
    return lambda files: [
        files.edit(f"{group}/{METADATA_NAME}", "attributes", "dggs", latitude=SPHERICAL) for group in groups
    ]


def _after_an_unmarked_leaf(files: HiveStore) -> None:
    """Whichever convention the leaf without a marker is given, one of its neighbours has the other."""
    files.edit(f"4/2/42.zarr/3/{METADATA_NAME}", "attributes", "dggs", latitude=DROP)
    _spherical("4/3/43.zarr/3")(files)


_TWO = Leaf("41", _SOME), Leaf("42", _SOME)
_YEARLY = Manifest(3, 1, 3, schedule="yearly")
_IN_A_WINDOW = _of(
    *(replace(leaf, window="2025") for leaf in _TWO), Leaf("42", _SOME, "2024"), manifest=_YEARLY
)
_VERSIONED = _of(*_TWO, form=LeafForm(versioned=True))
_LATITUDES: Faults = {
    "full-leaf-first": (_of(Leaf("41", _EVERY), *_TWO[1:], Leaf("43", _SOME)), _spherical("4/1/41.zarr/3")),
    "leaf-inside-a-full-one": (_of(Leaf("41", _EVERY), Leaf("4123", [0])), _spherical("4/1/2/3/4123.zarr/3")),
    "beside-another-group": (_of(*_TWO, form=LeafForm(other_group=True)), _spherical("4/2/42.zarr/3")),
    "after-an-unmarked-leaf": (_of(*_TWO, Leaf("43", _SOME)), _after_an_unmarked_leaf),
    "in-a-window": (_IN_A_WINDOW, _spherical("4/2/2025.zarr/3")),
    "versioned": (_VERSIONED, _spherical("4/2/42.zarr/run-b-1/3")),
}
_FULL = [Leaf("41", _EVERY)]
_PAIRS: Faults = {
    "no-shard-in-common": (_pair([_TWO[0]], [_TWO[1]]), _spherical("b/4/2/42.zarr/3")),
    "full-leaves": (_pair(_FULL, _FULL), _spherical("a/4/1/41.zarr/3")),
    **{
        f"last-leaf-of-{name}": (_pair([*_TWO], [*_TWO]), _spherical(f"{name}/4/2/42.zarr/3"))
        for name in "ab"
    },
}


def _bitmap(payload: bytes, leaf: str = "4/2/42.zarr") -> Damage:
    return lambda files: files.reseal(f"{leaf}/{COVERAGE_NAME}", payload)


_RAW = b"\x80\1"
_ONES = _of(_TWO[0], Leaf("42", _EVERY), form=LeafForm(says_full=False))
_SIZES: Faults = {
    "of-ones": (_ONES, _bitmap(stored_frame(b"\xff" * 3))),
    "inside-a-full-leaf": (
        _of(Leaf("4", range(64)), _TWO[1]),
        _bitmap(stored_frame(_RAW[:1], state_size=False)),
    ),
    "in-a-window": (_IN_A_WINDOW, _bitmap(stored_frame(_RAW + b"\0", False), "4/2/2025.zarr")),
    "versioned": (_VERSIONED, _bitmap(stored_frame(_RAW[:1]), "4/2/42.zarr/run-b-1")),
}
_STREAMS: Faults = {
    "empty-file": (_of(*_TWO), _bitmap(b"")),
    "one-cell-cut": (_of(_TWO[0], Leaf("42", [0])), _bitmap(stored_frame(b"\x80\0")[:-1])),
}

_SHORT_CUT = "A check that is left out for one kind of leaf, where the answer seems plain without it."
LEAF_FAULTS = [
    _family(dggs.ONE_CONVENTION, CELLS, "kinds-of-leaf", _SHORT_CUT, _LATITUDES),
    _family(dggs.ONE_CONVENTION, SHARED_CELLS, "kinds-of-leaf", _SHORT_CUT, _PAIRS),
    _family(coverage.BITMAP_SIZE, CELLS, "sized-wrongly", _SHORT_CUT, _SIZES),
    _family(coverage.BITMAP_STREAM, CELLS, "damaged", _SHORT_CUT, _STREAMS),
]
