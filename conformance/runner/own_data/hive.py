"""Cases from the user's hive store."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from conformance.limits import CHILDREN, DATASET_ITEMS
from conformance.runner.own_data import hive_sample
from conformance.runner.own_data.cases import Derived, Question, spread
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Capability
from conformance.suite.hive import capabilities
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, PRODUCTS, SHARED_CELLS
from conformance.validate import hive as validator
from conformance.validate.engine.kind import Dataset as Found
from reference.mortie.hive.reader import Leaf, Product, open_product, product_names
from reference.mortie.hive.stamps import version_of
from reference.mortie.hive.windows import QUARTERLY
from reference.storage import MemoryStore

_WINDOWS = 6
_PAIRS = 6


def from_store(found: Found, derived: Derived) -> None:
    files = hive_sample.copy_of(found.store, derived.left_out)
    derived.require_valid(store := MemoryStore(files), validator.validate)
    names = product_names(store)
    products = [open_product(store, name) for name in names] or [open_product(store)]
    leaves = {product.root: list(product.leaves()) for product in products}
    needs = {product.root: _needs(product, leaves[product.root]) for product in products}
    questions = [Question(PRODUCTS, "names", {})]
    for product in products:
        questions += _selections(product, leaves[product.root], needs[product.root], derived.left_out)
    listable = [
        each for each in products if not each.manifest.windowed and _can_list(each, leaves[each.root])
    ]
    pairs = [(one, other) for one, other in combinations(listable, 2) if _are_comparable(one, other)]
    for one, other in spread(pairs, _PAIRS):
        arguments = {"first": one.root, "second": other.root}
        name = f"{one.root}+{other.root}"
        questions.append(Question(SHARED_CELLS, name, arguments, needs[one.root] + needs[other.root]))
    derived.ask(Dataset(f"own/{derived.name}/store", files), questions)


def _needs(product: Product, leaves: Sequence[Leaf]) -> list[Capability]:
    manifest = product.manifest
    return [
        *capabilities.for_layout(manifest.version, manifest.grouping),
        *[capabilities.QUARTERS] * (manifest.schedule == QUARTERLY),
        *[capabilities.VERSIONED] * any(version_of(leaf.stamp) for leaf in leaves),
    ]


def _selections(
    product: Product, leaves: Sequence[Leaf], needs: Sequence[Capability], left_out: list[str]
) -> Iterator[Question]:
    windows: list[str | None] = [None]
    if product.manifest.windowed:
        windows = [*sorted({leaf.window for leaf in leaves if leaf.window})]
    if len(windows) > _WINDOWS:
        left_out.append(
            f"{len(windows) - _WINDOWS:,} of {len(windows):,} windows. A sample of {_WINDOWS} was read"
        )
    for window in spread(windows, _WINDOWS):
        name = ".".join(filter(None, (product.root, window))) or "store"
        arguments = {"product": product.root or None, "window": window}
        yield Question(LEAVES, name, arguments, needs)
        if _can_list(product, [leaf for leaf in leaves if leaf.window == window]):
            yield Question(CELLS, name, arguments, needs)
            if 4 ** (product.manifest.cell_order - product.manifest.shard_order) <= CHILDREN.value:
                yield Question(COORDINATE, name, arguments, needs)
            else:
                left_out.append(f"{COORDINATE.name}, as a leaf is too long (--limit {CHILDREN.name})")
        else:
            left_out.append(f"its cells, which are too many for one reply (--limit {DATASET_ITEMS.name})")


def _can_list(product: Product, leaves: Sequence[Leaf]) -> bool:
    cells = (cell for leaf in leaves for cell in product.cells(leaf))
    return next(islice(cells, hive_sample.most_cells(), None), None) is None


def _are_comparable(one: Product, other: Product) -> bool:
    orders = {(each.manifest.shard_order, each.manifest.cell_order) for each in (one, other)}
    return len(orders) == 1 and one.latitude() == other.latitude()
