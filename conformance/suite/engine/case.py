"""Cases as the runner and the vectors hold them: inputs and expectations in their JSON form."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from conformance import wire
from conformance.forge.sparse import Sparse, copy_file
from conformance.suite.engine.expectation import Expectation
from conformance.suite.engine.operation import Arguments, Operation
from reference.files import fill_folder, read_folder, write_file
from reference.requirement import Requirement

DATASETS = "datasets"


@dataclass(frozen=True)
class Dataset:
    """The argument of a `dataset` parameter."""

    name: str
    """Its path below `vectors/datasets`, such as `stt/points`. Cases may share one."""
    content: Mapping[str, bytes | Sparse] | bytes | Sparse | Path
    """A folder's files, one file's bytes, or the place where either is stored."""

    @property
    def key(self) -> str:
        return f"{DATASETS}/{self.name}"

    def files(self) -> Mapping[str, bytes]:
        """Its files, keyed from the root of the vectors. Only for small ones: this fills every hole."""
        content = self.content
        if isinstance(content, Path):
            content = read_folder(content) if content.is_dir() else content.read_bytes()
        if isinstance(content, bytes | Sparse):
            return {self.key: _filled(content)}
        return {f"{self.key}/{key}": _filled(data) for key, data in content.items()}

    def copy_into(self, folder: Path) -> Path:
        """Make a copy that a target is free to damage. Its name does not give the answer away."""
        path = folder / f"dataset{Path(self.name).suffix}"
        self.write(path)
        return path

    def write(self, path: Path) -> None:
        content = self.content
        if isinstance(content, bytes):
            write_file(path, content)
        elif isinstance(content, Sparse):
            content.write(path)
        elif not isinstance(content, Path):
            fill_folder(path, {key: data for key, data in content.items() if not isinstance(data, Sparse)})
            for key, data in content.items():
                if isinstance(data, Sparse):
                    data.write(path / key)
        elif content.is_dir():
            shutil.copytree(content, path, copy_function=copy_file)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            copy_file(content, path)


def _filled(data: bytes | Sparse) -> bytes:
    return data.read(0, len(data)) if isinstance(data, Sparse) else data


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    input: Mapping[str, Any]
    """Without `output` parameters, which the runner supplies."""
    expect: Expectation
    needs: frozenset[str] = frozenset()
    """Capabilities that the target must have for the case to be sent."""
    datasets: Mapping[str, Dataset] = field(default_factory=dict)
    """By parameter name."""
    drawn_from: tuple[str, frozenset[str]] | None = None
    """The seed and capabilities that `generate_dataset` made it from, with which it can be shrunk."""
    size: int = 0
    """Of a large case, about how many rows, vertices, entries or list items a target handles."""
    make: Callable[[], "Case"] | None = None
    """Set while a large case is only an outline, with no input or expectation."""

    def made(self) -> "Case":
        return self.make() if self.make else self


@dataclass(frozen=True)
class Group:
    """Cases of one operation that hunt one mistake."""

    requirement: Requirement
    operation: Operation
    name: str
    hunts: str
    cases: Sequence[Case]
    unless: frozenset[str] = frozenset()
    """The group is only for targets that lack one of these capabilities."""
    twice: bool = False
    """Each case is sent twice, and both answers and outputs must be identical."""
    stored: bool = True
    """False for generated cases, which a command repeats by input and not by id."""
    large: bool = False
    """Its cases run last, one at a time, and each must be `made` first."""

    @property
    def id(self) -> str:
        return f"{self.requirement.id}/{self.name}"

    def id_of(self, case: Case) -> str:
        return f"{self.id}/{case.name}"


def make_case(
    operation: Operation,
    name: str,
    arguments: Arguments,
    expect: Expectation,
    needs: frozenset[str] = frozenset(),
) -> Case:
    datasets = {key: value for key, value in arguments.items() if isinstance(value, Dataset)}
    given = {
        key: datasets[key].key if key in datasets else wire.encode(kind, arguments[key])
        for key, kind in operation.parameters.items()
        if kind != wire.OUTPUT
    }
    needed = needs.union(capability.name for capability in operation.needs(arguments))
    return Case(name, given, expect, needed, datasets)
