"""A verdict for each profile, so that a partial implementation gets a true and useful result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from conformance.runner.claims import Claims
from conformance.suite.engine.index import Heading, capabilities, signatures_of
from conformance.suite.engine.operation import Profile


@dataclass
class Score:
    """What happened to the cases of one profile."""

    cases: int = 0
    failed: int = 0
    distinct: Counter[str] = field(default_factory=Counter)
    """By group."""
    distinct_failed: int = 0
    """These two count a case once, however many entry points it went to."""
    unsent: Counter[str] = field(default_factory=Counter)
    """Cases that applied to the target but did not run, by reason."""


def missing_from(profile: Profile, claims: Claims, suite: Iterable[Heading]) -> list[str]:
    """The operations and capabilities that the target would need to claim all of `profile`."""
    lacked = {name for name, each in capabilities().items() if not each.optional} - claims.capabilities
    needed = {need for each in suite if each.profile is profile for needs in each.counts for need in needs}
    required = [each.name for each in signatures_of(profile) if not each.optional]
    operations = [name for name in required if name not in claims.entries]
    return operations + [f"capability {name}" for name in sorted(needed & lacked)]


def _spared(profile: Profile, claims: Claims, suite: Iterable[Heading]) -> int:
    """How many cases do not apply to the target, although the profile can pass without them."""
    lacked = {name for name, each in capabilities().items() if each.optional} - claims.capabilities
    unclaimed = {each.name for each in signatures_of(profile) if each.optional} - claims.entries.keys()
    return sum(
        count
        for each in suite
        if each.profile is profile
        for needs, count in each.counts.items()
        if needs & lacked
        or each.operation in unclaimed
        or (each.unless and each.unless <= claims.capabilities)
    )


def verdict_of(
    profile: Profile, score: Score, claims: Claims, missing: list[str], suite: Iterable[Heading]
) -> dict[str, Any]:
    stored: Counter[str] = Counter()
    for heading in (each for each in suite if each.profile is profile):
        stored[heading.id] += sum(heading.counts.values())
    if score.failed:
        verdict = "fail"
    elif not any(operation.name in claims.entries for operation in signatures_of(profile)):
        verdict = "not claimed"
    else:
        verdict = "partial" if missing or score.unsent or not score.cases else "pass"
    return {
        "name": profile.name,
        "summary": profile.summary,
        "verdict": verdict,
        "cases": score.cases,
        "failed": score.failed,
        "not_run": score.unsent.total(),
        "missing": missing,
        "distinct": {
            "total": (stored | score.distinct).total(),
            "passed": score.distinct.total() - score.distinct_failed,
            "failed": score.distinct_failed,
            "optional": _spared(profile, claims, suite),
        },
    }
