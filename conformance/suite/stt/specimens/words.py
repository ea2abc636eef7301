"""Names and text that STT allows, and that JavaScript, Go, Rust, Java or C make awkward."""

from collections.abc import Sequence

from conformance.forge.stt.columns import Affine, Forms
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import dots, tile, with_columns
from reference.stt.features import NUMBER, TEXT, Layer

WORDS = {
    "of-javascript-objects": ["__proto__", "constructor", "toString", "hasOwnProperty", "length", "then"],
    "like-numbers": ["10", "2", "02", "-1", "1e3", "1.0", "4294967296"],
    "like-other-values": ["null", "undefined", "NaN", "true", "[]", "2025-11-25"],
    "equal-but-for-case": ["name", "Name", "NAME", "ß", "ss", "İ", "i"],
    "equal-once-normalised": ["\u00e9", "e\u0301", "\u212b", "\u00c5", "\ufb01", "fi"],
    "with-nul": ["a\0b", "a\0c", "a", "\0", "a\0"],
    "with-byte-order-marks": ["\ufeffa", "a", "\ufeff", "a\ufeff", "\ufffe"],
    "at-the-edges-of-utf-8": [
        "\x7f\x80",
        "\u07ff\u0800",
        "\ud7ff\ue000",
        "\ufffd",
        "\uffff",
        "\U00010000\U0010ffff",
    ],
    "blank": ["", " ", " a", "a ", "a", "a\r\n", "\t\x1b\u2028\xa0"],
    "with-punctuation": ['"', "\\", "\\u0041", "a.b", "a/b", "a,b:c|d", "%s%41$&{0}", "<a&b>"],
    "like-reserved-ones": ["ID", "Geometry", "id_2", "start_time_", "vertex_value2", "stt:quant", "_a", "t0"],
    "of-equal-java-hash": ["Aa", "BB", "AaAa", "BBBB"],
    "with-layer-suffixes": ["a", "a_originals", "a_points", "a_lines", "summary"],
}


def _columns(words: Sequence[str], name: str = "columns") -> Layer:
    values = {word: (NUMBER, [float(index), index + 2.0]) for index, word in enumerate(words, 1)}
    return with_columns(dots(2, name=name), values)


def _everywhere(name: str, words: Sequence[str]) -> Specimen:
    """As values, as categories, as the names of columns and of layers, and in the manifest's own text."""
    values = with_columns(dots(len(words), name="values"), dict.fromkeys(("plain", "coded"), (TEXT, words)))
    layers = [dots(1, name=word, first_id=index) for index, word in enumerate(words)]
    return Specimen(
        f"words-{name}",
        [
            Piece(tile(values, _columns(words)), [Forms(categories={"coded": words[::-1]}), PLAIN_FORMS]),
            Piece(tile(*layers, zoom=4), [PLAIN_FORMS] * len(layers)),
        ],
        {"metadata.name": words[0], "metadata.properties": lambda old: old | dict.fromkeys(words, words[-1])},
    )


def _quantized(name: str, words: Sequence[str]) -> Specimen:
    """Each column is listed in `qa` in one layer, and must not be found there in the other."""
    affines = [(word, Affine(float(index), 2.0)) for index, word in enumerate(words, 1)]
    forms = [Forms(qa=dict(affines[first::2])) for first in range(2)]
    return Specimen(
        f"quantized-words-{name}", [Piece(tile(_columns(words, "even"), _columns(words, "odd")), forms)]
    )


EVERYWHERE = [_everywhere(*each) for each in WORDS.items()]
QUANTIZED = [_quantized(*each) for each in WORDS.items()]
