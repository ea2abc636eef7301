"""What another lawful writer may do differently from ours, as data, and a dataset that does each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from conformance.forge.edits import Document, changing, overwriting
from conformance.forge.stt.arrow import I32, U32, Ipc
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.flatbuffers import Style
from conformance.forge.stt.recipe import Piece
from conformance.forge.stt.sealing import Layout
from conformance.forge.stt.spelling import Spelling
from conformance.forge.stt.zstd import Zstd
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.containers import PAGED, PLAIN, SHARED_BLOBS, THREE_PACKS
from conformance.suite.stt.specimens.scenes import (
    NAN,
    at,
    emptied,
    having,
    lifted,
    lines,
    piece,
    points,
    polygons,
    snapped,
    tile,
    timed,
    with_columns,
)
from reference.requirement import Requirement
from reference.stt.constants import Capability
from reference.stt.features import NUMBER, TEXT
from reference.stt.requirements import frame, manifest, objects, payload

_ESCAPED = "é/<🚋>\u2028\\\n"
_STOPS = with_columns(
    points(name="stops"),
    {
        _ESCAPED: (NUMBER, [-3.0, None, 7.0]),
        "note": (TEXT, ["Straße", None, "end"]),
        "kind": (TEXT, ["tram", "tram", None]),
        "owner": (TEXT, [None, "city", "state"]),
        "wind": ("f32[2]", [(1.5, -2.0), None, (3.0, 4.0)]),
        "tiny": (NUMBER, [2.0**-20, 0.0, 3 * 2.0**-20]),
    },
)
_ROUTES = having(
    timed(lines(name="routes"), (0, 40, 80), None, (0, 2, 4, 6)),
    vertex_value=[None, (1.5, NAN), (2.0, 3.0, 4.0, 1.5 + 0xFFFE / 2)],
)
_GRIDS = replace(
    having(lines(name="grids"), vertex_value_matrix=[None, (1.0, 2.0, 3.0, 4.0), None]), value_buckets=2
)
_PLOTS = polygons(name="plots", parts=True, filled=[0, 1, 2])
_CODED = Forms(categories={"kind": ("bus", "tram"), "owner": ("state", "nobody", "city")})
_PACKED = replace(_CODED, st=True, et="dur32", grid_metres=0.5)

_COLUMNS = Specimen(
    "every-column",
    [
        Piece(tile(_STOPS, _ROUTES, _GRIDS, _PLOTS), [_CODED] * 4),
        Piece(replace(emptied(_ROUTES), time_start=at(1)), [_CODED]),
    ],
)
"""Every kind of column, with nulls, and no capability."""
_QUANTIZED = Specimen(
    "every-quantized-column",
    [
        Piece(
            tile(snapped(lifted(_STOPS, 12.5, -3.0, 0.0), 0.5)),
            [replace(_PACKED, qa={_ESCAPED: Affine(-3.0, 2.0), "tiny": Affine(0.0, 2.0**-20, I32)})],
        ),
        Piece(
            tile(snapped(_ROUTES, 0.5), snapped(_PLOTS, 0.5), zoom=4),
            [
                replace(_PACKED, vertex_time=Steps(at(0), 2, U32), vq={"vertex_value": Affine(1.5, 0.5)}),
                replace(_PACKED, triangle_type=U32),
            ],
        ),
    ],
)
_DICTIONARIES = Specimen("two-dictionaries", [piece(_STOPS, _CODED)])
_UNEVEN = Specimen("seven-hours", [piece(points(hour, count=1)) for hour in range(7)], PAGED.settings)


@dataclass(frozen=True)
class Freedom:
    name: str
    scene: Specimen
    forms: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the `Forms` of every layer."""
    recipe: Mapping[str, Any] = field(default_factory=dict)
    """As `Recipe.changed` takes them."""

    @property
    def specimen(self) -> Specimen:
        pieces = [
            each._replace(forms=[replace(forms, **self.forms) for forms in each.forms])
            for each in self.scene.pieces
        ]
        return self.scene.but(self.name, **{"pieces": pieces, **self.recipe})


