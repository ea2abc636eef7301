"""Datasets that a reader must refuse, each beside the sound one that it was made from."""

from collections.abc import Iterator, Sequence

from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.family import Draft, Family, expects, family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import arguments_for, given
from conformance.suite.stt.reader.operations import LIST, OPEN, READ, REFUSAL_MESSAGE
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import payloads, refused
from conformance.suite.stt.specimens.containers import PAGED, PLAIN, RAW_PAGES
from reference.requirement import Requirement
from reference.stt.constants import Capability
from reference.stt.requirements import directory, frame, manifest, objects


def _refusing(
    requirement: Requirement, operation: Operation, twin: Specimen, faulty: Sequence[Specimen], hunts: str
) -> Family:
    def drafts() -> Iterator[Draft]:
        yield given(operation, twin)
        yield from (given(operation, specimen, Refusal()) for specimen in faulty)

    return Family(requirement, operation, f"refused-by-{operation.name.removeprefix('stt_')}", hunts, drafts)


# A fault is demanded of the first operation that cannot avoid meeting it, so that a reader may load lazily.
REFUSALS = [
    _refusing(
        manifest.JSON, OPEN, PLAIN, refused.NOT_JSON, "A manifest that is cut short, used as far as it goes."
    ),
    _refusing(manifest.FORMAT, OPEN, PLAIN, refused.FORMATS, "`format` not checked, or only by its prefix."),
    _refusing(
        manifest.FORMAT_VERSION,
        OPEN,
        PLAIN,
        refused.FORMAT_VERSIONS,
        "A version checked on one side only, or assumed.",
    ),
    _refusing(
        manifest.CAPABILITY_KNOWN,
        OPEN,
        PLAIN,
        refused.CAPABILITIES,
        "Capabilities ignored, matched by prefix, or checked until one is known.",
    ),
    _refusing(
        manifest.TEMPLATE_HASH,
        OPEN,
        PLAIN,
        refused.TEMPLATE_HASHES,
        "Templates trusted, or checked only when first used.",
    ),
    _refusing(
        manifest.READER_CHECKS_SCHEMA,
        READ,
        PLAIN,
        refused.SCHEMA_BREACHES,
        "A manifest used without a look at its types.",
    ),
    _refusing(
        manifest.DIRECTORY_VERSION,
        LIST,
        PLAIN,
        refused.DIRECTORY_VERSIONS,
        "The codec chosen by its own first byte, whatever the manifest says.",
    ),
    _refusing(
        manifest.ENCODING,
        LIST,
        PLAIN,
        refused.ENCODINGS,
        "Any encoding taken for zstd, or any but zstd for none.",
    ),
    _refusing(
        manifest.KEY_PATTERN,
        READ,
        PLAIN,
        refused.KEYS,
        "Keys resolved unchecked, or matched by a pattern without both anchors.",
    ),
    _refusing(
        directory.LENGTH,
        LIST,
        PLAIN,
        refused.DIRECTORY_LENGTHS,
        "The directory's length not checked, or only for being short.",
    ),
    _refusing(
        objects.MAGIC,
        LIST,
        PLAIN,
        refused.DIRECTORY_MAGICS,
        "The directory's magic skipped, or checked in part.",
    ),
    _refusing(
        directory.PAGE_HASHES_PRESENT,
        LIST,
        PAGED,
        refused.MISSING_PAGE_HASHES,
        "Hashes checked only where they are present.",
    ),
    _refusing(
        directory.PAGE_HASH,
        LIST,
        RAW_PAGES,
        refused.ALTERED_PAGES,
        "Neither a page's hash nor the whole directory's is checked.",
    ),
    _refusing(
        directory.DESCRIPTOR_KIND,
        LIST,
        PAGED,
        refused.DESCRIPTOR_KINDS,
        "A root of another kind, read with the width of kind 0.",
    ),
    _refusing(
        directory.TRUNCATED,
        LIST,
        PLAIN,
        refused.CUT_DIRECTORIES,
        "A directory that is cut short, read as far as it goes.",
    ),
    _refusing(
        directory.BOUNDED,
        LIST,
        PLAIN,
        refused.DIRECTORY_BOMBS,
        "A directory of a few entries inflated to 64 MiB.",
    ),
    _refusing(
        objects.MAGIC, READ, PLAIN, refused.PACK_MAGICS, "A pack's magic never fetched, or checked in part."
    ),
    _refusing(objects.CRC_CHECKED, READ, PLAIN, refused.CHECKSUMS, "A blob's checksum ignored."),
    _refusing(
        objects.BLOB_BOUNDED,
        READ,
        PLAIN,
        refused.BLOB_BOMBS,
        "A blob inflated without a bound, by zstd's own stated size, or cut off in silence.",
    ),
    _refusing(frame.ESCAPE, READ, PLAIN, refused.ESCAPES, "The escape skipped unread."),
    _refusing(
        frame.VERSION,
        READ,
        PLAIN,
        refused.FRAME_VERSIONS,
        "The frame version ignored, or checked on one side only.",
    ),
    _refusing(
        frame.TEMPLATE_RESOLVES,
        READ,
        PLAIN,
        [refused.MISSING_TEMPLATE],
        "A stream with an unknown template left out, or read with another.",
    ),
    _refusing(
        frame.CONTINUATION,
        READ,
        PLAIN,
        refused.MARKERS,
        "A stream handed to Arrow unchecked, which finds it empty or reads an older form.",
    ),
    _refusing(
        frame.TIME_FORM_KNOWN,
        READ,
        payloads.DURATIONS,
        refused.TIME_FORMS,
        "An unknown form taken for the known one, or for absolute times.",
    ),
    _refusing(
        frame.ST_NEEDS_T0,
        READ,
        payloads.DURATIONS,
        refused.ANCHORS,
        "A missing t0 taken as 0, or as the bucket's start.",
    ),
    _refusing(
        frame.TIME_COLUMNS,
        READ,
        payloads.DURATIONS,
        refused.TIME_COLUMNS,
        "The keys believed over the columns, or the columns over the keys.",
    ),
    _refusing(
        frame.VQ_COLUMNS,
        READ,
        payloads.QUANTIZED_VALUES,
        refused.VQ_KEYS,
        "`vq` looked up by column, so that a wrong key goes unseen.",
    ),
]

