"""What an STT reader may have or lack."""

from conformance.suite.engine.operation import Capability
from reference.stt import constants

REGISTRY = [
    Capability(
        name.value,
        f"The STT reader implements the manifest capability {name}. One that does not must refuse it.",
    )
    for name in constants.Capability
]
BY_NAME = {capability.name: capability for capability in REGISTRY}

FORMAT_2 = Capability("stt-format-2", "The STT reader opens formatVersion 2.", optional=True)
CHOOSES_TIER = Capability(
    "stt-chooses-tier",
    "The STT reader can choose a temporal LOD level by itself.",
    optional=True,
)
TRIANGULATES = Capability(
    "stt-triangulates", "The STT reader can fill an empty `triangles` list itself.", optional=True
)
