"""Makes a failing input smaller while it still fails in the same way."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from conformance import wire
from conformance.runner.delivery import Courier
from conformance.runner.judging import Judgement, arguments_of, judge
from conformance.suite.engine.case import Case, Group, make_case
from conformance.suite.engine.family import touches_disk
from reference.mortie.layout import SUFFIX_BITS

_MAX_TRIES = 600


def shrink(
    courier: Courier,
    entry: str,
    group: Group,
    case: Case,
    judgement: Judgement,
    capabilities: frozenset[str],
    tries: int = _MAX_TRIES,
) -> tuple[Case, Judgement]:
    """Return the smallest case found that breaks the same requirement, and its judgement."""
    operation = group.operation
    if touches_disk(operation):
        return case, judgement

    def still_fails(arguments: Any) -> bool:
        nonlocal case, judgement
        # The oracle may decline a candidate that no generator would have made.
        with suppress(ValueError, ArithmeticError):
            requirement, expectation = operation.expect(arguments)
            candidate = make_case(operation, case.name, arguments, expectation)
            claimed = candidate.needs <= capabilities and courier.is_within_limits(group, candidate)
            if requirement == group.requirement and claimed:
                for answer in courier.deliver(entry, group, [candidate]):
                    found = judge(group, candidate, answer)
                    if found and kind_of_failure(found) == kind_of_failure(judgement):
                        case, judgement = candidate, found
                        return True
        return False

    smallest(wire.record(**operation.parameters), arguments_of(operation, case), still_fails, tries)
    return case, judgement


def kind_of_failure(judgement: Judgement) -> object:
    failure = judgement.how if judgement.how in ("rejected", "unsupported", "error", "incident") else "answer"
    return judgement.miss.requirement, judgement.severity, failure


def smallest(kind: wire.Type, value: Any, holds: Callable[[Any], bool], tries: int) -> Any:
    """Take simpler values for as long as one `holds`, asking at most `tries` times."""
    skip, progressed = 0, False
    while tries > 0:
        # Resuming where the last success was saves trying again all that has just failed.
        for index, candidate in enumerate(islice(_simpler(kind, value), skip, skip + tries), skip):
            tries -= 1
            if holds(candidate):
                value, skip, progressed = candidate, index, True
                break
        else:
            if not progressed:
                break
            skip, progressed = 0, False
    return value


def _simpler(kind: wire.Type, value: Any) -> Iterator[Any]:
    """Yield values that are each one step simpler, the boldest steps first."""
    if value is None:
        return
    if kind in (wire.U64, wire.I64, wire.BIGINT):
        yield from _with_fewer_bits(value)
    elif kind == wire.INT:
        nearer = (0, int(value / 2), value - int(math.copysign(1, value)))
        yield from dict.fromkeys(each for each in nearer if abs(each) < abs(value))
    elif kind == wire.F64 and math.isfinite(value):
        rounded = (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, 17)))
        yield from dict.fromkeys(each for each in rounded if _digits(each) < _digits(value))
    elif kind in (wire.TEXT, wire.BYTES):
        yield from _shorter(value)
    elif isinstance(kind, dict) and "optional" in kind:
        yield from _simpler(kind["optional"], value)
    elif isinstance(kind, dict) and "list" in kind:
        yield from _shorter(value)
        for index, item in enumerate(value):
            yield from ([*value[:index], each, *value[index + 1 :]] for each in _simpler(kind["list"], item))
    elif isinstance(kind, dict):
        for name, field in kind["record"].items():
            yield from ({**value, name: each} for each in _simpler(field, value[name]))


def _digits(number: float) -> int:
    return len(repr(number).partition("e")[0].replace(".", "").strip("-0"))


def _with_fewer_bits(number: int) -> Iterator[int]:
    """The low bits stay: they hold a word's order, and a coarser cell can have far more children."""
    size, sign = abs(number), -1 if number < 0 else 1
    for width in (32, 8, 1):
        for shift in range(SUFFIX_BITS, size.bit_length(), width):
            if cleared := size & ((1 << width) - 1) << shift:
                yield sign * (size - cleared)


def _shorter(items: Any) -> Iterator[Sequence[Any]]:
    width = len(items)
    while width:
        yield from (items[:start] + items[start + width :] for start in range(0, len(items), width))
        width //= 2
