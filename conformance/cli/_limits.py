"""Reads `--limit NAME=N`."""

import re
from collections.abc import Sequence

from conformance.errors import CannotRun
from conformance.text import suggestion
from reference.discovery import declared_in
from reference.limits import Limit

_HOMES = ("reference.limits", "reference.mortie.limits", "reference.stt.limits", "conformance.limits")


def all_limits() -> dict[str, Limit]:
    return {limit.name: limit for home in _HOMES for limit in declared_in(home, Limit)}


def parse_limits(flags: Sequence[str] | None) -> dict[str, int]:
    """Return the mapping that `reference.limits.overriding` takes."""
    parsed = {}
    for flag in flags or ():
        name, _, number = flag.partition("=")
        if name not in all_limits():
            hint = suggestion(name, all_limits()) or f" Choose from {', '.join(all_limits())}."
            raise CannotRun(f"--limit {flag} names no limit.{hint}")
        if not re.fullmatch("[0-9]{1,400}", digits := number.replace("_", "")):
            raise CannotRun(f"--limit {flag} needs a whole number: {name}={all_limits()[name].default}")
        parsed[name] = int(digits)
    return parsed
