"""A case as one fuzzer input, and changes to it."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from conformance import wire
from conformance.fuzzing.container import join_files, split_files
from conformance.fuzzing.mutation import Mutator, compact
from conformance.fuzzing.stt.index import mutate_codec, mutate_root
from conformance.runner.judging import arguments_of
from conformance.suite.engine.case import Case, Dataset, make_case
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.registry import operations
from conformance.validate.engine.kind import Kind, kinds
from conformance.validate.stt import BUNDLE, DATASET
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.exact.directory import decode_directory, directory_order, encode_directory
from reference.stt.exact.root import decode_root, encode_root

_ENCODED = (wire.TEXT, wire.BYTES, wire.JSON, wire.DATASET)


class Codec(NamedTuple):
    mutate: Callable[[bytes, Mutator], bytes]
    canonical: Callable[[bytes], bytes]
    """The bytes that a writer would give for the same meaning."""
    items: Callable[[bytes], Sequence[Any]]
    """The entries or pages."""
    holding: Callable[[bytes, Sequence[Any]], bytes]
    """The same with only these items."""


CODECS = {
    "stt_decode_directory": Codec(
        mutate_codec,
        lambda data: encode_directory(sorted(decode_directory(data), key=directory_order)),
        decode_directory,
        lambda _, entries: encode_directory(entries),
    ),
    "stt_decode_root": Codec(
        mutate_root,
        lambda data: encode_root(decode_root(data)),
        lambda data: decode_root(data).pages,
        lambda data, pages: encode_root(replace(decode_root(data), pages=tuple(pages))),
    ),
}


def decoded_by(operation: Operation) -> list[str]:
    """The parameters that hold something encoded. An operation without one is no decoder."""
    types = list(operation.parameters.values())
    if operation.audit or (wire.OUTPUT in types and wire.DATASET not in types):
        return []
    if types in ([wire.U64], [wire.I64]):
        return list(operation.parameters)
    return [name for name, kind in operation.parameters.items() if kind in _ENCODED]


def kind_of(operation: Operation, content: object) -> Kind:
    """The kind of a `dataset` argument, which is a folder's files or one file's bytes."""
    spec, is_folder = operation.requirement.spec, not isinstance(content, bytes)
    return next(kind for kind in kinds() if kind.spec == spec and bool(kind.marker) == is_folder)


@dataclass(frozen=True)
class Input:
    operation: Operation
    arguments: Arguments
    needs: frozenset[str]
    """Those of the stored case that it descends from."""

    @classmethod
    def of(cls, operation: Operation, case: Case) -> "Input":
        datasets = {
            name: _dataset(
                each.name, {key.removeprefix(each.key): data for key, data in each.files().items()}
            )
            for name, each in case.datasets.items()
        }
        return cls(operation, {**arguments_of(operation, case), **datasets}, case.needs)

    @classmethod
    def unpack(cls, data: bytes) -> "Input":
        files = split_files(data)
        name, given, needs = json.loads(files.pop(""))
        operation = operations()[name]
        arguments = dict(arguments_of(operation, Case("", given, Survival())))
        for parameter, kind in operation.parameters.items():
            if kind == wire.DATASET:
                own = {key.removeprefix(parameter): files[key] for key in files if key.startswith(parameter)}
                arguments[parameter] = _dataset(given[parameter].partition("/")[2], own)
        return cls(operation, arguments, frozenset(needs))

    def pack(self) -> bytes:
        case = make_case(self.operation, "", self.arguments, Survival())
        files = {"": compact([self.operation.name, case.input, sorted(self.needs)])}
        for name, dataset in case.datasets.items():
            files |= {name + key.removeprefix(dataset.key): data for key, data in dataset.files().items()}
        return join_files(files)

    @cached_property
    def size(self) -> int:
        return len(self.pack())

    def mutated(self, mutator: Mutator) -> "Input":
        name = mutator.random.choice(decoded_by(self.operation))
        return replace(self, arguments={**self.arguments, name: self._changed(name, mutator)})

    def _changed(self, name: str, mutator: Mutator) -> Any:
        kind, value = self.operation.parameters[name], self.arguments[name]
        if kind == wire.DATASET:
            return replace(value, content=self._changed_files(value.content, mutator))
        if kind == wire.BYTES:
            return self._changed_bytes(value, mutator)
        if kind in (wire.TEXT, wire.JSON):
            changed = mutator.text(value) if kind == wire.TEXT else mutator.json(value)
            return changed if _travels(changed) else value
        lowest = 0 if kind == wire.U64 else -(1 << 63)
        return (mutator.integer(value) - lowest) % (1 << 64) + lowest

    def _changed_bytes(self, data: bytes, mutator: Mutator) -> bytes:
        codec = CODECS.get(self.operation.name)
        changed = codec.mutate(data, mutator) if codec else mutator.havoc(data)
        # Only well-formed bytes have a value that a target can get wrong.
        with suppress(Rejected, OverLimit):
            return codec.canonical(changed) if codec and mutator.one_in(2) else changed
        return changed

    def _changed_files(self, content: Any, mutator: Mutator) -> Any:
        # Checksums would hide a plain change to one file of these. Only they need pyarrow.
        if (kind := kind_of(self.operation, content)) in (BUNDLE, DATASET):
            from conformance.fuzzing.stt.bundles import mutate_bundle
            from conformance.fuzzing.stt.datasets import mutate_dataset

            return (mutate_bundle if kind is BUNDLE else mutate_dataset)(content, mutator)
        key = mutator.random.choice(sorted(content))
        change = mutator.json_text if content[key].startswith(b"{") else mutator.havoc
        return {**content, key: change(content[key])}


def _dataset(name: str, files: dict[str, bytes]) -> Dataset:
    """Each key is what follows the dataset's own path, which is nothing for a single file."""
    return Dataset(name, files[""] if "" in files else {key[1:]: data for key, data in files.items()})


def _travels(value: Any) -> bool:
    """Whether any JSON parser reads it alike. Otherwise we would be fuzzing the adapter."""
    if isinstance(value, dict):
        return all(map(_travels, [*value, *value.values()]))
    if isinstance(value, list):
        return all(map(_travels, value))
    if isinstance(value, str):
        return value == value.encode(errors="replace").decode()
    return not isinstance(value, int | float) or abs(value) <= 1 << 53
