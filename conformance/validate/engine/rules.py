"""The one way to write a rule: a decorated method of its subject, which yields its verdicts.

    @dataclass
    class Pack(Subject):
        findings: Findings
        place: str
        data: bytes
        stated: int

        @rule(MAGIC, MAGIC_KIND, blocks="The tiles of a pack that is not one.")
        def magic(self) -> Verdicts:
            self.version = read_magic(self.data)  # A reference decoder, which raises Rejected.
            yield PASSED

        @rule(PACK_LENGTH)
        def length(self) -> Verdicts:
            actual = len(self.data)
            yield Check(actual != self.stated, "the pack has another length", self.stated, actual)

    Pack(findings, key, data, stated).apply()

`apply` runs the rules of the class from top to bottom, so a rule may leave on `self` what later ones need.
A requirement counts as checked only when a rule gives a verdict on it. A rule that does not apply yields
nothing; one that applies and cannot run yields a `Skip`, or raises `Blocked` to stop the later ones too.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, TypeAlias, TypeVar

from conformance.report.findings import Findings, Sample, Severity
from reference.discovery import modules_of
from reference.requirement import Rejected, Requirement, Unsupported
from reference.units import Unit

T = TypeVar("T")


@dataclass(slots=True)
class Check:
    """One comparison that was made, and what to say if it failed."""

    broken: Any
    """True or false; for a subject of many things, a mask of them."""
    message: str = ""
    expected: Any = None
    actual: Any = None
    _: KW_ONLY
    unit: Unit | None = None
    of: Requirement | None = None
    """Which of the rule's requirements this is about; by default all."""
    things: int | None = None
    """How many things this counts as checked; by default the subject's. 0 for one more fault of the same."""
    times: int = 1
    """How many breaches the finding stands for."""
    tiles: int = 1
    """How many tiles share the blob at fault."""
    severity: Severity | None = None
    at: Any = None
    """Where, if not at the subject's own place."""
    picture: Mapping[str, Any] | None = None


@dataclass(slots=True)
class Skip:
    """What was not checked and why. Name its kind, not its place: equal texts are counted together."""

    why: str
    times: int = 1


class Blocked(Exception):
    """Stops a subject's rules. Its text, if it has one, lists the rest as not run."""


PASSED = Check(False)
"""A decoder has accepted the input, and so has checked each of the rule's requirements."""

Verdict: TypeAlias = Check | Skip | Rejected
"""A `Rejected` that is yielded is a fault that the rule reads past. One that is raised ends the rule."""
Verdicts: TypeAlias = Iterator[Verdict]


@dataclass(eq=False)
class Rule:
    check: Callable[[Any], Verdicts]
    requirements: tuple[Requirement, ...]
    blocks: str | None
    off: tuple[Requirement, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.check.__module__.rpartition('.')[2]}.{self.check.__qualname__}"


def rule(
    *requirements: Requirement, blocks: str | None = None
) -> Callable[[Callable[[Any], Verdicts]], Rule]:
    """With `blocks`, a refusal stops the subject's later rules, and that text lists them as not run."""
    return lambda check: Rule(check, requirements, blocks)


class Subject:
    """Something that rules judge. Override `record` and `refuse` to place findings in another way."""

    rules: ClassVar[tuple[Rule, ...]] = ()
    findings: Findings

    def __init_subclass__(cls) -> None:
        cls.rules = (*cls.rules, *(each for each in vars(cls).values() if isinstance(each, Rule)))

    def apply(self, things: int = 1) -> bool:
        """Run the rules on this subject, which is so many `things`. Return whether none was blocked."""
        for each in self.rules:
            try:
                for verdict in self.verdicts(each):
                    self._take(each, verdict, things)
            except Unsupported:
                raise
            except Rejected as refusal:
                if refusal.requirement not in each.off:
                    self.findings.check(refusal.requirement, count=min(things, 1))
                self._take(each, refusal, things)
                if each.blocks is not None:
                    return self._stop(each.blocks)
            except Blocked as blocked:
                return self._stop(str(blocked))
        return True

    def verdicts(self, rule: Rule) -> Iterable[Verdict]:
        return rule.check(self)

    def record(self, requirement: Requirement, check: Check) -> None:
        if check.broken:
            sample = Sample(
                check.at or self._place,
                check.message,
                expected=check.expected,
                actual=check.actual,
                unit=check.unit,
                tiles=check.tiles,
                picture=check.picture or {},
            )
            self.findings.add(requirement, sample, check.severity, check.times)

    def refuse(self, refusal: Rejected) -> None:
        self.findings.add_refusal(self._place, refusal)

    @property
    def _place(self) -> str:
        return str(self.place)  # type: ignore[attr-defined]  # a field or a property, as the subject likes

    def _take(self, rule: Rule, verdict: Verdict, things: int) -> None:
        if isinstance(verdict, Check):
            count = things if verdict.things is None else verdict.things
            for requirement in (verdict.of,) if verdict.of else rule.requirements:
                if requirement not in rule.off:
                    self.findings.checked[requirement.id] += count
                    if verdict.broken is not False:
                        self.record(requirement, verdict)
        elif isinstance(verdict, Skip):
            self.findings.skip(verdict.why, verdict.times)
        elif verdict.requirement not in rule.off:
            self.refuse(verdict)

    def _stop(self, why: str) -> bool:
        if why:
            self.findings.skip(why)
        return False


def reported(
    decode: Callable[[Callable[[Rejected], None]], T], first: Requirement | None = None
) -> Generator[Verdict, None, T]:
    """Call a decoder that reports the faults it can read past: `value = yield from reported(decoder)`.

    If it checks `first` before all else, then a refusal for another reason shows that `first` was met.
    """
    verdicts: list[Verdict] = []
    try:
        return decode(verdicts.append)
    except Rejected as refusal:
        if first and refusal.requirement is not first:
            verdicts.append(Check(False, of=first))
        raise
    finally:
        yield from verdicts


def passed(*requirements: Requirement) -> Verdicts:
    """Like `PASSED`, where the input made a decoder check only some of the rule's requirements."""
    return (Check(False, of=requirement) for requirement in requirements)


def starting_with(first: Requirement, decode: Callable[[], T]) -> Generator[Verdict, None, T]:
    """`reported`, for a decoder that only raises."""
    return reported(lambda _: decode(), first)


def rules_of(package: str) -> list[Rule]:
    """Every rule of a validator, such as `conformance.validate.stt`."""
    values = (value for module in modules_of(package) for value in vars(module).values())
    subjects = (value for value in values if isinstance(value, type) and issubclass(value, Subject))
    return list(dict.fromkeys(each for subject in subjects for each in subject.rules))


def claimed_by(package: str) -> set[Requirement]:
    """The requirements that a validator says it checks."""
    return {requirement for each in rules_of(package) for requirement in each.requirements}


@contextmanager
def switched_off(rule: Rule, *requirements: Requirement) -> Iterator[None]:
    """Discard, in this process, a rule's verdicts on these requirements, or on all of its own."""
    rule.off = requirements or rule.requirements
    try:
        yield
    finally:
        rule.off = ()
