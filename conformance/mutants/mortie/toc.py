"""Mistakes in toc words: encoding, decoding, order, merging and windows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.mutants.mortie.words import signed
from conformance.suite.engine.profiles import TOC
from conformance.suite.mortie.toc import operations as op
from reference.mortie import toc_layout
from reference.mortie.exact import toc
from reference.mortie.requirements import toc as required

_END = "end // Q_END_NS + 1"
_FOLD = "functools.reduce(toc_merge, words, words[0])"
_OVERLAPS, _CONTAINS = "max(first, start) < min(past, end)", "start < end and start <= first and past <= end"
_ENVELOPE = "end if toc_is_range(word) else end + 1"
_in_envelope = partial(Edit, toc, "_envelope")
_in_toc_decode = partial(Edit, toc, "toc_decode")
_in_toc_merge = partial(Edit, toc, "toc_merge")
_in_toc_overlaps = partial(Edit, toc, "toc_overlaps")


def _in_pairs(oracle: Callable[..., Any], words: Sequence[int]) -> Any:
    while len(words) > 1:
        words = [oracle(pair) for pair in zip(words[::2], words[1::2], strict=False)]
    return oracle(words)


def _by_real_times(oracle: Callable[..., Any], times: Sequence[Any]) -> list[int]:
    return [oracle([each])[0] for each in sorted(times, key=lambda each: each["start"])]


def _checked_merge(oracle: Callable[..., Any], a: int, b: int) -> Any:
    if max(a, b) >> 33 == toc_layout.LOW_MASK:
        raise ArithmeticError("the end code overflows")
    return oracle(a, b)


MUTANTS = [
    Mutant(
        "toc-flag-inverted",
        required.FLAG,
        "A set flag is taken to mean a range.",
        Wrap(op.TOC_IS_RANGE, lambda oracle, word: not oracle(word)),
    ),
    Mutant(
        "toc-flag-at-bit-32",
        required.FLAG,
        "The flag is read from bit 32.",
        Wrap(op.TOC_IS_RANGE, lambda oracle, word: not word >> 32 & 1),
    ),
    Mutant(
        "flag-overwrites-bit-31",
        required.TIMESTAMP_SPLICE,
        "The flag is set in the time, and not spliced into it.",
        Wrap(op.TOC_FROM_TIME, lambda oracle, time: oracle(time) and time | 1 << 31),
    ),
    Mutant(
        "time-through-float",
        required.TIMESTAMP_SPLICE,
        "An instant passes through binary64, which loses its nanoseconds.",
        Wrap(op.TOC_FROM_TIME, lambda oracle, time: oracle(int(float(time)))),
    ),
    Mutant(
        "time-in-microseconds",
        required.CANONICAL,
        "Instants are cut to microseconds, so neighbours share a word.",
        Wrap(op.TOC_FROM_TIME, lambda oracle, time: oracle(time - time % 1000)),
    ),
    Mutant(
        "start-code-at-bit-31",
        required.RANGE_FIELDS,
        "The start code is shifted by 31 bits and not 32.",
        Edit(toc, "_range_word", "start_code << HIGH_SHIFT", "start_code << 31"),
    ),
    Mutant(
        "end-code-in-30-bits",
        required.RANGE_FIELDS,
        "The end code loses its top bit.",
        Edit(toc, "_range_word", "return ... | end_code", "return ... | end_code % 2**30"),
    ),
    Mutant(
        "toc-returned-as-signed",
        required.UNSIGNED,
        "Toc words are returned as int64, so those since 1996 are negative.",
        Wrap(op.TOC_FROM_TIME, lambda oracle, time: signed(oracle(time))),
    ),
    Mutant(
        "toc-arithmetic-shift",
        required.UNSIGNED,
        "The start field is taken with a signed shift.",
        _in_toc_decode("word >> HIGH_SHIFT", "word - (word >> 63 << 64) >> HIGH_SHIFT"),
    ),
    Mutant(
        "toc-sorted-as-signed",
        required.UNSIGNED,
        "Toc words are sorted as int64, which puts the years since 1996 first.",
        Wrap(op.TOC_SORT, lambda oracle, times: sorted(oracle(times), key=signed)),
    ),
    Mutant(
        "ceiling-at-2-63",
        required.SPAN_CEILING,
        "The encoders take any time below 2^63.",
        Edit(toc, "_check_time", "time >= TOC_MAX_NS", "time >= 2**63"),
    ),
    Mutant(
        "ceiling-inclusive",
        required.SPAN_CEILING,
        "TOC_MAX_NS itself is encoded.",
        Edit(toc, "_check_time", "time >= TOC_MAX_NS", "time > TOC_MAX_NS"),
    ),
    Mutant(
        "ceiling-only-for-ranges",
        required.SPAN_CEILING,
        "A timestamp in the last 2^32 ns is encoded, since it fits.",
        Edit(
            toc, "toc_from_time", "_check_time(time)", "_check_time(time if time >= 2**63 else min(time, 0))"
        ),
    ),
    Mutant(
        "negative-time-clamped",
        required.NOT_BEFORE_EPOCH,
        "A negative time is clamped to the epoch.",
        Wrap(op.TOC_FROM_TIME, lambda oracle, time: oracle(max(time, 0))),
    ),
    Mutant(
        "start-unchecked",
        required.NOT_BEFORE_EPOCH,
        "Only the end of a range is checked against the span.",
        Edit(toc, "toc_from_range(start)", "_check_time(start)", ""),
    ),
    Mutant(
        "inverted-range-swapped",
        required.START_NOT_AFTER_END,
        "The bounds of an inverted range are swapped.",
        Wrap(op.TOC_FROM_RANGE, lambda oracle, start, end: oracle(min(start, end), max(start, end))),
    ),
    Mutant(
        "range-checked-after-rounding",
        required.START_NOT_AFTER_END,
        "A range is refused only if its envelope is empty.",
        Edit(toc, "toc_from_range", "if start > end: ...", "if start // Q_END_NS > end // Q_END_NS: ..."),
    ),
    Mutant(
        "start-to-nearest",
        required.START_FLOOR,
        "The start is rounded to the nearest unit.",
        Edit(toc, "_outward_codes", "start // Q_START_NS", "(start + 2**30) // Q_START_NS"),
    ),
    Mutant(
        "start-on-end-grid",
        required.START_FLOOR,
        "The start is floored to 2^32 ns, like the end.",
        Edit(toc, "_outward_codes", "start // Q_START_NS", "start // Q_END_NS * 2"),
    ),
    Mutant(
        "end-not-strictly-greater",
        required.END_CEILING,
        "An end that lies on the grid is not moved up to the next line.",
        Edit(toc, "_outward_codes", _END, "-(-end // Q_END_NS)"),
    ),
    Mutant(
        "end-made-exclusive-first",
        required.END_CEILING,
        "A nanosecond is added to the end before the strictly greater ceiling is taken.",
        Edit(toc, "_outward_codes", _END, "(end + 1) // Q_END_NS + 1"),
    ),
    Mutant(
        "start-through-float",
        required.ONLY_WIDENS,
        "The start is divided in binary64, which rounds it up onto a line just after it.",
        Edit(toc, "_outward_codes", "start // Q_START_NS", "int(start / Q_START_NS)"),
    ),
    Mutant(
        "instant-range-as-timestamp",
        required.INSTANT_AS_RANGE,
        "A range of no duration is encoded as a timestamp.",
        Wrap(
            op.TOC_FROM_RANGE,
            lambda oracle, start, end: toc.toc_from_time(start) if start == end else oracle(start, end),
        ),
    ),
    Mutant(
        "epoch-is-zero",
        required.ZERO_UNREACHABLE,
        "The time 0 is taken as missing and encoded as the word 0.",
        Wrap(op.TOC_FROM_TIME, lambda oracle, time: time and oracle(time)),
    ),
    Mutant(
        "fill-value-never-contained",
        required.ZERO_WORD,
        "The word 0 is masked out of containment.",
        Edit(toc, "toc_contains(word)", _CONTAINS, "word != 0 and OLD"),
    ),
    Mutant(
        "timestamp-ends-one-later",
        required.DECODE_TIMESTAMP,
        "A timestamp decodes to (t, t + 1).",
        Wrap(op.TOC_DECODE, lambda oracle, word: (oracle(word)[0], oracle(word)[1] + (word >> 31 & 1))),
    ),
    Mutant(
        "flag-left-in-time",
        required.DECODE_TIMESTAMP,
        "The flag is not masked out of a timestamp's low bits.",
        Edit(toc, "toc_decode(word)", "high * Q_START_NS + low", "high * Q_START_NS | word % 2**32"),
    ),
    Mutant(
        "range-end-inclusive",
        required.DECODE_RANGE,
        "A range decodes to its last instant and not its exclusive end.",
        Wrap(op.TOC_DECODE, lambda oracle, word: (oracle(word)[0], oracle(word)[1] - (~word >> 31 & 1))),
    ),
    Mutant(
        "shortest-range-refused",
        required.VALID_DOMAIN,
        "A range with s = 2e - 1 is refused as invalid.",
        _in_toc_decode(
            "high, low = word >> HIGH_SHIFT, ...",
            "OLD\nif toc_is_range(word) and high == 2 * low - 1: raise Rejected(UNSIGNED, 'invalid')",
        ),
    ),
    Mutant(
        "junk-overflows-merge",
        required.TOTAL_ON_JUNK,
        "The merge crashes on a timestamp whose end code overflows.",
        Wrap(op.TOC_MERGE, _checked_merge),
    ),
    Mutant(
        "toc-sorted-by-end",
        required.SORT_BY_START,
        "Toc words are sorted by their ends.",
        Edit(toc, "toc_order", "start // Q_START_NS, ..., end", "end // Q_START_NS, ..., end"),
    ),
    Mutant(
        "toc-sorted-by-real-start",
        required.TIE_BREAKS,
        "Times are sorted before they are encoded, and the words left in that order.",
        Wrap(op.TOC_SORT, _by_real_times),
    ),
    Mutant(
        "end-of-0-is-no-end",
        required.TIE_BREAKS,
        "A range that ends at the epoch is encoded as a timestamp.",
        Wrap(
            op.TOC_SORT, lambda oracle, times: oracle([each | {"end": each["end"] or None} for each in times])
        ),
    ),
    Mutant(
        "timestamps-sorted-first",
        required.TIE_BREAKS,
        "Timestamps sort before ranges within a start unit.",
        Edit(toc, "toc_order", "not toc_is_range(word)", "toc_is_range(word)"),
    ),
    Mutant(
        "equal-timestamps-widened",
        required.MERGE_EQUAL,
        "A timestamp merged with itself becomes a range.",
        _in_toc_merge("return a if a == b else ...", "return ..."),
    ),
    Mutant(
        "merge-equal-by-codes",
        required.MERGE_ENVELOPE,
        "Words with the same codes are taken as equal, and the first is kept.",
        _in_toc_merge("a if a == b else ...", "a if _codes(a) == _codes(b) else ..."),
    ),
    Mutant(
        "merge-rounds-end-again",
        required.MERGE_ENVELOPE,
        "The merge decodes and encodes again, so a range grows by a unit each time.",
        Edit(toc, "_codes", "word >> HIGH_SHIFT, word & LOW_MASK", "_outward_codes(*toc_decode(word))"),
    ),
    Mutant(
        "merge-end-from-later-word",
        required.MERGE_ENVELOPE,
        "The merge takes its end from the word that starts later.",
        Edit(toc, "toc_merge(a, b)", "max(end_a, end_b)", "end_a if a > b else end_b"),
    ),
    Mutant(
        "merge-start-as-int32",
        required.MERGE_CLOSED,
        "Start codes are compared as int32.",
        _in_toc_merge("min(start_a, start_b)", "min(start_a, start_b, key=lambda code: code ^ 2**31)"),
    ),
    Mutant(
        "reduce-from-zero",
        required.FOLD_TREE,
        "A reduction starts from the word 0, which drags the start back to 1850.",
        Edit(toc, "toc_reduce", "words[0]", "0"),
    ),
    Mutant(
        "reduce-first-and-last",
        required.FOLD_TREE,
        "A reduction merges only the least and the greatest word.",
        Edit(toc, "toc_reduce", _FOLD, "toc_merge(min(words), max(words))"),
    ),
    Mutant(
        "reduce-drops-odd-word",
        required.FOLD_TREE,
        "A pairwise reduction drops the word that has no partner.",
        Wrap(op.TOC_REDUCE, _in_pairs),
    ),
    Mutant(
        "empty-reduction-is-zero",
        required.NO_IDENTITY,
        "A reduction over no words gives 0.",
        Wrap(op.TOC_REDUCE, lambda oracle, words: oracle(words or [0])),
    ),
    Mutant(
        "empty-group-skipped",
        required.NO_IDENTITY,
        "An empty group is left out of the results.",
        Edit(toc, "toc_reduce_groups", "[... for group in groups]", "[... for group in groups if group]"),
    ),
    Mutant(
        "empty-batch-refused",
        required.EMPTY_BATCH,
        "A batch of no groups is refused like an empty group.",
        Edit(toc, "toc_reduce_groups", "[... for group in groups]", "[... for group in groups or [[]]]"),
    ),
    Mutant(
        "window-end-closed",
        required.OVERLAPS,
        "The window is taken to include its end.",
        _in_toc_overlaps(_OVERLAPS, "start < end and first <= end and start < past"),
    ),
    Mutant(
        "envelope-end-closed",
        required.OVERLAPS,
        "An envelope is taken to include its end.",
        _in_toc_overlaps(_OVERLAPS, "start < end and first < end and start <= past"),
    ),
    Mutant(
        "contains-strict-at-end",
        required.CONTAINS,
        "A window does not contain an envelope that ends where it does.",
        Edit(toc, "toc_contains(word, start, end)", "past <= end", "past < end"),
    ),
    Mutant(
        "timestamp-envelope-empty",
        required.TIMESTAMP_ENVELOPE,
        "A timestamp is tested as the empty envelope [t, t).",
        _in_envelope(_ENVELOPE, "end"),
    ),
    Mutant(
        "timestamp-with-slack",
        required.TIMESTAMP_ENVELOPE,
        "A timestamp is tested with the envelope that it has in a merge.",
        _in_envelope(
            "start, end if toc_is_range(word) else end + 1", "toc_decode(_range_word(*_codes(word)))"
        ),
    ),
    Mutant(
        "inverted-window-finds-nothing",
        required.INVERTED_WINDOW,
        "An inverted window gives false.",
        Edit(toc, "_check_window", "if start > end: ...", "if False: ..."),
    ),
    Mutant(
        "empty-window-refused",
        required.EMPTY_WINDOW,
        "An empty window is refused like an inverted one.",
        Edit(toc, "_check_window", "if start > end: ...", "if start >= end: ..."),
    ),
    Mutant(
        "empty-window-overlaps",
        required.EMPTY_WINDOW,
        "An empty window overlaps the envelope around it.",
        _in_toc_overlaps(_OVERLAPS, "first < end and start < past"),
    ),
    Mutant(
        "window-read-as-signed",
        required.WIDE_WINDOW,
        "Window bounds are read as int64.",
        Wrap(op.TOC_OVERLAPS, lambda oracle, word, start, end: oracle(word, start, end) and signed(end) > 0),
    ),
    Mutant(
        "window-floored-to-codes",
        required.NEVER_UNDER_REPORTS,
        "The window's end is floored to a start code before it is compared.",
        _in_toc_overlaps(_OVERLAPS, "OLD and first // Q_START_NS < end // Q_START_NS"),
    ),
    Mutant(
        "window-rounded-outward",
        required.NEVER_OVER_REPORTS,
        "The window is encoded as a range, and so widened, before containment is tested.",
        Edit(toc, "toc_contains(word, start)", "start <= first", "start - start % Q_START_NS <= first"),
    ),
    Mutant(
        "window-padded",
        required.EDGE_SLACK,
        "The window is padded by a unit, on top of the envelope's own slack.",
        _in_toc_overlaps(
            _OVERLAPS, "start < end and max(first, start - Q_END_NS) < min(past, end + Q_START_NS)"
        ),
    ),
]

LAWFUL = [
    Lawful(
        "junk-refused",
        [TOC],
        "The merge detects invalid words and refuses them.",
        _in_toc_merge(
            "(start_a, end_a), (start_b, end_b) = _codes(a), _codes(b)",
            "if not (toc_is_valid(a) and toc_is_valid(b)): raise Rejected(UNSIGNED,"
            " 'the word is invalid')\nOLD",
        ),
    ),
    Lawful(
        "two-comparisons",
        [TOC],
        "Overlap is tested by the usual two comparisons, so an empty envelope may overlap.",
        _in_toc_overlaps(_OVERLAPS, "start < end and first < end and start < past"),
    ),
    Lawful(
        "reduce-from-the-right",
        [TOC],
        "Reductions fold from the last word to the first.",
        Edit(toc, "toc_reduce", _FOLD, "functools.reduce(toc_merge, reversed(words))"),
    ),
]
