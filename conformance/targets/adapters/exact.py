"""The oracle as a target: it passes when the stored vectors, the wire and the judges agree with it."""

import gc

from conformance import __version__
from conformance.suite.engine.large import SELDOM
from conformance.suite.engine.registry import capabilities, operations
from reference.limits import OverLimit
from reference.requirement import Rejected

NAME = "exact"
VERSION = __version__
CAPABILITIES = list(capabilities())
REJECTS = (Rejected, OverLimit)

gc.set_threshold(SELDOM)
globals().update({name: operation.answer for name, operation in operations().items()})
