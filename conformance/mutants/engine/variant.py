"""How an implementation that differs from the oracle is declared.

Mutant("tail-of-four", TAIL_SUFFIX, "The blocks are of four.", Edit(layout, "TAIL_BLOCK", "5", "4"))
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.suite.engine.operation import Operation, Profile
from reference.requirement import Requirement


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