_USING = {
    Capability.ATTR_QUANT: payloads.QUANTIZED,
    Capability.COORD_QUANT: payloads.GRID,
    Capability.ELEVATION_FOLD: payloads.ALTITUDES,
    Capability.TIME_DELTA: payloads.DURATIONS,
    Capability.TRIANGLES_PARTIAL: payloads.PARTIAL_TRIANGLES,
    Capability.VERTEX_TIME_FEATURE_ANCHOR: payloads.OWN_STEPS,
    Capability.VERTEX_VALUE_QUANT: payloads.QUANTIZED_VALUES,
}


def _lacking(name: Capability) -> Family:
    def drafts() -> Iterator[Draft]:
        yield expects(_USING[name].name, Refusal(), **arguments_for(OPEN, _USING[name]))

    hunts = "A reader that checks capabilities against the registry, and not against what it implements."
    return Family(
        manifest.CAPABILITY_KNOWN, OPEN, f"lacking-{name}", hunts, drafts, unless=[capabilities.BY_NAME[name]]
    )


LACKING = [_lacking(name) for name in Capability]


@family(
    manifest.CAPABILITY_NAMED, REFUSAL_MESSAGE, hunts="A refusal that names no capability, or only the first."
)
def capability_names() -> Iterator[Draft]:
    yield given(REFUSAL_MESSAGE, PLAIN)
    yield given(REFUSAL_MESSAGE, refused.UNKNOWN_CAPABILITIES, Value("quantum-foam time-delta-2"))


@family(frame.TEMPLATE_NAMED, REFUSAL_MESSAGE, hunts="A refusal that does not give the missing hash in hex.")
def template_hash() -> Iterator[Draft]:
    yield given(REFUSAL_MESSAGE, refused.MISSING_TEMPLATE, Value(refused.OTHER_HASH))
