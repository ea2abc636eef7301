"""How an implementation that differs from the oracle is declared.

Mutant("end-rounded-down", END_CEILING, "The end is rounded down.", Edit(toc, "-(-end >> 32)", "end >> 32"))
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from conformance.suite.engine.operation import Operation, Profile
from reference.discovery import declared_in
from reference.requirement import Requirement

CATALOGUE = "conformance.mutants"


@dataclass(frozen=True)
class Edit:
    """Replace text that occurs exactly once in a module of the reference. The file is not touched."""

    module: ModuleType | str
    old: str
    new: str

    @property
    def module_name(self) -> str:
        return self.module if isinstance(self.module, str) else self.module.__name__


@dataclass(frozen=True)
class Wrap:
    """Answer an operation with `function(oracle, *arguments)`, for a change at the boundary."""

    operation: Operation
    function: Callable[..., Any]


class Variant:
    def __init__(self, name: str, difference: str, changes: Sequence[Edit | Wrap]) -> None:
        self.name = name
        self.difference = difference
        self.edits = [change for change in changes if isinstance(change, Edit)]
        self.wraps = [change for change in changes if isinstance(change, Wrap)]


class Mutant(Variant):
    """One plausible mistake. Reports show `mistake` as a likely cause, so it is a whole sentence."""

    def __init__(self, name: str, breaks: Requirement, mistake: str, *changes: Edit | Wrap) -> None:
        super().__init__(name, mistake, changes)
        self.breaks = breaks


class Lawful(Variant):
    """A choice that the text allows. It must pass `profiles`, which are all that it can affect."""

    def __init__(self, name: str, profiles: Sequence[Profile], choice: str, *changes: Edit | Wrap) -> None:
        super().__init__(name, choice, changes)
        self.profiles = profiles


@cache
def variants() -> Mapping[str, Variant]:
    found: dict[str, Variant] = {}
    for variant in declared_in(CATALOGUE, Variant):
        if found.setdefault(variant.name, variant) is not variant:
            raise ValueError(f"two variants are named {variant.name}")
    return found
