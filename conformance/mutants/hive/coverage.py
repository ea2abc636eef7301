"""Mistakes and lawful choices in boxes, bitmaps and ranges (§7)."""

from collections.abc import Callable
from functools import partial
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import COVERAGE
from conformance.suite.hive.bitmap import ENCODE_BITMAP
from conformance.suite.hive.box import MAKE_BOX
from conformance.suite.hive.ranges import DECODE_RANGES, ENCODE_RANGES
from reference.mortie.requirements import coverage as must

_BOX, _BITMAP, _RANGES, _IDS, _ZSTD = (
    f"reference.mortie.hive.{name}" for name in ("box", "bitmap", "ranges", "ids", "zstd")
)
_MEMBERS = "[common_ancestor(group[0], group[-1]) for group in groups]"
_FRAME = "stored_frame(bitmap.raw)"
_in_canonical_box = partial(Edit, _BOX, "canonical_box")
_in_contains = partial(Edit, _RANGES, "Ranges.__contains__")
_in_decode_bitmap = partial(Edit, _BITMAP, "decode_bitmap")
_in_inflate = partial(Edit, _ZSTD, "inflate")
_in_ranges_document = partial(Edit, _RANGES, "ranges_document")


def _ranges_written(change: Callable[[list[list[str]]], Any]) -> Wrap:
    def write(oracle: Any, *arguments: Any) -> Any:
        envelope = oracle(*arguments)
        return envelope | {"ranges": change(envelope["ranges"])}

    return Wrap(ENCODE_RANGES, write)


def _inferring(key: str, infer: Callable[[dict[str, Any]], Any]) -> Wrap:
    def read(oracle: Any, envelope: Any) -> Any:
        absent = isinstance(envelope, dict) and key not in envelope
        return oracle(envelope | {key: infer(envelope)} if absent else envelope)

    return Wrap(DECODE_RANGES, read)


def _recompressed(oracle: Any, *arguments: Any) -> bytes:
    import zstandard

    encoder = zstandard.ZstdCompressor(level=9, write_checksum=True).compressobj()
    return encoder.compress(zstandard.decompress(oracle(*arguments))) + encoder.flush()


BOXES = [
    Mutant(
        "box-not-padded",
        must.BOX_SLOTS,
        "The box has only as many slots as members.",
        Edit(_BOX, "padded", "[*members, *[None] * (SLOTS - len(members))]", "[*members]"),
    ),
    Mutant(
        "box-of-numbers",
        must.BOX_SLOTS,
        "The members of the box are JSON numbers.",
        Wrap(MAKE_BOX, lambda oracle, *arguments: [slot and int(slot) for slot in oracle(*arguments)]),
    ),
    Mutant(
        "box-padded-with-repeats",
        must.BOX_MEMBERS,
        "The box is padded with its last member, and not with null.",
        Edit(_BOX, "padded", "[None] * (SLOTS - len(members))", "members[-1:] * (SLOTS - len(members))"),
    ),
    Mutant(
        "box-of-first-four-cells",
        must.BOX_COVERS,
        "The box is cut to the first four cells.",
        _in_canonical_box(_MEMBERS, "occupied[:SLOTS]", where="len(occupied[0])"),
    ),
    Mutant(
        "box-tightened-on-first-two",
        must.BOX_COVERS,
        "A member is tightened around the first two cells of its group alone.",
        _in_canonical_box("group[-1]", "group[:2][-1]", where="list(group)"),
    ),
    Mutant(
        "box-not-tightened",
        must.BOX_CANONICAL,
        "The members are the children of the common ancestor, and are not tightened.",
        _in_canonical_box(
            "common_ancestor(group[0], group[-1])",
            "group[0][:len(ancestor) + 1]",
            where="len(occupied[0]) - len(ancestor)",
        ),
    ),
]

