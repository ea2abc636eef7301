"""The text of `conformance explain`. It reads the vectors as plain JSON, so that it answers at once."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from conformance import wire
from conformance.catalogue import clause, requirements
from conformance.errors import CannotRun
from conformance.suite.engine.profiles import PROFILES
from conformance.suite.engine.shipped import files_in
from conformance.text import counted, suggestion
from reference.requirement import Basis, Level, Requirement

LEVELS = {
    Level.MUST: "a breach is an error",
    Level.SHOULD: "a breach is a warning",
    Level.MAY: "what happens is reported as a note",
}
BASES = {
    Basis.SPEC: "the text says so",
    Basis.READING: "our reading of a gap in the text",
    Basis.CONVENTION: "a convention, which the text does not demand",
}


@cache
def stored_operations() -> dict[str, dict[str, Any]]:
    documents = (json.loads(path.read_bytes()) for path in files_in())
    return {document["operation"]: document for document in documents}


def signature(document: dict[str, Any]) -> str:
    parameters = ", ".join(f"{name}: {wire.name_of(kind)}" for name, kind in document["parameters"].items())
    return f"{document['operation']}({parameters}) -> {wire.name_of(document['result'])}"


def explain(name: str | None) -> str:
    return "\n".join(_overview() if name is None else _lines(name))


def _lines(name: str) -> Iterator[str]:
    profiles = [profile.name for profile in PROFILES]
    requirement = requirements().get("/".join(name.split("/")[:3]))
    if requirement:
        yield from _requirement(requirement)
    elif name in stored_operations():
        yield from _operation(stored_operations()[name])
    elif name in profiles:
        yield from (signature(each) for each in stored_operations().values() if each["profile"] == name)
    elif found := [key for key in requirements() if fnmatchcase(key, name) or key.startswith(f"{name}/")]:
        for key in found:
            yield from (key, _wrapped(requirements()[key].statement))
    else:
        hint = suggestion(name, [*requirements(), *stored_operations(), *profiles])
        raise CannotRun(
            f"{name} is no requirement, operation or profile.{hint or ' `conformance explain` lists them.'}"
        )


def _overview() -> Iterator[str]:
    yield "Profiles (conformance explain PROFILE lists the operations):"
    yield from (f"  {profile.name:<15}{profile.summary}" for profile in PROFILES)
    yield "\nSections (conformance explain SECTION lists the requirements):"
    for section, count in Counter(key.rpartition("/")[0] for key in requirements()).items():
        yield f"  {section:<22}{counted(count, 'requirement')}"


def _requirement(requirement: Requirement) -> Iterator[str]:
    yield f"{requirement.id}  [{clause(requirement)}]"
    yield _wrapped(requirement.statement)
    yield _wrapped(f"Why: {requirement.why}")
    yield _wrapped(f"Level: {requirement.level}; {LEVELS[requirement.level]}.")
    yield _wrapped(f"Basis: {BASES[requirement.basis]}.")
    if requirement.unobservable:
        yield _wrapped(f"Not checked: {requirement.unobservable}")
    for document in stored_operations().values():
        for group in (each for each in document["groups"] if each["requirement"] == requirement.id):
            yield f"\n{group['name']}: {counted(len(group['cases']), 'case')} of {document['operation']}"
            yield _wrapped(f"Hunts: {group['hunts']}")
            yield _example(group["cases"][0])


def _operation(document: dict[str, Any]) -> Iterator[str]:
    yield f"{signature(document)}  [profile {document['profile']}]"
    yield _wrapped(document["summary"])
    yield _wrapped(document["comparison"])
    cases = [case for group in document["groups"] for case in group["cases"]]
    for kind in ("value", "refusal"):
        yield from [_example(case) for case in cases if case["expect"]["kind"] == kind][:1]
    yield "Requirements:"
    yield from (f"  {key}" for key in dict.fromkeys(group["requirement"] for group in document["groups"]))


def _example(case: dict[str, Any]) -> str:
    expect = case["expect"]
    outcome = json.dumps(expect["value"]) if expect["kind"] == "value" else expect["kind"]
    return f"  Example: {_short(json.dumps(case['input']))} -> {_short(outcome)}"


def _short(text: str) -> str:
    return text if len(text) <= 200 else text[:197] + "..."


def _wrapped(text: str) -> str:
    lines = text.splitlines()
    return "\n".join(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="  ") for line in lines)
