"""What another lawful writer may do differently from ours, with a case for each.

Not here, since no text makes a reader accept them: a BOM, repeated keys, 3.0 for an order, unknown keys in a
root MOC or at the top of a zarr.json, and zstd dictionaries. `bitmap_cases` has bitmaps of several frames,
and `codec_cases` the choices inside each codec.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from conformance.forge.hive.arrays import ArrayForm, Plain, Sharded
from conformance.forge.hive.compression import Blosc, ByteCodec, Crc32c, Gzip, Zstd
from conformance.forge.hive.draws import LABELS, PRODUCT_NAMES, declared
from conformance.forge.hive.encoding import DEBRIS, Encoding, LeafForm
from conformance.forge.hive.model import Leaf, Model, Product
from conformance.forge.hive.spelling import SPELLINGS, TIMES, UNKNOWN_KEYS
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Operation
from conformance.suite.hive.modelled import needs_of
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, PRODUCTS, SHARED_CELLS
from conformance.suite.hive.specimens import SELECTIONS, Specimen, bare, slug
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.dggs import SPHERICAL
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.windows import EXPLICIT
from reference.mortie.requirements import coverage, hive, leaf_data
from reference.requirement import Requirement


@dataclass(frozen=True)
class Freedoms:
    """Choices of one kind."""

    name: str
    requirement: Requirement
    operations: Sequence[Operation]
    hunts: str
    specimens: Mapping[str, Specimen]

    def plans(self, operation: Operation) -> Iterator[Plan]:
        for name, specimen in self.specimens.items():
            make = specimen.maker(operation, f"{self.name}-{name}")
            yield Plan(name, make, size=0, needs=needs_of(specimen.model, specimen.encoding))


_PLAIN = Manifest(1, 1, 3)
_SOME, _OTHERS, _EVERY = (0, 2, 5, 15), (2, 6, 7, 15), range(16)
# Every byte of these 256 words matters, and none fits an int64 or a binary64.
_DEEP_SHARD = "-4" + "3142" * 5 + "321"
_OF_WORDS = bare(Manifest(1, 23, 27), Leaf(_DEEP_SHARD, [0, 100, 255]))
_SHALLOW_WORDS = bare(Manifest(1, 1, 5), Leaf("-41", [0, 100, 255]))
_MIXED = bare(_PLAIN, Leaf("41", _SOME), Leaf("42", _OTHERS, committed=False), Leaf("-53", _EVERY))


def _arrays(forms: Mapping[str, ArrayForm]) -> dict[str, Specimen]:
    return {name: Specimen(_SHALLOW_WORDS, Encoding([LeafForm(form)])) for name, form in forms.items()}


def _then(*codecs: ByteCodec) -> ArrayForm:
    return ArrayForm(codecs=Plain(then=codecs))


def _shards(codec: Sharded, length: int | None = None) -> ArrayForm:
    return ArrayForm(length, codec)


_ZSTD, _CRC = Zstd(3), Crc32c()
_ZAGG = Sharded(64)
_CHUNKS = {
    "four-chunks": ArrayForm(64),
    "eleven-chunks": ArrayForm(24),
    "partial-last-chunk": ArrayForm(100),
    "one-word-in-the-last-chunk": ArrayForm(85),
    "words-in-the-padding": ArrayForm(100, padding=from_decimal("111111")),
    "chunk-longer-than-the-array": ArrayForm(1000),
    "chunk-left-past-the-end": ArrayForm(128, leftover=True),
    "slash-stated": ArrayForm(128, separator="/"),
    "dots-in-keys": ArrayForm(24, separator="."),
    "big-endian": ArrayForm(codecs=Plain("big")),
    "crc32c": ArrayForm(100, Plain(then=[_CRC])),
    "largest-fill-value": ArrayForm(100, members={"fill_value": 2**64 - 1}, padding=2**64 - 1),
    "optional-members": ArrayForm(members={"attributes": {"shape": [1]}, "storage_transformers": []}),
}
_ZSTD_CHUNKS = {
    "compressed": _then(_ZSTD),
    "level-0": _then(Zstd(0)),
    "level-19": _then(Zstd(19)),
    "negative-level": _then(Zstd(-5)),
    "checksum": _then(Zstd(3, checksum=True)),
    "no-content-size": _then(Zstd(3, sized=False)),
    "window-of-8-mib": _then(Zstd(3, sized=False, window_log=23)),
    "several-blocks": _then(Zstd(3, blocks=5)),
    "stored-blocks": _then(Zstd()),
    "then-crc32c": _then(_ZSTD, _CRC),
    "after-crc32c": _then(_CRC, _ZSTD),
    "big-endian-partial-chunk": ArrayForm(100, Plain("big", [_ZSTD])),
}
_SHARDS = {
    "as-zagg-writes": _shards(_ZAGG),
    "index-at-the-start": _shards(replace(_ZAGG, index_location="start")),
    "index-location-unstated": _shards(replace(_ZAGG, index_location=None)),
    "index-without-crc32c": _shards(replace(_ZAGG, index=Plain())),
    "index-big-endian": _shards(replace(_ZAGG, index=Plain("big", [_CRC]))),
    "inner-chunks-big-endian": _shards(Sharded(64, Plain("big"))),
    "inner-chunks-compressed": _shards(Sharded(64, Plain(then=[_ZSTD]))),
    "inner-chunks-with-crc32c": _shards(Sharded(64, Plain(then=[Zstd(3, sized=False), _CRC]))),
    "inner-chunks-out-of-order": _shards(Sharded(64, Plain(then=[_ZSTD]), shuffled=True)),
    "middle-chunks-out-of-order": _shards(Sharded(64, shuffled=True, ends_kept=True)),
    "middle-compressed-chunks-out-of-order": _shards(
        Sharded(32, Plain(then=[_ZSTD]), shuffled=True, ends_kept=True)
    ),
    "gaps": _shards(replace(_ZAGG, gap=5)),
    "one-inner-chunk": _shards(Sharded(256)),
    "several-shards": _shards(Sharded(32), 64),
    "partial-last-shard": _shards(Sharded(50), 200),
    "empty-inner-chunks-past-the-end": _shards(Sharded(64, index_location="start", shuffled=True), 512),
}
_CORE = {
    "window-of-128-mib": _then(Zstd(3, sized=False, window_log=27)),
    "gzip": _then(Gzip()),
    "gzip-members": _then(Gzip(members=2)),
    "gzip-then-crc32c": ArrayForm(100, Plain("big", [Gzip(), _CRC])),
    "zstd-frames": _then(Zstd(3, frames=3)),
    "zstd-skippable-frames": _then(Zstd(3, skippable=True)),
    **{f"blosc-{name}": _then(Blosc(name)) for name in ("lz4", "blosclz", "zstd", "zlib")},
    "transpose": ArrayForm(codecs=Plain(transposed=True)),
    "v2-keys": ArrayForm(24, keys="v2"),
    "nested-shards": _shards(Sharded(64, Sharded(32, index_location="start", gap=1), shuffled=True), 128),
    "compressed-shard": _shards(replace(_ZAGG, then=[_ZSTD])),
    "optional-extension": ArrayForm(members={"x": {"name": "x", "must_understand": False}}),
}
_BITMAPS = {
    "compressed": Zstd(19),
    "checksum": Zstd(3, checksum=True),
    "no-content-size": Zstd(3, sized=False, window_log=23),
    "several-blocks": Zstd(3, blocks=4),
}
_SCATTERED = bare(Manifest(1, 1, 7), Leaf("-53", [rank for rank in range(4**6) if rank * rank % 1021 < 14]))

_LEAF_FORMS = {
    "consolidated-metadata": LeafForm(ArrayForm(8), consolidated="inline"),
    "consolidated-null": LeafForm(consolidated="null"),
    "another-convention-first": LeafForm(other_convention=True),
    "another-group": LeafForm(other_group=True),
    "bitmap-of-ones": LeafForm(says_full=False, sidecar=True),
    "no-sidecar-key": LeafForm(terse=True),
}
_LAYOUTS = {
    **{name: Specimen(_MIXED, Encoding([form])) for name, form in _LEAF_FORMS.items()},
    "root-moc-unmerged": Specimen(
        bare(_PLAIN, *(Leaf(shard, _SOME) for shard in ("41", "42", "43"))), Encoding(root_moc="unmerged")
    ),
    "root-moc-lists-debris": Specimen(_MIXED, Encoding(root_moc="stale")),
    "files-at-the-root": Specimen(_MIXED, Encoding(root_moc=None, root_files=True)),
    "each-kind-of-debris": Specimen(
        bare(_PLAIN, *(Leaf(f"{base}2", _SOME, committed=False) for base in "123456"), Leaf("-11", _SOME)),
        Encoding([LeafForm(debris=kind) for kind in DEBRIS], root_moc=None),
    ),
}

_LABELLED = [Leaf(descendant("-2", at, 3), [at % 4], label) for at, label in enumerate(LABELS)]


def _labelled(version: int, label: str) -> Specimen:
    """The label's leaf, and those of the labels that could be taken for it."""
    alike = [each for each in _LABELLED if _are_alike(each.window or "", label)]
    manifest = Manifest(version, 3, 4, schedule=EXPLICIT, windows=declared(LABELS))
    return Specimen(bare(manifest, *alike), window=label)


