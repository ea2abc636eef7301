"""The root MOC (§7.3)."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reference import units
from reference.mortie.hive.documents import Document, is_integer
from reference.mortie.hive.ids import id_of_nested, is_id, nested_of, order_of_id, split_id
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import coverage as rules
from reference.requirement import Rejected

MOC_SPEC = "morton-moc/1"


@dataclass(frozen=True)
class Ranges:
    """A set of shards. Only `shards` expands it."""

    order: int
    runs: tuple[tuple[int, int], ...]
    """The first and last NESTED id of each range, ascending."""

    @property
    def count(self) -> int:
        return sum(last - first + 1 for first, last in self.runs)

    def __contains__(self, shard: str) -> bool:
        nested = nested_of(shard)
        after = bisect_right(self.runs, nested, key=lambda run: run[0])
        return order_of_id(shard) == self.order and after > 0 and nested <= self.runs[after - 1][1]

    def shards(self) -> Iterator[str]:
        for first, last in self.runs:
            yield from (id_of_nested(nested, self.order) for nested in range(first, last + 1))


def ranges_of(shards: Iterable[str], order: int) -> Ranges:
    """Return the fewest ranges that hold these shards."""
    runs: list[tuple[int, int]] = []
    for nested in sorted({_endpoint(shard, order) for shard in shards}):
        starts_base_cell = nested % 4**order == 0
        if runs and runs[-1][1] == nested - 1 and not starts_base_cell:
            runs[-1] = (runs[-1][0], nested)
        else:
            runs.append((nested, nested))
    return Ranges(order, tuple(runs))


def ranges_document(ranges: Ranges) -> Document:
    pairs = [[id_of_nested(end, ranges.order) for end in run] for run in ranges.runs]
    return {"spec": MOC_SPEC, "encoding": "ranges", "order": ranges.order, "ranges": pairs}


def parse_ranges(document: Document) -> Ranges:
    for key, expected in (("spec", MOC_SPEC), ("encoding", "ranges")):
        if document.get(key) != expected:
            raise Rejected(rules.ROOT_KEYS, f"{key} is not {expected}", expected, document.get(key))
    order, pairs = document.get("order"), document.get("ranges")
    if not is_integer(order) or not 0 <= order <= MAX_ORDER:
        raise Rejected(
            rules.ROOT_KEYS, f"order is not an integer from 0 to {MAX_ORDER}", actual=order, unit=units.ORDER
        )
    if not isinstance(pairs, list):
        raise Rejected(rules.ROOT_KEYS, "ranges is not a list", actual=pairs)
    runs = tuple(_run(pair, order) for pair in pairs)
    for index in range(1, len(runs)):
        if runs[index][0] <= runs[index - 1][1]:
            message = f"range {index} does not start after the end of the one before"
            raise Rejected(rules.RANGES_ASCEND, message, actual=pairs[index - 1 : index + 1])
    return Ranges(order, runs)


def _run(pair: object, order: int) -> tuple[int, int]:
    if not isinstance(pair, list) or len(pair) != 2:
        raise Rejected(rules.RANGE_RUN, "a range is not a pair [first, last]", actual=pair)
    first, last = _endpoint(pair[0], order), _endpoint(pair[1], order)
    if split_id(pair[0])[0] != split_id(pair[1])[0]:
        raise Rejected(rules.RANGE_ONE_BASE, "a range crosses from one base cell to another", actual=pair)
    if first > last:
        raise Rejected(rules.RANGE_DIRECTION, "a range ends before it starts", actual=pair)
    return first, last


def _endpoint(value: object, order: int) -> int:
    if not is_id(value):
        raise Rejected(rules.ENDPOINT_STRING, f"the endpoint {value!a:.80} is not a string naming an area")
    if order_of_id(value) != order:
        raise Rejected(
            rules.ENDPOINT_ORDER,
            f"the endpoint {value} has another order",
            order,
            order_of_id(value),
            unit=units.ORDER,
        )
    return nested_of(value)
