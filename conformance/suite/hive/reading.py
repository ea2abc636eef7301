"""The operations on whole stores (§6, §7)."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from conformance import wire
from conformance.limits import CHILDREN
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.operation import Arguments, Domain, Miss, Operation, Trial
from conformance.suite.engine.profiles import HIVE_READER
from conformance.suite.hive import modelled
from conformance.suite.hive.judging import (
    ANY_ORDER,
    SAME_COVER,
    Classify,
    Demand,
    judge_cover,
    judge_items,
    right_or_refused,
)
from conformance.suite.hive.manifests import REFUSED
from reference.mortie.exact.words import is_canonical
from reference.mortie.hive.dggs import MORTON, common_latitude
from reference.mortie.hive.documents import join
from reference.mortie.hive.names import check_window
from reference.mortie.hive.reader import Leaf, Product, open_product, product_names
from reference.mortie.hive.windows import NONE
from reference.mortie.layout import WORD_BITS
from reference.mortie.requirements import coverage, dggs, hive, leaf_data
from reference.requirement import Rejected, Requirement
from reference.storage import LocalStore

_SELECTION = {"store": wire.DATASET, "product": wire.optional(wire.TEXT), "window": wire.optional(wire.TEXT)}
_SELECTED = (
    "`store` is a folder; `product` is null for a bare store; `window` is null under the schedule none. "
    "Refuse a root without a manifest, and a version or path_grouping that you do not know."
)


def _leaves_in(product: Product, window: str | None) -> list[Leaf]:
    check_window(product.manifest, window)
    return [leaf for leaf in product.leaves() if leaf.window == window]


def _shards(store: str, product: str | None, window: str | None) -> list[str]:
    return [leaf.shard for leaf in _leaves_in(open_product(LocalStore(store), product), window)]


def _cells_in(product: Product, window: str | None) -> list[str]:
    return [cell for leaf in _leaves_in(product, window) for cell in product.cells(leaf)]


def _cells(store: str, product: str | None, window: str | None) -> list[str]:
    opened = open_product(LocalStore(store), product)
    opened.latitude()
    return _cells_in(opened, window)


def _words_in(store: str, path: str) -> list[int]:
    import numpy
    import zarr

    try:
        array = zarr.open_array(store, path=path, mode="r")
        CHILDREN.check(array.size)
        words = list(map(int, numpy.asarray(array).tolist()))
    # zarr has no one class for the faults of an array.
    except Exception as error:
        raise Rejected(leaf_data.CHUNKS, f"{path} cannot be read: {error}") from None
    return words


def _coordinate(store: str, product: str | None, window: str | None) -> list[int]:
    opened, words = open_product(LocalStore(store), product), []
    for leaf in _leaves_in(opened, window):
        group = join(opened.root, opened.data_path(leaf), str(opened.manifest.cell_order))
        words += _words_in(store, f"{group}/{MORTON}")
    return words


def _shared_cells(store: str, first: str, second: str) -> list[str]:
    one, other = (open_product(LocalStore(store), name) for name in (first, second))
    common_latitude(filter(None, (one.latitude(), other.latitude())))
    return sorted(set(_cells_in(one, None)) & set(_cells_in(other, None)))


def _is_selection(store: str, product: str | None, window: str | None) -> bool:
    """A damaged manifest is in the domain: the summaries say what a reader does with one."""
    with suppress(Rejected):
        return (window is None) == (open_product(LocalStore(store), product).manifest.schedule == NONE)
    return True


def _is_all_written(store: str, product: str | None, window: str | None) -> bool:
    """An unwritten word reads as 0, which a reader may keep, leave out or fill in."""
    with suppress(Rejected):
        if 0 in _coordinate(store, product, window):
            return False
    return _is_selection(store, product, window)


def _are_alike(store: str, first: str, second: str) -> bool:
    if not {first, second} <= set(product_names(LocalStore(store))):
        return False
    with suppress(Rejected):
        one, other = (open_product(LocalStore(store), name).manifest for name in (first, second))
        same_orders = (one.shard_order, one.cell_order) == (other.shard_order, other.cell_order)
        return same_orders and one.schedule == other.schedule == NONE
    return True


def _demanding(oracle: Callable[..., list[Any]], *refused: Requirement) -> Classify:
    """Demand only the refusals that the summary names. A reader may also refuse when it finds nothing."""

    def classify(arguments: Arguments) -> Demand:
        try:
            found = oracle(**arguments)
        except Rejected as refusal:
            return None if refusal.requirement in (*REFUSED, *refused) else (refusal.requirement, Survival())
        return None if found else (hive.COMMIT_STAMP, right_or_refused("there may be nothing to open", []))

    return classify


def _judge_words(trial: Trial) -> Miss | None:
    """A reader may lack a codec, but words that the store cannot hold are an error under any."""
    miss, stored = judge_items(trial), set().union(*trial.permitted)
    if miss and not all(word in stored or _names_a_cell(word) for word in trial.actual):
        return replace(miss, requirement=leaf_data.WORDS_VALID)
    return miss


def _names_a_cell(word: int) -> bool:
    return 0 <= word < 1 << WORD_BITS and is_canonical(word)


PRODUCTS = Operation(
    "hive_products",
    "Return the names of the products in the folder `store`, in any order. A bare store has none.",
    profile=HIVE_READER,
    requirement=hive.ROOT_FORMS,
    parameters={"store": wire.DATASET},
    result=wire.list_of(wire.TEXT),
    oracle=lambda store: product_names(LocalStore(store)),
    generate_dataset=modelled.generate_products,
    judge=judge_items,
    comparison=ANY_ORDER,
)
LEAVES = Operation(
    "hive_leaves",
    "Return the decimal id of each committed source leaf of this window, in any order. A leaf is committed "
    "if its zarr.json has an object at attributes.morton_hive_commit, and is a source unless attributes.role "
    f"is overview. {_SELECTED}",
    profile=HIVE_READER,
    requirement=hive.COMMIT_STAMP,
    parameters=_SELECTION,
    result=wire.list_of(wire.TEXT),
    oracle=_shards,
    generate_dataset=modelled.generator(modelled.shards),
    domain=Domain(_is_selection, hive.NO_MIXING),
    classify=_demanding(_shards),
    judge=judge_items,
    comparison=ANY_ORDER,
)
CELLS = Operation(
    "hive_cells",
    "Return decimal ids, of any orders, that cover exactly the occupied cells of the leaves that hive_leaves "
    "gives. A stamp's `coverage` has encoding, box and cell_order; the dggs block is on the group named "
    f"after that order. {_SELECTED} Refuse a damaged bitmap, and leaves that differ in latitude convention.",
    profile=HIVE_READER,
    requirement=coverage.OCCUPANCY,
    parameters=_SELECTION,
    result=wire.list_of(wire.TEXT),
    oracle=_cells,
    generate_dataset=modelled.generator(modelled.cells),
    domain=LEAVES.domain,
    classify=_demanding(_cells, coverage.BITMAP_SIZE, coverage.BITMAP_STREAM, dggs.ONE_CONVENTION),
    judge=judge_cover,
    comparison=SAME_COVER,
)
COORDINATE = Operation(
    "hive_coordinate",
    "Open the store's data as a user would, and return the words of its morton coordinate, in any order: "
    "those of the array {cell_order}/morton in each leaf that hive_leaves gives. No word is left unwritten. "
    f"{_SELECTED}",
    profile=HIVE_READER,
    requirement=leaf_data.WORDS_IN_PLACE,
    parameters=_SELECTION,
    result=wire.list_of(wire.U64),
    oracle=_coordinate,
    generate_dataset=modelled.generator(modelled.words),
    domain=Domain(_is_all_written, leaf_data.WORDS_IN_PLACE),
    classify=_demanding(_coordinate),
    judge=_judge_words,
    comparison=ANY_ORDER,
)
SHARED_CELLS = Operation(
    "hive_shared_cells",
    "Return decimal ids, of any orders, that cover exactly the cells which are occupied in both of two "
    "products of the folder `store`. They have the same orders and no windows. Refuse if their latitude "
    "conventions differ.",
    profile=HIVE_READER,
    requirement=coverage.OCCUPANCY,
    parameters={"store": wire.DATASET, "first": wire.TEXT, "second": wire.TEXT},
    result=wire.list_of(wire.TEXT),
    oracle=_shared_cells,
    generate_dataset=modelled.generate_pair,
    domain=Domain(_are_alike, hive.ROOT_FORMS),
    classify=_demanding(_shared_cells, dggs.ONE_CONVENTION),
    judge=judge_cover,
    comparison=SAME_COVER,
)
