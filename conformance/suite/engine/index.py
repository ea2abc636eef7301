"""What the suite holds and where, so that a run of a few cases loads only those.

`index.jsonl` is derived from the declarations and the vectors, by `conformance vectors update`.
"""

import importlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from conformance import wire
from conformance.suite.engine.case import Group
from conformance.suite.engine.large import LargeFamily
from conformance.suite.engine.operation import Capability, Operation, Profile
from conformance.suite.engine.profiles import PROFILES
from reference.discovery import held_by

INDEX = Path(__file__).with_name("index.jsonl")
_PROFILES = {profile.name: profile for profile in PROFILES}


class Signature(NamedTuple):
    """An operation without its code."""

    name: str
    profile: Profile
    optional: bool
    parameters: Mapping[str, wire.Type]
    result: wire.Type
    module: str


class Heading(NamedTuple):
    """A group without its cases."""

    requirement: str
    name: str
    operation: str
    profile: Profile
    unless: frozenset[str]
    counts: Mapping[frozenset[str], int]
    """How many cases need each set of capabilities."""
    module: str = ""
    """In the index, where a large family is declared."""

    @classmethod
    def of(cls, group: Group) -> "Heading":
        operation, counts = group.operation, Counter(case.needs for case in group.cases)
        return cls(group.requirement.id, group.name, operation.name, operation.profile, group.unless, counts)

    @property
    def id(self) -> str:
        return f"{self.requirement}/{self.name}"


@cache
def _lines() -> list[dict[str, Any]]:
    return list(map(json.loads, INDEX.read_text("utf-8").splitlines()))


def _rows(kind: str) -> Iterator[dict[str, Any]]:
    return (line[kind] for line in _lines() if kind in line)


@cache
def signatures() -> Mapping[str, Signature]:
    """By name, in the order of the profiles."""
    found = (Signature(**row)._replace(profile=_PROFILES[row["profile"]]) for row in _rows("operation"))
    return {each.name: each for each in found}


def signatures_of(profile: Profile) -> list[Signature]:
    return [each for each in signatures().values() if each.profile is profile]


@cache
def capabilities() -> Mapping[str, Capability]:
    return {row["name"]: Capability(**row) for row in _rows("capability")}


def headings() -> list[Heading]:
    """Those of the stored groups, then those of the large ones."""
    return [
        Heading(
            row["requirement"],
            row["name"],
            row["operation"],
            signatures()[row["operation"]].profile,
            frozenset(row.get("unless", ())),
            {frozenset(needs.split()): count for needs, count in row["cases"].items()},
            row.get("module", ""),
        )
        for row in _rows("group")
    ]


@cache
def operation_named(name: str) -> Operation:
    module = importlib.import_module(signatures()[name].module)
    return next(each for each in held_by(module, Operation) if each.name == name)


def large_groups_of(chosen: Sequence[Heading]) -> list[Group]:
    """In outline."""
    return [
        family.outline()
        for heading in chosen
        if heading.module
        for family in held_by(importlib.import_module(heading.module), LargeFamily)
        if (family.requirement.id, family.name, family.operation.name) == heading[:3]
    ]
