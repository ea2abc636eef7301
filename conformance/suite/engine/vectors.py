"""The golden vectors on disk: one JSON file per operation, and the datasets that its cases name."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from conformance import wire
from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.suite.engine import expectation
from conformance.suite.engine.case import DATASETS, Case, Dataset, Group
from conformance.suite.engine.index import operation_named, signatures
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.shipped import SHIPPED, files_in
from reference.jsontext import parse_json
from reference.storage import NotAnObject, require_inside

VECTORS_VERSION = 1
SCHEMA = SHIPPED / "vectors.schema.json"

CaseLoader = Callable[[Mapping[str, Any], Operation, Path], Case]


def key_of(operation: Operation) -> str:
    return f"{operation.requirement.spec}/{operation.name}.json"


def digest(folder: Path = SHIPPED) -> str:
    """Identifies a suite in a report."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in files_in(folder))).hexdigest()[:12]


def render(operation: Operation, groups: Sequence[Group]) -> dict[str, bytes]:
    """Return the operation's file and its datasets' files, keyed from the root of the vectors."""
    listed = (group_text(group, map(case_text, group.cases)) for group in groups)
    files = {key_of(operation): operation_text(operation, listed).encode()}
    for dataset in (each for group in groups for case in group.cases for each in case.datasets.values()):
        merge_files(files, dataset.files())
    return files


def operation_text(operation: Operation, groups: Iterable[str]) -> str:
    head = {
        "vectors_version": VECTORS_VERSION,
        "operation": operation.name,
        "profile": operation.profile.name,
        "summary": operation.summary,
        "parameters": operation.parameters,
        "result": operation.result,
        "comparison": operation.comparison,
    }
    return _ending_in_list(head, "groups", groups) + "\n"


def merge_files(files: dict[str, bytes], more: Mapping[str, bytes]) -> None:
    for key, data in more.items():
        if files.setdefault(key, data) != data:
            raise ValueError(f"two different datasets both give {key}")


def _ending_in_list(head: Mapping[str, Any], name: str, items: Iterable[str]) -> str:
    """One field or item a line, so that a changed case is a one-line diff."""
    fields = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    return f'{{{fields}"{name}": [\n' + ",\n".join(items) + "\n]}"


def group_text(group: Group, cases: Iterable[str]) -> str:
    head = {
        "requirement": group.requirement.id,
        "name": group.name,
        "level": group.requirement.level,
        "hunts": group.hunts,
        **({"unless": sorted(group.unless)} if group.unless else {}),
        **({"twice": True} if group.twice else {}),
    }
    return _ending_in_list(head, "cases", cases)


def case_text(case: Case) -> str:
    form = {"name": case.name, "input": case.input, "expect": expectation.to_json(case.expect)}
    if case.needs:
        form["needs"] = sorted(case.needs)
    return json.dumps(form, separators=(",", ":"), allow_nan=False)


def load(folder: Path = SHIPPED) -> list[Group]:
    """Read the groups in `folder`, in the order of the operations."""
    return list(_shipped()) if folder == SHIPPED else load_folder(folder)


def load_operations(names: Collection[str]) -> list[Group]:
    """Read the shipped groups of these operations alone."""
    return _load_files([path for path in files_in(SHIPPED) if path.stem in names], SHIPPED)


@cache
def _shipped() -> list[Group]:
    return load_folder(SHIPPED)


def load_folder(folder: Path, loader: CaseLoader | None = None) -> list[Group]:
    paths = files_in(folder)
    if not paths:
        raise CannotRun(f"{folder} holds no vectors. Make some with: conformance vectors export DIR")
    return _load_files(paths, folder, loader)


def _load_files(paths: Iterable[Path], folder: Path, loader: CaseLoader | None = None) -> list[Group]:
    groups = []
    for path in paths:
        try:
            groups += _load_file(path, folder, loader)
        except (OSError, ValueError, NotAnObject) as error:
            raise CannotRun(f"Cannot use the vectors in {path}: {error}. Export them again.") from None
    order = {name: index for index, name in enumerate(signatures())}
    return sorted(groups, key=lambda group: order[group.operation.name])


def _load_file(path: Path, folder: Path, loader: CaseLoader | None = None) -> list[Group]:
    if folder == SHIPPED:
        document = json.loads(path.read_bytes())
    else:
        document = parse_json(path.read_bytes())
        _check_foreign(document)
    if document["operation"] not in signatures():
        raise ValueError(f"this release has no operation {document['operation']}")
    return groups_in(document, operation_named(document["operation"]), folder, loader)


def groups_in(
    document: Any, operation: Operation, folder: Path = SHIPPED, loader: CaseLoader | None = None
) -> list[Group]:
    if unknown := {group["requirement"] for group in document["groups"]} - requirements().keys():
        raise ValueError(f"this release has no requirement {min(unknown)}")
    return [
        Group(
            requirements()[group["requirement"]],
            operation,
            group["name"],
            group["hunts"],
            [(loader or load_case)(case, operation, folder) for case in group["cases"]],
            frozenset(group.get("unless", ())),
            group.get("twice", False),
        )
        for group in document["groups"]
    ]


def load_case(form: Mapping[str, Any], operation: Operation, folder: Path) -> Case:
    if "input" not in form:
        raise ValueError(f"the case {form['name']} has no input")
    datasets = {}
    for name, kind in operation.parameters.items():
        if kind == wire.DATASET:
            key = form["input"][name]
            require_inside(key)
            if not (folder / key).exists():
                raise ValueError(f"the dataset {key} is missing")
            datasets[name] = Dataset(key.removeprefix(f"{DATASETS}/"), folder / key)
    expect = expectation.from_json(form["expect"])
    return Case(form["name"], form["input"], expect, frozenset(form.get("needs", ())), datasets)


def _check_foreign(document: Any) -> None:
    """Shipped vectors are checked by the tests; others may have been edited."""
    from conformance.schemas import require_valid, require_version

    require_version(document, "vectors_version", VECTORS_VERSION)
    require_valid(document, SCHEMA)
    if document["operation"] in signatures():
        operation = operation_named(document["operation"])
        for case in (case for group in document["groups"] for case in group["cases"] if "input" in case):
            check_types(case, operation)


def check_types(case: Mapping[str, Any], operation: Operation) -> None:
    sent = {name: kind for name, kind in operation.parameters.items() if kind != wire.OUTPUT}
    wire.decode(wire.record(**sent), case["input"])
    for value in expectation.permitted_by(expectation.from_json(case["expect"])):
        wire.decode(operation.result, value)
