"""Names of leaves, sidecars and products (§6.2 to §6.5). A window of None is the schedule none."""

import re

from reference.mortie.hive.ids import is_id, require_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.paths import node_id, node_path
from reference.mortie.hive.windows import ALL
from reference.mortie.layout import BASE_COMPONENTS, POINT_MARK
from reference.mortie.requirements import hive as rules
from reference.requirement import Rejected

ZARR_SUFFIX = ".zarr"
COLUMN_SUFFIX = ".pyramid.zarr"
LEAF_NAME_RULES = {1: rules.BARE_LEAF_NAME, 2: rules.WINDOWED_LEAF_NAME, 3: rules.WINDOW_ONLY_LEAF_NAME}

_PRODUCT_NAME = re.compile(r"[a-z0-9_-]{1,192}")


def check_window(manifest: Manifest, window: str | None) -> None:
    if window is not None:
        manifest.window(window)
    elif manifest.windowed:
        raise Rejected(rules.NO_MIXING, f"no window is named, but the schedule is {manifest.schedule}")


def leaf_name(manifest: Manifest, shard: str, window: str | None = None) -> str:
    require_id(shard)
    check_window(manifest, window)
    if manifest.version == 3:
        return (window or ALL) + ZARR_SUFFIX
    return (shard if window is None else f"{shard}_{window}") + ZARR_SUFFIX


def leaf_path(manifest: Manifest, shard: str, window: str | None = None) -> str:
    return f"{node_path(shard, manifest.grouping)}/{leaf_name(manifest, shard, window)}"


def parse_leaf_name(manifest: Manifest, name: str) -> tuple[str | None, str | None]:
    """Return the id, which names in morton-hive/3 do not have, and the window."""
    rule = LEAF_NAME_RULES[manifest.version]
    if not name.endswith(ZARR_SUFFIX):
        raise Rejected(rule, f"{name!a:.120} does not end in {ZARR_SUFFIX}")
    stem = name.removesuffix(ZARR_SUFFIX)
    shard, window = _split_window_only(manifest, stem) if manifest.version == 3 else _split(manifest, stem)
    check_window(manifest, window)
    return shard, window


def _split(manifest: Manifest, stem: str) -> tuple[str, str | None]:
    shard, separator, window = stem.partition("_")
    if is_id(shard.removesuffix(POINT_MARK)) and not is_id(shard):
        raise Rejected(rules.NO_POINTS_IN_PATHS, f"the id {shard} has the mark of a point")
    if not is_id(shard) or (separator and manifest.version == 1):
        form = "{id}_{window}.zarr" if manifest.windowed else "{id}.zarr"
        raise Rejected(LEAF_NAME_RULES[manifest.version], f"the leaf's name is not {form}", actual=stem)
    return shard, window if separator else None


def _split_window_only(manifest: Manifest, stem: str) -> tuple[None, str | None]:
    if "_" in stem or (not manifest.windowed and stem != ALL):
        form = "{window}.zarr" if manifest.windowed else "all.zarr"
        raise Rejected(rules.WINDOW_ONLY_LEAF_NAME, f"the leaf's name is not {form}", actual=stem)
    return None, None if stem == ALL else stem


def parse_leaf_path(manifest: Manifest, path: str) -> tuple[str, str | None]:
    """Return the id and the window of the leaf at `path`, which starts at the product root."""
    folder, _, name = path.rpartition("/")
    shard = node_id(folder, manifest.grouping)
    named, window = parse_leaf_name(manifest, name)
    if named is not None and named != shard:
        message = f"the leaf of {named} is in the folder of {shard}"
        raise Rejected(rules.LEAF_PATH, message, leaf_path(manifest, named, window), path)
    return shard, window


def sidecar_name(manifest: Manifest, window: str | None = None, kind: str = "stats") -> str:
    check_window(manifest, window)
    if manifest.version == 3:
        return f"{window or ALL}.{kind}.json"
    return f"{kind}.json" if window is None else f"{kind}_{window}.json"


def check_product_name(name: str) -> str:
    if not _PRODUCT_NAME.fullmatch(name):
        raise Rejected(rules.PRODUCT_NAME, f"{name!a:.200} is not 1 to 192 of a-z, 0-9, - and _")
    if name in BASE_COMPONENTS:
        raise Rejected(rules.PRODUCT_NOT_BASE, f"{name} is a base component, so it cannot name a product")
    return name
