"""Large cases in exported vectors, below `large/`.

Each operation has a file as usual, but a case there is only an outline that names the file with the rest.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from conformance.errors import CannotRun
from conformance.progress import Progress
from conformance.schemas import require_valid
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.shipped import LARGE, files_in
from reference.files import write_file
from reference.jsontext import parse_json
from reference.storage import NotAnObject, require_inside


def export(folder: Path, groups: Sequence[Group], progress: Progress) -> None:
    """Make each case in turn, and write it. The groups are in the order of their operations."""
    root = folder / LARGE
    progress.begin("large cases", sum(len(group.cases) for group in groups))
    for operation, found in groupby(groups, lambda group: group.operation):
        listed = []
        for group in found:
            outlines = []
            for case in group.cases:
                outlines.append(_write(root, group.id_of(case), case.made()))
                progress.advance(1)
            listed.append(vectors.group_text(group, outlines))
        write_file(root / vectors.key_of(operation), vectors.operation_text(operation, listed).encode())


def _write(root: Path, case_id: str, case: Case) -> str:
    """Return the case's outline."""
    datasets = {
        parameter: replace(each, name=f"{case_id}/{parameter}{Path(each.name).suffix}")
        for parameter, each in case.datasets.items()
    }
    for dataset in datasets.values():
        dataset.write(root / dataset.key)
    given = {**case.input, **{parameter: each.key for parameter, each in datasets.items()}}
    file = f"cases/{case_id}.json"
    write_file(root / file, vectors.case_text(replace(case, input=given)).encode())
    needs = {"needs": sorted(case.needs)} if case.needs else {}
    return json.dumps({"name": case.name, "size": case.size, "file": file, **needs})


def load(folder: Path) -> list[Group]:
    """The large cases that were exported into `folder`, if any, in outline."""
    root = folder / LARGE
    found = vectors.load_folder(root, _outline) if files_in(root) else []
    return [replace(group, large=True) for group in found]


def _outline(form: Mapping[str, Any], operation: Operation, root: Path) -> Case:
    if "file" not in form:
        raise ValueError(f"the large case {form['name']} names no file")
    require_inside(form["file"])
    outline = Case(form["name"], {}, Survival(), frozenset(form.get("needs", ())), size=form["size"])
    return replace(outline, make=partial(_read, outline, root / form["file"], operation, root))


def _read(outline: Case, path: Path, operation: Operation, root: Path) -> Case:
    try:
        form = parse_json(path.read_bytes())
        require_valid(form, vectors.SCHEMA, "case")
        vectors.check_types(form, operation)
        case = vectors.load_case(form, operation, root)
    except (OSError, ValueError, NotAnObject) as error:
        raise CannotRun(f"Cannot use the vectors in {path}: {error}. Export them again.") from None
    return replace(case, name=outline.name, needs=outline.needs, size=outline.size)
