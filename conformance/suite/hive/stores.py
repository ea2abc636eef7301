"""The stores that readers are given. Each is small, since every object is a file of the vectors."""

import struct
from collections.abc import Callable, Sequence
from typing import Any

from conformance.forge.edits import DROP
from conformance.forge.hive.store import HiveStore
from conformance.suite.engine.case import Dataset
from conformance.suite.hive.ranges import encode
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.dggs import MORTON, SPHERICAL
from reference.mortie.hive.documents import dump
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest
from reference.mortie.hive.stamps import COLUMN, FULL, METADATA_NAME, OVERVIEW, STAMP_KEY
from reference.mortie.hive.windows import DAY, EXPLICIT, Window
from reference.mortie.hive.writer import Draft, Objects, under, write_products, write_store
from reference.mortie.hive.zstd import stored_frame

Build = Callable[[], Objects]

SPARSE_CELLS = ("4111", "4113", "4122", "4144".ljust(30, "2") + "p")

_PLAIN = Manifest(1, 1, 3)
_SOME, _OTHERS, _EVERY = (0, 2, 5, 15), (2, 6, 7, 15), range(16)
_DEEP = "-6" + "4321" * 6 + "442"
_LEAF = "4/1/41.zarr"
_TWO_WINDOWS = (Window(0, DAY), Window(DAY, 2 * DAY))


def _stored(build: Build) -> Callable[[], Dataset]:
    return lambda: Dataset(f"hive/{build.__name__.replace('_', '-')}", build())


def _write(manifest: Manifest, *drafts: Draft, root_moc: bool = False) -> HiveStore:
    return HiveStore(write_store(manifest, drafts, root_moc))


def _full(shard: str, window: str | None = None, **options: Any) -> Draft:
    return Draft(shard, _EVERY, window, encoding=FULL, **options)


def _group(**attributes: Any) -> bytes:
    return dump({"zarr_format": 3, "node_type": "group", "attributes": attributes})


def _explicit(version: int, labels: Sequence[str]) -> Manifest:
    return Manifest(version, 1, 3, schedule=EXPLICIT, windows=dict(zip(labels, _TWO_WINDOWS, strict=True)))


def _one_leaf() -> HiveStore:
    return _write(_PLAIN, Draft("41", _SOME))


@_stored
def one_leaf() -> Objects:
    return _one_leaf()


@_stored
def empty() -> Objects:
    return _write(_PLAIN)


@_stored
def listed() -> Objects:
    return _write(_PLAIN, Draft("41", _SOME), _full("42"), Draft("-53", _EVERY), root_moc=True)


@_stored
def unlisted() -> Objects:
    """No root MOC, and the base digits that are no order digits."""
    return _write(_PLAIN, _full("64"), _full("-11"), _full("-52")) | {"6/4/stats.json": b"{}"}


@_stored
def debris() -> Objects:
    """Leaves abandoned at three stages, of which the last has all its data."""
    return _write(_PLAIN, _full("41"), Draft("44", _SOME, stamped=False)) | {
        f"4/2/42.zarr/{COVERAGE_NAME}": stored_frame(b"\xff\xff"),
        f"4/3/43.zarr/{METADATA_NAME}": _group(**{STAMP_KEY: None}),
    }


@_stored
def stale_root() -> Objects:
    """The root MOC lists debris, and a shard that has no folder."""
    root_moc = dump(encode(1, ["41", "42", "43"]))
    return _write(_PLAIN, _full("41")) | {f"4/2/42.zarr/{METADATA_NAME}": _group(), COVERAGE_NAME: root_moc}


@_stored
def foreign_root() -> Objects:
    """Whatever morton-moc/2 means by its ranges, they are not this store's shards."""
    root_moc = encode(1, ["42"]) | {"spec": "morton-moc/2"}
    return _write(_PLAIN, _full("41")) | {COVERAGE_NAME: dump(root_moc)}


@_stored
def bad_endpoint() -> Objects:
    """The digit 0 counts as a rank of -1, so unchecked arithmetic ends this range at 414."""
    objects = _write(Manifest(1, 2, 4), _full("414"), _full("421"), root_moc=True)
    return objects.edit(COVERAGE_NAME, ranges=[["414", "420"]])


@_stored
def grouped() -> Objects:
    objects = _write(Manifest(1, 5, 7, grouping=3), Draft("433142", _SOME), _full("-511124"), root_moc=True)
    return objects.edit(MANIFEST_NAME, split_schedule=[1] * 5)


@_stored
def grouped_unlisted() -> Objects:
    return _write(Manifest(1, 5, 7, grouping=3), _full("433142"))


@_stored
def mixed_orders() -> Objects:
    """The manifest's order is 1. One leaf is coarser, and one is finer and lies below another."""
    return _write(_PLAIN, Draft("3", [9]), Draft("41", [0]), Draft("412", [1]))


@_stored
def overview() -> Objects:
    return _write(_PLAIN, _full("41"), Draft("4", [0], role=OVERVIEW))


@_stored
def overview_named_as_leaf() -> Objects:
    """The text gives an overview a role, and no other name than a leaf's."""
    return _write(_PLAIN, _full("41"), Draft("4", [0], role=OVERVIEW)).move("4/all.zarr", "4/4.zarr")


