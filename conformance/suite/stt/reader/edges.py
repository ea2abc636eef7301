"""Datasets at the edges of the fields' ranges, and tiles that are damaged within."""

from collections.abc import Iterator

from conformance.suite.engine.expectation import Refusal, Survival
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.stt.reader.drafts import given, or_refusal, sound
from conformance.suite.stt.reader.operations import LIST, QUERY, READ
from conformance.suite.stt.reader.queries import by_place
from conformance.suite.stt.shapes import tile_form
from conformance.suite.stt.specimens import containers, extremes, mangled, payloads, unreadable
from reference.stt.requirements import directory, frame, manifest, payload

EXTREMES = [
    sound(
        frame.LAYOUT,
        "wide-fields",
        "A length or count read from too few bytes or as signed, or only a blob's first zstd block inflated.",
        [extremes.LONG_NAME, extremes.LONG_SECTION, extremes.MANY_SECTIONS],
    ),
    sound(payload.CORE_TYPES, "late-times", "A time that passes through a float.", [extremes.ENDLESS]),
    sound(payload.DICTIONARIES, "wide-keys", "Keys narrowed to one byte.", [extremes.MANY_CATEGORIES]),
    sound(
        payload.VECTOR_GROUPS,
        "sparse-vectors",
        "A null vector read as zeros or shifting the later ones, or one component taken for a number.",
        [extremes.SPARSE_VECTORS],
    ),
    sound(
        payload.PROPERTY_TYPES,
        "long-bitmaps",
        "A validity bitmap that is read right only in its first byte or word.",
        [extremes.SCATTERED_NULLS],
    ),
    sound(payload.MATRIX, "one-bucket", "A single bucket taken for no matrix.", [extremes.ONE_BUCKET]),
    sound(
        payload.ATTR_QUANT,
        "spellings",
        "An affine demanded to have decimal points, or a column's name matched without unescaping it.",
        [extremes.WHOLE_AFFINE],
    ),
]


@family(
    directory.PAGE_PRUNING,
    QUERY,
    hunts="An edge of a leaf's box misread, which shows only on a leaf wholly east or south of the origin.",
)
def small_leaves() -> Iterator[Draft]:
    return by_place(extremes.LEAF_FOR_EACH_TILE)


@family(
    payload.TRIANGLES_PARTIAL,
    READ,
    hunts="Ears clipped across the outline, one winding assumed, or a stop at a straight or repeated vertex.",
)
def awkward_rings() -> Iterator[Draft]:
    specimen = extremes.AWKWARD_RINGS
    yield accepts(specimen.name, dataset=specimen.dataset, triangulate=True).needing(*specimen.needs)


@family(
    manifest.READER_CHECKS_SCHEMA,
    READ,
    hunts="An unknown compression taken for none, or capabilities that are no list taken for none.",
)
def misleading_manifests() -> Iterator[Draft]:
    yield from (given(READ, twin) for twin in (containers.PLAIN, containers.RAW_TILES))
    yield from (given(READ, specimen, Refusal()) for specimen in unreadable.SCHEMA_BREACHES)


@family(manifest.DIRECTORY_VERSION, LIST, hunts="Any codec version taken, if manifest and directory agree.")
def agreed_but_unknown() -> Iterator[Draft]:
    yield from (given(LIST, twin) for twin in (containers.PLAIN, containers.FORMAT_2))
    yield from (given(LIST, specimen, Refusal()) for specimen in unreadable.DIRECTORY_VERSIONS)


@family(frame.ST_NEEDS_T0, READ, hunts="A t0 that is checked for being present, and not for being a number.")
def anchor_types() -> Iterator[Draft]:
    yield given(READ, payloads.DURATIONS)
    yield from (given(READ, specimen, Refusal()) for specimen in unreadable.ANCHORS)


@family(
    directory.SURVIVES,
    READ,
    hunts="A cast, an index or a sum that trusts a blob, a frame, TILE_META, a schema or Arrow buffers.",
)
def damaged_tiles() -> Iterator[Draft]:
    for specimen in mangled.INTACT:
        yield given(READ, specimen, or_refusal(READ, [tile_form(piece.tile) for piece in specimen.pieces]))
    for specimen in (
        *mangled.CONTAINERS,
        *mangled.FRAMES,
        *mangled.TILE_META,
        *mangled.SCHEMAS,
        *mangled.STREAMS,
    ):
        yield given(READ, specimen, Survival(required=True))
