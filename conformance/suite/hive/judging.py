"""Judges that several hive operations share."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from conformance.suite.engine.expectation import Expectation, OneOf, Value
from conformance.suite.engine.operation import Arguments, Miss, Trial
from reference.mortie.hive.ids import is_id, split_id
from reference.mortie.layout import ORDER_DIGITS
from reference.requirement import Rejected, Requirement

Demand = tuple[Requirement, Expectation] | None
Classify = Callable[[Arguments], Demand]

ANY_ORDER = "The result must hold the expected items, each once, in any order."
SAME_COVER = "The result must cover the same area as the expected cells, in any order and at any orders."
_SHOWN = 4


def right_or_refused(choice: str, *values: Any) -> OneOf:
    return OneOf(choice, values, or_refusal=True)


def predicate(check: Callable[..., object]) -> Callable[..., bool]:
    """Turn a function that raises `Rejected` into one that says whether it accepts."""
    return lambda *arguments: refusal_of(check, *arguments) is None


def denial(check: Callable[..., object]) -> Classify:
    """File a predicate's false under the requirement that the input breaks."""

    def classify(arguments: Arguments) -> Demand:
        refusal = refusal_of(check, **arguments)
        return (refusal.requirement, Value(False)) if refusal else None

    return classify


def refusal_of(check: Callable[..., object], *arguments: Any, **named: Any) -> Rejected | None:
    try:
        check(*arguments, **named)
    except Rejected as refusal:
        return refusal
    return None


def miss_of(refusal: Rejected, subject: str) -> Miss:
    """Blame what a target wrote for the reason that the reference gives for not reading it."""
    return Miss(f"The {subject} is faulty: {refusal.message}.", requirement=refusal.requirement)


def judge_items(trial: Trial) -> Miss | None:
    if any(sorted(trial.actual) == sorted(items) for items in trial.permitted):
        return None
    return Miss(difference(trial.permitted[0], trial.actual))


def judge_cover(trial: Trial) -> Miss | None:
    if not all(map(is_id, trial.actual)):
        return Miss("The result holds something that is not the decimal id of an area.")
    actual = compacted(trial.actual)
    if any(actual == compacted(cells) for cells in trial.permitted):
        return None
    return Miss(difference(compacted(trial.permitted[0]), actual))


def difference(expected: Collection[Any], actual: Collection[Any]) -> str:
    parts = {"lacks": set(expected) - set(actual), "should not have": set(actual) - set(expected)}
    told = [f"{verb} {_some(items)}" for verb, items in parts.items() if items]
    return f"The result {', and '.join(told) or 'has an item more than once'}."


def _some(items: Collection[Any]) -> str:
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return ", ".join(f"{item!a:.40}" for item in sorted(items)[:_SHOWN]) + more


def compacted(cells: Iterable[str]) -> list[str]:
    """Return the fewest cells that cover the same area."""
    kept: list[str] = []
    for cell in sorted(cells):
        if kept and cell.startswith(kept[-1]):
            continue
        kept.append(cell)
        while split_id(kept[-1])[1] and kept[-4:] == [kept[-1][:-1] + digit for digit in ORDER_DIGITS]:
            kept[-4:] = [kept[-1][:-1]]
    return kept
