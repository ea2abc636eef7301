"""Datasets with one fault for which a reader must refuse them."""

from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any

from conformance.forge.edits import DROP, changing, each_file, overwriting
from conformance.forge.stt.arrow import F32, I64, Column, Field
from conformance.forge.stt.columns import list_column
from conformance.forge.stt.edits import each_entry, each_section, renaming
from conformance.forge.stt.layers import StoredLayer
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.containers import PAGED, PLAIN, RAW_PAGES
from conformance.suite.stt.specimens.frames import INLINE
from conformance.suite.stt.specimens.payloads import DURATIONS, INSTANTS, QUANTIZED_VALUES
from reference.limits import MIB
from reference.requirement import Requirement
from reference.stt.constants import Tag
from reference.stt.exact.root import DESCRIPTOR, HEADER
from reference.stt.requirements import directory, frame, manifest, objects, payload
from reference.zstd import raw_frame

_BOMB_BYTES = 64 * MIB
OTHER_HASH = "fffedcba9876543210fedcba98765432"
_ONE_VQ_TILE = QUANTIZED_VALUES.pieces[:1]


def _manifest(name: str, breaks: Requirement, changes: dict[str, Any], twin: Specimen = PLAIN) -> Specimen:
    return twin.but(name, breaks, manifest=changing(changes))


def _flip_last(data: bytes) -> bytes:
    return data[:-1] + bytes([data[-1] ^ 2])


def _retyped(layer: StoredLayer, name: str, kind: str) -> StoredLayer:
    return layer.with_core(Column(Field(name, kind), layer.core[name].values))


NOT_JSON = [PLAIN.but("manifest-cut", manifest.JSON, files=each_file(".json", lambda data: data[:-1]))]
FORMATS = [_manifest("other-format", manifest.FORMAT, {"format": "stt-packed-2"})]
FORMAT_VERSIONS = [
    _manifest(f"format-version-{name}", manifest.FORMAT_VERSION, {"formatVersion": version})
    for name, version in {"1": 1, "4": 4, "absent": DROP}.items()
]
DIRECTORY_VERSIONS = [
    _manifest("directory-version-7", manifest.DIRECTORY_VERSION, {"directory.directoryVersion": 7})
]
ENCODINGS = [
    _manifest("unknown-encoding", manifest.ENCODING, {"directory.encoding": "gzip"}),
    _manifest(
        "unknown-encoding-of-raw-bytes", manifest.ENCODING, {"directory.encoding": "identity"}, RAW_PAGES
    ),
]
# A reader that appends any of these keys to the folder finds the right object, inside the dataset.
KEYS = [
    _manifest("parent-pack-key", manifest.KEY_PATTERN, {"packs.0.key": lambda key: f"../dataset/{key}"}),
    _manifest("parent-directory-key", manifest.KEY_PATTERN, {"directory.key": lambda key: f"index/../{key}"}),
    _manifest("absolute-pack-key", manifest.KEY_PATTERN, {"packs.0.key": lambda key: f"/{key}"}),
    PLAIN.but(
        "unhashed-pack-key", manifest.KEY_PATTERN, files=renaming(".sttp", lambda key: "packs/legacy.sttp")
    ),
    PLAIN.but("suffixed-pack-key", manifest.KEY_PATTERN, files=renaming(".sttp", lambda key: f"{key}.bak")),
]
UNKNOWN_CAPABILITIES = _manifest(
    "unknown-capabilities", manifest.CAPABILITY_KNOWN, {"capabilities": ["quantum-foam", "time-delta-2"]}
)
UNKNOWN_AFTER_KNOWN = _manifest(
    "unknown-after-known",
    manifest.CAPABILITY_KNOWN,
    {"capabilities": ["time-delta", "zebra-codec"]},
    DURATIONS,
)
CAPABILITIES = [UNKNOWN_CAPABILITIES, UNKNOWN_AFTER_KNOWN]
TEMPLATE_HASHES = [
    _manifest(
        "template-altered",
        manifest.TEMPLATE_HASH,
        {
            "schemas": lambda items: [
                item | {"data": b64encode(b64decode(item["data"]).replace(b"speed", b"spoon")).decode()}
                for item in items
            ]
        },
    ),
    _manifest(
        "unused-template-altered",
        manifest.TEMPLATE_HASH,
        {"schemas": lambda items: [*items, items[0] | {"hash": OTHER_HASH}]},
    ),
]
SCHEMA_BREACHES = [_manifest("pack-length-as-text", manifest.SCHEMA, {"packs.0.length": str})]

