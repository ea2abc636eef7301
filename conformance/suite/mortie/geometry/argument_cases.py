"""Binning at every order, under each convention, and with arguments at and beyond their limits."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from random import Random

from conformance.suite.engine.family import Draft, Family, accepts, family, survives
from conformance.suite.engine.operation import Operation
from conformance.suite.mortie.geometry.binning import CELL_AT, POINT_AT
from conformance.suite.mortie.geometry.conventions import MISSPELT, SHORT, UNDER_EACH
from conformance.suite.mortie.geometry.positions import EASTMOST, WESTMOST, any_cell, in_domain, stepped
from reference.mortie.ellipsoid import AUTHALIC, SPHERICAL
from reference.mortie.exact.geometry import position_of
from reference.mortie.exact.healpix import Cell
from reference.mortie.layout import BASE_CELLS, MAX_ORDER
from reference.mortie.requirements.geometry import (
    CELL_ASSIGNMENT,
    CELL_WORD,
    INGRESS,
    INVALID_POSITION,
    LONGITUDE_TURNS,
    VOCABULARY,
)
from reference.mortie.requirements.words import CELL_RANGE


def _middle_of(name: str, cell: Cell, convention: str, **order: int) -> Draft:
    lat, lon = position_of(cell.centre(), convention)
    return accepts(f"{SHORT[convention]}-{name}", lat=lat, lon=lon, convention=convention, **order)


def _last_two_orders(rng: Random) -> Iterator[tuple[str, Cell]]:
    """Yield the sixteen cells of order 29 that share a body, and so differ only in their suffix."""
    parent = any_cell(rng, 27)
    for x, y in product(range(4), repeat=2):
        yield f"x{x}-y{y}", Cell(parent.base_cell, 4 * parent.x + x, 4 * parent.y + y, MAX_ORDER)


@family(CELL_WORD, CELL_AT, hunts="Bits left below the order, or a word that overflows a narrower type.")
def every_order() -> Iterator[Draft]:
    rng = Random("orders")
    for convention, order in product(SHORT, range(MAX_ORDER + 1)):
        for base_cell in range(BASE_CELLS) if order == 0 else rng.sample(range(BASE_CELLS), 2):
            cell = any_cell(rng, MAX_ORDER, base_cell)
            yield _middle_of(f"base{base_cell}-order{order}", cell, convention, order=order)


@family(CELL_WORD, CELL_AT, hunts="A point in place of an area of order 29, or a wrong suffix.")
def area_suffixes() -> Iterator[Draft]:
    for convention, (name, cell), order in product(SHORT, _last_two_orders(Random("areas")), (28, 29)):
        yield _middle_of(f"{name}-order{order}", cell, convention, order=order)


@family(CELL_WORD, POINT_AT, hunts="An area in place of a point, or a wrong suffix.")
def point_suffixes() -> Iterator[Draft]:
    for convention, (name, cell) in product(SHORT, _last_two_orders(Random("points"))):
        yield _middle_of(name, cell, convention)


@family(CELL_ASSIGNMENT, CELL_AT, hunts="Only one of the two usual ranges of longitude, or not its ends.")
def longitude_ends() -> Iterator[Draft]:
    ends = [stepped(lon, ulps) for lon in (-180.0, 180.0, 360.0) for ulps in (-1, 0, 1)]
    for convention, lat, lon in product(SHORT, (12.3, -33.3), (*ends, 0.0, -0.0, -0.5, 180.5, 359.5)):
        if in_domain(lat, lon):
            name = f"{SHORT[convention]}{lat:+}{lon:+}"
            yield accepts(name, lat=lat, lon=lon, order=MAX_ORDER, convention=convention)


@family(
    LONGITUDE_TURNS, CELL_AT, hunts="A loop that takes off one turn at a time, or an index that overflows."
)
def turns() -> Iterator[Draft]:
    beyond = (stepped(WESTMOST, -1), stepped(EASTMOST, 1), -360.0, 730.0, -3610.0, 1e9, -1e18, 1.7e308)
    for lat, lon in product((10.0, 70.0), beyond):
        yield survives(f"at{lat:+}{lon:+}", lat=lat, lon=lon, order=12, convention=SPHERICAL)


@family(CELL_RANGE, CELL_AT, hunts="A shift by a negative amount, or past the end of the word.")
def binning_orders() -> Iterator[Draft]:
    for order in (-1, 30, 64):
        yield survives(f"order{order:+}", lat=30.5, lon=10.25, order=order, convention=SPHERICAL)


def _not_positions(order: dict[str, int], convention: str) -> Iterator[Draft]:
    for value in (math.nan, math.inf, -math.inf):
        yield survives(f"lat{value:+}", lat=value, lon=10.0, convention=convention, **order)
        yield survives(f"lon{value:+}", lat=10.0, lon=value, convention=convention, **order)
    for lat in (stepped(90.0, 1), -91.0, 180.0, 1e300):
        yield survives(f"lat{lat:+}", lat=lat, lon=10.0, convention=convention, **order)


def _mid_latitudes(order: dict[str, int], convention: str | None) -> Iterator[Draft]:
    for lat, lon in ((5.5, 20.25), (-22.5, 130.75), (38.25, -61.5), (-40.5, 250.125)):
        yield accepts(f"at{lat:+}{lon:+}", lat=lat, lon=lon, convention=convention, **order)


def _misspelt(order: dict[str, int]) -> Iterator[Draft]:
    return (survives(name, lat=30.5, lon=10.25, convention=name, **order) for name in MISSPELT)


def _families(operation: Operation, kind: str, order: dict[str, int]) -> Iterator[Family]:
    for requirement, convention, name, hunts in UNDER_EACH:
        drafts = partial(_mid_latitudes, order, convention)
        yield Family(requirement or INGRESS, operation, f"{name}-{kind}", hunts, drafts)
    hunts = "A name that silently selects a convention."
    yield Family(VOCABULARY, operation, f"misspelt-{kind}", hunts, partial(_misspelt, order))
    for convention in (AUTHALIC, SPHERICAL) if order else (AUTHALIC,):
        name, hunts = f"{SHORT[convention]}-{kind}", "A crash on a missing value or on swapped coordinates."
        yield Family(INVALID_POSITION, operation, name, hunts, partial(_not_positions, order, convention))


FAMILIES = [*_families(CELL_AT, "areas", {"order": 20}), *_families(POINT_AT, "points", {})]
