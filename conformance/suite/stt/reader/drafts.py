"""Cases that give a specimen to a reader."""

from collections.abc import Iterable, Iterator
from typing import Any

from conformance import wire
from conformance.suite.engine.expectation import Expectation, OneOf, Value
from conformance.suite.engine.family import Draft, Family, accepts, expects
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.shapes import listing_form, tile_form
from conformance.suite.stt.specimen import Specimen
from reference.requirement import Requirement


def arguments_for(operation: Operation, specimen: Specimen) -> dict[str, Any]:
    return {"dataset": specimen.dataset, **({"triangulate": False} if operation is READ else {})}


def given(operation: Operation, specimen: Specimen, expectation: Expectation | None = None) -> Draft:
    """By default the answer must be the oracle's."""
    name, arguments = specimen.name, arguments_for(operation, specimen)
    draft = expects(name, expectation, **arguments) if expectation else accepts(name, **arguments)
    return draft.needing(*specimen.needs)


def modelled(operation: Operation, specimen: Specimen) -> Draft:
    """A case of `stt_read` or `stt_list` whose answer comes from the model, without the oracle."""
    tiles = map(tile_form, (piece.tile for piece in specimen.pieces))
    result = list(tiles if operation is READ else map(listing_form, specimen.entries))
    return given(operation, specimen, Value(wire.encode(operation.result, result)))


def or_refusal(operation: Operation, result: Any) -> OneOf:
    form = wire.encode(operation.result, result)
    return OneOf("whether to read a dataset that is not valid", (form,), or_refusal=True)


def sound(
    requirement: Requirement,
    name: str,
    hunts: str,
    specimens: Iterable[Specimen],
    operation: Operation = READ,
) -> Family:
    def drafts() -> Iterator[Draft]:
        return (given(operation, specimen) for specimen in specimens)

    return Family(requirement, operation, name, hunts, drafts)
