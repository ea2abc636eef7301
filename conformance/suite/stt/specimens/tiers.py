"""Sound datasets with many addresses: places, hours, summary variants and temporal LOD levels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.forge.stt.columns import Forms
from conformance.forge.stt.edits import each_entry
from conformance.forge.stt.recipe import HOUR, Piece
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.containers import PAGING
from conformance.suite.stt.specimens.scenes import DAY, HOME, MINUTE, PARIS, RIO, SYDNEY, ZOOM, at, piece
from reference.stt.constants import GeometryKind
from reference.stt.features import NUMBER, Feature, Layer, Position
from reference.stt.requirements.time import LOD_CONTRACT

BRIEF = Feature(1, at(0, 10), at(0, 20), HOME)
LASTING = Feature(2, at(1, 30), at(5, 15), HOME)
LATE = Feature(3, at(3, 40), at(3, 45), HOME)


def _points(*features: Feature) -> Layer:
    return Layer("default", GeometryKind.POINT, features)


ATLAS = Specimen(
    "atlas",
    [
        piece(_points(BRIEF), zoom=2),
        *(piece(_points(feature), zoom=3) for feature in (BRIEF, LASTING, LATE)),
        *(piece(_points(replace(BRIEF, geometry=place)), zoom=3) for place in (PARIS, RIO, SYDNEY)),
        piece(_points(BRIEF), zoom=4),
    ],
)
PAGED_ATLAS = ATLAS.but("atlas-paged", settings=PAGING)
UNCOVERED_ATLAS = ATLAS.but("atlas-without-bounds", entries=each_entry(cover_t_min=None))
EARLY_BOUNDS = ATLAS.but(
    "atlas-with-early-bounds",
    settings=PAGING,
    entries=each_entry(cover_t_min=lambda entry: max(at(0), entry.time_start - 30 * MINUTE)),
)


def _tiers(levels: Sequence[tuple[int, int]]) -> Iterator[Piece]:
    """The base tiles of zooms 2 to 4, which state their width only at zoom 2, and those of each level."""
    features = (BRIEF, LASTING, LATE)
    for zoom in (2, 3, 4):
        yield from (
            piece(_points(each), zoom=zoom, bucket_ms=HOUR if zoom == 2 else None) for each in features
        )
        for width in (width for width, deepest in levels if zoom <= deepest):
            for bucket in sorted({each.start_time // width for each in features}):
                inside = (each for each in features if each.start_time // width == bucket)
                yield piece(_points(*inside), zoom=zoom, bucket_ms=width)


_LEVELS = [(2 * HOUR, 3), (6 * HOUR, 2)]
LOD = Specimen(
    "temporal-lod",
    list(_tiers(_LEVELS)),
    {"metadata.temporal_lod": [{"bucket_ms": width, "max_zoom_level": zoom} for width, zoom in _LEVELS]},
)
UNKNOWN_CONTRACT = LOD.but(
    "unknown-lod-contract", LOD_CONTRACT, settings={"metadata.temporal_lod.1.contract": "sampled"}
)
UNKNOWN_METHOD = LOD.but(
    "unknown-lod-method",
    LOD_CONTRACT,
    settings={"metadata.temporal_lod.1.contract": "reduced", "metadata.temporal_lod.1.method": "later"},
)

# Only a bucket this wide lets starts lie more than 2^31 ms apart.
_FAR_APART = [Feature(day, day * DAY, day * DAY + 1, HOME) for day in (20_400, 20_439)]
WIDE_BUCKET = Specimen(
    "wide-bucket",
    [
        *(piece(_points(feature)) for feature in _FAR_APART),
        piece(_points(*_FAR_APART), Forms(st=True, et="dur32"), bucket_ms=40 * DAY),
    ],
    {"metadata.temporal_lod": [{"bucket_ms": 40 * DAY, "max_zoom_level": ZOOM}]},
)


def _summarised(scheme: str, variant_id: int, resolution: int, cell: int, centre: Position) -> Specimen:
    """A raw tile, and a summary of it that differs in nothing of its address but the variant."""
    row = Feature(cell, BRIEF.start_time, BRIEF.end_time, centre, {"count": 1.0})
    summary = Layer("summary", GeometryKind.POINT, (row,), {"count": NUMBER})
    return Specimen(
        f"summary-{scheme}",
        [piece(_points(BRIEF), zoom=4), piece(summary, zoom=4, variant_id=variant_id)],
        {
            "variants": lambda raw: [*raw, {"id": variant_id, "kind": "summary", "layerName": "summary"}],
            "metadata.summary_tier": {
                "variant_id": variant_id,
                "scheme": scheme,
                "min_zoom": 4,
                "max_zoom": 4,
                "cell_resolution_per_zoom": [resolution],
                "columns": [],
                "layer_name": "summary",
                "sub_buckets": 1,
            },
        },
    )


H3 = _summarised("h3", 1, 4, 0x0842_8309_FFFF_FFFF, (-122.345479, 37.790261))
QUADBIN = _summarised("quadbin", 7, 7, 0x4872_C4BF_FFFF_FFFF, (-122.34375, 37.71859))
