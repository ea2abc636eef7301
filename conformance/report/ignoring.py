"""Findings that the user has chosen to overlook. They stay in the report, and fail nothing."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.text import suggestion


def pattern_for(requirement: str, patterns: Iterable[str]) -> str | None:
    """The first that matches the id or, as with `--only`, a leading part of it."""
    for pattern in patterns:
        if fnmatchcase(requirement, pattern) or fnmatchcase(requirement, f"{pattern.rstrip('/')}/*"):
            return pattern
    return None


def require_matching(patterns: Iterable[str], source: str) -> None:
    for pattern in patterns:
        if not any(pattern_for(name, [pattern]) for name in requirements()):
            hint = suggestion(pattern, requirements()) or " `conformance explain` lists the ids."
            raise CannotRun(f"{source} {pattern!r} names no requirement.{hint}")