@_stored
def zagg_extras() -> Objects:
    extras = dict.fromkeys(("4/1/granules.json", "4/stats.rollup.json", "coverage.toc"), b"{}")
    return _write(_PLAIN, _full("41"), Draft("41", _SOME, role=COLUMN)) | extras


@_stored
def versioned() -> Objects:
    older = {f"{_LEAF}/run-z-0/{COVERAGE_NAME}": stored_frame(b"\xff\0")}
    return _write(_PLAIN, Draft("41", _SOME, version="run-a-1")) | older


@_stored
def depth0() -> Objects:
    return _write(Manifest(1, 0, 0), Draft("-6", [0], encoding=FULL), root_moc=True)


@_stored
def order28() -> Objects:
    return _write(Manifest(1, 26, 28, grouping=26), _full(_DEEP[:-1]))


@_stored
def order29() -> Objects:
    return _write(Manifest(1, 27, 29, grouping=27), _full(_DEEP))


@_stored
def only_the_named_keys() -> Objects:
    """A manifest without zagg's `dataset`, and without the path_grouping that has a default."""
    return _one_leaf() | {MANIFEST_NAME: dump({"spec": "morton-hive/1", "shard_order": 1, "cell_order": 3})}


@_stored
def sparse_axis() -> Objects:
    """The arrays have an entry for each occupied cell alone, and the last word is a point."""
    objects, grid = _one_leaf(), {"name": "regular", "configuration": {"chunk_shape": [4]}}
    chunks = {
        MORTON: struct.pack("<4Q", *map(from_decimal, SPARSE_CELLS)),
        "count": struct.pack("<4i", 1, 1, 1, 1),
    }
    for name, chunk in chunks.items():
        objects.edit(f"{_LEAF}/3/{name}/{METADATA_NAME}", shape=[4], chunk_grid=grid)
        objects[f"{_LEAF}/3/{name}/c/0"] = chunk
    return objects.edit(f"{_LEAF}/{METADATA_NAME}", "attributes", STAMP_KEY, content_hashes=DROP)


@_stored
def box_only() -> Objects:
    return _write(_PLAIN, Draft("41", range(4, 8), encoding=None))


@_stored
def short_bitmap() -> Objects:
    return _one_leaf() | {f"{_LEAF}/{COVERAGE_NAME}": stored_frame(b"\xa4")}


@_stored
def bitmap_not_zstd() -> Objects:
    return _one_leaf() | {f"{_LEAF}/{COVERAGE_NAME}": b"\xa4\x01"}


@_stored
def no_manifest() -> Objects:
    return _one_leaf().remove(MANIFEST_NAME)


@_stored
def cut_manifest() -> Objects:
    objects = _one_leaf()
    return objects | {MANIFEST_NAME: objects[MANIFEST_NAME][:-1]}


@_stored
def version4() -> Objects:
    return _one_leaf().edit(MANIFEST_NAME, spec="morton-hive/4")


@_stored
def mixed_latitudes() -> Objects:
    return _write(_PLAIN, _full("41"), _full("42", latitude=SPHERICAL))


@_stored
def yearly() -> Objects:
    drafts = Draft("41", _SOME, "2024"), Draft("41", _OTHERS, "2025"), _full("-53", "2025")
    return _write(Manifest(2, 1, 3, schedule="yearly"), *drafts, root_moc=True) | {
        "4/1/stats_2024.json": b"{}"
    }


@_stored
def schedule_none() -> Objects:
    return _write(Manifest(2, 1, 3), _full("41"), root_moc=True)


@_stored
def explicit() -> Objects:
    """One label ends the other, and is the name of the overview, where it reads as an id."""
    drafts = _full("41", "41"), _full("42", "melt-41"), Draft("4", [0], "41", role=OVERVIEW)
    return _write(_explicit(2, ["41", "melt-41"]), *drafts)


@_stored
def declares_all() -> Objects:
    return _write(_explicit(2, ["all", "late"]), _full("41", "all"), _full("42", "late"), root_moc=True)


@_stored
def window_only() -> Objects:
    """One label reads as the id of another shard."""
    drafts = Draft("41", _SOME, "42"), _full("43", "late")
    return _write(_explicit(3, ["42", "late"]), *drafts) | {"4/1/42.stats.json": b"{}"}


@_stored
def all_time() -> Objects:
    """The leaf and the overview are both named all.zarr."""
    return _write(Manifest(3, 1, 3), Draft("-53", _SOME), Draft("-5", [8], role=OVERVIEW))


@_stored
def products() -> Objects:
    return write_products(
        {
            "heights": _write(_PLAIN, Draft("41", _SOME), _full("42")),
            "11": _write(_PLAIN, Draft("41", _OTHERS), root_moc=True),
            "-7": _write(_PLAIN, Draft("41", _OTHERS, latitude=SPHERICAL)),
            "_": _write(_PLAIN, Draft("41", _SOME, latitude=SPHERICAL)),
        }
    )


@_stored
def not_products() -> Objects:
    """Manifests under names that no product can have, and a good name without one."""
    names = "a", "B", "c.d", "4", "-1", "z"
    manifests = {f"{name}/{MANIFEST_NAME}": _write(_PLAIN)[MANIFEST_NAME] for name in names}
    return manifests | {"scratch/notes.txt": b"\n", "readme": b"\n"}


@_stored
def bare_with_copy() -> Objects:
    """The root has a manifest, so the folder with another is no product."""
    return _write(_PLAIN) | under("backup", _write(_PLAIN))