DIRECTORY_LENGTHS = [
    _manifest(
        "directory-shorter-than-stated", directory.LENGTH, {"directory.length": lambda length: length + 1}
    ),
    _manifest(
        "directory-longer-than-stated", directory.LENGTH, {"directory.length": lambda length: length - 1}
    ),
]
DIRECTORY_MAGICS = [
    PLAIN.but("directory-magic-of-pack", objects.MAGIC, directory=overwriting(3, b"P")),
    PAGED.but("directory-magic-4", objects.MAGIC, directory=overwriting(4, b"\x04")),
    PLAIN.but("directory-magic-reserved", objects.MAGIC, directory=overwriting(7, b"\x01")),
]
MISSING_PAGE_HASHES = [
    _manifest("no-root-hash", directory.PAGE_HASHES_PRESENT, {"directory.rootHash": DROP}, PAGED),
    _manifest("no-page-hashes", directory.PAGE_HASHES_PRESENT, {"directory.pageHashes": DROP}, PAGED),
    _manifest("too-few-page-hashes", directory.PAGE_HASHES_PRESENT, {"directory.pageHashes.1": DROP}, PAGED),
]
# Still decodable, and nothing is resealed: a reader by range sees a page's hash fail, any other the object's.
ALTERED_PAGES = [
    RAW_PAGES.but("leaf-altered", directory.PAGE_HASH, files=each_file(".sttd", _flip_last)),
    RAW_PAGES.but(
        "root-altered",
        directory.PAGE_HASH,
        files=each_file(".sttd", overwriting(8 + HEADER.size + DESCRIPTOR.size - 2, b"\x01")),
    ),
]
DESCRIPTOR_KINDS = [
    PAGED.but("descriptor-kind-2", directory.DESCRIPTOR_KIND, root_page=overwriting(1, b"\x02"))
]
CUT_DIRECTORIES = [PLAIN.but("directory-cut", directory.TRUNCATED, codec=lambda data: data[:-6])]
# The zeros follow an unknown section tag, so a reader without a bound finds nothing else wrong.
DIRECTORY_BOMBS = [
    twin.but(
        name,
        directory.BOUNDED,
        entries=each_entry(cover_t_min=None),
        codec=lambda data: data + b"\x09",
        compress=lambda data: raw_frame(data, _BOMB_BYTES if data.startswith(b"\x06") else 0),
    )
    for name, twin in {"directory-bomb": PLAIN, "leaf-bomb": PAGED}.items()
]

