"""Cases for a leaf's bitmap (§7.2)."""

import re
from base64 import b64decode
from collections.abc import Iterator, Sequence

from conformance import wire
from conformance.suite.engine.family import Draft, accepts, expects, family, rejects
from conformance.suite.engine.operation import Arguments
from conformance.suite.hive.bitmap import DECODE_BITMAP, ENCODE_BITMAP
from conformance.suite.hive.judging import right_or_refused
from reference.limits import MIB
from reference.mortie.hive.bitmap import bitmap_of_ranks, raw_size
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.zstd import stored_frame
from reference.mortie.requirements import coverage as must
from reference.zstd import BLOCK_BYTES, BLOCK_LOG, Block, encode_frame

_DEEP = "-6" + "4321" * 6 + "44"
_LEAVES: dict[str, tuple[str, int, Sequence[int]]] = {
    **{f"depth1-rank{rank}": ("-3", 1, [rank]) for rank in range(4)},
    **{f"depth2-rank{rank}": ("41", 2, [rank]) for rank in range(16)},
    "depth1-all": ("41", 1, range(4)),
    "depth2-all": ("-311", 2, range(16)),
    "depth2-mixed": ("11213", 2, [0, 2, 5, 15]),
    "each-byte-of-a-word": ("-52", 3, [1, 10, 19, 28, 37, 46, 55, 56]),
    "zeros-at-the-end": ("6", 5, [3]),
    "zeros-at-the-start": ("6", 5, [1020]),
    "powers-of-two": ("-1", 6, [1 << bit for bit in range(12)]),
    "order28": (_DEEP, 2, [0, 6, 15]),
    "order29": (_DEEP, 3, [0, 3, 4, 27, 63]),
    "shard-of-order27": (_DEEP + "2", 2, [0, 3, 4, 9, 15]),
    "shard-of-order27-depth1": (_DEEP + "2", 1, [1, 2]),
    "base-cell-depth1": ("-6", 1, [0, 3]),
    "depth3-all": ("-1", 3, range(64)),
    "one-byte-repeated": ("2", 4, range(2, 256, 8)),
    "one-byte-repeated-but-last": ("2", 4, range(2, 248, 8)),
    "starts-as-a-frame": ("2", 3, [2, 4, 8, 10, 11, 13, 15, 18, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 31]),
    "shard-of-order28": (_DEEP + "23", 1, [1, 3]),
}

COMPRESSED_RANKS = [rank for rank in range(4**6) if rank * rank % 1021 < 14 or 2000 <= rank < 2024]
# libzstd's frames of those ranks, kept as they are because its output changes between releases.
_COMPRESSED = {
    "level1": b64decode(
        "KLUv/WAAAe0DAEQD8AAAAIAAIAAEAIAAEAQAAAA/gAEgAP///wAB/AgBAAEAAAAP4AFACAAgCAAAAAgAAAB/ACIAIKBLBrCgUgAk"
        "AAsMzgHIQAg3TIEDYADtxCABDoAFQICAPFiWo9m8uWqbOMABVgAICMgDYzlcuxolBnJBgRUgjNPjzGkB"
    ),
    "level19": b64decode(
        "KLUv/WAAAZUCAKIGDBLgGdagCwsAwyyoYLTPb+68MgWJ0ykNF8DlUtLX64e8u+vtrP9LEz6fD9pZb7cbAQ0gEDewOWhgQxhwPIxc"
        "aGARpnZvWAKqD9Za06jVbh0="
    ),
    "checksum": b64decode(
        "KLUv/WQAAVUDALQC8AAAAIAAIAAEAIAQP4AAAQAEIAAA////AAH8IAggD+AAAEAAAQgAAAB/ABsAbRMAQO4gscNwi1QZL4u7hRgs"
        "AN2BLwYmAA5gDyxzQyYBIgfpHOaEowp+WdwtxGAA9qCwMQWo4bQ7c29tOcqW"
    ),
    "streamed": b64decode(
        "KLUv/QBolQIAogYMEuAZ1qALCwDDLKhgtM9v7rwyBYnTKQ0XwOVS0tfrh7y76+2s/0sTPp8P2llvtxsBDSAQN7A5aGBDGHA8jFxo"
        "YBGmdm9YAqoP1lrTqNVuHQ=="
    ),
}
_RAW = bytes.fromhex("a401")
_FRAME = stored_frame(_RAW)
_FAR_RANKS = [0, 65_536, 1_048_575, 1_048_576, 4**11 - 1]


