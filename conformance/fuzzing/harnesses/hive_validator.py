"""The hive validator, whole. An input holds a store's files."""

from collections.abc import Iterator
from itertools import islice

from conformance.fuzzing.container import join_files, split_files
from conformance.fuzzing.harness import Harness, Refused, outcome, require
from conformance.fuzzing.hive import Files, mutate_store
from conformance.fuzzing.seeds import datasets_of
from conformance.fuzzing.validation import is_valid
from conformance.validate.engine.plan import Job
from conformance.validate.hive import validate
from reference.limits import MIB, overriding
from reference.mortie import limits
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.reader import open_product, product_names
from reference.mortie.hive.windows import Window
from reference.mortie.hive.writer import Draft, write_products, write_store
from reference.storage import MemoryStore, NotAnObject, require_inside

# Work within a limit is lawful, but would starve the fuzzer.
_SMALL = {limit.name: MIB for limit in (limits.BITMAP_BYTES, limits.CHUNK_BYTES, limits.DECODED_BYTES)}
_SMALL |= {limit.name: 200 for limit in (limits.PROBED_LEAVES, limits.LEAF_OBJECTS)}


def check(data: bytes) -> None:
    files = {key: content for key, content in split_files(data).items() if _can_exist(key)}
    with overriding(_SMALL):
        valid, read = is_valid(validate, files), outcome(_read, files)
        if len(data) % 4 == 0:
            is_valid(_validate_unlisted, files)
    require(
        not (valid and isinstance(read, Refused)), f"the reader reads a valid store, but it gave {read!r}"
    )


class _Unlisted(MemoryStore):
    can_list = False


def _validate_unlisted(job: Job) -> None:
    """As over plain HTTP."""
    assert isinstance(job.store, MemoryStore)
    job.store = _Unlisted(job.store.objects)
    validate(job)


def _can_exist(key: str) -> bool:
    try:
        require_inside(key)
    except NotAnObject:
        return False
    return True


def _read(files: Files) -> None:
    store = MemoryStore(files)
    for product in [open_product(store, name) for name in product_names(store)] or [open_product(store)]:
        product.debris()
        product.latitude()
        for leaf in product.leaves():
            list(islice(product.cells(leaf), 100))


def seeds() -> Iterator[bytes]:
    plain = write_store(Manifest(1, 1, 2), [Draft("41", [0, 2])])
    seasons = {"melt": Window(0, 1000), "freeze": Window(1000, 2000)}
    stores = [
        *datasets_of("mortie/hive_cells", "store"),
        plain,
        write_products({"a": plain}),
        write_store(
            Manifest(1, 3, 5, 2),
            [Draft("-5341", range(16), encoding="full"), Draft("1111", [], stamped=False)],
        ),
        write_store(Manifest(2, 1, 3, 1, "yearly"), [Draft("41", [5], "2024", version="run-a-1")]),
        write_store(Manifest(2, 1, 2, 1, "explicit", seasons), [Draft("41", [1], "melt", encoding=None)]),
        write_store(
            Manifest(3, 1, 2, 1, "daily"), [Draft("41", [1], "20240229"), Draft("4", [0], role="overview")]
        ),
        write_store(Manifest(3, 28, 29), [Draft("4" * 29, [1]), Draft("4" * 29, [1], role="column")]),
    ]
    return map(join_files, stores)


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=lambda data, mutator: join_files(mutate_store(split_files(data), mutator)),
    covers=("conformance.validate.hive", "reference.mortie.hive.reader"),
    max_length=32_768,
)
