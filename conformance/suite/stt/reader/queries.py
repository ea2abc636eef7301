"""Queries by place, zoom, time, variant and tier."""

from collections.abc import Iterator
from typing import Any

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.family import Draft, accepts, expects, family
from conformance.suite.stt.reader.drafts import or_refusal
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.shapes import address_form
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import tiers
from conformance.suite.stt.specimens.scenes import HOME, PARIS, RIO, SYDNEY, at
from conformance.suite.stt.specimens.tiers import BRIEF, LASTING, LATE
from reference.stt.exact.grid import Box
from reference.stt.features import Position
from reference.stt.requirements import directory, manifest, time

_WORLD = Box(-179, -80, 179, 80)
_WINDOWS = {
    "everything": (at(0), at(9)),
    "before-everything": (0, at(0) - 1),
    "after-everything": (LASTING.end_time + 1, at(99)),
    "starts-at-an-end": (BRIEF.end_time, at(0, 50)),
    "starts-just-after-an-end": (BRIEF.end_time + 1, at(0, 50)),
    "ends-at-a-start": (at(3), LATE.start_time),
    "ends-just-before-a-start": (at(3), LATE.start_time - 1),
    "ends-at-a-bucket": (at(2, 50), at(3)),
    "ends-just-before-a-bucket": (at(2, 50), at(3) - 1),
    "outlived-bucket": (at(4), at(4, 30)),
    "last-instant": (LASTING.end_time, LASTING.end_time),
    "first-instant": (BRIEF.start_time, BRIEF.start_time),
}


def _around(place: Position) -> Box:
    return Box(place[0] - 1, place[1] - 0.5, place[0] + 1, place[1] + 0.5)


_BOXES = {
    "north-west": _around(HOME),
    "north-east": _around(PARIS),
    "south-west": _around(RIO),
    "south-east": _around(SYDNEY),
    "mirrored-latitude": _around((HOME[0], -HOME[1])),
    "southern-half": Box(-179, -80, 179, -1),
    "tile-but-not-its-feature": _around((-100, 10)),
    "next-tile-over": _around((-80, HOME[1])),
}


def _query(
    specimen: Specimen, window: tuple[int, int] = _WINDOWS["everything"], box: Box = _WORLD, **rest: Any
) -> dict[str, Any]:
    usual = {"zoom": 3, "variant_id": 0, "bucket_ms": None, "choose_tier": False}
    return {
        "dataset": specimen.dataset,
        "box": box._asdict(),
        "start": window[0],
        "end": window[1],
        **usual,
        **rest,
    }


def by_place(specimen: Specimen) -> Iterator[Draft]:
    yield from (accepts(name, **_query(specimen, box=box)) for name, box in _BOXES.items())
    yield from (accepts(f"zoom-{zoom}", **_query(specimen, zoom=zoom)) for zoom in (2, 4))


def _by_time(specimen: Specimen, prefix: str = "") -> Iterator[Draft]:
    return (accepts(prefix + name, **_query(specimen, window)) for name, window in _WINDOWS.items())


@family(
    time.WINDOW, QUERY, hunts="An open end, a bucket's span used for the tile's, or `cover_t_min` ignored."
)
def windows() -> Iterator[Draft]:
    return _by_time(tiers.ATLAS)


@family(
    time.WINDOW, QUERY, hunts="A missing bound taken as 0, or one before the bucket's start cut off there."
)
def other_bounds() -> Iterator[Draft]:
    yield from _by_time(tiers.UNCOVERED_ATLAS, "no-bound-")
    yield accepts("early-bound-reached", **_query(tiers.EARLY_BOUNDS, (at(2), at(2, 30))))
    yield accepts("early-bound-missed", **_query(tiers.EARLY_BOUNDS, (at(2), at(2, 30) - 1)))


@family(manifest.ADDRESS, QUERY, hunts="Rows counted from the south, or tiles of another zoom or place.")
def places() -> Iterator[Draft]:
    return by_place(tiers.ATLAS)


@family(
    manifest.ADDRESS, QUERY, hunts="Summary tiles mixed with raw ones, or the summary taken to be variant 1."
)
def variants() -> Iterator[Draft]:
    for specimen, summary in ((tiers.H3, 1), (tiers.QUADBIN, 7)):
        for variant_id in (0, summary):
            yield accepts(f"{specimen.name}-{variant_id}", **_query(specimen, zoom=4, variant_id=variant_id))


@family(
    directory.PAGE_PRUNING,
    QUERY,
    hunts="A leaf skipped at the very edge of its zoom range, box or time span.",
)
def pruned_leaves() -> Iterator[Draft]:
    yield from by_place(tiers.PAGED_ATLAS)
    yield from _by_time(tiers.PAGED_ATLAS)


@family(time.TIER, QUERY, hunts="Tiers mixed, or a base tile that states its width taken for another tier's.")
def one_tier() -> Iterator[Draft]:
    for zoom in (2, 3):
        yield accepts(f"zoom-{zoom}-base", **_query(tiers.LOD, zoom=zoom))
        for hours in (1, 2):
            yield accepts(
                f"zoom-{zoom}-width-{hours}h", **_query(tiers.LOD, zoom=zoom, bucket_ms=hours * HOUR)
            )
    yield accepts("zoom-2-width-6h", **_query(tiers.LOD, (at(4), at(4, 30)), zoom=2, bucket_ms=6 * HOUR))


@family(time.LOD_CHOICE, QUERY, hunts="The finest level taken, or `max_zoom_level` taken to be exclusive.")
def coarsest_level() -> Iterator[Draft]:
    return (accepts(f"zoom-{zoom}", **_query(tiers.LOD, zoom=zoom, choose_tier=True)) for zoom in (2, 3, 4))


@family(time.LOD_UNKNOWN, QUERY, hunts="A level chosen by its width alone, whatever it claims to hold.")
def unknown_level() -> Iterator[Draft]:
    for specimen in (tiers.UNKNOWN_CONTRACT, tiers.UNKNOWN_METHOD):
        known = [
            each.tile for each in specimen.pieces if (each.tile.zoom, each.tile.bucket_ms) == (2, 2 * HOUR)
        ]
        expectation = or_refusal(QUERY, list(map(address_form, known)))
        yield expects(specimen.name, expectation, **_query(specimen, zoom=2, choose_tier=True))
