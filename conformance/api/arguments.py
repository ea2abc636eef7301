"""Arguments as Python callers give them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from conformance.errors import CannotRun
from conformance.text import suggestion
from reference.discovery import declared_in
from reference.limits import Limit

Location: TypeAlias = str | os.PathLike[str]

_HOMES = ("reference.limits", "reference.mortie.limits", "reference.stt.limits", "conformance.limits")


def texts(given: Location | Iterable[Location]) -> list[str]:
    """One string stands for a list of it, and not of its letters."""
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]


def folder_of(location: str) -> str:
    """A manifest stands for all of its folder."""
    is_manifest = location.lower().endswith(".json") and Path(location).is_file()
    return str(Path(location).parent) if is_manifest else location


def require_positive(**numbers: float | None) -> None:
    for name, number in numbers.items():
        if number is not None and not number > 0:
            raise CannotRun(f"{name} must be above 0, not {number}.")


def all_limits() -> dict[str, Limit]:
    return {limit.name: limit for home in _HOMES for limit in declared_in(home, Limit)}


def require_limit(name: str, written: str) -> None:
    if name not in all_limits():
        hint = suggestion(name, all_limits()) or f" Choose from {', '.join(all_limits())}."
        raise CannotRun(f"{written} names no limit.{hint}")


def checked_limits(limits: Mapping[str, int] | None) -> dict[str, int]:
    for name in limits or ():
        require_limit(name, repr(name))
    return dict(limits or {})