def _sidecar(payload: bytes, depth: int = 2, shard: str = "41") -> Arguments:
    return {"shard": shard, "cell_order": order_of_id(shard) + depth, "payload": payload}


def _in_blocks(ranks: Sequence[int], depth: int) -> bytes:
    """A sparse bitmap in a few bytes: one run-length block for each run of equal bytes."""
    raw = bitmap_of_ranks(ranks, depth).raw
    runs = re.findall(rb"\0{1,%d}|." % BLOCK_BYTES, raw, re.DOTALL)
    return encode_frame([Block(run[:1], len(run)) for run in runs], BLOCK_LOG, len(raw))


def _stating(size: int, raw: bytes) -> bytes:
    return encode_frame([Block(raw)], BLOCK_LOG, size)


@family(must.BIT_ORDER, ENCODE_BITMAP, hunts="Bits from the low end, digits in reverse, or a wrong size.")
def encoded() -> Iterator[Draft]:
    for name, (shard, depth, ranks) in _LEAVES.items():
        cells = [descendant(shard, rank, depth) for rank in ranks]
        yield accepts(name, shard=shard, cell_order=order_of_id(shard) + depth, cells=cells)


@family(must.BIT_ORDER, DECODE_BITMAP, hunts="Bits from the low end, or words stepped evenly past order 27.")
def decoded() -> Iterator[Draft]:
    for name, (shard, depth, ranks) in _LEAVES.items():
        yield accepts(name, **_sidecar(stored_frame(bitmap_of_ranks(ranks, depth).raw), depth, shard))
    yield accepts("ranks-past-2-to-the-20", **_sidecar(_in_blocks(_FAR_RANKS, 11), 11, "4"))
    yield accepts("no-cell", **_sidecar(stored_frame(bytes(2))))
    yield accepts("depth0", **_sidecar(stored_frame(b"\x80"), 0))


@family(must.SPARE_BITS, DECODE_BITMAP, hunts="A whole byte unpacked where the shard has four cells.")
def spare_bits_set() -> Iterator[Draft]:
    yield accepts("depth1", **_sidecar(stored_frame(b"\x4b"), 1))
    yield accepts("all-set", **_sidecar(stored_frame(b"\xff"), 1))


@family(must.BITMAP_STREAM, DECODE_BITMAP, hunts="A decoder that needs a stated size, or only some levels.")
def sound_streams() -> Iterator[Draft]:
    yield from (accepts(name, **_sidecar(payload, 6)) for name, payload in _COMPRESSED.items())
    yield accepts("stored", **_sidecar(_FRAME))
    yield accepts("stored-without-size", **_sidecar(stored_frame(_RAW, state_size=False)))


@family(
    must.BITMAP_STREAM, DECODE_BITMAP, hunts="A fall back on raw bytes, or on what inflated before a fault."
)
def broken_streams() -> Iterator[Draft]:
    broken = {
        "empty": b"",
        "not-compressed": _RAW,
        "zlib": bytes.fromhex("7801010200fdffa401014b00a6"),
        "wrong-magic": b"\x27" + _FRAME[1:],
        "cut-in-the-header": _FRAME[:5],
        "cut-in-a-block": _FRAME[:-1],
        "cut-without-size": stored_frame(_RAW, state_size=False)[:-1],
        "less-than-it-states": _stating(2, _RAW[:1]),
        "more-than-it-states": _stating(2, _RAW + b"\xff"),
    }
    yield from (rejects(name, **_sidecar(payload)) for name, payload in broken.items())
    yield rejects("compressed-and-cut", **_sidecar(_COMPRESSED["streamed"][:-9], 6))


def _with_header(header: str, raw: bytes) -> bytes:
    """A frame of one raw block, whose header after the magic is given in hex."""
    return _FRAME[:4] + bytes.fromhex(header) + (len(raw) << 3 | 1).to_bytes(3, "little") + raw


