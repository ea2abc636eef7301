"""The memory that a reader may spend on a decompression bomb (section 11)."""

from collections.abc import Iterator
from functools import partial

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, Family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader.drafts import given
from conformance.suite.stt.reader.operations import LIST, READ
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import bombs, containers
from reference.requirement import Requirement
from reference.stt.requirements import directory, objects

MEMORY_MARGIN = bombs.BOMB_BYTES // 2
"""Far more than a runtime takes to load its libraries. These datasets declare about a kilobyte."""


def _refusals(operation: Operation, faulty: list[Specimen]) -> Iterator[Draft]:
    yield given(operation, containers.PLAIN)
    yield from (given(operation, bomb, Refusal()) for bomb in faulty)


def _watched(requirement: Requirement, operation: Operation, faulty: list[Specimen]) -> Family:
    hunts = "A bomb that is inflated whole, and only then refused."
    return Family(requirement, operation, "bomb-memory", hunts, partial(_refusals, operation, faulty))


WATCHED = [_watched(objects.BLOB_BOUNDED, READ, bombs.BLOBS), _watched(directory.BOUNDED, LIST, bombs.PAGES)]

MEMORY_MARGINS = {f"{each.requirement.id}/{each.name}": MEMORY_MARGIN for each in WATCHED}
"""By group: how much a process of the target may grow during one case."""
