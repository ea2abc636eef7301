"""The operations on the root MOC (§7.3)."""

from collections.abc import Sequence
from random import Random
from typing import Any

from conformance import wire
from conformance.limits import CHILDREN
from conformance.suite.engine.expectation import Refusal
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
from conformance.suite.mortie.words.draws import any_nested, any_order
from reference.mortie.hive.documents import Document, dump, is_integer, parse_object
from reference.mortie.hive.ids import id_of_nested, is_id, order_of_id
from reference.mortie.hive.ranges import Ranges, parse_ranges, ranges_document, ranges_of
from reference.mortie.layout import BASE_CELLS, MAX_ORDER
from reference.mortie.requirements import coverage as must
from reference.requirement import Rejected

_KEYS = {"spec", "encoding", "order", "ranges", "source", "generated_at", "time_range"}
_ENVELOPE = "`envelope` is the parsed JSON of a root coverage.moc."


def encode(order: int, shards: Sequence[str]) -> Document:
    return ranges_document(ranges_of(shards, order))


def _parse(envelope: Any) -> Ranges:
    return parse_ranges(parse_object(dump(envelope), must.ROOT_KEYS))


def _decode(envelope: Any) -> list[str]:
    ranges = _parse(envelope)
    CHILDREN.check(ranges.count)
    return list(ranges.shards())


def _are_shards(order: int, shards: Sequence[str]) -> bool:
    sound = all(is_id(shard) and order_of_id(shard) == order for shard in shards)
    return sound and 0 <= order <= MAX_ORDER and len(set(shards)) == len(shards)


def _is_question(envelope: Any, shard: str) -> bool:
    return not refusal_of(_parse, envelope) and _are_shards(envelope["order"], [shard])


def _has_plain_order(envelope: Any) -> bool:
    """The text has a reader check that the key is there, but not that "2" is no integer."""
    order = envelope.get("order") if isinstance(envelope, dict) else None
    return order is None or (is_integer(order) and _are_shards(order, []))


def _classify_envelope(arguments: Arguments) -> Demand:
    envelope = arguments["envelope"]
    if refusal := refusal_of(_parse, envelope):
        # The summary has a range that is no pair refused, as any other that is malformed.
        return (must.RANGE_RUN, Refusal()) if refusal.requirement is must.RANGE_RUN else None
    if envelope.keys() <= _KEYS:
        return None
    return must.ROOT_KEYS, right_or_refused("the text does not allow or forbid other keys", _decode(envelope))


def _judge_envelope(trial: Trial) -> Miss | None:
    try:
        ranges = _parse(trial.actual)
    except Rejected as refusal:
        return miss_of(refusal, "envelope")
    expected = set(trial.arguments["shards"])
    if ranges.order != trial.arguments["order"]:
        return Miss(f"The envelope has order {ranges.order}.", requirement=must.ROOT_ORDER)
    if ranges.count > CHILDREN.value:
        return Miss(f"The ranges hold {ranges.count:,} shards.", requirement=must.RANGE_RUN)
    if (actual := set(ranges.shards())) != expected:
        return Miss(difference(expected, actual), requirement=must.RANGE_RUN)
    return None


def _any_nested_ids(rng: Random, order: int) -> list[int]:
    """Short runs, which often meet the edge of a base cell."""
    firsts = [any_nested(rng, order) for _ in range(rng.randint(1, 4))]
    near = {first + step for first in firsts for step in range(-rng.randrange(3), rng.randint(1, 6))}
    return sorted(nested for nested in near if 0 <= nested < BASE_CELLS << 2 * order)


def _generate_shards(rng: Random) -> Arguments:
    order = any_order(rng)
    return {"order": order, "shards": [id_of_nested(each, order) for each in _any_nested_ids(rng, order)]}


def _generate_envelope(rng: Random) -> Arguments:
    envelope = encode(**_generate_shards(rng))
    if rng.randrange(3) == 2:
        pair, end = rng.choice(envelope["ranges"]), rng.randrange(2)
        # At the end alone, or a decoder that overlooks the fault would expand a range of vast length.
        pair[end] = pair[end][:-1] + draws.one_edit(rng, pair[end][-1], "0579p")
    return {"envelope": envelope}


def _generate_question(rng: Random) -> Arguments:
    order = any_order(rng)
    listed = _any_nested_ids(rng, order)
    asked = (rng.choice(listed) + rng.choice((0, 1, -1, 4**order, 6 * 4**order))) % (BASE_CELLS << 2 * order)
    envelope = encode(order, [id_of_nested(each, order) for each in listed])
    return {"envelope": envelope, "shard": id_of_nested(asked, order)}


ENCODE_RANGES = Operation(
    "moc_encode_ranges",
    "Return the JSON of a root coverage.moc that lists these shards. They are decimal ids of this order, "
    "each once and in no particular sequence.",
    profile=COVERAGE,
    requirement=must.RANGE_RUN,
    parameters={"order": wire.INT, "shards": wire.list_of(wire.TEXT)},
    result=wire.JSON,
    oracle=encode,
    judge=_judge_envelope,
    comparison="The result must have the expected spec, encoding and order, and sound ranges that ascend and "
    "hold the same shards. Adjacent ranges need not be merged, and other keys are ignored.",
    generate=_generate_shards,
    domain=Domain(_are_shards, must.RANGE_RUN),
)
DECODE_RANGES = Operation(
    "moc_decode_ranges",
    f"Return the decimal id of every shard that the ranges hold, in any order. {_ENVELOPE} Refuse one that "
    "lacks a required key or has a malformed range; a reader that would ignore the file refuses it here.",
    profile=COVERAGE,
    requirement=must.RANGE_RUN,
    parameters={"envelope": wire.JSON},
    result=wire.list_of(wire.TEXT),
    oracle=_decode,
    judge=judge_items,
    comparison=ANY_ORDER,
    generate=_generate_envelope,
    domain=Domain(_has_plain_order, must.ROOT_KEYS),
    classify=_classify_envelope,
)
RANGES_CONTAIN = Operation(
    "moc_ranges_contain",
    f"Return whether the ranges hold `shard`, a decimal id of their order. {_ENVELOPE} It is sound.",
    profile=COVERAGE,
    requirement=must.RANGE_RUN,
    parameters={"envelope": wire.JSON, "shard": wire.TEXT},
    result=wire.BOOL,
    oracle=lambda envelope, shard: shard in _parse(envelope),
    generate=_generate_question,
    domain=Domain(_is_question, must.RANGE_RUN),
)
