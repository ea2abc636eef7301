"""How cases are written: people choose the inputs and say what they intend, and the oracle fills in results.

@family(END_CEILING, TOC_FROM_RANGE, hunts="A ceiling that leaves an end on the grid outside its envelope.")
def end_on_grid() -> Iterator[Draft]:
    yield accepts("first-step", start=0, end=2**32)
"""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from conformance import wire
from conformance.suite.engine.case import Case, Dataset, Group, make_case
from conformance.suite.engine.expectation import Expectation, Refusal, Survival, permitted_by
from conformance.suite.engine.operation import Arguments, Capability, Operation
from conformance.suite.engine.quantities import Carried, spelled_out
from reference.requirement import Requirement

# No glob or shell character, so that an id can be pasted after --only.
_NAME = re.compile(r"[A-Za-z0-9._+-]+")


class FaultyCase(Exception):
    """A case does not do what its author intended."""


@dataclass(frozen=True)
class Draft:
    name: str
    arguments: Arguments
    intent: Literal["accepts", "rejects"] | Expectation
    capabilities: Sequence[Capability] = ()
    carries: Carried = field(default_factory=dict)
    drawn_from: tuple[str, frozenset[str]] | None = None

    def needing(self, *capabilities: Capability) -> "Draft":
        return replace(self, capabilities=capabilities)

    def carrying(self, carried: Carried) -> "Draft":
        """Add to what the case does for the table of quantities."""
        return replace(self, carries=spelled_out(self.carries, carried))


def accepts(name: str, /, **arguments: Any) -> Draft:
    """A valid input: the target must give the oracle's result."""
    return Draft(name, arguments, "accepts")


def rejects(name: str, /, **arguments: Any) -> Draft:
    """An input with one fault, which the oracle must refuse under the family's own requirement."""
    return Draft(name, arguments, "rejects")


def survives(name: str, /, **arguments: Any) -> Draft:
    """An input on which the text is silent."""
    return Draft(name, arguments, Survival())


def expects(name: str, expectation: Expectation, /, **arguments: Any) -> Draft:
    """An input whose expectation is not the oracle's own behaviour."""
    return Draft(name, arguments, expectation)


@dataclass(frozen=True)
class Family:
    """The source of one `Group`, whose fields these are."""

    requirement: Requirement
    operation: Operation
    name: str
    hunts: str
    drafts: Callable[[], Iterable[Draft]]
    needs: Sequence[Capability] = ()
    unless: Sequence[Capability] = ()
    twice: bool = False

    def fill(self) -> Group:
        return self.group_of([self.case_of(draft) for draft in self.drafts()])

    def group_of(self, cases: Sequence[Case]) -> Group:
        names = [self.name, *(case.name for case in cases)]
        if not cases or len(set(names[1:])) < len(cases) or not all(map(_NAME.fullmatch, names)):
            raise FaultyCase(f"{self.requirement.id}/{self.name} needs cases with distinct, plain names")
        unless = frozenset(capability.name for capability in self.unless)
        return Group(self.requirement, self.operation, self.name, self.hunts, cases, unless, self.twice)

    def case_of(self, draft: Draft) -> Case:
        expectation = draft.intent
        if isinstance(expectation, str):
            with staged(self.operation, draft.arguments) as arguments:
                blamed, expectation = self.operation.expect(arguments)
            refused = isinstance(expectation, Refusal) and blamed is self.requirement
            if not (permitted_by(expectation) if draft.intent == "accepts" else refused):
                raise FaultyCase(
                    f"{self.requirement.id}/{self.name}/{draft.name} says '{draft.intent}', "
                    f"but the oracle gives {expectation!r:.200} under {blamed.id}"
                )
        needs = frozenset(capability.name for capability in (*self.needs, *draft.capabilities))
        case = make_case(self.operation, draft.name, draft.arguments, expectation, needs)
        return replace(case, drawn_from=draft.drawn_from)


def family(
    requirement: Requirement,
    operation: Operation,
    *,
    hunts: str,
    needs: Sequence[Capability] = (),
    unless: Sequence[Capability] = (),
    twice: bool = False,
) -> Callable[[Callable[[], Iterable[Draft]]], Family]:
    """Declare a family named after its function. A module-level list of `Family` declares several."""

    def declare(drafts: Callable[[], Iterable[Draft]]) -> Family:
        name = drafts.__name__.replace("_", "-")
        return Family(requirement, operation, name, hunts, drafts, needs, unless, twice)

    return declare


@contextmanager
def staged(operation: Operation, arguments: Arguments) -> Iterator[Arguments]:
    """The arguments, with datasets and output folders put on disk as a target would meet them."""
    if not touches_disk(operation):
        yield arguments
        return
    with tempfile.TemporaryDirectory(prefix="conformance-") as scratch:
        datasets = {name: value for name, value in arguments.items() if isinstance(value, Dataset)}
        yield {**arguments, **stage(operation, datasets, Path(scratch))}


def touches_disk(operation: Operation) -> bool:
    return any(kind in (wire.DATASET, wire.OUTPUT) for kind in operation.parameters.values())


def stage(operation: Operation, datasets: Arguments, scratch: Path) -> dict[str, str]:
    """Return the path of each `dataset` and `output` parameter, made below `scratch`."""
    paths = {name: str(dataset.copy_into(scratch / name)) for name, dataset in datasets.items()}
    for name, kind in operation.parameters.items():
        if kind == wire.OUTPUT:
            (scratch / name).mkdir(parents=True)
            paths[name] = str(scratch / name)
    return paths
