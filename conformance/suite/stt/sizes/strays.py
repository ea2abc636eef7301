"""Datasets whose one fault has sound neighbours on both sides, or gets past a check that is nearly right.

The stored refusals have their fault in the only item of its kind, which is both the first and the last. Here
it is in neither, and in either direction a reader meets a sound item like it first.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from conformance.forge.edits import DROP, Edit, Files, changing, each_file, overwriting
from conformance.forge.stt.columns import Affine, Forms
from conformance.forge.stt.edits import each_section, renaming
from conformance.forge.stt.layers import StoredLayer
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.forge.stt.sealing import manifest_bytes
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.containers import PAGING
from conformance.suite.stt.specimens.refused import OTHER_HASH
from conformance.suite.stt.specimens.scenes import at, dots, near, piece, tile
from reference.limits import MIB
from reference.requirement import Requirement
from reference.stt.constants import (
    MAGIC_BYTES,
    MANIFEST_KEY,
    NO_VALUE,
    VERTEX_VALUE_COLUMNS,
    GeometryKind,
    Tag,
)
from reference.stt.exact.directory import Entry, decode_directory
from reference.stt.exact.frame import Frame, FrameLayer
from reference.stt.exact.objects import content_hash, directory_key
from reference.stt.features import NUMBER, Feature, Layer
from reference.stt.requirements import directory, frame, manifest, objects
from reference.zstd import raw_frame

MIDDLE, HOURS = 2, 5
"""The hour of the tile that takes the fault, and how many there are."""
_PACKS = (0, 1, 1, 1, 2)
_MARKED_ID = 0x7A7B_7C7D_7E7F
_MARK = _MARKED_ID.to_bytes(8, "little")
_LAYER = "middle"
_BOMB_BYTES = 64 * MIB
_HALVES = Affine(0.0, 0.5)


def _line(hour: int, lasts: int) -> Layer:
    values = (0.0, (NO_VALUE - 1) / 2)
    row = Feature(
        _MARKED_ID if hour == MIDDLE else hour,
        at(hour),
        at(hour) + lasts,
        (near(0, 0), near(1, 1)),
        {"speed": 1.0},
        vertex_value=values,
        vertex_value_matrix=values,
    )
    return Layer(_LAYER, GeometryKind.LINESTRING, (row,), {"speed": NUMBER}, value_buckets=1)


def _scene(name: str, forms: Forms) -> Specimen:
    """The marked layer lies between two others, in a tile between two that have the same templates."""
    before, marked, after = (_line(hour, int(forms.et != "zero")) for hour in (1, MIDDLE, 3))
    layers = dots(1, MIDDLE, "first"), marked, dots(1, MIDDLE, "last")
    middle = Piece(tile(*layers), [PLAIN_FORMS, forms, PLAIN_FORMS], 1)
    pieces = [piece(dots(1)), piece(before, forms, 1), middle, piece(after, forms, 1)]
    return Specimen(f"amid-{name}", [*pieces, piece(dots(1, 4), pack_id=2)])


PLAIN = _scene("plain", PLAIN_FORMS)
INLINE = _scene("inline", Forms(inline_core=True, inline_props=True))
DURATIONS = _scene("durations", Forms(st=True, et="dur32"))
INSTANTS = _scene("instants", Forms(st=True, et="zero"))
QUANTIZED = _scene("quantized", Forms(vq={"vertex_value": _HALVES}))
PACKS = Specimen(
    "amid-packs",
    [
        piece(dots(1, hour, first_id=_MARKED_ID if hour == MIDDLE else hour), pack_id=pack_id)
        for hour, pack_id in enumerate(_PACKS)
    ],
)
_SMALL = Specimen("amid-nothing", PACKS.pieces[:1])
RAW_TILES = PACKS.but("amid-raw-tiles", settings={"compression": "none"})
LEAVES = PACKS.but("amid-leaves", settings=PAGING | {"directory.pageEntries": 1})
RAW_LEAVES = LEAVES.but("amid-raw-leaves", settings={"directory.encoding": DROP})


def _marked(edit: Edit[bytes]) -> Edit[bytes]:
    """Edit only the payload, blob or pack that holds the marked feature."""
    return lambda data: edit(data) if _MARK in data else data


def _marked_entry(**changes: Callable[[Entry], int]) -> Edit[list[Entry]]:
    def edit(entry: Entry) -> Entry:
        fields: dict[str, Any] = {name: change(entry) for name, change in changes.items()}
        return replace(entry, **fields) if entry.time_start == at(MIDDLE) else entry

    return lambda entries: list(map(edit, entries))


def _marked_layer(edit: Edit[Frame]) -> Edit[Frame]:
    def one(layer: FrameLayer) -> FrameLayer:
        is_marked = any(_MARK in section.data for section in layer.sections)
        return edit(Frame((layer,))).layers[0] if is_marked else layer

    return lambda old: replace(old, layers=tuple(map(one, old.layers)))


def _marked_meta(**keys: Any) -> Edit[StoredLayer]:
    return lambda layer: layer.with_meta(**keys) if _MARKED_ID in layer.core["id"].values else layer


def _is_middle_leaf(codec: bytes) -> bool:
    return codec.startswith(b"\x06") and decode_directory(codec)[0].time_start == at(MIDDLE)


def _meta(name: str, breaks: Requirement, twin: Specimen, **keys: Any) -> Specimen:
    """Only TILE_META is wrong, so a check that is made once for each template misses it."""
    return twin.but(name, breaks, layer=_marked_meta(**keys))


def _unmarked(name: str, twin: Specimen, tag: Tag) -> Specimen:
    edit = _marked_layer(each_section(tag, lambda data: data[4:]))
    return twin.but(f"middle-{name}-without-marker", frame.CONTINUATION, frame=edit)


def _emptied(layer: StoredLayer) -> StoredLayer:
    if _MARKED_ID not in layer.core["id"].values:
        return layer
    core, props = (
        {name: column._replace(values=[]) for name, column in stream.items()}
        for stream in (layer.core, layer.props)
    )
    return replace(layer, core=core, props=props).with_meta(t0=None, et="later")


def _manifest(name: str, breaks: Requirement, changes: dict[str, Any], twin: Specimen = _SMALL) -> Specimen:
    return twin.but(name, breaks, manifest=changing(changes))


def _key(name: str, rename: Edit[str], suffix: str = ".sttp") -> Specimen:
    """The object is there under its bad key, inside the dataset."""

    def edit(files: Files) -> Files:
        (old,) = (key for key, data in files.items() if key.endswith(suffix) and _takes_key(key, data))
        return renaming(suffix, lambda key: rename(key) if key == old else key)(files)

    return PACKS.but(name, manifest.KEY_PATTERN, files=edit)


def _takes_key(key: str, data: bytes) -> bool:
    return key.endswith(".sttd") or _MARK in data


def _pack_magic(name: str, offset: int, new: bytes) -> Specimen:
    return PACKS.but(f"middle-pack-{name}", objects.MAGIC, pack=_marked(overwriting(offset, new)))


def _unused_template(items: list[dict[str, str]]) -> list[dict[str, str]]:
    """A copy of the second template, under a hash that is wrong only in its last digit."""
    right = items[1]["hash"]
    stranger = items[1] | {"hash": right[:-1] + "01"[right.endswith("0")]}
    return sorted([*items, stranger], key=lambda item: item["hash"])


def _flipped_in_middle_leaf(files: Files) -> Files:
    """Its bound moves by a millisecond and it can still be decoded, so that only a hash tells."""
    from reference.stt.exact.manifest import parse_manifest
    from reference.stt.exact.pages import leaf_span, open_root, root_span

    pointer = parse_manifest(files[MANIFEST_KEY]).directory
    assert pointer.paging
    root = files[pointer.key][MAGIC_BYTES : sum(root_span(pointer, pointer.paging))]
    middle = open_root(root, pointer, pointer.paging).pages[MIDDLE - HOURS]
    # A leaf ends in its one bound, which is 0.
    return each_file(".sttd", overwriting(sum(leaf_span(pointer, pointer.paging, middle)) - 1, b"\x01"))(
        files
    )


WRONG_CRC = PACKS.but("middle-crc", objects.CRC, entries=_marked_entry(crc32c=lambda it: it.crc32c ^ 1 << 31))
ONE_BYTE_OVER = PACKS.but(
    "middle-blob-one-byte-over",
    objects.BLOB_BOUNDED,
    entries=_marked_entry(uncompressed_size=lambda it: it.uncompressed_size - 1),
)
PACK_VERSION = _pack_magic("version-4", 4, b"\x04")
MISSING_CORE = PLAIN.but(
    "middle-core-template-missing",
    frame.TEMPLATE_RESOLVES,
    frame=_marked_layer(lambda old: replace(old, layers=(replace(old.layers[0], core_hash=OTHER_HASH),))),
)
_SCALE = list(_HALVES[:2])

FOR_READING = [
    PACK_VERSION,
    _pack_magic("byte-6", 6, b"\x01"),
    _pack_magic("byte-7", 7, b"\x80"),
    WRONG_CRC,
    RAW_TILES.but("middle-raw-crc-of-0", objects.CRC, entries=_marked_entry(crc32c=lambda it: 0)),
    ONE_BYTE_OVER,
    PACKS.but(
        "middle-size-of-0", objects.BLOB_BOUNDED, entries=_marked_entry(uncompressed_size=lambda it: 0)
    ),
    PACKS.but("middle-escape-high-byte", frame.ESCAPE, payload=_marked(overwriting(1, b"\x7f"))),
    PACKS.but("middle-frame-version", frame.VERSION, payload=_marked(overwriting(2, b"\x03"))),
    MISSING_CORE,
    _unmarked("core", PLAIN, Tag.CORE_BATCH),
    _unmarked("props", PLAIN, Tag.PROPS_BATCH),
    _unmarked("inline-core", INLINE, Tag.INLINE_SCHEMA_CORE),
    _unmarked("inline-props", INLINE, Tag.INLINE_SCHEMA_PROPS),
    _meta("middle-st-blank", frame.TIME_FORM_KNOWN, PLAIN, st=""),
    _meta("middle-et-of-st", frame.TIME_FORM_KNOWN, PLAIN, et="u32"),
    PLAIN.but("unknown-et-without-rows", frame.TIME_FORM_KNOWN, layer=_emptied),
    _meta("middle-without-t0", frame.ST_NEEDS_T0, DURATIONS, t0=None),
    _meta("middle-st-on-int64", frame.TIME_COLUMNS, PLAIN, st="u32"),
    _meta("middle-zero-with-column", frame.TIME_COLUMNS, DURATIONS, et="zero"),
    _meta("middle-dur32-without-column", frame.TIME_COLUMNS, INSTANTS, et="dur32"),
    _meta(
        "middle-vq-foreign-key-last", frame.VQ_COLUMNS, QUANTIZED, vq={"vertex_value": _SCALE, "x": _SCALE}
    ),
    _meta(
        "middle-vq-on-raw-matrix", frame.VQ_COLUMNS, QUANTIZED, vq=dict.fromkeys(VERTEX_VALUE_COLUMNS, _SCALE)
    ),
    PACKS.but("middle-vq-without-lists", frame.VQ_COLUMNS, layer=_marked_meta(vq={"vertex_value": _SCALE})),
    _key("middle-key-in-capitals", lambda key: f"packs/{key[6:-5].upper()}.sttp"),
    _key("middle-key-of-33-digits", lambda key: key.replace(".", "0.")),
    _key("middle-key-without-dot", lambda key: key.replace(".", "_")),
    _key("middle-key-of-a-directory", lambda key: f"index/{key[6:-1]}d"),
    _key("directory-key-suffixed", lambda key: f"{key}.bak", ".sttd"),
]

SHORT_DIRECTORY = _manifest(
    "directory-short-of-its-length", directory.LENGTH, {"directory.length": lambda length: length + 1}
)
FOR_LISTING = [
    RAW_LEAVES.but("middle-leaf-altered", directory.PAGE_HASH, files=_flipped_in_middle_leaf),
    LEAVES.but(
        "middle-leaf-cut",
        directory.TRUNCATED,
        codec=lambda data: data[:-1] if _is_middle_leaf(data) else data,
    ),
    LEAVES.but(
        "middle-leaf-bomb",
        directory.BOUNDED,
        compress=lambda data: raw_frame(data, _BOMB_BYTES * _is_middle_leaf(data)),
    ),
    LEAVES.but(
        "root-bomb", directory.BOUNDED, compress=lambda data: raw_frame(data, _BOMB_BYTES * (data[0] == 1))
    ),
    _manifest(
        "neither-hash",
        directory.PAGE_HASHES_PRESENT,
        {"directory.rootHash": DROP, "directory.pageHashes": DROP},
        LEAVES,
    ),
    _SMALL.but("directory-magic-1", objects.MAGIC, directory=overwriting(4, b"\x01")),
    _SMALL.but("directory-magic-byte-5", objects.MAGIC, directory=overwriting(5, b"\x01")),
    _manifest("encoding-none", manifest.ENCODING, {"directory.encoding": "none"}, RAW_LEAVES),
    _manifest("encoding-blank", manifest.ENCODING, {"directory.encoding": ""}, RAW_LEAVES),
    _manifest("directory-version-absent", manifest.DIRECTORY_VERSION, {"directory.directoryVersion": DROP}),
]

STRANGERS = [
    "ATTR-QUANT",
    "additive-partition",
    "constructor",
    "coord-quant ",
    "global-feature-ids",
    "path-codec",
    "triangles-part",
    "x-time-delta",
]
"""Capabilities that a loose comparison takes for known ones, and those that only later readers have."""
MANY_STRANGERS = _manifest("many-strangers", manifest.CAPABILITY_KNOWN, {"capabilities": STRANGERS})
FOR_OPENING = [
    _manifest("format-absent", manifest.FORMAT, {"format": DROP}),
    _manifest("format-version-3.5", manifest.FORMAT_VERSION, {"formatVersion": 3.5}),
    _manifest(
        "stranger-between-known",
        manifest.CAPABILITY_KNOWN,
        {"capabilities": ["attr-quant", "later", "time-delta"]},
    ),
    _manifest("middle-template-hash", manifest.TEMPLATE_HASH, {"schemas": _unused_template}, PLAIN),
    _SMALL.but("text-after-manifest", manifest.JSON, files=each_file(".json", lambda text: text + b"}")),
]

FOR_FETCHING = [PACK_VERSION, WRONG_CRC, SHORT_DIRECTORY]


def _with_directory(edit: Edit[bytes]) -> Edit[Files]:
    """Edit the magic or the root without changing a length, and put the hashes right."""

    def reseal(files: Files) -> Files:
        document = json.loads(files[MANIFEST_KEY])
        pointer = document["directory"]
        kept = {key: data for key, data in files.items() if key != pointer["key"]}
        data = edit(files[pointer["key"]])
        root = data[MAGIC_BYTES : MAGIC_BYTES + pointer["rootLength"]]
        pointer |= {"key": directory_key(data), "rootHash": content_hash(root)}
        return kept | {pointer["key"]: data, MANIFEST_KEY: manifest_bytes(document)}

    return reseal


_KIND_AT = MAGIC_BYTES + 6 + 3 + 1
"""Past the zstd header, the header of the root's one raw block, and the version."""
BY_RANGE: dict[str, tuple[Requirement, Edit[Files]]] = {
    "ranged-middle-leaf-altered": (directory.PAGE_HASH, _flipped_in_middle_leaf),
    "ranged-magic": (objects.MAGIC, _with_directory(overwriting(6, b"\x01"))),
    "ranged-descriptor-kind": (directory.DESCRIPTOR_KIND, _with_directory(overwriting(_KIND_AT, b"\x02"))),
}
"""Edits to the files of `containers.far_times_by_range`, which takes too long to make again."""
