"""The generated datasets that every run has."""

from conformance.suite.engine.modelled import generated_family
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.capabilities import REGISTRY
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.wire import HTTP_READ
from conformance.suite.stt.writer.operations import WRITE

GENERATED = [
    generated_family(OPEN, 10),
    generated_family(LIST, 20),
    generated_family(READ, 80, REGISTRY),
    generated_family(QUERY, 60),
    generated_family(HTTP_READ, 16),
    generated_family(WRITE, 24),
    generated_family(PACK, 8),
    generated_family(UNPACK, 8),
]