@family(
    must.BITMAP_STREAM, DECODE_BITMAP, hunts="A header read by hand, or a bound on the window or the payload."
)
def sound_frames() -> Iterator[Draft]:
    headers = {
        "size-in-1-byte": "20 02",
        "size-in-4-bytes": "a0 02000000",
        "size-in-8-bytes": "e0 0200000000000000",
        "window-and-size-in-8-bytes": "c0 00 0200000000000000",
        "window-with-a-mantissa": "00 0b",
        "window-of-level-22": "00 88",
    }
    yield from (accepts(name, **_sidecar(_with_header(header, _RAW))) for name, header in headers.items())
    raw = bitmap_of_ranks(range(0, 4**5, 61), 5).raw
    blocks = {
        "a-block-for-each-byte": [Block(bytes([byte])) for byte in raw],
        "empty-first-block": [Block(b""), Block(raw)],
        "empty-last-block": [Block(raw), Block(b"")],
        "ends-in-a-run": [Block(raw[:100]), Block(b"\x01", 28)],
    }
    yield from (accepts(name, **_sidecar(encode_frame(each, BLOCK_LOG), 5)) for name, each in blocks.items())


@family(must.BITMAP_STREAM, DECODE_BITMAP, hunts="A decoder that stops once it has the bitmap's bytes.")
def broken_after_the_data() -> Iterator[Draft]:
    whole = encode_frame([Block(_RAW), Block(b"")], BLOCK_LOG)
    yield accepts("whole", **_sidecar(whole))
    yield rejects("no-last-block", **_sidecar(whole[:-3]))
    yield rejects("reserved-last-block", **_sidecar(whole[:-3] + b"\x07\0\0"))
    yield rejects("text-after-the-frame", **_sidecar(_FRAME + b"not a frame"))
    yield rejects("no-checksum", **_sidecar(_COMPRESSED["checksum"][:-4], 6))
    yield rejects("states-more-in-32-bits", **_sidecar(_with_header("c0 00 0200000001000000", _RAW)))


@family(must.BITMAP_STREAM, DECODE_BITMAP, hunts="Only the first frame read, and the rest taken to be empty.")
def doubtful_streams() -> Iterator[Draft]:
    skippable = bytes.fromhex("502a4d1802000000ffff")
    yield accepts("two-frames", **_sidecar(stored_frame(_RAW[:1]) + stored_frame(_RAW[1:])))
    yield accepts("skippable-frame", **_sidecar(skippable + _FRAME))


@family(must.BIT_ORDER, ENCODE_BITMAP, hunts="No bytes at all for a bitmap of one cell, or with no bit set.")
def least_bitmaps() -> Iterator[Draft]:
    for name, (order, cells, raw) in {"depth0": (1, ["41"], b"\x80"), "no-cell": (3, [], bytes(2))}.items():
        either = right_or_refused("such a leaf needs no bitmap", wire.encode(wire.BYTES, stored_frame(raw)))
        yield expects(name, either, shard="41", cell_order=order, cells=cells)


@family(
    must.BITMAP_SIZE, DECODE_BITMAP, hunts="A bitmap that is padded, cut to fit, or sized by its payload."
)
def wrong_sizes() -> Iterator[Draft]:
    for depth in (1, 2, 3):
        size = raw_size(depth)
        for length in sorted({0, size - 1, size, size + 1, size // 4, 4 * size, 4**depth}):
            intent = accepts if length == size else rejects
            for form, state_size in {"stated": True, "unstated": False}.items():
                payload = stored_frame((b"\x40" + bytes(length))[:length], state_size)
                yield intent(f"depth{depth}-{length}-bytes-{form}", **_sidecar(payload, depth))
    yield rejects("more-in-a-second-block", **_sidecar(encode_frame([Block(_RAW), Block(b"\0")], BLOCK_LOG)))
    for name, raw in {"nothing": b"", "two-bytes": b"\x80\0"}.items():
        yield rejects(f"depth0-{name}", **_sidecar(stored_frame(raw), 0))
    for name, byte in {"zeros": b"\0", "ones": b"\xff"}.items():
        for length in (7, 9):
            yield rejects(f"depth3-{length}-bytes-of-{name}", **_sidecar(stored_frame(byte * length), 3))
    yield rejects("more-in-a-second-frame", **_sidecar(_FRAME + stored_frame(b"\xff")))
    yield rejects("16-mib-of-zeros", **_sidecar(stored_frame(bytes(16 * MIB), state_size=False)))
