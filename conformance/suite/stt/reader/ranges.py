"""Addresses and values on each side of every machine boundary, in datasets small enough to store."""

from collections.abc import Iterable, Iterator

from conformance.suite.engine.family import Draft, Family, family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader import searches
from conformance.suite.stt.reader.drafts import sound
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import boundaries as at
from reference.requirement import Requirement
from reference.stt.requirements import frame, manifest, payload, time

_ADDRESSES = [at.PLACES, at.LOOKALIKES, at.TIMES, at.FAR_TIMES, at.VARIANTS, at.WIDTHS, at.FAR_WIDTHS]
_NARROW_KEY = "A part of a tile's address held in too few bits, or left out of a key."

RANGES = [
    sound(manifest.ADDRESS, "wide-addresses-listed", _NARROW_KEY, _ADDRESSES, LIST),
    sound(manifest.ADDRESS, "wide-addresses-read", _NARROW_KEY, _ADDRESSES, READ),
    sound(manifest.SCHEMA, "wide-metadata", "A zoom, time or width held in too few bits.", at.METADATA, OPEN),
    sound(payload.CORE_TYPES, "wide-ids", "An id held in too few bits, or as signed.", [at.IDS]),
    sound(
        frame.COMPACT_TIMES,
        "wide-times",
        "An anchor, offset or duration held in too few bits, or as signed.",
        [at.COMPACT_TIMES, at.ANCHORS, at.FAR_ANCHORS],
    ),
    sound(
        frame.VERTEX_TIME_FORMS,
        "wide-steps",
        "A delta, a step or their product held in too few bits.",
        [at.VERTEX_TIMES, at.OWN_VERTEX_TIMES],
    ),
    sound(payload.ATTR_QUANT, "wide-indices", "An index or affine that is narrowed.", [at.PROPERTY_INDICES]),
    sound(frame.VQ_DECODE, "wide-value-indices", "An index read as signed.", [at.VALUE_INDICES]),
    sound(
        payload.COORD_QUANT,
        "wide-grid-indices",
        "An index read as unsigned, or one origin or step used for every axis.",
        [at.GRID_INDICES],
    ),
    sound(payload.PROPERTY_TYPES, "special-floats", "NaN, an infinity or 0 taken for null.", [at.FLOATS]),
    sound(
        payload.GEOMETRY,
        "unusual-shapes",
        "Coordinates wrapped or clamped, repeats removed, or rings rewound.",
        [at.WORLD_EDGES],
    ),
]


def searching(
    requirement: Requirement,
    name: str,
    hunts: str,
    specimen: Specimen,
    listed: Iterable[Search],
    operation: Operation = QUERY,
) -> Family:
    kept = list(listed)
    return Family(
        requirement, operation, name, hunts, lambda: (each.draft(operation, specimen) for each in kept)
    )


SEARCHES = [
    searching(
        manifest.ADDRESS,
        "deep-places",
        "A tile's edge worked out in too few bits, or a box misread at a pole, the antimeridian or 0.",
        at.PLACES,
        searches.by_place(),
    ),
    searching(
        time.WINDOW, "wide-windows", "A time compared in 32 bits.", at.TIMES, searches.by_time(at.TIMES)
    ),
    searching(
        time.WINDOW,
        "far-windows",
        "A time compared as a float.",
        at.FAR_TIMES,
        searches.by_time(at.FAR_TIMES),
    ),
    searching(
        time.WINDOW,
        "open-windows",
        "An end read as unsigned, or one that overflows.",
        at.TIMES,
        searches.open_ended(),
    ),
]


@family(manifest.ADDRESS, QUERY, hunts="A variant id compared in too few bits.")
def wide_variants() -> Iterator[Draft]:
    for variant in (piece.tile.variant_id for piece in at.VARIANTS.pieces):
        yield Search(f"variant-{variant}", HOME_CELL, variant_id=variant).draft(QUERY, at.VARIANTS)


@family(time.TIER, QUERY, hunts="A bucket width compared in too few bits.")
def wide_tiers() -> Iterator[Draft]:
    for specimen in (at.WIDTHS, at.FAR_WIDTHS):
        for width in (piece.tile.bucket_ms for piece in specimen.pieces):
            search = Search(f"{specimen.name}-{width}", HOME_CELL, window=(0, 0), bucket_ms=width)
            yield search.draft(QUERY, specimen)
