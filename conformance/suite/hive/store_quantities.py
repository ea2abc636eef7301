"""The quantities of whole stores, with their cases."""

from collections.abc import Callable
from functools import partial

from conformance.forge.hive.arrays import ArrayForm, Plain, Sharded
from conformance.forge.hive.compression import Zstd
from conformance.forge.hive.encoding import Encoding, LeafForm
from conformance.forge.hive.model import Leaf, Product
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily
from conformance.suite.engine.operation import Capability, Operation
from conformance.suite.engine.quantities import Gap, Quantity, boundaries
from conformance.suite.hive.capabilities import GROUPING, WINDOWS
from conformance.suite.hive.quantities import DEEPEST_BITMAP, ORDERS
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, PRODUCTS, SHARED_CELLS
from conformance.suite.hive.specimens import SELECTIONS, Specimen, bare
from conformance.suite.mortie.boundaries import UNBOUNDED, made
from reference.mortie.hive.ids import descendant, id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.windows import DAY, label_at
from reference.mortie.layout import BASE_CELLS, BODY_TUPLES, MAX_ORDER
from reference.mortie.requirements import leaf_data

_READERS = list(SELECTIONS)
_FILES = "Each is a file to write, and the largest store passes every smaller count."


def _only(why: str, *kept: int, operations: tuple[Operation, ...] = ()) -> Gap:
    dropped = [
        value for value in boundaries(0, UNBOUNDED, (256, 1024, 4096, 2**16, 2**20)) if value not in kept
    ]
    return Gap(why, values=dropped, operations=operations)


def _count(name: str, summary: str, operations: list[Operation], *gaps: Gap) -> Quantity:
    return Quantity(name, summary, 1, UNBOUNDED, operations, gaps=gaps, round_sizes=(256, 1024))


CELL_ORDER = Quantity("hive/cell-order", "A store's cell order", 0, MAX_ORDER, _READERS, round_sizes=ORDERS)
SHARD_ORDER = Quantity(
    "hive/shard-order", "A store's shard order", 0, MAX_ORDER, _READERS, round_sizes=[BODY_TUPLES]
)
DEPTH = Quantity(
    "hive/leaf-depth",
    "A leaf's depth, which gives it 4^depth cells",
    0,
    MAX_ORDER,
    [CELLS, COORDINATE, SHARED_CELLS],
    round_sizes=(4, 7, 9, 12),
    gaps=[
        Gap("The raw bitmap would be over 8 MiB.", above=DEEPEST_BITMAP),
        Gap(
            "Depth 8 gives 65,536 words, the most that one array may have.", above=8, operations=[COORDINATE]
        ),
    ],
)
LEAF_COUNT = _count(
    "hive/leaves",
    "Leaves in a store, and folders in a node",
    _READERS,
    _only(_FILES, 1025, operations=(LEAVES,)),
    _only(_FILES, 257, operations=(CELLS,)),
    _only(_FILES, 128, operations=(COORDINATE,)),
)
PRODUCT_COUNT = _count("hive/products", "Products under a root", [PRODUCTS], _only(_FILES, 1, 1025))
WINDOW_COUNT = _count("hive/windows", "Windows of one shard", [LEAVES], _only(_FILES, 257))
CHUNK_COUNT = _count(
    "hive/chunk-number", "The number of a chunk in its array", [COORDINATE], _only(_FILES, 257)
)
INNER_COUNT = _count(
    "hive/inner-chunks",
    "Inner chunks of a shard",
    [COORDINATE],
    _only("The longest index passes every smaller count, and a longer one is slow to read.", 257, 1025),
)
CHUNK_LENGTH = Quantity(
    "hive/chunk-length",
    "Words in a chunk",
    1,
    UNBOUNDED,
    [COORDINATE],
    round_sizes=[2**17],
    gaps=[Gap("One chunk would take 16 GiB to decode.", above=2**17 + 1)],
)
OFFSET = Quantity(
    "hive/inner-offset",
    "The offset of an inner chunk in its shard",
    0,
    UNBOUNDED,
    [COORDINATE],
    gaps=[Gap("A sound reader may load a whole shard, which would take 2 GiB.", above=2**16)],
)
TEXT_LENGTH = Quantity(
    "hive/text-length",
    "Characters of a string in each manifest, stamp and group",
    0,
    UNBOUNDED,
    _READERS,
    round_sizes=(4096, 2**16),
    gaps=[_only("One long text passes each shorter buffer, and we read 4 MiB at most.", 4097, 2**16 + 1)],
)


def _at_order(order: int) -> Specimen:
    shards = ("-6" + ("4434" * 8)[: max(order - 1, 0)], "6" + ("4434" * 8)[: max(order - 1, 0)])
    leaves = (Leaf(shard, [0, 3] if order else [0]) for shard in shards)
    return Specimen(bare(Manifest(1, max(order - 1, 0), order), *leaves))


