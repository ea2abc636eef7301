"""What a fuzzer needs to know about one decoder, and the ways to state what must hold."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from conformance.fuzzing import harnesses
from conformance.fuzzing.mutation import Mutator
from reference.limits import OverLimit
from reference.requirement import Rejected

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Harness:
    check: Callable[[bytes], None]
    """Returns for any input. Whatever it raises is a fault of ours."""
    seeds: Callable[[], Iterable[bytes]]
    mutate: Callable[[bytes, Mutator], bytes]
    """Makes one small change to any input, and repairs what would hide the change from the decoder."""
    covers: tuple[str, ...]
    """The modules, or packages, whose coverage is reported."""
    max_length: int = 4096


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(harnesses.__path__)]


def load(name: str) -> Harness:
    """Import one harness alone, so that a fuzzer instruments no more than it runs."""
    harness: Harness = importlib.import_module(f"{harnesses.__name__}.{name}").HARNESS
    return harness


class Broken(AssertionError):
    """A property does not hold."""


@dataclass(frozen=True)
class Refused:
    reason: str
    """A requirement's id, or "limit"."""


def outcome(decode: Callable[..., T], *arguments: Any) -> T | Refused:
    """Return the result or the named refusal. Any other exception escapes."""
    try:
        return decode(*arguments)
    except Rejected as refusal:
        return Refused(refusal.requirement.id)
    except OverLimit:
        return Refused("limit")


def require(holds: object, claim: str) -> None:
    if not holds:
        raise Broken(f"it should be that {claim}")


def require_equal(left: object, right: object, claim: str) -> None:
    if left != right:
        raise Broken(f"it should be that {claim}:\n{left!r:.1000}\n{right!r:.1000}")


def require_agreement(exact: object, fast: object) -> None:
    """An input with several faults may be refused for any of them."""
    if not (isinstance(exact, Refused) and isinstance(fast, Refused)):
        require_equal(exact, fast, "exact and fast agree")