BITMAPS = [
    Mutant(
        "bitmap-least-significant-first",
        must.BIT_ORDER,
        "Bits are counted from the least significant end of each byte.",
        Edit(_BITMAP, "_mask", "0x80 >> rank % 8", "1 << rank % 8"),
    ),
    Mutant(
        "bitmap-nibble-right-aligned",
        must.BIT_ORDER,
        "The four bits of a bitmap of depth 1 are put at the low end of their byte.",
        Edit(_BITMAP, "bitmap_of_ranks(ranks, depth)", "_mask(rank)", "_mask(rank + 4 * (depth == 1))"),
    ),
    Mutant(
        "bitmap-digits-reversed",
        must.BIT_ORDER,
        "The first digit of a cell's tail is taken for the least significant of its rank.",
        Edit(_BITMAP, "_rank_of", "rank_in(shard, cell)", "rank_in(shard, shard + cell[len(shard):][::-1])"),
    ),
    Mutant(
        "bitmap-rank-in-16-bits",
        must.BIT_ORDER,
        "A rank is held in 16 bits.",
        Edit(_BITMAP, "Bitmap.cells", "descendant(shard, rank, ...)", "descendant(shard, rank % 65536, ...)"),
    ),
    Mutant(
        "bitmap-size-rounded-down",
        must.BITMAP_SIZE,
        "The size is 4^depth / 8 rounded down, which is 0 at depth 1.",
        _in_decode_bitmap("size = raw_size(depth)", "size = 4**depth // 8"),
    ),
    Mutant(
        "bitmap-padded",
        must.BITMAP_SIZE,
        "A bitmap that is too short is padded with zeros.",
        _in_decode_bitmap("len(raw) < size", "False"),
    ),
    Mutant(
        "bitmap-cut-to-fit",
        must.BITMAP_SIZE,
        "A bitmap that is too long is cut to its size.",
        _in_decode_bitmap("inflate(payload, ... + 1)", "inflate(payload, ...)"),
    ),
    Mutant(
        "bitmap-zeros-trimmed",
        must.BITMAP_SIZE,
        "The zero bytes at the end of a bitmap are not written.",
        Edit(_BITMAP, "encode_bitmap", _FRAME, 'stored_frame(bitmap.raw.rstrip(b"\\0"))'),
    ),
    Mutant(
        "bitmap-first-frame-only",
        must.BITMAP_SIZE,
        "Only the first zstd frame is inflated, and the rest of the payload is ignored.",
        _in_inflate("decompressor().stream_reader", "lambda s, **k: OLD(s[:_frame_end(s, 0)], **k)"),
    ),
    Mutant(
        "bitmap-not-compressed",
        must.BITMAP_STREAM,
        "The raw bitmap is written without zstd.",
        Edit(_BITMAP, "encode_bitmap", _FRAME, "bitmap.raw"),
    ),
    Mutant(
        "bitmap-needs-stated-size",
        must.BITMAP_STREAM,
        "The decoder needs a zstd frame to state its size.",
        _in_inflate("_require_whole_frames(stream)", "return zstandard.decompress(stream)"),
    ),
    Mutant(
        "bitmap-end-of-frame-unchecked",
        must.BITMAP_STREAM,
        "A frame that is cut short is accepted if it has given all the bitmap's bytes.",
        Edit(_ZSTD, "_require_whole_frames", "end > len(stream)", "end > len(stream) + 4"),
    ),
    Mutant(
        "bitmap-raw-fallback",
        must.BITMAP_STREAM,
        "A payload that is not zstd is taken for the raw bitmap.",
        Edit(_ZSTD, "inflate(stream)", "pieces = []", "OLD\nif stream[:1] != b'(': return stream"),
    ),
    Mutant(
        "bitmap-spare-bits-read",
        must.SPARE_BITS,
        "All eight bits of a bitmap of depth 1 are taken for cells.",
        Edit(_BITMAP, "Bitmap.ranks", "min(first + 8, self.size)", "first + 8"),
    ),
    Lawful(
        "bitmap-streamed-at-level-9",
        [COVERAGE],
        "The bitmap is compressed at level 9, with a checksum and no stated size.",
        Wrap(ENCODE_BITMAP, _recompressed),
    ),
    Lawful(
        "bitmap-strict-decoder",
        [COVERAGE],
        "A decoder refuses a second frame, depth 0, and spare bits that are set.",
        Edit(
            _ZSTD, "_require_whole_frames", "end = _frame_end(stream, end)", 'raise BadStream("two frames")'
        ),
        _in_decode_bitmap(
            "return Bitmap(raw, depth)",
            "if not depth or Bitmap(raw, depth).has_spare_bits: raise Rejected(BITMAP_SIZE, 'strict')\nOLD",
        ),
    ),
]

