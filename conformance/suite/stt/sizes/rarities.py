"""Rare but lawful things in a large or a paged dataset, for which a reader may have a path of its own."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from conformance.forge.edits import DROP, Files
from conformance.forge.stt.arrow import I32, Ipc
from conformance.forge.stt.columns import Affine, Forms
from conformance.forge.stt.edits import each_entry, each_table
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.forge.stt.sealing import Layout
from conformance.forge.stt.spelling import Spelling
from conformance.forge.stt.zstd import Zstd
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt import capabilities
from conformance.suite.stt.bundle.operations import UNPACK
from conformance.suite.stt.reader.drafts import given, modelled, or_refusal
from conformance.suite.stt.reader.operations import LIST, QUERY, READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.shapes import tile_form
from conformance.suite.stt.sizes import containers
from conformance.suite.stt.sizes.sweeps import bundling
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import tiers
from conformance.suite.stt.specimens.containers import (
    ALL_METADATA,
    FORMAT_2,
    FORMAT_2_PAGED,
    PAGED,
    PLAIN,
    RAW_PAGES,
    RAW_TILES,
    SHARED_BLOBS,
)
from conformance.suite.stt.specimens.scenes import (
    HOME,
    NAN,
    at,
    dots,
    having,
    lines,
    piece,
    points,
    polygons,
    tile,
    with_columns,
)
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.constants import MANIFEST_KEY, NO_VALUE, Capability, GeometryKind
from reference.stt.exact.directory import Entry
from reference.stt.exact.frame import Section
from reference.stt.exact.grid import tile_at
from reference.stt.exact.hilbert import hilbert
from reference.stt.exact.objects import content_hash
from reference.stt.features import NUMBER, Layer, Tile
from reference.stt.requirements import frame, interchange, manifest, objects, payload, time
from reference.zstd import Block, encode_frame, raw_frame

_RUN_BYTES = 13
_LATER_SECTION = b"\x09" + b"later" * 48
"""With it, a page of one entry stays within upstream's cap of 64 + 256 bytes an entry."""


def later_sections(name: str, specimen: Specimen) -> Specimen:
    """Its pages end with an unknown section that is longer than their entries."""
    return specimen.but(
        f"{name}-with-long-sections",
        entries=each_entry(cover_t_min=None),
        codec=lambda data: data + _LATER_SECTION,
        compress=Zstd(3),
    )


def shortest_entries() -> Specimen:
    """One run, in which every field of every entry takes one byte."""
    empty = Tile(3, 0, 0, 0, (Layer("default", GeometryKind.POINT, ()),))

    def fill(found: list[Entry]) -> list[Entry]:
        cells = sorted((hilbert(3, x, y), x, y) for x in range(8) for y in range(8))
        return [replace(found[0], hilbert=key, x=x, y=y, cover_t_min=None) for key, x, y in cells]

    pieces = [Piece(empty, [PLAIN_FORMS])]
    return Specimen("shortest-entries", pieces, {"metadata.tile_count": 64}).changed(entries=fill)


def further_variants() -> Specimen:
    """`summary_tier` names one variant, and the registry has another before it and after it."""
    raw, summary = tiers.QUADBIN.pieces
    others = {2: "summary", 9: "summary"}
    known = tiers.QUADBIN.contents.manifest["variants"]
    variants = [*known, *({"id": key, "kind": kind, "layerName": "summary"} for key, kind in others.items())]
    pieces = [raw, summary, *(summary._replace(tile=replace(summary.tile, variant_id=key)) for key in others)]
    return tiers.QUADBIN.but("further-variants", pieces=pieces, settings={"variants": variants})


@cache
def large_format_2() -> Specimen:
    """Its directory is too long to load whole, and has no hashes by which to check a page."""
    return containers.by_range(FORMAT_2_PAGED, variant_id=0).changed(settings={"variants": DROP})


DIRECTORIES: dict[str, Callable[[], Specimen]] = {
    "single-with-long-section": partial(later_sections, "single", PLAIN),
    "leaves-with-long-sections": partial(later_sections, "leaves", PAGED),
    "shortest-entries": shortest_entries,
    "further-variants": further_variants,
}


