"""The root MOC (§7.3), alone and against the stamps."""

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from conformance.validate.engine.rules import PASSED, Blocked, Check, Verdicts, rule, starting_with
from conformance.validate.hive.site import Part, Site, after_fault
from reference import units
from reference.mortie.exact.toc import toc_is_valid
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import object_at
from reference.mortie.hive.ids import id_of_nested, nested_of, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.ranges import Ranges, parse_ranges
from reference.mortie.hive.reader import read_root_moc
from reference.mortie.hive.windows import parse_time_range, render_time
from reference.mortie.requirements import coverage as rules
from reference.mortie.requirements.leaf_data import TOC_WORDS
from reference.requirement import Rejected

Run = tuple[int, int]

_WORD = re.compile(r"[0-9]{1,20}")
_BLOCKED = "The root MOC against the leaves"


@dataclass(frozen=True)
class Listed:
    ranges: Ranges
    span: tuple[int, int] | None


def read(product: Site, manifest: Manifest) -> Listed | None:
    file = _RootMoc(product.at(COVERAGE_NAME), manifest)
    return Listed(file.ranges, file.span) if file.apply_within_limits(_BLOCKED) else None


@dataclass
class _RootMoc(Part):
    manifest: Manifest

    @rule(
        rules.ROOT_KEYS,
        rules.RANGE_RUN,
        rules.ENDPOINT_STRING,
        rules.ENDPOINT_ORDER,
        rules.RANGE_ONE_BASE,
        rules.RANGE_DIRECTION,
        rules.RANGES_ASCEND,
        blocks=after_fault(_BLOCKED),
    )
    def parses(self) -> Verdicts:
        if (document := read_root_moc(self.site.store, self.site.folder.rpartition("/")[0])) is None:
            raise Blocked
        self.document = document
        self.ranges: Ranges = yield from starting_with(rules.ROOT_KEYS, lambda: parse_ranges(document))
        for each in _RootMoc.parses.requirements:
            yield Check(False, of=each, things=1 if each is rules.ROOT_KEYS else len(self.ranges.runs))

    @rule(rules.ROOT_ORDER, blocks=after_fault(_BLOCKED))
    def has_the_shard_order(self) -> Verdicts:
        if (order := self.ranges.order) != self.manifest.shard_order:
            raise Rejected(
                rules.ROOT_ORDER,
                "order is not the shard order",
                self.manifest.shard_order,
                order,
                unit=units.ORDER,
            )
        yield PASSED

    @rule(rules.CARRIER_FIELDS)
    def has_an_ordered_time_range(self) -> Verdicts:
        self.span = parse_time_range(stated := self.document.get("time_range"))
        yield Check(
            self.span is None and stated is not None, "time_range is not two times in order", actual=stated
        )

    @rule(TOC_WORDS)
    def has_valid_toc_words(self) -> Verdicts:
        temporal = object_at(self.document, "temporal")
        if temporal.get("spec") == "zagg-coverage-toc/1":
            for shard, word in object_at(temporal, "shards").items():
                is_word = isinstance(word, str) and _WORD.fullmatch(word) and int(word) < 1 << 64
                message = f"temporal.shards has no valid toc word, as a string, for {shard}"
                yield Check(not (is_word and toc_is_valid(int(word))), message, actual=word, unit=units.WORD)


@dataclass
class AgainstStamps(Part):
    """Ranges are compared as intervals, never cell by cell."""

    listed: Listed
    stamped: NDArray[np.uint64]
    """Ascending."""

    @rule(rules.ROOT_LISTS_ALL)
    def lists_every_shard(self) -> Verdicts:
        if self.site.store.can_list:
            omitted = without(_runs_of(self.stamped), self.listed.ranges.runs)
            yield from self._none(omitted, "it omits {}, where there is a stamped leaf", len(self.stamped))

    @rule(rules.ROOT_STALE)
    def lists_no_other(self) -> Verdicts:
        ranges, summary = self.listed.ranges, self.site.summary
        seen = _runs_of(np.union1d(self.stamped, np.frombuffer(summary.unread, np.uint64)))
        doubtful = sorted(_span_of(node, ranges.order) for node in summary.excused)
        missing = list(without(ranges.runs, heapq.merge(seen, doubtful)))
        total = sum(last - first + 1 for first, last in missing)
        text = f"{total:,} of the {ranges.count:,} listed shards {'has' if total == 1 else 'have'} "
        text += "no stamped leaf, here {}: either leaves are lost or the MOC is stale"
        yield from self._none(missing, text, len(ranges.runs))

    @rule(rules.CARRIER_FIELDS)
    def spans_their_times(self) -> Verdicts:
        span, times = self.listed.span, self.site.summary.times
        if span and times and not span[0] <= times[0] <= times[1] <= span[1]:
            stamps, stated = ([render_time(time) for time in pair] for pair in (times, span))
            yield Check(True, "time_range does not span those of the stamps", stamps, stated, things=0)

    def _none(self, runs: Iterable[Run], text: str, compared: int) -> Verdicts:
        for first, last in runs:
            start, end = (id_of_nested(nested, self.listed.ranges.order) for nested in (first, last))
            message = text.format(f"the shard {start}" if first == last else f"the shards {start} to {end}")
            here = replace(self.site, shard=start)
            yield Check(True, message, actual=[start, end], times=last - first + 1, at=here, things=0)
        yield Check(False, things=compared)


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


def without(runs: Iterable[Run], holes: Iterable[Run]) -> Iterator[Run]:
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
