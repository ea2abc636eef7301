"""Named sets of words, and the families that put one set to several operations."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from conformance.suite.engine.family import Draft, Family, accepts
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.mortie.words.operations import WORD_FROM_NESTED
from conformance.suite.mortie.words.string_operations import WORD_FROM_DECIMAL, WORD_FROM_LEGACY
from reference.mortie.exact import strings, words
from reference.mortie.layout import BASE_CELLS, BODY_TUPLES, MAX_ORDER, SUFFIX_MASK
from reference.requirement import Requirement

Named = Iterator[tuple[str, int]]


def path(order: int, seed: int = 0) -> tuple[int, ...]:
    """Tuples without a pattern. Those of one seed are the start of one another."""
    rng = Random(seed)
    return tuple(rng.getrandbits(2) for _ in range(order))


def cell(base_cell: int, order: int, seed: int = 0) -> int:
    return words.pack(base_cell, path(order, seed))


def point(base_cell: int, seed: int = 0) -> int:
    return words.pack(base_cell, path(MAX_ORDER, seed), point=True)


def with_suffix(base_cell: int, suffix: int) -> int:
    """Words with suffixes from 27 up share their whole body within a base cell."""
    return cell(base_cell, min(suffix, BODY_TUPLES), seed=base_cell) & ~SUFFIX_MASK | suffix


def in_every_base_cell(suffixes: range) -> Named:
    for base_cell in range(BASE_CELLS):
        for suffix in suffixes:
            yield f"base{base_cell}-suffix{suffix}", with_suffix(base_cell, suffix)


def put_to(
    requirement: Requirement, *operations: Operation, hunts: str, intent: Callable[..., Draft] = accepts
) -> Callable[[Callable[[], Named]], list[Family]]:
    """Declare a family for each operation: readers are given the words, and writers must give them."""

    def drafts(source: Callable[[], Named], operation: Operation) -> Iterator[Draft]:
        return (intent(name, **_arguments(operation, word)) for name, word in source())

    def declare(source: Callable[[], Named]) -> list[Family]:
        names = [
            f"{source.__name__}.{each.name.removeprefix('word_')}".replace("_", "-") for each in operations
        ]
        return [
            Family(requirement, operation, name, hunts, partial(drafts, source, operation))
            for name, operation in zip(names, operations, strict=True)
        ]

    return declare


def _arguments(operation: Operation, word: int) -> Arguments:
    if operation is WORD_FROM_NESTED:
        return dict(zip(operation.parameters, words.to_nested(word), strict=True))
    if operation is WORD_FROM_DECIMAL:
        return {"text": strings.to_decimal(word)}
    if operation is WORD_FROM_LEGACY:
        return {"legacy": strings.to_legacy_i64(word)}
    return {"word": word}
