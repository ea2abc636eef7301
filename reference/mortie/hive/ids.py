"""Decimal ids as the store uses them: always areas, and ranked within an ancestor."""

import re
from contextlib import suppress
from typing import TypeGuard

from reference.mortie.exact.strings import from_decimal, to_decimal
from reference.mortie.hive.documents import is_integer
from reference.mortie.layout import BASE_COMPONENTS, MAX_ORDER, ORDER_DIGITS, POINT_MARK
from reference.mortie.requirements.hive import NO_POINTS_IN_PATHS
from reference.requirement import Rejected

_AREA_ID = re.compile(rf"-?[1-6][1-4]{{0,{MAX_ORDER}}}")
_TO_BASE_4 = str.maketrans(ORDER_DIGITS, "0123")


def is_id(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and _AREA_ID.fullmatch(value) is not None


def require_id(text: str) -> None:
    if not is_id(text):
        from_decimal(text)
        raise Rejected(NO_POINTS_IN_PATHS, f"{text} is a point; paths hold ids without the {POINT_MARK}")


def split_id(cell: str) -> tuple[str, str]:
    """Return the base component and the order digits."""
    width = 2 if cell.startswith("-") else 1
    return cell[:width], cell[width:]


def order_of_id(cell: str) -> int:
    return len(split_id(cell)[1])


def rank_in(ancestor: str, cell: str) -> int:
    """Return the place of `cell` among the descendants of `ancestor` at its order."""
    return int("0" + cell[len(ancestor) :].translate(_TO_BASE_4), 4)


def descendant(ancestor: str, rank: int, depth: int) -> str:
    return ancestor + "".join(ORDER_DIGITS[rank >> 2 * below & 3] for below in reversed(range(depth)))


def common_ancestor(first: str, last: str) -> str:
    """Return the deepest cell that holds two cells of one base cell."""
    while not last.startswith(first):
        first = first[:-1]
    return first


def nested_of(cell: str) -> int:
    """Return the NESTED id, which sorts the cells of one order as their words do."""
    base, digits = split_id(cell)
    return (BASE_COMPONENTS.index(base) << 2 * len(digits)) + rank_in(base, cell)


def id_of_nested(nested: int, order: int) -> str:
    base_cell, rank = divmod(nested, 4**order)
    return descendant(BASE_COMPONENTS[base_cell], rank, order)


def id_of_key(key: object) -> str | None:
    """Return the id that a shard_key stands for: itself, or that of an area word. A float is no word."""
    if is_id(key):
        return key
    with suppress(ValueError):
        if (is_integer(key) or isinstance(key, str)) and is_id(named := to_decimal(int(key))):
            return named
    return None
