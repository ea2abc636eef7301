"""Recognises a hive store, or a part of one, in a folder that has no manifest."""

import re
from contextlib import suppress
from itertools import accumulate, islice

from conformance.errors import CannotRun
from conformance.validate.engine.place import Place
from reference.mortie.hive.manifest import MANIFEST_NAME
from reference.storage import Missing

_KEYS_TRIED = 1000
_IN_LEAF = re.compile(r"(^|/)-?[1-6][1-4]*(_[^/]*)?\.zarr/")


def is_unmarked_root(place: Place, shown: str) -> bool:
    """Whether it is a multi-product root, or a store that has lost its manifest."""
    from reference.mortie.hive.roots import recognise
    from reference.mortie.hive.stamps import METADATA_NAME, STAMP_KEY

    if top := _root_by_leaf_name(place):
        raise CannotRun(
            f"{shown} is inside the hive store at {top.store.location}, which has lost its "
            f"{MANIFEST_NAME}. Name that instead."
        )
    if recognise(place.store):
        return True
    with suppress(Missing):
        if STAMP_KEY.encode() in place.store.read_range(METADATA_NAME, 0, 1 << 20):
            raise CannotRun(f"{shown} is one leaf, outside its hive store. Name the store's root.")
    return False


def _root_by_leaf_name(place: Place) -> Place | None:
    """Return the ancestor from which the digit folders spell the id of a leaf at, above or below `place`."""
    above = [place, *place.ancestors()]
    keys = islice(place.store.keys(""), _KEYS_TRIED) if place.name.removeprefix("-").isdigit() else ()
    below = next((key for key in keys if _IN_LEAF.search(key)), "")
    names = [*reversed(below.split("/")[:-1]), *(each.name for each in above)]
    for start, name in enumerate(names):
        shard = name.removesuffix(".zarr").partition("_")[0] if name.endswith(".zarr") else None
        spelled = accumulate(names[start + 1 : -1], lambda tail, head: head + tail)
        for levels, text in enumerate(spelled, start + 2 - below.count("/")):
            if text == shard:
                return above[levels] if levels > 0 else None
    return None
