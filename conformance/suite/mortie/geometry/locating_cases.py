"""Centres and corners: the same kinds of cell for both."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from random import Random

from conformance.suite.engine.family import Draft, Family, accepts, survives
from conformance.suite.engine.operation import Operation
from conformance.suite.mortie.geometry.conventions import MISSPELT, SHORT, UNDER_EACH
from conformance.suite.mortie.geometry.locating import CELL_CENTRE, CELL_CORNERS
from conformance.suite.mortie.geometry.positions import any_cell, beside_pole
from reference.mortie.ellipsoid import SPHERICAL
from reference.mortie.exact.healpix import Cell
from reference.mortie.layout import BASE_CELLS, MAX_ORDER, PREFIX_SHIFT, SUFFIX_BITS
from reference.mortie.requirements.geometry import (
    CENTRE_ACCURACY,
    CORNER_ACCURACY,
    EGRESS,
    NOT_A_CELL,
    VOCABULARY,
)
from reference.requirement import Requirement

Cells = Callable[[Random], Iterator[Cell]]


def _base_cells(rng: Random) -> Iterator[Cell]:
    return (any_cell(rng, order, base_cell) for order, base_cell in product((0, 1), range(BASE_CELLS)))


def _every_order(rng: Random) -> Iterator[Cell]:
    return (any_cell(rng, order) for order in range(2, MAX_ORDER + 1))


def _suffixes(rng: Random) -> Iterator[Cell]:
    parent = any_cell(rng, 27)
    for order, side in ((28, 2), (29, 4)):
        for x, y in product(range(side), repeat=2):
            yield Cell(parent.base_cell, side * parent.x + x, side * parent.y + y, order)


def _base_cell_tips(rng: Random) -> Iterator[Cell]:
    for base_cell, x, y in product(range(BASE_CELLS), (0, 1), (0, 1)):
        order = rng.choice((2, 9, 18, MAX_ORDER))
        yield Cell(base_cell, x * (2**order - 1), y * (2**order - 1), order)


def _meridians(rng: Random) -> Iterator[Cell]:
    """On and beside longitudes 0 and 180."""
    for order in (3, 14, 24, MAX_ORDER):
        last = 2**order - 1
        for base_cell, shift in product((4, 6), (-1, 0, 1)):
            x = rng.randrange(1, last)
            yield Cell(base_cell, x, x + shift, order)
        along = rng.randrange(last)
        yield from (Cell(base_cell, along, last, order) for base_cell in (0, 2))
        yield from (Cell(base_cell, along, 0, order) for base_cell in (9, 11))


def _near_poles(rng: Random) -> Iterator[Cell]:
    for north, power in product((True, False), range(0, 26, 2)):
        yield beside_pole(rng.randrange(4), north, rng.randrange(2**power), rng.randrange(2**power))


def _rims(rng: Random) -> Iterator[Cell]:
    for base_cell, order, shift in product((1, 10), (4, MAX_ORDER), (-1, 0, 1)):
        x = rng.randrange(1, 2**order - 1)
        yield Cell(base_cell, x, 2**order - 1 - x + shift, order)


def _finest(rng: Random) -> Iterator[Cell]:
    return (any_cell(rng, MAX_ORDER, base_cell) for base_cell, _ in product(range(BASE_CELLS), range(3)))


def _drafts(cells: Cells) -> Iterator[Draft]:
    for convention in SHORT:
        for cell in dict.fromkeys(cells(Random(f"{cells.__name__}/{convention}"))):
            name = f"{SHORT[convention]}-base{cell.base_cell}-order{cell.order}-x{cell.x}-y{cell.y}"
            yield accepts(name, word=cell.word(), convention=convention)


_MID_LATITUDES = [any_cell(Random(base_cell), 20, base_cell) for base_cell in (4, 5, 6, 7)]


def _under(convention: str | None) -> Iterator[Draft]:
    for cell in _MID_LATITUDES:
        yield accepts(f"base{cell.base_cell}", word=cell.word(), convention=convention)


def _misspelt() -> Iterator[Draft]:
    return (survives(name, word=_MID_LATITUDES[0].word(), convention=name) for name in MISSPELT)


def _not_cells() -> Iterator[Draft]:
    odd = {
        "point": Cell(5, 123456789, 87654321, MAX_ORDER).word(point=True),
        "null": 0,
        "prefix-13": 13 << PREFIX_SHIFT,
        "all-ones": 2**64 - 1,
        "stray-bit": _MID_LATITUDES[0].word() | 1 << SUFFIX_BITS,
    }
    return (survives(name, word=word, convention=SPHERICAL) for name, word in odd.items())


def _families(operation: Operation, kind: str, accuracy: Requirement) -> Iterator[Family]:
    # A refusal counts against the family's requirement, so each of these is filed under the one that binds.
    table: list[tuple[Cells, str]] = [
        (_base_cells, "A wrong row in the table of base cells, or x and y exchanged."),
        (_every_order, "An id that overflows, or passes through a float, at some order."),
        (_suffixes, "The last two orders, which are in the suffix and not in the body."),
        (_base_cell_tips, "A division by zero at a pole, and the vertices of base cells."),
        (_meridians, "A longitude that wraps wrongly, or is snapped, at 0 or 180."),
        (_near_poles, "acos(z) or asin(z) in binary64, which lose half of their digits near a pole."),
        (_rims, "A cell that lies in both zones, with one zone's formula for all of it."),
    ]
    for cells, hunts in table:
        name = f"{cells.__name__[1:].replace('_', '-')}-{kind}"
        yield Family(operation.requirement, operation, name, hunts, partial(_drafts, cells))
    hunts = "A short constant, or single precision."
    yield Family(accuracy, operation, f"finest-{kind}", hunts, partial(_drafts, _finest))
    for requirement, convention, name, hunts in UNDER_EACH:
        yield Family(requirement or EGRESS, operation, f"{name}-{kind}", hunts, partial(_under, convention))
    yield Family(VOCABULARY, operation, f"misspelt-{kind}", "A name that silently selects one.", _misspelt)
    yield Family(NOT_A_CELL, operation, f"odd-words-{kind}", "An index past the last base cell.", _not_cells)


FAMILIES = [
    *_families(CELL_CENTRE, "centres", CENTRE_ACCURACY),
    *_families(CELL_CORNERS, "corners", CORNER_ACCURACY),
]
