"""Makes the vectors afresh from the families and the oracle, to store them or to look for drift."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from conformance.catalogue import requirements
from conformance.progress import Progress
from conformance.suite.engine import vectors
from conformance.suite.engine.case import DATASETS
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.registry import families, operations
from conformance.suite.engine.shipped import LARGE
from reference.files import write_file


def regenerate(chosen: Sequence[Operation], progress: Progress) -> dict[str, bytes]:
    order = {name: index for index, name in enumerate(requirements())}
    declared = sorted(families(), key=lambda family: (order[family.requirement.id], family.name))
    files: dict[str, bytes] = {}
    progress.begin("operations", len(chosen))
    for operation in chosen:
        groups = [family.fill() for family in declared if family.operation is operation]
        vectors.merge_files(files, vectors.render(operation, groups))
        progress.advance(1)
    return files


def drift(folder: Path, fresh: Mapping[str, bytes]) -> dict[str, str]:
    """Say how each stored file differs from `fresh`, which may hold only some operations."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_relative_to(folder / LARGE))
    stored = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    found = {key: "is missing" for key in fresh if key not in stored}
    for key, data in stored.items():
        if key in fresh and data != fresh[key]:
            found[key] = _first_difference(key, data, fresh[key])
    return found | dict.fromkeys(_left_over(stored, fresh), "belongs to no case")


def store(folder: Path, fresh: Mapping[str, bytes]) -> int:
    """Bring `folder` into line with `fresh`, and return how many files changed."""
    changed = drift(folder, fresh)
    for key in changed:
        if key in fresh:
            write_file(folder / key, fresh[key])
        else:
            (folder / key).unlink()
    for path in sorted((folder / DATASETS).rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    return len(changed)


def _left_over(stored: Mapping[str, bytes], fresh: Mapping[str, bytes]) -> list[str]:
    """Stored files that neither `fresh` nor the other operations account for."""
    current = {vectors.key_of(operation) for operation in operations().values()}
    others = b"".join(stored.get(key, b"") for key in current - fresh.keys())
    remade = b"".join(fresh[key] for key in current & fresh.keys())

    def named_in(text: bytes, key: str) -> bool:
        parts = key.split("/")
        return any(f'"{"/".join(parts[:end])}"'.encode() in text for end in range(2, len(parts) + 1))

    return [
        key
        for key in stored.keys() - fresh.keys() - current
        if "/" in key and (not key.startswith(DATASETS) or named_in(remade, key) or not named_in(others, key))
    ]


def _first_difference(key: str, stored: bytes, fresh: bytes) -> str:
    if key.startswith(DATASETS):
        return "has other bytes"
    pairs = zip(stored.splitlines(), fresh.splitlines(), strict=False)
    line = next((number for number, (old, new) in enumerate(pairs, 1) if old != new), None)
    return f"differs from line {line}" if line else "differs at its end"
