"""Inputs that follow a near twin, which shows what an implementation wrongly keeps from the call before.

The cases of a group are sent in order, to one process.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from conformance.suite.engine.family import Draft, Family, accepts
from conformance.suite.engine.operation import Operation
from conformance.suite.mortie.toc.time_operations import TIME_FROM_UTC, TIME_TO_UTC
from conformance.suite.mortie.words import operations as words
from conformance.suite.mortie.words.string_operations import WORD_FROM_DECIMAL, WORD_TO_DECIMAL
from reference.mortie.exact.strings import from_decimal
from reference.mortie.exact.timescale import time_from_utc

_PATH = "4" + "3241" * 7
_IDS = f"{_PATH}2p", f"{_PATH}2", f"-{_PATH}2", f"{_PATH}3", _PATH, _PATH[:-1], "41", "411"
"""Neighbours differ in their mark, their sign, their last digit, or their order alone."""
_WORDS = list(map(from_decimal, _IDS))
_LABELS = [
    f"{each}.000000000"
    for each in (
        *("2018-01-01T00:00:00", "2017-01-01T00:00:00", "2016-12-31T23:59:59", "2016-12-31T23:59:50"),
        *("2016-12-31T00:00:00", "2015-06-30T23:59:59", "1971-12-31T23:59:50", "1900-01-01T00:00:00"),
    )
]
"""Going back over leap seconds, within a day and between days."""
_SERIES: list[tuple[Operation, Sequence[Any]]] = [
    (WORD_FROM_DECIMAL, _IDS),
    (WORD_TO_DECIMAL, _WORDS),
    (words.WORD_TO_NESTED, _WORDS),
    (TIME_FROM_UTC, _LABELS),
    (TIME_TO_UTC, list(map(time_from_utc, _LABELS))),
]


def _there_and_back(operation: Operation, values: Sequence[Any]) -> Iterator[Draft]:
    """Each value comes after each of the three before it in the series, and before them."""
    (parameter,) = operation.parameters
    for place, step in product(range(len(values)), (1, 2, 3)):
        if place + step < len(values):
            yield accepts(f"{place}-before-{place + step}", **{parameter: values[place]})
            yield accepts(f"{place + step}-after-{place}", **{parameter: values[place + step]})
            yield accepts(f"{place}-after-{place + step}", **{parameter: values[place]})


SEQUELS = [
    Family(
        operation.requirement,
        operation,
        f"sequels.{operation.name}",
        "A result, or a row of a table, that is kept from the call before and does not fit this one.",
        partial(_there_and_back, operation, values),
    )
    for operation, values in _SERIES
]
