"""More datasets that a reader must refuse: each gets past the check that catches its kin in `refused`."""

from conformance.forge.edits import changing
from conformance.forge.stt.edits import each_section
from conformance.suite.stt.specimens.containers import FORMAT_2, PLAIN, RAW_TILES
from conformance.suite.stt.specimens.payloads import DURATIONS
from conformance.suite.stt.specimens.scenes import at
from reference.stt.constants import Tag
from reference.stt.requirements import frame, manifest

DIRECTORY_VERSIONS = [
    twin.but(name, manifest.DIRECTORY_VERSION, settings={"directory.directoryVersion": 7})
    for name, twin in {"directory-7-throughout": PLAIN, "format-2-directory-7": FORMAT_2}.items()
]
SCHEMA_BREACHES = [
    RAW_TILES.but("unknown-compression", manifest.SCHEMA, manifest=changing({"compression": "gzip"})),
    PLAIN.but(
        "capabilities-as-text", manifest.CAPABILITY_LIST, manifest=changing({"capabilities": "quantum-foam"})
    ),
]
_T0 = b'"t0":%d' % at(0, 5, 7)
ANCHORS = [
    DURATIONS.but(
        "st-with-null-t0",
        frame.ST_NEEDS_T0,
        frame=each_section(Tag.TILE_META, lambda text: text.replace(_T0, b'"t0":null')),
    ),
    DURATIONS.but("st-with-text-t0", frame.ST_NEEDS_T0, layer=lambda layer: layer.with_meta(t0="soon")),
]
