"""The inside of each codec that a reader may decode itself. A case has a leaf for each of many forms."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from conformance.forge.hive.arrays import ArrayForm, Plain, Sharded
from conformance.forge.hive.blosc import BloscFrame
from conformance.forge.hive.compression import ALL_GZIP_FIELDS, Blosc, ByteCodec, Crc32c, Gzip, Pieces, Zstd
from conformance.forge.hive.encoding import Encoding, LeafForm
from conformance.forge.hive.lz import Matcher
from conformance.forge.hive.model import Leaf
from conformance.forge.stt.zstd import Zstd as Frame
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.hive.capabilities import ANY_ZARR
from conformance.suite.hive.reading import COORDINATE
from conformance.suite.hive.specimens import Specimen, bare
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import Manifest
from reference.mortie.requirements import leaf_data

Stores = Mapping[str, tuple[int, Sequence[ArrayForm]]]
"""The depth of the leaves, and the form of each."""

# The bytes of these words differ, so that one cannot stand in for another.
_A_CELL = "-4314224134321123421433412431"
_CELL_ORDER = 27
_SHARD_DIGITS = 2
_STRAY_WORD = from_decimal("111111")
_CRC, _ZSTD = Crc32c(), Zstd(3)


def _then(*codecs: ByteCodec, chunk: int | None = None) -> ArrayForm:
    return ArrayForm(chunk, Plain(then=codecs), padding=_STRAY_WORD)


def _shards(length: int | None, codec: Sharded) -> ArrayForm:
    return ArrayForm(length, codec, padding=_STRAY_WORD)


def _framed(frame: Frame) -> ArrayForm:
    return _then(Pieces(Zstd(checksum=frame.checksum), [frame]))


# Each side of the lengths at which a token of LZ4 or BloscLZ gains a byte.
_EDGES = Matcher(
    least_literals=(0, 14, 15, 16, 0, 31, 32, 33, 1, 269, 270, 271, 525),
    longest_matches=(4, 8, 9, 10, 18, 19, 20, 263, 264, 265, 273, 274, 275, 519, 529),
)
_PAST_32_KIB = Matcher(least_literals=(*[0] * 200, 33_000), earliest=True)

_OF_ANY_READER: Stores = {
    "zstd-headers": (
        3,
        [
            _framed(Frame(size_bytes=8, zero_dictionary=True, empty_blocks=True)),
            _framed(Frame(size_bytes=4, window_log=10, window_eighths=7, block_bytes=37, checksum=True)),
            _framed(Frame(3, size_bytes=2, block_bytes=100)),
            _then(Zstd(3, checksum=True, sized=False, blocks=3), _CRC, chunk=33),
            _then(_CRC, Zstd(), _CRC, chunk=31),
        ],
    ),
    "shard-choices-together": (
        3,
        [
            _shards(
                45, Sharded(15, Plain("big", [_ZSTD, _CRC]), "start", Plain("big"), shuffled=True, gap=3)
            ),
            _shards(90, Sharded(15, Plain("big"), None, padded=True)),
            replace(
                _shards(48, Sharded(24, index_location="start", padded=True)), separator=".", leftover=True
            ),
            # These three differ only in what a cache of indexes or of codecs might not compare.
            _shards(32, Sharded(16, shuffled=True)),
            _shards(32, Sharded(16)),
            _shards(32, Sharded(16, Plain("big"))),
        ],
    ),
    "optional-members": (
        1,
        [
            ArrayForm(3, members={"chunk_key_encoding": {"name": "default", "configuration": {}}}),
            ArrayForm(members={"attributes": {"codecs": [], "chunk_shape": [1], "endian": "big"}}),
        ],
    ),
}

_OF_FULL_READERS: Stores = {
    "blosc-blocks": (
        5,
        [
            # Two blocks that are split, and a shorter one that is long enough to be, but is not.
            _then(BloscFrame("lz4", "shuffle", 3072, backwards=True, stored_every=3)),
            _then(BloscFrame("zstd", "bitshuffle", 3072)),
            _then(BloscFrame("zlib", "shuffle", 3072, typesize=16)),
            _then(BloscFrame("zstd", "shuffle", 3072, split=False, backwards=True)),
            _then(BloscFrame("zlib", "shuffle", 3072, typesize=17)),
            _then(BloscFrame("lz4", split=False, matcher=_EDGES)),
            _then(BloscFrame("blosclz", split=False, matcher=_EDGES)),
        ],
    ),
    "blosc-small-blocks": (
        4,
        [
            # Streams of 128 bytes are the shortest that a block is split into.
            _then(BloscFrame("blosclz", "shuffle", 1024, stored_every=4)),
            _then(BloscFrame("lz4", "shuffle", 1016)),
            _then(BloscFrame("zstd", "noshuffle", 1280)),
            *(_then(BloscFrame("zlib", "shuffle", 900, typesize=size)) for size in (1, 2, 3, 4, 255)),
            # A last block whose items are no multiple of eight, and then one with spare bytes.
            _then(BloscFrame("zstd", "bitshuffle", 1024), chunk=251),
            _then(BloscFrame("zstd", "bitshuffle", 1045, typesize=5)),
            _then(BloscFrame("lz4", "bitshuffle", 768, typesize=1)),
            _then(BloscFrame("zlib", "bitshuffle", 800, split=False)),
        ],
    ),
    "blosc-far-matches": (
        6,
        [_then(BloscFrame("blosclz", "noshuffle", split=False, matcher=Matcher(earliest=True)))],
    ),
    "blosc-long-blocks": (
        7,
        [_then(BloscFrame("lz4", "noshuffle", 100_000, split=False, matcher=_PAST_32_KIB))],
    ),
    "blosc-by-its-library": (
        3,
        [
            # Under 128 bytes, or at level 0, the bytes are copied whatever shuffle the header names.
            _then(Blosc("lz4"), chunk=15),
            _then(Blosc("zstd", "bitshuffle", clevel=0)),
            _then(Blosc("lz4hc", "bitshuffle"), chunk=70),
            _then(Blosc("blosclz", clevel=9, blocksize=1024), chunk=20_000),
            _then(_CRC, Blosc("zlib", typesize=4), _CRC),
            _shards(None, Sharded(32, Plain("big", [Blosc()]), gap=3, then=[Blosc("zstd")])),
        ],
    ),
    "gzip-members": (
        4,
        [
            _then(Pieces(Gzip(), [Gzip(flags % 10, flags=flags).encode for flags in range(32)])),
            _then(Pieces(Gzip(), [Gzip(0, blocks=3).encode, Gzip(strategy=zlib.Z_FIXED).encode], True)),
            _then(Gzip(9, flags=ALL_GZIP_FIELDS, blocks=4), chunk=2**17),
        ],
    ),
    "zstd-frames": (
        4,
        [
            _then(
                Pieces(_ZSTD, [_ZSTD.encode, Zstd(3, sized=False).encode, Zstd(skippable=True).encode], True)
            ),
            _then(Zstd(3, checksum=True, frames=3), _CRC),
        ],
    ),
    "chains": (
        2,
        [
            # What lies between two codecs may be longer than the chunk.
            _then(Gzip(0, flags=ALL_GZIP_FIELDS), _ZSTD, Gzip(1)),
            _then(Zstd(), _ZSTD, Blosc(), chunk=9),
            ArrayForm(9, Plain("big", [Blosc(clevel=0), Gzip(), _CRC], transposed=True), "v2", "."),
            ArrayForm(1, keys="v2", separator="/"),
        ],
    ),
    "shards-in-shards": (
        3,
        [
            _shards(
                48,
                Sharded(
                    24,
                    Sharded(12, Plain("big"), "start", gap=1),
                    index=Plain(then=[_CRC, _CRC]),
                    shuffled=True,
                    gap=2,
                ),
            ),
            _shards(80, Sharded(40, Sharded(20, Sharded(10), then=[Gzip()], padded=True), "start", Plain())),
            replace(_shards(40, Sharded(20, index_location="start", then=[_ZSTD, _CRC])), keys="v2"),
            _shards(None, Sharded(16, Plain(transposed=True), transposed=True, index_transposed=True)),
            _shards(None, Sharded(16, index_kept=True)),
            _shards(None, Sharded(32, gap=100_000, then=[_ZSTD])),
        ],
    ),
}


def _specimen(depth: int, forms: Sequence[ArrayForm]) -> Specimen:
    order = _CELL_ORDER - depth
    parent = _A_CELL[: -depth - _SHARD_DIGITS]
    leaves = (Leaf(descendant(parent, at, _SHARD_DIGITS), [0]) for at in range(len(forms)))
    return Specimen(
        bare(Manifest(1, order, _CELL_ORDER), *leaves), Encoding([LeafForm(form) for form in forms])
    )


def _plans(stores: Stores) -> Iterator[Plan]:
    for name, (depth, forms) in stores.items():
        yield Plan(name, _specimen(depth, forms).maker(COORDINATE, f"codecs-{name}"), size=0)


_HUNTS = "A decoder that is right only for the frames, headers and chains that one library makes by default."
FAMILIES = [
    LargeFamily(leaf_data.CHUNKS, COORDINATE, "inside-codecs", _HUNTS, partial(_plans, _OF_ANY_READER)),
    # The same stores give an error if the reader says that it has these codecs, and otherwise a warning.
    LargeFamily(
        leaf_data.CHUNKS, COORDINATE, "inside-core", _HUNTS, partial(_plans, _OF_FULL_READERS), [ANY_ZARR]
    ),
    LargeFamily(
        leaf_data.CORE_CODECS,
        COORDINATE,
        "inside-core",
        _HUNTS,
        partial(_plans, _OF_FULL_READERS),
        unless=[ANY_ZARR],
    ),
]
