"""Names and text that are lawful here, and awkward in JavaScript, Go, Rust, Java or C."""

from collections.abc import Iterator, Sequence

from conformance.suite.engine.family import Draft, family
from conformance.suite.stt.specimens.scenes import tile
from conformance.suite.stt.writer.drafts import EVERY_OPTION, dots, table, writing
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.requirements import frame, objects

AWKWARD = {
    "object-members": ["__proto__", "constructor", "toString", "hasOwnProperty", "toJSON", "length", "then"],
    "other-values": ["10", "9", "010", "-1", "1e3", "1.0", "null", "undefined", "NaN", "true"],
    "near-reserved": ["ID", "Geometry", "time", "xy", "item", "t0", "qa", "vertex_speed", "_id", "stt:quant"],
    "punctuation": ['a"b', "a\\b", "a b", "a,b", "a:b", "a.b", "a/b", "a|b", "<&>", "%s", "$&", "{}", "a"],
    "white-space": ["a", " a", "a ", "a\n", "a\r\n", "\ta", "\ufeffa", "a\u2028", "\xa0", "\x7f", "\x1b"],
    "nul-and-empty": ["a\0b", "a\0c", "a", "\0", ""],
    # Equal but for case or normal form, in Java's hash, or as Latin-1.
    "alike": ["a", "A", "\xe9", "e\u0301", "\xdf", "ss", "\u0130", "\u0131", "Aa", "BB", "\xc3\xa9"],
    "wide": ["größe", "東京", "🚋", "🚌", "\ufffd", "\U0010ffff", "\u05e9\u05dd"],
}


def _numbered(names: Sequence[str]) -> dict[str, list[float]]:
    return {name: [index + 0.25, 100.5 * (index + 1), index + 7.125] for index, name in enumerate(names)}


@family(objects.ROUND_TRIP, WRITE, hunts="A layer's name counted in characters, escaped, or used as a key.")
def layer_names() -> Iterator[Draft]:
    padded = ["n" * length for length in range(1, 9)]
    suffixed = ["default", "default_originals", "default_points", "summary"]
    tiles = [
        tile(*(dots(1 + index % 2, hour, name) for index, name in enumerate(names)))
        for hour, names in enumerate([*AWKWARD.values(), padded, suffixed])
    ]
    yield writing("a-tile-of-each-kind", tiles)


@family(objects.ROUND_TRIP, WRITE, hunts="A column's name that is used as a key, or put into JSON by hand.")
def column_names() -> Iterator[Draft]:
    """Quantizing puts the names into TILE_META too."""
    numbers = [table(_numbered(names), name=kind) for kind, names in AWKWARD.items()]
    yield writing("of-numbers", [tile(*numbers)], quantize_attributes=True)
    texts = [
        table({name: [f"text {index}", None, "x"] for index, name in enumerate(names)}, name=kind)
        for kind, names in AWKWARD.items()
    ]
    yield writing("of-text", [tile(*texts)])


@family(frame.META_CANONICAL, WRITE, hunts="The keys of `qa` sorted by locale, as numbers or in UTF-16.")
def key_order() -> Iterator[Draft]:
    for kind, names in {
        "ascii": ["b", "a", "B", "a!", "a_b", "ab", "a10", "a9", "Z", "9", "10"],
        "code-points": ["🚋", "\uff5e", "z", "\xe4"],
    }.items():
        yield writing(kind, [tile(table(_numbered(names)))], quantize_attributes=True)


@family(objects.ROUND_TRIP, WRITE, hunts="Text that is trimmed, cut, parsed, or merged with text like it.")
def texts() -> Iterator[Draft]:
    plain: dict[str, Sequence[str | None]] = {**AWKWARD, "empty": ["", None, ""], "digits": ["1", "2", "3"]}
    yield writing("once-each", [tile(table(plain))], **EVERY_OPTION)