def _ipc(name: str, scene: Specimen = _COLUMNS, **choices: Any) -> Freedom:
    return Freedom(f"arrow-{name}", scene, {"ipc": Ipc(**choices)})


def _flatbuffer(name: str, **choices: Any) -> Freedom:
    return Freedom(f"flatbuffer-{name}", _DICTIONARIES, {"ipc": Ipc(style=Style(**choices))})


def _zstd(name: str, **choices: Any) -> Freedom:
    return Freedom(f"zstd-{name}", PAGED, recipe={"compress": Zstd(**choices)})


def _manifest_text(name: str, **choices: Any) -> Freedom:
    changes = {"layout": Layout(Spelling(**choices)), "settings": {"metadata.name": _ESCAPED}}
    return Freedom(f"manifest-{name}", PAGED, recipe=changes)


def _tile_text(name: str, **choices: Any) -> Freedom:
    return Freedom(f"tile-json-{name}", _QUANTIZED, {"spelling": Spelling(**choices)})


def _surrounded(holder: Any, strangers: Document) -> Any:
    """Put unknown keys before and after the known ones, in each envelope of the manifest."""
    inner = {
        key: [_surrounded(each, strangers) for each in value] if isinstance(value, list) else value
        for key, value in holder.items()
        if key in ("packs", "schemas", "variants")
    }
    inner |= {key: _surrounded(holder[key], strangers) for key in ("directory", "metadata") if key in holder}
    return {f"x-{key}": value for key, value in strangers.items()} | holder | inner | strangers


def _unknown_keys(name: str, strangers: Document) -> Freedom:
    return Freedom(f"manifest-keys-{name}", PAGED, recipe={"manifest": lambda it: _surrounded(it, strangers)})


def _unknown_meta(name: str, strangers: Document) -> Freedom:
    return Freedom(f"tile-meta-keys-{name}", PLAIN, recipe={"layer": lambda it: it.with_meta(**strangers)})


def _nested(depth: int) -> Any:
    return [{"a": _nested(depth - 2)}] if depth else None


_DECOYS = {
    "formatVersion": 9,
    "capabilities": ["later"],
    "key": "a",
    "length": 1,
    "st": "later",
    "et": "zero",
}
_ODD_VALUES = {"huge": [2**64, -(2**63) - 1, 1e300, 5e-324], "": 'a\\"}],\\', "deep": _nested(24), "none": {}}
_EVERY_CHOICE: dict[str, Any] = {
    "lead": 3,
    "trail": 2,
    "always_validity": True,
    "spare_bits": True,
    "garbage": True,
    "pad": 0xFF,
    "padded_lengths": True,
    "buffers_backwards": True,
    "first_dictionary": 9,
    "dictionary_step": -4,
    "style": Style(omit_defaults=True, share_vtables=True, backwards=True),
}

