"""The numpy twin of the oracle as a target. Only `stt_reader` calls the oracle."""

from conformance import __version__
from reference.limits import OverLimit
from reference.requirement import Rejected

NAME = "fast"
VERSION = __version__
REJECTS = (Rejected, OverLimit)