RANGES = [
    Mutant(
        "ranges-last-left-out",
        must.RANGE_RUN,
        "A range is read as if its last cell were not in it.",
        Edit(_RANGES, "Ranges.shards", "range(first, last + 1)", "range(first, last)"),
    ),
    Mutant(
        "ranges-gap-bridged",
        must.RANGE_RUN,
        "Two runs with one shard between them are merged.",
        Edit(_RANGES, "ranges_of", "runs[-1][1] == nested - 1", "runs[-1][1] >= nested - 2"),
    ),
    Mutant(
        "ranges-searched-in-floats",
        must.RANGE_RUN,
        "Ranks are compared as floats, which merges neighbours at the finest orders.",
        _in_contains("nested <= self.runs[after - 1][1]", "float(nested) <= float(self.runs[after - 1][1])"),
    ),
    Mutant(
        "ranges-sign-ignored",
        must.RANGE_RUN,
        "A shard is looked up without its sign.",
        _in_contains("nested_of(shard)", "nested_of(shard.lstrip('-'))"),
    ),
    Mutant(
        "ranges-merged-across-base-cells",
        must.RANGE_ONE_BASE,
        "A run is carried on from the end of one base cell into the next.",
        Edit(_RANGES, "ranges_of", "runs and ... and (not starts_base_cell)", "runs and ..."),
    ),
    Mutant(
        "ranges-base-cells-not-compared",
        must.RANGE_ONE_BASE,
        "A range whose ends lie in two base cells is accepted.",
        Edit(_RANGES, "_run", "split_id(pair[0])[0] != split_id(pair[1])[0]", "False"),
    ),
    Mutant(
        "ranges-backwards-is-empty",
        must.RANGE_DIRECTION,
        "A range that ends before it starts is read as empty.",
        Edit(_RANGES, "_run", "if first > last: ...", "if False: ..."),
    ),
    Mutant(
        "ranges-direction-as-numbers",
        must.RANGE_DIRECTION,
        "Endpoints are compared as signed numbers, which turns southern ranges round.",
        Edit(_RANGES, "_run(pair)", "if first > last: ...", "if int(pair[0]) > int(pair[1]): ..."),
    ),
    Mutant(
        "ranges-sorted-as-strings",
        must.RANGES_ASCEND,
        "Ranges are sorted as strings, which puts the southern ones first.",
        _ranges_written(sorted),
    ),
    Mutant(
        "ranges-sorted-as-signed-words",
        must.RANGES_ASCEND,
        "Ranges are sorted by signed words, which puts base cells -2 to -6 first.",
        _ranges_written(lambda pairs: sorted(pairs, key=lambda pair: not "-2" <= pair[0] < "-7")),
    ),
    Mutant(
        "ranges-must-be-merged",
        must.RANGES_ASCEND,
        "Adjacent ranges that are not merged are refused.",
        Edit(_RANGES, "parse_ranges", "runs[index - 1][1]", "OLD + 1"),
    ),
    Mutant(
        "ranges-of-numbers",
        must.ENDPOINT_STRING,
        "Endpoints are written as JSON numbers.",
        _ranges_written(lambda pairs: [[int(end) for end in pair] for pair in pairs]),
    ),
    Mutant(
        "ranges-numbers-accepted",
        must.ENDPOINT_STRING,
        "An endpoint that is a JSON number is turned into a string.",
        Edit(_RANGES, "_run", "if ... or len(pair) != 2: ...", "OLD\npair = [*map(str, pair)]"),
    ),
    Mutant(
        "ranges-digits-unchecked",
        must.ENDPOINT_STRING,
        "An endpoint's rank is worked out from its digits, which are not checked to be 1 to 4.",
        Edit(_IDS, "_AREA_ID", "f'-?[1-6][1-4]{{0,{MAX_ORDER}}}'", "f'-?[1-6]\\\\d{{0,{MAX_ORDER}}}'"),
        Edit(
            _IDS,
            "rank_in",
            'int("0" + cell[len(ancestor) :].translate(_TO_BASE_4), 4)',
            "sum((int(d) - 1) * 4**i for i, d in enumerate(cell[len(ancestor) :][::-1]))",
        ),
    ),
    Mutant(
        "ranges-endpoint-order-unchecked",
        must.ENDPOINT_ORDER,
        "The order of an endpoint is not compared with the envelope's.",
        Edit(_RANGES, "_endpoint", "order_of_id(value) != order", "False"),
    ),
    Mutant(
        "ranges-order-counts-base-digit",
        must.ENDPOINT_ORDER,
        "The envelope's order counts the base digit too.",
        _in_ranges_document("'order': ranges.order", "'order': min(ranges.order + 1, MAX_ORDER)"),
    ),
    Mutant(
        "ranges-order-inferred",
        must.ROOT_KEYS,
        "A missing order is inferred from the first endpoint.",
        _inferring("order", lambda envelope: len(envelope["ranges"][0][0].lstrip("-")) - 1),
    ),
    Mutant(
        "ranges-absent-order-is-0",
        must.ROOT_KEYS,
        "A missing order is read as 0.",
        _inferring("order", lambda envelope: 0),
    ),
    Mutant(
        "ranges-third-endpoint-ignored",
        must.RANGE_RUN,
        "Whatever follows the second endpoint of a range is ignored.",
        Edit(_RANGES, "_run", "len(pair) != 2", "len(pair) < 2"),
    ),
    Mutant(
        "ranges-absent-is-empty",
        must.ROOT_KEYS,
        "An envelope without ranges is read as listing no shard.",
        _inferring("ranges", lambda envelope: []),
    ),
    Mutant(
        "ranges-spec-not-read",
        must.ROOT_KEYS,
        "The spec of a root MOC is not checked.",
        Edit(_RANGES, "parse_ranges", '("spec", MOC_SPEC), (..., "ranges")', '[(..., "ranges")]'),
    ),
    Lawful(
        "ranges-never-merged",
        [COVERAGE],
        "A writer gives each shard a range of its own, and names itself as the source.",
        Edit(_RANGES, "ranges_of", "runs and ... and ...", "False and ... and ..."),
        _in_ranges_document("'ranges': pairs", "'ranges': pairs, 'source': 'sweep'"),
    ),
    Lawful(
        "ranges-read-in-any-order",
        [COVERAGE],
        "A reader sorts the ranges, and does not demand that they ascend.",
        Edit(_RANGES, "parse_ranges", "tuple", "sorted"),
    ),
]
