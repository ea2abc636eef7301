"""Generated cases as columns, for operations whose oracle is too slow to ask a million times."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Block:
    """Cases with a `u64` result. The arrays are numpy's, all of one length."""

    columns: Mapping[str, Any]
    """The `f64` arguments that vary."""
    shared: Mapping[str, Any]
    """The other arguments, as Python values."""
    answers: Any
    sure: Any
    """Where `answers` is proven to be right. The oracle judges all else."""

    def arguments(self, row: int) -> dict[str, Any]:
        return {**self.shared, **{name: float(column[row]) for name, column in self.columns.items()}}