ARROW = [
    _ipc("offsets-from-1", lead=1),
    _ipc("unused-items-at-the-end", trail=3),
    _ipc("validity-without-nulls", always_validity=True, spare_bits=True),
    _ipc("validity-with-clear-spare-bits", always_validity=True),
    _ipc("garbage-under-nulls", garbage=True),
    _ipc("nulls-in-null-vectors", _DICTIONARIES, masked_nulls=True),
    _ipc("pads-not-zero", pad=0xFF),
    _ipc("pads-counted-in-lengths", padded_lengths=True),
    _ipc("buffers-backwards", buffers_backwards=True, empty_at_zero=True),
    _ipc("metadata-backwards", metadata_backwards=True),
    _ipc("unknown-metadata", other_metadata=True),
    _ipc("empty-vectors-stored", _DICTIONARIES, empty_vectors=True),
    _ipc("empty-vectors-omitted", _DICTIONARIES, empty_vectors=False),
    _ipc("children-named-item", child_name="item"),
    _ipc("children-named-element", _QUANTIZED, child_name="element", other_metadata=True),
    _ipc("many-choices-at-once", _QUANTIZED, **_EVERY_CHOICE),
    _flatbuffer("defaults-omitted", omit_defaults=True),
    _flatbuffer("vtables-after-tables", vtable_after=True),
    _flatbuffer("vtables-shared", share_vtables=True),
    _flatbuffer("fields-backwards", backwards=True),
    _flatbuffer("later-fields", later_field=True),
    Freedom(
        "arrow-aligned-to-64",
        _COLUMNS,
        {"alignment": 64},
        {"settings": {"metadata.properties": {}}, "pack": overwriting(4, b"\x02")},
    ),
]
DICTIONARIES = [
    _ipc("dictionary-ids-from-1", _DICTIONARIES, first_dictionary=1),
    _ipc("dictionary-ids-falling", _DICTIONARIES, first_dictionary=1, dictionary_step=-1),
    _ipc("dictionary-ids-far-apart", _DICTIONARIES, first_dictionary=7, dictionary_step=2**32),
    _ipc("dictionaries-backwards", _DICTIONARIES, dictionaries_backwards=True),
    _ipc("dictionaries-ordered", _DICTIONARIES, ordered_dictionaries=True),
    _ipc("categories-repeated", _DICTIONARIES, repeated_categories=True),
    _ipc("null-as-a-category", _DICTIONARIES, null_category=True),
    Freedom(
        "arrow-many-choices-in-the-template",
        _DICTIONARIES,
        {"dictionaries_in_template": True, "ipc": Ipc(**_EVERY_CHOICE, dictionaries_backwards=True)},
    ),
]
ZSTD = [
    _zstd("one-segment", single_segment=True),
    _zstd("size-in-2-bytes", size_bytes=2),
    _zstd("size-in-4-bytes", size_bytes=4, single_segment=True),
    _zstd("size-in-8-bytes", size_bytes=8),
    _zstd("checksum-without-size", checksum=True),
    _zstd("smallest-window", window_log=10),
    _zstd("window-with-mantissa", window_log=17, window_eighths=5),
    _zstd("window-of-8-mib", window_log=23),
    _zstd("dictionary-id-0", zero_dictionary=True),
    _zstd("small-blocks", block_bytes=7),
    _zstd("run-length-blocks", runs=True),
    _zstd("empty-blocks", empty_blocks=True),
]
MANIFEST_TEXT = [
    _manifest_text("compact", spaces="compact"),
    _manifest_text("crlf-and-tabs", spaces="windows", around="\r\n"),
    _manifest_text("space-everywhere", spaces="loose", around=" \t\n"),
    _manifest_text("keys-sorted", keys="sorted"),
    _manifest_text("keys-backwards", keys="backwards"),
    _manifest_text("ascii-only", escapes="ascii"),
    _manifest_text("solidus-escaped", escapes="solidus"),
    _manifest_text("all-escaped", escapes="all"),
    _manifest_text("exponents", floats="capital"),
    Freedom(
        "manifest-whole-degrees",
        PLAIN,
        recipe={
            "settings": {"metadata.bounds": {"min_lon": -123, "min_lat": 37, "max_lon": -122, "max_lat": 38}}
        },
    ),
]
UNKNOWN_KEYS = [
    _unknown_keys("holding-known-ones", {"later": _DECOYS}),
    _unknown_keys("of-odd-values", _ODD_VALUES),
    _unknown_keys("in-another-case", {"FormatVersion": 9, "KEY": "a", "Length": 1, "format_version": 9}),
    _unknown_keys("of-javascript-objects", {"__proto__": _DECOYS, "hasOwnProperty": 1, "toString": 1}),
]
UNKNOWN_META = [
    _unknown_meta("of-odd-values", _ODD_VALUES),
    _unknown_meta("like-known-ones", {"ST": "u32", "Et": "zero", "st2": "u32", "vtx": 5, "e": "zero"}),
    _unknown_meta("of-javascript-objects", {"__proto__": _DECOYS, "hasOwnProperty": 1, "constructor": 1}),
]
TILE_TEXT = [
    _tile_text("ascii-and-whole-numbers", escapes="ascii", floats="whole"),
    _tile_text("html-escapes-and-exponents", escapes="html", floats="exponent"),
    _tile_text("solidus-and-capital-exponents", escapes="solidus", floats="capital", keys="backwards"),
    _tile_text("every-digit-and-spaces", floats="positional", spaces="loose", keys="sorted"),
]
CONTAINER = [
    Freedom("gaps-between-blobs", THREE_PACKS, recipe={"layout": Layout(gap=13)}),
    Freedom("equal-blobs-stored-again", SHARED_BLOBS, recipe={"layout": Layout(share_blobs=False)}),
    Freedom(
        "packs-backwards-and-one-unused",
        PAGED,
        recipe={
            "pieces": [
                each._replace(pack_id=pack) for each, pack in zip(PAGED.pieces, (3, 2, 0), strict=True)
            ]
        },
    ),
    Freedom(
        "uneven-leaves",
        _UNEVEN,
        recipe={"layout": Layout(page_sizes=(1, 3, 2)), "settings": {"directory.pageEntries": 3}},
    ),
    Freedom("one-short-leaf", PAGED, recipe={"settings": {"directory.pageEntries": 4096}}),
    Freedom(
        "packs-of-both-magic-versions",
        THREE_PACKS,
        recipe={"pack": lambda pack: pack[:4] + bytes([2 + (len(pack) > 1500)]) + pack[5:]},
    ),
    Freedom(
        "unused-variant-listed-first",
        PLAIN,
        recipe={"manifest": changing({"variants": lambda raw: [{"id": 5, "kind": "summary"}, *raw]})},
    ),
    Freedom(
        "unused-capabilities-backwards",
        PLAIN,
        recipe={"settings": {"capabilities": sorted(map(str, Capability), reverse=True)}},
    ),
    Freedom(
        "empty-schema-table",
        PLAIN,
        {"inline_core": True, "inline_props": True},
        {"settings": {"schemas": []}},
    ),
]

