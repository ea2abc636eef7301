"""What a target can be asked to do, and how its answer is judged."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any

from conformance import wire
from conformance.suite.engine.block import Block
from conformance.suite.engine.expectation import Expectation, OneOf, Refusal, Survival, Value
from reference.requirement import Rejected, Requirement
from reference.units import Unit

Arguments = Mapping[str, Any]
"""Python values by parameter name."""


@dataclass(frozen=True)
class Profile:
    """Operations that get one verdict together."""

    name: str
    summary: str


@dataclass(frozen=True)
class Capability:
    """Something that a target may have or lack across operations, such as a latitude convention."""

    name: str
    summary: str
    optional: bool = False
    """An optional one is never assumed, and a profile can pass without it."""


@dataclass(frozen=True)
class Trial:
    """One answer to judge, in Python values."""

    arguments: Arguments
    """A dataset is given as the path that the target saw."""
    permitted: Sequence[Any]
    """The expected value, or each of the permitted ones."""
    actual: Any
    output: Mapping[str, bytes]
    """The files that the target wrote, if the operation has an `output` parameter."""
    checked: set[str] = field(default_factory=set)
    """The judge adds the ids of the requirements that the validator applied to the output."""


@dataclass(frozen=True)
class Miss:
    """How an answer is wrong."""

    message: str
    _: KW_ONLY
    requirement: Requirement | None = None
    """The requirement to blame, if not the case's own."""
    expected: object = None
    actual: object = None
    """These replace the whole values in the report, where a part says more."""
    unit: Unit | None = None
    size: float = 0
    """The largest misses are shown first."""
    picture: Mapping[str, Any] = field(default_factory=dict)
    """See `conformance.report.findings.Sample.picture`."""


@dataclass(frozen=True)
class Fetch:
    """One request that a target made for a served dataset."""

    key: str
    """Relative to the dataset. A path outside it starts with a slash."""
    spans: Sequence[range]
    """The bytes asked for: none for HEAD or a missing object, and all of them without a Range header."""
    sent: int = 0
    """How many of them were sent before the target hung up."""


@dataclass(frozen=True)
class Domain:
    """The arguments that a summary allows. No result is demanded for others, and `fuzz` sends none."""

    holds: Callable[..., bool]
    """Takes the arguments by name."""
    requirement: Requirement
    """What other arguments are refused or filed under."""


@dataclass(frozen=True)
class Modelled:
    """A generated case of a dataset operation, whose answer comes from a model and not from the oracle."""

    arguments: Arguments
    """With a `Dataset` for each `dataset` parameter, and no `output`."""
    result: Any = None
    needs: Sequence[Capability] = ()
    """What the dataset needs, beyond what `Operation.needs` says of the arguments."""


@dataclass(frozen=True, eq=False)
class Operation:
    """Declared once, as a module constant under `conformance.suite`."""

    name: str
    """A Python identifier without a double underscore."""
    summary: str
    """All that an implementer needs to know to write it."""
    _: KW_ONLY
    profile: Profile
    requirement: Requirement
    """What generated cases are filed under."""
    parameters: Mapping[str, wire.Type]
    result: wire.Type
    oracle: Callable[..., Any]
    """Takes the arguments in order, and returns the result or raises `Rejected`."""
    optional: bool = False
    """A profile can pass without an optional operation."""
    domain: Domain | None = None
    """Where the summary rules some arguments out. The oracle and `classify` need not check for those."""
    permitted: Callable[..., Sequence[Any]] | None = None
    """Where the text leaves a choice: takes the same arguments and returns every right result."""
    choice: str = ""
    """The name of that choice."""
    judge: Callable[[Trial], Miss | None] | None = None
    """Replaces the test for equality. It must survive any value of the result's type."""
    audit: Callable[[Arguments, Sequence[Fetch]], Miss | None] | None = None
    """Judges the requests, after a refusal too. The target is given a URL on loopback, and this the path."""
    comparison: str = "The result must equal the expected value."
    """How to judge, for people who use the vectors without the runner."""
    generate: Callable[[Random], Arguments] | None = None
    """Draws arguments aimed at the edges. Hypothesis drives and shrinks it through `strategies.randoms`."""
    generate_dataset: Callable[[Random, frozenset[str]], Modelled] | None = None
    """In place of `generate`: draws a valid case for a target with these capabilities. See `forge.draws`."""
    generate_block: Callable[[Random, int, frozenset[str]], Block] | None = None
    """Draws so many valid cases at once, for a target with these capabilities."""
    needs: Callable[[Arguments], Sequence[Capability]] = lambda arguments: ()
    """The capabilities without which these arguments are not sent."""
    classify: Callable[[Arguments], tuple[Requirement, Expectation] | None] = lambda arguments: None
    """Overrides `expect` for arguments on which the oracle has an answer but the text demands none."""
    picture: Callable[[Arguments], Mapping[str, Any]] = lambda arguments: {}
    """What a report can draw of any failing case; a `Miss` may add to it."""

    @property
    def has_generator(self) -> bool:
        return bool(self.generate or self.generate_dataset)

    def ruled_out_by(self, arguments: Arguments) -> Requirement | None:
        return self.domain.requirement if self.domain and not self.domain.holds(**arguments) else None

    def answer(self, *ordered: Any) -> Any:
        """The target `exact`: the oracle, and a named refusal where it breaks outside the domain."""
        try:
            return self.oracle(*ordered)
        except Rejected:
            raise
        except Exception:
            if broken := self.ruled_out_by(dict(zip(self.parameters, ordered, strict=True))):
                raise Rejected(broken, f"the summary of {self.name} rules out these arguments") from None
            raise

    def expect(self, arguments: Arguments) -> tuple[Requirement, Expectation]:
        """Ask the oracle what the specification demands for these arguments, and under which requirement."""
        if broken := self.ruled_out_by(arguments):
            return broken, Survival()
        ordered = [arguments[name] for name in self.parameters]
        try:
            if special := self.classify(arguments):
                return special
            results = self.permitted(*ordered) if self.permitted else [self.oracle(*ordered)]
        except Rejected as refusal:
            return refusal.requirement, Refusal() if refusal.requirement.must_refuse else Survival()
        forms = tuple(wire.encode(self.result, result) for result in results)
        return self.requirement, Value(forms[0]) if len(forms) == 1 else OneOf(self.choice, forms)
