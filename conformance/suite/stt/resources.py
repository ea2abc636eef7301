"""The memory that a reader may spend on a decompression bomb (section 11)."""

from collections.abc import Iterator
from functools import partial

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, Family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader.drafts import given
from conformance.suite.stt.reader.operations import LIST, READ
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import refused
from reference.limits import MIB
from reference.requirement import Requirement
from reference.stt.requirements import directory, objects
from reference.zstd import raw_frame

BOMB_BYTES = 1024 * MIB
MEMORY_MARGIN = BOMB_BYTES // 2
"""Far more than a runtime takes to load its libraries. These datasets declare about a kilobyte."""


def _bomb(twin: Specimen, name: str, first_byte: bytes, states_size: bool = False) -> Specimen:
    def compress(data: bytes) -> bytes:
        zeros = BOMB_BYTES if data.startswith(first_byte) else 0
        return raw_frame(data, zeros, len(data) + zeros if zeros and states_size else None)

    return twin.but(f"{name}-gibibyte", twin.breaks, compress=compress)


def _refusals(operation: Operation, bombs: list[Specimen]) -> Iterator[Draft]:
    return (given(operation, bomb, Refusal()) for bomb in bombs)


def _watched(requirement: Requirement, operation: Operation, bombs: list[Specimen]) -> Family:
    hunts = "A bomb that is inflated whole, and only then refused."
    return Family(requirement, operation, "bomb-memory", hunts, partial(_refusals, operation, bombs))


_BLOB = next(each for each in refused.BLOB_BOMBS if each.name == "blob-bomb")
_BLOB_BOMBS = [_bomb(_BLOB, "blob", b"\xff"), _bomb(_BLOB, "stated-blob", b"\xff", states_size=True)]
_PAGE_BOMBS = [_bomb(each, each.name.removesuffix("-bomb"), b"\x06") for each in refused.DIRECTORY_BOMBS]
WATCHED = [_watched(objects.BLOB_BOUNDED, READ, _BLOB_BOMBS), _watched(directory.BOUNDED, LIST, _PAGE_BOMBS)]

MEMORY_MARGINS = {f"{each.requirement.id}/{each.name}": MEMORY_MARGIN for each in WATCHED}
"""By group: how much a process of the target may grow during one case."""
