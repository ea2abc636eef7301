"""Cases for the root MOC (§7.3)."""

from collections.abc import Iterator
from typing import Any

from conformance.suite.engine.family import Draft, accepts, expects, family, rejects
from conformance.suite.hive.judging import right_or_refused
from conformance.suite.hive.ranges import DECODE_RANGES, ENCODE_RANGES, RANGES_CONTAIN, encode
from conformance.suite.mortie.signed_cases import SIGNED_WORD
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.documents import Document
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.ranges import MOC_SPEC
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import coverage as must

_DEEP = "-6" + "4321" * 6 + "44"
_SETS = {
    "one-shard": ["411"],
    "two-in-a-row": ["411", "412"],
    "a-gap-of-one": ["411", "413"],
    "carry": ["413", "414", "421", "422"],
    "double-carry": ["-2144", "-2211"],
    "southern": ["-312", "-313", "-314", "-321"],
    "whole-base-cell": [descendant("5", rank, 2) for rank in range(16)],
    "order19": ["6" + "4" * 17 + tail for tail in ("14", "21", "22")],
    "order27": [_DEEP + digit for digit in "234"],
    "order28": [_DEEP + tail for tail in ("13", "14", "21")],
    "order29": [_DEEP + tail for tail in ("113", "114", "121", "144", "211")],
}
_ACROSS_BASES = {
    "base-cells": list(BASE_COMPONENTS),
    "end-and-start": ["144", "211"],
    "end-and-start-of-order3": ["1444", "2111"],
    "across-the-sign": ["644", "-111"],
    "next-rank-in-another-base": ["111", "212", "-213"],
}


def envelope(*ranges: Any, order: object = 2) -> Document:
    return {"spec": MOC_SPEC, "encoding": "ranges", "order": order, "ranges": list(ranges)}


_SOUND = envelope(["411", "413"])


def _to_encode(sets: dict[str, list[str]]) -> Iterator[Draft]:
    return (accepts(name, order=order_of_id(shards[0]), shards=shards) for name, shards in sets.items())


@family(must.RANGE_RUN, ENCODE_RANGES, hunts="An exclusive end, a bridged gap, or endpoints as numbers.")
def encoded() -> Iterator[Draft]:
    yield from _to_encode(_SETS)
    yield accepts("no-shard", order=3, shards=[])


@family(must.RANGE_ONE_BASE, ENCODE_RANGES, hunts="A run that goes on into the next base cell.")
def split_at_base_cells() -> Iterator[Draft]:
    return _to_encode(_ACROSS_BASES)


@family(must.RANGES_ASCEND, ENCODE_RANGES, hunts="Ranges sorted as strings, numbers or signed words.")
def ordered() -> Iterator[Draft]:
    every_base = [base + "23" for base in BASE_COMPONENTS]
    shuffled = {
        "every-base-cell": sorted(every_base),
        "either-side-of-bit-63": ["-211", "-111"],
        "southern": ["-344", "-311", "-323"],
        "reversed": ["431", "413", "412", "411"],
    }
    return _to_encode(shuffled)


@family(must.RANGE_RUN, DECODE_RANGES, hunts="An exclusive end, or a run counted in decimal or in words.")
def decoded() -> Iterator[Draft]:
    for name, shards in (_SETS | _ACROSS_BASES).items():
        yield accepts(name, envelope=encode(order_of_id(shards[0]), shards))
    yield accepts("no-range", envelope=envelope())
    yield rejects("three-endpoints", envelope=envelope(["411", "412", "413"]))


@family(must.RANGES_ASCEND, DECODE_RANGES, hunts="A check of order as strings, or a demand for merged runs.")
def lawful_sequences() -> Iterator[Draft]:
    yield accepts("unmerged", envelope=envelope(["411", "412"], ["413", "413"], ["414", "421"]))
    yield accepts("minus-after-six", envelope=envelope(["611", "611"], ["-111", "-111"], ["-211", "-211"]))
    either = right_or_refused("a reader need not check the order", ["411", "421"])
    yield expects("descending", either, envelope=envelope(["421", "421"], ["411", "411"]))


@family(must.ROOT_KEYS, DECODE_RANGES, hunts="A required key that is inferred, or an optional one demanded.")
def keys() -> Iterator[Draft]:
    yield accepts("only-the-required", envelope=_SOUND)
    carriers = {"source": "sweep", "generated_at": "2026-01-01T00:00:00+00:00"}
    yield accepts(
        "carrier-fields", envelope=_SOUND | carriers | {"time_range": [carriers["generated_at"]] * 2}
    )
    yield accepts("unknown-key", envelope=_SOUND | {"note": {"order": 9}})
    for key in _SOUND:
        yield rejects(f"no-{key}", envelope={name: value for name, value in _SOUND.items() if name != key})
        yield rejects(f"null-{key}", envelope=_SOUND | {key: None})
    yield rejects("later-spec", envelope=_SOUND | {"spec": "morton-moc/2"})
    yield rejects("spec-with-more-digits", envelope=_SOUND | {"spec": "morton-moc/10"})
    yield rejects("encoding-bitmap", envelope=_SOUND | {"encoding": "bitmap"})
    yield rejects("encoding-full", envelope=_SOUND | {"encoding": "full"})
    yield rejects("ranges-is-an-object", envelope=_SOUND | {"ranges": {}})
    yield rejects("only-the-list", envelope=_SOUND["ranges"])


