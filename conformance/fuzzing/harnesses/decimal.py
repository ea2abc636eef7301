"""The decimal string of a morton word."""

from conformance.fuzzing.harness import Harness, Refused, outcome, require_agreement, require_equal
from conformance.fuzzing.mutation import bytes_of, text_of
from conformance.fuzzing.seeds import arguments_of
from reference.mortie.exact import strings as exact
from reference.mortie.fast import strings as fast


def check(data: bytes) -> None:
    text = text_of(data)
    word = outcome(exact.from_decimal, text)
    # A neighbour of another length makes the array's padding part of the test.
    words = outcome(fast.from_decimal, [text, "-61234"])
    require_agreement(word, words if isinstance(words, Refused) else int(words[0]))
    if not isinstance(word, Refused):
        require_equal(exact.to_decimal(word), text, "a word has one spelling")
        require_equal(fast.to_decimal([word]).tolist(), [text], "exact and fast agree")


HARNESS = Harness(
    check=check,
    seeds=lambda: map(bytes_of, arguments_of("mortie/word_from_decimal", "text")),
    mutate=lambda data, mutator: mutator.line(data),
    covers=("reference.mortie.exact.strings", "reference.mortie.fast.strings"),
    max_length=80,
)