def _are_alike(one: str, other: str) -> bool:
    return one.lower() in other.lower() or other.lower() in one.lower() or one == LABELS[0]


_WINDOWED = bare(
    Manifest(2, 1, 3, schedule=EXPLICIT, windows=declared(["early", "late"])),
    Leaf("41", _SOME, "early"),
    Leaf("41", _OTHERS, "late"),
)
_SKIPPED_BY_TOOLS = "multiscales", "icechunk", "node_modules", "__pycache__", "tmp", "run-1", "_temporary"
_NAMED: Model = {name: Product(_PLAIN, []) for name in (*PRODUCT_NAMES, *_SKIPPED_BY_TOOLS)}


def _beside_a_neighbour(name: str) -> Specimen:
    neighbour = Product(Manifest(1, 0, 1), [Leaf("3", [1])], SPHERICAL)
    return Specimen({"07": neighbour, name: Product(_PLAIN, [Leaf("41", _SOME)])}, product=name)


_UNLIKE_FORMS = [
    LeafForm(ArrayForm(5, Plain("big"), separator="."), bitmap=Zstd(3, sized=False)),
    LeafForm(ArrayForm(codecs=Sharded(4, Plain(then=[_ZSTD]), "start")), bitmap=Zstd(3, checksum=True)),
    LeafForm(),
]
_IN_TURN = [Leaf("11", range(15)), Leaf("12", [3]), Leaf("13", _EVERY), Leaf("14", [12]), Leaf("-11", [0])]
_UNLIKE_PRODUCTS: Model = {
    "a": Product(Manifest(2, 2, 3, 2, "yearly"), [Leaf("411", [1], "2025")], SPHERICAL),
    "b": Product(_PLAIN, [Leaf("41", _SOME), Leaf("4", [0], overview=True), Leaf("42", [1])]),
    "c": Product(Manifest(3, 3, 4, 3), [Leaf("4111", [2])]),
}
_STATES = {
    "leaves-in-unlike-forms": Specimen(bare(_PLAIN, *_IN_TURN), Encoding(_UNLIKE_FORMS)),
    "versioned-then-not": Specimen(bare(_PLAIN, *_IN_TURN), Encoding([LeafForm(versioned=True), LeafForm()])),
    "versions-that-are-not-current": Specimen(
        bare(_PLAIN, *_IN_TURN), Encoding([LeafForm(versioned=True, other_runs=True)])
    ),
    "one-tail-in-each-base-cell": Specimen(
        bare(_PLAIN, Leaf("12", [1]), Leaf("62", [2]), Leaf("-12", [3]), Leaf("-62", _EVERY))
    ),
    "deeper-then-shallower": Specimen(
        bare(_PLAIN, Leaf("2", range(1, 64)), Leaf("31", [1]), Leaf("411", [2]), Leaf("5", [63]))
    ),
    "windows-of-one-shard": Specimen(
        bare(
            Manifest(2, 1, 3, schedule="monthly"),
            *(Leaf("41", [month], f"2025{month:02}") for month in (1, 10, 11)),
            Leaf("42", _SOME, "202501"),
            Leaf("42", _SOME, "202510", committed=False),
            Leaf("43", _EVERY, "202510"),
        ),
        window="202510",
    ),
    "between-unlike-products": Specimen(_UNLIKE_PRODUCTS, product="b"),
    "last-of-unlike-products": Specimen(_UNLIKE_PRODUCTS, product="c"),
    "fine-words": Specimen(_OF_WORDS, Encoding(_UNLIKE_FORMS[:1])),
}


