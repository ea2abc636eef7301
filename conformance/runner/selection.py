"""Which cases a run holds: stored ones that match `--only`, and ones given in full by `--case`."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import translate

from conformance import wire
from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.suite.engine.case import Case, Group, make_case
from conformance.suite.engine.family import touches_disk
from conformance.suite.engine.index import Heading, operation_named, signatures
from conformance.suite.engine.operation import Operation, Profile
from conformance.text import suggestion
from reference.jsontext import parse_json


def select(groups: Sequence[Group], patterns: Sequence[str]) -> list[Group]:
    """Keep the cases that a pattern matches: by id, by any leading part of it, by operation or by profile."""
    if not patterns:
        return list(groups)
    kept: dict[int, set[str]] = {}
    for pattern in patterns:
        matches = re.compile(translate(pattern.rstrip("/"))).match
        hit = False
        for index, group in enumerate(groups):
            whole = any(map(matches, _names(group.id, group.operation.name, group.operation.profile)))
            if names := {case.name for case in group.cases if whole or matches(group.id_of(case))}:
                kept.setdefault(index, set()).update(names)
                hit = True
        if not hit:
            raise CannotRun(_no_match(pattern, groups))
    return [
        replace(group, cases=[case for case in group.cases if case.name in kept[index]])
        for index, group in enumerate(groups)
        if index in kept
    ]


def candidates(headings: Sequence[Heading], pattern: str) -> list[Heading]:
    """The groups in which `select` may find a case, as far as can be told without their cases."""
    pattern = pattern.rstrip("/")
    matches, (start, *wild) = re.compile(translate(pattern)).match, re.split(r"[*?[]", pattern)
    return [
        each
        for each in headings
        if start.startswith(f"{each.id}/")
        or (wild and each.id.startswith(start))
        or any(map(matches, _names(each.id, each.operation, each.profile)))
    ]


def _names(group_id: str, operation: str, profile: Profile) -> list[str]:
    """What a pattern may match to choose a whole group."""
    parts = group_id.split("/")
    return [*("/".join(parts[:end]) for end in range(1, len(parts) + 1)), operation, profile.name]


def _no_match(pattern: str, groups: Sequence[Group]) -> str:
    if pattern in requirements():
        return f"--only {pattern} names a requirement that has no case. See: conformance explain {pattern}"
    hint = suggestion(pattern, [*{group.requirement.id for group in groups}, *signatures()])
    return f"--only {pattern} matches no case.{hint or ' `conformance explain` lists the ids.'}"


def case_argument(operation: Operation, case: Case) -> str:
    """The inverse of `given`."""
    return f"{operation.name} {json.dumps(case.input, separators=(',', ':'))}"


def given(argument: str, number: int) -> Group:
    """Make a case of `OPERATION {JSON input}`, with what the oracle expects of it."""
    name, _, text = argument.strip().partition(" ")
    if name not in signatures():
        raise CannotRun(f"--case names {name}, which is no operation.{suggestion(name, signatures())}")
    operation = operation_named(name)
    if touches_disk(operation):
        raise CannotRun(f"--case cannot give {name} its files. Choose a stored case with --only.")
    signature = wire.record(**operation.parameters)
    try:
        arguments = wire.decode(signature, parse_json(text.encode(errors="replace")))
        requirement, expectation = operation.expect(arguments)
    except (ValueError, ArithmeticError) as error:
        raise CannotRun(
            f"Cannot use --case {name}: {error}. Its input is {wire.name_of(signature)}."
        ) from None
    case = make_case(operation, str(number), arguments, expectation)
    return Group(requirement, operation, f"given.{name}", "", [case], stored=False)
