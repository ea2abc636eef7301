"""The oracle as a target: it passes when the stored vectors, the wire and the judges agree with it."""

import gc
from functools import partial
from typing import Any

from conformance import __version__
from conformance.suite.engine.index import capabilities, operation_named, signatures
from conformance.suite.engine.large import SELDOM
from reference.limits import OverLimit
from reference.requirement import Rejected

NAME = "exact"
VERSION = __version__
CAPABILITIES = list(capabilities())
REJECTS = (Rejected, OverLimit)


def _answer(name: str, *arguments: Any) -> Any:
    return operation_named(name).answer(*arguments)


gc.set_threshold(SELDOM)
globals().update({name: partial(_answer, name) for name in signatures()})
