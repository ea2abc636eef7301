"""Saves failing cases that nobody wrote as vectors, which `conformance run --vectors` replays."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from conformance.suite.engine import vectors
from conformance.suite.engine.case import Group
from reference.files import write_folder


def named(group: Group, prefix: str) -> Group:
    """Name a group of one case, and its datasets, after their content."""
    (case,) = group.cases
    content = hashlib.sha256(json.dumps([group.operation.name, case.input]).encode())
    for key, data in (item for each in case.datasets.values() for item in sorted(each.files().items())):
        content.update(key.encode() + hashlib.sha256(data).digest())
    name = content.hexdigest()[:12]
    datasets = {
        key: replace(each, name=f"{name}/{key}{Path(each.name).suffix}")
        for key, each in case.datasets.items()
    }
    given = {**case.input, **{key: each.key for key, each in datasets.items()}}
    return replace(group, name=f"{prefix}.{name}", cases=[replace(case, input=given, datasets=datasets)])


def save(groups: Iterable[Group], parent: Path) -> Path:
    """Write `named` groups into a new folder below `parent`, and return it."""
    by_id = {group.id: group for group in groups}
    folder = parent / hashlib.sha256(" ".join(sorted(by_id)).encode()).hexdigest()[:12]
    files: dict[str, bytes] = {}
    for operation in {group.operation for group in by_id.values()}:
        files |= vectors.render(operation, [each for each in by_id.values() if each.operation is operation])
    if not folder.exists():
        write_folder(folder, files)
    return folder