FREEDOMS: dict[str, tuple[Requirement, str, list[Freedom]]] = {
    "arrow-writers": (
        payload.ARROW_STREAM,
        "Buffers, offsets, bitmaps or headers taken to be as one Arrow library writes them.",
        ARROW,
    ),
    "dictionary-writers": (
        payload.DICTIONARIES,
        "Dictionaries matched to columns by position, or their values taken to be distinct and never null.",
        DICTIONARIES,
    ),
    "zstd-writers": (objects.ZSTD_FRAME, "One form of frame header or of block assumed.", ZSTD),
    "json-writers": (manifest.JSON, "A manifest that is searched as text, and not parsed.", MANIFEST_TEXT),
    "awkward-keys": (
        manifest.UNKNOWN_KEYS,
        "An unknown key taken for a known one, or refused.",
        UNKNOWN_KEYS,
    ),
    "awkward-meta-keys": (frame.META_UNKNOWN_KEYS, "An unknown key taken for a known one.", UNKNOWN_META),
    "meta-writers": (frame.META_JSON, "TILE_META or `stt:quant` read in one spelling only.", TILE_TEXT),
    "container-writers": (
        manifest.LAYOUTS,
        "Blobs, packs, leaves or the manifest's lists taken to be laid out as one writer does.",
        CONTAINER,
    ),
}
"""By the name of a family: its requirement, what it hunts, and its freedoms."""
SCENES = [_COLUMNS, _QUANTIZED, _DICTIONARIES, _UNEVEN]
"""As our own writer would store them, so that a failure can be told from one that a freedom causes."""
SPECIMENS = [freedom.specimen for _, _, freedoms in FREEDOMS.values() for freedom in freedoms]