PACK_MAGICS = [
    PLAIN.but(f"pack-magic-{name}", objects.MAGIC, pack=overwriting(offset, new))
    for name, offset, new in [
        ("of-directory", 3, b"D"),
        ("1", 4, b"\x01"),
        ("4", 4, b"\x04"),
        ("reserved", 5, b"\x01"),
    ]
]
CHECKSUMS = [PLAIN.but("wrong-crc", objects.CRC, entries=each_entry(crc32c=lambda entry: entry.crc32c ^ 1))]
BLOB_BOMBS = [
    PLAIN.but(
        "blob-one-byte-over",
        objects.BLOB_BOUNDED,
        entries=each_entry(uncompressed_size=lambda entry: entry.uncompressed_size - 1),
    ),
    PLAIN.but(
        "blob-bomb",
        objects.BLOB_BOUNDED,
        compress=lambda data: raw_frame(data, _BOMB_BYTES if data.startswith(b"\xff") else 0),
    ),
    PLAIN.but(
        "blob-bomb-with-stated-size",
        objects.BLOB_BOUNDED,
        compress=lambda data: (
            raw_frame(data, _BOMB_BYTES, len(data) + _BOMB_BYTES)
            if data.startswith(b"\xff")
            else raw_frame(data)
        ),
    ),
]
ESCAPES = [PLAIN.but("no-escape", frame.ESCAPE, payload=overwriting(0, b"\x01\x80"))]
FRAME_VERSIONS = [
    PLAIN.but(f"frame-version-{version}", frame.VERSION, payload=overwriting(2, bytes([version])))
    for version in (1, 3)
]
MISSING_TEMPLATE = PLAIN.but(
    "missing-template",
    frame.TEMPLATE_RESOLVES,
    frame=lambda old: replace(old, layers=(replace(old.layers[0], props_hash=OTHER_HASH),)),
)
MARKERS = [
    PLAIN.but(
        "zeros-before-core-batch", frame.CONTINUATION, frame=each_section(Tag.CORE_BATCH, bytes(8).__add__)
    ),
    PLAIN.but(
        "zeros-before-props-batch", frame.CONTINUATION, frame=each_section(Tag.PROPS_BATCH, bytes(8).__add__)
    ),
    # Arrow libraries still read messages in this older form.
    PLAIN.but(
        "batch-without-marker", frame.CONTINUATION, frame=each_section(Tag.CORE_BATCH, lambda data: data[4:])
    ),
    PLAIN.but("template-without-marker", frame.CONTINUATION, template=lambda data: data[4:]),
    INLINE.but("inline-schema-without-marker", frame.CONTINUATION, template=lambda data: data[4:]),
]
TIME_FORMS = [
    DURATIONS.but("unknown-st", frame.TIME_FORM_KNOWN, layer=lambda layer: layer.with_meta(st="u16")),
    DURATIONS.but("unknown-et", frame.TIME_FORM_KNOWN, layer=lambda layer: layer.with_meta(et="dur64")),
    PLAIN.but(
        "unknown-st-on-int64",
        frame.TIME_FORM_KNOWN,
        layer=lambda layer: layer.with_meta(st="i64"),
    ),
]
ANCHORS = [DURATIONS.but("st-without-t0", frame.ST_NEEDS_T0, layer=lambda layer: layer.with_meta(t0=None))]
TIME_COLUMNS = [
    DURATIONS.but("st-on-int64", frame.TIME_COLUMNS, layer=lambda layer: _retyped(layer, "start_time", I64)),
    DURATIONS.but("zero-with-column", frame.TIME_COLUMNS, layer=lambda layer: layer.with_meta(et="zero")),
    INSTANTS.but("dur32-without-column", frame.TIME_COLUMNS, layer=lambda layer: layer.with_meta(et="dur32")),
    DURATIONS.but(
        "too-few-durations",
        payload.ARROW_STREAM,
        layer=lambda layer: layer.with_values("end_time", lambda v: v[:-1]),
    ),
]
VQ_KEYS = [
    QUANTIZED_VALUES.but(name, frame.VQ_COLUMNS, pieces=_ONE_VQ_TILE, layer=edit)
    for name, edit in {
        "vq-foreign-key": lambda layer: layer.with_meta(vq=layer.meta["vq"] | {"speed": [0.0, 1.0]}),
        "vq-absent-column": lambda layer: layer.with_meta(
            vq=layer.meta["vq"] | {"vertex_value_matrix": [0.0, 1.0]}
        ),
        "vq-on-float32": lambda layer: layer.with_core(
            list_column("vertex_value", F32, layer.core["vertex_value"].values, nullable=True)
        ),
    }.items()
]