def _pair(first: Sequence[Leaf], second: Sequence[Leaf], manifest: Manifest = _PLAIN) -> Specimen:
    model: Model = {"a": Product(_PLAIN, first), "b": Product(manifest, second)}
    return Specimen(model, Encoding(_UNLIKE_FORMS), product="a", other_product="b")


_FULL_AND_SOME = [Leaf("41", _EVERY), Leaf("42", _SOME), Leaf("-53", _EVERY)]
_SOME_AND_FULL = [Leaf("41", _SOME), Leaf("42", _EVERY), Leaf("-53", _EVERY)]
_COARSE, _FINE = [Leaf("4", range(64))], [Leaf("411", [1]), Leaf("44", _SOME), Leaf("-41", _SOME)]
# Words of orders 28 and 29 are not evenly spaced. Each product has the coarser leaf of one pair.
_ORDER_26 = _DEEP_SHARD + "431"
_FINEST = {
    "a": [
        Leaf(_ORDER_26 + "1", _EVERY),
        Leaf(_ORDER_26 + "24", range(4)),
        Leaf(_ORDER_26 + "3", range(3, 13)),
    ],
    "b": [
        Leaf(_ORDER_26 + "14", [0, 3]),
        Leaf(_ORDER_26 + "2", _EVERY),
        Leaf(_ORDER_26 + "3", [2, *range(4, 9), 12]),
    ],
}
_PAIRS = {
    "full-and-bitmap": _pair(_FULL_AND_SOME, _SOME_AND_FULL),
    "leaves-of-one-product-only": _pair(
        _IN_TURN, [Leaf("14", _EVERY), Leaf("21", _SOME), Leaf("-11", _SOME)]
    ),
    "either-side-of-bit-63": _pair(
        [Leaf(shard, _SOME) for shard in ("11", "64", "-14", "-21", "-64")],
        [Leaf(shard, _OTHERS) for shard in ("64", "-11", "-21", "-33", "-64")],
    ),
    "debris-and-overview": _pair(
        _FULL_AND_SOME,
        [Leaf("41", _SOME, committed=False), Leaf("42", _OTHERS), Leaf("4", [0], overview=True)],
    ),
    "coarse-first": _pair(_COARSE, _FINE),
    "coarse-second": _pair(_FINE, _COARSE),
    "unlike-layouts": _pair(_FULL_AND_SOME, _SOME_AND_FULL, Manifest(3, 1, 3, 2)),
    "with-itself": replace(_pair(_FINE, []), other_product="a"),
    "versioned": replace(
        _pair(_FULL_AND_SOME, _SOME_AND_FULL[1:]), encoding=Encoding([LeafForm(), LeafForm(versioned=True)])
    ),
    "past-the-body": Specimen(
        {name: Product(Manifest(1, 27, 29), leaves) for name, leaves in _FINEST.items()},
        product="a",
        other_product="b",
    ),
}

