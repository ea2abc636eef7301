"""The kinds of data that pass from a writer to a reader, and the operations at each end."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from conformance import wire
from conformance.limits import OUTPUT_BYTES
from conformance.runner.own_data import hive, stt
from conformance.runner.own_data.cases import Derived, Question
from conformance.suite.engine import profiles
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Operation, Profile
from conformance.suite.engine.registry import operations
from conformance.suite.hive import reading
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.bundle.oracle import BUNDLE_NAME
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.wire import HTTP_READ
from conformance.validate.engine.kind import Dataset as Found
from conformance.validate.engine.kind import Kind
from conformance.validate.hive import STORE
from conformance.validate.stt import BUNDLE, DATASET
from reference.storage import MemoryStore


@dataclass(frozen=True, eq=False)
class Medium:
    kind: Kind
    writing: tuple[Operation, ...]
    reading: tuple[Operation, ...]
    derive: Callable[[Found, Derived], None]

    def found_in(self, files: Mapping[str, bytes]) -> Found:
        return Found(self.kind, MemoryStore(files), self.kind.marker or BUNDLE_NAME)


def _writing(profile: Profile) -> tuple[Operation, ...]:
    ours = (each for each in operations().values() if each.profile is profile)
    return tuple(each for each in ours if wire.OUTPUT in each.parameters.values())


def _unpacking(found: Found, derived: Derived) -> None:
    """The dataset inside is the suite's own, so only the bundle around it is the writer's work."""
    data = found.store.read(found.entry, OUTPUT_BYTES)
    derived.ask(Dataset(BUNDLE_NAME, data), [Question(UNPACK, "whole", {})])


MEDIA = (
    Medium(DATASET, _writing(profiles.STT_WRITER), (OPEN, LIST, READ, QUERY, HTTP_READ), stt.from_folder),
    Medium(BUNDLE, (PACK,), (UNPACK,), _unpacking),
    Medium(
        STORE,
        _writing(profiles.HIVE_WRITER),
        (reading.PRODUCTS, reading.LEAVES, reading.CELLS, reading.COORDINATE, reading.SHARED_CELLS),
        hive.from_store,
    ),
)
