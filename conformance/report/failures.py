"""The failures under one requirement, in a form that can be held against an earlier result."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from conformance.report.document import Report
from conformance.report.findings import MAX_LISTED, pinned_place

Key = tuple[str, str]
"""A requirement's id and a severity."""


@dataclass(frozen=True)
class Failures:
    cases: Mapping[str, str] = field(default_factory=dict)
    """How each place fails."""
    count: int = 0
    digest: str | None = None
    """Pins them all, when they are too many for `cases`, which then holds the first by place."""

    @classmethod
    def of(cls, finding: Mapping[str, Any]) -> "Failures":
        manners: defaultdict[str, list[str]] = defaultdict(list)
        for place, how in finding["listed"]:
            manners[pinned_place(place)].append(how)
        cases = {place: "; ".join(hows) for place, hows in manners.items()}
        return cls(
            cases, finding["count"], finding["digest"] if len(finding["listed"]) >= MAX_LISTED else None
        )

    def speaks_for(self) -> Callable[[str], bool]:
        """A test of whether `cases` tells how, or that not, a place fails."""
        last = max(self.cases, default="")
        return lambda place: self.digest is None or place < last


class Change(NamedTuple):
    kind: Literal["new", "changed", "fixed", "unmatched"]
    message: str


def failing_severities(strict: bool) -> tuple[str, ...]:
    return ("error", "warning") if strict else ("error",)


def failures_in(report: Report) -> dict[Key, Failures]:
    return {(each["requirement"], each["severity"]): Failures.of(each) for each in report["findings"]}


def changes(old: Failures, new: Failures, checked: Callable[[str], bool] | None = None) -> Iterator[Change]:
    """Say how `new` differs. If it comes from a partial run, `checked` tells which places that visited."""
    if old.digest and old.digest == new.digest:
        return
    old_knows, new_knows = old.speaks_for(), new.speaks_for()
    fresh = [place for place in new.cases if place not in old.cases and old_knows(place)]
    gone = [place for place in old.cases if place not in new.cases and new_knows(place)]
    gone = [place for place in gone if checked is None or checked(place)]
    other = [place for place, how in new.cases.items() if old.cases.get(place, how) != how]
    if fresh:
        yield Change("new", f"{_some(fresh)} did not fail before")
    if other:
        was, now = old.cases[other[0]], new.cases[other[0]]
        yield Change("changed", f"{_some(other)} gave {was or 'nothing'}, and now {now or 'nothing'}")
    if gone:
        yield Change("fixed", f"{_some(gone)} failed before, and no longer")
    if fresh or other or not (old.digest or new.digest):
        return
    if checked is not None:
        if new.digest or any(place not in old.cases for place in new.cases):
            yield Change("changed", "its failures are too many to list, so only a whole run can match them")
    elif not gone or new.count >= old.count:
        kind: Literal["fixed", "changed"] = "fixed" if new.count < old.count else "changed"
        yield Change(kind, f"{new.count:,} failures, not the same as the {old.count:,} before")


def _some(places: list[str]) -> str:
    return places[0] + (f" (and {len(places) - 1:,} more)" if len(places) > 1 else "")
