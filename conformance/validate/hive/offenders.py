"""Counts the entries of an array that break one rule, and remembers the first."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass
class Offenders:
    count: int = 0
    position: int = 0
    value: int = 0

    @property
    def found(self) -> tuple[int, int, int]:
        return self.count, self.position, self.value

    def add(self, wrong: NDArray[np.bool_], values: NDArray[Any], start: int) -> None:
        """`start` is the position of the first of `values`."""
        if found := int(np.count_nonzero(wrong)):
            if not self.count:
                first = int(wrong.argmax())
                self.position, self.value = start + first, int(values[first])
            self.count += found
