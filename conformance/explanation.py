"""The text of `conformance explain`. It reads the vectors as plain JSON, and builds no case."""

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
from conformance.suite.engine import index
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
    Basis.SPEC: "the specification says so",
    Basis.READING: "our reading of a gap in the specification",
    Basis.CONVENTION: "a convention of the real writer, which the specification does not demand",
}
LINKS = {
    "mortie": ("https://github.com/espg/mortie/blob/main/docs/specification.md",),
    "stt": ("https://poopdeck.gl/spec", "https://github.com/BertCh/spatiotemporal-tiles"),
}
# The manual's pages on what the specifications leave out, by requirement id.
PAGES = {
    "mortie/[567][./]*": "docs/hive-layout.md",
    "stt/3[./]*": "docs/stt-manifest.md",
    "stt/metadata/*": "docs/stt-metadata.md",
    "stt/time/*": "docs/stt-time.md",
    "stt/payload/*": "docs/stt-payload.md",
    "stt/5.2*": "docs/stt-payload.md",
    "protocol/*": "docs/protocol.md",
}

Case = dict[str, Any]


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
        yield from _requirement(requirement, name)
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
    yield "\nSpecifications:"
    for spec, links in LINKS.items():
        yield from (f"  {spec:<8}{link}" for link in links)


def _requirement(requirement: Requirement, asked: str) -> Iterator[str]:
    yield f"{requirement.id}  [{clause(requirement)}]"
    yield _wrapped(requirement.statement)
    yield _wrapped(f"Why: {requirement.why}")
    for subject, fix in (("the data", requirement.fix_data), ("an implementation", requirement.fix_code)):
        if fix:
            yield _wrapped(f"To fix {subject}: {fix}")
    yield _wrapped(f"Level: {requirement.level}; {LEVELS[requirement.level]}.")
    yield _wrapped(f"Basis: {BASES[requirement.basis]}.")
    if requirement.unobservable:
        yield _wrapped(f"Not checked: {requirement.unobservable}")
    yield from _sources([requirement.id])
    for document in stored_operations().values():
        for group in (each for each in document["groups"] if each["requirement"] == requirement.id):
            cases = group["cases"]
            yield f"\n{group['name']}: {counted(len(cases), 'case')} of {document['operation']}"
            yield _wrapped(f"Hunts: {group['hunts']}")
            named = [case for case in cases if asked == f"{requirement.id}/{group['name']}/{case['name']}"]
            yield _example(min(named or cases, key=_blandness))
    for large in index.large_groups_of(
        [each for each in index.headings() if each.requirement == requirement.id]
    ):
        yield f"\n{large.name}: {counted(len(large.cases), 'large case')} of {large.operation.name}"
        yield _wrapped(f"Hunts: {large.hunts}")
        yield _wrapped(f"Made at run time: {_short(', '.join(case.name for case in large.cases))}")


def _operation(document: dict[str, Any]) -> Iterator[str]:
    yield f"{signature(document)}  [profile {document['profile']}]"
    yield _wrapped(document["summary"])
    yield _wrapped(document["comparison"])
    listed = [each.requirement for each in index.headings() if each.operation == document["operation"]]
    ids = list(dict.fromkeys(listed))
    yield from _sources(ids)
    cases = [case for group in document["groups"] for case in group["cases"]]
    for kind in ("value", "refusal"):
        yield from [_example(case) for case in cases if case["expect"]["kind"] == kind][:1]
    yield "Requirements:"
    yield from (f"  {key}" for key in ids)


def _sources(ids: list[str]) -> Iterator[str]:
    yield from (f"  Specification: {link}" for link in LINKS.get(ids[0].partition("/")[0], ()))
    pages = dict.fromkeys(page for key in ids for pattern, page in PAGES.items() if fnmatchcase(key, pattern))
    if pages:
        yield f"  In the kit's manual: {', '.join(pages)}"


def _blandness(case: Case) -> tuple[int, int]:
    """Least for the case that best shows what its group hunts. A group often starts with a valid control."""
    expect = case["expect"]
    signs_of_a_fault = [
        expect["kind"] == "refusal",
        expect.get("or_refusal", False),
        expect["kind"] == "survival",
        expect.get("value") is False,
    ]
    return [*signs_of_a_fault, True].index(True), _uses()[_datasets(case)]


def _datasets(case: Case) -> tuple[str, ...]:
    return tuple(each for each in case["input"].values() if str(each).startswith("datasets/"))


@cache
def _uses() -> Counter[tuple[str, ...]]:
    """How many groups read each dataset. One that many share is a control, made for none of them."""
    groups = (group for document in stored_operations().values() for group in document["groups"])
    return Counter(each for group in groups for each in set(map(_datasets, group["cases"])))


def _example(case: Case) -> str:
    return f"  Example ({case['name']}): {_short(json.dumps(case['input']))} -> {_outcome(case['expect'])}"


def _outcome(expect: dict[str, Any]) -> str:
    match expect["kind"]:
        case "value":
            return _short(json.dumps(expect["value"]))
        case "one-of":
            refusal = "a refusal, or " if expect.get("or_refusal") else ""
            return refusal + _short(" or ".join(map(json.dumps, expect["values"])))
        case "refusal":
            return "a refusal"
        case _:
            return "any answer or a refusal, but no crash or hang"


def _short(text: str) -> str:
    return text if len(text) <= 200 else text[:197] + "..."


def _wrapped(text: str) -> str:
    lines = text.splitlines()
    return "\n".join(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="  ") for line in lines)