@large_family(manifest.LAYOUTS, LIST, hunts="A guard on sizes or variants that a lawful directory trips.")
def rare_directories() -> Iterator[Plan]:
    def listing(make: Callable[[], Specimen]) -> Draft:
        return modelled(LIST, make())

    return (Plan(name, partial(listing, make), size=0) for name, make in DIRECTORIES.items())


def _in_format_2(operation: Operation) -> Iterator[Plan]:
    search = Search("", HOME_CELL, window=(at(1), at(3)))
    yield Plan("over-256-kib", lambda: search.draft(operation, large_format_2()), size=4000)


LARGE_FORMAT_2 = [
    LargeFamily(
        manifest.FORMAT_VERSION,
        operation,
        f"large-format-2.{operation.name}",
        "A directory that is loaded by range because of its size, though its version has no page hashes.",
        partial(_in_format_2, operation),
        [capabilities.FORMAT_2],
    )
    for operation in (QUERY, HTTP_READ)
]


def _summarised_in_format_2() -> Specimen:
    """Without variants, a summary tier has zooms of its own."""
    raw, summary = tiers.H3.pieces
    pieces = [piece(raw.tile.layers[0], zoom=5), summary._replace(tile=replace(summary.tile, variant_id=0))]
    return tiers.H3.changed(pieces=pieces, settings={"metadata.summary_tier.variant_id": DROP})


def in_format_2() -> Iterator[Specimen]:
    for each in (ALL_METADATA, RAW_PAGES, RAW_TILES, SHARED_BLOBS, tiers.LOD, _summarised_in_format_2()):
        yield each.but(f"{each.name}-in-format-2", settings=FORMAT_2.settings)


@large_family(
    manifest.FORMAT_VERSION,
    READ,
    hunts="A rule of version 3 that is applied to version 2, or a choice that only one of them may make.",
    needs=[capabilities.FORMAT_2],
)
def choices_in_format_2() -> Iterator[Plan]:
    return (Plan(each.name, partial(modelled, READ, each), size=0) for each in in_format_2())


def every_level() -> Specimen:
    """A matrix with every index that `vq` has, and the mark of a missing value at both ends."""
    affine, buckets = Affine(-8.0, 0.25), (NO_VALUE + 3) // 2
    values = (NAN, *(affine.origin + index * affine.step for index in range(NO_VALUE)), NAN, NAN)
    layer = replace(lines(), features=lines().features[1:2], value_buckets=buckets)
    forms = Forms(vq={"vertex_value_matrix": affine})
    return Specimen("every-level", [piece(having(layer, vertex_value_matrix=[values]), forms)])


@large_family(
    frame.VQ_AFFINE,
    READ,
    hunts="A table of levels that serves long columns, and lacks the last level or the missing value.",
    needs=[capabilities.BY_NAME[Capability.VERTEX_VALUE_QUANT]],
)
def long_quantized_column() -> Iterator[Plan]:
    yield Plan("every-level", lambda: modelled(READ, every_level()), size=20_000)


def as_long_as_its_content() -> Specimen:
    """The blob has one raw block and then one run, which saves just what the frame's headers take."""

    def compress(data: bytes) -> bytes:
        if len(set(data[-_RUN_BYTES:])) != 1:
            return raw_frame(data)
        return encode_frame([Block(data[:-_RUN_BYTES]), Block(data[-1:], _RUN_BYTES)], Zstd.window_log)

    filler = Section(0x40, b"\xa5" * 16)
    return PLAIN.but("as-long-as-its-content", frame=each_table(lambda x: (*x, filler)), compress=compress)


@large_family(objects.ZSTD_FRAME, READ, hunts="A blob taken to be uncompressed, as its two sizes are equal.")
def equal_sizes() -> Iterator[Plan]:
    yield Plan("stored-and-inflated", lambda: modelled(READ, as_long_as_its_content()), size=0)


def spaced_out() -> Specimen:
    """Whitespace stands inside empty lists and objects too."""
    empty: dict[str, object] = {"later": [[], {}], "metadata.properties": {}}
    return PLAIN.but("spaced-out", settings=empty, layout=Layout(Spelling("loose")))


