"""mortie's leaf paths, which are those of morton-hive/1 with one digit to a level."""

from __future__ import annotations

from typing import Any

from .._entries import given
from ._classes import Array


@given(Array, "from_decimal")
def hive_leaf_path(version: int, grouping: int, shard: str, window: str | None) -> Any:
    return Array.from_decimal([shard]).hive_path()[0]


@given(Array, "from_hive_path")
def hive_parse_leaf_path(version: int, grouping: int, path: str) -> Any:
    return Array.from_hive_path(path).decimal_repr()[0], None
