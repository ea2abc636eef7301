"""Packing a dataset into a bundle, and unpacking one."""

from conformance.suite.engine.operation import Operation
from conformance.suite.engine.profiles import STT_BUNDLE
from conformance.suite.stt import generators
from conformance.suite.stt.bundle import judges, oracle
from conformance.wire import DATASET, NOTHING, OUTPUT
from reference.stt.requirements import interchange as rules

PACK = Operation(
    "stt_pack_bundle",
    f"Pack the dataset in this folder into the file {oracle.BUNDLE_NAME} inside the folder `output`.",
    profile=STT_BUNDLE,
    requirement=rules.BUNDLE_LAYOUT,
    parameters={"dataset": DATASET, "output": OUTPUT},
    result=NOTHING,
    oracle=oracle.pack,
    generate_dataset=generators.any_packing,
    judge=judges.holds_the_dataset,
    comparison="The bundle must be laid out as section 13 says, and hold the manifest and every object "
    "that it names, byte for byte. The spacing and key order of the header's own JSON are free.",
)
UNPACK = Operation(
    "stt_unpack_bundle",
    "Unpack this .sttb file into the folder `output`, with manifest.json at its top.",
    profile=STT_BUNDLE,
    requirement=rules.BUNDLE_ROUND_TRIP,
    parameters={"bundle": DATASET, "output": OUTPUT},
    result=NOTHING,
    oracle=oracle.unpack,
    generate_dataset=generators.any_unpacking,
    judge=judges.same_files,
    comparison="The folder must hold the bundle's manifest and objects, byte for byte, and nothing else.",
)