_READERS = list(SELECTIONS)
FREEDOMS = [
    Freedoms(
        "chunks",
        leaf_data.CHUNKS,
        [COORDINATE],
        "Only chunk c/0 read, its padding kept, or its bytes taken as they are.",
        _arrays(_CHUNKS),
    ),
    Freedoms(
        "zstd",
        leaf_data.CHUNKS,
        [COORDINATE],
        "Codecs ignored or undone in the wrong order, or a frame that must state its size.",
        _arrays(_ZSTD_CHUNKS),
    ),
    Freedoms(
        "shards",
        leaf_data.CHUNKS,
        [COORDINATE],
        "A shard taken for its inner chunks end to end, or an index assumed to be like zagg's.",
        _arrays(_SHARDS),
    ),
    Freedoms(
        "core",
        leaf_data.CORE_CODECS,
        [COORDINATE],
        "A reader that knows only the part of zarr that zagg uses.",
        _arrays(_CORE),
    ),
    Freedoms(
        "bitmaps",
        coverage.BITMAP_STREAM,
        [CELLS],
        "A store's bitmap decoded less ably than a lone one.",
        {name: Specimen(_SCATTERED, Encoding([LeafForm(bitmap=form)])) for name, form in _BITMAPS.items()},
    ),
    Freedoms(
        "json",
        hive.MANIFEST,
        _READERS,
        "JSON searched as text, or keys expected in one order.",
        {name: Specimen(_MIXED, Encoding(spelling=name, unknown=UNKNOWN_KEYS["text"])) for name in SPELLINGS},
    ),
    Freedoms(
        "unknown-keys",
        hive.MANIFEST,
        [LEAVES, CELLS],
        "A key that is refused for being unknown, or is taken for a known one.",
        {name: Specimen(_MIXED, Encoding(unknown=keys)) for name, keys in UNKNOWN_KEYS.items() if keys},
    ),
    Freedoms(
        "times",
        hive.EXPLICIT_WINDOWS,
        [LEAVES],
        "Times parsed with one fixed pattern.",
        {name: Specimen(_WINDOWED, Encoding(times=name), window="late") for name in TIMES},
    ),
    Freedoms(
        "layouts",
        hive.COMMIT_STAMP,
        _READERS,
        "A reader that expects just the files and metadata that one writer leaves.",
        _LAYOUTS,
    ),
    Freedoms(
        "labels",
        hive.EXPLICIT_WINDOWS,
        [LEAVES],
        "A label that is trimmed, folded, read as a number or looked up among a language's built-ins.",
        {
            f"version{2 + at % 2}-{at}-{label:.12}": _labelled(2 + at % 2, label)
            for at, label in enumerate(LABELS)
        },
    ),
    Freedoms(
        "product-names",
        hive.PRODUCT_NAME,
        [PRODUCTS],
        "A name that is skipped, or is read as a number.",
        {"awkward": Specimen(_NAMED, Encoding(root_moc=None, root_files=True))},
    ),
    Freedoms(
        "named-product",
        hive.PRODUCT_NAME,
        [LEAVES],
        "A name that is taken for no name, or for part of a leaf's path.",
        {
            f"product{name:.12}": _beside_a_neighbour(name)
            for name in ("0", "007", "12", "41_2025", "__proto__", "null", "-", "z" * 192)
        },
    ),
    Freedoms(
        "in-turn",
        leaf_data.ZARR_METADATA,
        _READERS,
        "Metadata or a buffer that is kept from one leaf, window or product for the next.",
        _STATES,
    ),
    Freedoms(
        "pairs",
        coverage.OCCUPANCY,
        [SHARED_CELLS],
        "Covers intersected leaf by leaf, by equal ids, or in an order that the words do not have.",
        _PAIRS,
    ),
]

FAMILIES = [
    LargeFamily(
        each.requirement,
        operation,
        f"{each.name}.{slug(operation)}",
        each.hunts,
        partial(each.plans, operation),
    )
    for each in FREEDOMS
    for operation in each.operations
]
