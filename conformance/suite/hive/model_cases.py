"""Cases from store models: a fixed batch of generated ones, unwritten chunks, and a fault in a late leaf."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from conformance import wire
from conformance.forge.hive.arrays import ArrayForm, Plain, Sharded
from conformance.forge.hive.compression import Zstd
from conformance.forge.hive.encoding import Encoding, LeafForm, write
from conformance.forge.hive.model import Leaf
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.expectation import OneOf, Refusal
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Capability, Operation
from conformance.suite.hive.capabilities import GROUPING, WINDOW_ONLY, WINDOWS
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, PRODUCTS, SHARED_CELLS
from conformance.suite.hive.specimens import Specimen, bare, draft_of, slug
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.dggs import SPHERICAL
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.zstd import stored_frame
from reference.mortie.requirements import coverage, dggs, leaf_data

_SCOPES: dict[str, list[Capability]] = {
    "version1": [],
    "version2": [WINDOWS, GROUPING],
    "version3": [WINDOWS, WINDOW_ONLY, GROUPING],
}
_IN_EACH_SCOPE = {PRODUCTS: 1, LEAVES: 3, CELLS: 3, COORDINATE: 3, SHARED_CELLS: 2}


def _drawn(operation: Operation, name: str, needs: list[Capability]) -> Draft:
    assert operation.generate_dataset
    seed = f"{slug(operation)}-{name}"
    question = operation.generate_dataset(Random(seed), frozenset(each.name for each in needs))
    store = replace(question.arguments["store"], name=f"hive/large/drawn-{seed}")
    return draft_of(operation, replace(question, arguments={**question.arguments, "store": store}))


def _batch(operation: Operation) -> Iterator[Plan]:
    for scope, needs in _SCOPES.items():
        for name in (f"{scope}-{number}" for number in range(_IN_EACH_SCOPE[operation])):
            yield Plan(name, partial(_drawn, operation, name, needs), size=0, needs=needs)


BATCHES = [
    LargeFamily(
        operation.requirement,
        operation,
        f"drawn.{slug(operation)}",
        "A mistake that shows only where several choices of a writer meet.",
        partial(_batch, operation),
    )
    for operation in _IN_EACH_SCOPE
]

_INNER = 16
_SPARSE = bare(Manifest(1, 1, 5), Leaf("-41", [20, 21, 100, 200]))
SPARSE_FORMS = {
    "absent-chunks": ArrayForm(_INNER),
    "empty-inner-chunks": ArrayForm(codecs=Sharded(_INNER)),
    "absent-shards": ArrayForm(2 * _INNER, Sharded(_INNER, Plain(then=[Zstd(3)]), "start")),
}


def _sparse(name: str) -> Draft:
    specimen = Specimen(_SPARSE, Encoding([LeafForm(SPARSE_FORMS[name], sparse=True)]))
    question = specimen.question(COORDINATE, name)
    written = {rank // _INNER for rank in _SPARSE[None].leaves[0].ranks}
    stored = [word * (rank // _INNER in written) for rank, word in enumerate(question.result)]
    answers = stored, [word for word in stored if word], question.result
    choice = "a reader may keep the zeros of unwritten chunks, leave them out, or derive their words"
    forms = tuple(wire.encode(COORDINATE.result, each) for each in answers)
    return expects("", OneOf(choice, forms), **question.arguments)


@large_family(
    leaf_data.UNWRITTEN_CHUNKS,
    COORDINATE,
    hunts="The mark of an empty inner chunk taken for an offset, or reading that stops at an absent chunk.",
)
def sparse_storage() -> Iterator[Plan]:
    return (Plan(name, partial(_sparse, name), size=0) for name in SPARSE_FORMS)


@large_family(
    leaf_data.UNWRITTEN_CHUNKS, COORDINATE, hunts="A fill value that is taken to be 0, or is read as a float."
)
def word_as_fill_value() -> Iterator[Plan]:
    """zarr leaves out a chunk that holds only the fill value, though that be a word."""

    def make() -> Draft:
        model = bare(Manifest(1, 1, 2), Leaf("-41", [0, 1, 3]), Leaf("-42", [1, 2, 3]))
        forms = [
            LeafForm(ArrayForm(chunk, codecs, members={"fill_value": from_decimal(cell)}), sparse=True)
            for chunk, codecs, cell in ((1, Plain(), "-413"), (4, Sharded(1, Plain("big")), "-421"))
        ]
        return Specimen(model, Encoding(forms)).maker(COORDINATE, "word-as-fill-value")()

    yield Plan("chunk-and-inner-chunk", make, size=0)


_SHARDS = ("11", "12", "64", "-11", "-64")


def _with_a_fault(fault: str, shard: str) -> Draft:
    files = write(bare(Manifest(1, 1, 3), *(Leaf(each, [0, 15]) for each in _SHARDS)), Encoding())
    leaf = f"{shard[:-1]}/{shard[-1]}/{shard}.zarr"
    if fault == "latitude":
        files.edit(f"{leaf}/3/zarr.json", "attributes", "dggs", latitude=SPHERICAL)
    else:
        files.reseal(f"{leaf}/{COVERAGE_NAME}", stored_frame(b"\x80" if fault == "short" else b"\x80\1\0"))
    return expects(
        "", Refusal(), store=Dataset(f"hive/large/{fault}{shard}", files), product=None, window=None
    )


def _late_faults(*faults: str) -> Iterator[Plan]:
    for fault in faults:
        for place, shard in {"middle": _SHARDS[2], "last": _SHARDS[-1]}.items():
            yield Plan(f"{fault}-{place}", partial(_with_a_fault, fault, shard), size=0)


@large_family(dggs.ONE_CONVENTION, CELLS, hunts="Conventions compared in only some of the leaves.")
def late_convention() -> Iterator[Plan]:
    return _late_faults("latitude")


@large_family(coverage.BITMAP_SIZE, CELLS, hunts="A damaged bitmap mended by what the leaf before it left.")
def late_bitmap() -> Iterator[Plan]:
    return _late_faults("short", "long")
