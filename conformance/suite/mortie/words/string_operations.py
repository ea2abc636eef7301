"""The operations on decimal strings and legacy integers (§2, §4)."""

from random import Random

from conformance import wire
from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.profiles import WORDS
from conformance.suite.mortie.words import draws
from conformance.suite.mortie.words.judging import judge_word
from conformance.suite.mortie.words.operations import Special, morton_picture
from reference.mortie.exact import strings, words
from reference.mortie.hive.ids import is_id
from reference.mortie.layout import MAX_LEGACY_ORDER, WORD_BITS
from reference.mortie.requirements.strings import LEGACY_VALUE, ORDER_DIGITS
from reference.mortie.requirements.words import UNSIGNED

WORD_TO_DECIMAL = Operation(
    "word_to_decimal",
    "Return a word's decimal string, with a final p if it is a point.",
    profile=WORDS,
    requirement=ORDER_DIGITS,
    parameters={"word": wire.U64},
    result=wire.TEXT,
    oracle=strings.to_decimal,
    generate=lambda rng: {"word": draws.any_pattern(rng)},
)
WORD_FROM_DECIMAL = Operation(
    "word_from_decimal",
    "Return the word of a decimal string: a point if it ends in p, else an area. Refuse any other text.",
    profile=WORDS,
    requirement=ORDER_DIGITS,
    parameters={"text": wire.TEXT},
    result=wire.U64,
    oracle=strings.from_decimal,
    judge=judge_word,
    generate=lambda rng: {"text": draws.any_text(rng)},
    picture=morton_picture,
)


def _generate_legacy_word(rng: Random) -> Arguments:
    return {
        "word": draws.any_pattern(rng) if rng.randrange(4) == 3 else draws.any_area(rng, MAX_LEGACY_ORDER)
    }


def _generate_legacy(rng: Random) -> Arguments:
    legacy = strings.to_legacy_i64(draws.any_area(rng, MAX_LEGACY_ORDER))
    return {"legacy": legacy + rng.choice((-1, 1)) * 10 ** rng.randrange(19) if draws.rarely(rng) else legacy}


def _classify_legacy(arguments: Arguments) -> Special:
    """A negative number that is no legacy id, but is a word seen as int64, is the error that §1 names."""
    legacy = arguments["legacy"]
    is_signed_word = -(1 << WORD_BITS - 1) <= legacy < 0 and words.is_canonical(legacy % (1 << WORD_BITS))
    return (UNSIGNED, Refusal()) if is_signed_word and not is_id(str(legacy)) else None


WORD_TO_LEGACY = Operation(
    "word_to_legacy",
    "Return a word's decimal string read as a signed integer. Refuse a word above order 18.",
    profile=WORDS,
    requirement=LEGACY_VALUE,
    parameters={"word": wire.U64},
    result=wire.I64,
    oracle=strings.to_legacy_i64,
    generate=_generate_legacy_word,
)
WORD_FROM_LEGACY = Operation(
    "word_from_legacy",
    "Return the word whose decimal string is this signed integer written out.",
    profile=WORDS,
    requirement=LEGACY_VALUE,
    parameters={"legacy": wire.I64},
    result=wire.U64,
    oracle=strings.from_legacy_i64,
    judge=judge_word,
    generate=_generate_legacy,
    classify=_classify_legacy,
    picture=morton_picture,
)
