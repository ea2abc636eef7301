"""How long fuzzing goes on."""

import math
import time
from dataclasses import dataclass


@dataclass
class Budget:
    """Whichever of the two runs out first. The time counts from the first input."""

    seconds: float = math.inf
    inputs: float = math.inf
    deadline: float = math.inf

    def share(self, fraction: float) -> "Budget":
        return Budget(self.seconds * fraction, self.inputs * fraction)

    def spend(self) -> None:
        """Count one input."""
        self.deadline = min(self.deadline, time.monotonic() + self.seconds)
        self.inputs -= 1

    @property
    def lasts(self) -> bool:
        return self.inputs > 0 and time.monotonic() < self.deadline
