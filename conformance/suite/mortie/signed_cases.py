"""One southern word through each operation that it can reach, as it is and as int64 shows it (§1, §11.2)."""

from collections.abc import Callable, Iterator
from functools import partial

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, Family, accepts, expects, family, rejects
from conformance.suite.engine.operation import Arguments, Capability, Operation
from conformance.suite.mortie.geometry.locating import CELL_CENTRE, CELL_CORNERS
from conformance.suite.mortie.toc import operations as toc
from conformance.suite.mortie.words import operations as word
from conformance.suite.mortie.words import string_operations as text
from reference.mortie.exact.strings import from_decimal
from reference.mortie.requirements import toc as toc_rules
from reference.mortie.requirements.words import UNSIGNED
from reference.requirement import Requirement

NEGATIVE_WORDS = Capability(
    "negative-words",
    "Hands a negative number that arrives as a u64 to the implementation, which must refuse it.",
    optional=True,
)

_CELL = "-4111"
_WORD = from_decimal(_CELL)
SIGNED_WORD = _WORD - 2**64
_TIMESTAMP = 0x932610CAE9813400

_Ask = Callable[[int], Arguments]
_OF_MORTON: dict[Operation, _Ask] = {
    word.WORD_TO_NESTED: lambda each: {"word": each},
    word.WORD_ORDER: lambda each: {"word": each},
    word.WORD_BASE_CELL: lambda each: {"word": each},
    word.WORD_IS_POINT: lambda each: {"word": each},
    word.WORD_IS_VALID: lambda each: {"word": each},
    word.WORD_COARSEN: lambda each: {"word": each, "order": 1},
    word.WORD_CONTAINS: lambda each: {"outer": from_decimal("-4"), "inner": each},
    word.WORD_CHILDREN: lambda each: {"word": each, "order": 4},
    word.WORD_SORT: lambda each: {"words": [each, from_decimal("4111")]},
    text.WORD_TO_DECIMAL: lambda each: {"word": each},
    text.WORD_TO_LEGACY: lambda each: {"word": each},
    CELL_CENTRE: lambda each: {"word": each, "convention": "authalic"},
    CELL_CORNERS: lambda each: {"word": each, "convention": "authalic"},
}
_OF_TOC: dict[Operation, _Ask] = {
    toc.TOC_DECODE: lambda each: {"word": each},
    toc.TOC_IS_RANGE: lambda each: {"word": each},
    toc.TOC_MERGE: lambda each: {"a": 1, "b": each},
    toc.TOC_REDUCE: lambda each: {"words": [1, each]},
    toc.TOC_REDUCE_GROUPS: lambda each: {"groups": [[1, each]]},
    toc.TOC_OVERLAPS: lambda each: {"word": each, "start": 0, "end": 2**62},
    toc.TOC_CONTAINS: lambda each: {"word": each, "start": 0, "end": 2**62},
}


def _twins(operation: Operation, ask: _Ask, unsigned: int) -> Iterator[Draft]:
    yield accepts("unsigned", **ask(unsigned))
    intent = accepts if operation is word.WORD_IS_VALID else rejects
    yield intent("seen-as-int64", **ask(unsigned - 2**64)).needing(NEGATIVE_WORDS)


def _families(requirement: Requirement, asked: dict[Operation, _Ask], unsigned: int) -> list[Family]:
    return [
        Family(
            requirement,
            operation,
            f"bit-63.{operation.name.replace('_', '-')}",
            "A word that is held in int64, or a negative number that is cast to a word.",
            partial(_twins, operation, ask, unsigned),
        )
        for operation, ask in asked.items()
    ]


FAMILIES = _families(UNSIGNED, _OF_MORTON, _WORD) + _families(toc_rules.UNSIGNED, _OF_TOC, _TIMESTAMP)


@family(UNSIGNED, text.WORD_FROM_LEGACY, hunts="A word seen as int64 that is taken for a legacy id.")
def signed_as_legacy() -> Iterator[Draft]:
    yield accepts("legacy-id", legacy=int(_CELL))
    yield rejects("seen-as-int64", legacy=SIGNED_WORD)


@family(UNSIGNED, text.WORD_FROM_DECIMAL, hunts="A word seen as int64 that is taken for a decimal string.")
def signed_as_text() -> Iterator[Draft]:
    yield accepts("decimal-id", text=_CELL)
    yield expects("seen-as-int64", Refusal(), text=str(SIGNED_WORD))
