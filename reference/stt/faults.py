"""How a decoder speaks of a fault that it can read past.

A decoder raises `Rejected` when it must refuse or cannot go on. Any other fault goes to its `report`:
a reader passes nothing and stays lenient, a validator collects them, and `refuse` makes the decoder strict.
"""

import reprlib
from collections.abc import Callable

from reference.requirement import Level, Rejected

Report = Callable[[Rejected], object]

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 100
_BRIEF.maxlevel = 3


def ignore(fault: Rejected) -> None:
    """Read past every fault that allows it."""


def refuse(fault: Rejected) -> None:
    """Raise every breach of a MUST."""
    if fault.requirement.level is Level.MUST:
        raise fault


def brief(value: object) -> str:
    """Quote a value from a dataset for a message, cut short if it is long."""
    return _BRIEF.repr(value)
