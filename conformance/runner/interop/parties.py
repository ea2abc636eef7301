"""The targets of one job, each with its own interpreter and a name that no other has."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from conformance.errors import CannotRun
from conformance.runner.claims import Claims
from conformance.runner.delivery import Courier
from conformance.suite.engine.operation import Operation

_OURS = ("exact", "fast")
"""They need the kit's own environment."""


@dataclass(frozen=True, eq=False)
class Party:
    name: str
    """From its handshake and without the version, since a baseline pins it."""
    label: str
    """As written after `--target`."""
    claims: Claims
    courier: Courier

    def offers(self, operations: Iterable[Operation]) -> bool:
        return any(each.name in self.claims.entries for each in operations)


def distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets `#2`, `#3` and so on."""
    found: list[str] = []
    for name in names:
        candidates = (name, *(f"{name}#{number}" for number in range(2, len(found) + 2)))
        found.append(next(each for each in candidates if each not in found))
    return found


def interpreters(targets: Sequence[str], pythons: Sequence[str]) -> list[str | None]:
    """For each target. `TARGET=EXE` is for that one, and a bare `EXE` for the others that are not ours."""
    labels = distinct(targets)
    chosen: dict[str | None, str] = {}
    for text in pythons:
        label = max((each for each in labels if text.startswith(f"{each}=")), key=len, default=None)
        if label is None and "=" in text and not shutil.which(text):
            raise CannotRun(
                f"--python {text} names no target. Before the =, write one of {', '.join(labels)}."
            )
        if label in chosen:
            raise CannotRun(
                f"--python is given twice for {label or 'all targets'}. "
                f"Say which target each is for, as in --python {labels[-1]}=EXE."
            )
        chosen[label] = text.removeprefix(f"{label}=") if label else text
    return [
        chosen.get(label, None if target in _OURS else chosen.get(None))
        for target, label in zip(targets, labels, strict=True)
    ]
