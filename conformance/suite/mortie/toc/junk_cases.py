"""Cases for patterns that no encoder gives (§11.4): any answer will do, if it comes and is repeatable."""

from collections.abc import Callable, Iterator
from functools import partial

from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, Family, expects
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.mortie.toc import operations
from conformance.suite.mortie.toc.samples import EXTREMES, JUNK
from reference.mortie.requirements.toc import TOTAL_ON_JUNK
from reference.mortie.toc_layout import TOC_MAX_NS

_VALID = EXTREMES["last-timestamp"]
_ARGUMENTS: dict[Operation, Callable[[int], Arguments]] = {
    operations.TOC_DECODE: lambda word: {"word": word},
    operations.TOC_IS_RANGE: lambda word: {"word": word},
    operations.TOC_MERGE: lambda word: {"a": word, "b": _VALID},
    operations.TOC_REDUCE: lambda word: {"words": [word, _VALID, 0, *JUNK.values()]},
    operations.TOC_REDUCE_GROUPS: lambda word: {"groups": [[word], [_VALID, word], [word, 0]]},
    operations.TOC_OVERLAPS: lambda word: {"word": word, "start": 0, "end": TOC_MAX_NS},
    operations.TOC_CONTAINS: lambda word: {"word": word, "start": 0, "end": TOC_MAX_NS},
}


def _drafts(operation: Operation) -> Iterator[Draft]:
    for name, word in JUNK.items():
        yield expects(name, Survival(required=True), **_ARGUMENTS[operation](word))


FAMILIES = [
    Family(
        TOTAL_ON_JUNK,
        operation,
        operation.name.removeprefix("toc_").replace("_", "-"),
        "An assertion or a checked overflow on a word that no encoder gives.",
        partial(_drafts, operation),
        twice=True,
    )
    for operation in _ARGUMENTS
]
