"""Writes the index of the suite."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from conformance.suite.engine import registry, vectors
from conformance.suite.engine.case import Group
from conformance.suite.engine.index import INDEX, Heading
from conformance.suite.engine.large import LargeFamily
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.shipped import SHIPPED
from reference.discovery import held_by
from reference.files import write_file


def update_index() -> None:
    write_file(INDEX, index_text().encode())


def index_text() -> str:
    """One thing a line, so that a change is a short diff."""
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in _lines())


def _lines() -> Iterator[dict[str, Any]]:
    operations, homes = registry.operations(), _homes()
    for each in operations.values():
        head = {"name": each.name, "profile": each.profile.name, "optional": each.optional}
        types = {"parameters": each.parameters, "result": each.result}
        yield {"operation": head | types | {"module": homes[id(each)]}}
    for capability in registry.capabilities().values():
        yield {"capability": asdict(capability)}
    for each in operations.values():
        path = SHIPPED / vectors.key_of(each)
        # Read without the old index, which may not know the operation yet.
        for group in vectors.groups_in(json.loads(path.read_bytes()), each) if path.exists() else ():
            yield {"group": _row(group)}
    for family in registry.large_families():
        yield {"group": _row(family.outline()) | {"module": homes[id(family)]}}


def _homes() -> dict[int, str]:
    """A module enters `sys.modules` anew when it is complete, and so before those that import from it."""
    homes: dict[int, str] = {}
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{registry.SUITE}."):
            for each in (*held_by(module, Operation), *held_by(module, LargeFamily)):
                homes.setdefault(id(each), name)
    return homes


def _row(group: Group) -> dict[str, Any]:
    heading = Heading.of(group)
    return {
        "requirement": heading.requirement,
        "name": heading.name,
        "operation": heading.operation,
        **({"unless": sorted(heading.unless)} if heading.unless else {}),
        "cases": {" ".join(sorted(needs)): count for needs, count in heading.counts.items()},
    }