def below_the_origin() -> Specimen:
    layer = with_columns(dots(4), {"level": (NUMBER, [10.0 + x / 2 for x in (-3, 0, 70_000, -(2**31))])})
    return Specimen("below-the-origin", [piece(layer, Forms(qa={"level": Affine(10.0, 0.5, I32)}))])


def without_lone_offsets() -> Specimen:
    layers = points(), lines(name="lines"), polygons(name="plots")
    empty = replace(tile(*layers), layers=tuple(replace(each, features=()) for each in layers))
    forms = [Forms(ipc=Ipc(no_lone_offset=True))] * len(layers)
    return Specimen("without-lone-offsets", [Piece(empty, forms), piece(points(1))])


@large_family(manifest.JSON, READ, hunts="An empty list or object that is known only without whitespace.")
def spaced_manifest() -> Iterator[Plan]:
    yield Plan("empty-containers", lambda: modelled(READ, spaced_out()), size=0)


@large_family(payload.EMPTY_OFFSETS, READ, hunts="An offset that is read from an array without rows.")
def no_lone_offsets() -> Iterator[Plan]:
    yield Plan("each-kind", lambda: modelled(READ, without_lone_offsets()), size=0)


@large_family(
    payload.ATTR_QUANT,
    READ,
    hunts="An Int32 index that is read as unsigned.",
    needs=[capabilities.BY_NAME[Capability.ATTR_QUANT]],
)
def negative_indices() -> Iterator[Plan]:
    def make() -> Draft:
        """No conforming writer makes them, so a reader may refuse."""
        specimen = below_the_origin()
        return given(READ, specimen, or_refusal(READ, [tile_form(each.tile) for each in specimen.pieces]))

    yield Plan("below-the-origin", make, size=0)


@large_family(time.WINDOW, QUERY, hunts="A box without width or height, taken for empty or to wrap.")
def flat_boxes() -> Iterator[Plan]:
    def make(**ends: str) -> Draft:
        search = Search("", (3, *tile_at(3, *HOME)), window=(at(0), at(1)))
        beside = piece(having(dots(1), geometry=[(HOME[0] + 90, HOME[1])]), zoom=3)
        draft = search.draft(QUERY, tiers.ATLAS.but("atlas-with-a-row", pieces=[*tiers.ATLAS.pieces, beside]))
        box = search.box | {end: search.box[other] for end, other in ends.items()}
        return replace(draft, arguments={**draft.arguments, "box": box})

    yield Plan("meridian", partial(make, east="west"), size=0)
    yield Plan("parallel", partial(make, north="south"), size=0)
    yield Plan("point", partial(make, east="west", north="south"), size=0)


def _of_version(version: int, files: Files) -> Files:
    """Nothing in its manifest names an object as version 3 does."""
    manifest = json.loads(files[MANIFEST_KEY])
    renamed = {f"{key}Ref" if key in ("directory", "packs") else key: each for key, each in manifest.items()}
    return files | {MANIFEST_KEY: json.dumps(renamed | {"formatVersion": version}).encode()}


def _with_later_object(files: Files) -> Files:
    data = b"an object of a later table"
    key = f"later/{content_hash(data)}.sttx"
    table = b'{"later":[{"key":"%b","length":%d}],' % (key.encode(), len(data))
    return files | {MANIFEST_KEY: files[MANIFEST_KEY].replace(b"{", table, 1), key: data}


@large_family(
    interchange.BUNDLE_ROUND_TRIP,
    UNPACK,
    hunts="Objects that are unpacked by the manifest's tables, and not by the bundle's own.",
)
def later_objects() -> Iterator[Plan]:
    specimen = PLAIN.but("with-later-object", files=_with_later_object)
    yield Plan("after-the-packs", partial(bundling, UNPACK, specimen), size=0)
    later = PLAIN.but("of-version-4", files=partial(_of_version, 4))
    yield Plan("under-other-keys", partial(bundling, UNPACK, later), size=0)
