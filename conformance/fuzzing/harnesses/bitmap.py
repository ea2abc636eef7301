"""A leaf's bitmap and its box. An input is one byte of depth and then the stored bitmap."""

from collections.abc import Iterator

from conformance.fuzzing.harness import Harness, Refused, outcome, require_equal
from conformance.fuzzing.hive import mutate_compressed
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.seeds import arguments_of
from reference.limits import overriding
from reference.mortie.hive.bitmap import bitmap_of_cells, decode_bitmap, encode_bitmap
from reference.mortie.hive.box import box_of_bitmap, canonical_box, parse_box
from reference.mortie.hive.ids import order_of_id
from reference.mortie.layout import MAX_ORDER
from reference.mortie.limits import BITMAP_BYTES

_SHARD = "-3"


def check(data: bytes) -> None:
    depth = int.from_bytes(data[:1]) % (MAX_ORDER + 1)
    with overriding({BITMAP_BYTES.name: 128}):
        bitmap = outcome(decode_bitmap, data[1:], depth)
    if isinstance(bitmap, Refused):
        return
    require_equal(decode_bitmap(encode_bitmap(bitmap), depth), bitmap, "a bitmap re-encodes to the same bits")
    cells = list(bitmap.cells(_SHARD))
    require_equal(bitmap.count(), len(cells), "the count is that of the cells")
    same = bitmap_of_cells(_SHARD, cells, depth) == bitmap
    require_equal(same, not bitmap.has_spare_bits, "the cells give the bitmap back, but for spare bits")
    if cells:
        box = box_of_bitmap(_SHARD, bitmap)
        require_equal(box, canonical_box(cells), "the bits and the cells have one box")
        parse_box(box, _SHARD, depth)


def seeds() -> Iterator[bytes]:
    columns = (arguments_of("mortie/moc_decode_bitmap", name) for name in ("shard", "cell_order", "payload"))
    for shard, cell_order, payload in zip(*columns, strict=True):
        yield bytes([(cell_order - order_of_id(shard)) % 256]) + payload


def mutate(data: bytes, mutator: Mutator) -> bytes:
    return mutator.havoc(data) if mutator.one_in(8) else data[:1] + mutate_compressed(data[1:], mutator)


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=mutate,
    covers=tuple(f"reference.mortie.hive.{name}" for name in ("bitmap", "zstd", "box")),
    max_length=512,
)
