"""Temporal LOD levels in every order of their reach and their contracts, and tiers that hold nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import permutations

from conformance import wire
from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import or_refusal
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.reader.searches import Search
from conformance.suite.stt.shapes import address_form
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import tiers
from conformance.suite.stt.specimens.scenes import HOME, at, dots, piece
from reference.stt.exact.grid import tile_at
from reference.stt.requirements import manifest, time

_WIDTHS = (2 * HOUR, 3 * HOUR, 8 * HOUR)
"""None divides the next, and as text they sort in another order."""
_Contract = Mapping[str, str]
_UNSTATED: _Contract = {}
_UNION, _M4, _LTTB = (
    {"contract": "union"},
    {"contract": "reduced", "method": "m4"},
    {"contract": "reduced", "method": "minmaxlttb"},
)
_KNOWN = (_UNSTATED, _UNION, _M4, _LTTB)
_LATER, _LATER_METHOD = {"contract": "later"}, {"contract": "reduced", "method": "later"}
_REACHES = [*permutations(range(3)), (1, 1, 0), (2, 2, 2)]


def levelled(reaches: Sequence[int], contracts: Sequence[_Contract], zoom: int) -> Specimen:
    """One feature at one zoom, in the base tier and in each level that reaches it."""
    levels = [
        {"bucket_ms": width, "max_zoom_level": reach, **contract}
        for width, reach, contract in zip(_WIDTHS, reaches, contracts, strict=True)
    ]
    widths = [None, *(width for width, reach in zip(_WIDTHS, reaches, strict=True) if reach >= zoom)]
    terms = "-".join(each.get("method", each.get("contract", "unstated")) for each in contracts)
    return Specimen(
        f"levels-{''.join(map(str, reaches))}-{terms}-at-{zoom}",
        [piece(dots(1), zoom=zoom, bucket_ms=width) for width in widths],
        {"metadata.temporal_lod": levels, "metadata.min_zoom": 0, "metadata.max_zoom": 2},
        breaks=None if all(each in _KNOWN for each in contracts) else time.LOD_CONTRACT,
    )


def _at_home(zoom: int) -> Search:
    return Search("", (zoom, *tile_at(zoom, *HOME)), window=(at(0), at(9)))


def _choosing(reaches: Sequence[int], contracts: Sequence[_Contract], zoom: int) -> Draft:
    specimen = levelled(reaches, contracts, zoom)
    levels = zip(_WIDTHS, reaches, contracts, strict=True)
    width = max((width for width, reach, terms in levels if reach >= zoom and terms in _KNOWN), default=None)
    found = [address_form(each.tile) for each in specimen.pieces if each.tile.bucket_ms == width]
    expected = or_refusal(QUERY, found) if specimen.breaks else Value(wire.encode(QUERY.result, found))
    # The width that is given has to be ignored.
    arguments = replace(_at_home(zoom), bucket_ms=_WIDTHS[0]).draft(QUERY, specimen).arguments
    return expects("", expected, **{**arguments, "choose_tier": True})


@large_family(
    time.LOD_CHOICE,
    QUERY,
    hunts="A search that stops at a level which misses the zoom, ranks levels by reach, or skips a contract.",
    needs=[capabilities.CHOOSES_TIER],
)
def every_reach() -> Iterator[Plan]:
    """At zoom 1 two levels serve, in each order of their reach, and at zoom 2 each level serves alone."""
    asked = [(reaches, 1) for reaches in _REACHES] + [((2, 0, 1), 2), ((1, 2, 0), 2), ((0, 0, 0), 0)]
    for turn, (reaches, zoom) in enumerate(asked):
        contracts = [_KNOWN[(turn + level) % len(_KNOWN)] for level in range(len(_WIDTHS))]
        name = f"reaches-{'-'.join(map(str, reaches))}-at-{zoom}"
        yield Plan(name, partial(_choosing, reaches, contracts, zoom), size=0)


_FAR_WIDTHS = (2**31, 2**32, 2**32 + 2**30, 30 * 2**30, 2**52)
"""Cut to 32 bits, they are negative, 0, or the base width."""


@cache
def widely_levelled() -> Specimen:
    """Each level is the coarsest at one zoom. The finest has the greatest reach that a byte holds."""
    reaches = dict(zip(_FAR_WIDTHS, (255, 3, 2, 1, 0), strict=True))
    levels = [{"bucket_ms": width, "max_zoom_level": reach} for width, reach in reaches.items()]
    pieces = [
        piece(dots(1), zoom=zoom, bucket_ms=width)
        for zoom in range(len(levels))
        for width, reach in {2**30: zoom, **reaches}.items()
        if reach >= zoom
    ]
    settings = {"metadata.temporal_bucket_ms": 2**30, "metadata.temporal_lod": levels}
    return Specimen("wide-levels", pieces, settings)


@large_family(
    time.LOD_CHOICE,
    QUERY,
    hunts="A level's width or reach that is held in too few bits, or as signed.",
    needs=[capabilities.CHOOSES_TIER],
)
def wide_levels() -> Iterator[Plan]:
    def make(zoom: int, width: int) -> Draft:
        draft = replace(_at_home(zoom), bucket_ms=width).draft(QUERY, widely_levelled())
        return replace(draft, arguments={**draft.arguments, "bucket_ms": None, "choose_tier": True})

    for zoom, width in enumerate(reversed(_FAR_WIDTHS)):
        yield Plan(f"width-{width}", partial(make, zoom, width), size=0)


@large_family(
    time.LOD_UNKNOWN,
    QUERY,
    hunts="A search that stops at an unknown level, or passes over only one.",
    needs=[capabilities.CHOOSES_TIER],
)
def unknown_among_known() -> Iterator[Plan]:
    for name, contracts in {
        "finer-ones": (_LATER_METHOD, _LATER, _UNION),
        "coarser-ones": (_UNSTATED, _LATER_METHOD, _LATER),
        "all": (_LATER, _LATER, _LATER_METHOD),
    }.items():
        yield Plan(name, partial(_choosing, (2, 2, 2), contracts, 1), size=0)


@large_family(
    manifest.ADDRESS,
    QUERY,
    hunts="The nearest zoom, the base tier or the raw tiles given where there are none.",
)
def nothing_there() -> Iterator[Plan]:
    for name, search, specimen in (
        ("above-the-zooms", _at_home(3), tiers.H3),
        ("below-the-zooms", _at_home(5), tiers.H3),
        (
            "level-out-of-reach",
            replace(_at_home(1), bucket_ms=_WIDTHS[2]),
            levelled((1, 1, 0), _KNOWN[:3], 1),
        ),
    ):
        yield Plan(name, partial(search.draft, QUERY, specimen), size=0)
