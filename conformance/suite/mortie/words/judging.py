"""Says which field of a wrong word is wrong, and recognises the slips that any operation can make."""

from collections.abc import Mapping

from conformance.suite.engine.operation import Miss, Trial
from reference.mortie.exact import words
from reference.mortie.layout import PREFIX_SHIFT, SUFFIX_BITS, SUFFIX_MASK, WORD_BITS
from reference.mortie.requirements.words import UNSIGNED, ZERO_FILL

_FIELDS = {
    "prefix": (1 << WORD_BITS) - (1 << PREFIX_SHIFT),
    "body": (1 << PREFIX_SHIFT) - (1 << SUFFIX_BITS),
    "suffix": SUFFIX_MASK,
}


def judge_word(trial: Trial) -> Miss | None:
    expected, actual = trial.permitted[0], trial.actual
    if actual in trial.permitted:
        return None
    if not 0 <= actual < 1 << WORD_BITS:
        return Miss("The word is not an unsigned 64-bit integer.", requirement=UNSIGNED)
    if words.is_valid(actual) and words.canonical(actual) == expected:
        return Miss("The word names the right cell, but has bits set below its order.", requirement=ZERO_FILL)
    return Miss(wrong_fields(_FIELDS, expected, actual))


def wrong_fields(masks: Mapping[str, int], expected: int, actual: int) -> str:
    names = " and ".join(name for name, mask in masks.items() if (expected ^ actual) & mask)
    hint = ", as if it had passed through binary64" if actual == int(float(expected)) else ""
    return f"The word has the wrong {names}{hint}."
