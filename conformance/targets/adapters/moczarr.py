"""moczarr 0.10, the reader of morton-hive stores. It writes nothing, and has no calendar or latitude."""

from __future__ import annotations

from typing import Any

import moczarr
from moczarr import convention

NAME = "moczarr"
VERSION = moczarr.__version__
CAPABILITIES = ["hive-2", "hive-grouping", "hive-versioned-leaves"]
# It documents the second for a missing store, and lets numcodecs raise the third for a damaged stream.
REJECTS = (ValueError, FileNotFoundError, RuntimeError)


def _ids(words: Any) -> list[str]:
    return [moczarr.morton_decimal(int(word)) for word in words]


def _passes(check: Any, *arguments: Any, **options: Any) -> bool:
    try:
        check(*arguments, **options)
    except ValueError:
        return False
    return True


def hive_leaf_path(version: int, grouping: int, shard: str, window: str | None) -> Any:
    return moczarr.leaf_path(shard, window, path_grouping=grouping)


def hive_parse_leaf_path(version: int, grouping: int, path: str) -> Any:
    moczarr.check_node_invariant(path, path_grouping=grouping)
    return moczarr.split_leaf_name(path.rpartition("/")[2])


def hive_is_leaf_path(version: int, grouping: int, path: str) -> bool:
    return _passes(moczarr.check_node_invariant, path, path_grouping=grouping)


def hive_stats_name(version: int, window: str | None) -> Any:
    return moczarr.stats_sidecar_key(convention.leaf_name("1", window), f"morton-hive/{version}")


def hive_is_label(label: str) -> bool:
    return _passes(convention.validate_window, label)


hive_is_product_name = moczarr.is_product_name


def moc_read_box(box: Any) -> list[str]:
    return _ids(moczarr.box_words({"box": box}))


def moc_decode_bitmap(shard: str, cell_order: int, payload: bytes) -> list[str]:
    return _ids(moczarr.decode_bitmap(payload, shard, cell_order))


def _on_ranges(function: Any, envelope: Any, *arguments: Any) -> Any:
    usable = moczarr.parse_root_coverage(envelope)
    if usable is None:
        raise ValueError("parse_root_coverage finds no usable envelope")
    try:
        return function(usable, *arguments)
    # These are what moczarr itself catches as a malformed envelope.
    except (KeyError, TypeError) as error:
        raise ValueError(repr(error)) from None


def moc_decode_ranges(envelope: Any) -> list[str]:
    return _ids(_on_ranges(moczarr.ranges_words, envelope))


def moc_ranges_contain(envelope: Any, shard: str) -> Any:
    return _on_ranges(moczarr.ranges_contain, envelope, shard)


def hive_read_manifest(manifest: Any) -> Any:
    parsed = moczarr.parse_manifest(manifest)
    return {
        "version": int(parsed["spec"].rpartition("/")[2]),
        "shard_order": parsed["shard_order"],
        "cell_order": parsed["cell_order"],
        "grouping": convention.manifest_path_grouping(parsed),
        "schedule": (parsed.get("temporal") or {"schedule": "none"})["schedule"],
    }


def hive_products(store: str) -> list[str]:
    return [product["name"] for product in moczarr.list_products(store)]


def _root(store: str, product: str | None) -> str:
    return store if product is None else f"{store}/{moczarr.validate_product_name(product)}"


def _committed(root: str, window: str | None) -> list[tuple[str, str, Any]]:
    """Candidates that have a stamp, which is how `open_hive` chooses its leaves."""
    shards, leaves = (
        moczarr.candidate_shards(root, window=window),
        moczarr.candidate_leaves(root, window=window),
    )
    stamps = moczarr.read_commits(root, leaves)
    return [each for each in zip(shards, leaves, stamps, strict=True) if each[2] is not None]


def hive_leaves(store: str, product: str | None, window: str | None) -> list[str]:
    return [shard for shard, _, _ in _committed(_root(store, product), window)]


def hive_cells(store: str, product: str | None, window: str | None) -> list[str]:
    root, cells = _root(store, product), []
    for shard, leaf, stamp in _committed(root, window):
        exact = moczarr.bitmap_and(root, leaf, [shard])
        cells += _ids(moczarr.box_words(moczarr.parse_leaf_coverage(stamp)) if exact is None else exact)
    return cells


def _coordinate(store: str, **options: Any) -> list[int]:
    return [int(word) for word in moczarr.open_hive(store, **options)["morton"].values]


def hive_coordinate(store: str, product: str | None, window: str | None) -> list[int]:
    return _coordinate(store, product=product, window=window)


def hive_coordinate__pandas(store: str, product: str | None, window: str | None) -> list[int]:
    return _coordinate(store, product=product, window=window, index_kind="pandas")


def hive_shared_cells(store: str, first: str, second: str) -> list[str]:
    return _ids(moczarr.occupancy_and(_root(store, first), _root(store, second)))
