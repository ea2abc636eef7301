"""Boxes that lie between the grid's last row and a pole, and so meet no tile."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.reader.searches import Search
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import dots, having, piece
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.requirements import manifest

_ZOOM, _COLUMN = 5, 16
OUTER_ROWS = Specimen(
    "outer-rows", [piece(having(dots(1), geometry=[(5.0, lat)]), zoom=_ZOOM) for lat in (84.5, -84.5)]
)
"""Its features are on the grid too, so that neither they nor their tiles are in a box."""


def _beyond(operation: Operation, south: float, north: float) -> Draft:
    in_empty_row = Search("", (_ZOOM, _COLUMN, 9))
    draft = in_empty_row.draft(operation, OUTER_ROWS)
    box = in_empty_row.box | {"south": south, "north": north}
    return replace(draft, arguments={**draft.arguments, "box": box})


def _plans(operation: Operation) -> Iterator[Plan]:
    yield Plan("north", partial(_beyond, operation, 87.0, 89.0), size=0)
    yield Plan("south", partial(_beyond, operation, -90.0, -86.0), size=0)


POLES = [
    LargeFamily(
        manifest.ADDRESS,
        operation,
        f"beyond-the-grid.{operation.name}",
        "A box that is clamped onto the grid, although all of it lies outside.",
        partial(_plans, operation),
    )
    for operation in (QUERY, HTTP_READ)
]
