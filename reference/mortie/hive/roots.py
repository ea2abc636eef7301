"""Telling what a folder is (§6.5)."""

from enum import StrEnum

from reference.mortie.hive.documents import join
from reference.mortie.hive.manifest import MANIFEST_NAME
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.hive.paths import is_digit_component
from reference.mortie.layout import BASE_COMPONENTS, MAX_ORDER
from reference.storage import Child, Missing, NotAnObject, Store

_FOLDERS_TRIED = 200


class Form(StrEnum):
    STORE = "store"
    PRODUCTS = "products"
    NO_MANIFEST = "no-manifest"
    """A digit tree without a manifest. A node inside a store looks the same, but for its ancestors."""


def recognise(store: Store) -> Form | None:
    """Return the form of the store's root, or None if it is nothing of a hive store."""
    if has_manifest(store, ""):
        return Form.STORE
    if not store.can_list:
        return None
    folders = [child.name for child in store.children("") if child.is_folder][:_FOLDERS_TRIED]
    if any(has_manifest(store, folder) for folder in folders if folder in BASE_COMPONENTS):
        return Form.PRODUCTS
    if has_digit_tree(store, ""):
        return Form.NO_MANIFEST
    is_product = (has_manifest(store, folder) or has_digit_tree(store, folder) for folder in folders)
    return Form.PRODUCTS if any(is_product) else None


def has_manifest(store: Store, folder: str) -> bool:
    try:
        store.size(join(folder, MANIFEST_NAME))
    except NotAnObject:
        return store.can_list and any(child.name == MANIFEST_NAME for child in _children(store, folder))
    except Missing:
        return False
    return True


def has_digit_tree(store: Store, folder: str) -> bool:
    """Whether base and digit folders lead from `folder` to a *.zarr."""
    bases = [name for name, is_folder in _children(store, folder) if is_folder and name in BASE_COMPONENTS]
    pending = [(join(folder, base), 0) for base in bases]
    for _ in range(_FOLDERS_TRIED):
        if not pending:
            break
        node, order = pending.pop()
        names = [child.name for child in _children(store, node) if child.is_folder]
        if any(name.endswith(ZARR_SUFFIX) for name in names):
            return True
        if order < MAX_ORDER:
            pending += [(f"{node}/{name}", order + 1) for name in names if is_digit_component(name)]
    return False


def _children(store: Store, folder: str) -> list[Child]:
    try:
        return store.children(folder)
    except NotAnObject:
        return []
