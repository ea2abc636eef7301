"""Every requirement of both specifications, by id."""

from collections.abc import Mapping
from functools import cache

from reference.discovery import declared_in
from reference.requirement import Requirement

SPECIFICATIONS = {"mortie": "mortie 1.x", "stt": "STT packed format 3"}


def reading_order(requirement: Requirement) -> tuple[str, list[str]]:
    """Sort key that follows the text: section 9 before 11.3, and numbered sections before named ones."""
    return requirement.spec, [part.zfill(3) for part in requirement.section.split(".")]


@cache
def catalogue() -> Mapping[str, Requirement]:
    """Return the requirements in the order of the texts."""
    found: dict[str, Requirement] = {}
    for spec in SPECIFICATIONS:
        declared = declared_in(f"reference.{spec}.requirements", Requirement)
        for requirement in sorted(declared, key=reading_order):
            if found.setdefault(requirement.id, requirement) is not requirement:
                raise ValueError(f"{requirement.id} is declared twice")
    return found
