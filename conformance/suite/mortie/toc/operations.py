"""The operations on toc words (§11.2 to §11.7)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from conformance import wire
from conformance.suite.engine.expectation import Survival, Value
from conformance.suite.engine.operation import Arguments, Miss, Operation, Trial
from conformance.suite.engine.profiles import TOC
from conformance.suite.mortie.toc import draws
from conformance.suite.mortie.words.draws import rarely
from conformance.suite.mortie.words.judging import wrong_fields
from conformance.suite.mortie.words.operations import Special
from reference.mortie.exact import toc
from reference.mortie.requirements import toc as required
from reference.mortie.toc_layout import HIGH_SHIFT, LOW_MASK, TIMESTAMP_FLAG, TOC_MAX_NS
from reference.requirement import Requirement

_HIGH_MASK = draws.LARGEST >> HIGH_SHIFT << HIGH_SHIFT


def _judge_word(trial: Trial) -> Miss | None:
    (expected,), actual = trial.permitted, trial.actual
    if actual == expected:
        return None
    if not 0 <= actual <= draws.LARGEST:
        return Miss("The word is not an unsigned 64-bit integer.", requirement=required.UNSIGNED)
    low = "end code" if toc.toc_is_range(expected) else "low bits"
    fields = {"start code": _HIGH_MASK, "flag": TIMESTAMP_FLAG, low: LOW_MASK}
    return Miss(wrong_fields(fields, expected, actual))


_GIVES_WORD: Mapping[str, Any] = {
    "profile": TOC,
    "result": wire.U64,
    "judge": _judge_word,
    "picture": lambda arguments: {"layout": "toc"},
}


def _if_junk(words: Iterable[int]) -> Special:
    return None if all(map(toc.toc_is_valid, words)) else (required.TOTAL_ON_JUNK, Survival(required=True))


def _generate_interval(rng: Random) -> Arguments:
    start, end = draws.any_interval(rng, draws.any_time(rng))
    if rarely(rng):
        start, end = rng.choice(((end, start), (-1 - start, end), (start, TOC_MAX_NS + end)))
    return {"start": start, "end": end}


TOC_FROM_TIME = Operation(
    "toc_from_time",
    "Return the timestamp word of an instant in internal nanoseconds. Refuse one outside the span.",
    requirement=required.TIMESTAMP_SPLICE,
    parameters={"time": wire.BIGINT},
    oracle=toc.toc_from_time,
    generate=lambda rng: {"time": draws.any_integer(rng)},
    **_GIVES_WORD,
)
TOC_FROM_RANGE = Operation(
    "toc_from_range",
    "Return the range word of the closed interval from `start` to `end`, in internal nanoseconds. "
    "Refuse an interval that is inverted or leaves the span.",
    requirement=required.RANGE_FIELDS,
    parameters={"start": wire.BIGINT, "end": wire.BIGINT},
    oracle=toc.toc_from_range,
    generate=_generate_interval,
    **_GIVES_WORD,
)


def _generate_word(rng: Random) -> Arguments:
    return {"word": draws.any_pattern(rng, draws.any_time(rng))}


def _classify_word(arguments: Arguments) -> Special:
    return _if_junk([arguments["word"]]) if arguments["word"] else None


def _classify_decoding(arguments: Arguments) -> Special:
    word = arguments["word"]
    if toc.toc_is_valid(word) and not toc.toc_is_range(word):
        return required.DECODE_TIMESTAMP, Value(wire.encode(TOC_DECODE.result, toc.toc_decode(word)))
    return _classify_word(arguments)


TOC_DECODE: Operation = Operation(
    "toc_decode",
    "Return a timestamp's instant twice, or the start and the exclusive end of a range's envelope.",
    profile=TOC,
    requirement=required.DECODE_RANGE,
    parameters={"word": wire.U64},
    result=wire.record(start=wire.U64, end=wire.U64),
    oracle=toc.toc_decode,
    generate=_generate_word,
    classify=_classify_decoding,
)
TOC_IS_RANGE = Operation(
    "toc_is_range",
    "Return whether a toc word is a range and not a timestamp.",
    profile=TOC,
    requirement=required.FLAG,
    parameters={"word": wire.U64},
    result=wire.BOOL,
    oracle=toc.toc_is_range,
    generate=_generate_word,
    classify=_classify_word,
)


def _sort(times: Sequence[Mapping[str, Any]]) -> list[int]:
    words = [
        toc.toc_from_time(each["start"]) if each["end"] is None else toc.toc_from_range(**each)
        for each in times
    ]
    return sorted(words, key=toc.toc_order)


def _generate_times(rng: Random) -> Arguments:
    around = draws.any_time(rng)
    intervals = [draws.any_interval(rng, around) for _ in range(rng.randint(1, 8))]
    return {"times": [{"start": start, "end": rng.choice((None, end))} for start, end in intervals]}


TOC_SORT = Operation(
    "toc_sort",
    "Encode each item, as a timestamp if its `end` is null and else as a range. "
    "Return the words in ascending order, as the implementation stores and compares them. Keep duplicates.",
    profile=TOC,
    requirement=required.SORT_BY_START,
    parameters={"times": wire.list_of(wire.record(start=wire.U64, end=wire.optional(wire.U64)))},
    result=wire.list_of(wire.U64),
    oracle=_sort,
    generate=_generate_times,
)


def _generate_pair(rng: Random) -> Arguments:
    around = draws.any_time(rng)
    word = draws.any_pattern(rng, around)
    return {"a": word, "b": word if rarely(rng) else draws.any_pattern(rng, around)}


TOC_MERGE = Operation(
    "toc_merge",
    "Return the merge of two toc words.",
    requirement=required.MERGE_ENVELOPE,
    parameters={"a": wire.U64, "b": wire.U64},
    oracle=toc.toc_merge,
    generate=_generate_pair,
    classify=lambda arguments: _if_junk(arguments.values()),
    **_GIVES_WORD,
)
TOC_REDUCE = Operation(
    "toc_reduce",
    "Return the merge of all the toc words. Refuse an empty list.",
    requirement=required.FOLD_TREE,
    parameters={"words": wire.list_of(wire.U64)},
    oracle=toc.toc_reduce,
    generate=lambda rng: {"words": draws.any_words(rng)},
    classify=lambda arguments: _if_junk(arguments["words"]),
    **_GIVES_WORD,
)
TOC_REDUCE_GROUPS = Operation(
    "toc_reduce_groups",
    "Return the merge of each group of toc words. Refuse an empty group; no groups give no words.",
    profile=TOC,
    requirement=required.FOLD_TREE,
    parameters={"groups": wire.list_of(wire.list_of(wire.U64))},
    result=wire.list_of(wire.U64),
    oracle=toc.toc_reduce_groups,
    generate=lambda rng: {"groups": [draws.any_words(rng) for _ in range(rng.randrange(4))]},
    classify=lambda arguments: _if_junk(word for group in arguments["groups"] for word in group),
)


def _generate_query(rng: Random) -> Arguments:
    word = draws.any_pattern(rng, draws.any_time(rng))
    start, end = draws.any_window(rng, word)
    return {"word": word, "start": start, "end": end}


def _predicate(name: str, test: str, requirement: Requirement, oracle: Callable[..., bool]) -> Operation:
    def classify(arguments: Arguments) -> Special:
        word, start, end = arguments["word"], arguments["start"], arguments["end"]
        # Of the word 0, §11.3 leaves open only whether a window that starts later contains it.
        fixed = word == 0 and (start == 0 or oracle is toc.toc_overlaps)
        if not fixed and (junk := _if_junk([word])):
            return junk
        if start <= end > TOC_MAX_NS:
            return required.WIDE_WINDOW, Value(oracle(word, start, end))
        return None

    return Operation(
        name,
        f"Return whether a toc word's envelope {test} the window from `start` up to but excluding `end`. "
        "Refuse an inverted window.",
        profile=TOC,
        requirement=requirement,
        parameters={"word": wire.U64, "start": wire.U64, "end": wire.U64},
        result=wire.BOOL,
        oracle=oracle,
        generate=_generate_query,
        classify=classify,
    )


TOC_OVERLAPS = _predicate("toc_overlaps", "meets", required.OVERLAPS, toc.toc_overlaps)
TOC_CONTAINS = _predicate("toc_contains", "lies within", required.CONTAINS, toc.toc_contains)
