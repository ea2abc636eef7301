"""Ceilings on size, count and nesting that keep hostile input from exhausting the machine.

Limits that belong to one format are declared in `reference.<format>.limits`.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

MIB = 1 << 20

_overrides: ContextVar[Mapping[str, int]] = ContextVar("limit_overrides")


class OverLimit(ValueError):
    """The input may be sound, but is larger than we agree to read."""


@dataclass(frozen=True)
class Limit:
    name: str
    """As written in `--limit NAME=N`."""
    default: int
    counts: str
    """What is counted, as a plural noun phrase: "bytes in a manifest"."""

    @property
    def value(self) -> int:
        return _overrides.get({}).get(self.name, self.default)

    def check(self, amount: int) -> None:
        if amount > self.value:
            raise OverLimit(
                f"{amount:,} {self.counts} is over the limit of {self.value:,}; "
                f"if the data is sound, raise it with --limit {self.name}={amount}"
            )


def in_force() -> Mapping[str, int]:
    """What `overriding` has replaced in this thread."""
    return _overrides.get({})


@contextmanager
def overriding(limits: Mapping[str, int]) -> Iterator[None]:
    """Replace limits by name in this thread. Other threads and processes need their own call."""
    token = _overrides.set(limits)
    try:
        yield
    finally:
        _overrides.reset(token)


JSON_BYTES = Limit("json-bytes", 256 * MIB, "bytes in a JSON document")
JSON_DEPTH = Limit("json-depth", 128, "levels of JSON nesting")
JSON_DIGITS = Limit("json-digits", 400, "digits in a JSON integer")
STALLED_SECONDS = Limit("stalled-seconds", 600, "seconds in which no part of a validation finishes")
UNRANGED_BYTES = Limit("unranged-bytes", 512 * MIB, "bytes in an object that its server only sends whole")
