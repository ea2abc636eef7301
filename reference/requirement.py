"""A normative statement, and the refusals that point at one."""

import re
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum

from reference.units import Unit

_ID = re.compile(r"[a-z]+/[a-z0-9.]+/[a-z0-9]+(-[a-z0-9]+)*")


class Level(StrEnum):
    """How much a breach weighs."""

    MUST = "must"  # an error
    SHOULD = "should"  # a warning
    MAY = "may"  # a note: the text permits it or is silent


class Basis(StrEnum):
    """Where a requirement's authority comes from."""

    SPEC = "spec"  # the text says so
    READING = "reading"  # our stated reading of a gap in the text
    CONVENTION = "convention"  # the real writer does so


@dataclass(frozen=True)
class Requirement:
    """One statement, declared once as a module constant in a `requirements` package."""

    id: str
    """`<spec>/<section>/<slug>`. Users store ids in baselines, so one never changes."""
    statement: str
    """What must hold, in one or two sentences."""
    _: KW_ONLY
    why: str
    """What goes wrong for a user when it does not hold."""
    fix_data: str = ""
    """For data that breaks it: what to rebuild or upload again, and whether anything is lost."""
    fix_code: str = ""
    """For an implementation that breaks it: what to change."""
    level: Level = Level.MUST
    basis: Basis = Basis.SPEC
    must_refuse: bool = False
    """Whether input that breaks it has to be refused. If not, a reader may be lenient."""
    unobservable: str | None = None
    """Why no case or rule can check it from outside."""

    def __post_init__(self) -> None:
        if not _ID.fullmatch(self.id):
            raise ValueError(f"{self.id!r} is not of the form <spec>/<section>/<slug>")

    @property
    def spec(self) -> str:
        return self.id.split("/")[0]

    @property
    def section(self) -> str:
        return self.id.split("/")[1]


class Rejected(ValueError):
    """The input breaks `requirement`."""

    def __init__(
        self,
        requirement: Requirement,
        message: str,
        expected: object = None,
        actual: object = None,
        offset: int | None = None,
        unit: Unit | None = None,
    ) -> None:
        super().__init__(requirement, message, expected, actual, offset)
        self.requirement = requirement
        self.message = message
        self.expected = expected
        self.actual = actual
        self.unit = unit
        self.offset = offset
        """The byte at fault, counted from the start of the buffer that was being read."""

    def __str__(self) -> str:
        return f"{self.message} [{self.requirement.id}]"


class Unsupported(Rejected):
    """The input may be sound, but is of a version or capability that this reference does not read."""
