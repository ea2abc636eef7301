"""Reads `--limit NAME=N`."""

import re
from collections.abc import Sequence

from conformance.errors import CannotRun


def parse_limits(flags: Sequence[str] | None) -> dict[str, int]:
    """Return the mapping that `reference.limits.overriding` takes."""
    from conformance.api.arguments import all_limits, require_limit

    parsed = {}
    for flag in flags or ():
        name, _, number = flag.partition("=")
        require_limit(name, f"--limit {flag}")
        if not re.fullmatch("[0-9]{1,400}", digits := number.replace("_", "")):
            raise CannotRun(f"--limit {flag} needs a whole number: {name}={all_limits()[name].default}")
        parsed[name] = int(digits)
    return parsed