_NOT_ENDPOINTS = {
    **{f"last-digit-{digit}": ("411", f"41{digit}") for digit in "59"},
    "first-ends-in-0": ("420", "422"),
    "inner-digit-5": ("411", "451"),
    "inner-digit-0": ("404", "411"),
    "arabic-indic-digit": ("411", "41\N{ARABIC-INDIC DIGIT TWO}"),
    "fullwidth-digit": ("4\N{FULLWIDTH DIGIT ONE}1", "412"),
    "letter": ("411", "41a"),
    "final-newline": ("411", "412\n"),
    "leading-space": (" 411", "412"),
    "plus-sign": ("+411", "+412"),
    "base-0": ("011", "012"),
    "base-7": ("711", "712"),
    "base-minus-7": ("-711", "-712"),
    "empty": ("", ""),
    "null": ("411", None),
    "numbers": (411, 413),
    "packed-words": (from_decimal("411"), from_decimal("413")),
}


@family(must.ENDPOINT_STRING, DECODE_RANGES, hunts="A rank worked out from digits that were never checked.")
def endpoints() -> Iterator[Draft]:
    yield accepts("sound", envelope=_SOUND)
    yield from (rejects(name, envelope=envelope(list(pair))) for name, pair in _NOT_ENDPOINTS.items())
    for name, signed in {"word-seen-as-int64": SIGNED_WORD, "int64-as-text": str(SIGNED_WORD)}.items():
        yield rejects(name, envelope=envelope([signed, signed], order=3))
    yield rejects("in-a-later-range", envelope=envelope(["311", "312"], ["411", "415"]))
    area = _DEEP + "111"
    yield accepts("order29", envelope=envelope([area, area], order=29))
    yield rejects("point", envelope=envelope([area + "p", area + "p"], order=29))


@family(must.ENDPOINT_ORDER, DECODE_RANGES, hunts="An order taken from the endpoints, or checked on one.")
def orders() -> Iterator[Draft]:
    yield accepts("sound", envelope=envelope(["-411", "-413"]))
    yield rejects("first-coarser", envelope=envelope(["41", "413"]))
    yield rejects("last-finer", envelope=envelope(["411", "4113"]))
    yield rejects("both-finer", envelope=envelope(["4111", "4113"]))
    yield rejects("sign-counted-as-a-digit", envelope=envelope(["-41", "-43"]))


@family(must.RANGE_ONE_BASE, DECODE_RANGES, hunts="Ranks counted in the first endpoint's base cell.")
def across_base_cells() -> Iterator[Draft]:
    yield accepts("split", envelope=envelope(["143", "144"], ["211", "212"]))
    yield rejects("next-base-cell", envelope=envelope(["143", "212"]))
    yield rejects("ranks-ascend-too", envelope=envelope(["111", "213"]))
    yield rejects("only-the-sign-differs", envelope=envelope(["411", "-413"]))


@family(must.RANGE_DIRECTION, DECODE_RANGES, hunts="A backward range read as empty, or turned round.")
def backwards() -> Iterator[Draft]:
    yield accepts("southern-forwards", envelope=envelope(["-411", "-412"]))
    yield rejects("by-one", envelope=envelope(["412", "411"]))
    yield rejects("southern", envelope=envelope(["-412", "-411"]))


@family(must.RANGE_RUN, RANGES_CONTAIN, hunts="An end left out, a base cell ignored, or a search as strings.")
def membership() -> Iterator[Draft]:
    several = envelope(["112", "121"], ["133", "133"], ["644", "644"], ["-112", "-113"], ["-541", "-544"])
    for shard in (
        "111",
        "112",
        "114",
        "121",
        "122",
        "133",
        "212",
        "643",
        "644",
        "-111",
        "-112",
        "-113",
        "-114",
        "-133",
        "-541",
        "-544",
        "-644",
        "541",
    ):
        yield accepts(f"shard{shard}", envelope=several, shard=shard)
    yield accepts("no-range", envelope=envelope(), shard="411")


@family(must.RANGE_RUN, RANGES_CONTAIN, hunts="Ranks held in 32 bits or in a float.")
def long_ids() -> Iterator[Draft]:
    for order in (17, 27, 29):
        stem = "-6" + "4" * (order - 1)
        listed = envelope([stem + "2", stem + "3"], order=order)
        yield from (accepts(f"order{order}-{end}", envelope=listed, shard=stem + end) for end in "1234")
        yield accepts(f"order{order}-far", envelope=listed, shard="-61" + "4" * (order - 2) + "2")
