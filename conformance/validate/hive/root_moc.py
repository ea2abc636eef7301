"""The root MOC (§7.3), alone and against the stamps."""

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from conformance.validate.hive.site import Site
from reference.mortie.exact.toc import toc_is_valid
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import Document, object_at
from reference.mortie.hive.ids import id_of_nested, nested_of, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.ranges import Ranges, parse_ranges
from reference.mortie.hive.reader import read_root_moc
from reference.mortie.hive.windows import parse_time_range, render_time
from reference.mortie.requirements import coverage as rules
from reference.mortie.requirements.leaf_data import TOC_WORDS
from reference.requirement import Rejected, Requirement

Run = tuple[int, int]

_WORD = re.compile(r"[0-9]{1,20}")
_RANGE_RULES = (
    rules.RANGE_RUN,
    rules.ENDPOINT_STRING,
    rules.ENDPOINT_ORDER,
    rules.RANGE_ONE_BASE,
    rules.RANGE_DIRECTION,
    rules.RANGES_ASCEND,
)


@dataclass(frozen=True)
class Listed:
    ranges: Ranges
    span: tuple[int, int] | None


def read(site: Site, manifest: Manifest) -> Listed | None:
    here = site.at(COVERAGE_NAME)
    with here.guard("The root MOC against the leaves"):
        document = read_root_moc(site.store, site.folder)
        if document is None:
            return None
        site.check(rules.ROOT_KEYS)
        ranges = parse_ranges(document)
        site.findings.check(*_RANGE_RULES, count=len(ranges.runs))
        site.check(rules.ROOT_ORDER, rules.CARRIER_FIELDS)
        if ranges.order != manifest.shard_order:
            raise Rejected(
                rules.ROOT_ORDER, "order is not the shard order", manifest.shard_order, ranges.order
            )
        span = parse_time_range(stated := document.get("time_range"))
        if span is None and stated is not None:
            here.fault(rules.CARRIER_FIELDS, "time_range is not two times in order", actual=stated)
        _check_toc_words(here, document)
        return Listed(ranges, span)
    return None


def _check_toc_words(site: Site, document: Document) -> None:
    temporal = object_at(document, "temporal")
    if temporal.get("spec") != "zagg-coverage-toc/1":
        return
    for shard, word in object_at(temporal, "shards").items():
        site.check(TOC_WORDS)
        is_word = isinstance(word, str) and _WORD.fullmatch(word) and int(word) < 1 << 64
        if not (is_word and toc_is_valid(int(word))):
            site.fault(
                TOC_WORDS, f"temporal.shards has no valid toc word, as a string, for {shard}", actual=word
            )


def compare(site: Site, listed: Listed, stamped: NDArray[np.uint64]) -> None:
    """`stamped` ascends. Ranges are compared as intervals, never cell by cell."""
    here, ranges, summary = site.at(COVERAGE_NAME), listed.ranges, site.summary
    if site.store.can_list:
        site.findings.check(rules.ROOT_LISTS_ALL, count=len(stamped))
        for first, last in _without(_runs_of(stamped), ranges.runs):
            _report(
                here,
                rules.ROOT_LISTS_ALL,
                "it omits {}, where there is a stamped leaf",
                first,
                last,
                ranges.order,
            )
    site.findings.check(rules.ROOT_STALE, count=len(ranges.runs))
    seen = _runs_of(np.union1d(stamped, np.frombuffer(summary.unread, np.uint64)))
    doubtful = sorted(_span_of(node, ranges.order) for node in summary.excused)
    for first, last in _without(ranges.runs, heapq.merge(seen, doubtful)):
        text = "it lists {}, where there is no stamped leaf; if there was one, its data is lost"
        _report(here, rules.ROOT_STALE, text, first, last, ranges.order)
    if (
        listed.span
        and summary.times
        and not listed.span[0] <= summary.times[0] <= summary.times[1] <= listed.span[1]
    ):
        stamps, stated = ([render_time(time) for time in span] for span in (summary.times, listed.span))
        here.fault(rules.CARRIER_FIELDS, "time_range does not span those of the stamps", stamps, stated)


def _report(site: Site, rule: Requirement, text: str, first: int, last: int, order: int) -> None:
    start, end = id_of_nested(first, order), id_of_nested(last, order)
    shards = f"the shard {start}" if first == last else f"the shards {start} to {end}"
    replace(site, shard=start).fault(rule, text.format(shards), actual=[start, end], count=last - first + 1)


def _runs_of(ascending: NDArray[np.uint64]) -> list[Run]:
    breaks = np.flatnonzero(np.diff(ascending) != 1)
    firsts = np.concatenate([ascending[:1], ascending[breaks + 1]])
    lasts = np.concatenate([ascending[breaks], ascending[-1:]])
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))


def _span_of(node: str, order: int) -> Run:
    """The shards of `order` that overlap a node."""
    shift = 2 * (order - order_of_id(node))
    if shift < 0:
        return (nested_of(node) >> -shift,) * 2
    return nested_of(node) << shift, (nested_of(node) + 1 << shift) - 1


def _without(runs: Iterable[Run], holes: Iterable[Run]) -> Iterator[Run]:
    """Yield what is in `runs` and not in `holes`. Both ascend by their starts, and holes may overlap."""
    remaining = iter(holes)
    hole = next(remaining, None)
    for first, last in runs:
        while hole and hole[0] <= last and first <= last:
            if hole[0] > first:
                yield first, hole[0] - 1
            first = max(first, hole[1] + 1)
            if hole[1] <= last:
                hole = next(remaining, None)
        if first <= last:
            yield first, last
