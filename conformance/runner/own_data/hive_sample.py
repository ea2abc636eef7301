"""A copy of a hive store: whole if it is small, else its manifests and some of its leaves."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from random import Random
from typing import Any, cast

from conformance.limits import DATASET_BYTES, DATASET_ITEMS
from conformance.runner.own_data.cases import Unusable, require_valid
from conformance.validate import hive as validator
from reference.limits import Limit
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import join
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.hive.reader import open_product, product_names
from reference.mortie.hive.stamps import role_of, stamp_of
from reference.storage import Store

_MOST_FILES = 5000
"""Each case gets a copy of its own."""
_MOST_LEAVES = 50
_CELLS_PER_ITEM = 10
"""A cell is far smaller than a feature."""


def most_cells() -> int:
    return _CELLS_PER_ITEM * DATASET_ITEMS.value


@dataclass
class _Basket:
    """The keys to copy."""

    store: Store
    keys: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, keys: Iterable[str]) -> bool:
        """Add all of them, or none if they do not fit."""
        added, size = [], self.size
        for key in keys:
            added.append(key)
            size += self.store.size(key)
            if size > DATASET_BYTES.value or len(self.keys) + len(added) > _MOST_FILES:
                return False
        self.keys, self.size = self.keys + added, size
        return True

    def files(self) -> dict[str, bytes]:
        with ThreadPoolExecutor(self.store.concurrency) as pool:
            contents = pool.map(lambda key: self.store.read(key, DATASET_BYTES), self.keys)
            return dict(zip(self.keys, contents, strict=True))


def copy_of(store: Store, left_out: list[str]) -> dict[str, bytes]:
    if not store.can_list:
        return _probed(store, left_out)
    products = [open_product(store, name) for name in product_names(store)] or [open_product(store)]
    basket = _Basket(store)
    if basket.add(store.keys("")) and all(
        sum(1 for _ in each.leaves()) <= _leaves_in_a_reply(each.manifest) for each in products
    ):
        return basket.files()
    # The root MOC stays behind, since it lists leaves that the sample lacks.
    basket = _Basket(store)
    basket.add(join(each.root, MANIFEST_NAME) for each in products)
    taken = total = 0
    for product in products:
        paths, room = list(product.zarrs()), min(_MOST_LEAVES, _leaves_in_a_reply(product.manifest))
        total += len(paths)
        for path in Random(0).sample(paths, min(len(paths), 4 * _MOST_LEAVES)):
            metadata = product.metadata(path) if room else {}
            is_leaf = stamp_of(metadata) is not None and role_of(metadata) is None
            if is_leaf and basket.add(store.keys(join(product.root, path))):
                taken, room = taken + 1, room - 1
    if total and not taken:
        raise Unusable(f"has no leaf that is small enough to send. Raise --limit {DATASET_BYTES.name}")
    if total:
        left_out.append(
            f"{total - taken:,} of its {total:,} zarrs, and its root MOC. It is too large to send whole, "
            f"so the target was given a sample of {taken:,} "
            f"(--limit {DATASET_BYTES.name} and {DATASET_ITEMS.name})"
        )
    return basket.files()


def _leaves_in_a_reply(manifest: Manifest) -> int:
    return max(1, most_cells() >> 2 * (manifest.cell_order - manifest.shard_order))


class _Noting:
    """A store that notes which objects are read."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.noted: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)

    def read(self, key: str, limit: Limit) -> bytes:
        data = self._store.read(key, limit)
        self.noted.add(key)
        return data

    def read_range(self, key: str, start: int, length: int) -> bytes:
        data = self._store.read_range(key, start, length)
        self.noted.add(key)
        return data


def _probed(store: Store, left_out: list[str]) -> dict[str, bytes]:
    """Plain HTTP cannot list, so copy what the validator finds by way of the root MOC."""
    product, noting = open_product(store), _Noting(store)
    shards = min(_MOST_LEAVES, _leaves_in_a_reply(product.manifest))
    require_valid(cast(Store, noting), validator.validate, sample=shards)
    basket, moc = _Basket(store), product.root_moc()
    basket.add([MANIFEST_NAME])
    fitted = [basket.add(keys) for keys in _by_leaf(noting.noted)]
    if fitted and not any(fitted):
        raise Unusable(f"has no leaf that is small enough to send. Raise --limit {DATASET_BYTES.name}")
    if not (moc and moc.count <= shards and all(fitted) and basket.add([COVERAGE_NAME])):
        left_out.append(f"all but a sample of {sum(fitted):,} leaves. It is too large to send whole")
    left_out.append("what no root MOC or stamp names, because plain HTTP cannot list")
    return basket.files()


def _by_leaf(keys: Iterable[str]) -> Iterator[list[str]]:
    leaves: dict[str, list[str]] = {}
    for key in sorted(keys):
        leaf, inside, _ = key.partition(f"{ZARR_SUFFIX}/")
        if inside:
            leaves.setdefault(leaf, []).append(key)
    yield from leaves.values()
