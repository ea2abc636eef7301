"""Datasets that a reader must read, by the requirement that each tries."""

from collections.abc import Iterator

from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.stt.reader.drafts import given, or_refusal, sound
from conformance.suite.stt.reader.operations import LIST, OPEN, READ
from conformance.suite.stt.shapes import tile_form
from conformance.suite.stt.specimens import containers, damaged, frames, payloads, tiers
from reference.stt.requirements import directory, frame, manifest, objects, payload

CONTAINERS = [
    sound(
        manifest.SCHEMA,
        "metadata",
        "Metadata misread, or an optional key that is not tolerated.",
        [containers.PLAIN, containers.ALL_METADATA, payloads.AT_THE_EPOCH, tiers.LOD],
        OPEN,
    ),
    sound(
        manifest.UNKNOWN_KEYS,
        "every-level",
        "A closed schema or struct at some level of the manifest.",
        [containers.UNKNOWN_KEYS],
    ),
    sound(
        manifest.LAYOUTS,
        "layouts",
        "Only one layout read, or only some of the leaves.",
        [containers.PLAIN, containers.NAMED_SINGLE, containers.PAGED, tiers.PAGED_ATLAS],
        LIST,
    ),
    sound(
        directory.LEAF_RANGE,
        "leaf-offsets",
        "A leaf sought without the 8 bytes of magic, or without the root's length.",
        [containers.PAGED, containers.RAW_PAGES],
        LIST,
    ),
    sound(
        manifest.ENCODING,
        "raw",
        "A directory inflated although it has no encoding.",
        [containers.RAW_DIRECTORY, containers.RAW_PAGES],
        LIST,
    ),
    sound(
        directory.COVERING,
        "listed-bounds",
        "A bound dropped, or made up where there is none.",
        [tiers.ATLAS, tiers.UNCOVERED_ATLAS, tiers.EARLY_BOUNDS],
        LIST,
    ),
    sound(
        directory.UNKNOWN_SECTION,
        "in-a-dataset",
        "A directory refused for a section from a later writer.",
        [containers.UNKNOWN_SECTION],
        LIST,
    ),
    sound(
        manifest.ADDRESS,
        "listed",
        "Tiles keyed without their variant or bucket width, so that one hides another.",
        [tiers.H3, tiers.LOD],
        LIST,
    ),
    sound(
        manifest.ADDRESS,
        "decoded",
        "A tile served from a cache whose key lacks the variant or the bucket width.",
        [tiers.H3, tiers.QUADBIN, tiers.LOD],
    ),
    sound(
        objects.ZSTD_FRAME,
        "frames",
        "A decoder that needs a stated size, limits the window by the tile's size, trips on a checksum, or "
        "ignores `compression`.",
        [containers.STREAMED_ZSTD, containers.CHECKSUMMED_ZSTD, containers.RAW_TILES],
    ),
    sound(
        objects.CRC, "castagnoli", "zlib's CRC, or a checksum taken after decompression.", [containers.PLAIN]
    ),
    sound(
        objects.MAGIC_2_ACCEPTED,
        "old-objects",
        "A magic version tied to formatVersion, or old packs held to later rules.",
        [containers.MAGIC_2, containers.MIGRATED],
    ),
    sound(
        manifest.READS_VERSION_2,
        "format-2",
        "A variant id sought in a version 5 directory, or page hashes demanded of it.",
        [containers.FORMAT_2, containers.FORMAT_2_PAGED],
    ),
    sound(
        objects.BLOB_RANGE,
        "offsets",
        "Offsets counted from the end of the magic, or a shared blob given to one tile only.",
        [containers.PAGED, containers.SHARED_BLOBS],
    ),
    sound(
        objects.COALESCE_PER_PACK,
        "three-packs",
        "Blobs fetched or cached by offset alone.",
        [containers.THREE_PACKS],
    ),
    sound(
        manifest.ORDERING_IGNORED,
        "blob-order",
        "Blobs taken to lie in directory order, or in the declared one.",
        [containers.BACKWARDS, containers.MISLEADING_ORDER],
    ),
]
FRAMES = [
    sound(
        frame.LAYOUT,
        "layers",
        "Only the first layer read, a name measured in characters, or a PROPS batch demanded.",
        [frames.NO_PROPERTIES, frames.LAYERS],
    ),
    sound(
        frame.PADS,
        "derived-pads",
        "A pad left out, added where none is due, or counted from the layer's start.",
        [frames.LAYERS],
    ),
    sound(
        frame.SCHEMA_MODES,
        "inline-and-hashed",
        "One mode only, or one mode for both streams.",
        [frames.INLINE, frames.MIXED_SCHEMAS],
    ),
    sound(
        frame.SPLICE, "empty-layers", "A layer without rows taken for a broken stream.", [frames.EMPTY_TILES]
    ),
    sound(
        frame.UNKNOWN_TAG,
        "later-sections",
        "An unknown section refused, or skipped without its pad.",
        [frames.UNKNOWN_TAGS],
    ),
    sound(
        frame.META_UNKNOWN_KEYS,
        "later-keys",
        "A closed struct for TILE_META, or keys found by searching its text.",
        [frames.UNKNOWN_META_KEYS],
    ),
    sound(
        payload.UNKNOWN_COLUMN,
        "later-column",
        "A later reserved column refused, or offered as a property.",
        [frames.UNKNOWN_CORE_COLUMN],
    ),
    sound(
        frame.SORTED_NOT_ASSUMED,
        "unsorted",
        "`sorted` demanded, or the first row taken for the earliest.",
        [frames.UNSORTED],
    ),
    sound(
        frame.META_PER_TILE,
        "fresh-values",
        "An anchor, step or affine kept from another tile or layer of the same schema.",
        [payloads.AFFINES, payloads.SHORT_STEPS, payloads.MATRIX, frames.LAYERS_APART],
    ),
]
COLUMNS = [
    sound(
        payload.CORE_TYPES,
        "ids",
        "Ids read as signed or through a float, or taken to be unique.",
        [payloads.IDS],
    ),
    sound(
        payload.GEOMETRY,
        "kinds",
        "Axes swapped, rings merged, or coordinates narrowed to Float32.",
        [payloads.HEMISPHERES, payloads.LINES, payloads.POLYGONS],
    ),
    sound(
        payload.COORD_QUANT,
        "grids",
        "Indices taken for degrees, one grid assumed, or arithmetic in Float32.",
        [payloads.GRID, payloads.FINE_GRID],
    ),
    sound(
        payload.ELEVATION,
        "altitudes",
        "Points read two coordinates at a time, or an altitude on the wrong grid.",
        [payloads.ALTITUDES, payloads.GRID_ALTITUDES],
    ),
    sound(
        frame.COMPACT_TIMES,
        "time-forms",
        "Durations counted from t0 or read as signed, `st` and `et` taken to go together, or a t0 of 0 "
        "taken for none.",
        [
            payloads.DURATIONS,
            payloads.INSTANTS,
            payloads.TIME_FORMS,
            payloads.AT_THE_EPOCH,
            tiers.WIDE_BUCKET,
        ],
    ),
    sound(
        frame.VERTEX_TIME_FORMS,
        "vertex-times",
        "t0 taken for the origin, the step ignored, one width assumed, or `vtf` counted from the wrong "
        "start.",
        [payloads.SHORT_STEPS, payloads.VERTEX_TIME_WIDTHS, payloads.OWN_STEPS, payloads.OWN_STEPS_COMPACT],
    ),
    sound(
        payload.VERTEX_LISTS,
        "vertex-values",
        "NaN replaced, or a null list shifting the later ones.",
        [payloads.VERTEX_VALUES],
    ),
    sound(payload.MATRIX, "matrix", "A matrix transposed, or its bucket count lost.", [payloads.MATRIX]),
    sound(
        frame.VQ_DECODE,
        "quantized-values",
        "0xFFFF decoded as a value, or one column's affine used for the other.",
        [payloads.QUANTIZED_VALUES, payloads.QUANTIZED_MATRIX],
    ),
    sound(
        frame.PART_OFFSETS,
        "parts",
        "Part offsets dropped, or taken as indices into the whole layer.",
        [payloads.PARTS],
    ),
    sound(
        frame.PART_OFFSETS_PRESENCE,
        "single-parts",
        "Each ring taken for a part when the column is absent.",
        [payloads.POLYGONS],
    ),
    sound(
        payload.TRIANGLES,
        "triangles",
        "One index width assumed, or indices taken to count through the layer.",
        [payloads.TRIANGLES, payloads.PARTIAL_TRIANGLES],
    ),
    sound(
        payload.PROPERTY_TYPES,
        "plain-properties",
        "A null turned into 0 or empty text, or a number narrowed.",
        [containers.PLAIN, payloads.NUMBERS],
    ),
    sound(
        payload.ATTR_QUANT,
        "quantized-properties",
        "An index read as signed, 0xFFFF taken for null, or one width assumed.",
        [payloads.QUANTIZED, payloads.WIDTHS],
    ),
    sound(
        payload.DICTIONARIES,
        "dictionaries",
        "A dictionary kept from another tile, or sought in the tail only.",
        [payloads.TAIL_DICTIONARIES, payloads.TEMPLATE_DICTIONARIES],
    ),
    sound(
        payload.VECTOR_GROUPS,
        "vectors",
        "Components read with the wrong stride, signed or rescaled.",
        [payloads.VECTORS],
    ),
]


@family(
    payload.TRIANGLES_PARTIAL,
    READ,
    hunts="An empty list drawn as nothing, or filled by a fan that leaves the polygon.",
)
def filled_in() -> Iterator[Draft]:
    specimen = payloads.PARTIAL_TRIANGLES
    yield accepts(specimen.name, dataset=specimen.dataset, triangulate=True).needing(*specimen.needs)


@family(
    directory.SURVIVES,
    READ,
    hunts="A crash on a damaged dataset, or wrong features from one that is not refused.",
)
def damaged_datasets() -> Iterator[Draft]:
    for specimen in damaged.INTACT:
        tiles = [tile_form(piece.tile) for piece in specimen.pieces]
        yield given(READ, specimen, or_refusal(READ, tiles))
    for specimen in damaged.BROKEN:
        yield given(READ, specimen, Survival(required=True))