def _at_shard_order(order: int) -> Specimen:
    return Specimen(bare(Manifest(1, order, order), Leaf("-6" + ("4434" * 8)[:order], [0])))


def _at_depth(operation: Operation, depth: int) -> Specimen:
    """The ranks on both sides of every power of two are occupied."""
    ranks = sorted({0, *(2**bit + step for bit in range(2 * depth) for step in (-1, 0)), 4**depth - 1})
    product = Product(Manifest(1, 1, 1 + depth), [Leaf("-53", ranks)])
    if operation is COORDINATE:
        shards = ArrayForm(codecs=Sharded(4 ** max(depth - 1, 0), Plain(then=[Zstd(3)] * (depth % 2))))
        return Specimen({None: product}, Encoding([LeafForm(shards)]))
    sparse = Encoding([LeafForm(ArrayForm(codecs=Sharded(4 ** (depth // 2))), sparse=True, bitmap=Zstd(3))])
    if operation is CELLS:
        return Specimen({None: product}, sparse)
    other = Product(product.manifest, [Leaf("-53", sorted({*ranks[::2], ranks[-1]}))])
    return Specimen({"a": product, "b": other}, sparse, product="a", other_product="b")


def _with_leaves(count: int) -> Specimen:
    if count > 1024:
        leaves = [Leaf(descendant("-4", 3 * at, 6), [0]) for at in range(count)]
        return Specimen(bare(Manifest(1, 6, 6, grouping=6), *leaves), Encoding(root_moc=None))
    shards = [id_of_nested(at * (BASE_CELLS * 4**3) // count, 3) for at in range(count)]
    return Specimen(bare(Manifest(1, 3, 4), *(Leaf(shard, [at % 4]) for at, shard in enumerate(shards))))


def _with_products(count: int) -> Specimen:
    empty = Product(Manifest(1, 1, 3), [])
    return Specimen({f"p{at}": empty for at in range(count)}, Encoding(root_moc=None))


def _with_windows(count: int) -> Specimen:
    labels = [label_at("daily", (20_000 + day) * DAY) for day in range(count)]
    leaves = [*(Leaf("41", [0], label) for label in labels), Leaf("42", [0], labels[0])]
    return Specimen(bare(Manifest(2, 1, 1, schedule="daily"), *leaves), window=labels[-1])


def _stored_as(form: ArrayForm, depth: int) -> Specimen:
    return Specimen(bare(Manifest(1, 1, 1 + depth), Leaf("-41", [0])), Encoding([LeafForm(form)]))


def _with_text(length: int) -> Specimen:
    text = {"history": ("a" * 31 + "雪") * (length // 32) + "." * (length % 32)}
    return Specimen(bare(Manifest(1, 1, 2), Leaf("41", [1])), Encoding(spelling="utf-8", unknown=text))


def _family(
    quantity: Quantity, operation: Operation, specimen: Callable[[int], Specimen], *needs: Capability
) -> LargeFamily:
    def make(value: int) -> Draft:
        name = f"{quantity.name.partition('/')[2]}-{value}-{operation.name}"
        return specimen(value).maker(operation, name)()

    def size(value: int) -> int:
        if quantity is DEPTH:
            return 1 << 2 * min(value, 8)
        return 0 if quantity in (CELL_ORDER, SHARD_ORDER) else min(value, 2**16)

    of_arrays = quantity in (CHUNK_COUNT, INNER_COUNT, CHUNK_LENGTH, OFFSET)
    return made(quantity, operation, make, size, lambda _: needs, leaf_data.CHUNKS if of_arrays else None)


FAMILIES = [
    *(_family(CELL_ORDER, each, _at_order) for each in _READERS),
    *(_family(SHARD_ORDER, each, _at_shard_order) for each in SHARD_ORDER.operations),
    *(_family(DEPTH, each, partial(_at_depth, each)) for each in DEPTH.operations),
    *(_family(LEAF_COUNT, each, _with_leaves, *[GROUPING] * (each is LEAVES)) for each in _READERS),
    *(_family(TEXT_LENGTH, each, _with_text) for each in _READERS),
    _family(PRODUCT_COUNT, PRODUCTS, _with_products),
    _family(WINDOW_COUNT, LEAVES, _with_windows, WINDOWS),
    _family(CHUNK_COUNT, COORDINATE, lambda count: _stored_as(ArrayForm(1024 // count), 5)),
    _family(INNER_COUNT, COORDINATE, lambda count: _stored_as(ArrayForm(count, Sharded(1)), 5)),
    _family(
        CHUNK_LENGTH, COORDINATE, lambda n: _stored_as(ArrayForm(n, Plain(then=[Zstd(1)])), min(n + 1, 5))
    ),
    _family(OFFSET, COORDINATE, lambda gap: _stored_as(ArrayForm(codecs=Sharded(8, gap=gap)), 2)),
]
