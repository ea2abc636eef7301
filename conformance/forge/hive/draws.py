"""Draws store models and, apart from them, encodings. Plain choices come first, so that they shrink."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from conformance.forge.draws import apart, near_a_power, one_in, several
from conformance.forge.hive.arrays import ArrayForm, Plain, Sharded
from conformance.forge.hive.compression import ALL_GZIP_FIELDS, Blosc, ByteCodec, Crc32c, Gzip, Zstd
from conformance.forge.hive.encoding import DEBRIS, Encoding, LeafForm
from conformance.forge.hive.model import Leaf, Model, Product
from conformance.forge.hive.spelling import SPELLINGS, TIMES, UNKNOWN_KEYS
from reference.mortie.hive.dggs import LATITUDES
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.windows import DAY, EXPLICIT, NONE, Window
from reference.mortie.layout import BASE_COMPONENTS, MAX_ORDER

PRODUCT_NAMES = (
    "heights",
    "heights-2",
    "__proto__",
    "constructor",
    "null",
    "true",
    "nan",
    "0",
    "-0",
    "7",
    "007",
    "12",
    "-14",
    "1e3",
    "0x1f",
    "99999999999999999999",
    "-",
    "--",
    "_",
    "_hidden",
    "41_2025",
    "all",
    "zarr",
    "morton_hive",
    "z" * 192,
)
"""Lawful, and easily taken for a number, a built-in, an option, a hidden file or part of the layout."""
LABELS = (
    "melt",
    "Melt",
    "melt-2",
    "2-melt",
    "constructor",
    "toString",
    "null",
    "NaN",
    "0",
    "7",
    "007",
    "1e3",
    "-",
    "-41",
    "2025",
    "All",
    "zarr",
    "radar",
    "stats",
    "pyramid",
    "9" * 32,
)
"""Likewise. One starts or ends another, or ends in letters of the suffix .zarr."""

_CALENDAR_LABELS = {
    "yearly": ("2025", "2024", "1969", "2038", "2263", "0999"),
    "monthly": ("202511", "202501", "202412", "196912", "210602"),
    "daily": ("20251103", "20251104", "20240229", "19691231", "20380119"),
}
_EDGE_ORDERS = (1, 0, 9, 10, 13, 14, 16, 19, 24, 25, 26, 27, 28, 29)


@dataclass(frozen=True)
class Scope:
    """What a store may use."""

    versions: Sequence[int] = (1, 2, 3)
    grouping: bool = True
    versioned: bool = True
    any_zarr: bool = True
    """Codecs and chunk keys that zagg does not use."""


def declared(labels: Sequence[str]) -> dict[str, Window]:
    return {label: Window(day * DAY, (day + 1) * DAY) for day, label in enumerate(labels)}


def any_manifest(rng: Random, scope: Scope, windows: bool = True) -> Manifest:
    version, depth = rng.choice(scope.versions), rng.choice((1, 0, 2, 2, 3, 4))
    order = min(rng.randint(0, 6) if one_in(rng, 2) else rng.choice(_EDGE_ORDERS), MAX_ORDER - depth)
    grouping = rng.choice((1, 1, 2, 3, 5, 10, 29)) if scope.grouping else 1
    schedule = rng.choice((NONE, EXPLICIT, *_CALENDAR_LABELS)) if version > 1 and windows else NONE
    # Labels that differ only in case would share a folder on some file systems.
    labels = {each.lower(): each for each in several(rng, lambda part: part.choice(LABELS), 1, 4)}
    spans = declared(list(labels.values())) if schedule == EXPLICIT else {}
    return Manifest(version, order, order + depth, grouping, schedule, spans)


def any_product(rng: Random, manifest: Manifest, near: str) -> Product:
    """Its first leaf is a committed source. Shards often lie by `near`, a cell of order 29."""
    mixed = one_in(rng, 5)
    leaves: list[Leaf] = []
    for leaf in several(rng, partial(_any_leaf, manifest=manifest, near=near, mixed=mixed), 1, 5):
        if not leaves:
            leaves.append(leaf)
        elif not any(overlap(leaf, other) for other in leaves):
            leaves.append(replace(leaf, committed=not one_in(rng, 5)))
    if manifest.shard_order and not mixed and one_in(rng, 4):
        leaves.append(Leaf(leaves[0].shard[:-1], [0], leaves[0].window, overview=True))
    return Product(manifest, leaves, rng.choice(LATITUDES))


def overlap(one: Leaf, other: Leaf) -> bool:
    nested = one.shard.startswith(other.shard) or other.shard.startswith(one.shard)
    return nested and one.window == other.window


def any_place(rng: Random) -> str:
    last = 4**MAX_ORDER - 1
    return descendant(rng.choice(BASE_COMPONENTS), rng.choice((0, last, rng.randint(0, last))), MAX_ORDER)


def _any_leaf(rng: Random, manifest: Manifest, near: str, mixed: bool) -> Leaf:
    order = manifest.shard_order
    if mixed:
        order = min(max(order + rng.choice((0, -1, 1)), 0), manifest.cell_order)
    place = any_place(rng) if one_in(rng, 3) else near
    shard = place[: len(place) - MAX_ORDER + order]
    if order_of_id(shard) and one_in(rng, 2):
        shard = shard[:-1] + rng.choice("1234")
    cells = 4 ** (manifest.cell_order - order)
    ranks = sorted(set(several(rng, lambda part: near_a_power(part, cells - 1), 1, 6)))
    labels = _CALENDAR_LABELS.get(manifest.schedule) or list(manifest.windows)
    return Leaf(shard, range(cells) if one_in(rng, 4) else ranks, rng.choice(labels) if labels else None)


def any_products(rng: Random, scope: Scope, most: int = 3) -> Model:
    def named(part: Random) -> tuple[str, Product]:
        return part.choice(PRODUCT_NAMES), any_product(part, any_manifest(part, scope), any_place(part))

    return dict(several(rng, named, 1, most))


def any_model(rng: Random, scope: Scope) -> Model:
    bare = not one_in(rng, 3)
    products = any_products(rng, scope)
    return {None: next(iter(products.values()))} if bare else products


def any_encoding(rng: Random, scope: Scope) -> Encoding:
    def encoding(part: Random) -> Encoding:
        return Encoding(
            several(part, partial(_any_leaf_form, scope=scope), 1, 3),
            root_moc=part.choice(("merged", None, "unmerged", "stale")),
            spelling=part.choice(list(SPELLINGS)),
            times=part.choice(list(TIMES)),
            unknown=part.choice(list(UNKNOWN_KEYS.values())),
            root_files=one_in(part, 4),
        )

    return apart(rng, encoding)


def _any_leaf_form(rng: Random, scope: Scope) -> LeafForm:
    return LeafForm(
        apart(rng, partial(_any_array, scope=scope)),
        bitmap=apart(rng, _any_zstd),
        says_full=not one_in(rng, 3),
        terse=one_in(rng, 4),
        consolidated=rng.choice((None, "inline", "null")),
        other_convention=one_in(rng, 2),
        other_group=one_in(rng, 5),
        sidecar=one_in(rng, 3),
        versioned=scope.versioned and one_in(rng, 4),
        debris=rng.choice(list(DEBRIS)),
    )


def _any_zstd(rng: Random) -> Zstd:
    if level := rng.choice((None, 1, 3, 12, -5)):
        return Zstd(level, checksum=one_in(rng, 2), sized=not one_in(rng, 2), blocks=rng.randint(1, 3))
    return Zstd(sized=not one_in(rng, 2))


def _any_byte_codecs(rng: Random, scope: Scope) -> list[ByteCodec]:
    compressors: list[list[ByteCodec]] = [[], [_any_zstd(rng)]]
    if scope.any_zarr:
        gzip = Gzip(rng.choice((5, 0, 9)), members=rng.randint(1, 2), flags=ALL_GZIP_FIELDS * one_in(rng, 2))
        blosc = Blosc(rng.choice(("lz4", "zstd", "blosclz")), rng.choice(("shuffle", "noshuffle")))
        compressors += [[gzip], [blosc]]
    return [*rng.choice(compressors), *[Crc32c()] * one_in(rng, 3)]


def _any_plain(rng: Random, scope: Scope) -> Plain:
    transposed = scope.any_zarr and one_in(rng, 6)
    return Plain("big" if one_in(rng, 3) else "little", _any_byte_codecs(rng, scope), transposed)


def _any_shards(rng: Random, inner: Plain | Sharded, chunk: int) -> Sharded:
    return Sharded(
        chunk,
        inner,
        index_location=rng.choice(("end", "start", None)),
        index=Plain("big" if one_in(rng, 4) else "little", [] if one_in(rng, 3) else [Crc32c()]),
        shuffled=one_in(rng, 2),
        gap=rng.choice((0, 3, 300)),
    )


def _any_array(rng: Random, scope: Scope) -> ArrayForm:
    codecs: Plain | Sharded = _any_plain(rng, scope)
    chunk = rng.choice((None, 4, 5, 16, 23, 100))
    for _ in range(rng.choice((0, 1, 1, 2 if scope.any_zarr else 1)) if chunk else 0):
        codecs = _any_shards(rng, codecs, chunk or 1)
        chunk = codecs.chunk * rng.choice((2, 1, 3, 4))
    return ArrayForm(
        chunk,
        codecs,
        "v2" if scope.any_zarr and one_in(rng, 3) else "default",
        separator=rng.choice((None, "/", ".")),
        padding=rng.choice((0, 2**64 - 1)),
        leftover=one_in(rng, 6),
    )
