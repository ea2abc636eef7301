"""The root MOC's ranges."""

from collections.abc import Iterator
from itertools import islice

from conformance.fuzzing.harness import Harness, Refused, outcome, require, require_equal
from conformance.fuzzing.mutation import compact
from conformance.fuzzing.seeds import arguments_of
from reference.mortie.hive.documents import parse_object
from reference.mortie.hive.ranges import parse_ranges, ranges_document, ranges_of
from reference.mortie.requirements.coverage import ROOT_KEYS

_MOST_SHARDS = 50


def check(data: bytes) -> None:
    ranges = outcome(lambda: parse_ranges(parse_object(data, ROOT_KEYS)))
    if isinstance(ranges, Refused):
        return
    require_equal(parse_ranges(ranges_document(ranges)), ranges, "ranges re-encode to the same meaning")
    shards = list(islice(ranges.shards(), _MOST_SHARDS))
    require_equal(len(set(shards)), min(ranges.count, _MOST_SHARDS), "the count is that of the shards")
    require(all(shard in ranges for shard in shards), "ranges contain their own shards")
    require_equal(list(ranges_of(shards, ranges.order).shards()), shards, "the shards give the same set back")


def seeds() -> Iterator[bytes]:
    return map(compact, arguments_of("mortie/moc_decode_ranges", "envelope"))


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=lambda data, mutator: mutator.json_text(data),
    covers=("reference.mortie.hive.ranges", "reference.mortie.hive.ids"),
    max_length=1024,
)
