"""The operations on a leaf's bitmap (§7.2)."""

from collections.abc import Sequence
from random import Random

from conformance import wire
from conformance.suite.engine.operation import Arguments, Domain, Miss, Operation, Trial
from conformance.suite.engine.profiles import COVERAGE
from conformance.suite.hive import draws
from conformance.suite.hive.judging import (
    ANY_ORDER,
    Demand,
    difference,
    judge_items,
    miss_of,
    refusal_of,
    right_or_refused,
)
from reference.mortie.hive.bitmap import bitmap_of_cells, decode_bitmap, encode_bitmap
from reference.mortie.hive.ids import is_id, order_of_id
from reference.mortie.hive.zstd import stored_frame
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import coverage as must
from reference.requirement import Rejected
from reference.zstd import decompressor


def _encode(shard: str, cell_order: int, cells: Sequence[str]) -> bytes:
    return encode_bitmap(bitmap_of_cells(shard, cells, _depth(shard, cell_order)))


def _decode(shard: str, cell_order: int, payload: bytes) -> list[str]:
    return list(decode_bitmap(payload, _depth(shard, cell_order)).cells(shard))


def _depth(shard: str, cell_order: int) -> int:
    return cell_order - order_of_id(shard)


def _is_leaf(shard: str, cell_order: int, **_: object) -> bool:
    return is_id(shard) and order_of_id(shard) <= cell_order <= MAX_ORDER


def are_cells_of(shard: str, cell_order: int, cells: Sequence[str]) -> bool:
    inside = (is_id(cell) and cell.startswith(shard) and order_of_id(cell) == cell_order for cell in cells)
    return _is_leaf(shard, cell_order) and all(inside) and list(cells) == sorted(set(cells))


def _is_one_frame(payload: bytes) -> bool:
    frame = decompressor().decompressobj()
    frame.decompress(payload)
    return not frame.unused_data


def _classify_payload(arguments: Arguments) -> Demand:
    """Let a decoder refuse what the oracle reads only because the text does not forbid it."""
    if refusal_of(_decode, **arguments):
        return None
    payload, depth = arguments["payload"], _depth(arguments["shard"], arguments["cell_order"])
    if not _is_one_frame(payload):
        doubt = must.BITMAP_STREAM, "one stream may mean one frame"
    elif decode_bitmap(payload, depth).has_spare_bits:
        doubt = must.SPARE_BITS, "the text does not give the spare bits a value"
    elif not depth:
        doubt = must.BIT_ORDER, "an occupied leaf of depth 0 is full, and needs no bitmap"
    else:
        return None
    return doubt[0], right_or_refused(doubt[1], _decode(**arguments))


def _judge_payload(trial: Trial) -> Miss | None:
    shard, expected = trial.arguments["shard"], trial.arguments["cells"]
    try:
        bitmap = decode_bitmap(trial.actual, _depth(shard, trial.arguments["cell_order"]))
    except Rejected as refusal:
        return miss_of(refusal, "payload")
    if (cells := list(bitmap.cells(shard))) != expected:
        return Miss(difference(expected, cells), requirement=must.BIT_ORDER, expected=expected, actual=cells)
    if bitmap.has_spare_bits:
        return Miss("The bits past the last cell are not zero.", requirement=must.SPARE_BITS)
    return None


def _generate_cells(rng: Random) -> Arguments:
    shard, depth, cells = draws.any_leaf(rng)
    return {"shard": shard, "cell_order": order_of_id(shard) + depth, "cells": cells}


def _generate_payload(rng: Random) -> Arguments:
    shard, depth, cells = draws.any_leaf(rng)
    raw = bitmap_of_cells(shard, cells, depth).raw
    raw = rng.choice((raw, raw, raw, raw, raw[:-1], raw + b"\0", raw * 4))
    payload = stored_frame(raw, state_size=not rng.randrange(2))
    if rng.randrange(12) == 11:
        payload = payload[: rng.randrange(len(payload))]
    return {"shard": shard, "cell_order": order_of_id(shard) + depth, "payload": payload}


ENCODE_BITMAP = Operation(
    "moc_encode_bitmap",
    "Return the bytes of a leaf's coverage.moc, at any zstd level. `shard` and `cells` are decimal ids; the "
    "cells are the occupied ones, at `cell_order` and ascending.",
    profile=COVERAGE,
    requirement=must.BIT_ORDER,
    parameters={"shard": wire.TEXT, "cell_order": wire.INT, "cells": wire.list_of(wire.TEXT)},
    result=wire.BYTES,
    oracle=_encode,
    judge=_judge_payload,
    comparison="The result must be a zstd stream that inflates to the same bytes as the expected value. A "
    "difference only in the bits past the last cell deserves a warning.",
    generate=_generate_cells,
    domain=Domain(are_cells_of, must.BIT_ORDER),
)
DECODE_BITMAP = Operation(
    "moc_decode_bitmap",
    "Return the decimal ids, at `cell_order` and in any order, of the cells that a leaf's coverage.moc "
    "marks. `shard` is a decimal id. Refuse a payload that is not zstd, or inflates to another size than the "
    "bitmap's.",
    profile=COVERAGE,
    requirement=must.BIT_ORDER,
    parameters={"shard": wire.TEXT, "cell_order": wire.INT, "payload": wire.BYTES},
    result=wire.list_of(wire.TEXT),
    oracle=_decode,
    judge=judge_items,
    comparison=ANY_ORDER,
    generate=_generate_payload,
    domain=Domain(_is_leaf, must.BIT_ORDER),
    classify=_classify_payload,
)
