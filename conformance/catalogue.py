"""The requirements that a finding can name: those of the specifications, and the harness's own."""

from collections.abc import Mapping
from functools import cache

from reference.catalogue import SPECIFICATIONS, catalogue
from reference.requirement import Basis, Requirement

ONLY_REPLIES = Requirement(
    "protocol/target/only-replies",
    "A target writes exactly one line to standard output for each request, and nothing else.",
    why="Other output can be taken for an answer. Logs belong on standard error.",
    fix_code="Send logs, and whatever the library prints, to standard error.",
    basis=Basis.CONVENTION,
)
ANSWERS = Requirement(
    "protocol/target/answers",
    "A target answers every request, whatever it was asked before and however the cases are batched.",
    why="A crash or hang that no single case explains comes from state that is kept between calls, "
    "or from the adapter itself.",
    fix_code="Run again with --transcript FILE to see the last requests, and look for state that is kept "
    "between calls or a reply that is not flushed.",
    basis=Basis.CONVENTION,
)
REQUIRED_PROFILE = Requirement(
    "protocol/config/required-profile",
    "A target declares every operation and capability of each profile that its conformance.toml requires.",
    why="Otherwise dropping a failing operation would turn a gate green.",
    fix_code="Implement and declare what the target lacks, or take the profile out of those that "
    "conformance.toml requires.",
    basis=Basis.CONVENTION,
)


@cache
def requirements() -> Mapping[str, Requirement]:
    own = (value for value in globals().values() if isinstance(value, Requirement))
    return {**catalogue(), **{requirement.id: requirement for requirement in own}}


def clause(requirement: Requirement) -> str:
    """Where to read it: `mortie 1.x §11.3`."""
    if requirement.spec not in SPECIFICATIONS:
        return "the adapter protocol"
    title, section = SPECIFICATIONS[requirement.spec], requirement.section
    return f"{title} §{section}" if section[0].isdigit() else f"{title}, {section}"
